//! Copying a workspace to a server, with a review first and a check afterwards.

use serde_json::json;

use super::pull::{Baseline, Remote, names};
use crate::analysis::{self, Finding, PolicyDiff};
use crate::document::{DocKind, Json};
use crate::engine::diagnostic::Severity;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::is_workspace_name;
use crate::engine::summary::visible;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;

/// There is no transaction across documents, so what restrains an action lands before the action does.
const ORDER: [DocKind; 5] = [
    DocKind::Rules,
    DocKind::Rbac,
    DocKind::Lifecycle,
    DocKind::Ontology,
    DocKind::Actions,
];

#[derive(Clone)]
pub struct Push {
    pub changed: Vec<DocKind>,
    pub comparison: PolicyDiff,
    /// Errors and warnings that have not been accepted.
    pub findings: Vec<Finding>,
    pub warnings: Vec<String>,
    /// Why it will not be sent.
    pub refusal: Option<String>,
    /// The workspace as the server will have it.
    pub result: Workspace,
    /// The server's documents that were never here, and that the push leaves alone.
    foreign: Vec<DocKind>,
    live: Option<Workspace>,
}

pub struct Pushed {
    pub landed: Vec<DocKind>,
    /// What went wrong, on the way or in the checks afterwards.
    pub problems: Vec<String>,
}

impl Remote {
    /// Reads from the server, and changes nothing on it.
    pub fn plan_push(
        &self,
        local: &Workspace,
        scoring: &Scoring,
        progress: &Progress,
    ) -> Result<Push, String> {
        if !is_workspace_name(&self.workspace) {
            return Err(format!(
                "'{}' cannot name a workspace: use letters, digits and _.",
                self.workspace
            ));
        }
        let (live, baseline) = (self.live()?, self.baseline());
        let (mut before, mut after) = (local.documents.clone(), local.documents.clone());
        before.server_workspace = None;
        let (mut warnings, mut foreign) = (Vec::new(), Vec::new());
        for kind in DocKind::DEPLOYED {
            before[kind] = live
                .as_ref()
                .map(|live| live.documents[kind].clone())
                .unwrap_or_default();
            // A document is deleted there only if it was pulled and then removed here.
            let was_pulled = self.location.file(kind).is_some()
                && baseline
                    .as_ref()
                    .is_some_and(|baseline| baseline.visible.contains_key(&kind));
            if !local.documents[kind].exists() && before[kind].exists() && !was_pulled {
                foreign.push(kind);
                after[kind] = after.new_document(
                    kind,
                    before
                        .body(kind)
                        .map(|body| body.to_json())
                        .unwrap_or_default(),
                );
            }
        }
        let (before, result) = (Workspace::compile(&before), local.recompile(&after));
        let is_hidden_new = |kind: DocKind| {
            local.documents[kind].exists()
                && baseline
                    .clone()
                    .unwrap_or_default()
                    .lacks_hidden(local, kind)
        };
        let changed: Vec<DocKind> = ORDER
            .into_iter()
            .filter(|kind| {
                visible(&before, *kind) != visible(&result, *kind) || is_hidden_new(*kind)
            })
            .collect();
        let mut findings = analysis::check(&result, scoring, progress).findings;
        findings.retain(|finding| {
            finding.severity != Severity::Info && finding.acceptance(&result).is_none()
        });
        let moved_on: Vec<DocKind> = changed
            .iter()
            .copied()
            .filter(|kind| {
                baseline
                    .as_ref()
                    .is_some_and(|it| !it.matches(&before, *kind))
            })
            .collect();
        let refusal = if findings
            .iter()
            .any(|finding| finding.severity == Severity::Error)
        {
            Some("The workspace has errors. Mend them, then push again.".into())
        } else {
            (live.is_some() && !moved_on.is_empty()).then(|| {
                format!(
                    "The server's {} changed since the last pull. Pull first, so that the change is not lost.",
                    names(&moved_on)
                )
            })
        };
        self.warn(
            &mut warnings,
            &changed,
            live.as_ref(),
            baseline.as_ref(),
            &result,
        );
        let comparison = if result.is_refused() {
            PolicyDiff::default()
        } else {
            PolicyDiff::between(
                (&as_shown(&before), scoring),
                (&as_shown(&result), scoring),
                progress,
            )
        };
        Ok(Push {
            changed,
            comparison,
            findings,
            warnings,
            refusal,
            result,
            foreign,
            live,
        })
    }

    fn warn(
        &self,
        warnings: &mut Vec<String>,
        changed: &[DocKind],
        live: Option<&Workspace>,
        baseline: Option<&Baseline>,
        result: &Workspace,
    ) {
        let replaced: Vec<DocKind> = changed
            .iter()
            .copied()
            .filter(|kind| live.is_some_and(|live| live.documents[*kind].exists()))
            .collect();
        if live.is_none() {
            warnings.push(format!(
                "The server has no workspace '{}'. Pushing creates it.",
                self.workspace
            ));
        } else if baseline.is_none() && !replaced.is_empty() {
            warnings.push(format!("This workspace was never pulled from here, so the server's {} may hold changes that you have not seen.", names(&replaced)));
        }
        for kind in &replaced {
            let unseen = match kind {
                _ if !result.documents[*kind].exists() => {
                    warnings.push(format!(
                        "The server's {} document will be deleted.",
                        kind.name()
                    ));
                    continue;
                }
                DocKind::Rbac => "rebac grants or default_deny",
                DocKind::Lifecycle => "a machine's prop",
                _ => continue,
            };
            warnings.push(format!(
                "The server never shows {unseen}. If it holds any that {}.json here lacks, this push erases them.",
                kind.name()
            ));
        }
        if changed.contains(&DocKind::Rbac)
            && result.roles.is_some()
            && !result
                .catalog
                .actions
                .keys()
                .any(|name| result.may_invoke(Some("user"), name))
        {
            warnings.push("The role 'user' may invoke nothing. A stock login has that role and an API key has none, so both will be locked out.".into());
        }
    }

    /// Fails only if nothing was sent.
    pub fn push(&self, plan: &Push) -> Result<Pushed, String> {
        if let Some(refusal) = &plan.refusal {
            return Err(refusal.clone());
        }
        let content = |live: Option<&Workspace>| ORDER.map(|kind| visible(live?, kind));
        if content(self.live()?.as_ref()) != content(plan.live.as_ref()) {
            return Err(
                "The server changed while you were reviewing, so nothing was sent. Review the push again.".into()
            );
        }
        let mut pushed = Pushed {
            landed: Vec::new(),
            problems: Vec::new(),
        };
        for (position, kind) in plan.changed.iter().copied().enumerate() {
            let body = match kind {
                DocKind::Rules => visible(&plan.result, kind),
                _ => plan.result.documents.body(kind).map(|body| body.to_json()),
            };
            if let Err(why) = self.client.replace(&self.workspace, kind, body) {
                let landed = if pushed.landed.is_empty() {
                    "nothing".into()
                } else {
                    names(&pushed.landed)
                };
                pushed.problems.push(format!(
                    "Sending {} failed. {why} Landed: {landed}. Not confirmed: {}.",
                    kind.name(),
                    names(&plan.changed[position..])
                ));
                break;
            }
            pushed.landed.push(kind);
        }
        if let Err(why) = self.check_after(plan, &mut pushed) {
            pushed
                .problems
                .push(format!("The push could not be checked. {why}"));
        }
        Ok(pushed)
    }

    fn check_after(&self, plan: &Push, pushed: &mut Pushed) -> Result<(), String> {
        let mut baseline = self.baseline().unwrap_or_default();
        let is_known = |kind: &DocKind| {
            pushed.landed.contains(kind)
                || !plan.changed.contains(kind) && !plan.foreign.contains(kind)
        };
        // Recorded before the read-back, so that losing the connection now does not look like someone else's change.
        ORDER
            .iter()
            .filter(|kind| is_known(kind))
            .for_each(|kind| baseline.note_sent(*kind, &plan.result));
        for kind in plan
            .changed
            .iter()
            .filter(|kind| !pushed.landed.contains(kind))
        {
            baseline.note_visible(*kind, plan.live.as_ref().unwrap_or(&Workspace::default()));
        }
        self.remember(&baseline)?;
        let live = self.live()?.unwrap_or_default();
        for kind in pushed
            .landed
            .iter()
            .filter(|kind| visible(&live, **kind) != visible(&plan.result, **kind))
        {
            pushed.problems.push(format!(
                "The server's {} reads back differently from what was sent. Pull to see how.",
                kind.name()
            ));
        }
        let Some((run, policy)) = analysis::run_needing_score(&plan.result)
            .zip(plan.result.gate())
            .filter(|_| pushed.problems.is_empty())
        else {
            return Ok(());
        };
        let (keyword, context) = (
            run.action.as_ref().map(|action| &action.keyword),
            run.gated.as_ref().map(|gated| &gated.context),
        );
        let reply = self.client.evaluate(
            &self.workspace,
            &json!({"src": run.actor, "tgt": run.object, "relation_type": keyword, "relation_context": context}),
        )?;
        let mut warnings = [&reply["warnings"], &reply["audit"]["warnings"]]
            .into_iter()
            .filter_map(Json::as_array)
            .flatten()
            .filter_map(Json::as_str);
        // The server gives one warning for all the rules that need a score, so it names none of them.
        let is_about_model = |warning: &&str| match policy
            .rules
            .iter()
            .find_map(|rule| warning.strip_prefix(&format!("{}: ", rule.name)))
        {
            Some(why) => why.contains("model"),
            None => true,
        };
        if let Some(warning) = warnings.find(is_about_model) {
            pushed.problems.push(format!(
                "The server cannot load the model {}, so it skips every rule that needs a score. It said: {warning}",
                policy.model_id
            ));
        }
        Ok(())
    }
}

/// Only what a server holds and shows, so that a comparison lists no difference of mere spelling.
fn as_shown(workspace: &Workspace) -> Workspace {
    let documents: Json = DocKind::DEPLOYED
        .into_iter()
        .filter_map(|kind| Some((kind.name(), visible(workspace, kind)?)))
        .collect();
    Workspace::compile(&crate::document::Documents::from_json(&documents))
}
