//! What a check says about itself.

use crate::analysis::CheckReport;

impl CheckReport {
    /// What the list of findings does not settle. With none, every "no" behind it is proved.
    pub fn caveats(&self) -> Vec<String> {
        super::unknown::caveats(&self.unknowns)
    }
}
