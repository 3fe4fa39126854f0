use statewise_model::{
    Chart, Expr, Format, Model, ModelError, NoFiles, Oracle, ROOT, Source, StateKind, import,
};
use std::rc::Rc;
use std::sync::Arc;

/// Asserts that `text` can be run, and is the chart `expected`, however its lines end.
#[track_caller]
pub fn check(format: Format, text: &str, expected: &[&str]) {
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let chart = load(format, &text);
        let refused: Vec<_> = chart.unsupported.iter().map(|it| render(&text, it)).collect();
        assert!(refused.is_empty(), "{}", refused.join("\n"));
        assert_eq!(describe(&chart), expected);
        // No prefix may panic.
        text.char_indices().for_each(|(end, _)| drop(import(format, &text[..end])));
    }
}

/// Asserts that `text` loads, with these constructs refused, each by its line and some of its words.
#[track_caller]
pub fn refuses(format: Format, text: &str, expected: &[(usize, &str)]) {
    let chart = load(format, text);
    let refused: Vec<_> = chart.unsupported.iter().map(|error| render(text, error)).collect();
    assert_eq!(refused.len(), expected.len(), "{}", refused.join("\n"));
    refused.iter().zip(expected).for_each(|(report, (line, words))| says(report, *line, words));
}

#[track_caller]
pub fn fails(format: Format, text: &str, line: usize, words: &str) {
    says(&render(text, &import(format, text).expect_err(words)), line, words);
}

#[track_caller]
pub fn load(format: Format, text: &str) -> Chart {
    import(format, text).unwrap_or_else(|error| panic!("{}", render(text, &error)))
}

/// The state in which a chart without operations comes to rest, and then the values of its variables.
#[track_caller]
pub fn outcome(format: Format, text: &str) -> String {
    let (chart, source) = (load(format, text), Source::new("chart".into(), text.into()));
    let model = Arc::new(Model { vars: chart.vars.clone(), chart, ..Model::new(source) });
    let mut oracle = Oracle::new(model, Rc::new(NoFiles))
        .unwrap_or_else(|error| panic!("{}", render(text, &error)));
    oracle.reset().unwrap();
    let state = oracle.design_state().unwrap();
    oracle.readings().iter().fold(state, |text, value| format!("{text} {}", value.to_json()))
}

#[track_caller]
fn says(report: &str, line: usize, words: &str) {
    let title = report.lines().next().unwrap_or_default();
    assert!(title.contains(words) && report.contains(&format!("chart:{line}:")), "{report}");
}

fn render(text: &str, error: &ModelError) -> String {
    Source::new("chart".into(), text.into()).render(error)
}

/// A line for each variable, each state that is more than a name, and each transition.
fn describe(chart: &Chart) -> Vec<String> {
    let names =
        |states: &[usize]| states.iter().map(|it| chart.name(*it)).collect::<Vec<_>>().join(" ");
    let part = |before: &str, text: &str| {
        if text.is_empty() { String::new() } else { format!(" {before}{text}") }
    };
    let code = |before, code: &Option<Expr>| part(before, code.as_ref().map_or("", |it| &it.value));
    let mut lines = Vec::new();
    lines.extend(
        chart
            .vars
            .iter()
            .map(|(name, value)| format!("var {} = {}", name.value, value.value.to_json())),
    );
    for (index, state) in chart.states.iter().enumerate() {
        let kind = if state.kind == StateKind::Plain {
            String::new()
        } else {
            format!("{:?}", state.kind)
        };
        let details = [
            part("is ", &kind),
            part("has ", &names(&state.children)),
            part("starts ", &names(&state.initial)),
            code("with ", &state.initial_action),
            code("entry ", &state.entry),
            code("exit ", &state.exit),
        ];
        if details.iter().any(|detail| !detail.is_empty()) {
            lines.push(format!(
                "{}{}",
                if index == ROOT { "chart" } else { chart.name(index) },
                details.concat()
            ));
        }
    }
    for transition in &chart.transitions {
        let events: Vec<_> = transition.events.iter().map(|event| event.value.as_str()).collect();
        let details = [
            part(
                if transition.internal { "inside to " } else { "to " },
                &names(&transition.targets),
            ),
            part("on ", &events.join(",")),
            code("if ", &transition.when),
            code("do ", &transition.action),
            code("says ", &transition.output),
        ];
        lines.push(format!("{}{}", chart.name(transition.source), details.concat()));
    }
    lines
}
