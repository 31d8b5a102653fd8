//! What a scenario notices of a change to the policy.

use super::{Scenario, ScenarioStep, StepResult, mismatches};
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::Sandbox;
use crate::engine::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notice {
    Nothing,
    /// It fails, though every verdict that it expects is as before.
    Detail,
    Verdict,
}

impl Scenario {
    pub fn calls_any_of(&self, actions: &[String]) -> bool {
        let mut calls = self.steps.iter().filter_map(|step| step.request.call());
        calls.any(|call| actions.contains(&call.action))
    }

    /// Only what is certain counts, so it ends at a verdict that rests on an unknown score.
    pub fn notice(&self, workspace: &Workspace, scoring: &Scoring) -> Notice {
        let mut sandbox = Sandbox::default();
        let mut notice = Notice::Nothing;
        for (step, ScenarioStep { request, expect }) in self.steps.iter().enumerate() {
            let result = StepResult::of(request, &mut sandbox, workspace, scoring);
            if result.as_ref().is_some_and(|result| !result.run.is_exact()) {
                break;
            }
            for mismatch in mismatches(step, expect, result.as_ref(), scoring) {
                if mismatch.what == "verdict" {
                    return Notice::Verdict;
                }
                notice = Notice::Detail;
            }
        }
        notice
    }
}
