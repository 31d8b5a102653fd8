//! The local API's transport: loopback only, and closed to web pages.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::sync::Semaphore;

use super::exchange::{ApiRequest, Reply, refusal};
use super::host::Host;
use super::mcp;
use super::routes::{answer, workspace_named};
use crate::limits;

const WORKSPACE_HEADER: &str = "lightrag-workspace";

/// Serves until it is dropped.
pub struct Server {
    pub port: u16,
    runtime: Option<tokio::runtime::Runtime>,
}

#[derive(Debug, thiserror::Error)]
#[error("Cannot listen on port {port}: {source}")]
pub struct ListenError {
    port: u16,
    source: std::io::Error,
}

impl Server {
    /// Port 0 takes any free one.
    pub fn start(host: Host, port: u16) -> Result<Self, ListenError> {
        Self::start_with(host, port, limits::CONNECTIONS, limits::REQUEST_PATIENCE)
    }

    /// `patience` is for the head of a request, and again for its body.
    pub(super) fn start_with(
        host: Host,
        port: u16,
        connections: usize,
        patience: Duration,
    ) -> Result<Self, ListenError> {
        let start = || -> std::io::Result<Self> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            let port = listener.local_addr()?.port();
            let runtime = tokio::runtime::Builder::new_multi_thread()
                .worker_threads(2)
                .enable_all()
                .build()?;
            let listener =
                runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
            let router = axum::Router::new()
                .fallback(handle)
                .with_state((Arc::new(host), patience));
            runtime.spawn(accept(listener, router, connections, patience));
            Ok(Self {
                port,
                runtime: Some(runtime),
            })
        };
        start().map_err(|source| ListenError { port, source })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

/// Unlike `axum::serve`, it gives up on a request that stalls, and leaves the process some files to open.
async fn accept(
    mut listener: tokio::net::TcpListener,
    router: axum::Router,
    connections: usize,
    patience: Duration,
) {
    let room = Arc::new(Semaphore::new(connections));
    while let Ok(place) = room.clone().acquire_owned().await {
        let (stream, _) = axum::serve::Listener::accept(&mut listener).await;
        let service = TowerToHyperService::new(router.clone());
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(patience)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(async move {
            let _ = connection.await;
            drop(place);
        });
    }
}

async fn handle(
    State((host, patience)): State<(Arc<Host>, Duration)>,
    request: Request,
) -> Response {
    if !is_local(request.headers()) {
        return respond(refusal(
            403,
            "This server answers programs on this machine, not web pages: the Host or Origin is foreign.",
        ));
    }
    let (parts, body) = request.into_parts();
    let body = match whole(body, patience).await {
        Ok(body) => body,
        Err(refusal) => return respond(refusal),
    };
    if parts.uri.path().trim_matches('/') != "mcp" {
        return respond(reply(host, parts, body).await);
    }
    let request = Request::from_parts(parts, body.into());
    match workspace_named(text(request.headers(), WORKSPACE_HEADER).as_deref()) {
        Ok(name) => mcp::answer_over_http(host, name.into(), request).await,
        Err(refusal) => respond(refusal),
    }
}

fn respond((status, body): Reply) -> Response {
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let headers = [(header::CONTENT_TYPE, "application/json")];
    (status, headers, body.to_string()).into_response()
}

fn text(headers: &HeaderMap, name: &str) -> Option<String> {
    headers
        .get(name)
        .map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

async fn whole(body: Body, patience: Duration) -> Result<Vec<u8>, Reply> {
    let reading = axum::body::to_bytes(body, limits::REQUEST_BYTES);
    match tokio::time::timeout(patience, reading).await {
        Ok(Ok(body)) => Ok(body.into()),
        Ok(Err(_)) => Err(refusal(
            413,
            format!(
                "The body is cut off, or larger than the limit of {} MiB.",
                limits::REQUEST_BYTES >> 20
            ),
        )),
        Err(_) => Err(refusal(
            408,
            format!(
                "The body did not arrive within the limit of {} s.",
                patience.as_secs_f32()
            ),
        )),
    }
}

async fn reply(host: Arc<Host>, parts: Parts, body: Vec<u8>) -> Reply {
    let request = ApiRequest {
        method: parts.method.to_string(),
        path: percent_encoding::percent_decode_str(parts.uri.path())
            .decode_utf8_lossy()
            .into_owned(),
        query: parts.uri.query().unwrap_or_default().into(),
        workspace: text(&parts.headers, WORKSPACE_HEADER),
        role: text(&parts.headers, "gatewright-role"),
        body,
    };
    let work = tokio::task::spawn_blocking(move || answer(&host, &request));
    work.await
        .unwrap_or_else(|error| refusal(500, format!("Gatewright failed on this request: {error}")))
}

/// The Host check stops DNS rebinding; the other two stop a page that calls `localhost` directly.
fn is_local(headers: &HeaderMap) -> bool {
    let host = text(headers, "host").unwrap_or_default().to_lowercase();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host.as_str(), |(name, _)| name);
    ["localhost", "127.0.0.1", "[::1]"].contains(&name)
        && text(headers, "origin")
            .is_none_or(|origin| origin.to_lowercase() == format!("http://{host}"))
        && text(headers, "sec-fetch-site")
            .is_none_or(|site| site == "none" || site == "same-origin")
}
