//! What a check is asked, and what it is handed.

use std::path::PathBuf;

use grundy_core::bounds::Bounds;
use grundy_core::family::Function;
use grundy_core::game::{Need, Shape};
use grundy_core::period::Period;
use grundy_core::sequence::Play;
use grundy_core::{Control, Game, Result};
use grundy_tables::GridOrder;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The options that the oracle usually looks at for one game: some tens of seconds.
pub const BUDGET: f64 = 6e9;

/// The arguments of `verify`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VerifyRequest {
    /// A table of `values`, `period`, `quotient`, `sweep`, `table` or `grid`, or a folder of shards.
    pub file: PathBuf,
    /// Checks only this many rows, spread over the table; always the same ones.
    pub sample: Option<u64>,
    /// The game, for a table that has neither Grundy's metadata nor a `game` column.
    pub game: Option<String>,
    /// The line of positions, for a table that has neither that metadata nor an `at` column.
    pub at: Option<String>,
    /// Whether a table without that metadata is of misère play.
    pub misere: bool,
    /// The limit of the search that left rows unproved, or the bound that left those of a loopy game
    /// empty, if the table does not give it.
    pub limit: Option<u64>,
    /// The terms of a b-file or a list are P-positions.
    pub p_positions: bool,
    /// They are Grundy values. With neither, the reading that more rows bear out is assumed.
    pub values: bool,
    /// By antidiagonals, the terms of a b-file or a list are those of a grid.
    pub order: GridOrder,
    /// The options that the oracle may look at for one game, if not 6·10⁹.
    pub budget: Option<u64>,
    /// The caller goes by `is_confirmed`, so a table of which no row could be
    /// checked is an answer, and no error. It is the default.
    pub strict: bool,
}

impl Default for VerifyRequest {
    fn default() -> Self {
        Self::new("")
    }
}

impl VerifyRequest {
    #[doc(hidden)]
    pub const DEFAULT_BUDGET: f64 = BUDGET;

    /// Checks every row of a table.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            sample: None,
            game: None,
            at: None,
            misere: false,
            limit: None,
            p_positions: false,
            values: false,
            order: GridOrder::Rows,
            budget: None,
            strict: true,
        }
    }
}

/// One check of a table.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub request: &'a VerifyRequest,
    pub read: &'a Readers,
    pub suggest: &'a Suggester,
    pub control: &'a Control,
}

/// The games of a sum with their numbers, for the values of a family's variables.
pub type PartsOf = Box<dyn Fn(&[i64]) -> Result<Vec<(Game, Vec<i128>)>> + Send + Sync>;

/// How the text in a table is read. None of it opens a file.
#[allow(clippy::type_complexity, reason = "each is the signature of a function")]
pub struct Readers {
    /// A game. The moves of a rule come from its plain evaluator.
    pub game: fn(&str) -> Result<Game>,
    /// That game as a sequence: on heaps, or along a line with these variables and values.
    pub sequence: fn(Game, Option<&str>, &[&str], &[i64]) -> Result<Game>,
    /// The games of a template in these variables.
    pub template: fn(&str, &[&str]) -> Result<Function>,
    /// The name of a family's member, for clauses such as `a=3`.
    pub member: fn(&str, &[String]) -> Result<String>,
    /// The words of a position of `solve`, in these variables.
    pub position: fn(&[String], &[&str]) -> Result<PartsOf>,
    /// A game on the graph of some graph6, its whole position, and the vertices and edges it has.
    pub on_graph: fn(&Game, &str) -> Result<(Game, Vec<i128>, [u64; 2])>,
    /// The numbers of one game's position.
    pub numbers: fn(&str) -> Result<Vec<i128>>,
    /// The positions that a stored request of `table` covers.
    pub bounds: fn(&Value, Shape) -> Result<Bounds>,
}

/// All that the engines are asked. A period or a quotient counts only once the oracle has proved it.
#[allow(clippy::type_complexity, reason = "each is the signature of a function")]
pub struct Suggester {
    /// The period of the values or the outcomes, sought among so many heaps.
    pub period: fn(&Game, Play, Need, Option<u64>, &Control) -> Result<Option<Period>>,
    /// The answer of `quotient` up to a heap and with at least this budget, as it is stored.
    pub quotient: fn(&Game, Option<u64>, u64, &Control) -> Result<Value>,
    /// The heaps that the engines search, unless a request says otherwise.
    pub limit: fn(&Game, Play) -> u64,
}
