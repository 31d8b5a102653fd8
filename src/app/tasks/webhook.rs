//! Sending a webhook for real.

use crate::document::Json;
use crate::engine::workspace::Webhook;
use crate::serve::webhook;

/// Gives the handler's result, as a server would report it.
pub fn send(webhook: &Webhook, payload: &Json) -> Json {
    webhook::send(webhook, payload, webhook::PATIENCE)
}
