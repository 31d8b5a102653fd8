//! Starting the app, and the order of work in each frame.

use egui::Ui;

use super::app::App;
use super::file_jobs::FileJobs;
use super::keeper::Keeper;
use super::screen::Screen;
use crate::app::context::{HeldEdit, Intent, ViewContext};
use crate::app::dialogs::dialog::show_modal;
use crate::app::environment::Environment;
use crate::app::jobs;
use crate::app::state::window::WindowState;
use crate::app::tasks::files::{self, Destination};
use crate::app::tasks::preferences::Preferences;
use crate::app::theme::{self, Tone};
use crate::app::widgets;
use crate::store::SAMPLE;

impl App {
    pub fn new(ctx: &egui::Context, environment: Environment) -> Self {
        theme::install(ctx);
        let preferences = Preferences::read(&environment.user_data);
        if let Some(is_dark) = preferences.is_dark {
            ctx.set_theme(egui::Theme::from_dark_mode(is_dark));
        }
        let asked = environment
            .path
            .clone()
            .map(|path| Destination::Path(path, environment.workspace.clone()));
        let mut app = Self {
            state: WindowState::new(environment, preferences),
            screen: Screen::default(),
            start: None,
            files: FileJobs::default(),
            keeper: Keeper::default(),
            dialog: None,
            reveal: None,
            focused_field: None,
            held_edits: Vec::new(),
            unfinished_rows: Vec::new(),
            has_pending_edit: false,
            window_title: String::new(),
        };
        match asked {
            Some(destination) => app.open_first(&destination),
            None => app.show_start_screen(false),
        }
        app
    }

    /// There is nothing to show before this, so it is not done in a job.
    fn open_first(&mut self, destination: &Destination) {
        let user_data = self.state.environment.user_data.clone();
        let why = match files::open(destination, &user_data) {
            Ok(opened) => return self.enter(opened),
            Err(why) => why.to_string(),
        };
        if let Ok(sample) = files::open(&Destination::Template(&SAMPLE), &user_data) {
            self.enter(sample);
        }
        let why = why.trim_end_matches('.');
        self.state
            .notify(Tone::Bad, format!("{why}. The sample is open instead."));
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        jobs::forget_ended(ctx);
        self.update_files(ctx);
        self.state.refresh(ctx);
        if self.dialog.is_none() {
            self.take_shortcuts(ctx);
            self.dismiss_notice_on_escape(ctx);
            self.state.refresh(ctx);
        }
        self.update_user_data(ctx);
        self.update_title(ctx);
        let (intents, held_edits) = self.draw(ui);
        self.replace_held_edits(ctx, held_edits);
        self.leave_if_asked(ctx);
        if intents.iter().any(Intent::changes_verdict) {
            ctx.request_discard("The verdict is to be painted with the key that changed it");
        }
        for intent in intents {
            self.carry_out(ctx, intent);
            ctx.request_repaint();
        }
        self.state.session.note_focus(self.focused_field);
    }

    /// The key is left for the view, where it may also end an edit.
    fn dismiss_notice_on_escape(&mut self, ctx: &egui::Context) {
        let is_pressed = ctx.input(|input| input.key_pressed(egui::Key::Escape));
        if is_pressed && !egui::Popup::is_any_open(ctx) {
            self.state.notice = None;
        }
    }

    /// Gives what was asked for, and what fields hold back.
    fn draw(&mut self, ui: &mut Ui) -> (Vec<Intent>, Vec<HeldEdit>) {
        let views = self.screen.view_infos();
        let context = ViewContext::new(&self.state, &views, self.reveal.take());
        match &mut self.start {
            Some(start) => start.show(ui, &context, self.dialog.is_none()),
            None => self.screen.show(ui, &context),
        }
        if let Some(dialog) = &mut self.dialog
            && show_modal(ui.ctx(), &context, dialog.as_mut())
        {
            self.dialog = None;
            ui.ctx().request_repaint();
        }
        widgets::paint_focus_ring(ui);
        let report = context.finish();
        self.focused_field = report.focused_field;
        self.has_pending_edit =
            report.has_pending_edit || report.intents.iter().any(Intent::is_edit);
        if self.start.is_none() {
            self.unfinished_rows = report.unfinished_rows;
        }
        (report.intents, report.held_edits)
    }

    fn update_title(&mut self, ctx: &egui::Context) {
        let session = &self.state.session;
        let mark = if session.is_unsaved() { " •" } else { "" };
        let title = match self.start {
            Some(_) => "Gatewright".into(),
            None => format!("{}{mark} – Gatewright", session.title()),
        };
        if title != self.window_title {
            ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.window_title = title;
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.while_hidden(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
