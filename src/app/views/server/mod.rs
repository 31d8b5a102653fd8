//! The local API's switch, and pulling from and pushing to a deployed server.

use egui::Ui;

use self::plans::{Answer, ask_to_overwrite, ask_to_send};
use self::serving::ServingSwitch;
use self::sign_in::SignInFields;
use crate::app::context::{Command, FileIntent, Intent, Section, View, ViewContext, ViewInfo};
use crate::app::jobs::{Failure, Job};
use crate::app::tasks::remote::{Connection, Pulled, Transfer};
use crate::app::theme::Tone;
use crate::app::widgets::{self, Enabled, Icon};
use crate::progress::Progress;
use crate::remote::push::{Push, Pushed};
use crate::remote::{Pull, names};

mod plans;
mod serving;
mod sign_in;

enum Plan {
    Pull(Box<Pull>),
    Push(Box<Push>),
}

enum Reply {
    Connected(Connection),
    /// With the revision of the draft that it was planned for.
    Planned(Plan, u64),
    Pulled(Pulled),
    Pushed(Pushed),
}

#[derive(Default)]
pub struct ServerView {
    serving: ServingSwitch,
    sign_in: SignInFields,
    connection: Option<Connection>,
    /// The name of the workspace on the server.
    workspace: String,
    job: Job<Reply>,
    /// What waits for the user's answer, and the revision of the draft that it is for.
    plan: Option<(Plan, u64)>,
    messages: Vec<(Tone, String)>,
}

impl View for ServerView {
    fn info(&self) -> ViewInfo {
        ViewInfo::new::<Self>("Server", Icon::Server).in_section(Section::Tools)
    }

    fn is_busy(&mut self) -> bool {
        self.job.is_running() || self.serving.is_starting()
    }

    fn update(&mut self, ctx: &egui::Context, context: &ViewContext) {
        match self.serving.take_started() {
            Some(Ok(api)) => context.emit(Intent::Serve(Some(api))),
            Some(Err(why)) => self.messages.push((Tone::Bad, why.to_string())),
            None => {}
        }
        match self.job.take() {
            Some(Ok(reply)) => self.take_reply(ctx, context, reply),
            Some(Err(why)) => self.messages.push((Tone::Bad, why.to_string())),
            None => {}
        }
        // A plan for an earlier draft is no longer what would be sent or overwritten.
        self.plan
            .take_if(|(_, revision)| *revision != context.stamp.draft);
    }

    fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        widgets::title(ui, "Server", "", |_| {});
        widgets::page(ui, "server", |ui| {
            if widgets::card(ui, |ui| self.serving.show(ui, context)) {
                self.messages.clear();
            }
            widgets::card(ui, |ui| self.deployed_server(ui, context));
            if self.job.is_running() {
                widgets::busy(ui, "Talking to the server", self.job.progress.counts());
            }
            for (tone, message) in &self.messages {
                widgets::alert(ui, *tone, message);
            }
            self.ask_about_plan(ui, context);
        });
    }
}

impl ServerView {
    fn start(
        &mut self,
        ctx: &egui::Context,
        work: impl FnOnce(&Progress) -> Result<Reply, Failure> + Send + 'static,
    ) {
        (self.job, self.plan, self.messages) = (Job::start(ctx, work), None, Vec::new());
    }

    /// Does nothing without a connection, or for a workspace that is not on disk.
    fn start_transfer(
        &mut self,
        ctx: &egui::Context,
        context: &ViewContext,
        work: impl FnOnce(&Transfer, &Progress) -> Result<Reply, Failure> + Send + 'static,
    ) {
        let Some((connection, location)) = self
            .connection
            .clone()
            .zip(context.session.location.clone())
        else {
            return;
        };
        let transfer = Transfer {
            connection,
            server_workspace: self.workspace.trim().into(),
            location,
            user_data: context.environment.user_data.clone(),
            draft: context.snapshot.clone(),
            saved: context.saved.clone(),
        };
        self.start(ctx, move |progress| work(&transfer, progress));
    }

    fn carry_out(&mut self, ctx: &egui::Context, context: &ViewContext, plan: Plan) {
        self.start_transfer(ctx, context, move |transfer, _| match plan {
            Plan::Pull(pull) => transfer.pull(&pull).map(Reply::Pulled),
            Plan::Push(push) => transfer.push(&push).map(Reply::Pushed),
        });
    }

    fn take_reply(&mut self, ctx: &egui::Context, context: &ViewContext, reply: Reply) {
        match reply {
            Reply::Connected(connection) => {
                self.sign_in.forget_secret();
                context.emit(Intent::RememberServer(connection.url().into()));
                (self.workspace, self.connection) = (context.workspace.name(), Some(connection));
            }
            Reply::Planned(Plan::Pull(pull), revision)
                if pull.overwritten.is_empty() && revision == context.stamp.draft =>
            {
                self.carry_out(ctx, context, Plan::Pull(pull))
            }
            Reply::Planned(plan, revision) => self.plan = Some((plan, revision)),
            Reply::Pulled(Pulled { documents, summary }) => {
                self.messages.push((Tone::Good, summary));
                context.emit(FileIntent::Adopt(documents));
            }
            Reply::Pushed(pushed) => {
                if !pushed.landed.is_empty() {
                    self.messages
                        .push((Tone::Good, format!("Sent {}.", names(&pushed.landed))));
                }
                for problem in &pushed.problems {
                    self.messages.push((Tone::Bad, problem.to_string()));
                }
            }
        }
    }

    fn deployed_server(&mut self, ui: &mut Ui, context: &ViewContext) {
        ui.label(widgets::strong("A deployed server"));
        if context.session.location.is_none() {
            let about = "Pull and push work on a workspace that is on disk.";
            if widgets::empty_state(ui, about, "Save it to a folder…") {
                context.emit(Command::SaveAs);
            }
        } else if let Some(connection) = self.connection.clone() {
            self.connected(ui, context, &connection);
        } else if let Some((url, sign_in)) = self.sign_in.show(ui, context, self.job.is_running()) {
            self.start(ui.ctx(), move |_| {
                Connection::open(&url, sign_in).map(Reply::Connected)
            });
        }
    }

    fn connected(&mut self, ui: &mut Ui, context: &ViewContext, connection: &Connection) {
        let is_idle = widgets::enabled_if(!self.job.is_running(), "Waiting for the server.");
        let disconnect = |ui: &mut Ui| {
            if widgets::button(ui, "Disconnect", is_idle) {
                (self.connection, self.plan, self.messages) = (None, None, Vec::new());
            }
        };
        widgets::sides(ui, disconnect, |ui| {
            _ = widgets::line(ui, format!("Connected to {}", connection.url()))
        });
        widgets::row(ui, "Workspace", |ui| {
            ui.horizontal(|ui| self.choose_workspace(ui, &connection.workspaces))
        });
        widgets::row(ui, "", |ui| {
            ui.horizontal(|ui| self.transfer_buttons(ui, context, is_idle))
        });
    }

    fn choose_workspace(&mut self, ui: &mut Ui, known: &[String]) {
        if self.job.is_running() {
            ui.disable();
        }
        let before = self.workspace.clone();
        widgets::input(
            ui,
            "Server's workspace",
            &mut self.workspace,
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
        .for_each(|name| self.workspace = name.into());
        if self.workspace != before {
            self.plan = None;
        }
    }

    fn transfer_buttons(&mut self, ui: &mut Ui, context: &ViewContext, is_idle: Enabled) {
        let revision = context.stamp.draft;
        let is_saved = widgets::enabled_if(
            !context.session.is_unsaved(),
            "Save first, so that what is live is also on disk.",
        );
        if widgets::button(ui, "Pull", is_idle) {
            self.start_transfer(ui.ctx(), context, move |transfer, _| {
                let plan = Plan::Pull(transfer.plan_pull()?.into());
                Ok(Reply::Planned(plan, revision))
            });
        }
        if widgets::button(ui, "Review a push…", is_idle.and(is_saved)) {
            self.start_transfer(ui.ctx(), context, move |transfer, progress| {
                let plan = Plan::Push(transfer.plan_push(progress)?.into());
                Ok(Reply::Planned(plan, revision))
            });
        }
    }

    fn ask_about_plan(&mut self, ui: &mut Ui, context: &ViewContext) {
        let answer = match &self.plan {
            Some((Plan::Pull(pull), _)) => ask_to_overwrite(ui, pull),
            Some((Plan::Push(push), _)) => ask_to_send(ui, context, push),
            None => None,
        };
        if let Some(answer) = answer
            && let Some((plan, _)) = self.plan.take()
            && matches!(answer, Answer::GoAhead)
        {
            self.carry_out(ui.ctx(), context, plan);
        }
    }
}
