//! Sends a webhook for real, behind the guard.

use std::net::SocketAddr;
use std::time::Duration;

use serde_json::json;

use crate::document::Json;
use crate::engine::sandbox::guard::{self, Target};
use crate::engine::workspace::Webhook;
use crate::words::root_cause;

pub const PATIENCE: Duration = Duration::from_secs(10);

/// The `handler` part of the reply. Blocks for up to `patience`.
pub fn send(webhook: &Webhook, payload: &Json, patience: Duration) -> Json {
    match deliver(webhook, payload, patience) {
        Ok(status) => {
            json!({"kind": "webhook", "executed": true, "status": status.as_u16(), "ok": status.is_success()})
        }
        Err(error) => json!({"kind": "webhook", "executed": false, "error": error}),
    }
}

fn deliver(
    webhook: &Webhook,
    payload: &Json,
    patience: Duration,
) -> Result<reqwest::StatusCode, String> {
    let url = match guard::judge(webhook) {
        Target::Sendable(url) => url,
        Target::Blocked(why) => return Err(why),
        Target::MalformedPort => return Err("its url's port is malformed".into()),
    };
    let method = webhook
        .method
        .to_uppercase()
        .parse()
        .map_err(|_| format!("'{}' is not an HTTP method", webhook.method))?;
    let host = url.host_str().unwrap_or_default().to_owned();
    let addresses = url
        .socket_addrs(|| None)
        .map_err(|error| format!("{host} could not be looked up: {error}"))?;
    check_addresses(&host, &addresses, webhook.allow_internal)?;
    // The connection goes to the addresses just checked: a second look-up, a proxy or a redirect could lead elsewhere.
    let client = reqwest::blocking::Client::builder()
        .resolve_to_addrs(&host, &addresses)
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .timeout(patience)
        .build();
    client
        .and_then(|client| client.request(method, url).json(payload).send())
        .map(|reply| reply.status())
        .map_err(|error| match error.is_timeout() {
            true => format!("{host} did not answer within {} s", patience.as_secs_f32()),
            false => format!("{host} could not be reached: {}", root_cause(&error)),
        })
}

pub fn check_addresses(
    host: &str,
    addresses: &[SocketAddr],
    allow_internal: bool,
) -> Result<(), String> {
    match addresses
        .iter()
        .find(|address| !allow_internal && !guard::is_public(address.ip()))
    {
        Some(address) => Err(format!(
            "{host} leads to {}, which is not a public address",
            address.ip()
        )),
        None => Ok(()),
    }
}
