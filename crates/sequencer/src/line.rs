//! The values along a line of positions.

use std::ops::Range;
use std::path::PathBuf;

use grundy_core::game::{Allowance, Need, Shortcut};
use grundy_core::line::{Line, Reaches, RowValues};
use grundy_core::sequence::{Play, Values};
use grundy_core::text::grouped;
use grundy_core::{Error, ErrorKind, Game, Result, memory};
use grundy_heaps::{Context, Job, Kernel, Route};
use grundy_positions::solver;

/// A line of more positions than this is first judged by so many at each end.
const LONG: u64 = 1 << 22;
const ENDS: u64 = 1 << 14;

/// The route of a row that the game works along by itself.
pub fn of_row<'a>(game: &'a Game, line: &'a Line, play: Play) -> Route<'a> {
    let route = Route::new(game, play, move |_| {
        let next = line.row_values(play).expect("the route has asked for them");
        Ok(Box::new(Walking { next, taken: 0 }))
    });
    Route { limit: 100_000, computed: 100_000_000, ..route }
}

/// The route of any other line.
pub fn of_positions<'a>(game: &'a Game, line: &'a Line, play: Play) -> Route<'a> {
    let route = Route::new(game, play, move |&Job { need, first, heaps, checkpoint, .. }| {
        let (range, positions) =
            (first..first + heaps, checkpoint.map(|path| path.with_added_extension("positions")));
        Ok(Box::new(Asking { game, line, play, need, range, positions, strategy: None }))
    });
    // A position with two coordinates that grow may need the square of this.
    let limit = if line.game.is_on_heaps() { 10_000 } else { 1_000 };
    let rule = line.game.rule();
    Route { limit, rule, computed: u64::MAX, has_own_outcomes: true, is_line: true, ..route }
}

/// Asks the game's best strategy for each position.
struct Asking<'a> {
    game: &'a Game,
    line: &'a Line,
    play: Play,
    need: Need,
    /// The n of the first value, and the one after the last that may be asked for.
    range: Range<u64>,
    /// Where a search of graphs keeps what it has solved, beside the checkpoint of the values.
    positions: Option<PathBuf>,
    /// It is made when a value is first wanted, since a checkpoint may hold them all.
    strategy: Option<Shortcut>,
}

impl Asking<'_> {
    fn prepared(&self, context: Context) -> Result<Shortcut> {
        let Self { game, play, need, .. } = *self;
        let quiet = context.control.quiet();
        let (heaps, title) = (self.range.end - self.range.start, game.title());
        // Finding the reach takes long on a line whose values could never be kept.
        memory::require(heaps.into(), 0, || format!("{} heaps of {title}", grouped(heaps)))?;
        let strategy = |reaches: &Reaches| {
            // One graph may take hours, so its search shows its own progress.
            let control = if game.is_on_graphs() { context.control } else { &quiet };
            let allowance =
                Allowance { checkpoint: self.positions.as_deref(), ..Allowance::new(control) };
            let found = solver::by_length(&self.line.game, reaches, play, need, allowance);
            found.map_err(|error| self.explained(error, "up to", self.range.end - 1))
        };
        let Range { start, end } = self.range;
        // The ends of a long line nearly always have its reach, so a refusal need not wait for all.
        if heaps > LONG {
            let ends = self.line.reach((start..start + ENDS).chain(end - ENDS..end), &quiet)?;
            let found = strategy(&ends)?;
            let reach = self.line.reach(start..end, &quiet)?;
            return if reach == ends { Ok(found) } else { strategy(&reach) };
        }
        strategy(&self.line.reach(start..end, &quiet)?)
    }

    fn explained(&self, error: Error, word: &str, n: u64) -> Error {
        if error.kind() != ErrorKind::Limit {
            return error;
        }
        error.within(format!("{} {word} n = {}", self.game.title(), grouped(n)))
    }
}

impl Kernel for Asking<'_> {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        let strategy = self.strategy.take().map_or_else(|| self.prepared(context), Ok)?;
        let mut walker = self.line.walker();
        let most = if self.need == Need::Outcome { 1 } else { u128::MAX };
        for n in self.range.start + values.len() as u64..self.range.start + to as u64 {
            context.control.check()?;
            let value = strategy.value(walker.position(n)?);
            let pushed = value.and_then(|value| values.try_push(value.min(most)));
            pushed.map_err(|error| self.explained(error, "with", n))?;
        }
        self.strategy = Some(strategy);
        Ok(())
    }
}

/// Takes the values from a game that works along a row by itself.
struct Walking {
    next: RowValues,
    taken: usize,
}

impl Kernel for Walking {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        while self.taken < to {
            context.control.check()?;
            let value = (self.next)();
            self.taken += 1;
            // A checkpoint holds the row's values, but not those of the rows beside it.
            if self.taken > values.len() {
                values.try_push(value.into())?;
            }
        }
        Ok(())
    }
}
