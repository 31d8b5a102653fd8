//! The commands, as whole processes.
#![allow(clippy::unwrap_used)]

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

#[test]
fn exit_codes_tell_nothing_found_from_found_from_could_not_run() {
    let desk = Desk::new();
    desk.expect(
        "invoke ws ApproveOrder Order#123 --actor Sarah --arg discount=20%",
        0,
        "Sarah -APPROVED-> Order#123",
    );
    desk.expect(
        "invoke ws ApproveOrder O --arg discount=20 --arg discuont=1",
        1,
        "reads 20 as 2000%",
    );
    desk.expect("invoke ws ApproveOrder O --arg discount", 2, "NAME=VALUE");
    desk.expect(
        "invoke ws/actions.json ApproveOrder O --arg discount=0.5 --json",
        0,
        "\"RECORDED\"",
    );
    desk.expect("check ws/rules.json", 2, "not an action catalog");
    desk.expect("check nowhere", 2, "nowhere");
    desk.expect("init ws", 2, "already holds a workspace");
    desk.replace("ws/actions.json", "\"percent\"", "\"Percent\"");
    desk.expect("check ws", 1, "actions.json:13:");
    desk.expect("invoke ws ApproveOrder O", 2, "Change to percent");
    desk.write("ws/actions.json", "{\n  \"name\" 1}");
    desk.expect("check ws", 1, "line 2, column 10");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_points_to_the_commands() {
    Desk::new().expect("", 2, "gatewright init");
}

#[test]
fn replay_counts_streams_and_names_a_bad_line() {
    let desk = Desk::new();
    let line = |discount: &str| {
        format!(
            "{}\r\n",
            json!({"action": "ApproveOrder", "object_ref": "O", "args": {"discount": discount}})
        )
    };
    let lines = format!(
        "\u{feff}{}\r\n{{\"tick\": {{\"seconds\": 1}}}}\r\n{}{}",
        line("5%"),
        line("20%"),
        line("x")
    );
    desk.write(
        "calls",
        lines
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    desk.expect(
        "replay ws calls",
        0,
        "3 calls: 1 PASS, 1 FLAG, 1 Invalid arguments",
    );
    desk.write("calls", lines + "{\"action\": \"A\"}");
    desk.expect(
        "replay ws calls",
        2,
        "line 6: the request has no 'object_ref'",
    );
    desk.write("calls", vec![b' '; 9 << 20]);
    desk.expect("replay ws calls", 2, "limit of 8 MiB");
    desk.write("calls", line("5%").repeat(3_000));
    let mut child = desk
        .command("replay ws calls --json")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn check_hides_passwords_and_honours_accepted_findings() {
    let desk = Desk::new();
    desk.expect("check ws", 1, "reads the amount as 2");
    desk.write("ws/gatewright.json", json!({"accepted": [{"code": "value-misread", "subject": "refund cap: a million or more", "reason": "capped upstream"}]}).to_string());
    desk.expect("check ws --all", 0, "capped upstream");
    desk.replace(
        "ws/actions.json",
        "https://carrier",
        "https://erp:hunter2@carrier",
    );
    for command in [
        "check ws --all",
        "check ws --json",
        "invoke ws BookShipment O --role user --arg parcels=1 --json",
    ] {
        assert!(!desk.run(command).1.contains("hunter2"), "{command}");
    }
    desk.expect("check ws", 1, "secret-in-url");
}

#[test]
fn test_and_diff_show_what_a_change_does() {
    let desk = Desk::new();
    for arguments in [
        "init -q",
        "add .",
        "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm first",
    ] {
        assert!(
            Command::new("git")
                .current_dir(desk.path(""))
                .args(arguments.split(' '))
                .status()
                .unwrap()
                .success()
        );
    }
    desk.expect("diff ws --rev HEAD", 0, "No verdict changes");
    desk.expect("diff ws --rev nonsense", 2, "nonsense");
    desk.replace("ws/rules.json", "0.15", "0.2");
    desk.replace("ws/scenarios.json", "20% goes", "<20%> & goes");
    desk.expect(
        "diff ws --rev HEAD --markdown",
        1,
        "ApproveOrder, discount over 15% up to 20%: FLAG becomes PASS",
    );
    desk.expect(
        "test ws --junit out.xml",
        1,
        "expected verdict FLAG, got PASS",
    );
    assert!(
        desk.read("out.xml")
            .contains("name=\"&#60;20%&#62; &#38; goes to finance\"><failure")
    );
    std::fs::remove_file(desk.path("ws/scenarios.json")).unwrap();
    desk.expect("test ws", 1, "no scenarios");
}

#[test]
fn registering_a_catalog_and_invoking_it_flags_against_the_sample() {
    let desk = Desk::new();
    let server = desk.serve("ws");
    let crash = server
        .post(
            "/actions/invoke",
            json!({"action": "BookShipment", "object_ref": "O", "args": {"parcels": [1]}}),
        )
        .unwrap();
    assert!(crash.0 == 500 && crash.1["detail"].as_str().unwrap().contains("crashes"));
    let action = json!({"name": "ApproveOrder", "object_type": "Order", "relation_type": "APPROVED", "params": [{"name": "discount", "kind": "percent", "required": true}]});
    assert_eq!(
        server
            .post(
                "/actions",
                json!({"catalog": {"name": "sales", "actions": [action]}})
            )
            .unwrap()
            .1["version"],
        2
    );
    let (_, reply) = server
        .post(
            "/actions/invoke",
            json!({"action": "ApproveOrder", "actor": "Sarah", "object_ref": "Order#123", "args": {"discount": "20%"}}),
        )
        .unwrap();
    assert_eq!(
        (&reply["outcome"], &reply["audit"]["rule"]),
        (&json!("FLAG"), &json!("large discount review"))
    );
}

#[test]
fn concurrent_saves_lose_no_version_and_one_transition_wins() {
    let desk = Desk::new();
    let server = desk.serve("ws");
    let statuses = at_once(|| server.move_order(1, "confirmed").unwrap());
    assert_eq!(
        [200, 409].map(|status| statuses.iter().filter(|it| **it == status).count()),
        [1, 11]
    );
    let mut versions = at_once(|| {
        server.post("/actions", json!({"catalog": {}})).unwrap().1["version"]
            .as_u64()
            .unwrap()
    });
    versions.sort_unstable();
    assert_eq!(versions, (2..14).collect::<Vec<_>>());
}

#[test]
fn a_kill_during_saves_leaves_whole_files() {
    let desk = Desk::new();
    let mut version = 1;
    for round in 1..=8 {
        let server = desk.serve("ws");
        let catalog = |number: usize| json!({"catalog": {"name": "sales", "actions": [{"name": "A", "description": number.to_string().repeat(20_000)}]}});
        let acknowledged = server.kill_during(round, |number| {
            server
                .post("/actions", catalog(number))
                .is_some_and(|(status, _)| status == 200)
        });
        let on_disk =
            serde_json::from_str::<Value>(&desk.read("ws/actions.json")).unwrap()["version"]
                .as_u64()
                .unwrap();
        assert!(acknowledged >= round && on_disk >= version + acknowledged as u64);
        version = on_disk;
    }
}

#[test]
fn a_kill_under_load_loses_no_acknowledged_transition() {
    let desk = Desk::new();
    let server = desk.serve("ws");
    let acknowledged = server.kill_during(20, |number| {
        server.move_order(number, "confirmed") == Some(200)
    });
    let server = desk.serve("ws");
    assert!(
        acknowledged >= 20
            && (0..acknowledged).all(|number| server.move_order(number, "shipped") == Some(200))
    );
    assert_eq!(desk.read("ws/.gatewright/.gitignore"), "*\n");
}

#[test]
fn pull_edit_push_and_conflict_as_commands() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("live")).unwrap();
    let server = desk.serve("live");
    let url = &server.url;
    desk.expect(&format!("push ws {url}"), 2, "--yes");
    desk.expect(&format!("push ws {url} --yes"), 0, "creates it");
    desk.expect(&format!("pull {url} copy"), 0, "Pulled actions");
    desk.replace("copy/rules.json", "0.15", "0.2");
    desk.expect(&format!("push copy {url} --yes"), 0, "Sent rules to");
    desk.replace("ws/rules.json", "0.15", "0.1");
    desk.expect(
        &format!("push ws {url} --yes"),
        2,
        "changed since the last pull",
    );
    desk.expect(&format!("pull {url} ws"), 2, "--force");
    desk.expect(
        &format!("pull {url} ws --force"),
        0,
        "to ws:\nPulled rules.",
    );
    desk.expect("diff ws copy", 1, "gateway");
    assert!(desk.read("ws/rules.json").contains("percent > 0.2"));
}
