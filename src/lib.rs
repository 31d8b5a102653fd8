//! Predicts what a Context Graph server does with an action, faults included.
//!
//! The public API is small on purpose: [`Rehearsal`] runs invocations, [`gateway`] is the action gateway that they
//! pass through, and [`run`] is the `gatewright` program.

#![cfg_attr(not(feature = "internals"), warn(missing_docs))]
// Without the window, the parts of the core that only it uses are idle.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "gui")]
mod app;
mod authoring;
mod cli;
mod condition;
mod document;
mod engine;
#[cfg(any(test, feature = "internals"))]
#[doc(hidden)]
pub mod internals;
mod limits;
mod progress;
mod rehearsal;
mod remote;
mod report;
mod secrets;
mod serve;
mod service;
mod sheet;
mod store;
#[cfg(test)]
mod testing;
mod words;

pub use cli::run;
pub use engine::gateway;
pub use rehearsal::{Rehearsal, RehearsalError};
