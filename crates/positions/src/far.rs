//! Positions with one number past any table, from the proved periods of their rows.

use std::sync::{Mutex, PoisonError};

use grundy_core::game::{Allowance, Analysed, Game, Question, Shortcut, Strategy, shortcut};
use grundy_core::line::{At, Row};
use grundy_core::period::Period;
use grundy_core::sequence::{Play, Sequence};
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Result};
use grundy_heaps::analysis::Analyst;
use hashbrown::HashMap;

/// The strategy from periods, if the position is far and `finite-window` proves that of its row.
pub fn strategy(
    game: &Game,
    rule: &dyn Analysed,
    Question { reach, play, .. }: Question<'_>,
    allowance: Allowance<'_>,
) -> Result<Option<Shortcut>> {
    let size = game.shape().part.unwrap_or(reach.len());
    let Some((at, &farthest)) = reach.iter().enumerate().max_by_key(|&(_, &number)| number) else {
        return Ok(None);
    };
    let adds = play == Play::Normal || reach.len() == size;
    if farthest <= allowance.budget.into() || !adds {
        return Ok(None);
    }
    let (axis, mut start) = (at % size, reach[at - at % size..][..size].to_vec());
    start[axis] = 0;
    if rule.row_table(&Row { start: start.clone(), axis }).is_none() {
        return Ok(None);
    }
    let (limit, control) = (allowance.limit, allowance.control.quiet());
    let rows = Rows { game: game.clone(), play, axis, farthest: farthest as u64, limit, control };
    let sequence = match rows.sequence(&start) {
        Err(error) if error.cause() == Some(Cause::NoPeriod) => return Ok(None),
        sequence => sequence?,
    };
    let Some(period) = sequence.period else { return Ok(None) };
    let known = Mutex::new(HashMap::from_iter([(start, sequence)]));
    shortcut(FromPeriods { rows, size, period, known })
}

/// The rows along one axis.
struct Rows {
    game: Game,
    play: Play,
    axis: usize,
    farthest: u64,
    limit: Option<u64>,
    control: Control,
}

impl Rows {
    fn sequence(&self, start: &[i128]) -> Result<Sequence> {
        let mut at: Vec<String> = start.iter().map(i128::to_string).collect();
        at[self.axis] = "n".into();
        let row = self.game.clone().along(
            &At::parse(&at.join(", "), &[])?,
            &[],
            crate::solver::strategy,
        )?;
        Analyst::new(self.play, self.limit, &self.control)?.sequence(&row, self.farthest)
    }
}

struct FromPeriods {
    rows: Rows,
    /// The numbers in a part.
    size: usize,
    /// Of the row that was asked about.
    period: Period,
    /// The rows so far, by their first positions.
    known: Mutex<HashMap<Vec<i128>, Sequence>>,
}

impl Strategy for FromPeriods {
    fn value(&self, position: &[i128]) -> Result<u128> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        position.chunks(self.size).try_fold(0, |sum, part| {
            let mut start = part.to_vec();
            let n = std::mem::take(&mut start[self.rows.axis]) as u64;
            if !known.contains_key(&start) {
                known.insert(start.clone(), self.rows.sequence(&start)?);
            }
            let value = known[&start].get(n);
            Ok(sum ^ u128::from(value.ok_or_else(|| Error::limit("no period reaches this far"))?))
        })
    }

    fn is_additive(&self) -> bool {
        self.size == 1 && self.rows.play == Play::Normal
    }

    fn repeats(&self) -> Option<(u64, u64)> {
        self.is_additive().then_some((self.period.preperiod, self.period.period))
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn explain(&self, _position: &[i128], _: Allowance<'_>) -> Result<Vec<String>> {
        Ok(vec![format!(
            "As the largest number grows, the values have period {} from {} on. The finite window \
             theorem proves it.",
            grouped(self.period.period),
            grouped(self.period.preperiod)
        )])
    }
}
