//! Saved scenarios, which run again on every edit.

use egui::{RichText, Ui};

use super::describe;
use crate::analysis::scenario::{self, Trial};
use crate::app::App;
use crate::app::commands::Command;
use crate::app::context::ViewContext;
use crate::app::findings::Stamp;
use crate::app::intent::Intent;
use crate::app::jobs::Latest;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::document::{DocKind, Edit, Json};
use crate::engine::sandbox::{Request, last_run};
use crate::words::list_of;

#[derive(Default)]
pub struct ScenariosView {
    /// Each as it would be saved.
    pub suggestions: Latest<Stamp, Vec<Json>>,
}

impl App {
    pub(super) fn scenarios_view(&mut self, ui: &mut Ui, context: &ViewContext) {
        let (stamp, list) = (self.stamp(), DocKind::Scenarios.key("scenarios"));
        let suggestions = &mut self.views.scenarios.suggestions;
        suggestions.want(ui.ctx(), stamp, || {
            let (workspace, scoring) = (context.workspace.clone(), self.model.scoring());
            move |progress| {
                let essence = |requests: &[Request]| {
                    last_run(&workspace, &scoring, requests).map(|run| {
                        (
                            run.action.as_ref().map(|it| it.name.clone()),
                            run.numbers().map(|(_, value)| value).collect::<Vec<_>>(),
                            run.verdict(),
                        )
                    })
                };
                let saved: Vec<_> = scenario::read(&workspace)
                    .0
                    .iter()
                    .map(|(_, scenario)| essence(&scenario.requests()))
                    .collect();
                let suggested = if workspace.is_refused() {
                    Vec::new()
                } else {
                    crate::service::Snapshot::new(workspace.clone(), scoring.clone())
                        .suggest_scenarios(progress)
                };
                let new = suggested
                    .into_iter()
                    .filter(|(_, requests)| !saved.contains(&essence(requests)));
                Ok(new
                    .map(|(name, requests)| {
                        scenario::record(&workspace, &scoring, &name, &requests)
                    })
                    .collect())
            }
        });
        let (Some(report), is_current) = (
            self.analysis.tests.value(),
            self.analysis.tests.key() == Some(&stamp),
        ) else {
            return;
        };
        let failed = report
            .trials
            .iter()
            .filter(|trial| !trial.mismatches.is_empty())
            .count();
        widgets::title(ui, "Scenarios", "", |ui| {
            if !report.trials.is_empty() {
                widgets::badge(
                    ui,
                    if failed > 0 { Tone::Bad } else { Tone::Good },
                    &format!("{} passed, {failed} failed", report.trials.len() - failed),
                );
            }
        });
        if context.workspace.is_refused() {
            return widgets::alert(
                ui,
                Tone::Neutral,
                "Scenarios run again once the errors under Problems are mended.",
            );
        }
        widgets::page(ui, "scenarios", |ui| {
            context
                .findings
                .alarms()
                .filter(|listed| listed.finding.at.doc == DocKind::Scenarios)
                .for_each(|listed| context.problem(ui, listed));
            if report.trials.is_empty()
                && widgets::empty_state(
                    ui,
                    "A scenario is a saved call with its expected result. It runs again on every edit.",
                    "Save this dry run",
                )
            {
                context.emit(Command::SaveScenario);
            }
            let mut trials: Vec<&Trial> = report.trials.iter().collect();
            trials.sort_by_key(|trial| trial.mismatches.is_empty());
            widgets::some_of(ui, "scenarios", 40, trials, |ui, trial| {
                widgets::card(ui, |ui| scenario(ui, context, trial, is_current))
            });
            if !report.rules_not_fired.is_empty() {
                widgets::alert(
                    ui,
                    Tone::Warning,
                    &format!(
                        "No scenario fires {}.",
                        list_of(
                            report
                                .rules_not_fired
                                .iter()
                                .map(|name| format!("'{name}'")),
                            "or"
                        )
                    ),
                );
            } else if !report.rules_fired.is_empty() {
                widgets::note(
                    ui,
                    Tone::Good,
                    Icon::Check,
                    "Every rule is fired by some scenario.",
                );
            }
            let Some(suggested) = suggestions
                .value()
                .filter(|suggested| !suggested.is_empty())
            else {
                return;
            };
            let is_current = suggestions.key() == Some(&stamp);
            let add = |chosen: &[Json]| {
                context.edit(
                    chosen
                        .iter()
                        .filter(|_| is_current)
                        .map(|scenario| Edit::push(list.clone(), scenario.clone())),
                )
            };
            widgets::heading(ui, "Suggested, at each boundary", |ui| {
                if widgets::quiet(ui, Icon::Plus, "Add all") {
                    add(suggested);
                }
            });
            for scenario in suggested {
                let name = scenario["name"].as_str().unwrap_or_default();
                let verdict = scenario["steps"]
                    .as_array()
                    .and_then(|steps| steps.last()?["expect"]["verdict"].as_str())
                    .unwrap_or_default();
                let button = |ui: &mut Ui| {
                    if widgets::icon_button(ui, Icon::Plus, &format!("Add {name}"), Ok(())) {
                        add(std::slice::from_ref(scenario));
                    }
                };
                widgets::sides(ui, button, |ui| {
                    _ = widgets::line(ui, format!("{name}: {verdict}"))
                });
            }
        });
    }
}

/// Until the report `is_current`, its places may be out of date, so nothing is changed through them.
fn scenario(ui: &mut Ui, context: &ViewContext, trial: &Trial, is_current: bool) {
    let Trial {
        scenario,
        at,
        mismatches,
        results,
    } = trial;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (tone, icon) = if mismatches.is_empty() {
            (Tone::Good, Icon::CircleCheck)
        } else {
            (Tone::Bad, Icon::CircleX)
        };
        widgets::icon(ui, icon, tone.ink(ui));
        let name = at.key("name");
        context
            .field(&name.clone(), "Scenario name")
            .width(ui.available_width() - 58.0)
            .custom(ui, move |_, text| [Edit::set(name, text)].into());
        if widgets::icon_button(ui, Icon::Play, &format!("Run {}", scenario.name), Ok(())) {
            let mut requests = scenario.requests();
            requests.truncate(
                mismatches.first().map_or(
                    results.iter().rposition(Option::is_some).unwrap_or(0),
                    |first| first.step,
                ) + 1,
            );
            context.emit(Intent::Load(requests));
        }
        if widgets::icon_button(
            ui,
            Icon::Trash2,
            &format!("Delete {}", scenario.name),
            Ok(()),
        ) && is_current
        {
            context.edit([Edit::Remove(at.clone())]);
        }
    });
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, step) in scenario.steps.iter().enumerate() {
        let expected = step.expect.get("verdict").map_or(String::new(), |verdict| {
            format!(
                " → {}",
                crate::engine::sandbox::Verdict::words_for(
                    &crate::engine::value::text::json_as_text(verdict)
                )
            )
        });
        widgets::hint(ui, format!("{}{expected}", describe(&step.request)));
        for mismatch in mismatches.iter().filter(|mismatch| mismatch.step == index) {
            widgets::washed(ui, Tone::Bad, |ui| {
                ui.columns(2, |columns| {
                    let words = |text: &str| {
                        if mismatch.what == "verdict" {
                            crate::engine::sandbox::Verdict::words_for(text)
                        } else {
                            text.to_owned()
                        }
                    };
                    let sides = [
                        format!("Expected {}: {}", mismatch.what, words(&mismatch.expected)),
                        format!("Now: {}", words(&mismatch.actual)),
                    ];
                    columns.iter_mut().zip(sides).for_each(|(ui, text)| {
                        _ = ui.vertical(|ui| widgets::text(ui, RichText::new(text)))
                    });
                });
            });
        }
    }
    if !mismatches.is_empty()
        && widgets::quiet_named(
            ui,
            Icon::Check,
            "Accept new result",
            &format!("Accept new result of {}", scenario.name),
        )
        && is_current
    {
        let accept = |mismatch: &scenario::Mismatch| {
            let value = results.get(mismatch.step)?.as_ref()?[&mismatch.what].clone();
            Some(Edit::Set(
                at.key("steps")
                    .index(mismatch.step)
                    .key("expect")
                    .entry(&mismatch.what),
                value,
            ))
        };
        context.edit(mismatches.iter().filter_map(accept));
    }
}
