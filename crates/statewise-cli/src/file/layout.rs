//! The keys of a model file. Values stay as nodes, which know their place and how they were written.

use super::node::{Entries, Node};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a map with `system` and `ops`")]
pub struct Layout {
    pub system: Option<System>,
    pub vars: Entries<Node>,
    pub functions: Node,
    pub ops: Entries<Option<Op>>,
    pub observe: Entries<Node>,
    pub invariants: Entries<Node>,
    pub setup: Node,
    pub preload: Node,
    pub laws: Entries<Node>,
    pub profile: Node,
    pub states: Node,
    pub parallel: Node,
    pub chart: Node,
    pub otherwise: Node,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct System {
    pub command: Node,
    pub process: Node,
    pub server: Node,
    pub url: Node,
    pub ready: Node,
    pub reset: Node,
    pub sqlite: Node,
    pub postgres: Node,
    pub prepare: Node,
    pub env: Entries<Node>,
    pub files: Node,
    pub timeout: Node,
    pub ignore: Option<Ignore>,
    pub snapshots: Node,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ignore {
    pub files: Node,
    pub columns: Node,
    pub output: Node,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Op {
    pub when: Node,
    pub weight: Node,
    pub args: Entries<Node>,
    pub before: Node,
    pub command: Node,
    pub run: Node,
    pub stdin: Node,
    pub send: Node,
    pub request: Node,
    pub json: Node,
    pub body: Node,
    pub headers: Node,
    pub restart: Node,
    pub new: Node,
    pub write: Node,
    pub wait: Node,
    pub status: Node,
    pub r#do: Node,
    pub output: Node,
    pub expect: Node,
    pub readonly: Node,
    pub preference: Node,
}

impl Layout {
    /// Each operation with its name. One that is written without keys has none.
    pub fn ops<'a>(
        &'a self,
        empty: &'a Op,
    ) -> impl Iterator<Item = (&'a statewise_model::Name, &'a Op)> {
        self.ops.0.iter().map(move |(name, op)| (name, op.as_ref().unwrap_or(empty)))
    }
}
