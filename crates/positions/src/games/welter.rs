//! Welter's game: Nimble with at most one coin on a square.
//!
//! The value is the nim-sum of the squares and, for each two coins d apart, of d ⊕ (d − 1). Bit b
//! of that term is set just when the two squares agree in their lowest b bits. Sorted by their
//! reversed bits, the coins that agree so stand together, so no pair is looked at alone.

use grundy_core::Result;
use grundy_core::game::*;
use grundy_core::sequence::Play;
use grundy_core::words::{nim_sum, strip};

pub struct Welter;

impl Definition for Welter {
    fn name(&self) -> String {
        "welter".into()
    }

    fn shape(&self) -> Shape {
        Shape::COINS
    }

    fn moves(&self, position: &[i128], moves: &mut Moves) -> Result<()> {
        let mut taken = position.to_vec();
        taken.sort_unstable();
        // The runs of empty squares, so that a crowded strip costs no more than its moves.
        let starts = std::iter::once(0).chain(taken.iter().map(|square| square + 1));
        let runs: Vec<_> = starts.zip(&taken).filter(|&(start, &end)| start < end).collect();
        position.iter().enumerate().try_for_each(|(at, &square)| {
            let left = &runs[..runs.partition_point(|&(start, _)| start < square)];
            let mut empty = left.iter().rev().flat_map(|&(start, &end)| (start..end).rev());
            empty.try_for_each(|to| moves.edit(at..at + 1, &[to]))
        })
    }

    fn rule_text(&self) -> Option<String> {
        Some("*h -> g for i in places(h) for g in lower(h, i) if not g[i] in h".into())
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        Some(single_change(from, to).is_some_and(|(old, new)| new < old))
    }

    fn strategy(&self, question: Question, _: Allowance) -> Result<Option<Shortcut>> {
        if question.play == Play::Normal { shortcut(WelterFunction) } else { Ok(None) }
    }
}

impl Presentation for Welter {
    fn picture(&self) -> Picture {
        Picture::Strip { stacks: false }
    }

    fn summary(&self) -> String {
        "Move one coin left to any empty square; squares count from 0.".into()
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        strip(position, 0)
    }
}

/// The squares, sorted by their reversed bits.
fn by_low_bits(position: &[i128]) -> Vec<u128> {
    let mut coins: Vec<u128> = position.iter().map(|&square| square as u128).collect();
    coins.sort_unstable_by_key(|square| square.reverse_bits());
    coins
}

/// The nim-sum of d ⊕ (d − 1) over the pairs of `coins`, which agree below `bit`, from `bit` up.
fn pair_terms(coins: &[u128], bit: u32) -> u128 {
    if coins.len() < 2 {
        return 0;
    }
    let (even, odd) = coins.split_at(coins.partition_point(|square| square >> bit & 1 == 0));
    let pairs = (coins.len() / 2 % 2) as u128;
    pairs << bit ^ pair_terms(even, bit + 1) ^ pair_terms(odd, bit + 1)
}

fn value(coins: &[u128]) -> u128 {
    coins.iter().fold(pair_terms(coins, 0), |sum, square| sum ^ square)
}

/// The square for one more coin that changes the value of `coins` by `change`, once the coin on
/// `lifted` is taken away. Each of its bits follows from those below.
fn landing(coins: &[u128], lifted: Option<u128>, change: u128) -> u128 {
    let (mut agreeing, mut left, mut square) = (coins, coins, change);
    let narrow = |coins: &mut &[u128], like: u128, bit: u32| {
        let (even, odd) = coins.split_at(coins.partition_point(|square| square >> bit & 1 == 0));
        *coins = if like >> bit & 1 == 0 { even } else { odd };
    };
    square ^= lifted.unwrap_or(0);
    for bit in 0..u128::BITS {
        // The lifted coin's pairs are undone, and the new coin's pairs are made.
        let undone = lifted.map_or(0, |_| left.len() - 1);
        let own = lifted.is_some_and(|old| (old ^ square).trailing_zeros() >= bit);
        let made = agreeing.len() - usize::from(own);
        if undone + made == 0 {
            break;
        }
        square ^= ((undone + made) as u128 & 1) << bit;
        narrow(&mut agreeing, square, bit);
        narrow(&mut left, lifted.unwrap_or(0), bit);
    }
    square
}

struct WelterFunction;

impl Strategy for WelterFunction {
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok(value(&by_low_bits(position)))
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit) -> Result<bool> {
        let coins = by_low_bits(position);
        let change = value(&coins) ^ target;
        for (at, &square) in position.iter().enumerate() {
            let to = landing(&coins, Some(square as u128), change);
            if to < square as u128 {
                visit(at..at + 1, &[to as i128])?;
            }
        }
        Ok(true)
    }

    fn completion(&self, others: &[i128]) -> Completion {
        let coins = by_low_bits(others);
        Completion::AtMost(landing(&coins, None, value(&coins)).try_into().ok())
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let coins = by_low_bits(position);
        let squares = coins.iter().fold(0, |sum, square| sum ^ square);
        let pairs = pair_terms(&coins, 0);
        Ok(vec![format!(
            "Welter's function is the nim-sum of the coins' squares and, for each two coins d \
             apart, of d ⊕ (d − 1). The squares give {squares} and the pairs give {pairs}, so the \
             value is {}.",
            nim_sum(&[squares, pairs])
        )])
    }
}
