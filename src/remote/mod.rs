//! Other machines: pulling from and pushing to a server, and the hub that holds similarity models.

pub mod author;
mod client;
mod decisions;
mod error;
pub mod http;
mod merge;
pub mod model;
mod pull;
mod review;
mod send;
mod sync;
#[cfg(test)]
pub mod tests;
mod undo;
mod workspace;

pub use client::{Client, Credentials};
pub use error::{ClientError, RemoteError};
pub use pull::Pull;
pub use review::Review;
pub use send::Delivery;
pub use workspace::Remote;

pub use crate::report::push::names;
