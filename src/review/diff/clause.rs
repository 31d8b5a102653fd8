//! Says when a change shows: "discount over 15% up to 20%", "as manager".

use super::{Differ, Pair, Subject};
use crate::coerce::Param;
use crate::document::Json;
use crate::review::lab::number_of;
use crate::review::mentions::Mentions;
use crate::review::space::{Axis, Probe};
use crate::review::{stretch, values};
use crate::rules::Fact;
use crate::sandbox::Verdict;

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
        let is_refused_anyway = |other: &Pair| matches!(other, [Verdict::Status(a), Verdict::Status(b)] if a == b);
        let breaks = |at: usize| {
            let mut other = probe.clone();
            axis.set(&mut other, at);
            Some(self.pair(&other, None))
                .is_some_and(|other| other != pair && !(is_refused_anyway(&other) && other[0] == Verdict::Status(400)))
        };
        let mut breakers = (0..axis.len()).filter(|at| breaks(*at)).peekable();
        breakers.peek()?;
        let call = &probe.call;
        Some(match axis {
            Axis::Argument(name, _) => {
                let params: Vec<&Param> =
                    subject.versions.iter().flatten().filter_map(|action| action.param(name)).collect();
                let (param, sent) = (params.first()?, call.args.get(name).filter(|sent| !sent.is_null()));
                let Some(own) = number_of(param, sent).filter(|own| values::is_plain(param.kind, *own)) else {
                    let shown = |sent: &Json| {
                        number_of(param, Some(sent)).map_or_else(|| sent.to_string(), |own| param.kind.show(own))
                    };
                    return Some(sent.map_or(format!("without {name}"), |sent| format!("{name} {}", shown(sent))));
                };
                let points = stretch::points(params.iter().copied(), mentions, &[own]);
                let classify = |value: f64| {
                    Some(self.pair(&probe.with(name, value.into()), None))
                        .map(|other| (other == pair, is_refused_anyway(&other)))
                };
                let stretches = stretch::stretches(param.kind, &points, classify, || true);
                let words =
                    |at: usize| stretch::words(param.kind, &stretches, at, |class| *class == Some((false, true)));
                let ranges: Vec<String> =
                    (0..stretches.len()).filter(|at| stretches[*at].class == Some((true, false))).map(words).collect();
                format!("{name} {}", Some(ranges.join(" or ")).filter(|ranges| !ranges.is_empty())?)
            }
            Axis::Actor(names) | Axis::Object(names) => {
                let (word, own) =
                    if matches!(axis, Axis::Actor(_)) { ("by", &call.actor) } else { ("on", &call.object_ref) };
                // A name that no rule mentions stands for everyone else.
                match mentions.texts(&[Fact::Src, Fact::ApprovedBy, Fact::Tgt]).iter().any(|text| own.contains(text)) {
                    true => format!("{word} {own}"),
                    false => format!(
                        "unless {word} {}",
                        crate::diagnostic::list_of(breakers.filter_map(|at| names[at].as_str()), "or")
                    ),
                }
            }
            Axis::Role(_) => match &call.role {
                Some(Some(role)) => format!("as {role}"),
                None if self.labs.iter().any(|lab| lab.workspace.settings.default_role.is_some()) => {
                    "in the default role".into()
                }
                _ => "without a role".into(),
            },
            Axis::Tenant(_) => {
                call.tenant.as_ref().map_or("for the first tenant".into(), |tenant| format!("for {tenant}"))
            }
            Axis::Preconditions(_) if call.satisfied_preconditions.is_empty() => "with no precondition met".into(),
            Axis::Preconditions(_) => format!("given {}", call.satisfied_preconditions.join(" and ")),
            Axis::Start(_) => format!(
                "from {}",
                probe.start.states.iter().flatten().next().map_or("the initial state", String::as_str)
            ),
        })
    }
}
