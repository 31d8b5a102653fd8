//! A company's policy, made as its authors would make it: by importing a table for each action.
//!
//! A division has 40 actions with 30 rows each, long lists of choices, a memo, 30 guarantees and 500 scenarios. Every
//! fourth table is first match. Twelve of the actions move an object through a lifecycle.

use std::io::Result;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use serde_json::{Map, Value, json};

const ACTIONS: usize = 40;
const ROWS: usize = 30;
/// Every name starts with this, so that further divisions can be copied from the first.
const DIVISION: &str = "Div0";
const STATES: [&str; 5] = ["new", "sent", "agreed", "paid", "filed"];
const MOVED_TYPES: usize = 3;
const CHOICES: [(&str, usize); 3] = [("account", 200), ("country", 60), ("team", 35)];
const LIMITS: [u32; 8] = [100, 500, 1000, 2500, 5000, 10_000, 50_000, 100_000];
const CEILING: u32 = 250_000;

pub fn action_name(number: usize) -> String {
    format!("{DIVISION}Action{number}")
}

/// The state that the action moves its object to. The first action moves none.
fn target(number: usize) -> Option<usize> {
    let step = number / 8 + 1;
    (number % 8 >= 8 - MOVED_TYPES && step < STATES.len()).then_some(step)
}

fn action(number: usize) -> Value {
    let choice = |(name, count): (&str, usize)| {
        let values = Vec::from_iter((0..count).map(|it| format!("{name}-{it:03}")));
        json!({"name": name, "kind": "enum", "required": name != "team", "enum_values": values})
    };
    let mut params =
        vec![json!({"name": "total", "kind": "money", "required": true, "minimum": 0})];
    params.extend(CHOICES.map(choice));
    params.push(json!({"name": "urgent", "kind": "boolean", "required": true}));
    params.push(json!({"name": "discount", "kind": "percent", "required": true, "minimum": 0, "maximum": 1}));
    params.push(json!({"name": "memo", "kind": "text"}));
    let mut action = json!({"name": action_name(number), "object_type": format!("{DIVISION}Type{}", number % 8)});
    if let Some(state) = target(number) {
        params.push(
            json!({"name": "to", "kind": "enum", "required": true, "enum_values": [STATES[state]]}),
        );
        action["transition"] = json!({"to_param": "to"});
    }
    action["params"] = params.into();
    action
}

/// The action's table as CSV. Its first row rejects every total over `ceiling`.
pub fn table(number: usize, ceiling: u32) -> String {
    let random = &mut Rng::with_seed(number as u64);
    let is_first_match = number % 4 == 1;
    let outcome = if is_first_match {
        "outcome (first match)"
    } else {
        "outcome"
    };
    let mut lines = vec![
        format!("total,account,country,team,urgent,discount,{outcome}"),
        format!("> {ceiling},,,,,,reject"),
    ];
    while lines.len() <= ROWS {
        let tested = [random.usize(..3), random.usize(..5)];
        let mut cells = vec![format!("> {}", LIMITS[random.usize(..LIMITS.len())])];
        for (position, (name, count)) in CHOICES.into_iter().enumerate() {
            let length = if tested.contains(&position) {
                random.usize(1..=5)
            } else {
                0
            };
            let values =
                Vec::from_iter((0..length).map(|_| format!("{name}-{:03}", random.usize(..count))));
            cells.push(format!("\"{}\"", values.join(", ")));
        }
        cells.push(["yes", "no", "", "", "", ""][random.usize(..6)].into());
        cells.push(["> 5%", "> 15%", "> 40%", "", "", "", "", ""][random.usize(..8)].into());
        cells.push(
            ["flag", "flag", "reject", "pass"][random.usize(..3 + usize::from(is_first_match))]
                .into(),
        );
        lines.push(cells.join(","));
    }
    lines.join("\n")
}

fn guarantee(number: usize) -> Value {
    let over = [CEILING, 150_000, 10_000][number % 3];
    let mut guarantee = json!({
        "name": format!("{DIVISION} promise {number}"),
        "actions": [action_name(number)],
        "when": [{"subject": "args.total", "op": ">", "value": over}],
        "never": ["PASS", "FLAG"],
    });
    if number % 3 == 2 {
        guarantee["after"] = json!({"actions": [action_name(number % 8)], "same_actor": true});
    }
    guarantee
}

/// A call that is under every limit or over the ceiling, so that its verdict is plain.
fn scenario(number: usize) -> Value {
    let (action, object) = (number % ACTIONS, format!("Case#{number}"));
    let (total, verdict) = if number.is_multiple_of(3) {
        (CEILING + 1, "REJECT")
    } else {
        (50, "PASS")
    };
    let mut args = json!({"total": total, "account": "account-001", "country": "country-001", "urgent": false, "discount": 0.02, "memo": "By phone"});
    let mut steps = Vec::new();
    if let Some(state) = target(action) {
        args["to"] = STATES[state].into();
        let place = json!({"object_type": format!("{DIVISION}Type{}", action % 8), "object_ref": object, "state": STATES[state - 1]});
        steps.push(json!({"request": {"place": place}}));
    }
    steps.push(json!({"request": {"action": action_name(action), "object_ref": object, "args": args}, "expect": {"verdict": verdict}}));
    json!({"name": format!("{DIVISION} case {number}"), "steps": steps})
}

fn division() -> Map<String, Value> {
    let grants = |share: usize| {
        Vec::from_iter(
            (0..ACTIONS)
                .filter(|it| it % 8 < share)
                .map(|it| format!("invoke:{}", action_name(it))),
        )
    };
    let roles =
        Map::from_iter((1..=8).map(|share| (format!("grade{share}"), grants(share).into())));
    let moves = STATES
        .windows(2)
        .map(|pair| json!({"from": pair[0], "to": pair[1], "roles": ["grade7", "grade8"]}));
    let machine =
        json!({"states": STATES, "initial": STATES[0], "transitions": Vec::from_iter(moves)});
    let machines = Map::from_iter(
        (8 - MOVED_TYPES..8).map(|it| (format!("{DIVISION}Type{it}"), machine.clone())),
    );
    let documents = [
        (
            "actions",
            json!({"actions": Vec::from_iter((0..ACTIONS).map(action))}),
        ),
        ("rbac", json!({"roles": roles})),
        ("lifecycle", json!({"machines": machines})),
        ("gatewright", json!({"default_role": "grade8"})),
    ];
    documents
        .into_iter()
        .map(|(name, body)| (name.into(), body))
        .collect()
}

fn save(folder: &Path, documents: &Map<String, Value>) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    for (name, body) in documents {
        std::fs::write(folder.join(format!("{name}.json")), format!("{body:#}"))?;
    }
    Ok(())
}

/// Lists and rule texts are joined, and objects merged.
fn merge(into: &mut Value, other: Value) {
    match (into, other) {
        (Value::Array(items), Value::Array(others)) => items.extend(others),
        (Value::String(text), Value::String(other)) if other.starts_with("rule ") => {
            *text += &format!("\n{other}")
        }
        (Value::Object(entries), Value::Object(others)) => {
            for (key, other) in others {
                merge(entries.entry(key).or_insert(Value::Null), other);
            }
        }
        (into, other) => *into = other,
    }
}

/// Writes a workspace of so many divisions. `program` imports the tables.
pub fn write(program: &Path, folder: &Path, divisions: usize) -> Result<()> {
    let mut documents = division();
    save(folder, &documents)?;
    let sheet = folder.with_extension("csv");
    for number in 0..ACTIONS {
        std::fs::write(&sheet, table(number, CEILING))?;
        let mut import = Command::new(program);
        import
            .arg("table")
            .arg(folder)
            .arg(action_name(number))
            .arg("--import")
            .arg(&sheet);
        let output = import.output()?;
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    for name in ["actions", "rules"] {
        documents.insert(
            name.into(),
            serde_json::from_slice(&std::fs::read(folder.join(format!("{name}.json")))?)?,
        );
    }
    documents.insert(
        "guarantees".into(),
        json!({"guarantees": Vec::from_iter((0..30).map(guarantee))}),
    );
    documents.insert(
        "scenarios".into(),
        json!({"scenarios": Vec::from_iter((0..500).map(scenario))}),
    );
    let mut company = Value::Object(documents);
    let first = company.to_string();
    for number in 1..divisions {
        let name = format!("Div{number}");
        let copy = first
            .replace(DIVISION, &name)
            .replace("rule \\\"", &format!("rule \\\"{name} "));
        merge(&mut company, serde_json::from_str(&copy)?);
    }
    save(folder, &serde_json::from_value(company)?)
}
