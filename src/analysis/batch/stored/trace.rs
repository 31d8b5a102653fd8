//! Reads a call's arguments back from its trace, `(a=1, b=x) — effect`, in which nothing is quoted.
//!
//! The catalog that wrote the trace is not known. What settles a doubt is the stored context, which repeats each
//! text and money argument, and then the draft's params.

use serde_json::Map;

use crate::document::Json;
use crate::engine::coerce::{Kind, Param};
use crate::engine::sandbox::Context;
use crate::engine::value::text::strip;
use crate::engine::workspace::Action;

const BEFORE_EFFECT: &str = ") — ";
/// A trace with more places at which its arguments could end is given up on.
const MOST_ENDINGS: usize = 8;

type Arguments<'a> = Vec<(&'a str, &'a str)>;

/// Nothing if the trace can be read in two ways, or in none.
pub fn arguments(
    rest: &str,
    action: Option<&Action>,
    stored: &Context,
) -> Option<Map<String, Json>> {
    let Some(inside) = rest.strip_prefix('(') else {
        return Some(Map::new());
    };
    let params = action.map_or(&[][..], |action| &action.params);
    let reader = Reader { params, stored };
    let effect = action.map_or("", |action| &action.effect);
    let lists = argument_lists(inside, effect);
    if lists.len() > MOST_ENDINGS {
        return None;
    }
    let mut readings = lists.into_iter().filter_map(|list| reader.split(list));
    let only = readings.next().filter(|_| readings.next().is_none())?;
    let typed = |(name, text): (&str, &str)| (name.to_owned(), reader.typed(name, text));
    Some(only.into_iter().map(typed).collect())
}

/// The arguments end before the draft's effect if the trace has it, and else at any bracket that could be the last.
fn argument_lists<'a>(inside: &'a str, effect: &str) -> Vec<&'a str> {
    let before_own = (inside.strip_suffix(effect)).and_then(|it| it.strip_suffix(BEFORE_EFFECT));
    if let Some(list) = before_own {
        return vec![list];
    }
    let before_other = inside.match_indices(BEFORE_EFFECT);
    (before_other.map(|(end, _)| &inside[..end]))
        .chain(inside.strip_suffix(')'))
        .collect()
}

struct Reader<'a> {
    params: &'a [Param],
    stored: &'a Context,
}

impl Reader<'_> {
    fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }

    fn split<'a>(&self, mut rest: &'a str) -> Option<Arguments<'a>> {
        let (mut found, mut may_continue_text) = (Arguments::new(), false);
        loop {
            let (name, after) = rest.split_once('=')?;
            let (length, is_certain) = self.value_length(name, after)?;
            let (value, after) = after.split_at_checked(length)?;
            let is_repeated = found.iter().any(|(earlier, _)| *earlier == name);
            if is_repeated || may_continue_text && !self.is_plainly_argument(name, value) {
                return None;
            }
            found.push((name, value));
            may_continue_text = !is_certain;
            match after.strip_prefix(", ") {
                Some(next) => rest = next,
                None => return Some(found),
            }
        }
    }

    /// And whether the value is sure to end there. Nothing if it is cut short of the text that was stored for it.
    fn value_length(&self, name: &str, text: &str) -> Option<(usize, bool)> {
        let fits = |value: &&str| {
            (text.strip_prefix(*value)).is_some_and(|it| it.is_empty() || self.starts_argument(it))
        };
        let sentence = self.sentence(name);
        if let Some(value) = sentence.filter(fits) {
            return Some((value.len(), true));
        }
        if sentence.is_some_and(|it| it.strip_prefix(text).is_some_and(|it| it.starts_with(')'))) {
            return None;
        }
        let param = self.param(name);
        let listed = param.iter().flat_map(|param| &param.values);
        if let Some(length) = listed.map(String::as_str).filter(fits).map(str::len).max() {
            return Some((length, true));
        }
        let mut commas = text.match_indices(", ").map(|(at, _)| at);
        let length = (commas.find(|at| self.starts_argument(&text[*at..]))).unwrap_or(text.len());
        let is_free_text = param.is_some_and(|param| param.kind.is_free_text());
        let value = &text[..length];
        let is_word = literal(value).is_some() || param.is_some_and(|it| is_stored_form(it, value));
        Some((length, !is_free_text && is_word))
    }

    /// Whether `text` starts with `, NAME=`.
    fn starts_argument(&self, text: &str) -> bool {
        let Some(rest) = text.strip_prefix(", ") else {
            return false;
        };
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
        let after_name = rest.trim_start_matches(is_in_name);
        let is_named = |param: &Param| {
            (rest.strip_prefix(&param.name)).is_some_and(|after| after.starts_with('='))
        };
        after_name.len() < rest.len() && after_name.starts_with('=')
            || self.params.iter().any(is_named)
    }

    /// Whether `name=value` is an argument, and not more of the free text before it.
    fn is_plainly_argument(&self, name: &str, value: &str) -> bool {
        let is_repeated = self.sentence(name) == Some(value)
            || has_quantity(self.stored, name) && literal(value).is_some();
        is_repeated
            || self.param(name).is_some_and(|param| match param.kind {
                Kind::Text => strip(value).is_empty(),
                Kind::Money | Kind::Percent => false,
                _ => is_stored_form(param, value),
            })
    }

    /// The call's own sentences stand before those that it inherited.
    fn sentence(&self, name: &str) -> Option<&str> {
        (self.stored.supporting_sentences.iter())
            .find_map(|sentence| sentence.strip_prefix(name)?.strip_prefix(": "))
    }

    fn typed(&self, name: &str, text: &str) -> Json {
        let is_text = match self.param(name) {
            Some(param) => !(param.kind.is_numeric() || param.kind == Kind::Boolean),
            None => false,
        };
        let was_text = self.sentence(name) == Some(text);
        (literal(text).filter(|_| !is_text && !was_text)).unwrap_or_else(|| text.into())
    }
}

/// The number or boolean that Python prints like this.
fn literal(text: &str) -> Option<Json> {
    match text {
        "True" => Some(true.into()),
        "False" => Some(false.into()),
        _ => text.parse().ok().map(Json::Number),
    }
}

/// Whether the server could have written `text` for an argument of this param.
fn is_stored_form(param: &Param, text: &str) -> bool {
    let mut written = String::new();
    if let Ok(coerced) = param.read(&text.into()) {
        coerced.write(&mut written);
    }
    written == text
}

pub fn has_quantity(stored: &Context, name: &str) -> bool {
    let mut pieces = stored
        .quantitative_data
        .iter()
        .flat_map(|it| it.split("; "));
    pieces.any(|piece| piece.rsplit_once(' ').is_some_and(|(own, _)| own == name))
}
