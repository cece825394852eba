//! Which games of a family of subsets need no row.
//!
//! A proved game is *dull* if it is no record, no counterexample and not the longest of all. Periods
//! and preperiods are shorter than their proofs, so a short proof is enough to show that. The number
//! of heaps within which it does is the game's *bar*.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use grundy_core::expr::Expr;
use grundy_core::family::SmallSet;

use crate::Sweep;
use crate::tally::Tally;

/// The family's columns, and the number of cells that each can hold.
const SIZE: usize = 0;
const LARGEST: usize = 1;
const CELLS: usize = 65;
/// A check is tried on cells up to this. Few proofs are longer.
const TRIED: i64 = 1 << 11;

/// What makes a game of one sweep dull.
pub(crate) struct Dullness<'a> {
    sweep: &'a Sweep<'a>,
    check: Option<Check<'a>>,
}

/// A check that reads, beside the family's columns, at most one that is shorter than a proof.
struct Check<'a> {
    expr: &'a Expr,
    /// That column, and its least cell.
    column: usize,
    least: i64,
    /// Cells for the expression, with anything in those that it does not read.
    cells: Vec<i64>,
    /// For each largest move and size, the first cell for which it is not known to hold.
    bars: Vec<OnceLock<u64>>,
}

/// The bars that the games so far have set for all later ones.
#[derive(Clone, Copy)]
pub struct Bars<'a> {
    /// By each of the family's columns.
    records: [[u64; CELLS]; 2],
    check: Option<&'a Check<'a>>,
}

impl<'a> Dullness<'a> {
    /// `None` if no proof is short enough for this sweep.
    pub fn of(sweep: &'a Sweep<'a>) -> Option<Self> {
        let Sweep { family, measure, layout, selection, .. } = sweep;
        let least = |column: usize| measure.least_if_short(layout.names.get(column)?);
        least(layout.main).filter(|_| family.has_small_subsets())?;
        let Some(expr) = &selection.check else {
            let suits = selection.top.is_none_or(|top| {
                least(top.by).is_some() && top.per.is_none_or(|per| per <= LARGEST)
            });
            return suits.then_some(Self { sweep, check: None });
        };
        let mut results = expr.variables().filter(|&column| column > LARGEST);
        let column = results.next().unwrap_or(layout.main);
        let least = least(column).filter(|_| results.all(|other| other == column))?;
        let (cells, bars) = (vec![0; layout.names.len()], vec![OnceLock::new(); CELLS * CELLS]);
        Some(Self { sweep, check: Some(Check { expr, column, least, cells, bars }) })
    }

    /// The bars for the games that follow those of `tally`. A tie goes to the earlier game.
    pub fn bars(&self, tally: &Tally) -> Bars<'_> {
        let best = tally.best.as_ref().map_or(0, |best| best.score as u64);
        let mut records = [[best; CELLS]; 2];
        if let Some(top) = self.sweep.selection.top.filter(|_| self.check.is_none()) {
            for (cell, bar) in (0..).zip(&mut records[top.per.unwrap_or(SIZE)]) {
                let worst = tally.records.worst(top.keep, if top.per.is_some() { cell } else { 0 });
                *bar = best.min(worst.unwrap_or(0) as u64);
            }
        }
        Bars { records, check: self.check.as_ref() }
    }
}

impl Check<'_> {
    fn bar(&self, size: usize, largest: usize) -> u64 {
        *self.bars[CELLS * largest + size].get_or_init(|| {
            let mut cells = self.cells.clone();
            (cells[SIZE], cells[LARGEST]) = (size as i64, largest as i64);
            let fails = |&cell: &i64| {
                cells[self.column] = cell;
                !self.expr.eval(&cells).is_ok_and(|truth| truth != 0)
            };
            (self.least..TRIED).find(fails).unwrap_or(TRIED) as u64
        })
    }
}

impl Bars<'_> {
    /// The lowest bar of the sets that lie between `least` and `most`.
    pub(crate) fn between(&self, least: SmallSet, most: SmallSet) -> u64 {
        let cells = |column: usize| least.cells()[column] as usize..=most.cells()[column] as usize;
        let lowest = |bars: &[u64], cells: RangeInclusive<usize>| {
            bars[cells].iter().fold(u64::MAX, |lowest, &bar| lowest.min(bar))
        };
        let mut bar = lowest(&self.records[SIZE], cells(SIZE));
        bar = bar.min(lowest(&self.records[LARGEST], cells(LARGEST)));
        if let Some(check) = self.check {
            for largest in cells(LARGEST) {
                bar = cells(SIZE).fold(bar, |bar, size| bar.min(check.bar(size, largest)));
            }
        }
        bar
    }
}
