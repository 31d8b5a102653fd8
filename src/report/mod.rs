//! Results as words. Commands and views take every sentence about a result from here.

mod check;
mod diff;
pub mod finding_json;
pub mod findings;
pub mod junit;
pub mod place;
pub mod push;
pub mod scenarios;
