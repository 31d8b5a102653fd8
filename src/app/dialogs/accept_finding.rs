//! Asks why a finding is acceptable.

use egui::Ui;

use super::controls::{Pressed, ask_text, header};
use super::dialog::Dialog;
use crate::app::context::ViewContext;
use crate::app::widgets;
use crate::service::Finding;

pub struct AcceptFindingDialog {
    finding: Finding,
    reason: String,
}

impl AcceptFindingDialog {
    pub fn new(finding: Finding) -> Self {
        Self {
            finding,
            reason: String::new(),
        }
    }
}

impl Dialog for AcceptFindingDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let Self { finding, reason } = self;
        header(ui, "Accept this finding", &finding.message());
        widgets::hint(
            ui,
            "The reason is kept in the workspace, and the finding no longer fails `gatewright check`.",
        );
        let answer = ask_text(ui, "Why it is acceptable", reason, "Accept");
        if answer == Some(Pressed::Confirm) {
            context.edit([finding.accept(reason.trim())]);
        }
        answer.is_some()
    }
}
