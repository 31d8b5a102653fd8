//! The context that an invocation writes on its edge, and the facts that the gate reads from it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use time::Date;

use super::Trace;
use crate::engine::coerce::{Coerced, Kind, Param, parse_day, scan};
use crate::engine::rules::similarity::Scoring;
use crate::engine::rules::{Fact, Facts};
use crate::engine::rules::{Gate, Policy};
use crate::engine::value::Value;
use crate::engine::value::text::{strip, write_general};
use crate::engine::workspace::Action;

type Text = Option<Arc<str>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    pub supporting_sentences: Vec<Arc<str>>,
    pub temporal_info: Text,
    pub quantitative_data: Text,
    pub decision_trace: Text,
    pub provenance: Text,
    pub approved_by: Text,
    pub approved_via: Text,
    pub valid_from: Text,
    pub valid_until: Text,
    pub policy_ref: Text,
    pub confidence_score: f64,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            supporting_sentences: Vec::new(),
            temporal_info: None,
            quantitative_data: None,
            decision_trace: None,
            provenance: None,
            approved_by: None,
            approved_via: None,
            valid_from: None,
            valid_until: None,
            policy_ref: None,
            confidence_score: 1.0,
        }
    }
}

/// What a call took over from an earlier one on the same edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inherited {
    pub quantities: bool,
    pub policy_ref: bool,
    pub sentences: usize,
}

/// One argument's piece of `quantitative_data`, if it is of a kind that has one: "total $500" or "rate 5%".
pub fn quantity_text(param: &Param, value: f64) -> Option<String> {
    let (before, after) = match param.kind {
        Kind::Money => (" $", ""),
        Kind::Percent => (" ", "%"),
        _ => return None,
    };
    let mut text = [&param.name, before].concat();
    write_general(&mut text, value * param.kind.scale(), 6);
    Some(text + after)
}

/// The facts of a call that has no names and no arguments. Those that are `Fact::is_fixed` are any call's.
pub fn fixed_facts(action: &Action) -> Facts {
    let nobody = Arc::default();
    Context::of(action, &nobody, std::iter::empty())
        .facts([&nobody, &nobody, &action.keyword], Date::MIN)
}

/// The positions of the rules that can apply to the action, in running order.
pub fn rules_for(action: &Action, policy: &Policy, scoring: &Scoring) -> Vec<usize> {
    Gate::new(policy, &fixed_facts(action), scoring).rules_for_the_action()
}

impl Context {
    pub fn of<'a>(
        action: &Action,
        actor: &Arc<str>,
        arguments: impl Iterator<Item = (&'a Param, &'a Coerced)>,
    ) -> Self {
        let arguments = Vec::from_iter(arguments);
        let mut quantities = Vec::new();
        let mut sentences = Vec::new();
        for (param, value) in &arguments {
            quantities.extend(
                value
                    .number()
                    .and_then(|number| quantity_text(param, number)),
            );
            if let (Kind::Text, Coerced::Text(text)) = (param.kind, value)
                && !strip(text).is_empty()
            {
                sentences.push(format!("{}: {text}", param.name).into());
            }
        }
        Self {
            supporting_sentences: sentences,
            quantitative_data: (!quantities.is_empty()).then(|| quantities.join("; ").into()),
            decision_trace: Some(Trace(action).write(arguments.into_iter()).into()),
            provenance: Some(action.provenance.clone()),
            approved_by: Some(actor.clone()),
            approved_via: Some("system".into()),
            policy_ref: action.policy_ref.clone(),
            ..Self::default()
        }
    }

    /// An invocation fills every other field, or leaves it empty on every edge.
    pub fn merge(&mut self, stored: &Self) -> Inherited {
        let take = |own: &mut Text, stored: &Text| {
            let is_empty = own.as_deref().is_none_or(str::is_empty);
            if is_empty {
                own.clone_from(stored);
            }
            is_empty && stored.as_deref().is_some_and(|text| !text.is_empty())
        };
        let own = self.supporting_sentences.clone();
        self.supporting_sentences.extend(
            stored
                .supporting_sentences
                .iter()
                .filter(|old| !own.contains(old))
                .cloned(),
        );
        Inherited {
            quantities: take(&mut self.quantitative_data, &stored.quantitative_data),
            policy_ref: take(&mut self.policy_ref, &stored.policy_ref),
            sentences: self.supporting_sentences.len() - own.len(),
        }
    }

    pub fn is_active(&self, today: Date) -> bool {
        let day = |field: &Text| field.as_deref().and_then(parse_day);
        day(&self.valid_from).is_none_or(|from| from <= today)
            && day(&self.valid_until).is_none_or(|until| today <= until)
    }

    pub fn facts(&self, [src, tgt, relation_type]: [&Arc<str>; 3], today: Date) -> Facts {
        let text = |field: &Text| field.clone().map_or(Value::None, Value::Text);
        let scanned = |scan: fn(&str) -> Option<scan::Found>| {
            self.quantitative_data
                .as_deref()
                .and_then(scan)
                .map_or(Value::None, |found| Value::Float(found.value))
        };
        Facts::from_fn(|fact| match fact {
            Fact::Src => Value::Text(src.clone()),
            Fact::Tgt => Value::Text(tgt.clone()),
            Fact::RelationType => Value::Text(relation_type.clone()),
            Fact::DecisionTrace => text(&self.decision_trace),
            Fact::Provenance => text(&self.provenance),
            Fact::TemporalInfo => text(&self.temporal_info),
            Fact::QuantitativeData => text(&self.quantitative_data),
            Fact::ApprovedBy => text(&self.approved_by),
            Fact::ApprovedVia => text(&self.approved_via),
            Fact::PolicyRef => text(&self.policy_ref),
            Fact::ValidFrom => text(&self.valid_from),
            Fact::ValidUntil => text(&self.valid_until),
            Fact::IsActive => Value::Bool(self.is_active(today)),
            Fact::Confidence => Value::Float(self.confidence_score),
            Fact::EvidenceCount => Value::Int(self.supporting_sentences.len() as i128),
            Fact::Amount => scanned(scan::amount),
            Fact::Percent => scanned(scan::percent),
        })
    }
}
