//! A search of `decision_trace` for the actor's or the object's name: `"submitter=" + src + "," in decision_trace`.
//!
//! It is kept as a literal with a mark in place of the name. So free text can pose as it, like any other literal.

use crate::condition::Subject;
use crate::engine::coerce::Param;
use crate::engine::workspace::Action;

/// Characters that Unicode never assigns.
pub const ACTOR_MARK: &str = "\u{fdd1}";
pub const OBJECT_MARK: &str = "\u{fdd2}";

pub struct Echo<'a> {
    before: &'a str,
    pub mark: &'static str,
    after: &'a str,
    pub name: Subject,
}

impl<'a> Echo<'a> {
    pub fn of(literal: &'a str) -> Option<Self> {
        let with = |(mark, name): (&'static str, Subject)| {
            let (before, after) = literal.split_once(mark)?;
            Some(Self {
                before,
                mark,
                after,
                name,
            })
        };
        let marks = [(ACTOR_MARK, Subject::Actor), (OBJECT_MARK, Subject::Object)];
        marks.into_iter().find_map(with)
    }

    /// The free-text param whose whole value the name would be, if nothing else in the action looks like it.
    pub fn param<'p>(&self, action: &'p Action) -> Option<&'p Param> {
        let starts_value = |param: &&Param| {
            let ends_so = |opener: &&str| format!("{opener}{}=", param.name).ends_with(self.before);
            ["(", ", "].iter().any(ends_so)
        };
        let mut params = action.params.iter().filter(starts_value);
        let param = params.next().filter(|_| params.next().is_none())?;
        let values = action.params.iter().flat_map(|param| &param.values);
        let mut fixed = values.chain([&action.name, &action.effect]);
        let is_plain = !fixed.any(|text| text.contains(self.before))
            && !action.params.iter().any(|it| it.name.contains('='));
        let next_name = self
            .after
            .strip_prefix(", ")
            .and_then(|it| it.strip_suffix('='));
        let ends_value =
            [",", ", ", ")"].contains(&self.after) || next_name.is_some_and(|it| !it.contains('='));
        (is_plain && ends_value && param.kind.is_free_text()).then_some(param)
    }
}

/// The text with the call's own names in place of the marks.
pub fn with_names(text: &str, actor: &str, object: &str) -> String {
    text.replace(ACTOR_MARK, actor).replace(OBJECT_MARK, object)
}
