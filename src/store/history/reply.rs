//! Reads the reply of `GET /graph/decisions`, one decision at a time.

use std::io::Read;
use std::sync::Arc;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Cause;
use super::allowance::Allowance;
use super::context::{StoredContext, or_damage};
use crate::limits;
use crate::service::batch::{History, StoredDecision};

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Key {
    TotalCount,
    Decisions,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(expecting = "a decision in braces")]
struct Entry {
    src_id: Arc<str>,
    tgt_id: Arc<str>,
    relation_context: Option<StoredContext>,
}

pub fn read(text: impl Read, allowance: &Allowance) -> Result<History, Cause> {
    let mut json = serde_json::Deserializer::from_reader(text);
    let history = json.deserialize_map(Reply(allowance))?;
    json.end()?;
    Ok(history)
}

struct Reply<'a>(&'a Allowance);

impl<'de> Visitor<'de> for Reply<'_> {
    type Value = History;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a reply in braces")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut reply: A) -> Result<History, A::Error> {
        let mut total_count = None::<usize>;
        let mut decisions = None;
        while let Some(key) = reply.next_key()? {
            match key {
                Key::TotalCount => total_count = reply.next_value()?,
                Key::Decisions if decisions.is_some() => {
                    return Err(Error::duplicate_field("decisions"));
                }
                Key::Decisions => decisions = Some(reply.next_value_seed(Decisions(self.0))?),
                Key::Other => _ = reply.next_value::<IgnoredAny>()?,
            }
        }
        let decisions = decisions.ok_or_else(|| Error::missing_field("decisions"))?;
        Ok(History {
            missing: total_count.unwrap_or(0).saturating_sub(decisions.len()),
            decisions,
            other_edges: 0,
        })
    }
}

struct Decisions<'a>(&'a Allowance);

impl<'de> DeserializeSeed<'de> for Decisions<'_> {
    type Value = Vec<StoredDecision>;

    fn deserialize<D: Deserializer<'de>>(self, list: D) -> Result<Self::Value, D::Error> {
        list.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Decisions<'_> {
    type Value = Vec<StoredDecision>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list of decisions")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut decisions = Vec::new();
        while let Some(entry) = list.next_element::<Entry>()? {
            self.0.renew();
            if decisions.len() >= limits::BATCH_ROWS {
                return Err(A::Error::custom(Cause::TooLong));
            }
            let stored = (entry.relation_context).ok_or_else(|| Error::custom("it has none"));
            let (context, damage) = or_damage(stored.and_then(StoredContext::checked));
            decisions.push(StoredDecision {
                ends: [entry.src_id, entry.tgt_id],
                context,
                damage,
                ..StoredDecision::default()
            });
        }
        Ok(decisions)
    }
}
