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
use super::context::ViewContext;
use super::dialogs::Dialog;
use super::intent::Intent;
use super::theme::Tone;
use super::widgets::{self, Icon};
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
    pub(super) fn show_view(&mut self, ui: &mut Ui, context: &ViewContext) {
        if let Some(kind) = self
            .view
            .traits()
            .2
            .filter(|kind| !self.is_ready(ui, context, *kind))
        {
            return self.views.json.kind = kind;
        }
        match self.view {
            View::Action => self.action_view(ui, context),
            View::Rules => self.rules_view(ui, context),
            View::Concepts => self.concepts_view(ui, context),
            View::Types => types::show(ui, context),
            View::Roles => roles::show(ui, context),
            View::Lifecycles => lifecycles::show(ui, context, &mut self.views.machine),
            View::Tenants => tenants::show(ui, context),
            View::Sandbox => self.sandbox_view(ui, context),
            View::Scenarios => self.scenarios_view(ui, context),
            View::Coverage => self.coverage_view(ui, context),
            View::Changes => self.changes_view(ui, context),
            View::Json => self.json_view(ui, context),
            View::Server => self.server_view(ui, context),
        }
    }

    /// Shows what is wrong with the document as a whole. Gives whether its form can be shown.
    fn is_ready(&self, ui: &mut Ui, context: &ViewContext, kind: DocKind) -> bool {
        if self.session.lacks_place_for(kind) {
            widgets::title(ui, self.view.title(), "", |_| {});
            if widgets::empty_state(
                ui,
                "A single file holds only the catalog. A folder can hold the rest.",
                "Make it a folder…",
            ) {
                context.emit(Dialog::save_as(&self.session));
            }
            return false;
        }
        let Some(listed) = context.findings.at(&kind.root()).next() else {
            return true;
        };
        if listed.finding.code == crate::engine::diagnostic::Code::ServerIgnoresFile {
            widgets::washed(ui, Tone::Bad, |ui| context.problem(ui, listed));
            return true;
        }
        widgets::title(ui, self.view.title(), "", |_| {});
        let message = format!(
            "{}: {}.",
            self.file_names(&[kind]),
            listed.finding.headline()
        );
        if widgets::empty_state(ui, &message, "Open its JSON") {
            context.emit(Command::Go(View::Json));
        }
        false
    }
}

/// A button that takes a whole document away, as an undo step.
fn remove_document(
    ui: &mut Ui,
    context: &ViewContext,
    kind: DocKind,
    label: &str,
    consequence: &str,
) {
    ui.add_space(8.0);
    if widgets::quiet(ui, Icon::Trash2, label) {
        context.edit([Edit::Replace(kind, Document::Absent)]);
        context.emit(Intent::Notify(
            Tone::Warning,
            format!("{consequence} Saving deletes its file; Undo brings it back."),
        ));
    }
}
