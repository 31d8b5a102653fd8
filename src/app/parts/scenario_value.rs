//! Under a required param that saved scenarios leave out: asks once for the value that they should all send.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::theme::Tone;
use crate::app::widgets;
use crate::authoring::{Change, scenarios};
use crate::condition::value_words;
use crate::document::{Json, Pointer};
use crate::words::count_of;

/// `owner` is the action that has the param at `at`.
pub fn show(ui: &mut Ui, context: &ViewContext, owner: &Pointer, at: &Pointer) {
    let Some(action) = context.workspace.actions().find(|it| it.at == *owner) else {
        return;
    };
    let Some(param) = action.params.iter().find(|it| it.at == *at) else {
        return;
    };
    let calls = scenarios::calls_lacking(context.workspace, &action.name, param);
    if calls.is_empty() {
        return;
    }
    let id = context.id(at).with(("scenario value", param.kind));
    let example = || match param.example() {
        Json::String(text) => text,
        other => value_words(&other, param.kind),
    };
    let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_else(example);
    let count = count_of(calls.len(), "call");
    widgets::washed(ui, Tone::Warning, |ui| {
        widgets::text(
            ui,
            format!(
                "{} is missing from {count} in saved scenarios. What should they send?",
                param.name
            ),
        );
        ui.horizontal(|ui| {
            let field = widgets::input(
                ui,
                &format!("Value of {} in scenarios", param.name),
                &mut text,
                "",
                160.0,
            );
            if field.changed() {
                ui.data_mut(|data| data.insert_temp(id, text.clone()));
            }
            let value = param.as_sent(text.trim());
            let complaint = param
                .coerce(Some(&value))
                .err()
                .map(|it| param.describe(&it));
            let enabled = complaint.as_deref().map_or(Ok(()), Err);
            if widgets::button(ui, "Send this value", enabled)
                || widgets::was_entered(&field) && enabled.is_ok()
            {
                context.edit(Change {
                    edits: calls
                        .iter()
                        .map(|it| it.send(&param.name, &value))
                        .collect(),
                    remark: Some(format!(
                        "Added {} to {count} in saved scenarios.",
                        param.name
                    )),
                });
            }
        });
    });
}
