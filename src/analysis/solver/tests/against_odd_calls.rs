//! Whatever odd calls are seen to do, the prover must not have ruled out. It may say that it does not know, though not
//! most of the time.

use fastrand::Rng;
use proptest::prelude::*;

use super::odd_policies::{OddPolicy, a_sequence};
use crate::analysis::diff::Note;
use crate::analysis::guarantee::{self, Guarantee, Standing};
use crate::analysis::solver::Ending;
use crate::analysis::{PolicyDiff, Reach, check};
use crate::condition::{Condition, Op, Pattern, Subject, Vocabulary};
use crate::document::Json;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Call, Run, Sandbox};
use crate::engine::value::Value;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::testing::{Case, for_most, seeded};

const SEQUENCES: usize = 40;

/// A seed cannot be made simpler, so a failure is not shrunk.
fn for_most_seeds(cases: u32, property: fn(&mut Rng) -> Case) {
    for_most(seeded(cases), any::<u64>().no_shrink(), |seed| {
        Ok(property(&mut Rng::with_seed(seed)))
    });
}

/// The new policy takes over after the first `switch` calls.
fn runs_of(calls: &[Call], old: &Workspace, switch: usize, new: &Workspace) -> Vec<Run> {
    let (mut sandbox, scoring) = (Sandbox::default(), Scoring::default());
    let run = |(at, call): (usize, &Call)| {
        sandbox.apply(
            if at < switch { old } else { new },
            &scoring,
            &call.clone().into(),
        )
    };
    calls.iter().enumerate().filter_map(run).collect()
}

/// Conditions that this call meets, and few others do.
fn tightly_round(run: &Run, workspace: &Workspace, random: &mut Rng) -> Pattern {
    let actions = vec![run.action.as_ref().unwrap().name.clone()];
    let mut when = Vec::new();
    for (subject, term) in Vocabulary::of(workspace, Some(&actions)).0 {
        let is = |op, value: Json| Condition::new(subject.clone(), op, value);
        let mut candidates = vec![is(Op::Absent, Json::Null), is(Op::Present, Json::Null)];
        match subject.value_in(run) {
            Value::Float(number) if number.is_finite() => {
                candidates
                    .extend([Op::Equal, Op::AtLeast, Op::AtMost].map(|op| is(op, number.into())));
            }
            Value::Float(_) => {
                candidates.extend([is(Op::NotEqual, 2.into()), is(Op::Greater, 1e6.into())])
            }
            Value::Text(text) if term.kind.is_free_text() => {
                let characters: Vec<String> = text.chars().take(5).map(String::from).collect();
                candidates.push(is(Op::NotIn, vec!["", " "].into()));
                candidates.extend(
                    characters
                        .first()
                        .map(|it| is(Op::StartsWith, it.as_str().into())),
                );
                candidates.extend(
                    characters
                        .last()
                        .map(|it| is(Op::Contains, it.as_str().into())),
                );
                candidates.extend((text.len() < 50).then(|| is(Op::Equal, (*text).into())));
                for other in [Subject::Actor, Subject::Object]
                    .into_iter()
                    .filter(|it| *it != subject)
                {
                    let compared = |op| Condition {
                        other: Some(other.clone()),
                        ..is(op, Json::Null)
                    };
                    candidates.extend([Op::Equal, Op::NotEqual].map(compared));
                }
            }
            value => candidates.push(is(Op::Equal, value.to_json())),
        }
        when.extend(
            candidates
                .into_iter()
                .filter(|it| it.holds_in(run) && random.u8(..4) > 0),
        );
    }
    Pattern {
        actions: Some(actions),
        when,
        same_actor: false,
    }
}

#[test]
fn a_guarantee_against_a_call_that_was_seen_never_holds() {
    for_most_seeds(60, |random| {
        let policy = OddPolicy::draw(random);
        let workspace = policy.compile();
        let mut runs = runs_of(&a_sequence(random), &workspace, 0, &workspace);
        let Some(last) = runs
            .iter()
            .rposition(|run| run.gated.is_some() && run.is_exact())
        else {
            return Case::PassedOver;
        };
        runs.truncate(last + 1);
        let earlier = tightly_round(&runs[random.usize(..=last)], &workspace, random);
        let plain = Guarantee {
            name: "g".into(),
            calls: tightly_round(&runs[last], &workspace, random),
            never: Vec::from_iter(runs[last].gate_outcome()),
            after: None,
            unless_after: None,
        };
        let after = Guarantee {
            after: Some(earlier.clone()),
            ..plain.clone()
        };
        let unless_after = Guarantee {
            unless_after: Some(earlier),
            ..plain
        };
        let guarantee = if after.is_broken_by(&runs) {
            after
        } else {
            unless_after
        };
        assert!(guarantee.is_broken_by(&runs));
        match guarantee::prove(
            &guarantee,
            &workspace,
            &Scoring::default(),
            &Progress::default(),
        ) {
            Standing::Broken(_) => Case::Tested,
            Standing::Unknown(_) => Case::PassedOver,
            holds => panic!("{holds:?}: {guarantee:?} in {policy:?}"),
        }
    });
}

#[test]
fn a_diff_tells_of_every_call_that_ends_differently_whenever_the_policy_is_switched() {
    for_most_seeds(12, |random| {
        let policy = OddPolicy::draw(random);
        let edited = policy.edited(random);
        let (old, new, scoring) = (policy.compile(), edited.compile(), Scoring::default());
        let diff = PolicyDiff::between((&old, &scoring), (&new, &scoring), &Progress::default());
        let is_proved = diff.verdicts.unknowns.is_empty();
        let noted = diff.notes.iter().filter_map(|note| match note {
            Note::OnStored(change) | Note::BehindACrash(change) => Some(change),
            _ => None,
        });
        let told: Vec<_> = diff.verdicts.changes.iter().chain(noted).collect();
        let is_open = !is_proved
            || diff
                .notes
                .iter()
                .any(|note| matches!(note, Note::MaybeOnStored(_)));
        for switch in (0..SEQUENCES).map(|it| it % 4) {
            let calls = a_sequence(random);
            let runs = runs_of(&calls, &old, 0, &old)
                .into_iter()
                .zip(runs_of(&calls, &old, switch, &new));
            for (before, after) in
                runs.filter(|(before, after)| Ending::of(before) != Ending::of(after))
            {
                let action = &before.action.as_ref().unwrap().name;
                let seen = (action, before.verdict(), after.verdict());
                let is_listed = diff
                    .verdicts
                    .changes
                    .iter()
                    .any(|it| (&it.action, it.from, it.to) == seen);
                let is_told = is_open || told.iter().any(|it| it.action == *action);
                let must_be_listed = switch == 0 && is_proved && seen.1 != seen.2;
                assert!(diff.changes_behaviour());
                assert!(
                    is_listed || is_told && !must_be_listed,
                    "{seen:?} after {switch} calls, from {policy:?} to {edited:?}"
                );
            }
        }
        if is_proved {
            Case::Tested
        } else {
            Case::PassedOver
        }
    });
}

#[test]
fn a_rule_that_was_seen_to_fire_is_never_said_not_to() {
    for_most_seeds(16, |random| {
        let policy = OddPolicy::draw(random);
        let workspace = policy.compile();
        let coverage = check(&workspace, &Scoring::default(), &Progress::default()).coverage;
        let columns = coverage.columns();
        if columns.is_empty() {
            return Case::PassedOver;
        }
        for run in
            (0..SEQUENCES).flat_map(|_| runs_of(&a_sequence(random), &workspace, 0, &workspace))
        {
            let name = &run.action.as_ref().unwrap().name;
            let column = columns
                .iter()
                .position(|names| names.contains(name))
                .unwrap();
            for own in run.decision().iter().flat_map(|it| &it.runs) {
                let is_dead = matches!(coverage.reach(own.rule, column), Reach::Never);
                assert!(
                    own.result.verbs().is_empty() || !is_dead,
                    "rule {} of {policy:?}",
                    own.rule
                );
            }
        }
        Case::Tested
    });
}
