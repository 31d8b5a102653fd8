//! The Model Context Protocol: the real server's tools over HTTP, and our own on standard input and output.

mod action_tools;
mod deployed;
mod questions;
mod rehearsal;
#[cfg(test)]
mod tests;
mod toolbox;

pub use deployed::answer_over_http;
pub use rehearsal::Rehearsal;
pub use toolbox::serve_on_stdio;
