//! The window. Views, panels and dialogs read a `ViewContext` and emit intents, which the shell carries out.
//!
//! Each module uses only those before it: `theme`, `widgets`, `environment`, `session`, `tasks`, `jobs`, `state`,
//! `context`, `parts`, `views`, `dialogs`, `panels`, `shell`, `launch`.

mod context;
mod dialogs;
mod environment;
mod jobs;
mod launch;
mod panels;
mod parts;
mod session;
mod shell;
mod state;
mod tasks;
#[cfg(test)]
mod tests;
mod theme;
mod views;
mod widgets;

pub use launch::launch;
#[cfg(feature = "internals")]
pub use {environment::Environment, shell::App};
