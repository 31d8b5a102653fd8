//! Reads the reply of `GET /graph/decisions`, one decision at a time.

use std::io::Read;
use std::sync::Arc;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Cause;
use super::context::{StoredContext, or_damage};
use crate::limits;
use crate::service::batch::{History, StoredDecision};

#[derive(Deserialize)]
struct Reply {
    total_count: Option<usize>,
    #[serde(deserialize_with = "decisions")]
    decisions: Vec<StoredDecision>,
}

#[derive(Deserialize)]
#[serde(expecting = "a decision in braces")]
struct Entry {
    src_id: Arc<str>,
    tgt_id: Arc<str>,
    relation_context: Option<StoredContext>,
}

pub fn read(text: impl Read) -> Result<History, Cause> {
    let reply: Reply = serde_json::from_reader(text)?;
    Ok(History {
        missing: (reply.total_count.unwrap_or(0)).saturating_sub(reply.decisions.len()),
        decisions: reply.decisions,
        other_edges: 0,
    })
}

fn decisions<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<StoredDecision>, D::Error> {
    list.deserialize_seq(Decisions)
}

struct Decisions;

impl<'de> Visitor<'de> for Decisions {
    type Value = Vec<StoredDecision>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list of decisions")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut decisions = Vec::new();
        while let Some(entry) = list.next_element::<Entry>()? {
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
