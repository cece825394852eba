//! Proves a period again by `finite-window`, from the game's own moves.
//!
//! The table of moves gives the states and the m, T and q of the theorem. At every position that
//! the proof reads, its moves are first held against those that the game lists.

use grundy_core::game::{Need, edited};
use grundy_core::line::MoveTable;
use grundy_core::oracle::blocked_mex;
use grundy_core::period::Period;
use grundy_core::sequence::Play;
use grundy_core::{Game, Result};

use crate::row::{too_costly, wrong};

/// An option here costs about as much as this many of a subtraction game's.
const WEIGHT: f64 = 100.0;

/// Roughly the cost of one n.
pub fn cost(table: &MoveTable) -> f64 {
    WEIGHT * (table.states.len() * (table.most_moves() + 1)) as f64
}

/// The length of the shortest proof, if `period` holds for the values or outcomes of `game`. `pay`
/// fails if so many n cost too much.
pub fn prove(
    game: &Game,
    play: Play,
    need: Need,
    period: Period,
    pay: &dyn Fn(u64) -> Result<()>,
) -> Result<Option<u64>> {
    let Some(table) = game.move_table() else { return Ok(None) };
    pay(table.threshold())?;
    let game = game.played();
    let mut all = States { game, play, table, need, pay, values: Vec::new() };
    let (m, q) = (table.depth() as usize, table.modulus);
    // Brent's search, over the windows that end just before each n from T on.
    let (mut kept, mut shift, mut round) = (table.threshold() as usize, q, q);
    while !all.match_before(kept, kept + shift, m)? {
        if shift == round {
            (kept, shift, round) = (kept + shift, 0, 2 * round);
        }
        shift += q;
    }
    let mut end = kept;
    while end > table.threshold() as usize && all.match_before(end - m, end - m + shift, 1)? {
        end -= 1;
    }
    // From `start` on the values repeat under `shift`, so one such round decides the claim.
    let start = (end - m) as u64;
    let at = |n: u64| all.own(if n < start { n } else { start + (n - start) % shift as u64 });
    let Period { preperiod, period, saltus } = period;
    let last = preperiod.max(start).checked_add(shift as u64 + period).ok_or_else(too_costly)?;
    let holds = saltus == 0 && (preperiod..last - period).all(|n| at(n) == at(n + period));
    Ok(holds.then_some((end + shift) as u64))
}

/// The values of all states, n by n.
struct States<'a> {
    game: &'a Game,
    play: Play,
    pay: &'a dyn Fn(u64) -> Result<()>,
    table: &'a MoveTable,
    need: Need,
    values: Vec<u64>,
}

impl States<'_> {
    fn own(&self, n: u64) -> u64 {
        self.values[n as usize * self.table.states.len()]
    }

    /// Whether all states have the same values at the `length` n before `early` and before `late`.
    fn match_before(&mut self, early: usize, late: usize, length: usize) -> Result<bool> {
        let states = self.table.states.len();
        while self.values.len() < late * states {
            self.add_next()?;
        }
        let window = |end: usize| &self.values[(end - length) * states..end * states];
        Ok(window(early) == window(late))
    }

    fn add_next(&mut self) -> Result<()> {
        let Self { game, play, table, need, pay, .. } = *self;
        let states = table.states.len();
        let n = self.values.len() / states;
        pay(n as u64 + 1)?;
        self.values.resize((n + 1) * states, 0);
        for &state in table.order() {
            let steps = table.steps_at(state, n as u64);
            let tabled = steps.iter().map(|step| table.position(step.state, step.from(n as u64)));
            let position = table.position(state, n as u64);
            let mut listed = Vec::new();
            game.options(&position, &mut |at, with| {
                listed.push(edited(&position, at, with));
                Ok(())
            })?;
            if sorted(listed) != sorted(tabled.collect()) {
                return wrong(format!("the proof rests on moves that {position:?} does not have"));
            }
            let options =
                steps.iter().map(|step| step.from(n as u64) as usize * states + step.state);
            let options = std::collections::BTreeSet::from_iter(options).into_iter();
            let options: Vec<u64> = options.map(|place| self.values[place]).collect();
            let value = if steps.is_empty() {
                play.terminal_value()
            } else {
                blocked_mex(&options, game.manner().blocked())
            };
            self.values[n * states + state] =
                if need == Need::Value { value } else { value.min(1) };
        }
        Ok(())
    }
}

fn sorted(mut positions: Vec<Vec<i128>>) -> Vec<Vec<i128>> {
    positions.sort_unstable();
    positions.dedup();
    positions
}
