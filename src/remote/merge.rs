//! Laying a server's changes over a document as its author wrote it.

use crate::document::Json;

/// `written` with the difference between `ours` and `theirs` laid over it. Both of those are as a server shows them,
/// so whatever it does not show (comments, `rebac`, `prop`, spelled-out defaults) stays as written.
pub fn merge(written: &Json, ours: &Json, theirs: &Json) -> Json {
    match (written, ours, theirs) {
        _ if ours == theirs => written.clone(),
        (Json::Object(written), Json::Object(ours), Json::Object(theirs)) => {
            let mut merged = written.clone();
            merged.retain(|key, _| theirs.contains_key(key) || !ours.contains_key(key));
            for (key, value) in theirs
                .iter()
                .filter(|(key, value)| ours.get(*key) != Some(value))
            {
                let old = written.get(key).zip(ours.get(key));
                merged.insert(
                    key.clone(),
                    old.map_or_else(
                        || value.clone(),
                        |(written, ours)| merge(written, ours, value),
                    ),
                );
            }
            merged.into()
        }
        (Json::Object(role), _, Json::Array(_)) => {
            let mut role = role.clone();
            role.insert("grants".into(), theirs.clone());
            role.into()
        }
        (Json::Array(written), Json::Array(ours), Json::Array(theirs)) => {
            let identity = |item: &Json| ["name", "from", "to"].map(|key| item.get(key).cloned());
            let like = |items: &[Json], item: &Json| {
                items
                    .iter()
                    .rfind(|other| item.is_object() && identity(other) == identity(item))
                    .cloned()
            };
            let merged = |item: &Json| {
                like(written, item).zip(like(ours, item)).map_or_else(
                    || item.clone(),
                    |(written, ours)| merge(&written, &ours, item),
                )
            };
            theirs.iter().map(merged).collect()
        }
        _ => theirs.clone(),
    }
}
