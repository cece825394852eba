//! The plain evaluator. It follows the text literally, and every fast path must equal it.

use std::ops::Range;

use grundy_core::game::Moves;
use grundy_core::numbers::{divisors, is_prime};
use grundy_core::text::grouped;
use grundy_core::{Error, Result, game};

use crate::{Clause, Item, Position, Qualifier, Rule, Target, Tree};

/// The most numbers that the `for`s of a rule may run through at one position.
pub const MAX_STEPS: u64 = 100_000_000;

impl Rule {
    /// Visits each option of `position` in the order of the text, as the coordinates of its parts
    /// in a row. An option may come twice. The rule must have no variables left to bind.
    pub fn options(
        &self,
        position: &[i128],
        visit: &mut dyn FnMut(&[i128]) -> Result<()>,
    ) -> Result<()> {
        self.counted_options(position, visit).1
    }

    /// Gives the options to `moves`, and returns the steps that it took.
    pub(crate) fn give(&self, position: &[i128], moves: &mut Moves<'_>) -> (u64, Result<()>) {
        let mut found = 0;
        let (steps, walk) = self.counted_options(position, &mut |option| {
            found += 1;
            moves.to(option)
        });
        moves.waste(steps.saturating_sub(found));
        (steps, walk)
    }

    /// As [`Rule::options`], with the steps that it took: at least 1.
    pub(crate) fn counted_options(
        &self,
        position: &[i128],
        visit: &mut dyn FnMut(&[i128]) -> Result<()>,
    ) -> (u64, Result<()>) {
        assert!(self.variables.is_empty(), "a family has no moves");
        let mut slots = position.to_vec();
        slots.resize(self.slots(), 0);
        let mut walk = Walk { clause: &self.clauses[0], position, slots, steps_left: MAX_STEPS };
        let mut parts = Vec::new();
        let result = self.clauses.iter().try_for_each(|clause| {
            walk.clause = clause;
            walk.each(&clause.qualifiers, &mut |walk| {
                for option in &clause.options {
                    parts.clear();
                    walk.add_option(option, &mut parts)?;
                    if parts.iter().all(|&coordinate| coordinate >= 0) {
                        visit(&parts)?;
                    }
                }
                Ok(())
            })
        });
        (1 + MAX_STEPS - walk.steps_left, result)
    }
}

/// A walk over the options of one position.
struct Walk<'a> {
    clause: &'a Clause,
    position: &'a [i128],
    slots: Vec<i128>,
    steps_left: u64,
}

/// What is done each time that some qualifiers are met.
type Body<'b, 'a> = dyn FnMut(&mut Walk<'a>) -> Result<()> + 'b;

impl<'a> Walk<'a> {
    fn each(&mut self, qualifiers: &[Qualifier], body: &mut Body<'_, 'a>) -> Result<()> {
        match qualifiers {
            [] => body(self),
            [Qualifier::If(condition), rest @ ..] => match self.value(condition)? {
                0 => Ok(()),
                _ => self.each(rest, body),
            },
            [Qualifier::For { slot, items }, rest @ ..] => items.iter().try_for_each(|item| {
                self.numbers(item, |walk, number| {
                    walk.slots[*slot] = number;
                    walk.each(rest, body)
                })
            }),
        }
    }

    fn numbers(
        &mut self,
        item: &Item,
        mut take: impl FnMut(&mut Self, i128) -> Result<()>,
    ) -> Result<()> {
        let largest = self.position.iter().copied().max().unwrap_or(0);
        let (first, last) = match item {
            Item::One(number) => self.value(number).map(|number| (number, number))?,
            Item::Range(first, last) => (self.value(first)?, self.value(last)?),
            Item::From(first) => (self.value(first)?, largest),
            Item::Primes(_) => (2, largest),
            Item::Divisors(number) => {
                let number = u64::try_from(self.value(number)?.unsigned_abs()).map_err(|_| {
                    self.located(Error::input("divisors takes numbers below 2^64"), item.span())
                })?;
                let divisors = divisors(number);
                self.spend(divisors.len() as u128, item)?;
                return divisors.into_iter().try_for_each(|divisor| take(self, divisor.into()));
            }
        };
        if first <= last {
            self.spend(last.abs_diff(first).saturating_add(1), item)?;
        }
        let only_primes = matches!(item, Item::Primes(_));
        let mut numbers = (first..=last).filter(|&number| !only_primes || is_prime(number as u64));
        numbers.try_for_each(|number| take(self, number))
    }

    /// Pays for the steps of an item before the first of them, so that a vast range fails at once.
    fn spend(&mut self, steps: u128, item: &Item) -> Result<()> {
        if steps <= self.steps_left.into() {
            self.steps_left -= steps as u64;
            return Ok(());
        }
        let most = grouped(MAX_STEPS);
        let mut message = format!("a rule may try {most} moves from one position, but ");
        message += &match steps > MAX_STEPS.into() {
            true => format!("this range has {} numbers", grouped(steps)),
            false => "its ranges together have more".to_owned(),
        };
        if matches!(item, Item::Range(..)) && self.position.iter().all(|&c| c < MAX_STEPS.into()) {
            message += "; a range with no end, such as 1.., stops at the largest coordinate";
        }
        Err(self.located(Error::limit(message), item.span()))
    }

    fn add_option(&mut self, option: &Target, parts: &mut Vec<i128>) -> Result<()> {
        match option {
            Target::Position(position) => self.add_part(position, parts),
            Target::Sum(sum) => sum.iter().try_for_each(|part| self.add_part(part, parts)),
            Target::SumOver(part, qualifiers) => self.each(qualifiers, &mut |walk| {
                if parts.len() >= game::MAX_COORDINATES {
                    let most = grouped(game::MAX_COORDINATES);
                    let error = Error::limit(format!("a sum has at most {most} numbers"));
                    return Err(walk.located(error, part[0].span.clone()));
                }
                walk.add_part(part, parts)
            }),
        }
    }

    fn add_part(&self, part: &Position, parts: &mut Vec<i128>) -> Result<()> {
        for coordinate in part {
            parts.push(self.value(coordinate)?);
        }
        Ok(())
    }

    #[inline]
    fn value(&self, tree: &Tree) -> Result<i128> {
        tree.eval(&self.slots).map_err(|fault| self.located(Error::input(fault.cause), fault.span))
    }

    /// Adds the position and the place in the text to `error`.
    #[cold]
    fn located(&self, error: Error, span: Range<usize>) -> Error {
        let Clause { names, line, .. } = self.clause;
        let values =
            names.iter().zip(self.position).map(|(name, value)| format!("{name} = {value}"));
        let position = values.collect::<Vec<_>>().join(", ");
        line.placed(error.within(format_args!("at {position}")).at(&line.text, span))
    }
}
