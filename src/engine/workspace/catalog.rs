//! The action catalog, and the params that it shares with the ontology.

use std::sync::Arc;

use indexmap::IndexMap;

use super::fields::Fields;
use crate::document::{Edit, Pointer};
use crate::engine::coerce::{Kind, Param, number_json};
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::engine::value::text::strip;

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub name: String,
    pub actions: IndexMap<String, Arc<Action>>,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    pub object_type: String,
    /// The edge keyword: `relation_type`, or else the name in upper case.
    pub keyword: Arc<str>,
    pub provenance: Arc<str>,
    pub description: String,
    pub effect: String,
    pub policy_ref: Option<Arc<str>>,
    pub params: Vec<Param>,
    pub webhook: Option<Webhook>,
    /// The param that names the target state, if the action moves its object.
    pub to_param: Option<String>,
    pub at: Pointer,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Webhook {
    pub url: String,
    pub method: String,
    pub allow_internal: bool,
}

impl Action {
    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }

    pub fn handler_kind(&self) -> &'static str {
        if self.webhook.is_some() {
            "webhook"
        } else {
            "none"
        }
    }

    /// A name for an object that this action could act on.
    pub fn example_object(&self) -> String {
        format!(
            "{}#1",
            if self.object_type.is_empty() {
                "Object"
            } else {
                &self.object_type
            }
        )
    }
}

pub fn compile(fields: &Fields) -> Catalog {
    let mut catalog = Catalog {
        name: fields.prose("name").unwrap_or_else(|| "actions".into()),
        ..Catalog::default()
    };
    for definition in fields.objects("actions") {
        let action = Arc::new(action(&definition));
        if let Some(earlier) = catalog.actions.insert(action.name.clone(), action.clone()) {
            report_duplicate(&definition, "action", &action.name, &earlier.at);
        }
    }
    catalog
}

fn report_duplicate(later: &Fields, what: &str, name: &str, earlier: &Pointer) {
    if !name.is_empty() {
        let message = format!(
            "The {what} {name} is defined twice. The server keeps this one and drops the earlier"
        );
        let problem = Diagnostic::new(Code::DuplicateName, later.at.key("name"), message);
        later.report(problem.fix("Remove the earlier one", [Edit::Remove(earlier.clone())]));
    }
}

fn action(fields: &Fields) -> Action {
    let name = fields.name("action");
    let written_keyword = fields
        .text("relation_type")
        .filter(|keyword| !keyword.is_empty());
    let keyword = written_keyword.map_or_else(|| name.to_uppercase(), str::to_owned);
    if !name.is_empty() && strip(&keyword).is_empty() {
        fields.report(fields.refusal("relation_type", "The edge keyword cannot be blank"));
    }
    let mut params: Vec<Param> = Vec::new();
    for definition in fields.objects("params") {
        let param = param(&definition, Code::ParamUnusable);
        match params.iter_mut().find(|earlier| earlier.name == param.name) {
            Some(earlier) => {
                report_duplicate(&definition, "param", &param.name, &earlier.at);
                *earlier = param;
            }
            None => params.push(param),
        }
    }
    let transition = fields
        .object("transition")
        .filter(|transition| transition.node.is_truthy());
    Action {
        name: name.into(),
        object_type: fields.prose("object_type").unwrap_or_default(),
        keyword: keyword.into(),
        provenance: format!("action:{name}").into(),
        description: fields.prose("description").unwrap_or_default(),
        effect: fields.prose("effect").unwrap_or_default(),
        policy_ref: fields.prose("policy_ref").map(Into::into),
        params,
        webhook: fields
            .object("handler")
            .and_then(|handler| webhook(&handler)),
        to_param: transition
            .map(|transition| transition.text("to_param").unwrap_or_default().into()),
        at: fields.at.clone(),
    }
}

fn webhook(handler: &Fields) -> Option<Webhook> {
    handler
        .choice("kind", "kind of handler", &["none", "webhook"])
        .filter(|kind| *kind == "webhook")?;
    let url = handler.text("url").unwrap_or_default();
    if url.is_empty() {
        let record_only = [Edit::set(handler.at.key("kind"), "none")];
        handler.report(
            handler
                .refusal("url", "A webhook needs a url")
                .fix("Record only instead", record_only),
        );
    }
    let method = handler
        .text("method")
        .filter(|method| !method.is_empty())
        .unwrap_or("POST");
    Some(Webhook {
        url: url.into(),
        method: method.into(),
        allow_internal: handler.truthy("allow_internal", false),
    })
}

/// `when_unusable` is what a missing enum list or a misplaced range amounts to in this document.
pub fn param(fields: &Fields, when_unusable: Code) -> Param {
    let kind = fields
        .choice("kind", "kind of param", &Kind::ALL.map(Kind::name))
        .and_then(Kind::named);
    let is_kind_unknown = kind.is_none() && fields.node.get("kind").is_some();
    let kind = kind.unwrap_or(Kind::String);
    let limit = |key: &'static str| fields.number(key, |text| kind.read_limit(text));
    let param = Param {
        name: fields.name("param").into(),
        kind,
        required: fields.truthy("required", false),
        description: fields.prose("description").unwrap_or_default(),
        values: fields.texts("enum_values"),
        minimum: limit("minimum"),
        maximum: limit("maximum"),
        at: fields.at.clone(),
    };
    if !is_kind_unknown && let Some(problem) = unusable(&param, when_unusable) {
        fields.report(problem);
    }
    param
}

fn unusable(param: &Param, code: Code) -> Option<Diagnostic> {
    let (minimum, maximum) = (param.at.key("minimum"), param.at.key("maximum"));
    let problem = |code: Code, at: &Pointer, why: &str| {
        Diagnostic::new(
            code,
            at.clone(),
            format!("No value of {} can pass: {why}", param.name),
        )
    };
    match (param.kind, param.minimum, param.maximum) {
        (Kind::Enum, ..) if param.values.is_empty() => Some(problem(
            code,
            &param.at.key("enum_values"),
            "it lists no values",
        )),
        (kind, low, high) if !kind.is_numeric() && low.or(high).is_some() => {
            let at = if low.is_some() { &minimum } else { &maximum };
            let problem = problem(
                code,
                at,
                &format!("it has a range, and a {} is not a number", kind.name()),
            );
            Some(problem.fix(
                "Remove the range",
                [Edit::Remove(minimum), Edit::Remove(maximum)],
            ))
        }
        (_, Some(low), Some(high)) if low > high => {
            let problem = problem(
                Code::ParamUnusable,
                &minimum,
                "its minimum is above its maximum",
            );
            Some(problem.fix(
                "Swap them",
                [
                    Edit::Set(minimum, number_json(high)),
                    Edit::Set(maximum, number_json(low)),
                ],
            ))
        }
        (Kind::Integer, Some(low), Some(high)) if low.ceil() > high => Some(problem(
            Code::ParamUnusable,
            &minimum,
            "no whole number lies in its range",
        )),
        _ => None,
    }
}
