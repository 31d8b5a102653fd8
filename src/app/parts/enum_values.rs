//! The values of a Choice. Enter or a comma adds one, and a pasted list adds all.

use egui::{Event, Key, Ui, vec2};
use indexmap::IndexSet;

use crate::app::context::ViewContext;
use crate::app::theme::{self, ROW};
use crate::app::widgets::{self, Icon};
use crate::authoring::{Change, rename, trimmed_name};
use crate::document::{Documents, Edit, Node, Pointer};

const ADDER_WIDTH: f32 = 92.0;

/// `name` is what a screen reader calls each.
pub fn show(ui: &mut Ui, context: &ViewContext, owner: &Pointer, param: &Pointer, name: &str) {
    let list = param.key("enum_values");
    let most = (ui.available_width() - ROW).max(ROW);
    let is_sought = context
        .reveal
        .borrow_mut()
        .take_if(|it| *it == list)
        .is_some();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 4.0);
        let mut wants_next = is_sought;
        for (index, (at, node)) in context.documents().items(&list).into_iter().enumerate() {
            let name = format!("{name} {}", index + 1);
            let text = widgets::text_width(ui, node.as_str().unwrap_or_default(), theme::body());
            let width = (text + 16.0).max(36.0).min(most);
            ui.allocate_ui(vec2(width + ROW + 2.0, ROW), |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                let owner = owner.clone();
                let param = param.clone();
                let field = context.field(&at, &name).width(width);
                wants_next |= widgets::was_entered(&field.custom(ui, move |workspace, value| {
                    rename::enum_value(workspace, &owner, &param, index, value)
                }));
                if widgets::icon_button(ui, Icon::X, &format!("Remove {name}"), Ok(())) {
                    context.edit([Edit::Remove(at)]);
                }
            });
        }
        ui.allocate_ui(vec2(ADDER_WIDTH, ROW), |ui| {
            adder(ui, context, param, name, wants_next)
        });
    });
}

/// The empty field at the end. What is in it when it is left is added too.
fn adder(ui: &mut Ui, context: &ViewContext, param: &Pointer, name: &str, wants_focus: bool) {
    let list = &param.key("enum_values");
    let id = context.id(list).with("next");
    let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.input_mut(|input| input.events.iter_mut().for_each(end_with_comma));
    }
    let field = widgets::text_edit(&mut text, id, "Add a value", ADDER_WIDTH);
    let response = ui.add(field).accessible_name(format!("Add {name}"));
    if wants_focus {
        response.request_focus();
    }
    let end = if ui.memory(|memory| memory.has_focus(id)) {
        text.rfind(',').map_or(0, |comma| comma + 1)
    } else {
        text.len()
    };
    let finished: String = text.drain(..end).collect();
    let edits = additions(context.documents(), list, &finished);
    if !edits.is_empty() {
        context.edit(edits);
    }
    if text.is_empty() {
        return ui.data_mut(|data| data.remove::<String>(id));
    }
    ui.data_mut(|data| data.insert_temp(id, text.clone()));
    let list = list.clone();
    let param = param.clone();
    let node = context.documents().get(&param).map(Node::id);
    context.hold_edit(id, move |workspace| {
        let documents = &workspace.documents;
        // The field also leaves the screen when its param is deleted, and another may then stand in its place.
        if documents.get(&param).map(Node::id) != node {
            return Change::default();
        }
        additions(documents, &list, &text).into()
    });
}

fn additions(documents: &Documents, list: &Pointer, typed: &str) -> Vec<Edit> {
    let items = documents.items(list);
    let is_new = |value: &String| items.iter().all(|(_, it)| it.as_str() != Some(value));
    let values = typed.split(',').map(trimmed_name);
    let values: IndexSet<String> = values.filter(|it| !it.is_empty() && is_new(it)).collect();
    let edits = values.into_iter().map(|it| Edit::push(list.clone(), it));
    edits.collect()
}

/// Enter, and the line ends and tabs of a pasted list, end a value as a comma does.
fn end_with_comma(event: &mut Event) {
    match event {
        Event::Key {
            key: Key::Enter,
            pressed: true,
            ..
        } => *event = Event::Text(",".into()),
        Event::Paste(text) if text.contains(['\n', '\r', '\t', ',', ';']) => {
            *text = text.replace(['\n', '\r', '\t', ';'], ",") + ","
        }
        _ => {}
    }
}
