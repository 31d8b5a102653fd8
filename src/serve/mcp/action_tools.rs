//! Each action as a typed tool, under names that every client accepts.

use std::collections::HashSet;
use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::deployed::usual_actor;
use super::toolbox::{Failure, read, tool};
use crate::document::Json;
use crate::engine::coerce::{Kind, Param, number_json};
use crate::engine::sandbox::Call;
use crate::engine::workspace::{Action, Workspace};
use crate::words::unused_name;

/// The longest name of a tool or a property that model providers take.
const LONGEST_NAME: usize = 64;
const PRECONDITIONS: &str = "satisfied_preconditions";
const ENVELOPE_KEYS: [&str; 3] = ["object_ref", "actor", PRECONDITIONS];

/// What a call has besides its arguments.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Envelope {
    /// The object acted on, such as Order#123.
    object_ref: String,
    /// Who acts.
    #[serde(default = "usual_actor")]
    actor: String,
    /// The preconditions that you have checked and found to hold.
    #[serde(default)]
    satisfied_preconditions: Vec<String>,
}

pub struct ActionTool {
    pub name: String,
    pub action: Arc<Action>,
}

/// A tool for every action, so that a tool's name does not depend on the role.
pub fn action_tools(workspace: &Workspace, reserved: &[&str]) -> Vec<ActionTool> {
    let own: Vec<&str> = workspace.actions().map(|it| it.name.as_str()).collect();
    let names = usable_names(&own, reserved, "action").into_iter();
    let tools = names.zip(workspace.actions().cloned());
    tools
        .map(|(name, action)| ActionTool { name, action })
        .collect()
}

/// A different name for each. One that is already usable is kept, wherever it stands in the list.
fn usable_names(names: &[&str], reserved: &[&str], prefix: &str) -> Vec<String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let is_usable = |name: &str| {
        (1..=LONGEST_NAME).contains(&name.len())
            && name.chars().all(is_allowed)
            && !reserved.contains(&name)
    };
    let kept = names.iter().filter(|name| is_usable(name));
    let mut taken: HashSet<String> = kept.map(|name| name.to_string()).collect();
    let rename = |name: &&str| {
        if is_usable(name) {
            return name.to_string();
        }
        let words = name.split(|c| !is_allowed(c)).filter(|it| !it.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_");
        // It leaves room for a number.
        stem.truncate(LONGEST_NAME - 8);
        if !is_usable(&stem) {
            stem = format!("{prefix}_{stem}").trim_end_matches('_').into();
        }
        let name = unused_name(&stem, "_", |name| taken.contains(name));
        taken.insert(name.clone());
        name
    };
    names.iter().map(rename).collect()
}

impl ActionTool {
    /// Each param with its key in the tool's arguments.
    pub fn params(&self) -> impl Iterator<Item = (String, &Param)> {
        let names: Vec<&str> = self.action.params.iter().map(|it| &*it.name).collect();
        let keys = usable_names(&names, &ENVELOPE_KEYS, "arg");
        keys.into_iter().zip(&self.action.params)
    }

    pub fn describe(&self, workspace: &Workspace) -> Tool {
        let Action {
            name, description, ..
        } = &*self.action;
        let about = format!(
            "{description} Invokes the action {name} in a sandbox, on an object such as {}.",
            self.action.example_object()
        );
        Tool::new(
            self.name.clone(),
            about.trim().to_owned(),
            self.schema(workspace),
        )
        .with_title(name)
        .with_annotations(ToolAnnotations::new().destructive(false).open_world(false))
    }

    fn schema(&self, workspace: &Workspace) -> JsonObject {
        let mut schema = tool::<Envelope>("", "").schema_as_json_value();
        let settings = workspace.action_settings(&self.action.name);
        match settings.filter(|it| !it.preconditions.is_empty()) {
            Some(it) => {
                schema["properties"][PRECONDITIONS]["items"]["enum"] = json!(it.preconditions)
            }
            None => drop(
                (schema["properties"].as_object_mut()).map(|it| it.shift_remove(PRECONDITIONS)),
            ),
        }
        let mut required = vec!["object_ref".to_owned()];
        for (key, param) in self.params() {
            schema["properties"][&key] = param_schema(&key, param);
            required.extend(param.required.then_some(key));
        }
        schema["required"] = required.into();
        schema.as_object().cloned().unwrap_or_default()
    }

    /// An argument of no param is refused. The server would drop it, and judge a call that the agent did not mean.
    pub fn call(&self, mut arguments: JsonObject) -> Result<Call, Failure> {
        let take = |(key, param): (String, &Param)| {
            Some((param.name.clone(), arguments.shift_remove(&key)?))
        };
        let args = self.params().filter_map(take).collect();
        let known = || {
            ENVELOPE_KEYS
                .map(String::from)
                .into_iter()
                .chain(self.params().map(|it| it.0))
        };
        if let Some(name) = arguments
            .keys()
            .find(|key| !ENVELOPE_KEYS.contains(&key.as_str()))
        {
            let what = "argument";
            let name = name.clone();
            let known = known().collect();
            return Err(crate::condition::Fault::Unknown { what, name, known }.into());
        }
        let envelope: Envelope = read(arguments)?;
        Ok(Call {
            action: self.action.name.clone(),
            object_ref: envelope.object_ref,
            actor: envelope.actor,
            satisfied_preconditions: envelope.satisfied_preconditions,
            args,
            ..Call::default()
        })
    }
}

fn param_schema(key: &str, param: &Param) -> Json {
    let (mut schema, unit) = match param.kind {
        Kind::String | Kind::Text => (json!({"type": "string"}), ""),
        Kind::Enum => (json!({"type": "string", "enum": param.values}), ""),
        Kind::Date => (json!({"type": "string", "format": "date"}), ""),
        Kind::Boolean => (json!({"type": "boolean"}), ""),
        Kind::Integer => (json!({"type": "integer"}), ""),
        Kind::Float => (json!({"type": "number"}), ""),
        Kind::Money => (json!({"type": "number"}), "An amount of money."),
        Kind::Percent => (json!({"type": "number"}), "A fraction: 0.15 is 15%."),
    };
    for (bound, limit) in [("minimum", param.minimum), ("maximum", param.maximum)] {
        if let Some(limit) = limit.filter(|limit| limit.is_finite()) {
            schema[bound] = number_json(limit);
        }
    }
    let renamed = (key != param.name).then(|| format!("The action's own param '{}'.", param.name));
    let sentences = [renamed.as_deref().unwrap_or(""), &param.description, unit];
    let sentences: Vec<&str> = sentences.into_iter().filter(|it| !it.is_empty()).collect();
    if !sentences.is_empty() {
        schema["description"] = sentences.join(" ").into();
    }
    schema
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_usable_name_is_kept_and_the_others_make_way() {
        let names = [
            "Pay out",
            "Pay_out",
            "check",
            "action_check",
            "承認",
            "却下",
        ];
        assert_eq!(
            usable_names(&names, &["check"], "action"),
            [
                "Pay_out_2",
                "Pay_out",
                "action_check_2",
                "action_check",
                "action",
                "action_2"
            ]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_names_become_distinct_and_usable(
            names in prop::collection::hash_set("[ab_ .é2]{0,4}|a{60,70}|plan|plan ", 0..30)
        ) {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let usable: HashSet<String> = usable_names(&names, &["plan"], "action").into_iter().collect();
            let pattern = regex::Regex::new("^[A-Za-z0-9_-]{1,64}$").unwrap();
            prop_assert_eq!(usable.len(), names.len());
            prop_assert!(usable.iter().all(|name| pattern.is_match(name) && name != "plan"));
        }
    }
}
