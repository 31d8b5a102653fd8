//! What the author can ask of a plan: where it starts, who may act, no review, and fixed arguments.

use egui::Ui;
use indexmap::{IndexMap, IndexSet};

use crate::app::parts::conditions::{example, number_complaint, show_complaint};
use crate::app::widgets::{self, Icon};
use crate::document::Json;
use crate::engine::coerce::{Kind, LimitError, Param};
use crate::engine::workspace::{Machine, Workspace};
use crate::service::Constraints;

/// Names that the draft no longer has are kept but not used, so that an undo brings them back.
#[derive(Default)]
pub struct Limits {
    from: Option<String>,
    roles: IndexSet<String>,
    forbids_review: bool,
    /// As typed, by param.
    arguments: IndexMap<String, String>,
}

impl Limits {
    /// Gives nothing while an argument cannot be read.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        object_type: &str,
        machine: &Machine,
    ) -> Option<Constraints> {
        ui.spacing_mut().item_spacing.y = 4.0;
        let from = widgets::row(ui, "From", |ui| self.choose_start(ui, machine));
        let roles = self.choose_roles(ui, workspace);
        widgets::row(ui, "Review", |ui| {
            let label = "No call may be flagged";
            if let Some(forbids) = widgets::checkbox(ui, label, label, self.forbids_review) {
                self.forbids_review = forbids;
            }
        });
        let arguments = self.fix_arguments(ui, &fixable_params(workspace, object_type))?;
        Some(Constraints {
            object: format!("{object_type}#1"),
            object_type: object_type.into(),
            from,
            roles,
            arguments,
            forbids_review: self.forbids_review,
        })
    }

    /// None is the initial state.
    fn choose_start(&mut self, ui: &mut Ui, machine: &Machine) -> Option<String> {
        let is_elsewhere = |it: &String| machine.states.contains(it) && *it != machine.initial;
        let from = self.from.clone().filter(is_elsewhere);
        let shown = from.as_ref().unwrap_or(&machine.initial);
        let states = machine.states.iter().map(String::as_str);
        if let Some(state) = widgets::choose_name(ui, "Plan from", shown, 160.0, states) {
            self.from = Some(state.into());
        }
        self.from.clone().filter(is_elsewhere)
    }

    fn choose_roles(&mut self, ui: &mut Ui, workspace: &Workspace) -> Vec<String> {
        let known = workspace.role_names();
        if known.is_empty() {
            return Vec::new();
        }
        let is_anyone = !known.iter().any(|role| self.roles.contains(*role));
        let ticks = |ui: &mut Ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if widgets::checkbox(ui, "anyone", "Anyone may act", is_anyone).is_some() {
                self.roles.clear();
            }
            for role in known.iter().copied() {
                let label = widgets::shortened(role.into(), 24);
                let name = format!("{role} may act");
                match widgets::checkbox(ui, label, &name, self.roles.contains(role)) {
                    Some(true) => _ = self.roles.insert(role.into()),
                    Some(false) => _ = self.roles.shift_remove(role),
                    None => {}
                }
            }
        };
        widgets::row(ui, "Who acts", |ui| ui.horizontal_wrapped(ticks));
        let ticked = known.into_iter().filter(|role| self.roles.contains(*role));
        ticked.map(Into::into).collect()
    }

    fn fix_arguments(
        &mut self,
        ui: &mut Ui,
        params: &IndexMap<&str, &Param>,
    ) -> Option<serde_json::Map<String, Json>> {
        let mut fixed = serde_json::Map::new();
        let mut is_readable = true;
        let mut removed = None;
        for (name, text) in &mut self.arguments {
            let Some(param) = params.get(name.as_str()) else {
                continue;
            };
            widgets::row(ui, name, |ui| {
                if argument_field(ui, param, text) {
                    removed = Some(name.clone());
                }
                match as_sent(param, text) {
                    Ok(value) => fixed.extend(value.map(|value| (name.clone(), value))),
                    Err(error) => {
                        is_readable = false;
                        show_complaint(ui, number_complaint(param.kind, &error));
                    }
                }
            });
        }
        self.arguments
            .retain(|name, _| Some(name) != removed.as_ref());
        let is_free = |name: &&str| !self.arguments.contains_key(*name);
        let free: Vec<&str> = params.keys().copied().filter(is_free).collect();
        let menu = |ui: &mut Ui| {
            widgets::choose_name(ui, "Fix an argument", "Set one…", 160.0, free.clone())
        };
        if !free.is_empty()
            && let Some(name) = widgets::row(ui, "Arguments", menu)
        {
            self.arguments.insert(name.into(), String::new());
            ui.ctx().request_repaint();
        }
        is_readable.then_some(fixed)
    }
}

/// The params of the type's actions, by name, but for those that say where a move goes.
fn fixable_params<'a>(workspace: &'a Workspace, object_type: &str) -> IndexMap<&'a str, &'a Param> {
    let mut params = IndexMap::new();
    for action in workspace.actions() {
        for param in &action.params {
            if action.object_type == object_type && action.to_param.as_ref() != Some(&param.name) {
                params.entry(param.name.as_str()).or_insert(param);
            }
        }
    }
    params
}

/// Gives whether it is to be removed.
fn argument_field(ui: &mut Ui, param: &Param, text: &mut String) -> bool {
    let name = format!("Fixed {}", param.name);
    let choices: Vec<&str> = match param.kind {
        Kind::Enum => param.values.iter().map(String::as_str).collect(),
        Kind::Boolean => vec!["true", "false"],
        _ => Vec::new(),
    };
    let field = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        if choices.is_empty() {
            let hint = match example(param.kind) {
                "" => "any".into(),
                example => format!("any, or such as {example}"),
            };
            widgets::input(ui, &name, text, &hint, 160.0);
        } else {
            let shown = if text.is_empty() { "any" } else { &*text };
            if let Some(choice) = widgets::choose_name(ui, &name, shown, 160.0, choices) {
                *text = choice.into();
            }
        }
        widgets::icon_button(ui, Icon::X, &format!("Free {}", param.name), Ok(()))
    };
    ui.horizontal(field).inner
}

/// A blank field fixes nothing.
fn as_sent(param: &Param, text: &str) -> Result<Option<Json>, LimitError> {
    Ok(match text.trim() {
        "" => None,
        text if param.kind.is_numeric() => Some(param.spell(param.kind.parse_limit(text)?)),
        _ => Some(param.as_sent(text)),
    })
}
