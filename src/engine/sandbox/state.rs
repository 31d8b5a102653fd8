//! What calls leave behind: edges, objects' states and quota use.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::set::MutableValues;
use indexmap::{Equivalent, IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::Context;
use crate::engine::gateway::TenantId;
use crate::engine::gateway::tenants::Ledger;
use crate::engine::rules::Audit;
use crate::engine::workspace::Machine;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edge {
    pub src: Arc<str>,
    pub tgt: Arc<str>,
    pub relation_type: Arc<str>,
    pub context: Arc<Context>,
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
    edges: IndexSet<StoredEdge>,
    states: IndexMap<(String, String), String>,
    /// Every name that an edge has joined, with the provenance of its first call.
    nodes: HashMap<Arc<str>, Option<Arc<str>>>,
    ledgers: HashMap<TenantId, Ledger>,
    /// By an edge's target, so that `past` need not read every edge.
    objects: HashMap<Arc<str>, Object>,
}

#[derive(Clone, Copy, Debug)]
struct Object {
    first_edge: usize,
    is_under_review: bool,
}

/// What the edges say of an object's earlier calls. No rule can read it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Past {
    pub is_under_review: bool,
    /// This call's actor made the first call on the object, with another action.
    pub is_made_by_the_actor: bool,
}

/// The properties that the server gives every name in a call, before any lifecycle does.
pub const NODE_PROPERTIES: [&str; 5] = [
    "entity_id",
    "entity_type",
    "source_id",
    "description",
    "file_path",
];

/// Looks up two names without copying them.
#[derive(PartialEq, Hash)]
struct Pair<'a>(&'a str, &'a str);

impl<'a> Pair<'a> {
    fn in_either_order(one: &'a str, other: &'a str) -> Self {
        if one <= other {
            Self(one, other)
        } else {
            Self(other, one)
        }
    }
}

impl Equivalent<(String, String)> for Pair<'_> {
    fn equivalent(&self, key: &(String, String)) -> bool {
        *self == Pair(&key.0, &key.1)
    }
}

impl Equivalent<StoredEdge> for Pair<'_> {
    fn equivalent(&self, edge: &StoredEdge) -> bool {
        *self == edge.ends()
    }
}

/// Known by its ends alone: one edge joins two names, in either direction.
#[derive(Clone, Debug)]
struct StoredEdge(Edge);

impl StoredEdge {
    fn ends(&self) -> Pair<'_> {
        Pair::in_either_order(&self.0.src, &self.0.tgt)
    }
}

impl PartialEq for StoredEdge {
    fn eq(&self, other: &Self) -> bool {
        self.ends() == other.ends()
    }
}

impl Eq for StoredEdge {}

impl Hash for StoredEdge {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.ends().hash(hasher);
    }
}

impl State {
    pub fn edge(&self, one: &str, other: &str) -> Option<&Edge> {
        Some(&self.edges.get(&Pair::in_either_order(one, other))?.0)
    }

    pub fn edges(&self) -> impl ExactSizeIterator<Item = &Edge> {
        self.edges.iter().map(|stored| &stored.0)
    }

    pub fn past(&self, object: &str, actor: &str, provenance: &str) -> Past {
        let Some(known) = self.objects.get(object) else {
            return Past::default();
        };
        let StoredEdge(first) = &self.edges[known.first_edge];
        Past {
            is_under_review: known.is_under_review,
            is_made_by_the_actor: *first.src == *actor
                && first.context.provenance.as_deref() != Some(provenance),
        }
    }

    pub fn state_of(&self, object: &str, prop: &str) -> Option<&str> {
        self.states.get(&Pair(object, prop)).map(String::as_str)
    }

    /// The state that the lifecycle finds the object in.
    pub fn state_in<'a>(&'a self, machine: &'a Machine, object: &str) -> &'a str {
        self.state_of(object, &machine.prop)
            .or_else(|| self.node_property(object, &machine.prop))
            .filter(|state| !state.is_empty())
            .unwrap_or(&machine.initial)
    }

    fn node_property(&self, object: &str, prop: &str) -> Option<&str> {
        let (name, provenance) = self.nodes.get_key_value(object)?;
        match prop {
            "entity_id" | "description" => Some(name),
            "entity_type" => Some("ENTITY"),
            "source_id" => Some("emit_decision_trace"),
            "file_path" => provenance.as_deref(),
            _ => None,
        }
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
        for name in [&edge.src, &edge.tgt] {
            self.nodes
                .entry(name.clone())
                .or_insert_with(|| edge.context.provenance.clone());
        }
        let (position, earlier) = self.edges.replace_full(StoredEdge(edge));
        let Some(StoredEdge(edge)) = self.edges.get_index_mut2(position) else {
            return;
        };
        if let Some(StoredEdge(earlier)) = earlier {
            edge.review = edge.review.take().or(earlier.review);
        }
        let object = self.objects.entry(edge.tgt.clone()).or_insert(Object {
            first_edge: position,
            is_under_review: false,
        });
        object.is_under_review |= edge.review.is_some();
    }
}
