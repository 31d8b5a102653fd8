//! A review as a copy to sign, for a reader who has never seen Gatewright.

mod actions;
mod changes;
mod files;
mod first_page;
mod lifecycles;
mod results;
mod rules;
mod summary;
mod terms;
#[cfg(test)]
mod tests;

use serde::Serialize;

use super::page::{Page, Section, text};
use crate::service::Review;
use summary::Standing;

pub fn copy_to_sign(review: &Review) -> Page {
    let sections = [
        ("To sign", first_page::blocks(review)),
        ("Appendix: how to read this", terms::blocks(review)),
        ("Lesser changes", changes::lesser(review)),
        ("Guarantees", results::guarantees(review)),
        ("Findings", results::findings(review)),
        ("Scenarios", results::scenarios(review)),
        ("Actions", actions::blocks(review)),
        ("Other rules", rules::of_no_action(review)),
        ("Lifecycles", lifecycles::blocks(&review.snapshot.workspace)),
        ("Files", files::blocks(review)),
    ];
    let sections = (sections.into_iter())
        .filter(|(_, blocks)| !blocks.is_empty())
        .map(|(title, blocks)| Section { title, blocks });
    let (fingerprint, version) = (review.source.fingerprint(), env!("CARGO_PKG_VERSION"));
    Page {
        kind: "Policy review",
        title: title(review),
        subtitle: text(format!(
            "Written on {} by Gatewright {version}.",
            review.date
        ))
        .details(first_page::versions(review)),
        fingerprint,
        sections: sections.collect(),
    }
}

fn title(review: &Review) -> String {
    let workspace = &review.snapshot.workspace;
    match workspace.documents.server_workspace {
        None if !workspace.catalog.name.is_empty() => workspace.catalog.name.clone(),
        _ => workspace.name(),
    }
}

/// What `report` prints once the file is written.
#[derive(Serialize)]
pub struct Receipt {
    file: String,
    sha256: String,
    summary: Vec<Standing>,
}

impl Receipt {
    pub fn of(review: &Review, file: String) -> Self {
        Self {
            file,
            sha256: review.source.fingerprint(),
            summary: summary::standings(review),
        }
    }
}

impl std::fmt::Display for Receipt {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        for Standing { topic, detail, .. } in &self.summary {
            writeln!(out, "{topic:11} {detail}")?;
        }
        writeln!(
            out,
            "\nWrote {}. The fingerprint of the policy's files is {}.",
            self.file, self.sha256
        )
    }
}

/// Every name, however many there are, since a reader signs for them all.
fn all_of(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<String> = names.into_iter().map(|it| it.as_ref().into()).collect();
    names.join(", ")
}
