//! The panel under the editor: the latest notice, and the findings.

use egui::{Frame, Panel, RichText, Ui};

use crate::app::context::{Command, Intent, Question, ViewContext};
use crate::app::state::findings::Listed;
use crate::app::state::window::Notice;
use crate::app::theme::{Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::document::Edit;
use crate::engine::diagnostic::Severity;
use crate::words::count_of;

#[derive(Default)]
pub struct ProblemsPanel {
    is_open: bool,
}

impl ProblemsPanel {
    pub fn toggle(&mut self) {
        self.is_open ^= true;
    }

    pub fn show(&self, ui: &mut Ui, context: &ViewContext, frame: Frame) {
        let most = (ui.available_height() * 0.4).max(80.0);
        Panel::bottom("problems")
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| {
                ui.horizontal(|ui| self.header(ui, context));
                if self.is_open {
                    let list = egui::ScrollArea::vertical()
                        .max_height(most)
                        .min_scrolled_height(most);
                    list.id_salt("problems")
                        .auto_shrink([false, true])
                        .show(ui, |ui| problem_list(ui, context));
                }
            });
        if let Some(notice) = context.notice {
            show_notice(ui, context, frame, notice);
        }
    }

    fn header(&self, ui: &mut Ui, context: &ViewContext) {
        let count = |severity: Severity| {
            context
                .findings
                .alarms()
                .filter(|listed| listed.finding.severity == severity)
                .count()
        };
        ui.spacing_mut().button_padding.x = 2.0;
        let chevron = widgets::glyph(
            if self.is_open {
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
        self.summary(ui, context);
    }

    /// The check's progress, or that all is well, or the first problem.
    fn summary(&self, ui: &mut Ui, context: &ViewContext) {
        match (
            context.analysis.review.progress(),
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
            (None, Some(first)) if !self.is_open => {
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
    }
}

fn show_notice(ui: &mut Ui, context: &ViewContext, frame: Frame, notice: &Notice) {
    Panel::bottom("notice")
        .resizable(false)
        .show_separator_line(false)
        .frame(frame.fill(notice.tone.wash(ui)))
        .show(ui, |ui| {
            let dismiss = |ui: &mut Ui| {
                if widgets::icon_button(ui, Icon::X, "Dismiss", Ok(())) {
                    context.emit(Intent::DismissNotice);
                }
            };
            widgets::sides(ui, dismiss, |ui| _ = widgets::text(ui, &notice.text));
        });
}

fn problem_list(ui: &mut Ui, context: &ViewContext) {
    context
        .analysis
        .review
        .error()
        .into_iter()
        .for_each(|why| widgets::alert(ui, Tone::Bad, &why.to_string()));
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
    context
        .analysis
        .review
        .value()
        .iter()
        .flat_map(|review| review.caveats())
        .for_each(|caveat| _ = widgets::hint(ui, caveat));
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
                    context.emit(Intent::Reveal(finding.at.clone(), finding.span.clone()));
                }
                context.remedies(ui, listed, ", from Problems");
                accept_or_reopen(ui, context, listed);
            });
        },
    );
}

fn accept_or_reopen(ui: &mut Ui, context: &ViewContext, listed: &Listed) {
    match &listed.accepted {
        Some((_, at)) if widgets::quiet(ui, Icon::Undo2, "Reopen") => {
            context.edit([Edit::Remove(at.clone())])
        }
        None if listed.finding.can_be_accepted() && widgets::quiet(ui, Icon::Check, "Accept…") => {
            context.emit(Question::AcceptFinding(Box::new(listed.finding.clone())));
        }
        _ => {}
    }
}
