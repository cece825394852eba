//! Chomp's outcomes for a few long rows, in time that follows the bars without their last row.
//!
//! Call all rows but the last a *stem*. Two bars with one stem differ by a move, so a stem has at
//! most one last row that makes it P: the shortest that no bite in the stem wins from.
//!
//! The bites in one row of a stem lead down a *chain* of stems, each with that row one square
//! shorter. A chain keeps, as bits, the last rows from which one of those bites wins. A P-position
//! adds its last row to the chain. If that is as long as the chain's own row, it adds all longer
//! ones too, since the bite cuts them down to it.
//!
//! A *round* is the stems with one length of the first row. Only the chains of that row pass from
//! round to round. They are cut into *bands*, and each round follows one band behind the round before
//! it, so threads work on as many rounds as there are bands.

use std::collections::VecDeque;
use std::ops::Range;

use grundy_core::game::{Allowance, Completion, Strategy};
use grundy_core::memory::zeros;
use grundy_core::sequence::Play;
use grundy_core::{Control, Result, memory};
use rayon::prelude::*;

use super::chomp_bars::{BarNumbers, explained};

/// With fewer bars a stem, the sieve of all bars is faster.
const FEWEST_BARS_A_STEM: usize = 16;
/// The bands for each thread. Early rounds reach only the first few.
const BANDS_A_THREAD: usize = 6;
/// A band of fewer stems is not worth handing to a thread.
const BAND_STEMS: usize = 1 << 10;

/// The work to be done for a bar and all inside it.
pub struct Plan {
    /// The longest that each row can be, without the empty ones.
    rows: Vec<i128>,
    stems: BarNumbers,
    bars: usize,
}

impl Plan {
    /// `None` unless this method suits the bar, which has `bars` bars inside it.
    pub fn new(reach: &[i128], bars: usize) -> Option<Self> {
        let rows: Vec<_> = reach.iter().copied().filter(|&length| length > 0).collect();
        let (&last, stem) = rows.split_last().filter(|(_, stem)| !stem.is_empty())?;
        let stems = BarNumbers::inside(stem)?;
        let suits = last <= u16::MAX.into() && bars / stems.count >= FEWEST_BARS_A_STEM;
        suits.then_some(Self { rows, stems, bars })
    }

    /// At most the words that are read in each chain.
    pub fn words(&self) -> u128 {
        (self.bars / 64 + self.stems.count) as u128
    }

    pub fn solve(self, play: Play, control: &Control) -> Result<LastRows> {
        let (end, width) = (self.rows.len() - 1, self.width());
        let mut has_one = zeros::<u64>(self.stems.count as u128 / 64 + 1, control)?;
        let mut bands = self.bands(control)?;
        let below = BarNumbers::inside(&self.rows[1..end]).expect("they are fewer than the stems");
        let mut lengths: Vec<u16> = Vec::new();
        // The rounds under way, the latest first: each is at the band of its place.
        let (mut rounds, mut spare) = (VecDeque::new(), Vec::new());
        let mut coming = 0..=if end == 1 { 0 } else { self.rows[0] as usize };
        control.begin(self.stems.count as u64, "positions");
        for step in 0.. {
            if let Some(length) = coming.next() {
                let chains = spare.pop().map_or_else(|| self.chains(control), Ok)?;
                rounds.push_front(StemRound::new(&self, length, chains));
            }
            let Some(latest) = rounds.front().map(|round| round.length) else { break };
            let under_way = rounds.par_iter_mut().zip(&mut bands[step - latest..]).with_max_len(1);
            under_way.try_for_each(|(round, band)| round.work(&self, band, play, control))?;

            let Some(round) = rounds.pop_back_if(|round| round.left.is_empty()) else { continue };
            if lengths.capacity() < lengths.len() + round.lengths.len() {
                let room = 2 * lengths.len() as u128 + round.lengths.len() as u128 + 4096;
                memory::reserve(&mut lengths, room, || "Chomp's P-positions".into())?;
            }
            lengths.extend(&round.lengths);
            has_one[round.first / 64..]
                .iter_mut()
                .zip(round.has_one)
                .for_each(|(all, own)| *all |= own);
            control.reach(round.left.end as u64);
            spare.push(round.chains);
            let band_of =
                |bands: &[Band], number| bands.partition_point(|band| band.chains.end <= number);
            for (from, to) in new_chains(&below, round.length + 1, &mut vec![0; end - 1]) {
                let (source, target) = (band_of(&bands, from), band_of(&bands, to));
                let [from, to] = [(from, source), (to, target)]
                    .map(|(number, band)| (number - bands[band].chains.start) * width);
                match bands.get_disjoint_mut([source, target]) {
                    Ok([a, b]) => {
                        b.bits[to..to + width].copy_from_slice(&a.bits[from..from + width])
                    }
                    Err(_) => bands[source].bits.copy_within(from..from + width, to),
                }
            }
        }
        let mut count = 0;
        let before = has_one.iter().map(|word| {
            count += word.count_ones() as usize;
            count - word.count_ones() as usize
        });
        let Self { stems, bars, .. } = self;
        Ok(LastRows { before: before.collect(), stems, rows: end, has_one, lengths, bars })
    }

    /// The words of a chain.
    fn width(&self) -> usize {
        self.rows[self.rows.len() - 1] as usize / 64 + 1
    }

    /// The chains of each row of a stem but the first and the last.
    fn chains(&self, control: &Control) -> Result<Vec<Chains>> {
        let end = self.rows.len() - 1;
        (2..end).map(|row| Chains::new(&self.rows[row..end], self.width(), control)).collect()
    }

    /// The chains of the first row, cut where the second row grows. A run is never cut.
    fn bands(&self, control: &Control) -> Result<Vec<Band>> {
        let (end, threads) = (self.rows.len() - 1, rayon::current_num_threads());
        let count = |row: usize| BarNumbers::inside(&self.rows[row.min(end)..end]).expect("few");
        let (below, mut ends) = (count(1), vec![0]);
        if end > 2 && threads > 1 {
            // Each round under way has chains of its own, which should not take more than the bands.
            let most = (BANDS_A_THREAD * threads).min(below.count / count(2).count);
            let size = (below.count / most).max(BAND_STEMS);
            for length in 0..self.rows[1] as usize {
                let cut = below.starting_with(length).end;
                ends.extend((cut - ends[ends.len() - 1] >= size).then_some(cut));
            }
        }
        ends.push(if end == 1 { self.stems.count } else { below.count });
        let words = if end == 1 { 0 } else { self.width() as u128 };
        memory::require(8 * words * below.count as u128, 0, || "Chomp's chains".into())?;
        let band = |ends: &[usize]| {
            let bits = zeros((ends[1] - ends[0]) as u128 * words, control)?;
            Ok(Band { chains: ends[0]..ends[1], bits })
        };
        ends.windows(2).map(band).collect()
    }
}

/// Some chains of the first row. A stem of one row has none: its own chain is that row's.
struct Band {
    chains: Range<usize>,
    bits: Vec<u64>,
}

/// A round that is under way.
struct StemRound {
    length: usize,
    /// The number of its first stem, and those that are left.
    first: usize,
    left: Range<usize>,
    /// The first of those.
    stem: Vec<usize>,
    chains: Vec<Chains>,
    /// Its part of [`LastRows`], from the word of its first stem.
    has_one: Vec<u64>,
    lengths: Vec<u16>,
}

impl StemRound {
    fn new(plan: &Plan, length: usize, mut chains: Vec<Chains>) -> Self {
        let mut stem = vec![0; plan.rows.len() - 1];
        let left =
            if stem.len() == 1 { 0..plan.stems.count } else { plan.stems.starting_with(length) };
        stem[0] = length;
        chains.iter_mut().for_each(|chains| chains.restart(0));
        let has_one = vec![0; left.end / 64 + 1 - left.start / 64];
        Self { length, first: left.start, left, stem, chains, has_one, lengths: Vec::new() }
    }

    /// Solves its stems whose chains are in `band`.
    fn work(&mut self, plan: &Plan, band: &mut Band, play: Play, control: &Control) -> Result<()> {
        let Self { left, stem, chains, has_one, lengths, .. } = self;
        let (Plan { rows, stems, .. }, width) = (plan, plan.width());
        let (end, longest) = (rows.len() - 1, rows[rows.len() - 1] as usize);
        let (mut above, mut own, mut at) = (Vec::new(), vec![0; width], 0);
        // A *run* of stems differ in their last row alone, whose one chain is `own`.
        while left.start < left.end.min(self.first + band.chains.end) {
            let run = stem[..end - 1].iter().fold(rows[end - 1] as usize, |a, &b| a.min(b)) + 1;
            let top = band.bits.get_mut(at..at + run * width).unwrap_or_default();
            own.fill(0);
            control.check()?;
            for start in (0..run).step_by(64) {
                let (piece, words) = (start..run.min(start + 64), width.min(start / 64 + 1));
                above.clear();
                above.resize(piece.len() * words, 0);
                add_to(&mut above, words, top.get(start * width..).unwrap_or_default(), width);
                for chains in &*chains {
                    add_to(&mut above, words, &chains.bits[chains.at + start * width..], width);
                }
                for (length, above) in piece.zip(above.chunks_exact_mut(words)) {
                    // Stem 0 is the empty bar, and stem 1 with no last row the poisoned square.
                    let number = left.start + length;
                    if number < 2 {
                        above[0] |= if number == 0 { 1 } else { play.terminal_value() };
                    }
                    let free = shortest_free(above, &own);
                    if let Some(last) = free.filter(|&last| last <= longest.min(length)) {
                        has_one[number / 64 - self.first / 64] |= 1 << (number % 64);
                        lengths.push(last as u16);
                        add(&mut own, last, last == length);
                        if let Some(chain) = top.get_mut(length * width..(length + 1) * width) {
                            add(chain, last, last == stem[0]);
                        }
                        add_above(chains, &stem[1..], length, last);
                    }
                }
            }
            (left.start, at) = (left.start + run, at + run * width);
            if left.start < left.end {
                stem[end - 1] = run - 1;
                let grown = stems.advance(stem);
                chains[..grown - 1].iter_mut().for_each(|chains| chains.at += run * width);
                for (chains, &length) in chains.iter_mut().zip(&stem[1..]).skip(grown - 1) {
                    chains.restart(length);
                }
            }
        }
        Ok(())
    }
}

/// The rows `below` that are as long as `length` had no chain yet. A bite shortens them too, so theirs
/// goes on from that of the shortened rows. Gives the number of that chain, and then their own.
#[inline]
fn new_chains(
    below: &BarNumbers,
    length: usize,
    lengths: &mut [usize],
) -> impl Iterator<Item = (usize, usize)> {
    below.starting_with(length).map(move |number| {
        below.bar(number, lengths);
        (below.number(lengths.iter().map(|&row| row.min(length - 1))), number)
    })
}

/// The chains of one row: one for each way to fill the stem's rows below it. They are visited in
/// order for each length of the row.
struct Chains {
    below: BarNumbers,
    /// The words of a chain.
    width: usize,
    bits: Vec<u64>,
    /// The first word of the chains of the run at hand.
    at: usize,
    lengths: Vec<usize>,
}

impl Chains {
    fn new(rows: &[i128], width: usize, control: &Control) -> Result<Self> {
        let below = BarNumbers::inside(rows).expect("they are fewer than the stems");
        let bits = zeros(below.count as u128 * width as u128, control)?;
        Ok(Self { below, width, bits, at: 0, lengths: vec![0; rows.len()] })
    }

    /// Goes back to the first chain, for this length of the row.
    #[inline]
    fn restart(&mut self, length: usize) {
        let Self { below, width, bits, at, lengths } = self;
        *at = 0;
        if length == 0 {
            return bits[..*width].fill(0);
        }
        for (from, to) in new_chains(below, length, lengths) {
            bits.copy_within(from * *width..(from + 1) * *width, to * *width);
        }
    }

    /// The chain of the run's stem whose last row has this length.
    #[inline]
    fn of(&mut self, length: usize) -> &mut [u64] {
        &mut self.bits[self.at + length * self.width..][..self.width]
    }
}

/// Adds to `all` the first `words` of each of some chains.
#[inline]
fn add_to(all: &mut [u64], words: usize, chains: &[u64], width: usize) {
    for (all, chain) in all.chunks_exact_mut(words).zip(chains.chunks_exact(width)) {
        all.iter_mut().zip(chain).for_each(|(all, word)| *all |= word);
    }
}

/// The shortest last row that is in neither chain.
#[inline]
fn shortest_free(above: &[u64], own: &[u64]) -> Option<usize> {
    let mut wins = above.iter().zip(own).map(|(a, b)| a | b).enumerate();
    let (word, all) = wins.find(|&(_, all)| all != u64::MAX)?;
    Some(64 * word + all.trailing_ones() as usize)
}

/// Adds a P-position to the chain of each of some rows above the last two, which are `length` and `last`.
#[inline]
fn add_above(chains: &mut [Chains], stem: &[usize], length: usize, last: usize) {
    for (chains, &row) in chains.iter_mut().zip(stem) {
        add(chains.of(length), last, last == row);
    }
}

#[inline]
fn add(chain: &mut [u64], last: usize, and_longer: bool) {
    let words = &mut chain[last / 64..];
    words[0] |= (if and_longer { u64::MAX } else { 1 }) << (last % 64);
    if and_longer {
        words[1..].fill(u64::MAX);
    }
}

/// The last row of each P-position, by its stem.
pub struct LastRows {
    stems: BarNumbers,
    /// The rows of a stem.
    rows: usize,
    /// A bit for each stem, set if it has a P-position, and the bits set before each word.
    has_one: Vec<u64>,
    before: Vec<usize>,
    lengths: Vec<u16>,
    bars: usize,
}

impl LastRows {
    #[inline]
    fn of(&self, stem: &[i128]) -> Option<i128> {
        let number = self.stems.number(stem.iter().map(|&row| row as usize));
        let (word, bit) = (self.has_one[number / 64], 1 << (number % 64));
        let place = || self.before[number / 64] + (word & (bit - 1)).count_ones() as usize;
        (word & bit != 0).then(|| self.lengths[place()].into())
    }
}

impl Strategy for LastRows {
    fn value(&self, position: &[i128]) -> Result<u128> {
        let last = position.get(self.rows).copied().unwrap_or(0);
        Ok((self.of(position) != Some(last)).into())
    }

    fn has_values(&self) -> bool {
        false
    }

    fn completion(&self, others: &[i128]) -> Completion {
        match others.len() == self.rows {
            true => Completion::AtMost(self.of(others)),
            false => Completion::Unknown,
        }
    }

    fn explain(&self, _position: &[i128], _: Allowance) -> Result<Vec<String>> {
        Ok(explained(self.bars))
    }
}
