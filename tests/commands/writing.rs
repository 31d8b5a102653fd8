//! Commands that write: two at once, killed, and told to write over what they read.

use std::time::Duration;

use super::*;

fn table(reason: &str) -> String {
    format!("actor,outcome,reason\nAnn,reject,{reason}\n")
}

#[test]
fn imports_for_different_actions_at_once_all_land() {
    let desk = Desk::new();
    let actions = ["IssueRefund", "BookShipment", "MoveOrder"];
    for round in 0..3 {
        let import = |action: &str| {
            desk.write(
                &format!("{action}.csv"),
                table(&format!("{action} {round}")),
            );
            let mut command = desk.command(&format!("table ws {action} --import {action}.csv"));
            command.stdout(Stdio::null()).spawn().unwrap()
        };
        let statuses = actions.map(import).map(|mut it| it.wait().unwrap().code());
        assert_eq!(statuses, [Some(0); 3]);
        let rules = desk.read("ws/rules.json");
        for action in actions {
            assert!(rules.contains(&format!("{action} {round}")), "{rules}");
        }
    }
}

#[test]
fn two_servers_on_one_folder_lose_no_version() {
    let desk = Desk::new();
    let (servers, turn) = ([desk.serve("ws"), desk.serve("ws")], AtomicUsize::new(0));
    let mut versions = at_once(|| {
        let server = &servers[turn.fetch_add(1, Ordering::SeqCst) % 2];
        server.post("/actions", json!({"catalog": {}})).unwrap().1["version"].as_u64()
    });
    versions.sort_unstable();
    assert_eq!(versions, (2..14).map(Some).collect::<Vec<_>>());
}

#[test]
fn a_writer_waits_for_the_lock_and_a_reader_does_not() {
    let desk = Desk::new();
    let lock = std::fs::File::create(desk.path("ws/.gatewright-lock")).unwrap();
    lock.lock().unwrap();
    desk.write("t.csv", table("In its turn"));
    let mut import = desk.command("table ws IssueRefund --import t.csv");
    let mut import = import
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let notice = BufReader::new(import.stderr.take().unwrap()).lines().next();
    assert!(notice.unwrap().unwrap().starts_with("Waiting for another"));
    desk.expect("table ws IssueRefund --import t.csv --dry-run", 0, "");
    desk.replace(
        "ws/rules.json",
        "large discount review",
        "renamed meanwhile",
    );
    lock.unlock().unwrap();
    assert!(import.wait().unwrap().success());
    let rules = desk.read("ws/rules.json");
    assert!(rules.contains("In its turn") && rules.contains("renamed meanwhile"));
    assert!(!desk.path("ws/.gatewright-lock").exists());
}

#[test]
fn a_killed_init_leaves_a_whole_workspace_or_none() {
    let desk = Desk::new();
    let documents = |folder: &str| {
        let entries = desk.path(folder).read_dir().unwrap().map(Result::unwrap);
        entries
            .filter(|it| !it.file_name().to_string_lossy().starts_with('.'))
            .count()
    };
    for round in 0..12 {
        let folder = format!("w{round}");
        let mut init = desk.command(&format!("init {folder}"));
        let mut init = init.stdout(Stdio::null()).spawn().unwrap();
        let first = desk.path(&format!("{folder}/actions.json"));
        while !first.exists() && init.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_micros(round * 100));
        let _ = (init.kill(), init.wait());
        if desk.run(&format!("table {folder} IssueRefund")).0 != 0 {
            assert_eq!(documents(&folder), 0);
            desk.expect(&format!("init {folder}"), 0, "Wrote");
        }
        assert_eq!(documents(&folder), documents("ws"));
    }
}

#[cfg(unix)]
#[test]
fn no_output_replaces_an_input_however_it_is_spelt() {
    use std::os::unix::fs::symlink;
    let desk = Desk::new();
    desk.expect("init old", 0, "");
    std::fs::remove_file(desk.path("ws/gateway.json")).unwrap();
    std::fs::create_dir_all(desk.path("data/actions")).unwrap();
    std::fs::create_dir(desk.path("model")).unwrap();
    desk.write("calls.csv", "action,object\nMoveOrder,O\n");
    let others = [
        "data/actions/actions_a.json",
        "data/actions/actions_b.json",
        "model/config.json",
        "stored.csv",
    ];
    others
        .iter()
        .for_each(|file| desk.write(file, "{\"decisions\": []}"));
    for (link, target) in [
        ("link.csv", "ws/rules.json"),
        ("link.md", "old/rules.json"),
        ("dangling", "ws/gateway.json"),
        ("folder", "data/actions"),
    ] {
        symlink(target, desk.path(link)).unwrap();
    }
    std::fs::hard_link(desk.path("ws/rules.json"), desk.path("hard")).unwrap();
    let inputs = || {
        let own = [
            "ws/rules.json",
            "ws/actions.json",
            "ws/scenarios.json",
            "old/rules.json",
            "calls.csv",
        ];
        own.iter()
            .chain(&others)
            .map(|file| desk.read(file))
            .collect::<Vec<_>>()
    };
    let before = inputs();
    for command in [
        "check ws --sarif ws/rules.json",
        "check ws --sarif ws/new/../rules.json",
        "check ws --sarif folder/../../ws/rules.json",
        "check ws --sarif hard",
        "check ws --sarif dangling",
        "check ws/actions.json --sarif ./ws/actions.json",
        "check data --sarif folder/actions_b.json",
        "check ws --model model --sarif model/config.json",
        "prove ws --sarif link.csv",
        "prove ws --junit ws/rules.json",
        "test ws --junit ws/scenarios.json",
        "table ws IssueRefund --export link.csv",
        "report old --out link.md",
        "report ws --against old --out link.md",
        "replay ws calls.csv --out ws/../calls.csv",
        "replay ws calls.csv --out link.csv",
        "replay old calls.csv --against ws --out link.csv",
        "backtest ws stored.csv --out stored.csv",
        "backtest ws stored.csv --out link.csv",
    ] {
        desk.expect(command, 2, "which is an input");
        assert_eq!(inputs(), before, "{command}");
    }
    assert!(!desk.path("ws/gateway.json").exists() && !desk.path("ws/new").exists());
    desk.expect("prove ws --sarif both --junit ./both", 2, "the same file");
    desk.expect("check ws --sarif ws/results.sarif", 1, "warning");
}
