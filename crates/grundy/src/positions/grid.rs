//! The values of a game on two coordinates.

use std::fmt;

use grundy_core::sequence::Play;
use grundy_core::text::{grouped, shortened};
use grundy_positions::grid::Grid;
use serde::{Deserialize, Serialize};

use super::with_allowance;
use crate::delivery::Delivery;
use crate::threads::on_pool;
use crate::{Control, Output, Report, Result};

/// What [`grid`] is asked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GridRequest {
    /// The game's notation.
    pub game: String,
    /// Both coordinates are below this.
    pub size: u64,
    /// Whether to give misère Grundy values.
    pub misere: bool,
    /// The positions that a search may hold; ten million if `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
    /// The heaps among which a period is sought, as for [`period`](crate::period).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
    #[doc(hidden)]
    #[serde(rename = "own_rules", skip_deserializing)]
    #[serde(
        skip_serializing_if = "crate::game::has_notation",
        serialize_with = "crate::game::mark"
    )]
    pub own: Option<crate::Game>,
}

impl GridRequest {
    /// As [`GridRequest::new`], for a game that need have no notation.
    pub fn for_game(game: &crate::Game, size: u64) -> Self {
        Self { own: Some(game.clone()), ..Self::new(game.to_string(), size) }
    }

    /// The values in normal play.
    pub fn new(game: impl Into<String>, size: u64) -> Self {
        Self { game: game.into(), size, ..Self::default() }
    }
}

/// What [`grid`] made.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GridSummary {
    /// The game's canonical notation.
    pub game: String,
    /// Both coordinates are below this.
    pub size: u64,
    /// Whether the values are misère Grundy values.
    pub misere: bool,
}

impl fmt::Display for GridSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let misere = if self.misere { "misère " } else { "" };
        let (game, size) = (shortened(&self.game, 48), grouped(self.size));
        write!(f, "{game}: {misere}Grundy values for 0 ≤ x, y < {size}")
    }
}

/// Gives the columns `x`, `y` and `grundy` for 0 ≤ x, y < size, with x changing slowest. A pair
/// that is no position, such as a 0 in Euclid, has a null value.
pub fn grid(
    request: &GridRequest,
    output: Output,
    control: &Control,
) -> Result<Report<GridSummary>> {
    let game = super::game(&request.own, &request.game)?;
    let GridRequest { size, misere, budget, limit, .. } = *request;
    let request = GridRequest { game: game.to_string(), ..request.clone() };
    on_pool(control, || {
        with_allowance(budget, limit, control, |allowance| {
            let mut delivery = Delivery::open(output, &Grid::fields())?;
            delivery.name(game.given_name());
            let grid = Grid::new(&game, size, Play::new(misere), allowance)?;
            control.begin(size * size, "rows");
            for lines in grid.stretches() {
                control.check()?;
                match delivery.wants_rows() {
                    true => delivery.write(grid.batch(lines.clone())?)?,
                    false => delivery.skip((lines.end - lines.start) * size),
                }
                control.reach(lines.end * size);
            }
            let summary = GridSummary { game: request.game.clone(), size, misere };
            delivery.finish("grid", &request, summary, control)
        })
    })
}
