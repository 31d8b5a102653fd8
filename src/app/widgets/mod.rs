//! The widgets that every screen is made from. They know nothing of documents.

mod choices;
mod controls;
mod focus;
mod labels;
mod layout;
mod list;
mod painting;
mod tile;

pub use choices::*;
pub use controls::*;
pub use focus::*;
pub use labels::*;
pub use layout::*;
pub use list::*;
pub use lucide_icons::Icon;
pub use painting::*;
pub use tile::Tile;
