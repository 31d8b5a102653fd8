//! Telling whether a result still fits the draft.

/// The draft and the model that a result was worked out from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    pub draft: u64,
    pub model: u64,
}
