//! Reads the edges of a server's GraphML file, one at a time.

use std::collections::HashMap;
use std::io::BufRead;

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::Cause;
use super::allowance::Allowance;
use super::context::{StoredContext, or_damage};
use crate::limits;
use crate::service::batch::{History, StoredDecision};

#[derive(Clone, Copy)]
enum Field {
    Keyword,
    Context,
    NeedsReview,
}

#[derive(Default)]
struct Graph {
    history: History,
    /// By the id that the file gives each.
    fields: HashMap<String, Field>,
    /// The edge being read, and whether it has a context.
    edge: Option<(StoredDecision, bool)>,
    /// The field being read, whose text so far is `text`.
    field: Option<Field>,
    text: String,
    is_whole: bool,
}

pub fn read(text: impl BufRead, allowance: &Allowance) -> Result<History, Cause> {
    let mut reader = quick_xml::Reader::from_reader(text);
    reader.config_mut().expand_empty_elements = true;
    let mut graph = Graph::default();
    let mut buffer = Vec::new();
    while !graph.is_whole {
        buffer.clear();
        if graph.edge.is_none() {
            allowance.renew();
        }
        let taken = match reader.read_event_into(&mut buffer) {
            Ok(Event::Eof) => return Err(Cause::CutShort),
            event => event.and_then(|event| graph.take(&event)),
        };
        taken.map_err(|error| Cause::Xml(reader.buffer_position(), error))?;
        if graph.history.decisions.len() > limits::BATCH_ROWS {
            return Err(Cause::TooLong);
        }
    }
    Ok(graph.history)
}

impl Graph {
    fn take(&mut self, event: &Event) -> quick_xml::Result<()> {
        match event {
            Event::Start(element) => self.open(element)?,
            Event::End(element) => self.close(element.local_name().as_ref()),
            _ if self.field.is_none() => {}
            Event::Text(text) => self.text.push_str(&text.xml10_content()),
            Event::CData(text) => self.text.push_str(&text.xml10_content()),
            Event::GeneralRef(name) => {
                (self.text).push_str(&unescape(&format!("&{};", name.xml10_content()))?)
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, element: &BytesStart) -> quick_xml::Result<()> {
        let attribute = |name: &str| match element.try_get_attribute(name)? {
            Some(attribute) => attribute.normalized_value(XmlVersion::Implicit1_0),
            None => Ok("".into()),
        };
        match element.local_name().as_ref() {
            "key" => {
                let field = match &*attribute("attr.name")? {
                    "keywords" => Field::Keyword,
                    "relation_context" => Field::Context,
                    "needs_review" => Field::NeedsReview,
                    _ => return Ok(()),
                };
                self.fields.insert(attribute("id")?.into(), field);
            }
            "edge" => {
                let edge = StoredDecision {
                    ends: [attribute("source")?.into(), attribute("target")?.into()],
                    needs_review: Some(false),
                    ..StoredDecision::default()
                };
                self.edge = Some((edge, false));
            }
            "data" if self.edge.is_some() => {
                self.field = self.fields.get(&*attribute("key")?).copied();
                self.text.clear();
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str) {
        match name {
            "data" => self.close_field(),
            "edge" => match self.edge.take() {
                Some((edge, true)) => self.history.decisions.push(edge),
                _ => self.history.other_edges += 1,
            },
            "graphml" => self.is_whole = true,
            _ => {}
        }
    }

    fn close_field(&mut self) {
        let (Some(field), Some((edge, has_context))) = (self.field.take(), &mut self.edge) else {
            return;
        };
        match (field, self.text.trim()) {
            (Field::Keyword, _) => edge.keyword = Some(self.text.as_str().into()),
            (Field::NeedsReview, text) => {
                edge.needs_review = Some(text.eq_ignore_ascii_case("true"))
            }
            (Field::Context, "" | "{}" | "null") => {}
            (Field::Context, text) => {
                let read = serde_json::from_str(text).and_then(StoredContext::checked);
                (edge.context, edge.damage) = or_damage(read);
                *has_context = true;
            }
        }
    }
}
