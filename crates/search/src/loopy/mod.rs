//! Games whose play may go round. Their positions are listed first, and then labelled backwards.

mod label;
mod labelling;
mod split;
mod values;

use std::hash::Hash;

use grundy_core::game::{BEYOND, MOVES_PER_POSITION, MoveSink};
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Result};
use hashbrown::DefaultHashBuilder;
use indexmap::IndexSet;
pub use label::Label;
pub use labelling::{Labelling, Wanted};
use split::OptionSums;
pub use split::SplitLabelling;

use crate::frontier::{Budget, Frontier, Searchable};

pub type Numbering<P> = IndexSet<P, DefaultHashBuilder>;
/// Gives a position's number, or [`BEYOND`] if it is new and not within the bound.
type Numberer<'a, P> = dyn FnMut(P, &mut dyn FnMut(&P) -> bool) -> u32 + 'a;

/// The positions that play can reach from some seeds, numbered as they were met, with their moves.
pub struct Explored<P> {
    positions: Numbering<P>,
    from: Vec<u32>,
    to: Vec<u32>,
}

impl<P> Default for Explored<P> {
    fn default() -> Self {
        Self { positions: IndexSet::default(), from: Vec::new(), to: Vec::new() }
    }
}

impl<P: Clone + Eq + Hash> Explored<P> {
    /// Adds a position to start from.
    pub fn seed(&mut self, position: Option<P>, budget: u64) -> Result<()> {
        self.positions.extend(position);
        if self.positions.len() as u64 <= budget {
            return Ok(());
        }
        let past = format!("the search is past its budget of {} positions", grouped(budget));
        Err(Error::limit(past).because(Cause::Budget))
    }

    /// Lists all that the positions so far lead to, but for those that are not `within` the bound.
    pub fn close<G: Searchable<Position = P>>(
        &mut self,
        graph: &G,
        mut within: impl FnMut(&P) -> bool,
        budget: u64,
        control: &Control,
    ) -> Result<()> {
        let (mut from, mut to) = (Vec::new(), Vec::new());
        self.walk(graph, budget, control, |own, option, number| {
            from.push(own as u32);
            to.push(number(option, &mut within));
        })?;
        (self.from, self.to) = (from, to);
        Ok(())
    }

    /// Lists and labels all the parts that the positions so far lead to, which must be parts
    /// themselves. `parts` are those of an option, and `size` must be at most `bound`.
    pub fn split<G: Searchable<Position = P>>(
        mut self,
        graph: &G,
        parts: impl Fn(&P) -> Vec<P>,
        (size, bound): (impl Fn(&P) -> u128, u128),
        budget: u64,
        control: &Control,
    ) -> Result<(Numbering<P>, SplitLabelling)> {
        let mut moves: Vec<OptionSums> = Vec::new();
        self.walk(graph, budget, control, |own, option, number| {
            moves.resize_with(own + 1, OptionSums::default);
            for part in parts(&option) {
                moves[own].parts.push(number(part, &mut |part| size(part) <= bound));
            }
            let end = moves[own].parts.len() as u32;
            moves[own].ends.push(end);
        })?;
        moves.resize_with(self.positions.len(), OptionSums::default);
        let mut order = Vec::from_iter(0..moves.len() as u32);
        order.sort_by_cached_key(|&part| size(&self.positions[part as usize]));
        Ok((self.positions, SplitLabelling::new(moves, order, control)?))
    }

    /// Visits each option of each position, with the way to number one, which lists it too.
    fn walk<G: Searchable<Position = P>>(
        &mut self,
        graph: &G,
        budget: u64,
        control: &Control,
        mut visit: impl FnMut(usize, P, &mut Numberer<P>),
    ) -> Result<()> {
        let positions = budget.min(u64::from(BEYOND) / 2 / MOVES_PER_POSITION);
        let moves = Some(positions * MOVES_PER_POSITION);
        let mut options =
            Frontier::new(Budget { positions, free: 0, moves, control: control.clone() });
        let (mut held, mut next) = (self.positions.iter().map(G::weight).sum(), 0);
        control.begin(0, "positions");
        while let Some(position) = self.positions.get_index(next) {
            options.restart(held, options.moves, 0);
            graph.expand(position, &mut options)?;
            for option in options.waiting.drain(..) {
                visit(next, option, &mut |option, within| {
                    let place = self.positions.get_index_of(&option).or_else(|| {
                        within(&option).then(|| {
                            held += G::weight(&option);
                            self.positions.insert_full(option).0
                        })
                    });
                    place.map_or(BEYOND, |place| place as u32)
                });
            }
            next += 1;
        }
        Ok(())
    }

    pub fn labelled(
        self,
        play: Play,
        wanted: Wanted,
        control: &Control,
    ) -> Result<(Numbering<P>, Labelling)> {
        let moves = |visit: &mut MoveSink| {
            self.from
                .chunks(1 << 16)
                .zip(self.to.chunks(1 << 16))
                .try_for_each(|(a, b)| visit(a, b))
        };
        let labelling =
            Labelling::new(self.positions.len(), &moves, u64::MAX, play, wanted, control)?;
        Ok((self.positions, labelling.expect("the moves are at hand")))
    }
}
