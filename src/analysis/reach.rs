//! Which rules can fire for which actions, and the findings that follow from that.

use super::inheritance::{CONTEXTS_PER_RULE, History};
use super::lab::{Gap, Group, Lab};
use super::mentions::Mentions;
use super::space::{Probe, Search};
use super::values::{self, Loss};
use super::{Finding, Findings};
use crate::engine::coerce::Kind;
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::engine::gateway::ActionStatus;
use crate::engine::rules::{Fact, Outcome, Policy, RuleRun};
use crate::engine::sandbox::{Context, Request, Run, Suppose, Verdict};
use crate::engine::workspace::policy::in_rule_text;
use crate::words::list_of;

#[derive(Clone, Debug)]
pub enum Reach {
    Never,
    /// The search was cut short.
    Unknown,
    Fires {
        /// The most severe it can be.
        outcome: Outcome,
        /// It depends on an unknown score.
        is_doubtful: bool,
        /// A more severe rule always fires too.
        is_shadowed: bool,
        witness: Vec<Request>,
    },
}

impl Coverage {
    /// Actions that the rules cannot tell apart share a column.
    pub fn columns(&self) -> Vec<&[String]> {
        self.rows
            .iter()
            .map(|(actions, _)| actions.as_slice())
            .collect()
    }

    pub fn reach(&self, rule: usize, column: usize) -> &Reach {
        &self.rows[column].1[rule]
    }
}

/// For each group of actions, one cell for each rule.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub rules: Vec<String>,
    pub(super) rows: Vec<(Vec<String>, Vec<Reach>)>,
}

fn own_run(run: &Run, rule: usize) -> Option<&RuleRun> {
    run.decision()?
        .runs
        .iter()
        .find(|own| own.rule == rule && own.may_fire)
}

fn space_with_losses(lab: &Lab, group: &Group, mentions: &Mentions) -> super::space::Space {
    let mut space = lab.space(group, mentions);
    let is_read = mentions
        .reads
        .has_any(&[Fact::Amount, Fact::Percent, Fact::QuantitativeData]);
    for param in group
        .action()
        .params
        .iter()
        .filter(|param| is_read && matches!(param.kind, Kind::Money | Kind::Percent))
    {
        let lossy = [Loss::Million, Loss::Negative]
            .into_iter()
            .flat_map(|loss| values::lossy(param, mentions, loss).into_iter().take(2));
        let mut all = vec![
            group
                .entry
                .call
                .args
                .get(&param.name)
                .cloned()
                .unwrap_or_default(),
        ];
        all.extend(space.take_values(&param.name).into_iter().chain(lossy));
        if mentions.reads.has(Fact::QuantitativeData) {
            all.extend(
                values::lossy(param, mentions, Loss::Tiny)
                    .into_iter()
                    .take(1),
            );
        }
        space.add_values(&param.name, all);
    }
    space
}

/// A call on which the rule fires and no more severe one does.
pub fn unshadowed(lab: &Lab, group: &Group, rule: usize) -> Search {
    let measure = |probe: &Probe, only: Option<&[usize]>| {
        let run = lab.run(probe, only);
        let (own, decision) = (own_run(&run, rule)?, run.decision()?);
        // A note is recorded beside any outcome.
        let high = if own.range.1 == Outcome::Pass {
            3
        } else {
            own.range.1 as u8 + 1
        };
        Some(Gap::below(decision, high))
    };
    lab.search(rule, |mentions| lab.space(group, mentions), measure)
}

pub fn reach(lab: &Lab, group: &Group, rule: usize) -> Reach {
    if !group.rules.contains(&rule) {
        return Reach::Never;
    }
    let (search, is_shadowed) = match unshadowed(lab, group, rule) {
        found @ Search::Found(_) => (found, false),
        outcome => {
            let space = space_with_losses(lab, group, &lab.mentions[rule]);
            let search = lab.find(&space, |probe| {
                own_run(&lab.run(probe, Some(&[rule])), rule).is_some()
            });
            (search, matches!(outcome, Search::Nothing))
        }
    };
    let Search::Found(probe) = search else {
        return if matches!(search, Search::Cut) {
            Reach::Unknown
        } else {
            Reach::Never
        };
    };
    let run = lab.run(&probe, None);
    own_run(&run, rule).map_or(Reach::Unknown, |own| Reach::Fires {
        outcome: own.range.1,
        is_doubtful: own.result.verbs().is_empty(),
        is_shadowed: is_shadowed
            && run
                .decision()
                .is_some_and(|decision| decision.outcome > own.range.1),
        witness: probe.witness(&[], lab.has_quotas()),
    })
}

/// Whether the rule could fire on what earlier calls left on the edge.
fn fires_on_inheritance(lab: &Lab, groups: &[Group], rule: usize, earlier: &[History]) -> bool {
    let mentions = &lab.mentions[rule];
    let has_evidence = earlier
        .iter()
        .any(|history| !history.context.supporting_sentences.is_empty());
    let counts = mentions
        .numbers(Fact::EvidenceCount)
        .into_iter()
        .filter(|_| has_evidence)
        .flat_map(|count| [count, count + 1.0]);
    let piles = counts.map(|count| Context {
        supporting_sentences: (0..count.min(1e4) as usize)
            .map(|number| number.to_string().into())
            .collect(),
        ..Context::default()
    });
    let can_inherit = mentions.reads.has_any(&[
        Fact::Amount,
        Fact::Percent,
        Fact::QuantitativeData,
        Fact::PolicyRef,
    ]);
    let inherited = earlier
        .iter()
        .filter(|_| can_inherit)
        .take(CONTEXTS_PER_RULE);
    let contexts: Vec<Context> = piles
        .chain(inherited.map(|history| history.context.clone()))
        .collect();
    groups
        .iter()
        .filter(|group| group.rules.contains(&rule))
        .any(|group| {
            let space = lab.space(group, mentions);
            contexts.iter().any(|context| {
                let suppose = Suppose {
                    only_rules: Some(&[rule]),
                    stored_context: Some(context),
                    object_state: None,
                };
                lab.find(&space, |probe| {
                    own_run(&lab.run_supposing(probe, suppose), rule).is_some()
                })
                .found()
                .is_some()
            })
        })
}

pub fn report_rules(
    lab: &Lab,
    policy: &Policy,
    groups: &[Group],
    coverage: &Coverage,
    earlier: &[History],
    findings: &mut Findings,
) {
    for (index, rule) in policy.rules.iter().enumerate() {
        if findings.has_error_in(&rule.whole) {
            continue;
        }
        let cells = || {
            coverage
                .rows
                .iter()
                .map(|(_, cells)| &cells[index])
                .filter(|cell| !matches!(cell, Reach::Never))
        };
        let sampled = if lab.mentions[index].is_tangled {
            " (sampled)"
        } else {
            ""
        };
        let finding = |code: Code, message: String, help: &str| Finding {
            ..Finding::about(
                Some(rule.name.to_string()),
                in_rule_text(code, rule.name_span.clone(), message).help(help),
            )
        };
        match cells().next() {
            None if !fires_on_inheritance(lab, groups, index, earlier) => findings.add(finding(
                Code::RuleNeverFires,
                format!("No action can fire rule '{}'{sampled}.", rule.name),
                &why_never(rule),
            )),
            Some(Reach::Fires { witness, .. })
                if cells().all(|cell| {
                    matches!(
                        cell,
                        Reach::Fires {
                            is_shadowed: true,
                            ..
                        }
                    )
                }) =>
            {
                let other = lab
                    .replay(witness)
                    .and_then(|run| Some(run.deciding_rule()?.name.clone()))
                    .unwrap_or_default();
                let message = format!(
                    "Rule '{}' never decides: whenever it fires, a more severe rule such as '{other}' does too{sampled}.",
                    rule.name
                );
                findings.add(Finding {
                    witness: witness.clone(),
                    ..finding(
                        Code::RuleShadowed,
                        message,
                        "Lower its limit, or remove it.",
                    )
                });
            }
            _ => {}
        }
        let trusted = [Fact::Src, Fact::ApprovedBy].into_iter().filter(|fact| {
            rule.condition
                .parsed
                .iter()
                .any(|expr| expr.reads().has(*fact))
        });
        if let names @ [_, ..] = trusted.map(Fact::name).collect::<Vec<_>>().as_slice() {
            let message = format!(
                "Rule '{}' trusts {}, and a caller can give any name.",
                rule.name,
                list_of(names, "and")
            );
            findings.add(finding(
                Code::ActorUnverified,
                message,
                "Only roles are verified. Make one action for each tier, and grant each to its role.",
            ));
        }
    }
}

pub fn report_actions(lab: &Lab, group: &Group, cells: &[Reach], findings: &mut Findings) {
    let action = group.action();
    let actions: Vec<String> = group
        .actions
        .iter()
        .map(|action| action.name.clone())
        .collect();
    let governs = |cell: &Reach| {
        !matches!(
            cell,
            Reach::Never
                | Reach::Fires {
                    outcome: Outcome::Pass,
                    ..
                }
        )
    };
    if !cells.iter().any(governs) {
        let diagnostic = Diagnostic::new(
            Code::ActionUngoverned,
            action.at.clone(),
            format!("No rule can flag or reject {}.", action.name),
        );
        findings.add(Finding {
            actions: actions.clone(),
            ..Finding::about(Some("no rule".into()), diagnostic)
        });
    }
    let sends_when_flagged = |witness: &&Vec<Request>| {
        let is_sent = |run: &Run| {
            run.outcome
                .as_ref()
                .is_some_and(|outcome| outcome.status == ActionStatus::Executed)
        };
        lab.replay(witness)
            .is_some_and(|run| run.verdict() == Verdict::Gate(Outcome::Flag) && is_sent(&run))
    };
    let witnesses = cells.iter().filter_map(|cell| {
        if let Reach::Fires { witness, .. } = cell {
            Some(witness)
        } else {
            None
        }
    });
    if let Some(witness) = witnesses
        .filter(|_| action.webhook.is_some())
        .find(sends_when_flagged)
    {
        let message = format!(
            "A flagged {} still fires its webhook, before anyone reviews it.",
            action.name
        );
        let diagnostic = Diagnostic::new(Code::FlagDoesNotHold, action.at.key("handler"), message)
            .help("Only reject stops a handler.");
        findings.add(Finding {
            actions,
            witness: witness.clone(),
            ..Finding::about(Some("webhooks".into()), diagnostic)
        });
    }
}

fn why_never(rule: &crate::engine::rules::Rule) -> String {
    let is_surprising =
        |fact: &Fact| *fact == Fact::Percent || fact.meaning().starts_with("Always");
    let mut hints: Vec<String> = rule
        .reads
        .iter()
        .filter(is_surprising)
        .map(|fact| format!("{}: {}.", fact.name(), fact.meaning()))
        .collect();
    hints.push("It may still govern decisions that are not actions.".into());
    hints.join(" ")
}
