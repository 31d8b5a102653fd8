//! An approval's states and moves.

use indexmap::IndexSet;
use serde_json::json;

use super::Builder;
use crate::condition::approval::{Approval, Move, Plan};
use crate::document::Edit;

impl Builder {
    /// Removes what `old` had and the plan has not, and adds what is missing. The rest stays where it stands.
    pub(super) fn arrange_lifecycle(
        &mut self,
        object_type: &str,
        plan: Option<&Plan>,
        old: Option<&Approval>,
    ) {
        let Some(machine) = self.now.machines.get(object_type) else {
            return;
        };
        let (states, moves) = (machine.at.key("states"), machine.at.key("transitions"));
        let is_gone = |state: &str| {
            old.is_some_and(|it| it.has_state(state))
                && !plan.is_some_and(|it| it.approval.has_state(state))
        };
        let mut missing: IndexSet<Move> = plan.map(|it| it.moves.clone()).unwrap_or_default();
        let mut unwanted = Vec::new();
        for transition in &machine.transitions {
            let is_own = old.is_some_and(|it| it.owns_move(&transition.from, &transition.to));
            let is_wanted = missing.shift_remove(&Move::from(transition));
            if is_own && !is_wanted || is_gone(&transition.from) {
                unwanted.push(transition.at.clone());
            }
        }
        let listed = self.now.documents.items(&states).into_iter();
        let lost = listed.filter(|(_, node)| node.as_str().is_some_and(is_gone));
        unwanted.extend(lost.map(|(at, _)| at));
        let mut edits = Vec::from_iter(unwanted.into_iter().rev().map(Edit::Remove));

        for Move { from, to, roles } in missing {
            let mut json = json!({"from": from, "to": to});
            if !roles.is_empty() {
                json["roles"] = roles.into();
            }
            edits.push(Edit::push(moves.clone(), json));
        }
        if let Some(plan) = plan {
            let mut left = Vec::from_iter(machine.states.iter().filter(|it| !is_gone(it)));
            // They stand together, before the state that needs nobody.
            let is_start = |it: &&String| plan.approval.has_state(it) || **it == plan.target;
            let mut place = left.iter().position(is_start).unwrap_or(left.len());
            let approval = &plan.approval;
            let waiting = approval.waiting.iter().map(|it| &it.state);
            for state in waiting.chain([&approval.signed_off]) {
                if let Some(known) = left.iter().position(|it| *it == state) {
                    place = known + 1;
                    continue;
                }
                left.insert(place, state);
                edits.push(Edit::Insert(states.clone(), place, state.as_str().into()));
                place += 1;
            }
            if !left.contains(&&approval.declined) {
                edits.push(Edit::push(states, approval.declined.as_str()));
            }
        }
        self.apply(edits);
    }
}
