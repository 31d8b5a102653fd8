//! The exchange with a deployed server: what is under way, what waits for an answer, and what came of it.

use super::review::PendingPush;
use crate::app::context::{FileIntent, Intent, ViewContext};
use crate::app::jobs::{Failure, Job, Latest};
use crate::app::tasks::remote::{Address, Connection, Obstacle, Pulled, SignIn, Transfer};
use crate::app::theme::Tone;
use crate::authoring::trimmed_name;
use crate::progress::Progress;
use crate::remote::Pull;
use crate::service::push::PushOptions;

/// What the user asked for. Each is planned first, which changes no document.
#[derive(Clone, Copy)]
pub enum Operation {
    Pull,
    Push(PushOptions),
}

pub enum Plan {
    Pull(Box<Pull>),
    Push(Box<PendingPush>),
}

enum Reply {
    /// With the workspace that this place was synced with.
    Connected(Connection, Option<String>),
    Planned(Plan),
    Pulled(Pulled),
    Sent(Vec<(Tone, String)>),
}

#[derive(Default)]
pub struct Exchange {
    pub connection: Option<Connection>,
    /// The name of the workspace on the server, as it was typed.
    pub workspace: String,
    /// What waits for the user's answer.
    pub plan: Option<Plan>,
    pub messages: Vec<(Tone, String)>,
    /// The last operation stopped because the server does not list the workspace.
    pub is_unlisted: bool,
    reads_unlisted: bool,
    /// The last operation, and the revision of the draft that it was planned for.
    operation: Option<(Operation, u64)>,
    job: Job<Reply>,
    /// The job changes documents, so it cannot be called off.
    is_writing: bool,
    replies: u64,
    /// For a workspace's name, after this many replies.
    can_undo: Latest<(String, u64), bool>,
}

impl Exchange {
    pub fn is_waiting(&self) -> bool {
        self.job.is_running()
    }

    pub fn progress(&self) -> (usize, usize) {
        self.job.progress.counts()
    }

    pub fn can_cancel(&self) -> bool {
        !self.is_writing
    }

    pub fn cancel(&mut self) {
        self.job = Job::default();
        self.plan = None;
    }

    pub fn can_undo(&self) -> bool {
        self.can_undo.value() == Some(&true)
    }

    /// Forgets what was said of, and allowed for, the workspace that was chosen before.
    pub fn note_other_workspace(&mut self) {
        self.plan = None;
        self.messages.clear();
        (self.is_unlisted, self.reads_unlisted) = (false, false);
    }

    pub fn connect(
        &mut self,
        ctx: &egui::Context,
        context: &ViewContext,
        address: Address,
        sign_in: SignIn,
    ) {
        let (location, user_data) = (
            context.session.location.clone(),
            context.environment.user_data.clone(),
        );
        self.start(ctx, move |_| {
            let connection = Connection::open(address, sign_in)?;
            let synced =
                location.and_then(|location| connection.synced_workspace(&location, &user_data));
            Ok(Reply::Connected(connection, synced))
        });
    }

    pub fn begin(&mut self, ctx: &egui::Context, context: &ViewContext, operation: Operation) {
        let Some(transfer) = self.transfer(context) else {
            return;
        };
        self.operation = Some((operation, context.stamp.draft));
        self.start(ctx, move |progress| {
            Ok(Reply::Planned(match operation {
                Operation::Pull => Plan::Pull(transfer.plan_pull()?.into()),
                Operation::Push(options) => Plan::Push(
                    PendingPush::new(transfer.review(options, progress)?, options).into(),
                ),
            }))
        });
    }

    /// Begins the last operation again, and reads the workspace though it is not listed.
    pub fn read_unlisted(&mut self, ctx: &egui::Context, context: &ViewContext) {
        self.reads_unlisted = true;
        if let Some((operation, _)) = self.operation {
            self.begin(ctx, context, operation);
        }
    }

    pub fn carry_out_plan(&mut self, ctx: &egui::Context, context: &ViewContext) {
        let Some((plan, transfer)) = self.plan.take().zip(self.transfer(context)) else {
            return;
        };
        self.start(ctx, move |_| match plan {
            Plan::Pull(pull) => transfer.pull(&pull).map(Reply::Pulled),
            Plan::Push(push) => Ok(Reply::Sent(push.outcome(&transfer.send(&push.review)?))),
        });
        self.is_writing = true;
    }

    /// Takes in what has arrived since the last frame.
    pub fn update(&mut self, ctx: &egui::Context, context: &ViewContext) {
        if let Some(reply) = self.job.take() {
            self.replies += 1;
            match reply {
                Ok(reply) => self.take_reply(context, reply),
                Err(why) => self.take_failure(&why),
            }
        }
        // A plan for an earlier draft is no longer what would be sent or overwritten.
        let is_outdated = self
            .operation
            .is_some_and(|(_, revision)| revision != context.stamp.draft);
        if is_outdated && self.plan.is_some() {
            self.plan = None;
            self.messages.push((
                Tone::Neutral,
                "The draft changed meanwhile, so nothing was sent or pulled.".into(),
            ));
        }
        // A plan that leaves nothing to ask the user goes ahead at once.
        match &self.plan {
            Some(Plan::Pull(pull)) if pull.overwritten.is_empty() => {
                self.carry_out_plan(ctx, context)
            }
            Some(Plan::Push(push)) if push.needs_no_answer() => self.carry_out_plan(ctx, context),
            _ => {}
        }
        if let Some(transfer) = self.transfer(context) {
            let key = (transfer.server_workspace.clone(), self.replies);
            self.can_undo
                .want(ctx, key, || move |_| Ok(transfer.can_undo()));
        }
    }

    fn start(
        &mut self,
        ctx: &egui::Context,
        work: impl FnOnce(&Progress) -> Result<Reply, Failure> + Send + 'static,
    ) {
        (self.job, self.plan, self.messages) = (Job::start(ctx, work), None, Vec::new());
        (self.is_unlisted, self.is_writing) = (false, false);
    }

    /// None without a connection, or for a workspace that is not on disk.
    fn transfer(&self, context: &ViewContext) -> Option<Transfer> {
        Some(Transfer {
            connection: self.connection.clone()?,
            server_workspace: trimmed_name(&self.workspace),
            reads_unlisted: self.reads_unlisted,
            location: context.session.location.clone()?,
            user_data: context.environment.user_data.clone(),
            draft: context.snapshot.clone(),
            saved: context.saved.clone(),
        })
    }

    fn take_reply(&mut self, context: &ViewContext, reply: Reply) {
        match reply {
            Reply::Connected(connection, synced) => {
                context.emit(Intent::RememberServer(connection.address.clone()));
                self.workspace = synced.unwrap_or_else(|| context.workspace.name());
                self.connection = Some(connection);
            }
            Reply::Planned(plan) => self.plan = Some(plan),
            Reply::Pulled(pulled) => {
                let tone = if pulled.is_whole {
                    Tone::Good
                } else {
                    Tone::Warning
                };
                self.messages.push((tone, pulled.summary));
                context.emit(FileIntent::Pulled(pulled.documents));
            }
            Reply::Sent(messages) => self.messages = messages,
        }
    }

    fn take_failure(&mut self, why: &Failure) {
        self.is_unlisted = matches!(
            why.downcast_ref(),
            Some(Obstacle::NotListed(_) | Obstacle::HoldsUnlisted(_))
        );
        self.messages.push((Tone::Bad, why.to_string()));
    }
}
