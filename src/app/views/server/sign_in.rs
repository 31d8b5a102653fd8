//! The fields for reaching a deployed server.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::tasks::remote::SignIn;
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
    ) -> Option<(String, SignIn)> {
        // Kept by egui rather than here, so that it outlasts the opening of another workspace.
        let key = egui::Id::unique("typed server url");
        let mut url: String = ui
            .data(|data| data.get_temp(key))
            .unwrap_or_else(|| context.preferences.server_url.clone());
        let mut is_entered = widgets::was_entered(&widgets::row(ui, "Address", |ui| {
            widgets::input(
                ui,
                "Server address",
                &mut url,
                "https://graph.example.com",
                widgets::FILL,
            )
        }));
        ui.data_mut(|data| data.insert_temp(key, url.clone()));
        is_entered |= self.credentials(ui);
        let can_connect = widgets::enabled_if(!url.trim().is_empty(), "Type the server's address.")
            .and(widgets::enabled_if(!is_connecting, "Connecting…"));
        let is_pressed = widgets::row(ui, "", |ui| widgets::primary(ui, "Connect", can_connect));
        (is_pressed || is_entered && can_connect.is_ok()).then(|| (url, self.sign_in.clone()))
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
