//! What a caller chooses, as finite variables, and the facts that follow from it.

pub mod access;
pub mod argument;
pub mod facts;
pub mod numbers;
pub mod samples;
pub mod text;
pub mod trace;
