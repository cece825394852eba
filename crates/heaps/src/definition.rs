//! The values of any game on heaps, from its moves alone.

use grundy_core::game::Need;
use grundy_core::game::{Allowance, Question, Shortcut, Structure, enough, stopped};
use grundy_core::sequence::{Play, Values};
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Game, Result};
use grundy_misere::genus::Genera;
use grundy_search::GameSearch;

use crate::kernel::{Context, Kernel};

/// Options between looks at the [`Control`].
const CHECK_EVERY: u32 = 1 << 10;
/// The misère values of this many heaps that split are simply searched.
const SEARCHED: u64 = 48;

/// Takes the mex of the earlier values. A heap goes to the general search if a move does not lower
/// it or, in misère play, splits it.
pub(crate) struct ByDefinition<'a> {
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
    pub fn new(game: &'a Game, play: Play, control: &Control) -> Result<Self> {
        let (quiet, need) = (control.quiet(), Need::Value);
        let memo = match game.structure() {
            Structure::Remembered(own) => {
                own.strategy(Question { reach: &[], play, need }, Allowance::new(control))?
            }
            _ => None,
        };
        let is_memo = memo.is_some();
        let search = memo
            .unwrap_or_else(|| Box::new(GameSearch::new(game, play, need, Allowance::new(&quiet))));
        Ok(Self {
            game,
            play,
            search,
            is_memo,
            genera: Genera::default(),
            seen: Vec::new(),
            steps: 0,
        })
    }

    /// Lets misère theory settle what it can of the first `heaps`, if a search of them may fail.
    pub fn with_theory(mut self, heaps: u64, control: &Control) -> Result<Self> {
        if heaps > SEARCHED && !self.is_memo && self.game.has_misere_sums() {
            self.genera = Genera::without_search(self.game, heaps - 1, &control.quiet())?;
        }
        Ok(self)
    }

    /// The value of the heap after `values`, if they are all that it needs.
    fn mex(&mut self, values: &Values, control: &Control) -> Result<Option<u64>> {
        if self.is_memo {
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
            values.push(value.try_into().map_err(|_| Error::limit("a value is past 2^32"))?);
        }
        Ok(())
    }
}
