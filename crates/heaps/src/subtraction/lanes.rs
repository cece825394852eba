//! Many small subtraction sets at once, a game a byte lane.
//!
//! A row holds one heap of each game, one-hot in a few byte *planes*, so a move is one load and one
//! OR for a whole group. Neighbours in a family share their large moves; only the moves in which the
//! group differs need a mask. The group runs a fixed number of heaps with no test at all, and then
//! tries each period against its last window, in all lanes together. Lengths are heavy-tailed, so
//! the few games that are left start again in a later, longer round, packed into new groups; so do
//! those whose values outgrow the planes. What no round settles is left to the caller.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use grundy_core::family::SmallSet;
use grundy_core::sequence::Play;

use super::Mode;

/// The first test comes after this many times the largest move, and twice as late in each further
/// round. Earlier wastes tests; later wastes heaps.
const FIRST_TEST: usize = 4;
/// A group runs on while more than one lane in this many is unsettled. Staying longer wastes idle
/// lanes; leaving sooner wastes restarts, in groups that share fewer moves.
const STAY: usize = 2;
/// The longest run, a multiple of [`WALK`]. A walk counts its steps in a byte.
const MOST_HEAPS: usize = 255 * WALK;
/// Rows computed together: moves at least this large load their masks once for all of them.
const ROWS: usize = 4;
/// Rows in a walk: they are compared between two tests for a live lane.
const WALK: usize = 8;
/// Empty rows before heap 0: the largest move.
const PADDING: usize = 64;

/// A game's proved period; all zero if it was not settled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settled {
    pub preperiod: u16,
    pub period: u16,
    /// The largest value; meaningless for outcomes.
    pub largest: u16,
}

/// The periods of those `sets` that are short.
pub fn settle(sets: &[SmallSet], mode: Mode) -> Vec<Settled> {
    let mut settled = vec![Settled::default(); sets.len()];
    let mut queue: Vec<u32> = (0..sets.len() as u32).collect();
    let level = mode.level;
    // A value is at most the number of moves.
    if mode.outcomes || sets.iter().all(|set| set.0.count_ones() < 8) {
        dispatch!(level, simd => rounds::<_, 1>(simd, sets, mode, queue, &mut settled));
    } else {
        queue = dispatch!(level, simd => rounds::<_, 2>(simd, sets, mode, queue, &mut settled));
        dispatch!(level, simd => rounds::<_, 4>(simd, sets, mode, queue, &mut settled));
    }
    settled
}

/// Settles the games of `queue` with `P` planes, and returns those that need more.
#[inline(always)]
fn rounds<S: Simd, const P: usize>(
    simd: S,
    sets: &[SmallSet],
    mode: Mode,
    mut queue: Vec<u32>,
    settled: &mut [Settled],
) -> Vec<u32> {
    let lanes = S::u8s::LEN;
    let mut group = LaneGroup::<S, P>::new(simd, mode);
    let (mut overflowed, mut later) = (Vec::new(), Vec::new());
    let mut first_test = FIRST_TEST;
    while !queue.is_empty() {
        for games in queue.chunks(lanes) {
            group.start(games, sets);
            let mut heaps = (first_test * group.window).next_multiple_of(WALK);
            // The last group of all has no company to wait for.
            let stay = if queue.len() <= lanes { 0 } else { lanes / STAY };
            loop {
                heaps = heaps.min(MOST_HEAPS);
                group.extend(heaps);
                group.test();
                if heaps == MOST_HEAPS || group.unsettled.to_bitmask().count_ones() as usize <= stay
                {
                    break;
                }
                heaps = (heaps + heaps / 2).next_multiple_of(WALK);
            }
            group.report(games, settled);
            pick(games, group.overflowed.to_bitmask(), &mut overflowed);
            if heaps < MOST_HEAPS {
                pick(games, group.unsettled.to_bitmask(), &mut later);
            }
        }
        queue.clear();
        std::mem::swap(&mut queue, &mut later);
        first_test *= 2;
    }
    overflowed
}

#[inline(always)]
fn pick(games: &[u32], mut lanes: u64, into: &mut Vec<u32>) {
    while let Some(&game) = games.get(lanes.trailing_zeros() as usize) {
        into.push(game);
        lanes &= lanes - 1;
    }
}

/// A vector of games.
struct LaneGroup<S: Simd, const P: usize> {
    simd: S,
    mode: Mode,
    /// The moves from [`ROWS`] up that every lane has, and those that some have, with their masks.
    shared: Vec<usize>,
    masked: Vec<(usize, S::u8s)>,
    /// The masks of the moves below [`ROWS`].
    near: [S::u8s; ROWS - 1],
    /// Each lane's least move, for misère play.
    least: S::u8s,
    /// The largest move of any lane, and at least [`WALK`].
    window: usize,

    heaps: usize,
    planes: Vec<[S::u8s; P]>,
    /// For each row, a byte that names the value and is never 0.
    codes: Vec<S::u8s>,
    /// The OR of all rows.
    seen: [S::u8s; P],

    overflowed: S::mask8s,
    unsettled: S::mask8s,
    /// For a settled lane, the two bytes of its period.
    period_low: S::u8s,
    period_high: S::u8s,
    /// The walks up to its last test, and the walks and rows back from there that repeat.
    tested_walks: S::u8s,
    repeated_walks: S::u8s,
    repeated_rows: S::u8s,
}

impl<S: Simd, const P: usize> LaneGroup<S, P> {
    #[inline(always)]
    fn new(simd: S, mode: Mode) -> Self {
        let (zero, none) = (S::u8s::splat(simd, 0), S::mask8s::splat(simd, false));
        Self {
            simd,
            mode,
            shared: Vec::new(),
            masked: Vec::new(),
            near: [zero; ROWS - 1],
            least: zero,
            window: 0,
            heaps: 0,
            planes: vec![[zero; P]; PADDING],
            codes: vec![zero; PADDING],
            seen: [zero; P],
            overflowed: none,
            unsettled: none,
            period_low: zero,
            period_high: zero,
            tested_walks: zero,
            repeated_walks: zero,
            repeated_rows: zero,
        }
    }

    #[inline(always)]
    fn start(&mut self, games: &[u32], sets: &[SmallSet]) {
        let (simd, lanes) = (self.simd, S::u8s::LEN);
        let zero = S::u8s::splat(simd, 0);
        // Spare lanes repeat the first game, so that they add no move.
        let mut bits = [sets[games[0] as usize].0; 64];
        let (mut any, mut all) = (0, u64::MAX);
        for (bits, &game) in bits.iter_mut().zip(games) {
            *bits = sets[game as usize].0;
            any |= *bits;
            all &= *bits;
        }
        const NEAR: u64 = (1 << (ROWS - 1)) - 1;
        self.shared.clear();
        self.shared.extend(SmallSet(all & !NEAR).moves().map(|take| take as usize));
        self.masked.clear();
        let differing = (any & !all) | NEAR;
        for shift in (0..64).step_by(8).filter(|shift| (differing >> shift) as u8 != 0) {
            let mut bytes = [0; 64];
            for lane in 0..lanes {
                bytes[lane] = (bits[lane] >> shift) as u8;
            }
            let bytes = S::u8s::from_slice(simd, &bytes[..lanes]);
            for take in SmallSet(differing >> shift & 0xff).moves() {
                let bit = S::u8s::splat(simd, 1 << (take - 1));
                let mask = ones::<S>((bytes & bit).simd_eq(bit));
                match take as usize + shift {
                    take if take < ROWS => self.near[take - 1] = mask,
                    take => self.masked.push((take, mask)),
                }
            }
        }
        if self.mode.play == Play::Misere {
            self.least = S::u8s::from_fn(simd, |lane| bits[lane].trailing_zeros() as u8 + 1);
        }
        self.window = (SmallSet(any).largest() as usize).max(WALK);
        self.heaps = 0;
        self.seen = [zero; P];
        self.overflowed = S::mask8s::splat(simd, false);
        self.unsettled = S::mask8s::from_bitmask(simd, u64::MAX >> (64 - games.len()));
    }

    /// Computes the rows up to `heaps`.
    #[inline(always)]
    fn extend(&mut self, heaps: usize) {
        let simd = self.simd;
        let (zero, full) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 0xff));
        if self.codes.len() < PADDING + heaps {
            self.planes.resize(PADDING + heaps, [zero; P]);
            self.codes.resize(PADDING + heaps, zero);
        }
        // An outcome is the first bit alone, and its code needs another so as not to be 0.
        let (keep, tag) = if self.mode.outcomes { (1, 2) } else { (0xff, 0) };
        let (keep, tag) = (S::u8s::splat(simd, keep), S::u8s::splat(simd, tag));
        let terminals = if self.mode.play == Play::Misere { self.window } else { 0 };
        let (near, mut all, mut overflowed) = (self.near, self.seen, zero);

        for heap in (self.heaps..heaps).step_by(ROWS) {
            let rows: &mut [_; PADDING + ROWS] =
                self.planes[heap..].first_chunk_mut().expect("the rows are there");
            let codes: &mut [_; ROWS] =
                self.codes[PADDING + heap..].first_chunk_mut().expect("the rows are there");
            let mut seen = [[zero; P]; ROWS];
            for &take in &self.shared {
                let options = &rows[PADDING.wrapping_sub(take) % PADDING..][..ROWS];
                for row in 0..ROWS {
                    for plane in 0..P {
                        seen[row][plane] |= options[row][plane];
                    }
                }
            }
            for &(take, mask) in &self.masked {
                let options = &rows[PADDING.wrapping_sub(take) % PADDING..][..ROWS];
                for row in 0..ROWS {
                    for plane in 0..P {
                        seen[row][plane] |= options[row][plane] & mask;
                    }
                }
            }
            if heap < terminals {
                // A heap with no move counts as having an option of value 0.
                for (row, seen) in seen.iter_mut().enumerate() {
                    seen[0] |= ones::<S>(self.least.simd_gt((heap + row) as u8)) & 1;
                }
            }
            for row in 0..ROWS {
                // The mex is `!seen & (seen + 1)`, with the carry (as −1) going from plane to plane.
                let (mut carry, mut code) = (full, tag);
                for plane in 0..P {
                    let mut seen = seen[row][plane];
                    for take in (1..ROWS).rev() {
                        seen |= rows[PADDING + row - take][plane] & near[take - 1];
                    }
                    let mut value = !seen & (seen - carry);
                    if P == 1 {
                        value &= keep;
                    }
                    rows[PADDING + row][plane] = value;
                    all[plane] |= value;
                    // The planes' bits are told apart by flipping 0, 8, 4 and the other 4 bits.
                    code ^= value ^ (carry & [0, 0xff, 0xf0, 0xff][plane]);
                    carry &= ones::<S>(seen.simd_eq(full));
                }
                codes[row] = code;
                overflowed |= carry;
            }
        }
        (self.heaps, self.seen) = (heaps, all);
        self.overflowed |= overflowed.simd_eq(full) & self.unsettled;
        self.unsettled &= !self.overflowed;
    }

    /// Settles each lane whose last window has come before.
    #[inline(always)]
    fn test(&mut self) {
        let simd = self.simd;
        let codes = &self.codes[..PADDING + self.heaps];
        let last: [S::u8s; WALK] = *codes.last_chunk().expect("there is padding");
        let mut unsettled = self.unsettled;
        let earlier = codes[PADDING + self.window - WALK..codes.len() - 1].windows(WALK).rev();
        for (period, earlier) in (1..).zip(earlier) {
            let mut alive = unsettled;
            for row in 0..WALK {
                alive &= last[row].simd_eq(earlier[row]);
            }
            if !alive.any_true() {
                continue;
            }
            // Walk back until each lane differs; at the latest it does in the padding.
            let (mut walks, mut rows) = (ones::<S>(alive) & 1, S::u8s::splat(simd, 0));
            let mut end = codes.len() - WALK;
            while alive.any_true() {
                end -= WALK;
                let (these, those) = (&codes[end..][..WALK], &codes[end - period..][..WALK]);
                for row in (0..WALK).rev() {
                    alive &= these[row].simd_eq(those[row]);
                    rows -= ones::<S>(alive);
                }
                walks -= ones::<S>(alive);
            }
            rows &= WALK as u8 - 1;
            let (whole, part) = ((self.window / WALK) as u8, (self.window % WALK) as u8);
            let proved = walks.simd_gt(whole) | (walks.simd_eq(whole) & rows.simd_ge(part));
            let tested = S::u8s::splat(simd, (self.heaps / WALK) as u8);
            let (low, high) = (period as u8, (period >> 8) as u8);
            self.period_low = proved.select(S::u8s::splat(simd, low), self.period_low);
            self.period_high = proved.select(S::u8s::splat(simd, high), self.period_high);
            self.tested_walks = proved.select(tested, self.tested_walks);
            self.repeated_walks = proved.select(walks, self.repeated_walks);
            self.repeated_rows = proved.select(rows, self.repeated_rows);
            unsettled &= !proved;
            if !unsettled.any_true() {
                break;
            }
        }
        self.unsettled = unsettled;
    }

    #[inline(always)]
    fn report(&self, games: &[u32], settled: &mut [Settled]) {
        let zero = S::u8s::splat(self.simd, 0);
        let failed = self.unsettled | self.overflowed;
        let mut values = zero;
        for seen in self.seen {
            values += seen.count_ones();
        }
        let walks = self.tested_walks - self.repeated_walks;
        let mut bytes = [self.period_low, self.period_high, walks, self.repeated_rows, values - 1];
        for byte in &mut bytes {
            *byte = failed.select(zero, *byte);
        }
        let [low, high, walks, rows, largest] = &bytes;
        for (lane, &game) in games.iter().enumerate().take(S::u8s::LEN) {
            let period = u16::from_le_bytes([low[lane], high[lane]]);
            let preperiod = u16::from(walks[lane]) * WALK as u16 - u16::from(rows[lane]) - period;
            settled[game as usize] = Settled { preperiod, period, largest: largest[lane].into() };
        }
    }
}

/// A mask as bytes of all ones or all zeros.
#[inline(always)]
fn ones<S: Simd>(mask: S::mask8s) -> S::u8s {
    mask.to_vector().bitcast()
}
