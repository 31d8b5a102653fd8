//! What a check says about itself.

use crate::analysis::CheckReport;

pub trait CheckReportWords {
    /// What the list of findings does not settle. With none, every "no" behind it is proved.
    fn caveats(&self) -> Vec<String>;
}

impl CheckReportWords for CheckReport {
    fn caveats(&self) -> Vec<String> {
        super::unknown::caveats(&self.unknowns)
    }
}
