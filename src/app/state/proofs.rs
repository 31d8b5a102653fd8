//! The guarantees' proofs, which run in the background after every edit.

use super::stamp::Stamp;
use crate::analysis::guarantee::{Proof, Standing};
use crate::app::jobs::Latest;
use crate::service::ProofReport;

#[derive(Clone, Copy)]
pub struct Proofs<'a> {
    /// The last report that was finished. It is empty for a draft that a server would refuse.
    pub latest: Option<&'a ProofReport>,
    /// That report is of this very draft, so its places and standings can be relied on.
    pub is_current: bool,
    /// Done and in all, while the next report is worked out. None once the user has stopped it.
    pub progress: Option<(usize, usize)>,
}

impl<'a> Proofs<'a> {
    pub fn of(proofs: &'a Latest<Stamp, ProofReport>, stamp: Stamp) -> Self {
        Self {
            latest: proofs.value(),
            is_current: proofs.key() == Some(&stamp) && proofs.value().is_some(),
            progress: proofs.progress().filter(|_| !proofs.is_stopped()),
        }
    }

    fn all(self) -> impl Iterator<Item = &'a Proof> {
        self.latest.into_iter().flat_map(|report| &report.proofs)
    }

    pub fn broken(self) -> impl Iterator<Item = &'a Proof> {
        self.all()
            .filter(|proof| matches!(proof.standing, Standing::Broken(_)))
    }

    pub fn unknown(self) -> impl Iterator<Item = &'a Proof> {
        self.all()
            .filter(|proof| matches!(proof.standing, Standing::Unknown(_)))
    }
}
