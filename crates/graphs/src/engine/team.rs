//! What the threads of one search share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU64};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use grundy_core::simd::Level;
use grundy_core::{Control, Error, Result};

use super::checkpoint::{TableCheckpoint, WORTH_KEEPING};
use super::room::Room;
use super::table::{Facts, PartKey, PartTable};

/// The counters of busy threads are found by so many bits of a key's hash.
const BUSY_BITS: u32 = 14;

/// What is the same for all searches of one sum.
#[derive(Clone, Copy)]
pub struct Workplace<'a> {
    pub level: Level,
    pub table: &'a RwLock<PartTable>,
    pub room: &'a Room,
    pub checkpoint: Option<&'a Mutex<TableCheckpoint>>,
    pub control: &'a Control,
}

pub struct Team<'a> {
    pub place: Workplace<'a>,
    /// Whether it has more than one thread.
    pub is_crowd: bool,
    turn: Mutex<()>,
    busy: Vec<AtomicU16>,
    /// The parts that it may still open.
    allowance: AtomicU64,
    is_over: AtomicBool,
    failure: OnceLock<Error>,
}

impl<'a> Team<'a> {
    /// A team of so many threads, which stops after `allowance` parts.
    pub fn new(place: Workplace<'a>, threads: usize, allowance: u64) -> Self {
        let is_crowd = threads > 1;
        let busy = (0..usize::from(is_crowd) << BUSY_BITS).map(|_| AtomicU16::new(0)).collect();
        let (turn, is_over, failure) = Default::default();
        Self { place, is_crowd, turn, busy, allowance: allowance.into(), is_over, failure }
    }

    pub fn table(&self) -> RwLockReadGuard<'a, PartTable> {
        self.place.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many threads are busy with this part, or one like it in its hash. It only orders work.
    #[inline(always)]
    pub fn busy(&self, hash: u64) -> &AtomicU16 {
        &self.busy[(hash >> (64 - BUSY_BITS)) as usize]
    }

    /// The first thread to come waits for the others to find the table full too. They must not
    /// queue for the table themselves, or they would wait until it is full again.
    pub fn make_room(&self) {
        let _turn = self.turn.lock();
        if self.table().is_full_with(0) {
            let Workplace { table, room, .. } = self.place;
            room.make(&mut table.write().unwrap_or_else(PoisonError::into_inner));
        }
    }

    #[inline(always)]
    pub fn keep<const W: usize>(&self, key: &PartKey<W>, facts: Facts) {
        if let Some(checkpoint) = self.place.checkpoint.filter(|_| facts.work() >= WORTH_KEEPING) {
            let mut checkpoint = checkpoint.lock().unwrap_or_else(PoisonError::into_inner);
            self.attend(checkpoint.keep(key.host, &key.bits.0, facts));
        }
    }

    /// Counts parts as opened, and says whether to go on.
    pub fn goes_on(&self, opened: u64) -> bool {
        self.place.control.advance(opened);
        self.attend(self.place.control.check());
        if !self.is_crowd && self.allowance.fetch_sub(opened, Relaxed) <= opened {
            self.end();
        }
        !self.is_over.load(Relaxed)
    }

    fn attend(&self, result: Result<()>) {
        if let Err(error) = result {
            self.failure.get_or_init(|| error);
            self.end();
        }
    }

    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    pub fn result(self) -> Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }
}
