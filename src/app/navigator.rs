//! The left panel: the actions by object type, and the other views.

use egui::{Align2, Ui, vec2};
use indexmap::IndexMap;

use super::App;
use super::commands::Command;
use super::context::ViewContext;
use super::theme::{self, ROW, Tone, palette};
use super::views::View;
use super::widgets::{self, Icon};
use crate::authoring::actions;
use crate::document::{Documents, Node};

pub const SEARCH: &str = "Search actions";

const GROUPS: [&[View]; 2] = [
    &[
        View::Rules,
        View::Concepts,
        View::Types,
        View::Roles,
        View::Lifecycles,
        View::Tenants,
    ],
    &[
        View::Sandbox,
        View::Scenarios,
        View::Coverage,
        View::Changes,
        View::Json,
        View::Server,
    ],
];

/// The positions of the actions that match, by object type.
pub fn matching<'a>(documents: &'a Documents, search: &str) -> IndexMap<&'a str, Vec<usize>> {
    let search = search.trim().to_lowercase();
    let is_match = |node: &Node| {
        let params = node
            .get("params")
            .into_iter()
            .flat_map(Node::items)
            .map(|param| param.text("name"));
        let own = ["name", "object_type", "relation_type", "description"]
            .into_iter()
            .map(|key| node.text(key));
        own.chain(params)
            .any(|text| text.to_lowercase().contains(&search))
    };
    let mut groups: IndexMap<&str, Vec<usize>> = IndexMap::new();
    let all = documents
        .get(&actions::list())
        .into_iter()
        .flat_map(Node::items)
        .enumerate();
    for (index, node) in all.filter(|(_, node)| search.is_empty() || is_match(node)) {
        groups
            .entry(node.text("object_type"))
            .or_default()
            .push(index);
    }
    groups
}

impl App {
    pub(super) fn navigator(&mut self, ui: &mut Ui, context: &ViewContext) {
        let can_add = self.enabled(Command::NewAction);
        let add = |ui: &mut Ui| {
            if widgets::icon_button(ui, Icon::Plus, "New action", can_add) {
                context.emit(Command::NewAction);
            }
        };
        widgets::sides(ui, add, |ui| {
            let field = widgets::input(ui, SEARCH, &mut self.views.search, SEARCH, widgets::FILL);
            let first = || {
                matching(context.documents(), &self.views.search)
                    .into_values()
                    .flatten()
                    .next()
            };
            if let Some(index) = widgets::was_entered(&field).then(first).flatten() {
                self.select_action(index);
                self.view = View::Action;
            }
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let wanted = GROUPS
            .iter()
            .map(|group| group.len() as f32 * ROW + 9.0)
            .sum::<f32>();
        let for_actions = (ui.available_height() - wanted).max(ui.available_height() * 0.4);
        ui.allocate_ui(vec2(ui.available_width(), for_actions), |ui| {
            self.action_list(ui, context)
        });
        egui::ScrollArea::vertical()
            .id_salt("views")
            .auto_shrink(false)
            .show(ui, |ui| {
                for group in GROUPS {
                    ui.add(egui::Separator::default().spacing(8.0));
                    group
                        .iter()
                        .for_each(|view| self.view_row(ui, context, *view));
                }
            });
    }

    fn view_row(&self, ui: &mut Ui, context: &ViewContext, view: View) {
        let failing = || {
            self.analysis.tests.value().map_or(0, |tests| {
                tests
                    .trials
                    .iter()
                    .filter(|trial| !trial.mismatches.is_empty())
                    .count()
            })
        };
        let count = match view {
            View::Sandbox => Some((Tone::Neutral, self.timeline.applied().len())),
            View::Scenarios if failing() > 0 => Some((Tone::Bad, failing())),
            _ => context
                .findings
                .tally(|finding| View::of(&finding.at) == view),
        };
        if widgets::list_row(
            ui,
            Some(view.icon()),
            view.title(),
            self.view == view,
            count.filter(|(_, count)| *count > 0),
        )
        .clicked()
        {
            context.emit(Command::Go(view));
        }
    }

    fn action_list(&mut self, ui: &mut Ui, context: &ViewContext) {
        let groups = matching(context.documents(), &self.views.search);
        let rows: Vec<Result<usize, &str>> = groups
            .iter()
            .flat_map(|(name, members)| {
                [Err(*name)]
                    .into_iter()
                    .chain(members.iter().copied().map(Ok))
            })
            .collect();
        let scrolls = std::mem::take(&mut self.views.scrolls_to_selection);
        let selected = self.selection.1;
        egui::ScrollArea::vertical()
            .id_salt("actions")
            .auto_shrink(false)
            .show_rows(ui, ROW, rows.len().max(1), |ui, visible| {
                if let Some(row) = rows
                    .iter()
                    .position(|row| *row == Ok(selected))
                    .filter(|_| scrolls)
                {
                    let top =
                        ui.cursor().min + vec2(0.0, (row as f32 - visible.start as f32) * ROW);
                    ui.scroll_to_rect(egui::Rect::from_min_size(top, vec2(1.0, ROW)), None);
                }
                if rows.is_empty() {
                    widgets::hint(
                        ui,
                        if self.views.search.is_empty() {
                            "No actions yet."
                        } else {
                            "No action matches."
                        },
                    );
                }
                for row in rows.get(visible).unwrap_or_default() {
                    match *row {
                        Ok(index) => self.action_row(ui, context, index),
                        Err(object_type) => {
                            let room = ui
                                .allocate_space(vec2(ui.available_width(), ROW))
                                .1
                                .shrink2(vec2(8.0, 3.0));
                            let name = if object_type.is_empty() {
                                "Any object"
                            } else {
                                object_type
                            };
                            widgets::paint_text(
                                ui,
                                room,
                                Align2::LEFT_BOTTOM,
                                name,
                                theme::bold(11.5),
                                palette(ui).faint,
                            );
                        }
                    }
                }
            });
    }

    fn action_row(&mut self, ui: &mut Ui, context: &ViewContext, index: usize) {
        let at = actions::list().index(index);
        let name = context.documents().text(&at.key("name"));
        let count = context.findings.tally(|finding| {
            finding.at.is_within(&at) || finding.actions.iter().any(|action| action == name)
        });
        let is_selected = self.view == View::Action && self.selection.1 == index;
        let row = ui.push_id(context.id(&at), |ui| {
            widgets::list_row(
                ui,
                None,
                if name.is_empty() { "(no name)" } else { name },
                is_selected,
                count,
            )
        });
        if row.inner.clicked() {
            self.select_action(index);
            context.emit(Command::Go(View::Action));
        }
    }
}
