//! What the tests of rows and of stored decisions share.

mod rows;
mod stored;

use std::sync::Arc;

use serde_json::json;

use super::*;
use crate::engine::rules::Outcome;
use crate::engine::sandbox::{Sandbox, Verdict};
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::service::Snapshot;
use crate::testing::{self, rule};

const PASS: Standing = Standing::Decided(Verdict::Gate(Outcome::Pass));
const FLAG: Standing = Standing::Decided(Verdict::Gate(Outcome::Flag));
const REJECT: Standing = Standing::Decided(Verdict::Gate(Outcome::Reject));

fn snapshot(workspace: &Workspace) -> Snapshot {
    Snapshot::new(workspace.clone(), Default::default())
}

fn trials(workspace: &Workspace, batch: &Batch) -> Vec<Trial> {
    (snapshot(workspace).trials(batch, &Sandbox::default(), &Progress::default())).collect()
}

fn compare(batch: Batch, before: Option<&Workspace>, now: &Workspace) -> Comparison {
    let run = |workspace| {
        Arc::new(snapshot(workspace).run_batch(&batch, &Sandbox::default(), &Progress::default()))
    };
    Comparison {
        now: run(now),
        before: before.map(run),
        batch: batch.into(),
    }
}
