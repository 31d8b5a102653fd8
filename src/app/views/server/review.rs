//! A push or an undo, put to the user before it is sent.

use egui::{Frame, Margin, Panel, Ui};

use crate::app::context::ViewContext;
use crate::app::parts::blocks::show_blocks;
use crate::app::parts::comparison::Summary;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::remote::{Delivery, Review, names};
use crate::report::Message;
use crate::report::diff::Layout;
use crate::report::page::Block;
use crate::report::push::PushPreviewWords;
use crate::service::push::{Notice, PushOptions, PushPreview, Refusal};
use crate::words::count_of;

pub enum Answer {
    Send,
    Cancel,
    ReviewAgain(PushOptions),
}

pub struct PendingPush {
    pub review: Review,
    /// The guarantees at risk, which lead the review, and the rest of the comparison.
    blocks: [Vec<Block>; 2],
    summary: Summary,
    options: PushOptions,
    /// The user has agreed once, and is being asked again.
    is_asking_again: bool,
}

impl PendingPush {
    pub fn new(review: Review, options: PushOptions) -> Self {
        let layout = review.preview.comparison.as_ref().map(Layout::of);
        let split = |layout: &Layout| {
            let mut lead = layout.blocks();
            let rest = lead.split_off(layout.leading_blocks());
            [lead, rest]
        };
        Self {
            blocks: layout.as_ref().map(split).unwrap_or_default(),
            summary: layout.as_ref().map(Summary::of).unwrap_or_default(),
            review,
            options,
            is_asking_again: false,
        }
    }

    /// Sending it changes nothing on the server, and only records that the two sides match.
    pub fn needs_no_answer(&self) -> bool {
        let preview = &self.review.preview;
        preview.steps.is_empty() && preview.refusal.is_none() && !preview.skips_unreadable()
    }

    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext, url: &str) -> Option<Answer> {
        let title = match self.options.is_undo {
            true => "Undo the last push",
            false => "Review the push",
        };
        let target = format!("To '{}' on {url}", self.review.preview.workspace);
        widgets::title(ui, title, &target, |_| {});
        let footer =
            Panel::bottom("push buttons")
                .resizable(false)
                .frame(Frame::new().inner_margin(Margin {
                    top: 8,
                    ..Margin::ZERO
                }));
        let answer = footer.show(ui, |ui| self.footer(ui)).inner;
        widgets::page(ui, "push review", |ui| {
            details(ui, context, &self.review.preview, &self.blocks)
        });
        answer
    }

    fn footer(&mut self, ui: &mut Ui) -> Option<Answer> {
        let preview = &self.review.preview;
        self.summary.show(ui);
        let question = second_question(preview);
        if let Some(question) = question.as_ref().filter(|_| self.is_asking_again) {
            return ask_again(ui, question);
        }
        if preview.refusal.is_none() && preview.steps.len() > 1 {
            widgets::hint(ui, preview.steps_in_words());
        }
        match ui.horizontal_wrapped(|ui| self.buttons(ui)).inner {
            Some(Answer::Send) if question.is_some() => {
                self.is_asking_again = true;
                ui.ctx().request_repaint();
                None
            }
            answer => answer,
        }
    }

    fn buttons(&self, ui: &mut Ui) -> Option<Answer> {
        let preview = &self.review.preview;
        let label = match (self.options.is_undo, preview.changed.as_slice()) {
            (_, []) => "Send".into(),
            (true, _) => "Undo the push".into(),
            (false, changed) => format!("Send {}", names(changed)),
        };
        let can_send = widgets::enabled_if(
            preview.refusal.is_none(),
            "It is refused, for the reason above.",
        )
        .and(widgets::enabled_if(
            !preview.steps.is_empty(),
            "There is nothing to send.",
        ));
        let mut answer = widgets::primary(ui, &label, can_send).then_some(Answer::Send);
        if preview.skips_unreadable()
            && widgets::button(ui, "Overwrite what it cannot show…", Ok(()))
        {
            answer = Some(Answer::ReviewAgain(PushOptions {
                replaces_unreadable: true,
                ..self.options
            }));
        }
        answer.or(widgets::quiet(ui, Icon::X, "Cancel").then_some(Answer::Cancel))
    }

    /// What to tell the user once it has been sent.
    pub fn outcome(&self, delivery: &Delivery) -> Vec<(Tone, String)> {
        let (preview, landed) = (&self.review.preview, names(&delivery.landed));
        let problems = delivery.problems.iter().map(ToString::to_string);
        if !delivery.is_complete() {
            let way_on = match self.options.is_undo {
                true => "Undo again to complete it.",
                false => "Push again to complete it, or undo it to go back.",
            };
            let way_on = (!delivery.landed.is_empty()).then(|| (Tone::Neutral, way_on.into()));
            return problems
                .map(|problem| (Tone::Bad, problem))
                .chain(way_on)
                .collect();
        }
        let summary = if delivery.landed.is_empty() {
            preview.nothing_to_send("the server")
        } else if self.options.is_undo {
            format!("Put back the earlier {landed}. Your files are unchanged.")
        } else {
            format!("Sent {landed}.")
        };
        // With no review to lead with them, this is the only place where failures are seen.
        let unseen = if self.needs_no_answer() {
            preview.scenario_failures()
        } else {
            Vec::new()
        };
        let warnings = problems
            .chain(unseen)
            .map(|warning| (Tone::Warning, warning));
        [(Tone::Good, summary)]
            .into_iter()
            .chain(warnings)
            .collect()
    }
}

/// A sentence for each guarantee that the push breaks, or leaves unproved.
fn guarantee_failures(preview: &PushPreview) -> Vec<String> {
    let notes = preview.comparison.iter().flat_map(|diff| &diff.notes);
    let about_guarantees = notes.filter(|note| note.is_about_a_guarantee());
    about_guarantees.map(|note| note.message()).collect()
}

fn second_question(preview: &PushPreview) -> Option<String> {
    let (failures, question) = (guarantee_failures(preview), preview.second_question());
    let Some((first, others)) = failures.split_first() else {
        return question;
    };
    let more = match others.len() {
        0 => String::new(),
        count => format!(
            " The review names {} at risk.",
            count_of(count, "more guarantee")
        ),
    };
    Some(format!(
        "{first}{more} {}",
        question.as_deref().unwrap_or("Send anyway?")
    ))
}

/// The way back is where the first button was, so that a double click sends nothing.
fn ask_again(ui: &mut Ui, question: &str) -> Option<Answer> {
    widgets::alert(ui, Tone::Bad, question);
    let (mut send, mut cancel) = (None, None);
    widgets::sides(
        ui,
        |ui| send = widgets::button(ui, "Send anyway", Ok(())).then_some(Answer::Send),
        |ui| cancel = widgets::primary(ui, "Do not send", Ok(())).then_some(Answer::Cancel),
    );
    send.or(cancel)
}

fn details(
    ui: &mut Ui,
    context: &ViewContext,
    preview: &PushPreview,
    [lead, rest]: &[Vec<Block>; 2],
) {
    if let Some(refusal) = &preview.refusal {
        widgets::alert(ui, Tone::Bad, &refusal_in_words(refusal));
    }
    show_blocks(ui, context, lead);
    let failures = preview.scenario_failures();
    widgets::some_of(ui, "failing scenarios", 3, failures, |ui, failure| {
        widgets::alert(ui, Tone::Bad, &failure)
    });
    for notice in &preview.notices {
        match notice {
            Notice::SkipsUnreadable { .. }
                if matches!(preview.refusal, Some(Refusal::Unreadable { .. })) => {}
            _ if notice.is_warning() => widgets::alert(ui, Tone::Warning, &notice_in_words(notice)),
            _ => widgets::note(ui, Tone::Neutral, Icon::Info, notice_in_words(notice)),
        }
    }
    show_blocks(ui, context, rest);
    if !preview.findings.is_empty() {
        widgets::heading(ui, "Open problems", |_| {});
    }
    widgets::some_of(ui, "push findings", 10, &preview.findings, |ui, finding| {
        let icon = widgets::severity_icon(finding.severity);
        widgets::note(ui, finding.severity.into(), icon, finding.message());
    });
}

/// The usual words for an unreadable document name a flag of the command line.
fn refusal_in_words(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Unreadable { documents } => format!(
            "The server answers 500 when asked for its {}, so what the push would do is not known. \
             Try again, or overwrite that with your own copy.",
            names(documents)
        ),
        _ => refusal.to_string(),
    }
}

fn notice_in_words(notice: &Notice) -> String {
    match notice {
        Notice::SkipsUnreadable { document } => format!(
            "The server answers 500 when asked for its {}, so that is neither compared nor sent.",
            document.name()
        ),
        _ => notice.to_string(),
    }
}
