//! What the rules of all actions together can tell about a history, whatever the question.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::cases::echo::Echo;
use super::cases::text::{TextNeeds, text_interest};
use super::groups::{can_inherit_policy, can_inherit_quantities};
use super::rules::{Needs, literals};
use super::{Group, Question, Side};
use crate::condition::{Condition, Subject};
use crate::engine::coerce::Kind;
use crate::engine::rules::Fact;

/// The states that can be stored under each property.
pub type States = IndexMap<String, IndexSet<String>>;

#[derive(Default)]
pub struct HistoryNeeds {
    pub all: Needs,
    /// Of the rules that can see money and percent values which an earlier call left.
    pub inherited: Needs,
    /// Each `policy_ref` that an edge can hold, if any rule can see one that an earlier call left.
    pub policies: IndexSet<Option<Arc<str>>>,
    pub states: States,
    /// The conditions of rows that are about names, or about arguments that a name could equal.
    on_texts: IndexSet<Condition>,
    /// The arguments that hand-written rules compare with a name.
    echoed: IndexSet<Subject>,
}

impl HistoryNeeds {
    pub fn of(sides: &[Side], groups: &[Group]) -> Self {
        let mut needs = Self::default();
        let mut is_policy_inherited = false;
        for side in 0..sides.len() {
            let (mut in_all, mut in_inherited) = (HashSet::new(), HashSet::new());
            for (group, action) in groups
                .iter()
                .filter_map(|group| Some((group, group.versions[side]?)))
            {
                let is_text = |it: &&Condition| match &it.subject {
                    Subject::Argument(name) => action.param(name).is_some_and(|param| {
                        param.kind.is_free_text()
                            || param.kind == Kind::Enum && it.subjects().len() > 1
                    }),
                    _ => true,
                };
                for (rule, form) in group.forms(sides, side) {
                    if in_all.insert(rule) {
                        needs.all.extend(&form.needs);
                    }
                    if can_inherit_quantities(action) && in_inherited.insert(rule) {
                        needs.inherited.extend(&form.needs);
                    }
                    is_policy_inherited |=
                        can_inherit_policy(action) && form.needs.reads.has(Fact::PolicyRef);
                    let conditions = form.meaning().into_iter().flat_map(|it| it.conditions());
                    needs.on_texts.extend(conditions.filter(is_text).cloned());
                }
            }
        }
        let actions = || sides.iter().flat_map(|side| side.workspace.actions());
        if is_policy_inherited {
            needs.policies = [None]
                .into_iter()
                .chain(actions().map(|it| it.policy_ref.clone()))
                .collect();
        }
        let echoes: Vec<Echo> = needs
            .all
            .in_trace
            .iter()
            .filter_map(|it| Echo::of(it))
            .collect();
        let echoed =
            actions().flat_map(|action| echoes.iter().filter_map(|echo| echo.param(action)));
        needs.echoed = echoed
            .map(|param| Subject::Argument(param.name.clone()))
            .collect();
        for machine in sides
            .iter()
            .flat_map(|side| side.workspace.machines.values())
        {
            let targets = machine.transitions.iter().map(|transition| &transition.to);
            let states = needs.states.entry(machine.prop.clone()).or_default();
            states.extend(machine.states.iter().chain(targets).cloned());
        }
        needs
    }

    /// What the actor's and the object's names are tested for.
    pub fn of_names(&self, sides: &[Side], question: &Question) -> TextNeeds {
        let conditions = || question.conditions().chain(&self.on_texts);
        let mut needs = self.all.names.clone();
        needs.values.extend(
            question
                .constraints
                .iter()
                .map(|constraints| constraints.object.clone()),
        );
        for condition in
            conditions().filter(|it| matches!(it.subject, Subject::Actor | Subject::Object))
        {
            text_interest(condition, &mut needs);
        }
        // To tell whether two subjects are equal, every value that is listed for one must be listed for the other.
        let compared = conditions()
            .map(Condition::subjects)
            .filter(|it| it.len() > 1)
            .flatten();
        for subject in compared.chain(&self.echoed).collect::<IndexSet<_>>() {
            needs.values.extend(["", " "].map(String::from));
            needs.values.extend(
                conditions()
                    .filter(|it| it.subject == *subject)
                    .flat_map(Condition::texts),
            );
            needs
                .values
                .extend(self.values_of(subject, sides, question));
        }
        needs
    }

    /// Those that the subject has cases for, whatever any condition asks.
    fn values_of(&self, subject: &Subject, sides: &[Side], question: &Question) -> Vec<String> {
        let workspaces = sides.iter().map(|side| side.workspace);
        let states = self.states.values().flatten().cloned();
        match subject {
            Subject::Argument(name) => {
                let actions = Vec::from_iter(workspaces.flat_map(|it| it.actions()));
                let params = actions.iter().filter_map(|action| action.param(name));
                let moves = actions.iter().any(|it| it.to_param.as_ref() == Some(name));
                let own = params
                    .flat_map(|param| &param.values)
                    .chain(&self.all.phrases)
                    .cloned();
                own.chain(states.filter(|_| moves))
                    .chain(literals::sought_values(name, &self.all))
                    .collect()
            }
            Subject::Role => {
                let defaults = workspaces
                    .clone()
                    .filter_map(|it| it.settings.default_role.clone());
                let defined = workspaces.flat_map(|it| it.role_names()).map(str::to_owned);
                defined
                    .chain(defaults)
                    .chain(question.named_roles())
                    .collect()
            }
            Subject::From | Subject::To => states.collect(),
            Subject::Actor | Subject::Object => Vec::new(),
        }
    }
}
