//! Runs probes through the real pipeline, and finds the calls from which each action can be reached.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::mentions::{Mentions, fixed_parts, is_fixed};
use super::space::{Axis, Probe, Search, Space, Start};
use crate::document::Json;
use crate::engine::rules::similarity::Scoring;
use crate::engine::rules::{Decision, Expr, ExprKind, Fact, Gate, Line, Policy, Rule};
use crate::engine::sandbox::{Call, Ending, Pipeline, Request, Run, Sandbox, Suppose, last_run};
use crate::engine::value::Value;
use crate::engine::workspace::{Action, Workspace};
use crate::progress::Progress;

/// Budgets count runs, not seconds, so that results repeat.
const RUNS_PER_GRID: usize = 6_000;
/// In runs of an ordinary size. One with many arguments or long conditions counts as several.
const EFFORT_PER_LAB: usize = 3_000_000;
const ARGUMENTS_PER_EFFORT: usize = 3;
const EXPRESSIONS_PER_EFFORT: usize = 100;
/// How many masking rules a search takes on before it gives up.
const MOST_MASKS: usize = 8;

pub struct Lab<'a> {
    pub workspace: &'a Workspace,
    pub scoring: &'a Scoring,
    pub progress: &'a Progress,
    pub sandbox: &'a Sandbox,
    /// Which of a start's states is this workspace's.
    pub side: usize,
    pub mentions: Vec<Mentions>,
    pub is_sampled: Cell<bool>,
    runs: Cell<usize>,
    effort: Cell<usize>,
    /// How many expressions each rule holds.
    rule_sizes: Vec<usize>,
    policy_size: usize,
    fixed_parts: Vec<&'a Expr>,
    /// For each rule, the parts of its condition that must hold and that depend on the action alone.
    preconditions: Vec<Vec<&'a Expr>>,
    starts: RefCell<HashMap<String, Vec<Arc<Start>>>>,
}

/// Actions that the rules cannot tell apart, with a call of the first that reaches the gate.
pub struct Group<'a> {
    pub actions: Vec<&'a Action>,
    pub entry: Probe,
    /// The rules that could fire for them.
    pub rules: Vec<usize>,
}

impl Group<'_> {
    pub fn action(&self) -> &Action {
        self.actions[0]
    }
}

/// Whether a claim holds for one call, and if not, which rules stand in its way.
pub struct Gap {
    holds: bool,
    masks: Vec<usize>,
}

impl Gap {
    /// The claim that no rule of `decision` gives `bound` or worse.
    pub fn below(decision: &Decision, bound: u8) -> Self {
        let masks = decision
            .runs
            .iter()
            .filter(|run| run.result.outcome() as u8 >= bound)
            .map(|run| run.rule);
        Self {
            holds: (decision.outcome as u8) < bound,
            masks: masks.collect(),
        }
    }
}

impl<'a> Lab<'a> {
    pub fn new(
        workspace: &'a Workspace,
        scoring: &'a Scoring,
        sandbox: &'a Sandbox,
        progress: &'a Progress,
    ) -> Self {
        let rules = workspace.gate().map_or(&[][..], |policy| &policy.rules);
        let conjuncts = |rule: &'a Rule| match &rule.condition.parsed {
            Ok(Expr {
                kind: ExprKind::And(parts),
                ..
            }) => parts.iter().filter(|part| is_fixed(part)).collect(),
            parsed => parsed.iter().filter(|whole| is_fixed(whole)).collect(),
        };
        let parts_of = |line: &'a Line| line.parsed.iter().flat_map(fixed_parts);
        let rule_sizes: Vec<usize> = rules
            .iter()
            .map(|rule| rule.lines().flat_map(Line::descendants).count())
            .collect();
        Self {
            workspace,
            scoring,
            progress,
            sandbox,
            side: 0,
            mentions: workspace
                .gate()
                .iter()
                .flat_map(|policy| rules.iter().map(|rule| Mentions::of(rule, policy, scoring)))
                .collect(),
            is_sampled: Cell::new(false),
            runs: Cell::new(0),
            effort: Cell::new(0),
            policy_size: rule_sizes.iter().sum(),
            rule_sizes,
            fixed_parts: rules
                .iter()
                .flat_map(Rule::lines)
                .flat_map(parts_of)
                .collect(),
            preconditions: rules.iter().map(conjuncts).collect(),
            starts: RefCell::default(),
        }
    }

    pub fn policy(&self) -> Option<&'a Policy> {
        self.workspace.gate().map(AsRef::as_ref)
    }

    pub fn run(&self, probe: &Probe, only_rules: Option<&[usize]>) -> Run {
        self.run_supposing(
            probe,
            Suppose {
                only_rules,
                ..Suppose::default()
            },
        )
    }

    pub fn run_supposing(&self, probe: &Probe, suppose: Suppose) -> Run {
        self.runs.update(|runs| runs + 1);
        let size = suppose.only_rules.map_or(self.policy_size, |rules| {
            rules.iter().map(|at| self.rule_sizes[*at]).sum()
        });
        self.effort.update(|so_far| {
            so_far
                + 1
                + probe.call.args.len() / ARGUMENTS_PER_EFFORT
                + size / EXPRESSIONS_PER_EFFORT
        });
        let suppose = Suppose {
            object_state: probe.start.states[self.side].as_deref(),
            ..suppose
        };
        Pipeline {
            suppose,
            ..self.sandbox.pipeline(self.workspace, self.scoring)
        }
        .invoke(&probe.call)
    }

    pub fn runs(&self) -> usize {
        self.runs.get()
    }

    pub fn effort(&self) -> usize {
        self.effort.get()
    }

    pub fn renew_budget(&self) {
        self.effort.set(0);
    }

    /// Whether searching must stop, which leaves the result sampled.
    pub fn is_spent(&self) -> bool {
        let is_spent = self.effort() > EFFORT_PER_LAB || self.progress.is_cancelled();
        self.is_sampled.update(|is_sampled| is_sampled || is_spent);
        is_spent
    }

    pub fn find(&self, space: &Space, is_wanted: impl FnMut(&Probe) -> bool) -> Search {
        let search = if self.is_spent() {
            Search::Cut
        } else {
            space.find(RUNS_PER_GRID, is_wanted)
        };
        if matches!(search, Search::Cut) {
            self.is_sampled.set(true);
        }
        search
    }

    pub fn mentions_of(&self, rules: &[usize]) -> Mentions {
        Mentions::union(rules.iter().map(|rule| &self.mentions[*rule]))
    }

    pub fn has_quotas(&self) -> bool {
        self.workspace
            .tenancy
            .as_ref()
            .is_some_and(|tenancy| !tenancy.tenants.is_empty())
    }

    pub fn replay(&self, witness: &[Request]) -> Option<Run> {
        last_run(self.workspace, self.scoring, witness)
    }

    /// The calls of a group that these rules can tell apart.
    pub fn space(&self, group: &Group, mentions: &Mentions) -> Space {
        let mut space = Space::seen_by(group.entry.clone(), group.action(), mentions, true);
        let moves_to = group
            .action()
            .to_param
            .as_ref()
            .filter(|_| self.workspace.machine(group.action()).is_some());
        if moves_to.is_some_and(|name| !space.take_values(name).is_empty()) {
            self.add_access(&mut space, group.action());
        }
        space
    }

    /// Looks for a call on which a claim about one rule holds under the whole policy. It starts with that rule
    /// alone, and takes on the rule that masks most of what it found, so the grid stays small.
    pub fn search(
        &self,
        rule: usize,
        space_for: impl Fn(&Mentions) -> Space,
        measure: impl Fn(&Probe, Option<&[usize]>) -> Option<Gap>,
    ) -> Search {
        let mut focus = vec![rule];
        while focus.len() <= MOST_MASKS && !self.is_spent() {
            let mut votes: IndexMap<usize, usize> = IndexMap::new();
            let search = self.find(&space_for(&self.mentions_of(&focus)), |probe| {
                let candidate = measure(probe, Some(&focus))
                    .filter(|gap| gap.holds)
                    .and_then(|_| measure(probe, None));
                candidate
                    .iter()
                    .flat_map(|gap| &gap.masks)
                    .for_each(|mask| *votes.entry(*mask).or_default() += 1);
                candidate.is_some_and(|gap| gap.holds)
            });
            match (
                &search,
                votes
                    .into_iter()
                    .filter(|(mask, _)| !focus.contains(mask))
                    .max_by_key(|(_, count)| *count),
            ) {
                (Search::Nothing, Some((mask, _))) => focus.push(mask),
                _ => return search,
            }
        }
        self.is_sampled.set(true);
        Search::Cut
    }

    /// A call with example values for what is required.
    pub fn plain_probe(&self, action: &Action) -> Probe {
        let required = action.params.iter().filter(|param| param.required);
        let call = Call {
            action: action.name.clone(),
            actor: "Sarah".into(),
            object_ref: action.example_object(),
            args: required
                .map(|param| (param.name.clone(), param.example()))
                .collect(),
            satisfied_preconditions: self
                .workspace
                .action_settings(&action.name)
                .map(|it| it.preconditions.clone())
                .unwrap_or_default(),
            ..Call::default()
        };
        Probe {
            call,
            start: Arc::default(),
        }
    }

    /// The default role first, so that a witness names a role only when it must.
    pub fn roles(&self) -> Vec<Option<Option<String>>> {
        [None]
            .into_iter()
            .chain(
                self.workspace
                    .role_names()
                    .into_iter()
                    .map(|name| Some(Some(name.into()))),
            )
            .collect()
    }

    pub fn tenants(&self) -> Vec<Option<String>> {
        let tenants = self
            .workspace
            .tenancy
            .iter()
            .flat_map(|tenancy| &tenancy.tenants);
        [None]
            .into_iter()
            .chain(tenants.skip(1).map(|tenant| Some(tenant.label.clone())))
            .collect()
    }

    pub fn add_access(&self, space: &mut Space, action: &Action) {
        if let Some((name, machine)) = action.to_param.as_ref().zip(self.workspace.machine(action))
        {
            space.add_values(
                name,
                machine
                    .states
                    .iter()
                    .map(|state| state.as_str().into())
                    .collect(),
            );
            space.add(Axis::Start(self.starts(action)));
        }
        space.add(Axis::Role(self.roles()));
        space.add(Axis::Tenant(self.tenants()));
    }

    /// Every state that this action's object can be brought to, the initial one first.
    pub fn starts(&self, action: &Action) -> Vec<Arc<Start>> {
        let Some(machine) = self.workspace.machine(action) else {
            return vec![Arc::default()];
        };
        if let Some(known) = self.starts.borrow().get(&action.object_type) {
            return known.clone();
        }
        let mut reached: IndexMap<&str, Arc<Start>> =
            IndexMap::from([(machine.initial.as_str(), Arc::default())]);
        let mut next = 0;
        while let Some((from, start)) = reached
            .get_index(next)
            .map(|(from, start)| (*from, start.clone()))
        {
            for transition in machine
                .transitions
                .iter()
                .filter(|transition| transition.from == from)
            {
                if !reached.contains_key(transition.to.as_str())
                    && let Some(call) = self.find_move(action, &start, &transition.to)
                {
                    let moves = start.moves.iter().cloned().chain([call]).collect();
                    reached.insert(
                        &transition.to,
                        Arc::new(Start {
                            moves,
                            states: [0, 1].map(|_| Some(transition.to.clone())),
                        }),
                    );
                }
            }
            next += 1;
        }
        let starts: Vec<Arc<Start>> = reached.into_values().collect();
        self.starts
            .borrow_mut()
            .insert(action.object_type.clone(), starts.clone());
        starts
    }

    /// Each move has an actor of its own, so that no call inherits another's context.
    fn find_move(&self, like: &Action, start: &Arc<Start>, to: &str) -> Option<Call> {
        let mentions = Mentions::union(&self.mentions);
        let try_mover = |mover: &Arc<Action>| {
            let name = mover
                .to_param
                .as_ref()
                .filter(|_| mover.object_type == like.object_type)?;
            let mut base = Probe {
                start: start.clone(),
                ..self.plain_probe(mover)
            }
            .with(name, to.into());
            base.call.actor = format!("Colleague {}", start.moves.len() + 1);
            let mut access = Space::around(base);
            access.add(Axis::Role(self.roles()));
            access.add(Axis::Tenant(self.tenants()));
            let entry = self
                .find(&access, |probe| self.run(probe, Some(&[])).writes())
                .found()?;
            let mut space = Space::seen_by(entry, mover, &mentions, true);
            space.take_values(name);
            self.find(&space, |probe| self.run(probe, None).ending == Ending::Done)
                .found()
        };
        self.workspace
            .actions()
            .find_map(try_mover)
            .map(|probe| probe.call)
    }

    /// A call that gets as far as the gate, and its run.
    pub fn entry(&self, action: &Action) -> Option<(Probe, Run)> {
        let mut space = Space::around(self.plain_probe(action));
        self.add_access(&mut space, action);
        let probe = self
            .find(&space, |probe| self.run(probe, Some(&[])).gated.is_some())
            .found()?;
        let run = self.run(&probe, Some(&[]));
        Some((probe, run))
    }

    /// Everything about an action that can bear on the gate's verdict, and the rules that could fire for it.
    pub fn signature(
        &self,
        action: &Action,
        run: Option<&Run>,
        all: &Mentions,
    ) -> (String, Vec<usize>) {
        let params: Vec<_> = action
            .params
            .iter()
            .map(|it| {
                (
                    &it.name,
                    it.kind,
                    it.required,
                    &it.values,
                    it.minimum,
                    it.maximum,
                )
            })
            .collect();
        let moves = self
            .workspace
            .machine(action)
            .map(|_| (&action.object_type, &action.to_param));
        let handler = (
            action.webhook.is_some(),
            run.map(|run| {
                (
                    run.status(),
                    run.outcome.as_ref().map(|outcome| outcome.status),
                )
            }),
        );
        let shape = format!(
            "{params:?} {moves:?} {handler:?} {}",
            action.policy_ref.is_some()
        );
        let (Some(policy), Some(gated)) = (self.policy(), run.and_then(|run| run.gated.as_ref()))
        else {
            return (shape, (0..self.mentions.len()).collect());
        };
        let gate = Gate::new(policy, &gated.facts, self.scoring);
        let fixed: Vec<Option<Value>> = self
            .fixed_parts
            .iter()
            .map(|part| gate.value_of(part))
            .collect();
        let trace = gated.context.decision_trace.as_deref().unwrap_or_default();
        let in_trace = |text: &&str| trace.contains(text) || text.contains(&action.name);
        let literals: Vec<&str> = all
            .texts(&[Fact::DecisionTrace])
            .into_iter()
            .filter(in_trace)
            .collect();
        let is_ruled_out = |part: &&Expr| {
            let may_be_inherited = action.policy_ref.is_none() && part.reads().has(Fact::PolicyRef);
            !may_be_inherited && gate.value_of(part) == Some(Value::Bool(false))
        };
        let rules = (0..policy.rules.len())
            .filter(|rule| !self.preconditions[*rule].iter().any(is_ruled_out))
            .collect();
        (
            format!(
                "{shape} {fixed:?} {literals:?} {:?}",
                all.studies_trace.then_some(trace)
            ),
            rules,
        )
    }

    /// An action that no call can get to the gate is in none.
    pub fn groups(&self) -> Vec<Group<'a>> {
        let all = Mentions::union(&self.mentions);
        let mut groups: IndexMap<String, Group> = IndexMap::new();
        for action in self.workspace.actions() {
            if let Some((entry, run)) = self.entry(action) {
                let (signature, rules) = self.signature(action, Some(&run), &all);
                groups
                    .entry(signature)
                    .or_insert(Group {
                        actions: Vec::new(),
                        entry,
                        rules,
                    })
                    .actions
                    .push(action);
            }
        }
        groups.into_values().collect()
    }
}

/// The number that the server makes of an argument, in or out of range.
pub fn number_of(param: &crate::engine::coerce::Param, sent: Option<&Json>) -> Option<f64> {
    let unbounded = crate::engine::coerce::Param {
        minimum: None,
        maximum: None,
        ..param.clone()
    };
    unbounded
        .coerce(sent)
        .ok()??
        .number()
        .filter(|number| number.is_finite())
}
