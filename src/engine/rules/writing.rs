//! Writes names and texts into rule text, so that the server reads back exactly what was meant.

use crate::engine::value::text::{is_space, strip};

/// A Python literal for exactly this text.
pub fn literal(text: &str) -> String {
    // The server also searches rule text by pattern, which knows no `\"` and finds `sim(` inside quotes.
    let may_look_like_a_call = text.contains("sim");
    let written = |character: char| match character {
        '\\' => r"\\".into(),
        '"' => escape(character),
        '(' if may_look_like_a_call => escape(character),
        _ if is_unwritable(character) => escape(character),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(written).collect::<String>())
}

/// The nearest name that a header can hold. A header has no escapes, and one without a name is no header.
pub fn rule_name(name: &str) -> String {
    let name = name.replace('"', "'").replace(is_unwritable, " ");
    Some(strip(&name))
        .filter(|name| !name.is_empty())
        .unwrap_or("rule")
        .into()
}

/// The expression with each line break or control character inside its quotes as an escape.
pub fn with_escapes(expression: &str) -> String {
    let mut out = String::new();
    let mut open_quote = None;
    let mut is_escaped = false;
    for character in expression.chars() {
        match open_quote {
            Some(_) if is_unwritable(character) => out += &escape(character),
            _ => out.push(character),
        }
        match open_quote {
            None if matches!(character, '"' | '\'') => open_quote = Some(character),
            Some(quote) if quote == character && !is_escaped => open_quote = None,
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    out
}

fn is_unwritable(character: char) -> bool {
    character.is_control() || is_space(character) && character != ' '
}

/// Every character that needs one lies in the basic plane.
fn escape(character: char) -> String {
    match u32::from(character) {
        code @ ..0x100 => format!("\\x{code:02x}"),
        code => format!("\\u{code:04x}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::engine::sandbox::Call;
    use crate::engine::workspace::policy::append_rule;
    use crate::testing::{call, policy, run};

    /// The reason with which a rule of this name, that bans `quoted`, rejects a call on `object`.
    fn rejection(name: &str, quoted: &str, object: &str) -> Option<String> {
        let empty = policy(json!([]), "");
        let (condition, then) = (format!("tgt == {quoted}"), format!("reject({quoted})"));
        let edit = append_rule(empty.policy.as_ref().unwrap(), name, &[condition], &then);
        let workspace = empty.recompile(&empty.documents.edited(&[edit]));
        assert_eq!(workspace.problems().count(), 0);
        let call = Call {
            object_ref: object.into(),
            ..call("Act", json!({}))
        };
        let (_, reason) = run(&workspace, &call).audit()?.cause?;
        Some(reason.to_string())
    }

    #[test]
    fn a_raw_line_break_inside_quotes_does_not_end_the_rule() {
        let text = "a\nend\u{7}";
        assert_eq!(
            rejection("ban", &format!("'{text}'"), text).as_deref(),
            Some(text)
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn a_rule_about_any_text_fires(text in r#"(sim\(a, |end|'X'|[a"'\\ #{\x00\x07\x1c\n\r\t\u{85}\u{a0}\u{2028}é]){0,8}"#) {
            prop_assert_eq!(rejection(&text, &literal(&text), &text), Some(text));
        }
    }
}
