//! The values of a named game, from the table of its typed rule.

use std::fmt::Arguments;

use grundy_core::game::{Allowance, CELLS_PER_POSITION, Question, Shortcut};
use grundy_core::text::grouped;
use grundy_core::{Cause, Error, Result, memory};
use grundy_rules::{Rule, fast};

/// The table of `rule`, which has about so many `cells`. Past the budget it is refused at once,
/// since no search would do better.
pub fn tabulated(
    what: Arguments<'_>,
    cells: u128,
    rule: impl FnOnce() -> String,
    question: Question<'_>,
    allowance: Allowance<'_>,
) -> Result<Option<Shortcut>> {
    let most = u128::from(allowance.budget) * u128::from(CELLS_PER_POSITION);
    let needs =
        format!("{what} have no known formula, and need a table of {} cells", grouped(cells));
    if cells > most {
        let error = Error::limit(format!("{needs}, but the budget allows {}", grouped(most)));
        return Err(error.because(Cause::Budget));
    }
    let table = fast::table(&Rule::parse(&rule(), &[])?, question, allowance)?;
    if table.is_none() {
        memory::require(2 * cells, 0, || format!("{needs}, which"))?;
    }
    let (table, _) = table.ok_or_else(|| Error::limit(format!("{needs}, which does not fit")))?;
    Ok(Some(table))
}
