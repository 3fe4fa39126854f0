use super::charts::{AWKWARD, connect, player, saying, written};
use crate::draw::mermaid;
use statewise_engine::Value;
use statewise_model::{Chart, ModelError, ROOT, StateKind};

/// `text` as Mermaid shows it.
fn decoded(text: &str) -> String {
    let mut parts = text.split('#');
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |text, part| {
        let (code, rest) = part.split_once(';').unwrap();
        format!("{text}{}{rest}", char::from_u32(code.parse().unwrap()).unwrap())
    })
}

#[test]
fn every_construct_is_written() {
    let expected = r#"stateDiagram-v2
    %% var charge = 3
    Off
    state Charged <<choice>>
    state On {
        state Motor {
            Stopped
            state "Playing" as Playing
            Playing : entry / charge -= 1
            Last
            [*] --> Stopped
        }
        --
        state Light {
            Dark
            Lit
            [*] --> Dark
        }
    }
    state "Flat battery" as s11
    s11 --> [*] : [true]
    [*] --> Off
    Off --> Charged : power
    Charged --> Last : [charge > 0]
    Charged --> s11
    state fork14 <<fork>>
    Off --> fork14 : demo
    fork14 --> Playing
    fork14 --> Lit
    On --> Off : power
    Stopped --> Playing : play
    Playing --> Stopped : stop
    Playing --> Stopped : eject
    Playing --> Playing : skip
    Dark --> Lit : touch
    state "Off" as Off
    Off : plug / charge = 3#59; beep()
    note right of Off : holds !power
    note right of On : exit / save()
    note right of Stopped : play → "ok"
    note right of Last : history (H#42;)
"#;
    assert_eq!(mermaid(&player()), expected);
}

#[test]
fn text_stays_text() {
    let lines = mermaid(&saying("a b")).lines().count();
    for text in AWKWARD {
        let written = mermaid(&saying(text));
        assert_eq!(written.lines().count(), lines, "{written}");
        assert_eq!(written.matches("%%").count(), 1, "{written}");
        let value = written.lines().find_map(|line| line.strip_prefix("    %% var v = "));
        assert_eq!(Value::from_json(value.unwrap()), Ok(Value::from(*text)));
        let label = written.lines().find_map(|line| line.strip_prefix("    s2 --> LR : ")).unwrap();
        assert_eq!(decoded(label), format!("{text} [{text}] / {text}"));
        assert_eq!(label.matches(';').count(), label.matches('#').count());
        for syntax in [":", "-->", "<<", "[[", "<b", "&a", "**", "](", "direction LR", "\r"] {
            assert!(!label.contains(syntax), "{label}");
        }
    }
}

#[test]
fn made_up_ids_are_no_states_names() {
    let mut chart = Chart::default();
    for name in ["a b", "s1", "note"] {
        chart.add_state(written(name), ROOT, StateKind::Plain);
    }
    let text = mermaid(&chart);
    assert!(text.contains("state \"a b\" as s1x\n    s1\n    state \"note\" as s3\n"), "{text}");
}

#[test]
fn the_root_gets_a_box_if_it_needs_one() {
    let mut chart = player();
    connect(&mut chart, ROOT, "reset", &[1]);
    let text = mermaid(&chart);
    assert!(text.contains("state chart {") && text.contains("chart --> Off : reset"), "{text}");
}

#[test]
fn what_mermaid_would_hide_is_in_notes() {
    let mut chart = player();
    let [on, playing] = ["On", "Playing"].map(|name| chart.find(name).unwrap());
    connect(&mut chart, playing, "rewind", &[playing]);
    connect(&mut chart, on, "resume", &[playing]);
    chart.unsupported.push(ModelError::new(&(0..0), "a timer"));
    let text = mermaid(&chart);
    assert!(text.contains("note right of Playing : ↻ skip<br>↻ rewind\n"), "{text}");
    assert!(text.contains("note right of On : exit / save()<br>resume (to Playing)\n"), "{text}");
    assert!(text.contains("%% Parts of the original cannot be run"), "{text}");
}
