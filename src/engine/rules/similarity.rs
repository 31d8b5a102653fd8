//! Concepts, and where `sim()` gets its scores. A score is never invented: it is known, pinned or unknown.

use std::sync::Arc;

use crate::engine::value::text::{is_space, strip};

#[derive(Clone, Debug, PartialEq)]
pub struct Concept {
    /// Trimmed and in upper case.
    pub name: Arc<str>,
    /// Cleaned up as the server does before embedding.
    pub phrases: Vec<String>,
}

impl Concept {
    pub fn key(name: &str) -> String {
        strip(name).to_uppercase()
    }
}

pub fn clean_up(text: &str) -> String {
    let words = text
        .split(|c: char| is_space(c) || matches!(c, '_' | '-' | '/'))
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// An embedding model.
pub trait Scorer: Send + Sync {
    /// The highest cosine between `text` and the phrases, all cleaned up; None if the model fails on them.
    fn score(&self, text: &str, phrases: &[String]) -> Option<f64>;
}

#[derive(Clone, Default)]
pub struct Scoring {
    pub model: Option<Arc<dyn Scorer>>,
    /// "What if" scores, by concept.
    pub pins: Vec<(Arc<str>, f64)>,
}

impl Scoring {
    pub fn pin(&self, concept: &str) -> Option<f64> {
        self.pins
            .iter()
            .rev()
            .find(|(name, _)| **name == *concept)
            .map(|(_, score)| *score)
    }

    /// The score that the server is sure to give. Only the default model is known to ignore case.
    pub fn known(&self, text: &str, concept: &Concept, ignores_case: bool) -> Option<f64> {
        let text = clean_up(text);
        if text.is_empty() {
            return Some(0.0);
        }
        if let Some(model) = &self.model {
            return model.score(&text, &concept.phrases);
        }
        // A model may know none of the tokens of other text, such as an emoji, which then scores 0 even against itself.
        if !text.chars().all(|it| it.is_ascii_alphabetic() || it == ' ') {
            return None;
        }
        let is_same = |phrase: &String| {
            *phrase == text || ignores_case && phrase.to_lowercase() == text.to_lowercase()
        };
        concept.phrases.iter().any(is_same).then_some(1.0)
    }
}

/// One evaluated `sim` or `similar` call.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Match {
    pub concept: Arc<str>,
    pub score: f64,
    pub threshold: Option<f64>,
}

impl std::fmt::Display for Match {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "Concept {}, score {:?}",
            self.concept,
            self.rounded_score()
        )?;
        self.threshold
            .map_or(Ok(()), |threshold| write!(out, ", threshold {threshold}"))
    }
}
