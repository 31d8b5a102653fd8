//! Other machines: pulling from and pushing to a server, and the hub that holds similarity models.

mod client;
mod error;
mod http;
mod merge;
pub mod model;
mod pull;
pub mod push;
mod review;
mod send;
mod sync;
#[cfg(test)]
mod tests;
mod undo;
mod workspace;

pub use client::{Client, Credentials};
pub use pull::Pull;
pub use send::Delivery;
pub use workspace::Remote;

pub use crate::report::push::names;
