//! Results as words. Commands and views take every sentence about a result from here.

pub mod advice;
pub mod batch;
mod check;
pub mod diff;
pub mod enforce;
mod field_words;
pub mod finding_json;
pub mod findings;
pub mod guarantee;
pub mod junit;
mod markdown;
mod merge;
mod notes;
pub mod page;
pub mod place;
mod plan;
pub mod prompt;
pub mod push;
mod region;
pub mod rule_edits;
pub mod sarif;
pub mod scenarios;
pub mod signing;
mod slips;
pub mod steps;
pub mod strength;
pub mod table;
pub mod time;
mod trial;
mod unknown;

use crate::engine::sandbox::Request;

/// As `replay` reads it.
pub fn request_line(request: &Request) -> String {
    serde_json::to_string(request).unwrap_or_default()
}
