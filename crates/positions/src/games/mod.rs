//! The games, one a file: each has its moves and any shortcut, which tests hold against the search.

pub mod chomp;
mod chomp_bars;
mod chomp_rows;
pub mod euclid;
pub mod fibonacci_nim;
pub mod halve_and_flip;
pub mod heap;
mod heap_words;
pub mod moore;
pub mod negabinary_nim;
pub mod nim;
pub mod nimble;
pub mod silver_dollar;
pub mod splits;
pub mod staircase;
mod tabulated;
pub mod tame;
pub mod vector;
pub mod welter;
pub mod wild;
pub mod wythoff;
mod wythoff_row;
