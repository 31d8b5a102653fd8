//! Predicts what a Context Graph server does with an action, faults included.
//!
//! The public API is small on purpose: [`Rehearsal`] runs invocations, [`gateway`] is the action gateway that they
//! pass through, and [`run`] is the `gatewright` program.

#![cfg_attr(not(feature = "internals"), warn(missing_docs))]
// Without the window, the parts of the core that only it uses are idle.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

#[cfg(feature = "gui")]
mod app;
mod authoring;
mod cli;
mod coerce;
mod diagnostic;
mod document;
mod embedding;
pub mod gateway;
#[cfg(any(test, feature = "internals"))]
#[doc(hidden)]
pub mod internals;
mod limits;
mod net;
mod rehearsal;
mod review;
mod rules;
mod sandbox;
mod store;
#[cfg(test)]
mod testing;
mod value;
mod workspace;

pub use cli::run;
pub use rehearsal::{Rehearsal, RehearsalError};
