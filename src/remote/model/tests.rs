use serde_json::json;

use super::*;
use crate::progress::Progress;
use crate::testing::{Listener, http};

/// "approved" and "accepted" lie at a cosine of 0.6. `rows` of the four embeddings are written.
pub fn tiny_model(rows: usize) -> [Vec<u8>; 3] {
    let tokenizer = json!({
        "version": "1.0", "truncation": null, "padding": null, "added_tokens": [], "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"}, "post_processor": null, "decoder": null,
        "model": {"type": "WordLevel", "unk_token": "[UNK]", "vocab": {"[UNK]": 0, "approved": 1, "accepted": 2, "refunded": 3}},
    });
    let data: Vec<u8> = [0.0_f32, 0.0, 1.0, 0.0, 0.6, 0.8, 0.0, 1.0][..rows * 2]
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect();
    let header = format!(
        "{:128}",
        json!({"embeddings": {"dtype": "F32", "shape": [rows, 2], "data_offsets": [0, data.len()]}}).to_string()
    );
    [
        tokenizer.to_string().into(),
        [&128_u64.to_le_bytes(), header.as_bytes(), &data].concat(),
        br#"{"normalize": true}"#.into(),
    ]
}

/// A stand-in for the hub. `spoil` may damage the reply for the weights.
pub fn stand_in(spoil: fn(Vec<u8>) -> Vec<u8>) -> Listener {
    Listener::start(move |request| {
        let position = FILES
            .iter()
            .position(|file| request.contains(&format!("/resolve/main/{file} ")))
            .unwrap();
        let reply = http(200, &tiny_model(4)[position]);
        if position == 1 { spoil(reply) } else { reply }
    })
}

fn written(rows: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    FILES
        .iter()
        .zip(tiny_model(rows))
        .for_each(|(file, bytes)| std::fs::write(folder.path().join(file), bytes).unwrap());
    folder
}

#[test]
fn a_score_is_the_highest_cosine() {
    let model = Model::load(written(4).path()).unwrap();
    let score = |text: &str, phrases: &[&str]| {
        (model
            .score(
                text,
                &phrases.iter().map(ToString::to_string).collect::<Vec<_>>(),
            )
            .unwrap()
            * 1e4)
            .round()
            / 1e4
    };
    assert_eq!(
        [
            score("ACCEPTED", &["approved"]),
            score("accepted", &["approved", "refunded"]),
            score("unheard", &["approved"])
        ],
        [0.6, 0.8, 0.0]
    );
}

#[test]
fn a_vocabulary_larger_than_its_weights_is_refused_on_loading() {
    assert!(Model::load(written(3).path()).is_err());
}

#[test]
fn a_download_lands_in_the_cache() {
    let (cache, progress) = (tempfile::tempdir().unwrap(), Progress::default());
    let hub = Hub {
        cache: cache.path().into(),
        endpoint: stand_in(|reply| reply).url,
    };
    assert_eq!(hub.cached("own/model"), None);
    assert_eq!(
        hub.download("own/model", &progress).ok(),
        hub.cached("own/model")
    );
    let size = tiny_model(4).iter().map(Vec::len).sum();
    assert_eq!(
        (progress.counts(), hub.cached("own/model").is_some()),
        ((size, size), true)
    );
    assert!(hub.download("../up", &progress).is_err());
}

#[test]
fn a_broken_or_cancelled_download_leaves_nothing() {
    let spoilers: [fn(Vec<u8>) -> Vec<u8>; 4] = [
        |reply| reply[..reply.len() - 9].into(),
        |_| http(404, ""),
        |_| http(200, "<html>"),
        |reply| reply,
    ];
    for (position, spoil) in spoilers.into_iter().enumerate() {
        let (cache, progress) = (tempfile::tempdir().unwrap(), Progress::default());
        if position == 3 {
            progress.cancel();
        }
        assert!(
            Hub {
                cache: cache.path().into(),
                endpoint: stand_in(spoil).url
            }
            .download("own/model", &progress)
            .is_err()
        );
        assert_eq!(cache.path().read_dir().unwrap().count(), 0);
    }
}
