//! Edits to the calls that saved scenarios make, whether their arguments stand under `args` or as text under `raw_args`.

use serde_json::Map;

use crate::document::{DocKind, Edit, Json, Node, Pointer};
use crate::engine::coerce::Param;
use crate::engine::value::json;
use crate::engine::workspace::Workspace;

/// One step of a scenario.
pub struct SavedStep<'a> {
    pub scenario: &'a str,
    pub at: Pointer,
    node: &'a Node,
}

pub fn steps(workspace: &Workspace) -> Vec<SavedStep<'_>> {
    let documents = &workspace.documents;
    let mut steps = Vec::new();
    for (at, scenario) in documents.items(&DocKind::Scenarios.key("scenarios")) {
        let step = |(at, node)| SavedStep {
            scenario: scenario.text("name"),
            at,
            node,
        };
        steps.extend(documents.items(&at.key("steps")).into_iter().map(step));
    }
    steps
}

pub fn calls_of<'a>(workspace: &'a Workspace, action: &str) -> Vec<SavedStep<'a>> {
    let mut steps = steps(workspace);
    steps.retain(|it| it.text("action") == action);
    steps
}

/// The calls that leave out a required param, apart from those that are meant to be turned away for their arguments.
pub fn calls_lacking<'a>(
    workspace: &'a Workspace,
    action: &str,
    param: &Param,
) -> Vec<SavedStep<'a>> {
    if !param.required {
        return Vec::new();
    }
    let mut calls = calls_of(workspace, action);
    calls.retain(|it| {
        it.argument(&param.name).is_none_or(|it| it.is_null()) && !it.expects_bad_request()
    });
    calls
}

impl SavedStep<'_> {
    pub fn request(&self) -> Option<&Node> {
        self.node.get("request")
    }

    /// A text of its request.
    pub fn text(&self, key: &str) -> &str {
        self.request().map_or("", |it| it.text(key))
    }

    fn expects_bad_request(&self) -> bool {
        let verdict = self.node.get("expect").and_then(|it| it.get("verdict"));
        verdict.is_some_and(|it| it.as_f64() == Some(400.0) || it.as_str() == Some("400"))
    }

    fn raw_arguments(&self) -> Option<Map<String, Json>> {
        json::parse(self.request()?.get("raw_args")?.as_str()?).ok()
    }

    pub fn argument(&self, param: &str) -> Option<Json> {
        match self.raw_arguments() {
            Some(mut all) => all.remove(param),
            None => Some(self.request()?.get("args")?.get(param)?.to_json()),
        }
    }

    /// None if it has no `raw_args`, or if `change` leaves them as they are.
    pub fn edit_raw(&self, change: impl FnOnce(&mut Map<String, Json>)) -> Option<Edit> {
        let mut arguments = self.raw_arguments()?;
        let before = arguments.clone();
        change(&mut arguments);
        let at = self.at.key("request").key("raw_args");
        (arguments != before).then(|| Edit::set(at, json::to_text(&arguments.into())))
    }

    pub fn send(&self, param: &str, value: &Json) -> Edit {
        let raw = self.edit_raw(|all| _ = all.insert(param.into(), value.clone()));
        raw.unwrap_or_else(|| {
            Edit::Set(
                self.at.key("request").key("args").entry(param),
                value.clone(),
            )
        })
    }

    pub fn stop_sending(&self, param: &str) -> [Edit; 2] {
        let raw = self.edit_raw(|all| _ = all.shift_remove(param));
        let plain = || Edit::Remove(self.at.key("request").key("args").entry(param));
        [raw.unwrap_or_else(plain), self.stop_expecting(param)]
    }

    pub fn stop_expecting(&self, param: &str) -> Edit {
        Edit::Remove(self.at.key("expect").key("coerced").entry(param))
    }
}
