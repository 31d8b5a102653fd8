//! The editor for typed params, which actions share with object and link types.

use egui::Ui;
use serde_json::json;

use crate::app::context::ViewContext;
use crate::app::widgets::{self, Icon};
use crate::authoring::rename;
use crate::document::{Documents, Edit, Json, Node, Pointer, Step};
use crate::engine::coerce::Kind;
use crate::words::unused_name;

pub fn new_param(documents: &Documents, list: &Pointer) -> Json {
    let name = unused_name("value", "", |name| {
        documents
            .items(list)
            .iter()
            .any(|(_, param)| param.text("name") == name)
    });
    json!({"name": name, "kind": "string"})
}

/// `noun` starts each field's accessible name.
pub fn list(ui: &mut Ui, context: &ViewContext, owner: &Pointer, key: &'static str, noun: &str) {
    let list = owner.key(key);
    let items = context.documents().items(&list);
    context.problems(ui, &list);
    if items.is_empty() {
        widgets::hint(ui, "None yet.");
    }
    for (index, (at, node)) in items.iter().enumerate() {
        let editor = ParamEditor {
            context,
            at,
            node,
            label: format!("{noun} {}", index + 1),
        };
        ui.push_id(node.id(), |ui| {
            widgets::card(ui, |ui| {
                ui.horizontal(|ui| {
                    editor.name_and_kind(ui, owner);
                    editor.buttons(ui, &list, index, items.len());
                });
                editor.constraints(ui);
                editor.enum_values(ui, owner);
                context.problems_of(
                    ui,
                    at,
                    &[
                        "name",
                        "kind",
                        "required",
                        "minimum",
                        "maximum",
                        "description",
                    ],
                );
                context.problems(ui, at);
            });
        });
    }
}

struct ParamEditor<'a> {
    context: &'a ViewContext<'a>,
    at: &'a Pointer,
    node: &'a Node,
    label: String,
}

impl ParamEditor<'_> {
    fn kind(&self) -> Kind {
        Kind::named(&self.node.text("kind").to_lowercase()).unwrap_or(Kind::String)
    }

    fn name_and_kind(&self, ui: &mut Ui, owner: &Pointer) {
        let Self {
            context,
            at,
            node,
            label,
        } = self;
        let (owner, place) = (owner.clone(), (*at).clone());
        let name = context
            .field(&at.key("name"), format!("{label} name"))
            .hint("name")
            .width((ui.available_width() - 190.0).max(50.0));
        name.custom(ui, move |workspace, name| {
            rename::param(workspace, &owner, &place, name)
        });
        let shown = node.get("kind").and_then(Node::as_str).unwrap_or("string");
        let Some(kind) = widgets::choose(
            ui,
            &format!("{label} kind"),
            shown,
            96.0,
            Kind::ALL.map(|kind| (kind, kind.name())),
        ) else {
            return;
        };
        // What the new kind cannot use would make every value fail.
        let mut edits = vec![Edit::set(at.key("kind"), kind.name())];
        edits.extend(
            ["minimum", "maximum"]
                .map(|key| Edit::Remove(at.key(key)))
                .into_iter()
                .filter(|_| !kind.is_numeric()),
        );
        edits.extend((kind != Kind::Enum).then(|| Edit::Remove(at.key("enum_values"))));
        context.edit(edits);
    }

    /// Moves or removes the param, which is at `index` among the list's `count`.
    fn buttons(&self, ui: &mut Ui, list: &Pointer, index: usize, count: usize) {
        let Self {
            context, at, label, ..
        } = self;
        let move_to = |to: usize| {
            context.edit([Edit::Move {
                list: list.clone(),
                from: index,
                to,
            }])
        };
        let can_rise = widgets::enabled_if(index > 0, "It is the first.");
        let can_sink = widgets::enabled_if(index + 1 < count, "It is the last.");
        ui.spacing_mut().item_spacing.x = 0.0;
        if widgets::icon_button(ui, Icon::ArrowUp, &format!("Move {label} up"), can_rise) {
            move_to(index - 1);
        }
        if widgets::icon_button(ui, Icon::ArrowDown, &format!("Move {label} down"), can_sink) {
            move_to(index + 1);
        }
        if widgets::icon_button(ui, Icon::Trash2, &format!("Remove {label}"), Ok(())) {
            context.edit([Edit::Remove((*at).clone())]);
        }
    }

    fn constraints(&self, ui: &mut Ui) {
        let Self {
            context,
            at,
            node,
            label,
        } = self;
        let kind = self.kind();
        let has_range = kind.is_numeric()
            || ["minimum", "maximum"]
                .iter()
                .any(|key| node.get(key).is_some_and(|limit| !limit.is_null()));
        ui.horizontal_wrapped(|ui| {
            context.flag(
                ui,
                &at.key("required"),
                "Required",
                &format!("{label} required"),
                false,
            );
            for (key, word) in [("minimum", "from"), ("maximum", "to")]
                .into_iter()
                .filter(|_| has_range)
            {
                ui.allocate_ui(
                    egui::vec2(if key == "maximum" { 108.0 } else { 124.0 }, 24.0),
                    |ui| {
                        ui.label(egui::RichText::new(word).weak());
                        context
                            .field(&at.key(key), format!("{label} {key}"))
                            .hint("no limit")
                            .width(84.0)
                            .number(ui, kind);
                    },
                );
            }
            if ui.available_size_before_wrap().x < 130.0 {
                ui.end_row();
            }
            context
                .field(&at.key("description"), format!("{label} description"))
                .hint("Description")
                .prose()
                .width(ui.available_size_before_wrap().x - 2.0)
                .text(ui);
        });
    }

    fn enum_values(&self, ui: &mut Ui, owner: &Pointer) {
        if self.kind() != Kind::Enum {
            return;
        }
        let (owner, param) = (owner.clone(), self.at.clone());
        self.context.chips_with(
            ui,
            &self.at.key("enum_values"),
            &format!("{} value", self.label),
            "value",
            move |workspace, at, value| match at.steps.last() {
                Some(Step::Index(index)) => {
                    rename::enum_value(workspace, &owner, &param, *index, value)
                }
                _ => [Edit::set(at.clone(), value)].into(),
            },
        );
    }
}
