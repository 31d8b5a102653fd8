//! The parts of the window around the open view.

pub mod checklist;
pub mod document_check;
pub mod dry_run;
pub mod navigator;
pub mod notice;
pub mod problems;
pub mod start;
pub mod top_bar;
