//! The words for a rule that is skipped or does nothing, and for its repair.

use super::{Also, Words, say};
use crate::analysis::findings::reading::broken_rules::BrokenRule;
use crate::analysis::findings::reading::repair::{Mended, Mistake};

pub fn words(rule: &str, slip: &BrokenRule) -> Words {
    match slip {
        BrokenRule::Unpredictable(fault) => say(format!("Rule '{rule}': {fault}.")),
        BrokenRule::Skipped(fault, mended) => with_repair(
            say(format!(
                "The server saves rule '{rule}' and then skips it: {fault}."
            )),
            mended,
        ),
        BrokenRule::DoesNothing(mended) => with_repair(
            say(format!(
                "Rule '{rule}' does nothing: no line under `then` calls reject, flag or notify."
            )),
            mended,
        ),
    }
}

pub fn with_repair(words: Words, mended: &Option<Mended>) -> Words {
    let Some(mended) = mended else {
        return words;
    };
    let label = match (mended.places, mended.mistake) {
        (1, Mistake::CommentAsVerb) => "Remove it".into(),
        (1, Mistake::SpecialSpace) => "Use a plain space".into(),
        (1, _) => format!("Change {} to {}", mended.written, mended.replacement),
        (places, _) => format!("Mend {places} places"),
    };
    words.advise(advice(mended.mistake)).offer(label)
}

fn advice(mistake: Mistake) -> &'static str {
    match mistake {
        Mistake::CommentAsVerb => "A line that is only a comment cannot stand under `then`.",
        Mistake::QuotedNumber => "A number takes no quotes.",
        Mistake::PercentSign => "Percentages are fractions: 15% is 0.15.",
        Mistake::FormattedAmount => "Write amounts in plain digits.",
        Mistake::ForeignOperator => "Rules are written in Python.",
        Mistake::SpecialSpace => "This is a special space, as pasted from a document.",
        Mistake::SingleEquals => "`==` compares; a single `=` does not.",
        Mistake::UncalledVerb => "A verb acts only when it is called, with brackets.",
        Mistake::WrongCase => "Capitals matter.",
        Mistake::UnknownVerb => "The verbs are reject, flag and notify.",
        Mistake::BareReason => "A verb's reason goes in brackets.",
    }
}
