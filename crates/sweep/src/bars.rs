//! Which games of a family of subsets need no row.
//!
//! A proved game is *dull* if it is no record, no counterexample and not the longest of all. Periods
//! and preperiods are shorter than their proofs, so a short proof is enough to show that. The number
//! of heaps within which it does is the game's *bar*.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use grundy_core::expr::Expr;
use grundy_core::family::SmallSet;

use crate::layout::Layout;
use crate::measure::Measure;
use crate::select::{Selection, Top};
use crate::tally::Tally;

/// The family's columns, and the number of cells that each can hold.
const SIZE: usize = 0;
const LARGEST: usize = 1;
const CELLS: usize = 65;
/// A check is tried on cells up to this. Few proofs are longer.
const TRIED: i64 = 1 << 11;

/// A check that reads, beside the family's columns, at most one that is shorter than a proof.
struct BarCheck<'a> {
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
#[derive(Clone)]
pub(crate) struct Bars<'a> {
    /// By each of the family's columns.
    records: [[u64; CELLS]; 2],
    top: Option<Top>,
    check: Option<Arc<BarCheck<'a>>>,
}

impl BarCheck<'_> {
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

impl<'a> Bars<'a> {
    /// `None` if no proof is short enough for this selection.
    pub fn new(measure: &dyn Measure, layout: &Layout, selection: &'a Selection) -> Option<Self> {
        measure.sieve()?;
        // The least cell of a column, if each of its cells is less than the heaps of the game's proof.
        let least = |column: usize| match layout.names.get(column)?.trim_start_matches("outcome_") {
            "preperiod" => Some(0),
            "period" => Some(1),
            _ => None,
        };
        let (records, top) = (least(layout.main).map(|_| [[0; CELLS]; 2])?, selection.top);
        let Some(expr) = &selection.check else {
            let suits =
                |top: Top| least(top.by).is_some() && top.per.is_none_or(|per| per <= LARGEST);
            return top.is_none_or(suits).then_some(Self { records, top, check: None });
        };
        let mut results = expr.variables().filter(|&column| column > LARGEST);
        let column = results.next().unwrap_or(layout.main);
        let least = least(column).filter(|_| results.all(|other| other == column))?;
        let (cells, bars) = (vec![0; layout.names.len()], vec![OnceLock::new(); CELLS * CELLS]);
        let check = Some(Arc::new(BarCheck { expr, column, least, cells, bars }));
        Some(Self { records, top: None, check })
    }

    /// Sets them for the games that follow those of `tally`. A tie goes to the earlier game.
    pub fn raise(&mut self, tally: &Tally) {
        let best = tally.best.as_ref().map_or(0, |best| best.score as u64);
        self.records = [[best; CELLS]; 2];
        let Some(top) = self.top else { return };
        for (cell, bar) in (0..).zip(&mut self.records[top.per.unwrap_or(SIZE)]) {
            let worst = tally.records.worst(top.keep, if top.per.is_some() { cell } else { 0 });
            *bar = best.min(worst.unwrap_or(0) as u64);
        }
    }

    /// The lowest bar of the sets that lie between `least` and `most`.
    pub fn between(&self, least: SmallSet, most: SmallSet) -> u64 {
        let cells = |column: usize| least.cells()[column] as usize..=most.cells()[column] as usize;
        let lowest = |bars: &[u64], cells: RangeInclusive<usize>| {
            bars[cells].iter().fold(u64::MAX, |lowest, &bar| lowest.min(bar))
        };
        let mut bar = lowest(&self.records[SIZE], cells(SIZE));
        bar = bar.min(lowest(&self.records[LARGEST], cells(LARGEST)));
        if let Some(check) = &self.check {
            for largest in cells(LARGEST) {
                bar = cells(SIZE).fold(bar, |bar, size| bar.min(check.bar(size, largest)));
            }
        }
        bar
    }
}
