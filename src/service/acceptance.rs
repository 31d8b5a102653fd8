//! Findings that an author has accepted, with a reason.

use serde_json::json;

use super::Finding;
use crate::document::{DocKind, Edit};
use crate::engine::workspace::{Acceptance, Workspace};

impl Finding {
    pub fn acceptance<'a>(&self, workspace: &'a Workspace) -> Option<&'a Acceptance> {
        let is_own = |it: &&Acceptance| it.code == self.code.name() && it.subject == self.subject();
        workspace
            .settings
            .accepted
            .iter()
            .find(is_own)
            .filter(|_| self.can_be_accepted())
    }

    /// The edit that accepts this finding.
    pub fn accept(&self, reason: &str) -> Edit {
        let acceptance =
            json!({"code": self.code.name(), "subject": self.subject(), "reason": reason});
        Edit::push(DocKind::Settings.key("accepted"), acceptance)
    }
}
