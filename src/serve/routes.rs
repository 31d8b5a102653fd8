//! The HTTP API's routes, apart from the transport.

use serde::Deserialize;
use serde_json::json;

use super::exchange::{Answer, ApiRequest, Reply, refusal, unexpected, usable};
use super::host::{Host, Slot};
use super::queries::{self, DecisionFilter};
use super::webhook;
use crate::document::{DocKind, Document, Edit, Json};
use crate::engine::sandbox::{Call, Request, Run, is_workspace_name};
use crate::engine::summary::{self, summary};
use crate::engine::workspace::Workspace;

/// Besides the documents' own. Another method on one of these is 405, not 404.
const PATHS: [&str; 11] = [
    "actions/invoke",
    "rules/toggle",
    "rules/evaluate",
    "rbac/check",
    "lifecycle/check",
    "graph/edge/context",
    "graph/decisions",
    "workspace/manifest",
    "workspaces",
    "health",
    "login",
];

/// Blocks on files and webhooks.
pub fn answer(host: &Host, request: &ApiRequest) -> Reply {
    route(host, request).unwrap_or_else(|refusal| refusal)
}

/// The workspace that a request's header names.
pub fn workspace_named(header: Option<&str>) -> Result<&str, Reply> {
    let name = header.map(str::trim).filter(|name| !name.is_empty());
    let name = name.unwrap_or("default");
    check_name(name).map(|()| name)
}

fn route(host: &Host, request: &ApiRequest) -> Answer {
    let name = workspace_named(request.workspace.as_deref())?;
    let in_slot = |work: &dyn Fn(&mut Slot) -> Answer| host.with_slot(name, work)?;
    let to_save = |work: &dyn Fn(&mut Slot) -> Answer| host.with_slot_to_save(name, work)?;
    let path = request.path.trim_matches('/');
    let kind = DocKind::named(path).filter(|kind| kind.is_deployed());
    match (request.method.as_str(), path, kind) {
        ("GET", _, Some(kind)) => in_slot(&|slot| {
            usable(slot, Some(kind)).map(|workspace| (200, summary(workspace, kind, name)))
        }),
        ("POST", _, Some(kind)) => to_save(&|slot| replace(host, slot, kind, request, name)),
        ("DELETE", _, Some(kind)) => to_save(&|slot| {
            let deleted = slot.workspace.documents[kind].exists();
            store(host, slot, kind, &[Edit::Replace(kind, Document::Absent)])?;
            Ok((200, json!({"deleted": deleted, "workspace": name})))
        }),
        ("POST", "actions/invoke", _) => invoke(host, request, name),
        ("POST", "rules/toggle", _) => to_save(&|slot| toggle(host, slot, request, name)),
        ("POST", "rules/evaluate", _) => in_slot(&|slot| queries::evaluate(slot, request)),
        ("POST", "rbac/check", _) => in_slot(&|slot| queries::check_role(slot, request)),
        ("POST", "lifecycle/check", _) => in_slot(&|slot| queries::check_move(slot, request)),
        ("GET", "graph/decisions", _) => {
            in_slot(&|slot| queries::decisions(slot, DecisionFilter::in_query(request)?))
        }
        ("GET", "workspace/manifest", _) => {
            in_slot(&|slot| queries::manifest(slot, name, request.query_value("role")))
        }
        ("GET", "graph/edge/context", _) => in_slot(&|slot| queries::edge_context(slot, request)),
        ("GET", "workspaces", _) => Ok((200, json!({"workspaces": host.workspace_names()}))),
        ("POST", ..) if let Some(new) = path.strip_prefix("workspaces/") => {
            create_workspace(host, new)
        }
        ("GET", "health", _) => Ok((200, json!({"status": "healthy"}))),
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
        _ if kind.is_some() || PATHS.contains(&path) => Err(refusal(405, "Method Not Allowed")),
        _ => Err(refusal(404, "Not Found")),
    }
}

fn check_name(name: &str) -> Result<(), Reply> {
    if is_workspace_name(name) && name.len() <= 200 {
        return Ok(());
    }
    Err(refusal(
        400,
        "A workspace's name may hold only letters, digits and _, and at most 200 of them",
    ))
}

fn create_workspace(host: &Host, name: &str) -> Answer {
    check_name(name)?;
    let Host::Folder(folder) = host else {
        return Err(read_only());
    };
    folder.create(name);
    Ok((
        200,
        json!({"status": "success", "workspace": name, "message": "The workspace is ready."}),
    ))
}

fn read_only() -> Reply {
    refusal(
        405,
        "The window serves its draft read-only. Edit it there, or run `gatewright serve`.",
    )
}

fn store(host: &Host, slot: &mut Slot, kind: DocKind, edits: &[Edit]) -> Result<(), Reply> {
    if slot.location.is_none() {
        return Err(read_only());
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
    let mut body: Json = request.json()?;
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
        // The rules are the one document whose fields the API itself checks, before it reads the rule text.
        let is_misshapen = kind == DocKind::Rules && posted.blockers().any(|it| it.span.is_none());
        return Err(refusal(
            if is_misshapen { 422 } else { 400 },
            posted
                .blockers()
                .map(|problem| problem.headline.as_str())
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
    let edit = if documents.server_workspace.is_none() && documents[kind].exists() {
        Edit::Set(kind.root(), body)
    } else {
        Edit::Replace(kind, documents.new_document(kind, body))
    };
    store(host, slot, kind, &[edit])?;
    Ok((200, summary(&slot.workspace, kind, name)))
}

fn toggle(host: &Host, slot: &mut Slot, request: &ApiRequest, name: &str) -> Answer {
    #[derive(Deserialize)]
    struct Toggle {
        enabled: bool,
    }
    let Toggle { enabled } = request.json()?;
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
    let text = str::from_utf8(&request.body).map_err(|_| refusal(422, "the body is not UTF-8"))?;
    let mut body: serde_json::Map<String, Json> =
        crate::engine::value::json::parse(text).map_err(unexpected)?;
    body.retain(|key, _| !["role", "tick", "place", "gateway", "raw_args"].contains(&key.as_str()));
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
    let (run, body) = carry_out(host, name, &call)?;
    Ok((run.status(), body))
}

/// Runs the call, records it and sends its webhook. Gives the body of the reply too.
pub fn carry_out(host: &Host, name: &str, call: &Call) -> Result<(Run, Json), Reply> {
    let run = host.with_slot(name, |slot| -> Result<Run, Reply> {
        usable(slot, None)?;
        Ok(host.invoke(name, slot, call)?)
    })??;
    let mut body = run.body(call, name);
    let webhook = run
        .action
        .as_ref()
        .and_then(|action| action.webhook.as_ref())
        .filter(|_| host.sends_webhooks());
    if let Some((webhook, payload)) = webhook.zip(run.webhook_payload(name)) {
        body["handler"] = webhook::send(webhook, &payload, webhook::PATIENCE);
    }
    Ok((run, body))
}
