//! Positions of impartial games: who wins, by which moves, why, and all the P-positions.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

pub mod games;
pub mod rules;
pub mod search;
pub mod searched;

pub use searched::misere_values;

/// Whether `name` is the notation of a game that is not played heap by heap, such as `wythoff`.
pub fn is_position_game(name: &str) -> bool {
    let name = name.split(':').next().unwrap_or(name).trim().to_lowercase();
    "halve-and-flip negabinary-nim wythoff euclid vector fibonacci-nim moore staircase \
     silver-dollar welter chomp"
        .split_whitespace()
        .any(|known| known == name)
}
