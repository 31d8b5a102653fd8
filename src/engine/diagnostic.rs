//! One type for every problem, from a mistyped field to a hole in a policy.

use std::ops::Range;

use serde::Serialize;

use crate::document::{DocKind, Edit, Pointer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

macro_rules! codes {
    ($($severity:ident: $($code:ident $name:literal),+;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code { $($($code),+),+ }

        impl Code {
            pub fn name(self) -> &'static str {
                match self { $($(Self::$code => $name),+),+ }
            }

            fn usual_severity(self) -> Severity {
                match self { $($(Self::$code)|+ => Severity::$severity),+ }
            }
        }
    };
}

codes! {
    Error: Refused "refused", ServerIgnoresFile "server-ignores-file", RuleBroken "rule-broken",
        RuleDoesNothing "rule-does-nothing", TextIgnored "text-ignored", ParamUnusable "param-unusable",
        DuplicateName "duplicate-name";
    Warning: ValueMisread "value-misread", ParamUnseen "param-unseen", RuleSkipped "rule-skipped",
        ContextInherited "context-inherited", TextSteersRule "text-steers-rule",
        UnknownReference "unknown-reference", ActionUnreachable "action-unreachable", NotEnforced "not-enforced",
        WebhookBlocked "webhook-blocked", SecretInUrl "secret-in-url", WrongType "wrong-type",
        RuleUnpredictable "rule-unpredictable";
    Info: RuleAvoidable "rule-avoidable", ActorUnverified "actor-unverified", FlagDoesNotHold "flag-does-not-hold",
        RuleNeverFires "rule-never-fires", RuleShadowed "rule-shadowed", ActionUngoverned "action-ungoverned";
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
        Self { code, severity: code.usual_severity(), at, span: None, message: message.into(), help: None, fix: None }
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
        self.fix = Some(Fix { label: label.into(), edits: edits.into() });
        self
    }

    /// No dry run is possible while it stands, since a server would not run these files as they read.
    pub fn is_blocking(&self) -> bool {
        matches!(self.code, Code::Refused | Code::ServerIgnoresFile) && self.at.doc != DocKind::Scenarios
    }
}

impl Code {
    /// Found only by running calls, so not in time for the keystroke that causes it.
    pub fn needs_probes(self) -> bool {
        (Self::ValueMisread..=Self::TextSteersRule).contains(&self) || self >= Self::RuleAvoidable
    }
}
