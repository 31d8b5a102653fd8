//! The steps from an empty workspace to a first policy. Each ticks itself, and leads to where it is done.

use egui::{RichText, Ui};

use crate::app::context::{Command, Intent, ViewContext};
use crate::app::theme::{Tone, palette};
use crate::app::widgets::{self, Icon, Tile};
use crate::document::DocKind;

const ALL_DONE: &str = "That is a first policy. Problems, below, lists what still needs a look.";

struct Step {
    title: &'static str,
    about: &'static str,
    is_done: bool,
    /// None while the view that it leads to is missing.
    command: Option<Command>,
}

fn steps(context: &ViewContext) -> [Step; 6] {
    let workspace = context.workspace;
    let has_any = |kind: DocKind, list| {
        let list = context.documents().get(&kind.key(list));
        list.is_some_and(|list| !list.items().is_empty())
    };
    let step = |title, about, is_done, command: Option<Command>| Step {
        title,
        about,
        is_done,
        command,
    };
    [
        step(
            "Add an action",
            "An action is something that people do, such as SubmitClaim.",
            has_any(DocKind::Actions, "actions"),
            Some(Command::NewAction),
        ),
        step(
            "Give it a param",
            "A param is a detail that they fill in, such as the claim's total.",
            workspace
                .catalog
                .actions
                .values()
                .any(|it| !it.params.is_empty()),
            Some(Command::AddParam),
        ),
        step(
            "Write a rule",
            "A rule flags or rejects some calls, such as those over $500.",
            workspace
                .policy
                .as_ref()
                .is_some_and(|it| !it.rules.is_empty()),
            Some(Command::NewRule),
        ),
        step(
            "Keep a scenario",
            "Try a call in the dry run and keep it. It is checked again after every edit.",
            has_any(DocKind::Scenarios, "scenarios"),
            Some(Command::SaveScenario),
        ),
        step(
            "State a guarantee",
            "Say what must never happen, and Gatewright proves it or shows how it can.",
            has_any(DocKind::Guarantees, "guarantees"),
            context.view_of(DocKind::Guarantees).map(Command::Go),
        ),
        step(
            "Save to a folder",
            "The folder is what you share, review and deploy.",
            context.session.location.is_some() && context.saved[DocKind::Actions].exists(),
            Some(Command::Save),
        ),
    ]
}

impl Step {
    fn take(&self, context: &ViewContext) {
        match self
            .command
            .map(|command| (command, context.enabled(command)))
        {
            Some((command, Ok(()))) => context.emit(command),
            Some((_, Err(why))) => context.notify(Tone::Neutral, why),
            None => {}
        }
    }

    fn look(&self, is_next: bool) -> (Icon, Tone) {
        match (self.is_done, is_next) {
            (true, _) => (Icon::CircleCheck, Tone::Good),
            (_, true) => (Icon::CircleArrowRight, Tone::Accent),
            _ => (Icon::Circle, Tone::Neutral),
        }
    }

    /// For a screen reader, which cannot see the tick.
    fn name(&self) -> String {
        format!(
            "{}: {}",
            if self.is_done { "Done" } else { "To do" },
            self.title
        )
    }
}

/// In the place of the action's form, while there is no action.
pub fn show_page(ui: &mut Ui, context: &ViewContext) {
    let about =
        "Six steps lead to a policy that is tried and proved. Each ticks itself when it is done.";
    widgets::title(ui, "Your first policy", about, |_| {});
    let steps = steps(context);
    let next = steps.iter().position(|step| !step.is_done);
    widgets::page(ui, "checklist", |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, step) in steps.iter().enumerate() {
            let (icon, tone) = step.look(next == Some(index));
            let tile = Tile {
                icon,
                tone,
                title: step.title,
                about: step.about,
                key: "",
            };
            let response = tile.show(ui).accessible_name(step.name());
            if next == Some(index) && widgets::is_first_sight(ui, response.id) {
                response.request_focus();
            }
            if response.clicked() {
                step.take(context);
            }
        }
    });
}

/// Above whichever view is open.
pub fn show_strip(ui: &mut Ui, context: &ViewContext) {
    let steps = steps(context);
    let next = steps.iter().position(|step| !step.is_done);
    let done = steps.iter().filter(|step| step.is_done).count();
    widgets::card(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 0.0);
        let hide = |ui: &mut Ui| {
            if widgets::icon_button(ui, Icon::X, "Hide the checklist", Ok(())) {
                context.emit(Intent::HideChecklist);
            }
        };
        widgets::sides(ui, hide, |ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            ui.label(widgets::strong(format!("{done} of {} done", steps.len())));
            let about = next.map_or(ALL_DONE, |next| steps[next].about);
            widgets::line(ui, RichText::new(about).color(palette(ui).soft));
        });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            for (index, step) in steps.iter().enumerate() {
                let (icon, tone) = step.look(next == Some(index));
                let ink = if step.is_done {
                    palette(ui).faint
                } else {
                    tone.ink(ui)
                };
                let label = (
                    widgets::glyph(icon, tone.ink(ui)),
                    RichText::new(step.title).color(ink),
                );
                let button = egui::Button::new(label)
                    .frame_when_inactive(false)
                    .wrap_mode(egui::TextWrapMode::Extend);
                if ui
                    .add(button)
                    .accessible_name(step.name())
                    .on_hover_text(step.about)
                    .clicked()
                {
                    step.take(context);
                }
            }
        });
    });
    ui.add_space(4.0);
}
