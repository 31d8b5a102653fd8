//! Comparing the draft with the saved version, a git revision or another folder.

use thiserror::Error;

use super::failure::Failure;
use super::model::own_scoring;
use super::paths::typed_path;
use crate::document::Documents;
use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::remote::model::Hub;
use crate::service::{PolicyDiff, Snapshot};
use crate::store::{self, Location};

/// What the draft is compared with. A revision or path is as it was typed.
#[derive(Clone, Debug, PartialEq)]
pub enum OtherVersion {
    Saved,
    Revision(String),
    Folder(String),
}

#[derive(Debug, Error)]
enum CompareError {
    #[error("This workspace is not on disk, so it has no revisions.")]
    NotOnDisk,
    #[error("Type the path of the workspace to compare with.")]
    NoPath,
    #[error("A server would not run the draft. {0}")]
    DraftRefused(String),
    #[error("A server would not run the other version. {0}")]
    OtherRefused(String),
}

pub struct CompareTask {
    pub draft: Snapshot,
    pub other: OtherVersion,
    pub saved: Documents,
    pub location: Option<Location>,
    /// The user chose the draft's model, so it scores both versions.
    pub is_model_chosen: bool,
    pub hub: Hub,
}

impl CompareTask {
    pub fn run(&self, progress: &Progress) -> Result<PolicyDiff, Failure> {
        let other = Workspace::compile(&self.other_documents()?);
        if let Some(problem) = self.draft.workspace.blockers().next() {
            return Err(CompareError::DraftRefused(problem.message.to_string()).into());
        }
        if let Some(problem) = other.blockers().next() {
            return Err(CompareError::OtherRefused(problem.message.to_string()).into());
        }
        let scoring = self.scoring_for(&other)?;
        Ok(self
            .draft
            .diff_from(&Snapshot::new(other, scoring), progress))
    }

    fn other_documents(&self) -> Result<Documents, Failure> {
        let location = self.location.as_ref();
        match &self.other {
            OtherVersion::Saved => Ok(self.saved.clone()),
            OtherVersion::Revision(name) => {
                let name = if name.is_empty() { "HEAD" } else { name };
                Ok(store::load_revision(
                    location.ok_or(CompareError::NotOnDisk)?,
                    name,
                )?)
            }
            OtherVersion::Folder(path) if path.is_empty() => Err(CompareError::NoPath.into()),
            OtherVersion::Folder(path) => {
                let workspace = location.and_then(Location::workspace);
                Ok(store::open(&Location::resolve(
                    &typed_path(path),
                    workspace,
                )?)?)
            }
        }
    }

    fn scoring_for(&self, other: &Workspace) -> Result<Scoring, Failure> {
        let model_id = |workspace: &Workspace| {
            workspace
                .policy
                .as_ref()
                .map(|policy| policy.model_id.clone())
        };
        if self.is_model_chosen || model_id(other) == model_id(&self.draft.workspace) {
            Ok(self.draft.scoring.clone())
        } else {
            own_scoring(other, &self.hub)
        }
    }
}
