//! What the real server does with documents and calls, faults included.

pub mod coerce;
pub mod diagnostic;
pub mod gateway;
pub mod request;
pub mod rules;
pub mod sandbox;
pub mod summary;
pub mod value;
pub mod workspace;
