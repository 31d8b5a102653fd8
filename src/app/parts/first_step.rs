//! The warning that a lifecycle lets objects skip the action that makes them.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::authoring::first_step::SkippableStep;

/// Gives whether it was mended.
pub fn show_skippable(ui: &mut Ui, context: &ViewContext, step: &SkippableStep) -> bool {
    let name = &step.action.name;
    let object = &step.action.object_type;
    let mut is_mended = false;
    widgets::with_icon(ui, Tone::Warning, Icon::TriangleAlert, |ui| {
        widgets::text(
            ui,
            format!(
                "Every {object} starts in {}, so it can move on even if {name} was rejected or never called.",
                step.machine.initial
            ),
        );
        is_mended = widgets::quiet(ui, Icon::Wrench, &format!("Require {name} first"));
    });
    if is_mended {
        context.edit(step.require(context.workspace));
    }
    is_mended
}
