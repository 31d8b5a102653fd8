//! A planned pull or push, put to the user before it is carried out.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::parts::comparison::show_comparison;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::remote::push::Push;
use crate::remote::{Pull, names};

pub enum Answer {
    GoAhead,
    Cancel,
}

pub fn ask_to_overwrite(ui: &mut Ui, pull: &Pull) -> Option<Answer> {
    widgets::alert(
        ui,
        Tone::Warning,
        &format!(
            "Pulling overwrites your own edits to {}, on disk too. Undo cannot bring them back.",
            names(&pull.overwritten)
        ),
    );
    ui.horizontal(|ui| {
        let overwrite =
            widgets::button(ui, "Overwrite my edits", Ok(())).then_some(Answer::GoAhead);
        let keep = widgets::button(ui, "Keep my edits", Ok(())).then_some(Answer::Cancel);
        overwrite.or(keep)
    })
    .inner
}

pub fn ask_to_send(ui: &mut Ui, context: &ViewContext, push: &Push) -> Option<Answer> {
    let refusal = push.refusal.as_ref().map(ToString::to_string);
    if push.changed.is_empty() && refusal.is_none() {
        widgets::alert(
            ui,
            Tone::Good,
            "There is nothing to send: the server already matches.",
        );
        return None;
    }
    if let Some(refusal) = &refusal {
        widgets::alert(ui, Tone::Bad, refusal);
    }
    for warning in &push.warnings {
        widgets::alert(ui, Tone::Warning, &warning.to_string());
    }
    widgets::some_of(ui, "push findings", 10, &push.findings, |ui, finding| {
        widgets::note(
            ui,
            finding.severity.into(),
            widgets::severity_icon(finding.severity),
            finding.message(),
        );
    });
    if !push.result.is_refused() {
        show_comparison(ui, context, &push.comparison);
    }
    ui.horizontal(|ui| {
        let label = format!("Send {}", names(&push.changed));
        let send = widgets::primary(ui, &label, refusal.as_deref().map_or(Ok(()), Err))
            .then_some(Answer::GoAhead);
        let cancel = widgets::quiet(ui, Icon::X, "Cancel").then_some(Answer::Cancel);
        send.or(cancel)
    })
    .inner
}
