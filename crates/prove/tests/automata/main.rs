//! Numerations, automata and translated expressions, each against brute force on seeded random cases.

mod expressions;
mod numerations;
mod operations;

use fastrand::Rng;
use grundy_core::expr::Expr;
use grundy_prove::automaton::{Automaton, Track};
use grundy_prove::logic::{LinearForm, Logic, Translator};
use grundy_prove::{Numeration, Step};

const NAMES: [&str; 3] = ["x", "y", "z"];
const TRACKS: [Track; 3] = [0, 8, 16];

/// The seeds of a test's cases. `GRUNDY_TEST_ROUNDS` multiplies their number, for a longer hunt.
fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let rounds = std::env::var("GRUNDY_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..count * rounds).map(Rng::with_seed)
}

fn numerations() -> Vec<Numeration> {
    let all = [
        "base 2",
        "base 3",
        "base 4",
        "base 10",
        "fibonacci",
        "recurrence 2,1",
        "recurrence 2,2",
        "recurrence 4,-1",
        "recurrence 1,1,1",
        "recurrence 1,0,1",
    ];
    all.iter().map(|text| text.parse().unwrap()).collect()
}

/// One of the `choices` between bars, with each capital replaced by what `fill` makes of it.
fn pick(rng: &mut Rng, choices: &str, fill: &dyn Fn(&mut Rng, char) -> String) -> String {
    let choice = rng.choice(Vec::from_iter(choices.split('|'))).unwrap();
    choice.chars().map(|c| if c.is_ascii_uppercase() { fill(rng, c) } else { c.into() }).collect()
}

/// A condition in the names, and its automaton on all their tracks.
fn translated(text: &str, logic: &Logic) -> Step<(Expr, Automaton)> {
    let (expr, mut translator) = (Expr::parse(text, &NAMES).unwrap(), Translator::new(logic));
    TRACKS
        .iter()
        .enumerate()
        .for_each(|(slot, &track)| translator.bind(slot, LinearForm::of(track)));
    let set = logic.valid(translator.condition(&expr.tree)?, &TRACKS)?;
    assert!(set.is_padded() && set.tracks() == TRACKS, "{text}");
    Ok((expr, set))
}

fn cube(side: i128) -> impl Iterator<Item = [i128; 3]> {
    (0..side.pow(3)).map(move |cell| [cell / side / side, cell / side % side, cell % side])
}
