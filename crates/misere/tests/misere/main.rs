//! Quotients and genera, against published figures and against the search.

mod genus;
mod quotients;

use std::sync::LazyLock;

use grundy_core::game::{Moves, Ruleset};
use grundy_core::notation::heap_game;
use grundy_core::{Control, Game, Result};

static CONTROL: LazyLock<Control> = LazyLock::new(Control::new);

fn game(notation: &str) -> Game {
    heap_game(notation).unwrap().into()
}

/// Seeded codes of up to four places, some with three-way splits.
fn random_codes(count: usize) -> impl Iterator<Item = Game> {
    let mut random = fastrand::Rng::with_seed(77);
    (0..count).map(move |turn| {
        let base = if turn % 5 == 0 { 16 } else { 8 };
        let digits: String = (0..random.usize(1..=4)).map(|_| random.digit(base)).collect();
        game(&format!("{}.{digits}", if turn % 4 == 0 { 4 } else { 0 }))
    })
}

/// A game with no hint, from a heap's options.
struct Rule(fn(i128) -> Vec<Vec<i128>>);

impl Ruleset for Rule {
    fn name(&self) -> String {
        "rule".into()
    }

    fn moves(&self, heap: &[i128], moves: &mut Moves) -> Result<()> {
        self.0(heap[0]).iter().try_for_each(|option| moves.to(option))
    }
}

/// Kayles, as a rule.
fn pins(heap: i128) -> Vec<Vec<i128>> {
    let splits = |rest: i128| (0..=rest).map(move |left| vec![left, rest - left]);
    splits(heap - 1).chain(splits(heap - 2)).collect()
}
