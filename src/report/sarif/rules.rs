//! What each kind of result means, for a reader who has only the SARIF file.

use super::format::{self, Configuration, Level, Message};
use crate::engine::diagnostic::{Code, Severity};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rule {
    Finding(Code),
    GuaranteeBroken,
    GuaranteeUnknown,
}

impl From<Severity> for Level {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Error,
            Severity::Warning => Self::Warning,
            Severity::Info => Self::Note,
        }
    }
}

impl Rule {
    pub fn id(self) -> &'static str {
        match self {
            Self::Finding(code) => code.name(),
            Self::GuaranteeBroken => "guarantee-broken",
            Self::GuaranteeUnknown => "guarantee-unknown",
        }
    }

    pub fn level(self) -> Level {
        match self {
            Self::Finding(code) => code.usual_severity().into(),
            Self::GuaranteeBroken => Level::Error,
            Self::GuaranteeUnknown => Level::Warning,
        }
    }

    pub fn metadata(self) -> format::Rule {
        let (meaning, help) = match self {
            Self::Finding(code) => (
                code.meaning(),
                "Open the workspace in Gatewright. Problems shows the finding, and offers a fix where there is one.",
            ),
            Self::GuaranteeBroken => (
                "Some sequence of calls breaks a guarantee",
                "Run `gatewright prove` for the calls as request lines. Change the policy, or else the guarantee.",
            ),
            Self::GuaranteeUnknown => (
                "A guarantee could be neither proved nor broken",
                "The message says what the prover could not follow, and what to write instead.",
            ),
        };
        let message = |text: String| Message { text };
        format::Rule {
            id: self.id(),
            short_description: message(meaning.into()),
            full_description: message(format!("{meaning}.")),
            help: message(help.into()),
            default_configuration: Configuration {
                level: self.level(),
            },
        }
    }
}
