//! An approval's actions, their grants, and what it needs of the request's params.

use serde_json::json;

use super::Builder;
use crate::authoring::grants::{allow_alike, forget_action, set_grant};
use crate::authoring::guarantees::without_action;
use crate::authoring::table::{action_named, remove_all};
use crate::condition::approval::{Approval, Plan};
use crate::condition::compile::{Adjustment, Why};
use crate::document::{DocKind, Edit, Json, Step};
use crate::engine::coerce::Kind;
use crate::engine::workspace::Action;
use crate::words::{list_of, unused_name};

impl Builder {
    pub(super) fn arrange_catalog(&mut self, plan: &Plan, is_new: bool) -> Result<(), Why> {
        let approval = &plan.approval;
        let request = action_named(&self.now, &approval.request)?.clone();
        // A `text` would count as the caller's writing, and bar them from approving.
        let reason = json!({"name": "reason", "kind": "string", "required": true});
        self.add_action(&request, &approval.decline, "Decline", vec![reason]);
        self.add_action(&request, &approval.approve, "Approve", Vec::new());
        for (name, states) in plan.destinations() {
            self.set_destinations(name, &request, states)?;
        }
        self.ask_why(&request);

        let approvers = plan.approvers();
        let roles = Vec::from_iter(self.now.role_names().into_iter().map(String::from));
        for name in [&approval.approve, &approval.decline] {
            for role in &roles {
                self.apply(set_grant(&self.now, role, name, approvers.contains(role)));
            }
        }
        if is_new {
            self.tell_of_limits(plan, &request);
        }
        Ok(())
    }

    /// It stands after the request, unless it is there already.
    fn add_action(&mut self, request: &Action, name: &str, verb: &str, params: Vec<Json>) {
        if self.now.action(name).is_some() {
            return;
        }
        let mut json = json!({
            "name": name,
            "object_type": request.object_type,
            "description": format!("{verb} a request that waits for your role."),
        });
        if let Some(policy) = &request.policy_ref {
            json["policy_ref"] = (&**policy).into();
        }
        json["params"] = params.into();
        json["handler"] = json!({"kind": "none"});
        let place = match request.at.steps.last() {
            Some(Step::Index(index)) => index + 1,
            _ => usize::MAX,
        };
        let mut edits = vec![Edit::Insert(DocKind::Actions.key("actions"), place, json)];
        edits.extend(allow_alike(&self.now, &request.name, name));
        self.apply(edits);
        self.adjustments.push(Adjustment::AddAction {
            action: name.into(),
            request: request.name.clone(),
        });
    }

    fn set_destinations(
        &mut self,
        name: &str,
        request: &Action,
        states: Vec<String>,
    ) -> Result<(), Why> {
        let action = action_named(&self.now, name)?;
        let mut edits = Vec::new();
        if action.object_type != request.object_type {
            edits.push(Edit::set(
                action.at.key("object_type"),
                request.object_type.as_str(),
            ));
        }
        match action.to_param.as_ref().and_then(|it| action.param(it)) {
            Some(to) if to.kind == Kind::Enum && to.values == states => {}
            Some(to) => {
                if name == request.name {
                    self.adjustments.push(Adjustment::Routes {
                        param: to.name.clone(),
                        states: list_of(&states, "or"),
                    });
                }
                edits.push(Edit::set(to.at.key("kind"), Kind::Enum.name()));
                edits.push(Edit::set(to.at.key("enum_values"), states));
            }
            None => {
                let to = unused_name("to", "", |name| action.param(name).is_some());
                let param =
                    json!({"name": to, "kind": "enum", "required": true, "enum_values": states});
                edits.push(Edit::push(action.at.key("params"), param));
                edits.push(Edit::Set(
                    action.at.key("transition"),
                    json!({"to_param": to}),
                ));
            }
        }
        self.apply(edits);
        Ok(())
    }

    /// It is optional, so that a call which needs nobody goes on as it was.
    fn ask_why(&mut self, request: &Action) {
        if request.params.iter().any(|it| it.kind == Kind::Text) {
            return;
        }
        let name = unused_name("why", "", |name| request.param(name).is_some());
        let description = "What it is for. A request that needs approval must say.";
        let param = json!({"name": name, "kind": "text", "description": description});
        let params = self.now.action(&request.name).map(|it| it.at.key("params"));
        self.apply(params.map(|list| Edit::push(list, param)));
        self.adjustments.push(Adjustment::AddText {
            action: request.name.clone(),
            param: name,
        });
    }

    fn tell_of_limits(&mut self, plan: &Plan, request: &Action) {
        self.adjustments.push(Adjustment::SeparateDuties);
        let movers = self.now.movers_to(&request.object_type, &plan.target);
        let others = movers.filter(|it| it.name != request.name);
        self.adjustments
            .extend(others.map(|it| Adjustment::OtherWayIn {
                action: it.name.clone(),
                state: plan.target.clone(),
            }));
        if request.webhook.is_some() {
            let action = request.name.clone();
            self.adjustments.push(Adjustment::EarlyWebhook { action });
        }
    }

    pub(super) fn clear_catalog(&mut self, old: &Approval) {
        for name in [&old.approve, &old.decline] {
            let Some(action) = self.now.action(name) else {
                continue;
            };
            let mut edits = vec![Edit::Remove(action.at.clone())];
            edits.extend(remove_all(&self.now, action).0);
            edits.extend(forget_action(&self.now, name));
            edits.extend(without_action(&self.now, name).0);
            self.apply(edits);
        }
        let request = self.now.action(&old.request);
        if let Some(to) = request.and_then(|it| it.param(it.to_param.as_ref()?)) {
            let left = Vec::from_iter(to.values.iter().filter(|it| !old.has_state(it)).cloned());
            self.apply([Edit::set(to.at.key("enum_values"), left)]);
        }
    }
}
