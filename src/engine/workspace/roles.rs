//! Roles and their grants.

use indexmap::IndexMap;

use super::fields::{Field, Fields};
use crate::document::{Edit, Pointer, Shape};
use crate::engine::diagnostic::{Code, Finding};
use crate::engine::value::text::strip;
use crate::words::closest;

const VERBS: [&str; 6] = ["invoke", "create", "update", "delete", "read", "*"];

pub type Roles = IndexMap<String, Role>;

#[derive(Clone, Debug)]
pub struct Role {
    pub grants: Vec<Grant>,
    /// The list that holds the grants.
    pub grants_at: Pointer,
}

#[derive(Clone, Debug)]
pub struct Grant {
    pub verb: String,
    pub target: String,
    pub at: Pointer,
    /// Its target is null, which the server shows as `None` and matches with nothing.
    is_void: bool,
}

impl Grant {
    pub fn is_for_invoking(&self) -> bool {
        self.is_for("invoke")
    }

    fn is_for(&self, verb: &str) -> bool {
        !self.is_void && (self.verb == verb || self.verb == "*")
    }

    /// The same grant for another target.
    pub fn retargeted(&self, target: &str) -> Edit {
        Edit::set(self.at.clone(), format!("{}:{target}", self.verb))
    }
}

impl std::fmt::Display for Grant {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}", self.verb, self.target)
    }
}

impl Role {
    pub fn grant_for(&self, action: &str) -> Option<&Grant> {
        self.grant_to("invoke", action)
    }

    pub fn grant_to(&self, verb: &str, target: &str) -> Option<&Grant> {
        self.grants
            .iter()
            .find(|grant| grant.is_for(verb) && (grant.target == "*" || grant.target == target))
    }
}

pub fn compile(fields: &Fields) -> Roles {
    let default_deny = fields.optional("default_deny");
    if default_deny.switch() == Some(false) {
        let message =
            "default_deny is off, but the server ignores it and denies whatever is not granted";
        let fix = [Edit::set(default_deny.at.clone(), true)];
        fields.report(
            default_deny
                .problem(Code::NotEnforced, message)
                .fix("Turn it on", fix),
        );
    }
    let Some(roles) = fields.required("roles", "access control document").object() else {
        return Roles::new();
    };
    if roles.is_empty() {
        let problem = fields.refusal("roles", "Access control needs at least one role");
        fields.report(problem.help("Add a role, or remove the document."));
    }
    roles
        .entries()
        .into_iter()
        .map(|(name, field)| (name.into(), role(name, field)))
        .collect()
}

/// A list of grants, or an object that holds one.
fn role(name: &str, field: Field) -> Role {
    let list = if let Some(Shape::Object(_)) = field.shape()
        && let Some(role) = field.object()
    {
        let rebac = role.optional("rebac");
        let relationships = rebac.objects();
        relationships.iter().for_each(check_relationship);
        if !relationships.is_empty() {
            report_not_applied(name, &rebac);
        }
        role.optional("grants")
    } else {
        field.or_null()
    };
    Role {
        grants: list
            .items()
            .iter()
            .filter_map(|it| grant(name, it))
            .collect(),
        grants_at: list.at,
    }
}

fn check_relationship(grant: &Fields) {
    for key in ["via", "of"] {
        grant.required(key, "relationship grant").or_null().text();
    }
}

fn report_not_applied(role: &str, field: &Field) {
    let message = format!(
        "The role {role} has relationship (rebac) grants, which the server stores and never applies"
    );
    field.report(field.problem(Code::NotEnforced, message));
}

/// None for a relationship grant, which allows nothing.
fn grant(role: &str, field: &Field) -> Option<Grant> {
    let (verb, target) = match field.shape()? {
        Shape::Object(_) => {
            let grant = field.object()?;
            if grant.has("via") {
                // Whether the server takes a blank one for a relationship or an ordinary grant is not known.
                if grant.required("via", "grant").text() == Some("") {
                    grant.report(grant.refusal("via", "A grant's 'via' cannot be empty"));
                }
                grant.required("of", "relationship grant").or_null().text();
                report_not_applied(role, field);
                return None;
            }
            let verb = grant.required_or_offer("verb", "grant", Some("invoke"));
            (verb.text()?, written_target(&grant.optional("target")))
        }
        _ => {
            let text = field.text()?;
            let (verb, target) = text.split_once(':').unwrap_or((text, ""));
            let target = Some(strip(target)).filter(|target| !target.is_empty());
            (strip(verb), target.or(Some("*")))
        }
    };
    if !VERBS.contains(&verb) {
        refuse_verb(field, verb, target.unwrap_or("None"));
    }
    Some(Grant {
        verb: verb.into(),
        target: target.unwrap_or("None").into(),
        at: field.at.clone(),
        is_void: target.is_none(),
    })
}

/// The target of a grant that is an object; none if it matches nothing.
fn written_target<'a>(target: &Field<'a>) -> Option<&'a str> {
    const WANTED: &str = "an action's name or \"*\"";
    // Not "remove it", which would grant everything.
    let unfixable = |code: Code| Finding {
        fix: Vec::new(),
        ..target.wrong_type(code, WANTED, None)
    };
    match target.shape() {
        None => return Some("*"),
        Some(Shape::Text(name)) if !name.is_empty() => return Some(name),
        Some(Shape::Null) => {
            target.report(unfixable(Code::WrongType).help("The grant allows nothing."))
        }
        // An empty one would come back from the server as "verb:", which allows everything.
        Some(_) => target.report(unfixable(Code::Refused)),
    }
    None
}

fn refuse_verb(grant: &Field, verb: &str, target: &str) {
    let problem = grant
        .problem(
            Code::Refused,
            format!("The grant \"{verb}:{target}\" has no known verb"),
        )
        .help(format!(
            "Write verb:target, where the verb is one of {}.",
            VERBS.join(", ")
        ));
    let meant = closest(verb, VERBS).filter(|meant| *meant != "*");
    grant.report(match meant.map(|meant| format!("{meant}:{target}")) {
        Some(meant) => problem.fix(
            format!("Change to {meant}"),
            [Edit::set(grant.at.clone(), meant)],
        ),
        None => problem.fix("Remove it", [Edit::Remove(grant.at.clone())]),
    });
}
