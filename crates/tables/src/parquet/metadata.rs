//! The metadata of a folder of shards, as if one run had written them all.

use grundy_core::Result;
use serde_json::Value;

use super::footer::Shard;

/// The first shard's metadata, with the counts under `summary` added up over all shards.
pub(super) fn merged(shards: &[Shard]) -> Result<Option<Value>> {
    let all: Option<Vec<&Value>> = shards.iter().map(|shard| shard.metadata.as_ref()).collect();
    let Some(all) = all else { return Ok(None) };
    let mut merged = all[0].clone();
    if let (Some(Value::Object(summary)), 2..) = (merged.get_mut("summary"), all.len()) {
        summary.retain(|key, total| {
            let add = |sum: u64, shard: &&Value| sum.checked_add(shard["summary"][key].as_u64()?);
            all.iter().try_fold(0, add).map(|sum| *total = sum.into()).is_some()
        });
    }
    Ok(Some(merged))
}
