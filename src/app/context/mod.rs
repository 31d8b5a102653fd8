//! What stands between the shell and everything that is drawn: the context to read, and the intents to emit.

mod command;
mod fields;
mod intent;
mod lists;
mod menus;
mod problems;
mod view;
mod view_context;
mod view_info;

pub use command::Command;
pub use intent::{
    DryRunIntent, FileIntent, HeldEdit, Intent, ModelIntent, Question, SandboxIntent,
};
pub use menus::{MenuItem, menu_items, menus};
pub use view::View;
pub use view_context::{UnfinishedRow, ViewContext};
pub use view_info::{Section, ViewId, ViewInfo, first_key, is_inside};
