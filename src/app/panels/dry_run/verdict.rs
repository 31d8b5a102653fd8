//! The dry run's verdict and its reason, or why there is none.

use egui::{RichText, Ui};

use crate::app::context::{Intent, ViewContext};
use crate::app::state::dry_run::DryRunResult;
use crate::app::theme::{self, Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::engine::gateway::ActionStatus;
use crate::engine::rules::Outcome::{Flag, Pass, Reject};
use crate::engine::sandbox::{Ending, Run, Verdict};
use crate::words::count_of;

/// The verdict keeps this much room, so that the fields below it do not jump while they are typed in.
const VERDICT_HEIGHT: f32 = 62.0;

pub fn show(ui: &mut Ui, context: &ViewContext) {
    match context.dry_run.result() {
        Some(result) => verdict(ui, context, result),
        None => refusal(ui, context),
    }
}

fn verdict(ui: &mut Ui, context: &ViewContext, result: &DryRunResult) {
    let run = &result.run;
    let is_settled = run.is_exact() || is_pinned(run);
    let (mut tone, mut icon, word) = widgets::verdict_look(run.verdict(), is_settled);
    if passes_with_cautions(result) && tone == Tone::Good {
        (tone, icon) = (Tone::Warning, Icon::TriangleAlert);
    }
    widgets::washed(ui, tone, |ui| {
        ui.set_min_height(VERDICT_HEIGHT);
        ui.spacing_mut().item_spacing.y = 2.0;
        let status = |ui: &mut Ui| {
            let status = match run.decision().map(|decision| decision.range) {
                Some((Pass | Flag, Reject)) if !is_settled => "HTTP 200 or 422".into(),
                _ => format!("HTTP {}", run.status()),
            };
            ui.label(RichText::new(status).color(palette(ui).soft));
        };
        widgets::sides(ui, status, |ui| {
            ui.label(widgets::glyph(icon, tone.ink(ui)).size(18.0));
            widgets::line(
                ui,
                RichText::new(word)
                    .font(theme::bold(18.0))
                    .color(tone.ink(ui)),
            )
            .accessible_name(format!("Verdict: {word}"));
        });
        widgets::text(ui, reason(result));
        remarks(ui, context, run);
    });
}

/// No rule is left in doubt, now that scores are pinned.
fn is_pinned(run: &Run) -> bool {
    run.decision().is_some_and(|it| {
        it.runs
            .iter()
            .all(|run| !run.result.fault().is_some_and(|fault| fault.leaves_doubt()))
    })
}

fn passes_with_cautions(result: &DryRunResult) -> bool {
    matches!(
        result.run.verdict(),
        Verdict::Gate(Pass) | Verdict::Recorded
    ) && !result.cautions.is_empty()
}

fn reason(result: &DryRunResult) -> String {
    let run = &result.run;
    // A pass that rests on skipped rules has its own headline, which says more than a count of cautions.
    let rests_on_skips = run
        .decision()
        .is_some_and(|decision| decision.decider().is_none())
        && run.skipped_rules() > 0;
    match &result.either_way {
        Some(either_way) if is_pinned(run) => format!("With the pinned score. {either_way}"),
        Some(either_way) => either_way.clone(),
        None if passes_with_cautions(result) && !rests_on_skips => format!(
            "It goes through, with {} below.",
            count_of(result.cautions.len(), "caution")
        ),
        None => widgets::shortened(run.headline(&result.call), 240),
    }
}

fn remarks(ui: &mut Ui, context: &ViewContext, run: &Run) {
    let has_failed = run.ending == Ending::Done
        && run
            .outcome
            .as_ref()
            .is_some_and(|outcome| outcome.status == ActionStatus::Failed);
    if has_failed {
        widgets::text(
            ui,
            RichText::new("The handler fails. The edge stays written.").color(Tone::Bad.ink(ui)),
        );
    }
    run.audit()
        .and_then(|audit| audit.best_match)
        .into_iter()
        .for_each(|found| _ = widgets::hint(ui, found.to_string()));
    if let Some(nearest) = context
        .outcome_map
        .current()
        .and_then(|survey| survey.nearest.clone())
    {
        widgets::hint(ui, nearest);
    }
}

fn refusal(ui: &mut Ui, context: &ViewContext) {
    let Some(problem) = context.workspace.blockers().next() else {
        return;
    };
    widgets::washed(ui, Tone::Neutral, |ui| {
        ui.set_min_height(VERDICT_HEIGHT);
        ui.spacing_mut().item_spacing.y = 2.0;
        let go = |ui: &mut Ui| {
            if widgets::quiet_named(ui, Icon::ArrowRight, "Go there", "Go to the refusal") {
                context.emit(Intent::Reveal(problem.at.clone(), problem.span.clone()));
            }
        };
        widgets::sides(ui, go, |ui| {
            _ = widgets::line(ui, RichText::new("No verdict").font(theme::bold(18.0)))
                .accessible_name("Verdict: none")
        });
        widgets::text(
            ui,
            widgets::shortened(
                format!("A server would not run this draft. {}", problem.message),
                240,
            ),
        );
    });
}
