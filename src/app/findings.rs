//! The findings in view: the quick ones of this very draft, and the latest that the background review found.

use std::collections::HashMap;
use std::sync::Arc;

use super::jobs::{self, Latest};
use super::session::Session;
use crate::analysis::scenario::TestReport;
use crate::analysis::{CheckReport, Finding};
use crate::document::Pointer;
use crate::engine::diagnostic::Severity;
use crate::engine::rules::similarity::Scoring;
use crate::service::Snapshot;

pub struct Listed {
    pub finding: Finding,
    /// It was found in an earlier draft, so its place and fix may no longer fit.
    pub is_stale: bool,
    /// The reason given for accepting it, and where that is kept.
    pub accepted: Option<(String, Pointer)>,
}

impl Listed {
    /// An error or warning that has not been accepted.
    pub fn is_alarm(&self) -> bool {
        self.accepted.is_none() && self.finding.severity != Severity::Info
    }
}

#[derive(Default)]
pub struct FindingList {
    pub all: Vec<Listed>,
    alarms_by_place: HashMap<Pointer, Vec<usize>>,
}

impl FindingList {
    pub fn alarms(&self) -> impl Iterator<Item = &Listed> {
        self.all.iter().filter(|listed| listed.is_alarm())
    }

    pub fn at(&self, place: &Pointer) -> impl Iterator<Item = &Listed> {
        self.alarms_by_place
            .get(place)
            .into_iter()
            .flatten()
            .map(|index| &self.all[*index])
    }

    /// The worst severity among the alarms that `is_counted` picks, and their number.
    pub fn tally(
        &self,
        is_counted: impl Fn(&Finding) -> bool,
    ) -> Option<(super::theme::Tone, usize)> {
        let severities: Vec<Severity> = self
            .alarms()
            .filter(|it| is_counted(&it.finding))
            .map(|it| it.finding.severity)
            .collect();
        Some((
            (*severities.iter().min_by_key(|it| it.rank())?).into(),
            severities.len(),
        ))
    }
}

/// The draft's revision and the model's.
pub type Stamp = (u64, u64);

#[derive(Default)]
pub struct Analysis {
    pub list: Arc<FindingList>,
    pub review: Latest<Stamp, CheckReport>,
    pub tests: Latest<Stamp, TestReport>,
    listed_for: Stamp,
}

impl Analysis {
    pub fn refresh(
        &mut self,
        ctx: &egui::Context,
        session: &Session,
        scoring: &Scoring,
        stamp: Stamp,
    ) {
        let snapshot = || (session.workspace.clone(), scoring.clone());
        self.tests.want(ctx, stamp, || {
            let (workspace, scoring) = snapshot();
            move |_| {
                Ok(if workspace.is_refused() {
                    TestReport::default()
                } else {
                    Snapshot::new(workspace, scoring).test()
                })
            }
        });
        let has_arrived = self.review.want(ctx, stamp, || {
            let (workspace, scoring) = snapshot();
            move |progress| {
                jobs::wait_for_pause(progress)?;
                Ok(Snapshot::new(workspace, scoring).check(progress))
            }
        });
        if has_arrived || self.listed_for != stamp {
            self.listed_for = stamp;
            self.list = Arc::new(self.merged(session));
        }
    }

    fn merged(&self, session: &Session) -> FindingList {
        let reviewed = self
            .review
            .value()
            .map_or(&[][..], |review| &review.findings);
        let is_stale = self.review.key() != Some(&self.listed_for) || self.review.error().is_some();
        let quick = if is_stale {
            Snapshot::new(session.workspace.clone(), Scoring::default())
                .quick_findings(&session.lints)
        } else {
            Vec::new()
        };
        let kept = reviewed
            .iter()
            .filter(|finding| !is_stale || finding.code.needs_proof());
        let listed = |(finding, is_stale): (Finding, bool)| {
            let accepted = finding
                .acceptance(&session.workspace)
                .map(|acceptance| (acceptance.reason.clone(), acceptance.at.clone()));
            Listed {
                finding,
                is_stale,
                accepted,
            }
        };
        let mut all: Vec<Listed> = quick
            .into_iter()
            .map(|it| (it, false))
            .chain(kept.map(|it| (it.clone(), is_stale)))
            .map(listed)
            .collect();
        all.sort_by_key(|listed| (listed.accepted.is_some(), listed.finding.rank()));
        let mut alarms_by_place: HashMap<Pointer, Vec<usize>> = HashMap::new();
        for (index, listed) in all
            .iter()
            .enumerate()
            .filter(|(_, listed)| listed.is_alarm())
        {
            alarms_by_place
                .entry(listed.finding.at.clone())
                .or_default()
                .push(index);
        }
        FindingList {
            all,
            alarms_by_place,
        }
    }
}
