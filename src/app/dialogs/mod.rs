//! Questions that the window must have answered before it goes on, one file a dialog.

pub mod accept_finding;
pub mod conflict;
pub mod consequences;
mod controls;
pub mod delete_rule;
pub mod dialog;
pub mod enforce;
pub mod export_copy;
pub mod export_table;
pub mod help;
pub mod import_table;
pub mod model_folder;
pub mod new_rule;
pub mod open;
mod path_prompt;
pub mod recover;
pub mod rule_sentence;
pub mod save_as;
pub mod save_scenario;
pub mod search;
pub mod send_webhook;
pub mod unsaved;
