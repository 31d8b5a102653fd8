//! A model's files: where they lie in its folder, and reading them.

use std::borrow::Cow;
use std::path::Path;

use model2vec_rs::model::StaticModel;
use safetensors::tensor::{Dtype, SafeTensors, TensorView};

use super::Flaw;
use crate::document::Json;

/// What model2vec and sentence-transformers call the table of embeddings, in the order that they are looked for.
const TABLE_NAMES: [&str; 3] = ["embeddings", "0", "embedding.weight"];

#[derive(Clone, Copy)]
pub struct Layout {
    tokenizer: &'static str,
    weights: &'static str,
    config: &'static str,
}

impl Layout {
    /// model2vec's own, then the two that sentence-transformers writes.
    pub const ALL: [Self; 3] = [
        Self {
            tokenizer: "tokenizer.json",
            weights: "model.safetensors",
            config: "config.json",
        },
        Self {
            tokenizer: "tokenizer.json",
            weights: "model.safetensors",
            config: "config_sentence_transformers.json",
        },
        Self {
            tokenizer: "0_StaticEmbedding/tokenizer.json",
            weights: "0_StaticEmbedding/model.safetensors",
            config: "config_sentence_transformers.json",
        },
    ];

    /// The first of those that lack the fewest files, so that an error names a file that is really missing.
    pub fn nearest(folder: &Path) -> Self {
        let nearest = Self::ALL.into_iter().min_by_key(|it| it.missing_in(folder));
        nearest.unwrap_or(Self::ALL[0])
    }

    pub const fn files(self) -> [&'static str; 3] {
        [self.tokenizer, self.weights, self.config]
    }

    pub fn is_whole_in(self, folder: &Path) -> bool {
        self.missing_in(folder) == 0
    }

    fn missing_in(self, folder: &Path) -> usize {
        let files = self.files().into_iter();
        files.filter(|file| !folder.join(file).is_file()).count()
    }

    pub fn load(self, folder: &Path) -> Result<StaticModel, Flaw> {
        let read =
            |file| std::fs::read(folder.join(file)).map_err(|error| Flaw::Unreadable(file, error));
        let tokenizer = read(self.tokenizer)?;
        let weights = read(self.weights)?;
        let tensors = SafeTensors::deserialize(&weights).map_err(|_| Flaw::DamagedWeights)?;
        let (name, table) = (TABLE_NAMES.into_iter())
            .find_map(|name| Some((name, tensors.tensor(name).ok()?)))
            .ok_or(Flaw::NotStatic)?;
        // The library would only notice this when it meets such a token, and then by panicking.
        let by_token = tensors.tensor("mapping").unwrap_or(table.clone());
        if vocabulary_size(&tokenizer) > by_token.shape().first().map(|rows| *rows as u64) {
            return Err(Flaw::TooManyTokens);
        }
        let weights = match table.dtype() {
            Dtype::F64 => {
                Cow::Owned(in_float32(&tensors, name, &table).ok_or(Flaw::DamagedWeights)?)
            }
            _ => Cow::Borrowed(&weights),
        };
        StaticModel::from_bytes(&tokenizer, &*weights, read(self.config)?, None)
            .map_err(|error| Flaw::Rejected(format!("{error:#}")))
    }
}

/// The same file with its table in float32, the widest that the library reads.
fn in_float32(tensors: &SafeTensors, name: &str, table: &TensorView) -> Option<Vec<u8>> {
    let values = table.data().as_chunks().0.iter();
    let narrowed: Vec<u8> = values
        .flat_map(|bytes| (f64::from_le_bytes(*bytes) as f32).to_le_bytes())
        .collect();
    let table = TensorView::new(Dtype::F32, table.shape().to_vec(), &narrowed).ok()?;
    let others = tensors.iter().filter(|(other, _)| *other != name);
    safetensors::serialize(others.chain([(name, table)]), &None).ok()
}

fn vocabulary_size(tokenizer: &[u8]) -> Option<u64> {
    let json: Json = serde_json::from_slice(tokenizer).ok()?;
    match &json["model"]["vocab"] {
        Json::Object(ids) => {
            let highest = ids.values().filter_map(Json::as_u64).max()?;
            Some(highest.saturating_add(1))
        }
        list => list.as_array().map(|tokens| tokens.len() as u64),
    }
}
