//! The first page: where the policy stands, in one line for each kind of evidence.

use serde::Serialize;

use super::results::{open_findings, proof_look};
use crate::engine::diagnostic::Severity;
use crate::report::diff::PolicyDiffWords;
use crate::report::page::{Block, Tone, badge, strong, text};
use crate::report::signing::results::has_unreadable_guarantees;
use crate::service::Review;
use crate::words::{count_of, list_of};

#[derive(Serialize)]
pub struct Standing {
    pub topic: &'static str,
    status: &'static str,
    pub detail: String,
    #[serde(skip)]
    tone: Tone,
}

const DRAFT: &str = "It describes files that were not on disk when it was written. They match its fingerprint once they are saved unchanged.";

pub fn blocks(review: &Review) -> Vec<Block> {
    let workspace = &review.snapshot.workspace;
    let rules = workspace.policy.as_ref().map_or(0, |it| it.rules.len());
    let mut blocks = vec![Block::paragraph(format!(
        "This policy tells a server which actions people and programs may take, and which of their calls it must flag for review or reject. \
         It has {}, {} and {}. Gatewright worked out everything below from the policy's files, without running it on a real server.",
        count_of(workspace.catalog.actions.len(), "action"),
        count_of(rules, "rule"),
        count_of(workspace.role_names().len(), "role"),
    ))];
    let standings = standings(review);
    blocks.push(conclusion(&standings));
    if !review.source.is_on_disk {
        blocks.push(Block::Alert(
            Tone::Warning,
            strong("This is a draft.").then(DRAFT),
        ));
    }
    let row = |it: Standing| vec![text(it.topic), badge(it.tone, it.status), text(it.detail)];
    blocks.extend(Block::table(&[], standings.into_iter().map(row)));
    blocks.extend([Block::Subheading("Contents"), Block::Contents]);
    blocks
}

fn conclusion(standings: &[Standing]) -> Block {
    let doubtful = standings.iter().filter(|it| it.tone > Tone::Good);
    match doubtful.clone().map(|it| it.tone).max() {
        Some(tone) => {
            let topics = list_of(doubtful.map(|it| it.topic), "and");
            Block::Alert(
                tone,
                strong("Needs attention before signing:").then(topics + "."),
            )
        }
        None => Block::Alert(
            Tone::Good,
            strong("No check found anything that needs attention."),
        ),
    }
}

pub fn standings(review: &Review) -> Vec<Standing> {
    let rows = [
        ("Changes", changes(review)),
        ("Guarantees", Some(guarantees(review))),
        ("Findings", Some(findings(review))),
        ("Scenarios", Some(scenarios(review))),
        ("Rules", rules(review)),
    ];
    let standing = |(topic, row): (&'static str, Option<Row>)| {
        let (tone, status, detail) = row?;
        Some(Standing {
            topic,
            status,
            detail,
            tone,
        })
    };
    rows.into_iter().filter_map(standing).collect()
}

/// A tone, a word or two, and a sentence.
type Row = (Tone, &'static str, String);

fn changes(review: &Review) -> Option<Row> {
    let (baseline, diff) = review.change.as_ref()?;
    let lines = diff.lines();
    let looser = lines.iter().filter(|(_, it)| it.is_loosening()).count();
    let warnings = diff.notes.iter().filter(|note| note.is_warning()).count();
    let is_proved = diff.proof().is_some() && !diff.warns_of_verdicts();
    let (tone, status) = match () {
        _ if looser > 0 => (Tone::Warning, "Looser"),
        _ if warnings > 0 => (Tone::Warning, "Warnings"),
        _ if !is_proved => (Tone::Unknown, "Not proved"),
        _ if lines.is_empty() => (Tone::Good, "Same verdicts"),
        _ => (Tone::Neutral, "Changed"),
    };
    let mut detail = format!("Since {}: ", baseline.name);
    detail += &match (lines.len(), is_proved) {
        (0, true) => "no verdict changes, which is proved.".into(),
        (0, false) if diff.warns_of_verdicts() => "see the warnings about verdicts.".into(),
        (0, false) => "no change of verdict was found, but there may be some.".into(),
        (count, _) => format!(
            "{} of verdict ({looser} looser). {}",
            count_of(count, "change"),
            if is_proved {
                "It is proved that there is no other."
            } else {
                "There may be others."
            }
        ),
    };
    if warnings > 0 {
        detail += &format!(" The change also has {}.", count_of(warnings, "warning"));
    }
    Some((tone, status, detail))
}

fn guarantees(review: &Review) -> Row {
    let tones = || review.proofs.proofs.iter().map(|it| proof_look(it).0);
    let [proved, broken, unknown] =
        [Tone::Good, Tone::Bad, Tone::Unknown].map(|tone| tones().filter(|it| *it == tone).count());
    let detail = format!("{proved} proved, {broken} broken, {unknown} unknown.");
    match () {
        _ if has_unreadable_guarantees(review) => (
            Tone::Bad,
            "Unreadable",
            format!("Some could not be read, and were not checked. Of the rest: {detail}"),
        ),
        _ if broken > 0 => (Tone::Bad, "Broken", detail),
        _ if unknown > 0 => (Tone::Unknown, "Not proved", detail),
        _ if proved > 0 => (Tone::Good, "All hold", detail),
        _ => (
            Tone::Warning,
            "None",
            "No promise about this policy is written down, so none is proved.".into(),
        ),
    }
}

fn findings(review: &Review) -> Row {
    let open = open_findings(review);
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Info]
        .map(|severity| open.iter().filter(|it| it.severity == severity).count());
    let mut detail = format!(
        "Open: {}, {} and {}. Accepted with a reason: {}.",
        count_of(errors, "error"),
        count_of(warnings, "warning"),
        count_of(notes, "note"),
        review.check.findings.len() - open.len(),
    );
    if review.check.is_sampled() {
        detail += " Part of the policy could not be checked in full, so there may be more.";
    }
    match () {
        _ if errors > 0 => (Tone::Bad, "Errors", detail),
        _ if warnings > 0 => (Tone::Warning, "Warnings", detail),
        _ if review.check.is_sampled() => (Tone::Unknown, "Not proved", detail),
        _ => (Tone::Good, "No warnings", detail),
    }
}

fn scenarios(review: &Review) -> Row {
    let trials = &review.tests.trials;
    let failed = trials.iter().filter(|it| !it.mismatches.is_empty()).count();
    let mut detail = format!(
        "{} passed, {failed} failed. They fire {} rules.",
        trials.len() - failed,
        review.tests.coverage()
    );
    if let Some(strength) = &review.strength {
        detail += &format!(
            " They notice {} small changes to the policy.",
            strength.score()
        );
    }
    match () {
        _ if !review.test_errors.is_empty() => (
            Tone::Bad,
            "Unreliable",
            format!("Their files have errors, so some may not have run as meant. {detail}"),
        ),
        _ if failed > 0 => (Tone::Bad, "Failing", detail),
        _ if trials.is_empty() => (
            Tone::Warning,
            "None",
            "No example calls are saved, so none was run.".into(),
        ),
        _ => (Tone::Good, "All pass", detail),
    }
}

fn rules(review: &Review) -> Option<Row> {
    let detail = "No rule runs, so every call that is allowed and well formed goes through.";
    (review.snapshot.workspace.gate().is_none())
        .then(|| (Tone::Warning, "Not in force", detail.into()))
}
