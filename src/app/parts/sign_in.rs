//! The fields for reaching a deployed server.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::tasks::remote::{Address, SignIn};
use crate::app::widgets;

/// The key or password lives here, in memory, and nowhere else.
#[derive(Default)]
pub struct SignInFields {
    sign_in: SignIn,
}

impl SignInFields {
    pub fn forget_secret(&mut self) {
        self.sign_in.secret.clear();
    }

    /// Gives the address and the sign-in when the user asks to connect.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &ViewContext,
        is_connecting: bool,
    ) -> Option<(Address, SignIn)> {
        // Kept by egui rather than here, so that it outlasts the opening of another workspace.
        let key = egui::Id::unique("typed server address");
        let mut address = ui
            .data(|data| data.get_temp(key))
            .unwrap_or_else(|| Address {
                url: context.preferences.server_url.clone(),
                ca_file: context.preferences.server_ca_file.clone(),
            });
        let is_entered = entered_row(
            ui,
            ("Address", "Server address"),
            &mut address.url,
            "https://graph.example.com",
        ) | self.credentials(ui)
            | entered_row(
                ui,
                ("CA file", "CA file"),
                &mut address.ca_file,
                "Only for a private or self-signed certificate",
            );
        ui.data_mut(|data| data.insert_temp(key, address.clone()));
        let can_connect =
            widgets::enabled_if(!address.url.trim().is_empty(), "Type the server's address.")
                .and(widgets::enabled_if(!is_connecting, "Connecting…"));
        let is_pressed = widgets::row(ui, "", |ui| widgets::primary(ui, "Connect", can_connect));
        (is_pressed || is_entered && can_connect.is_ok()).then(|| (address, self.sign_in.clone()))
    }

    /// Gives whether Enter was pressed in the secret's field.
    fn credentials(&mut self, ui: &mut Ui) -> bool {
        let sign_in = &mut self.sign_in;
        widgets::row(ui, "Sign in with", |ui| {
            widgets::tabs(
                ui,
                &mut sign_in.logs_in,
                [(false, "An API key"), (true, "A login")],
            )
        });
        if sign_in.logs_in {
            widgets::row(ui, "User", |ui| {
                widgets::input(ui, "User", &mut sign_in.user, "", widgets::FILL)
            });
        }
        let label = if sign_in.logs_in {
            "Password"
        } else {
            "API key"
        };
        let field = widgets::text_edit(
            &mut sign_in.secret,
            egui::Id::unique(label),
            "Never stored",
            widgets::FILL,
        )
        .password(true);
        widgets::was_entered(&widgets::row(ui, label, |ui| {
            ui.add(field).accessible_name(label)
        }))
    }
}

/// A labelled field. Gives whether Enter was pressed in it.
fn entered_row(ui: &mut Ui, (label, name): (&str, &str), text: &mut String, hint: &str) -> bool {
    let field = widgets::row(ui, label, |ui| {
        widgets::input(ui, name, text, hint, widgets::FILL)
    });
    widgets::was_entered(&field)
}
