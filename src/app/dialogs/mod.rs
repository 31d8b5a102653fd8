//! Questions that the window must have answered before it goes on.

mod new_rule;
mod path;

use egui::{Id, Response, RichText, Ui};
use new_rule::RuleForm;
use path::PathPrompt;
pub use path::typed_path;

use super::App;
use super::commands::{self, Entry};
use super::context::{ViewContext, select};
use super::files::Destination;
use super::jobs::Job;
use super::model::ModelState;
use super::session::Session;
use super::theme::{self, Tone, palette};
use super::views::View;
use super::widgets::{self, Enabled, Icon};
use crate::analysis::Finding;
use crate::document::{DocKind, Document, Edit, Json};
use crate::engine::sandbox::Request;
use crate::engine::sandbox::guard::redact;
use crate::engine::workspace::{Webhook, Workspace};
use crate::serve::webhook;
use crate::store::Draft;

pub enum Dialog {
    Open(PathPrompt),
    SaveAs(PathPrompt),
    Model(PathPrompt),
    Unsaved(Destination),
    Recover(Draft),
    /// The document, and the lines by which ours differs from the disk's.
    Conflict(DocKind, String),
    NewRule(Box<RuleForm>),
    SaveScenario {
        name: String,
        requests: Vec<Request>,
    },
    Accept {
        finding: Box<Finding>,
        reason: String,
    },
    Send {
        webhook: Webhook,
        payload: Json,
    },
    Help,
}

impl Dialog {
    pub fn open() -> Self {
        Self::Open(PathPrompt::default())
    }

    pub fn save_as(session: &Session) -> Self {
        let beside = session
            .location
            .as_ref()
            .and_then(|location| location.path().parent().map(ToOwned::to_owned));
        Self::SaveAs(PathPrompt::starting_with(
            beside
                .or_else(std::env::home_dir)
                .unwrap_or_default()
                .join(session.workspace.name())
                .display()
                .to_string(),
        ))
    }

    pub fn model(model: &ModelState) -> Self {
        Self::Model(PathPrompt::starting_with(
            model
                .chosen
                .as_ref()
                .map(|folder| folder.display().to_string())
                .unwrap_or_default(),
        ))
    }

    pub fn new_rule(workspace: &Workspace, action: &str) -> Self {
        Self::NewRule(Box::new(RuleForm::new(workspace, action)))
    }

    pub fn conflict(session: &Session) -> Option<Self> {
        let (kind, on_disk) = session.conflicts.first()?;
        // Rule text is one JSON string, so its line ends are unfolded for the comparison.
        let text = |document: &Document| {
            redact(&document.text().unwrap_or_default())
                .replace("\\n", "\n")
                .replace('\r', "")
        };
        let (theirs, ours) = (text(on_disk), text(&session.documents()[*kind]));
        let lines = similar::TextDiff::configure()
            .timeout(std::time::Duration::from_millis(50))
            .diff_lines(&theirs, &ours);
        Some(Self::Conflict(
            *kind,
            lines
                .unified_diff()
                .context_radius(2)
                .missing_newline_hint(false)
                .to_string(),
        ))
    }
}

/// Gives a dialog's main field the focus, with its text selected, when nothing in the dialog has it yet.
fn focus_first(ui: &Ui, field: &Response, text: &str) {
    let (key, pass) = (field.id.with("last shown"), ui.ctx().cumulative_pass_nr());
    if ui.is_sizing_pass() {
        return;
    }
    if ui
        .data(|data| data.get_temp::<u64>(key))
        .is_none_or(|last| last + 1 < pass)
    {
        field.request_focus();
        select(ui.ctx(), field.id, 0..text.chars().count());
    }
    ui.data_mut(|data| data.insert_temp(key, pass));
}

fn header(ui: &mut Ui, title: &str, about: &str) {
    ui.label(RichText::new(title).font(theme::bold(16.0)));
    if !about.is_empty() {
        widgets::soft(ui, about);
    }
    ui.add_space(2.0);
}

/// The main button and the others, from the right. Gives the label that was pressed.
fn buttons<'a>(
    ui: &mut Ui,
    main: &'a str,
    enabled: Enabled,
    others: &[&'a str],
) -> Option<&'a str> {
    let mut pressed = None;
    ui.add_space(6.0);
    let right = |ui: &mut Ui| {
        pressed = widgets::primary(ui, main, enabled).then_some(main);
        others.iter().for_each(|label| {
            pressed = widgets::button(ui, label, Ok(()))
                .then_some(*label)
                .or(pressed)
        });
    };
    widgets::sides(ui, right, |_| {});
    pressed
}

const CANCEL: &str = "Cancel";

impl App {
    pub(super) fn show_dialog(&mut self, ctx: &egui::Context, context: &ViewContext) {
        let Some(mut dialog) = self.dialog.take() else {
            return;
        };
        let width = if matches!(dialog, Dialog::NewRule(_) | Dialog::Conflict(..)) {
            620.0_f32
        } else {
            480.0
        };
        let frame = egui::Frame::popup(&ctx.global_style())
            .inner_margin(18)
            .corner_radius(10);
        let id = Id::unique(("dialog", std::mem::discriminant(&dialog)));
        let shown = egui::Modal::new(id).frame(frame).show(ctx, |ui| {
            let room = ctx.content_rect().size() - egui::vec2(70.0, 70.0);
            ui.set_width(width.min(room.x));
            egui::ScrollArea::vertical()
                .max_height(room.y)
                .min_scrolled_height(room.y)
                .show(ui, |ui| self.ask(ui, context, &mut dialog))
                .inner
        });
        // Dismissing a recovered draft would let the next edit overwrite it, so that question needs an answer.
        let is_dismissed = !matches!(dialog, Dialog::Recover(_)) && shown.should_close();
        if shown.inner || is_dismissed {
            self.files
                .after_save
                .take_if(|_| matches!(dialog, Dialog::SaveAs(_)));
            ctx.request_repaint();
        } else if self.dialog.is_none() {
            self.dialog = Some(dialog);
        }
    }

    /// Gives whether the dialog is done.
    fn ask(&mut self, ui: &mut Ui, context: &ViewContext, dialog: &mut Dialog) -> bool {
        match dialog {
            Dialog::Open(prompt) => self.ask_open(ui, prompt),
            Dialog::SaveAs(prompt) => {
                let is_single = self.session.lacks_place_for(DocKind::Rules);
                let about = if is_single {
                    "A single file holds only the catalog. A folder also holds rules, roles and scenarios. The file itself is left as it is."
                } else {
                    "Choose a new folder, or one that holds no workspace."
                };
                header(ui, "Save as a folder", about);
                let is_entered = prompt.show(ui, false);
                let pressed = buttons(
                    ui,
                    "Save here",
                    widgets::enabled_if(prompt.path().is_some(), "Type a path."),
                    &[CANCEL],
                );
                prompt
                    .path()
                    .filter(|_| is_entered || pressed == Some("Save here"))
                    .into_iter()
                    .for_each(|folder| self.save_as(ui.ctx(), folder));
                pressed == Some(CANCEL)
            }
            Dialog::Model(prompt) => {
                header(
                    ui,
                    "Similarity model",
                    "A model2vec folder, with tokenizer.json, model.safetensors and config.json. Leave it blank for the policy's own model, from the Hugging Face cache.",
                );
                let pressed = prompt.show(ui, false).then_some("Use it").or(buttons(
                    ui,
                    "Use it",
                    Ok(()),
                    &[CANCEL],
                ));
                if pressed == Some("Use it") {
                    (self.model.chosen, self.preferences.model_folder) =
                        (prompt.path(), prompt.path());
                }
                pressed.is_some()
            }
            Dialog::Unsaved(destination) => {
                header(
                    ui,
                    "Save your changes?",
                    &format!(
                        "There are unsaved edits to {}.",
                        self.file_names(&self.session.unsaved)
                    ),
                );
                let pressed = buttons(ui, "Save first", Ok(()), &["Discard edits", CANCEL]);
                if pressed == Some("Save first") {
                    self.files.after_save = Some(destination.clone());
                    self.save(ui.ctx());
                } else if pressed == Some("Discard edits") {
                    self.go(ui.ctx(), destination.clone());
                }
                pressed.is_some()
            }
            Dialog::Recover(draft) => {
                header(
                    ui,
                    "Restore unsaved edits?",
                    &format!(
                        "Gatewright closed with unsaved edits to {}.",
                        self.file_names(&draft.kinds())
                    ),
                );
                let pressed = buttons(ui, "Restore them", Ok(()), &["Discard them"]);
                pressed
                    .map(|label| {
                        self.answer_recovery(Some(&*draft).filter(|_| label == "Restore them"))
                    })
                    .is_some()
            }
            Dialog::Conflict(kind, lines) => self.ask_conflict(ui, *kind, lines),
            Dialog::NewRule(rule) => {
                header(ui, "New rule", "");
                let plan = rule.show(ui, &context.workspace);
                let pressed = buttons(
                    ui,
                    "Add rule",
                    widgets::enabled_if(plan.is_some(), "The form is not complete."),
                    &[CANCEL],
                );
                let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter))
                    && ui.memory(|memory| memory.focused().is_none());
                let Some(plan) = plan.filter(|_| pressed == Some("Add rule") || is_entered) else {
                    return pressed.is_some();
                };
                context.edit(plan.edits.clone());
                let end = context
                    .workspace
                    .policy
                    .as_ref()
                    .map_or(0, |policy| policy.text.trim_end().len() + 2)
                    + plan.text.len();
                (self.view, self.views.rules.reveal) = (View::Rules, Some(end..end));
                true
            }
            Dialog::SaveScenario { name, requests } => {
                let earlier = requests
                    .iter()
                    .filter_map(Request::call)
                    .count()
                    .saturating_sub(1);
                let steps = if earlier > 0 {
                    format!(
                        " It includes the {} in the sandbox.",
                        crate::words::count_of(earlier, "earlier call")
                    )
                } else {
                    String::new()
                };
                header(
                    ui,
                    "Save as scenario",
                    &format!("It will expect today's verdict, rule and coerced values.{steps}"),
                );
                let answer = ask_text(ui, "Scenario's name", name, "Save scenario");
                if answer == Some(true) {
                    context.edit([Edit::push(
                        DocKind::Scenarios.key("scenarios"),
                        crate::service::Snapshot::new(
                            context.workspace.clone(),
                            self.model.scoring(),
                        )
                        .record_scenario(name.trim(), requests),
                    )]);
                    context.emit(super::intent::Intent::Notify(
                        Tone::Good,
                        "Added under Scenarios.".into(),
                    ));
                }
                answer.is_some()
            }
            Dialog::Accept { finding, reason } => {
                header(ui, "Accept this finding", &finding.message());
                widgets::hint(
                    ui,
                    "The reason is kept in the workspace, and the finding no longer fails `gatewright check`.",
                );
                let answer = ask_text(ui, "Why it is acceptable", reason, "Accept");
                if answer == Some(true) {
                    context.edit([finding.accept(reason.trim())]);
                }
                answer.is_some()
            }
            Dialog::Send { webhook, payload } => {
                header(
                    ui,
                    "Send this webhook for real?",
                    "This is not a rehearsal: whatever listens there will act on it. The call is also applied to the sandbox.",
                );
                widgets::washed(ui, Tone::Neutral, |ui| {
                    widgets::code(
                        ui,
                        format!(
                            "{} {}\n{payload}",
                            webhook.method.to_uppercase(),
                            redact(&webhook.url)
                        ),
                    )
                });
                let pressed = buttons(ui, "Send it", Ok(()), &[CANCEL]);
                if pressed == Some("Send it") {
                    let (webhook, payload) = (webhook.clone(), payload.clone());
                    context.emit(commands::Command::Apply);
                    self.dry_run.sending = Job::start(ui.ctx(), move |_| {
                        Ok(webhook::send(&webhook, &payload, webhook::PATIENCE))
                    });
                }
                pressed.is_some()
            }
            Dialog::Help => help(ui),
        }
    }

    fn ask_open(&mut self, ui: &mut Ui, prompt: &mut PathPrompt) -> bool {
        header(
            ui,
            "Open",
            "A preset folder, a server's data folder or a catalog file. You can also drop one on the window.",
        );
        let is_entered = prompt.show(ui, true);
        let mut destination = None;
        if !self.preferences.recent.is_empty() {
            widgets::heading(ui, "Recent", |_| {});
        }
        for location in &self.preferences.recent {
            let label = format!(
                "{}{}",
                location.path().display(),
                location
                    .workspace()
                    .map_or(String::new(), |name| format!(" ({name})"))
            );
            destination = widgets::list_row(ui, Some(Icon::Clock), &label, false, None)
                .clicked()
                .then(|| location.into())
                .or(destination);
        }
        let pressed = buttons(
            ui,
            "Open it",
            widgets::enabled_if(prompt.path().is_some(), "Type a path."),
            &[CANCEL],
        );
        if let Some(destination) = destination.or(prompt
            .path()
            .filter(|_| is_entered || pressed == Some("Open it"))
            .map(|path| Destination::Path(path, None)))
        {
            self.leave_for(ui.ctx(), destination);
        }
        pressed == Some(CANCEL)
    }

    fn ask_conflict(&mut self, ui: &mut Ui, kind: DocKind, lines: &str) -> bool {
        header(
            ui,
            &format!("{} changed on disk", self.file_names(&[kind])),
            "You have edits to it too. Lines with − are on disk, and lines with + are yours.",
        );
        widgets::card(ui, |ui| {
            egui::ScrollArea::vertical()
                .max_height(280.0)
                .show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    widgets::some_of(ui, "lines", 200, lines.lines(), |ui, line| {
                        let color = if line.starts_with('-') {
                            Tone::Bad.ink(ui)
                        } else if line.starts_with('+') {
                            Tone::Good.ink(ui)
                        } else {
                            palette(ui).faint
                        };
                        widgets::text(
                            ui,
                            RichText::new(widgets::shortened(line.into(), 400))
                                .font(theme::mono())
                                .color(color),
                        );
                    });
                });
        });
        let pressed = buttons(
            ui,
            "Keep mine",
            Ok(()),
            &["Take the disk's", "Decide later"],
        );
        if let Some(label) = pressed.filter(|label| *label != "Decide later") {
            self.session.resolve_conflict(label == "Keep mine");
            self.dialog = Dialog::conflict(&self.session);
            self.notify(
                Tone::Accent,
                if label == "Keep mine" {
                    "Your version is kept. Saving now replaces the one on disk."
                } else {
                    "Took the disk's version. Undo brings yours back."
                },
            );
        }
        pressed.is_some()
    }
}

/// One required line of text. Gives whether it was confirmed or cancelled.
fn ask_text(ui: &mut Ui, name: &str, text: &mut String, confirm: &str) -> Option<bool> {
    let field = widgets::input(ui, name, text, name, widgets::FILL);
    focus_first(ui, &field, text);
    let enabled = widgets::enabled_if(!text.trim().is_empty(), "Type something first.");
    buttons(ui, confirm, enabled, &[CANCEL])
        .map(|label| label == confirm)
        .or((widgets::was_entered(&field) && enabled.is_ok()).then_some(true))
}

fn help(ui: &mut Ui) -> bool {
    header(
        ui,
        concat!("Gatewright ", env!("CARGO_PKG_VERSION")),
        "The dry run says what the real server will do, and shows where that is not what you meant. MIT or Apache-2.0 licence.",
    );
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let keyed: Vec<_> = commands::entries()
            .filter_map(|Entry(_, label, shortcut)| {
                Some((label, ui.ctx().format_shortcut(shortcut.as_ref()?)))
            })
            .collect();
        ui.columns(2, |columns| {
            for (ui, half) in columns
                .iter_mut()
                .zip(keyed.chunks(keyed.len().div_ceil(2)))
            {
                half.iter().for_each(|(label, keys)| {
                    widgets::sides(
                        ui,
                        |ui| _ = ui.label(RichText::new(keys).small().weak()),
                        |ui| _ = widgets::line(ui, **label),
                    )
                });
            }
        });
    });
    buttons(ui, "Close", Ok(()), &[]).is_some()
}
