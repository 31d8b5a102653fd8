//! Predicts what a Context Graph server does with an action, faults included.
//!
//! The public API is small on purpose: [`Rehearsal`] runs invocations, [`gateway`] is the action gateway that they
//! pass through, and [`run`] is the `gatewright` program.
//!
//! # The stages
//!
//! Say that an author wants refunds over $500 to be reviewed. These private modules take part, in this order.
//!
//! 1. **Read.** `store` opens the workspace's files, and `document` holds each as an editable JSON tree, whether or
//!    not a server would take it.
//! 2. **Edit.** The author types `> $500` in a table. `condition` parses the cell and compiles the row to rule text,
//!    and `authoring` makes the edits to the trees, as one undo step.
//! 3. **Compile.** `engine::workspace` turns the trees into typed actions, rules, roles and lifecycles, with a
//!    finding for whatever a server would refuse.
//! 4. **Run.** `engine::sandbox` takes a call through the server's own steps, and gives its verdict. Every dry run,
//!    scenario, batch and witness goes through this one pipeline.
//! 5. **Prove.** `analysis::solver` turns the rules into formulas over all that a caller can send, and asks whether
//!    a larger refund can pass. The answer is a proof, a witness that the pipeline has replayed, or unknown.
//!    Findings, diffs, guarantees and plans are such questions.
//! 6. **Ask.** `service::Snapshot` has one method for each question. `cli`, `serve` and `app` call those methods,
//!    and `report` lays out their results.
//! 7. **Ship.** `store` splices the changes into the files, and `remote` pushes them to a server.
//!
//! `docs/architecture.md` has the decisions behind these stages, and `docs/glossary.md` has the terms.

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
