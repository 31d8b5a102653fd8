//! What the author tried in a workspace, as it is kept for the next start.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::call_inputs::{ActionInputs, CallInputs};
use super::timeline::KeptCalls;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptInputs {
    pub sandbox: KeptCalls,
    /// The inputs that every action shares.
    pub caller: CallInputs,
    /// By the action's name. One with nothing typed has no entry.
    pub actions: HashMap<String, ActionInputs>,
    pub shows_checklist: bool,
}

impl KeptInputs {
    pub fn has_calls_or_values(&self) -> bool {
        let untouched = Self {
            shows_checklist: self.shows_checklist,
            ..Self::default()
        };
        *self != untouched
    }
}
