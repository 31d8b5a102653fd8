//! "Make it hold": the rules that would keep a guarantee and all that they change, or why no rule can.

use egui::Ui;

use super::controls::{Pressed, buttons, confirm_or_cancel, header, scrolling};
use super::dialog::{Dialog, WIDE};
use crate::app::context::ViewContext;
use crate::app::jobs::Latest;
use crate::app::parts::blocks::show_blocks;
use crate::app::parts::first_step::show_skippable;
use crate::app::state::stamp::Stamp;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::authoring::enforce::Unenforceable;
use crate::authoring::first_step::SkippableStep;
use crate::report::diff::Layout;
use crate::report::enforce::AttemptWords;
use crate::report::enforce::new_rule_lines;
use crate::service::{Enforcement, Guarantee};

pub struct EnforceDialog {
    guarantee: Guarantee,
    enforcement: Latest<Stamp, Enforcement>,
}

impl EnforceDialog {
    pub fn new(guarantee: Guarantee) -> Self {
        Self {
            guarantee,
            enforcement: Latest::default(),
        }
    }
}

impl Dialog for EnforceDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        header(
            ui,
            "Make it hold",
            &self.guarantee.sentence(context.workspace),
        );
        self.enforcement.want(ui.ctx(), context.stamp, || {
            let (snapshot, guarantee) = (context.snapshot.clone(), self.guarantee.clone());
            move |progress| Ok(snapshot.enforce(&[guarantee], progress))
        });
        let is_current = self.enforcement.key() == Some(&context.stamp);
        let Some(found) = self.enforcement.value().filter(|_| is_current) else {
            match self.enforcement.error() {
                Some(why) => widgets::alert(ui, Tone::Bad, &why.to_string()),
                None => widgets::busy(ui, "Writing rules and proving them", (0, 0)),
            }
            return confirm_or_cancel(ui, "Apply", Err("There is nothing to apply yet.")).is_some();
        };
        scrolling(ui, |ui| describe(ui, context, found));
        if found.edits.is_empty() {
            let is_taken = offer_a_way_out(ui, context, &self.guarantee, found);
            return buttons(ui, ((), "Close"), Ok(()), &[]).is_some() || is_taken;
        }
        let pressed = confirm_or_cancel(ui, "Apply", Ok(()));
        if pressed == Some(Pressed::Confirm) {
            context.edit(found.edits.clone());
        }
        pressed.is_some()
    }

    fn width(&self) -> f32 {
        WIDE
    }
}

/// Offers the edit that can do what no rule can. Gives whether the author took it.
fn offer_a_way_out(
    ui: &mut Ui,
    context: &ViewContext,
    guarantee: &Guarantee,
    found: &Enforcement,
) -> bool {
    let workspace = context.workspace;
    match found.attempts.first().and_then(|it| it.obstacle.as_ref()) {
        Some(Unenforceable::NeedsHistory) => {
            let required =
                (guarantee.unless_after.iter()).flat_map(|it| it.actions.iter().flatten());
            let mut steps = required.filter_map(|name| {
                SkippableStep::of(workspace, &workspace.action(name)?.object_type)
                    .filter(|it| it.action.name == *name)
            });
            (steps.next()).is_some_and(|step| show_skippable(ui, context, &step))
        }
        _ => false,
    }
}

fn describe(ui: &mut Ui, context: &ViewContext, found: &Enforcement) {
    for attempt in &found.attempts {
        let (tone, message) = match (attempt.reason(), found.edits.is_empty()) {
            (Some(why), true) => (
                Tone::Warning,
                format!("No new rule can make it hold. {why}"),
            ),
            (Some(why), false) => (
                Tone::Warning,
                format!("Even with these edits it is not proved. {why}"),
            ),
            (None, true) => (Tone::Good, "It holds already.".into()),
            (None, false) => (Tone::Good, "With these edits, it is proved to hold.".into()),
        };
        widgets::alert(ui, tone, &message);
        for line in attempt
            .rules
            .iter()
            .flat_map(|it| new_rule_lines(it, context.workspace))
        {
            widgets::note(ui, Tone::Accent, Icon::Plus, line);
        }
    }
    if !found.edits.is_empty() {
        let layout = Layout::of(&found.diff);
        show_blocks(ui, context, &layout.blocks());
    }
}
