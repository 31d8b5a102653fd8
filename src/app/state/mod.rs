//! What more than one part of the window reads. Only the shell changes it.

pub mod baseline;
pub mod call_before;
pub mod call_inputs;
pub mod dry_run;
pub mod findings;
pub mod kept_inputs;
pub mod model;
pub mod outcome_map;
pub mod proofs;
mod quick_findings;
pub mod selection;
pub mod stamp;
pub mod table;
pub mod timeline;
pub mod window;
