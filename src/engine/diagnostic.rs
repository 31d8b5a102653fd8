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
    ($($code:ident: $severity:ident, $found_by:ident;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Code { $($code),+ }

        const CODES: &[(Code, Severity, FoundBy)] = &[$((Code::$code, Severity::$severity, FoundBy::$found_by)),+];
    };
}

// Findings of one severity are listed in this order.
codes! {
    Refused: Error, Reading;
    ServerIgnoresFile: Error, Reading;
    RuleBroken: Error, Reading;
    RuleDoesNothing: Error, Reading;
    TextIgnored: Error, Reading;
    ParamUnusable: Error, Reading;
    DuplicateName: Error, Reading;
    DuplicateKey: Error, Reading;
    RuleNeverFires: Info, Proof;
    RuleShadowed: Info, Proof;
    RuleDuplicate: Info, Proof;
    UnitSlip: Warning, Reading;
    UnknownValue: Warning, Reading;
    LooseMatch: Warning, Reading;
    ConditionConstant: Warning, Reading;
    Gap: Warning, Proof;
    ValueMisread: Warning, Proof;
    ParamUnseen: Warning, Proof;
    RuleSkipped: Warning, Proof;
    ContextInherited: Warning, Proof;
    TextSteersRule: Warning, Proof;
    UnknownReference: Warning, Reading;
    ActionUnreachable: Warning, Reading;
    NotEnforced: Warning, Reading;
    WebhookBlocked: Warning, Reading;
    SecretInUrl: Warning, Reading;
    WrongType: Warning, Reading;
    RuleUnpredictable: Warning, Reading;
    ReasonOutdated: Info, Reading;
    RuleAvoidable: Info, Proof;
    ActorUnverified: Info, Proof;
    FlagDoesNotHold: Info, Proof;
    ActionUngoverned: Info, Proof;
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
