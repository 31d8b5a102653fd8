//! `init`, `invoke`, `replay`, `check` and `test`.

use super::*;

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
