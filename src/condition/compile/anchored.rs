//! That an argument is *not* some text, where free text could fake the text that a search would look for.
//!
//! Only the start of the trace is beyond the caller's reach, so the param must be the first. Its own value could still
//! run on as if the next argument began, and then the real next argument gives that away by appearing a second time.

use super::{Compiled, Compiler, Need, Obstacle, Test};
use crate::engine::coerce::Param;
use crate::engine::rules::writing::literal;

/// A longer name is taken to differ from any argument.
const LONGEST_NAME: usize = 200;

impl Compiler<'_> {
    /// All of the trace before the value.
    fn lead(&self, param: &Param) -> Result<String, Obstacle> {
        match self.action.params.first() {
            Some(first) if first.name == param.name => {
                Ok(format!("{}{}=", self.trace.head(), param.name))
            }
            _ => Err(Obstacle::Needs(Need::ComeFirst(param.name.clone()))),
        }
    }

    /// What is sure to follow the first param's value. None if it is the only param.
    fn follower(&self, param: &Param) -> Result<Option<String>, Obstacle> {
        match self.action.params.get(1) {
            None => Ok(None),
            Some(next) if next.required => Ok(Some(format!(", {}=", next.name))),
            Some(_) => Err(Obstacle::Needs(Need::RequiredAfter(param.name.clone()))),
        }
    }

    pub(super) fn does_not_start(&self, param: &Param, start: &str) -> Compiled {
        Ok(starts_otherwise(&(self.lead(param)? + start)))
    }

    pub(super) fn is_not(&self, param: &Param, value: &str) -> Compiled {
        let known = self.lead(param)? + value;
        if !param.kind.is_free_text() {
            let closers = self.trace.short_closers(param).into_iter();
            return Ok(Test::all(
                closers.map(|it| starts_otherwise(&format!("{known}{it}"))),
            ));
        }
        let Some(follower) = self.follower(param)? else {
            let whole = literal(&(known + &self.trace.tail()));
            return Ok(Test::Plain(format!("decision_trace != {whole}")));
        };
        let known = known + &follower;
        let rest = format!("decision_trace[{}:]", known.chars().count());
        Ok(Test::any([
            starts_otherwise(&known),
            Test::search(&follower, true, &rest),
        ]))
    }

    /// That a free text is not the actor's or the object's name, whose length no rule can know.
    pub(super) fn differs(&self, param: &Param, fact: &str) -> Compiled {
        let lead = self.lead(param)?;
        let Some(follower) = self.follower(param)? else {
            let [lead, tail] = [lead, self.trace.tail()].map(|text| literal(&text));
            let test = format!("decision_trace != {lead} + {fact} + {tail}");
            return Ok(Test::Plain(test));
        };
        let whole = format!("{} + {fact} + {}", literal(&lead), literal(&follower));
        let after_head = format!("decision_trace[{}:]", self.trace.head().chars().count());
        // The padding is shorter by the name's length, which brings the end of the name to a known place.
        let padding = format!("({fact} + \" \" * {LONGEST_NAME})[-{LONGEST_NAME}:{LONGEST_NAME}]");
        let past_name = LONGEST_NAME + lead.chars().count() + 1;
        let after_name = format!("({padding} + decision_trace)[{past_name}:]");
        Ok(Test::any([
            Test::Plain(format!("{whole} not in decision_trace")),
            Test::search(&format!("({}=", param.name), true, &after_head),
            Test::search(&follower, true, &after_name),
        ]))
    }
}

fn starts_otherwise(start: &str) -> Test {
    let length = start.chars().count();
    Test::Plain(format!("decision_trace[:{length}] != {}", literal(start)))
}
