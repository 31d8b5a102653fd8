//! Saved calls with their expected results.

use serde::Deserialize;
use serde_json::{Map, json};

use crate::document::{DocKind, Json, Node, Pointer};
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Request, Run, Sandbox};
use crate::engine::workspace::Workspace;

#[derive(Clone, Debug, Deserialize)]
pub struct Scenario {
    pub name: String,
    pub steps: Vec<ScenarioStep>,
}

impl Scenario {
    pub fn requests(&self) -> Vec<Request> {
        self.steps.iter().map(|step| step.request.clone()).collect()
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct ScenarioStep {
    pub request: Request,
    /// Any of `verdict`, `rule` and `coerced`; what is left out is not checked.
    #[serde(default)]
    pub expect: Map<String, Json>,
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub step: usize,
    pub what: String,
    pub expected: String,
    pub actual: String,
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub scenario: Scenario,
    pub at: Pointer,
    pub mismatches: Vec<Mismatch>,
    /// For each step that is a call, what it would now be saved with.
    pub results: Vec<Option<Json>>,
}

#[derive(Clone, Debug, Default)]
pub struct TestReport {
    pub trials: Vec<Trial>,
    pub rules_fired: Vec<String>,
    pub rules_not_fired: Vec<String>,
}

pub fn read(workspace: &Workspace) -> (Vec<(Pointer, Scenario)>, Vec<Diagnostic>) {
    let list = DocKind::Scenarios.key("scenarios");
    let (mut scenarios, mut problems) = (Vec::new(), Vec::new());
    if workspace
        .documents
        .get(&list)
        .is_some_and(|node| !node.to_json().is_array())
    {
        problems.push(Diagnostic::new(
            Code::Refused,
            list.clone(),
            "'scenarios' must be a list in brackets",
        ));
    }
    for (at, node) in workspace.documents.items(&list) {
        match parse(node) {
            Ok(scenario) => scenarios.push((at, scenario)),
            Err(why) => problems.push(Diagnostic::new(
                Code::Refused,
                at,
                format!("This scenario cannot be run: {why}"),
            )),
        }
    }
    (scenarios, problems)
}

fn parse(node: &Node) -> Result<Scenario, String> {
    let scenario: Scenario =
        serde_json::from_value(node.to_json()).map_err(|error| error.to_string())?;
    let mut keys = scenario
        .steps
        .iter()
        .flat_map(|step| step.expect.keys())
        .peekable();
    if keys.peek().is_none() {
        return Err("none of its steps expects anything".into());
    }
    match keys.find(|key| !["verdict", "rule", "coerced"].contains(&key.as_str())) {
        Some(key) => Err(format!(
            "it expects '{key}', but only verdict, rule and coerced can be expected"
        )),
        None => Ok(scenario.clone()),
    }
}

fn expectation(run: &Run) -> Json {
    json!({"verdict": run.verdict().to_string(), "rule": run.deciding_rule().map(|rule| &rule.name), "coerced": run.coerced_json()})
}

/// A scenario that expects what these requests give now.
pub fn record(workspace: &Workspace, scoring: &Scoring, name: &str, requests: &[Request]) -> Json {
    let mut sandbox = Sandbox::default();
    let step = |request: &Request| match sandbox.apply(workspace, scoring, request) {
        Some(run) => json!({"request": request, "expect": expectation(&run)}),
        None => json!({"request": request}),
    };
    json!({"name": name, "steps": requests.iter().map(step).collect::<Vec<_>>()})
}

/// A hand-written 7500 is the same as the coerced 7500.0, and a status may be written as a number.
fn agrees(expected: &Json, actual: &Json) -> bool {
    match (expected, actual) {
        (Json::Number(a), Json::Number(b)) => a.as_f64() == b.as_f64(),
        (Json::Number(status), Json::String(verdict)) => status.to_string() == *verdict,
        (Json::Object(a), Json::Object(b)) => a
            .iter()
            .all(|(key, value)| agrees(value, b.get(key).unwrap_or(&Json::Null))),
        _ => expected == actual,
    }
}

pub fn run_all(workspace: &Workspace, scoring: &Scoring) -> TestReport {
    let mut report = TestReport::default();
    let mut fired = std::collections::HashSet::new();
    let shown = |value: &Json| match value {
        Json::Null => "none".into(),
        Json::String(text) => text.clone(),
        _ => value.to_string(),
    };
    for (at, scenario) in read(workspace).0 {
        let mut sandbox = Sandbox::default();
        let (mut mismatches, mut results) = (Vec::new(), Vec::new());
        for (step, ScenarioStep { request, expect }) in scenario.steps.iter().enumerate() {
            let run = sandbox.apply(workspace, scoring, request);
            let mut actual = run.as_ref().map(expectation).unwrap_or_default();
            results.push(run.as_ref().map(|_| actual.clone()));
            if let Some(doubt) = run.as_ref().and_then(|run| run.either_way(scoring)) {
                actual["verdict"] = format!("undecided ({doubt})").into();
            }
            // A call that is now refused before coercion has no values to compare.
            let is_told = |key: &str| {
                key == "coerced"
                    && actual[key] == json!({})
                    && expect
                        .get("verdict")
                        .is_some_and(|it| !agrees(it, &actual["verdict"]))
            };
            for (what, expected) in expect
                .iter()
                .filter(|(key, expected)| !agrees(expected, &actual[*key]) && !is_told(key))
            {
                mismatches.push(Mismatch {
                    step,
                    what: what.clone(),
                    expected: shown(expected),
                    actual: shown(&actual[what]),
                });
            }
            let runs = run
                .iter()
                .filter_map(Run::decision)
                .flat_map(|decision| &decision.runs);
            fired.extend(
                runs.filter(|run| !run.result.verbs().is_empty())
                    .map(|run| run.rule),
            );
        }
        report.trials.push(Trial {
            scenario,
            at,
            mismatches,
            results,
        });
    }
    for (index, rule) in workspace
        .policy
        .iter()
        .flat_map(|policy| policy.rules.iter().enumerate())
    {
        if fired.contains(&index) {
            &mut report.rules_fired
        } else {
            &mut report.rules_not_fired
        }
        .push(rule.name.to_string());
    }
    report
}
