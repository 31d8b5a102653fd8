//! Object and link types. They play no part in an invocation, so only their names are kept.

use indexmap::IndexSet;

use super::catalog::param;
use super::fields::{Fields, suggesting};
use crate::engine::diagnostic::Code;

pub const CARDINALITIES: [&str; 4] = ["1:1", "1:N", "N:1", "N:M"];

/// The object types' names.
pub fn compile(fields: &Fields) -> Vec<String> {
    let definitions = fields.optional("object_types").objects();
    let names: IndexSet<&str> = definitions.iter().map(object_type).collect();
    for link in fields.optional("link_types").objects() {
        check_link_type(&link, &names);
    }
    names.into_iter().map(str::to_owned).collect()
}

fn object_type<'a>(fields: &Fields<'a>) -> &'a str {
    // The server would store a null here, and then fail on every request for the ontology.
    fields.optional("description").text();
    check_properties(fields);
    fields.name("object type")
}

fn check_link_type(link: &Fields, types: &IndexSet<&str>) {
    link.name("link type");
    link.nullable("description").text();
    link.optional("cardinality")
        .choice("cardinality", &CARDINALITIES);
    link.optional("directed").switch();
    check_properties(link);
    for end in ["source_types", "target_types"]
        .iter()
        .flat_map(|side| link.optional(side).items())
    {
        if let Some(name) = end.text().filter(|name| !types.contains(name)) {
            let problem = end.problem(Code::Refused, format!("There is no object type {name}"));
            link.report(suggesting(problem, name, types.iter().copied()));
        }
    }
}

fn check_properties(owner: &Fields) {
    for property in owner.optional("properties").objects() {
        property.required_or_offer("kind", "property", Some("string"));
        param(&property, Code::Refused);
    }
}
