//! Offers to rewrite a rule that names params, which the server refuses, so that it does what it reads as.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::jobs::Latest;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::condition::Column;
use crate::service::Translation;

#[derive(Default)]
pub struct Translations(Latest<u64, Vec<Translation>>);

impl Translations {
    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        if !context.workspace.is_refused() {
            return;
        }
        self.0.want(ui.ctx(), context.stamp.draft, || {
            let snapshot = context.snapshot.clone();
            move |_| Ok(snapshot.translations())
        });
        // An earlier draft's edits would undo what was typed since.
        let is_current = self.0.key() == Some(&context.stamp.draft);
        widgets::some_of(
            ui,
            "translations",
            3,
            self.0.value().into_iter().flatten(),
            |ui, it| {
                if widgets::washed(ui, Tone::Accent, |ui| offer(ui, it)) && is_current {
                    context.edit(it.change.clone());
                }
            },
        );
    }
}

/// Gives whether it is taken.
fn offer(ui: &mut Ui, translation: &Translation) -> bool {
    let rule = &translation.rule;
    ui.spacing_mut().item_spacing.y = 2.0;
    widgets::soft(
        ui,
        format!("Rules cannot name params, but '{rule}' can be rewritten to say:"),
    );
    widgets::some_of(ui, "actions", 3, &translation.rows, |ui, (action, row)| {
        let sentence = row.sentence(&Column::all(action), false);
        widgets::text(ui, widgets::strong(format!("{}: {sentence}.", action.name)));
    });
    widgets::quiet_named(ui, Icon::Wrench, "Rewrite it", &format!("Rewrite {rule}"))
}
