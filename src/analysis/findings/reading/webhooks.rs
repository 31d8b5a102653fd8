//! Webhooks that cannot work, or whose url gives a secret away.

use super::Slip;
use crate::analysis::findings::{Finding, Findings, Key};
use crate::document::Edit;
use crate::engine::diagnostic::Code;
use crate::engine::sandbox::guard::{self, Target};
use crate::engine::workspace::Workspace;
use crate::secrets;

#[derive(Clone, Debug, PartialEq)]
pub struct WebhookSlip {
    pub action: String,
    /// With its secrets masked.
    pub url: String,
    pub fault: WebhookFault,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WebhookFault {
    /// With the guard's own reason.
    Blocked(String),
    MalformedPort,
    HoldsSecret,
}

pub(super) fn report(workspace: &Workspace, findings: &mut Findings) {
    for action in workspace.actions() {
        let Some(webhook) = action.webhook.as_ref().filter(|it| !it.url.is_empty()) else {
            continue;
        };
        let (at, url) = (
            action.at.key("handler").key("url"),
            secrets::redact(&webhook.url),
        );
        let finding = |code: Code, fault: WebhookFault| {
            let slip = WebhookSlip {
                action: action.name.clone(),
                url: url.clone(),
                fault,
            };
            Finding {
                actions: vec![action.name.clone()],
                ..Slip::Webhook(slip).at(at.clone(), code, Key::new("url", &[&url]))
            }
        };
        match guard::judge(webhook) {
            Target::Blocked(why) => {
                findings.add(finding(Code::WebhookBlocked, WebhookFault::Blocked(why)))
            }
            Target::MalformedPort => {
                findings.add(finding(Code::WebhookBlocked, WebhookFault::MalformedPort))
            }
            Target::Sendable(_) => {}
        }
        if url != webhook.url {
            let fix = Edit::set(at.clone(), secrets::without_secrets(&webhook.url));
            findings.add(finding(Code::SecretInUrl, WebhookFault::HoldsSecret).mended_by([fix]));
        }
    }
}
