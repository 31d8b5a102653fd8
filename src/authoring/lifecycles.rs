//! Edits to a lifecycle's states and moves.

use serde_json::json;

use super::Change;
use crate::document::{Edit, Pointer};
use crate::engine::workspace::{Machine, Workspace};
use crate::words::count_of;

pub fn add_move(machine: &Machine, from: &str, to: &str) -> Edit {
    Edit::push(
        machine.at.key("transitions"),
        json!({"from": from, "to": to}),
    )
}

/// The move that is most likely to be missing: into a state that nothing leads to, or else one step back, or else
/// forward. Only the first kind leaves a state where objects now end, and none of them leads back from one.
pub fn proposed_move(machine: &Machine) -> Option<(&str, &str)> {
    let Machine {
        states,
        transitions,
        initial,
        ..
    } = machine;
    let is_reached =
        |state: &String| state == initial || transitions.iter().any(|it| it.to == *state);
    let has_way_out = |state: &String| transitions.iter().any(|it| it.from == *state);
    let neighbours = || states.iter().zip(states.iter().skip(1));
    let into_unreached = neighbours().filter(|(_, next)| !is_reached(next));
    let back = (neighbours().map(|(earlier, later)| (later, earlier)))
        .filter(|(from, to)| has_way_out(from) && machine.transition(to, from).is_some());
    let forward = (states
        .iter()
        .enumerate()
        .filter(|(_, from)| has_way_out(from)))
    .flat_map(|(position, from)| states.iter().skip(position + 1).map(move |to| (from, to)));
    (into_unreached.chain(back).chain(forward))
        .find(|(from, to)| from != to && machine.transition(from, to).is_none())
        .map(|(from, to)| (from.as_str(), to.as_str()))
}

/// Its moves go with it, and if objects started there they start in the first state that is left.
pub fn remove_state(workspace: &Workspace, machine: &Machine, at: &Pointer) -> Change {
    let name = workspace.documents.text(at);
    let mut edits = vec![Edit::Remove(at.clone())];
    if machine.states.iter().filter(|state| *state == name).count() > 1 {
        return edits.into();
    }
    let moves = (machine.transitions.iter().rev()).filter(|it| it.from == name || it.to == name);
    edits.extend(moves.map(|it| Edit::Remove(it.at.clone())));
    let mut remark = format!("Removed {name} and {}.", count_of(edits.len() - 1, "move"));
    if machine.initial == name
        && let Some(first) = machine.states.iter().find(|state| *state != name)
    {
        edits.push(Edit::set(machine.at.key("initial"), first.as_str()));
        remark += &format!(" Objects now start in {first}.");
    }
    Change {
        edits,
        remark: Some(remark + " Undo brings it back."),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::document::Documents;

    const STATES: [&str; 4] = ["submitted", "approved", "paid", "rejected"];

    fn claims(moves: &[(usize, usize)]) -> Workspace {
        let moves =
            (moves.iter()).map(|(from, to)| json!({"from": STATES[*from], "to": STATES[*to]}));
        let machine = json!({"states": STATES, "initial": STATES[0], "transitions": moves.collect::<Vec<_>>()});
        let files =
            json!({"actions": {"actions": []}, "lifecycle": {"machines": {"Claim": machine}}});
        Workspace::compile(&Documents::from_json(&files))
    }

    #[test]
    fn a_proposal_connects_a_new_state_before_it_sends_a_claim_back() {
        for (moves, expected) in [
            (&[][..], ("submitted", "approved")),
            (&[(0, 1), (0, 3)], ("approved", "paid")),
            (&[(0, 1), (1, 2), (0, 3)], ("approved", "submitted")),
        ] {
            assert_eq!(
                proposed_move(&claims(moves).machines["Claim"]),
                Some(expected)
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_proposal_is_new_and_never_leads_back_from_an_end(moves in prop::collection::vec((0..4usize, 0..4usize), 0..8)) {
            let workspace = claims(&moves);
            let position = |state| STATES.iter().position(|it| *it == state).unwrap();
            if let Some((from, to)) = proposed_move(&workspace.machines["Claim"]) {
                let (from, to) = (position(from), position(to));
                prop_assert!(!moves.contains(&(from, to)));
                prop_assert!(to > from || moves.iter().any(|(other, _)| *other == from));
            }
        }

        #[test]
        fn removing_a_state_leaves_nothing_that_names_it(moves in prop::collection::vec((0..4usize, 0..4usize), 0..8), gone in 0..4usize) {
            let before = claims(&moves);
            let machine = &before.machines["Claim"];
            let change = remove_state(&before, machine, &machine.at.key("states").index(gone));
            let after = Workspace::compile(&before.documents.edited(&change.edits));
            let kept = moves.iter().filter(|(from, to)| *from != gone && *to != gone);
            prop_assert!(!after.is_refused());
            prop_assert_eq!(after.machines["Claim"].transitions.len(), kept.count());
        }
    }
}
