//! What a reliability run adds to a result.

use super::fields::{Damage, Field, Read, get};
use statewise_engine::Value;
use statewise_reliability::Reliability;

pub struct Trials {
    pub reliability: Reliability,
    pub target: Option<f64>,
    pub describes_real_use: bool,
    /// The trials at each checkpoint, and the bound had the run been planned to end there.
    pub bounds: Vec<(u64, f64)>,
    /// In a life test, the lengths of the runs that ended in a failure.
    pub run_lengths: Vec<u64>,
    /// The lengths of those that were stopped first.
    pub censored: Vec<u64>,
}

struct Checkpoint(u64, Option<f64>);

impl Field for Trials {
    fn read(json: &Value) -> Read<Self> {
        let reliability =
            Reliability::from_json(json).map_err(|why| Damage::new(why).within("reliability"))?;
        // Figures are worked out anew from the counts, so that pictures and words cannot disagree.
        let json: Value = get(&Value::map(reliability.json_fields()), "reliability")?;
        let history: Vec<Checkpoint> = get(&json, "history")?;
        let life = get::<Option<_>>(&json, "life")?.unwrap_or(Value::Map(Vec::new()));
        Ok(Trials {
            reliability,
            target: get(&json, "failure_rate")?,
            describes_real_use: get(&json, "describes_real_use")?,
            bounds: history.iter().filter_map(|it| Some((it.0, it.1?))).collect(),
            run_lengths: get(&life, "run_lengths")?,
            censored: get(&life, "censored")?,
        })
    }
}

impl Field for Checkpoint {
    fn read(json: &Value) -> Read<Self> {
        Ok(Checkpoint(get(json, "trials")?, get(json, "upper_bound")?))
    }
}
