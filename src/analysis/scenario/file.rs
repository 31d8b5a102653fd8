//! `scenarios.json`, read into scenarios.

use serde::{Deserialize, Serialize};
use serde_json::Map;

use crate::document::layout::Layout;
use crate::document::{DocKind, Json, Node, Pointer};
use crate::engine::sandbox::Request;
use crate::engine::workspace::Workspace;

pub const EXPECTABLE: [&str; 4] = ["verdict", "rule", "coerced", "unknown"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scenario {
    pub name: String,
    pub steps: Vec<ScenarioStep>,
}

impl Scenario {
    pub fn requests(&self) -> Vec<Request> {
        self.steps.iter().map(|step| step.request.clone()).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScenarioStep {
    pub request: Request,
    /// Any of `EXPECTABLE`. What is left out is not checked, except that no name may be unknown.
    #[serde(default)]
    pub expect: Map<String, Json>,
}

/// Why a scenario cannot be run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ScenarioError {
    #[error("'scenarios' must be a list in brackets")]
    NotAList,
    /// With the JSON reader's own account of it.
    #[error("{0}")]
    Malformed(String),
    #[error("none of its steps expects anything")]
    ExpectsNothing,
    #[error("it expects '{0}', but only verdict, rule, coerced and unknown can be expected")]
    Unexpectable(String),
}

pub fn file_layout() -> Layout {
    Layout::of(["format"]).with("scenarios", scenario_layout())
}

fn scenario_layout() -> Layout {
    let request = Layout::of([
        "action",
        "actor",
        "object_ref",
        "args",
        "raw_args",
        "gateway",
        "role",
        "tenant",
        "agent",
        "adapter",
        "satisfied_preconditions",
        "quota_usage",
    ])
    .with(
        "adapter_result",
        Layout::of(["error", "satisfied_postconditions"]),
    )
    .with("tick", Layout::of(["seconds"]))
    .with("place", Layout::of(["object_type", "object_ref", "state"]));
    let step = Layout::default()
        .with("request", request)
        .with("expect", Layout::of(EXPECTABLE));
    Layout::of(["name"]).with("steps", step)
}

type Placed<T> = Vec<(Pointer, T)>;

/// A scenario with a misspelt key is in neither list: it must not pass, and the key has a finding of its own.
pub fn read(workspace: &Workspace) -> (Placed<Scenario>, Placed<ScenarioError>) {
    let list = DocKind::Scenarios.key("scenarios");
    let layout = scenario_layout();
    let mut scenarios = Vec::new();
    let mut errors = Vec::new();
    if workspace
        .documents
        .get(&list)
        .is_some_and(|node| !node.is_list())
    {
        errors.push((list.clone(), ScenarioError::NotAList));
    }
    for (at, node) in workspace.documents.items(&list) {
        match parse(node) {
            _ if !layout.misspelt(node, &at).is_empty() => {}
            Ok(scenario) => scenarios.push((at, scenario)),
            Err(error) => errors.push((at, error)),
        }
    }
    (scenarios, errors)
}

fn parse(node: &Node) -> Result<Scenario, ScenarioError> {
    let scenario: Scenario = serde_json::from_value(node.to_json())
        .map_err(|error| ScenarioError::Malformed(error.to_string()))?;
    let keys = || scenario.steps.iter().flat_map(|step| step.expect.keys());
    match keys().find(|key| !EXPECTABLE.contains(&key.as_str())) {
        Some(key) => Err(ScenarioError::Unexpectable(key.clone())),
        None if keys().next().is_none() => Err(ScenarioError::ExpectsNothing),
        None => Ok(scenario),
    }
}
