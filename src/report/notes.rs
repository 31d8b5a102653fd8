//! The words of a diff's notes.

use super::Message;
use super::region::{becomes, summary};
use crate::analysis::diff::{GuaranteeFate, Movers, Note, ScenarioFate, TenantChange};
use crate::engine::workspace::Webhook;
use crate::secrets::mask_url;
use crate::words::list_of;

impl Message for Note {
    fn message(&self) -> String {
        match self {
            Self::GuaranteeBroken {
                name,
                is_dropped: false,
                ..
            } => format!("This breaks the guarantee '{name}'."),
            Self::GuaranteeBroken { name, .. } => {
                format!("This breaks the guarantee '{name}', which it also edits or removes.")
            }
            Self::GuaranteeUnproved { name, why } => {
                format!("The guarantee '{name}' held, and can no longer be proved. {why}")
            }
            Self::GuaranteeMended { name } => {
                format!("The guarantee '{name}' was broken, and now holds.")
            }
            Self::GuaranteeLost { name, fate } => {
                let fate = match fate {
                    GuaranteeFate::Removed => "is removed, so it is no longer checked",
                    GuaranteeFate::Weakened => "is edited, and may promise less than it did",
                    GuaranteeFate::Unreadable => {
                        "can no longer be read, so it is no longer checked"
                    }
                };
                format!("The guarantee '{name}' {fate}.")
            }
            Self::RuleOrder {
                actions,
                outcome,
                old,
                new,
            } => {
                let [old, new] = [old, new].map(|rules| {
                    Vec::from_iter(rules.iter().map(|it| format!("'{it}'"))).join(", ")
                });
                format!(
                    "Rules that {} {} now run in the order {new}, instead of {old}. If several fire, the audit cites the first.",
                    outcome.name().to_lowercase(),
                    list_of(actions, "and")
                )
            }
            Self::Tenants(change) => for_tenants(change),
            Self::OnStored(change) => {
                let first = match change.stored {
                    0 => String::new(),
                    1 => " The witness's first call is made before the change.".into(),
                    count => {
                        format!(" The witness's first {count} calls are made before the change.")
                    }
                };
                format!(
                    "On objects that exist already, {}: {}.{first}",
                    change.action,
                    becomes(change)
                )
            }
            Self::MaybeOnStored(why) => {
                format!("Verdicts may change on objects that exist already. {why}")
            }
            Self::BehindACrash(change) => format!(
                "Behind a crash, which the caller sees as 500 either way, {}{}.",
                change.action,
                summary(change)
            ),
            Self::Scenario { name, fate } => {
                let fate = match fate {
                    ScenarioFate::EditedToFit => "was edited to fit this change",
                    ScenarioFate::Fails => "no longer gets the result that it expects",
                    ScenarioFate::Removed => "would fail, and is removed",
                };
                format!("The scenario '{name}' {fate}.")
            }
            Self::Keyword { action, old, new } => {
                format!("{action} writes the edge keyword {new} instead of {old}.")
            }
            Self::Webhook { action, old, new } => {
                format!("{action} sends {} instead of {}.", target(new), target(old))
            }
            Self::GateOff => {
                "The gate is off: no rule runs, and every valid call is recorded.".into()
            }
            Self::AccessControl { is_added: true } => {
                "Access control is added: a caller now needs a role.".into()
            }
            Self::AccessControl { is_added: false } => {
                "Access control is removed: anyone may invoke any action.".into()
            }
            Self::Grants {
                role,
                is_gain,
                actions,
            } => {
                format!(
                    "The role {role} {} {}.",
                    if *is_gain { "gains" } else { "loses" },
                    list_of(actions, "and")
                )
            }
            Self::Lifecycle {
                object_type,
                is_added: true,
            } => format!("{object_type} gains a lifecycle."),
            Self::Lifecycle { object_type, .. } => {
                format!("{object_type} loses its lifecycle: every move is allowed.")
            }
            Self::StateLost { object_type, state } => {
                format!(
                    "{object_type} loses the state {state}. Objects in it will be stranded, with no move out."
                )
            }
            Self::StateReset {
                object_type,
                state,
                is_for_all,
            } => {
                let which = if *is_for_all {
                    "The state is stored elsewhere, so all objects"
                } else {
                    "Objects that have never moved"
                };
                format!("{which} of {object_type} now count as {state}.")
            }
            Self::Move {
                object_type,
                from,
                to,
                old,
                new,
            } => {
                format!(
                    "{object_type} can be moved from {from} to {to} by {}, instead of {}.",
                    who(new),
                    who(old)
                )
            }
            Self::Quotas { tenant } => format!("The quotas of {tenant} change."),
        }
    }
}

fn for_tenants(change: &TenantChange) -> String {
    match change {
        TenantChange::Access {
            tenant,
            is_gain,
            actions,
        } => {
            let who = tenant.as_deref().unwrap_or("a tenant that is not listed");
            let lets = if *is_gain {
                "now lets"
            } else {
                "no longer lets"
            };
            format!("The gateway {lets} {who} use {}.", list_of(actions, "and"))
        }
        TenantChange::Preconditions { action, old, new } => {
            let [old, new] = [old, new].map(|names| {
                if names.is_empty() {
                    "nothing".into()
                } else {
                    list_of(names, "and")
                }
            });
            format!("Before {action}, the gateway now asks for {new}, instead of {old}.")
        }
    }
}

fn target(webhook: &Option<Webhook>) -> String {
    let Some(Webhook {
        url,
        method,
        allow_internal,
        ..
    }) = webhook
    else {
        return "nothing".into();
    };
    format!(
        "{method} {}{}",
        mask_url(url),
        if *allow_internal {
            " (internal addresses allowed)"
        } else {
            ""
        }
    )
}

fn who(movers: &Movers) -> String {
    match movers {
        None => "no one".into(),
        Some(roles) if roles.is_empty() => "anyone".into(),
        Some(roles) => list_of(roles, "and"),
    }
}
