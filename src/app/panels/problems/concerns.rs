//! Everything that keeps Problems from being green.

use crate::app::context::ViewContext;
use crate::app::theme::Tone;
use crate::engine::diagnostic::Severity;
use crate::words::count_of;

#[derive(Clone, Copy, PartialEq)]
pub enum Concern {
    Errors,
    UnfinishedRows,
    Warnings,
    BrokenGuarantees,
    UnprovedGuarantees,
    FailingScenarios,
    DeadRules,
    NotFullyChecked,
}

impl Concern {
    /// The most pressing first.
    const ALL: [Self; 8] = [
        Self::Errors,
        Self::UnfinishedRows,
        Self::BrokenGuarantees,
        Self::FailingScenarios,
        Self::Warnings,
        Self::UnprovedGuarantees,
        Self::DeadRules,
        Self::NotFullyChecked,
    ];

    /// Those that stand, each with its words.
    pub fn standing(context: &ViewContext) -> Vec<(Self, String)> {
        let counted = Self::ALL
            .into_iter()
            .map(|concern| (concern, concern.count(context)));
        counted
            .filter(|(_, count)| *count > 0)
            .map(|(concern, count)| (concern, concern.words(count)))
            .collect()
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Errors | Self::BrokenGuarantees | Self::FailingScenarios => Tone::Bad,
            Self::UnfinishedRows | Self::Warnings | Self::UnprovedGuarantees | Self::DeadRules => {
                Tone::Warning
            }
            Self::NotFullyChecked => Tone::Neutral,
        }
    }

    fn count(self, context: &ViewContext) -> usize {
        let findings = context.findings;
        let analysis = context.analysis;
        let alarms = |severity| {
            findings
                .alarms()
                .filter(|it| it.finding.severity == severity)
                .count()
        };
        match self {
            Self::Errors => alarms(Severity::Error),
            Self::UnfinishedRows => context.unfinished_rows().len(),
            Self::Warnings => alarms(Severity::Warning),
            Self::BrokenGuarantees => context.proofs.broken().count(),
            Self::UnprovedGuarantees => context.proofs.unknown().count(),
            Self::FailingScenarios => analysis.failing_scenarios().count(),
            Self::DeadRules => findings.hints().filter(|it| it.is_dead_rule()).count(),
            Self::NotFullyChecked => analysis.blind_spots().len(),
        }
    }

    fn words(self, count: usize) -> String {
        match self {
            Self::Errors => count_of(count, "error"),
            Self::UnfinishedRows => count_of(count, "unfinished row"),
            Self::Warnings => count_of(count, "warning"),
            Self::BrokenGuarantees => count_of(count, "broken guarantee"),
            Self::UnprovedGuarantees => count_of(count, "unproved guarantee"),
            Self::FailingScenarios => count_of(count, "failing scenario"),
            Self::DeadRules => count_of(count, "dead rule"),
            Self::NotFullyChecked => "Not fully checked".into(),
        }
    }
}
