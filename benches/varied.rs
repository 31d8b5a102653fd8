//! A synthetic workspace whose actions differ, as real ones do. Most rules name their actions, and there are roles
//! and lifecycles.

use std::io::Write;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Map, Value, json};

const SEGMENTS: [&str; 6] = ["retail", "online", "partner", "export", "staff", "trial"];
const STATES: [&str; 5] = ["draft", "sent", "approved", "done", "void"];
const PEOPLE: [&str; 5] = ["Sarah", "Tom", "Priya", "Wei", "Amara"];

#[derive(Clone, Copy)]
pub struct Varied {
    pub actions: usize,
    pub rules: usize,
    pub requests: usize,
    /// One rule has another limit.
    pub is_edited: bool,
}

fn some_of<Item: Clone>(items: &[Item], count: usize, random: &mut Rng) -> Vec<Item> {
    let mut items = items.to_vec();
    random.shuffle(&mut items);
    items.truncate(count);
    items
}

fn a_segment_of<'a>(action: &'a Value, random: &mut Rng) -> &'a str {
    let values = action["params"][0]["enum_values"].as_array();
    let value = random.choice(values.map_or(&[][..], Vec::as_slice));
    value.and_then(Value::as_str).unwrap_or_default()
}

impl Varied {
    fn types(&self) -> usize {
        (self.actions / 10).max(1)
    }

    fn action(&self, number: usize, random: &mut Rng) -> Value {
        let segments = some_of(&SEGMENTS, random.usize(2..=4), random);
        let mut params = vec![
            json!({"name": "segment", "kind": "enum", "required": true, "enum_values": segments}),
            json!({"name": "total", "kind": "money", "required": true, "minimum": 1, "maximum": random.u32(100..900) * 1000}),
            json!({"name": "discount", "kind": "percent", "required": random.f64() < 0.8, "minimum": 0, "maximum": 1}),
        ];
        let extras = [("rush", "boolean"), ("due", "date"), ("note", "text")]
            .map(|(name, kind)| json!({"name": name, "kind": kind}));
        params.extend(some_of(&extras, random.usize(..=3), random));
        let mut action = json!({
            "name": format!("Action{number}"),
            "object_type": format!("Type{}", number % self.types()),
            "relation_type": format!("DID_{}", number / 3),
        });
        if number.is_multiple_of(7) {
            params.push(
                json!({"name": "to", "kind": "enum", "required": true, "enum_values": STATES}),
            );
            action["transition"] = json!({"to_param": "to"});
        }
        action["params"] = params.into();
        action
    }

    /// The first three apply to every action.
    fn rule(&self, number: usize, catalog: &[Value], random: &mut Rng) -> String {
        let governed = random.usize(..catalog.len());
        let scope = match random.bool() {
            true => format!("provenance == \"action:Action{governed}\""),
            false => format!("relation_type == \"DID_{}\"", governed / 3),
        };
        let limit = random.u32(1..90) * 1000
            + if self.is_edited && number == 0 {
                500
            } else {
                0
            };
        let tests = [
            format!("amount > {limit}"),
            format!(
                "percent is not None and percent > 0.{:02}",
                random.u32(5..60)
            ),
            format!(
                "\"segment={},\" in decision_trace",
                a_segment_of(&catalog[governed], random)
            ),
            format!("src != \"{}\"", PEOPLE[random.usize(..5)]),
            "evidence_count < 1".into(),
        ];
        let tests = match number {
            ..3 => tests[..2].to_vec(),
            _ => [vec![scope], some_of(&tests, random.usize(1..=3), random)].concat(),
        };
        let (when, verb) = (
            tests.join(" and "),
            ["flag", "flag", "reject"][random.usize(..3)],
        );
        format!(
            "rule \"rule {number}\"\nwhen\n    {when}\nthen\n    {verb}(\"reason {number}\")\nend\n\n"
        )
    }

    fn roles(&self, random: &mut Rng) -> Value {
        let grants: Vec<String> = (0..self.actions)
            .map(|at| format!("invoke:Action{at}"))
            .collect();
        let [user, clerk] = [(); 2].map(|()| some_of(&grants, self.actions / 2, random));
        json!({"roles": {"manager": ["*"], "user": user, "clerk": clerk}})
    }

    fn lifecycles(&self) -> Value {
        let machine = json!({"states": STATES, "initial": "draft", "transitions": [
            {"from": "draft", "to": "sent"},
            {"from": "sent", "to": "approved", "roles": ["manager"]},
            {"from": "approved", "to": "done"},
            {"from": "draft", "to": "void"},
            {"from": "sent", "to": "draft"},
        ]});
        let machines = (0..self.types()).map(|at| (format!("Type{at}"), machine.clone()));
        json!({"machines": machines.collect::<Map<_, _>>()})
    }

    /// Writes a preset folder, with `requests.jsonl` in it.
    pub fn write(&self, folder: &Path) -> std::io::Result<()> {
        let random = &mut Rng::with_seed(7);
        let catalog: Vec<Value> = (0..self.actions)
            .map(|at| self.action(at, random))
            .collect();
        let rules: String = (0..self.rules)
            .map(|at| self.rule(at, &catalog, random))
            .collect();
        std::fs::create_dir_all(folder)?;
        for (name, document) in [
            ("actions.json", json!({"name": "load", "actions": catalog})),
            ("rules.json", json!({"dsl": rules})),
            ("rbac.json", self.roles(random)),
            ("lifecycle.json", self.lifecycles()),
        ] {
            std::fs::write(folder.join(name), format!("{document:#}"))?;
        }
        let mut out =
            std::io::BufWriter::new(std::fs::File::create(folder.join("requests.jsonl"))?);
        for number in 0..self.requests {
            writeln!(
                out,
                "{}",
                request(number, &catalog[random.usize(..catalog.len())], random)
            )?;
        }
        out.flush()
    }
}

fn request(number: usize, action: &Value, random: &mut Rng) -> Value {
    let mut args = json!({
        "segment": a_segment_of(action, random),
        "total": format!("${}", random.u32(1..99_000)),
        "discount": format!("{}%", random.u32(..50)),
    });
    if action["transition"].is_object() {
        args["to"] = "sent".into();
    }
    json!({
        "action": action["name"],
        "actor": PEOPLE[random.usize(..5)],
        "role": "manager",
        "object_ref": format!("Order#{number}"),
        "args": args,
    })
}
