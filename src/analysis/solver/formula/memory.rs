//! Recent diagrams and the operations that made them. Actions are much alike, and so are the two sides of a diff, so most
//! operations have been done before.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use biodivine_lib_bdd::Bdd;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::budget::Meter;
use super::{Variable, number_of};

/// Past about this many bytes everything is forgotten. Tests reach it sooner.
const CAPACITY: usize = if cfg!(test) { 200_000 } else { 12_000_000 };
const NODE_BYTES: usize = 12;
const ENTRY_BYTES: usize = 150;

/// Never given to two diagrams, even after the first is forgotten.
pub type Id = u64;

#[derive(Debug)]
pub struct Diagram {
    pub id: Id,
    nodes: Bdd,
    fingerprint: u64,
    variables: OnceCell<Rc<BTreeSet<Variable>>>,
}

impl Diagram {
    pub fn variables(&self) -> Rc<BTreeSet<Variable>> {
        let collect = || {
            let mut variables = BTreeSet::new();
            let nodes = self.pointers().skip(2);
            variables.extend(nodes.map(|node| number_of(self.var_of(node))));
            Rc::new(variables)
        };
        self.variables.get_or_init(collect).clone()
    }
}

impl Deref for Diagram {
    type Target = Bdd;

    fn deref(&self) -> &Bdd {
        &self.nodes
    }
}

impl PartialEq for Diagram {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.nodes == other.nodes
    }
}

impl Eq for Diagram {}

impl Hash for Diagram {
    fn hash<State: Hasher>(&self, state: &mut State) {
        state.write_u64(self.fingerprint);
    }
}

/// All that its result depends on.
#[derive(PartialEq, Eq, Hash)]
pub enum Operation {
    Not(Id),
    And([Id; 2]),
    Or([Id; 2]),
    Without([Id; 2]),
    Iff([Id; 2]),
    /// With whether each variable that either uses is quantified.
    AndExists([Id; 2], Vec<bool>),
    TruthTable(Vec<Variable>, Vec<bool>),
}

impl Operation {
    /// The order of the operands changes neither the result nor its cost.
    pub fn and([one, other]: [Id; 2]) -> Self {
        Self::And([one.min(other), one.max(other)])
    }

    pub fn or([one, other]: [Id; 2]) -> Self {
        Self::Or([one.min(other), one.max(other)])
    }

    fn bytes(&self) -> usize {
        match self {
            Self::AndExists(_, list) | Self::TruthTable(_, list) => ENTRY_BYTES + list.len(),
            _ => ENTRY_BYTES,
        }
    }
}

#[derive(Default)]
struct Memory {
    diagrams: FxHashSet<Rc<Diagram>>,
    /// With the steps that each took.
    results: FxHashMap<Operation, (Rc<Diagram>, usize)>,
    bytes: usize,
    last_id: Id,
}

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

impl Memory {
    fn make_room(&mut self, bytes: usize) {
        self.bytes += bytes;
        if self.bytes > CAPACITY {
            self.diagrams.clear();
            self.results.clear();
            self.bytes = bytes;
        }
    }
}

/// The diagram with these nodes, which keeps its id if it is a recent one.
pub fn diagram(nodes: Bdd) -> Rc<Diagram> {
    MEMORY.with_borrow_mut(|memory| {
        memory.last_id += 1;
        let new = Diagram {
            id: memory.last_id,
            fingerprint: FxBuildHasher.hash_one(&nodes),
            nodes,
            variables: OnceCell::new(),
        };
        if let Some(known) = memory.diagrams.get(&new) {
            return known.clone();
        }
        memory.make_room(ENTRY_BYTES + NODE_BYTES * new.size());
        let new = Rc::new(new);
        memory.diagrams.insert(new.clone());
        new
    })
}

/// None if the budget does not cover it. A remembered result costs the steps that it took, so that no answer depends on what
/// was asked before.
pub fn result_of(
    operation: Operation,
    work_out: impl FnOnce(&Meter) -> Option<Bdd>,
) -> Option<Rc<Diagram>> {
    let meter = Meter::start();
    let known = MEMORY.with_borrow(|memory| memory.results.get(&operation).cloned());
    if let Some((result, steps)) = known {
        meter.add(steps);
        return meter.settle().map(|_| result);
    }
    let nodes = work_out(&meter);
    let (steps, result) = (meter.settle()?, diagram(nodes?));
    MEMORY.with_borrow_mut(|memory| {
        memory.make_room(operation.bytes());
        memory.results.insert(operation, (result.clone(), steps));
    });
    Some(result)
}
