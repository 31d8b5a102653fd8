//! The window without a display, and a stopwatch for its frames. A frame is layout and tessellation, with no GPU.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Galley, Key, Modifiers, Pos2};
use gatewright::internals::{App, Environment, Hub, UserData};

use crate::measure::median;

const BETWEEN_FRAMES: Duration = Duration::from_millis(16);
const GIVING_UP: Duration = Duration::from_secs(120);

/// In milliseconds.
#[derive(Clone, Copy, Default)]
struct Cost {
    elapsed: f64,
    /// What the UI thread itself used, which other programs change far less. Only Linux tells it.
    cpu: f64,
}

fn cpu_milliseconds() -> f64 {
    // This makes the kernel bring the figure up to date.
    std::thread::yield_now();
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = figures.split(' ').next().and_then(|it| it.parse().ok());
    nanoseconds.unwrap_or(f64::NAN) / 1e6
}

pub struct Window {
    pub ctx: egui::Context,
    pub app: App,
    start: Instant,
    dropped: Vec<egui::DroppedFileHandle>,
    /// Of the last frame.
    texts: Vec<Arc<Galley>>,
    controls: Option<egui::accesskit::TreeUpdate>,
    wants_frame: bool,
}

impl Window {
    pub fn open(root: &Path, name: &str) -> Self {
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
        let mut window = Self {
            app: App::new(&ctx, environment),
            ctx,
            start: Instant::now(),
            dropped: Vec::new(),
            texts: Vec::new(),
            controls: None,
            wants_frame: false,
        };
        window.settle();
        window
    }

    fn frame(&mut self, events: Vec<Event>) -> Cost {
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(
                Pos2::ZERO,
                [1920.0, 1080.0].into(),
            )),
            events,
            dropped_files: std::mem::take(&mut self.dropped),
            time: Some(self.start.elapsed().as_secs_f64()),
            ..Default::default()
        };
        let (cpu, start) = (cpu_milliseconds(), Instant::now());
        let mut output = self.ctx.run_ui(input, |ui| self.app.show(ui));
        let text = |it: &egui::epaint::ClippedShape| match &it.shape {
            egui::Shape::Text(text) => Some(text.galley.clone()),
            _ => None,
        };
        self.texts = output.shapes.iter().filter_map(text).collect();
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), 1.0));
        let cost = Cost {
            elapsed: start.elapsed().as_secs_f64() * 1e3,
            cpu: cpu_milliseconds() - cpu,
        };
        self.wants_frame =
            (output.viewport_output.values()).any(|it| it.repaint_delay < Duration::MAX);
        self.controls = output.platform_output.accesskit_update.take();
        output.drop_without_applying_deltas();
        cost
    }

    /// Draws frames at a display's pace until `is_done`.
    fn frames_until(
        &mut self,
        what: &str,
        mut is_done: impl FnMut(&mut Self) -> bool,
    ) -> Vec<Cost> {
        let (start, mut costs) = (Instant::now(), Vec::new());
        while !is_done(self) {
            assert!(
                start.elapsed() < GIVING_UP,
                "waited in vain for {what}: {:?}",
                self.texts()
            );
            std::thread::sleep(BETWEEN_FRAMES);
            costs.push(self.frame(Vec::new()));
        }
        costs
    }

    pub fn wait_for(&mut self, what: &str, is_done: impl FnMut(&mut Self) -> bool) {
        self.frames_until(what, is_done);
    }

    pub fn settle(&mut self) {
        let mut calm = 0;
        self.wait_for("the jobs to end", |window| {
            calm = if window.app.is_busy(&window.ctx) {
                0
            } else {
                calm + 1
            };
            calm > 3
        });
    }

    /// Whether a window with no focus in a field and nothing to do stops asking for frames.
    pub fn comes_to_rest(&mut self) -> bool {
        self.settle();
        (0..60).any(|_| {
            std::thread::sleep(BETWEEN_FRAMES);
            self.frame(Vec::new());
            !self.wants_frame
        })
    }

    /// One frame for each event, and two for what follows from it.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            for events in [vec![event], Vec::new(), Vec::new()] {
                self.frame(events);
            }
        }
    }

    pub fn texts(&self) -> Vec<&str> {
        self.texts.iter().map(|galley| galley.text()).collect()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.texts.iter().any(|it| it.text().contains(words))
    }

    /// A place on the control that has this name for a screen reader, once it is there.
    pub fn find(&mut self, name: &str) -> Pos2 {
        let mut middle = None;
        self.ctx.enable_accesskit();
        self.frame(Vec::new());
        self.wait_for(name, |window| {
            let nodes = window.controls.iter().flat_map(|tree| &tree.nodes);
            let mut named = nodes.filter(|(_, node)| node.label() == Some(name));
            middle = named.find_map(|(_, node)| {
                // The middle of a long text is far below the window.
                let bounds = node.bounds()?;
                let middle_height = bounds.height().min(200.0) / 2.0;
                Some((bounds.x0.midpoint(bounds.x1), bounds.y0 + middle_height))
            });
            middle.is_some()
        });
        self.ctx.disable_accesskit();
        middle.map_or(Pos2::ZERO, |(x, y)| Pos2::new(x as f32, y as f32))
    }

    pub fn click(&mut self, name: &str) {
        let place = self.find(name);
        self.send(click_at(place));
    }

    /// It arrives with the next frame.
    pub fn drop_file(&mut self, path: PathBuf) {
        self.dropped.push(Arc::new(Dropped(path)));
    }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub fn press(modifiers: Modifiers, key: Key) -> Event {
    Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    }
}

pub fn click_at(pos: Pos2) -> Vec<Event> {
    let button = |pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    vec![Event::PointerMoved(pos), button(true), button(false)]
}

/// Times inputs of one kind.
#[derive(Default)]
pub struct Stopwatch {
    /// The frames that took an input.
    inputs: Vec<Cost>,
    /// The frames that follow them, in which the results of jobs arrive.
    later: Vec<Cost>,
    /// For each input whose effect took more than its own frame, the milliseconds until it showed.
    waits: Vec<f64>,
}

impl Stopwatch {
    pub fn print_heading() {
        println!(
            "In milliseconds. The median and the slowest are of the frames that take an input."
        );
        println!(
            "Later: the slowest frame between inputs. Late: the inputs whose effect came in a later frame.\n"
        );
        println!(
            "{:47}  {:^23}  {:^23}",
            "", "elapsed", "CPU of the UI thread"
        );
        let figures = " median slowest   later";
        println!("{:40} inputs  {figures}  {figures}  late", "");
    }

    /// Fails unless the input has the effect that `has_landed` looks for, which must not be there before it.
    pub fn time(
        &mut self,
        window: &mut Window,
        events: Vec<Event>,
        has_landed: impl Fn(&Window) -> bool,
    ) {
        assert!(!has_landed(window), "the input would change nothing");
        let start = Instant::now();
        self.inputs.push(window.frame(events));
        let later = window.frames_until("an input to land", |it| has_landed(it));
        if !later.is_empty() {
            self.waits.push(start.elapsed().as_secs_f64() * 1e3);
        }
        self.later.extend(later);
    }

    /// As a typist's pauses: most are too short for the long checks to start, and after the others they are running.
    pub fn pause(&mut self, window: &mut Window) {
        let pause = Duration::from_millis([30, 30, 150][self.inputs.len() % 3]);
        let start = Instant::now();
        (self.later).extend(window.frames_until("a pause", |_| start.elapsed() > pause));
    }

    pub fn print(self, what: &str) {
        let slowest = |times: &[f64]| times.iter().copied().reduce(f64::max).unwrap_or(0.0);
        let figures = |of: fn(&Cost) -> f64| {
            let [inputs, later] =
                [&self.inputs, &self.later].map(|it| Vec::from_iter(it.iter().map(of)));
            let (slowest, later) = (slowest(&inputs), slowest(&later));
            format!("{:7.1} {slowest:7.1} {later:7.1}", median(inputs))
        };
        let late = match self.waits.len() {
            0 => "0".into(),
            count => format!("{count}, after at most {:.0}", slowest(&self.waits)),
        };
        let (count, elapsed, cpu) = (
            self.inputs.len(),
            figures(|it| it.elapsed),
            figures(|it| it.cpu),
        );
        println!("{what:40} {count:6}  {elapsed}  {cpu}  {late}");
    }
}
