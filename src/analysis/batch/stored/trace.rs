//! Reads a call's arguments back from its trace, `(a=1, b=x) — effect`, in which nothing is quoted.
//!
//! The catalog that wrote the trace is not known. What settles a doubt is the stored context, which repeats each
//! text and money argument, and then the draft's params.

use serde_json::Map;

use crate::document::Json;
use crate::engine::coerce::{Kind, Param};
use crate::engine::sandbox::Context;
use crate::engine::value::text::{round_to_digits, strip};
use crate::engine::workspace::Action;

const BEFORE_EFFECT: &str = ") — ";
/// A trace with more places at which its arguments could end is given up on.
const MOST_ENDINGS: usize = 8;

struct Argument<'a> {
    name: &'a str,
    value: &'a str,
    /// A call that left it out, and had it in the free text before it, would have been stored just the same.
    may_be_text: bool,
}

#[derive(Default)]
pub struct Reading {
    pub args: Map<String, Json>,
    /// The arguments if all that can be free text is, where that is another call.
    pub fewest_args: Option<Map<String, Json>>,
}

/// Nothing if the trace has no plain reading, or more than one.
pub fn arguments(rest: &str, action: Option<&Action>, stored: &Context) -> Option<Reading> {
    let Some(inside) = rest.strip_prefix('(') else {
        return Some(Reading::default());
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
    let typed = |it: &Argument| (it.name.to_owned(), reader.typed(it.name, it.value));
    let joined = |run: &[Argument]| {
        let pieces = (run[1..].iter()).flat_map(|it| [", ", it.name, "=", it.value]);
        let text: String = [run[0].value].into_iter().chain(pieces).collect();
        (run[0].name.to_owned(), reader.typed(run[0].name, &text))
    };
    let runs = only.chunk_by(|_, next| next.may_be_text);
    Some(Reading {
        args: only.iter().map(typed).collect(),
        fewest_args: (only.iter().any(|it| it.may_be_text)).then(|| runs.map(joined).collect()),
    })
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

    fn split<'a>(&self, mut rest: &'a str) -> Option<Vec<Argument<'a>>> {
        let mut found: Vec<Argument> = Vec::new();
        let mut may_continue_text = false;
        loop {
            let (name, after) = rest.split_once('=')?;
            let (length, is_certain) = self.value_length(name, after)?;
            let (value, after) = after.split_at_checked(length)?;
            let is_repeated = found.iter().any(|earlier| earlier.name == name);
            if is_repeated || may_continue_text && !self.is_plainly_argument(name, value) {
                return None;
            }
            let follows_text = may_continue_text || found.last().is_some_and(|it| it.may_be_text);
            found.push(Argument {
                name,
                value,
                may_be_text: follows_text
                    && self.param(name).is_some_and(|param| !param.required)
                    && !self.is_confirmed(name, value),
            });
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

    /// Whether the stored context repeats this very value.
    fn is_confirmed(&self, name: &str, value: &str) -> bool {
        let is_same_number = |written: &str| {
            let (digits, scale) = match written.strip_suffix('%') {
                Some(digits) => (digits, 100.0),
                None => (written.trim_start_matches('$'), 1.0),
            };
            let number = value.parse().map(|it: f64| round_to_digits(it * scale, 6));
            number.is_ok() && number == digits.parse()
        };
        self.sentence(name) == Some(value)
            || quantity(self.stored, name).is_some_and(is_same_number)
    }

    /// Whether `name=value` reads as an argument, and not only as more of the free text before it.
    fn is_plainly_argument(&self, name: &str, value: &str) -> bool {
        self.is_confirmed(name, value)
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

/// As the context has it, such as `$500` or `15%`.
pub fn quantity<'a>(stored: &'a Context, name: &str) -> Option<&'a str> {
    let mut pieces = stored
        .quantitative_data
        .iter()
        .flat_map(|it| it.split("; "));
    pieces.find_map(|piece| Some(piece.rsplit_once(' ').filter(|(own, _)| *own == name)?.1))
}
