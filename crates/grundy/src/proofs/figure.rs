//! A theorem's automaton as a figure.

use grundy_core::text::{counted, shortened};
use grundy_plot::automaton::{ShownAutomaton, draw};
use grundy_plot::{PlotSettings, game_title, variable};
use grundy_prove::StoredAutomaton;

use super::{Described, ProofAnswer};
use crate::{Figure, FigureOptions, Result};

impl ProofAnswer {
    /// The automaton as a diagram or, if that could not be read, as a table of its transitions.
    pub fn figure(&self, options: &FigureOptions) -> Result<Figure> {
        draw(&self.shown()?, &PlotSettings::new(options)?).map(Figure)
    }

    pub(super) fn shown(&self) -> Result<ShownAutomaton> {
        let (theorem, subject) = self.theorem()?;
        let StoredAutomaton { states, accepting, transitions } =
            StoredAutomaton::of(&theorem.automaton)?;
        let given = subject.game.given_name();
        let mut title = given.map_or_else(|| game_title(&self.game), |name| shortened(name, 80));
        if self.names_heaps() {
            title += &format!(", {}", counted(self.heaps, "heap"));
        }
        title += if self.misere { ", misère: " } else { ": " };
        title += if self.of == Described::Grundy { "Grundy values" } else { "P-positions" };
        Ok(ShownAutomaton {
            title,
            reading: self.reading_with(&variable).unwrap_or_default(),
            tracks: self.tracks(),
            heaps: subject.heaps,
            radix: theorem.numeration.radix(),
            accepts: (0..states).map(|state| accepting.binary_search(&state).is_ok()).collect(),
            transitions,
        })
    }
}
