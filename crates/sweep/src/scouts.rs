//! Another device, which goes ahead of the processor and drops most of the dull games.
//!
//! A *scout* takes a stretch of slots from the pipeline, and puts it back with the list of the games
//! that are left in it. If the device fails, the stretch goes back as it was, so no game is lost.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use grundy_core::family::{GameFamily, MemberGames};
use grundy_core::{Control, Result};
use grundy_heaps::subtraction::Mode;
use grundy_heaps::subtraction::lanes::{Bar, SmallSets};

use crate::bars::Bars;
use crate::measure::Sieve;
use crate::pipeline::Untaken;

/// A device that is not demanded is opened once a job has run for the first of these times, and has
/// the second still to go. To open it takes about a second.
const WORTH_OPENING: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(2));
/// The most slots that are listed at once.
const MOST_LISTED: u64 = 1 << 19;
/// The records of a new largest move are low at first. So a stretch is at most this many times as
/// long as the games with that move so far, or else the second number.
const GROWTH: (u64, u64) = (8, 1 << 20);

/// A device that sifts sets as [`sift`](grundy_heaps::subtraction::lanes::sift) does.
pub trait Sifter: Sync {
    /// How many sets it should be given next.
    fn appetite(&self) -> u64;

    /// The places of the sets that may not be dull, increasing, or `None` if they were too many for
    /// it. A set's `bar` depends only on its size and its largest move. After an error it is not
    /// asked again.
    fn sift(&self, sets: &SmallSets, bar: &Bar, control: &Control) -> Result<Option<Vec<u64>>>;
}

/// Makes a [`Sifter`] for moves up to a given one.
type Open = dyn Fn(Mode, u32) -> Result<Box<dyn Sifter>> + Sync;

/// A device that a sweep may use.
pub struct Accelerator {
    pub open: Box<Open>,
    /// Whether it is opened before any work, and the sweep fails if it cannot be.
    pub is_demanded: bool,
}

/// Gives the bars, if dull games need no row by now.
pub(crate) type BarsInForce<'a> = dyn Fn() -> Option<Bars<'a>> + Sync + 'a;

/// The scouts of one sweep.
pub(crate) struct Scouts<'a> {
    pub accelerator: &'a Accelerator,
    pub family: &'a GameFamily,
    pub sieve: Sieve,
    /// The largest move of any of the sweep's games.
    pub window: u32,
    pub bars: &'a BarsInForce<'a>,
    pub control: &'a Control,
}

/// A panic in a driver's library is one more fault of the device.
fn unless_it_fails<T>(work: impl FnOnce() -> Result<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()?.ok()
}

impl Scouts<'_> {
    pub fn open(&self) -> Result<Box<dyn Sifter>> {
        (self.accelerator.open)(self.sieve.mode, self.window)
    }

    /// Scouts until the slots end or the device fails.
    pub fn run(&self, frontier: &dyn Untaken, opened: Option<&dyn Sifter>) {
        let late = opened.is_none().then(|| self.open_if_long(frontier)).flatten();
        let Some(sifter) = opened.or(late.as_deref()) else { return };
        let scout = || while self.scout(frontier, sifter).is_some() {};
        // The device works for one while the other prepares its next stretch.
        std::thread::scope(|threads| {
            threads.spawn(scout);
            scout();
        });
    }

    fn open_if_long(&self, frontier: &dyn Untaken) -> Option<Box<dyn Sifter>> {
        let (began, first) = (Instant::now(), frontier.after(Duration::ZERO)?.start);
        loop {
            let rest = frontier.after(WORTH_OPENING.0)?;
            let to_go = (rest.end - rest.start) as f64 / (rest.start - first).max(1) as f64;
            let is_long = began.elapsed().as_secs_f64() * to_go > WORTH_OPENING.1.as_secs_f64();
            if is_long && (self.bars)().is_some() {
                return unless_it_fails(|| self.open());
            }
        }
    }

    /// Scouts one stretch, unless there is none or the device fails.
    fn scout(&self, frontier: &dyn Untaken, sifter: &dyn Sifter) -> Option<()> {
        let mut bars = None;
        let slots = frontier.take(&mut |rest| {
            bars = (self.bars)();
            self.cut(rest, sifter.appetite(), bars.as_ref()?)
        })?;
        let bars = bars.expect("a stretch was cut");
        let bar = |least, most| self.sieve.bar(bars.between(least, most));
        let kept = unless_it_fails(|| self.kept(slots.clone(), sifter, &bar));
        let goes_on = kept.is_some();
        // The processor sifts many games faster if they are not listed.
        let is_few = |kept: &Vec<u64>| kept.len() as u64 <= (slots.end - slots.start) / 4;
        frontier.put_back(slots.clone(), kept.flatten().filter(is_few));
        goes_on.then_some(())
    }

    /// The end of the first stretch of `rest`, if its bars are high enough.
    fn cut(&self, rest: Range<u64>, appetite: u64, bars: &Bars) -> Option<u64> {
        let most = self.family.ground().map_or(MOST_LISTED, |_| {
            let rank = rest.start + 1;
            let alike = 1 << rank.ilog2();
            (GROWTH.0 * (rank - alike)).max(GROWTH.1).min(2 * alike - rank)
        });
        let first = self.family.subset_at(rest.start)?;
        let pays = self.sieve.pays(first, bars.between(first, first));
        pays.then(|| rest.end.min(rest.start + appetite.min(most)))
    }

    /// The slots of the games that may not be dull.
    fn kept(&self, slots: Range<u64>, sifter: &dyn Sifter, bar: &Bar) -> Result<Option<Vec<u64>>> {
        if let Some(ground) = self.family.ground() {
            let sets = SmallSets::Subsets { ground, ranks: slots.start + 1..slots.end + 1 };
            let ranks = sifter.sift(&sets, bar, self.control)?;
            return Ok(ranks.map(|ranks| ranks.iter().map(|rank| rank - 1).collect()));
        }
        let all = self.family.members(slots)?;
        let places = match &all.games {
            MemberGames::Small(sets) if sets.is_empty() => Some(Vec::new()),
            MemberGames::Small(sets) => sifter.sift(&SmallSets::Listed(sets), bar, self.control)?,
            _ => None,
        };
        Ok(places.map(|places| places.iter().map(|&place| all.slots[place as usize]).collect()))
    }
}
