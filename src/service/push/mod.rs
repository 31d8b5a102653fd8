//! What a push would do to a server's workspace, and what speaks against it.

mod notice;
mod order;
mod risk;
#[cfg(test)]
mod tests;

pub use notice::{Notice, Objections, Refusal};
pub use order::{Operation, Step};
use serde::Serialize;

use super::{Finding, PolicyDiff, Snapshot};
use crate::analysis::scenario::Trial;
use crate::document::{DocKind, Document, Documents, Json};
use crate::engine::diagnostic::Severity;
use crate::engine::rules::similarity::Scoring;
use crate::engine::summary::visible;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;

/// What a server holds of one workspace.
#[derive(Clone, Default)]
pub struct Live {
    pub workspace: Workspace,
    pub exists: bool,
    /// The documents for which it answers 500. They are absent from `workspace`.
    pub unreadable: Vec<DocKind>,
}

impl Live {
    pub fn holds(&self, kind: DocKind) -> bool {
        self.workspace.documents[kind].exists() || self.unreadable.contains(&kind)
    }

    pub fn is_empty(&self) -> bool {
        !DocKind::DEPLOYED.into_iter().any(|kind| self.holds(kind))
    }
}

/// The workspace that a push goes to, and what is known of it from the last pull or push.
#[derive(Clone, Default)]
pub struct Destination {
    pub name: String,
    pub live: Live,
    pub is_synced: bool,
    /// The documents that both sides had then. Only these are deleted there when they are missing here.
    pub shared: Vec<DocKind>,
    /// Those that have changed on the server since.
    pub moved_on: Vec<DocKind>,
    /// Those with parts that a server never shows, and that it was not sent.
    pub with_unsent_parts: Vec<DocKind>,
}

#[derive(Clone, Copy, Default)]
pub struct PushOptions {
    /// Put back what the last push replaced.
    pub is_undo: bool,
    /// Refuse on any warning or failing scenario.
    pub is_strict: bool,
    /// Overwrite a document that the server cannot show.
    pub replaces_unreadable: bool,
}

#[derive(Clone, Serialize)]
pub struct PushPreview {
    pub workspace: String,
    /// In the order that they will land.
    pub changed: Vec<DocKind>,
    pub steps: Vec<Step>,
    /// Warnings first.
    pub notices: Vec<Notice>,
    pub refusal: Option<Refusal>,
    /// The server's documents that the push leaves as they are, though they may differ from those here.
    pub left_alone: Vec<DocKind>,
    #[serde(skip)]
    pub failing_scenarios: Vec<Trial>,
    /// Errors and warnings that have not been accepted.
    #[serde(skip)]
    pub findings: Vec<Finding>,
    /// None if a server would not run the result.
    #[serde(skip)]
    pub comparison: Option<PolicyDiff>,
    /// The workspace as the server will have it.
    #[serde(skip)]
    pub result: Workspace,
}

impl Snapshot {
    pub fn preview_push(
        &self,
        to: &Destination,
        options: PushOptions,
        progress: &Progress,
    ) -> PushPreview {
        let push = Push::new(&self.workspace, to, options);
        let result = self.with_workspace(push.result.clone());
        let mut findings = result.check(progress).findings;
        findings
            .retain(|it| it.severity != Severity::Info && it.acceptance(&push.result).is_none());
        let ends = [&push.before, &push.result].map(|end| self.as_shown(end));
        let runs = !ends[1].workspace.is_refused()
            && !push.result.blockers().any(|it| it.at.doc.is_deployed());
        let mut failing_scenarios = if runs {
            result.test().trials
        } else {
            Vec::new()
        };
        failing_scenarios.retain(|trial| !trial.mismatches.is_empty());

        let route = order::choose(&ends, &push.result, &push.changed, runs, progress);
        let comparison = runs.then(|| {
            let [before, after] = ends.each_ref().map(|end| self.with_own_guarantees(end));
            after.diff_from(&before, progress)
        });
        let mut notices = [push.notices(), route.notices].concat();
        notices.sort_by_key(|notice| !notice.is_warning());
        let final_steps = route.steps.iter().filter(|step| step.is_final());
        let mut preview = PushPreview {
            workspace: to.name.clone(),
            changed: final_steps.map(|step| step.document).collect(),
            steps: route.steps,
            notices,
            refusal: push.refusal(&findings),
            left_alone: push.left_alone,
            failing_scenarios,
            findings,
            comparison,
            result: push.result,
        };
        let objections = preview.objections();
        if options.is_strict && objections != Objections::default() {
            preview.refusal.get_or_insert(Refusal::Strict(objections));
        }
        preview
    }

    /// Only what a server holds and shows, so that a comparison lists no difference of mere spelling.
    fn as_shown(&self, workspace: &Workspace) -> Snapshot {
        let mut documents = Documents::default();
        for kind in DocKind::DEPLOYED {
            documents[kind] = document_of(visible(workspace, kind).as_ref());
        }
        self.with_workspace(Workspace::compile(&documents))
    }

    /// Another workspace, with our model unless its rules name another.
    pub fn with_workspace(&self, workspace: Workspace) -> Snapshot {
        let [own, other] =
            [&self.workspace, &workspace].map(|it| Some(&it.policy.as_ref()?.model_id));
        let scoring = match own.zip(other) {
            Some((own, other)) if own != other => Scoring::default(),
            _ => self.scoring.clone(),
        };
        Snapshot::new(workspace, scoring)
    }

    /// So that a diff can tell which of them the push breaks.
    fn with_own_guarantees(&self, end: &Snapshot) -> Snapshot {
        let mut documents = end.workspace.documents.clone();
        for kind in [DocKind::Guarantees, DocKind::Settings] {
            documents[kind] = self.workspace.documents[kind].clone();
        }
        Snapshot::new(end.workspace.recompile(&documents), end.scoring.clone())
    }
}

pub fn document_of(body: Option<&Json>) -> Document {
    body.map(Document::from_json).unwrap_or_default()
}

impl PushPreview {
    /// Whether a document goes unsent because the server cannot show its own.
    pub fn skips_unreadable(&self) -> bool {
        (self.notices.iter()).any(|notice| matches!(notice, Notice::SkipsUnreadable { .. }))
    }

    /// What a strict push stops at.
    pub fn objections(&self) -> Objections {
        let notes = self.comparison.iter().flat_map(|diff| &diff.notes);
        Objections {
            failing_scenarios: self.failing_scenarios.len(),
            findings: self.findings.len(),
            warnings: notes.filter(|note| note.is_warning()).count()
                + self.notices.iter().filter(|it| it.is_warning()).count(),
        }
    }
}

/// The two ends of a push, and which documents it touches.
struct Push<'a> {
    to: &'a Destination,
    options: PushOptions,
    /// A document that the server cannot show counts as unchanged here.
    before: Workspace,
    result: Workspace,
    changed: Vec<DocKind>,
    left_alone: Vec<DocKind>,
}

impl<'a> Push<'a> {
    fn new(local: &Workspace, to: &'a Destination, options: PushOptions) -> Self {
        let live = &to.live;
        let is_unreadable = |kind: &DocKind| live.unreadable.contains(kind);
        let is_left_alone = |kind: &DocKind| {
            let is_foreign = !local.documents[*kind].exists() && !to.shared.contains(kind);
            live.holds(*kind) && is_foreign || is_unreadable(kind) && !options.replaces_unreadable
        };
        let left_alone: Vec<DocKind> = DocKind::DEPLOYED
            .into_iter()
            .filter(is_left_alone)
            .collect();
        let mut before = live.workspace.documents.clone();
        let mut after = local.documents.clone();
        for kind in &left_alone {
            if let Some(body) = before.body(*kind) {
                after[*kind] = after.new_document(*kind, body.to_json());
            }
        }
        let result = local.recompile(&after);
        for kind in &live.unreadable {
            before[*kind] = document_of(visible(&result, *kind).as_ref());
        }
        let before = live.workspace.recompile(&before);
        let is_changed = |kind: &DocKind| {
            let has_unsent_parts = to.with_unsent_parts.contains(kind) && after[*kind].exists();
            let differs = visible(&before, *kind) != visible(&result, *kind);
            !left_alone.contains(kind) && (differs || has_unsent_parts || is_unreadable(kind))
        };
        let changed = DocKind::DEPLOYED.into_iter().filter(is_changed).collect();
        Self {
            to,
            options,
            before,
            result,
            changed,
            left_alone,
        }
    }

    fn changed_where(&self, test: impl Fn(DocKind) -> bool) -> Vec<DocKind> {
        (self.changed.iter().copied())
            .filter(|kind| test(*kind))
            .collect()
    }
}
