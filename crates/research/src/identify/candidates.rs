//! The games that `identify` searches.

use std::collections::HashSet;

use grundy_core::heap::{Code, InfiniteSet};
use grundy_core::{Game, HeapGame, Result};

/// Every subtraction set with moves up to this is searched.
const ANY_SET: u32 = 16;
/// So is every set of at most three moves up to this.
const SMALL_SET: u32 = 40;
/// And every all-but set that bars nothing above this.
const ALL_BUT: u32 = 8;
/// The places of a code after its point.
const PLACES: u32 = 3;

/// The search, in words.
pub(super) fn scope() -> String {
    format!(
        "the named games and rules, subtraction sets within 1..{ANY_SET} (1..{SMALL_SET} for up to three \
         moves, and any from heap 0 or 1), all-but sets within 1..{ALL_BUT}, and codes of up to three digits"
    )
}

pub(super) struct Candidate {
    pub game: Game,
    pub name: Option<&'static str>,
    /// The largest move that sets the game apart from a simpler candidate; 0 if there is none.
    pub reach: u64,
}

/// Gives the heap at which a game is first seen to fail, if it is. The game has the same values as
/// the one before it below the heap that comes with it.
pub(super) type Screen<'a> = dyn FnMut(&Game, usize) -> Result<Option<usize>> + 'a;

/// A member of a set, or a bit of a code. It changes no value below the heap `take + parts`.
#[derive(Clone, Copy)]
struct Ingredient {
    take: u32,
    parts: u32,
}

impl Ingredient {
    fn first_heap(self) -> usize {
        (self.take + self.parts) as usize
    }
}

/// The games that some choices make. Once one fails, a choice for later heaps cannot mend it, so
/// nearly all are never made.
struct CandidateFamily<'a> {
    /// `None` if the family has neither this game nor any with later choices too.
    game: fn(&[Ingredient]) -> Option<HeapGame>,
    screen: &'a mut Screen<'a>,
    passed: Vec<HeapGame>,
}

impl CandidateFamily<'_> {
    /// Screens the game of the `chosen`, and those with some of the `later` choices too.
    fn grow(&mut self, chosen: &mut Vec<Ingredient>, later: &[Ingredient]) -> Result<()> {
        let Some(game) = (self.game)(chosen) else { return Ok(()) };
        let game = Game::from(game);
        let failure = (self.screen)(&game, chosen.last().map_or(0, |last| last.first_heap()))?;
        self.passed.extend(game.heap_game().filter(|_| failure.is_none()).cloned());
        let in_time = |choice: &Ingredient| failure.is_none_or(|heap| choice.first_heap() <= heap);
        // The latest first, so that the screen still has the values that the others share.
        for at in (0..later.partition_point(in_time)).rev() {
            chosen.push(later[at]);
            self.grow(chosen, &later[at + 1..])?;
            chosen.pop();
        }
        Ok(())
    }
}

fn takes(chosen: &[Ingredient]) -> Vec<u32> {
    chosen.iter().map(|choice| choice.take).collect()
}

fn subtraction(chosen: &[Ingredient]) -> Option<HeapGame> {
    let is_searched = chosen.len() <= 3 || chosen[chosen.len() - 1].take <= ANY_SET;
    is_searched.then(|| HeapGame::Subtraction(takes(chosen)))
}

fn code(chosen: &[Ingredient]) -> Option<HeapGame> {
    let mut digits = vec![0; 1 + PLACES as usize];
    chosen.iter().for_each(|choice| digits[choice.take as usize] |= 1 << choice.parts);
    Some(HeapGame::Code(Code::new(digits, Vec::new())))
}

/// Each game once, unless it fails the `screen` or its reach is `beyond` or more: those with names
/// first, then the simplest, and hexadecimal codes last.
pub(super) fn all(
    named: Vec<(&'static str, Game)>,
    beyond: u64,
    screen: &mut Screen,
) -> Result<Vec<Candidate>> {
    use InfiniteSet::{Cubes, Factorials, Fibonacci, Powers, Primes, Squares};
    let named = named.into_iter().filter(|(_, game)| game.is_on_heaps() && !game.is_loopy());
    let mut all =
        Vec::from_iter(named.map(|(name, game)| Candidate { game, name: Some(name), reach: 0 }));
    let codes = all.iter().filter(|known| known.game.rule().is_none());
    let named: HashSet<&HeapGame> = codes.filter_map(|known| known.game.heap_game()).collect();

    let members = |most| Vec::from_iter((1..=most).map(|take| Ingredient { take, parts: 0 }));
    let bits = (1..=PLACES).flat_map(|take| (0..4).map(move |parts| Ingredient { take, parts }));
    let bits = Vec::from_iter(bits.chain([Ingredient { take: 0, parts: 2 }]));
    let infinite = [Squares, Cubes, Primes, Fibonacci, Factorials, Powers(2), Powers(3)];
    let (screen, passed) = (&mut |game: &Game, heap| screen(game, heap), Vec::new());
    let mut family = CandidateFamily { game: subtraction, screen, passed };
    for (game, mut choices) in [
        (family.game, members(SMALL_SET)),
        (|chosen| Some(HeapGame::AllBut(takes(chosen))), members(ALL_BUT)),
        (code, bits),
    ] {
        choices.retain(|choice| u64::from(choice.take) < beyond);
        choices.sort_by_key(|choice| choice.first_heap());
        family.game = game;
        family.grow(&mut Vec::new(), &choices)?;
    }

    let games = family.passed.into_iter().chain(infinite.map(HeapGame::Infinite));
    let ranked = games.filter(|game| !named.contains(game)).filter_map(|game| {
        let of_set = |set: &[u32], kind| {
            Some((false, set.len(), *set.last()?, kind, Vec::from_iter(set.iter().rev().copied())))
        };
        let rank = match &game {
            HeapGame::Subtraction(set) => of_set(set, 0)?,
            HeapGame::AllBut(set) => of_set(set, 1)?,
            HeapGame::Code(code) => {
                let (places, digits) = (code.digits().len() - 1, code.digits().iter());
                let digits = digits.map(|&digit| digit.into()).collect();
                (code.most_parts() > 2, places, places as u32, 2, digits)
            }
            // An infinite set ranks as simpler than three moves, but not than two.
            _ => (false, 3, 0, 0, Vec::new()),
        };
        Some((rank, game))
    });
    let mut ranked = Vec::from_iter(ranked);
    ranked.sort_by(|a, b| a.0.cmp(&b.0));
    all.extend(ranked.into_iter().map(|((_, _, reach, ..), game)| Candidate {
        game: game.into(),
        name: None,
        reach: reach.into(),
    }));
    Ok(all)
}
