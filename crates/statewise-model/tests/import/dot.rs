use crate::support::{check, fails, load, refuses};
use statewise_model::Format::Dot;

#[test]
fn labels_are_read_in_each_tools_form() {
    let text = r#"digraph "g" { rankdir=LR // a comment
        a -> b [label="coin/ok"]; /* another */
        b -> "é" [color=blue, label=" GET /x / say \"hi\" "]
        a -> a [label="tap"]
        b -> a [label=<<table><tr><td>k</td><td>/</td><td>x&amp;y</td></tr></table>>]
        b -> b [label=<p | q<br />r / s>]
        subgraph cluster { edge [label="m/1\nn/2"] a:n -> { b } }
    }"#;
    check(
        Dot,
        text,
        &[
            "chart has a b é",
            r#"a to b on coin says "ok""#,
            r#"b to é on GET /x says "say \"hi\"""#,
            "a to a on tap",
            r#"b to a on k says "x&y""#,
            r#"b to b on p says "r / s""#,
            r#"b to b on q says "r / s""#,
            r#"a to b on m says "1""#,
            r#"a to b on n says "2""#,
        ],
    );
    let transition = &load(Dot, text).transitions[0];
    assert_eq!(&text[transition.place.clone()], r#"a -> b [label="coin/ok"]"#);
    assert_eq!(&text[transition.events[0].place.clone()], "coin");
}

#[test]
fn commas_part_inputs_and_pairs_but_not_outputs() {
    let text = r#"digraph { a -> a [label="x/1, y/2"] a -> a [label="p, q(1,2) / r, s"] a -> a [label=",/t"] }"#;
    check(
        Dot,
        text,
        &[
            "chart has a",
            r#"a to a on x says "1""#,
            r#"a to a on y says "2""#,
            r#"a to a on p says "r, s""#,
            r#"a to a on q(1,2) says "r, s""#,
            r#"a to a on , says "t""#,
        ],
    );
}

#[test]
fn a_comma_that_parts_no_names_is_text() {
    let chart = |label: &str| format!(r#"digraph {{ a -> a [label="{label}"] }}"#);
    for (input, output) in [
        ("accept", "text/html, text/plain"),
        ("GET /a?x=1,2", "200"),
        ("deposit 1,000", "ok"),
        ("ls", "/a, /b"),
    ] {
        let transition = format!(r#"a to a on {input} says "{output}""#);
        check(Dot, &chart(&format!("{input} / {output}")), &["chart has a", &transition]);
    }
    check(Dot, "digraph { a -> a [label=<yes&#44;no>] }", &["chart has a", "a to a on yes,no"]);
    refuses(Dot, &chart("a, b/1, c/2"), &[(1, "no clear input")]);
}

#[test]
fn a_marker_goes_before_a_colour() {
    check(Dot, "digraph { a [color=red] b; __start0 -> b }", &["chart has a b starts b"]);
    check(Dot, "digraph { a; init [shape=point] init -> b }", &["chart has a b starts b"]);
    check(Dot, r#"digraph { a b [color="red"] }"#, &["chart has a b starts b"]);
}

#[test]
fn what_is_no_mealy_machine_is_refused() {
    let text = "digraph {\na [shape=record label=\"a|1\"]\nb [shape=doublecircle]\na -> b\nb -> a [label=\"*/x\"] }";
    refuses(
        Dot,
        text,
        &[(2, "output of a state"), (3, "accepting"), (4, "no clear input"), (5, "wildcard")],
    );
}

#[test]
fn mistakes_are_errors() {
    fails(Dot, "graph { a -- b }", 1, "expected `digraph`");
    fails(Dot, "digraph {\na -> b [label=\"x] }", 2, "never closed");
    fails(Dot, "digraph { __start0 -> a\n__start1 -> b }", 2, "second start");
    fails(Dot, "digraph {}", 1, "no states");
    fails(Dot, &format!("digraph {}", "{".repeat(10_000)), 1, "nested more than 64");
}

#[test]
fn a_label_has_the_lines_that_are_drawn() {
    let text = "digraph { a -> a [label=\"p/1\n  q/2\\rr/lo\\\nng\"] }";
    let reactions =
        [r#"a to a on p says "1""#, r#"a to a on q says "2""#, r#"a to a on r says "long""#];
    check(Dot, text, &[&["chart has a"], &reactions[..]].concat());
}

#[test]
fn an_edge_leads_where_its_arrowheads_point() {
    let text = "digraph { a -> b [label=x dir=both] edge [dir=back]
        a -> b [label=y] a -> b [label=z dir=forward] }";
    check(
        Dot,
        text,
        &["chart has a b", "a to b on x", "b to a on x", "b to a on y", "a to b on z"],
    );
}

#[test]
fn edges_between_groups_have_a_limit() {
    let group: String = (0..2000).map(|index| format!("s{index} ")).collect();
    fails(Dot, &format!("digraph {{\n{{{group}}} -> {{{group}}} }}"), 2, "a million edges");
}

#[test]
fn a_plus_joins_quoted_texts() {
    let text = r#"digraph { "a" + "b" -> ab [label="p" + "q/1\n" /* + "x" */ +
        "r / \"" + "+\""] c [color="r"+"ed"] }"#;
    let reactions = [r#"ab to ab on pq says "1""#, r#"ab to ab on r says "\"+\"""#];
    check(Dot, text, &[&["chart has ab c starts c"], &reactions[..]].concat());
    fails(Dot, "digraph {\n\"a\" + b }", 2, "expected a node");
}
