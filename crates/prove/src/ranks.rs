//! The proof that play ends: a list of ranks, read lexicographically, that every move lowers.

use grundy_core::expr::{Binary, Relation};

use crate::automaton::{Automaton, Track};
use crate::logic::{LinearForm, Logic, Term};
use crate::stop::{Step, open};
use crate::tracks;

/// Up to so many coordinates, all weights up to this are tried.
const MOST_WEIGHTED: usize = 3;
const HEAVIEST: usize = 4;

/// A number of a position that is never negative.
#[derive(Clone)]
pub enum Rank {
    /// The sum of the coordinates, each times its weight.
    Sum(Vec<i128>),
    Largest,
}

impl Rank {
    fn of(&self, position: &[Track], logic: &Logic) -> Step<Term> {
        match self {
            Self::Sum(weights) => {
                let terms = position.iter().copied().zip(weights.clone());
                Ok(logic.term(LinearForm {
                    terms: terms.filter(|term| term.1 != 0).collect(),
                    constant: 0,
                }))
            }
            Self::Largest => position.iter().try_fold(logic.term(0), |most, &track| {
                logic.operate(Binary::Max, &most, &logic.term(LinearForm::of(track)))
            }),
        }
    }

    /// A number that orders the positions below `side` as some ranks do, unless they are very many.
    pub fn key(ranks: &[Self], position: &[i128], side: i128) -> u64 {
        ranks.iter().fold(0u64, |key, rank| {
            let (own, bound) = match rank {
                Self::Sum(weights) => (
                    weights.iter().zip(position).map(|(weight, own)| weight * own).sum(),
                    side * weights.iter().sum::<i128>(),
                ),
                Self::Largest => (position.iter().copied().fold(0, i128::max), side),
            };
            key.wrapping_mul(bound as u64).wrapping_add(own as u64)
        })
    }

    fn candidates(width: usize) -> Vec<Self> {
        let weighted = |weight: &dyn Fn(usize) -> usize| {
            Self::Sum((0..width).map(|place| weight(place) as i128).collect())
        };
        let mut all = vec![weighted(&|_| 1)];
        all.extend((0..width).map(|only| weighted(&|place| (place == only).into())));
        all.push(Self::Largest);
        let codes =
            if (2..=MOST_WEIGHTED).contains(&width) { HEAVIEST.pow(width as u32) } else { 0 };
        all.extend(
            (1..codes)
                .map(|code| weighted(&|place| 1 + code / HEAVIEST.pow(place as u32) % HEAVIEST)),
        );
        all
    }
}

/// The ranks for these `moves`: each a relation, with the tracks of one part that it leaves.
pub fn ranks(
    mut moves: Vec<(Automaton, &[Track])>,
    width: usize,
    logic: &Logic,
) -> Step<Vec<Rank>> {
    let (position, candidates, mut found) =
        (tracks::coordinates(width, 0), Rank::candidates(width), Vec::new());
    // The moves that keep a rank as it is, if none raises it and some lower it.
    let level = |rank: &Rank, moves: &[(Automaton, &'_ [Track])]| -> Step<Option<Vec<Automaton>>> {
        let (before, mut kept, mut falls) = (rank.of(&position, logic)?, Vec::new(), false);
        for (relation, part) in moves {
            let after = rank.of(part, logic)?;
            let own = logic.and(relation, &logic.relate(&after, Relation::AtLeast, &before)?)?;
            if !own.is_empty()
                && own.meets(&logic.relate(&after, Relation::Greater, &before)?, logic.meter)?
            {
                return Ok(None);
            }
            falls |= own.is_empty() || !logic.and_not(relation, &own)?.is_empty();
            kept.push(own);
        }
        Ok(falls.then_some(kept))
    };
    while !moves.is_empty() {
        let mut tried = candidates
            .iter()
            .filter_map(|rank| level(rank, &moves).map(|kept| Some((rank, kept?))).transpose());
        let Some((rank, kept)) = tried.next().transpose()? else {
            return open(
                "play is not shown to end: no weighted sum of the numbers, nor the largest, falls with every move",
            );
        };
        moves = kept.into_iter().zip(moves).map(|(kept, (_, part))| (kept, part)).collect();
        moves.retain(|(kept, _)| !kept.is_empty());
        found.push(rank.clone());
    }
    Ok(found)
}

/// A position of `set` that is least by these ranks, and then in lexicographic order.
pub fn least(
    set: &Automaton,
    ranks: &[Rank],
    width: usize,
    logic: &Logic,
) -> Step<Option<Vec<i128>>> {
    let position = tracks::coordinates(width, 0);
    let (mut set, mut numbers) = (logic.valid(set.clone(), &position)?, Vec::new());
    for rank in ranks.iter().filter(|_| width > 1) {
        let own = logic.term(LinearForm::of(tracks::LOOPS));
        let is_rank = logic.relate(&own, Relation::Equal, &rank.of(&position, logic)?)?;
        let Some((lowest, _)) = logic.least(&logic.and(&set, &is_rank)?, tracks::LOOPS)? else {
            return Ok(None);
        };
        set = logic.hide(&lowest, tracks::LOOPS)?;
    }
    for track in position {
        let Some((lowest, number)) = logic.least(&set, track)? else { return Ok(None) };
        set = lowest;
        numbers.push(number);
    }
    Ok(Some(numbers))
}

/// The same by the sum of its numbers, whatever value it has in `set`.
pub fn least_by_sum(set: &Automaton, width: usize, logic: &Logic) -> Step<Option<Vec<i128>>> {
    let positions = logic.hide(set, tracks::VALUE)?;
    least(&positions, &[Rank::Sum(vec![1; width])], width, logic)
}
