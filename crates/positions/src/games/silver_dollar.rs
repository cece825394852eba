//! The silver dollar game without the dollar: coins slide left, and neither jump nor share a square.
//! Pair the coins from the right; the gaps within the pairs are Nim heaps.

use grundy_core::Result;
use grundy_core::game::*;
use grundy_core::sequence::Play;
use grundy_core::words::{nim_sum, strip};

pub struct SilverDollar;

fn sorted(position: &[i128]) -> std::borrow::Cow<'_, [i128]> {
    let mut coins = std::borrow::Cow::from(position);
    if !coins.is_sorted() {
        coins.to_mut().sort_unstable();
    }
    coins
}

/// The empty squares just left of the coin of this rank.
fn room(coins: &[i128], rank: usize) -> i128 {
    coins[rank] - rank.checked_sub(1).map_or(0, |left| coins[left] + 1)
}

/// The gaps within the pairs, from the right. A coin that is left over pairs with the edge.
fn gaps(coins: &[i128]) -> impl Iterator<Item = u128> {
    (0..coins.len()).rev().step_by(2).map(|rank| room(coins, rank) as u128)
}

impl Definition for SilverDollar {
    fn name(&self) -> String {
        "silver-dollar".into()
    }

    fn shape(&self) -> Shape {
        Shape::COINS
    }

    fn moves(&self, position: &[i128], moves: &mut Moves) -> Result<()> {
        let coins = sorted(position);
        position.iter().enumerate().try_for_each(|(at, &square)| {
            let room = room(&coins, coins.partition_point(|&coin| coin < square));
            (1..=room).try_for_each(|slide| moves.edit(at..at + 1, &[square - slide]))
        })
    }

    fn rule_text(&self) -> Option<String> {
        Some("*h -> g for i in places(h) for g in lower(h, i) if not any(g[i] <= x < h[i] for x in h)".into())
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        let allowed = single_change(from, to)
            .is_some_and(|(old, new)| new < old && !from.iter().any(|c| (new..old).contains(c)));
        Some(allowed)
    }

    fn strategy(&self, question: Question, _: Allowance) -> Result<Option<Shortcut>> {
        if question.play == Play::Normal { shortcut(Gaps) } else { Ok(None) }
    }
}

impl Presentation for SilverDollar {
    fn picture(&self) -> Picture {
        Picture::Strip { stacks: false }
    }

    fn summary(&self) -> String {
        "Slide one coin left, neither onto nor over another; squares count from 0.".into()
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        strip(position, 0)
    }
}

struct Gaps;

impl Strategy for Gaps {
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok(gaps(&sorted(position)).fold(0, |sum, gap| sum ^ gap))
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit) -> Result<bool> {
        let coins = sorted(position);
        let change = (self.value(&coins)? ^ target) as i128;
        for (at, &square) in position.iter().enumerate() {
            let rank = coins.partition_point(|&coin| coin < square);
            // The right coin of a pair narrows its gap, and the left coin widens it.
            let is_right = (coins.len() - rank) % 2 == 1;
            let gap = room(&coins, if is_right { rank } else { rank + 1 });
            let slide = if is_right { gap - (gap ^ change) } else { (gap ^ change) - gap };
            if (1..=room(&coins, rank)).contains(&slide) {
                visit(at..at + 1, &[square - slide])?;
            }
        }
        Ok(true)
    }

    fn completion(&self, others: &[i128]) -> Completion {
        let Some((last, rest)) = others.split_last() else { return Completion::AtMost(Some(0)) };
        Completion::AtMost(Some(last + 1 + gaps(rest).fold(0, |sum, gap| sum ^ gap) as i128))
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let mut gaps: Vec<u128> = gaps(&sorted(position)).collect();
        gaps.reverse();
        Ok(vec![format!(
            "Pair the coins from the right; one that is left over pairs with the edge. The empty \
             squares within a pair are a Nim heap, since a gap that is widened can be closed \
             again. The nim-sum of the gaps is {}.",
            nim_sum(&gaps)
        )])
    }
}
