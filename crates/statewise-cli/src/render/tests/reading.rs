use super::results::{HOSTILE, checked, explored, of_each_sort, run, saying, with_chart};
use crate::draw::tests::charts;
use crate::draw::{dot, mermaid, svg};
use crate::render::read::{Content, Report};
use crate::render::{html, junit};
use statewise_engine::{Ending, Value};
use statewise_model::Chart;
use statewise_store::fields::Field;

fn written_again(result: &Value) -> Value {
    match Report::read(result).unwrap().content {
        Content::Run(mut run) => {
            run.result.more.extend(run.chart.map(|chart| ("chart", chart.to_value())));
            run.result.to_json()
        }
        Content::Check(check) => check.to_json(),
        Content::Error(error) => statewise_store::RunResult::error_json(&error),
    }
}

#[test]
fn reading_loses_nothing() {
    let endings = [
        Ending::Replayed,
        Ending::Suite("complete".into()),
        Ending::Finished("done".into()),
        Ending::Saturated,
        Ending::Steps,
        Ending::Time,
        Ending::Exhausted(7),
        Ending::CutShort,
        Ending::NothingRan,
        Ending::Untested("why".into()),
        Ending::Broken("why".into(), Vec::new()),
        Ending::Interrupted,
    ];
    let runs = endings.map(|ending| run(ending, Vec::new()).to_json());
    for result in runs.into_iter().chain([saying(HOSTILE).to_json(), checked(HOSTILE).to_json()]) {
        assert_eq!(written_again(&Value::from_json(&result.to_json()).unwrap()), result);
    }
}

#[test]
fn a_chart_that_is_read_back_gives_the_same_pictures() {
    let random = (0..10).map(|seed| charts::random(seed, 12, true));
    for chart in [charts::player(), charts::saying(HOSTILE)].into_iter().chain(random) {
        let again = Chart::read(&chart.to_value()).unwrap();
        assert_eq!((svg(&again), mermaid(&again)), (svg(&chart), mermaid(&chart)));
    }
}

#[test]
fn a_result_that_cannot_be_read_is_explained() {
    let refusal = |from: &str, to: &str| {
        let result = Value::from_json(&saying("a").to_json().to_json().replacen(from, to, 1));
        let result = result.unwrap();
        assert_eq!(html(&result), junit(&result));
        html(&result).unwrap_err()
    };
    assert!(refusal(r#""version":1"#, r#""version":2"#).contains("format version 2"));
    assert!(refusal(r#""version""#, r#""name""#).contains("not a result of statewise"));
    assert!(
        refusal(r#""op":"a""#, r#""op":1"#)
            .ends_with("at `failures[0].steps[0].op`, text is needed")
    );
    assert!(refusal(r#""failed""#, r#""passed""#).contains("at `verdict`"));
    assert!(refusal(r#""from":2"#, r#""from":9"#).contains("].from`, there is no such state"));
}

/// `value` with one part replaced by one of `stand_ins`, in every way.
fn damaged(value: &Value, stand_ins: &[Value]) -> Vec<Value> {
    let mut all = stand_ins.to_vec();
    if let Value::List(items) = value {
        for (index, item) in items.iter().enumerate() {
            let with = |part| Value::List([&items[..index], &[part], &items[index + 1..]].concat());
            all.extend(damaged(item, stand_ins).into_iter().map(with));
        }
    } else if let Value::Map(fields) = value {
        for (index, (name, field)) in fields.iter().enumerate() {
            let (before, after) = (&fields[..index], &fields[index + 1..]);
            let with = |part| Value::Map([before, &[(name.clone(), part)], after].concat());
            all.extend(damaged(field, stand_ins).into_iter().map(with));
        }
    }
    all
}

#[test]
fn no_damage_causes_a_panic_or_a_broken_picture() {
    let numbers = [0, 1, 3, 1 << 53, u64::MAX].map(Value::from);
    let stand_ins = [&numbers[..], &[Value::Null, Value::Float(1e-320), "history".into()]].concat();
    let player = with_chart(run(Ending::Steps, Vec::new()), &charts::player()).to_json();
    for result in of_each_sort("a").into_iter().chain([player]) {
        for result in damaged(&result, &stand_ins) {
            let page = html(&result);
            assert_eq!(page.is_ok(), junit(&result).is_ok());
            assert!(!page.unwrap_or_default().contains("NaN"), "{result}");
        }
    }
}

#[test]
fn text_stays_text_in_the_graph_of_observed_states() {
    let pictures = |text: &str| {
        let Content::Run(run) = Report::read(&explored(text)).unwrap().content else { panic!() };
        let chart = run.explored.unwrap().graph.chart(2);
        let svg = svg(&chart).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let shapes = document.descendants().map(|node| node.tag_name().name().to_owned());
        let shapes: Vec<_> = shapes.filter(|name| !["", "text"].contains(&name.as_str())).collect();
        let mermaid = mermaid(&chart);
        let syntax = ["\n", "-->", "{", "%%", "<b", "<x"].map(|it| mermaid.matches(it).count());
        (shapes, charts::dot_skeleton(&dot(&chart)), syntax)
    };
    for text in charts::AWKWARD.iter().chain([&HOSTILE]) {
        assert_eq!(pictures(text), pictures("a"), "{text:?}");
    }
}
