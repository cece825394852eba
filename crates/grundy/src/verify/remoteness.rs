//! Checks a table of remoteness by its definition.

use std::collections::HashMap;

use grundy_core::Game;
use grundy_core::game::edited;
use grundy_core::sequence::Play;

use super::plain::too_costly;
use super::{Checker, Origin, Row, compare};
use crate::{Error, Result};

/// The options that are looked at for one game, and the positions that are held.
const MOST_OPTIONS: f64 = 1e8;
const MOST_HELD: usize = 5_000_000;

/// The columns `variables` are those that the line reads.
pub fn checker<'a>(origin: &'a Origin, variables: Vec<&'a str>) -> Checker<'a> {
    let mut last: Option<((String, Vec<i64>), Lengths)> = None;
    let mut check = move |row: Row| {
        let name = row.text("game").map_or_else(|| origin.game(), Ok)?;
        let key = (name.to_owned(), row.integers(&variables)?);
        let (_, lengths) = match &mut last {
            Some(last) if last.0 == key => last,
            stale => {
                let game = origin.sequence_game(name, row)?;
                stale.insert((key, Lengths { game, known: HashMap::new(), options: 0 }))
            }
        };
        let heap = row.required("heap")?;
        row.required("remoteness")?;
        let position = match lengths.game.line() {
            Some(line) => line.walker().position(heap)?.to_vec(),
            None => vec![heap.into()],
        };
        compare(row, "remoteness", lengths.of(position, origin)?)
    };
    Box::new(move |rows| rows.iter().map(|&row| check(row)).collect())
}

struct Lengths {
    game: Game,
    known: HashMap<Vec<i128>, u64>,
    options: u64,
}

impl Lengths {
    fn of(&mut self, start: Vec<i128>, origin: &Origin) -> Result<u64> {
        let game = self.game.line().map_or(&self.game, |line| line.game());
        let mut waiting = vec![start.clone()];
        while let Some(position) = waiting.last().cloned() {
            origin.control.check()?;
            let (before, mut lengths) = (waiting.len(), Vec::new());
            if self.known.contains_key(&position) {
                waiting.pop();
                continue;
            }
            game.options(&position, &mut |at, with| -> Result<(), Error> {
                self.options += 1;
                if self.options as f64 > origin.control.allows(MOST_OPTIONS)
                    || waiting.len() + self.known.len() > MOST_HELD
                {
                    return Err(too_costly());
                }
                let option = edited(&position, at, with);
                match self.known.get(&option) {
                    Some(&length) => lengths.push(length),
                    None => waiting.push(option),
                }
                Ok(())
            })?;
            if waiting.len() == before {
                // The player who then moves loses after an even number of moves, or in misère
                // play an odd one.
                let lost = u64::from(origin.play == Play::Misere);
                let won = lengths.iter().filter(|&length| length % 2 == lost).min();
                self.known.insert(position, won.or(lengths.iter().max()).map_or(0, |l| l + 1));
            }
        }
        Ok(self.known[&start])
    }
}
