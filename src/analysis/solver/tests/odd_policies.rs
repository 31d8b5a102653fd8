//! Random policies with rules that the prover may not follow, and random calls with values that nobody means to send.

use fastrand::Rng;
use serde_json::json;

use super::small_policies::TESTS;
use crate::document::Json;
use crate::engine::sandbox::Call;
use crate::engine::value::json;
use crate::engine::workspace::Workspace;
use crate::testing::{rule, workspace};

const ODD_TESTS: [&str; 16] = [
    r#""nan" in quantitative_data"#,
    r#""inf" in decision_trace"#,
    r#""price=0.0," in decision_trace"#,
    r#""price=-" in decision_trace"#,
    r#""why=" + src + ")" in decision_trace"#,
    r#""why=" + tgt + ")" in decision_trace"#,
    r#""why=Tom)" not in decision_trace"#,
    r#""why= " in decision_trace"#,
    r#"", y, " in decision_trace"#,
    r#"src + "!" != tgt"#,
    r#"src[-1:] == " ""#,
    "evidence_count == 0",
    "amount % 50 == 0",
    "(amount is None or amount > 500)",
    "policy_ref is None",
    r#"policy_ref == "Silver""#,
];
const THENS: [&str; 10] = [
    "flag()",
    "flag()",
    "reject()",
    "reject()",
    "reject()",
    r#"reject(f"No: {decision_trace}"[:20])"#,
    r#"flag("Ask " + src)"#,
    "reject(tgt[:9])",
    r#"reject() if quantitative_data[:3] == "fee" else notify()"#,
    r#"reject() if amount is None else flag()"#,
];

fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())].clone()
}

#[derive(Clone, Debug)]
pub struct OddPolicy {
    rules: Vec<(String, &'static str)>,
    /// Whether the total is required, has a range and comes before the fee; the note is evidence; a gateway bars all
    /// but one action; and the last move needs a manager.
    switches: [bool; 6],
    policy_ref: &'static str,
    prop: &'static str,
}

fn a_rule(random: &mut Rng) -> (String, &'static str) {
    let mut test = || {
        if random.u8(..3) > 0 {
            pick(random, &TESTS)
        } else {
            pick(random, &ODD_TESTS)
        }
    };
    let (one, other) = (test(), test());
    let condition = match random.u8(..5) {
        0 | 1 => one.to_owned(),
        2 => format!("{one} and {other}"),
        3 => format!("{one} or {other}"),
        _ => format!("not ({one}) and {other}"),
    };
    (condition, pick(random, &THENS))
}

impl OddPolicy {
    pub fn draw(random: &mut Rng) -> Self {
        Self {
            rules: (0..random.usize(1..4)).map(|_| a_rule(random)).collect(),
            switches: std::array::from_fn(|_| random.bool()),
            policy_ref: "Gold",
            prop: if random.u8(..24) == 0 {
                "description"
            } else {
                "state"
            },
        }
    }

    pub fn edited(&self, random: &mut Rng) -> Self {
        let mut new = self.clone();
        match random.usize(..11) {
            switch @ 0..6 => new.switches[switch] ^= true,
            6 => new.rules.push(a_rule(random)),
            7 => new.rules[0] = a_rule(random),
            8 => new.rules[0].1 = pick(random, &THENS),
            9 => new.prop = "stage",
            _ => {
                new.policy_ref = "Platinum";
                for (condition, _) in &mut new.rules {
                    *condition = condition.replace("Gold", "Platinum");
                }
            }
        }
        new
    }

    pub fn compile(&self) -> Workspace {
        let [
            is_required,
            has_range,
            is_first,
            is_evidence,
            has_gateway,
            needs_manager,
        ] = self.switches;
        let mut total = json!({"name": "total", "kind": "money", "required": is_required});
        if has_range {
            total["minimum"] = 0.into();
            total["maximum"] = 900.into();
        }
        let mut amounts = [
            json!({"name": "fee", "kind": "money", "minimum": 1, "maximum": 600}),
            total,
        ];
        amounts.rotate_left(usize::from(is_first));
        let note = json!([
            {"name": "via", "kind": "enum", "enum_values": ["slack", "mail"]},
            {"name": "price", "kind": "float", "minimum": 0},
            amounts[0], amounts[1],
            {"name": "why", "kind": if is_evidence { "text" } else { "string" }},
        ]);
        let to = json!({"name": "to", "kind": "enum", "required": true, "enum_values": ["sent", "paid"]});
        let roles: &[&str] = if needs_manager { &["manager"] } else { &[] };
        let moves =
            json!([{"from": "new", "to": "sent"}, {"from": "sent", "to": "paid", "roles": roles}]);
        let rules = self
            .rules
            .iter()
            .enumerate()
            .map(|(at, (when, then))| rule(&format!("r{at}"), when, then));
        let mut files = json!({
            "actions": {"actions": [
                {"name": "Note", "object_type": "Claim", "policy_ref": self.policy_ref, "params": note},
                {"name": "Move", "object_type": "Claim", "params": [to, {"name": "rate", "kind": "percent"}], "transition": {"to_param": "to"}},
            ]},
            "rules": {"dsl": rules.collect::<String>()},
            "lifecycle": {"machines": {"Claim": {"states": ["new", "sent", "paid"], "initial": "new", "prop": self.prop, "transitions": moves}}},
        });
        if has_gateway {
            let tenant = json!({"id": "6f1c0a52-3c0e-4a57-9a43-0d6c2f6f8a11", "allowed_actions": ["Move"], "allowed_adapters": ["none"]});
            files["gateway"] = json!({"tenants": [tenant]});
        }
        workspace(files)
    }
}

/// Calls among a few names, straight to the server.
pub fn a_sequence(random: &mut Rng) -> Vec<Call> {
    let long = "x".repeat(100_001);
    let mut names = vec![
        "Tom",
        "Ann",
        "VIP-1",
        "sent",
        "  ",
        "Ann, y, z ",
        "Tom!",
        &long,
    ];
    random.shuffle(&mut names);
    names.truncate(random.usize(2..4));
    let number = |random: &mut Rng, plain: &[f64]| match random.u8(..10) {
        0 | 1 => Json::Null,
        2..5 => json::number(pick(
            random,
            &[
                f64::NAN,
                f64::INFINITY,
                f64::NEG_INFINITY,
                -0.0,
                2e6,
                -600.5,
                2.5e-22,
                500.0004,
            ],
        )),
        _ => pick(random, plain).into(),
    };
    let call = |_| {
        let (actor, object) = match random.u8(..5) {
            0 => (names[0], names[1]),
            _ => (pick(random, &names[1..]), names[0]),
        };
        let whys = [
            "",
            " ",
            "  ",
            "\u{2003}\t",
            "urgent",
            "Tom",
            "a, y",
            "via=slack, to=paid",
            &long,
            actor,
            object,
        ];
        let (action, args) = if random.bool() {
            (
                "Move",
                json!({"to": pick(random, &["sent", "paid"]), "rate": number(random, &[0.1, 0.15, 0.2])}),
            )
        } else {
            let args = json!({
                "via": pick(random, &[None, Some("slack"), Some("mail")]),
                "price": pick(random, &[json!(null), json!(0), json!(-0.0), json!("inf"), json!(7.5)]),
                "fee": pick(random, &[None, None, Some(2), Some(550)]),
                "total": number(random, &[0.0, 2.0, 450.0, 500.0, 501.0]),
                "why": (random.u8(..6) > 0).then(|| pick(random, &whys)),
            });
            ("Note", args)
        };
        Call {
            actor: actor.into(),
            object_ref: object.into(),
            role: Some(pick(random, &[None, Some("manager"), Some("ext-admin")]).map(String::from)),
            skips_gateway: true,
            ..crate::testing::call(action, args)
        }
    };
    (0..6).map(call).collect()
}
