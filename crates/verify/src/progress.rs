//! Whether the winning moves that a table gives for a loopy game bring play to its end.

use std::collections::{HashMap, HashSet};

use grundy_core::game::{GAP, OutcomeClass, edited};
use grundy_core::table::Source;
use grundy_core::{Game, Result};
use indexmap::IndexSet;

use crate::loopy::PlainLabels;
use crate::origin::Origin;
use crate::row::{each_row, too_costly};

/// The positions that may be looked at for one row.
const MOST_POSITIONS: f64 = 1e5;

/// Whether `after`, which is sorted, is how a move to `option` is written.
pub fn is_written(game: &Game, option: &[i128], after: &[i128]) -> bool {
    let shape = game.shape();
    // The numbers of a move do not show where its lists end.
    let mut numbers =
        Vec::from_iter(option.iter().copied().filter(|&n| n != GAP || !shape.has_gaps));
    shape.sort(&mut numbers);
    numbers == after
}

/// The rows that have a move, by their game: a position, and the numbers after its move.
pub type Moves = HashMap<String, Vec<[Vec<i128>; 2]>>;

pub fn moves(table: &dyn Source, coordinates: &[String], origin: &Origin) -> Result<Moves> {
    let mut all = Moves::new();
    each_row(table, |row| {
        let after = row.text("move").map(origin.read.numbers);
        // A faulty row is blamed when its turn comes.
        if let (Some(name), Ok(position), Some(Ok(after))) =
            (row.text("game").or(origin.game), row.integers(coordinates), after)
        {
            all.entry(name.to_owned()).or_default().push([position, after]);
        }
        origin.control.check()
    })?;
    Ok(all)
}

/// The play of a winner who makes the table's move where it has one, and any good one elsewhere.
pub struct WinningPlay {
    /// For a reduced position, that of its row and the sorted numbers after its move.
    moves: HashMap<Vec<i128>, [Vec<i128>; 2]>,
    /// The positions from which that play is known to end.
    ending: HashSet<Vec<i128>>,
}

impl WinningPlay {
    pub fn new(rows: &[[Vec<i128>; 2]], labels: &PlainLabels) -> Self {
        let entry = |mut row: [Vec<i128>; 2]| {
            labels.game.shape().sort(&mut row[1]);
            (labels.reduced(row[0].clone()), row)
        };
        Self { moves: rows.iter().cloned().map(entry).collect(), ending: HashSet::new() }
    }

    /// Whether that play ends from an N-position.
    pub fn ends(&mut self, labels: &mut PlainLabels, start: &[i128]) -> Result<bool> {
        let mut positions = IndexSet::<_>::from([labels.reduced(start.to_vec())]);
        // For each of those, whether the loser is to move, and where play can go on.
        let mut steps: Vec<(bool, Vec<usize>)> = Vec::new();
        while !self.ending.contains(&positions[0]) {
            if steps.len() == positions.len() {
                return Ok(false);
            }
            if steps.len() as f64 > labels.origin.allows(MOST_POSITIONS) {
                return Err(too_costly());
            }
            for _ in 0..=steps.len() {
                let Some(position) = positions.get_index(steps.len()) else { break };
                let (is_lost, options) = self.step(labels, position)?;
                let numbered = options.into_iter().map(|option| positions.insert_full(option).0);
                steps.push((is_lost, numbered.collect()));
            }
            let mut ends = Vec::from_iter(positions.iter().map(|own| self.ending.contains(own)));
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                labels.origin.control.check()?;
                for (own, (is_lost, options)) in steps.iter().enumerate().rev() {
                    let mut options = options.iter().map(|&option| ends[option]);
                    if !ends[own] && if *is_lost { options.all(|e| e) } else { options.any(|e| e) }
                    {
                        (ends[own], has_changed) = (true, true);
                        self.ending.insert(positions[own].clone());
                    }
                }
            }
        }
        Ok(true)
    }

    /// Whether the loser is to move, and the options that count. Play that needs no further look
    /// is given as lost, with none.
    fn step(&self, labels: &mut PlainLabels, position: &[i128]) -> Result<(bool, Vec<Vec<i128>>)> {
        if self.ending.contains(position) {
            return Ok((true, Vec::new()));
        }
        let (found, game) = (labels.within_bound(position)?, labels.game.clone());
        // Where the bound hides a better move, the table gets the benefit of the doubt.
        if found.ends || found.outcome == OutcomeClass::Unknown {
            return Ok((true, Vec::new()));
        }
        let (is_lost, row) = (found.outcome == OutcomeClass::P, self.moves.get(position));
        let (from, mut all, mut given) = (row.map_or(position, |row| &row[0]), vec![], vec![]);
        game.options(from, &mut |at, with| {
            let option = edited(from, at, with);
            if is_lost || labels.within_bound(&option)?.may_be_p {
                let is_given = row.is_some_and(|row| is_written(&game, &option, &row[1]));
                if is_given && !is_lost { &mut given } else { &mut all }
                    .push(labels.reduced(option));
            }
            Ok(())
        })?;
        // A position with no option at all is won in misère play.
        Ok((is_lost || all.len() + given.len() == 0, if given.is_empty() { all } else { given }))
    }
}
