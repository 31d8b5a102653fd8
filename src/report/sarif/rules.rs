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
                meaning(code),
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

fn meaning(code: Code) -> &'static str {
    match code {
        Code::Refused => "The document would be refused, or cannot be read",
        Code::ServerIgnoresFile => "The server takes the file for absent",
        Code::RuleBroken => "The server saves the rule and then skips it",
        Code::RuleDoesNothing => "The rule never rejects, flags or notifies",
        Code::TextIgnored => "The server drops rule text that looks meant",
        Code::ParamUnusable => "No value of a param can pass",
        Code::DuplicateName => "An action or param is defined twice",
        Code::DuplicateKey => "A JSON object repeats a key",
        Code::RuleNeverFires => "No action can fire the rule",
        Code::RuleShadowed => "A more severe rule always fires too",
        Code::RuleDuplicate => "Another rule has the same condition and verb",
        Code::UnitSlip => "A fraction is compared with a number that no call can reach",
        Code::UnknownValue => "A rule tests for a value that never occurs",
        Code::LooseMatch => "A test on text matches more than was meant",
        Code::ConditionConstant => "Part of a condition is the same for every call",
        Code::Gap => "A sliver of values passes between two stricter bands",
        Code::ValueMisread => "The server misreads a value before the rules see it",
        Code::ParamUnseen => "An amount or percentage never reaches the rules",
        Code::RuleSkipped => "A missing value skips a rule that would fire",
        Code::ContextInherited => "An earlier call lets a later one through",
        Code::TextSteersRule => "Free text can pose as another argument",
        Code::UnknownReference => "A name is used that is not defined",
        Code::ActionUnreachable => "Nobody can invoke the action",
        Code::NotEnforced => "The server stores a setting and never applies it",
        Code::WebhookBlocked => "The server is sure to refuse the webhook's url",
        Code::SecretInUrl => "A webhook's url holds a password or token",
        Code::WrongType => "A value has another type than was meant",
        Code::RuleUnpredictable => "What the server does with the rule cannot be predicted",
        Code::ReasonOutdated => "A reason quotes a limit that the rule no longer has",
        Code::RuleAvoidable => "Leaving out an optional param avoids a rule",
        Code::ActorUnverified => "A rule trusts a name that the caller chooses",
        Code::FlagDoesNotHold => "A flagged call still fires its webhook",
        Code::ActionUngoverned => "No rule can flag or reject the action",
    }
}
