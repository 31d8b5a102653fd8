//! Sequences of calls: what one leaves for the next, and what can be reached from a new sandbox.
//!
//! The last call sees only its own actor and object, so that one pair is followed: both names, the state of each,
//! and the edge between them. Everyone else matters only by moving one of the two.

pub mod moves;
pub mod reach;
pub mod story;
pub mod transition;
