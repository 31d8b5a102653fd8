//! Asks before a webhook is sent for real.

use egui::Ui;

use super::controls::{Pressed, confirm_or_cancel, header};
use super::dialog::Dialog;
use crate::app::context::{Command, DryRunIntent, ViewContext};
use crate::app::theme::Tone;
use crate::app::widgets;
use crate::document::Json;
use crate::engine::workspace::Webhook;
use crate::secrets::mask_url;

pub struct SendWebhookDialog {
    pub webhook: Webhook,
    pub payload: Json,
}

impl Dialog for SendWebhookDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let Self { webhook, payload } = self;
        header(
            ui,
            "Send this webhook for real?",
            "This is not a rehearsal: whatever listens there will act on it. The call is also applied to the sandbox.",
        );
        widgets::washed(ui, Tone::Neutral, |ui| {
            widgets::code(
                ui,
                format!(
                    "{} {}\n{payload}",
                    webhook.method.to_uppercase(),
                    mask_url(&webhook.url)
                ),
            )
        });
        let pressed = confirm_or_cancel(ui, "Send it", Ok(()));
        if pressed == Some(Pressed::Confirm) {
            context.emit(Command::Apply);
            context.emit(DryRunIntent::SendWebhook(webhook.clone(), payload.clone()));
        }
        pressed.is_some()
    }
}
