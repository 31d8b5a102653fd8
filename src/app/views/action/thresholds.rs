//! The limits between the bands of the outcome map, which can be typed over.

use egui::{Align2, Id, Key, Rect, Ui};

use super::table::SyncedSheet;
use crate::analysis::outcome_map::OutcomeMap;
use crate::app::context::ViewContext;
use crate::app::parts::conditions::number_complaint;
use crate::app::state::table::ReadTable;
use crate::app::{theme, widgets};
use crate::authoring::Change;
use crate::authoring::threshold::Threshold;
use crate::engine::workspace::Workspace;

pub struct Thresholds<'a> {
    pub context: &'a ViewContext<'a>,
    pub table: &'a SyncedSheet,
    pub read: &'a ReadTable,
    pub map: &'a OutcomeMap,
    /// Why what is typed is no limit.
    pub complaint: Option<String>,
}

impl Thresholds<'_> {
    /// The limit below this band, if a rule of the action has it.
    fn below(&self, band: usize) -> Option<Threshold> {
        let map = self.map;
        let param = &self.map.across.param;
        let value = param
            .kind
            .read_limit(map.across.bands.get(band)?.edge.as_ref()?)?;
        let beside = band.checked_sub(1)?..=band;
        let cells = map.cells.iter().filter_map(|row| row.get(beside.clone()));
        let deciding: Vec<&str> = cells
            .flatten()
            .filter_map(|it| it.rule.as_deref())
            .collect();
        let others = self.read.reading.others.iter();
        let texts = others.filter(|it| it.is_own && deciding.contains(&it.name.as_str()));
        let threshold = Threshold::find(
            (param, value),
            self.table.sheet(),
            &self.context.dry_run.result()?.run,
            map.down.as_ref().map(|down| &down.param),
        );
        let threshold = threshold.with_rules(self.context.workspace, texts);
        (!threshold.is_empty()).then_some(threshold)
    }

    /// A field in place of the label below this band. Gives whether there is one.
    pub fn field(&mut self, ui: &mut Ui, band: usize, label: &str, room: Rect) -> bool {
        let Some(threshold) = self.below(band) else {
            return false;
        };
        let param = &self.map.across.param;
        let id = Id::unique(("threshold", &self.read.sheet.action.name, &param.name, band));
        let key = id.with(label);
        let held: Option<String> = ui.data_mut(|data| data.remove_temp(key));
        let mut text = held.unwrap_or_else(|| label.into());
        let width = widgets::text_width(ui, &text, theme::small()) + 16.0;
        let rect = Rect::from_center_size(room.center(), egui::vec2(width.max(40.0), 20.0));
        let field = widgets::text_edit(&mut text, id, "", rect.width())
            .font(theme::small())
            .margin(egui::Margin::symmetric(4, 2))
            .align(Align2::CENTER_CENTER);
        let name = format!("Limit of {} at {label}", param.name);
        let response = ui.place(rect, field).accessible_name(name);
        if response.gained_focus() {
            widgets::select(ui.ctx(), id, 0..text.chars().count());
        }
        let is_left = !ui.memory(|memory| memory.has_focus(id));
        let is_dropped = response.lost_focus() && ui.input(|it| it.key_pressed(Key::Escape));
        response.on_hover_text("Type another limit, and press Enter");
        if is_dropped || text == label {
            return true;
        }
        match param.kind.parse_limit(&text) {
            Ok(limit) => {
                let sheet = self.table.sheet().clone();
                let change = move |workspace: &Workspace| threshold.moved(workspace, sheet, limit);
                if is_left {
                    self.context.edit(change(self.context.workspace));
                    return true;
                }
                self.context.hold_edit(key, change);
            }
            Err(error) => {
                self.complaint = Some(number_complaint(param.kind, &error));
                self.context.hold_edit(key, |_| Change::default());
            }
        }
        ui.data_mut(|data| data.insert_temp(key, text));
        true
    }
}
