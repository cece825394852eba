//! Every option of a position, with its outcome and value.

use std::fmt;

use grundy_core::game::{LoopyValue, Need, OutcomeClass};
use grundy_core::table::{Batch, Field};
use grundy_core::text::{counted, grouped};
use grundy_positions::answer::MAX_MOVES;
use grundy_positions::loopy;
use grundy_positions::solver::Solver;
use grundy_sweep::Destination;
use serde::Serialize;
use serde_json::json;

use super::SolveRequest;
use crate::delivery::Delivery;
use crate::threads::on_pool;
use crate::{Cell, Control, Error, ErrorKind, Output, Report, Result};

const BATCH_ROWS: usize = 1 << 12;

/// What [`options`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OptionsSummary {
    /// How many options there are.
    pub options: u64,
    /// How many of them are P-positions.
    pub p_positions: u64,
    #[serde(skip)]
    position: String,
}

impl fmt::Display for OptionsSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (all, found) =
            (counted(self.options, "option"), counted(self.p_positions, "P-position"));
        write!(f, "{}: {all}, with {found}", self.position)
    }
}

/// A row for each option of a position: `option`, and its `outcome` and `grundy` as
/// [`solve`](crate::solve) gives them, with the `value` of a loopy game between them.
///
/// ```
/// use grundy::{Control, Output, Position, SolveRequest};
///
/// let request = SolveRequest::new(Position::new("nim", [1, 2])?);
/// let report = grundy::options(&request, Output::memory(), &Control::new())?;
/// assert_eq!((report.summary.options, report.summary.p_positions), (3, 1));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn options(
    request: &SolveRequest,
    output: Output,
    control: &Control,
) -> Result<Report<OptionsSummary>> {
    let SolveRequest { position, misere, .. } = request;
    if output.figure.is_some() {
        return Err(Error::input("options has no figure; plot graph draws a position's options"));
    }
    let start = &position.0;
    let is_loopy = start.parts.iter().any(|part| part.game.is_loopy());
    let fields = [vec![Field::text("option")], loopy::fields(is_loopy)].concat();
    on_pool(control, || {
        request.options().allowed(control, |play, allowance| {
            let mut delivery = Delivery::open(output, &fields, None, None)?;
            let (moves, has_more) = start.options(MAX_MOVES)?;
            if has_more {
                return Err(too_many());
            }
            // Values are given if they are within the budget, and outcomes may be even if not.
            let valued = (!is_loopy && !misere).then(|| {
                let solver = Solver::new(start, play, Need::Value, allowance)?;
                solver.value(start).map(|_| solver)
            });
            let (solver, has_values) = match valued {
                Some(Ok(solver)) => (solver, true),
                Some(Err(error)) if error.kind() != ErrorKind::Limit => return Err(error),
                _ => (Solver::new(start, play, Need::Outcome, allowance)?, false),
            };
            let mut p_positions = 0;
            control.begin(moves.len() as u64, "options");
            for moves in moves.chunks(BATCH_ROWS) {
                let mut rows = Batch::new(&fields);
                for option in moves.iter().map(|step| start.after(step)) {
                    control.check()?;
                    let outcome = solver.outcome(&option)?;
                    let value = match solver.label(&option)? {
                        Some((label, _)) => label.value,
                        None if has_values => Some(LoopyValue::Finite(solver.value(&option)?)),
                        None => {
                            (outcome == OutcomeClass::P && !misere).then_some(LoopyValue::Finite(0))
                        }
                    };
                    p_positions += u64::from(outcome == OutcomeClass::P);
                    rows.columns[0].push(Cell::Text(&option.in_full()));
                    loopy::push(&mut rows.columns[1..], outcome, value.as_ref())?;
                }
                control.advance(moves.len() as u64);
                delivery.write(rows)?;
            }
            let position = format!("{start}{}", if *misere { ", misère" } else { "" });
            let summary = OptionsSummary { options: moves.len() as u64, p_positions, position };
            let stored =
                json!({ "game": start.game(), "position": start.in_full(), "misere": misere });
            delivery.finish("options", &stored, summary, control)
        })
    })
}

pub(super) fn too_many() -> Error {
    Error::limit(format!(
        "the position has more than the limit of {} options; solve gives its winning moves",
        grouped(MAX_MOVES)
    ))
}
