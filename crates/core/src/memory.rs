//! Refusing a job that cannot fit in memory.

pub use crate::machine::{available, usual_limit};
use crate::text::grouped;
use crate::{Control, Error, Result};

/// Less than this is granted without asking the system, so that small jobs start cheaply.
const ALWAYS_GRANTED: u64 = 32 << 20;

/// For a job that streams batches. Once glibc has freed a block this large it stops returning each
/// batch's columns to the system, which costs a sixth of the time in page faults.
pub fn reuse_batches() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}

/// Fails unless `needed` bytes fit, of which the job already has `held`.
pub fn require(needed: u128, held: u64, what: impl FnOnce() -> String) -> Result<()> {
    if needed <= u128::from(held + ALWAYS_GRANTED) {
        return Ok(());
    }
    let room = available().map(|free| free.saturating_add(held));
    if needed <= room.unwrap_or(isize::MAX as u64).into() {
        return Ok(());
    }
    let free = room.map(|room| format!(", but only {} is free", size(room.into())));
    let (what, needed, free) = (what(), size(needed), free.unwrap_or_default());
    Err(Error::limit(format!("{what} would need {needed} of memory{free}")))
}

/// Makes room for `count` items in all, and no more, or fails if they do not fit.
pub fn reserve<T>(items: &mut Vec<T>, count: u128, what: impl FnOnce() -> String) -> Result<()> {
    let bytes = count.saturating_mul(size_of::<T>() as u128);
    require(bytes, (items.capacity() * size_of::<T>()) as u64, what)?;
    let more = usize::try_from(count).unwrap_or(usize::MAX).saturating_sub(items.len());
    let reserved = items.try_reserve_exact(more);
    reserved.map_err(|_| Error::limit(format!("the system refused {} of memory", size(bytes))))
}

/// `cells` zeros, or an error if there is no room for them.
pub fn zeros<T: Clone + Default>(cells: u128, control: &Control) -> Result<Vec<T>> {
    let mut table = Vec::new();
    reserve(&mut table, cells, || format!("a table of {} cells", grouped(cells)))?;
    fill(&mut table, cells as usize, T::default(), control)?;
    Ok(table)
}

/// Fills a table up to `cells`. Fresh memory takes a second or more a gigabyte.
pub fn fill<T: Clone>(table: &mut Vec<T>, cells: usize, value: T, control: &Control) -> Result<()> {
    while table.len() < cells {
        control.check()?;
        table.resize(cells.min(table.len() + (1 << 20)), value.clone());
    }
    Ok(())
}

/// Bytes, such as `1.5 GB`.
pub fn size(bytes: u128) -> String {
    let units = ["kB", "MB", "GB", "TB", "PB", "EB"];
    let unit = (bytes.max(1000).ilog(1000) as usize - 1).min(units.len() - 1);
    format!("{:.1} {}", bytes as f64 / 1000f64.powi(unit as i32 + 1), units[unit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vast_table_is_refused_with_what_is_free() {
        let mut items = Vec::<u32>::new();
        let refusal = reserve(&mut items, 1 << 48, || "a table".into()).unwrap_err().to_string();
        assert!(refusal.starts_with("a table would need 1.1 PB of memory, but only "), "{refusal}");
        reserve(&mut items, 10_000_000, String::new).unwrap();
        assert_eq!(items.capacity(), 10_000_000);
    }
}
