//! What a proposal may say. It has no field for a handler or for rule text, so no reply can write either.
//!
//! The comments on the fields are the schema's descriptions, which a model reads.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::Map;

use crate::document::Json;
use crate::engine::coerce::Kind;
use crate::engine::rules::Outcome;
use crate::limits;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Proposal {
    /// Usually null. What in the request no row can enforce, why, and the nearest thing that would work.
    pub cannot: Option<String>,
    /// Usually null. What the author must say before the request can be met.
    pub question: Option<String>,
    /// Actions to add, and params to add to or change in existing ones. Usually there are none.
    pub actions: Vec<ProposedAction>,
    /// Rows to add. The most severe row that a call meets decides, and a call that meets none passes.
    pub rows: Vec<ProposedRow>,
    /// Existing rows to take out.
    pub remove: Vec<RowToRemove>,
    /// Promises to keep with the policy.
    pub guarantees: Vec<ProposedGuarantee>,
    /// Calls with the verdict that is intended. Each new row needs one that meets it.
    pub examples: Vec<Example>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposedAction {
    pub name: String,
    pub object_type: Option<String>,
    pub description: Option<String>,
    /// A param that is not listed stays as it is, and so does a field that is null.
    #[serde(default)]
    pub params: Vec<ProposedParam>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposedParam {
    pub name: String,
    #[schemars(extend("enum" = Kind::ALL.map(Kind::name)))]
    pub kind: String,
    pub required: Option<bool>,
    pub enum_values: Option<Vec<String>>,
    /// For a percent it is a fraction: 0.15 is 15%.
    pub minimum: Option<serde_json::Number>,
    pub maximum: Option<serde_json::Number>,
}

/// A cell for each column that matters. A column is a param, `actor` or `object`.
pub type Cells = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposedRow {
    pub action: String,
    /// A cell for each param (or `actor`, or `object`) that matters: "> $500", "< 3", "[10..20)", "before 2026-03-01",
    /// "> 80% of budget", "> $200 per nights", "after spent + 30 days", "a, b", "not(a, b)", "yes", "no",
    /// "starts with EU-", "contains VIP", "same as actor" or "absent". `actor` is a caller's name, never a role.
    pub when: Cells,
    pub outcome: Stricture,
    #[serde(default)]
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stricture {
    Flag,
    Reject,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RowToRemove {
    pub action: String,
    /// The row's name, which is that of its rule.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposedGuarantee {
    pub action: String,
    /// Cells, as in a row.
    pub when: Cells,
    /// The verdicts that such a call never gets.
    pub never: Vec<Intended>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub action: String,
    /// A value for each required param, and for `actor` and `object` if they matter.
    #[schemars(extend("additionalProperties" = {"type": ["string", "number", "boolean"]}))]
    pub with: Map<String, Json>,
    pub verdict: Intended,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Intended {
    Pass,
    Flag,
    Reject,
}

/// What a proposal says to the author beside its edits, or in place of them.
#[derive(Clone, Copy)]
pub enum Reservation {
    Cannot,
    Question,
}

impl From<Intended> for Outcome {
    fn from(intended: Intended) -> Self {
        match intended {
            Intended::Pass => Self::Pass,
            Intended::Flag => Self::Flag,
            Intended::Reject => Self::Reject,
        }
    }
}

impl From<Stricture> for Outcome {
    fn from(stricture: Stricture) -> Self {
        match stricture {
            Stricture::Flag => Self::Flag,
            Stricture::Reject => Self::Reject,
        }
    }
}

impl Proposal {
    /// Whether it would edit nothing. Examples alone are no edit.
    pub fn is_empty(&self) -> bool {
        self.actions.is_empty()
            && self.rows.is_empty()
            && self.remove.is_empty()
            && self.guarantees.is_empty()
    }

    /// Its `cannot` and its `question`, where they are not blank.
    pub fn reservations(&self) -> impl Iterator<Item = (Reservation, &str)> {
        let both = [
            (Reservation::Cannot, &self.cannot),
            (Reservation::Question, &self.question),
        ];
        let given = both
            .into_iter()
            .filter_map(|(kind, text)| Some((kind, text.as_deref()?.trim())));
        given.filter(|(_, text)| !text.is_empty())
    }

    /// For a language model. Every field is required and none is a reference, which is what most endpoints can enforce.
    pub fn schema() -> Json {
        let settings = SchemaSettings::draft2020_12().for_serialize();
        let settings = settings.with(|it| it.inline_subschemas = true);
        let mut schema = settings
            .into_generator()
            .into_root_schema_for::<Self>()
            .to_value();
        // A small model goes on writing examples until it is stopped.
        schema["properties"]["examples"]["maxItems"] = limits::MODEL_EXAMPLES.into();
        schema
    }
}
