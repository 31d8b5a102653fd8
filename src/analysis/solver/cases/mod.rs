//! Endless sets of numbers and texts, cut into the finitely many cases that tests tell apart.

pub mod echo;
pub mod numbers;
pub mod samples;
pub mod text;
