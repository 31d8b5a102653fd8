//! An object gets through with every approval that its rows ask for, and in no other way.

use proptest::prelude::*;

use super::*;
use crate::analysis::guarantee::prove_all;
use crate::authoring::{actions, consequences, movement, rename};
use crate::condition::approval::{Approval, Plan, Routing};
use crate::engine::request::Request;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::Call;
use crate::progress::Progress;
use crate::testing::{replay, seeded, workspace};

const ROLES: [&str; 4] = ["user", "manager", "finance", "security"];
const MATRIX: [&str; 3] = [
    "total: > $500 => needs manager",
    "total: > $10,000 => needs manager, then finance",
    "category: software => needs security",
];

fn orders() -> Workspace {
    let to = |state: &str| json!({"name": "to", "kind": "enum", "required": true, "enum_values": [state]});
    let params = json!([
        {"name": "total", "kind": "money", "required": true, "minimum": 0},
        {"name": "category", "kind": "enum", "required": true, "enum_values": ["goods", "software"]},
        to("approved"),
    ]);
    let action = |name: &str, params: Json| json!({"name": name, "object_type": "Order", "params": params, "transition": {"to_param": "to"}});
    let moves = json!([{"from": "new", "to": "approved"}, {"from": "approved", "to": "paid"}]);
    workspace(json!({
        "actions": {"actions": [action("Raise", params), action("Pay", json!([to("paid")]))]},
        "lifecycle": {"machines": {"Order": {"states": ["new", "approved", "paid"], "initial": "new", "transitions": moves}}},
        "rbac": {"roles": {"user": ["invoke:Raise", "invoke:Pay"], "manager": ["invoke:*"], "finance": [], "security": []}},
    }))
}

fn matrix() -> Workspace {
    with_table(&orders(), false, &MATRIX)
}

fn after(before: &Workspace, change: Change) -> Workspace {
    edited(before, &followed(before, change).edits)
}

fn is_built(workspace: &Workspace) -> bool {
    let old = Approval::of(workspace, &act(workspace).name);
    let plan = Plan::of(workspace, act(workspace), old.as_ref());
    !workspace.is_refused() && plan.is_ok_and(|it| it.unwrap().is_built(workspace, act(workspace)))
}

fn assert_is_proved(workspace: &Workspace) {
    let report = prove_all(workspace, &Scoring::default(), &Progress::default());
    let standings = Vec::from_iter(
        report
            .proofs
            .iter()
            .map(|it| (&it.guarantee.name, &it.standing)),
    );
    assert!(report.is_all_well(), "{:?} {standings:?}", report.errors);
}

fn files(workspace: &Workspace) -> String {
    let texts = DocKind::ALL
        .iter()
        .filter_map(|it| workspace.documents[*it].text());
    texts.map(|it| it.to_string()).collect()
}

fn by(actor: &str, role: &str, action: &str, args: Json) -> Request {
    Request::from(Call {
        actor: actor.into(),
        role: Some(Some(role.into())),
        ..call(action, args)
    })
}

/// The roles that approved, for each sequence of calls that gets this order paid. Ann raises it.
fn ways_through(workspace: &Workspace, total: f64, category: &str) -> Vec<Vec<&'static str>> {
    let mut candidates = Vec::new();
    for action in workspace.actions() {
        for to in &action.param("to").unwrap().values {
            for (role, why) in ROLES
                .into_iter()
                .flat_map(|role| [(role, "Desks"), (role, " ")])
            {
                let args = json!({"total": total, "category": category, "why": why, "reason": "No", "to": to});
                // Ann also tries everything that others may do.
                candidates.push((role, by("Ann", role, &action.name, args.clone())));
                if action.name != "Raise" && why != " " {
                    candidates.push((role, by("Bob", role, &action.name, args)));
                }
            }
        }
    }
    let (mut found, mut pending) = (Vec::new(), vec![(Vec::<Request>::new(), Vec::new())]);
    while let Some((calls, approvers)) = pending.pop() {
        let mut tried = Vec::new();
        for (role, request) in &candidates {
            let calls = [&calls[..], std::slice::from_ref(request)].concat();
            let run = replay(workspace, &calls);
            if !run.writes() {
                continue;
            }
            let call = request.call().unwrap();
            let mut approvers = approvers.clone();
            if call.action == "ApproveOrder" {
                assert_ne!(call.actor, "Ann");
                approvers.push(*role);
            }
            let step = (
                call.args["to"].clone(),
                call.args["why"].clone(),
                approvers.clone(),
            );
            if tried.contains(&step) {
                continue;
            }
            tried.push(step);
            if call.action == "Pay" {
                found.push(approvers);
            } else {
                pending.push((calls, approvers));
            }
        }
    }
    found.sort();
    found.dedup();
    found
}

#[test]
fn a_matrix_is_built_proved_and_read_back() {
    let built = matrix();
    assert_eq!(lines(&built), MATRIX);
    assert!(is_built(&built) && reading(&built).others.is_empty());
    assert!(
        write(&built, &reading(&built).table)
            .unwrap()
            .edits
            .is_empty()
    );
    assert_eq!(
        ways_through(&built, 10_001.0, "software"),
        [["manager", "finance", "security"]]
    );
    let wrong = call(
        "Raise",
        json!({"total": 600, "category": "goods", "to": "approved"}),
    );
    let run = replay(
        &built,
        &[by("Ann", "user", "Raise", wrong.args.clone().into())],
    );
    assert!(
        run.body(&wrong, "orders")
            .to_string()
            .contains("to = awaiting_manager")
    );
    assert_is_proved(&built);
}

#[test]
fn a_table_that_needs_nobody_leaves_no_part_behind() {
    let built = matrix();
    let emptied = with_table(&built, false, &[]);
    let deleted = after(&built, actions::delete(&built, 0));
    for left in [emptied, deleted] {
        assert!(!left.is_refused());
        for part in [
            "awaiting",
            "ApproveOrder",
            "DeclineOrder",
            "signed_off",
            "Approval of",
        ] {
            assert!(!files(&left).contains(part), "{part} in {}", files(&left));
        }
    }
}

#[test]
fn the_parts_follow_renames_and_new_moves() {
    type Step = fn(&Workspace) -> Change;
    fn state(workspace: &Workspace, old: &str, new: &str) -> Change {
        let machine = &workspace.machines["Order"];
        let index = machine.states.iter().position(|it| it == old).unwrap();
        rename::state(
            workspace,
            "Order",
            &machine.at.key("states").index(index),
            new,
        )
    }
    let steps: [(Step, &str); 7] = [
        (|it| rename::role(it, "finance", "treasury"), "finance"),
        (|it| rename::action(it, &act(it).at, "Ask"), "Raise"),
        (
            |it| rename::action(it, &it.action("ApproveOrder").unwrap().at, "Sign"),
            "ApproveOrder",
        ),
        (
            |it| rename::param(it, &act(it).at, &act(it).params[0].at, "cost"),
            "total=",
        ),
        (
            |it| state(it, "signed_off", "cleared"),
            "\"to\": \"signed_off",
        ),
        (|it| state(it, "approved", "ready"), "\"approved\""),
        (
            |it| {
                [crate::authoring::lifecycles::add_move(
                    &it.machines["Order"],
                    "declined",
                    "new",
                )]
                .into()
            },
            "goes no further",
        ),
    ];
    let mut now = matrix();
    for (step, gone) in steps {
        assert!(files(&now).contains(gone), "{gone}");
        now = after(&now, step(&now));
        assert!(
            is_built(&now) && !files(&now).contains(gone),
            "{gone} in {}",
            files(&now)
        );
    }
    assert_is_proved(&now);
}

#[test]
fn a_part_that_is_edited_by_hand_is_noticed_and_built_again() {
    let built = matrix();
    let mut moves = built.machines["Order"].transitions.iter();
    let guarded = moves.find(|it| !it.roles.is_empty()).unwrap();
    let opened = [Edit::Remove(guarded.at.key("roles"))];
    let broken = edited(&built, &opened);
    assert!(!is_built(&broken));
    let mended = compile_again(&broken, act(&broken)).unwrap().written;
    assert!(is_built(&edited(&broken, &mended.edits)));
    assert!(is_built(&after(&built, opened.into())));
    assert!(is_built(&after(&built, actions::delete(&built, 1))));
}

#[test]
fn removing_a_role_drops_no_approval_unasked() {
    let built = matrix();
    let change = Change::from([Edit::Remove(DocKind::Rbac.key("roles").entry("finance"))]);
    assert!(consequences::Consequences::of(&built, &change).needs_remedy());
    assert_eq!(lines(&after(&built, change.clone())), MATRIX);
    let dropped = edited(
        &built,
        &consequences::settled(&built, change, Remedy::DropConditions).edits,
    );
    assert_eq!(lines(&dropped)[1], "total: > $10,000 => needs manager");
    assert!(is_built(&dropped));
}

#[test]
fn what_cannot_be_built_is_refused_with_its_cause() {
    let base = orders();
    let refusal = |base: &Workspace, lines: &[&str]| {
        write(base, &table(base, false, lines))
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(&base, &[" => needs manger"]).contains("manger"));
    let contrary = [
        " => needs manager, then finance",
        " => needs finance, then manager",
    ];
    assert!(refusal(&base, &contrary).contains("order of manager and finance"));
    let kind = base.action("Pay").unwrap().params[0].at.key("kind");
    assert!(
        refusal(&edited(&base, &[Edit::set(kind, "string")]), &MATRIX)
            .starts_with("Pay could move")
    );
    for text in [
        "needs",
        "needs manager, finance",
        "needs manager, then",
        "needs a or b then b or a",
    ] {
        assert!(parse_outcome(text, &[]).is_err(), "{text}");
    }

    let still = policy(expenses(), "");
    assert!(refusal(&still, &MATRIX[..1]).contains("moves no object"));
    let moving = after(&still, movement::set_up_move(&still, act(&still)));
    let odd = r#"total: > $500 => needs "Legal, or Risk" or Head of IT"#;
    let built = with_table(&moving, false, &[odd]);
    assert!(is_built(&built));
    assert_eq!(lines(&built), [odd]);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn only_the_right_approvals_get_an_order_paid(
        is_first_match: bool,
        rows in prop::collection::vec((0..4usize, 0..3usize, 0..8usize), 1..5),
        calls in prop::collection::vec((0..5usize, 0..2usize), 3),
    ) {
        const OUTCOMES: [(&str, &[&str]); 8] = [
            ("needs manager", &["manager"]),
            ("needs manager, then finance", &["manager", "finance"]),
            ("needs finance", &["finance"]),
            ("needs security", &["security"]),
            ("needs finance, then security", &["finance", "security"]),
            ("pass", &[]),
            ("flag", &[]),
            ("reject", &[]),
        ];
        let totals = [("", -1.0, 1e9), ("> $500", 500.0, 1e9), ("> $10,000", 1e4, 1e9), ("<= $10,000", -1.0, 1e4)];
        let categories = ["goods", "software", ""];
        let lines = Vec::from_iter(rows.iter().map(|(total, category, outcome)| {
            format!("total: {}; category: {} => {}", totals[*total].0, categories[*category], OUTCOMES[*outcome].0)
        }));
        let built = with_table(&orders(), is_first_match, &Vec::from_iter(lines.iter().map(String::as_str)));
        for (total, category) in calls {
            let (amount, name) = ([5.0, 500.0, 500.01, 1e4, 2e6][total], categories[category]);
            let fitting = rows.iter().filter(|(total, own, _)| {
                totals[*total].1 < amount && amount <= totals[*total].2 && [category, 2].contains(own)
            });
            let deciding = Vec::from_iter(fitting.take(if is_first_match { 1 } else { 9 }).map(|it| OUTCOMES[it.2]));
            let ways = ways_through(&built, amount, name);
            if deciding.iter().any(|it| it.0 == "reject") {
                prop_assert!(ways.is_empty(), "{lines:?} {amount} {name}: {ways:?}");
                continue;
            }
            let wanted = std::collections::BTreeSet::from_iter(deciding.iter().flat_map(|it| it.1));
            prop_assert_eq!(ways.len(), 1, "{:?} {} {}: {:?}", lines, amount, name, ways);
            prop_assert_eq!(std::collections::BTreeSet::from_iter(&ways[0]), wanted);
            for (_, steps) in &deciding {
                prop_assert!(ways[0].iter().filter(|it| steps.contains(it)).eq(steps.iter()));
            }
            if let Some(routing) = Routing::of(&built, act(&built)) {
                let mut request = call("Raise", json!({"total": amount, "category": name}));
                let waits = routing.fill_in(&mut request).map(|it| it.needs.0.concat());
                prop_assert_eq!(&waits.unwrap_or_default(), &ways[0]);
            }
        }
    }
}
