//! The local API, webhooks, and pulling from and pushing to a server.

mod client;
pub mod host;
mod pull;
pub mod push;
mod routes;
mod server;
mod summary;
#[cfg(test)]
pub mod tests;
pub mod webhook;

pub use client::{Client, Credentials};
pub use pull::{Pull, Remote, names};
pub use server::Server;

pub const USUAL_PORT: u16 = 9621;
