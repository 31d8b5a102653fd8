//! The widgets that every screen is made from. They know nothing of documents.

mod controls;
mod labels;
mod layout;
mod painting;

pub use controls::*;
pub use labels::*;
pub use layout::*;
pub use lucide_icons::Icon;
pub use painting::*;
