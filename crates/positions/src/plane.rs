//! What the games on two coordinates share: the size and limit of a table of their values.

use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Result, memory};

use grundy_core::game::Allowance;
use grundy_core::search::CELLS_PER_POSITION;

/// Refuses a table of `cells` values that is past the budget, and starts its progress.
pub fn allow(what: std::fmt::Arguments<'_>, cells: u128, allowance: Allowance<'_>) -> Result<()> {
    let most = u128::from(allowance.budget) * u128::from(CELLS_PER_POSITION);
    if cells > most {
        return Err(Error::limit(format!(
            "{what} need a table of {} cells, and the budget allows {}",
            grouped(cells),
            grouped(most)
        ))
        .because(Cause::Budget));
    }
    allowance.control.begin(cells as u64, "positions");
    Ok(())
}

/// `cells` zeros, or an error if there is no room for them.
pub fn zeros<T: Clone + Default>(cells: u128, control: &Control) -> Result<Vec<T>> {
    let mut table = Vec::new();
    memory::reserve(&mut table, cells, || format!("a table of {} cells", grouped(cells)))?;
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

/// Where row `row` starts in a table whose row n has n + 1 cells.
#[inline]
pub fn triangle(row: usize) -> usize {
    row * (row + 1) / 2
}
