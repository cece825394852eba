//! What is known of each part, in one table for all threads.
//!
//! An entry is a word of facts and then the whole key. A thread claims an empty entry, writes the
//! key and then the facts. From then on the key stays, and the facts only grow. The table grows and
//! forgets only while one thread has it to itself.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use grundy_core::{Error, Result, memory};
use memmap2::MmapMut;
use self_cell::{MutBorrow, self_cell};
use zerocopy::FromBytes;

use super::set::Set;

/// The values below this can be ruled out one by one.
pub const SMALL_VALUES: u32 = 32;
/// The hosts that one table can tell apart.
pub const MOST_HOSTS: usize = 1 << 12;
/// The entries that a thread may add before it counts them.
pub const UNCOUNTED: usize = 64;

/// The search for a key starts at a multiple of so many entries, and reads them all at once.
const BUCKET: usize = 4;

/// Bits of a word of facts: values ruled out, the value plus 1, the work's logarithm, and the host.
const VALUE: u32 = 32;
const WORK: u32 = 44;
const HOST: u32 = 50;
const CLAIMED: u64 = 1 << 62;
const READY: u64 = 1 << 63;

/// A part, as the table knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartKey<const W: usize> {
    pub bits: Set<W>,
    pub host: u16,
}

fn hash(words: impl Iterator<Item = u64>, host: u64) -> u64 {
    words.fold(host, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    })
}

#[inline(always)]
fn first_slot(hash: u64, capacity: usize) -> usize {
    ((u128::from(hash) * capacity as u128) >> 64) as usize & !(BUCKET - 1)
}

impl<const W: usize> PartKey<W> {
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        hash(self.bits.0.into_iter(), self.host.into())
    }
}

/// What is known of a part's value. These bits are part of the format of checkpoints.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts(pub u64);

impl Facts {
    pub fn exactly(value: u32) -> Self {
        Self(u64::from(value + 1) << VALUE | u64::from(!1_u32.unbounded_shl(value)))
    }

    #[inline(always)]
    pub fn value(self) -> Option<u32> {
        ((self.0 >> VALUE) as u32 & 0xfff).checked_sub(1)
    }

    /// The value, or the largest number if it is not known.
    #[inline(always)]
    pub fn value_or_most(self) -> u32 {
        ((self.0 >> VALUE) as u32 & 0xfff).wrapping_sub(1)
    }

    #[inline(always)]
    pub fn rules_out(self, value: u32) -> bool {
        (self.0 as u32).unbounded_shr(value) & 1 == 1
    }

    #[inline(always)]
    pub fn rule_out(&mut self, value: u32) {
        self.0 |= u64::from(1_u32.unbounded_shl(value));
    }

    #[inline(always)]
    pub fn ruled_out(self) -> u32 {
        (self.0 as u32).count_ones()
    }

    /// Whether the part has this value, if that is known.
    #[inline(always)]
    pub fn answer(self, value: u32) -> Option<bool> {
        self.value().map(|own| own == value).or(self.rules_out(value).then_some(false))
    }

    /// With the number of parts that were opened to learn it.
    pub fn costing(self, work: u64) -> Self {
        Self(self.0 & ((1 << WORK) - 1) | u64::from((work | 1).ilog2()) << WORK)
    }

    pub fn work(self) -> usize {
        (self.0 >> WORK & 63) as usize
    }

    fn and(self, other: Self) -> Self {
        let work = self.work().max(other.work()) as u64;
        Self((self.0 | other.0) & !(63 << WORK) | work << WORK)
    }
}

type Words<'a> = &'a [AtomicU64];

self_cell!(
    /// Fresh pages of zeros, as atomic words.
    struct Pages {
        owner: MutBorrow<MmapMut>,
        #[covariant]
        dependent: Words,
    }
);

/// The count of entries, on a cache line apart from what every look-up reads.
#[derive(Default)]
#[repr(align(128))]
struct EntryCount(AtomicUsize);

pub struct PartTable {
    pages: Pages,
    /// The words of a key.
    pub words: usize,
    pub capacity: usize,
    count: EntryCount,
}

impl PartTable {
    pub fn new(words: usize, capacity: usize) -> Result<Self> {
        let capacity = capacity & !(BUCKET - 1);
        let bytes = capacity * (words + 1) * 8;
        let refused = |_| {
            Error::limit(format!("the system refused {} of memory", memory::size(bytes as u128)))
        };
        let map = MmapMut::map_anon(bytes).map_err(refused)?;
        // Large pages make a look-up far quicker, where the system has them.
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        let pages = Pages::new(MutBorrow::new(map), |map| {
            <[AtomicU64]>::mut_from_bytes(map.borrow_mut()).expect("pages are aligned")
        });
        Ok(Self { pages, words, capacity, count: EntryCount::default() })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.cells())
    }

    #[inline(always)]
    fn cells(&self) -> &[AtomicU64] {
        self.pages.borrow_dependent()
    }

    /// The same entries in a new table, but for those whose keys are too wide for it.
    pub fn rebuilt(&self, words: usize, capacity: usize) -> Result<Self> {
        let mut new = Self::new(words, capacity)?;
        for entry in self.cells().chunks_exact(self.words + 1) {
            let (kept, cut) = entry.split_at(entry.len().min(words + 1));
            if entry[0].load(Relaxed) != 0 && cut.iter().all(|word| word.load(Relaxed) == 0) {
                new.place(kept);
            }
        }
        Ok(new)
    }

    /// Adds an entry that is not there yet. Its key may lack its last words, which are 0.
    fn place(&mut self, entry: &[AtomicU64]) {
        let (cells, size) = (self.cells(), self.words + 1);
        let key = (1..size).map(|word| entry.get(word).map_or(0, |word| word.load(Relaxed)));
        let mut slot = first_slot(hash(key, entry[0].load(Relaxed) >> HOST & 0xfff), self.capacity);
        while cells[slot * size].load(Relaxed) != 0 {
            slot = if slot + 1 == self.capacity { 0 } else { slot + 1 };
        }
        for (cell, word) in cells[slot * size..].iter().zip(entry) {
            cell.store(word.load(Relaxed), Relaxed);
        }
        *self.count.0.get_mut() += 1;
    }

    /// Drops half of the entries: those that took the least work.
    pub fn forget(&mut self) {
        let size = self.words + 1;
        let facts = || self.cells().iter().step_by(size).map(|facts| facts.load(Relaxed));
        let mut counts = [0; 64];
        facts().filter(|&facts| facts != 0).for_each(|facts| counts[Facts(facts).work()] += 1);
        // Of the entries with the least work that stays, a share goes too, evenly over the table.
        let (mut least, mut excess) = (0, counts.iter().sum::<usize>() / 2);
        while excess > counts[least] {
            (excess, least) = (excess - counts[least], least + 1);
        }
        // From an empty entry on, each that is put back lands at or before its old place.
        let start = facts().position(|facts| facts == 0).unwrap_or(0);
        let (entry, mut owed): (Vec<_>, _) = ((0..size).map(|_| AtomicU64::new(0)).collect(), 0);
        *self.count.0.get_mut() = 0;
        for slot in (start..self.capacity).chain(0..start) {
            let cells = &self.cells()[slot * size..][..size];
            let facts = Facts(cells[0].load(Relaxed));
            if facts.0 == 0 {
                continue;
            }
            for (copy, cell) in entry.iter().zip(cells) {
                copy.store(cell.load(Relaxed), Relaxed);
                cell.store(0, Relaxed);
            }
            owed += if facts.work() == least { excess } else { 0 };
            if owed >= counts[least] {
                owed -= counts[least];
            } else if facts.work() >= least {
                self.place(&entry);
            }
        }
    }

    /// Counts new entries, and says whether the table must grow or forget.
    pub fn is_full_with(&self, added: usize) -> bool {
        self.count.0.fetch_add(added, Relaxed) + added > self.capacity / 8 * 5
    }

    /// The entries at which the search for a key starts.
    #[inline(always)]
    pub fn bucket<const W: usize>(&self, key: &PartKey<W>) -> &[AtomicU64] {
        &self.cells()[first_slot(key.hash(), self.capacity).wrapping_mul(W + 1)..]
            [..BUCKET * (W + 1)]
    }

    /// The facts of a key, given its bucket.
    #[inline(always)]
    pub fn facts_in<const W: usize>(&self, bucket: &[AtomicU64], key: &PartKey<W>) -> Facts {
        let mark = (READY | u64::from(key.host) << HOST) >> HOST;
        let (mut found, mut facts) = (0, 0);
        for entry in bucket[..BUCKET * (W + 1)].chunks_exact(W + 1) {
            facts = entry[0].load(Acquire);
            let differs =
                |all, word: usize| all | (entry[word + 1].load(Relaxed) ^ key.bits.0[word]);
            found =
                select_unpredictable((0..W).fold(facts >> HOST ^ mark, differs) == 0, facts, found);
        }
        // Entries fill in order, so the key can only be further on if the last is taken.
        if select_unpredictable(found == 0, facts, 0) != 0 {
            Facts(self.find(key).1)
        } else {
            Facts(found)
        }
    }

    /// The entry of a key or the empty one where it belongs, and its word of facts.
    #[inline(always)]
    fn find<const W: usize>(&self, key: &PartKey<W>) -> (&[AtomicU64], u64) {
        let mark = (READY | u64::from(key.host) << HOST) >> HOST;
        let mut slot = first_slot(key.hash(), self.capacity);
        loop {
            let entry = &self.cells()[slot.wrapping_mul(W + 1)..][..W + 1];
            let facts = entry[0].load(Acquire);
            let is_same = (0..W).all(|word| entry[word + 1].load(Relaxed) == key.bits.0[word]);
            if (facts == 0) | (is_same & (facts >> HOST == mark)) {
                return (entry, facts);
            }
            slot = if slot.wrapping_add(1) == self.capacity { 0 } else { slot.wrapping_add(1) };
        }
    }

    #[inline(always)]
    pub fn facts<const W: usize>(&self, key: &PartKey<W>) -> Facts {
        self.facts_in(self.bucket(key), key)
    }

    /// Adds to what is known, and says whether that took a new entry.
    pub fn learn<const W: usize>(&self, key: &PartKey<W>, facts: Facts) -> bool {
        let facts = Facts(facts.0 & ((1 << HOST) - 1));
        loop {
            let (entry, known) = self.find(key);
            if known != 0 {
                entry[0].update(Release, Relaxed, |known| Facts(known).and(facts).0);
                return false;
            }
            if entry[0].compare_exchange(0, CLAIMED, Relaxed, Relaxed).is_ok() {
                (0..W).for_each(|word| entry[word + 1].store(key.bits.0[word], Relaxed));
                entry[0].store(READY | u64::from(key.host) << HOST | facts.0, Release);
                return true;
            }
        }
    }
}
