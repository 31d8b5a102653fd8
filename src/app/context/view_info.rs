//! What a view says about itself: its name, where it is listed, and which places in the documents it shows.

use std::any::TypeId;

use egui::Key;

use crate::app::widgets::Icon;
use crate::document::{DocKind, Pointer, Step};

/// Fields that no form shows, wherever they are.
const ONLY_IN_JSON: [&str; 3] = ["rebac", "requires", "cost_estimate"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ViewId(TypeId);

impl ViewId {
    pub fn of<V: 'static>() -> Self {
        Self(TypeId::of::<V>())
    }
}

/// A group of views in the sidebar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Write,
    /// Parts of a policy that few authors need. They fold away under Write.
    More,
    Try,
    Review,
    Deploy,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Write | Self::More => "Write",
            Self::Try => "Try",
            Self::Review => "Review",
            Self::Deploy => "Deploy",
        }
    }
}

pub struct ViewInfo {
    pub id: ViewId,
    pub title: &'static str,
    pub icon: Icon,
    pub section: Option<Section>,
    pub shortcut: Option<Key>,
    pub document: Option<DocKind>,
    pub uses_dry_run: bool,
    places: fn(&Pointer) -> bool,
}

impl ViewInfo {
    pub fn new<V: 'static>(title: &'static str, icon: Icon) -> Self {
        Self {
            id: ViewId::of::<V>(),
            title,
            icon,
            section: None,
            shortcut: None,
            document: None,
            uses_dry_run: false,
            places: |_| false,
        }
    }

    /// Lists the view in the sidebar.
    pub fn in_section(mut self, section: Section) -> Self {
        self.section = Some(section);
        self
    }

    /// Lists the view in the View menu, where Ctrl and this key open it.
    pub fn with_shortcut(mut self, key: Key) -> Self {
        self.shortcut = Some(key);
        self
    }

    /// Keeps the dry run open beside the view. Beside any other, it gives way until it is asked for.
    pub fn with_dry_run(mut self) -> Self {
        self.uses_dry_run = true;
        self
    }

    /// While this document is broken or has no place on disk, the window says so instead of showing the view.
    pub fn needs(mut self, document: DocKind) -> Self {
        self.document = Some(document);
        self
    }

    /// The places that the view has fields for. Findings there are counted beside its name, and lead to it.
    pub fn reveals(mut self, places: fn(&Pointer) -> bool) -> Self {
        self.places = places;
        self
    }

    pub fn has_field_for(&self, at: &Pointer) -> bool {
        (self.places)(at) && !ONLY_IN_JSON.contains(&at.field_name())
    }
}

/// The document's top-level key that this place is under.
pub fn first_key(at: &Pointer) -> Option<&str> {
    match at.steps.first()? {
        Step::Key(key) => Some(key),
        Step::Index(_) => None,
    }
}

/// Whether the place is under one of this document's keys, and so is not the document as a whole.
pub fn is_inside(at: &Pointer, document: DocKind) -> bool {
    at.doc == document && first_key(at).is_some_and(|key| !key.is_empty())
}
