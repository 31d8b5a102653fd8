//! What a check says about itself.

use crate::analysis::CheckReport;
use crate::words::list_of;

impl CheckReport {
    /// What the list of findings does not settle. With none, every "no" behind it is proved.
    pub fn caveats(&self) -> Vec<String> {
        let sampled = self
            .is_sampled()
            .then(|| "Sampled: not every combination of values was tried.".to_owned());
        let names = list_of(
            self.undecided_rules.iter().map(|name| format!("'{name}'")),
            "and",
        );
        let undecided = (!names.is_empty()).then(|| {
            format!("Without the similarity model, some scores of {names} are unknown, and count as skipped.")
        });
        sampled.into_iter().chain(undecided).collect()
    }
}
