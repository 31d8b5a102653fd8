//! The version, and every shortcut.

use egui::{RichText, Ui};

use super::controls::{buttons, header};
use super::dialog::Dialog;
use crate::app::context::{ViewContext, menu_items};
use crate::app::widgets;

pub struct HelpDialog;

impl Dialog for HelpDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        header(
            ui,
            concat!("Gatewright ", env!("CARGO_PKG_VERSION")),
            "The dry run says what the real server will do, and shows where that is not what you meant. MIT or Apache-2.0 licence.",
        );
        ui.scope(|ui| shortcuts(ui, context));
        buttons(ui, ((), "Close"), Ok(()), &[]).is_some()
    }
}

fn shortcuts(ui: &mut Ui, context: &ViewContext) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let keyed: Vec<_> = menu_items(context.views)
        .filter_map(|item| Some((item.label, ui.ctx().format_shortcut(&item.shortcut?))))
        .collect();
    ui.columns(2, |columns| {
        for (ui, half) in columns
            .iter_mut()
            .zip(keyed.chunks(keyed.len().div_ceil(2)))
        {
            half.iter().for_each(|(label, keys)| {
                widgets::sides(
                    ui,
                    |ui| _ = ui.label(RichText::new(keys).small().weak()),
                    |ui| _ = widgets::line(ui, *label),
                )
            });
        }
    });
}
