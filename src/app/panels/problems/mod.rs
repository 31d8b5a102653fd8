//! The panel under the editor: whether all is well.

use egui::{Frame, Panel, RichText, Ui};

use self::concerns::Concern;
use crate::app::context::{Command, Intent, ViewContext};
use crate::app::theme::{ROW, Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::document::DocKind;
use crate::engine::diagnostic::Severity;
use crate::words::count_of;

mod concerns;
mod list;

/// With less room than this, too little of the first problem could be read.
const LEAST_PREVIEW_WIDTH: f32 = 200.0;

#[derive(Default)]
pub struct ProblemsPanel {
    is_open: bool,
    /// What the list scrolls to, once it is in view.
    sought: Option<Concern>,
}

impl ProblemsPanel {
    pub fn toggle(&mut self) {
        self.is_open ^= true;
    }

    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext, frame: Frame) {
        let most = (ui.available_height() * 0.4).max(80.0);
        Panel::bottom("problems")
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| {
                let sought = self.sought.take();
                ui.horizontal_wrapped(|ui| self.header(ui, context));
                if self.is_open {
                    let list = egui::ScrollArea::vertical()
                        .max_height(most)
                        .min_scrolled_height(most);
                    list.id_salt("problems")
                        .auto_shrink([false, true])
                        .show(ui, |ui| list::show(ui, context, sought));
                }
            });
    }

    fn header(&mut self, ui: &mut Ui, context: &ViewContext) {
        ui.spacing_mut().button_padding.x = 2.0;
        ui.spacing_mut().item_spacing = egui::vec2(6.0, 0.0);
        self.title(ui, context);
        let concerns = Concern::standing(context);
        for (concern, words) in &concerns {
            if widgets::badge_button(ui, concern.tone(), words) {
                self.go_to(ui, context, *concern);
            }
        }
        if let Some(progress) = context.analysis.progress() {
            return unbroken(ui, 150.0, |ui| checking(ui, context, progress));
        }
        if concerns.is_empty() {
            widgets::badge(ui, Tone::Good, "None").accessible_name("No problems");
        }
        if context.analysis.is_cut_short() {
            unbroken(ui, 110.0, |ui| {
                if widgets::quiet(ui, Icon::RefreshCw, "Check again") {
                    context.emit(Intent::CheckAgain);
                }
            });
        } else if !self.is_open {
            preview(ui, context);
        }
    }

    fn title(&self, ui: &mut Ui, context: &ViewContext) {
        let icon = if self.is_open {
            Icon::ChevronDown
        } else {
            Icon::ChevronRight
        };
        let chevron = widgets::glyph(icon, palette(ui).faint);
        let button = egui::Button::new((chevron, widgets::strong("Problems"))).frame(false);
        if ui.add(button).accessible_name("Problems").clicked() {
            context.emit(Command::ToggleProblems);
        }
    }

    /// Opens the view that is about this concern, or else its part of the list.
    fn go_to(&mut self, ui: &Ui, context: &ViewContext, concern: Concern) {
        let document = match concern {
            Concern::UnfinishedRows => return context.go_to_rows(&context.unfinished_rows()),
            Concern::FailingScenarios => Some(DocKind::Scenarios),
            Concern::BrokenGuarantees | Concern::UnprovedGuarantees => Some(DocKind::Guarantees),
            _ => None,
        };
        match document.and_then(|document| context.view_of(document)) {
            Some(view) => context.emit(Command::Go(view)),
            None => (self.is_open, self.sought) = (true, Some(concern)),
        }
        ui.ctx().request_repaint();
    }
}

/// Keeps the content on one line of the header.
fn unbroken(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui)) {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(egui::vec2(width, ROW), layout, content);
}

fn checking(ui: &mut Ui, context: &ViewContext, progress: (usize, usize)) {
    let is_checked = context.analysis.review.progress().is_none();
    let is_proving = is_checked && context.proofs.progress.is_some();
    widgets::busy(
        ui,
        if is_proving { "Proving" } else { "Checking" },
        progress,
    );
    if widgets::quiet_named(ui, Icon::X, "Stop", "Stop checking") {
        context.emit(Intent::StopChecking);
    }
}

/// The first problem, or else how many hints there are.
fn preview(ui: &mut Ui, context: &ViewContext) {
    let first = context
        .findings
        .alarms()
        .next()
        .map(|listed| &listed.finding);
    let words = match (first, list::hint_count(context)) {
        (Some(first), _) => first.headline.clone(),
        (None, 0) => return,
        (None, hints) => count_of(hints, "hint"),
    };
    if ui.available_size_before_wrap().x < LEAST_PREVIEW_WIDTH {
        // An error is worth a line of its own, since its field may be out of sight.
        if first.is_some_and(|first| first.severity == Severity::Error) {
            ui.end_row()
        } else {
            return;
        }
    }
    let room = ui.available_size_before_wrap().x - 1.0;
    unbroken(ui, room, |ui| {
        let label = egui::Label::new(widgets::with_code(
            ui,
            RichText::new(words).color(palette(ui).soft),
        ))
        .truncate();
        let label = ui.add(label.selectable(false).sense(egui::Sense::CLICK));
        if label.accessible_name("Open the first problem").clicked() {
            context.emit(Command::ToggleProblems);
        }
    });
}
