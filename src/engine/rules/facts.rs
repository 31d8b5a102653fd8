//! The 17 facts that a rule may name.

use std::ops::{Index, IndexMut};

use crate::document::Json;
use crate::engine::value::Value;

macro_rules! facts {
    ($($fact:ident $name:ident $meaning:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Fact { $($fact),+ }

        impl Fact {
            pub const ALL: [Self; 17] = [$(Self::$fact),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$fact => stringify!($name)),+ }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Self::$fact => $meaning),+ }
            }
        }

        #[derive(Clone, Debug, Default)]
        pub struct Facts { $($name: Value),+ }

        impl Facts {
            pub fn from_fn(mut value: impl FnMut(Fact) -> Value) -> Self {
                Self { $($name: value(Fact::$fact)),+ }
            }
        }

        impl Index<Fact> for Facts {
            type Output = Value;

            fn index(&self, fact: Fact) -> &Value {
                match fact { $(Fact::$fact => &self.$name),+ }
            }
        }

        impl IndexMut<Fact> for Facts {
            fn index_mut(&mut self, fact: Fact) -> &mut Value {
                match fact { $(Fact::$fact => &mut self.$name),+ }
            }
        }
    };
}

facts! {
    Src src "The actor, as the caller names it",
    Tgt tgt "The object acted on",
    RelationType relation_type "The action's edge keyword",
    DecisionTrace decision_trace "The action's name, its arguments and its effect, as text",
    Provenance provenance "\"action:\" and the action's name",
    TemporalInfo temporal_info "Always None for an action",
    QuantitativeData quantitative_data "The money and percent arguments, as text",
    ApprovedBy approved_by "The actor, as the caller names it",
    ApprovedVia approved_via "Always \"system\" for an action",
    PolicyRef policy_ref "The action's policy",
    ValidFrom valid_from "Always None for an action",
    ValidUntil valid_until "Always None for an action",
    IsActive is_active "Always True for an action",
    Confidence confidence "Always 1.0 for an action",
    EvidenceCount evidence_count "How many text arguments this edge has been given",
    Amount amount "The first money argument, or None",
    Percent percent "The first percent argument as a fraction (0.15 is 15%), or None",
}

impl Fact {
    /// It is the same for every call of one action. `policy_ref` is not, since a call can inherit it.
    pub fn is_fixed(self) -> bool {
        match self {
            Self::RelationType
            | Self::Provenance
            | Self::TemporalInfo
            | Self::ApprovedVia
            | Self::ValidFrom
            | Self::ValidUntil
            | Self::IsActive
            | Self::Confidence => true,
            Self::Src
            | Self::Tgt
            | Self::ApprovedBy
            | Self::DecisionTrace
            | Self::QuantitativeData
            | Self::PolicyRef
            | Self::EvidenceCount
            | Self::Amount
            | Self::Percent => false,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|fact| fact.name() == name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FactSet(u32);

impl FactSet {
    pub fn insert(&mut self, fact: Fact) {
        self.0 |= 1 << fact as u32;
    }

    pub fn has(self, fact: Fact) -> bool {
        self.0 & 1 << fact as u32 != 0
    }

    pub fn has_any(self, facts: &[Fact]) -> bool {
        facts.iter().any(|fact| self.has(*fact))
    }

    pub fn iter(self) -> impl Iterator<Item = Fact> {
        Fact::ALL.into_iter().filter(move |fact| self.has(*fact))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Facts {
    pub fn to_json(&self) -> Json {
        Fact::ALL
            .into_iter()
            .map(|fact| (fact.name(), self[fact].to_json()))
            .collect()
    }
}
