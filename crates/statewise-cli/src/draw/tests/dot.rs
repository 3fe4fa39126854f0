use super::charts::{AWKWARD, connect, dot_skeleton, mealy, player, saying, written};
use crate::draw::dot;

#[test]
fn a_mealy_machine_has_the_usual_form() {
    let mut chart = mealy(2, 0);
    connect(&mut chart, 1, "coin", &[2]).output = Some(written(r#""say \"hi\"""#));
    connect(&mut chart, 2, "GET /", &[1]).output = Some(written("'ok'"));
    connect(&mut chart, 2, "wait", &[2]);
    let expected = r#"digraph chart {
    __start0 [label="", shape=none];
    "q1" [label="q1", shape=circle];
    "q2" [label="q2", shape=circle];
    __start0 -> "q1";
    "q1" -> "q2" [label="coin/say \"hi\""];
    "q2" -> "q1" [label="GET / / ok"];
    "q2" -> "q2" [label="wait"];
}
"#;
    assert_eq!(dot(&chart), expected);
}

#[test]
fn a_guard_or_a_computed_output_is_not_lost_to_that_form() {
    let mut chart = mealy(2, 1);
    chart.transitions[0].when = Some(written("ready"));
    assert!(dot(&chart).contains("in0 [ready] → "));
    let mut chart = mealy(2, 1);
    chart.transitions[0].output = Some(written("'a' + 'b'"));
    assert!(dot(&chart).contains("in0 → 'a' + 'b'"));
}

#[test]
fn nested_states_are_clusters() {
    let dot = dot(&player());
    for line in [
        r#"label="On\nexit / save()"; style=rounded;"#,
        r#"label="Motor"; style="rounded,dashed";"#,
        r#"s3 -> s1 [label="power", ltail=cluster3];"#,
        r#"initial4 -> s5 [label=""];"#,
        r#"s11 [label="Flat battery", peripheries=2];"#,
    ] {
        assert!(dot.contains(line), "{line} in {dot}");
    }
}

#[test]
fn text_stays_text() {
    for text in AWKWARD {
        let written = dot(&saying(text));
        assert_eq!(dot_skeleton(&written), dot_skeleton(&dot(&saying("a"))), "{text:?}");
        assert!(!written.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
    assert!(dot(&saying(r"&lt; && \N")).contains(r"&amp;lt; && \\N"));
}
