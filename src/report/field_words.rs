//! An edited field's values as words, for readers who do not know JSON.

use crate::analysis::diff::FieldEdit;
use crate::document::{DocKind, Json};
use crate::engine::sandbox::explain::sentence;
use crate::secrets::redact;
use crate::words::count_of;

/// The start of a place as the files spell it, and as the window does.
const PLACES: [(&str, &str); 4] = [
    ("rbac › roles", "roles"),
    ("lifecycle › machines", "lifecycles"),
    ("ontology › object_types", "object types"),
    ("gateway › tenants", "tenants"),
];

impl FieldEdit {
    pub fn place_in_words(&self) -> String {
        let renamed = |(spelled, shown): &(&str, &str)| {
            Some(format!("{shown}{}", self.place.strip_prefix(spelled)?))
        };
        sentence(
            &PLACES
                .iter()
                .find_map(renamed)
                .unwrap_or(self.place.clone()),
        )
    }

    /// The old and the new value, with an object's fields on a line each.
    pub fn in_words(&self) -> [Option<String>; 2] {
        let is_whole_scenario =
            self.place.starts_with(DocKind::Scenarios.name()) && self.values.contains(&None);
        self.values.each_ref().map(|value| {
            Some(redact(&match value.as_ref()? {
                value if is_whole_scenario && let Some(size) = size_of_scenarios(value) => size,
                Json::Object(fields) if !fields.is_empty() => entries(fields).join("\n"),
                other => words(other),
            }))
        })
    }
}

/// A scenario's name says what it is for, and Scenarios shows its calls.
fn size_of_scenarios(value: &Json) -> Option<String> {
    let count = |key: &str, noun: &str| Some(count_of(value.get(key)?.as_array()?.len(), noun));
    count("steps", "step").or_else(|| count("scenarios", "scenario"))
}

fn entries(fields: &serde_json::Map<String, Json>) -> Vec<String> {
    let entry = |(key, value): (&String, &Json)| format!("{key}: {}", words(value));
    fields.iter().map(entry).collect()
}

fn words(value: &Json) -> String {
    match value {
        Json::Null => "nothing".into(),
        Json::Bool(true) => "yes".into(),
        Json::Bool(false) => "no".into(),
        Json::Number(number) => number.to_string(),
        Json::String(text) if text.is_empty() => "empty".into(),
        Json::String(text) => text.clone(),
        Json::Array(items) if !items.is_empty() => {
            items.iter().map(words).collect::<Vec<_>>().join(", ")
        }
        Json::Object(fields) if !fields.is_empty() => {
            let mut rest = fields.clone();
            match rest.shift_remove("name").map(|name| words(&name)) {
                Some(name) if rest.is_empty() => name,
                Some(name) => format!("{name} ({})", entries(&rest).join("; ")),
                None => format!("({})", entries(&rest).join("; ")),
            }
        }
        Json::Array(_) | Json::Object(_) => "none".into(),
    }
}
