//! The texts that show one argument in `decision_trace`: "Executed action Name(a=1, b=x) — effect".

use std::collections::HashMap;

use super::Why;
use crate::engine::coerce::{Kind, Param};
use crate::engine::value::Value;
use crate::engine::workspace::Action;

/// More ways than this to show that an argument was left out make a rule hard to read.
const MOST_GAPS: usize = 12;

pub struct Trace<'a> {
    action: &'a Action,
    /// For each param, the shortest texts that its value follows and that nothing else holds.
    starts: HashMap<&'a str, Vec<String>>,
}

/// Every value of an enum or a boolean, with its text in the trace.
pub fn finite_values(param: &Param) -> Option<Vec<(Value, &str)>> {
    let listed = param.values.iter().map(String::as_str);
    match param.kind {
        Kind::Enum => Some(listed.map(|it| (Value::text(it), it)).collect()),
        Kind::Boolean => Some(vec![
            (Value::Bool(true), "True"),
            (Value::Bool(false), "False"),
        ]),
        _ => None,
    }
}

impl<'a> Trace<'a> {
    pub fn of(action: &'a Action) -> Self {
        let mut trace = Self {
            action,
            starts: HashMap::new(),
        };
        for param in &action.params {
            let bare = format!("{}=", param.name);
            let opened = trace.openers(param).map(|it| format!("{it}{bare}"));
            let is_unique = |starts: &Vec<String>| {
                (starts.iter()).all(|start| !trace.shows_elsewhere(start, param))
            };
            let choices = [vec![bare.clone()], opened.collect()];
            if let Some(starts) = choices.into_iter().find(is_unique) {
                trace.starts.insert(&param.name, starts);
            }
        }
        trace
    }

    /// Whether the text can stand anywhere but at the start of this param's argument, free text apart.
    pub fn shows_elsewhere(&self, text: &str, own: &Param) -> bool {
        let in_param = |param: &Param| {
            let name = &param.name;
            let in_name = |opener: &str| format!("{opener}{name}=").contains(text);
            let values = finite_values(param).unwrap_or_default();
            *name != own.name && self.openers(param).any(in_name)
                || values.iter().any(|(_, value)| value.contains(text))
        };
        self.head().contains(text)
            || self.tail().contains(text)
            || self.action.params.iter().any(in_param)
    }

    /// What comes before the first argument.
    pub fn head(&self) -> String {
        format!("Executed action {}(", self.action.name)
    }

    /// What comes after the last one.
    pub fn tail(&self) -> String {
        match self.action.effect.as_str() {
            "" => ")".into(),
            effect => format!(") — {effect}"),
        }
    }

    pub fn starts(&self, param: &Param) -> Result<&[String], Why> {
        let starts = self.starts.get(param.name.as_str()).map(Vec::as_slice);
        starts.ok_or_else(|| Why::Confusable(param.name.clone()))
    }

    fn around(&self, param: &Param) -> (&'a [Param], &'a [Param]) {
        let params = &self.action.params;
        match params.iter().position(|it| it.name == param.name) {
            Some(at) => (&params[..at], &params[at + 1..]),
            None => (&[], &[]),
        }
    }

    fn openers(&self, param: &Param) -> impl Iterator<Item = &'static str> + use<> {
        let before = self.around(param).0;
        let can_be_first = before.iter().all(|it| !it.required);
        let openers = [("(", can_be_first), (", ", !before.is_empty())];
        (openers.into_iter()).filter_map(|(opener, is_possible)| is_possible.then_some(opener))
    }

    /// What can follow its value: the name of each param that can be next, or the bracket.
    pub fn closers(&self, param: &Param) -> Vec<String> {
        let mut closers = Vec::new();
        for next in self.around(param).1 {
            closers.push(format!(", {}=", next.name));
            if next.required {
                return closers;
            }
        }
        closers.push(")".into());
        closers
    }

    /// The comma and the bracket alone, which are enough after a value that holds neither.
    pub fn short_closers(&self, param: &Param) -> Vec<String> {
        let mut closers = self.closers(param);
        closers.iter_mut().for_each(|closer| closer.truncate(1));
        closers.dedup();
        closers
    }

    /// Texts of which the trace holds one when the argument is printed as `value`, and none for another ordinary value.
    pub fn marks(&self, param: &Param, value: &str) -> Result<Vec<String>, Why> {
        let closers = match param.kind {
            Kind::String | Kind::Text => self.closers(param),
            Kind::Integer | Kind::Float => self.short_closers(param),
            Kind::Enum => self.enum_closers(param, value)?,
            _ => vec![String::new()],
        };
        let marks = |start: &String| {
            let mark = format!("{start}{value}");
            closers.iter().map(move |closer| format!("{mark}{closer}"))
        };
        Ok(self.starts(param)?.iter().flat_map(marks).collect())
    }

    /// As little as tells the value from the longer ones that start with it.
    fn enum_closers(&self, param: &Param, value: &str) -> Result<Vec<String>, Why> {
        let full = self.closers(param);
        let is_enough = |closers: &Vec<String>| {
            let is_like = |other: &String| {
                let can_match = |own: &String, theirs: &String| {
                    let (own, theirs) = (format!("{value}{own}"), format!("{other}{theirs}"));
                    theirs.starts_with(&own) || own.starts_with(&theirs)
                };
                (other.starts_with(value) || value.starts_with(other.as_str()))
                    && (closers.iter()).any(|own| full.iter().any(|it| can_match(own, it)))
            };
            !param.values.iter().filter(|it| *it != value).any(is_like)
        };
        let choices = [vec![String::new()], self.short_closers(param), full.clone()];
        (choices.into_iter().find(is_enough)).ok_or_else(|| Why::Confusable(param.name.clone()))
    }

    /// Texts that show its neighbours side by side, and whether there may be no arguments at all.
    /// None if what comes before it cannot be listed.
    pub fn gaps(&self, param: &Param) -> Option<(Vec<String>, bool)> {
        let (before, closers) = (self.around(param).0, self.closers(param));
        let mut gaps = Vec::new();
        for earlier in before.iter().rev() {
            for (_, value) in finite_values(earlier)? {
                for start in self.starts(earlier).ok()? {
                    gaps.extend(closers.iter().map(|next| format!("{start}{value}{next}")));
                }
            }
            if gaps.len() > MOST_GAPS {
                return None;
            }
            if earlier.required {
                return Some((gaps, false));
            }
        }
        let names = closers.iter().filter_map(|next| next.strip_prefix(", "));
        gaps.extend(names.map(|name| format!("{}({name}", self.action.name)));
        Some((gaps, closers.iter().any(|next| next == ")")))
    }

    /// Whether free text in any other param could pose as this one.
    pub fn can_be_faked(&self, param: &Param) -> bool {
        let can_pose = |other: &Param| other.kind.is_free_text() && other.name != param.name;
        self.action.params.iter().any(can_pose)
    }
}
