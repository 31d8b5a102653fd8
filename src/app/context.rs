//! Fields bound to places in documents. Views read through a `ViewContext` and emit intents; they never edit.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use egui::{Id, Response, RichText, Ui};

use super::findings::{FindingList, Listed};
use super::intent::Intent;
use super::theme::{self, Tone};
use super::widgets::{self, Icon};
use crate::authoring::Change;
use crate::document::{Documents, Edit, Json, Node, Pointer, Step};
use crate::engine::coerce::{Kind, number_json};
use crate::engine::value::text::json_as_text;
use crate::engine::workspace::Workspace;
use crate::words::unused_name;

pub struct ViewContext {
    pub workspace: Arc<Workspace>,
    pub saved: Documents,
    pub findings: Arc<FindingList>,
    pub epoch: u64,
    pub intents: RefCell<Vec<Intent>>,
    /// The first field at or within this place takes the focus.
    pub reveal: RefCell<Option<Pointer>>,
    /// The document field that has the focus, for which undo means the workspace's.
    pub focused_field: Cell<Option<Id>>,
}

/// A text field, before it is shown.
pub struct Field<'a> {
    context: &'a ViewContext,
    at: Pointer,
    name: String,
    hint: String,
    width: f32,
    id: Id,
    shown: String,
}

impl ViewContext {
    pub fn documents(&self) -> &Documents {
        &self.workspace.documents
    }

    pub fn emit(&self, intent: impl Into<Intent>) {
        self.intents.borrow_mut().push(intent.into());
    }

    pub fn edit(&self, change: impl Into<Change>) {
        self.emit(Intent::Edit(change.into()));
    }

    /// Appends to a list, and puts the focus on what was added.
    pub fn append(&self, list: &Pointer, value: impl Into<Json>) {
        self.edit([Edit::push(list.clone(), value)]);
        self.emit(Intent::Focus(
            list.index(self.documents().items(list).len()),
        ));
    }

    /// Adds an entry under a name not yet used, and puts the focus on it.
    pub fn add_entry(&self, object: &Pointer, stem: &str, value: Json) {
        let at = object.entry(&unused_name(stem, "_", |name| {
            self.documents().get(&object.entry(name)).is_some()
        }));
        self.edit([Edit::Set(at.clone(), value)]);
        self.emit(Intent::Focus(at));
    }

    pub fn free_name(&self, list: &Pointer, stem: &str) -> String {
        let items = self.documents().items(list);
        unused_name(stem, "", |name| {
            items
                .iter()
                .any(|(_, node)| node.as_str().unwrap_or(node.text("name")) == name)
        })
    }

    /// From the nearest list item, whose id outlives moves and renames, and never from a position or a name.
    pub fn id(&self, at: &Pointer) -> Id {
        let split = at
            .steps
            .iter()
            .rposition(|step| matches!(step, Step::Index(_)))
            .map_or(0, |index| index + 1);
        let item = Pointer {
            doc: at.doc,
            steps: at.steps[..split].to_vec(),
        };
        Id::unique((
            at.doc,
            self.documents()
                .get(&item)
                .filter(|_| split > 0)
                .map(Node::id),
            &at.steps[split..],
        ))
    }

    pub fn field(&self, at: &Pointer, name: impl Into<String>) -> Field<'_> {
        let node = self.documents().get(at).filter(|node| !node.is_null());
        let shown = node
            .map(|node| json_as_text(&node.to_json()).into_owned())
            .unwrap_or_default();
        Field {
            context: self,
            at: at.clone(),
            name: name.into(),
            hint: String::new(),
            width: widgets::FILL,
            id: self.id(at),
            shown,
        }
    }

    /// A labelled text field with its problems below.
    pub fn text_row(&self, ui: &mut Ui, label: &str, at: &Pointer, hint: &str) {
        widgets::row(ui, label, |ui| {
            self.field(at, label).hint(hint).text(ui);
            self.problems(ui, at);
        });
    }

    /// Gives whether this is the place that was to be revealed.
    pub fn take_reveal(&self, at: &Pointer, response: &Response) -> bool {
        let is_target = self
            .reveal
            .borrow_mut()
            .take_if(|place| at.is_within(place))
            .is_some();
        if is_target {
            response.request_focus();
            response.scroll_to_me(Some(egui::Align::Center));
        }
        is_target
    }

    /// Shows a widget over the field's text. While it has the focus it keeps what was typed, parsed or not.
    pub fn typing(
        &self,
        ui: &mut Ui,
        id: Id,
        shown: &str,
        widget: impl FnOnce(&mut Ui, &mut String) -> Response,
    ) -> (Response, Option<(String, String)>) {
        let key = id.with("typed");
        let held = ui
            .data(|data| data.get_temp::<(u64, String)>(key))
            .filter(|(epoch, _)| *epoch == self.epoch);
        let before = held.map_or_else(|| shown.to_owned(), |(_, text)| text);
        let mut text = before.clone();
        let response = widget(ui, &mut text);
        if ui.memory(|memory| memory.has_focus(id)) {
            self.focused_field.set(Some(id));
            ui.data_mut(|data| data.insert_temp(key, (self.epoch, text.clone())));
        } else {
            ui.data_mut(|data| data.remove::<(u64, String)>(key));
        }
        (response, (text != before).then_some((before, text)))
    }

    pub fn emit_typed(
        &self,
        field: Id,
        (before, now): (String, String),
        change: impl FnOnce(&Workspace, &str) -> Change + 'static,
    ) {
        self.emit(Intent::Type {
            field,
            before,
            now,
            change: Box::new(change),
        });
    }

    /// An edit that leaves the file as it was saved if `value` is only what its absence already meant.
    pub fn set_or_default(&self, at: &Pointer, value: impl Into<Json>, is_default: bool) -> Edit {
        if is_default && self.saved.get(at).is_none() {
            Edit::Remove(at.clone())
        } else {
            Edit::set(at.clone(), value)
        }
    }

    pub fn flag(&self, ui: &mut Ui, at: &Pointer, label: &str, name: &str, default: bool) {
        if let Some(value) = widgets::checkbox(
            ui,
            label,
            name,
            self.documents().get(at).map_or(default, Node::is_truthy),
        ) {
            self.edit([self.set_or_default(at, value, value == default)]);
        }
    }

    /// A drop-down of names. `default` is what an absent value means.
    pub fn choice<'a>(
        &self,
        ui: &mut Ui,
        at: &Pointer,
        name: &str,
        default: &str,
        width: f32,
        options: impl IntoIterator<Item = &'a str>,
    ) {
        let shown = self
            .documents()
            .get(at)
            .and_then(Node::as_str)
            .unwrap_or(default);
        if let Some(picked) = widgets::choose_name(ui, name, shown, width, options) {
            self.edit([self.set_or_default(at, picked, picked == default)]);
        }
    }

    /// Ticks for each known name, and for any other that the list holds.
    pub fn ticks<'a>(
        &'a self,
        ui: &mut Ui,
        list: &Pointer,
        owner: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let listed: indexmap::IndexSet<&str> = self
            .documents()
            .items(list)
            .into_iter()
            .filter_map(|(_, node)| node.as_str())
            .collect();
        let names: indexmap::IndexSet<&str> =
            known.into_iter().chain(listed.iter().copied()).collect();
        ui.horizontal_wrapped(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for name in names {
                if let Some(is_listed) = widgets::checkbox(
                    ui,
                    widgets::shortened(name.into(), 28),
                    &format!("{owner}: {name}"),
                    listed.contains(name),
                ) {
                    self.edit(crate::authoring::actions::set_listed(
                        &self.workspace,
                        list,
                        name,
                        is_listed,
                    ));
                }
            }
        });
        self.list_problems(ui, list);
    }

    /// A list of short texts, each its own field.
    pub fn chips(&self, ui: &mut Ui, list: &Pointer, name: &str, stem: &str) {
        self.chips_with(ui, list, name, stem, |_, at, text| {
            [Edit::set(at.clone(), text)].into()
        });
    }

    pub fn chips_with(
        &self,
        ui: &mut Ui,
        list: &Pointer,
        name: &str,
        stem: &str,
        rename: impl Fn(&Workspace, &Pointer, &str) -> Change + Clone + 'static,
    ) {
        let most = ui.available_width() - 30.0;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            for (position, (at, _)) in self.documents().items(list).into_iter().enumerate() {
                let field = self.field(&at, format!("{name} {}", position + 1));
                let width = (widgets::text_width(ui, &field.shown, theme::body()) + 18.0)
                    .max(44.0)
                    .min(most);
                ui.allocate_ui(egui::vec2(width + 26.0, theme::ROW), |ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    let (rename, place) = (rename.clone(), at.clone());
                    field
                        .width(width)
                        .custom(ui, move |workspace, text| rename(workspace, &place, text));
                    if widgets::icon_button(
                        ui,
                        Icon::X,
                        &format!("Remove {name} {}", position + 1),
                        Ok(()),
                    ) {
                        self.edit([Edit::Remove(at)]);
                    }
                });
            }
            if widgets::icon_button(ui, Icon::Plus, &format!("Add {name}"), Ok(())) {
                self.append(list, self.free_name(list, stem));
            }
        });
        self.list_problems(ui, list);
    }

    fn list_problems(&self, ui: &mut Ui, list: &Pointer) {
        self.problems(ui, list);
        self.documents()
            .items(list)
            .iter()
            .for_each(|(at, _)| self.problems(ui, at));
    }

    pub fn problems(&self, ui: &mut Ui, at: &Pointer) {
        self.findings
            .at(at)
            .for_each(|listed| self.problem(ui, listed));
    }

    pub fn problems_of(&self, ui: &mut Ui, owner: &Pointer, keys: &[&'static str]) {
        keys.iter()
            .for_each(|key| self.problems(ui, &owner.key(key)));
    }

    pub fn problem(&self, ui: &mut Ui, listed: &Listed) {
        let finding = &listed.finding;
        let tone = Tone::from(finding.severity);
        widgets::with_icon(ui, tone, widgets::severity_icon(finding.severity), |ui| {
            widgets::text(ui, RichText::new(finding.headline()).color(tone.ink(ui)));
            finding
                .help()
                .iter()
                .for_each(|help| _ = widgets::hint(ui, help));
            if !finding.fix.is_empty() || !listed.finding.witness.is_empty() {
                ui.horizontal_wrapped(|ui| self.remedies(ui, listed, ""));
            }
        });
    }

    /// "Show me" and the fix. `place` tells these buttons from the same ones elsewhere.
    pub fn remedies(&self, ui: &mut Ui, listed: &Listed, place: &str) {
        if !listed.finding.witness.is_empty()
            && widgets::quiet_named(ui, Icon::Play, "Show me", &format!("Show me{place}"))
        {
            self.emit(Intent::Load(listed.finding.witness.clone()));
        }
        if let Some(label) = listed.finding.fix_label()
            && widgets::quiet_named(ui, Icon::Wrench, &label, &format!("{label}{place}"))
        {
            match listed.is_stale {
                true => self.emit(Intent::Notify(
                    Tone::Neutral,
                    "Still checking your last edit. Try the fix again in a moment.".into(),
                )),
                false => self.edit(listed.finding.fix.clone()),
            }
        }
    }
}

impl Field<'_> {
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: hint.into(),
            ..self
        }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// `change` is given the workspace from before this run of typing.
    pub fn custom(
        self,
        ui: &mut Ui,
        change: impl FnOnce(&Workspace, &str) -> Change + 'static,
    ) -> Response {
        let Self {
            context,
            at,
            name,
            hint,
            width,
            id,
            shown,
        } = self;
        let (response, typed) = context.typing(ui, id, &shown, |ui, text| {
            ui.add(widgets::text_edit(text, id, &hint, width))
                .accessible_name(name)
        });
        if let Some(worst) = context.findings.at(&at).next() {
            let outline = egui::Stroke::new(1.0, Tone::from(worst.finding.severity).ink(ui));
            ui.painter().rect_stroke(
                response.rect,
                theme::RADIUS,
                outline,
                egui::StrokeKind::Inside,
            );
        }
        if context.take_reveal(&at, &response) {
            select(ui.ctx(), id, 0..shown.chars().count());
        }
        typed
            .into_iter()
            .zip([change])
            .for_each(|(typed, change)| context.emit_typed(id, typed, change));
        response
    }

    pub fn text(self, ui: &mut Ui) -> Response {
        let (at, when_empty) = (
            self.at.clone(),
            self.context.set_or_default(&self.at, "", true),
        );
        self.custom(ui, move |_, text| {
            [if text.is_empty() {
                when_empty
            } else {
                Edit::set(at, text)
            }]
            .into()
        })
    }

    /// In the kind's own units. Text that is not yet a number goes into the document as it is, so it is never lost.
    pub fn number(mut self, ui: &mut Ui, kind: Kind) -> Response {
        let at = self.at.clone();
        if let Some(value) = self.context.documents().get(&at).and_then(Node::as_f64) {
            self.shown = kind.show(value);
        }
        self.custom(ui, move |_, text| match kind.read_limit(text) {
            Some(value) => [Edit::Set(at, number_json(value))].into(),
            None if text.trim().is_empty() => [Edit::Remove(at)].into(),
            None => [Edit::set(at, text)].into(),
        })
    }

    /// The key of an entry. A blank name, or another entry's, is pointed out and not applied.
    pub fn key(mut self, ui: &mut Ui, rename: fn(&Workspace, &str, &str) -> Change) {
        let (context, mut object) = (self.context, self.at.clone());
        object.steps.pop();
        let Some(node) = context.documents().get(&self.at).map(Node::id) else {
            return;
        };
        (self.id, self.shown) = (Id::unique(("key", node)), self.at.field_name().to_owned());
        let is_usable = move |documents: &Documents, name: &str| {
            let entries = documents.entries(&object);
            let is_taken = entries.iter().any(|(other, entry)| {
                entry.id() != node && other.trim().eq_ignore_ascii_case(name.trim())
            });
            entries
                .iter()
                .find(|(_, entry)| entry.id() == node)
                .map(|(old, _)| old.clone())
                .filter(|_| !is_taken && !name.trim().is_empty())
        };
        let (id, check) = (self.id, is_usable.clone());
        let response = self.custom(ui, move |workspace, new| {
            is_usable(&workspace.documents, new)
                .map(|old| rename(workspace, &old, new))
                .unwrap_or_default()
        });
        if ui
            .data(|data| data.get_temp::<(u64, String)>(id.with("typed")))
            .is_some_and(|(_, typed)| check(context.documents(), &typed).is_none())
        {
            response.show_tooltip_text("This name is blank or taken, so it is not applied.");
        }
    }
}

/// Selects characters, not bytes, in a text field.
pub fn select(ctx: &egui::Context, id: Id, characters: std::ops::Range<usize>) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(characters.start),
        CCursor::new(characters.end),
    )));
    state.store(ctx, id);
}
