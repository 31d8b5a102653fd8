//! Findings, outcome maps, diffs and scenarios. All are views of runs through the one pipeline.

mod advice;
pub mod diff;
pub mod edits;
pub mod findings;
mod holes;
mod inheritance;
mod lab;
mod mentions;
pub mod outcome_map;
mod policy_diff;
mod reach;
pub mod scenario;
mod space;
mod stretch;
#[cfg(test)]
mod tests;
mod values;

use findings::reading::{self, RuleLints};
pub use findings::{Finding, Findings};
use lab::Lab;
pub use policy_diff::PolicyDiff;
pub use reach::{Coverage, Reach};

use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::Sandbox;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;

#[derive(Clone, Debug, Default)]
pub struct CheckReport {
    /// The most severe first.
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
    is_sampled: bool,
    /// Rules whose scores are unknown without the model, so that their holes were not searched.
    pub undecided_rules: Vec<String>,
}

impl CheckReport {
    /// Whether any "no" behind the findings is not proved.
    pub fn is_sampled(&self) -> bool {
        self.is_sampled
    }
}

pub fn check(workspace: &Workspace, scoring: &Scoring, progress: &Progress) -> CheckReport {
    let mut findings = reading::read(workspace, &RuleLints::of(workspace));
    if workspace.is_refused() {
        return CheckReport {
            findings: findings.sorted(),
            ..CheckReport::default()
        };
    }
    let sandbox = Sandbox::default();
    let lab = Lab::new(workspace, scoring, &sandbox, progress);
    let groups = lab.groups();
    let rules = lab.policy().map_or(&[][..], |policy| &policy.rules);
    progress.expect(groups.len() * (2 * rules.len() + 1));
    let earlier = inheritance::histories(&lab, &groups);
    let mut coverage = Coverage {
        rules: rules.iter().map(|rule| rule.name.to_string()).collect(),
        rows: Vec::new(),
    };
    let mut undecided = indexmap::IndexSet::new();
    for group in groups.iter().take_while(|_| !progress.is_cancelled()) {
        if let Some(policy) = lab.policy() {
            let hunt = holes::Hunt {
                lab: &lab,
                group,
                policy,
            };
            hunt.all(&mut findings);
            hunt.inherited_context(&earlier, &mut findings);
        }
        progress.advance_by(rules.len() + 1);
        let cells: Vec<reach::Reach> = (0..rules.len())
            .map(|rule| reach::reach(&lab, group, rule))
            .inspect(|_| progress.advance())
            .collect();
        for (rule, _) in rules.iter().zip(&cells).filter(|(_, cell)| {
            matches!(
                cell,
                reach::Reach::Fires {
                    is_doubtful: true,
                    ..
                }
            )
        }) {
            undecided.extend(
                rule.condition
                    .text
                    .contains("sim")
                    .then(|| rule.name.to_string()),
            );
        }
        reach::report_actions(&lab, group, &cells, &mut findings);
        coverage.rows.push((
            group
                .actions
                .iter()
                .map(|action| action.name.clone())
                .collect(),
            cells,
        ));
    }
    if let Some(policy) = lab.policy() {
        reach::report_rules(&lab, policy, &groups, &coverage, &earlier, &mut findings);
    }
    let is_sampled =
        lab.is_sampled.get() || lab.mentions.iter().any(|mentions| mentions.is_tangled);
    CheckReport {
        findings: findings.sorted(),
        coverage,
        is_sampled,
        undecided_rules: undecided.into_iter().collect(),
    }
}

/// A run in which some rule asks for a similarity score, to find out whether a server can give one.
pub fn run_needing_score(workspace: &Workspace) -> Option<crate::engine::sandbox::Run> {
    let (sandbox, scoring, progress) =
        (Sandbox::default(), Scoring::default(), Progress::default());
    let lab = Lab::new(workspace, &scoring, &sandbox, &progress);
    let policy = lab.policy()?;
    let asks = |run: &crate::engine::rules::RuleRun| {
        !run.matches.is_empty()
            || matches!(
                run.result.fault(),
                Some(crate::engine::rules::Fault::UnknownScore(..))
            )
    };
    lab.groups().iter().find_map(|group| {
        let mut rules = group
            .rules
            .iter()
            .filter(|rule| policy.rules[**rule].condition.text.contains("sim"));
        let probe = rules.find_map(|rule| {
            let space = lab.space(group, &lab.mentions[*rule]);
            lab.find(&space, |probe| {
                lab.run(probe, Some(&[*rule]))
                    .decision()
                    .is_some_and(|it| it.runs.iter().any(asks))
            })
            .found()
        })?;
        Some(lab.run(&probe, None))
    })
}
