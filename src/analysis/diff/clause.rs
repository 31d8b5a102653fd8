//! Says when a change shows: "discount over 15% up to 20%", "as manager".

use indexmap::IndexSet;

use super::{Differ, Pair, Subject};
use crate::analysis::lab::number_of;
use crate::analysis::mentions::Mentions;
use crate::analysis::space::{Axis, Probe};
use crate::analysis::{stretch, values};
use crate::document::Json;
use crate::engine::coerce::Param;
use crate::engine::rules::Fact;
use crate::engine::sandbox::Verdict;
use crate::words::list_of;

impl Differ<'_> {
    /// What must be true of one axis for the change to show, the rest of the witness held still.
    pub(super) fn clause(
        &self,
        subject: &Subject,
        axis: &Axis,
        mentions: &Mentions,
        pair: Pair,
        probe: &Probe,
    ) -> Option<String> {
        let is_refused_anyway =
            |other: &Pair| matches!(other, [Verdict::Status(a), Verdict::Status(b)] if a == b);
        let pair_at = |at: usize| {
            let mut other = probe.clone();
            axis.set(&mut other, at);
            self.pair(&other, None)
        };
        // That a call must be valid and allowed goes without saying, unless the change is about just that.
        let is_obvious = |other: Pair| match other {
            [Verdict::Status(400), Verdict::Status(400)]
            | [Verdict::Status(500), Verdict::Status(500)] => true,
            [Verdict::Status(403), Verdict::Status(403)] => !pair.contains(&other[0]),
            _ => false,
        };
        let showing = || (0..axis.len()).filter(|at| pair_at(*at) == pair);
        let mut breakers = (0..axis.len())
            .filter(|at| pair_at(*at) != pair && !is_obvious(pair_at(*at)))
            .peekable();
        breakers.peek()?;
        let call = &probe.call;
        Some(match axis {
            Axis::Argument(name, _) => {
                let params: Vec<&Param> = subject
                    .versions
                    .iter()
                    .flatten()
                    .filter_map(|action| action.param(name))
                    .collect();
                let (param, sent) = (
                    params.first()?,
                    call.args.get(name).filter(|sent| !sent.is_null()),
                );
                let Some(own) =
                    number_of(param, sent).filter(|own| values::is_plain(param.kind, *own))
                else {
                    let shown = |sent: &Json| {
                        number_of(param, Some(sent))
                            .map_or_else(|| sent.to_string(), |own| param.kind.show(own))
                    };
                    return Some(sent.map_or(format!("without {name}"), |sent| {
                        format!("{name} {}", shown(sent))
                    }));
                };
                let points = stretch::points(params.iter().copied(), mentions, &[own]);
                let classify = |value: f64| {
                    Some(self.pair(&probe.with(name, value.into()), None))
                        .map(|other| (other == pair, is_refused_anyway(&other)))
                };
                let stretches = stretch::stretches(param.kind, &points, classify, || true);
                let words = |at: usize| {
                    stretch::words(param.kind, &stretches, at, |class| {
                        *class == Some((false, true))
                    })
                };
                let ranges: Vec<String> = (0..stretches.len())
                    .filter(|at| stretches[*at].class == Some((true, false)))
                    .map(words)
                    .collect();
                format!(
                    "{name} {}",
                    Some(ranges.join(" or ")).filter(|ranges| !ranges.is_empty())?
                )
            }
            Axis::Actor(names) | Axis::Object(names) => {
                let (word, own) = if matches!(axis, Axis::Actor(_)) {
                    ("by", &call.actor)
                } else {
                    ("on", &call.object_ref)
                };
                // A name that no rule mentions stands for everyone else.
                match mentions
                    .texts(&[Fact::Src, Fact::ApprovedBy, Fact::Tgt])
                    .iter()
                    .any(|text| own.contains(text))
                {
                    true => format!("{word} {own}"),
                    false => format!(
                        "unless {word} {}",
                        list_of(breakers.filter_map(|at| names[at].as_str()), "or")
                    ),
                }
            }
            Axis::Role(roles) => {
                let default = self
                    .labs
                    .iter()
                    .rev()
                    .find_map(|lab| lab.workspace.settings.default_role.clone());
                let name = |at: usize| roles[at].clone().unwrap_or(default.clone());
                let names: IndexSet<Option<String>> = showing().map(name).collect();
                let named = names
                    .iter()
                    .any(Option::is_some)
                    .then(|| format!("as {}", list_of(names.iter().flatten(), "or")));
                list_of(
                    named
                        .into_iter()
                        .chain(names.contains(&None).then(|| "without a role".into())),
                    "or",
                )
            }
            Axis::Tenant(tenants) => {
                let tenancy = self
                    .labs
                    .iter()
                    .rev()
                    .find_map(|lab| lab.workspace.tenancy.as_ref());
                let first = tenancy
                    .and_then(|tenancy| tenancy.tenants.first())
                    .map(|tenant| &tenant.label);
                let names: IndexSet<&String> = showing()
                    .filter_map(|at| tenants[at].as_ref().or(first))
                    .collect();
                format!("for {}", list_of(names, "or"))
            }
            Axis::Preconditions(_) if call.satisfied_preconditions.is_empty() => {
                "with no precondition met".into()
            }
            Axis::Preconditions(_) => {
                format!("given {}", call.satisfied_preconditions.join(" and "))
            }
            Axis::Start(_) => format!(
                "from {}",
                probe
                    .start
                    .states
                    .iter()
                    .flatten()
                    .next()
                    .map_or("the initial state", String::as_str)
            ),
        })
    }
}
