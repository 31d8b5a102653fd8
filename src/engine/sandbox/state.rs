//! What calls leave behind: edges, objects' states and quota use.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::{Equivalent, IndexMap};
use serde::{Deserialize, Serialize};

use super::Context;
use crate::engine::gateway::TenantId;
use crate::engine::gateway::tenants::Ledger;
use crate::engine::rules::Audit;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edge {
    pub src: Arc<str>,
    pub tgt: Arc<str>,
    pub relation_type: Arc<str>,
    pub context: Context,
    /// The audit of the last FLAG. While there is one the edge needs review; a later PASS does not clear it.
    pub review: Option<Box<Audit>>,
}

/// An object's name, the property that holds its state, and that state.
pub type ObjectState = (String, String, String);

/// What a call that succeeds writes to the graph.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Write {
    pub edge: Option<Edge>,
    pub state: Option<ObjectState>,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    /// Keyed by the pair of names in sorted order: one edge joins them, in either direction.
    edges: IndexMap<(Arc<str>, Arc<str>), Edge>,
    states: IndexMap<(String, String), String>,
    ledgers: HashMap<TenantId, Ledger>,
}

/// Looks up a pair of owned strings without making one.
struct Pair<'a>(&'a str, &'a str);

impl Hash for Pair<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.0, self.1).hash(hasher);
    }
}

impl<S: AsRef<str>> Equivalent<(S, S)> for Pair<'_> {
    fn equivalent(&self, key: &(S, S)) -> bool {
        self.0 == key.0.as_ref() && self.1 == key.1.as_ref()
    }
}

impl State {
    pub fn edge(&self, one: &str, other: &str) -> Option<&Edge> {
        self.edges.get(&Pair(one.min(other), one.max(other)))
    }

    pub fn edges(&self) -> impl ExactSizeIterator<Item = &Edge> {
        self.edges.values()
    }

    pub fn state_of(&self, object: &str, prop: &str) -> Option<&str> {
        self.states.get(&Pair(object, prop)).map(String::as_str)
    }

    pub fn states(&self) -> impl Iterator<Item = ObjectState> {
        self.states
            .iter()
            .map(|((object, prop), state)| (object.clone(), prop.clone(), state.clone()))
    }

    pub fn ledger(&self, tenant: TenantId) -> Ledger {
        self.ledgers.get(&tenant).copied().unwrap_or_default()
    }

    pub fn set_ledger(&mut self, tenant: TenantId, ledger: Ledger) {
        self.ledgers.insert(tenant, ledger);
    }

    pub fn start_tick(&mut self) {
        self.ledgers.values_mut().for_each(Ledger::start_tick);
    }

    pub fn write(&mut self, write: Write) {
        if let Some((object, prop, state)) = write.state {
            self.states.insert((object, prop), state);
        }
        let Some(edge) = write.edge else { return };
        match self.edges.entry((
            (&edge.src).min(&edge.tgt).clone(),
            (&edge.src).max(&edge.tgt).clone(),
        )) {
            indexmap::map::Entry::Occupied(mut stored) => {
                let review = edge.review.or(stored.get_mut().review.take());
                stored.insert(Edge { review, ..edge });
            }
            indexmap::map::Entry::Vacant(slot) => _ = slot.insert(edge),
        }
    }
}
