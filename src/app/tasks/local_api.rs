//! Serving the draft on this machine.

use std::sync::{Arc, Mutex, MutexGuard};

use thiserror::Error;

use super::failure::Failure;
use crate::serve::host::{Host, Slot, lock};
use crate::serve::{Server, USUAL_PORT};

#[derive(Debug, Error)]
#[error("A port is a number up to 65535.")]
struct NotAPort;

/// A running server. Dropping it stops it.
pub struct LocalApi {
    server: Server,
    slot: Arc<Mutex<Slot>>,
}

impl LocalApi {
    /// `port` is as it was typed, and blank means the usual one. `on_call` runs after each call that comes in.
    pub fn start(port: &str, on_call: impl Fn() + Send + Sync + 'static) -> Result<Self, Failure> {
        let port = match port.trim() {
            "" => USUAL_PORT,
            typed => typed.parse().map_err(|_| NotAPort)?,
        };
        let slot = Arc::<Mutex<Slot>>::default();
        let server = Server::start(Host::Draft(slot.clone(), Box::new(on_call)), port)?;
        Ok(Self { server, slot })
    }

    pub fn port(&self) -> u16 {
        self.server.port
    }

    /// What the server answers from. No call is answered while this is held.
    pub fn served(&self) -> MutexGuard<'_, Slot> {
        lock(&self.slot)
    }
}
