use crate::support::{check, fails, load, refuses};
use statewise_model::Format::{Mermaid, PlantUml};

/// Both dialects read `body` alike.
#[track_caller]
fn check_both(body: &str, expected: &[&str]) {
    check(Mermaid, &format!("stateDiagram-v2\n{body}"), expected);
    check(PlantUml, &format!("@startuml\n{body}\n@enduml"), expected);
}

#[test]
fn each_part_of_a_label_is_optional() {
    let body = "[*] --> Vidé : / n = 0
        Vidé --> Full : push(x) [else]
        Vidé-->Vidé:push(x, y), put\t[a[0] / 2 > x] / a[1] = n / 2; n++
        Full --> Vidé : [n == 0]
        Full : Nothing more fits
        Full : entry / n++
        Full : **exit** / n--
        Full : peek [n > 1] / n = 1";
    check_both(
        body,
        &[
            "chart has Vidé Full starts Vidé with n = 0",
            "Full entry n++ exit n--",
            "Vidé to Vidé on push,put if a[0] / 2 > x do a[1] = n / 2; n++",
            "Full to Vidé if n == 0",
            "Full on peek if n > 1 do n = 1",
            "Vidé to Full on push",
        ],
    );
}

#[test]
fn places_are_those_in_the_text() {
    let text = "stateDiagram\r\n\té --> B :  go(x) [ x #60; 1 ] / n++ \r\n";
    let chart = load(Mermaid, text);
    let go = &chart.transitions[0];
    let parts = [
        &chart.states[2].name,
        &go.events[0],
        go.when.as_ref().unwrap(),
        go.action.as_ref().unwrap(),
    ];
    assert_eq!(parts.map(|part| &text[part.place.clone()]), ["B", "go", "x #60; 1", "n++"]);
}

#[test]
fn a_composite_completes_when_its_regions_have() {
    let body = "[*] --> On
        Off --> A : resume
        state On {
          [*] --> A
          A --> [*] : a
          --
          [*] --> On_1
          On_1 --> [*] : b
        }
        On --> Off";
    check_both(
        body,
        &[
            "chart has On Off starts On",
            "On is Parallel has On_1_2 On_2",
            "On_1_2 has A On_1_2_final starts A",
            "On_1_2_final is Final",
            "On_2 has On_1 On_2_final starts On_1",
            "On_2_final is Final",
            "Off to A on resume",
            "A to On_1_2_final on a",
            "On_1 to On_2_final on b",
            "On to Off on done.state.On",
        ],
    );
}

#[test]
fn choices_forks_and_joins_are_passed_at_once() {
    let body = "state c <<choice>>\nstate f <<fork>>\nstate j <<join>>
        state P {\nA\n--\nB\n}
        [*] --> c : new
        c --> f
        c --> Z : [n > 0]
        f --> A : / n++
        f --> B
        A --> j
        B --> j
        j --> Z";
    check_both(
        body,
        &[
            "chart has c f j P Z start starts start",
            "c is Choice",
            "f is Choice",
            "j is Choice",
            "P is Parallel has P_1 P_2",
            "P_1 has A",
            "P_2 has B",
            "start to c on new",
            "c to Z if n > 0",
            "A to j if inState('B')",
            "B to j if inState('A')",
            "c to f",
            "f to A B do n++",
            "j to Z",
        ],
    );
}

#[test]
fn mermaid_is_found_among_markdown_and_styling() {
    let text = "# Door\n```js\nA --> C\n```\n```mermaid\n---\ntitle: Door\n---\n%%{init: {}}%%
        stateDiagram-v2
        %% var items = [1]
        direction LR
        accDescr {\n a door\n }
        classDef hot fill:red
        state \"Wide open\" as A
        note left of A\n  A --> D : no\n  end note
        A:::hot --> note : go<br/>[n #60; 1] / n++#59; n++ %% why
        note --> A : back;\n```\nThe end.";
    check(
        Mermaid,
        text,
        &[
            "var items = [1]",
            "chart has A note",
            "A to note on go if n < 1 do n++; n++",
            "note to A on back",
        ],
    );
}

#[test]
fn plantuml_has_history_and_arrows_of_all_shapes() {
    let text = "@startuml door\n' var n = 0\n/' A --> C\n'/\n!theme plain
        skinparam state {\n Color red\n }
        left to right direction
        state Off #pink
        state \"Working\" as On <<busy>> {
          [*] -> A
          [H] --> A
          A -left[#red]-> Off : turn off
        }
        On[H] <-- Off : resume\\n[n > 0]
        Off -d-> On[H*] : deep
        Off -[hidden]-> A
        Off : Asleep\\nentry / n = \"a\\nb\"
        legend right\n A --> D\n endlegend\n@enduml";
    check(
        PlantUml,
        text,
        &[
            "var n = 0",
            "chart has Off On",
            r#"Off entry n = "a\nb""#,
            "On has A On_history On_deep_history starts A",
            "On_history is History { deep: false } starts A",
            "On_deep_history is History { deep: true }",
            "A to Off on turn off",
            "Off to On_history on resume if n > 0",
            "Off to On_deep_history on deep",
        ],
    );
}

#[test]
fn what_cannot_be_run_is_named() {
    for (line, words) in [
        ("A --> B", "nothing says when"),
        ("A --> B : go [a and b]", "`a and b`"),
        ("A --> B : go / turn it on", "`turn it on`"),
        ("A --> B : go [a] b", "not understood"),
        ("A --> B : go(1)", "not understood"),
        ("A --> B : after(delay)", "`after(delay)`"),
        ("A --> B : after 5 s", "`after 5 s`"),
        ("A --> B : coin / 'ok'", "does nothing"),
        ("A : do / hum()", "`do` activity"),
        (r"A : entry / a()\nb()", "more of the action"),
        ("c --> A : if n < 0", "from a choice"),
        ("[*] --> B", "second initial"),
        ("f --> A\nf --> B", "this fork"),
        ("state p <<entryPoint>>", "`<<entryPoint>>`"),
        ("A --> B.C : go", "`B.C`"),
        ("B --> A[H] : go", "no states to remember"),
        ("!include more.puml", "preprocessor"),
    ] {
        let text = format!("[*] --> A\nstate c <<choice>>\nstate f <<fork>>\n{line}");
        refuses(PlantUml, &text, &[(4, words)]);
    }
}

#[test]
fn mistakes_are_errors() {
    fails(Mermaid, "flowchart LR\nA --> B", 1, "expected `stateDiagram-v2`");
    fails(Mermaid, "stateDiagram\nA ==> B", 2, "not understood");
    fails(Mermaid, "stateDiagram\nA : idle; A --> B", 2, "line of its own");
    fails(Mermaid, "stateDiagram\nstate A {\nB", 2, "never closed");
    fails(Mermaid, "stateDiagram\nnote left of A\nA --> B", 2, "never closed");
    fails(Mermaid, "stateDiagram\n%% var n = none", 2, "not JSON");
    fails(Mermaid, &"```mermaid\nstateDiagram\nA\n```\n".repeat(2), 6, "second state diagram");
    fails(PlantUml, "A\n}", 2, "no state is open");
    let nested: String = (0..5000).map(|level| format!("state S{level} {{\n")).collect();
    fails(PlantUml, &nested, 65, "nested more than 64");
}

#[test]
fn a_fraction_in_a_description_is_prose() {
    check(Mermaid, "stateDiagram-v2\nA : Step 1/2", &["chart has A"]);
}
