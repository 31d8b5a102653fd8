//! The guarantees that prove an approval, from the row to the last signature.

use indexmap::IndexSet;
use serde_json::json;

use super::Builder;
use crate::analysis::guarantee::Guarantee;
use crate::condition::approval::{Plan, Waiting};
use crate::condition::{Column, Condition, Needs, Op, Pattern, Row, Subject};
use crate::document::{DocKind, Edit, Json};
use crate::engine::rules::Outcome;
use crate::engine::workspace::Workspace;
use crate::words::unused_name;

/// Their names start with this, which is how they are known from the author's.
fn prefix(request: &str) -> String {
    format!("Approval of {request}: ")
}

impl Builder {
    pub(super) fn place_guarantees(&mut self, recorded: &str, plan: Option<&Plan>) {
        let wanted = plan
            .and_then(|it| guarantees(&self.now, it))
            .unwrap_or_default();
        let wanted = Vec::from_iter(wanted.iter().map(|it| json!(it)));
        let list = DocKind::Guarantees.key("guarantees");
        let all = self.now.documents.items(&list).into_iter();
        let old =
            Vec::from_iter(all.filter(|(_, it)| it.text("name").starts_with(&prefix(recorded))));
        if old
            .iter()
            .map(|(_, it)| it.to_json())
            .eq(wanted.iter().cloned())
        {
            return;
        }
        let mut edits = Vec::from_iter(old.into_iter().rev().map(|(at, _)| Edit::Remove(at)));
        edits.extend(wanted.into_iter().map(|it| Edit::push(list.clone(), it)));
        self.apply(edits);
    }
}

fn calls_of(action: &str, when: Vec<Condition>) -> Pattern {
    Pattern {
        actions: Some(vec![action.into()]),
        when,
        same_actor: false,
    }
}

fn among<'a>(subject: Subject, op: Op, names: impl IntoIterator<Item = &'a String>) -> Condition {
    Condition::new(subject, op, Json::from_iter(names.into_iter().cloned()))
}

fn states(plan: &Plan, is_wanted: impl Fn(&Waiting) -> bool) -> Vec<&String> {
    let waiting = plan.approval.waiting.iter().filter(|it| is_wanted(it));
    waiting.map(|it| &it.state).collect()
}

fn guarantees(workspace: &Workspace, plan: &Plan) -> Option<Vec<Guarantee>> {
    let approval = &plan.approval;
    let action = workspace.action(&approval.request)?;
    let moves = &workspace.machine(action)?.transitions;
    let mut all: Vec<Guarantee> = Vec::new();
    let mut add = |words: String, calls, after, unless_after| {
        let stem = prefix(&approval.request) + &words;
        let name = unused_name(&stem, " ", |name| all.iter().any(|it| it.name == name));
        all.push(Guarantee {
            name,
            calls,
            never: vec![Outcome::Pass, Outcome::Flag],
            after,
            unless_after,
        });
    };

    let columns = Column::all(action);
    let rows = plan.table.rows.iter().filter(|row| row.is_on);
    // A guarantee cannot say "unless a row above fits", so with first match it can speak only until such a row.
    let is_sure = |row: &&Row| {
        !plan.table.is_first_match || !row.needs.is_empty() || row.outcome == Outcome::Reject
    };
    for row in rows.take_while(is_sure).filter(|row| !row.needs.is_empty()) {
        let has_step = |waiting: &Waiting, step: &Vec<String>| {
            (waiting.needs.0.iter()).any(|own| own.iter().all(|role| step.contains(role)))
        };
        let (routes, who) = if plan.table.is_first_match {
            (states(plan, |it| it.is_first), "approval".into())
        } else {
            let is_enough =
                |it: &Waiting| it.is_first && row.needs.0.iter().all(|step| has_step(it, step));
            (states(plan, is_enough), row.needs.to_string())
        };
        if !routes.is_empty() {
            let when = [
                row.when.clone(),
                vec![among(Subject::To, Op::NotIn, routes)],
            ]
            .concat();
            let words = format!("{} waits for {who}", row.phrase(&columns));
            add(words, calls_of(&approval.request, when), None, None);
        }
    }

    let can_go_on = moves.iter().any(|it| it.from == plan.target);
    // An object that is withdrawn or declined, and then asked for again, rightly goes on without its first approvers.
    let can_start_again = (moves.iter())
        .any(|it| approval.has_state(&it.from) && !approval.owns_move(&it.from, &it.to));
    for step in IndexSet::<_>::from_iter(approval.waiting.iter().flat_map(|it| &it.needs.0)) {
        let who = Needs(vec![step.clone()]);
        if can_go_on && !can_start_again {
            let follows = Pattern {
                when: vec![among(
                    Subject::From,
                    Op::In,
                    [&plan.target, &approval.signed_off],
                )],
                ..Pattern::default()
            };
            let routes = states(plan, |it| it.is_first && it.needs.0.contains(step));
            let asked = calls_of(&approval.request, vec![among(Subject::To, Op::In, routes)]);
            let given = calls_of(&approval.approve, vec![among(Subject::Role, Op::In, step)]);
            let words = format!("what waits for {who} goes no further without it");
            add(words, follows, Some(asked), Some(given));
        } else {
            let turns = states(plan, |it| it.needs.0.first() == Some(step));
            let when = vec![
                among(Subject::From, Op::In, turns),
                among(Subject::Role, Op::NotIn, step),
            ];
            let words = format!("nobody else approves for {who}");
            add(words, calls_of(&approval.approve, when), None, None);
        }
    }

    let waits = among(Subject::To, Op::In, states(plan, |it| it.is_first));
    let asked = Pattern {
        same_actor: true,
        ..calls_of(&approval.request, vec![waits])
    };
    let approves = calls_of(&approval.approve, Vec::new());
    add(
        "nobody approves their own request".into(),
        approves,
        Some(asked),
        None,
    );
    Some(all)
}
