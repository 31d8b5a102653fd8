//! A call's arguments as finite variables, and the facts that follow from them.

pub mod argument;
pub mod case;
pub mod facts;
pub mod number_cases;
mod searches;
pub mod sources;
mod trace;
