//! The webhook guard's judgement of urls and addresses. Nothing here looks a name up.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, ParseError, Url};

use crate::engine::workspace::Webhook;

pub enum Target {
    /// It may be sent, if its host's addresses pass.
    Sendable(Url),
    Blocked(String),
    /// The server crashes on it.
    MalformedPort,
}

pub fn judge(webhook: &Webhook) -> Target {
    let (scheme, rest) = webhook.url.trim().split_once("://").unwrap_or_default();
    if !matches!(scheme.to_lowercase().as_str(), "http" | "https") {
        return Target::Blocked("its url must start with http:// or https://".into());
    }
    // A browser would skip the extra slash; the server does not.
    if rest.starts_with('/') {
        return Target::Blocked("its url has no host".into());
    }
    let url = match Url::parse(&webhook.url) {
        Ok(url) => url,
        Err(ParseError::InvalidPort) => return Target::MalformedPort,
        Err(error) => return Target::Blocked(format!("its url is malformed ({error})")),
    };
    let is_internal = match url.host() {
        Some(Host::Ipv4(address)) => server_refuses(address.into()),
        Some(Host::Ipv6(address)) => server_refuses(address.into()),
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
        }
        None => true,
    };
    if is_internal && !webhook.allow_internal {
        return Target::Blocked(format!(
            "{} is an internal address, and the handler does not allow those",
            url.host_str().unwrap_or_default()
        ));
    }
    Target::Sendable(url)
}

fn within_v4(address: Ipv4Addr, network: [u8; 4], bits: u32) -> bool {
    (address.to_bits() ^ u32::from_be_bytes(network)).leading_zeros() >= bits
}

fn within_v6(address: Ipv6Addr, network: [u16; 2], bits: u32) -> bool {
    (address.to_bits() ^ (u128::from(network[0]) << 112 | u128::from(network[1]) << 96))
        .leading_zeros()
        >= bits
}

/// Loopback, private, link-local, reserved, multicast or unspecified, as Python's `ipaddress` has them.
pub fn server_refuses(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => {
            let others = [
                ([0, 0, 0, 0], 8),
                ([192, 0, 0, 0], 29),
                ([192, 0, 0, 170], 31),
                ([198, 18, 0, 0], 15),
                ([224, 0, 0, 0], 3),
            ];
            v4.is_loopback()
                || v4.is_private()
                || v4.is_link_local()
                || v4.is_documentation()
                || others
                    .into_iter()
                    .any(|(network, bits)| within_v4(v4, network, bits))
        }
        IpAddr::V6(v6) => {
            let is_assigned = within_v6(v6, [0x2000, 0], 3) || within_v6(v6, [0xfec0, 0], 10);
            !is_assigned || within_v6(v6, [0x2001, 0], 23) || within_v6(v6, [0x2001, 0xdb8], 32)
        }
    }
}

/// Stricter than the server, for the requests that we send ourselves: it also rules out carrier-grade NAT,
/// site-local addresses, and 6to4 addresses that wrap an IPv4 address which is not public.
pub fn is_public(address: IpAddr) -> bool {
    !server_refuses(address)
        && match address {
            IpAddr::V4(v4) => {
                !within_v4(v4, [100, 64, 0, 0], 10) && !within_v4(v4, [192, 0, 0, 0], 24)
            }
            IpAddr::V6(v6) if within_v6(v6, [0x2002, 0], 16) => {
                is_public(Ipv4Addr::from_bits((v6.to_bits() >> 80) as u32).into())
            }
            IpAddr::V6(v6) => !within_v6(v6, [0xfec0, 0], 10),
        }
}

/// `text` with the password of every url in it hidden. It works on text, so a malformed url is covered too.
pub fn redact(text: &str) -> String {
    static PASSWORD: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(
            r#"(:(?:\\?/){2}[^/?#:\s"\[]*:)(?:[^/?#\s]+|[^/?#"\n]+|[0-9]*[^0-9/?#"\s][^"\s]*)@"#,
        )
        .expect("a valid pattern")
    });
    if text.contains('@') {
        PASSWORD.replace_all(text, "${1}***@").into_owned()
    } else {
        text.to_owned()
    }
}
