//! What to tell a caller who was refused: the nearest arguments that go through.

use serde::Serialize;

use super::Snapshot;
use crate::analysis::outcome_map::can_map;
use crate::analysis::values::{number_of, step};
use crate::condition::units;
use crate::document::Json;
use crate::engine::coerce::{Kind, Param, number_json};
use crate::engine::rules::Fact;
use crate::engine::sandbox::cautions::QUANTITIES;
use crate::engine::sandbox::{Call, Ending, Run, Sandbox, rules_for};
use crate::engine::value::text::{json_as_text, round_to_digits};
use crate::progress::Progress;

/// The same call with other arguments. It was run, and went through.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alternative {
    pub changes: Vec<ChangedArgument>,
    /// It goes through flagged for review.
    pub flagged: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChangedArgument {
    pub argument: String,
    pub value: Json,
}

struct Search<'a> {
    snapshot: &'a Snapshot,
    sandbox: &'a Sandbox,
    progress: &'a Progress,
    sent: &'a Call,
    /// The call with each number brought into its range.
    base: Call,
    /// A call that gets through by making the server skip a rule is no advice.
    most_skips: usize,
}

impl Snapshot {
    /// For each argument, the nearest value that passes, and before it any nearer one that is only flagged.
    /// `run` is the call's own. A value that gets through because the gate misreads it is never offered.
    pub fn nearest_that_go_through(
        &self,
        sandbox: &Sandbox,
        call: &Call,
        run: &Run,
        progress: &Progress,
    ) -> Vec<Alternative> {
        let (Some(action), Ending::Rejected | Ending::BadArguments | Ending::IllegalMove) =
            (&run.action, &run.ending)
        else {
            return Vec::new();
        };
        let base = within_ranges(call, &action.params);
        let base_run = self.dry_run(sandbox, &base);
        let search = Search {
            snapshot: self,
            sandbox,
            progress,
            sent: call,
            base,
            most_skips: base_run
                .decision()
                .map_or(usize::MAX, |_| base_run.skipped_rules()),
        };
        let states = self
            .workspace
            .machine(action)
            .map(|machine| &machine.states);
        let mut found = Vec::new();
        for param in &action.params {
            let states = states.filter(|_| action.to_param.as_ref() == Some(&param.name));
            for alternative in search.along(param, states) {
                if !found.contains(&alternative) {
                    found.push(alternative);
                }
            }
        }
        // Where the ranges alone were at fault, changing any other argument as well is no help.
        let fewest = found.iter().map(|it| it.changes.len()).min();
        found.retain(|it| Some(it.changes.len()) == fewest);
        found
    }
}

fn within_ranges(call: &Call, params: &[Param]) -> Call {
    let mut call = call.clone();
    for param in params {
        let own = number_of(param, call.args.get(&param.name));
        if let Some(own) = own.filter(|own| !param.admits(*own)) {
            let low = param.minimum.unwrap_or(own);
            let high = param.maximum.unwrap_or(own);
            let inside = match (param.kind, own < low) {
                (Kind::Integer, true) => low.ceil(),
                (Kind::Integer, false) => high.floor(),
                (_, true) => low,
                (_, false) => high,
            };
            call.args.insert(param.name.clone(), number_json(inside));
        }
    }
    call
}

impl Search<'_> {
    /// `states` are the values of a param that names a state to move to.
    fn along(&self, param: &Param, states: Option<&Vec<String>>) -> Vec<Alternative> {
        let values = match param.kind {
            _ if let Some(states) = states => self.by_likeness(param, states),
            Kind::Enum => self.by_likeness(param, &param.values),
            Kind::Boolean => vec![true.into(), false.into()],
            _ if can_map(param) => self.edges_by_distance(param),
            _ => Vec::new(),
        };
        let mut found: Vec<Alternative> = Vec::new();
        for alternative in values
            .into_iter()
            .filter_map(|value| self.tried(param, value))
        {
            if !alternative.flagged {
                found.push(alternative);
                break;
            } else if found.is_empty() {
                found.push(alternative);
            }
        }
        found
    }

    fn by_likeness(&self, param: &Param, values: &[String]) -> Vec<Json> {
        let sent = self.sent.args.get(&param.name).map(json_as_text);
        let sent = sent.unwrap_or_default().to_lowercase();
        let meant = crate::words::closest(&sent, values.iter().map(String::as_str));
        let values = meant.into_iter().chain(values.iter().map(String::as_str));
        values.map(Json::from).collect()
    }

    /// The round values at the ends of each stretch that behaves alike, nearest first.
    fn edges_by_distance(&self, param: &Param) -> Vec<Json> {
        let Some(own) = number_of(param, self.base.args.get(&param.name)) else {
            return Vec::new();
        };
        let axes = std::slice::from_ref(&param.name);
        let survey = (self.snapshot).outcome_map(self.sandbox, &self.base, axes, self.progress);
        let bands = survey.map.into_iter().flat_map(|map| map.across.bands);
        let ends = bands
            .filter_map(|band| band.range)
            .flat_map(<[f64; 2]>::from);
        let around = |end: f64| {
            let round = round_to_digits(end, 6);
            [
                step(param.kind, round, -1.0),
                round,
                step(param.kind, round, 1.0),
                // A row is exact beyond six digits.
                units::rounded(param.kind, end - end.abs() * 1e-12),
                units::rounded(param.kind, end + end.abs() * 1e-12),
            ]
        };
        let cents = |value: f64| match param.kind {
            Kind::Money => [f64::floor, f64::ceil]
                .map(|whole| whole(round_to_digits(value * 100.0, 12)) / 100.0),
            _ => [value; 2],
        };
        let mut values: Vec<f64> = ends.flat_map(around).flat_map(cents).chain([own]).collect();
        values.sort_by(|a, b| (a - own).abs().total_cmp(&(b - own).abs()));
        values.dedup();
        values.into_iter().map(number_json).collect()
    }

    fn tried(&self, param: &Param, value: Json) -> Option<Alternative> {
        let mut call = self.base.clone();
        call.args.insert(param.name.clone(), value);
        let run = self.snapshot.dry_run(self.sandbox, &call);
        let policy = self.snapshot.workspace.gate();
        let scoring = &self.snapshot.scoring;
        let is_read = |fact: Fact| {
            policy
                .zip(run.action.as_ref())
                .is_some_and(|(policy, action)| {
                    rules_for(action, policy, scoring)
                        .iter()
                        .any(|it| policy.rules[*it].reads.has(fact))
                })
        };
        let is_misread = |(fact, kind): (Fact, Kind)| run.is_misread(fact, kind) && is_read(fact);
        let goes_through = run.ending == Ending::Done
            && run.is_exact()
            && run.skipped_rules() <= self.most_skips
            && !QUANTITIES.into_iter().any(is_misread);
        let differs = |(name, value): &(String, Json)| self.sent.args.get(name) != Some(value);
        let changes = call.args.into_iter().filter(differs);
        goes_through.then(|| Alternative {
            changes: changes
                .map(|(argument, value)| ChangedArgument { argument, value })
                .collect(),
            flagged: run.verdict().strictness() > 0,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;
    use crate::engine::workspace::Workspace;
    use crate::testing::{call, policy, rule, sample};

    /// Each alternative as its arguments, with `flagged` if it is.
    fn nearest(workspace: Workspace, action: &str, args: Json) -> Json {
        let (snapshot, sandbox) = (
            Snapshot::new(workspace, Default::default()),
            Sandbox::default(),
        );
        let call = call(action, args);
        let run = snapshot.dry_run(&sandbox, &call);
        let found = snapshot.nearest_that_go_through(&sandbox, &call, &run, &Progress::default());
        let brief = |it: Alternative| -> Json {
            let changes = it.changes.into_iter().map(|it| (it.argument, it.value));
            changes
                .chain(it.flagged.then(|| ("flagged".into(), true.into())))
                .collect()
        };
        found.into_iter().map(brief).collect()
    }

    #[test]
    fn a_million_that_the_gate_misreads_is_not_offered_though_it_is_nearer() {
        assert_eq!(
            nearest(
                sample(),
                "IssueRefund",
                json!({"amount": 990_000, "reason": "x"})
            ),
            json!([{"amount": 50_000, "flagged": true}, {"amount": 5000}])
        );
    }

    #[test]
    fn a_verdict_that_rests_on_an_unknown_score_is_not_offered() {
        let rules = rule("cap", "percent > 0.4", "reject()")
            + &rule(
                "risk",
                "percent > 0.15 and sim(src, \"RISK\") > 0.5",
                "reject()",
            );
        let workspace = policy(json!([{"name": "cut", "kind": "percent"}]), &rules);
        assert_eq!(
            nearest(workspace, "Act", json!({"cut": "60%"})),
            json!([{"cut": 0.15}])
        );
    }

    #[test]
    fn ranges_values_and_moves_are_mended_too() {
        let shipment = json!({"parcels": 80, "weight_kg": 0, "express": true});
        assert_eq!(
            nearest(sample(), "BookShipment", shipment),
            json!([{"parcels": 50, "weight_kg": 0.1}])
        );
        let slip = json!({"discount": 0.1, "channel": "Emial"});
        assert_eq!(
            nearest(sample(), "ApproveOrder", slip),
            json!([{"channel": "email"}])
        );
        assert_eq!(
            nearest(sample(), "MoveOrder", json!({"to": "shipped"})),
            json!([{"to": "confirmed"}])
        );
        assert_eq!(nearest(sample(), "LogCall", json!({})), json!([]));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_nearest_amount_is_the_limit_or_a_cent_under_it(cents in 2..999_999_u32, is_strict: bool, over in 1..5000_u32) {
            let (op, expected) = if is_strict { (">", cents) } else { (">=", cents - 1) };
            let limit = f64::from(cents) / 100.0;
            let rules = rule("cap", &format!("amount {op} {limit}"), "reject(\"no\")");
            let workspace = policy(json!([{"name": "total", "kind": "money"}]), &rules);
            let found = nearest(workspace, "Act", json!({"total": limit + f64::from(over)}));
            prop_assert_eq!(found, json!([{"total": number_json(f64::from(expected) / 100.0)}]));
        }
    }
}
