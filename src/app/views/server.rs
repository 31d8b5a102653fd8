//! The local API's switch, and pulling from and pushing to a deployed server.

use std::sync::{Arc, Mutex};

use egui::Ui;

use super::changes::show_comparison;
use crate::app::App;
use crate::app::context::ViewContext;
use crate::app::dialogs::Dialog;
use crate::app::findings::Stamp;
use crate::app::jobs::Job;
use crate::app::theme::Tone;
use crate::app::timeline::Timeline;
use crate::app::widgets::{self, Icon};
use crate::document::{DocKind, Document};
use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;
use crate::remote::push::{Push, Pushed};
use crate::remote::{Client, Credentials, Pull, Remote, names};
use crate::serve::host::{Host, Slot, lock};
use crate::serve::{Server, USUAL_PORT};
use crate::store;

enum Reply {
    Connected(Client, Vec<String>),
    /// With the revision of the draft that it was planned for.
    PullPlanned(Pull, u64),
    Pulled(Vec<(DocKind, Document)>, String),
    PushPlanned(Box<Push>, u64),
    Pushed(Pushed),
}

/// The key and password live here, in memory, and nowhere else.
#[derive(Default)]
pub struct ServerView {
    port: String,
    serving: Option<(Server, Arc<Mutex<Slot>>)>,
    /// The timeline's revision that the local API has.
    shared: u64,
    logs_in: bool,
    user: String,
    secret: String,
    connection: Option<(Client, Vec<String>)>,
    workspace: String,
    job: Job<Reply>,
    pull: Option<(Pull, u64)>,
    push: Option<(Arc<Push>, u64)>,
    messages: Vec<(Tone, String)>,
}

impl ServerView {
    pub fn port(&self) -> Option<u16> {
        self.serving.as_ref().map(|(server, _)| server.port)
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn is_busy(&self) -> bool {
        self.job.is_running()
    }

    /// Under the API's lock, so that no call falls between taking the incoming ones and sharing the sandbox.
    pub fn refresh_timeline(
        &mut self,
        timeline: &mut Timeline,
        workspace: &Arc<Workspace>,
        scoring: &Scoring,
        stamp: Stamp,
    ) {
        let mut slot = self.serving.as_ref().map(|(_, slot)| lock(slot));
        slot.iter_mut()
            .flat_map(|slot| slot.incoming.drain(..))
            .for_each(|request| timeline.push(request));
        timeline.refresh(workspace, scoring, stamp);
        if let Some(slot) = slot.as_mut().filter(|_| self.shared != timeline.revision) {
            (slot.workspace, slot.scoring, slot.sandbox, self.shared) = (
                workspace.clone(),
                scoring.clone(),
                timeline.sandbox.clone(),
                timeline.revision,
            );
        }
    }

    fn start(
        &mut self,
        ctx: &egui::Context,
        work: impl FnOnce(&crate::progress::Progress) -> Result<Reply, crate::app::jobs::Failure>
        + Send
        + 'static,
    ) {
        (self.job, self.pull, self.push, self.messages) =
            (Job::start(ctx, work), None, None, Vec::new());
    }
}

impl App {
    fn remote(&self) -> Option<Remote> {
        let view = &self.views.server;
        Some(Remote::new(
            view.connection.as_ref()?.0.clone(),
            view.workspace.trim(),
            self.session.location.as_ref()?,
            &self.environment.user_data,
        ))
    }

    pub(in crate::app) fn tend_server(&mut self, ctx: &egui::Context) {
        let view = &mut self.views.server;
        // A plan for an earlier draft is no longer what would be sent or overwritten.
        view.pull
            .take_if(|(_, revision)| *revision != self.session.revision);
        view.push
            .take_if(|(_, revision)| *revision != self.session.revision);
        match view.job.take() {
            None => {}
            Some(Err(why)) => view.messages.push((Tone::Bad, why)),
            Some(Ok(Reply::Connected(client, known))) => {
                view.secret.clear();
                (view.workspace, view.connection) =
                    (self.session.workspace.name(), Some((client, known)));
            }
            Some(Ok(Reply::PullPlanned(pull, revision)))
                if pull.overwritten.is_empty() && revision == self.session.revision =>
            {
                self.finish_pull(ctx, pull)
            }
            Some(Ok(Reply::PullPlanned(pull, revision))) => view.pull = Some((pull, revision)),
            Some(Ok(Reply::Pulled(documents, summary))) => {
                view.messages.push((Tone::Good, summary));
                self.session.adopt(documents);
            }
            Some(Ok(Reply::PushPlanned(push, revision))) => {
                view.push = Some(((*push).into(), revision))
            }
            Some(Ok(Reply::Pushed(Pushed { landed, problems }))) => {
                view.messages.extend(
                    (!landed.is_empty()).then(|| (Tone::Good, format!("Sent {}.", names(&landed)))),
                );
                view.messages
                    .extend(problems.into_iter().map(|problem| (Tone::Bad, problem)));
            }
        }
    }

    fn finish_pull(&mut self, ctx: &egui::Context, pull: Pull) {
        let Some(remote) = self.remote() else { return };
        let (saved, pulled) = (
            self.session.saved.clone(),
            self.session.documents().edited(&pull.edits),
        );
        self.views.server.start(ctx, move |_| {
            let mut next = saved.clone();
            pull.changed
                .iter()
                .for_each(|kind| next[*kind] = pulled[*kind].clone());
            let mut written = store::write_changes(&remote.location, &saved, next.clone())
                .map_err(|error| error.to_string())?;
            // Where the saved file already matched the server, only the draft's edits give way.
            written.extend(
                pull.changed
                    .iter()
                    .filter(|kind| next[**kind] == saved[**kind])
                    .map(|kind| (*kind, saved[*kind].clone())),
            );
            remote.remember(&pull.baseline)?;
            Ok(Reply::Pulled(written, pull.summary()))
        });
    }

    pub(super) fn server_view(&mut self, ui: &mut Ui, context: &ViewContext) {
        widgets::title(ui, "Server", "", |_| {});
        widgets::page(ui, "server", |ui| {
            widgets::card(ui, |ui| self.local_api(ui, context));
            widgets::card(ui, |ui| {
                ui.label(widgets::strong("A deployed server"));
                match (&self.session.location, &self.views.server.connection) {
                    (None, _) => {
                        if widgets::empty_state(
                            ui,
                            "Pull and push work on a workspace that is on disk.",
                            "Save it to a folder…",
                        ) {
                            context.emit(Dialog::save_as(&self.session));
                        }
                    }
                    (_, None) => self.connection_form(ui),
                    _ => self.transfers(ui, context),
                }
            });
            let view = &self.views.server;
            if view.job.is_running() {
                widgets::busy(ui, "Talking to the server", view.job.progress.counts());
            }
            view.messages
                .iter()
                .for_each(|(tone, message)| widgets::alert(ui, *tone, message));
            self.pull_question(ui);
            self.push_review(ui, context);
        });
    }

    fn local_api(&mut self, ui: &mut Ui, context: &ViewContext) {
        let view = &mut self.views.server;
        ui.label(widgets::strong("On this machine"));
        widgets::soft(
            ui,
            "Clients and curl can call this draft as they would the real server. Their calls join the sandbox. No webhook is sent.",
        );
        ui.horizontal_wrapped(|ui| {
            let switched = widgets::checkbox(
                ui,
                "Serve the draft on port",
                "Serve the draft",
                view.serving.is_some(),
            );
            ui.add_enabled_ui(view.serving.is_none(), |ui| {
                widgets::input(ui, "Port", &mut view.port, &USUAL_PORT.to_string(), 64.0)
                    .on_disabled_hover_text("Stop serving to change it.")
            });
            if switched.is_some() && view.serving.take().is_none() {
                let (slot, ctx) = (Arc::<Mutex<Slot>>::default(), ui.ctx().clone());
                let port = if view.port.trim().is_empty() {
                    Ok(USUAL_PORT)
                } else {
                    view.port
                        .trim()
                        .parse()
                        .map_err(|_| "A port is a number up to 65535.".to_owned())
                };
                (view.shared, view.messages) = (0, Vec::new());
                match port.and_then(|port| {
                    Server::start(
                        Host::Draft(slot.clone(), Box::new(move || ctx.request_repaint())),
                        port,
                    )
                    .map_err(|why| why.to_string())
                }) {
                    Ok(server) => view.serving = Some((server, slot)),
                    Err(why) => view.messages.push((Tone::Bad, why)),
                }
                ui.ctx().request_repaint();
            }
        });
        if let Some(port) = view.port() {
            widgets::code(
                ui,
                format!(
                    "http://localhost:{port}/actions\nLIGHTRAG-WORKSPACE: {}",
                    context.workspace.name()
                ),
            );
        }
    }

    fn connection_form(&mut self, ui: &mut Ui) {
        let (view, url) = (&mut self.views.server, self.preferences.server_url.clone());
        let key = egui::Id::unique("typed server url");
        let mut url: String = ui.data(|data| data.get_temp(key)).unwrap_or(url);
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
        widgets::row(ui, "Sign in with", |ui| {
            widgets::tabs(
                ui,
                &mut view.logs_in,
                [(false, "An API key"), (true, "A login")],
            )
        });
        if view.logs_in {
            widgets::row(ui, "User", |ui| {
                widgets::input(ui, "User", &mut view.user, "", widgets::FILL)
            });
        }
        let (label, variable) = if view.logs_in {
            ("Password", "GATEWRIGHT_PASSWORD")
        } else {
            ("API key", "GATEWRIGHT_API_KEY")
        };
        let field = widgets::text_edit(
            &mut view.secret,
            egui::Id::unique(label),
            "Never stored",
            widgets::FILL,
        )
        .password(true);
        is_entered |= widgets::was_entered(&widgets::row(ui, label, |ui| {
            ui.add(field).accessible_name(label)
        }));
        let can_connect = widgets::enabled_if(!url.trim().is_empty(), "Type the server's address.")
            .and(widgets::enabled_if(!view.job.is_running(), "Connecting…"));
        if widgets::row(ui, "", |ui| widgets::primary(ui, "Connect", can_connect))
            || is_entered && can_connect.is_ok()
        {
            let credentials = match Some(view.secret.clone())
                .filter(|secret| !secret.is_empty())
                .or_else(|| std::env::var(variable).ok())
            {
                password if view.logs_in => Credentials::Login {
                    user: view.user.clone(),
                    password: password.unwrap_or_default(),
                },
                key => key.map(Credentials::ApiKey).unwrap_or_default(),
            };
            view.start(ui.ctx(), move |_| {
                let client = Client::connect(&url, credentials, Client::PATIENCE)?;
                let known = client.workspaces()?;
                Ok(Reply::Connected(client, known))
            });
        }
    }

    fn transfers(&mut self, ui: &mut Ui, context: &ViewContext) {
        let (remote, revision, view) =
            (self.remote(), self.session.revision, &mut self.views.server);
        let (Some(remote), Some((client, known))) = (remote, view.connection.clone()) else {
            return;
        };
        self.preferences.server_url.clone_from(&client.url);
        let is_idle = widgets::enabled_if(!view.job.is_running(), "Waiting for the server.");
        let disconnect = |ui: &mut Ui| {
            if widgets::button(ui, "Disconnect", is_idle) {
                (view.connection, view.pull, view.push, view.messages) =
                    (None, None, None, Vec::new());
            }
        };
        widgets::sides(ui, disconnect, |ui| {
            _ = widgets::line(ui, format!("Connected to {}", client.url))
        });
        widgets::row(ui, "Workspace", |ui| {
            ui.horizontal(|ui| {
                if is_idle.is_err() {
                    ui.disable();
                }
                let before = view.workspace.clone();
                widgets::input(
                    ui,
                    "Server's workspace",
                    &mut view.workspace,
                    "",
                    ui.available_width() - 46.0,
                );
                widgets::choose_name(
                    ui,
                    "Choose a server's workspace",
                    "",
                    30.0,
                    known.iter().map(String::as_str),
                )
                .into_iter()
                .for_each(|name| view.workspace = name.into());
                if view.workspace != before {
                    (view.pull, view.push) = (None, None);
                }
            });
        });
        let (local, scoring) = (context.workspace.clone(), self.model.scoring());
        let is_saved = widgets::enabled_if(
            !self.session.is_unsaved(),
            "Save first, so that what is live is also on disk.",
        );
        match widgets::row(ui, "", |ui| {
            ui.horizontal(|ui| {
                (
                    widgets::button(ui, "Pull", is_idle),
                    widgets::button(ui, "Review a push…", is_idle.and(is_saved)),
                )
            })
            .inner
        }) {
            (true, _) => view.start(ui.ctx(), move |_| {
                Ok(Reply::PullPlanned(
                    remote.plan_pull(&local, false)?,
                    revision,
                ))
            }),
            (_, true) => view.start(ui.ctx(), move |progress| {
                Ok(Reply::PushPlanned(
                    Box::new(remote.plan_push(&local, &scoring, progress)?),
                    revision,
                ))
            }),
            _ => {}
        }
    }

    fn pull_question(&mut self, ui: &mut Ui) {
        let Some((pull, _)) = &self.views.server.pull else {
            return;
        };
        widgets::alert(
            ui,
            Tone::Warning,
            &format!(
                "Pulling overwrites your own edits to {}, on disk too. Undo cannot bring them back.",
                names(&pull.overwritten)
            ),
        );
        let (overwrites, keeps) = ui
            .horizontal(|ui| {
                (
                    widgets::button(ui, "Overwrite my edits", Ok(())),
                    widgets::button(ui, "Keep my edits", Ok(())),
                )
            })
            .inner;
        if let Some((pull, _)) = self
            .views
            .server
            .pull
            .take_if(|_| overwrites || keeps)
            .filter(|_| overwrites)
        {
            self.finish_pull(ui.ctx(), pull);
        }
    }

    fn push_review(&mut self, ui: &mut Ui, context: &ViewContext) {
        let Some(((push, _), remote)) = self.views.server.push.clone().zip(self.remote()) else {
            return;
        };
        if push.changed.is_empty() && push.refusal.is_none() {
            return widgets::alert(
                ui,
                Tone::Good,
                "There is nothing to send: the server already matches.",
            );
        }
        push.refusal
            .iter()
            .for_each(|refusal| widgets::alert(ui, Tone::Bad, refusal));
        push.warnings
            .iter()
            .for_each(|warning| widgets::alert(ui, Tone::Warning, warning));
        widgets::some_of(ui, "push findings", 10, &push.findings, |ui, finding| {
            widgets::note(
                ui,
                finding.severity.into(),
                widgets::severity_icon(finding.severity),
                finding.message(),
            );
        });
        if !push.result.is_refused() {
            show_comparison(ui, context, &push.comparison);
        }
        ui.horizontal(|ui| {
            if widgets::primary(
                ui,
                &format!("Send {}", names(&push.changed)),
                push.refusal.as_deref().map_or(Ok(()), Err),
            ) {
                self.views
                    .server
                    .start(ui.ctx(), move |_| Ok(Reply::Pushed(remote.push(&push)?)));
            }
            self.views
                .server
                .push
                .take_if(|_| widgets::quiet(ui, Icon::X, "Cancel"));
        });
    }
}
