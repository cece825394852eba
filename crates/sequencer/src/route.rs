//! Which route serves which structure. This is the one place that decides it.

use grundy_core::game::Structure;
use grundy_core::sequence::Play;
use grundy_core::{Game, HeapGame};
use grundy_heaps::Route;

use crate::{definition, line, loopy};

/// The route to the values of `game`. It asks for the moves of no heap from `end` on.
pub fn route(game: &Game, play: Play, end: u64) -> Route<'_> {
    match game.structure() {
        _ if game.is_loopy() => loopy::route(game, play, None),
        Structure::Heaps(heaps) => of_heap_game(game, heaps, play),
        Structure::Rule(rule) if let Some(heaps) = rule.heap_game() => {
            of_heap_game(game, heaps, play)
        }
        Structure::Rule(rule) if let Some(table) = rule.heap_table() => {
            Route::of_table(game, table, play)
        }
        Structure::Rule(rule) if rule.heap_kernel(play).is_some() => {
            definition::with_kernel(game, rule, play)
        }
        Structure::Rule(rule) => Route { rule: Some(rule), ..definition::route(game, play, end) },
        Structure::Line(line) if let Some(table) = line.move_table() => {
            Route::of_table(game, table, play)
        }
        Structure::Line(line) if line.row_values(play).is_some() => line::of_row(game, line, play),
        Structure::Line(line) => line::of_positions(game, line, play),
        Structure::Unknown
        | Structure::Remembered
        | Structure::Nim(_)
        | Structure::Solved
        | Structure::Graphs(_) => definition::route(game, play, end),
    }
}

fn of_heap_game<'a>(game: &'a Game, heaps: &'a HeapGame, play: Play) -> Route<'a> {
    if play == Play::Misere && heaps.most_parts() > 1 {
        return Route { heap_game: Some(heaps), ..definition::of_sums(game) };
    }
    Route::of_heap_game(game, heaps, play)
}
