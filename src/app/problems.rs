//! The panel under the editor: the latest notice, and the findings.

use egui::{Frame, Panel, RichText, Ui};

use super::App;
use super::commands::Command;
use super::context::ViewContext;
use super::dialogs::Dialog;
use super::findings::Listed;
use super::intent::Intent;
use super::theme::{Tone, palette};
use super::widgets::{self, Icon};
use crate::document::Edit;
use crate::engine::diagnostic::Severity;
use crate::words::count_of;

impl App {
    pub(super) fn problems_panel(&mut self, ui: &mut Ui, context: &ViewContext, frame: Frame) {
        let most = (ui.available_height() * 0.4).max(80.0);
        Panel::bottom("problems")
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| {
                self.problems_header(ui, context);
                if self.views.shows_problems {
                    let list = egui::ScrollArea::vertical()
                        .max_height(most)
                        .min_scrolled_height(most);
                    list.id_salt("problems")
                        .auto_shrink([false, true])
                        .show(ui, |ui| self.problem_list(ui, context));
                }
            });
        if let Some(notice) = &self.notice {
            let (tone, text) = (notice.tone, notice.text.clone());
            Panel::bottom("notice")
                .resizable(false)
                .show_separator_line(false)
                .frame(frame.fill(tone.wash(ui)))
                .show(ui, |ui| {
                    let dismiss = |ui: &mut Ui| {
                        _ = self
                            .notice
                            .take_if(|_| widgets::icon_button(ui, Icon::X, "Dismiss", Ok(())))
                    };
                    widgets::sides(ui, dismiss, |ui| _ = widgets::text(ui, text));
                });
        }
    }

    fn problems_header(&mut self, ui: &mut Ui, context: &ViewContext) {
        let count = |severity: Severity| {
            context
                .findings
                .alarms()
                .filter(|listed| listed.finding.severity == severity)
                .count()
        };
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            let chevron = widgets::glyph(
                if self.views.shows_problems {
                    Icon::ChevronDown
                } else {
                    Icon::ChevronRight
                },
                palette(ui).faint,
            );
            if ui
                .add(
                    egui::Button::new((chevron, widgets::strong("Problems")))
                        .frame_when_inactive(false),
                )
                .accessible_name("Problems")
                .clicked()
            {
                context.emit(Command::ToggleProblems);
            }
            for (severity, noun) in [(Severity::Error, "error"), (Severity::Warning, "warning")]
                .into_iter()
                .filter(|(severity, _)| count(*severity) > 0)
            {
                widgets::badge(ui, severity.into(), &count_of(count(severity), noun));
            }
            match (
                self.analysis.review.progress(),
                context.findings.alarms().next(),
            ) {
                (Some(progress), _) => widgets::busy(ui, "Checking", progress),
                (None, None) => {
                    widgets::badge(ui, Tone::Good, "None");
                    let hints = context
                        .findings
                        .all
                        .iter()
                        .filter(|listed| listed.accepted.is_none())
                        .count();
                    if hints > 0 {
                        widgets::hint(ui, count_of(hints, "hint"));
                    }
                }
                (None, Some(first)) if !self.views.shows_problems => {
                    let preview = egui::Label::new(
                        RichText::new(first.finding.headline()).color(palette(ui).soft),
                    )
                    .truncate();
                    if ui
                        .add(preview.selectable(false).sense(egui::Sense::CLICK))
                        .accessible_name("Open the first problem")
                        .clicked()
                    {
                        context.emit(Command::ToggleProblems);
                    }
                }
                _ => {}
            }
        });
    }

    fn problem_list(&mut self, ui: &mut Ui, context: &ViewContext) {
        self.analysis
            .review
            .error()
            .into_iter()
            .for_each(|why| widgets::alert(ui, Tone::Bad, why));
        widgets::some_of(
            ui,
            "problems",
            30,
            context.findings.alarms(),
            |ui, listed| finding(ui, context, listed),
        );
        for (title, is_accepted) in [("Hints", false), ("Accepted", true)] {
            let quiet: Vec<&Listed> = context
                .findings
                .all
                .iter()
                .filter(|it| !it.is_alarm() && it.accepted.is_some() == is_accepted)
                .collect();
            if !quiet.is_empty() {
                widgets::fold(ui, title, &quiet.len().to_string(), false, |ui| {
                    widgets::some_of(ui, title, 30, quiet, |ui, listed| {
                        finding(ui, context, listed)
                    })
                });
            }
        }
        self.analysis
            .review
            .value()
            .iter()
            .flat_map(|review| review.caveats())
            .for_each(|caveat| _ = widgets::hint(ui, caveat));
    }
}

fn finding(ui: &mut Ui, context: &ViewContext, listed: &Listed) {
    let finding = &listed.finding;
    widgets::with_icon(
        ui,
        finding.severity.into(),
        widgets::severity_icon(finding.severity),
        |ui| {
            let message = egui::Label::new(listed.finding.message())
                .wrap()
                .selectable(false)
                .sense(egui::Sense::CLICK);
            let is_clicked = ui
                .add(message)
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .clicked();
            finding
                .help()
                .iter()
                .for_each(|help| _ = widgets::hint(ui, help));
            listed
                .accepted
                .iter()
                .for_each(|(reason, _)| _ = widgets::soft(ui, format!("Accepted: {reason}")));
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                if widgets::quiet(ui, Icon::ArrowRight, "Go there") || is_clicked {
                    context.emit(Intent::Reveal(Box::new(finding.clone())));
                }
                context.remedies(ui, listed, ", from Problems");
                match &listed.accepted {
                    Some((_, at)) if widgets::quiet(ui, Icon::Undo2, "Reopen") => {
                        context.edit([Edit::Remove(at.clone())])
                    }
                    None if listed.finding.can_be_accepted()
                        && widgets::quiet(ui, Icon::Check, "Accept…") =>
                    {
                        context.emit(Dialog::Accept {
                            finding: Box::new(listed.finding.clone()),
                            reason: String::new(),
                        });
                    }
                    _ => {}
                }
            });
        },
    );
}
