//! Sums of heaps in any heap game, from the values of single heaps.

use std::fmt;
use std::ops::ControlFlow;

use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Error, HeapGame, Result};

use super::heap_words;
use super::nim::Bouton;
use super::splits::HeapValues;
use crate::rules::*;
use crate::words::tallies;

pub struct Heaps {
    game: HeapGame,
    /// Bit n is set if a heap of n has no move.
    idle: u64,
    /// Bit n is set if a heap of n always lasts just one move, like a Nim heap of 1.
    stars: u64,
}

impl Heaps {
    pub fn new(game: HeapGame) -> Self {
        let stuck = |&heap: &u64| game.options(heap, |_| ControlFlow::Break(())).is_continue();
        let idle: u64 = (0..64).filter(stuck).fold(0, |bits, heap| bits | 1 << heap);
        let ends = |parts: &[u64]| match parts.iter().all(|part| idle >> part & 1 == 1) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let short = (0..64).filter(|&heap| game.options(heap, ends).is_continue());
        let stars = short.fold(0, |bits, heap| bits | 1 << heap) & !idle;
        Self { game, idle, stars }
    }
}

impl fmt::Display for Heaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.fmt(f)
    }
}

/// Visits the move that leaves `parts` in place of the heap `at`; an emptied heap stays as 0.
fn leave(at: usize, parts: &[u64], visit: &mut Visit<'_>) -> Flow {
    let mut with = [0; 3];
    with.iter_mut().zip(parts).for_each(|(slot, &part)| *slot = part.into());
    visit(at..at + 1, &with[..parts.len().max(1)])
}

/// Whether `number` is prime, by the Miller–Rabin bases that settle every 64-bit number.
fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|&base| number.is_multiple_of(base)) {
        return BASES.contains(&number);
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    BASES.iter().all(|&base| {
        let power = (twos..64).rev().fold(1, |power, bit| {
            times(times(power, power), if (number - 1) >> bit & 1 == 1 { base } else { 1 })
        });
        let squares = std::iter::successors(Some(power), |&x| Some(times(x, x)));
        power == 1 || squares.take(twos as usize).any(|x| x == number - 1)
    })
}

/// The code digit for taking `take`: bit i allows leaving i heaps.
fn digit(game: &HeapGame, take: u64) -> u8 {
    use grundy_core::heap::InfiniteSet::{Primes, Squares};
    let listed = |moves: &[u32]| moves.binary_search_by_key(&take, |&m| m.into()).is_ok();
    3 * u8::from(match game {
        HeapGame::Code(code) => return code.digit(take),
        HeapGame::Grundys | HeapGame::Laskers if take == 0 => return 4,
        HeapGame::Grundys => false,
        _ if take == 0 => false,
        HeapGame::Nim | HeapGame::Laskers => true,
        HeapGame::Subtraction(moves) => listed(moves),
        HeapGame::AllBut(barred) => !listed(barred),
        HeapGame::Infinite(Primes) => is_prime(take),
        HeapGame::Infinite(Squares) => take.isqrt().pow(2) == take,
        HeapGame::Infinite(set) => set.members(take).last() == Some(take),
    })
}

impl Rules for Heaps {
    fn kind(&self) -> Kind<'_> {
        Kind::Heap(&self.game)
    }

    fn shape(&self) -> Shape {
        Shape::HEAPS
    }

    fn summary(&self) -> String {
        heap_words::summary(&self.game)
    }

    fn options(&self, position: &[i128], visit: &mut Visit<'_>) -> Flow {
        for (at, heap) in distinct(position) {
            let walk = self.game.options(heap as u64, |parts| match leave(at, parts, visit) {
                Ok(()) => ControlFlow::Continue(()),
                Err(stop) => ControlFlow::Break(stop),
            });
            walk.break_value().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> bool {
        let (mut gone, mut parts) = difference(from, to);
        gone.retain(|&heap| heap != 0);
        parts.retain(|&heap| heap != 0);
        let ([heap], 0..=3) = (&gone[..], parts.len()) else { return false };
        let Ok(take) = u64::try_from(heap - parts.iter().sum::<i128>()) else { return false };
        let equal = self.game == HeapGame::Grundys && parts.first() == parts.last();
        digit(&self.game, take) >> parts.len() & 1 == 1 && !equal
    }

    fn is_idle(&self, heap: i128) -> bool {
        heap < 64 && self.idle >> heap & 1 == 1
    }

    /// Two heaps that each last one move change no value, even in a misère sum: whoever would win
    /// without them answers a move in one with the other, or takes one when nothing else is left.
    fn reduce(&self, position: &mut Vec<i128>) {
        let mut odd = false;
        position.retain(|&heap| {
            odd ^= heap < 64 && self.stars >> heap & 1 == 1;
            heap >= 64 || (self.idle | self.stars) >> heap & 1 == 0
        });
        position.extend(odd.then_some(i128::from(self.stars.trailing_zeros())));
        position.sort_unstable();
    }

    fn strategy(&self, request: Request<'_>, context: Context<'_>) -> Result<Option<Shortcut>> {
        let Request { reach, play, .. } = request;
        if let Some(bouton) = Bouton::of(self.kind(), play) {
            return shortcut(bouton);
        }
        let heaps = reach.iter().filter(|&&heap| heap > 0).count();
        let largest = reach.iter().copied().max().unwrap_or(0) as u64;
        if play == Play::Misere && (heaps > 1 || self.game.most_parts() > 1) {
            // Even the first options of such a heap would take long to list.
            if matches!(self.game, HeapGame::Infinite(_)) && largest > context.budget {
                return Err(Error::limit(format!(
                    "a misère sum of {self} needs a search, and a heap of {} is past its budget",
                    grouped(largest)
                )));
            }
            return Ok(None);
        }
        let values = HeapValues::new(&self.game, play, largest, context)?;
        shortcut(FromValues { game: self.game.clone(), play, values })
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        tallies(position, if matches!(self.game, HeapGame::Subtraction(_)) { "|" } else { "●" })
    }
}

/// The nim-sum of the heaps' values; in misère play, the value of the one heap that is not empty.
pub(super) struct FromValues {
    pub game: HeapGame,
    pub play: Play,
    pub values: HeapValues,
}

impl Strategy for FromValues {
    #[inline]
    fn value(&self, position: &[i128]) -> Result<u128> {
        let value = |heap: i128| self.values.get(heap as u64);
        Ok(match self.play {
            Play::Normal => position.iter().fold(0, |sum, &heap| sum ^ value(heap)),
            Play::Misere => value(position.iter().copied().max().unwrap_or(0)),
        })
    }

    fn moves_to(
        &self,
        _rules: &dyn Rules,
        position: &[i128],
        target: u128,
        visit: &mut Visit<'_>,
    ) -> Flow {
        let change = self.value(position)? ^ target;
        distinct(position).try_for_each(|(at, heap)| {
            let wanted = self.values.get(heap as u64) ^ change;
            self.values
                .options(&self.game, heap as u64, wanted, &mut |parts| leave(at, parts, visit))
        })
    }

    fn is_additive(&self) -> bool {
        self.play == Play::Normal
    }

    fn repeats(&self) -> Option<(u64, u64)> {
        let period = self.values.period().filter(|period| period.saltus == 0)?;
        Some((period.preperiod, period.period))
    }

    fn explain(&self, position: &[i128], _context: Context<'_>) -> Result<Vec<String>> {
        Ok(heap_words::explain(self, position))
    }

    fn advise(&self, position: &[i128], context: Context<'_>) -> Result<Vec<String>> {
        heap_words::advise(self, position, context)
    }
}
