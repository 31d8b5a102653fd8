//! A call's arguments as finite variables, and the facts that follow from them.

pub mod argument;
pub mod facts;
pub mod literals;
mod trace;
