//! How the dry run's call, and the calls around it, ended under the baseline.

use super::baseline::BaselineState;
use super::dry_run::DryRun;
use super::timeline::Timeline;
use crate::app::jobs::Latest;
use crate::app::tasks::batch::new_sandbox;
use crate::engine::sandbox::{Call, Request, Verdict};
use crate::progress::Progress;
use crate::service::Snapshot;

#[derive(Clone, PartialEq)]
struct Wanted {
    dry_run: u64,
    baseline: u64,
    /// The param that the outcome map is drawn across.
    across: Option<String>,
}

/// Each is None where the draft does the same.
pub struct Before {
    pub verdict: Option<Verdict>,
    /// Along the outcome map's param: the words of each band, and its verdict.
    pub bands: Option<Vec<(String, Verdict)>>,
}

#[derive(Default)]
pub struct CallBefore {
    wanted: Option<Wanted>,
    found: Latest<Wanted, Before>,
}

impl CallBefore {
    pub fn current(&self) -> Option<&Before> {
        self.found
            .value()
            .filter(|_| self.found.key() == self.wanted.as_ref())
    }

    pub fn refresh(
        &mut self,
        ctx: &egui::Context,
        dry_run: &DryRun,
        baseline: &BaselineState,
        timeline: &Timeline,
        across: Option<String>,
    ) {
        self.wanted = None;
        let Some((result, old)) = dry_run.result().zip(baseline.current()) else {
            return;
        };
        let documents = &dry_run.snapshot.workspace.documents;
        if documents
            .differing(&old.snapshot.workspace.documents)
            .is_empty()
        {
            return;
        }
        let wanted = Wanted {
            dry_run: dry_run.revision,
            baseline: baseline.revision,
            across: across.clone(),
        };
        self.found.want(ctx, wanted.clone(), || {
            let mut versions = [old.snapshot.clone(), dry_run.snapshot.clone()];
            versions[0]
                .scoring
                .pins
                .clone_from(&dry_run.snapshot.scoring.pins);
            let (earlier, call) = (timeline.applied().to_vec(), result.call.clone());
            move |progress| {
                let [old, new] =
                    versions.map(|it| endings(&it, &earlier, &call, across.as_slice(), progress));
                Ok(Before {
                    verdict: old
                        .verdict
                        .filter(|it| new.verdict.is_some_and(|now| now != *it)),
                    bands: old
                        .bands
                        .filter(|it| new.bands.as_ref().is_some_and(|now| now != it)),
                })
            }
        });
        self.wanted = Some(wanted);
    }
}

/// Only what rests on no unknown score.
fn endings(
    version: &Snapshot,
    earlier: &[Request],
    call: &Call,
    across: &[String],
    progress: &Progress,
) -> Before {
    let mut sandbox = new_sandbox();
    for request in earlier {
        version.apply(&mut sandbox, request);
    }
    let run = version.dry_run(&sandbox, call);
    let map = version.outcome_map(&sandbox, call, across, progress).map;
    let bands = map
        .filter(|it| across.contains(&it.across.param.name) && it.down.is_none())
        .and_then(|map| {
            let bands = map.across.bands.iter().zip(map.cells.first()?);
            bands
                .map(|(band, cell)| {
                    Some((band.words.clone(), cell.verdict)).filter(|_| cell.is_exact)
                })
                .collect()
        });
    Before {
        verdict: Some(run.verdict()).filter(|_| run.is_exact()),
        bands,
    }
}
