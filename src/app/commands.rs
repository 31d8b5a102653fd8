//! Every command, defined once. Menus, shortcuts and the help come from this list.

use egui::{Key, KeyboardShortcut, Modifiers, ThemePreference, Ui};

use super::App;
use super::context::ViewContext;
use super::dialogs::Dialog;
use super::files::Destination;
use super::theme::Tone;
use super::views::View;
use super::widgets::{Enabled, enabled_if};
use crate::authoring::actions;
use crate::document::{Edit, History};
use crate::engine::sandbox::Request;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    New,
    Open,
    OpenSample,
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    NewAction,
    DuplicateAction,
    DeleteAction,
    MoveActionUp,
    MoveActionDown,
    AddParam,
    NewRule,
    Find,
    NextAction,
    PreviousAction,
    FocusDryRun,
    Apply,
    SaveScenario,
    CopyCurl,
    ChooseModel,
    Go(View),
    ToggleProblems,
    Theme(ThemePreference),
    Zoom(i8),
    Help,
}

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub struct Entry(pub Command, pub &'static str, pub Option<KeyboardShortcut>);

const fn keyed(command: Command, label: &'static str, modifiers: Modifiers, key: Key) -> Entry {
    Entry(command, label, Some(KeyboardShortcut::new(modifiers, key)))
}

const fn go(view: View, key: Key) -> Entry {
    keyed(Command::Go(view), view.title(), CTRL, key)
}

/// Each menu, in groups. No shortcut is one that a text field uses for typing.
pub const MENUS: [(&str, &[&[Entry]]); 5] = [
    (
        "File",
        &[
            &[
                keyed(Command::New, "New workspace", CTRL_SHIFT, Key::N),
                keyed(Command::Open, "Open…", CTRL, Key::O),
                Entry(Command::OpenSample, "Open the sample", None),
            ],
            &[
                keyed(Command::Save, "Save", CTRL, Key::S),
                keyed(Command::SaveAs, "Save as a folder…", CTRL_SHIFT, Key::S),
            ],
            &[keyed(Command::Quit, "Quit", CTRL, Key::Q)],
        ],
    ),
    (
        "Edit",
        &[
            &[
                keyed(Command::Undo, "Undo", CTRL, Key::Z),
                keyed(Command::Redo, "Redo", CTRL_SHIFT, Key::Z),
            ],
            &[
                keyed(Command::NewAction, "New action", CTRL, Key::N),
                keyed(Command::AddParam, "Add a param", CTRL, Key::P),
                keyed(Command::NewRule, "New rule…", CTRL_SHIFT, Key::R),
            ],
            &[
                keyed(Command::DuplicateAction, "Duplicate action", CTRL, Key::D),
                keyed(
                    Command::MoveActionUp,
                    "Move action up",
                    CTRL_SHIFT,
                    Key::PageUp,
                ),
                keyed(
                    Command::MoveActionDown,
                    "Move action down",
                    CTRL_SHIFT,
                    Key::PageDown,
                ),
                keyed(Command::DeleteAction, "Delete action", CTRL_SHIFT, Key::D),
            ],
        ],
    ),
    (
        "Run",
        &[
            &[
                keyed(Command::FocusDryRun, "Go to the arguments", CTRL, Key::R),
                keyed(Command::Apply, "Apply to sandbox", CTRL, Key::Enter),
                keyed(Command::SaveScenario, "Save as scenario…", CTRL, Key::T),
                Entry(Command::CopyCurl, "Copy as curl", None),
            ],
            &[Entry(Command::ChooseModel, "Similarity model…", None)],
        ],
    ),
    (
        "View",
        &[
            &[
                keyed(Command::Find, "Find an action", CTRL, Key::F),
                keyed(Command::NextAction, "Next action", CTRL, Key::PageDown),
                keyed(
                    Command::PreviousAction,
                    "Previous action",
                    CTRL,
                    Key::PageUp,
                ),
            ],
            &[
                go(View::Action, Key::Num1),
                go(View::Rules, Key::Num2),
                go(View::Roles, Key::Num3),
                go(View::Sandbox, Key::Num4),
                go(View::Scenarios, Key::Num5),
                go(View::Changes, Key::Num6),
                go(View::Json, Key::Num7),
                keyed(Command::ToggleProblems, "Problems", CTRL, Key::J),
            ],
            &[
                Entry(
                    Command::Theme(ThemePreference::System),
                    "Follow the system's theme",
                    None,
                ),
                Entry(Command::Theme(ThemePreference::Light), "Light", None),
                Entry(Command::Theme(ThemePreference::Dark), "Dark", None),
            ],
            &[
                keyed(Command::Zoom(1), "Zoom in", CTRL, Key::Equals),
                keyed(Command::Zoom(-1), "Zoom out", CTRL, Key::Minus),
                keyed(Command::Zoom(0), "Actual size", CTRL, Key::Num0),
            ],
        ],
    ),
    (
        "Help",
        &[&[keyed(
            Command::Help,
            "About and shortcuts",
            Modifiers::NONE,
            Key::F1,
        )]],
    ),
];

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS
        .iter()
        .flat_map(|(_, groups)| groups.iter().copied().flatten())
}

impl App {
    pub(super) fn menus(&self, ui: &mut Ui, context: &ViewContext) {
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (position, group) in groups.iter().enumerate() {
                    if position > 0 {
                        ui.separator();
                    }
                    for Entry(command, label, shortcut) in *group {
                        let keys = shortcut
                            .map(|shortcut| ui.ctx().format_shortcut(&shortcut))
                            .unwrap_or_default();
                        let enabled = self.enabled(*command);
                        let item = ui
                            .add_enabled(
                                enabled.is_ok(),
                                egui::Button::new(*label).shortcut_text(keys),
                            )
                            .accessible_name(*label);
                        if item
                            .on_disabled_hover_text(enabled.err().unwrap_or_default())
                            .clicked()
                        {
                            context.emit(*command);
                            ui.close();
                        }
                    }
                }
            });
        }
    }

    /// Runs before any widget sees the keys. A field that is not part of a document keeps its own undo.
    pub(super) fn take_shortcuts(&mut self, ctx: &egui::Context) {
        let focused = ctx.memory(|memory| memory.focused());
        let has_own_undo = focused != self.focused_field
            && focused.is_some_and(|id| egui::TextEdit::load_state(ctx, id).is_some());
        let listed =
            entries().filter_map(|Entry(command, _, shortcut)| Some((*command, (*shortcut)?)));
        let mut shortcuts: Vec<_> = listed
            .chain([(Command::Redo, KeyboardShortcut::new(CTRL, Key::Y))])
            .collect();
        // A shortcut also matches with Shift held, so those that need Shift are tried first.
        shortcuts.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
        for (command, shortcut) in shortcuts {
            let is_for_field = has_own_undo && matches!(command, Command::Undo | Command::Redo);
            if !is_for_field && ctx.input_mut(|input| input.consume_shortcut(&shortcut)) {
                self.run(ctx, command);
            }
        }
    }

    pub(super) fn enabled(&self, command: Command) -> Enabled<'static> {
        let has_action = enabled_if(self.selected_action().is_some(), "There is no action yet.");
        let is_editable = |kind| {
            enabled_if(
                !self.session.documents()[kind].exists()
                    || self.session.documents().body(kind).is_some(),
                "Mend the document's JSON first.",
            )
        };
        match command {
            Command::Save => enabled_if(
                self.session.is_unsaved() || self.session.location.is_none(),
                "Nothing has changed.",
            ),
            Command::Undo => enabled_if(
                self.session.history().can_undo(),
                "There is nothing to undo.",
            ),
            Command::Redo => enabled_if(
                self.session.history().can_redo(),
                "There is nothing to redo.",
            ),
            Command::NewAction => is_editable(crate::document::DocKind::Actions),
            Command::NewRule => is_editable(crate::document::DocKind::Rules),
            Command::MoveActionUp => has_action.and(enabled_if(
                self.neighbour(-1).is_some(),
                "It is the first of its object type.",
            )),
            Command::MoveActionDown => has_action.and(enabled_if(
                self.neighbour(1).is_some(),
                "It is the last of its object type.",
            )),
            Command::DuplicateAction
            | Command::DeleteAction
            | Command::AddParam
            | Command::FocusDryRun => has_action,
            Command::Apply | Command::SaveScenario | Command::CopyCurl => has_action.and(
                enabled_if(self.dry_run.result().is_some(), "Mend the errors first."),
            ),
            _ => Ok(()),
        }
    }

    /// The next action of the same object type, in the given direction.
    fn neighbour(&self, direction: isize) -> Option<usize> {
        let (index, node) = self.selected_action()?;
        let items = self.session.documents().get(&actions::list())?.items();
        let onward = std::iter::successors(index.checked_add_signed(direction), |at| {
            at.checked_add_signed(direction)
        });
        onward
            .take_while(|at| *at < items.len())
            .find(|at| items[*at].text("object_type") == node.text("object_type"))
    }

    pub(super) fn run(&mut self, ctx: &egui::Context, command: Command) {
        if self.enabled(command).is_err() {
            return;
        }
        match command {
            Command::New => self.leave_for(ctx, Destination::Empty),
            Command::Open => self.dialog = Some(Dialog::open()),
            Command::OpenSample => self.leave_for(ctx, Destination::Sample),
            Command::Save => self.save(ctx),
            Command::SaveAs => self.dialog = Some(Dialog::save_as(&self.session)),
            Command::Quit => self.leave_for(ctx, Destination::Quit),
            Command::Undo => self.session.change_history(History::undo),
            Command::Redo => self.session.change_history(History::redo),
            Command::NewRule => {
                self.dialog = Some(Dialog::new_rule(
                    &self.session.workspace,
                    self.selected_action()
                        .map_or("", |(_, node)| node.text("name")),
                ))
            }
            Command::Find => ctx.memory_mut(|memory| {
                memory.request_focus(egui::Id::unique(super::navigator::SEARCH))
            }),
            Command::FocusDryRun => self.dry_run.wants_focus = true,
            Command::ChooseModel => self.dialog = Some(Dialog::model(&self.model)),
            Command::Go(view) => self.view = view,
            Command::ToggleProblems => self.views.shows_problems ^= true,
            Command::Theme(theme) => {
                ctx.set_theme(theme);
                self.preferences.is_dark =
                    (theme != ThemePreference::System).then_some(theme == ThemePreference::Dark);
            }
            Command::Zoom(step) => ctx.set_zoom_factor(if step == 0 {
                1.0
            } else {
                (ctx.zoom_factor() + f32::from(step) * 0.1).clamp(0.6, 2.5)
            }),
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Apply | Command::SaveScenario | Command::CopyCurl => {
                self.use_call(ctx, command)
            }
            _ => self.change_actions(command),
        }
    }

    fn use_call(&mut self, ctx: &egui::Context, command: Command) {
        let Some(call) = self.dry_run.result().map(|result| result.call.clone()) else {
            return;
        };
        match command {
            Command::Apply => self.timeline.push(call.into()),
            Command::SaveScenario => {
                let name = super::views::describe(&call.clone().into());
                self.dialog = Some(Dialog::SaveScenario {
                    name,
                    requests: self
                        .timeline
                        .applied()
                        .iter()
                        .cloned()
                        .chain([Request::from(call)])
                        .collect(),
                });
            }
            _ => {
                ctx.copy_text(crate::engine::sandbox::reply::curl_command(
                    &call,
                    self.views.server.port().unwrap_or(crate::serve::USUAL_PORT),
                    &self.session.workspace.name(),
                ));
                self.notify(
                    Tone::Good,
                    "Copied. On a real server this call acts for real, and needs your credentials.",
                );
            }
        }
    }

    fn change_actions(&mut self, command: Command) {
        let workspace = self.session.workspace.clone();
        let (index, object_type) = self
            .selected_action()
            .map_or((0, String::new()), |(index, node)| {
                (index, node.text("object_type").into())
            });
        let count = workspace.documents.items(&actions::list()).len();
        self.view = View::Action;
        match command {
            Command::NewAction | Command::DuplicateAction => {
                let is_new = command == Command::NewAction;
                self.edit(if is_new {
                    actions::add(&workspace, &object_type)
                } else {
                    actions::duplicate(&workspace, index)
                });
                let position = if is_new { count } else { index + 1 };
                self.select_action(position);
                self.views.search.clear();
                self.reveal = Some(actions::list().index(position).key("name"));
            }
            Command::DeleteAction => self.edit(actions::delete(&workspace, index)),
            Command::MoveActionUp | Command::MoveActionDown => {
                let to = self.neighbour(if command == Command::MoveActionUp {
                    -1
                } else {
                    1
                });
                self.edit(
                    to.map(|to| Edit::Move {
                        list: actions::list(),
                        from: index,
                        to,
                    })
                    .into(),
                );
            }
            Command::AddParam => {
                let list = actions::list().index(index).key("params");
                self.reveal = Some(list.index(workspace.documents.items(&list).len()));
                self.edit(
                    [Edit::push(
                        list.clone(),
                        super::views::new_param(&workspace.documents, &list),
                    )]
                    .into(),
                );
            }
            _ => {
                let order = super::navigator::matching(&workspace.documents, &self.views.search)
                    .into_values()
                    .flatten()
                    .collect::<Vec<_>>();
                let step = if command == Command::NextAction {
                    1
                } else {
                    order.len().saturating_sub(1)
                };
                let next = order
                    .iter()
                    .position(|at| *at == index)
                    .map_or(0, |position| (position + step) % order.len());
                order
                    .get(next)
                    .into_iter()
                    .for_each(|index| self.select_action(*index));
            }
        }
    }
}
