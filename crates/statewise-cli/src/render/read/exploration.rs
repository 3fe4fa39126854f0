//! What `explore` adds to a result.

use crate::draw::{Arrow, Graph, Observed};
use statewise_engine::{Counts, Extent, MOST_DRAWN, Step, Value};
use statewise_store::fields::{Damage, Field, First, Named, Read, get};

pub struct Explored {
    pub extent: Extent,
    pub is_exact: bool,
    /// The operations whose inputs were sampled.
    pub sampled: Vec<String>,
    /// The new states at each depth.
    pub growth: Vec<u64>,
    pub graph: Graph,
    /// How many states lie behind each design state.
    pub behind: Counts,
    /// The shortest way to each state of the graph.
    pub witnesses: Vec<Vec<Step>>,
    pub invariants: Vec<Invariant>,
    pub refuted: Vec<Invariant>,
}

pub struct Invariant {
    pub condition: String,
    pub design_state: Option<String>,
    pub support: u64,
}

struct Reached(Observed, Vec<Step>);

impl Field for Explored {
    fn read(json: &Value) -> Read<Self> {
        let extent = match get::<String>(json, "extent")?.as_str() {
            "closed" => Extent::Closed,
            "sampled" => Extent::Sampled,
            "depth" => Extent::Depth(get(json, "complete_depth")?),
            "budget" => Extent::Budget(get(json, "complete_depth")?),
            other => {
                return Err(Damage::new(format!("there is no extent {other:?}")).within("extent"));
            }
        };
        let own_readings = get(json, "own_readings")?;
        let First::<_, MOST_DRAWN>(reached) = get(json, "states")?;
        let split = |Reached(mut state, witness)| {
            state.readings.truncate(own_readings);
            (state, witness)
        };
        let (states, witnesses) = reached.into_iter().map(split).unzip();
        let Named(behind) = get(json, "behind")?;
        Ok(Explored {
            extent,
            is_exact: get(json, "exact")?,
            sampled: get(json, "sampled")?,
            growth: get(json, "growth")?,
            graph: Graph { states, arrows: get(json, "transitions")? },
            behind,
            witnesses,
            invariants: get(json, "observed_invariants")?,
            refuted: get(json, "refuted_invariants")?,
        })
    }
}

impl Field for Reached {
    fn read(json: &Value) -> Read<Self> {
        let Named(readings) = get(json, "readings")?;
        let state = Observed { design_state: get(json, "design_state")?, readings };
        Ok(Reached(state, get(json, "witness")?))
    }
}

impl Field for Arrow {
    fn read(json: &Value) -> Read<Self> {
        Ok(Arrow { from: get(json, "from")?, to: get(json, "to")?, steps: get(json, "steps")? })
    }
}

impl Field for Invariant {
    fn read(json: &Value) -> Read<Self> {
        Ok(Invariant {
            condition: get(json, "condition")?,
            design_state: get(json, "design_state")?,
            support: get(json, "support")?,
        })
    }
}
