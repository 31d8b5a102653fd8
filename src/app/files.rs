//! Opening, saving, drafts and changes on disk. All file work is done in jobs.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::App;
use super::dialogs::Dialog;
use super::jobs::{Failure, Job, Latest};
use super::session::Session;
use super::theme::Tone;
use crate::document::{DocKind, Document, Documents, Edit};
use crate::store::{self, Draft, Location, Record, SaveError, UserData};
use crate::words::list_of;

const UNTITLED: &str = "untitled";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The latest first.
    pub recent: Vec<Location>,
    /// What was open last; none for a workspace that has no place on disk.
    pub last: Option<Location>,
    pub is_dark: Option<bool>,
    pub model_folder: Option<PathBuf>,
    pub server_url: String,
}

impl Preferences {
    pub fn record(user_data: &UserData) -> Record {
        Record(user_data.root.join("preferences.json"))
    }
}

#[derive(Clone, Debug)]
pub enum Destination {
    /// With the workspace to pick in a data folder.
    Path(PathBuf, Option<String>),
    Sample,
    Empty,
    Quit,
}

impl From<&Location> for Destination {
    fn from(location: &Location) -> Self {
        Self::Path(
            location.path().to_owned(),
            location.workspace().map(str::to_owned),
        )
    }
}

pub struct Opened {
    pub session: Session,
    /// The other workspaces of a data folder.
    pub siblings: Vec<String>,
    pub draft: Option<Draft>,
}

enum Done {
    Opened(Box<Opened>),
    Saved(Box<Documents>, Result<Vec<(DocKind, Document)>, SaveError>),
    Created(Box<[Documents; 2]>, Location),
    Read(Box<Documents>),
}

#[derive(Default)]
pub struct Files {
    job: Job<Done>,
    pub siblings: Vec<String>,
    /// Where to go once the save that is under way has succeeded.
    pub after_save: Option<Destination>,
    /// Asked for while another job was running.
    queued: Option<Queued>,
    /// Drafts that were saved or given up, and are still to be removed.
    spent_drafts: Vec<Option<Location>>,
    keeper: Latest<(u64, Preferences, usize), ()>,
    has_own_draft: bool,
    was_focused: bool,
    is_quitting: bool,
}

enum Queued {
    Save,
    Go(Destination),
}

pub fn open(destination: &Destination, user_data: &UserData) -> Result<Opened, Failure> {
    let (location, documents) = match destination {
        Destination::Path(path, workspace) => {
            let siblings = store::workspaces_in(path);
            let usual = siblings
                .iter()
                .find(|name| *name == "default")
                .or(siblings.first());
            let location =
                Location::resolve(path, workspace.as_ref().or(usual).map(String::as_str))?;
            let is_empty_folder = path.read_dir().is_ok_and(|mut entries| {
                entries.all(|entry| {
                    entry.is_ok_and(|it| it.file_name().to_string_lossy().starts_with('.'))
                })
            });
            let documents = if is_empty_folder {
                store::load(&location)
            } else {
                store::open(&location)?
            };
            (Some(location), documents)
        }
        Destination::Sample => (None, store::sample()),
        _ => (
            None,
            Documents::from_json(
                &json!({"actions": {"name": UNTITLED, "version": 1, "actions": []}}),
            ),
        ),
    };
    let siblings = location
        .iter()
        .filter(|it| it.workspace().is_some())
        .flat_map(|it| store::workspaces_in(it.path()))
        .collect();
    let draft = Draft::record(user_data, location.as_ref()).read();
    Ok(Opened {
        session: Session::new(location, documents),
        siblings,
        draft,
    })
}

impl Files {
    pub fn is_busy(&self) -> bool {
        self.job.is_running() || self.keeper.progress().is_some() || self.queued.is_some()
    }
}

impl App {
    /// Asks first if there are unsaved edits.
    pub(super) fn leave_for(&mut self, ctx: &egui::Context, destination: Destination) {
        match (self.files.job.is_running(), self.session.is_unsaved()) {
            (true, _) => self.files.queued = Some(Queued::Go(destination)),
            (_, true) => self.dialog = Some(Dialog::Unsaved(destination)),
            _ => self.go(ctx, destination),
        }
    }

    /// Unsaved edits are given up only once the destination has opened.
    pub(super) fn go(&mut self, ctx: &egui::Context, destination: Destination) {
        if matches!(destination, Destination::Quit) {
            self.spend_draft();
            self.files.is_quitting = true;
            return ctx.request_repaint();
        }
        let user_data = self.environment.user_data.clone();
        self.files.job = Job::start(ctx, move |_| {
            open(&destination, &user_data).map(|opened| Done::Opened(Box::new(opened)))
        });
    }

    /// Another window's draft of the same workspace is not ours to remove.
    fn spend_draft(&mut self) {
        if std::mem::take(&mut self.files.has_own_draft) {
            self.files.spent_drafts.push(self.session.location.clone());
        }
    }

    pub(super) fn enter(&mut self, opened: Opened) {
        let is_given_up =
            self.files.has_own_draft && opened.session.location == self.session.location;
        self.spend_draft();
        self.start_afresh(opened.session);
        self.files.siblings = opened.siblings;
        self.dialog = opened.draft.filter(|_| !is_given_up).map(Dialog::Recover);
        self.remember_location();
    }

    fn remember_location(&mut self) {
        let location = self.session.location.clone();
        self.preferences
            .recent
            .retain(|other| Some(other) != location.as_ref());
        self.preferences.recent.splice(..0, location.clone());
        self.preferences.recent.truncate(8);
        self.preferences.last = location;
    }

    pub(super) fn answer_recovery(&mut self, draft: Option<&Draft>) {
        self.files.has_own_draft = true;
        let Some(draft) = draft else {
            return self.spend_draft();
        };
        let on_disk = self.session.saved.clone();
        let (saved, edited) = draft.restore(&on_disk);
        self.session = Session::new(self.session.location.clone(), saved);
        self.session
            .change_history(|history| _ = history.push(edited));
        if self.session.location.is_some() {
            self.take_disk(&on_disk);
        }
    }

    pub(super) fn save(&mut self, ctx: &egui::Context) {
        let Some(location) = self.session.location.clone() else {
            return self.dialog = Some(Dialog::save_as(&self.session));
        };
        if self.files.job.is_running() {
            return self.files.queued = Some(Queued::Save);
        }
        let (saved, edited) = (self.session.saved.clone(), self.session.documents().clone());
        self.files.job = Job::start(ctx, move |_| {
            Ok(Done::Saved(
                Box::new(edited.clone()),
                store::save(&location, &saved, &edited),
            ))
        });
    }

    pub(super) fn save_as(&mut self, ctx: &egui::Context, folder: PathBuf) {
        // A server takes the catalog's name for the workspace's.
        if let Some(name) = folder
            .file_name()
            .filter(|_| self.session.workspace.catalog.name == UNTITLED)
        {
            self.session.apply(&[Edit::set(
                DocKind::Actions.key("name"),
                name.to_string_lossy().as_ref(),
            )]);
        }
        let edited = self.session.documents().clone();
        self.files.job = Job::start(ctx, move |_| {
            let (location, written) = store::create(&folder, &edited)?;
            Ok(Done::Created(Box::new([edited, written]), location))
        });
    }

    fn read_disk(&mut self, ctx: &egui::Context) {
        if let Some(location) = self
            .session
            .location
            .clone()
            .filter(|_| !self.files.job.is_running())
        {
            self.files.job = Job::start(ctx, move |_| {
                Ok(Done::Read(Box::new(store::load(&location))))
            });
        }
    }

    fn take_disk(&mut self, on_disk: &Documents) {
        let reloaded = self.session.reconcile(on_disk);
        if !reloaded.is_empty() {
            self.notify(
                Tone::Accent,
                format!(
                    "Reloaded {}, which changed on disk.",
                    self.file_names(&reloaded)
                ),
            );
        }
        if self.dialog.is_none() {
            self.dialog = Dialog::conflict(&self.session);
        }
    }

    pub(super) fn file_names(&self, kinds: &[DocKind]) -> String {
        let label = |kind: &DocKind| {
            self.session.location.as_ref().map_or_else(
                || format!("{}.json", kind.name()),
                |location| location.label(*kind),
            )
        };
        list_of(kinds.iter().map(label), "and")
    }

    pub(super) fn tend_files(&mut self, ctx: &egui::Context) {
        let (is_focused, is_closing, dropped) = ctx.input(|input| {
            (
                input.focused,
                input.viewport().close_requested(),
                input
                    .raw
                    .dropped_files
                    .first()
                    .map(|file| file.path().to_owned()),
            )
        });
        if !std::mem::replace(&mut self.files.was_focused, is_focused) && is_focused {
            self.read_disk(ctx);
        }
        if let Some(path) = dropped {
            self.leave_for(ctx, Destination::Path(path, None));
        }
        if is_closing && !self.files.is_quitting {
            ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.leave_for(ctx, Destination::Quit);
        }
        match self.files.job.take() {
            Some(Ok(done)) => self.finish(ctx, done),
            Some(Err(why)) => match &mut self.dialog {
                Some(Dialog::Open(prompt) | Dialog::SaveAs(prompt)) => prompt.error = Some(why),
                _ => self.notify(Tone::Bad, why),
            },
            None => {}
        }
        match self.files.queued.take_if(|_| !self.files.job.is_running()) {
            Some(Queued::Save) => self.save(ctx),
            Some(Queued::Go(destination)) => self.leave_for(ctx, destination),
            None => {}
        }
        self.keep_user_data(ctx);
        if self.files.is_quitting && !self.files.is_busy() {
            ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }

    fn finish(&mut self, ctx: &egui::Context, done: Done) {
        match done {
            Done::Opened(opened) => return self.enter(*opened),
            Done::Read(on_disk) => return self.take_disk(&on_disk),
            Done::Saved(snapshot, Ok(written)) => {
                self.notify(
                    Tone::Good,
                    format!(
                        "Saved {}.",
                        self.file_names(&written.iter().map(|(kind, _)| *kind).collect::<Vec<_>>())
                    ),
                );
                self.session.note_saved(&snapshot, written);
            }
            Done::Saved(snapshot, Err(error)) => {
                self.notify(Tone::Bad, format!("{error} Your edits are kept."));
                self.files.after_save = None;
                match error {
                    SaveError::Failed(_, written) => self.session.note_saved(&snapshot, written),
                    SaveError::Conflict(_) => self.read_disk(ctx),
                }
            }
            Done::Created(documents, location) => {
                let [snapshot, written] = *documents;
                self.spend_draft();
                self.notify(
                    Tone::Good,
                    format!("Saved to {}.", location.path().display()),
                );
                if snapshot.server_workspace.is_some() {
                    self.session = Session::new(Some(location), written);
                } else {
                    self.session.location = Some(location);
                    self.session.note_saved(
                        &snapshot,
                        DocKind::ALL
                            .map(|kind| (kind, written[kind].clone()))
                            .into(),
                    );
                }
                (self.dialog, self.files.siblings) = (None, Vec::new());
                self.remember_location();
            }
        }
        if let Some(destination) = self.files.after_save.take() {
            self.leave_for(ctx, destination);
        }
    }

    /// Writes the draft and the preferences whenever they change, one write at a time.
    fn keep_user_data(&mut self, ctx: &egui::Context) {
        if !self.session.is_unsaved() {
            self.spend_draft();
        }
        let Self {
            files,
            session,
            preferences,
            environment,
            ..
        } = self;
        let keeps_draft = session.is_unsaved() && !files.is_quitting;
        files.has_own_draft |= keeps_draft;
        let has_ended = files.keeper.want(
            ctx,
            (
                session.revision,
                preferences.clone(),
                files.spent_drafts.len(),
            ),
            || {
                let (user_data, preferences, spent) = (
                    environment.user_data.clone(),
                    preferences.clone(),
                    std::mem::take(&mut files.spent_drafts),
                );
                let (location, saved, edited) = (
                    session.location.clone(),
                    session.saved.clone(),
                    session.documents().clone(),
                );
                move |_| {
                    let draft =
                        Draft::of(&saved, &edited, location.is_some()).filter(|_| keeps_draft);
                    let keep = || {
                        spent.iter().try_for_each(|spent| {
                            Draft::record(&user_data, spent.as_ref()).write(None::<&Draft>)
                        })?;
                        draft.iter().try_for_each(|draft| {
                            Draft::record(&user_data, location.as_ref()).write(Some(draft))
                        })?;
                        let record = Preferences::record(&user_data);
                        if record.read::<Preferences>().unwrap_or_default() == preferences {
                            Ok(())
                        } else {
                            record.write(Some(&preferences))
                        }
                    };
                    keep().map_err(|error| {
                        format!(
                            "Drafts cannot be kept in {}: {error}. Save often.",
                            user_data.root.display()
                        )
                        .into()
                    })
                }
            },
        );
        if let Some(why) = self
            .files
            .keeper
            .error()
            .filter(|_| has_ended && self.notice.is_none())
        {
            self.notify(Tone::Warning, why.to_owned());
        }
    }
}
