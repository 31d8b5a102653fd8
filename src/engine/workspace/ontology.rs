//! Object and link types. They play no part in an invocation, so only their names are kept.

use super::catalog::param;
use super::fields::{Fields, suggesting};
use crate::document::Edit;
use crate::engine::diagnostic::{Code, Diagnostic};

pub const CARDINALITIES: [&str; 4] = ["1:1", "1:N", "N:1", "N:M"];

/// The object types' names.
pub fn compile(fields: &Fields) -> Vec<String> {
    let object_type = |definition: &Fields| {
        check_properties(definition);
        definition.name("object type").to_owned()
    };
    let names: Vec<String> = fields
        .objects("object_types")
        .iter()
        .map(object_type)
        .collect();
    for link in fields.objects("link_types") {
        link.name("link type");
        link.choice("cardinality", "cardinality", &CARDINALITIES);
        link.truthy("directed", true);
        check_properties(&link);
        for side in ["source_types", "target_types"] {
            for (index, name) in link
                .texts(side)
                .iter()
                .enumerate()
                .filter(|(_, name)| !names.contains(name))
            {
                let problem = Diagnostic::new(
                    Code::Refused,
                    link.at.key(side).index(index),
                    format!("There is no object type {name}"),
                );
                link.report(suggesting(problem, name, names.iter().map(String::as_str)));
            }
        }
    }
    names
}

fn check_properties(owner: &Fields) {
    for property in owner.objects("properties") {
        if property.node.get("kind").is_none() {
            let fix = [Edit::set(property.at.key("kind"), "string")];
            owner.report(
                property
                    .refusal("kind", "A property needs a kind")
                    .fix("Make it a string", fix),
            );
        }
        param(&property, Code::Refused);
    }
}
