//! What unfolds under the verdict: cautions, each step, the rules, the edge, the handler, the gateway and the response.

use egui::Ui;

use super::{gateway, rules, webhook};
use crate::app::context::ViewContext;
use crate::app::parts::edge::{draw_edge, edge_context};
use crate::app::state::call_inputs::CallInputs;
use crate::app::state::dry_run::DryRunResult;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::engine::rules::Outcome;
use crate::engine::sandbox::guard::redact;
use crate::engine::workspace::Action;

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
        widgets::fold(ui, "Gateway", &status, true, |ui| {
            gateway::show(ui, context, action, result, &mut inputs.of_action)
        });
    }
    response(ui, result);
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
    for check in checks {
        let (tone, icon) = if check.passed {
            (Tone::Good, Icon::Check)
        } else {
            (Tone::Bad, Icon::X)
        };
        widgets::note(ui, tone, icon, format!("{}: {}", check.title, check.detail));
    }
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
            edge_context(ui, edge);
        }
    });
}

fn response(ui: &mut Ui, result: &DryRunResult) {
    let DryRunResult { run, body, .. } = result;
    widgets::fold(
        ui,
        "Response",
        &format!("HTTP {}", run.status()),
        false,
        |ui| {
            widgets::code(ui, format!("{body:#}"));
            if widgets::quiet(ui, Icon::Copy, "Copy the response") {
                ui.ctx().copy_text(redact(&format!("{body:#}")));
            }
        },
    );
}
