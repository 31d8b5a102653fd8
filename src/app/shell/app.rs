//! `App`, and the few changes to it that commands and intents are built from.

use super::file_jobs::FileJobs;
use super::keeper::Keeper;
use super::screen::Screen;
use crate::app::context::{HeldEdit, UnfinishedRow};
use crate::app::dialogs::dialog::Dialog;
use crate::app::dialogs::save_as::SaveAsDialog;
use crate::app::jobs;
use crate::app::panels::start::StartScreen;
use crate::app::session::PreparedEdit;
use crate::app::state::selection::Selection;
use crate::app::state::window::WindowState;
use crate::authoring::Change;
use crate::document::Pointer;

pub struct App {
    pub(crate) state: WindowState,
    pub(super) screen: Screen,
    /// Takes the place of the screen while it is up.
    pub(super) start: Option<StartScreen>,
    pub(super) files: FileJobs,
    pub(super) keeper: Keeper,
    pub(super) dialog: Option<Box<dyn Dialog>>,
    /// The place that takes the focus in the next frame.
    pub(super) reveal: Option<Pointer>,
    /// The document field that had the focus in the last frame.
    pub(super) focused_field: Option<egui::Id>,
    pub(super) held_edits: Vec<HeldEdit>,
    /// As the tables told them when they were last drawn.
    pub(super) unfinished_rows: Vec<UnfinishedRow>,
    /// An edit is on its way into the draft.
    pub(super) has_pending_edit: bool,
    pub(super) window_title: String,
}

impl App {
    /// Whether any background work is still under way.
    #[cfg_attr(not(any(test, feature = "internals")), expect(dead_code))]
    pub fn is_busy(&self, ctx: &egui::Context) -> bool {
        jobs::running(ctx) > 0 || self.files.has_work() || self.has_pending_edit
    }

    /// The call and the rule text that the verdict in view was worked out from.
    #[cfg(feature = "internals")]
    pub fn what_is_judged(&self) -> String {
        let dry_run = &self.state.dry_run;
        let rules = dry_run.snapshot.workspace.gate().map_or("", |it| &it.text);
        (dry_run.result()).map_or(String::new(), |it| format!("{:?}\n{rules}", it.call))
    }

    /// Puts all that is typed into the draft, before something that must not miss it.
    pub(super) fn finish_typing(&mut self, ctx: &egui::Context) {
        self.replace_held_edits(ctx, Vec::new());
        let workspace = self.state.session.workspace.clone();
        if let Some(change) = self.screen.finish_typing(ctx, &workspace) {
            self.edit(change);
        }
    }

    /// Makes each edit that was held until now, unless its field still holds it or has dealt with it.
    pub(super) fn replace_held_edits(&mut self, ctx: &egui::Context, next: Vec<HeldEdit>) {
        for held in std::mem::replace(&mut self.held_edits, next) {
            if self.held_edits.iter().any(|it| it.text == held.text) {
                continue;
            }
            let text = ctx.data_mut(|data| data.remove_temp::<String>(held.text));
            if text.is_some() {
                self.edit((held.change)(&self.state.session.workspace));
                ctx.request_repaint();
            }
        }
    }

    pub(super) fn ask(&mut self, dialog: impl Dialog) {
        self.dialog = Some(Box::new(dialog));
    }

    pub(super) fn ask_for_folder(&mut self) {
        self.ask(SaveAsDialog::new(&self.state.session));
    }

    pub(super) fn select_action(&mut self, index: usize) {
        self.state.selection = Selection::at(self.state.session.documents(), index);
        self.screen.navigator.scroll_to_selection();
    }

    pub(super) fn edit(&mut self, change: Change) {
        self.apply(PreparedEdit::of(&self.state.session.workspace, change));
    }

    /// An edit to a document that has no place on disk asks for a folder instead.
    pub(super) fn apply(&mut self, edit: PreparedEdit) {
        let session = &mut self.state.session;
        let changed = edit.result.documents.differing(session.documents());
        if changed
            .into_iter()
            .any(|kind| session.lacks_place_for(kind))
        {
            return self.ask_for_folder();
        }
        session.apply_prepared(&edit);
        self.state.remark(edit.change.remark);
    }
}
