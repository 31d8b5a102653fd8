//! `text-ignored`: rule text that looks meant, and that the server reads past.

use super::repair::{mend, with_repair};
use super::rule_reader::{RuleReader, splice};
use crate::analysis::findings::Finding;
use crate::document::Edit;
use crate::engine::diagnostic::Code;
use crate::engine::rules::lexer::{Token, tokens};
use crate::engine::rules::outline::{Beside, after_keyword};
use crate::engine::rules::{FUNCTIONS, Fact, Line, Policy, Rule, Span};
use crate::engine::workspace::policy::move_to_next_line;

#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
enum Why {
    BesideWhen,
    BesideThen,
    BesideHeader,
    BesideEnd,
    MalformedHeader {
        meant: String,
    },
    /// The header is a comment, and the rest of its rule is not.
    CommentedHeader,
    /// `/*`, or the like, before a rule.
    BlockComment,
    /// `enabled false`, or the like.
    Switch,
    StrayCondition,
    StrayVerb,
    StrayPriority,
    /// A leading `NAME =`.
    Assignment,
    AfterSemicolon,
    /// The lines of a condition are joined, so a comment on one hides the rest.
    AfterComment,
}

impl Why {
    /// `rule` is the one that the text stands in, or under.
    fn headline(&self, text: &str, rule: Option<&str>) -> String {
        let name = rule.unwrap_or_default();
        let since = |cause: &str| format!("The server drops `{text}`, since it {cause}.");
        let follows = |mark: &str| {
            format!("The server drops `{text}` from rule '{name}', since it follows {mark}.")
        };
        match self {
            Self::BesideWhen => since("stands beside `when`"),
            Self::BesideThen => since("stands beside `then`"),
            Self::BesideHeader => since("follows the rule's name"),
            Self::BesideEnd => since("is on a line that starts with `end`"),
            Self::MalformedHeader { .. } => since("is not a rule header"),
            Self::CommentedHeader if rule.is_some() => format!(
                "Only the header `{text}` is a comment, so the lines below it join rule '{name}'."
            ),
            Self::CommentedHeader => {
                format!("The header `{text}` is a comment, so the server drops the lines below it.")
            }
            Self::BlockComment => {
                format!("The server drops `{text}` and still runs the rules that it encloses.")
            }
            Self::Switch => format!("The server drops `{text}`, so it switches no rule off."),
            Self::StrayCondition => since("is not under a rule's `when`"),
            Self::StrayVerb => since("is not under a rule's `then`"),
            Self::StrayPriority => since("is not `priority` and a whole number, inside a rule"),
            Self::Assignment => {
                format!("The server drops `{text}` from rule '{name}' and evaluates the rest.")
            }
            Self::AfterSemicolon => follows("a `;`"),
            Self::AfterComment => follows("a `#` in the condition"),
        }
    }

    fn help(&self) -> Option<&'static str> {
        match self {
            Self::BesideHeader => Some("Only `priority` and a whole number may follow it."),
            Self::MalformedHeader { .. } => Some(
                "A rule's name goes in straight double quotes. Without that, its lines are dropped or join the rule above.",
            ),
            Self::CommentedHeader | Self::BlockComment | Self::Switch => Some(
                "The server cannot switch one rule off. Start each of its lines with `#`, or delete it.",
            ),
            _ => None,
        }
    }

    fn fix_label(&self) -> String {
        match self {
            Self::BesideWhen | Self::BesideThen | Self::AfterSemicolon => {
                "Move it to the next line".into()
            }
            Self::MalformedHeader { meant } => format!("Change to {meant}"),
            Self::AfterComment => "Remove the comment".into(),
            _ => "Comment out every line".into(),
        }
    }
}

const BLOCK_COMMENTS: [(&str, &str); 4] = [
    ("/*", "*/"),
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    ("<!--", "-->"),
];

fn finding(policy: &Policy, span: Span, rule: Option<&Rule>, why: Why) -> Finding {
    let text = policy.text[span.clone()]
        .trim_start_matches(':')
        .trim_start();
    ignored(text, span, rule, why)
}

fn ignored(text: &str, span: Span, rule: Option<&Rule>, why: Why) -> Finding {
    let rule = rule.map(|rule| &*rule.name);
    let finding = Finding::in_rule_text(Code::TextIgnored, span, why.headline(text, rule))
        .key((&why).into(), &[rule.unwrap_or_default(), text]);
    Finding {
        help: why.help().map(str::to_owned),
        fix_words: why.fix_label(),
        ..finding
    }
}

/// Where a header may stand that the server does not take for one, so that its lines join the rule above.
pub(super) fn lost_header(finding: &Finding) -> Option<&Span> {
    match finding.key.cause.as_str() {
        "commented-header" | "malformed-header" | "block-comment" => finding.span.as_ref(),
        _ => None,
    }
}

pub(super) fn in_rule(reader: &RuleReader) -> Vec<Finding> {
    let rule = reader.rule;
    let condition = &reader.rule.condition;
    let assignment = condition.dropped.as_ref().map(|span| {
        let text = &condition.text[span.clone()];
        let finding = ignored(text, condition.locate(span), Some(rule), Why::Assignment);
        with_repair(finding, mend(reader, condition))
    });
    let cut_off = rule.lines().filter_map(|line| cut_off(reader, line));
    assignment.into_iter().chain(cut_off).collect()
}

fn cut_off(reader: &RuleReader, line: &Line) -> Option<Finding> {
    let tokens = tokens(&line.text, 0..line.text.len());
    let last_start = line.pieces.last().filter(|_| line.parsed.is_ok())?.start;
    let is_then = !std::ptr::eq(line, &reader.rule.condition);
    tokens.iter().enumerate().find_map(|(at, (token, span))| {
        let (start, why, fix) = match token {
            Token::Symbol(";") => {
                let (_, next) = tokens
                    .get(at + 1)
                    .filter(|(next, _)| *next != Token::Comment)?;
                let fix = is_then.then(|| {
                    reader.replace(
                        line,
                        &(span.start..next.start),
                        format!("{}    ", newline(reader.policy)),
                    )
                });
                (next.start, Why::AfterSemicolon, fix)
            }
            Token::Comment if line.locate(span).start < last_start => {
                let comment = rest_of_line(reader.policy, line.locate(span).start);
                (
                    span.start,
                    Why::AfterComment,
                    Some(splice(reader.policy, comment, "")),
                )
            }
            _ => return None,
        };
        let span = line.locate(&(start..line.text.len()));
        Some(ignored(&line.text[start..], span, Some(reader.rule), why).mended_by(fix))
    })
}

fn newline(policy: &Policy) -> &'static str {
    if policy.text.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    }
}

fn rest_of_line(policy: &Policy, start: usize) -> Span {
    let rest = &policy.text[start..];
    start..start + rest.find(['\r', '\n']).unwrap_or(rest.len())
}

/// What the server drops outside conditions and `then` lines.
pub(super) fn between_rules(policy: &Policy) -> Vec<Finding> {
    let mut rules: Vec<&Rule> = policy.rules.iter().collect();
    rules.sort_by_key(|rule| rule.whole.start);
    let text = RuleText { policy, rules };
    let mut found = text.commented_headers();
    let explained: Vec<Span> = (found.iter().flat_map(|finding| &finding.span))
        .map(|header| header.start..text.next_header(header.start))
        .collect();
    let mut explained_until = 0;
    for (beside, span) in &policy.dropped {
        if span.start < explained_until || explained.iter().any(|it| it.contains(&span.start)) {
            continue;
        }
        if let Some((end, is_comment)) = text.block_comment(*beside, span) {
            explained_until = end;
            let fix = text.comment_out(span.start..end);
            let finding = finding(policy, span.clone(), None, Why::BlockComment);
            found.extend((!is_comment).then(|| finding.mended_by([fix])));
        } else if let Some(finding) = text.dropped(*beside, span) {
            if lost_header(&finding).is_some() {
                explained_until = text.next_header(span.start);
            }
            found.push(finding);
        }
    }
    found
}

struct RuleText<'a> {
    policy: &'a Policy,
    /// In written order.
    rules: Vec<&'a Rule>,
}

impl RuleText<'_> {
    fn rule_above(&self, offset: usize) -> Option<&Rule> {
        let after = self
            .rules
            .partition_point(|rule| rule.whole.start <= offset);
        self.rules[..after].last().copied()
    }

    fn next_header(&self, offset: usize) -> usize {
        let after = self
            .rules
            .partition_point(|rule| rule.whole.start <= offset);
        (self.rules.get(after)).map_or(self.policy.text.len(), |rule| rule.whole.start)
    }

    /// Between a header and its condition.
    fn is_under_header(&self, offset: usize) -> bool {
        let first_piece = self
            .rule_above(offset)
            .map(|rule| rule.condition.pieces.first());
        first_piece.is_some_and(|piece| piece.is_none_or(|piece| piece.start > offset))
    }

    fn is_followed_by_rule_body(&self, line: &Span) -> bool {
        let next = self.policy.text[line.end..].trim_start();
        (["when", "priority", "description"].iter())
            .any(|keyword| after_keyword(next, keyword).is_some())
    }

    /// Comments count as `then` lines while a section is open, so an open one is ended first.
    fn comment_out(&self, span: Span) -> Edit {
        let text = &self.policy.text;
        let newline = newline(self.policy);
        let span = span.start..span.start + text[span].trim_end().len();
        let is_open = self
            .rule_above(span.start.saturating_sub(1))
            .is_some_and(|rule| {
                let is_end = |line: &str| after_keyword(line.trim_start(), "end").is_some();
                rule.whole.start < span.start
                    && !text[rule.whole.start..span.start].lines().any(is_end)
            });
        let commented = text[span.clone()]
            .split('\n')
            .map(|line| match line.trim() {
                "" => line.to_owned(),
                rest if rest.starts_with('#') => line.to_owned(),
                _ => format!("# {line}"),
            });
        let end = if is_open {
            format!("end{newline}")
        } else {
            String::new()
        };
        splice(
            self.policy,
            span,
            end + &commented.collect::<Vec<_>>().join("\n"),
        )
    }

    fn commented_headers(&self) -> Vec<Finding> {
        let mut found = Vec::new();
        let mut start = 0;
        for line in self.policy.text.split_inclusive('\n') {
            let span = start + line.len() - line.trim_start().len()..start + line.trim_end().len();
            start += line.len();
            let Some(comment) = line.trim_start().strip_prefix(['#', '/', ';', '-']) else {
                continue;
            };
            let is_header = after_keyword(
                comment.trim_start_matches(['#', '/', '-', ' ', '\t']),
                "rule",
            )
            .is_some_and(|rest| rest.trim_start().starts_with('"'));
            if is_header
                && self.is_followed_by_rule_body(&span)
                && !self.is_under_header(span.start)
            {
                let fix = self.comment_out(span.start..self.next_header(span.start));
                let above = self.rule_above(span.start);
                found
                    .push(finding(self.policy, span, above, Why::CommentedHeader).mended_by([fix]));
            }
        }
        found
    }

    /// The end of the comment that opens on this line, and whether all of it is dropped as a comment would be.
    fn block_comment(&self, beside: Beside, line: &Span) -> Option<(usize, bool)> {
        let rest = &self.policy.text[line.start..];
        let (opener, closer) = BLOCK_COMMENTS
            .into_iter()
            .find(|(opener, _)| matches!(beside, Beside::Nothing) && rest.starts_with(opener))?;
        let length = rest[opener.len()..]
            .find(closer)
            .map_or(rest.len(), |at| opener.len() + at);
        let end = rest_of_line(self.policy, line.start + length).end;
        let is_section = |line: &str| {
            ["when", "then"]
                .iter()
                .any(|word| line.trim().eq_ignore_ascii_case(word))
        };
        let runs = self.next_header(line.start) < end || rest[..length].lines().any(is_section);
        Some((end, !runs))
    }

    fn dropped(&self, beside: Beside, span: &Span) -> Option<Finding> {
        let policy = self.policy;
        let rule = self.rule_above(span.start);
        let text = policy.text[span.clone()]
            .trim_start_matches(':')
            .trim_start();
        if text.is_empty() || text.starts_with('#') || text.starts_with("//") {
            return None;
        }
        let own_rule = rule.filter(|rule| rule.whole.contains(&span.start));
        let calls_verb = (FUNCTIONS[2..].iter()).any(|verb| text.starts_with(&format!("{verb}(")));
        let is_priority =
            after_keyword(text, "priority").is_some() && text.split_whitespace().count() == 2;
        let switch_off =
            || rule.map(|rule| self.comment_out(rule.whole.start..rule.whole.end.max(span.end)));
        let (why, fix) = match beside {
            // An empty condition is a refusal, reported with those.
            Beside::When if own_rule.is_some_and(|rule| rule.condition.text.is_empty()) => {
                return None;
            }
            Beside::When => (
                Why::BesideWhen,
                move_to_next_line(policy, span).into_iter().next(),
            ),
            Beside::Then => (
                Why::BesideThen,
                move_to_next_line(policy, span).into_iter().next(),
            ),
            Beside::Header => (
                Why::BesideHeader,
                is_switch(text).then(switch_off).flatten(),
            ),
            Beside::End if text.contains('(') => (Why::BesideEnd, None),
            Beside::Nothing if is_switch(text) => {
                (Why::Switch, own_rule.and_then(|_| switch_off()))
            }
            Beside::Nothing if let Some(meant) = self.meant_header(span) => {
                let fix = splice(policy, span.clone(), &meant);
                (Why::MalformedHeader { meant }, Some(fix))
            }
            Beside::Nothing if is_condition(text) => (Why::StrayCondition, None),
            Beside::Nothing if calls_verb => (Why::StrayVerb, None),
            Beside::Nothing if is_priority => (Why::StrayPriority, None),
            _ => return None,
        };
        Some(finding(policy, span.clone(), rule, why).mended_by(fix))
    }

    /// The header that this line was meant as.
    fn meant_header(&self, span: &Span) -> Option<String> {
        let line = &self.policy.text[span.clone()];
        let opens_rule = self.is_followed_by_rule_body(span);
        let name = match after_keyword(line, "rule")
            .filter(|rest| !rest.starts_with(char::is_alphanumeric))
        {
            Some(rest) if opens_rule || rest.trim_start().starts_with(['\'', '"', '“']) => rest,
            None if opens_rule && !self.is_under_header(span.start) => {
                &line[line.find('"').unwrap_or(0)..]
            }
            _ => return None,
        };
        let (name, priority) = match name.rsplit_once(" priority ") {
            Some((name, number)) => (name, format!(" priority {number}")),
            None => (name, String::new()),
        };
        let name = name.trim_matches([' ', ':', '\'', '"', '“', '”', '‘', '’']);
        Some(format!("rule \"{name}\"{priority}"))
    }
}

/// A line that would switch a rule off in another rule language.
fn is_switch(text: &str) -> bool {
    let text = text.split('#').next().unwrap_or_default().to_lowercase();
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .collect();
    let is_off =
        |word: &str| ["disabled", "disable", "inactive", "off", "skip", "ignore"].contains(&word);
    match words[..] {
        [word] | ["status" | "state", word] | [word, "true" | "yes" | "1"] if is_off(word) => true,
        [
            "enabled" | "enable" | "active",
            "false" | "no" | "off" | "0",
        ] => true,
        _ => false,
    }
}

/// It compares a fact, as prose does not.
fn is_condition(text: &str) -> bool {
    let words: Vec<&str> = tokens(text, 0..text.len())
        .into_iter()
        .map(|(_, span)| &text[span])
        .collect();
    let is_part = |word: &&str| {
        Fact::named(word).is_some() || ["and", "or", "not", "(", "sim"].contains(word)
    };
    words.first().is_some_and(is_part)
        && words.iter().any(|word| Fact::named(word).is_some())
        && words
            .iter()
            .any(|word| ["<", "<=", ">", ">=", "==", "!="].contains(word))
}
