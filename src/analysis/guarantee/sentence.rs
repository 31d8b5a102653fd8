//! A guarantee as a sentence, which is also the name of one that nobody named.

use super::Guarantee;
use crate::condition::{Pattern, Vocabulary};
use crate::engine::rules::Outcome;
use crate::engine::workspace::Workspace;
use crate::words::list_of;

/// "IssueRefund where amount is over $50,000".
fn calls_words(pattern: &Pattern, workspace: &Workspace) -> String {
    let actions = pattern
        .actions
        .as_ref()
        .map_or("call".into(), |names| list_of(names, "or"));
    let by = if pattern.same_actor {
        " by the same actor"
    } else {
        ""
    };
    match Vocabulary::of(workspace, pattern.actions.as_deref()).words(&pattern.when) {
        when if when.is_empty() => format!("{actions}{by}"),
        when => format!("{actions}{by} where {when}"),
    }
}

/// What a call must never do, to follow "No call".
pub fn never_words(never: &[Outcome]) -> &'static str {
    match [Outcome::Pass, Outcome::Flag, Outcome::Reject].map(|outcome| never.contains(&outcome)) {
        [true, true, false] => "goes through",
        [true, false, false] => "passes without review",
        [false, true, false] => "is flagged",
        [false, false, true] => "is rejected",
        [false, true, true] => "is flagged or rejected",
        [true, false, true] => "passes without review or is rejected",
        _ => "reaches the rules",
    }
}

impl Guarantee {
    /// "No IssueRefund where amount is over $50,000 goes through."
    pub fn sentence(&self, workspace: &Workspace) -> String {
        let earlier = |pattern: &Pattern| format!("an earlier {}", calls_words(pattern, workspace));
        let after = self
            .after
            .as_ref()
            .map(|it| format!(" on an object that has had {}", earlier(it)));
        let unless = self
            .unless_after
            .as_ref()
            .map(|it| format!(", unless the object has had {}", earlier(it)));
        let calls = calls_words(&self.calls, workspace);
        let never = never_words(&self.never);
        format!(
            "No {calls} {never}{}{}.",
            after.unwrap_or_default(),
            unless.unwrap_or_default()
        )
    }
}
