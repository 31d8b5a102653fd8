//! A run as the server would answer it, and as a result line.

use serde_json::json;

use super::guard::{self, Target};
use super::{Call, Ending, Run};
use crate::document::Json;
use crate::engine::coerce::Coerced;
use crate::engine::rules::Outcome;
use crate::secrets;

impl Run {
    pub fn coerced_json(&self) -> Json {
        self.coerced()
            .map(|(param, value)| (param.name.as_str(), value.to_json()))
            .collect()
    }

    /// Why the call was refused, or crashed, in the words of the server's `detail`.
    pub fn refusal(&self, call: &Call) -> Option<String> {
        Some(match &self.ending {
            Ending::RoleDenied => match &self.role {
                Some(role) => format!("the role '{role}' may not invoke '{}'", call.action),
                None => format!("a caller without a role may not invoke '{}'", call.action),
            },
            Ending::UnknownAction => format!("there is no action '{}'", call.action),
            Ending::BadArguments => {
                let errors = self
                    .params()
                    .filter_map(|(param, result)| Some(param.describe(result.as_ref().err()?)));
                errors.collect::<Vec<_>>().join("; ")
            }
            Ending::CrashBeforeWrite(why) => format!("{why}, before anything is written"),
            Ending::CrashAfterWrite(why) => format!("{why}; the edge stays written"),
            Ending::Hang => format!(
                "the server never answers, because '{}' is both the actor and the object",
                self.actor
            ),
            Ending::IllegalMove => self.movement.as_ref()?.refusal.clone()?,
            Ending::GatewayDenied => self.outcome.as_ref()?.error.clone()?,
            Ending::Rejected | Ending::Done => return None,
        })
    }

    pub fn body(&self, call: &Call, workspace_name: &str) -> Json {
        let keyword = self.action.as_ref().map(|action| &action.keyword);
        let edge = json!({"src": self.actor, "tgt": self.object, "relation_type": keyword});
        let audit = self.audit().map(|audit| audit.to_json());
        let mut body = match self.ending {
            Ending::Done => json!({
                "ok": true, "action": call.action, "outcome": self.verdict().to_string(),
                "flagged": self.decision().is_some_and(|decision| decision.outcome == Outcome::Flag),
                "edge": edge, "coerced": self.coerced_json(), "audit": audit, "handler": self.handler(call, workspace_name),
            }),
            Ending::Rejected => {
                return json!({"detail": {
                    "ok": false, "error": "rejected", "outcome": "REJECT", "action": call.action, "edge": edge, "audit": audit,
                }});
            }
            Ending::IllegalMove => json!({
                "ok": false, "error": "illegal_transition", "reason": self.refusal(call), "action": call.action, "edge": edge,
            }),
            _ => return json!({"detail": self.refusal(call)}),
        };
        if let Some(movement) = &self.movement {
            body["from"] = (!movement.is_from_null)
                .then_some(movement.from.as_str())
                .into();
            body["to"] = movement.to.as_ref().map(Coerced::to_json).into();
        }
        if self.ending == Ending::Done {
            body
        } else {
            json!({"detail": body})
        }
    }

    pub fn webhook_payload(&self, workspace_name: &str) -> Option<Json> {
        let action = self
            .action
            .as_ref()
            .filter(|action| action.webhook.is_some() && self.ending == Ending::Done)?;
        Some(json!({
            "action": action.name, "actor": self.actor, "object": self.object, "relation_type": action.keyword,
            "args": self.coerced_json(), "outcome": self.verdict().to_string(), "workspace": workspace_name,
        }))
    }

    /// Nothing is sent, so a webhook is reported with the request that would be.
    fn handler(&self, call: &Call, workspace_name: &str) -> Json {
        let Some(webhook) = self
            .action
            .as_ref()
            .and_then(|action| action.webhook.as_ref())
        else {
            return json!({"kind": "none", "executed": false});
        };
        let mut handler = json!({"kind": "webhook", "executed": false});
        if let Target::Blocked(why) = guard::judge(webhook) {
            handler["error"] = why.into();
            return handler;
        }
        if let Some(error) = call
            .adapter_result
            .as_ref()
            .and_then(|assumed| assumed.error.as_deref())
        {
            handler["error"] = error.into();
        }
        handler["request"] = json!({
            "method": webhook.method.to_uppercase(), "url": secrets::mask_url(&webhook.url), "body": self.webhook_payload(workspace_name),
        });
        handler
    }

    pub fn result_line(&self, call: &Call, workspace_name: &str) -> Json {
        let body = self.body(call, workspace_name);
        let mut outcome = self.outcome.clone();
        if let Some(output) = outcome.as_mut().and_then(|outcome| outcome.output.as_mut()) {
            *output = body["handler"].clone();
        }
        let mut line =
            json!({"status": self.status(), "verdict": self.verdict().to_string(), "body": null});
        line["body"] = body;
        line["context"] = json!(self.gated.as_ref().map(|gated| &gated.context));
        line["facts"] = self
            .gated
            .as_ref()
            .map(|gated| gated.facts.to_json())
            .into();
        line["gateway"] = json!(outcome);
        line["exact"] = self.is_exact().into();
        line["cautions"] = json!(self.cautions(call));
        line
    }
}

/// The command that makes this call on a server on this machine. It holds no credentials.
pub fn curl_command(call: &Call, port: u16, workspace_name: &str) -> String {
    let quote = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    format!(
        "curl -X POST {} \\\n  -H {} -H 'Content-Type: application/json' \\\n  -d {}",
        quote(&format!("http://localhost:{port}/actions/invoke")),
        quote(&format!(
            "LIGHTRAG-WORKSPACE: {}",
            workspace_name.replace(char::is_control, "_")
        )),
        quote(&call.body()),
    )
}
