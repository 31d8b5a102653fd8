//! The decisions that a server has stored, and what a policy would make of each today.

mod judge;
mod trace;

use std::sync::Arc;

pub use judge::Judge;

use crate::engine::sandbox::Context;

#[derive(Debug, Default)]
pub struct History {
    pub decisions: Vec<StoredDecision>,
    /// Edges of the graph that hold no context, and so no decision.
    pub other_edges: usize,
    /// How many more decisions a reply counts than it holds.
    pub missing: usize,
}

#[derive(Debug, Default)]
pub struct StoredDecision {
    /// In either order.
    pub ends: [Arc<str>; 2],
    /// Only the GraphML has this and `needs_review`.
    pub keyword: Option<Arc<str>>,
    pub needs_review: Option<bool>,
    pub context: Context,
    /// Why the context could not be read.
    pub damage: Option<Box<str>>,
}

impl StoredDecision {
    /// The actor and the object.
    pub fn names(&self) -> [&Arc<str>; 2] {
        let [one, other] = &self.ends;
        if self.context.approved_by.as_ref() == Some(other) {
            [other, one]
        } else {
            [one, other]
        }
    }

    pub fn trace(&self) -> &str {
        self.context.decision_trace.as_deref().unwrap_or_default()
    }

    /// The action's name, and its trace from there on. A later decision that is no action may have inherited
    /// the provenance, so the trace must agree.
    pub fn action(&self) -> Option<(&str, &str)> {
        let name = self.context.provenance.as_ref()?.strip_prefix("action:")?;
        let rest = (self
            .trace()
            .strip_prefix(crate::engine::sandbox::Trace::OPENING))?
        .strip_prefix(name)?;
        let is_actor_known = self.context.approved_by.as_ref() == Some(self.names()[0]);
        let is_whole_name = rest.is_empty() || rest.starts_with('(') || rest.starts_with(" — ");
        (is_actor_known && is_whole_name).then_some((name, rest))
    }
}
