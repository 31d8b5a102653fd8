//! The centre of the window, one file a view.

mod action;
mod changes;
mod completion;
mod concepts;
mod coverage;
mod graph;
mod highlight;
mod json;
mod lifecycles;
mod outcome_map;
mod params;
mod roles;
mod rules;
mod sandbox;
mod scenarios;
mod server;
mod state_diagram;
mod tenants;
mod types;

use egui::Ui;
pub use params::new_param;
pub use sandbox::{describe, edge_context};

use super::App;
use super::commands::Command;
use super::dialogs::Dialog;
use super::form::Form;
use super::intent::Intent;
use super::kit::{self, Icon};
use super::theme::Tone;
use crate::document::{DocKind, Document, Edit, Pointer, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Action,
    Rules,
    Concepts,
    Types,
    Roles,
    Lifecycles,
    Tenants,
    Sandbox,
    Scenarios,
    Coverage,
    Changes,
    Json,
    Server,
}

impl View {
    const fn traits(self) -> (&'static str, Icon, Option<DocKind>) {
        match self {
            Self::Action => ("Action", Icon::Zap, Some(DocKind::Actions)),
            Self::Rules => ("Rules", Icon::Scale, Some(DocKind::Rules)),
            Self::Concepts => ("Concepts", Icon::Tags, Some(DocKind::Rules)),
            Self::Types => ("Object types", Icon::Boxes, Some(DocKind::Ontology)),
            Self::Roles => ("Roles", Icon::Users, Some(DocKind::Rbac)),
            Self::Lifecycles => ("Lifecycles", Icon::Workflow, Some(DocKind::Lifecycle)),
            Self::Tenants => ("Tenants", Icon::Building, Some(DocKind::Gateway)),
            Self::Sandbox => ("Sandbox", Icon::Network, None),
            Self::Scenarios => ("Scenarios", Icon::ListChecks, Some(DocKind::Scenarios)),
            Self::Coverage => ("Rule overview", Icon::Grid3x3, None),
            Self::Changes => ("Changes", Icon::GitCompare, None),
            Self::Json => ("JSON", Icon::Braces, None),
            Self::Server => ("Server", Icon::Server, None),
        }
    }

    pub const fn title(self) -> &'static str {
        self.traits().0
    }

    pub fn icon(self) -> Icon {
        self.traits().1
    }

    /// The view that has a field for this place. What no form shows is mended in the JSON.
    pub fn of(at: &Pointer) -> Self {
        let first = if let Some(Step::Key(key)) = at.steps.first() {
            key.as_ref()
        } else {
            ""
        };
        match (at.doc, first) {
            _ if ["rebac", "requires", "cost_estimate"].contains(&at.field_name()) => Self::Json,
            (DocKind::Actions, "actions") if at.steps.len() > 1 => Self::Action,
            (DocKind::Rules, "concepts" | "model_id") => Self::Concepts,
            (DocKind::Settings, "default_role") => Self::Roles,
            (
                DocKind::Actions | DocKind::Settings | DocKind::Scenarios | DocKind::Guarantees,
                _,
            )
            | (_, "") => Self::Json,
            (DocKind::Rules, _) => Self::Rules,
            (DocKind::Ontology, _) => Self::Types,
            (DocKind::Rbac, _) => Self::Roles,
            (DocKind::Lifecycle, _) => Self::Lifecycles,
            (DocKind::Gateway, _) => Self::Tenants,
        }
    }
}

/// What each view remembers.
#[derive(Default)]
pub struct Views {
    pub search: String,
    pub scrolls_to_selection: bool,
    pub shows_problems: bool,
    pub json: json::JsonView,
    pub machine: String,
    pub rules: rules::RulesView,
    pub server: server::ServerView,
    concepts: concepts::ConceptsView,
    map: outcome_map::MapView,
    graph: graph::GraphView,
    scenarios: scenarios::ScenariosView,
    changes: changes::ChangesView,
}

impl Views {
    #[cfg(any(test, feature = "internals"))]
    pub fn is_busy(&mut self) -> bool {
        self.map.survey.is_busy()
            | self.concepts.scores.is_busy()
            | self.scenarios.suggestions.is_busy()
            | self.changes.comparison.is_busy()
            | self.server.is_busy()
    }
}

impl App {
    pub(super) fn show_view(&mut self, ui: &mut Ui, form: &Form) {
        if let Some(kind) = self
            .view
            .traits()
            .2
            .filter(|kind| !self.is_ready(ui, form, *kind))
        {
            return self.views.json.kind = kind;
        }
        match self.view {
            View::Action => self.action_view(ui, form),
            View::Rules => self.rules_view(ui, form),
            View::Concepts => self.concepts_view(ui, form),
            View::Types => types::show(ui, form),
            View::Roles => roles::show(ui, form),
            View::Lifecycles => lifecycles::show(ui, form, &mut self.views.machine),
            View::Tenants => tenants::show(ui, form),
            View::Sandbox => self.sandbox_view(ui, form),
            View::Scenarios => self.scenarios_view(ui, form),
            View::Coverage => self.coverage_view(ui, form),
            View::Changes => self.changes_view(ui, form),
            View::Json => self.json_view(ui, form),
            View::Server => self.server_view(ui, form),
        }
    }

    /// Shows what is wrong with the document as a whole. Gives whether its form can be shown.
    fn is_ready(&self, ui: &mut Ui, form: &Form, kind: DocKind) -> bool {
        if self.session.lacks_place_for(kind) {
            kit::title(ui, self.view.title(), "", |_| {});
            if kit::empty_state(
                ui,
                "A single file holds only the catalog. A folder can hold the rest.",
                "Make it a folder…",
            ) {
                form.emit(Dialog::save_as(&self.session));
            }
            return false;
        }
        let Some(listed) = form.findings.at(&kind.root()).next() else {
            return true;
        };
        if listed.finding.code == crate::engine::diagnostic::Code::ServerIgnoresFile {
            kit::washed(ui, Tone::Bad, |ui| form.problem(ui, listed));
            return true;
        }
        kit::title(ui, self.view.title(), "", |_| {});
        let message = format!(
            "{}: {}.",
            self.file_names(&[kind]),
            listed.finding.headline()
        );
        if kit::empty_state(ui, &message, "Open its JSON") {
            form.emit(Command::Go(View::Json));
        }
        false
    }
}

/// A button that takes a whole document away, as an undo step.
fn remove_document(ui: &mut Ui, form: &Form, kind: DocKind, label: &str, consequence: &str) {
    ui.add_space(8.0);
    if kit::quiet(ui, Icon::Trash2, label) {
        form.edit([Edit::Replace(kind, Document::Absent)]);
        form.emit(Intent::Notify(
            Tone::Warning,
            format!("{consequence} Saving deletes its file; Undo brings it back."),
        ));
    }
}
