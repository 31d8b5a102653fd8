//! Finding, downloading and loading the similarity model.

mod hub;
#[cfg(test)]
pub mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use hub::Hub;
use model2vec_rs::model::StaticModel;

use crate::document::Json;
use crate::engine::rules::similarity::{Scorer, Scoring};
use crate::engine::workspace::Workspace;

const FILES: [&str; 3] = ["tokenizer.json", "model.safetensors", "config.json"];
const MOST_CACHED_TEXTS: usize = 4_096;

pub struct Model {
    pub folder: PathBuf,
    model: StaticModel,
    vectors: Mutex<HashMap<String, Arc<[f32]>>>,
}

impl Model {
    pub fn load(folder: &Path) -> Result<Self, String> {
        let fail = |why: String| format!("Cannot load the model in {}: {why}", folder.display());
        let [tokenizer, weights, config] = FILES.map(|file| {
            std::fs::read(folder.join(file)).map_err(|error| fail(format!("{file}: {error}")))
        });
        let (tokenizer, weights) = (tokenizer?, weights?);
        let model = StaticModel::from_bytes(&tokenizer, &weights, config?, None)
            .map_err(|error| fail(format!("{error:#}")))?;
        // The library would only notice this when it meets such a token, and then by panicking.
        if vocabulary_size(&tokenizer)
            .zip(embedded_tokens(&weights))
            .is_some_and(|(known, embedded)| known > embedded)
        {
            return Err(fail(
                "its tokenizer has more tokens than its weights".into(),
            ));
        }
        Ok(Self {
            folder: folder.to_owned(),
            model,
            vectors: Mutex::default(),
        })
    }

    /// The model for this workspace: the one in `chosen`, else the policy's own from the cache, else none.
    pub fn for_workspace(
        workspace: &Workspace,
        chosen: Option<&Path>,
        hub: &Hub,
    ) -> Result<Option<Arc<Self>>, String> {
        let cached = || {
            hub.cached(
                &workspace
                    .gate()
                    .filter(|policy| !policy.concepts.is_empty())?
                    .model_id,
            )
        };
        chosen
            .map(Path::to_owned)
            .or_else(cached)
            .map(|folder| Self::load(&folder).map(Arc::new))
            .transpose()
    }

    fn vector(&self, text: &str) -> Arc<[f32]> {
        let mut vectors = self.vectors.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = vectors.get(text) {
            return known.clone();
        }
        if vectors.len() >= MOST_CACHED_TEXTS {
            vectors.clear();
        }
        let vector: Arc<[f32]> = self.model.encode_single(text).into();
        if text.len() < 4_096 {
            vectors.insert(text.into(), vector.clone());
        }
        vector
    }
}

pub fn scoring(model: Option<&Arc<Model>>) -> Scoring {
    Scoring {
        model: model.map(|model| model.clone() as Arc<dyn Scorer>),
        pins: Vec::new(),
    }
}

impl Scorer for Model {
    fn score(&self, text: &str, phrases: &[String]) -> Option<f64> {
        let dot = |a: &[f32], b: &[f32]| {
            a.iter()
                .zip(b)
                .map(|(x, y)| f64::from(*x) * f64::from(*y))
                .sum::<f64>()
        };
        let own = self.vector(text);
        let cosine = |phrase: &String| {
            let other = self.vector(phrase);
            // Text of unknown tokens embeds as zero, which is like nothing.
            let lengths = (dot(&own, &own) * dot(&other, &other)).sqrt();
            if lengths > 0.0 {
                dot(&own, &other) / lengths
            } else {
                0.0
            }
        };
        phrases.iter().map(cosine).reduce(f64::max)
    }
}

fn vocabulary_size(tokenizer: &[u8]) -> Option<u64> {
    let json: Json = serde_json::from_slice(tokenizer).ok()?;
    match &json["model"]["vocab"] {
        Json::Object(ids) => ids
            .values()
            .filter_map(Json::as_u64)
            .max()
            .map(|highest| highest + 1),
        list => list.as_array().map(|tokens| tokens.len() as u64),
    }
}

fn embedded_tokens(safetensors: &[u8]) -> Option<u64> {
    let (length, rest) = safetensors.split_first_chunk::<8>()?;
    let header: Json =
        serde_json::from_slice(rest.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?)?)
            .ok()?;
    ["mapping", "embeddings"]
        .iter()
        .find_map(|tensor| header[tensor]["shape"][0].as_u64())
}
