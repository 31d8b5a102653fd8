//! A sequence of calls in words, which can be played in the sandbox one call at a time.

use egui::{RichText, Ui};

use super::request::describe;
use crate::app::context::{Intent, ViewContext};
use crate::app::theme::{self, Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::condition::call_words;
use crate::engine::sandbox::{Placement, Request, Run};
use crate::report::steps::move_words;
use crate::service::Witness;

pub struct Steps<'a> {
    requests: Vec<Request>,
    /// One for each call, if it is known how they went.
    runs: &'a [Run],
}

impl<'a> Steps<'a> {
    /// `start` puts the object where the calls begin.
    pub fn of_witness(witness: &'a Witness, start: Option<Placement>) -> Self {
        let start = start.map(Request::Place);
        Self {
            requests: start.into_iter().chain(witness.requests()).collect(),
            runs: &witness.runs[0],
        }
    }

    /// `name` tells these buttons from those of other sequences, for a screen reader.
    pub fn show(&self, ui: &mut Ui, context: &ViewContext, name: &str) {
        let calls = self.call_positions();
        let playing = self.playing(context);
        let current = calls.iter().position(|at| Some(*at) == playing);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (number, position) in calls.iter().enumerate() {
                self.line(ui, number, *position, current == Some(number));
            }
            if let Some(number) = controls(ui, name, current, calls.len()) {
                context.emit(Intent::Load(self.requests[..=calls[number]].to_vec()));
            }
        });
    }

    fn call_positions(&self) -> Vec<usize> {
        (0..self.requests.len())
            .filter(|position| self.requests[*position].call().is_some())
            .collect()
    }

    /// The position of the call that the dry run was given.
    fn playing(&self, context: &ViewContext) -> Option<usize> {
        let applied = context.timeline.applied();
        let next = self.requests.strip_prefix(applied)?.first()?.call()?;
        let shown = &context.dry_run.result()?.call;
        let is_same = (&shown.action, shown.actor(), &shown.object_ref, &shown.args)
            == (&next.action, next.actor(), &next.object_ref, &next.args);
        is_same.then_some(applied.len())
    }

    fn line(&self, ui: &mut Ui, number: usize, position: usize, is_current: bool) {
        let (request, run) = (&self.requests[position], self.runs.get(number));
        let words = run.map_or_else(|| describe_with_actor(request), call_words);
        let frame = egui::Frame::new()
            .corner_radius(theme::RADIUS)
            .inner_margin(egui::Margin::symmetric(6, 3));
        let frame = match is_current {
            true => frame.fill(Tone::Accent.wash(ui)),
            false => frame,
        };
        frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().interact_size.y = 16.0;
            ui.horizontal_top(|ui| {
                let number = RichText::new(format!("{}.", number + 1)).color(palette(ui).soft);
                ui.add_sized([14.0, 16.0], egui::Label::new(number));
                ui.vertical(|ui| {
                    widgets::text(ui, widgets::shortened(words, 400));
                    run.into_iter().for_each(|run| outcome(ui, run));
                });
            });
        });
    }
}

pub fn describe_with_actor(request: &Request) -> String {
    match request.call() {
        Some(call) => format!("{}: {}", call.actor(), describe(request)),
        None => describe(request),
    }
}

fn outcome(ui: &mut Ui, run: &Run) {
    let (tone, icon, word) = widgets::verdict_look(run.verdict(), run.is_exact());
    let words = move_words(run).map_or(word.into(), |moved| format!("{word}, {moved}"));
    let words = RichText::new(words).color(tone.ink(ui));
    widgets::note(ui, tone, icon, words);
}

/// Gives the number of the call to go to.
fn controls(ui: &mut Ui, name: &str, current: Option<usize>, count: usize) -> Option<usize> {
    let Some(current) = current.filter(|_| count > 1) else {
        let label = match count {
            0 => return None,
            1 => "Show it in the dry run",
            _ => "Play step by step",
        };
        return widgets::quiet_named(ui, Icon::Play, label, &format!("Play {name}")).then_some(0);
    };
    let buttons = |ui: &mut Ui| {
        let has_earlier = widgets::enabled_if(current > 0, "This is the first call.");
        let has_later = widgets::enabled_if(current + 1 < count, "This is the last call.");
        let back = widgets::button(ui, "Back", has_earlier).then(|| current - 1);
        let next = widgets::button(ui, "Next", has_later).then_some(current + 1);
        let place = format!("Call {} of {count} is in the dry run.", current + 1);
        widgets::line(ui, RichText::new(place).color(palette(ui).soft));
        back.or(next)
    };
    ui.add_space(2.0);
    ui.horizontal(buttons).inner
}
