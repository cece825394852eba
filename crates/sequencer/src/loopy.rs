//! The outcomes of a loopy game as a sequence, or its values if all of them are finite.

use grundy_core::game::{Allowance, LoopyValue, Need};
use grundy_core::sequence::{Play, Values};
use grundy_core::text::grouped;
use grundy_core::{Error, Game, Result, setting};
use grundy_heaps::{Context, Job, Kernel, Route};
use grundy_positions::loopy::{Labels, Wanted, unsettled};

/// No theorem proves a period on this route.
pub fn route(game: &Game, play: Play, bound: Option<u64>) -> Route<'_> {
    let route = Route::new(game, play, move |&Job { need, first, heaps, context, .. }| {
        let seeds = |visit: &mut dyn FnMut(&[&[i128]]) -> Result<()>| {
            let mut walker = game.walker();
            (first..first + heaps).try_for_each(|heap| visit(&[walker.position(heap)?]))
        };
        let (moved, quiet) = (game.played(), context.control.quiet());
        let is_one_part = game.line().is_none() || !moved.is_on_heaps();
        let wanted =
            if need == Need::Outcome && is_one_part { Wanted::Outcomes } else { Wanted::Values };
        let allowance = Allowance { bound, ..Allowance::new(&quiet) };
        let labels = Labels::new(std::slice::from_ref(moved), &seeds, play, wanted, allowance)?;
        Ok(Box::new(LabelledHeaps { game, labels, need, first }))
    });
    Route { limit: 1_000, computed: u64::MAX, has_own_outcomes: true, is_line: true, ..route }
}

struct LabelledHeaps<'a> {
    game: &'a Game,
    labels: Labels,
    need: Need,
    first: u64,
}

impl Kernel for LabelledHeaps<'_> {
    fn extend(&mut self, values: &mut Values, to: usize, _: Context) -> Result<()> {
        let mut walker = self.game.walker();
        (self.first + values.len() as u64..self.first + to as u64).try_for_each(|heap| {
            let label = self.labels.label(&[walker.position(heap)?]);
            let heap = || format!("heap {} of {}", grouped(heap), self.game.title());
            match (self.need, label.outcome.code(), label.value) {
                (Need::Outcome, Some(code), _) => values.try_push(code.into()),
                (Need::Value, _, Some(LoopyValue::Finite(value))) => values.try_push(value),
                (_, None, _) => {
                    Err(unsettled(format_args!("the outcome of {}", heap()), self.labels.bound))
                }
                _ => Err(Error::input(format!(
                    "{} has no value that is known to be finite; {} gives the period of P, N and D",
                    heap(),
                    setting("of", "outcome")
                ))),
            }
        })
    }
}
