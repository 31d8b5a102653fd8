//! Telling whether a result still fits the draft.

/// The draft and the model that a result was worked out from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    pub draft: u64,
    pub model: u64,
}

/// For a result that also rests on the baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ComparedStamp {
    pub own: Stamp,
    pub baseline: u64,
}
