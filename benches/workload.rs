//! Synthetic workspaces: usual is 50 actions and 20 rules, and large is ten times each.

use std::io::Write;
use std::path::Path;

use serde_json::json;

const PEOPLE: [&str; 5] = ["Sarah", "Tom", "Priya", "Wei", "Amara"];

/// A rule's limits and the actor that it exempts.
pub struct Condition {
    pub amount: u32,
    pub percent: u32,
    pub exempt: &'static str,
}

pub struct Call {
    pub action: usize,
    pub actor: &'static str,
    pub total: u32,
    pub discount: u32,
}

pub fn conditions(count: usize) -> Vec<Condition> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..count)
        .map(|_| Condition {
            amount: random.u32(20..200) * 1000,
            percent: random.u32(10..60),
            exempt: PEOPLE[random.usize(..5)],
        })
        .collect()
}

pub fn calls(actions: usize, count: usize) -> impl Iterator<Item = Call> {
    let mut random = fastrand::Rng::with_seed(8);
    (0..count).map(move |_| Call {
        action: random.usize(..actions),
        actor: PEOPLE[random.usize(..5)],
        total: random.u32(..150_000),
        discount: random.u32(..50),
    })
}

/// Writes a preset folder, with the same calls in `requests.jsonl` and `calls.csv`.
pub fn write(
    folder: &Path,
    actions: usize,
    conditions: &[Condition],
    requests: usize,
) -> std::io::Result<()> {
    let params = json!([
        {"name": "discount", "kind": "percent", "required": true, "minimum": 0, "maximum": 1},
        {"name": "total", "kind": "money", "required": true, "minimum": 0, "maximum": 500_000},
        {"name": "channel", "kind": "enum", "enum_values": ["slack", "email"]},
        {"name": "note", "kind": "text"},
    ]);
    let catalog: Vec<_> = (0..actions)
        .map(|at| json!({"name": format!("Action{at}"), "object_type": "Order", "params": params}))
        .collect();
    let rule = |(
        at,
        Condition {
            amount,
            percent,
            exempt,
        },
    ): (usize, &Condition)| {
        let (verb, fraction) = (
            if at % 4 == 0 { "reject" } else { "flag" },
            f64::from(*percent) / 100.0,
        );
        let condition =
            format!("amount > {amount} and percent > {fraction} and src != \"{exempt}\"");
        format!(
            "rule \"rule {at}\" priority {}\nwhen\n    {condition}\nthen\n    {verb}(\"reason {at}\")\nend\n\n",
            at % 7
        )
    };
    std::fs::create_dir_all(folder)?;
    std::fs::write(
        folder.join("actions.json"),
        format!("{:#}", json!({"name": "load", "actions": catalog})),
    )?;
    std::fs::write(
        folder.join("rules.json"),
        format!(
            "{:#}",
            json!({"dsl": conditions.iter().enumerate().map(rule).collect::<String>(), "concepts": {}})
        ),
    )?;
    let mut out = std::io::BufWriter::new(std::fs::File::create(folder.join("requests.jsonl"))?);
    let mut sheet = std::io::BufWriter::new(std::fs::File::create(folder.join("calls.csv"))?);
    writeln!(sheet, "action,actor,object,discount,total,channel")?;
    for (
        at,
        Call {
            action,
            actor,
            total,
            discount,
        },
    ) in calls(actions, requests).enumerate()
    {
        writeln!(
            sheet,
            "Action{action},{actor},Order#{at},{discount}%,{total},email"
        )?;
        let total = if total < 1000 {
            format!("${total}")
        } else {
            format!("${},{:03}", total / 1000, total % 1000)
        };
        let args = json!({"discount": format!("{discount}%"), "total": total, "channel": "email"});
        writeln!(
            out,
            "{}",
            json!({"action": format!("Action{action}"), "actor": actor, "object_ref": format!("Order#{at}"), "args": args})
        )?;
    }
    sheet.flush()?;
    out.flush()
}
