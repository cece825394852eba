//! Games on graphs and boards.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

mod copies;
mod engine;
pub mod game;
pub mod graph;
mod named;
mod notation;
mod played;
pub mod read;
pub mod shapes;
mod shared;
mod vertices;
mod words;

pub use engine::GraphSolver;
pub use game::GraphGame;
pub use graph::Graph;
pub use named::{GraphNaming, NamedGraph, column_name};
pub use played::Played;
pub use shared::SharedSolver;
