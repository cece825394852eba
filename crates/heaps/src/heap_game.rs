//! Which kernel serves which subtraction set or code.

use grundy_core::heap::InfiniteSet;
use grundy_core::sequence::Play;
use grundy_core::{Game, HeapGame};

use crate::all_but::AllBut;
use crate::codes::moves::is_two_way;
use crate::codes::planner::Planner;
use crate::codes::sets::SplitSets;
use crate::infinite::{EveryMove, Primes};
use crate::long::may_forget;
use crate::route::Route;
use crate::subtraction;

impl<'a> Route<'a> {
    /// The route of a `game` with the moves of `heaps`, which in misère play must not split.
    pub fn of_heap_game(game: &'a Game, heaps: &'a HeapGame, play: Play) -> Self {
        let unequal = heaps.splits_unequally();
        let (limit, extra_heaps, computed) = match heaps {
            // A closed form needs only a few values.
            HeapGame::Named(named) if !is_two_way(&named.code) => (10_000, 0, 1_000_000),
            _ if heaps.most_parts() == 3 => (10_000, 512, 0),
            _ => (100_000, 4096, 10_000_000),
        };
        let route = match heaps {
            HeapGame::Subtraction(moves) => {
                return Self { heap_game: Some(heaps), ..subtraction::route(game, moves, play) };
            }
            HeapGame::AllBut(barred) => {
                Self::new(game, play, move |_| Ok(Box::new(AllBut::new(barred, play))))
            }
            HeapGame::Infinite(InfiniteSet::Primes) => {
                Self::new(game, play, move |_| Ok(Box::new(Primes::new(play))))
            }
            HeapGame::Infinite(set) => {
                Self::new(game, play, move |_| Ok(Box::new(EveryMove::new(*set, play))))
            }
            HeapGame::Code(_) | HeapGame::Named(_) => Self::new(game, play, move |job| {
                let code = heaps.code().expect("it is a code").clone();
                Ok(match is_two_way(&code) {
                    true => Box::new(Planner::new(code, unequal, job, may_forget(job))),
                    false => Box::new(SplitSets::new(code, unequal, play)),
                })
            }),
        };
        Self { heap_game: Some(heaps), limit, extra_heaps, computed, ..route }
    }
}
