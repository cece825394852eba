//! Chomp's outcomes for a few long rows, in time that follows the bars without their last row.
//!
//! Call all rows but the last a *stem*. Two bars with one stem differ by a move, so a stem has at
//! most one last row that makes it P: the shortest that no bite in the stem wins from.
//!
//! The bites in one row of a stem lead down a *chain* of stems, each with that row one square
//! shorter. A chain keeps, as bits, the last rows from which one of those bites wins. A P-position
//! adds its last row to the chain. If that is as long as the chain's own row, it adds all longer
//! ones too, since the bite cuts them down to it.

use grundy_core::game::{Allowance, Completion, Strategy};
use grundy_core::memory::zeros;
use grundy_core::sequence::Play;
use grundy_core::{Control, Result, memory};

use super::chomp_bars::{BarNumbers, explained};

/// With fewer bars a stem, the sieve of all bars is faster.
const FEWEST_BARS_A_STEM: usize = 16;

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
        let Self { rows, stems, bars } = self;
        let (end, longest) = (rows.len() - 1, rows[rows.len() - 1] as usize);
        let width = longest / 64 + 1;
        let chains = (1..end).map(|row| Chains::new(&rows[row..end], width, control));
        let mut chains = chains.collect::<Result<Vec<_>>>()?;
        let (mut has_one, mut lengths) =
            (zeros::<u64>(stems.count as u128 / 64 + 1, control)?, Vec::new());
        let (mut stem, mut first) = (vec![0; end], 0);
        let (mut above, mut own) = (Vec::new(), vec![0; width]);
        control.begin(stems.count as u64, "positions");
        // A *run* of stems differ in their last row alone, whose one chain is `own`.
        while first < stems.count {
            let run = stem[..end - 1].iter().fold(rows[end - 1] as usize, |a, &b| a.min(b)) + 1;
            own.fill(0);
            for start in (0..run).step_by(64) {
                control.check()?;
                if lengths.capacity() < lengths.len() + 64 {
                    let room = 2 * lengths.len() as u128 + 4096;
                    memory::reserve(&mut lengths, room, || "Chomp's P-positions".into())?;
                }
                let (piece, words) = (start..run.min(start + 64), width.min(start / 64 + 1));
                above.clear();
                above.resize(piece.len() * words, 0);
                chains.iter().for_each(|chains| chains.add_to(&mut above, start, words));
                for (length, above) in piece.zip(above.chunks_exact_mut(words)) {
                    // Stem 0 is the empty bar, and stem 1 with no last row the poisoned square.
                    let number = first + length;
                    if number < 2 {
                        above[0] |= if number == 0 { 1 } else { play.terminal_value() };
                    }
                    let free = shortest_free(above, &own);
                    if let Some(last) = free.filter(|&last| last <= longest.min(length)) {
                        has_one[number / 64] |= 1 << (number % 64);
                        lengths.push(last as u16);
                        add(&mut own, last, last == length);
                        add_above(&mut chains, &stem, length, last);
                    }
                }
            }
            first += run;
            control.reach(first as u64);
            if first < stems.count {
                stem[end - 1] = run - 1;
                let grown = stems.advance(&mut stem);
                chains[..grown].iter_mut().for_each(|chains| chains.at += run * width);
                for (chains, &length) in chains.iter_mut().zip(&stem).skip(grown) {
                    chains.start_round(length);
                }
            }
        }
        let mut count = 0;
        let before = has_one.iter().map(|word| {
            count += word.count_ones() as usize;
            count - word.count_ones() as usize
        });
        Ok(LastRows { before: before.collect(), stems, rows: end, has_one, lengths, bars })
    }
}

/// The chains of one row: one for each way to fill the stem's rows below it. A *round* visits them
/// in order, for one length of the row.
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

    /// The rows below that are as long as `length` had no chain yet. A bite shortens them too, so
    /// theirs goes on from that of the shortened rows.
    #[inline]
    fn start_round(&mut self, length: usize) {
        let Self { below, width, bits, at, lengths } = self;
        *at = 0;
        if length == 0 {
            return bits[..*width].fill(0);
        }
        for number in below.starting_with(length) {
            below.bar(number, lengths);
            let from = below.number(lengths.iter().map(|&row| row.min(length - 1))) * *width;
            bits.copy_within(from..from + *width, number * *width);
        }
    }

    /// The chain of the run's stem whose last row has this length.
    #[inline]
    fn of(&mut self, length: usize) -> &mut [u64] {
        &mut self.bits[self.at + length * self.width..][..self.width]
    }

    /// Adds to `all` the first `words` of each chain of the run, from the length `start` on.
    #[inline]
    fn add_to(&self, all: &mut [u64], start: usize, words: usize) {
        let chains = self.bits[self.at + start * self.width..].chunks_exact(self.width);
        for (all, chain) in all.chunks_exact_mut(words).zip(chains) {
            all.iter_mut().zip(chain).for_each(|(all, word)| *all |= word);
        }
    }
}

/// The shortest last row that is in neither chain.
#[inline]
fn shortest_free(above: &[u64], own: &[u64]) -> Option<usize> {
    let mut wins = above.iter().zip(own).map(|(a, b)| a | b).enumerate();
    let (word, all) = wins.find(|&(_, all)| all != u64::MAX)?;
    Some(64 * word + all.trailing_ones() as usize)
}

/// Adds a P-position to the chain of each row above the last two, which are `length` and `last`.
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
