//! The action catalog, and the params that it shares with the ontology.

use std::sync::Arc;

use indexmap::IndexMap;

use super::fields::Fields;
use crate::document::{Edit, Pointer, Shape};
use crate::engine::coerce::{Kind, Param, number_json};
use crate::engine::diagnostic::{Code, Finding};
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
    /// The workspace's roles, which a cell must not take for the names of actors.
    pub role_names: Arc<[String]>,
    pub at: Pointer,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Webhook {
    pub url: String,
    pub method: String,
    pub allow_internal: bool,
}

/// All of an action that bears on how its calls end, or on what they leave, sorted by when it does.
#[derive(Debug, PartialEq)]
pub struct Behaviour<'a> {
    pub params: &'a [Param],
    /// Rules can read these.
    pub wording: [&'a str; 4],
    pub policy_ref: Option<&'a str>,
    /// The object's type and the param that names its next state, which matter if the type has a lifecycle.
    pub movement: (&'a str, Option<&'a str>),
    pub webhook: Option<&'a Webhook>,
}

impl Action {
    /// It names every field, so that a new one does not compile until the prover has been told what it means.
    pub fn behaviour(&self) -> Behaviour<'_> {
        let Self {
            name,
            object_type,
            keyword,
            provenance,
            description: _,
            effect,
            policy_ref,
            params,
            webhook,
            to_param,
            role_names: _,
            at: _,
        } = self;
        Behaviour {
            params,
            wording: [name, keyword, provenance, effect],
            policy_ref: policy_ref.as_deref(),
            movement: (object_type, to_param.as_deref()),
            webhook: webhook.as_ref(),
        }
    }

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

/// `known` gives an action that need not be compiled again.
pub fn compile(fields: &Fields, known: impl Fn(&Fields) -> Option<Arc<Action>>) -> Catalog {
    let mut catalog = Catalog {
        name: fields.nullable("name").text().unwrap_or("actions").into(),
        ..Catalog::default()
    };
    for definition in fields.optional("actions").objects() {
        let action = known(&definition).unwrap_or_else(|| Arc::new(action(&definition)));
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
        let problem = Finding::new(Code::DuplicateName, later.at.key("name"), message);
        later.report(problem.fix("Remove the earlier one", [Edit::Remove(earlier.clone())]));
    }
}

fn action(fields: &Fields) -> Action {
    let name = fields.name("action");
    let written_keyword = fields.nullable("relation_type").filled_text();
    let keyword = written_keyword.map_or_else(|| name.to_uppercase(), str::to_owned);
    if !name.is_empty() && strip(&keyword).is_empty() {
        fields.report(fields.refusal("relation_type", "The edge keyword cannot be blank"));
    }
    let mut params: Vec<Param> = Vec::new();
    for definition in fields.optional("params").objects() {
        let param = param(&definition, Code::ParamUnusable);
        match params.iter_mut().find(|earlier| earlier.name == param.name) {
            Some(earlier) => {
                report_duplicate(&definition, "param", &param.name, &earlier.at);
                *earlier = param;
            }
            None => params.push(param),
        }
    }
    let text = |key: &'static str| fields.nullable(key).filled_text();
    let handler = fields.nullable("handler").object();
    let transition = fields
        .nullable("transition")
        .object()
        .filter(|it| !it.is_empty());
    Action {
        name: name.into(),
        object_type: text("object_type").unwrap_or_default().into(),
        keyword: keyword.into(),
        provenance: format!("action:{name}").into(),
        description: text("description").unwrap_or_default().into(),
        effect: text("effect").unwrap_or_default().into(),
        policy_ref: text("policy_ref").map(Into::into),
        params,
        webhook: handler.as_ref().and_then(webhook),
        to_param: transition.map(|it| it.nullable("to_param").text().unwrap_or_default().into()),
        role_names: Arc::default(),
        at: fields.at.clone(),
    }
}

fn webhook(handler: &Fields) -> Option<Webhook> {
    handler
        .optional("kind")
        .choice("kind of handler", &["none", "webhook"])
        .filter(|kind| *kind == "webhook")?;
    let url = handler.nullable("url");
    if url
        .shape()
        .is_none_or(|url| *url == Shape::Text(String::new()))
    {
        let record_only = [Edit::set(handler.at.key("kind"), "none")];
        let problem = handler.refusal("url", "A webhook needs a url");
        handler.report(problem.fix("Record only instead", record_only));
    }
    Some(Webhook {
        url: url.text().unwrap_or_default().into(),
        method: handler
            .optional("method")
            .filled_text()
            .unwrap_or("POST")
            .into(),
        allow_internal: handler.optional("allow_internal").switch().unwrap_or(false),
    })
}

/// `when_unusable` is what a missing enum list or a misplaced range amounts to in this document.
pub fn param(fields: &Fields, when_unusable: Code) -> Param {
    let kinds = Kind::ALL.map(Kind::name);
    let kind = fields
        .optional("kind")
        .choice("kind of param", &kinds)
        .and_then(Kind::named);
    let is_kind_unknown = kind.is_none() && fields.has("kind");
    let kind = kind.unwrap_or(Kind::String);
    let limit = |key: &'static str| fields.nullable(key).limit(kind);
    let param = Param {
        name: fields.name("param").into(),
        kind,
        required: fields.optional("required").switch().unwrap_or(false),
        description: fields
            .nullable("description")
            .text()
            .unwrap_or_default()
            .into(),
        values: fields.nullable("enum_values").texts_to_match(),
        minimum: limit("minimum"),
        maximum: limit("maximum"),
        currency: Default::default(),
        at: fields.at.clone(),
    };
    if !is_kind_unknown && let Some(problem) = unusable(&param, when_unusable) {
        fields.report(problem);
    }
    param
}

fn unusable(param: &Param, code: Code) -> Option<Finding> {
    let (minimum, maximum) = (param.at.key("minimum"), param.at.key("maximum"));
    let problem = |code: Code, at: &Pointer, why: &str| {
        Finding::new(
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
