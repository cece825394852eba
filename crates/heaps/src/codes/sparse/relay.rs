//! The threads that go ahead of the chain and find its far options. The words are those of
//! [`super::guess`].
//!
//! A step takes microseconds, which is less than the waking of a thread. So *helpers* stay for a whole
//! leg, and each takes the next step as soon as its partners are guessed. Each keeps planes of its own,
//! and only ranks and options pass between threads. The chain serves any step that no helper has
//! taken, so it needs none.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock};

use fearless_simd::{Level, dispatch};

use super::chain::GuessChain;
use super::far::{BLOCK, BlockOptions, RankPlanes, Tier};
use super::ranks::Ranks;

/// From this distance on, the options of a heap are found ahead of the chain. More keeps more threads
/// busy, but leaves more rare heaps to the chain.
pub(super) const FAR: usize = 8 * BLOCK;
/// The heaps in a step if there are no helpers: its blocks take turns on what is in the cache.
const LONE_STEP: usize = FAR / 2;

/// Adds to some blocks the options whose partners lie before the leg. The first block is so many heaps
/// into it.
type AddDistant<'a> = dyn Fn(usize, &mut [BlockOptions]) + Sync + 'a;

/// One leg. Its heaps are counted from its start.
pub(super) struct Relay<'a> {
    far: &'a Tier,
    add_distant: &'a AddDistant<'a>,
    level: Level,
    heaps: usize,
    step: usize,
    /// The first heap whose options nobody is finding.
    taken: AtomicUsize,
    /// For each step, its options until the chain takes them, and its ranks once it has guessed them.
    options: Vec<Mutex<Option<Vec<BlockOptions>>>>,
    ranks: Vec<OnceLock<[u16; BLOCK]>>,
    is_over: AtomicBool,
}

/// Keeps a thread's panic from leaving the others waiting.
struct EndOnPanic<'a>(&'a AtomicBool);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}

impl<'a> Relay<'a> {
    pub fn new(
        far: &'a Tier,
        add_distant: &'a AddDistant<'a>,
        heaps: usize,
        is_shared: bool,
        level: Level,
    ) -> Self {
        let step = if is_shared { BLOCK } else { LONE_STEP };
        let options = Vec::from_iter((0..heaps.div_ceil(step)).map(|_| Mutex::default()));
        let ranks = vec![OnceLock::new(); if is_shared { options.len() } else { 0 }];
        let (taken, is_over) = Default::default();
        Self { far, add_distant, level, heaps, step, taken, options, ranks, is_over }
    }

    /// Finds the options of the next step, if `planes`, which end before the heap `known`, have its
    /// partners. Else it lets other threads run.
    fn serve(&self, planes: &RankPlanes, known: usize) {
        let Self { far, heaps, step, .. } = *self;
        let take = |first| (first < heaps && first + step <= known + FAR).then_some(first + step);
        let Ok(first) = self.taken.fetch_update(Relaxed, Relaxed, take) else {
            return std::thread::yield_now();
        };
        let mut options = vec![[[0; BLOCK]; 2]; step.min(heaps - first) / BLOCK * planes.count];
        dispatch!(self.level, simd => {
            far.add_options::<_, BLOCK>(simd, planes, first - known, &mut options, 0)
        });
        (self.add_distant)(first, &mut options);
        *self.options[first / step].lock().expect("no thread panics here") = Some(options);
    }

    /// Whether a helper may still find work.
    pub fn wants_help(&self) -> bool {
        !self.is_over.load(Relaxed) && self.taken.load(Relaxed) < self.heaps
    }

    /// Works as a helper, on planes like the chain's at the start of the leg.
    pub fn help(&self, planes: &mut RankPlanes) {
        let (_ending, mut known) = (EndOnPanic(&self.is_over), 0);
        while self.wants_help() {
            dispatch!(self.level, _simd => {
                while let Some(ranks) = self.ranks.get(known / BLOCK).and_then(OnceLock::get) {
                    planes.push(ranks);
                    known += BLOCK;
                }
            });
            self.serve(planes, known);
        }
    }

    /// Guesses the leg, unless the chain gets stuck or the guesses are `in_vain`.
    pub fn lead(&self, chain: &mut GuessChain, ranks: &Ranks, in_vain: &AtomicBool) {
        let (_ending, mut number) = (EndOnPanic(&self.is_over), 0);
        while number < self.options.len() && !in_vain.load(Relaxed) && !self.is_over.load(Relaxed) {
            let ready = self.options[number].try_lock().ok().and_then(|mut ready| ready.take());
            let Some(mut options) = ready else {
                self.serve(&chain.planes, number * self.step);
                continue;
            };
            if !dispatch!(self.level, simd => chain.guess(simd, ranks, &mut options)) {
                break;
            }
            if let Some(shared) = self.ranks.get(number) {
                shared.get_or_init(|| chain.last_block);
            }
            number += 1;
        }
        self.is_over.store(true, Relaxed);
    }
}
