//! One type for every problem, from a mistyped field to a hole in a policy.

use std::ops::Range;

use serde::Serialize;

use crate::document::{DocKind, Edit, Pointer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

impl Severity {
    /// The most severe sorts first.
    pub fn rank(self) -> u8 {
        match self {
            Self::Error => 0,
            Self::Warning => 1,
            Self::Info => 2,
        }
    }
}

/// What it takes to find a problem.
#[derive(Clone, Copy, PartialEq)]
enum FoundBy {
    Reading,
    Proof,
}

macro_rules! codes {
    ($($code:ident: $severity:ident, $found_by:ident, $meaning:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Code { $($code),+ }

        const CODES: &[(Code, Severity, FoundBy)] = &[$((Code::$code, Severity::$severity, FoundBy::$found_by)),+];

        impl Code {
            /// What any finding with this code says, in one line.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$code => $meaning),+ }
            }
        }
    };
}

// Findings of one severity are listed in this order.
codes! {
    Refused: Error, Reading, "The document would be refused, or cannot be read";
    ServerIgnoresFile: Error, Reading, "The server takes the file for absent";
    RuleBroken: Error, Reading, "The server saves the rule and then skips it";
    RuleDoesNothing: Error, Reading, "The rule never rejects, flags or notifies";
    TextIgnored: Error, Reading, "The server drops rule text that looks meant";
    ParamUnusable: Error, Reading, "No value of a param can pass";
    DuplicateName: Error, Reading, "An action or param is defined twice";
    DuplicateKey: Error, Reading, "A JSON object repeats a key";
    RowOutOfDate: Error, Proof, "The catalog changed under a rule that was made from a row";
    RuleNeverFires: Info, Proof, "No action can fire the rule";
    RuleShadowed: Info, Proof, "A more severe rule always fires too";
    RuleDuplicate: Info, Proof, "Another rule does the same for every call";
    UnitSlip: Warning, Reading, "A fraction is compared with a number that no call can reach";
    UnknownValue: Warning, Reading, "A rule tests for a value that never occurs";
    LooseMatch: Warning, Reading, "A test on text matches more than was meant";
    ConditionConstant: Warning, Reading, "Part of a condition is the same for every call";
    Gap: Warning, Proof, "A sliver of values passes between two stricter bands";
    ValueMisread: Warning, Proof, "The server misreads a value before the rules see it";
    ParamUnseen: Warning, Proof, "An amount or percentage never reaches the rules";
    RuleSkipped: Warning, Proof, "A missing value skips a rule that would fire";
    ContextInherited: Warning, Proof, "An earlier call lets a later one through";
    TextSteersRule: Warning, Proof, "Free text can pose as another argument";
    UnknownReference: Warning, Reading, "A name is used that is not defined";
    ActionUnreachable: Warning, Reading, "Nobody can invoke the action";
    NotEnforced: Warning, Reading, "The server stores a setting and never applies it";
    WebhookBlocked: Warning, Reading, "The server is sure to refuse the webhook's url";
    SecretInUrl: Warning, Reading, "A webhook's url holds a password or token";
    WrongType: Warning, Reading, "A value has another type than was meant";
    RuleUnpredictable: Warning, Reading, "What the server does with the rule cannot be predicted";
    NotProved: Warning, Proof, "The check of an action was left unfinished";
    RowNotEnforced: Warning, Proof, "A row is unfinished, or the server cannot enforce it";
    RowsCompiledEarlier: Info, Proof, "Rows are less exact than they would be if compiled again";
    ReasonOutdated: Info, Reading, "A reason quotes a limit that the rule no longer has";
    RuleAvoidable: Info, Proof, "Leaving out an optional param avoids a rule";
    ActorUnverified: Info, Proof, "A rule trusts a name that the caller chooses";
    FlagDoesNotHold: Info, Proof, "A flagged call still fires its webhook";
    ActionUngoverned: Info, Proof, "No rule can flag or reject the action";
}

impl Code {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Its place in a list of findings.
    pub fn rank(self) -> usize {
        CODES
            .iter()
            .position(|(code, ..)| *code == self)
            .unwrap_or_default()
    }

    pub fn usual_severity(self) -> Severity {
        CODES[self.rank()].1
    }

    /// Found only by the prover, so not in time for the keystroke that causes it.
    pub fn needs_proof(self) -> bool {
        CODES[self.rank()].2 == FoundBy::Proof
    }
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub label: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub at: Pointer,
    /// Bytes within the rule text, when `at` points to it.
    pub span: Option<Range<usize>>,
    pub message: String,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

impl Diagnostic {
    pub fn new(code: Code, at: Pointer, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.usual_severity(),
            at,
            span: None,
            message: message.into(),
            help: None,
            fix: None,
        }
    }

    pub fn span(mut self, span: Range<usize>) -> Self {
        self.span = Some(span);
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, label: impl Into<String>, edits: impl Into<Vec<Edit>>) -> Self {
        self.fix = Some(Fix {
            label: label.into(),
            edits: edits.into(),
        });
        self
    }

    /// No dry run is possible while it stands, since a server would not run these files as they read.
    pub fn is_blocking(&self) -> bool {
        matches!(self.code, Code::Refused | Code::ServerIgnoresFile)
            && !matches!(self.at.doc, DocKind::Scenarios | DocKind::Guarantees)
    }
}
