//! The shell owns the state, the views and the panels. It lays them out, and carries out what they ask for.

mod action_commands;
mod app;
mod commands;
mod file_jobs;
mod files;
mod frame;
mod intents;
mod keeper;
mod merges;
mod screen;
mod window_events;

pub use app::App;
