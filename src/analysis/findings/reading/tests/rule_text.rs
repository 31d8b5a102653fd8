//! Rule text that the server drops, skips or runs to no effect.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn cap(name: &str) -> String {
    rule(name, "amount > 5", "reject()")
}

#[test]
fn each_fault_has_a_fix_that_removes_it() {
    for (text, code) in [
        (
            rule("r", "percent > 15% AND amount > $5,000", "reject()"),
            "rule-broken",
        ),
        (rule("r", "amount > 5", "block(\"no\")"), "rule-broken"),
        (rule("r", "amount > 5", "reject"), "rule-does-nothing"),
        (
            rule("r", "src = \"Tom\" and amount > 5", "flag()"),
            "text-ignored",
        ),
        (rule("r", "amount > 5", "flag(); reject()"), "text-ignored"),
        (
            rule("r", "amount > 5 # 1\nand amount < 9", "flag()"),
            "text-ignored",
        ),
        (cap("r").replace("then\n", "then"), "text-ignored"),
        (cap("r").replace("rule ", "rules "), "text-ignored"),
        (cap("a") + &cap("b").replace('"', "'"), "text-ignored"),
    ] {
        mended(&under(&text), code);
    }
    let stray = cap("r").replace("when", "amount < 9 and\nwhen");
    assert_eq!(codes(&under(&stray)), ["text-ignored"]);
}

#[test]
fn a_rule_that_only_looks_switched_off_is_switched_off_by_the_fix() {
    let switched = |line: &str| cap("off").replace("when", &format!("{line}\nwhen"));
    for off in [
        switched("enabled false"),
        switched("Enabled: False # for now"),
        switched("active = 0"),
        switched("disabled"),
        cap("off").replace("\nwhen", " disabled\nwhen"),
        format!("/*\n{}*/\n", cap("off")),
        format!("/* not yet\n{}{} */\n", cap("off"), cap("too").trim_end()),
        format!("/* {}*/\n", cap("off")),
        format!("\"\"\"\n{}\"\"\"\n", cap("off")),
        format!("# {}", cap("off")),
        format!("  //{}", cap("off")),
    ] {
        for text in [
            off.clone() + &cap("on"),
            (cap("on") + &off).replace('\n', "\r\n"),
        ] {
            let policy = mended(&under(&text), "text-ignored").policy.unwrap();
            let [rule] = &policy.rules[..] else {
                panic!("{}", policy.text)
            };
            assert_eq!((&*rule.name, &*rule.condition.text), ("on", "amount > 5"));
        }
    }
}

#[test]
fn a_commented_header_is_blamed_on_its_own_line() {
    let text = format!("{}# {}", cap("a"), cap("b"));
    let span = findings(&under(&text))[0].span.clone().unwrap();
    assert_eq!(&text[span], "# rule \"b\"");
}

#[test]
fn comments_and_prose_raise_nothing() {
    for text in [
        cap("r").replace("when", "amount caps go here\nenabled true\nwhen"),
        cap("r").replace("when", "# rule \"its old name\"\nwhen"),
        rule("r", "amount > 5", "flag(); # done"),
        format!("/* Caps.\n   amount > 5 is the limit */\n{}", cap("r")),
        format!("# {}\n{}", cap("old").replace('\n', "\n# "), cap("r")),
    ] {
        assert_eq!(codes(&under(&text)), [""; 0], "{text}");
    }
}

#[test]
fn an_edit_to_the_catalog_is_followed_in_rules_that_were_sound() {
    let before = rejecting("relation_type == \"PAID\"");
    let keyword = DocKind::Actions
        .key("actions")
        .index(0)
        .key("relation_type");
    let now = edited(&before, &[Edit::set(keyword, "Paid")]);
    let mut lints = RuleLints::of(&before);
    lints.follow(&before, &now);
    assert_eq!(lints.in_rule_text()[0].code, Code::UnknownValue);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn following_edits_finds_what_a_fresh_reading_does(
        edits in prop::collection::vec((
            any::<prop::sample::Index>(),
            0..3_usize,
            prop::sample::select(&["", "%", "\n", "\"", "1", "€", "\nend\n", "\n# ", "\n/*\n", " or 1", "="][..]),
        ), 12)
    ) {
        let told = |lints: &RuleLints| -> Vec<_> {
            lints.in_rule_text().iter().map(|it| (it.message(), it.span.clone())).collect()
        };
        let mut before = sample();
        let mut lints = RuleLints::of(&before);
        for (at, length, typed) in edits {
            let policy = before.policy.as_ref().unwrap();
            let start = policy.text.floor_char_boundary(at.index(policy.text.len()));
            let span = start..policy.text.floor_char_boundary(start + length);
            let now = edited(&before, &[rule_reader::splice(policy, span, typed)]);
            lints.follow(&before, &now);
            prop_assert_eq!(told(&lints), told(&RuleLints::of(&now)));
            before = now;
        }
    }
}
