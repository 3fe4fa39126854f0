//! A pytest file, which holds the suite as tables.

use super::methods::Methods;
use super::{Writer, checked, groups, record};
use statewise_engine::Value;
use statewise_model::Plan;

const DRIVER: &str = include_str!("driver.py");

pub fn writer(plan: &Plan) -> Result<Box<Writer<'_>>, String> {
    let (head, tail) =
        DRIVER.split_once("# The suite goes here.\n").expect("the driver marks the place");
    let groups = groups(plan);
    let states = Methods::of(groups.iter().flatten(), |name| ["step", "status"].contains(&name))?;
    Ok(Box::new(move |sink| {
        writeln!(sink, "{head}# {}.", plan.claim)?;
        // A JSON string is a Python string as well.
        let mut define = |table, value: Value| {
            writeln!(sink, "define({table}, {})", Value::Text(value.to_json()).to_json())
        };
        for step in &plan.steps {
            define("INPUTS", Value::List(vec![(&step.op).into(), step.named_args()]))?;
        }
        for expected in &plan.outputs {
            let methods =
                |names: &[String]| names.iter().map(|name| Value::from(states.get(name))).collect();
            let states = checked(&groups, expected)
                .map(|(all, right)| Value::map([("all", methods(all)), ("right", methods(right))]));
            define("OUTPUTS", record(expected, states.collect()))?;
        }
        plan.tests().try_for_each(|test| writeln!(sink, "TESTS.append({test:?})"))?;
        sink.write_all(tail.as_bytes())
    }))
}
