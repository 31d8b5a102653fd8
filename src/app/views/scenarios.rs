//! Saved scenarios, which run again on every edit.

use egui::{RichText, Ui};

use super::describe;
use crate::analysis::scenario::{self, Trial};
use crate::app::App;
use crate::app::commands::Command;
use crate::app::findings::Stamp;
use crate::app::form::Form;
use crate::app::intent::Intent;
use crate::app::jobs::Latest;
use crate::app::kit::{self, Icon};
use crate::app::theme::Tone;
use crate::document::{DocKind, Edit, Json};
use crate::engine::sandbox::{Request, last_run};
use crate::words::list_of;

#[derive(Default)]
pub struct ScenariosView {
    /// Each as it would be saved.
    pub suggestions: Latest<Stamp, Vec<Json>>,
}

impl App {
    pub(super) fn scenarios_view(&mut self, ui: &mut Ui, form: &Form) {
        let (stamp, list) = (self.stamp(), DocKind::Scenarios.key("scenarios"));
        let suggestions = &mut self.views.scenarios.suggestions;
        suggestions.want(ui.ctx(), stamp, || {
            let (workspace, scoring) = (form.workspace.clone(), self.model.scoring());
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
        kit::title(ui, "Scenarios", "", |ui| {
            if !report.trials.is_empty() {
                kit::badge(
                    ui,
                    if failed > 0 { Tone::Bad } else { Tone::Good },
                    &format!("{} passed, {failed} failed", report.trials.len() - failed),
                );
            }
        });
        if form.workspace.is_refused() {
            return kit::alert(
                ui,
                Tone::Neutral,
                "Scenarios run again once the errors under Problems are mended.",
            );
        }
        kit::page(ui, "scenarios", |ui| {
            form.findings
                .alarms()
                .filter(|listed| listed.finding.at.doc == DocKind::Scenarios)
                .for_each(|listed| form.problem(ui, listed));
            if report.trials.is_empty()
                && kit::empty_state(
                    ui,
                    "A scenario is a saved call with its expected result. It runs again on every edit.",
                    "Save this dry run",
                )
            {
                form.emit(Command::SaveScenario);
            }
            let mut trials: Vec<&Trial> = report.trials.iter().collect();
            trials.sort_by_key(|trial| trial.mismatches.is_empty());
            kit::some_of(ui, "scenarios", 40, trials, |ui, trial| {
                kit::card(ui, |ui| scenario(ui, form, trial, is_current))
            });
            if !report.rules_not_fired.is_empty() {
                kit::alert(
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
                kit::note(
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
                form.edit(
                    chosen
                        .iter()
                        .filter(|_| is_current)
                        .map(|scenario| Edit::push(list.clone(), scenario.clone())),
                )
            };
            kit::heading(ui, "Suggested, at each boundary", |ui| {
                if kit::quiet(ui, Icon::Plus, "Add all") {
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
                    if kit::icon_button(ui, Icon::Plus, &format!("Add {name}"), Ok(())) {
                        add(std::slice::from_ref(scenario));
                    }
                };
                kit::sides(ui, button, |ui| {
                    _ = kit::line(ui, format!("{name}: {verdict}"))
                });
            }
        });
    }
}

/// Until the report `is_current`, its places may be out of date, so nothing is changed through them.
fn scenario(ui: &mut Ui, form: &Form, trial: &Trial, is_current: bool) {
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
        kit::icon(ui, icon, tone.ink(ui));
        let name = at.key("name");
        form.field(&name.clone(), "Scenario name")
            .width(ui.available_width() - 58.0)
            .custom(ui, move |_, text| [Edit::set(name, text)].into());
        if kit::icon_button(ui, Icon::Play, &format!("Run {}", scenario.name), Ok(())) {
            let mut requests = scenario.requests();
            requests.truncate(
                mismatches.first().map_or(
                    results.iter().rposition(Option::is_some).unwrap_or(0),
                    |first| first.step,
                ) + 1,
            );
            form.emit(Intent::Load(requests));
        }
        if kit::icon_button(
            ui,
            Icon::Trash2,
            &format!("Delete {}", scenario.name),
            Ok(()),
        ) && is_current
        {
            form.edit([Edit::Remove(at.clone())]);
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
        kit::hint(ui, format!("{}{expected}", describe(&step.request)));
        for mismatch in mismatches.iter().filter(|mismatch| mismatch.step == index) {
            kit::washed(ui, Tone::Bad, |ui| {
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
                        _ = ui.vertical(|ui| kit::text(ui, RichText::new(text)))
                    });
                });
            });
        }
    }
    if !mismatches.is_empty()
        && kit::quiet_named(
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
        form.edit(mismatches.iter().filter_map(accept));
    }
}
