//! Feeds the parser that `PARSER` names. It may refuse any input, but must not panic or hang, and
//! what it writes must read back.

#![no_main]

use statewise_engine::{
    Domain, Effect, Language, Operation, Parameter, Rng, Signature, Stop, Value,
};
use statewise_model::{
    Chart, Expr, Format, Ignore, Model, ModelError, NoFiles, Op, Oracle, Pattern, Source, Syntax,
    Template, import,
};
use statewise_reliability::{Profile, Reliability, fit};
use statewise_store::Saved;
use statewise_store::fields::Field;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

const STEPS: usize = 12;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = &String::from_utf8_lossy(bytes);
    match PARSER.as_str() {
        "dot" => chart(Format::Dot, text),
        "graphwalker" => chart(Format::GraphWalker, text),
        "mermaid" => chart(Format::Mermaid, text),
        "plantuml" => chart(Format::PlantUml, text),
        "scxml" => chart(Format::Scxml, text),
        "template" => template(text),
        "pattern" => pattern(text),
        "json" => json(text),
        "saved" => saved(text),
        "profile" => profile(text),
        "reliability" => reliability(text),
        "log" => log(bytes),
        other => panic!("PARSER is `{other}`; README.md lists the parsers"),
    }
});

fn source(text: &str) -> Source {
    Source::new("input".into(), text.into())
}

fn show(text: &str, error: &ModelError) {
    assert!(!source(text).render(error).is_empty());
}

fn whole(text: &str) -> Expr {
    Expr { value: text.into(), place: 0..text.len() }
}

fn chart(format: Format, text: &str) {
    let chart = match import(format, text) {
        Ok(chart) => chart,
        Err(error) => return show(text, &error),
    };
    Chart::read(&chart.to_value()).unwrap();
    let ops = chart.inputs(std::iter::empty()).into_iter().map(Op::new).collect();
    let model = Model { vars: chart.vars.clone(), ops, chart, ..Model::new(source(text)) };
    match Oracle::new(Arc::new(model), Rc::new(NoFiles)) {
        Ok(oracle) => drop(walk(oracle)),
        Err(error) => show(text, &error),
    }
}

/// Sends the operations in turn. The chart must always be in some state.
fn walk(mut oracle: Oracle) -> Result<(), Stop> {
    oracle.reset()?;
    for op in (0..oracle.model().ops.len()).cycle().take(STEPS) {
        oracle.begin(op, &[])?;
        oracle.judge(op, &[], Rc::default(), true, &mut |_, _, _| Err(Stop::Interrupted))?;
        assert!(oracle.design_state().is_some());
    }
    Ok(())
}

fn template(text: &str) {
    thread_local!(static SYNTAX: Syntax = Syntax::default());
    if let Err(error) = SYNTAX.with(|syntax| Template::parse_words(syntax, &whole(text))) {
        show(text, &error);
    }
}

fn pattern(text: &str) {
    if let Ok(ignore) = Ignore::new(&[whole(text)]) {
        ignore.value(&Value::map([("é", text.into())]));
    }
    let Ok(pattern) = Pattern::new(&whole(text)) else { return };
    let drawn = [0, 4, usize::MAX].map(|size| pattern.draw(&mut Rng::new(1, 0), size));
    assert!(drawn.iter().all(|text| pattern.contains(text)));
    if let Some(members) = pattern.members(100) {
        assert!(drawn.iter().all(|text| members.contains(text)));
    }
}

fn json(text: &str) {
    let Ok(value) = Value::from_json(text) else { return };
    assert_eq!(Value::from_json(&value.to_spaced_json(2)), Ok(value));
}

fn saved(text: &str) {
    let Ok(saved) = Saved::parse(text) else { return };
    assert_eq!(Saved::parse(&saved.to_text()), Ok(saved));
}

fn signature() -> Signature {
    let operation = |name: &str, fixed| Operation {
        name: name.into(),
        weight: 1.0,
        effect: Effect::Any,
        parameters: vec![Parameter { name: "n".into(), fixed, traceable: false }],
    };
    let operations = vec![operation("put", Some(Domain::Int(0, 99))), operation("get", None)];
    Signature { operations, ..Signature::default() }
}

fn profile(text: &str) {
    let Ok(Ok(profile)) = Value::from_json(text).as_ref().map(Profile::from_value) else { return };
    if profile.check(&signature(), &["Open".into()]).is_ok() {
        assert!(!profile.to_yaml().is_empty());
        Profile::from_value(&profile.to_value()).unwrap();
    }
}

fn reliability(text: &str) {
    let Ok(Ok(result)) = Value::from_json(text).as_ref().map(Reliability::read) else {
        return;
    };
    assert!(!(result.statements().concat() + &result.details()).is_empty());
    Reliability::read(&Value::map(result.json_fields())).unwrap();
}

fn log(bytes: &[u8]) {
    if let Ok(fitted) = fit(bytes, &signature()) {
        Profile::from_value(&fitted.profile.to_value()).unwrap();
    }
}
