//! Findings, outcome maps, diffs and scenarios. All are views of runs through the one pipeline.

mod advice;
mod comparison;
mod diff;
mod edits;
mod holes;
mod inheritance;
mod lab;
pub mod map;
mod mentions;
mod reach;
mod references;
mod repair;
mod rule_text;
pub mod scenarios;
mod space;
mod stretch;
#[cfg(test)]
mod tests;
mod values;

pub use comparison::Comparison;
use indexmap::IndexMap;
use lab::Lab;
pub use reach::{Coverage, Reach};
pub use rule_text::{lint, lint_after_edit};

use crate::engine::diagnostic::{Code, Diagnostic, Severity};
use crate::engine::rules::Span;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::guard::redact;
use crate::engine::sandbox::{Request, Sandbox};
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::words::list_of;

#[derive(Clone, Debug)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    /// With the code, names its cause, so that actions can share it and an acceptance can outlive edits.
    pub subject: String,
    pub actions: Vec<String>,
    pub witness: Vec<Request>,
}

impl Finding {
    pub fn new(mut diagnostic: Diagnostic) -> Self {
        diagnostic.message = redact(&diagnostic.message);
        Self { subject: diagnostic.message.clone(), diagnostic, actions: Vec::new(), witness: Vec::new() }
    }

    pub fn message(&self) -> String {
        match self.actions.as_slice() {
            [_, others @ ..] if !others.is_empty() => {
                format!("{} The same goes for {}.", self.diagnostic.message, list_of(others, "and"))
            }
            _ => self.diagnostic.message.clone(),
        }
    }

    /// No reason makes a server take a file that it refuses.
    pub fn can_be_accepted(&self) -> bool {
        !matches!(self.diagnostic.code, Code::Refused | Code::ServerIgnoresFile)
    }

    pub fn acceptance<'a>(&self, workspace: &'a Workspace) -> Option<&'a crate::engine::workspace::Acceptance> {
        let is_own = |it: &&crate::engine::workspace::Acceptance| {
            it.code == self.diagnostic.code.name() && it.subject == self.subject
        };
        workspace.settings.accepted.iter().find(is_own).filter(|_| self.can_be_accepted())
    }
}

#[derive(Default)]
pub struct Findings(IndexMap<(Code, Severity, String), Finding>, usize);

impl Findings {
    /// One cause is one finding, however many actions share it.
    fn add(&mut self, finding: Finding) {
        let Diagnostic { code, severity, .. } = finding.diagnostic;
        let Some(known) = self.0.get_mut(&(code, severity, finding.subject.clone())) else {
            self.0.insert((code, severity, finding.subject.clone()), finding);
            return;
        };
        let more: Vec<String> = finding.actions.into_iter().filter(|action| !known.actions.contains(action)).collect();
        known.actions.extend(more);
        let is_same_fix = |own: &&mut crate::engine::diagnostic::Fix| {
            finding.diagnostic.fix.as_ref().is_some_and(|other| other.label == own.label)
        };
        let is_repeatable = |edit: &crate::document::Edit| matches!(edit, crate::document::Edit::Set(..));
        if let Some(fix) = known.diagnostic.fix.as_mut().filter(is_same_fix) {
            fix.edits.extend(finding.diagnostic.fix.into_iter().flat_map(|other| other.edits).filter(is_repeatable));
        }
    }

    /// A fault in a file stands at its own place, even if another reads the same.
    fn add_apart(&mut self, diagnostic: &Diagnostic) {
        self.1 += 1;
        self.0
            .insert((diagnostic.code, diagnostic.severity, format!("\0{}", self.1)), Finding::new(diagnostic.clone()));
    }

    fn has_error_in(&self, rule_text: &Span) -> bool {
        let mut errors = self.0.values().map(|finding| &finding.diagnostic).filter(|it| it.severity == Severity::Error);
        errors.any(|error| error.span.as_ref().is_some_and(|span| rule_text.contains(&span.start)))
    }

    fn sorted(self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = self.0.into_values().collect();
        findings.sort_by_key(|finding| (finding.diagnostic.severity, finding.diagnostic.code));
        findings
    }
}

#[derive(Clone, Debug, Default)]
pub struct Review {
    /// The most severe first.
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
    pub is_sampled: bool,
    /// Rules whose scores are unknown without the model, so that their holes were not searched.
    pub undecided_rules: Vec<String>,
}

impl Review {
    /// What the list of findings does not settle.
    pub fn caveats(&self) -> Vec<String> {
        let sampled = self.is_sampled.then(|| "Sampled: not every combination of values was tried.".to_owned());
        let names = list_of(self.undecided_rules.iter().map(|name| format!("'{name}'")), "and");
        let undecided = (!names.is_empty()).then(|| {
            format!("Without the similarity model, some scores of {names} are unknown, and count as skipped.")
        });
        sampled.into_iter().chain(undecided).collect()
    }
}

/// The findings that need no probes. `lints` is `lint` of the workspace's policy.
fn without_probes(workspace: &Workspace, lints: &[Diagnostic]) -> Findings {
    let mut findings = Findings::default();
    let refused_rules: Vec<&Span> = workspace.problems().filter_map(|problem| problem.span.as_ref()).collect();
    let rules = workspace.policy.iter().flat_map(|policy| &policy.rules);
    let refused_rules: Vec<&Span> = rules
        .map(|rule| &rule.whole)
        .filter(|whole| refused_rules.iter().any(|span| whole.contains(&span.start)))
        .collect();
    let is_news = |lint: &&Diagnostic| {
        lint.code == Code::TextIgnored
            || !refused_rules.iter().any(|whole| lint.span.as_ref().is_some_and(|span| whole.contains(&span.start)))
    };
    workspace
        .problems()
        .chain(lints.iter().filter(is_news))
        .chain(&scenarios::read(workspace).1)
        .for_each(|problem| findings.add_apart(problem));
    // Names in a document that cannot be read are not unknown; they are unread.
    if workspace.blockers().all(|problem| !problem.at.steps.is_empty() || problem.code == Code::ServerIgnoresFile) {
        references::report(workspace, &mut findings);
    }
    findings
}

pub fn quick_findings(workspace: &Workspace, lints: &[Diagnostic]) -> Vec<Finding> {
    without_probes(workspace, lints).sorted()
}

pub fn check(workspace: &Workspace, scoring: &Scoring, progress: &Progress) -> Review {
    let mut findings = without_probes(workspace, &workspace.policy.as_deref().map(lint).unwrap_or_default());
    if workspace.is_refused() {
        return Review { findings: findings.sorted(), ..Review::default() };
    }
    let sandbox = Sandbox::default();
    let lab = Lab::new(workspace, scoring, &sandbox, progress);
    let groups = lab.groups();
    let rules = lab.policy().map_or(&[][..], |policy| &policy.rules);
    progress.expect(groups.len() * (2 * rules.len() + 1));
    let earlier = inheritance::histories(&lab, &groups);
    let mut coverage = Coverage { rules: rules.iter().map(|rule| rule.name.to_string()).collect(), rows: Vec::new() };
    let mut undecided = indexmap::IndexSet::new();
    for group in groups.iter().take_while(|_| !progress.is_cancelled()) {
        if let Some(policy) = lab.policy() {
            let hunt = holes::Hunt { lab: &lab, group, policy };
            hunt.all(&mut findings);
            hunt.inherited_context(&earlier, &mut findings);
        }
        progress.advance_by(rules.len() + 1);
        let cells: Vec<reach::Reach> =
            (0..rules.len()).map(|rule| reach::reach(&lab, group, rule)).inspect(|_| progress.advance()).collect();
        for (rule, _) in
            rules.iter().zip(&cells).filter(|(_, cell)| matches!(cell, reach::Reach::Fires { is_doubtful: true, .. }))
        {
            undecided.extend(rule.condition.text.contains("sim").then(|| rule.name.to_string()));
        }
        reach::report_actions(&lab, group, &cells, &mut findings);
        coverage.rows.push((group.actions.iter().map(|action| action.name.clone()).collect(), cells));
    }
    if let Some(policy) = lab.policy() {
        reach::report_rules(&lab, policy, &groups, &coverage, &earlier, &mut findings);
    }
    let is_sampled = lab.is_sampled.get() || lab.mentions.iter().any(|mentions| mentions.is_tangled);
    Review { findings: findings.sorted(), coverage, is_sampled, undecided_rules: undecided.into_iter().collect() }
}

/// A run in which some rule asks for a similarity score, to find out whether a server can give one.
pub fn run_needing_score(workspace: &Workspace) -> Option<crate::engine::sandbox::Run> {
    let (sandbox, scoring, progress) = (Sandbox::default(), Scoring::default(), Progress::default());
    let lab = Lab::new(workspace, &scoring, &sandbox, &progress);
    let policy = lab.policy()?;
    let asks = |run: &crate::engine::rules::RuleRun| {
        !run.matches.is_empty() || matches!(run.result.fault(), Some(crate::engine::rules::Fault::UnknownScore(..)))
    };
    lab.groups().iter().find_map(|group| {
        let mut rules = group.rules.iter().filter(|rule| policy.rules[**rule].condition.text.contains("sim"));
        let probe = rules.find_map(|rule| {
            let space = lab.space(group, &lab.mentions[*rule]);
            lab.find(&space, |probe| {
                lab.run(probe, Some(&[*rule])).decision().is_some_and(|it| it.runs.iter().any(asks))
            })
            .found()
        })?;
        Some(lab.run(&probe, None))
    })
}
