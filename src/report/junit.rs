//! Results as JUnit XML, which CI systems show.

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use crate::secrets::redact;

/// A case with no failures has passed.
pub struct Case {
    pub name: String,
    pub failures: Vec<String>,
}

pub struct Suite {
    pub name: String,
    pub cases: Vec<Case>,
}

impl Suite {
    pub fn to_xml(&self) -> Result<String, SerializeError> {
        let cases = self.cases.iter().map(|case| {
            let status = if case.failures.is_empty() {
                TestCaseStatus::success()
            } else {
                unsuccessful(NonSuccessKind::Failure, &case.failures.join("\n"))
            };
            TestCase::new(xml_text(&case.name), status)
        });
        report(&self.name, cases)
    }
}

/// The report of a command that could not run.
pub fn could_not_run(why: &str) -> Result<String, SerializeError> {
    let status = unsuccessful(NonSuccessKind::Error, why);
    report("gatewright", [TestCase::new("the workspace opens", status)])
}

fn unsuccessful(kind: NonSuccessKind, why: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_message(xml_text(why.lines().next().unwrap_or_default()))
        .set_description(xml_text(why));
    status
}

fn report(name: &str, cases: impl IntoIterator<Item = TestCase>) -> Result<String, SerializeError> {
    let name = xml_text(name);
    let mut suite = TestSuite::new(&name);
    for mut case in cases {
        case.set_classname(&name);
        suite.add_test_case(case);
    }
    let mut report = Report::new(&name);
    report.add_test_suite(suite);
    report.to_string()
}

/// XML 1.0 cannot hold these, even escaped. They are marked, so that two names do not become one.
fn xml_text(text: &str) -> String {
    let is_barred = |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
    redact(text).replace(is_barred, "\u{fffd}")
}
