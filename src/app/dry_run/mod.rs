//! The dry run: a call made from what is typed, and its result, kept up with every keystroke in either panel.

mod details;
mod inputs;
mod panel;

use std::collections::HashMap;
use std::sync::Arc;

use super::jobs::Job;
use super::timeline::Timeline;
use crate::document::{Json, NodeId};
use crate::engine::coerce::{Kind, Param};
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::cautions::Caution;
use crate::engine::sandbox::explain::{Check, RuleStory};
use crate::engine::sandbox::{AssumedResult, Call, Run};
use crate::engine::value::text::json_as_text;
use crate::engine::workspace::{Action, Workspace};

/// One argument's field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Typed {
    pub text: String,
    /// Send it as text even if it looks like a number, or is empty.
    pub as_text: bool,
    /// A loaded value that typing could not produce, such as a list. It stands until the text is edited.
    pub exact: Option<Json>,
}

impl Typed {
    pub fn of(param: &Param, value: &Json) -> Self {
        let text = if value.is_null() {
            String::new()
        } else {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        let plain = Self {
            text,
            ..Self::default()
        };
        match value {
            _ if plain.sent(param).unwrap_or_default() == *value => plain,
            Json::String(_) => Self {
                as_text: true,
                ..plain
            },
            _ => Self {
                exact: Some(value.clone()),
                ..plain
            },
        }
    }

    /// None leaves the argument out.
    pub fn sent(&self, param: &Param) -> Option<Json> {
        match &self.exact {
            Some(exact) => Some(exact.clone()),
            None if self.as_text => Some(self.text.as_str().into()),
            None => (!self.text.is_empty()).then(|| param.as_sent(&self.text)),
        }
    }
}

/// What is typed for one action. A param without an entry shows its example.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub arguments: HashMap<String, Typed>,
    /// The numbers first shown as examples. They stay put, so that editing a range never changes the call unasked.
    examples: HashMap<(String, Kind), Json>,
    /// Arguments that the action does not declare.
    pub extras: Vec<(String, String)>,
    pub preconditions: Vec<String>,
    pub usage: HashMap<&'static str, String>,
    pub adapter: Option<String>,
    pub assumed: Option<AssumedResult>,
}

pub struct Outcome {
    pub call: Call,
    pub run: Run,
    pub cautions: Vec<Caution>,
    pub checks: Vec<Check>,
    pub stories: Vec<RuleStory>,
    pub either_way: Option<String>,
    pub body: Json,
}

#[derive(Default)]
pub struct DryRun {
    pub action: Option<Arc<Action>>,
    node: Option<NodeId>,
    pub inputs: Inputs,
    /// Other actions' inputs, by name.
    remembered: HashMap<String, Inputs>,
    pub actor: Option<String>,
    /// By object type.
    pub objects: HashMap<String, String>,
    /// None is the default role, or without one the first role that may invoke the action.
    pub role: Option<Option<String>>,
    pub tenant: Option<String>,
    pub pins: Vec<(Arc<str>, f64)>,
    pub scoring: Scoring,
    pub wants_focus: bool,
    /// A call to take up once its action is selected.
    loading: Option<Call>,
    result: Option<Arc<Outcome>>,
    /// The timeline's revision when the result was made; it also changes with the draft and the model.
    made_for: u64,
    /// Changes with the result.
    pub revision: u64,
    pub sending: Job<Json>,
    pub sent: Option<Json>,
}

impl DryRun {
    pub fn result(&self) -> Option<&Arc<Outcome>> {
        self.result.as_ref()
    }

    pub fn load(&mut self, call: &Call) {
        self.loading = Some(call.clone());
    }

    pub fn actor(&self) -> &str {
        self.actor.as_deref().unwrap_or("Sarah")
    }

    pub fn object(&self, action: &Action) -> String {
        self.objects
            .get(&action.object_type)
            .cloned()
            .unwrap_or_else(|| format!("{}23", action.example_object()))
    }

    /// As a request line has it: none stands for the default role.
    pub fn role(&self, workspace: &Workspace, action: &Action) -> Option<Option<String>> {
        let first = || {
            workspace
                .role_names()
                .into_iter()
                .find(|role| workspace.may_invoke(Some(role), &action.name))
        };
        match (&self.role, &workspace.settings.default_role) {
            (Some(role), default) if role == default => None,
            (None, None) => first().map(|role| Some(role.into())),
            (role, _) => role.clone(),
        }
    }

    pub fn typed(
        &self,
        workspace: &Workspace,
        timeline: &Timeline,
        action: &Action,
        param: &Param,
    ) -> Typed {
        let first_move = || {
            let machine = workspace
                .machine(action)
                .filter(|_| action.to_param.as_ref() == Some(&param.name))?;
            let from = timeline
                .sandbox
                .state
                .state_of(&self.object(action), &machine.prop)
                .unwrap_or(&machine.initial);
            let role = self
                .role(workspace, action)
                .unwrap_or_else(|| workspace.settings.default_role.clone());
            machine
                .legal_targets(from, role.as_deref())
                .first()
                .copied()
                .or(machine.states.last().map(String::as_str))
                .map(Json::from)
        };
        let example = || match param.kind {
            kind if let Some(shown) = self.inputs.examples.get(&(param.name.clone(), kind)) => {
                shown.clone()
            }
            _ if !param.required => Json::Null,
            Kind::Percent if param.admits(0.2) => param.spell(0.2),
            _ => param.example(),
        };
        self.inputs
            .arguments
            .get(&param.name)
            .cloned()
            .unwrap_or_else(|| Typed::of(param, &first_move().unwrap_or_else(example)))
    }

    fn call(&self, workspace: &Workspace, timeline: &Timeline, action: &Action) -> Call {
        let declared = action.params.iter().filter_map(|param| {
            Some((
                param.name.clone(),
                self.typed(workspace, timeline, action, param).sent(param)?,
            ))
        });
        let extras = self
            .inputs
            .extras
            .iter()
            .filter(|(name, _)| !name.is_empty() && action.param(name).is_none());
        let mut call = Call {
            action: action.name.clone(),
            actor: self.actor().into(),
            object_ref: self.object(action),
            args: declared
                .chain(extras.map(|(name, text)| (name.clone(), text.as_str().into())))
                .collect(),
            role: self.role(workspace, action),
            ..Call::default()
        };
        if workspace.tenancy.is_some() {
            let Inputs {
                preconditions,
                usage,
                adapter,
                assumed,
                ..
            } = self.inputs.clone();
            (
                call.tenant,
                call.satisfied_preconditions,
                call.adapter,
                call.adapter_result,
            ) = (self.tenant.clone(), preconditions, adapter, assumed);
            call.quota_usage = usage
                .into_iter()
                .filter_map(|(key, text)| Some((key.into(), text.trim().parse().ok()?)))
                .collect();
        }
        call
    }

    /// Inputs follow their action through a rename, and wait for it while another is selected.
    fn follow(&mut self, action: Option<&Arc<Action>>, node: Option<NodeId>) {
        match (&self.action, action) {
            (Some(old), Some(new)) if self.node == node => {
                let mut renamed = old
                    .params
                    .iter()
                    .zip(&new.params)
                    .filter(|(old, new)| old.name != new.name);
                if let (Some((old_param, new_param)), None) = (renamed.next(), renamed.next())
                    && old.params.len() == new.params.len()
                    && let Some(typed) = self.inputs.arguments.remove(&old_param.name)
                {
                    self.inputs.arguments.insert(new_param.name.clone(), typed);
                }
            }
            (old, new) => {
                let inputs = std::mem::take(&mut self.inputs);
                self.remembered
                    .extend(old.as_ref().map(|old| (old.name.clone(), inputs)));
                self.inputs = new
                    .and_then(|new| self.remembered.remove(&new.name))
                    .unwrap_or_default();
            }
        }
        (self.action, self.node) = (action.cloned(), node);
    }

    fn take_up(&mut self, workspace: &Workspace, action: &Action, call: Call) {
        let typed = |param: &Param| {
            (
                param.name.clone(),
                Typed::of(param, call.args.get(&param.name).unwrap_or(&Json::Null)),
            )
        };
        let extras = call
            .args
            .iter()
            .filter(|(name, _)| action.param(name).is_none());
        let usage = crate::engine::gateway::tenants::QUOTAS
            .iter()
            .filter_map(|quota| {
                Some((quota.usage, call.quota_usage.get(quota.usage)?.to_string()))
            });
        self.inputs = Inputs {
            arguments: action.params.iter().map(typed).collect(),
            extras: extras
                .map(|(name, value)| (name.clone(), json_as_text(value).into()))
                .collect(),
            usage: usage.collect(),
            examples: HashMap::new(),
            preconditions: call.satisfied_preconditions,
            adapter: call.adapter,
            assumed: call.adapter_result,
        };
        self.objects
            .insert(action.object_type.clone(), call.object_ref);
        let is_roleless =
            workspace.settings.default_role.is_none() && !workspace.role_names().is_empty();
        (self.actor, self.role, self.tenant, self.pins) = (
            Some(call.actor),
            call.role.or(is_roleless.then_some(None)),
            call.tenant,
            Vec::new(),
        );
    }

    pub fn refresh(
        &mut self,
        workspace: &Workspace,
        selected: Option<(&str, NodeId)>,
        timeline: &Timeline,
        scoring: &Scoring,
    ) {
        let action = selected.and_then(|(name, _)| workspace.action(name));
        self.follow(action, selected.map(|(_, node)| node));
        if let Some((call, action)) = self.loading.take().zip(action) {
            self.take_up(workspace, action, call);
        }
        if let Some(result) = self.sending.take() {
            self.sent = Some(result.unwrap_or_else(|error| serde_json::json!({"error": error})));
        }
        let Some(call) = action
            .filter(|_| !workspace.is_refused())
            .map(|action| self.call(workspace, timeline, action))
        else {
            return self.result = None;
        };
        for param in action
            .iter()
            .flat_map(|action| &action.params)
            .filter(|param| {
                param.kind.is_numeric() && !self.inputs.arguments.contains_key(&param.name)
            })
        {
            self.inputs.examples.extend(
                call.args
                    .get(&param.name)
                    .map(|shown| ((param.name.clone(), param.kind), shown.clone())),
            );
        }
        if self
            .result
            .as_ref()
            .is_some_and(|result| result.call == call)
            && self.made_for == timeline.revision
            && self.scoring.pins == self.pins
        {
            return;
        }
        self.sent.take_if(|_| {
            self.result
                .as_ref()
                .is_none_or(|result| result.call != call)
        });
        self.scoring = Scoring {
            pins: self.pins.clone(),
            ..scoring.clone()
        };
        let run = timeline
            .sandbox
            .pipeline(workspace, &self.scoring)
            .invoke(&call);
        let (cautions, checks, either_way) = (
            run.cautions(&call),
            run.checks(&call, workspace),
            run.either_way(&self.scoring),
        );
        self.result = Some(Arc::new(Outcome {
            body: run.body(&call, &workspace.name()),
            stories: run.rule_stories(&self.scoring),
            call,
            run,
            cautions,
            checks,
            either_way,
        }));
        (self.made_for, self.revision) = (timeline.revision, self.revision + 1);
    }
}
