//! Positions with one number past any table, from the proved periods of their rows.

use std::sync::{Mutex, PoisonError};

use grundy_core::game::{Allowance, Analysed, Game, Question, Shortcut, Strategy, shortcut};
use grundy_core::line::{At, Row};
use grundy_core::sequence::{Play, Sequence};
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Result};
use grundy_heaps::Route;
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
    let mut start = reach[at - at % size..][..size].to_vec();
    start[at % size] = 0;
    if rule.row_table(&Row { start, axis: at % size }).is_none() {
        return Ok(None);
    }
    let (axis, limit, control) = (at % size, allowance.limit, allowance.control.quiet());
    let (game, farthest, known) = (game.clone(), farthest as u64, Mutex::default());
    let rows = FarRows { game, play, axis, farthest, limit, control, known, size, period: None };
    let period = rows.read(&reach[at - axis..][..size], |row| row.period).and_then(|period| {
        reach.chunks(size).try_for_each(|part| rows.read(part, |_| ())).map(|()| period)
    });
    match period {
        Ok(Some(period)) => {
            shortcut(FarRows { period: Some((period.preperiod, period.period)), ..rows })
        }
        Err(error) if error.cause() != Some(Cause::NoPeriod) => Err(error),
        _ => Ok(None),
    }
}

/// The rows along one axis.
struct FarRows {
    game: Game,
    play: Play,
    axis: usize,
    farthest: u64,
    limit: Option<u64>,
    control: Control,
    /// Those so far, by their first positions.
    known: Mutex<HashMap<Vec<i128>, Sequence>>,
    /// The numbers in a part.
    size: usize,
    /// The preperiod and period of the row that was asked about.
    period: Option<(u64, u64)>,
}

impl FarRows {
    /// Looks at the sequence of the row through `part`.
    fn read<T>(&self, part: &[i128], look: impl FnOnce(&Sequence) -> T) -> Result<T> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let mut start = part.to_vec();
        start[self.axis] = 0;
        if let Some(sequence) = known.get(&start) {
            return Ok(look(sequence));
        }
        let mut at: Vec<String> = start.iter().map(i128::to_string).collect();
        at[self.axis] = "n".into();
        let row = self.game.clone().along(&At::parse(&at.join(", "), &[])?, &[])?;
        let route = Route::of_table(&row, row.move_table().ok_or_else(no_period)?, self.play);
        let sequence = route.sequence(self.limit, self.farthest, &self.control)?;
        Ok(look(known.entry(start).or_insert(sequence)))
    }
}

fn no_period() -> Error {
    Error::limit("no period reaches this far").because(Cause::NoPeriod)
}

impl Strategy for FarRows {
    fn value(&self, position: &[i128]) -> Result<u128> {
        position.chunks(self.size).try_fold(0, |sum, part| {
            let value = self.read(part, |row| row.get(part[self.axis] as u64))?;
            Ok(sum ^ u128::from(value.ok_or_else(no_period)?))
        })
    }

    fn is_additive(&self) -> bool {
        self.size == 1 && self.play == Play::Normal
    }

    fn repeats(&self) -> Option<(u64, u64)> {
        self.period.filter(|_| self.is_additive())
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn explain(&self, _position: &[i128], _: Allowance<'_>) -> Result<Vec<String>> {
        let (preperiod, period) = self.period.unwrap_or_default();
        Ok(vec![format!(
            "As the largest number grows, the values have period {} from {} on. The finite window \
             theorem proves it.",
            grouped(period),
            grouped(preperiod)
        )])
    }
}
