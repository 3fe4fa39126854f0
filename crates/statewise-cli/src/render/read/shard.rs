//! What a shard adds to a result.

use super::fields::{Damage, Field, Named, Read, get};
use crate::shards::Label;
use statewise_engine::Value;

impl Field for Label {
    fn read(json: &Value) -> Read<Self> {
        let (index, count): (u64, u64) = (get(json, "index")?, get(json, "count")?);
        Ok(Label {
            shard: format!("{index}/{count}").parse().map_err(Damage::new)?,
            terms: get::<Named<_>>(json, "terms")?.0,
            claim: get(json, "claim")?,
        })
    }
}
