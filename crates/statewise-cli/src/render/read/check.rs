//! The result of checking a model.

use super::fields::{Field, Read, get};
use statewise_engine::Value;
use statewise_store::{CheckResult, Remark};

impl Field for CheckResult {
    fn read(json: &Value) -> Read<Self> {
        // A relation that is undecided has no name.
        let relation = get::<Option<String>>(json, "relation")?.unwrap_or_default();
        Ok(CheckResult {
            subject: get(json, "subject")?,
            relation: get::<Option<_>>(json, "parent")?.map(|parent| (relation, parent)),
            mistakes: get(json, "failures")?,
            undecided: get(json, "undecided")?,
            states: get(json, "model_states")?,
            bounds: get(json, "bounds")?,
            left_out: get(json, "left_out")?,
        })
    }
}

impl Field for Remark {
    fn read(json: &Value) -> Read<Self> {
        Ok(Remark {
            kind: get(json, "check")?,
            message: get(json, "message")?,
            place: get::<Option<_>>(json, "file")?.zip(get(json, "line")?),
            steps: get(json, "steps")?,
        })
    }
}
