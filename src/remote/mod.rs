//! Other machines: pulling from and pushing to a server, and the hub that holds similarity models.

mod client;
mod http;
pub mod model;
mod pull;
pub mod push;
#[cfg(test)]
mod tests;

pub use client::{Client, Credentials};
pub use pull::{Pull, Remote, names};
