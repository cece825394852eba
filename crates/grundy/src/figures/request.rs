//! What `plot` is asked.

use std::path::PathBuf;

use grundy_core::argument;
use grundy_plot::{FigureKind, FigureOptions, Input, PlotSettings};
use serde::{Deserialize, Serialize};

use crate::request::first_given;
use crate::{Error, Result, Rows};

/// What [`plot`](crate::plot) draws. The fields from `at` on are for the kinds that have a use for them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlotRequest {
    /// The name of a [`FigureKind`], such as `sequence`.
    pub kind: String,
    /// A game, a family, or the path of a stored table.
    pub source: String,
    /// A table in memory, to draw in place of `source`.
    #[serde(skip)]
    pub rows: Option<Rows>,
    /// Where to write the figure: `.svg`, `.pdf`, `.png` or `.tikz`. `wrap` also writes its rows as
    /// a table, such as `.tex`, `.md` or `.csv`.
    #[serde(serialize_with = "crate::request::lossy_path")]
    pub out: Option<PathBuf>,
    /// The figure's look.
    pub options: FigureOptions,
    /// A line of positions, such as `"(5, n)"`, whose n stands for the heap, or a grid's plane, such
    /// as `"(x, y, 1)"`. It may use the variables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// The last heap.
    pub to: Option<u64>,
    /// The first heap.
    pub from: Option<u64>,
    /// A template's variables, each as `name=range`.
    #[serde(rename = "let")]
    pub lets: Vec<String>,
    /// A condition on the variables, or on the rows of a stored table.
    #[serde(rename = "where")]
    pub filter: Option<String>,
    /// Derived columns, each as `name=expression`.
    pub with: Vec<String>,
    /// The most heaps in a search for a period.
    pub limit: Option<u64>,
    /// In a loopy game, the largest number that is looked at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<u64>,
    /// The player who moves last loses.
    pub misere: bool,
    /// Shows only the P-positions.
    pub p_positions: bool,
    /// The heaps in a row of `wrap`.
    pub width: Option<u64>,
    /// The longest candidate of `periodicity`.
    pub periods: Option<u64>,
    /// The side of a `grid`.
    pub size: Option<u64>,
    /// The number of heaps, for the `grid` of a table of P-positions.
    pub heaps: Option<u64>,
    /// The largest heap of that table.
    pub max: Option<u64>,
    /// The numbers of a `position`, or of the start of a `graph`, such as `"1 4 4 5"`.
    pub position: Option<String>,
    /// A Nimble position gives the coins on each square.
    pub counts: bool,
    /// How a `position` is laid out: the name of a [`BoardStyle`](crate::BoardStyle).
    pub board: Option<String>,
    /// A `position` or a `graph` without its answer, for a worksheet.
    pub blank: bool,
    /// The size in points of the matplotlib Axes that the figure is for.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<(f64, f64)>,
    /// A position of a game that has no notation, in place of `source` and `position`.
    #[serde(skip)]
    pub start: Option<crate::Position>,
}

impl PlotRequest {
    /// A figure of `kind` from a game, a family or a stored table.
    pub fn new(kind: impl Into<String>, source: impl Into<String>) -> Self {
        Self { kind: kind.into(), source: source.into(), ..Self::default() }
    }

    /// Fails if a field that says what to compute is set, though `what` has no use for it.
    pub(super) fn takes(&self, what: &str, fields: &[&str]) -> Result<()> {
        if let Some(numbers) = self.position.as_ref().filter(|_| !fields.contains(&"position")) {
            let kinds = FigureKind::listed(|kind| !matches!(kind.input, Input::Table(..)));
            return Err(Error::input(format!(
                "'{numbers:.40}' follows the game, but only {kinds} take numbers there"
            )));
        }
        let all =
            "at to from let where with limit bound misere size heaps max counts board".split(' ');
        let is_taken = |key| fields.contains(&if key == "bound" { "misere" } else { key });
        let others = Vec::from_iter(all.filter(|key| !is_taken(*key))).join(" ");
        let Some(field) = first_given(self, &others) else { return Ok(()) };
        Err(Error::input(format!("{} has no meaning for {what}", argument(field))))
    }

    /// The look of the figure, with the fields that only some kinds use.
    pub(super) fn resolve(&self, kind: FigureKind) -> Result<PlotSettings> {
        let Self { width, periods, p_positions, blank, .. } = *self;
        let look = PlotSettings::new(&self.options)?;
        let look = match self.area {
            Some(area) => look.for_area(area),
            None => look,
        };
        let settings = PlotSettings { width, periods, p_positions, blank, ..look };
        kind.check_arguments(&settings)?;
        Ok(settings)
    }
}
