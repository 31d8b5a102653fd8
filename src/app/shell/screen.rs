//! The views and the panels, and where each goes in the window.

use egui::{Frame, Margin, Panel, Ui};

use crate::app::context::{View, ViewContext, ViewId, ViewInfo};
use crate::app::panels::document_check::check_document;
use crate::app::panels::dry_run::DryRunPanel;
use crate::app::panels::navigator::Navigator;
use crate::app::panels::problems::ProblemsPanel;
use crate::app::panels::top_bar;
use crate::app::theme::{self, PADDING};
use crate::app::views;
use crate::app::views::action::ActionView;
use crate::app::views::json::JsonView;
use crate::document::Pointer;
use crate::engine::rules::Span;

pub struct Screen {
    views: Vec<Box<dyn View>>,
    pub open_view: ViewId,
    pub navigator: Navigator,
    pub problems: ProblemsPanel,
    pub dry_run: DryRunPanel,
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            views: views::all(),
            open_view: ViewId::of::<ActionView>(),
            navigator: Navigator::default(),
            problems: ProblemsPanel::default(),
            dry_run: DryRunPanel::default(),
        }
    }
}

impl Screen {
    pub fn view_infos(&self) -> Vec<ViewInfo> {
        self.views.iter().map(|view| view.info()).collect()
    }

    fn view(&mut self, id: ViewId) -> Option<&mut Box<dyn View>> {
        self.views.iter_mut().find(|view| view.info().id == id)
    }

    /// The view of this type, for a command that goes by its state.
    pub fn find<V: View>(&self) -> Option<&V> {
        (self.views.iter()).find_map(|view| (view.as_ref() as &dyn std::any::Any).downcast_ref())
    }

    /// Opens the view that has a field for this place, or else the JSON.
    pub fn reveal(&mut self, at: &Pointer, span: Option<Span>) {
        let owner = self
            .view_infos()
            .into_iter()
            .find(|view| view.has_field_for(at));
        self.open_view = owner.map_or(ViewId::of::<JsonView>(), |view| view.id);
        if let Some(view) = self.view(self.open_view) {
            view.reveal(at, span);
        }
    }

    pub fn is_busy(&mut self) -> bool {
        self.views.iter_mut().any(|view| view.is_busy())
    }

    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        for view in &mut self.views {
            view.update(ui.ctx(), context);
        }
        let (colors, size) = (theme::palette(ui), ui.available_size());
        let panel = |margin: Margin| Frame::new().fill(colors.panel).inner_margin(margin);
        Panel::top("top")
            .frame(panel(Margin::symmetric(8, 6)))
            .show(ui, |ui| top_bar::show(ui, context));
        // A panel remembers its width, so a window that is maximised or zoomed gets new ones.
        let width_class = (size.x / 300.0) as u32;
        let navigator = Panel::left(("navigator", width_class))
            .frame(panel(Margin::same(8)))
            .default_size(204.0);
        navigator
            .size_range(140.0..=(size.x * 0.2).max(141.0))
            .show(ui, |ui| {
                self.navigator
                    .show(ui, context, &self.views, self.open_view)
            });
        let dry_run = Panel::right(("dry run", width_class))
            .frame(panel(Margin::same(PADDING)))
            .default_size((size.x * 0.29).max(360.0));
        // The editor is shown before the dry run's content, so that Tab moves from left to right.
        let reserved = dry_run
            .size_range(250.0..=(size.x * 0.36).max(251.0))
            .show(ui, |ui| ui.allocate_space(ui.available_size()).1)
            .inner;
        self.problems
            .show(ui, context, panel(Margin::symmetric(PADDING, 4)));
        egui::CentralPanel::no_frame()
            .frame(Frame::new().fill(colors.page).inner_margin(PADDING + 4))
            .show(ui, |ui| self.show_view(ui, context));
        let mut dry_run = ui.new_child(
            egui::UiBuilder::new()
                .id_salt("dry run content")
                .max_rect(reserved),
        );
        dry_run.set_clip_rect(reserved.expand(4.0));
        self.dry_run.show(&mut dry_run, context);
    }

    fn show_view(&mut self, ui: &mut Ui, context: &ViewContext) {
        let Some(view) = self.view(self.open_view) else {
            return;
        };
        let ViewInfo {
            title, document, ..
        } = view.info();
        let Some(unusable) = document.filter(|kind| !check_document(ui, context, title, *kind))
        else {
            return view.show(ui, context);
        };
        // The JSON view is where it gets mended, so that opens on the same document.
        if let Some(json) = self.view(ViewId::of::<JsonView>()) {
            json.reveal(&unusable.root(), None);
        }
    }
}
