//! The HTTP API's routes, apart from the transport.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::host::{Host, HostError, Slot};
use super::webhook;
use crate::document::{DocKind, Document, Edit, Json};
use crate::engine::rules::Gate;
use crate::engine::sandbox::{Call, Context, Request, Run, is_workspace_name};
use crate::engine::summary::{self, summary};
use crate::engine::workspace::Workspace;

pub struct ApiRequest {
    pub method: String,
    /// Decoded.
    pub path: String,
    pub query: String,
    pub workspace: Option<String>,
    pub role: Option<String>,
    pub body: Vec<u8>,
}

pub type Reply = (u16, Json);
type Answer = Result<Reply, Reply>;

pub fn refusal(status: u16, detail: impl Into<String>) -> Reply {
    (status, json!({"detail": detail.into()}))
}

impl From<HostError> for Reply {
    fn from(error: HostError) -> Self {
        refusal(500, error.to_string())
    }
}

/// Blocks on files and webhooks.
pub fn answer(host: &Host, request: &ApiRequest) -> Reply {
    route(host, request).unwrap_or_else(|refusal| refusal)
}

fn route(host: &Host, request: &ApiRequest) -> Answer {
    let name = request
        .workspace
        .as_deref()
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .unwrap_or("default");
    if !is_workspace_name(name) || name.len() > 200 {
        return Err(refusal(
            400,
            "LIGHTRAG-WORKSPACE may hold only letters, digits and _, and at most 200 of them",
        ));
    }
    let in_slot = |work: &dyn Fn(&mut Slot) -> Answer| host.with_slot(name, work)?;
    let path = request.path.trim_matches('/');
    let kind = DocKind::named(path).filter(|kind| kind.is_deployed());
    match (request.method.as_str(), path, kind) {
        ("GET", _, Some(kind)) => in_slot(&|slot| {
            usable(slot, Some(kind)).map(|workspace| (200, summary(workspace, kind, name)))
        }),
        ("POST", _, Some(kind)) => in_slot(&|slot| replace(host, slot, kind, request, name)),
        ("DELETE", _, Some(kind)) => in_slot(&|slot| {
            let deleted = slot.workspace.documents[kind].exists();
            store(host, slot, kind, &[Edit::Replace(kind, Document::Absent)])?;
            Ok((200, json!({"deleted": deleted, "workspace": name})))
        }),
        ("POST", "actions/invoke", _) => invoke(host, request, name),
        ("POST", "rules/toggle", _) => in_slot(&|slot| toggle(host, slot, request, name)),
        ("POST", "rules/evaluate", _) => in_slot(&|slot| evaluate(slot, request)),
        ("GET", "graph/edge/context", _) => in_slot(&|slot| edge_context(slot, &request.query)),
        ("GET", "workspaces", _) => Ok((200, json!({"workspaces": host.workspace_names()}))),
        // Nothing here checks credentials, but a client that logs in first must get past this.
        ("POST", "login", _) => Ok((
            200,
            json!({"access_token": "rehearsal", "token_type": "bearer", "auth_mode": "disabled"}),
        )),
        ("GET", ..) if let Some(action) = path.strip_prefix("actions/") => in_slot(&|slot| {
            let workspace = usable(slot, Some(DocKind::Actions))?;
            let found = workspace
                .action(action)
                .ok_or_else(|| refusal(404, format!("there is no action '{action}'")))?;
            Ok((200, summary::action(workspace, found)))
        }),
        _ if kind.is_some()
            || ["actions/invoke", "rules/toggle", "rules/evaluate"].contains(&path) =>
        {
            Err(refusal(405, "Method Not Allowed"))
        }
        _ => Err(refusal(404, "Not Found")),
    }
}

fn parse<T: DeserializeOwned>(request: &ApiRequest) -> Result<T, Reply> {
    serde_json::from_slice(&request.body).map_err(unexpected)
}

fn unexpected(error: serde_json::Error) -> Reply {
    refusal(422, format!("the body is not the expected JSON: {error}"))
}

/// A document that cannot be read is never taken for absent. `only` narrows the check to one document.
fn usable(slot: &Slot, only: Option<DocKind>) -> Result<&Workspace, Reply> {
    match slot
        .workspace
        .blockers()
        .find(|problem| only.is_none_or(|kind| problem.at.doc == kind))
    {
        Some(problem) => Err(refusal(
            500,
            format!(
                "{}.json cannot be used: {}",
                problem.at.doc.name(),
                problem.message
            ),
        )),
        None => Ok(&slot.workspace),
    }
}

fn store(host: &Host, slot: &mut Slot, kind: DocKind, edits: &[Edit]) -> Result<(), Reply> {
    if slot.location.is_none() {
        return Err(refusal(
            405,
            "The window serves its draft read-only. Edit it there, or run `gatewright serve`.",
        ));
    }
    if slot.workspace.documents[kind].exists() && slot.workspace.documents[kind].root().is_none() {
        usable(slot, Some(kind))?;
    }
    let mut documents = slot.workspace.documents.edited(edits);
    if documents.server_workspace.is_some() {
        documents.stamp(kind, slot.sandbox.now.unix_timestamp());
    }
    Ok(host.persist(slot, documents)?)
}

fn replace(
    host: &Host,
    slot: &mut Slot,
    kind: DocKind,
    request: &ApiRequest,
    name: &str,
) -> Answer {
    let mut body: Json = parse(request)?;
    if let Some(key) = kind.wrapper() {
        body = body.get(key).cloned().unwrap_or_default();
    }
    if !body.is_object() || kind == DocKind::Rules && !body["dsl"].is_string() {
        return Err(refusal(
            422,
            format!("the body needs '{}'", kind.wrapper().unwrap_or("dsl")),
        ));
    }
    let posted = Workspace::compile(&crate::document::Documents::from_json(
        &json!({kind.name(): body}),
    ));
    if posted.is_refused() {
        return Err(refusal(
            400,
            posted
                .blockers()
                .map(|problem| problem.message.as_str())
                .collect::<Vec<_>>()
                .join("; "),
        ));
    }
    let documents = &slot.workspace.documents;
    if kind == DocKind::Rules {
        body = summary::visible(&posted, kind).unwrap_or_default();
    }
    body["version"] = if documents[kind].exists() {
        documents.version(kind).unwrap_or(1).saturating_add(1)
    } else {
        1
    }
    .into();
    let edit = match documents.server_workspace.is_none() && documents[kind].exists() {
        true => Edit::Set(kind.root(), body),
        false => Edit::Replace(kind, documents.new_document(kind, body)),
    };
    store(host, slot, kind, &[edit])?;
    Ok((200, summary(&slot.workspace, kind, name)))
}

fn toggle(host: &Host, slot: &mut Slot, request: &ApiRequest, name: &str) -> Answer {
    #[derive(Deserialize)]
    struct Toggle {
        enabled: bool,
    }
    let Toggle { enabled } = parse(request)?;
    usable(slot, Some(DocKind::Rules))?
        .policy
        .as_ref()
        .ok_or_else(|| refusal(404, "this workspace has no rules"))?;
    store(
        host,
        slot,
        DocKind::Rules,
        &[Edit::set(DocKind::Rules.key("enabled"), enabled)],
    )?;
    Ok((200, summary(&slot.workspace, DocKind::Rules, name)))
}

fn invoke(host: &Host, request: &ApiRequest, name: &str) -> Answer {
    // As on the real server, the body cannot choose the role, or be anything but a call.
    let mut body: serde_json::Map<String, Json> = parse(request)?;
    body.retain(|key, _| !["role", "tick", "place"].contains(&key.as_str()));
    let Request::Call(call) = serde_json::from_value(body.into()).map_err(unexpected)? else {
        return Err(refusal(422, "the body needs 'action' and 'object_ref'"));
    };
    let call = Call {
        role: request
            .role
            .clone()
            .map(|role| Some(role).filter(|role| !role.is_empty())),
        ..*call
    };
    let run = host.with_slot(name, |slot| -> Result<Run, Reply> {
        usable(slot, None)?;
        Ok(host.invoke(name, slot, &call)?)
    })??;
    let mut body = run.body(&call, name);
    let webhook = run
        .action
        .as_ref()
        .and_then(|action| action.webhook.as_ref())
        .filter(|_| host.sends_webhooks());
    if let Some((webhook, payload)) = webhook.zip(run.webhook_payload(name)) {
        body["handler"] = webhook::send(webhook, &payload, webhook::PATIENCE);
    }
    Ok((run.status(), body))
}

fn evaluate(slot: &Slot, request: &ApiRequest) -> Answer {
    #[derive(Deserialize)]
    struct Evaluation {
        src: Arc<str>,
        tgt: Arc<str>,
        relation_type: Arc<str>,
        #[serde(default)]
        relation_context: Context,
        as_of: Option<String>,
    }
    let asked: Evaluation = parse(request)?;
    let Some(policy) = usable(slot, Some(DocKind::Rules))?.gate() else {
        return Ok((
            200,
            json!({"active": false, "outcome": null, "audit": null, "triggered": [], "warnings": [], "notes": []}),
        ));
    };
    let today = match asked.as_of.as_deref().filter(|date| !date.is_empty()) {
        Some(date) => crate::engine::coerce::parse_date(date)
            .ok_or_else(|| refusal(422, "as_of must be a date like 2026-03-01"))?,
        None => slot.sandbox.now.date(),
    };
    let facts = asked
        .relation_context
        .facts([&asked.src, &asked.tgt, &asked.relation_type], today);
    let decision = Gate::new(policy, &facts, &slot.scoring).decide(None);
    let audit = decision.audit(policy);
    let triggered = decision.runs.iter().filter(|run| matches!(run.result, crate::engine::rules::RuleResult::Fired(_))).map(|run| {
        let matches: Vec<_> = run.matches(policy).collect();
        json!({"rule": policy.rules[run.rule].name, "severity": run.result.outcome() as u8, "reason": run.reason(), "matches": matches})
    });
    Ok((
        200,
        json!({
            "active": true, "outcome": decision.outcome, "audit": audit.to_json(), "triggered": triggered.collect::<Json>(),
            "warnings": audit.warnings, "notes": audit.notes,
        }),
    ))
}

fn edge_context(slot: &Slot, query: &str) -> Answer {
    let value = |key: &str| {
        let found = url::form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == key);
        found
            .map(|(_, value)| value)
            .ok_or_else(|| refusal(422, format!("the query needs '{key}'")))
    };
    let (src, tgt) = (value("src")?, value("tgt")?);
    let edge = slot
        .sandbox
        .state
        .edge(&src, &tgt)
        .ok_or_else(|| refusal(404, format!("no edge joins '{src}' and '{tgt}'")))?;
    Ok((
        200,
        json!({"src_id": src, "tgt_id": tgt, "has_context": true, "relation_context": edge.context, "needs_review": edge.review.is_some()}),
    ))
}
