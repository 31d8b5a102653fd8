//! Findings as a terminal shows them: at their place in a file, with the source around them.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::document::Json;
use crate::engine::diagnostic::Severity;
use crate::engine::workspace::Workspace;
use crate::report::finding_json::FindingJson;
use crate::report::place::{Place, places};
use crate::service::Finding;
use crate::store::Location;
use crate::words::one_line;

pub struct Placed<'a> {
    pub finding: &'a Finding,
    file: String,
    place: Place,
}

pub fn place<'a>(
    location: &Location,
    workspace: &Workspace,
    findings: &'a [Finding],
) -> Vec<Placed<'a>> {
    let placed = |(finding, place): (&'a Finding, Place)| Placed {
        finding,
        file: location.label(finding.at.doc),
        place,
    };
    let places = places(workspace, findings);
    findings.iter().zip(places).map(placed).collect()
}

impl Placed<'_> {
    pub fn render(&self) -> String {
        let Self {
            finding,
            file,
            place,
        } = self;
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::INFO,
        };
        let path = match place.rule_line {
            Some(_) => format!("{file}, rule text"),
            None => file.clone(),
        };
        let snippet = Snippet::source(&place.source)
            .line_start(place.rule_line.unwrap_or(place.line))
            .path(path)
            .annotation(AnnotationKind::Primary.span(place.highlight.clone()));
        let offer = |label| format!("The window offers a fix: {label}.");
        let helps = (finding.help.clone().into_iter())
            .chain(finding.fix_label().map(offer))
            .map(|help| Level::HELP.message(one_line(&help)));
        let witness = finding.witness.iter().map(|request| {
            let line = serde_json::to_string(request).unwrap_or_default();
            Level::NOTE.with_name("witness").message(line)
        });
        let group = level
            .primary_title(one_line(&finding.message()))
            .id(finding.code.name())
            .element(snippet)
            .elements(helps.chain(witness));
        Renderer::plain().render(&[group]) + "\n"
    }

    pub fn as_json(&self) -> FindingJson<'_> {
        FindingJson::new(self.finding, &self.file, &self.place)
    }

    pub fn to_json(&self) -> Json {
        serde_json::to_value(self.as_json()).unwrap_or_default()
    }
}
