//! On the varied workload: the time from a keystroke to the updated dry run, and whether an idle window repaints.
//! Then the same for a table of 500 rows by 20 columns, with scrolling.
//! It covers both passes that a keystroke takes, with layout and tessellation, and no GPU.
//!
//!     cargo bench --bench window --features internals

mod measure;
mod varied;
mod workload;

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers};
use gatewright::internals::{App, Environment, Hub, UserData};
use serde_json::json;

const KEYSTROKES: usize = 60;
const TABLE_ROWS: usize = 500;
/// With the total, the actor, the object, the outcome and the reason, there are 20 columns.
const CHOICES: usize = 15;

struct Window {
    ctx: egui::Context,
    app: App,
    start: Instant,
    /// For the next frame.
    dropped: Vec<egui::DroppedFileHandle>,
}

impl Window {
    fn open(root: &std::path::Path, name: &str) -> Self {
        let ctx = egui::Context::default();
        let environment = Environment {
            user_data: UserData {
                root: root.join("data"),
            },
            hub: Hub {
                cache: root.join("hub"),
                endpoint: String::new(),
            },
            language_model: Default::default(),
            path: Some(root.join(name)),
            workspace: None,
            model: None,
        };
        Self {
            dropped: Vec::new(),
            app: App::new(&ctx, environment),
            ctx,
            start: Instant::now(),
        }
    }

    /// Gives whether the window asked for another frame.
    fn frame(&mut self, events: Vec<Event>) -> bool {
        let screen_rect = Some(egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            egui::vec2(1920.0, 1080.0),
        ));
        let input = egui::RawInput {
            screen_rect,
            events,
            dropped_files: std::mem::take(&mut self.dropped),
            time: Some(self.start.elapsed().as_secs_f64()),
            ..Default::default()
        };
        let mut output = self.ctx.run_ui(input, |ui| self.app.show(ui));
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), 1.0));
        let wants_more = output
            .viewport_output
            .values()
            .any(|viewport| viewport.repaint_delay < Duration::MAX);
        output.drop_without_applying_deltas();
        wants_more
    }

    /// Gives whether the window came to rest.
    fn settle(&mut self) -> bool {
        (0..3_000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            !self.app.is_busy() & !self.frame(Vec::new())
        })
    }

    fn shortcut(&mut self, key: Key) {
        self.frame(vec![press(key, Modifiers::COMMAND)]);
        self.settle();
    }

    /// Types a digit and takes it back, over and over, at a typist's pace and with the background jobs running.
    fn time_typing(&mut self, place: &str) {
        self.frame(vec![press(Key::Home, Modifiers::NONE)]);
        self.time(&format!("keystroke in {place}"), |count| match count % 2 {
            0 => Event::Text("1".into()),
            _ => press(Key::Backspace, Modifiers::NONE),
        });
    }

    fn time(&mut self, what: &str, event: impl Fn(usize) -> Event) {
        let once = |count: usize| {
            let start = Instant::now();
            self.frame(vec![event(count)]);
            self.frame(Vec::new());
            let time = start.elapsed().as_secs_f64() * 1e3;
            std::thread::sleep(Duration::from_millis(80));
            time
        };
        let times: Vec<f64> = (0..KEYSTROKES).map(once).collect();
        println!(
            "{what:32} median {:5.2} ms, slowest {:5.2} ms",
            measure::median(times.clone()),
            times.into_iter().fold(0.0, f64::max)
        );
    }

    /// Until the edit is in the rules and all is checked. Gives the slowest frame on the way, in milliseconds.
    fn slowest_frame_after(&mut self, event: Event) -> f64 {
        let (mut events, mut slowest, mut calm) = (vec![event], Duration::ZERO, 0);
        while calm < 3 {
            let start = Instant::now();
            self.frame(std::mem::take(&mut events));
            slowest = slowest.max(start.elapsed());
            calm = if self.app.is_busy() { 0 } else { calm + 1 };
            std::thread::sleep(Duration::from_millis(10));
        }
        slowest.as_secs_f64() * 1e3
    }
}

/// Every cell of a param is filled, and no two rows are alike.
fn table_text() -> String {
    let line = |row: usize| {
        let choice = |column: usize| ["red\t", "green\t", "red, blue\t"][(row >> (column % 9)) % 3];
        let choices: String = (0..CHOICES).map(choice).collect();
        let outcome = ["flag", "reject"][row % 2];
        format!("> {}\t{choices}\t\t{outcome}\tReason {row}\n", 100 + row)
    };
    (0..TABLE_ROWS).map(line).collect()
}

fn time_table(root: &Path) -> std::io::Result<()> {
    let choice = |number| json!({"name": format!("choice{number:02}"), "kind": "enum", "required": true, "enum_values": ["red", "green", "blue"]});
    let total = json!({"name": "total", "kind": "money", "required": true});
    let params: Vec<_> = [total]
        .into_iter()
        .chain((0..CHOICES).map(choice))
        .collect();
    let catalog = json!({"actions": [{"name": "Claim", "params": params}]});
    std::fs::create_dir(root.join("table"))?;
    std::fs::write(root.join("table/actions.json"), catalog.to_string())?;
    let mut window = Window::open(root, "table");
    window.settle();
    window.shortcut(Key::G);
    let pasting = window.slowest_frame_after(Event::Paste(table_text()));
    window.shortcut(Key::S);
    let rules = std::fs::read_to_string(root.join("table/rules.json"))?;
    assert_eq!(rules.matches("# row:").count(), TABLE_ROWS);
    println!("pasting the table: slowest frame {pasting:.2} ms");
    window.shortcut(Key::Home);
    window.time("paging down the table", |count| match count {
        ..40 => press(Key::PageDown, Modifiers::NONE),
        _ => press(Key::ArrowRight, Modifiers::NONE),
    });
    window.shortcut(Key::Home);
    window.frame(vec![press(Key::Enter, Modifiers::NONE)]);
    window.time("keystroke in a cell", |count| match count % 2 {
        0 => press(Key::Backspace, Modifiers::NONE),
        _ => Event::Text("5".into()),
    });
    let entering = window.slowest_frame_after(press(Key::Enter, Modifiers::NONE));
    println!("entering the cell: slowest frame {entering:.2} ms");
    Ok(())
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// Drops a spreadsheet on a window on the usual workload, and types in its search.
fn time_batch(root: &std::path::Path, rows: usize) -> std::io::Result<()> {
    let name = format!("batch-{rows}");
    workload::write(&root.join(&name), 50, &workload::conditions(20), rows)?;
    let mut window = Window::open(root, &name);
    window.settle();
    let (file, start) = (Dropped(root.join(name).join("calls.csv")), Instant::now());
    window.dropped.push(std::sync::Arc::new(file));
    window.settle();
    println!(
        "{rows} rows are in view after {:.2} s",
        start.elapsed().as_secs_f64()
    );
    let search = egui::Id::unique("Search the rows");
    window.ctx.memory_mut(|memory| memory.request_focus(search));
    window.settle();
    window.time_typing("their search");
    Ok(())
}

fn press(key: Key, modifiers: Modifiers) -> Event {
    Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    }
}

fn main() -> std::io::Result<()> {
    let root = tempfile::tempdir()?;
    let workspace = varied::Varied {
        actions: 500,
        rules: 200,
        requests: 0,
        is_edited: false,
    };
    workspace.write(&root.path().join("varied"))?;
    let mut window = Window::open(root.path(), "varied");
    println!("an idle window repaints: {}", !window.settle());
    window.shortcut(Key::R);
    window.time_typing("an argument");
    window.shortcut(Key::D);
    window.time_typing("an action's name");
    // Find and replace opens the rules as text.
    window.frame(vec![press(Key::F, Modifiers::COMMAND | Modifiers::SHIFT)]);
    window.settle();
    window
        .ctx
        .memory_mut(|memory| memory.request_focus(egui::Id::unique("rule text")));
    window.settle();
    window.time_typing("the rule text");
    println!(
        "after typing, an idle window repaints: {}",
        !window.settle()
    );
    println!(
        "peak memory without a GPU driver: {:.0} MB",
        measure::peak_megabytes(std::process::id()).unwrap_or(f64::NAN)
    );
    drop(window);
    time_table(root.path())?;
    time_batch(root.path(), 100_000)?;
    time_batch(root.path(), 1_000_000)
}
