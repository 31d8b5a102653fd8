//! What unfolds under the call: cautions, the rules, the edge, the handler, the gateway and the technical details.

use egui::Ui;

use super::{arguments, gateway, rules, verdict, webhook};
use crate::app::context::{Command, ViewContext};
use crate::app::parts::edge::{draw_edge, edge_context};
use crate::app::state::call_inputs::CallInputs;
use crate::app::state::dry_run::DryRunResult;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::engine::rules::Outcome;
use crate::engine::sandbox::Ending;
use crate::engine::sandbox::explain::Check;
use crate::engine::workspace::Action;
use crate::secrets::redact;

pub fn show(
    ui: &mut Ui,
    context: &ViewContext,
    action: &Action,
    result: &DryRunResult,
    inputs: &mut CallInputs,
) {
    cautions_and_checks(ui, result);
    rules::show(ui, context, result, &mut inputs.pins);
    edge(ui, context, result);
    if let Some(webhook) = &action.webhook {
        widgets::fold(ui, "Webhook", "a dry run sends nothing", true, |ui| {
            webhook::show(ui, context, webhook, result)
        });
    }
    if context.workspace.tenancy.is_some() {
        let status = result
            .run
            .outcome
            .as_ref()
            .map(|outcome| format!("{:?}", outcome.status))
            .unwrap_or_default();
        let is_in_play = gateway::is_in_play(context, action, result, &inputs.of_action);
        widgets::fold(ui, "Gateway", &status, is_in_play, |ui| {
            gateway::show(ui, context, action, result, &mut inputs.of_action)
        });
    }
    widgets::fold(ui, "Technical details", "", false, |ui| {
        technical_details(ui, context, result);
        arguments::add_extra(ui, &mut inputs.of_action.extras);
    });
}

fn cautions_and_checks(ui: &mut Ui, result: &DryRunResult) {
    let DryRunResult {
        cautions, checks, ..
    } = result;
    widgets::some_of(ui, "cautions", 4, cautions, |ui, caution| {
        widgets::alert(
            ui,
            Tone::Warning,
            &widgets::shortened(caution.message.clone(), 400),
        )
    });
    ui.separator();
    for step in checks.iter().filter(|it| is_worth_telling(result, it)) {
        check(ui, step);
    }
}

/// A refused role is the verdict's to tell. Of the steps that pass, only a move is news.
fn is_worth_telling(result: &DryRunResult, check: &Check) -> bool {
    if check.passed {
        check.is_move
    } else {
        result.run.ending != Ending::RoleDenied
    }
}

fn check(ui: &mut Ui, check: &Check) {
    let (tone, icon) = if check.passed {
        (Tone::Good, Icon::Check)
    } else {
        (Tone::Bad, Icon::X)
    };
    widgets::note(ui, tone, icon, format!("{}: {}", check.title, check.detail));
}

fn edge(ui: &mut Ui, context: &ViewContext, result: &DryRunResult) {
    let run = &result.run;
    let edge = run.write().and_then(|write| write.edge);
    let summary = match &edge {
        _ if result.either_way.is_some()
            && run
                .decision()
                .is_some_and(|it| it.range.1 == Outcome::Reject) =>
        {
            "written unless it is rejected"
        }
        Some(edge)
            if context
                .timeline
                .sandbox
                .state
                .edge(&edge.src, &edge.tgt)
                .is_some() =>
        {
            "would replace the stored one"
        }
        Some(_) => "would be written",
        None => "nothing would be written",
    };
    widgets::fold(ui, "Edge", summary, true, |ui| {
        if let Some(edge) = &edge {
            draw_edge(ui, edge);
        }
    });
}

fn technical_details(ui: &mut Ui, context: &ViewContext, result: &DryRunResult) {
    let DryRunResult { run, body, .. } = result;
    for step in (result.checks.iter()).filter(|it| !is_worth_telling(result, it)) {
        check(ui, step);
    }
    if let Some(found) = run.audit().and_then(|audit| audit.best_match) {
        widgets::hint(ui, found.to_string());
    }
    if let Some(edge) = run.write().and_then(|write| write.edge) {
        edge_context(ui, &edge);
    }
    widgets::fold(ui, "Response", &verdict::http_status(run), false, |ui| {
        widgets::code(ui, format!("{body:#}"));
        if widgets::quiet(ui, Icon::Copy, "Copy the response") {
            ui.ctx().copy_text(redact(&format!("{body:#}")));
        }
    });
    if widgets::quiet(ui, Icon::Terminal, "Copy as curl") {
        context.emit(Command::CopyCurl);
    }
}
