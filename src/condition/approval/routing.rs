//! Which route a request is to name, as the approval's rules have it.

use super::{Approval, Waiting};
use crate::condition::compile::{Calls, Compiler, Part};
use crate::condition::{Condition, Subject, value_of};
use crate::engine::coerce::Kind;
use crate::engine::sandbox::Call;
use crate::engine::value::Value;
use crate::engine::workspace::{Action, Workspace};

#[derive(Clone, Debug)]
pub struct Routing {
    pub approval: Approval,
    action: Action,
    routes: Vec<(String, Calls)>,
}

impl Routing {
    /// None unless the action's table asks for approval.
    pub fn of(workspace: &Workspace, action: &Action) -> Option<Self> {
        let approval = Approval::of(workspace, &action.name)?;
        let (policy, compiler) = (workspace.policy.as_ref()?, Compiler::new(action));
        let parts =
            (policy.rules.iter()).filter_map(|it| Part::in_text(&policy.text[it.whole.clone()]));
        let route = |part: Part| {
            let calls = compiler.routed(&part)?;
            Some((part.route?, calls))
        };
        Some(Self {
            routes: (parts.filter(|it| it.of == action.name))
                .filter_map(route)
                .collect(),
            action: action.clone(),
            approval,
        })
    }

    /// The state that the call is to name, whichever it names now.
    pub fn route(&self, call: &Call) -> Option<&String> {
        let value = |subject: &Subject| match subject {
            Subject::Argument(name) => {
                let param = self.action.param(name)?;
                let argument = param.coerce(call.args.get(name)).ok()??;
                Some((param.kind, value_of(param.kind, &argument)))
            }
            Subject::Actor => Some((Kind::String, Value::text(call.actor.as_str()))),
            Subject::Object => Some((Kind::String, Value::text(call.object_ref.as_str()))),
            _ => None,
        };
        let fits = |when: &Vec<Condition>| when.iter().all(|it| it.holds_with(&value));
        let mut routes = self.routes.iter();
        let found = routes.find(|(_, calls)| fits(&calls.when) && !calls.unless.iter().any(fits));
        found.map(|(state, _)| state)
    }

    /// Sends the call down its route, with a text if it must have one. Gives where its object will wait.
    pub fn fill_in(&self, call: &mut Call) -> Option<&Waiting> {
        let state = self.route(call)?;
        call.args
            .insert(self.action.to_param.clone()?, state.as_str().into());
        let waiting = self.approval.waiting_in(state)?;
        let mut texts = self.action.params.iter().filter(|it| it.kind == Kind::Text);
        if !texts.clone().any(|it| call.args.contains_key(&it.name))
            && let Some(text) = texts.next()
        {
            call.args.insert(text.name.clone(), text.example());
        }
        Some(waiting)
    }
}
