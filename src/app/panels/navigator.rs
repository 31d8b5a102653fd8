//! The left panel: the actions by object type, and the other views.

use egui::{Align2, Id, Ui, vec2};
use indexmap::IndexMap;

use crate::app::context::{Command, Intent, Section, View, ViewContext, ViewId};
use crate::app::theme::{self, ROW, palette};
use crate::app::views::action::ActionView;
use crate::app::widgets::{self, Icon};
use crate::authoring::actions;
use crate::document::{Documents, Node};

const SEARCH: &str = "Search actions";
const SECTIONS: [Section; 2] = [Section::Policy, Section::Tools];

#[derive(Default)]
pub struct Navigator {
    search: String,
    scrolls_to_selection: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Row<'a> {
    ObjectType(&'a str),
    Action(usize),
}

impl Navigator {
    pub fn focus_search(ctx: &egui::Context) {
        ctx.memory_mut(|memory| memory.request_focus(Id::unique(SEARCH)));
    }

    pub fn clear_search(&mut self) {
        self.search.clear();
    }

    pub fn scroll_to_selection(&mut self) {
        self.scrolls_to_selection = true;
    }

    /// The positions of the actions that are listed, from the top.
    pub fn listed(&self, documents: &Documents) -> Vec<usize> {
        matching(documents, &self.search)
            .into_values()
            .flatten()
            .collect()
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &ViewContext,
        views: &[Box<dyn View>],
        open: ViewId,
    ) {
        self.search_row(ui, context);
        ui.spacing_mut().item_spacing.y = 0.0;
        let view_count = context
            .views
            .iter()
            .filter(|view| view.section.is_some())
            .count();
        let wanted = view_count as f32 * ROW + SECTIONS.len() as f32 * 9.0;
        let for_actions = (ui.available_height() - wanted).max(ui.available_height() * 0.4);
        ui.allocate_ui(vec2(ui.available_width(), for_actions), |ui| {
            self.action_list(ui, context, open == ViewId::of::<ActionView>())
        });
        egui::ScrollArea::vertical()
            .id_salt("views")
            .auto_shrink(false)
            .show(ui, |ui| {
                for section in SECTIONS {
                    ui.add(egui::Separator::default().spacing(8.0));
                    for view in views
                        .iter()
                        .filter(|view| view.info().section == Some(section))
                    {
                        view_row(ui, context, view.as_ref(), open);
                    }
                }
            });
    }

    fn search_row(&mut self, ui: &mut Ui, context: &ViewContext) {
        let can_add = context.enabled(Command::NewAction);
        let add = |ui: &mut Ui| {
            if widgets::icon_button(ui, Icon::Plus, "New action", can_add) {
                context.emit(Command::NewAction);
            }
        };
        widgets::sides(ui, add, |ui| {
            let field = widgets::input(ui, SEARCH, &mut self.search, SEARCH, widgets::FILL);
            if widgets::was_entered(&field)
                && let Some(first) = self.listed(context.documents()).first()
            {
                open_action(context, *first);
            }
        });
    }

    fn action_list(&mut self, ui: &mut Ui, context: &ViewContext, marks_selection: bool) {
        let groups = matching(context.documents(), &self.search);
        let rows: Vec<Row> = groups
            .iter()
            .flat_map(|(name, members)| {
                [Row::ObjectType(name)]
                    .into_iter()
                    .chain(members.iter().copied().map(Row::Action))
            })
            .collect();
        let scrolls = std::mem::take(&mut self.scrolls_to_selection);
        let selected = context.selection.index;
        egui::ScrollArea::vertical()
            .id_salt("actions")
            .auto_shrink(false)
            .show_rows(ui, ROW, rows.len().max(1), |ui, visible| {
                if let Some(row) = rows
                    .iter()
                    .position(|row| *row == Row::Action(selected))
                    .filter(|_| scrolls)
                {
                    let top =
                        ui.cursor().min + vec2(0.0, (row as f32 - visible.start as f32) * ROW);
                    ui.scroll_to_rect(egui::Rect::from_min_size(top, vec2(1.0, ROW)), None);
                }
                if rows.is_empty() {
                    widgets::hint(
                        ui,
                        if self.search.is_empty() {
                            "No actions yet."
                        } else {
                            "No action matches."
                        },
                    );
                }
                for row in rows.get(visible).unwrap_or_default() {
                    match *row {
                        Row::Action(index) => {
                            action_row(ui, context, index, marks_selection && index == selected)
                        }
                        Row::ObjectType(name) => object_type_row(ui, name),
                    }
                }
            });
    }
}

/// The positions of the actions that match, by object type.
fn matching<'a>(documents: &'a Documents, search: &str) -> IndexMap<&'a str, Vec<usize>> {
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

fn view_row(ui: &mut Ui, context: &ViewContext, view: &dyn View, open: ViewId) {
    let info = view.info();
    let count = view.count(context).filter(|(_, count)| *count > 0);
    if widgets::list_row(ui, Some(info.icon), info.title, info.id == open, count).clicked() {
        context.emit(Command::Go(info.id));
    }
}

fn object_type_row(ui: &mut Ui, object_type: &str) {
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

fn action_row(ui: &mut Ui, context: &ViewContext, index: usize, is_selected: bool) {
    let at = actions::list().index(index);
    let name = context.documents().text(&at.key("name"));
    let count = context.findings.tally(|finding| {
        finding.at.is_within(&at) || finding.actions.iter().any(|action| action == name)
    });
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
        open_action(context, index);
    }
}

fn open_action(context: &ViewContext, index: usize) {
    context.emit(Intent::Select(index));
    context.emit(Command::Go(ViewId::of::<ActionView>()));
}
