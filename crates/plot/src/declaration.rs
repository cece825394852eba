//! What a kind of figure says of itself. The help, the checks and their messages follow from it.

use grundy_core::{Error, Result, argument, setting};

use crate::graph::GraphNode;
use crate::position::SolvedPosition;
use crate::{Drawing, FigureKind, FigureTable, PlotSettings};

pub struct Declaration {
    /// Its line in the help.
    pub summary: &'static str,
    /// Which it takes of `y`, `color`, `width`, `periods`, `p_positions`, `blank`, `xlim`, `ylim`,
    /// `curve`, `flip_y`, and a log `xscale` or `yscale`.
    pub takes: &'static [&'static str],
    pub input: Input,
}

pub type FromTable = fn(FigureTable, &PlotSettings) -> Result<Drawing>;

/// What a kind draws, and how.
#[derive(Clone, Copy)]
pub enum Input {
    /// A stored table, or else the first of these that suits the request, or else the last.
    Table(&'static [Computed], FromTable),
    Position(fn(&SolvedPosition, &PlotSettings) -> Result<Drawing>),
    /// A title, and the positions that play can reach.
    Graph(fn(&str, &[GraphNode], &PlotSettings) -> Result<Drawing>),
}

/// A table that is computed for a figure.
#[derive(Clone, Copy)]
pub enum Computed {
    /// One game's values. A figure that marks `exceptions` needs one whole period, in view or not.
    Values {
        heaps: UsualHeaps,
        exceptions: bool,
    },
    FamilyValues,
    Sweep,
    /// A grid of values, or a table of P-positions.
    Positions,
    /// One game's misère quotient.
    Quotient,
}

/// Enough heaps to show a preperiod and a period or, without them, that there is none in sight.
/// The number is how many heaps of the game are quick to compute.
pub type UsualHeaps = fn(Option<(u64, u64)>, u64, &PlotSettings) -> u64;

impl Declaration {
    /// What it can draw besides a stored table, by name.
    pub fn sources(&self) -> Vec<&'static str> {
        let name = |table: &Computed| match table {
            Computed::Values { .. } => "values",
            Computed::FamilyValues => "family",
            Computed::Sweep => "sweep",
            Computed::Positions => "positions",
            Computed::Quotient => "quotient",
        };
        match self.input {
            Input::Table(tables, _) => tables.iter().map(name).collect(),
            Input::Position(_) => vec!["position"],
            Input::Graph(_) => vec!["graph"],
        }
    }
}

impl FigureKind {
    /// The first of `names` that is given, though the kind does not take it.
    fn misplaced<'a>(self, names: &[&'a str], settings: &PlotSettings) -> Option<&'a str> {
        let takes = self.declaration().takes;
        names.iter().copied().find(|name| !takes.contains(name) && settings.is_given(name))
    }

    /// Fails if an argument is given that belongs to other kinds.
    #[doc(hidden)]
    pub fn check_arguments(self, settings: &PlotSettings) -> Result<()> {
        let names = ["width", "periods", "p_positions", "blank", "xlim", "ylim", "curve", "flip_y"];
        let Some(name) = self.misplaced(&names, settings) else { return settings.check() };
        let kinds = Self::listed(|kind| kind.takes.contains(&name));
        let hint = (name == "width").then(|| format!("; {} sets the size", argument("figsize")));
        Err(Error::input(format!("{} is for {kinds}{}", argument(name), hint.unwrap_or_default())))
    }

    /// Draws a table. Fails if a column or a scale is chosen that the figure would not show.
    #[doc(hidden)]
    pub fn draw(self, table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
        settings.check()?;
        let names = ["color", "y", "xlim", "ylim", "curve", "flip_y", "xscale", "yscale"];
        let unused = match (self.misplaced(&names, settings), self.declaration().input) {
            (None, Input::Table(_, draw)) => return draw(table, settings),
            (None, _) => {
                return Err(Error::input(format!("{} does not draw a table", self.name())));
            }
            (Some(name @ ("xscale" | "yscale")), _) => setting(name, "log").to_string(),
            (Some(name), _) => argument(name).to_string(),
        };
        Err(Error::input(format!("{unused} has no meaning for {}", self.name())))
    }
}
