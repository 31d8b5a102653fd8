//! The one error type that every task and job gives.

/// Why there is no result. The window only ever shows it.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;
