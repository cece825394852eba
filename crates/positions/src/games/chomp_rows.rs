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
use grundy_core::sequence::Play;
use grundy_core::{Control, Result, memory};

use super::chomp::{Bars, explained};
use crate::plane::zeros;

/// With fewer bars a stem, the sieve of all bars is faster.
const FEWEST_BARS_A_STEM: usize = 16;

/// The work to be done for a bar and all inside it.
pub struct Plan {
    /// The longest that each row can be, without the empty ones.
    rows: Vec<i128>,
    stems: Bars,
    bars: usize,
}

impl Plan {
    /// `None` unless this method suits the bar, which has `bars` bars inside it.
    pub fn new(reach: &[i128], bars: usize) -> Option<Self> {
        let rows: Vec<_> = reach.iter().copied().filter(|&length| length > 0).collect();
        let (&last, stem) = rows.split_last().filter(|(_, stem)| !stem.is_empty())?;
        let stems = Bars::inside(stem)?;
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
        let chains = (0..end).map(|row| Chains::new(&rows[row + 1..end], longest / 64 + 1));
        let mut chains = chains.collect::<Result<Vec<_>>>()?;
        let (mut has_one, mut lengths) = (zeros::<u64>(stems.count as u128 / 64 + 1)?, Vec::new());
        let mut stem = vec![0; end];
        control.begin(stems.count as u64, "positions");
        // Stem 0 is the empty bar, which is no position.
        for number in 1..stems.count {
            if number % 4096 == 1 {
                control.check()?;
                control.reach(number as u64);
                if lengths.capacity() < lengths.len() + 4096 {
                    let room = 2 * lengths.len() as u128 + 4096;
                    memory::reserve(&mut lengths, room, || "Chomp's P-positions".into())?;
                }
            }
            let grown = stems.advance(&mut stem);
            chains[..grown].iter_mut().for_each(|chains| chains.at += chains.width);
            for (chains, &length) in chains.iter_mut().zip(&stem).skip(grown) {
                chains.start_round(length);
            }
            let most = longest.min(stem[end - 1]);
            // Stem 1 with no last row is the poisoned square alone.
            let mut wins = if number == 1 { play.terminal_value() } else { 0 };
            let free = (0..=most / 64).find_map(|word| {
                let all = chains.iter().fold(wins, |all, one| all | one.bits[one.at + word]);
                wins = 0;
                (all != u64::MAX).then(|| 64 * word + all.trailing_ones() as usize)
            });
            if let Some(last) = free.filter(|&last| last <= most) {
                has_one[number / 64] |= 1 << (number % 64);
                lengths.push(last as u16);
                chains.iter_mut().zip(&stem).for_each(|(one, &own)| one.add(last, last == own));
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
    below: Bars,
    /// The words of a chain.
    width: usize,
    bits: Vec<u64>,
    /// The first word of the chain at hand.
    at: usize,
    lengths: Vec<usize>,
}

impl Chains {
    fn new(rows: &[i128], width: usize) -> Result<Self> {
        let below = Bars::inside(rows).expect("they are fewer than the stems");
        let bits = zeros(below.count as u128 * width as u128)?;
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

    #[inline]
    fn add(&mut self, last: usize, and_longer: bool) {
        let words = &mut self.bits[self.at + last / 64..self.at + self.width];
        words[0] |= (if and_longer { u64::MAX } else { 1 }) << (last % 64);
        if and_longer {
            words[1..].fill(u64::MAX);
        }
    }
}

/// The last row of each P-position, by its stem.
pub struct LastRows {
    stems: Bars,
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
