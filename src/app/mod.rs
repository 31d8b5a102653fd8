//! The window. Views read a snapshot and emit intents; `App` carries them out at the end of each frame.

mod commands;
mod context;
mod dialogs;
mod dry_run;
mod files;
mod findings;
mod intent;
mod jobs;
mod launch;
mod model;
mod navigator;
mod problems;
mod session;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod top_bar;
mod views;
mod widgets;

use std::path::PathBuf;

use context::ViewContext;
use egui::{Frame, Margin, Panel, Ui};
use files::{Destination, Preferences};
pub use launch::launch;
use session::Session;
use theme::{PADDING, Tone};
use views::View;

use crate::authoring::actions;
use crate::document::{Documents, Node, NodeId, Pointer};
use crate::remote::model::Hub;
use crate::store::UserData;

/// What the window takes from outside, so that a test can give it its own.
#[derive(Clone)]
pub struct Environment {
    pub user_data: UserData,
    pub hub: Hub,
    pub path: Option<PathBuf>,
    pub workspace: Option<String>,
    pub model: Option<PathBuf>,
}

struct Notice {
    tone: Tone,
    text: String,
}

pub struct App {
    environment: Environment,
    preferences: Preferences,
    session: Session,
    files: files::Files,
    analysis: findings::Analysis,
    model: model::ModelState,
    dry_run: dry_run::DryRun,
    timeline: timeline::Timeline,
    view: View,
    views: views::Views,
    /// The selected action's id, and its position for when that id is gone.
    selection: (Option<NodeId>, usize),
    dialog: Option<dialogs::Dialog>,
    notice: Option<Notice>,
    reveal: Option<Pointer>,
    focused_field: Option<egui::Id>,
    window_title: String,
}

impl App {
    pub fn new(ctx: &egui::Context, environment: Environment) -> Self {
        theme::install(ctx);
        let preferences: Preferences = Preferences::record(&environment.user_data)
            .read()
            .unwrap_or_default();
        if let Some(is_dark) = preferences.is_dark {
            ctx.set_theme(egui::Theme::from_dark_mode(is_dark));
        }
        let asked = environment
            .path
            .clone()
            .map(|path| Destination::Path(path, environment.workspace.clone()));
        let destination = asked
            .or(preferences.last.as_ref().map(Into::into))
            .unwrap_or(Destination::Sample);
        let mut app = Self {
            model: model::ModelState::new(
                environment
                    .model
                    .clone()
                    .or(preferences.model_folder.clone()),
                environment.hub.clone(),
            ),
            session: Session::new(None, Documents::default()),
            files: Default::default(),
            analysis: Default::default(),
            dry_run: Default::default(),
            timeline: Default::default(),
            view: View::Action,
            views: Default::default(),
            selection: (None, 0),
            dialog: None,
            notice: None,
            reveal: None,
            focused_field: None,
            window_title: String::new(),
            environment,
            preferences,
        };
        match files::open(&destination, &app.environment.user_data) {
            Ok(opened) => app.enter(opened),
            Err(why) => {
                files::open(&Destination::Sample, &app.environment.user_data)
                    .into_iter()
                    .for_each(|sample| app.enter(sample));
                app.notify(
                    Tone::Bad,
                    format!(
                        "{}. The sample is open instead.",
                        why.to_string().trim_end_matches('.')
                    ),
                );
            }
        }
        app
    }

    fn start_afresh(&mut self, session: Session) {
        (self.analysis, self.dry_run, self.timeline, self.views) = Default::default();
        (self.session, self.view, self.selection, self.notice) =
            (session, View::Action, (None, 0), None);
    }

    fn selected_action(&self) -> Option<(usize, &Node)> {
        let items = self.session.documents().get(&actions::list())?.items();
        let index = items
            .iter()
            .position(|node| Some(node.id()) == self.selection.0)
            .unwrap_or(self.selection.1.min(items.len().checked_sub(1)?));
        Some((index, &items[index]))
    }

    fn select_action(&mut self, index: usize) {
        self.selection = (
            self.session
                .documents()
                .get(&actions::list().index(index))
                .map(Node::id),
            index,
        );
        self.views.scrolls_to_selection = true;
    }

    fn stamp(&self) -> findings::Stamp {
        (self.session.revision, self.model.revision)
    }

    /// Brings everything derived up to date. Each part does nothing unless its inputs changed.
    fn refresh(&mut self, ctx: &egui::Context) {
        self.model.refresh(ctx, &self.session.workspace);
        let (scoring, stamp) = (self.model.scoring(), self.stamp());
        self.analysis.refresh(ctx, &self.session, &scoring, stamp);
        self.views.server.refresh_timeline(
            &mut self.timeline,
            &self.session.workspace,
            &scoring,
            stamp,
        );
        self.selection = self
            .selected_action()
            .map_or((None, 0), |(index, node)| (Some(node.id()), index));
        let name = self
            .selected_action()
            .map(|(_, node)| node.text("name").to_owned());
        self.dry_run.refresh(
            &self.session.workspace,
            name.as_deref().zip(self.selection.0),
            &self.timeline,
            &scoring,
        );
        let title = format!(
            "{}{} – Gatewright",
            self.session.title(),
            if self.session.is_unsaved() {
                " •"
            } else {
                ""
            }
        );
        if title != self.window_title {
            ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.window_title = title;
        }
    }

    /// Whether any background work is still under way.
    #[cfg(any(test, feature = "internals"))]
    pub fn is_busy(&mut self) -> bool {
        self.dry_run.sending.is_running()
            || self.files.is_busy()
            || self.model.is_busy()
            || self.views.is_busy()
            || self
                .analysis
                .review
                .progress()
                .or(self.analysis.tests.progress())
                .is_some()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.tend_files(ctx);
        self.tend_server(ctx);
        self.refresh(ctx);
        if self.dialog.is_none() {
            self.take_shortcuts(ctx);
            self.refresh(ctx);
        }
        let context = &ViewContext {
            workspace: self.session.workspace.clone(),
            saved: self.session.saved.clone(),
            findings: self.analysis.list.clone(),
            epoch: self.session.epoch,
            intents: Default::default(),
            reveal: self.reveal.take().into(),
            focused_field: None.into(),
        };
        self.panels(ui, context);
        self.show_dialog(ctx, context);
        self.focused_field = context.focused_field.get();
        let intents = context.intents.take();
        if !intents.is_empty() {
            ctx.request_repaint();
        }
        intents
            .into_iter()
            .for_each(|intent| self.carry_out(ctx, intent));
        self.session.note_focus(self.focused_field);
    }

    fn panels(&mut self, ui: &mut Ui, context: &ViewContext) {
        let (colors, size) = (theme::palette(ui), ui.available_size());
        let panel = |margin: Margin| Frame::new().fill(colors.panel).inner_margin(margin);
        Panel::top("top")
            .frame(panel(Margin::symmetric(8, 6)))
            .show(ui, |ui| self.top_bar(ui, context));
        // A panel remembers its width, so a window that is maximised or zoomed gets new ones.
        let width_class = (size.x / 300.0) as u32;
        let navigator = Panel::left(("navigator", width_class))
            .frame(panel(Margin::same(8)))
            .default_size(204.0);
        navigator
            .size_range(140.0..=(size.x * 0.2).max(141.0))
            .show(ui, |ui| self.navigator(ui, context));
        let dry_run = Panel::right(("dry run", width_class))
            .frame(panel(Margin::same(PADDING)))
            .default_size((size.x * 0.29).max(360.0));
        // The editor is shown before the dry run's content, so that Tab moves from left to right.
        let reserved = dry_run
            .size_range(250.0..=(size.x * 0.36).max(251.0))
            .show(ui, |ui| ui.allocate_space(ui.available_size()).1)
            .inner;
        self.problems_panel(ui, context, panel(Margin::symmetric(PADDING, 4)));
        egui::CentralPanel::no_frame()
            .frame(Frame::new().fill(colors.page).inner_margin(PADDING + 4))
            .show(ui, |ui| self.show_view(ui, context));
        let mut dry_run = ui.new_child(
            egui::UiBuilder::new()
                .id_salt("dry run content")
                .max_rect(reserved),
        );
        dry_run.set_clip_rect(reserved.expand(4.0));
        self.dry_run_panel(&mut dry_run, context);
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
