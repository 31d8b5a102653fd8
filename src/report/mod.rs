//! Results as words. Commands and views take every sentence about a result from here.

mod check;
mod diff;
pub mod findings;
