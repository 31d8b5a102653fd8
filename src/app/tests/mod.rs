//! The window, used through its accessible labels as a person would use it.

mod editors;
mod files;
mod rehearsing;

use std::path::PathBuf;
use std::rc::Rc;

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};

use super::environment::Environment;
use super::shell::App;
use super::theme;
use crate::document::{DocKind, Json};
use crate::remote::model::Hub;
use crate::store::{self, UserData};

struct Window {
    harness: Harness<'static, App>,
    /// Holds the sample as `ws`, and the user's data.
    root: Rc<tempfile::TempDir>,
}

impl Window {
    fn on_sample_folder() -> Self {
        let root = Rc::new(tempfile::tempdir().unwrap());
        store::create(&root.path().join("ws"), &store::sample()).unwrap();
        Self::start(root, Some("ws"), "")
    }

    fn start(root: Rc<tempfile::TempDir>, path: Option<&str>, hub_url: &str) -> Self {
        let environment = Environment {
            user_data: UserData {
                root: root.path().join("user"),
            },
            hub: Hub {
                cache: root.path().join("hub"),
                endpoint: hub_url.into(),
            },
            path: path.map(|path| root.path().join(path)),
            workspace: None,
            model: None,
        };
        let harness = Harness::builder()
            .with_size([1500.0, 1500.0])
            .with_context_setup(theme::install)
            .build_ui_state(
                |ui, app: &mut App| app.show(ui),
                App::new(&egui::Context::default(), environment),
            );
        let mut window = Self { harness, root };
        window.settle();
        window
    }

    /// As after a kill: this window gets no chance to say goodbye.
    fn restart(self) -> Self {
        let root = self.root.clone();
        drop(self);
        Self::start(root, None, "")
    }

    fn app(&self) -> &App {
        self.harness.state()
    }

    fn settle(&mut self) {
        let mut calm = 0;
        for _ in 0..20_000 {
            self.harness.step();
            calm = if self.harness.state_mut().is_busy() {
                0
            } else {
                calm + 1
            };
            match calm {
                0 => std::thread::sleep(std::time::Duration::from_millis(15)),
                3 => return self.harness.check_accessibility(),
                _ => {}
            }
        }
        panic!("the window never came to rest");
    }

    /// The last is the topmost: a dialog's or a menu's, if one is open.
    #[track_caller]
    fn control(&self, label: &'static str) -> Node<'_> {
        let found = self
            .harness
            .query_all_by_label(label)
            .rfind(|node| ![Role::Label, Role::TextRun].contains(&node.accesskit_node().role()));
        found.unwrap_or_else(|| panic!("there is no control named {label:?}"))
    }

    #[track_caller]
    fn click(&mut self, label: &'static str) -> &mut Self {
        self.control(label).click_accesskit();
        self.settle();
        self
    }

    #[track_caller]
    fn pick(&mut self, list: &'static str, option: &'static str) -> &mut Self {
        self.click(list).click(option)
    }

    /// Types into whatever has the focus.
    fn type_text(&mut self, text: &str) -> &mut Self {
        self.harness.event(egui::Event::Text(text.into()));
        self.settle();
        self
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
        self
    }

    fn shortcut(&mut self, key: Key) -> &mut Self {
        self.press(Modifiers::COMMAND, key)
    }

    /// Replaces a field's text.
    #[track_caller]
    fn fill(&mut self, label: &'static str, text: &str) -> &mut Self {
        self.control(label).focus();
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Paste(text.into()));
        self.settle();
        self
    }

    fn shows(&self, words: &str) -> bool {
        self.harness.root().children_recursive().any(|node| {
            let node = node.accesskit_node();
            [node.label(), node.value()]
                .into_iter()
                .flatten()
                .any(|text| text.contains(words))
        })
    }

    #[track_caller]
    fn expect(&mut self, words: &str) -> &mut Self {
        assert!(self.shows(words), "the window does not show {words:?}");
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn draft(&self, kind: DocKind) -> Json {
        self.app()
            .state
            .session
            .documents()
            .body(kind)
            .unwrap()
            .to_json()
    }
}

#[test]
fn the_basic_job_from_an_empty_workspace_by_keyboard() {
    let mut window = Window::start(tempfile::tempdir().unwrap().into(), None, "");
    window
        .expect("Verdict: FLAG")
        .expect("Sarah -APPROVED-> Order#123")
        .expect("Concept APPROVAL, score 1.0, threshold 0.4")
        .expect("Passes at 15% or less");
    let shift = Modifiers::COMMAND | Modifiers::SHIFT;
    window
        .press(shift, Key::N)
        .shortcut(Key::N)
        .type_text("Refund")
        .shortcut(Key::P)
        .type_text("total");
    window
        .press(Modifiers::NONE, Key::Tab)
        .press(Modifiers::NONE, Key::Enter);
    window.control("money").focus();
    window
        .press(Modifiers::NONE, Key::Enter)
        .shortcut(Key::R)
        .type_text("$70,000")
        .expect("→ 70000.0")
        .expect("Verdict: RECORDED");
    window
        .press(shift, Key::R)
        .type_text("50000")
        .press(Modifiers::NONE, Key::Enter)
        .expect("Verdict: REJECT");
    window
        .shortcut(Key::Z)
        .expect("Verdict: RECORDED")
        .press(shift, Key::Z)
        .expect("Verdict: REJECT");
    let folder = window.path("refunds").display().to_string();
    window
        .shortcut(Key::S)
        .type_text(&folder)
        .press(Modifiers::NONE, Key::Enter)
        .expect("Saved to");
    window
        .restart()
        .fill("Argument total", "$2,000,000")
        .expect("Verdict: REJECT")
        .expect("Rule 'Refund over $50,000'");
}

#[test]
fn text_has_a_contrast_of_at_least_four_and_a_half() {
    let luminance = |color: egui::Color32| {
        let linear = egui::Rgba::from(color);
        0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
    };
    for palette in [theme::LIGHT, theme::DARK] {
        let tones = [
            palette.good,
            palette.warning,
            palette.bad,
            palette.accent,
            palette.neutral,
        ];
        let grounds = [palette.page, palette.panel, palette.control]
            .into_iter()
            .chain(tones.map(|tone| tone.wash));
        for (ground, ink) in grounds.flat_map(|ground| {
            [palette.text, palette.soft, palette.faint]
                .into_iter()
                .chain(tones.map(|tone| tone.ink))
                .map(move |ink| (ground, ink))
        }) {
            let ratio = luminance(ground) / luminance(ink);
            assert!(ratio.max(1.0 / ratio) >= 4.5, "{ink:?} on {ground:?}");
        }
    }
}

#[test]
fn an_idle_window_asks_for_no_repaint() {
    let mut window = Window::on_sample_folder();
    for view in [
        "Rules",
        "Concepts",
        "Sandbox",
        "Scenarios",
        "Rule overview",
        "Changes",
        "JSON",
        "Server",
        "ApproveOrder",
    ] {
        window.click(view).harness.run_steps(8);
        assert!(!window.harness.ctx.has_requested_repaint(), "{view}");
    }
}
