//! Talks to a deployed server. It has no way to call `/actions/invoke`, which really acts.

use std::io::Read;
use std::time::Duration;

use reqwest::Method;
use reqwest::blocking::RequestBuilder;
use serde_json::json;
use url::Url;

use crate::document::{DocKind, Document, Documents, Json};
use crate::engine::summary::document_in;
use crate::limits;
use crate::words::root_cause;

/// Not `Debug` or `Serialize`, so that it cannot end up in a log or a file.
#[derive(Clone, Default)]
pub enum Credentials {
    #[default]
    None,
    ApiKey(String),
    Token(String),
    Login {
        user: String,
        password: String,
    },
}

#[derive(Clone)]
pub struct Client {
    /// Without credentials or a trailing slash.
    pub url: String,
    http: reqwest::blocking::Client,
    credentials: Credentials,
    patience: Duration,
}

impl Client {
    pub const PATIENCE: Duration = Duration::from_secs(60);

    pub fn connect(
        url: &str,
        credentials: Credentials,
        patience: Duration,
    ) -> Result<Self, String> {
        let url = Url::parse(url.trim())
            .ok()
            .filter(|url| url.scheme().starts_with("http"));
        let url = url
            .ok_or("The server's address must be a url, such as https://graph.example.com or http://localhost:9621.")?;
        if url.password().is_some() || !url.username().is_empty() {
            return Err("Leave the user and password out of the url, and log in instead.".into());
        }
        // A redirect would carry the API key to whatever host it names.
        let builder = reqwest::blocking::Client::builder()
            .timeout(patience)
            .redirect(reqwest::redirect::Policy::none());
        let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let http = if is_local {
            builder.no_proxy()
        } else {
            builder
        }
        .build()
        .map_err(|error| root_cause(&error))?;
        let mut client = Self {
            url: url[..url::Position::AfterPath].trim_end_matches('/').into(),
            http,
            credentials,
            patience,
        };
        if let Credentials::Login { user, password } = &client.credentials {
            let reply = client.send(
                client
                    .request(Method::POST, "login")
                    .form(&[("username", user), ("password", password)]),
            )?;
            client.credentials = Credentials::Token(
                reply["access_token"]
                    .as_str()
                    .ok_or("The server's login gave no token.")?
                    .into(),
            );
        }
        Ok(client)
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}/{path}", self.url));
        match &self.credentials {
            Credentials::ApiKey(key) => request.header("X-API-Key", key.trim()),
            Credentials::Token(token) => request.bearer_auth(token.trim()),
            _ => request,
        }
    }

    fn in_workspace(&self, method: Method, path: &str, workspace: &str) -> RequestBuilder {
        self.request(method, path)
            .header("LIGHTRAG-WORKSPACE", workspace)
    }

    fn send(&self, request: RequestBuilder) -> Result<Json, String> {
        let url = &self.url;
        let reply = request.send().map_err(|error| match error {
            _ if error.is_timeout() => format!(
                "{url} did not answer within {} s. It may be busy, or out of reach from here.",
                self.patience.as_secs_f32()
            ),
            _ if error.is_builder() => {
                "The key or workspace name holds characters that cannot be sent.".into()
            }
            _ => format!("Could not reach {url}: {}.", root_cause(&error)),
        })?;
        let status = reply.status().as_u16();
        let mut body = Vec::new();
        reply
            .take(limits::FILE_BYTES * 2)
            .read_to_end(&mut body)
            .map_err(|error| format!("The reply from {url} broke off: {}.", root_cause(&error)))?;
        let json = serde_json::from_slice::<Json>(&body).ok();
        let detail = json
            .as_ref()
            .and_then(|json| json.get("detail"))
            .map_or(String::new(), |detail| {
                format!(" It said: {}", self.without_secret(detail))
            });
        Err(match (status, json) {
            (200..=299, Some(json)) => return Ok(json),
            (300..=399, _) => format!(
                "{url} redirects elsewhere ({status}). Give the address that it redirects to."
            ),
            (401, _) => {
                format!(
                    "The server wants a valid login or API key (401). Check them; a login also expires.{detail}"
                )
            }
            (403, _) => format!(
                "The server refused these credentials (403): the API key is wrong or missing, or may not do this.{detail}"
            ),
            (503, _) => format!(
                "The server is not offering these routes (503). It must be up, and run with USE_CONTEXT_GRAPH=true.{detail}"
            ),
            (_, None) => format!(
                "{url} answered {status} with something that is not JSON. Is this the API's address, and not a web page or a proxy's?"
            ),
            _ => format!("The server answered {status}.{detail}"),
        })
    }

    /// A server may quote the request in its complaint.
    fn without_secret(&self, detail: &Json) -> String {
        let text = crate::engine::sandbox::guard::redact(
            &detail
                .as_str()
                .map_or_else(|| detail.to_string(), str::to_owned),
        );
        match &self.credentials {
            Credentials::ApiKey(secret)
            | Credentials::Token(secret)
            | Credentials::Login {
                password: secret, ..
            } if !secret.trim().is_empty() => text.replace(secret.trim(), "***"),
            _ => text,
        }
    }

    /// Naming a workspace in any other request creates it, so this comes first.
    pub fn workspaces(&self) -> Result<Vec<String>, String> {
        let reply = self.send(self.request(Method::GET, "workspaces"))?;
        serde_json::from_value(reply["workspaces"].clone()).map_err(|_| {
            format!(
                "{} gave no list of workspaces. Is it a Context Graph server?",
                self.url
            )
        })
    }

    pub fn documents(&self, workspace: &str) -> Result<Documents, String> {
        let mut documents = Documents::default();
        for kind in DocKind::DEPLOYED {
            let reply = self.send(self.in_workspace(Method::GET, kind.name(), workspace))?;
            let document = document_in(kind, &reply)
                .map_err(|why| format!("The server is not one that Gatewright knows: {why}."))?;
            documents[kind] = document
                .as_ref()
                .map(Document::from_json)
                .unwrap_or_default();
        }
        Ok(documents)
    }

    /// None deletes the document.
    pub fn replace(
        &self,
        workspace: &str,
        kind: DocKind,
        document: Option<Json>,
    ) -> Result<(), String> {
        let request = match document.map(|document| {
            kind.wrapper()
                .map_or(document.clone(), |key| json!({key: document}))
        }) {
            Some(body) => self
                .in_workspace(Method::POST, kind.name(), workspace)
                .json(&body),
            None => self.in_workspace(Method::DELETE, kind.name(), workspace),
        };
        self.send(request).map(drop)
    }

    /// Read-only on the server.
    pub fn evaluate(&self, workspace: &str, body: &Json) -> Result<Json, String> {
        self.send(
            self.in_workspace(Method::POST, "rules/evaluate", workspace)
                .json(body),
        )
    }
}
