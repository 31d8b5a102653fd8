//! The dry run's fields, generated from the selected action.

use egui::{RichText, Ui};

use super::Typed;
use crate::app::App;
use crate::app::context::ViewContext;
use crate::app::theme::{self, Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::document::Json;
use crate::engine::coerce::{ArgumentError, Kind, Param};
use crate::engine::sandbox::explain::sentence;
use crate::engine::sandbox::{Placement, Request};
use crate::engine::workspace::Action;

const NO_ROLE: &str = "No role";

impl App {
    pub(super) fn call_inputs(&mut self, ui: &mut Ui, context: &ViewContext, action: &Action) {
        let before = (
            self.dry_run.role.clone(),
            self.dry_run.tenant.clone(),
            self.timeline.log.len(),
        );
        let mut is_changed = self.caller(ui, context, action);
        ui.separator();
        for (position, param) in action.params.iter().enumerate() {
            is_changed |= ui
                .push_id(context.id(&param.at), |ui| {
                    self.argument(ui, context, action, param, position == 0)
                })
                .inner;
        }
        if action.params.is_empty() && std::mem::take(&mut self.dry_run.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(egui::Id::unique("Object")));
        }
        is_changed |= self.extras(ui);
        if is_changed
            || before
                != (
                    self.dry_run.role.clone(),
                    self.dry_run.tenant.clone(),
                    self.timeline.log.len(),
                )
        {
            ui.ctx().request_repaint();
        }
    }

    fn caller(&mut self, ui: &mut Ui, context: &ViewContext, action: &Action) -> bool {
        let (workspace, dry_run) = (&context.workspace, &mut self.dry_run);
        let (mut actor, mut object) = (dry_run.actor().to_owned(), dry_run.object(action));
        let roles = workspace.role_names();
        let is_actor_changed = widgets::row(ui, "Actor", |ui| {
            let fields = |ui: &mut Ui| {
                let width = if roles.is_empty() {
                    widgets::FILL
                } else {
                    ui.available_width() * 0.46
                };
                let is_changed = widgets::input(ui, "Actor", &mut actor, "system", width).changed();
                let role = dry_run
                    .role(workspace, action)
                    .unwrap_or_else(|| workspace.settings.default_role.clone());
                let options = roles
                    .iter()
                    .map(|role| (Some((*role).to_owned()), format!("as {role}")))
                    .chain([(None, NO_ROLE.into())]);
                let shown = role.map_or(NO_ROLE.into(), |role| format!("as {role}"));
                if let Some(role) = (!roles.is_empty())
                    .then(|| widgets::choose(ui, "Role", &shown, widgets::FILL, options))
                    .flatten()
                {
                    dry_run.role = Some(role);
                }
                is_changed
            };
            ui.horizontal(fields).inner
        });
        let is_object_changed = widgets::row(ui, "Object", |ui| {
            let machine = workspace
                .machines
                .get(&action.object_type)
                .filter(|_| action.to_param.is_some());
            let fields = |ui: &mut Ui| {
                let width = if machine.is_none() {
                    widgets::FILL
                } else {
                    ui.available_width() * 0.46
                };
                let is_changed = widgets::input(ui, "Object", &mut object, "", width).changed();
                let picked = machine.and_then(|machine| {
                    let state = self
                        .timeline
                        .sandbox
                        .state
                        .state_of(&object, &machine.prop)
                        .unwrap_or(&machine.initial);
                    widgets::choose(
                        ui,
                        "Object's state",
                        &format!("in {state}"),
                        widgets::FILL,
                        machine
                            .states
                            .iter()
                            .map(|state| (state, format!("in {state}"))),
                    )
                });
                if let Some(state) = picked {
                    let place = Placement {
                        object_type: action.object_type.clone(),
                        object_ref: object.clone(),
                        state: state.clone(),
                    };
                    self.timeline.push(Request::Place(place));
                }
                is_changed
            };
            ui.horizontal(fields).inner
        });
        if let Some(tenancy) = workspace
            .tenancy
            .as_ref()
            .filter(|tenancy| !tenancy.tenants.is_empty())
        {
            let shown = tenancy
                .tenant(dry_run.tenant.as_deref())
                .map_or("Unknown tenant", |tenant| &tenant.label);
            let options = tenancy
                .tenants
                .iter()
                .enumerate()
                .map(|(position, tenant)| {
                    ((position > 0).then(|| tenant.label.clone()), &tenant.label)
                });
            if let Some(tenant) = widgets::row(ui, "Tenant", |ui| {
                widgets::choose(ui, "Tenant", shown, widgets::FILL, options)
            }) {
                dry_run.tenant = tenant;
            }
        }
        dry_run.actor = Some(actor);
        if is_object_changed {
            dry_run.objects.insert(action.object_type.clone(), object);
        }
        is_actor_changed || is_object_changed
    }

    fn argument(
        &mut self,
        ui: &mut Ui,
        context: &ViewContext,
        action: &Action,
        param: &Param,
        is_first: bool,
    ) -> bool {
        let before = self
            .dry_run
            .typed(&context.workspace, &self.timeline, action, param);
        let mut typed = before.clone();
        let name = format!("Argument {}", param.name);
        let machine = context
            .workspace
            .machine(action)
            .filter(|_| action.to_param.as_ref() == Some(&param.name));
        let choices: Vec<&str> = match (param.kind, machine) {
            (Kind::Enum, _) => param.values.iter().map(String::as_str).collect(),
            (Kind::Boolean, _) => vec!["true", "false"],
            (_, machine) => machine
                .iter()
                .flat_map(|machine| &machine.states)
                .map(String::as_str)
                .collect(),
        };
        widgets::row(ui, &param.name, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let hint = format!(
                    "{}{}",
                    if param.required { "" } else { "optional " },
                    if param.kind == Kind::Date {
                        "YYYY-MM-DD"
                    } else {
                        param.kind.name()
                    }
                );
                let width = ui.available_width() - if choices.is_empty() { 0.0 } else { 40.0 };
                let id = context.id(&param.at).with("argument");
                let mut field = ui
                    .add(widgets::text_edit(&mut typed.text, id, &hint, width))
                    .accessible_name(&name);
                if !param.description.is_empty() {
                    field = field.on_hover_text(&param.description);
                }
                if is_first && std::mem::take(&mut self.dry_run.wants_focus) {
                    field.request_focus();
                    crate::app::context::select(ui.ctx(), id, 0..typed.text.chars().count());
                }
                let options = choices
                    .iter()
                    .map(|choice| (*choice, *choice))
                    .chain((!param.required).then_some(("", "Leave it out")));
                if let Some(choice) = (!choices.is_empty())
                    .then(|| {
                        widgets::choose(ui, &format!("Choose {}", param.name), "", 30.0, options)
                    })
                    .flatten()
                {
                    typed.text = choice.into();
                }
            });
            if typed.text != before.text {
                (typed.exact, typed.as_text) = (None, typed.as_text && !typed.text.is_empty());
            }
            reading(ui, param, &mut typed);
        });
        let is_changed = typed != before;
        if is_changed {
            self.dry_run
                .inputs
                .arguments
                .insert(param.name.clone(), typed);
        }
        is_changed
    }

    fn extras(&mut self, ui: &mut Ui) -> bool {
        let extras = &mut self.dry_run.inputs.extras;
        let before = extras.clone();
        let mut position = 0;
        extras.retain_mut(|(name, value)| {
            position += 1;
            let fields = |ui: &mut Ui| {
                let width = (ui.available_width() - 44.0) / 2.0;
                widgets::input(
                    ui,
                    &format!("Extra argument {position} name"),
                    name,
                    "name",
                    width,
                );
                widgets::input(
                    ui,
                    &format!("Extra argument {position} value"),
                    value,
                    "value",
                    width,
                );
                !widgets::icon_button(
                    ui,
                    Icon::X,
                    &format!("Remove extra argument {position}"),
                    Ok(()),
                )
            };
            ui.horizontal(fields).inner
        });
        let add = egui::Button::new(
            RichText::new("+ Undeclared argument")
                .font(theme::small())
                .color(palette(ui).faint),
        );
        if ui.add(add.frame_when_inactive(false).small()).clicked() {
            extras.push(Default::default());
        }
        *extras != before
    }
}

/// The argument as sent and as coerced, or its error with an example that would work.
fn reading(ui: &mut Ui, param: &Param, typed: &mut Typed) {
    let sent = typed.sent(param);
    match (param.coerce(sent.as_ref()), &sent) {
        (Ok(Some(coerced)), Some(sent)) => {
            let coerced = coerced
                .number()
                .filter(|number| !number.is_finite())
                .map_or_else(
                    || coerced.to_json().to_string(),
                    |number| number.to_string(),
                );
            let sent = sent.to_string();
            let text = if sent == coerced {
                format!("sent as {sent}")
            } else {
                format!("sent as {sent} → {coerced}")
            };
            widgets::line(
                ui,
                RichText::new(widgets::shortened(text, 400))
                    .font(theme::small())
                    .color(palette(ui).soft),
            );
        }
        (Err(error), _) => {
            let why = match &error {
                ArgumentError::Missing => "It is required".into(),
                ArgumentError::Invalid(why) | ArgumentError::Crash(why) => {
                    widgets::shortened(sentence(why), 160)
                }
            };
            let example =
                Some(param.example()).filter(|example| param.coerce(Some(example)).is_ok());
            let example = example.map_or(String::new(), |example| {
                format!(" Try {}", Typed::of(param, &example).text)
            });
            widgets::text(
                ui,
                RichText::new(format!("{why}.{example}"))
                    .font(theme::small())
                    .color(Tone::Bad.ink(ui)),
            );
        }
        _ => {}
    }
    let could_be_number =
        !typed.text.is_empty() && matches!(param.as_sent(&typed.text), Json::Number(_));
    if could_be_number
        || typed.as_text
        || typed.text.is_empty() && param.kind.is_free_text() && param.required
    {
        let label = RichText::new(if typed.text.is_empty() {
            "Send empty text"
        } else {
            "Send as text"
        })
        .font(theme::small());
        typed.as_text = widgets::checkbox(
            ui,
            label,
            &format!("Send {} as text", param.name),
            typed.as_text,
        )
        .unwrap_or(typed.as_text);
    }
}
