//! The values of any game on heaps, from its moves alone.

use grundy_core::game::{
    Allowance, Analysed, HeapKernel, Manner, Need, Question, Shortcut, Structure, enough, stopped,
};
use grundy_core::sequence::{Play, Values};
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Game, Result};
use grundy_heaps::{Context, Job, Kernel, Route, SEARCHED};
use grundy_misere::genus::Genera;
use grundy_search::GameSearch;

/// Options between looks at the [`Control`].
const CHECK_EVERY: u32 = 1 << 10;
/// The misère values of this many heaps that split are simply searched.
const WITHOUT_THEORY: u64 = 48;
/// A rule's kernel that does this many heaps between stops is worth trying again at once.
const GOOD_RUN: usize = 16;

/// The route by the moves, or by the memo of their search that a program keeps.
pub fn route(game: &Game, play: Play, end: u64) -> Route<'_> {
    if play == Play::Misere && splits_early(game, end) {
        return of_sums(game);
    }
    Route::new(game, play, move |job| {
        game.foresee_moves(&[job.heaps.saturating_sub(1).into()])?;
        Ok(Box::new(ByDefinition::new(game, play, job)?))
    })
}

/// The route in misère play of a game that splits heaps. Misère theory settles what it can of the
/// heaps, if a search of them may fail.
pub fn of_sums(game: &Game) -> Route<'_> {
    let route = Route::new(game, Play::Misere, move |job| {
        game.foresee_moves(&[job.heaps.saturating_sub(1).into()])?;
        let mut kernel = ByDefinition::new(game, Play::Misere, job)?;
        if job.heaps > WITHOUT_THEORY && !kernel.is_memo && game.has_misere_sums() {
            let quiet = job.context.control.quiet();
            kernel.genera = Genera::without_search(game, job.heaps - 1, &quiet)?;
        }
        Ok(Box::new(kernel))
    });
    Route { limit: SEARCHED, computed: u64::MAX, is_search: true, ..route }
}

/// The route by a rule's own kernel, and by the moves for any heap that it leaves.
pub fn with_kernel<'a>(game: &'a Game, rule: &'a dyn Analysed, play: Play) -> Route<'a> {
    let route = Route::new(game, play, move |job| {
        let kernel = rule.heap_kernel(play).expect("the route has asked for it");
        let Context { level, control } = job.context;
        // No proof can end the run before its last heap, so a refusal of that one comes first.
        if job.heaps > 0 && kernel.may_leave(job.heaps - 1, level, control) {
            game.foresee_moves(&[(job.heaps - 1).into()])?;
        }
        let definition = ByDefinition::new(game, play, job)?;
        Ok(Box::new(WithKernel { kernel, definition, turn: 1 }))
    });
    Route { rule: Some(rule), computed: 1_000_000_000, ..route }
}

/// Whether one of the first moves of a small heap leaves several. Only the default limit hangs on
/// this, since the values are found in the same way.
fn splits_early(game: &Game, heaps: u64) -> bool {
    (0..heaps.min(64).into()).any(|heap| {
        let (mut seen, mut splits) = (0, false);
        let walk = game.options(&[heap], &mut |_, parts| {
            (seen, splits) = (seen + 1, parts.len() > 1);
            if splits || seen == 10_000 { enough() } else { Ok(()) }
        });
        stopped(walk).is_ok() && splits
    })
}

struct WithKernel<'a> {
    kernel: Box<dyn HeapKernel + 'a>,
    definition: ByDefinition<'a>,
    /// The heaps that the definition takes the next time. It doubles while the kernel gets little
    /// done between stops, so that trying the kernel again costs little.
    turn: usize,
}

impl Kernel for WithKernel<'_> {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        while values.len() < to {
            let from = values.len();
            self.kernel.extend(values, to, context.level, context.control);
            self.turn = if values.len() - from >= GOOD_RUN { 1 } else { to.min(2 * self.turn) };
            self.definition.extend(values, to.min(values.len() + self.turn), context)?;
        }
        Ok(())
    }
}

/// Takes the mex of the earlier values. A heap goes to the general search if a move does not lower
/// it or, in misère play, splits it.
struct ByDefinition<'a> {
    game: &'a Game,
    play: Play,
    search: Shortcut,
    /// Whether `search` is the game's own memo, which then answers for every heap.
    is_memo: bool,
    /// Misère values that come from tameness or from a quotient.
    genera: Genera,
    /// For each value, 1 more than the last heap that had it among its options.
    seen: Vec<usize>,
    steps: u32,
}

impl<'a> ByDefinition<'a> {
    fn new(game: &'a Game, play: Play, job: &Job) -> Result<Self> {
        let (control, need) = (job.context.control, Need::Value);
        let question = Question { reach: &[], play, need };
        let is_remembered = matches!(game.structure(), Structure::Remembered);
        let memo =
            if is_remembered { game.strategy(question, Allowance::new(control))? } else { None };
        let (is_memo, quiet) = (memo.is_some(), control.quiet());
        let search = memo
            .unwrap_or_else(|| Box::new(GameSearch::new(game, play, need, Allowance::new(&quiet))));
        let (genera, seen) = Default::default();
        Ok(Self { game, play, search, is_memo, genera, seen, steps: 0 })
    }

    /// The value of the heap after `values`, if they are all that it needs.
    fn mex(&mut self, values: &Values, control: &Control) -> Result<Option<u64>> {
        if self.is_memo || self.game.manner() != Manner::Plain {
            return Ok(None);
        }
        if self.genera.reaches(values.len() as u64) {
            return Ok(Some(self.genera.get(values.len() as u64).0.misere_value() as u64));
        }
        let (heap, mut has_move) = (values.len(), false);
        let needs_search = stopped(self.game.options(&[heap as i128], &mut |_, parts| {
            let adds = self.play == Play::Normal || parts.len() <= 1;
            if !adds || parts.iter().any(|&part| part >= heap as i128) {
                return enough();
            }
            let value = match parts {
                [] => self.play.terminal_value(),
                _ => parts.iter().fold(0, |sum, &part| sum ^ values.at(part as usize)),
            } as usize;
            if value >= self.seen.len() {
                self.seen.resize(2 * value + 1, 0);
            }
            (self.seen[value], has_move) = (heap + 1, true);
            self.steps = self.steps.wrapping_add(1);
            if self.steps.is_multiple_of(CHECK_EVERY) { control.check() } else { Ok(()) }
        }))?;
        Ok((!needs_search).then(|| match has_move {
            true => self.seen.iter().take_while(|&&last| last == heap + 1).count() as u64,
            false => self.play.terminal_value(),
        }))
    }

    fn explained(&self, error: Error, heap: usize) -> Error {
        if error.cause() != Some(Cause::Budget) {
            return error;
        }
        let (game, last) = (self.game.title(), grouped(heap.saturating_sub(1)));
        error.within(match self.play {
            Play::Normal => format!("values of {game} need a search, which reaches heap {last}"),
            Play::Misere => format!(
                "misère values of {game} need a search of its sums, which reaches heap {last}"
            ),
        })
    }
}

impl Kernel for ByDefinition<'_> {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        for heap in values.len()..to {
            context.control.check()?;
            let value = match self.mex(values, context.control)? {
                Some(value) => value.into(),
                None => self.search.value(&[heap as i128]).map_err(|e| self.explained(e, heap))?,
            };
            values.try_push(value)?;
        }
        Ok(())
    }
}
