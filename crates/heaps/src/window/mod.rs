//! The theorem `finite-window`: runs a table of moves until a window of its values comes again.
//!
//! A *column* holds the values of all states at one n, and a *window* is m columns in a row. The
//! columns lie one after another. Each ends with a *tag*: the digits of n mod q, in cells whose top
//! bit is set, as no value's is. So a window can match only at a whole number of columns that q
//! divides, and the common search for repeats serves. docs/methods.md has the argument.

mod columns;

use columns::StateColumns;
use grundy_core::game::Need;
use grundy_core::line::MoveTable;
use grundy_core::period::{Period, Theorem, Verdict};
use grundy_core::sequence::{Play, Values};
use grundy_core::simd::Level;
use grundy_core::{Game, Result, each_width};

use crate::job::{Context, Job};
use crate::kernel::{Kernel, Prospect};
use crate::pattern::least_period;
use crate::repeat::{Unsigned, repeat};
use crate::route::{Route, extra_heaps};

/// A proof is sought in at most this many cells. Past them, old columns are forgotten.
const MOST_CELLS: usize = 1 << 28;
/// Moves between looks at the control.
const CHECK_EVERY: usize = 1 << 22;

impl<'a> Route<'a> {
    /// The route of a `game` whose heaps, or whose line, have this table of moves.
    pub fn of_table(game: &'a Game, table: &'a MoveTable, play: Play) -> Self {
        let (moves, blocked) = (table.most_moves(), game.manner().blocked());
        let route = Self::new(game, play, move |&Job { need, .. }| {
            Ok(match need == Need::Outcome || moves < u8::TOP {
                true => Box::new(Windows::<u8>::new(table, play, need, blocked)),
                false => Box::new(Windows::<u16>::new(table, play, need, blocked)),
            })
        });
        let extra_heaps = extra_heaps(4096, table.states.len() * moves, table.threshold());
        Self {
            limit: 1_000_000,
            extra_heaps,
            computed: 100_000_000,
            has_own_outcomes: true,
            ..route
        }
    }
}

struct Windows<'a, T> {
    columns: StateColumns<'a, T>,
    /// The theorem's m and T.
    depth: usize,
    threshold: usize,
    /// The most columns in which a proof is sought.
    most: usize,
    /// The columns that are computed between looks at the control.
    slice: usize,
    /// The period of the columns, and the length of its shortest proof.
    found: Option<(Period, u64)>,
}

impl<'a, T: Unsigned> Windows<'a, T> {
    fn new(table: &'a MoveTable, play: Play, need: Need, blocked: usize) -> Self {
        let size = |n: u64| usize::try_from(n).unwrap_or(usize::MAX);
        let columns = StateColumns::new(table, play, need, blocked);
        let most = MOST_CELLS / columns.stride();
        let slice = (CHECK_EVERY / columns.stride() / (table.most_moves() + 1)).max(1);
        let (depth, threshold) = (size(table.depth()), size(table.threshold()));
        Self { columns, depth, threshold, most, slice, found: None }
    }

    /// Looks for the last window of the first `known` columns among the earlier ones.
    fn look(&mut self, known: usize, level: Level) {
        // The first window that fixes all after it ends just before the threshold.
        let (first, stride) = (self.threshold - self.depth, self.columns.stride());
        if self.found.is_some() || known <= self.threshold || known > self.most {
            return;
        }
        let cells = self.columns.cells(first..known);
        self.found = repeat(cells, self.depth * stride, usize::MAX, false, level).map(|cells| {
            let preperiod = first as u64 + cells.preperiod.div_ceil(stride as u64);
            let period = cells.period / stride as u64;
            (Period { preperiod, period, saltus: 0 }, preperiod + period + self.depth as u64)
        });
    }
}

impl<T: Unsigned> Kernel for Windows<'_, T> {
    /// Computes the columns below `to`, and gives the row's own value in each to `values` if that
    /// lacks it. So after a checkpoint, which holds only those values, the columns catch up.
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        while let from = self.columns.len()
            && from < to
        {
            context.control.check()?;
            let end = if from < self.most { to.min(self.most) } else { to }.min(from + self.slice);
            if from >= self.most {
                self.columns.forget();
            }
            self.columns.extend(end)?;
            self.columns.add_own(values.len().clamp(from, end)..end, values);
            if end == self.most {
                self.look(end, context.level);
            }
        }
        Ok(())
    }

    fn prospect(&mut self, values: &mut Values, context: Context) -> Result<Prospect> {
        self.extend(values, values.len(), context)?;
        self.look(values.len(), context.level);
        let Some((period, heaps)) = self.found else { return Ok(Prospect::Nothing) };
        let period = each_width!(values, values => least_period(period, |n| values[n as usize]));
        Ok(Prospect::Found(Verdict::Proved { period, theorem: Theorem::FiniteWindow, heaps }))
    }

    /// Most proofs end within a few times the threshold, and in a short run the searches cost more
    /// than the values.
    fn first_search(&self) -> usize {
        (4 * self.threshold.min(256) + 32).min(self.slice).max(32)
    }

    fn steady_cost(&self) -> Option<u64> {
        Some((CHECK_EVERY / self.slice) as u64)
    }
}
