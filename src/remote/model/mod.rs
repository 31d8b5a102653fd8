//! Finding, downloading and loading the similarity model.

mod files;
mod hub;
#[cfg(test)]
pub mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use files::Layout;
pub use hub::{Hub, HubAccess};
use model2vec_rs::model::StaticModel;

use crate::engine::rules::similarity::{Scorer, Scoring};
use crate::engine::workspace::Workspace;

const MOST_CACHED_TEXTS: usize = 4_096;

#[derive(Debug, thiserror::Error)]
#[error("Cannot load the model in {}: {flaw}.", folder.display())]
pub struct ModelError {
    folder: PathBuf,
    flaw: Flaw,
}

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("{0}: {1}")]
    Unreadable(&'static str, std::io::Error),
    #[error("model.safetensors is damaged, or is not a safetensors file")]
    DamagedWeights,
    #[error(
        "it has no table of token embeddings, so it is not a static model. A transformer has to be distilled with model2vec first"
    )]
    NotStatic,
    #[error("its tokenizer has more tokens than its weights")]
    TooManyTokens,
    /// With what the model2vec library said.
    #[error("{0}")]
    Rejected(String),
}

pub struct Model {
    pub folder: PathBuf,
    model: StaticModel,
    vectors: Mutex<HashMap<String, Arc<[f32]>>>,
}

impl Model {
    /// Every file that a model in `folder` may be read from.
    pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
        let files = Layout::ALL.into_iter().flat_map(Layout::files);
        files.map(|file| folder.join(file))
    }

    pub fn load(folder: &Path) -> Result<Self, ModelError> {
        let model = Layout::nearest(folder)
            .load(folder)
            .map_err(|flaw| ModelError {
                folder: folder.into(),
                flaw,
            })?;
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
    ) -> Result<Option<Arc<Self>>, ModelError> {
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
