//! A result that is still being worked out, with a way to stop waiting for it.

use egui::Ui;

use crate::app::jobs::Latest;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};

/// Gives the result for `key` if it is here, and otherwise shows why not. `doing` is a word such as "Planning".
///
/// Call it before `Latest::want`, so that a click on Stop counts even if the result arrives in the same frame.
pub fn result_or_wait<'a, Key: PartialEq + Clone, T: Send>(
    ui: &mut Ui,
    latest: &'a mut Latest<Key, T>,
    key: &Key,
    doing: &str,
) -> Option<&'a T> {
    if latest.key() == Some(key) {
        if let Some(why) = latest.error() {
            widgets::alert(ui, Tone::Neutral, &why.to_string());
        }
        return latest.value();
    }
    ui.horizontal(|ui| {
        if latest.is_stopped() {
            widgets::soft(ui, format!("{doing} was stopped."));
            if widgets::quiet(ui, Icon::RotateCcw, "Try again") {
                latest.resume();
                ui.ctx().request_repaint();
            }
        } else {
            widgets::busy(ui, doing, latest.progress().unwrap_or_default());
            let name = format!("Stop {}", doing.to_lowercase());
            if widgets::quiet_named(ui, Icon::CircleStop, "Stop", &name) {
                latest.stop(key.clone());
            }
        }
    });
    None
}
