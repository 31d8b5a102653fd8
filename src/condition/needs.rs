//! Who must approve a call, as in `needs manager or lead, then finance`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::document::Json;

/// One approval, which any of these roles may give.
pub type Step = Vec<String>;

/// The approvals in the order in which they are given. With none, nobody has to approve.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Needs(pub Vec<Step>);

impl Needs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn roles(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flatten()
    }

    /// What is left once the first approval is given.
    pub fn rest(&self) -> Self {
        Self(self.0.iter().skip(1).cloned().collect())
    }

    /// With each role as `counterpart` gives it. A step goes when none of its roles is left.
    pub fn with_roles(&self, counterpart: impl Fn(&String) -> Option<String>) -> Self {
        let step = |roles: &Step| Step::from_iter(roles.iter().filter_map(&counterpart));
        let steps = self.0.iter().map(step);
        Self(steps.filter(|roles| !roles.is_empty()).collect())
    }
}

/// `manager or lead` is `lead or manager`.
pub fn is_same_step(one: &Step, other: &Step) -> bool {
    one.len() == other.len() && one.iter().all(|role| other.contains(role))
}

/// "manager or lead, then finance". A name that could be read as several is in quotes.
impl fmt::Display for Needs {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let spelt = |role: &String| {
            let is_joint = |word: &str| {
                ["", "or", "then", "and"].contains(&word.to_lowercase().as_str())
                    || !word
                        .chars()
                        .all(|c| c.is_alphanumeric() || "_-.".contains(c))
            };
            if role.split(' ').any(is_joint) {
                Json::from(role.as_str()).to_string()
            } else {
                role.clone()
            }
        };
        let step = |roles: &Step| Vec::from_iter(roles.iter().map(spelt)).join(" or ");
        out.write_str(&Vec::from_iter(self.0.iter().map(step)).join(", then "))
    }
}
