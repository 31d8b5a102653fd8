//! The rule editor.

use egui::text_edit::TextEditOutput;
use egui::{Id, Ui, vec2};

use super::completion::Completion;
use super::highlight::{Editor, byte_offset, char_offset, rule_colours, word_at};
use crate::app::App;
use crate::app::commands::Command;
use crate::app::context::{ViewContext, select};
use crate::app::findings::Listed;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::document::{DocKind, Edit, line_and_column};
use crate::engine::rules::{Fact, Span, brief};

#[derive(Default)]
pub struct RulesView {
    pub reveal: Option<Span>,
    completion: Option<Completion>,
}

const EXAMPLE: &str =
    "rule \"refund cap\"\nwhen\n    amount > 50000\nthen\n    reject(\"Too much\")\nend";

impl App {
    pub(super) fn rules_view(&mut self, ui: &mut Ui, context: &ViewContext) {
        let at = DocKind::Rules.key("dsl");
        if !context.documents()[DocKind::Rules].exists() {
            widgets::title(ui, "Rules", "", |_| {});
            if widgets::empty_state(
                ui,
                "There are no rules yet, so every valid call is recorded unchecked.",
                "New rule…",
            ) {
                context.emit(Command::NewRule);
            }
            if ui
                .vertical_centered(|ui| widgets::button(ui, "Write rules as text", Ok(())))
                .inner
            {
                context.edit([Edit::set(at, "")]);
                self.views.rules.reveal = Some(0..0);
            }
            return;
        }
        let is_on = context.workspace.gate().is_some();
        widgets::title(ui, "Rules", "", |ui| {
            if widgets::quiet(ui, Icon::Plus, "New rule…") {
                context.emit(Command::NewRule);
            }
            if let Some(is_on) = widgets::checkbox(ui, "Gate on", "Gate on", is_on) {
                context.edit([context.set_or_default(
                    &DocKind::Rules.key("enabled"),
                    is_on,
                    is_on && context.documents().server_workspace.is_none(),
                )]);
            }
        });
        if !is_on {
            widgets::alert(
                ui,
                Tone::Warning,
                "The gate is off, so no rule runs and every valid call is recorded.",
            );
        }
        context.problems(ui, &DocKind::Rules.key("enabled"));
        let problems: Vec<&Listed> = context.findings.at(&at).collect();
        let below = if problems.is_empty() {
            24.0
        } else {
            (ui.available_height() * 0.3).clamp(60.0, 130.0)
        };
        ui.allocate_ui(
            vec2(
                ui.available_width(),
                (ui.available_height() - below).max(40.0),
            ),
            |ui| self.rule_editor(ui, context, &problems),
        );
        if problems.is_empty() {
            return drop(widgets::line(
                ui,
                egui::RichText::new(
                    "Every rule runs, and the most severe verb wins. Point at a fact to see its value.",
                )
                .small()
                .weak(),
            ));
        }
        widgets::page(ui, "rule problems", |ui| {
            widgets::some_of(ui, "rule problems", 10, problems, |ui, listed| {
                ui.horizontal_top(|ui| {
                    let span = listed.finding.span.clone().unwrap_or_default();
                    let line = egui::Button::new(format!(
                        "Line {}",
                        line_and_column(context.documents().text(&at), span.start).0
                    ))
                    .small();
                    if ui.add(line).clicked() {
                        self.views.rules.reveal = Some(span);
                    }
                    context.problem(ui, listed);
                });
            });
        });
    }

    fn rule_editor(&mut self, ui: &mut Ui, context: &ViewContext, problems: &[&Listed]) {
        let (at, id, view) = (
            DocKind::Rules.key("dsl"),
            Id::unique("rule text"),
            &mut self.views.rules,
        );
        let mark = |listed: &&Listed| {
            Some((
                listed.finding.span.clone().filter(|_| !listed.is_stale)?,
                listed.finding.severity.into(),
            ))
        };
        let marks: Vec<(Span, Tone)> = problems.iter().filter_map(mark).collect();
        let mut output = None;
        let (_, typed) = context.typing(ui, id, context.documents().text(&at), |ui, text| {
            let accepted = view
                .completion
                .as_mut()
                .and_then(|completion| Some((completion.accepted(ui)?, completion.word.clone())));
            let mut cursor = None;
            if let Some(((choice, offset), word)) =
                accepted.filter(|(_, word)| text.get(word.clone()).is_some())
            {
                text.replace_range(word.clone(), &choice);
                let characters = char_offset(text, word.start + offset);
                select(ui.ctx(), id, characters..characters);
                ui.memory_mut(|memory| memory.request_focus(id));
                cursor = Some(word.start + offset).filter(|_| choice.starts_with("sim"));
                view.completion = None;
            }
            let editor = Editor {
                id,
                name: "Rule text",
                hint: EXAMPLE,
                marks: &marks,
                colours: rule_colours,
                holds_tab: view.completion.is_some(),
                reveal: view.reveal.take(),
            };
            let shown = editor.show(ui, text);
            let caret = shown
                .cursor_range
                .and_then(|range| range.single())
                .map(|caret| byte_offset(text, caret.index.0));
            if let Some(cursor) = cursor.or(caret.filter(|_| shown.response.response.changed())) {
                view.completion = Completion::at(text, cursor, context.workspace.policy.as_deref());
            }
            if let Some(completion) = &mut view.completion {
                let word = shown
                    .galley
                    .pos_from_cursor(egui::text::CCursor::new(char_offset(
                        text,
                        completion.word.start,
                    )));
                let is_pointed_at =
                    completion.show(ui, shown.galley_pos + word.left_bottom().to_vec2());
                let is_in_word = caret.is_some_and(|caret| {
                    (completion.word.start..=completion.word.end).contains(&caret)
                });
                view.completion.take_if(|_| {
                    !(is_pointed_at || is_in_word && shown.response.response.has_focus())
                });
            }
            let response = shown.response.response.clone();
            output = Some(shown);
            response
        });
        if let Some(typed) = typed {
            context.emit_typed(id, typed, move |_, text| [Edit::set(at, text)].into());
        }
        output
            .into_iter()
            .for_each(|output| self.rule_tooltip(&output, problems));
    }

    /// A fact's meaning and its value in the dry run, and any problem under the pointer.
    fn rule_tooltip(&self, output: &TextEditOutput, problems: &[&Listed]) {
        let Some(pointer) = output
            .response
            .response
            .hover_pos()
            .map(|pointer| pointer - output.galley_pos)
        else {
            return;
        };
        let (text, cursor) = (output.galley.text(), output.galley.cursor_from_pos(pointer));
        if (output.galley.pos_from_cursor(cursor).center().to_vec2() - pointer).length() > 12.0 {
            return;
        }
        let at = byte_offset(text, cursor.index.0);
        let mut lines = Vec::new();
        if let Some(fact) = Fact::named(&text[word_at(text, at)]) {
            lines.push(
                match self
                    .dry_run
                    .result()
                    .and_then(|result| result.run.gated.as_ref())
                {
                    Some(gated) => format!(
                        "{} is {} in this dry run.",
                        fact.name(),
                        brief(&gated.facts[fact])
                    ),
                    None => format!(
                        "{} has no value, since this dry run does not reach the gate.",
                        fact.name()
                    ),
                },
            );
            lines.push(format!("{}.", fact.meaning()));
        }
        let here = problems.iter().map(|listed| &listed.finding).filter(|it| {
            it.span
                .as_ref()
                .is_some_and(|span| (span.start..=span.end).contains(&at))
        });
        lines.extend(
            here.flat_map(|problem| [Some(problem.headline()), problem.help()])
                .flatten(),
        );
        if !lines.is_empty() {
            output
                .response
                .response
                .clone()
                .on_hover_text_at_pointer(lines.join("\n"));
        }
    }
}
