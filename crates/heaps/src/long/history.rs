//! What a long run remembers of the values that it drops: enough to compute any of them again, to
//! count them, and to see that they have begun to repeat.
//!
//! Past the last rare heap, a guess is a function of the *state*: the last `depth` values. Every
//! heap so far is proved to be its guess. So a state gives all later values, and once a state comes
//! again, so does everything after it.

use std::collections::BTreeSet;
use std::ops::Range;

use grundy_core::sequence::Values;
use grundy_core::text::grouped;
use grundy_core::{Result, each_width, memory};
use serde::{Deserialize, Serialize};

use crate::codes::mask::{Census, Mask};
use crate::codes::moves::CodeMoves;
use crate::codes::sparse::{Replay, SparsePlan, Spliced, Window, append, copied};
use crate::job::Context;

/// A history starts once there are this many heaps for each of its reach.
const HEAPS_PER_REACH: u64 = 8;
/// The most values in a state. The snapshots of a longer one would save nothing.
const MOST_DEPTH: usize = 1 << 24;
/// The most heaps between two states that are looked up.
const STRIDE: usize = 512;
/// The snapshots take about this many bytes for each heap of the least reach, within these counts.
const SNAPSHOT_BYTES: usize = 8;
const SNAPSHOTS: Range<usize> = 16..256;
/// The values that are read at a time.
const PIECE: u64 = 1 << 16;

/// A heap, and the values from it on.
pub(super) type Piece = (u64, Vec<u16>);

/// All of this but the last two fields is a checkpoint's record, so it is part of that format.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct History {
    mask_bits: usize,
    mask_parity: Option<usize>,
    depth: usize,
    /// A snapshot has the states of this many heaps in a row, and every heap that is a multiple of
    /// it has its state looked up. So any shift is tried.
    stride: usize,
    /// How far a proof may look: a window has this many heaps at each end of the gap.
    pub reach: usize,
    /// The heaps from this one on were proved within the reach.
    pub since: u64,
    /// The values up to the first snapshot. They include every rare heap.
    prefix: Vec<u16>,
    /// A snapshot every `spacing` heaps, with the census of the heaps below it. Every other one
    /// goes when there are too many.
    snapshots: Vec<(Restart, Census)>,
    spacing: u64,
    most_snapshots: usize,
    /// One more, at the start of the window.
    recent: Restart,
    /// The heaps so far, and their census.
    pub end: u64,
    census: Census,
    /// A heap from which the values repeat, and the shift. They are the least once `is_least`.
    pub repeat: Option<(u64, u64)>,
    pub is_least: bool,
    /// The hash and the heap of each state in a snapshot.
    #[serde(skip)]
    states: BTreeSet<(u32, u64)>,
    #[serde(skip)]
    moves: CodeMoves,
}

/// The values just before an even heap.
#[derive(Default, Serialize, Deserialize)]
struct Restart {
    heap: u64,
    values: Vec<u16>,
}

impl Restart {
    fn first(&self) -> u64 {
        self.heap - self.values.len() as u64
    }

    /// The state before `heap`, which is one of its last.
    fn state(&self, heap: u64, depth: usize) -> &[u16] {
        &self.values[(heap - self.first()) as usize - depth..][..depth]
    }
}

fn hash(state: &[u16]) -> u32 {
    crc32fast::hash(bytemuck::cast_slice(state))
}

impl History {
    /// Whether a run to `limit` gains by a history of this reach.
    pub fn pays(reach: usize, limit: u64) -> bool {
        limit >= 2 * HEAPS_PER_REACH * reach as u64
    }

    /// The history of `values` and a window on them, if they are many enough for both, and a run to
    /// `limit` would gain by it.
    pub fn start(
        moves: &CodeMoves,
        (mask, last_rare): (Mask, usize),
        values: &Values,
        least_reach: usize,
        limit: u64,
    ) -> Option<(Self, Window)> {
        let depth = (last_rare + moves.last + 1).next_multiple_of(2);
        let stride = STRIDE.min(least_reach / 4).next_multiple_of(2);
        let reach = least_reach.max(2 * (depth + stride)).next_multiple_of(64);
        let (heaps, least) = (values.len() as u64, HEAPS_PER_REACH * reach as u64);
        if heaps < least || !Self::pays(reach, limit) || depth > MOST_DEPTH {
            return None;
        }
        // The first snapshot holds no rare heap.
        let prefix = copied(values, 0, 0..(2 * depth + stride) as u64);
        let census = Census::of(&prefix, 0);
        let bytes = 2 * (depth + stride) + size_of_val(&census.counts[..]);
        let mut history = Self {
            mask_bits: mask.bits,
            mask_parity: mask.parity,
            depth,
            stride,
            reach,
            since: heaps,
            spacing: reach as u64 / 4,
            most_snapshots: (SNAPSHOT_BYTES * least_reach / bytes)
                .clamp(SNAPSHOTS.start, SNAPSHOTS.end),
            end: prefix.len() as u64,
            prefix,
            census,
            moves: moves.clone(),
            ..Self::default()
        };
        history.take_snapshot(values, 0);
        history.record(values, 0);
        let [first, latest] = history.ends().map(|heaps| copied(values, 0, heaps));
        let window = history.window_of(&first, &latest);
        Some((history, window))
    }

    /// The history in a checkpoint's record.
    pub fn decode(bytes: &[u8], moves: &CodeMoves) -> Option<Self> {
        let mut history = Self { moves: moves.clone(), ..postcard::from_bytes(bytes).ok()? };
        (0..history.snapshots.len()).for_each(|snapshot| history.index(snapshot));
        Some(history)
    }

    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a history is plain data")
    }

    fn mask(&self) -> Mask {
        Mask { bits: self.mask_bits, parity: self.mask_parity }
    }

    fn plan(&self) -> SparsePlan {
        SparsePlan::new(&self.census, self.mask(), &self.moves, false)
            .expect("it has served so far")
    }

    /// Whether its first `limit` heaps are many enough for its reach.
    pub fn serves(&self, limit: u64) -> bool {
        limit.min(self.end) / HEAPS_PER_REACH >= self.reach as u64
    }

    /// The heaps of a window: the first and the latest.
    fn ends(&self) -> [Range<u64>; 2] {
        [0..self.reach as u64, (self.end - self.reach as u64) & !1..self.end]
    }

    fn window_of(&self, first: &[u16], latest: &[u16]) -> Window {
        Window::new(&self.moves, self.plan(), Spliced::new(first, self.ends()[1].start, latest))
    }

    /// A window that goes on from the last heap, computed again.
    pub fn window(&self, context: Context) -> Result<Window> {
        // Its two ends are copied once, and the latest heaps grow to three reaches.
        let what = || format!("a window of {} heaps", grouped(self.reach));
        memory::require(12 * self.reach as u128, 0, what)?;
        let [first, latest] = self.ends();
        Ok(self.window_of(&self.read(first, context)?, &self.read(latest, context)?))
    }

    /// Takes in the new heaps of `values`, which lack `gap` heaps before their last `reach`.
    pub fn record(&mut self, values: &Values, gap: u64) {
        let (end, stride) = (values.len() as u64 + gap, self.stride as u64);
        while self.end < end {
            let due = self.snapshots[0].0.heap + self.snapshots.len() as u64 * self.spacing;
            let (from, to) = (self.end, end.min(due));
            let places = (from - gap) as usize..(to - gap) as usize;
            let count = || each_width!(values, all => Census::of(&all[places], from as usize));
            let look_up = || {
                let heaps = (from / stride + 1..=to / stride).map(|step| step * stride);
                let mut heaps = heaps.take_while(|_| self.repeat.is_none());
                heaps.find_map(|heap| self.earlier(values, gap, heap))
            };
            let (census, repeat) = rayon::join(count, look_up);
            self.census.merge(&census);
            (self.end, self.repeat) = (to, self.repeat.or(repeat));
            if to == due {
                self.take_snapshot(values, gap);
            }
        }
        let rare = |census: &Census| census.rare(self.mask());
        assert_eq!(rare(&self.census), rare(&self.snapshots[0].1), "a rare heap is not kept");
        self.recent = self.snapshot(values, gap, self.ends()[1].start + self.span());
    }

    /// The heap at which the state before `heap` began in a snapshot, and the shift from there.
    fn earlier(&self, values: &Values, gap: u64, heap: u64) -> Option<(u64, u64)> {
        let state = copied(values, gap, heap - self.depth as u64..heap);
        let hash = hash(&state);
        self.states.range((hash, 0)..(hash, heap)).find_map(|&(_, earlier)| {
            let at = self.snapshots.partition_point(|(snapshot, _)| snapshot.heap < earlier);
            let is_same = self.snapshots[at].0.state(earlier, self.depth) == state;
            is_same.then_some((earlier - self.depth as u64, heap - earlier))
        })
    }

    /// The values in a snapshot.
    fn span(&self) -> u64 {
        (self.depth + self.stride) as u64
    }

    fn snapshot(&self, values: &Values, gap: u64, heap: u64) -> Restart {
        Restart { heap, values: copied(values, gap, heap - self.span()..heap) }
    }

    fn take_snapshot(&mut self, values: &Values, gap: u64) {
        self.snapshots.push((self.snapshot(values, gap, self.end), self.census.clone()));
        self.index(self.snapshots.len() - 1);
        if self.snapshots.len() > self.most_snapshots {
            self.snapshots = self.snapshots.drain(..).step_by(2).collect();
            self.spacing *= 2;
            let (first, stride) = (self.snapshots[0].0.heap, self.stride as u64);
            self.states.retain(|&(_, heap)| (heap + stride - 1 - first) % self.spacing < stride);
        }
    }

    fn index(&mut self, snapshot: usize) {
        let (snapshot, _) = &self.snapshots[snapshot];
        let heaps = (0..self.stride as u64).map(|back| snapshot.heap - back);
        if self.repeat.is_none() {
            self.states.extend(heaps.map(|heap| (hash(snapshot.state(heap, self.depth)), heap)));
        }
    }

    /// A reader of the values from `heap` to the end.
    pub fn replay(&self, heap: u64) -> Replay {
        let all = self.snapshots.iter().map(|(snapshot, _)| snapshot).chain([&self.recent]);
        let after_prefix = self.prefix.len() as u64;
        let usable = all.filter(|snapshot| (after_prefix..=heap).contains(&snapshot.first()));
        let spliced = match usable.max_by_key(|snapshot| snapshot.heap) {
            Some(snapshot) => Spliced::new(&self.prefix, snapshot.first(), &snapshot.values),
            None => Spliced::new(&self.prefix, after_prefix, &[]),
        };
        Replay::new(&self.moves, self.plan(), spliced, heap)
    }

    pub fn read(&self, heaps: Range<u64>, context: Context) -> Result<Vec<u16>> {
        self.replay(heaps.start).read((heaps.end - heaps.start) as usize, context)
    }

    /// The values of `heaps` in pieces.
    pub fn pieces<'a>(
        &self,
        heaps: Range<u64>,
        context: Context<'a>,
    ) -> impl Iterator<Item = Result<Piece>> + 'a {
        let (mut replay, end) = (self.replay(heaps.start), heaps.end);
        let read = move |first| Ok((first, replay.read(PIECE.min(end - first) as usize, context)?));
        heaps.step_by(PIECE as usize).map(read)
    }

    /// All the values, or the first `limit`.
    pub fn values(&self, limit: u64, context: Context) -> Result<Values> {
        let (heaps, mut values) = (limit.min(self.end), Values::default());
        values.widen_for(self.census.counts.len() as u32 - 1);
        values.reserve(heaps as usize)?;
        for piece in self.pieces(0..heaps, context) {
            append(&mut values, &piece?.1);
            context.control.reach(values.len() as u64);
        }
        Ok(values)
    }

    /// The heaps whose census is kept, increasing from 0, each with that of the heaps below it.
    pub fn marks(&self) -> impl DoubleEndedIterator<Item = (u64, &Census)> {
        static NONE: Census = Census { counts: Vec::new() };
        let snapshots = self.snapshots.iter().map(|(snapshot, census)| (snapshot.heap, census));
        [(0, &NONE)].into_iter().chain(snapshots).chain([(self.end, &self.census)])
    }

    /// The census of the first `heaps` heaps.
    pub fn census(&self, heaps: u64, context: Context) -> Result<Census> {
        let (from, census) = self.marks().rfind(|&(heap, _)| heap <= heaps).expect("0 is marked");
        let mut census = census.clone();
        for piece in self.pieces(from..heaps, context) {
            let (first, values) = piece?;
            census.add(&values, first as usize);
        }
        Ok(census)
    }

    /// The `nth` heap, from 1, of those whose parity and value pass `test`. There must be so many.
    pub fn nth(
        &self,
        nth: u64,
        test: impl Fn(usize, usize) -> bool,
        context: Context,
    ) -> Result<u64> {
        let counts = self.marks().map(|(heap, census)| (heap, census.count(&test)));
        let (from, mut seen) = counts.take_while(|&(_, seen)| seen < nth).last().unwrap_or((0, 0));
        for piece in self.pieces(from..self.end, context) {
            let (first, values) = piece?;
            for (heap, value) in (first..).zip(values) {
                seen += u64::from(test(heap as usize & 1, value.into()));
                if seen == nth {
                    return Ok(heap);
                }
            }
        }
        unreachable!("the census has counted that heap")
    }
}
