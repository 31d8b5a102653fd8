//! The sample workspace, which is built into the program.

use crate::document::{DocKind, Document, Documents, Encoding};

pub fn sample() -> Documents {
    macro_rules! files {
        ($($name:literal),+) => { [$(($name, include_str!(concat!("../../assets/sample/", $name, ".json")))),+] };
    }
    let mut documents = Documents::default();
    for (name, text) in files!(
        "actions",
        "rules",
        "ontology",
        "rbac",
        "lifecycle",
        "gateway",
        "scenarios",
        "guarantees",
        "gatewright"
    ) {
        if let Some(kind) = DocKind::named(name) {
            documents[kind] = Document::parse(text, Encoding::Utf8);
        }
    }
    documents
}
