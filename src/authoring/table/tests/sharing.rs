//! A shared row is edited in all its actions at once.

use super::*;
use crate::authoring::recipes::{self, Answers, Recipe};
use crate::authoring::table::sharing::share;
use crate::authoring::{actions, rename};
use crate::testing::workspace;

pub(super) fn shared() -> Workspace {
    let actions = json!([
        {"name": "Act", "params": expenses()},
        {"name": "Order", "params": [{"name": "total", "kind": "money", "required": true}]},
        {"name": "Discount", "params": [{"name": "total", "kind": "percent"}]},
    ]);
    let base = with_table(
        &workspace(json!({"actions": {"actions": actions}})),
        false,
        &["total: > 500 => reject"],
    );
    let row = &reading(&base).table.rows[0];
    assert!(share(&base, act(&base), row, "Discount").is_err());
    edited(
        &base,
        &share(&base, act(&base), row, "Order").unwrap().edits,
    )
}

pub(super) fn of_order(workspace: &Workspace, total: f64) -> String {
    run(workspace, &call("Order", json!({"total": total})))
        .verdict()
        .to_string()
}

fn with_cells(workspace: &Workspace, line: &str) -> Result<Workspace, Refusal> {
    let mut table = reading(workspace).table;
    table.rows[0].when = row(workspace, line).when;
    Ok(edited(workspace, &write(workspace, &table)?.edits))
}

#[test]
fn a_new_limit_or_a_switch_reaches_the_other_action() {
    let base = shared();
    assert_eq!(
        [500.0, 500.01].map(|it| of_order(&base, it)),
        ["PASS", "REJECT"]
    );
    let raised = with_cells(&base, "total: > 900 => reject").unwrap();
    assert_eq!(
        [900.0, 901.0].map(|it| of_order(&raised, it)),
        ["PASS", "REJECT"]
    );
    let off = switch(&base, &reading(&base).table.rows[0].name, false).unwrap();
    assert_eq!(of_order(&edited(&base, &off.edits), 901.0), "PASS");
}

#[test]
fn a_condition_that_the_other_action_cannot_have_is_refused_by_its_name() {
    let refusal = with_cells(&shared(), "total: > 500; category: meals => reject").unwrap_err();
    assert!(
        refusal
            .to_string()
            .starts_with("The row cannot be shared with Order"),
        "{refusal}"
    );
    assert_eq!(refusal.row, Some(0));
}

#[test]
fn it_stays_shared_when_one_action_renames_the_param() {
    let (base, action) = (shared(), actions::list().index(0));
    let change = rename::param(&base, &action, &action.key("params").index(1), "sum");
    let renamed = edited(&base, &followed(&base, change).edits);
    let raised = with_cells(&renamed, "sum: > 900 => reject").unwrap();
    assert_eq!(
        [900.0, 901.0].map(|it| of_order(&raised, it)),
        ["PASS", "REJECT"]
    );
}

#[test]
fn a_deleted_action_takes_its_own_rules_and_no_others() {
    let base = shared();
    let workspace = edited(&base, &followed(&base, actions::delete(&base, 0)).edits);
    assert!(!text(&workspace).contains("action:Act"));
    assert_eq!(of_order(&workspace, 501.0), "REJECT");
}

#[test]
fn limits_by_role_leave_rows_that_the_tiers_share() {
    let files = json!({
        "actions": {"actions": [{"name": "Approve order", "params": expenses()}]},
        "rbac": {"roles": {"clerk": ["*"], "team_lead": ["*"]}},
    });
    let base = with_table(&workspace(files), true, &TIERS[..2]);
    let answers = Answers {
        recipe: Recipe::LimitsByRole,
        action: "Approve order".into(),
        param: "total".into(),
        tiers: vec![
            ("team_lead".into(), "1000".into()),
            ("clerk".into(), "5000".into()),
        ],
        ..Answers::default()
    };
    let workspace = edited(&base, &recipes::plan(&base, &answers).unwrap().edits);
    let tier = read_table(
        &workspace,
        workspace.action("Approve order as team lead").unwrap(),
    );
    let own = reading(&workspace).table;
    assert_eq!(
        (
            own.rows.len(),
            tier.table.rows.len(),
            tier.table.is_first_match
        ),
        (2, 2, true)
    );
    for (ours, theirs) in own.rows.iter().zip(&tier.table.rows) {
        assert!(
            ours.says_the_same_as(theirs) && ours.shared.is_some() && ours.shared == theirs.shared
        );
    }
    let [limit] = &tier.others[..] else {
        panic!("{:?}", tier.others)
    };
    assert_eq!(
        (&*limit.name, &*limit.row.as_ref().unwrap().reason),
        ("Limit for team_lead", "Over the limit for team_lead")
    );
}
