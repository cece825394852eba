//! Subtract a prime: too many moves to try, but few values.
//!
//! An odd prime leads to a heap of the other parity. So a heap has the option v if one of the heaps
//! of that parity with the value v lies a prime below it. Each such heap, ORed in as a shifted
//! bitmap of the primes, serves a whole segment. A few hundred of them leave almost no heap of the
//! segment without the option, and only those few heaps try the rest.

use grundy_core::Result;
use grundy_core::numbers::all_ones;
use grundy_core::sequence::{Play, Values};

use crate::bits::insert;
use crate::job::Context;
use crate::kernel::Kernel;

/// Heaps in a segment; a multiple of 128.
pub(super) const SEGMENT: usize = 1 << 15;
/// The words that hold a bit for each of a segment's heaps of one parity.
pub(super) const WORDS: usize = SEGMENT / 128;
/// One shifted OR costs about as much as trying one member for this many heaps.
const FEW_LEFT: u32 = 96;
/// Shifted ORs between two counts of the heaps left.
const GROUP: usize = 16;
/// Members of a class that are kept in a list. The others take less room as a bitmap.
const LISTED: usize = 4096;
/// Odd numbers that are sieved at once, so that their bits stay in the cache.
const SIEVE_BITS: usize = 1 << 20;

/// A bit for each odd number, set if it is prime.
#[derive(Default)]
pub(super) struct OddPrimes {
    words: Vec<u64>,
}

impl OddPrimes {
    /// Sieves at least the numbers below `end`, and a word more.
    pub fn grow(&mut self, end: usize) {
        while self.words.len() < end / 128 + 2 {
            let first = 64 * self.words.len();
            let last = first + first.clamp(SEGMENT, SIEVE_BITS);
            self.words.resize(last / 64, u64::MAX);
            self.words[0] &= !1;
            for prime in (3..=(2 * last).isqrt()).step_by(2) {
                if self.contains(prime) {
                    let factor = (2 * first).div_ceil(prime).max(prime) | 1;
                    for bit in (factor * prime / 2..last).step_by(prime) {
                        self.words[bit / 64] &= !(1 << (bit % 64));
                    }
                }
            }
        }
    }

    #[inline]
    fn contains(&self, odd: usize) -> bool {
        self.words[odd / 128] >> (odd / 2 % 64) & 1 != 0
    }
}

/// The heaps of one value and one parity, and the heaps of a segment that can move to one of them.
#[derive(Clone)]
pub(super) struct ValueClass {
    /// The first members, and a bit for each later one at half its heap.
    listed: Vec<usize>,
    later: Vec<u64>,
    pub last: Option<usize>,
    /// A bit for each heap of the other parity in the segment, set if it has a move to one of the
    /// first `applied` members.
    pub reached: [u64; WORDS],
    applied: usize,
}

impl Default for ValueClass {
    fn default() -> Self {
        Self { listed: Vec::new(), later: Vec::new(), last: None, reached: [0; WORDS], applied: 0 }
    }
}

impl ValueClass {
    /// Adds a member above all the others.
    pub fn push(&mut self, heap: usize) {
        self.last = Some(heap);
        if self.listed.len() < LISTED {
            self.listed.push(heap);
        } else {
            insert(&mut self.later, heap / 2);
        }
    }

    /// Starts the segment whose first heap of the other parity is `first`, above every member.
    pub fn begin(&mut self, first: usize, primes: &OddPrimes) {
        (self.reached, self.applied) = ([0; WORDS], 0);
        for group in self.listed.chunks(GROUP) {
            for member in group {
                or_shifted(&mut self.reached, &primes.words, (first - member) / 2);
            }
            self.applied += group.len();
            if self.reached.iter().map(|word| word.count_zeros()).sum::<u32>() <= FEW_LEFT {
                break;
            }
        }
    }

    /// Whether `heap`, of the other parity and in the segment, lies a prime above a member.
    #[inline]
    pub fn is_reached_by(&self, heap: usize, primes: &OddPrimes) -> bool {
        let bit = heap % SEGMENT / 2;
        let later = all_ones(self.later.iter().copied()).map(|half| 2 * half + (!heap & 1));
        let mut rest = self.listed[self.applied..].iter().copied().chain(later);
        self.reached[bit / 64] >> (bit % 64) & 1 != 0
            || rest.any(|member| primes.contains(heap - member))
    }
}

/// ORs the bits of `source` from `bit` on into `target`.
#[inline(always)]
pub(super) fn or_shifted(target: &mut [u64], source: &[u64], bit: usize) {
    let (source, shift) = (&source[bit / 64..][..=target.len()], bit % 64);
    for ((word, low), high) in target.iter_mut().zip(source).zip(&source[1..]) {
        *word |= low >> shift | (high << 1) << (63 - shift);
    }
}

pub(crate) struct Primes {
    play: Play,
    primes: OddPrimes,
    /// For each value, its even and its odd heaps below `next`.
    classes: Vec<[ValueClass; 2]>,
    next: usize,
}

impl Primes {
    pub fn new(play: Play) -> Self {
        Self { play, primes: OddPrimes::default(), classes: Vec::new(), next: 0 }
    }

    fn mex(&self, values: &Values, heap: usize) -> u32 {
        let Some(two_less) = heap.checked_sub(2) else { return self.play.terminal_value() as u32 };
        let is_option = |(value, classes): &(usize, &[ValueClass; 2])| {
            values.at(two_less) == *value as u64
                || classes[!heap & 1].is_reached_by(heap, &self.primes)
        };
        self.classes.iter().enumerate().take_while(is_option).count() as u32
    }
}

impl Kernel for Primes {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        for heap in self.next..to {
            // Values from a checkpoint only need to be sorted into their classes.
            if heap % SEGMENT == 0 && heap + SEGMENT > values.len() {
                self.primes.grow(heap + SEGMENT);
                for [even, odd] in &mut self.classes {
                    context.control.check()?;
                    even.begin(heap + 1, &self.primes);
                    odd.begin(heap, &self.primes);
                }
            }
            if heap == values.len() {
                values.push(self.mex(values, heap));
            }
            let value = values.at(heap) as usize;
            self.classes.resize_with(self.classes.len().max(value + 1), Default::default);
            self.classes[value][heap & 1].push(heap);
            self.next = heap + 1;
        }
        Ok(())
    }

    fn bytes_per_heap(&self) -> u64 {
        1
    }
}
