//! Asks which folder holds the similarity model.

use std::path::Path;

use egui::Ui;

use super::controls::{Pressed, confirm_or_cancel, header};
use super::dialog::Dialog;
use super::path_prompt::PathPrompt;
use crate::app::context::{ModelIntent, ViewContext};

pub struct ModelFolderDialog {
    prompt: PathPrompt,
}

impl ModelFolderDialog {
    pub fn new(chosen: Option<&Path>) -> Self {
        Self {
            prompt: chosen.map(PathPrompt::starting_with).unwrap_or_default(),
        }
    }
}

impl Dialog for ModelFolderDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        header(
            ui,
            "Similarity model",
            "A model2vec folder, with tokenizer.json, model.safetensors and config.json. Leave it blank for the policy's own model, from the Hugging Face cache.",
        );
        let entered = self.prompt.show(ui, false).then_some(Pressed::Confirm);
        let pressed = entered.or(confirm_or_cancel(ui, "Use it", Ok(())));
        if pressed == Some(Pressed::Confirm) {
            context.emit(ModelIntent::UseFolder(self.prompt.path()));
        }
        pressed.is_some()
    }
}
