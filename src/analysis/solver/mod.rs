//! The prover. It answers "can some sequence of calls end like this?" with a witness, a proof or a reason.
//!
//! - `rules` reads each rule as logic over tests.
//! - `history` has variables for what earlier calls left, and `inputs` for whatever a caller chooses.
//! - `call` joins these into formulas for each way in which one call can end.
//! - `sequence` finds the histories that calls can bring about.
//!
//! It is about the server alone, so the gateway has no part in it. The formulas allow at least everything that the server allows, so an empty one is a proof. A "yes" is never
//! believed until the pipeline has replayed it.

mod access;
mod answer;
mod call;
mod cases;
mod choice;
mod find;
mod formula;
mod groups;
mod history;
mod inputs;
mod rules;
mod sequence;
#[cfg(test)]
mod tests;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Map;

pub use answer::{Answer, Obstacle, Unknown, Witness};
pub use call::{CallModel, Effect, Ending, SideModel};
pub use cases::echo::with_names;
pub use cases::numbers;
pub use cases::samples::{Sample, Samples};
pub use cases::text::OpenText;
pub use choice::{Choice, is_of_the_call};
pub use formula::{Assignment, Formula};
pub use groups::Group;
pub use history::{History, Name};
pub use inputs::argument::Argument;
pub use inputs::case::{Case, Loss};
pub use rules::links;
pub use rules::literals::poses_as_another;

use crate::condition::{Condition, Pattern, Subject};
use crate::document::Json;
use crate::engine::rules::Rule;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::Placement;
use crate::engine::value::Value;
use crate::engine::workspace::{Action, Workspace};
use crate::limits;
use crate::progress::Progress;
use access::{Grants, RoleCase};
use inputs::number_cases::RecentNumberCases;
use rules::Scope;
use sequence::moves::Moves;
use sequence::reach::Reach;

/// A search through histories goes over each model several times. Keeping them all would take too much memory.
const MODELS_KEPT: usize = 32;

/// What the prover must be able to tell, beyond what the rules do.
#[derive(Default)]
pub struct Question {
    /// The last call.
    pub goal: Pattern,
    /// Earlier calls on the same object to keep track of, if they went through.
    pub remembered: Vec<Pattern>,
    pub errand: Option<Errand>,
    /// A call of the errand also counts if the server crashes after it has written the edge.
    pub allows_crashes: bool,
}

/// Limits on the calls of a plan, which are all on one object and all go through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Errand {
    pub object: String,
    pub object_type: String,
    /// The state to start from, if not the initial one.
    pub from: Option<String>,
    /// Who may act. With none listed, anyone.
    pub roles: Vec<String>,
    /// Sent in every call that has these params.
    pub arguments: Map<String, Json>,
    pub forbids_review: bool,
}

impl Errand {
    pub fn placement(&self) -> Option<Placement> {
        let state = self.from.clone()?;
        Some(Placement {
            object_type: self.object_type.clone(),
            object_ref: self.object.clone(),
            state,
        })
    }
}

impl Question {
    fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        [&self.goal].into_iter().chain(&self.remembered)
    }

    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.patterns().flat_map(|pattern| &pattern.when)
    }

    /// The roles that it mentions. If it asks about the role at all, that is at least one.
    fn named_roles(&self) -> Vec<String> {
        let about_role =
            |it: &&Condition| it.subject == Subject::Role || it.other == Some(Subject::Role);
        let names = |condition: &Condition| {
            let name = |value: Value| {
                if let Value::Text(name) = value {
                    Some(name.to_string())
                } else {
                    None
                }
            };
            condition
                .constants()
                .into_iter()
                .filter_map(name)
                .chain(["user".into()])
        };
        self.conditions()
            .filter(about_role)
            .flat_map(names)
            .collect()
    }
}

/// One workspace under study. A diff has two, which get the same calls.
pub struct Side<'a> {
    pub workspace: &'a Workspace,
    pub scoring: &'a Scoring,
    /// None when no gate is on.
    scope: Option<Scope<'a>>,
    grants: Grants<'a>,
}

pub struct Solver<'a> {
    pub sides: Vec<Side<'a>>,
    pub groups: Vec<Group<'a>>,
    pub history: History,
    pub roles: Vec<RoleCase>,
    /// The one of them that stands for every role that is not listed.
    unlisted_role: Option<usize>,
    question: Question,
    progress: &'a Progress,
    /// By the first action of their group.
    models: RefCell<HashMap<&'a str, Rc<CallModel<'a>>>>,
    number_cases: RecentNumberCases<'a>,
    /// Worked out only for a question that one call does not settle.
    moves: OnceCell<Moves<'a>>,
    from_nothing: OnceCell<Reach>,
    from_stored: OnceCell<Reach>,
}

impl<'a> Solver<'a> {
    pub fn new(
        sides: &[(&'a Workspace, &'a Scoring)],
        question: Question,
        progress: &'a Progress,
    ) -> Self {
        let workspaces: Vec<&Workspace> = sides.iter().map(|(workspace, _)| *workspace).collect();
        let actions = workspaces
            .iter()
            .map(|workspace| workspace.catalog.actions.len())
            .max()
            .unwrap_or(0);
        formula::set_budget(limits::PROOF_STEPS + actions * limits::PROOF_STEPS_PER_ACTION);
        let side = |&(workspace, scoring): &(&'a Workspace, &'a Scoring)| Side {
            workspace,
            scoring,
            scope: workspace.gate().map(|policy| Scope::new(policy, scoring)),
            grants: Grants::new(workspace),
        };
        let sides: Vec<Side> = sides.iter().map(side).collect();
        let (roles, unlisted_role) = match question
            .errand
            .as_ref()
            .filter(|errand| !errand.roles.is_empty())
        {
            Some(errand) => (
                errand
                    .roles
                    .iter()
                    .map(|role| Some(Some(role.clone())))
                    .collect(),
                None,
            ),
            None => access::role_cases(&workspaces, &question.named_roles()),
        };
        let groups = groups::of(&sides, &roles, &question);
        let history = History::new(&sides, &groups, &question);
        Self {
            sides,
            groups,
            history,
            roles,
            unlisted_role,
            question,
            progress,
            models: RefCell::default(),
            number_cases: RecentNumberCases::default(),
            moves: OnceCell::new(),
            from_nothing: OnceCell::new(),
            from_stored: OnceCell::new(),
        }
    }

    /// The formulas for one call of a group's actions.
    pub fn model(&self, group: &Group<'a>) -> Rc<CallModel<'a>> {
        self.should_stop();
        if let Some(known) = self.models.borrow().get(group.names[0]) {
            return known.clone();
        }
        let (model, mut models) = (
            Rc::new(CallModel::new(self, group)),
            self.models.borrow_mut(),
        );
        if models.len() < MODELS_KEPT {
            models.insert(group.names[0], model.clone());
        }
        model
    }

    /// The role that a case of `CallModel::role` stands for on this side.
    pub fn role_in(&self, side: usize, case: usize) -> Option<&str> {
        self.sides[side].grants.role_in(&self.roles[case])
    }

    /// Whether work must end. Every formula made after that is lost, so no answer can come of it.
    pub fn should_stop(&self) -> bool {
        if self.progress.is_cancelled() {
            formula::set_budget(0);
        }
        formula::is_budget_spent()
    }

    /// Why a formula was lost.
    pub fn why_lost(&self) -> Unknown {
        if self.progress.is_cancelled() {
            Unknown::Cancelled
        } else {
            Unknown::Budget
        }
    }
}

/// For each of the actions, the rules that can apply to it.
pub fn rules_for_each<'a>(
    workspace: &'a Workspace,
    scoring: &'a Scoring,
    actions: impl IntoIterator<Item = &'a Action>,
) -> Vec<Vec<&'a Rule>> {
    let scope = workspace.gate().map(|policy| Scope::new(policy, scoring));
    let rules = |action: &Action| {
        Some(
            scope
                .as_ref()?
                .rules_for(action)
                .into_iter()
                .filter_map(|rule| workspace.gate()?.rules.get(rule))
                .collect(),
        )
    };
    actions
        .into_iter()
        .map(|action| rules(action).unwrap_or_default())
        .collect()
}
