//! The options of one heap that have a given value, found without walking a huge heap's options.
//!
//! Past the preperiod, moving one period's worth of counters from one part to another keeps each
//! part in its residue class. With no saltus that changes no value, so one period of splits shows
//! them all. With a saltus s (a power of 2) it keeps the parts' values modulo s and the *sum* of
//! their quotients; that sum and the wanted nim-sum then fix how many quotients hold each bit.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use grundy_core::game::{Allowance, Visit};
use grundy_core::period::Period;
use grundy_core::sequence::{Play, Sequence};
use grundy_core::threads::on_pool;
use grundy_core::{Control, HeapGame, Result};
use grundy_heaps::Route;

/// Splits tried between looks at the [`Control`].
const CHECK_EVERY: u64 = 1 << 16;
/// Up to this many times the preperiod plus period, a heap's splits are tried in order.
const SCANNED: u64 = 8;

/// Takes the non-empty heaps that a move leaves, smallest first.
type Leave<'a> = dyn FnMut(&[u64]) -> Result<()> + 'a;

/// The values of single heaps up to a largest one. That of a position is the nim-sum of its heaps';
/// in misère play, the value of the one heap that is not empty.
pub struct HeapValues {
    pub game: HeapGame,
    pub play: Play,
    pub sequence: Sequence,
    pub largest: u64,
    /// The members of an infinite set, up to the largest heap.
    members: OnceLock<Vec<u64>>,
    control: Control,
}

impl HeapValues {
    /// `sequence` must reach the `largest` heap.
    pub fn new(game: HeapGame, play: Play, sequence: Sequence, largest: u64, job: Control) -> Self {
        Self { game, play, sequence, largest, members: OnceLock::new(), control: job }
    }

    pub fn compute(
        game: &HeapGame,
        play: Play,
        largest: u64,
        allowance: Allowance<'_>,
    ) -> Result<Self> {
        let (whole, Allowance { limit, control, .. }) = (game.clone().into(), allowance);
        let compute = || Route::of_heap_game(&whole, game, play).sequence(limit, largest, control);
        Ok(Self::new(game.clone(), play, on_pool(control, compute)?, largest, control.clone()))
    }

    pub fn period(&self) -> Option<Period> {
        self.sequence.period
    }

    /// The value of a heap up to the largest. A saltus can take it past 64 bits.
    #[inline]
    pub fn get(&self, heap: u64) -> u128 {
        let stored = |heap: u64| u128::from(self.sequence.values.at(heap as usize));
        match self.sequence.period {
            Some(Period { preperiod, period, saltus })
                if heap >= self.sequence.values.len() as u64 =>
            {
                let past = heap - preperiod;
                stored(preperiod + past % period) + u128::from(past / period) * u128::from(saltus)
            }
            _ => stored(heap),
        }
    }

    /// Visits the moves of the heap at the place `at` whose value is `target`.
    pub fn moves(&self, (at, heap): (usize, u64), target: u128, visit: &mut Visit) -> Result<()> {
        self.control.check()?;
        let game = &self.game;
        let leave = &mut |parts: &[u64]| {
            let is_barred = matches!(parts, [a, b] if a == b && game.splits_unequally());
            let (with, count) = HeapGame::coordinates(parts);
            if is_barred { Ok(()) } else { visit(at..at + 1, &with[..count]) }
        };
        let mut take = |take: u64, digit: u8| self.parts(heap - take, digit, target, leave);
        let takes_nearly_any = match game {
            // Listed once, since the members of such a set take long to find.
            HeapGame::Infinite(set) => {
                let members = self.members.get_or_init(|| set.members(self.largest).collect());
                return members.iter().take_while(|&&m| m <= heap).try_for_each(|&m| take(m, 3));
            }
            HeapGame::AllBut(_) => true,
            HeapGame::Named(named) => {
                named.code.digits().len() == 1 && named.code.repeating() == [3]
            }
            HeapGame::Subtraction(_) | HeapGame::Code(_) => false,
        };
        if takes_nearly_any {
            self.smaller(heap, target, &mut |left| take(heap - left, game.digit(heap - left)))?;
            return take(0, game.digit(0));
        }
        let walk = game.takes(heap, |amount, digit| {
            take(amount, digit).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        walk.break_value().map_or(Ok(()), Err)
    }

    /// Visits the ways to leave `rest` counters, in the numbers of heaps that `digit` allows.
    fn parts(&self, rest: u64, digit: u8, target: u128, leave: &mut Leave<'_>) -> Result<()> {
        if digit >> u8::from(rest > 0) & 1 == 1 && self.get(rest) == target {
            leave(&[rest][..usize::from(rest > 0)])?;
        }
        if digit & 4 != 0 {
            self.pairs(rest, 1, target, leave)?;
        }
        if digit & 8 != 0 {
            self.triples(rest, target, leave)?;
        }
        Ok(())
    }

    /// Visits the heaps below `heap` that have the value `target`, from the largest down.
    fn smaller(
        &self,
        heap: u64,
        target: u128,
        visit: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let mut scanned = heap;
        if let Some(Period { preperiod, period, saltus }) = self.period()
            && saltus > 0
            && heap > preperiod + period
        {
            let in_class = |first: u64| {
                let rise = target.checked_sub(self.get(first))?;
                let laps = rise.is_multiple_of(saltus.into()).then(|| rise / u128::from(saltus))?;
                let found = laps.checked_mul(period.into())?.checked_add(first.into())?;
                u64::try_from(found).ok().filter(|&found| found < heap)
            };
            let mut found: Vec<u64> =
                (preperiod..preperiod + period).filter_map(in_class).collect();
            found.sort_unstable();
            found.into_iter().rev().try_for_each(&mut *visit)?;
            scanned = preperiod;
        }
        for left in (0..scanned).rev() {
            self.tick(left)?;
            if self.get(left) == target {
                visit(left)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn tick(&self, step: u64) -> Result<()> {
        if step.is_multiple_of(CHECK_EVERY) { self.control.check() } else { Ok(()) }
    }

    /// The period, with a preperiod of at least 1, if it shortens the work on `rest` counters.
    fn useful_period(&self, rest: u64) -> Option<Period> {
        let period = self.period()?;
        let usable = period.saltus == 0 || period.saltus.is_power_of_two();
        let preperiod = period.preperiod.max(1);
        (usable && rest / SCANNED > preperiod + period.period)
            .then_some(Period { preperiod, ..period })
    }

    /// Visits the splits of `rest` into two heaps of at least `least` with nim-sum `target`.
    /// With a saltus, `least` is at most the preperiod.
    fn pairs(&self, rest: u64, least: u64, target: u128, leave: &mut Leave<'_>) -> Result<()> {
        self.control.check()?;
        let hits = |a: u64| self.get(a) ^ self.get(rest - a) == target;
        let period = self.useful_period(rest);
        let periodic = period.map_or(rest / 2 + 1, |period| period.preperiod.max(least));
        for a in least..periodic {
            self.tick(a)?;
            if hits(a) {
                leave(&[a, rest - a])?;
            }
        }
        let Some(period) = period else { return Ok(()) };
        let mut firsts = periodic..(periodic + period.period).min(rest / 2 + 1);
        if period.saltus > 0 {
            return firsts.try_for_each(|a| self.spread(period, [a, rest - a], target, leave));
        }
        let firsts: Vec<u64> = firsts.filter(|&a| hits(a)).collect();
        if firsts.is_empty() {
            return Ok(());
        }
        let all = (0..).flat_map(|lap| firsts.iter().map(move |a| a + lap * period.period));
        all.take_while(|&a| a <= rest / 2).try_for_each(|a| leave(&[a, rest - a]))
    }

    /// Visits the splits of `rest` into three heaps with nim-sum `target`.
    fn triples(&self, rest: u64, target: u128, leave: &mut Leave<'_>) -> Result<()> {
        let period = self.useful_period(rest);
        // The least part of the last split found, or the last part before the period.
        let mut latest = period.map_or(0, |period| period.preperiod - 1);
        for a in 1..=rest / 3 {
            match period {
                Some(period) if period.saltus > 0 && a >= period.preperiod => {
                    let firsts = || period.preperiod..period.preperiod + period.period;
                    return firsts().try_for_each(|a| {
                        self.control.check()?;
                        firsts().try_for_each(|b| {
                            self.spread(period, [a, b, rest - a - b], target, leave)
                        })
                    });
                }
                // A later split could pass a period from its least part to its largest.
                Some(period) if a > latest + period.period => break,
                _ => {}
            }
            self.pairs(rest - a, a, target ^ self.get(a), &mut |parts| {
                latest = latest.max(a);
                leave(&[a, parts[0], parts[1]])
            })?;
        }
        Ok(())
    }

    /// Visits the increasing splits with nim-sum `target` that have the sum and the residues of
    /// `parts`, all past the preperiod.
    fn spread<const N: usize>(
        &self,
        Period { preperiod, period, saltus }: Period,
        parts: [u64; N],
        target: u128,
        leave: &mut Leave<'_>,
    ) -> Result<()> {
        let shift = saltus.ilog2();
        let values = parts.map(|part| self.get(part));
        let odd = target >> shift;
        // The quotients add up to `odd` + 2 × `most`, where `most` has the bits that two hold.
        let twice = values.iter().map(|value| value >> shift).sum::<u128>().checked_sub(odd);
        let low = values.iter().fold(target, |sum, value| sum ^ value) & (u128::from(saltus) - 1);
        let Some(most) = twice.filter(|twice| twice % 2 == 0 && low == 0).map(|twice| twice / 2)
        else {
            return Ok(());
        };
        // With two parts, both hold the bits of `most`, and one of them each bit of `odd`. With
        // three, each bit of `odd ^ most` singles out one part from the other two.
        let free = match N {
            2 if odd & most != 0 => return Ok(()),
            2 => odd,
            _ => odd ^ most,
        };
        // High bits change fastest, so that splits in increasing order turn up at once.
        let bits: Vec<u32> = (0..u128::BITS).rev().filter(|bit| free >> bit & 1 == 1).collect();
        let mut singled = vec![0; bits.len()];
        loop {
            self.control.check()?;
            let mut quotients = [most; N];
            bits.iter().zip(&singled).for_each(|(bit, &part)| quotients[part] ^= 1 << bit);
            let split: [i128; N] = std::array::from_fn(|at| {
                let laps = quotients[at] as i128 - (values[at] >> shift) as i128;
                i128::from(parts[at]) + laps * i128::from(period)
            });
            if split.is_sorted() && split[0] >= preperiod.into() {
                leave(&split.map(|part| part as u64))?;
            }
            let Some(next) = singled.iter().position(|&part| part + 1 < N) else { return Ok(()) };
            singled[..next].fill(0);
            singled[next] += 1;
        }
    }
}
