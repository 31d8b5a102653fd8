//! The rules document, and the reasons for which a server refuses rule text.

use super::catalog::Catalog;
use super::fields::{Field, Fields};
use crate::document::{DocKind, Edit};
use crate::engine::coerce::Kind;
use crate::engine::diagnostic::{Code, Finding};
use crate::engine::rules::outline::Beside;
use crate::engine::rules::similarity::{Concept, clean_up};
use crate::engine::rules::writing::{literal, rule_name, with_escapes};
use crate::engine::rules::{FUNCTIONS, Fact, Fault, Line, Policy, Rule, Span};
use crate::words::{closest, unused_name};

const WORDS: [&str; 8] = ["and", "or", "not", "in", "is", "true", "false", "none"];

pub fn compile(fields: &Fields, earlier: Option<&Policy>) -> Policy {
    let concept = |(name, phrases): (&str, Field)| Concept {
        name: Concept::key(name).into(),
        phrases: phrases
            .texts()
            .iter()
            .map(|phrase| clean_up(phrase))
            .filter(|phrase| !phrase.is_empty())
            .collect(),
    };
    let text = fields
        .required_or_offer("dsl", "rules document", Some(""))
        .text();
    let concepts = fields
        .optional("concepts")
        .entries()
        .into_iter()
        .map(concept);
    let earlier = earlier.map_or(&[][..], |it| &it.rules);
    let mut policy = Policy::revised(text.unwrap_or_default(), concepts.collect(), earlier);
    policy.enabled = fields.optional("enabled").parsed_switch().unwrap_or(true);
    if let Some(model_id) = fields.nullable("model_id").filled_text() {
        policy.model_id = model_id.into();
    }
    policy
}

pub fn rewrite(policy: &Policy, span: &Span, replacement: &str) -> [Edit; 1] {
    [Edit::set(
        DocKind::Rules.key("dsl"),
        policy.replacing(span, replacement),
    )]
}

/// Puts text that stands beside `when` or `then` on a line of its own.
pub fn move_to_next_line(policy: &Policy, span: &Span) -> [Edit; 1] {
    let text = policy.text[span.clone()]
        .trim_start_matches(':')
        .trim_start();
    let newline = if policy.text.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    rewrite(
        policy,
        &(policy.text[..span.start].trim_end().len()..span.end),
        &format!("{newline}    {text}"),
    )
}

pub fn refusals(policy: &Policy, catalog: &Catalog) -> Vec<Finding> {
    let refusal =
        |span: &Span, message: String| Finding::in_rule_text(Code::Refused, span.clone(), message);
    let second_then = |span| {
        refusal(
            span,
            "A second `then` needs an `end` or a rule header before it".into(),
        )
    };
    let mut found: Vec<Finding> = policy.repeated_thens.iter().map(second_then).collect();
    let mut names = std::collections::HashSet::new();
    for rule in &policy.rules {
        if !names.insert(&rule.name) {
            let rename = rewrite(policy, &rule.name_span, &free_name(policy, &rule.name));
            found.push(
                refusal(
                    &rule.name_span,
                    format!("Two rules are named '{}'", rule.name),
                )
                .fix("Rename this one", rename),
            );
        }
        if rule.condition.text.is_empty() {
            found.push(empty_condition(policy, rule));
        }
        for line in rule.lines() {
            if let Err(Fault::OverLimit(why, span)) = line.parsed.as_ref().map_err(AsRef::as_ref) {
                found.push(refusal(
                    &line.locate(span),
                    format!("Gatewright cannot read rule '{}': {why}", rule.name),
                ));
            }
            found.extend(
                line.concept_uses()
                    .iter()
                    .filter_map(|used| unknown_concept(policy, line, &used.name)),
            );
        }
        let words = words_to_tell(&rule.condition.text);
        found.extend(words.map(|word| unknown_word(policy, catalog, rule, word)));
    }
    found
}

fn empty_condition(policy: &Policy, rule: &Rule) -> Finding {
    let message = format!("Rule '{}' has no condition", rule.name);
    let is_meant = |(beside, span): &&(Beside, Span)| {
        *beside == Beside::When
            && rule.whole.contains(&span.start)
            && &policy.text[span.clone()] != ":"
    };
    match policy.dropped.iter().find(is_meant) {
        Some((_, span)) => Finding::in_rule_text(Code::Refused, span.clone(), message)
            .help("The server drops text that stands beside `when`.")
            .fix("Move it to the next line", move_to_next_line(policy, span)),
        None => Finding::in_rule_text(Code::Refused, rule.name_span.clone(), message)
            .help("Write one on the line below `when`."),
    }
}

fn unknown_concept(policy: &Policy, line: &Line, span: &Span) -> Option<Finding> {
    let name = Some(&line.text[span.clone()]).filter(|name| policy.concept(name).is_none())?;
    let problem = Finding::in_rule_text(
        Code::Refused,
        line.locate(span),
        format!("There is no concept {name}"),
    );
    // The server finds a concept's name by pattern, so one that needs an escape cannot be written.
    let writable = policy
        .concepts
        .iter()
        .map(|concept| &*concept.name)
        .filter(|name| !name.contains(|c: char| matches!(c, '"' | '\'' | '\\') || c.is_control()));
    Some(match closest(name, writable) {
        Some(meant) => problem.fix(
            format!("Change to {meant}"),
            rewrite(policy, &line.locate(span), meant),
        ),
        None => {
            let define = Edit::set(
                DocKind::Rules.key("concepts").entry(&Concept::key(name)),
                vec![clean_up(name).to_lowercase()],
            );
            problem.fix("Define it", [define])
        }
    })
}

/// The server checks words by pattern, after blanking whatever lies between two like quotes.
fn unknown_words(condition: &str) -> impl Iterator<Item = Span> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at
                + condition[at..]
                    .find(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '"' | '\''))?;
            let rest = &condition[start..];
            if let Some(quote) = rest.chars().next().filter(|c| matches!(c, '"' | '\'')) {
                at = start + rest[1..].find(quote).map_or(1, |length| length + 2);
                continue;
            }
            at = start
                + rest
                    .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                    .unwrap_or(rest.len());
            let word = &condition[start..at];
            if Fact::named(word).is_none()
                && !WORDS
                    .iter()
                    .chain(&FUNCTIONS)
                    .any(|known| word.eq_ignore_ascii_case(known))
            {
                return Some(start..at);
            }
        }
    })
}

/// The words in a comment or in curly quotes are all one mistake.
fn words_to_tell(condition: &str) -> impl Iterator<Item = Span> {
    const MOST: usize = 10;
    let prose = condition.find(['#', '“', '‘']).unwrap_or(condition.len());
    let mut is_told = false;
    let words = unknown_words(condition).take(MOST);
    words.take_while(move |word| !std::mem::replace(&mut is_told, word.start > prose))
}

fn unknown_word(policy: &Policy, catalog: &Catalog, rule: &Rule, span: Span) -> Finding {
    let line = &rule.condition;
    let before = &line.text[..span.start];
    let word = &line.text[span.clone()];
    let after = &line.text[span.end..];
    let message = format!(
        "Rule '{}' names `{word}`, which rules cannot see",
        rule.name
    );
    let problem = Finding::in_rule_text(Code::Refused, line.locate(&span), message);
    let replace = |problem: Finding, span: &Span, text: &str| {
        problem.fix(
            format!("Change to {text}"),
            rewrite(policy, &line.locate(span), text),
        )
    };
    let param = catalog
        .actions
        .values()
        .find_map(|action| action.param(word));
    let number = before
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
        .len()..span.end;
    let is_in_number = before.ends_with(|c: char| c.is_ascii_digit());
    match (param.map(|param| param.kind), closest(word, Fact::ALL.map(Fact::name))) {
        _ if is_in_number => {
            let problem = problem.help("Write numbers in plain digits.");
            let written = &line.text[number.clone()];
            match crate::engine::value::text::parse_float(written).or(Kind::Money.read_limit(written)) {
                Some(value) if value.abs() < 1e21 => replace(problem, &number, &value.to_string()),
                _ => problem,
            }
        }
        _ if before.contains('#') => problem.help("A condition cannot hold a comment. Put it above the rule."),
        _ if before.contains(['“', '‘']) => {
            let whole = line.whole();
            let straight = policy.text[whole.clone()].replace(['“', '”'], "\"").replace(['‘', '’'], "'");
            problem.help("Curly quotes do not make text.").fix("Use straight quotes", rewrite(policy, &whole, &straight))
        }
        _ if before.ends_with('.') || after.starts_with('(') => {
            problem.help("A condition has no methods, and no functions but sim and similar. Use `in`, `==` or a slice.")
        }
        (Some(Kind::Money), _) => replace(problem.help("Rules see the first money argument as `amount`."), &span, "amount"),
        (Some(Kind::Percent), _) => replace(problem.help("Rules see the first percent argument as `percent`."), &span, "percent"),
        (Some(_), _) => problem.help(format!(
            "Rules see arguments only as text: write \"{word}=VALUE\" in decision_trace. To compare a number, make the param money or percent."
        )),
        _ if word.eq_ignore_ascii_case("role") => problem.help(
            "The server does not show rules the caller's role. Make one action for each tier, and grant each to its role: New rule, Limits by role does that.",
        ),
        _ if word.eq_ignore_ascii_case("actor") => replace(problem, &span, "src"),
        (_, Some(fact)) => replace(problem, &span, fact),
        _ if before.trim_end().ends_with(['=', ',', '[']) => replace(problem.help("Text needs quotes."), &span, &literal(word)),
        _ => problem.help(format!("The facts are {}.", Fact::ALL.map(Fact::name).join(", "))),
    }
}

fn free_name(policy: &Policy, stem: &str) -> String {
    unused_name(stem, " ", |name| {
        policy.rules.iter().any(|rule| *rule.name == *name)
    })
}

/// Adds a rule at the end of the text, under a name that no other has.
/// Write the texts in `condition` and `then` with `writing::literal`.
pub fn append_rule(policy: &Policy, name: &str, condition: &[impl AsRef<str>], then: &str) -> Edit {
    let name = free_name(policy, &rule_name(name));
    let condition: Vec<String> = condition
        .iter()
        .map(|line| with_escapes(line.as_ref()))
        .collect();
    let then = with_escapes(then);
    let mut rule = format!(
        "rule \"{name}\"\nwhen\n    {}\nthen\n    {then}\nend\n",
        condition.join("\n    ")
    );
    let before = policy.text.trim_end();
    if !before.is_empty() {
        rule.insert_str(0, "\n\n");
    }
    let rule = if policy.text.contains("\r\n") {
        rule.replace('\n', "\r\n")
    } else {
        rule
    };
    Edit::set(DocKind::Rules.key("dsl"), format!("{before}{rule}"))
}
