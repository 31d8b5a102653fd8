//! The rows and their money, by verdict, by change and by rule.

use egui::{Align, Layout, RichText, Ui, vec2};

use super::table::standing;
use crate::app::theme::{ROW, Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::report::batch::TallyWords;
use crate::report::batch::{NO_ACTION, WHAT_IS_STORED, number, remarks};
use crate::service::batch::{Listing, Query, Show, Standing, Tally};

const VERDICT_WIDTH: f32 = 116.0;

/// Gives whether the user asked for the rows behind a line.
pub fn show(ui: &mut Ui, listing: &Listing, query: &mut Query) -> bool {
    let batch = &listing.comparison.batch;
    let totals = &listing.totals;
    let mut asked = None;
    section(ui, "By verdict", |ui| {
        for (verdict, tally) in &totals.by_standing {
            line(ui, tally, |ui| standing(ui, *verdict));
        }
        line(ui, &totals.all, |ui| {
            _ = ui.label(widgets::strong("In all"))
        });
    });
    if !totals.changes.is_empty() {
        section(ui, "Changed by the draft", |ui| {
            for ((before, now), tally) in &totals.changes {
                line(ui, tally, |ui| {
                    standing(ui, *before);
                    widgets::icon(ui, Icon::ArrowRight, palette(ui).faint);
                    standing(ui, *now);
                });
            }
        });
    }
    let stopped = (totals.groups.iter())
        .filter(|(it, _)| !matches!(it.standing, Standing::Decided(it) if it.strictness() == 0));
    if stopped.clone().next().is_some() {
        section(ui, "By action and rule", |ui| {
            widgets::some_of(
                ui,
                "rules of the batch",
                30,
                stopped,
                |ui, (group, tally)| {
                    let action = if group.action.is_empty() {
                        NO_ACTION
                    } else {
                        &group.action
                    };
                    let rule = group.rule.iter().map(|rule| format!(": {rule}"));
                    let label = format!("{action}{}", String::from_iter(rule));
                    line(ui, tally, |ui| {
                        ui.allocate_ui(vec2(VERDICT_WIDTH, ROW), |ui| {
                            ui.set_min_width(VERDICT_WIDTH);
                            standing(ui, group.standing);
                        });
                        if widgets::quiet(ui, Icon::ListFilter, &label) {
                            asked = Some(group);
                        }
                    });
                },
            );
        });
    }
    ui.add_space(4.0);
    for remark in remarks(batch, totals) {
        widgets::note(ui, Tone::Neutral, Icon::Info, remark);
    }
    if batch.history().is_some() {
        widgets::hint(ui, WHAT_IS_STORED);
    }
    if let Some(group) = asked {
        query.action = Some(group.action.clone()).filter(|it| !it.is_empty());
        query.show = (group.rule.clone()).map_or(Show::Standing(group.standing), Show::Rule);
    }
    asked.is_some()
}

fn section(ui: &mut Ui, title: &str, lines: impl FnOnce(&mut Ui)) {
    widgets::card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let faint = |text| RichText::new(text).color(palette(ui).faint);
        let headings = [faint("Count"), faint("Money")];
        widgets::sides(
            ui,
            |ui| figures(ui, headings),
            |ui| _ = ui.label(widgets::strong(title)),
        );
        lines(ui);
    });
}

fn line(ui: &mut Ui, tally: &Tally, label: impl FnOnce(&mut Ui)) {
    let texts = [number(tally.rows), tally.money_text()].map(RichText::new);
    widgets::sides(ui, |ui| figures(ui, texts), label);
}

/// From the right edge.
fn figures(ui: &mut Ui, [count, money]: [RichText; 2]) {
    for (text, width) in [(money, 112.0), (count, 56.0)] {
        let size = vec2(width, ROW);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            ui.set_min_size(size);
            widgets::line(ui, text);
        });
    }
}
