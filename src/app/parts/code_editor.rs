//! A text editor with line numbers, and the colours of rule text.

use std::ops::Range;
use std::sync::Arc;

use egui::text::LayoutJob;
use egui::text_edit::TextEditOutput;
use egui::{Align2, Color32, Galley, Id, Pos2, Stroke, TextEdit, TextFormat, Ui, pos2};

use crate::app::theme::{self, Tone, palette};
use crate::app::widgets::select;
use crate::engine::rules::lexer::{Token, tokens};
use crate::engine::rules::{FUNCTIONS, Fact, Span};

const KEYWORDS: [&str; 13] = [
    "rule",
    "priority",
    "description",
    "when",
    "then",
    "end",
    "and",
    "or",
    "not",
    "in",
    "is",
    "if",
    "else",
];

/// Only the lines in view and a block or two around them are coloured, since each colour slows a long text's layout.
const LINES_PER_BLOCK: usize = 50;

type Colours = Vec<(Span, Color32)>;

pub fn byte_offset(text: &str, characters: usize) -> usize {
    text.char_indices()
        .nth(characters)
        .map_or(text.len(), |(at, _)| at)
}

pub fn char_offset(text: &str, bytes: usize) -> usize {
    text[..text.floor_char_boundary(bytes)].chars().count()
}

/// The word that holds or ends at this byte.
pub fn word_at(text: &str, at: usize) -> Span {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    text[..at].trim_end_matches(is_word).len()
        ..text.len() - text[at..].trim_start_matches(is_word).len()
}

pub fn rule_colours(ui: &Ui, text: &str, lines: &Range<usize>) -> Colours {
    let mut colours = Vec::new();
    let mut start: usize = text
        .split_inclusive('\n')
        .take(lines.start)
        .map(str::len)
        .sum();
    for line in text[start..].split_inclusive('\n').take(lines.len()) {
        for (token, span) in tokens(text, start..start + line.trim_end().len()) {
            let word = &text[span.clone()];
            let colour = match token {
                Token::Comment => palette(ui).faint,
                Token::Quoted { .. } => Tone::Good.ink(ui),
                Token::Number(_) => Tone::Warning.ink(ui),
                Token::Name if ["True", "False", "None"].contains(&word) => Tone::Warning.ink(ui),
                Token::Name if KEYWORDS.contains(&word) => Tone::Accent.ink(ui),
                Token::Name if FUNCTIONS.contains(&word) => {
                    Tone::Bad.ink(ui).lerp_to_gamma(Tone::Accent.ink(ui), 0.5)
                }
                Token::Name if Fact::named(word).is_some() => palette(ui).text,
                _ => continue,
            };
            colours.push((span, colour));
        }
        start += line.len();
    }
    colours
}

/// `colours` are in order and do not overlap. `marks` are underlined, and may be from slightly older text.
fn layout(
    ui: &Ui,
    text: &str,
    colours: &[(Span, Color32)],
    marks: &[(Span, Tone)],
    width: f32,
) -> Arc<Galley> {
    let ends = colours
        .iter()
        .map(|(span, _)| span)
        .chain(marks.iter().map(|(span, _)| span))
        .flat_map(|span| [span.start, span.end]);
    let mut cuts: Vec<usize> = ends
        .map(|at| text.floor_char_boundary(at))
        .chain([0, text.len()])
        .collect();
    cuts.sort_unstable();
    cuts.dedup();
    let plain = TextFormat {
        line_height: Some(17.0),
        valign: egui::Align::Center,
        ..TextFormat::simple(theme::mono(), palette(ui).soft)
    };
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    for piece in cuts.windows(2) {
        let mut format = plain.clone();
        if let Some((_, colour)) = colours
            .get(colours.partition_point(|(span, _)| span.end <= piece[0]))
            .filter(|(span, _)| span.start <= piece[0])
        {
            format.color = *colour;
        }
        if let Some((_, tone)) = marks.iter().find(|(span, _)| span.contains(&piece[0])) {
            format.underline = Stroke::new(1.5, tone.ink(ui));
            format.background = tone.wash(ui);
        }
        job.append(&text[piece[0]..piece[1]], 0.0, format);
    }
    if text.is_empty() {
        job.append("", 0.0, plain);
    }
    ui.fonts_mut(|fonts| fonts.layout_job(job))
}

pub struct Editor<'a> {
    pub id: Id,
    pub name: &'a str,
    pub hint: &'a str,
    pub marks: &'a [(Span, Tone)],
    pub colours: fn(&Ui, &str, &Range<usize>) -> Colours,
    /// Whether Tab belongs to the editor for now, instead of moving the focus.
    pub holds_tab: bool,
    /// Bytes to select and scroll to.
    pub reveal: Option<Span>,
    /// A byte to scroll to, while the focus stays where it is.
    pub scroll_to: Option<usize>,
}

impl Editor<'_> {
    /// Fills the room that it is given, and scrolls.
    pub fn show(self, ui: &mut Ui, text: &mut String) -> TextEditOutput {
        let colors = palette(ui);
        let outline = if ui.memory(|memory| memory.has_focus(self.id)) {
            Tone::Accent.ink(ui)
        } else {
            colors.line
        };
        let frame = egui::Frame::new()
            .fill(colors.page)
            .stroke(Stroke::new(1.0, outline))
            .corner_radius(6);
        frame
            .show(ui, |ui| {
                egui::ScrollArea::vertical()
                    .id_salt(self.id)
                    .auto_shrink(false)
                    .show(ui, |ui| self.edit(ui, text))
                    .inner
            })
            .inner
    }

    fn edit(&self, ui: &mut Ui, text: &mut String) -> TextEditOutput {
        const GUTTER: i8 = 44;
        let revealed = self
            .reveal
            .clone()
            .map(|span| char_offset(text, span.start)..char_offset(text, span.end));
        let coloured: Range<usize> = ui
            .data(|data| data.get_temp(self.id))
            .unwrap_or(0..2 * LINES_PER_BLOCK);
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
            layout(
                ui,
                text.as_str(),
                &(self.colours)(ui, text.as_str(), &coloured),
                self.marks,
                width,
            )
        };
        let frame = egui::Frame::new().inner_margin(egui::Margin {
            left: GUTTER,
            right: 8,
            top: 8,
            bottom: 8,
        });
        let editor = TextEdit::multiline(text)
            .id(self.id)
            .font(theme::mono())
            .hint_text(self.hint.to_owned())
            .frame(frame)
            .lock_focus(self.holds_tab);
        let output = editor
            .desired_width(f32::INFINITY)
            .min_size(ui.available_size())
            .layouter(&mut layouter)
            .show(ui);
        output.response.response.clone().accessible_name(self.name);
        let wanted = blocks_around(&number_lines(ui, &output.galley, output.galley_pos));
        if wanted != coloured {
            ui.data_mut(|data| data.insert_temp(self.id, wanted));
            ui.ctx().request_repaint();
        }
        let sought = self.scroll_to.map(|at| char_offset(text, at));
        if let Some(character) = revealed.as_ref().map(|it| it.start).or(sought) {
            let place = (output.galley).pos_from_cursor(egui::text::CCursor::new(character));
            let place = place.translate(output.galley_pos.to_vec2());
            ui.scroll_to_rect(place, Some(egui::Align::Center));
        }
        if let Some(characters) = revealed {
            output.response.response.request_focus();
            select(ui.ctx(), self.id, characters);
        }
        output
    }
}

/// Draws the numbers of the lines in view, and gives those lines.
fn number_lines(ui: &Ui, galley: &Galley, origin: Pos2) -> Range<usize> {
    let view = ui.clip_rect().y_range().expand(10.0);
    let mut lines = 0..0;
    let mut starts_line = true;
    for row in galley
        .rows
        .iter()
        .take_while(|row| origin.y + row.rect().center().y <= view.max)
    {
        lines.end += usize::from(starts_line);
        let place = pos2(origin.x - 10.0, origin.y + row.rect().center().y);
        if place.y < view.min {
            lines.start = lines.end - 1;
        } else if starts_line {
            ui.painter().text(
                place,
                Align2::RIGHT_CENTER,
                lines.end,
                theme::mono(),
                palette(ui).faint,
            );
        }
        starts_line = row.ends_with_newline;
    }
    lines
}

fn blocks_around(lines: &Range<usize>) -> Range<usize> {
    let first = lines.start / LINES_PER_BLOCK;
    let last = lines.end / LINES_PER_BLOCK;
    first.saturating_sub(1) * LINES_PER_BLOCK..(last + 2) * LINES_PER_BLOCK
}
