//! Least prime factors, for the rules that speak of primes, divisors or φ.

use grundy_core::heap::InfiniteSet;
use grundy_core::{Control, numbers};

use super::branch::Branch;
use crate::{ForItem, NamedSet, Node, Qualifier, Unary};

/// The longest sieve, at two bytes a number. Larger numbers are factored one by one.
const LONGEST: usize = 1 << 27;

#[derive(Default)]
pub struct FactorSieve {
    /// The least prime factor of each composite number, and 0 for the others.
    least: Vec<u16>,
    primes: Vec<u32>,
}

impl FactorSieve {
    pub fn is_wanted(branch: &Branch) -> bool {
        let is_sieved = |node: &Node| matches!(node, Node::Unary(Unary::IsPrime | Unary::Phi, _));
        let qualifiers = branch.qualifiers.iter().chain(branch.target.written().1);
        let factors = |item: &ForItem| {
            matches!(
                item,
                ForItem::Set(NamedSet::Named(InfiniteSet::Primes, _)) | ForItem::Divisors(_)
            )
        };
        let trees = branch.qualifiers.iter().flat_map(Qualifier::expressions);
        qualifiers.flat_map(Qualifier::items).any(factors)
            || trees.chain(branch.target.expressions()).any(|tree| tree.find(&is_sieved).is_some())
    }

    /// Grows, by doubling, to hold the numbers below `end`, unless the job is cancelled.
    pub fn cover(&mut self, end: usize, control: &Control) {
        let end = end.min(LONGEST).next_power_of_two();
        if end <= self.least.len() {
            return;
        }
        let (mut least, mut primes) = (vec![0; end], Vec::new());
        let small: Vec<_> = (2..=end.isqrt()).filter(|&n| numbers::is_prime(n as u64)).collect();
        // A segment stays in the cache, and the least prime writes last.
        for (start, segment) in (0..).step_by(1 << 17).zip(least.chunks_mut(1 << 17)) {
            if control.check().is_err() {
                return;
            }
            for &prime in small.iter().rev() {
                let first = usize::next_multiple_of(start, prime).max(prime * prime) - start;
                segment.iter_mut().skip(first).step_by(prime).for_each(|cell| *cell = prime as u16);
            }
            let numbers = (start as u32..).zip(&*segment);
            primes.extend(numbers.filter(|&(n, &least)| n >= 2 && least == 0).map(|(n, _)| n));
        }
        (self.least, self.primes) = (least, primes);
    }

    /// The primes up to `last`, if the sieve reaches it.
    pub fn primes(&self, last: i64) -> Option<&[u32]> {
        let count = self.primes.partition_point(|&prime| i64::from(prime) <= last);
        (last < self.least.len() as i64).then(|| &self.primes[..count])
    }

    /// The prime factors, least first, of a positive number that the sieve reaches.
    fn factors(&self, number: i64) -> Option<impl Iterator<Item = u32>> {
        let mut rest = (1..self.least.len() as i64).contains(&number).then_some(number as u32)?;
        Some(std::iter::from_fn(move || {
            let prime = match self.least[rest as usize] {
                _ if rest == 1 => return None,
                0 => rest,
                least => least.into(),
            };
            rest /= prime;
            Some(prime)
        }))
    }

    /// The divisors of the absolute value, in no order.
    pub fn divisors(&self, number: i64) -> Option<Vec<i64>> {
        let Some(factors) = self.factors(number) else {
            let all = numbers::divisors(number.unsigned_abs());
            return all.into_iter().map(|divisor| divisor.try_into().ok()).collect();
        };
        let (mut all, mut last, mut count) = (Vec::with_capacity(64), 0, 0);
        all.push(1);
        for prime in factors {
            if prime != last {
                (last, count) = (prime, all.len());
            }
            for earlier in all.len() - count..all.len() {
                all.push(all[earlier] * i64::from(prime));
            }
        }
        Some(all)
    }

    /// The function of a number, unless it fails or leaves 64 bits.
    #[inline]
    pub fn apply(&self, op: Unary, number: i64) -> Option<i64> {
        match op {
            Unary::IsPrime if (2..self.least.len() as i64).contains(&number) => {
                Some((self.least[number as usize] == 0).into())
            }
            Unary::Phi if let Some(factors) = self.factors(number) => {
                let step =
                    |(count, last), prime| (count * (prime - u32::from(prime != last)), prime);
                Some(factors.fold((1, 0), step).0.into())
            }
            Unary::Isqrt => number.checked_isqrt(),
            _ => op.apply(number.into()).ok()?.try_into().ok(),
        }
    }
}
