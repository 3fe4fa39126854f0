//! One test a line: `{"inputs": […], "outputs": […]}`.

use super::{Writer, record, write_list};
use statewise_engine::{Step, Value};
use statewise_model::{Expected, Plan};

pub fn writer(plan: &Plan) -> Box<Writer<'_>> {
    let are_names = plan.steps.iter().all(|step| step.args.is_empty());
    let input = |step: &Step| match are_names {
        true => Value::from(&step.op),
        false => Value::map([("op", (&step.op).into()), ("args", step.named_args())]),
    };
    let are_bare = plan
        .outputs
        .iter()
        .all(|expected| expected.statuses == [Value::Int(0)] && expected.states.is_empty());
    let output = |expected: &Expected| match are_bare {
        true => expected.output.clone().into(),
        false => {
            let states = expected
                .states
                .iter()
                .map(|group| {
                    Value::from(group.as_ref().map(|names| names.iter().collect::<Value>()))
                })
                .collect();
            record(expected, states)
        }
    };
    let inputs: Vec<_> = plan.steps.iter().map(|step| input(step).to_json()).collect();
    let outputs: Vec<_> =
        plan.outputs.iter().map(|expected| Value::to_json(&output(expected))).collect();
    Box::new(move |sink| {
        plan.tests().try_for_each(|test| {
            sink.write_all(br#"{"inputs": ["#)?;
            write_list(sink, &inputs, &test.0)?;
            sink.write_all(br#"], "outputs": ["#)?;
            write_list(sink, &outputs, &test.1)?;
            sink.write_all(b"]}\n")
        })
    })
}
