//! What views ask for, and the one place where it is carried out.

use super::commands::Command;
use super::dialogs::Dialog;
use super::theme::Tone;
use super::views::View;
use super::{App, Notice};
use crate::authoring::Change;
use crate::document::{DocKind, Pointer, Step};
use crate::engine::sandbox::Request;
use crate::engine::workspace::Workspace;
use crate::service::Finding;

/// What a field's text amounts to, given the workspace from before it was typed.
type TypedChange = Box<dyn FnOnce(&Workspace, &str) -> Change>;

pub enum Intent {
    Edit(Change),
    Type {
        field: egui::Id,
        before: String,
        now: String,
        change: TypedChange,
    },
    Focus(Pointer),
    /// Goes to a finding's place.
    Reveal(Box<Finding>),
    /// Puts the last call in the dry run, and the lines before it in a new sandbox.
    Load(Vec<Request>),
    Run(Command),
    Ask(Dialog),
    Notify(Tone, String),
}

impl From<Command> for Intent {
    fn from(command: Command) -> Self {
        Self::Run(command)
    }
}

impl From<Dialog> for Intent {
    fn from(dialog: Dialog) -> Self {
        Self::Ask(dialog)
    }
}

impl App {
    pub(super) fn carry_out(&mut self, ctx: &egui::Context, intent: Intent) {
        match intent {
            Intent::Edit(change) => self.edit(change),
            Intent::Type {
                field,
                before,
                now,
                change,
            } => {
                let remark = self
                    .session
                    .type_into(field, &before, &now, |workspace| change(workspace, &now));
                self.remark(remark);
            }
            Intent::Focus(place) => self.reveal = Some(place),
            Intent::Reveal(finding) => self.go_to(&finding),
            Intent::Load(requests) => self.load(requests),
            Intent::Run(command) => self.run(ctx, command),
            Intent::Ask(dialog) => self.dialog = Some(dialog),
            Intent::Notify(tone, text) => self.notify(tone, text),
        }
    }

    pub(super) fn edit(&mut self, change: Change) {
        let edited = self.session.documents().edited(&change.edits);
        if edited
            .differing(self.session.documents())
            .into_iter()
            .any(|kind| self.session.lacks_place_for(kind))
        {
            self.dialog = Some(Dialog::save_as(&self.session));
            return;
        }
        self.session.apply(&change.edits);
        self.remark(change.remark);
    }

    pub(super) fn notify(&mut self, tone: Tone, text: impl Into<String>) {
        self.notice = Some(Notice {
            tone,
            text: text.into(),
        });
    }

    /// A remark lasts until the next edit. A failure stays until it is dismissed.
    fn remark(&mut self, remark: Option<String>) {
        self.notice.take_if(|notice| notice.tone != Tone::Bad);
        if let Some(text) = remark {
            self.notify(Tone::Accent, text);
        }
    }

    fn go_to(&mut self, finding: &Finding) {
        let at = &finding.at;
        self.view = View::of(at);
        match (self.view, at.doc, at.steps.get(1)) {
            (View::Json, kind, _) => self.views.json.kind = kind,
            (_, DocKind::Actions, Some(Step::Index(index))) => self.select_action(*index),
            (_, DocKind::Lifecycle, Some(Step::Key(name))) => self.views.machine = name.to_string(),
            _ => {}
        }
        self.views.rules.reveal.clone_from(&finding.span);
        self.reveal = Some(at.clone());
    }

    fn load(&mut self, mut requests: Vec<Request>) {
        let Some(Request::Call(call)) = requests.pop() else {
            return;
        };
        let Some(index) = self
            .session
            .workspace
            .action(&call.action)
            .map(|action| crate::authoring::actions::index_of(action))
        else {
            return self.notify(
                Tone::Neutral,
                format!(
                    "This draft has no action {}, so that call gets 404.",
                    call.action
                ),
            );
        };
        self.select_action(index);
        self.dry_run.load(&call);
        let earlier = requests.iter().filter_map(Request::call).count();
        if self.timeline.replace(requests) {
            self.notify(
                Tone::Accent,
                "The sandbox was started afresh for this call. Sandbox can bring your timeline back.",
            );
        } else if earlier > 0 {
            self.notify(
                Tone::Accent,
                format!(
                    "{} went into the sandbox first.",
                    crate::words::count_of(earlier, "earlier call")
                ),
            );
        }
    }
}
