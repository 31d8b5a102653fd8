//! The rules that can apply to the action and are no rows of its table.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::parts::rule_card::RuleCard;
use crate::app::state::table::ReadTable;
use crate::app::widgets;

pub fn show(ui: &mut Ui, context: &ViewContext, read: &ReadTable) {
    let others = &read.reading.others;
    if others.is_empty() {
        return;
    }
    let summary = format!("{} more", others.len());
    widgets::fold(ui, "Rules beside the table", &summary, true, |ui| {
        widgets::some_of(ui, "rules beside the table", 4, others, |ui, other| {
            let card = RuleCard {
                name: &other.name,
                text: &other.text,
                is_on: other.is_on,
                action: Some(&read.sheet.action),
                row: other.row.as_ref(),
                meant: other.meant.as_ref(),
                is_own: other.is_own,
                is_on_action_page: true,
                is_in_order: false,
            };
            card.show(ui, context);
        });
    });
}
