//! The switch that serves the draft on this machine.

use egui::Ui;

use crate::app::context::{Intent, ViewContext};
use crate::app::jobs::{Failure, Job};
use crate::app::tasks::local_api::LocalApi;
use crate::app::theme::Tone;
use crate::app::widgets;
use crate::serve::USUAL_PORT;

#[derive(Default)]
pub struct ServingSwitch {
    port: String,
    starting: Job<LocalApi>,
    failure: Option<Failure>,
}

impl ServingSwitch {
    pub fn is_starting(&self) -> bool {
        self.starting.is_running()
    }

    /// Hands the server to the shell once it has started.
    pub fn update(&mut self, context: &ViewContext) {
        match self.starting.take() {
            Some(Ok(api)) => context.emit(Intent::Serve(Some(api))),
            Some(Err(why)) => self.failure = Some(why),
            None => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        ui.label(widgets::strong("On this machine"));
        widgets::soft(
            ui,
            "Clients, MCP agents and curl can call this draft as they would the real server. Their calls join the sandbox. No webhook is sent.",
        );
        let switched = ui.horizontal_wrapped(|ui| self.switch(ui, context)).inner;
        if let Some(port) = context.serving_port {
            widgets::code(
                ui,
                format!(
                    "http://localhost:{port}/actions\nhttp://localhost:{port}/mcp\nLIGHTRAG-WORKSPACE: {}",
                    context.workspace.name()
                ),
            );
        }
        match switched {
            Some(true) => self.start(ui.ctx()),
            Some(false) => context.emit(Intent::Serve(None)),
            None => {}
        }
        if let Some(why) = &self.failure {
            widgets::alert(ui, Tone::Bad, &why.to_string());
        }
    }

    fn switch(&mut self, ui: &mut Ui, context: &ViewContext) -> Option<bool> {
        let is_on = context.serving_port.is_some() || self.is_starting();
        let switched = widgets::checkbox(ui, "Serve the draft on port", "Serve the draft", is_on);
        ui.add_enabled_ui(!is_on, |ui| {
            widgets::input(ui, "Port", &mut self.port, &USUAL_PORT.to_string(), 64.0)
                .on_disabled_hover_text("Stop serving to change it.")
        });
        switched
    }

    fn start(&mut self, ctx: &egui::Context) {
        let port = self.port.clone();
        let window = ctx.clone();
        self.failure = None;
        self.starting = Job::start(ctx, move |_| {
            LocalApi::start(&port, move || window.request_repaint())
        });
        ctx.request_repaint();
    }
}
