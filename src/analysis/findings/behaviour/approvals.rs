//! Approvals whose parts are not what their rows ask for.

use crate::analysis::findings::{Finding, Findings};
use crate::condition::approval::{Approval, Plan, requests};
use crate::engine::diagnostic::{Code, Offer};
use crate::engine::workspace::Workspace;

pub fn report(workspace: &Workspace, findings: &mut Findings) {
    for action in requests(workspace) {
        let (name, old) = (&action.name, Approval::of(workspace, &action.name));
        let help = match Plan::of(workspace, action, old.as_ref()) {
            Ok(Some(plan)) if plan.is_built(workspace, action) => continue,
            Ok(None) if old.is_none() => continue,
            Ok(_) => {
                "One of its states, moves, actions, grants or rules was edited by hand.".into()
            }
            Err(refusal) => refusal.to_string(),
        };
        let headline = format!("The approval of {name} is not what the rows of its table ask for.");
        let finding = Finding::new(Code::RowOutOfDate, action.at.key("name"), headline)
            .key("approval", &[name.as_str()])
            .about(name)
            .help(help);
        findings.add(Finding {
            fix_words: "Build it again".into(),
            offer: Some(Offer::CompileAgain {
                action: name.clone(),
                rule: None,
            }),
            ..finding
        });
    }
}
