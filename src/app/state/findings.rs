//! The findings in view: the quick ones of this very draft, and the latest that the background review found.

use std::collections::HashMap;

use super::stamp::Stamp;
use crate::app::jobs::{self, Latest};
use crate::app::theme::Tone;
use crate::document::Pointer;
use crate::engine::diagnostic::Severity;
use crate::service::{CheckReport, Finding, RuleLints, Snapshot, TestReport};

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
    fn new(mut all: Vec<Listed>) -> Self {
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
        Self {
            all,
            alarms_by_place,
        }
    }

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
    pub fn tally(&self, is_counted: impl Fn(&Finding) -> bool) -> Option<(Tone, usize)> {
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

#[derive(Default)]
pub struct Analysis {
    pub list: FindingList,
    pub review: Latest<Stamp, CheckReport>,
    pub tests: Latest<Stamp, TestReport>,
    listed_for: Stamp,
}

impl Analysis {
    pub fn refresh(
        &mut self,
        ctx: &egui::Context,
        snapshot: &Snapshot,
        lints: &RuleLints,
        stamp: Stamp,
    ) {
        self.tests.want(ctx, stamp, || {
            let snapshot = snapshot.clone();
            move |_| {
                Ok(if snapshot.workspace.is_refused() {
                    TestReport::default()
                } else {
                    snapshot.test()
                })
            }
        });
        let has_arrived = self.review.want(ctx, stamp, || {
            let snapshot = snapshot.clone();
            move |progress| {
                jobs::wait_for_pause(progress)?;
                Ok(snapshot.check(progress))
            }
        });
        if has_arrived || self.listed_for != stamp {
            self.listed_for = stamp;
            self.list = self.merged(snapshot, lints);
        }
    }

    fn merged(&self, snapshot: &Snapshot, lints: &RuleLints) -> FindingList {
        let reviewed = self
            .review
            .value()
            .map_or(&[][..], |review| &review.findings);
        let is_stale = self.review.key() != Some(&self.listed_for) || self.review.error().is_some();
        let quick = if is_stale {
            snapshot.quick_findings(lints)
        } else {
            Vec::new()
        };
        let kept = reviewed
            .iter()
            .filter(|finding| !is_stale || finding.code.needs_proof());
        let listed = |(finding, is_stale): (Finding, bool)| {
            let accepted = finding
                .acceptance(&snapshot.workspace)
                .map(|acceptance| (acceptance.reason.clone(), acceptance.at.clone()));
            Listed {
                finding,
                is_stale,
                accepted,
            }
        };
        let all = quick
            .into_iter()
            .map(|it| (it, false))
            .chain(kept.map(|it| (it.clone(), is_stale)))
            .map(listed)
            .collect();
        FindingList::new(all)
    }
}
