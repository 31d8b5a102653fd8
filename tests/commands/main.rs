//! The commands, as whole processes. This file has what their tests share.
#![allow(clippy::unwrap_used)]

mod batches;
mod checking;
mod deploying;
mod drafting;
mod evidence;
mod help;
mod links;
mod reviewing;
mod serving;
mod tables;
mod templates;
mod tutorials;
mod writing;

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

/// A folder that holds the sample as `ws`.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        assert_eq!(desk.run("init ws").0, 0);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gatewright"));
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace())
            .stdin(Stdio::null());
        command
            .env("GATEWRIGHT_DATA_DIR", self.path("user"))
            .env("HF_HUB_CACHE", self.path("hub"))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// The exit status, and all that it printed.
    fn run(&self, arguments: &str) -> (i32, String) {
        let output = self.command(arguments).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    #[track_caller]
    fn expect(&self, arguments: &str, status: i32, words: &str) {
        let (actual, output) = self.run(arguments);
        assert!(
            actual == status && output.contains(words),
            "`{arguments}` gave {actual}:\n{output}"
        );
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(file), content).unwrap();
    }

    fn replace(&self, file: &str, old: &str, new: &str) {
        assert!(self.read(file).contains(old));
        self.write(file, self.read(file).replace(old, new));
    }

    fn serve(&self, path: &str) -> Server {
        let mut child = self
            .command(&format!("serve {path} --port 0 --json --send-webhooks"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"]
            .as_str()
            .unwrap()
            .into();
        #[expect(deprecated, reason = "the program uses the same provider")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Server {
            child: child.into(),
            url,
            http: reqwest::blocking::Client::builder()
                .no_proxy()
                .build()
                .unwrap(),
        }
    }
}

struct Server {
    child: std::sync::Mutex<Child>,
    url: String,
    http: reqwest::blocking::Client,
}

impl Server {
    /// None once the server is gone.
    fn post(&self, path: &str, body: Value) -> Option<(u16, Value)> {
        let reply = self
            .http
            .post(format!("{}{path}", self.url))
            .header("LIGHTRAG-WORKSPACE", "sales")
            .json(&body)
            .send()
            .ok()?;
        Some((reply.status().as_u16(), reply.json().ok()?))
    }

    fn move_order(&self, number: usize, to: &str) -> Option<u16> {
        Some(
            self.post(
                "/actions/invoke",
                json!({"action": "MoveOrder", "object_ref": format!("Order#{number}"), "args": {"to": to}}),
            )?
            .0,
        )
    }

    fn kill(&self) {
        let mut child = self.child.lock().unwrap();
        let _ = (child.kill(), child.wait());
    }

    /// Kills the server while `request` is being made over and over. Gives how many were acknowledged.
    fn kill_during(&self, after: usize, request: impl Fn(usize) -> bool + Sync) -> usize {
        let done = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            let load = scope.spawn(|| {
                (0..5_000)
                    .take_while(|number| request(*number))
                    .for_each(|_| _ = done.fetch_add(1, Ordering::SeqCst))
            });
            while done.load(Ordering::SeqCst) < after && !load.is_finished() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            std::thread::sleep(std::time::Duration::from_micros(after as u64 * 1_700));
            self.kill();
        });
        done.into_inner()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn at_once<T: Send>(work: impl Fn() -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        (0..12)
            .map(|_| scope.spawn(&work))
            .collect::<Vec<_>>()
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    })
}
