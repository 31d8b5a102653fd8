//! The window, used through its accessible labels as a person would use it.

mod authoring;
mod batches;
mod deploying;
mod describing;
mod driver;
mod editors;
mod evidence;
mod files;
mod first_day;
mod first_step;
mod fixes;
mod guarantees;
mod keeping;
mod keyboard;
mod layout;
mod names;
mod problems;
mod proving;
mod rehearsing;
mod reviewing;
mod starting;
mod tables;
mod typing;
mod view_list;
mod whole_window;
