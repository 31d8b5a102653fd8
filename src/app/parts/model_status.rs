//! Which similarity model scored, with a way to get one.

use egui::Ui;

use crate::app::context::{Command, ModelIntent, ViewContext};
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};

/// `place` tells these buttons from the same ones elsewhere.
pub fn model_status(ui: &mut Ui, context: &ViewContext, place: &str) {
    widgets::hint(ui, context.model.summary(context.workspace));
    for why in context.model.failures() {
        widgets::alert(ui, Tone::Bad, &why.to_string());
    }
    if let Some(progress) = context.model.download_progress() {
        return download(ui, context, progress, place);
    }
    ui.horizontal_wrapped(|ui| {
        let name = format!("Download the model{place}");
        if !context.model.is_loaded()
            && widgets::quiet_named(ui, Icon::Download, "Download the model", &name)
        {
            context.emit(ModelIntent::Download);
        }
        let name = format!("Use a model folder{place}");
        if widgets::quiet_named(ui, Icon::FolderOpen, "Use a folder…", &name) {
            context.emit(Command::ChooseModel);
        }
    });
}

fn download(ui: &mut Ui, context: &ViewContext, (done, total): (usize, usize), place: &str) {
    let sizes = format!("{:.1} of {:.1} MB", done as f64 / 1e6, total as f64 / 1e6);
    ui.add(
        egui::ProgressBar::new(done as f32 / total.max(1) as f32).text(if total == 0 {
            "Asking for its size…"
        } else {
            &sizes
        }),
    )
    .accessible_name("Download progress");
    if widgets::quiet_named(
        ui,
        Icon::X,
        "Cancel the download",
        &format!("Cancel the download{place}"),
    ) {
        context.emit(ModelIntent::CancelDownload);
    }
    ui.ctx().request_repaint_after_secs(0.1);
}
