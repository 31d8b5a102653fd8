//! Sharing the current row with other actions.

use egui::{Ui, vec2};

use super::TableEditor;
use crate::app::context::ViewContext;
use crate::app::parts::rule_card::apply;
use crate::app::theme::{ROW, Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::authoring::table::sharing::{self, Member};
use crate::condition::Row;
use crate::engine::rules::Outcome;
use crate::words::short_list_of;

impl TableEditor {
    /// The rule of the row that has the cursor, if the rules have all of it.
    fn current_rule(&self) -> Option<&Row> {
        let line = self.sheet().lines.get(self.selection.cursor.row)?;
        line.written
            .as_ref()
            .filter(|_| line.faults.is_empty() && !line.is_kept_as_typed() && !self.is_editing())
    }

    /// The row's rules in the other actions.
    fn partners(&self, context: &ViewContext, row: &Row) -> Vec<Member> {
        let Some(tag) = &row.shared else {
            return Vec::new();
        };
        let mut members = sharing::members(context.workspace);
        members.retain(|it| it.tag == *tag && it.action != self.sheet().action.name);
        members
    }

    pub(super) fn sharing_menu(&self, ui: &mut Ui, context: &ViewContext) {
        let (workspace, action) = (context.workspace, &self.sheet().action);
        if workspace.catalog.actions.len() < 2 {
            return;
        }
        // A pass row means something only above the rows that it makes an exception to.
        let row = self.current_rule().filter(|it| it.outcome != Outcome::Pass);
        let button = egui::Button::new(widgets::glyph(Icon::Link, palette(ui).soft))
            .frame_when_inactive(false)
            .min_size(vec2(ROW, ROW));
        let name = "Share row with other actions";
        let button = ui
            .add_enabled(row.is_some(), button)
            .accessible_name(name)
            .on_hover_text(name);
        let button =
            button.on_disabled_hover_text("To share a row, select one that flags or rejects.");
        let Some(row) = row else {
            return;
        };
        egui::Popup::from_toggle_button_response(&button).show(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            widgets::hint(ui, "This row also applies to");
            let partners = self.partners(context, row);
            egui::ScrollArea::vertical()
                .max_height(320.0)
                .show(ui, |ui| {
                    for other in workspace
                        .catalog
                        .actions
                        .keys()
                        .filter(|it| **it != action.name)
                    {
                        let member = partners.iter().find(|it| it.action == *other);
                        if widgets::checkbox(
                            ui,
                            other,
                            &format!("Share with {other}"),
                            member.is_some(),
                        )
                        .is_none()
                        {
                            continue;
                        }
                        match member {
                            Some(member) => apply(context, sharing::withdraw(workspace, member)),
                            None => apply(context, sharing::share(workspace, action, row, other)),
                        }
                    }
                });
        });
    }

    pub(super) fn sharing_note(&self, ui: &mut Ui, context: &ViewContext) {
        let Some(row) = self.current_rule() else {
            return;
        };
        let partners = self.partners(context, row);
        if partners.is_empty() {
            return;
        }
        let names = short_list_of(partners.iter().map(|it| &it.action), "and");
        widgets::with_icon(ui, Tone::Neutral, Icon::Link, |ui| {
            widgets::soft(
                ui,
                format!(
                    "This row is shared with {names}. An edit changes it there too, and deleting it does not."
                ),
            );
            if widgets::quiet(ui, Icon::Unlink, "Edit it for this action alone") {
                apply(
                    context,
                    sharing::detach(context.workspace, &self.sheet().action, row),
                );
            }
        });
    }
}
