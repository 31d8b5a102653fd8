//! `test --mutate`, `--sarif`, `report` and the CI recipe.

use super::*;

fn printed_json(desk: &Desk, arguments: &str) -> Value {
    serde_json::from_str(&desk.run(arguments).1).unwrap()
}

#[test]
fn adding_the_missing_scenarios_leaves_no_survivor() {
    let desk = Desk::new();
    let saved = desk.read("ws/scenarios.json");
    let before = &printed_json(&desk, "test ws --mutate --json")["mutants"];
    let survivors = before["survivors"].as_array().unwrap();
    assert_eq!(
        before["total"],
        before["killed"].as_u64().unwrap() + survivors.len() as u64
    );
    assert!(
        survivors[0]["description"].is_string() && survivors[0]["scenario"]["steps"].is_array()
    );
    desk.expect(
        "test ws --min-score 90 --junit out.xml",
        1,
        "The score is 51% (39 of 76), under",
    );
    assert!(desk.read("out.xml").contains("under the minimum of 90%"));
    assert_eq!(desk.read("ws/scenarios.json"), saved);

    desk.expect(
        "test ws --mutate --add --min-score 100",
        0,
        "Added 30 scenarios",
    );
    let kept = saved.trim_end().trim_end_matches(['}', ']', '\n', ' ']);
    assert!(desk.read("ws/scenarios.json").starts_with(kept));
    let after = printed_json(&desk, "test ws --mutate --json");
    assert_eq!(after["mutants"]["survivors"], json!([]));
    assert_eq!(
        (&after["mutants"]["killed"], &after["failed"]),
        (&before["total"], &json!(0))
    );
}

#[test]
fn scenarios_are_written_for_a_workspace_that_has_none() {
    let desk = Desk::new();
    std::fs::remove_file(desk.path("ws/scenarios.json")).unwrap();
    desk.expect("test ws --min-coverage 1", 1, "The coverage is 0% (0 of 5)");
    desk.expect("test ws --mutate --add --min-coverage 100%", 0, "76 of 76");
    desk.expect("test ws --min-score 101", 2, "from 0 to 100");
    desk.expect(
        "test ws/actions.json --mutate --add",
        2,
        "Save the workspace as a folder",
    );
}

fn sarif_run(desk: &Desk) -> Value {
    serde_json::from_str::<Value>(&desk.read("out/r.sarif")).unwrap()["runs"][0].take()
}

fn result_of(run: &Value, rule: &str) -> Value {
    let mut results = run["results"].as_array().unwrap().iter();
    let result = results.find(|result| result["ruleId"] == rule).unwrap();
    let index = result["ruleIndex"].as_u64().unwrap() as usize;
    assert_eq!(run["tool"]["driver"]["rules"][index]["id"], rule);
    result.clone()
}

/// The characters of the file that a result's region covers.
fn marked_by(desk: &Desk, result: &Value) -> String {
    let place = &result["locations"][0]["physicalLocation"];
    let uri = place["artifactLocation"]["uri"].as_str().unwrap();
    let text = desk.read(
        &percent_encoding::percent_decode_str(uri)
            .decode_utf8()
            .unwrap(),
    );
    let offset = |line: &str, column: &str| {
        let [line, column] =
            [line, column].map(|key| place["region"][key].as_u64().unwrap() as usize);
        let above = text.split_inclusive('\n').take(line - 1);
        above.flat_map(str::chars).count() + column - 1
    };
    let (start, end) = (
        offset("startLine", "startColumn"),
        offset("endLine", "endColumn"),
    );
    text.chars().take(end).skip(start).collect()
}

#[test]
fn sarif_points_at_the_very_text_and_follows_a_finding_through_edits() {
    let desk = Desk::new();
    std::fs::rename(desk.path("ws"), desk.path("é#1")).unwrap();
    let check = || {
        desk.expect("check é#1 --sarif out/r.sarif", 1, "unit-slip");
        result_of(&sarif_run(&desk), "unit-slip")
    };
    desk.replace("é#1/rules.json", "percent > 0.4", "percent > 40");
    let first = check();
    let uri = &first["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(
        (uri, &*marked_by(&desk, &first)),
        (&json!("%C3%A9%231/rules.json"), "40")
    );
    desk.replace("é#1/rules.json", "Over 15%", "Über 15% € \\u00e9");
    desk.replace("é#1/rules.json", "\n", "\r\n\r\n");
    let moved = check();
    assert_eq!(marked_by(&desk, &moved), "40");
    assert_eq!(moved["partialFingerprints"], first["partialFingerprints"]);

    desk.expect("prove é#1 --sarif out/r.sarif", 1, "broken");
    let broken = marked_by(&desk, &result_of(&sarif_run(&desk), "guarantee-broken"));
    assert_eq!(
        serde_json::from_str::<Value>(&broken).unwrap()["name"],
        "No discount over 40% goes through"
    );
}

fn accept_the_samples_warning(desk: &Desk) {
    let mut finding = printed_json(desk, "check ws --json")["findings"][0].take();
    let accepted = json!({"code": finding["code"].take(), "key": finding["key"].take(), "reason": "The bank stops these"});
    desk.write(
        "ws/gatewright.json",
        json!({"default_role": "user", "accepted": [accepted]}).to_string(),
    );
}

#[test]
fn sarif_marks_accepted_findings_and_never_outlives_a_refusal() {
    let desk = Desk::new();
    accept_the_samples_warning(&desk);
    desk.expect("check ws --sarif out/r.sarif", 0, "1 accepted");
    let accepted = result_of(&sarif_run(&desk), "value-misread");
    assert_eq!(
        accepted["suppressions"][0]["justification"],
        "The bank stops these"
    );

    desk.replace("ws/actions.json", "\"percent\"", "\"procent\"");
    desk.expect("check ws --sarif out/r.sarif", 1, "refused");
    assert_eq!(
        marked_by(&desk, &result_of(&sarif_run(&desk), "refused")),
        "\"procent\""
    );
    for arguments in ["prove ws", "check nowhere"] {
        desk.write("out/r.sarif", "stale");
        assert_eq!(desk.run(&format!("{arguments} --sarif out/r.sarif")).0, 2);
        let run = sarif_run(&desk);
        assert_eq!(run["invocations"][0]["executionSuccessful"], false);
        assert!(run.get("results").is_none());
    }
}
