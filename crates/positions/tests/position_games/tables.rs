//! Tables, counts and grids against plain search.

use grundy_core::game::Game;
use grundy_core::sequence::Play;
use grundy_core::table::{Cell, drain};
use grundy_positions::catalogue::game;
use grundy_positions::grid::Grid;
use grundy_positions::listing::{Contents, Listing};
use grundy_positions::table::{Bounds, Table};

use crate::plain::*;

/// The integer cells of each row.
pub fn rows(game: &Game, bounds: Bounds, play: Play, all: bool) -> Vec<Vec<i128>> {
    let mut rows = Vec::new();
    let contents = Contents { all, moves: false, conjecture: None };
    let listing = Listing::new(game, bounds, play, contents, allowance()).unwrap();
    let mut sink = |batch: grundy_core::table::Batch| {
        rows.extend((0..batch.rows()).map(|row| {
            let cells = batch.columns.iter().map(|column| column.cell(row));
            let number = |cell| if let Cell::Int(n) = cell { Some(i128::from(n)) } else { None };
            cells.filter_map(number).collect::<Vec<_>>()
        }));
        Ok(())
    };
    drain(listing.batches(), &mut sink).unwrap();
    rows
}

pub fn count(name: &str, heaps: usize, min: i128, max: i128, play: Play) -> u128 {
    let game = game(name).unwrap();
    let bounds = Bounds::new(game.shape(), Some(heaps), min, max).unwrap();
    counted(&game, bounds, play, false)
}

pub fn counted(game: &Game, bounds: Bounds, play: Play, all: bool) -> u128 {
    Table::exact_count(game, bounds, play, all, allowance()).unwrap().try_into().unwrap()
}

#[test]
fn tables_and_counts_agree_with_plain_search() {
    for (name, most, max) in GAMES {
        let game = game(name).unwrap();
        let least = if game.shape().least < 0 { -max } else { 0 };
        for play in PLAYS {
            let mut plain = Plain::new(std::slice::from_ref(&game), play);
            for heaps in game.shape().coordinates.unwrap_or(1)..=most {
                for (min, max) in [(least, max), (1, max - 1), (2, 3), (0, 0), (0, 1), (1, 1)] {
                    let bounds = Bounds::new(game.shape(), Some(heaps), min, max).unwrap();
                    let case = format!("{name} {play:?} {bounds:?}");
                    let valued = |heaps: Vec<i128>| {
                        let value = plain.value(std::slice::from_ref(&heaps));
                        [heaps, vec![value.into()]].concat()
                    };
                    let all: Vec<_> =
                        positions(&game, heaps, min, max).into_iter().map(valued).collect();
                    let zeros = all.iter().filter(|row| row[heaps] == 0).map(|row| &row[..heaps]);
                    let zeros: Vec<_> = zeros.collect();
                    assert_eq!(rows(&game, bounds.clone(), play, true), all, "{case}");
                    assert_eq!(rows(&game, bounds.clone(), play, false), zeros, "{case}");
                    assert_eq!(count(name, heaps, min, max, play), zeros.len() as u128, "{case}");
                    assert_eq!(counted(&game, bounds, play, true), all.len() as u128, "{case}");
                }
            }
        }
    }
}

#[test]
fn a_table_of_many_stretches_is_the_same_on_any_threads() {
    for (name, heaps, max) in [("nim", 3, 900), ("sub:squares", 3, 200), ("staircase", 4, 25)] {
        let game = game(name).unwrap();
        let bounds = Bounds::new(game.shape(), Some(heaps), 0, max).unwrap();
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| rows(&game, bounds.clone(), Play::Normal, false))
        });
        assert!(one == three && one.is_sorted_by(|a, b| a < b), "{name}");
        assert_eq!(one.len() as u128, count(name, heaps, 0, max, Play::Normal), "{name}");
    }
}

#[test]
fn wide_ranges_are_counted_by_formula() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        // Moore's Nim_1 is Nim, but is counted from its histogram.
        let (heaps, min) = (random.usize(1..9), random.i128(0..300));
        let max = min + random.i128(0..300);
        let [nim, moore] =
            ["nim", "moore:1"].map(|name| count(name, heaps, min, max, Play::Normal));
        assert_eq!(nim, moore, "{heaps} heaps from {min} to {max}");
    }
    // Triples of distinct positive heaps below n = 2^64, and the n triples (0, a, a).
    let n = 1u128 << 64;
    assert_eq!(count("nim", 3, 0, n as i128 - 1, Play::Normal), (n - 1) * (n - 2) / 6 + n);
    let class = 10u128.pow(18) / 4;
    assert_eq!(
        count("sub:1..3", 2, 1, 10i128.pow(18), Play::Normal),
        4 * (class * (class + 1) / 2)
    );
    assert_eq!(count("sub:1..3", 1, 1, 10i128.pow(18), Play::Misere), class);
}

#[test]
fn grids_agree_with_plain_search() {
    // Wythoff's values must pass 64, to fill a word of their bitsets.
    let wide = [("wythoff", 2, 110), ("wythoff:3", 2, 70), ("wythoff:99", 2, 14)];
    for (name, _, max) in GAMES.into_iter().chain(wide) {
        let game = game(name).unwrap();
        for play in PLAYS {
            let mut plain = Plain::new(std::slice::from_ref(&game), play);
            let grid = Grid::new(&game, max as u64 + 1, None, play, allowance()).unwrap();
            for cell in lists(2, 0, max) {
                let value =
                    game.shape().check(&cell).ok().map(|()| plain.value(&[normal(&game, &cell)]));
                assert_eq!(
                    grid.get(cell[0] as u64, cell[1] as u64).unwrap(),
                    value,
                    "{name} {cell:?}"
                );
            }
        }
    }
}
