//! Misère sums of tame heaps, which play as misère Nim does.

use grundy_core::game::*;
use grundy_core::sequence::Play;
use grundy_core::words::{SHOWN, columns, nim_sum};
use grundy_core::{Control, Result};
use grundy_misere::genus::Genus;
use grundy_misere::quotient::Quotient;
use grundy_misere::tame::{Tame, is_subtraction};
use num_bigint::BigInt;

use super::nim::{Bouton, NimTally};
use super::splits::HeapValues;
use crate::count;

/// One game whose heaps are all tame, as far as a question reaches.
pub enum TameHeaps {
    Nim(Bouton),
    /// Each heap is the Nim heap of its value in normal play.
    Subtraction(HeapValues),
    Quotient(Quotient, Game, Control),
}

impl TameHeaps {
    /// The heaps of a subtraction game.
    pub fn subtraction(game: &Game, reach: &[i128], allowance: Allowance) -> Result<Option<Self>> {
        let Some(game) = game.heap_game().filter(|_| is_subtraction(game)) else {
            return Ok(None);
        };
        let largest = reach.iter().copied().max().unwrap_or(0) as u64;
        Ok(Some(Self::Subtraction(HeapValues::compute(game, Play::Normal, largest, allowance)?)))
    }

    /// The heaps of any game, if they prove to be tame.
    pub fn of(game: &Game, reach: &[i128], allowance: Allowance) -> Result<Option<Self>> {
        if let Some(bouton) = Bouton::of(game, Play::Misere) {
            return Ok(Some(Self::Nim(bouton)));
        }
        if let Some(heaps) = Self::subtraction(game, reach, allowance)? {
            return Ok(Some(heaps));
        }
        let quotient = grundy_misere::tame_quotient(game, reach, allowance)?;
        Ok(quotient
            .map(|quotient| Self::Quotient(quotient, game.clone(), allowance.control.clone())))
    }

    #[inline]
    fn heap(&self, heap: i128) -> Tame {
        match self {
            Self::Nim(bouton) => Tame::nim_heap((bouton.disguise.code)(heap)),
            Self::Subtraction(normal) => Tame::nim_heap(normal.get(heap as u64)),
            Self::Quotient(quotient, ..) => quotient.tame(heap as u64).expect("its heaps are tame"),
        }
    }

    /// Adds `position` to a tally of other heaps.
    #[inline]
    pub fn tally(&self, others: NimTally, position: &[i128]) -> NimTally {
        position.iter().fold(others, |tally, &heap| tally.with_tame(self.heap(heap)))
    }

    /// Visits the moves in `position` that give the value `target` to the heaps of `all`.
    pub fn moves(
        &self,
        all: NimTally,
        position: &[i128],
        target: u128,
        visit: &mut Visit,
    ) -> Result<()> {
        let each = |walk: &mut dyn FnMut(usize, u64, NimTally) -> Result<()>| {
            distinct(position)
                .try_for_each(|(at, heap)| walk(at, heap as u64, all.without_tame(self.heap(heap))))
        };
        match self {
            Self::Nim(bouton) => bouton.moves(all, position, target, visit),
            Self::Subtraction(normal) => each(&mut |at, heap, others| {
                normal.moves((at, heap), others.completion(target, Play::Misere), visit)
            }),
            Self::Quotient(quotient, game, control) => each(&mut |at, heap, others| {
                let hits = |parts: &[i128]| self.tally(others, parts).value(Play::Misere) == target;
                quotient.options(game, heap, &hits, control, &mut |with| visit(at..at + 1, with))
            }),
        }
    }

    /// Why a sum of tame heaps has its outcome.
    pub fn explain_sum<'a>(parts: impl Iterator<Item = (&'a Self, &'a [i128])>) -> Vec<String> {
        let heaps =
            parts.flat_map(|(game, heaps)| heaps.iter().map(|&heap| (heap, game.heap(heap))));
        let heaps: Vec<(i128, Tame)> =
            heaps.filter(|&(heap, tame)| heap != 0 || tame != Tame::default()).collect();
        let row = |name: &str, cell: &dyn Fn(i128, Tame) -> String| {
            let cells = heaps.iter().take(SHOWN).map(|&(heap, tame)| cell(heap, tame));
            let more = (heaps.len() > SHOWN).then(|| "…".to_owned());
            [name.to_owned()].into_iter().chain(cells).chain(more).collect::<Vec<_>>()
        };
        let rows = [
            row("heap", &|heap, _| heap.to_string()),
            row("value", &|_, tame| tame.value.to_string()),
            row("genus", &|_, tame| Genus::from(tame).to_string()),
        ];
        let values: Vec<u128> = heaps.iter().map(|(_, tame)| tame.value).collect();
        let here = match heaps.iter().any(|(_, tame)| tame.firm) {
            true => {
                format!("Here a heap has another genus, and the nim-sum is {}.", nim_sum(&values))
            }
            false => {
                let parity = if values.iter().sum::<u128>() % 2 == 1 { "odd" } else { "even" };
                format!("Here every heap has, and the number of 1s is {parity}.")
            }
        };
        vec![
            "These heaps are tame, so their sum plays as misère Nim does. Each has its value in \
             normal play, and the genus of a position of Nim:"
                .into(),
            columns(&rows, "<>"),
            format!(
                "Misère Nim's rule: if every heap has the genus 0^120 or 1^031, the sum is P just if \
                 it has an odd number of 1s. Otherwise it is P just if its nim-sum is 0. {here}"
            ),
        ]
    }
}

impl Strategy for TameHeaps {
    #[inline]
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok(self.tally(NimTally::default(), position).value(Play::Misere))
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit) -> Result<bool> {
        self.moves(self.tally(NimTally::default(), position), position, target, visit)
            .map(|()| true)
    }

    fn count(
        &self,
        heaps: usize,
        each: &[(i128, i128)],
        control: &Control,
    ) -> Option<Result<BigInt>> {
        match self {
            Self::Nim(_) => None,
            Self::Subtraction(normal) => {
                Some(count::misere::nim_heaps(normal, heaps, each, control))
            }
            Self::Quotient(quotient, ..) => {
                count::misere::in_quotient(quotient, heaps, each, control).transpose()
            }
        }
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        Ok(Self::explain_sum([(self, position)].into_iter()))
    }
}
