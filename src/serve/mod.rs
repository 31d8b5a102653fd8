//! The server's HTTP API, answered on this machine, and its webhooks.

mod exchange;
pub mod host;
pub mod mcp;
mod queries;
mod routes;
mod server;
#[cfg(test)]
pub mod tests;
pub mod webhook;

pub use server::Server;

pub const USUAL_PORT: u16 = 9621;
