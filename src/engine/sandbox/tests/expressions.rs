//! Rule expressions against Python, and at the limits of size.

use serde_json::json;

use crate::engine::rules::Outcome;
use crate::engine::sandbox::Verdict;
use crate::testing::{call, policy, rule, run};

/// The expected texts are Python 3.11's.
#[test]
fn expressions_give_what_python_gives() {
    for (expression, expected) in [
        (
            r#"f"{amount:>12,.1f}|{percent:+.1%}|{src:*^9}|{7:03d}|{amount:.2e}|{amount:g}""#,
            "    12,000.5|+20.0%|**Sarah**|007|1.20e+04|12000.5",
        ),
        (
            r#""%s %5d %.2f%% %r" % (None, amount, percent, src)"#,
            "None 12000 0.20% 'Sarah'",
        ),
        (
            "f'{[-7 // 2, -7 % 3, 7.5 % -2, -7.5 // 2, 2 ** -1, True + True, 10 ** 20, 1 / 3]}'",
            "[-4, 2, -0.5, -4.0, 0.5, 2, 100000000000000000000, 0.3333333333333333]",
        ),
        (
            "f'{(tgt[::-2], tgt[-3:], tgt[9:], [1, 2, 3][1:], (1,) * 2, (1, 2) < (1, 3), {1} < {1, 2})}'",
            "('1rdO', 'r#1', '', [2, 3], (1, 1), True, True)",
        ),
    ] {
        let workspace = policy(
            json!([{"name": "t", "kind": "money"}, {"name": "d", "kind": "percent"}]),
            &rule("r", "True", &format!("flag({expression})")),
        );
        let audit = run(&workspace, &call("Act", json!({"t": 12000.5, "d": 0.2})))
            .audit()
            .unwrap();
        assert_eq!(
            audit.cause.map(|(_, reason)| reason.to_string()).as_deref(),
            Some(expected),
            "{:?}",
            audit.warnings
        );
    }
}

#[test]
fn huge_values_are_skipped_or_left_undecided_and_never_computed() {
    for (expression, is_exact) in [
        ("9**9**9", true),
        ("'a' * 10**10", true),
        ("f'{1:9999999999}'", true),
        ("'%9999999999d' % 1", true),
        ("f'{1.0:.999999999f}'", false),
        ("9**99999", false),
        ("[[[0] * 9999] * 9999] * 9999", false),
        ("src.upper()", false),
    ] {
        let run = run(
            &policy(
                json!([]),
                &rule("r", "True", &format!("reject({expression})")),
            ),
            &call("Act", json!({})),
        );
        assert_eq!(
            (
                run.verdict(),
                run.is_exact(),
                run.audit().unwrap().warnings.len()
            ),
            (Verdict::Gate(Outcome::Pass), is_exact, 1),
            "{expression}"
        );
    }
    for condition in [
        "(".repeat(5000) + "1",
        "1+".repeat(5000) + "1",
        "not ".repeat(5000) + "1",
        "-".repeat(5000) + "1",
        "1 or ".repeat(20_000) + "1",
    ] {
        assert!(policy(json!([]), &rule("r", &condition, "flag()")).is_refused());
    }
}

#[test]
fn only_a_call_of_sim_or_similar_uses_similarity() {
    for (condition, then, expected) in [
        ("sim(tgt, 'RISK') > 0.4", "flag()", true),
        ("not similar (tgt, 'RISK')", "flag()", true),
        ("True", "flag(f\"{sim(tgt, 'RISK')}\")", true),
        ("src == 'simon'", "flag('similar(x)')", false),
    ] {
        let policy = policy(json!([]), &rule("r", condition, then))
            .policy
            .unwrap();
        assert_eq!(policy.rules[0].uses_similarity(), expected, "{condition}");
    }
}
