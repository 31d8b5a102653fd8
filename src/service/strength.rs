//! Scoring the scenarios, and naming those that are missing.

use std::collections::HashSet;

use super::Snapshot;
use crate::analysis::mutation::{self, Gap, Slip, Strength};
use crate::analysis::scenario;
use crate::condition::value_words;
use crate::engine::coerce::{Kind, Param};
use crate::engine::rules::{Fact, Outcome};
use crate::engine::sandbox::{Call, Run, Verdict};
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::secrets::redact;
use crate::words::{count_of, list_of, one_line, unused_name};

impl Snapshot {
    /// Which small changes to the policy the scenarios would notice, with a scenario for each that they would not.
    pub fn score_scenarios(&self, progress: &Progress) -> Strength {
        let mut strength = mutation::strength(&self.workspace, &self.scoring, progress);
        let saved = scenario::read(&self.workspace).0.into_iter();
        let mut names: HashSet<String> = saved.map(|(_, scenario)| scenario.name).collect();
        for gap in &mut strength.gaps {
            let name = scenario_name(gap, &self.workspace);
            gap.scenario.name = unused_name(&name, ", case ", |name| names.contains(name));
            names.insert(gap.scenario.name.clone());
        }
        strength
    }
}

/// Characters of a value that a scenario's name quotes.
const LONGEST_VALUE: usize = 30;

/// "IssueRefund with amount $5,000 passes": the last call, by what matters to the slip, and its verdict.
fn scenario_name(gap: &Gap, workspace: &Workspace) -> String {
    let steps = &gap.scenario.steps;
    let run = &gap.last_run;
    let Some(call) = steps.last().and_then(|step| step.request.call()) else {
        return String::new();
    };
    let slip = gap.slips.first();
    let mut words = vec![call.action.clone()];
    match slip {
        Some(Slip::Rule { rule, .. }) => words.extend(seen_by_rule(workspace, rule, call, run)),
        Some(Slip::Param { param, .. }) => {
            let param = run.action.as_ref().and_then(|action| action.param(param));
            words.extend(param.map(|param| match argument_words(param, call) {
                Some(given) => format!("with {given}"),
                None => format!("without {}", param.name),
            }));
        }
        Some(Slip::Move { from, to, .. }) => words.push(format!("from {from} to {to}")),
        Some(Slip::GrantDropped { .. }) | None => {}
    }
    if call.role.is_some() || matches!(slip, Some(Slip::GrantDropped { .. } | Slip::Move { .. })) {
        words.extend(run.role.as_ref().map(|role| format!("as {role}")));
    }
    words.push(verdict_words(run.verdict()).into());
    let earlier = steps.len() - 1;
    if earlier > 0 && !matches!(slip, Some(Slip::Move { .. })) {
        words.push(format!("after {}", count_of(earlier, "earlier call")));
    }
    one_line(&redact(&words.join(" ")))
}

/// The arguments, actor and object, as far as the rule can see them.
fn seen_by_rule(workspace: &Workspace, rule: &str, call: &Call, run: &Run) -> Vec<String> {
    let mut rules = workspace.policy.iter().flat_map(|policy| &policy.rules);
    let reads = rules.find(|it| *it.name == *rule).map(|rule| rule.reads);
    let reads = reads.unwrap_or_default();
    let is_seen = |param: &&Param| match param.kind {
        Kind::Money | Kind::Percent => true,
        // It is the same in every call.
        Kind::Enum if param.required && param.values.len() == 1 => false,
        kind => !kind.is_free_text() && reads.has(Fact::DecisionTrace),
    };
    let params = run.action.iter().flat_map(|action| &action.params);
    let given = params
        .filter(is_seen)
        .filter_map(|it| argument_words(it, call));
    let given = list_of(given, "and");
    [
        (!given.is_empty()).then(|| format!("with {given}")),
        (reads.has_any(&[Fact::Src, Fact::ApprovedBy]))
            .then(|| format!("by {}", cut(call.actor()))),
        (reads.has(Fact::Tgt)).then(|| format!("on {}", cut(&call.object_ref))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn argument_words(param: &Param, call: &Call) -> Option<String> {
    let sent = value_words(call.args.get(&param.name)?, param.kind);
    Some(format!("{} {}", param.name, cut(&sent)))
}

fn cut(text: &str) -> String {
    let text = redact(text);
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

fn verdict_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Recorded => "is recorded",
        Verdict::Gate(Outcome::Pass) => "passes",
        Verdict::Gate(Outcome::Flag) => "is flagged",
        Verdict::Gate(Outcome::Reject) => "is rejected",
        Verdict::Status(400) => "is invalid",
        Verdict::Status(403) => "is not allowed",
        Verdict::Status(409) => "is an illegal move",
        Verdict::Status(_) => "fails",
    }
}
