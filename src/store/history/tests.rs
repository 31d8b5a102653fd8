use super::*;

fn parse(text: impl AsRef<[u8]>) -> Result<History, Cause> {
    read(text.as_ref(), None, &Progress::default())
}

const GRAPH: &str = r#"<?xml version='1.0' encoding='utf-8'?>
<graphml><key id="k" for="edge" attr.name="keywords"/><key id="c" for="edge" attr.name="relation_context"/>
<key id="r" for="edge" attr.name="needs_review"/><graph><node id="A"><data key="k">node</data></node>
<edge source="R&amp;D" target="Zo&#235;"><data key="k">CHOSE</data><data key="r">True</data>
  <data key="c">{"decision_trace": "a &lt; b", "approved_by": "Zoë"}</data></edge>
<edge source="A" target="B"/>
<edge source="A" target="C"><data key="c">{cut</data></edge>
</graph></graphml>"#;

#[test]
fn every_edge_of_a_graph_is_accounted_for() {
    let history = parse(format!("\u{feff}{GRAPH}")).unwrap();
    let [sound, damaged] = &history.decisions[..] else {
        panic!()
    };
    assert_eq!(sound.names().map(|name| &**name), ["Zoë", "R&D"]);
    assert_eq!(
        (sound.trace(), sound.keyword.as_deref()),
        ("a < b", Some("CHOSE"))
    );
    assert_eq!((sound.needs_review, &sound.damage), (Some(true), &None));
    assert_eq!((damaged.damage.is_some(), history.other_edges), (true, 1));
}

#[test]
fn a_damaged_decision_of_a_reply_spoils_only_itself() {
    let reply = r#" {"total_count": 3, "decisions": [
        {"src_id": "A", "tgt_id": "B", "relation_context": {"quantitative_data": 5}},
        {"src_id": "A", "tgt_id": "C", "relation_context": {"confidence_score": 0.5, "supporting_sentences": null}}]}"#;
    let history = parse(reply).unwrap();
    assert!(history.decisions[0].damage.is_some() && history.decisions[1].damage.is_none());
    assert_eq!(
        (
            history.decisions[1].context.confidence_score,
            history.missing
        ),
        (0.5, 1)
    );
}

#[test]
fn a_file_that_is_cut_short_or_of_another_kind_is_refused() {
    assert!(matches!(
        parse(GRAPH.replace("</graphml>", "")),
        Err(Cause::CutShort)
    ));
    assert!(matches!(
        parse(GRAPH.replace("</edge>", "")),
        Err(Cause::Xml(..))
    ));
    assert!(matches!(parse(r#"{"decisions": ["#), Err(Cause::Reply(_))));
    assert!(matches!(parse(r#"{"actions": []}"#), Err(Cause::Reply(_))));
    assert!(matches!(parse("action,object"), Err(Cause::OtherFormat)));
    let too_large = read(io::empty(), Some(u64::MAX), &Progress::default());
    assert!(matches!(too_large, Err(Cause::TooLarge)));
}

#[test]
fn the_limit_on_a_decision_is_not_one_on_the_file() {
    let reply: fn(&str, usize) -> String = |trace, count| {
        let entry = format!(
            r#"{{"src_id": "A", "tgt_id": "B", "relation_context": {{"decision_trace": "{trace}"}}}}"#
        );
        format!(r#"{{"decisions": [{}]}}"#, vec![entry; count].join(","))
    };
    let graph: fn(&str, usize) -> String = |trace, count| {
        let edge = format!(
            r#"<edge source="A" target="B"><data key="c">{{"decision_trace": "{trace}"}}</data></edge>"#
        );
        format!(
            r#"<graphml><key id="c" attr.name="relation_context"/>{}</graphml>"#,
            edge.repeat(count)
        )
    };
    let part = "a".repeat(limits::DECISION_BYTES * 6 / 10);
    for file in [reply, graph] {
        assert_eq!(parse(file(&part, 2)).unwrap().decisions.len(), 2);
        assert!(matches!(
            parse(file(&part.repeat(2), 1)),
            Err(Cause::LongEntry)
        ));
    }
}
