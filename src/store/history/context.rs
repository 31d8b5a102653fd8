//! A stored context, read so that a field of the wrong type spoils only its own decision.

use std::sync::Arc;

use serde::Deserialize;

use crate::document::Json;
use crate::engine::sandbox::Context;

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a context in braces")]
pub struct StoredContext {
    supporting_sentences: Json,
    temporal_info: Json,
    quantitative_data: Json,
    decision_trace: Json,
    provenance: Json,
    approved_by: Json,
    approved_via: Json,
    valid_from: Json,
    valid_until: Json,
    policy_ref: Json,
    confidence_score: Json,
}

impl StoredContext {
    pub fn checked(self) -> serde_json::Result<Context> {
        let text = |field: Json| match field {
            Json::String(text) => Ok(Some(Arc::from(text))),
            other => serde_json::from_value(other),
        };
        let sentences: Option<_> = serde_json::from_value(self.supporting_sentences)?;
        let confidence: Option<_> = serde_json::from_value(self.confidence_score)?;
        Ok(Context {
            supporting_sentences: sentences.unwrap_or_default(),
            temporal_info: text(self.temporal_info)?,
            quantitative_data: text(self.quantitative_data)?,
            decision_trace: text(self.decision_trace)?,
            provenance: text(self.provenance)?,
            approved_by: text(self.approved_by)?,
            approved_via: text(self.approved_via)?,
            valid_from: text(self.valid_from)?,
            valid_until: text(self.valid_until)?,
            policy_ref: text(self.policy_ref)?,
            confidence_score: confidence.unwrap_or(Context::default().confidence_score),
        })
    }
}

/// A decision's context, and why it is empty if it could not be read.
pub fn or_damage(read: serde_json::Result<Context>) -> (Context, Option<Box<str>>) {
    match read {
        Ok(context) => (context, None),
        Err(error) => (Context::default(), Some(error.to_string().into())),
    }
}
