//! What the checks found: guarantees, findings and scenarios.

use super::all_of;
use crate::analysis::scenario::{Mismatch, Trial};
use crate::document::DocKind;
use crate::engine::diagnostic::Severity;
use crate::report::check::CheckReportWords;
use crate::report::guarantee::ProofWords;
use crate::report::page::{Block, Text, Tone, badge, strong, text};
use crate::report::scenarios::MismatchWords;
use crate::report::slips::slip_words;
use crate::report::steps::{replayed, steps};
use crate::report::strength::harmless_sentence;
use crate::service::{Finding, Proof, Review, Standing, Strength};

pub(super) fn has_unreadable_guarantees(review: &Review) -> bool {
    let mut findings = review.check.findings.iter();
    findings.any(|it| it.at.doc == DocKind::Guarantees && it.severity == Severity::Error)
}

pub fn unproved(consequence: &str, caveats: Vec<String>) -> Option<Block> {
    (!caveats.is_empty()).then(|| Block::Alert(Tone::Unknown, strong(consequence).details(caveats)))
}

pub fn proof_look(proof: &Proof) -> (Tone, &'static str) {
    match proof.standing {
        Standing::Holds | Standing::HoldsEmptily => (Tone::Good, "Proved"),
        Standing::Broken(_) => (Tone::Bad, "Broken"),
        Standing::Unknown(_) => (Tone::Unknown, "Unknown"),
    }
}

pub fn guarantees(review: &Review) -> Vec<Block> {
    let row = |proof: &Proof| {
        let (tone, word) = proof_look(proof);
        let meaning = format!(
            "As checked: {}",
            proof.guarantee.sentence(&review.snapshot.workspace)
        );
        let breach = match &proof.standing {
            Standing::Broken(witness) => replayed(&review.snapshot, &witness.requests()),
            _ => Vec::new(),
        };
        let about = strong(&proof.guarantee.name).details([meaning]);
        vec![
            badge(tone, word),
            about.details(proof.reason()).details(breach),
        ]
    };
    let introduction = "A guarantee is a promise that the policy's authors make about every call. Its name is theirs, and the line under the name is what was checked.";
    let table = Block::table(
        &["Result", "Guarantee"],
        review.proofs.proofs.iter().map(row),
    );
    let mut blocks = vec![Block::paragraph(introduction)];
    if has_unreadable_guarantees(review) {
        let headline = strong("Some guarantees could not be read, and were not checked.");
        blocks.push(Block::Alert(Tone::Bad, headline.then("Findings says why.")));
    }
    blocks.push(table.unwrap_or(Block::paragraph("There are none to check.")));
    blocks
}

pub fn open_findings(review: &Review) -> Vec<&Finding> {
    let is_open = |finding: &&Finding| finding.acceptance(&review.snapshot.workspace).is_none();
    review.check.findings.iter().filter(is_open).collect()
}

fn finding_row(review: &Review, finding: &Finding) -> Vec<Text> {
    let level = match finding.severity {
        Severity::Error => badge(Tone::Bad, "Error"),
        Severity::Warning => badge(Tone::Warning, "Warning"),
        Severity::Info => badge(Tone::Neutral, "Note"),
    };
    let is_alarm = finding.severity != Severity::Info;
    let others = (finding.actions.get(1..).filter(|others| !others.is_empty()))
        .map(|others| format!("The same goes for {}.", all_of(others)));
    let about = (text(finding.headline.clone()).details(others))
        .details(finding.help.clone().filter(|_| is_alarm))
        .details(replayed(
            &review.snapshot,
            if is_alarm { &finding.witness } else { &[] },
        ));
    vec![level, about]
}

pub fn findings(review: &Review) -> Vec<Block> {
    let introduction = "A finding is a place where the server may not do what the authors meant. An error or a warning should be mended, \
        or accepted with a reason. A note is for information.";
    let mut blocks = vec![Block::paragraph(introduction)];
    blocks.extend(unproved(
        "There may be more findings than these.",
        review.check.caveats(),
    ));
    let open = open_findings(review)
        .into_iter()
        .map(|it| finding_row(review, it));
    let open = Block::table(&["Level", "Open finding"], open);
    blocks.push(open.unwrap_or(Block::paragraph("No finding is open.")));
    let accepted = review.check.findings.iter().filter_map(|finding| {
        let reason = &finding.acceptance(&review.snapshot.workspace)?.reason;
        let reason = if reason.trim().is_empty() {
            "No reason was given."
        } else {
            reason
        };
        Some([finding_row(review, finding), vec![text(reason)]].concat())
    });
    blocks.extend(Block::table(
        &["Level", "Accepted finding", "The authors' reason"],
        accepted,
    ));
    blocks
}

pub fn scenarios(review: &Review) -> Vec<Block> {
    let row = |trial: &Trial| {
        let result = match trial.mismatches.is_empty() {
            true => badge(Tone::Good, "As expected"),
            false => badge(Tone::Bad, "Fails"),
        };
        let about =
            text(&trial.scenario.name).details(steps(&review.snapshot, &trial.scenario.requests()));
        vec![
            result,
            about.details(trial.mismatches.iter().map(Mismatch::message)),
        ]
    };
    let mut trials = Vec::from_iter(&review.tests.trials);
    trials.sort_by_key(|trial| trial.mismatches.is_empty());
    let introduction = "A scenario is an example that the authors saved, with the verdict that they expect. Each was run again for this review.";
    let mut blocks = vec![Block::paragraph(introduction)];
    if !review.test_errors.is_empty() {
        let headline = strong("Some scenarios may not have run, or not as meant.");
        blocks.push(Block::Alert(
            Tone::Bad,
            headline.details(review.test_errors.iter().map(Finding::message)),
        ));
    }
    let table = Block::table(&["Result", "Scenario"], trials.into_iter().map(row));
    blocks.push(table.unwrap_or(Block::paragraph("There are none to run.")));
    if !review.tests.rules_not_fired.is_empty() {
        let rules = review
            .tests
            .rules_not_fired
            .iter()
            .map(|it| format!("'{it}'"));
        blocks.push(Block::paragraph(format!(
            "No scenario fires these rules: {}.",
            all_of(rules)
        )));
    }
    blocks.extend(review.strength.iter().flat_map(strength));
    blocks
}

fn strength(strength: &Strength) -> Vec<Block> {
    let score = format!(
        "The policy was changed in one small way at a time, as by a slip of the hand. Some scenario failed for {} such changes ({}%).",
        strength.score(),
        strength.score().percent()
    );
    let score = text(score).then(harmless_sentence(strength).unwrap_or_default());
    let mut blocks = vec![
        Block::Subheading("Would they notice a slip?"),
        Block::Paragraph(score),
    ];
    let unnoticed = strength.gaps.iter().flat_map(|gap| &gap.slips);
    let unknown = (strength.unknown.iter()).map(|(slip, why)| {
        badge(Tone::Unknown, "Unknown")
            .then(slip_words(slip))
            .details([why.to_string()])
    });
    let items: Vec<Text> = unnoticed
        .map(|slip| text(slip_words(slip)))
        .chain(unknown)
        .collect();
    if !items.is_empty() {
        blocks.extend([
            Block::paragraph("No scenario failed for these:"),
            Block::List(items),
        ]);
    }
    blocks
}
