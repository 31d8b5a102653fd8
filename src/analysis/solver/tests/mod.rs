//! The prover against the pipeline.

mod against_enumeration;
mod formulas;
mod limits;
mod number_cases;
mod small_policies;
