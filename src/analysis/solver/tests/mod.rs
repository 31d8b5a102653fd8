//! The prover against the pipeline.

mod against_enumeration;
mod against_odd_calls;
mod formulas;
mod limits;
mod number_cases;
mod odd_policies;
mod small_policies;
