//! The selected row: why it got its verdict, and the way to the dry run or a scenario.

use egui::Ui;

use super::table::look;
use crate::app::context::{Intent, Question, ViewContext};
use crate::app::jobs::Latest;
use crate::app::state::stamp::ComparedStamp;
use crate::app::tasks::batch::new_sandbox;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::report::batch::BatchTrialWords;
use crate::report::batch::BatchWords;
use crate::report::batch::RowVerdictWords;
use crate::service::batch::{Comparison, OpenedRow, RowVerdict, open_row};

const MOST_DOUBTS: usize = 3;

#[derive(Default)]
pub struct RowCard {
    pub row: Option<usize>,
    opened: Latest<(ComparedStamp, usize), Option<OpenedRow>>,
}

impl RowCard {
    /// Finding the earlier rows that matter means a pass over the whole batch.
    pub fn update(&mut self, ctx: &egui::Context, stamp: ComparedStamp, comparison: &Comparison) {
        let Some(row) = self.row else { return };
        self.opened.want(ctx, (stamp, row), || {
            let comparison = comparison.clone();
            move |_| Ok(open_row(&comparison, row, &new_sandbox()))
        });
    }

    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext, comparison: &Comparison) {
        let (Some(&(_, row)), Some(Some(opened))) = (self.opened.key(), self.opened.value()) else {
            return;
        };
        let batch = &comparison.batch;
        let title = format!("{}: {}", batch.row_name(row), batch.row_words(row));
        widgets::card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            let close = |ui: &mut Ui| {
                if widgets::icon_button(ui, Icon::X, "Close the row", Ok(())) {
                    self.row = None;
                }
            };
            widgets::sides(ui, close, |ui| {
                _ = widgets::line(ui, widgets::strong(&title))
            });
            let arguments = widgets::shortened(batch.arguments_text(row), 600);
            if !arguments.is_empty() {
                widgets::line(ui, arguments.replace(char::is_control, " "));
            }
            if let Some(verdict) = comparison.now.rows.get(row) {
                explain(ui, verdict, opened, comparison);
            }
            ui.horizontal_wrapped(|ui| buttons(ui, context, opened, batch.row_words(row)));
        });
    }
}

fn explain(ui: &mut Ui, verdict: &RowVerdict, opened: &OpenedRow, comparison: &Comparison) {
    let ((tone, icon), trial) = (look(verdict.standing()), &opened.trial);
    let is_same = trial.summary.standing() == verdict.standing();
    let reason = if is_same {
        trial.reason(&comparison.now.scoring)
    } else {
        String::new()
    };
    widgets::note(
        ui,
        tone,
        icon,
        widgets::shortened(verdict.sentence(&reason), 240),
    );
    for doubt in trial.doubts().take(MOST_DOUBTS) {
        let doubt = widgets::shortened(doubt.into(), 240);
        widgets::note(ui, Tone::Warning, Icon::TriangleAlert, doubt);
    }
    if !opened.is_faithful && !opened.requests.is_empty() {
        let why = match comparison.batch.history() {
            Some(_) => {
                "The dry run gives another verdict, since it also checks roles, lifecycles and tenants."
            }
            None => {
                "The dry run gives another verdict, since this one rests on more earlier rows than it takes."
            }
        };
        widgets::hint(ui, why);
    }
}

fn buttons(ui: &mut Ui, context: &ViewContext, opened: &OpenedRow, name: String) {
    let is_call = widgets::enabled_if(
        !opened.requests.is_empty(),
        "This row could not be made into a call.",
    );
    if widgets::primary(ui, "Open in the dry run", is_call) {
        context.emit(Intent::Load(opened.requests.clone()));
    }
    if widgets::button(ui, "Make it a scenario…", is_call) {
        let requests = opened.requests.clone();
        context.emit(Question::SaveScenario { name, requests });
    }
}
