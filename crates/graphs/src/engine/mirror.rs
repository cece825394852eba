//! Positions that the second player wins by answering each move with its image.

use std::collections::HashSet;

use super::frame::BitFrame;
use super::layout::BitLayout;
use super::matching::automorphisms;
use super::set::Set;
use crate::game::ANY_PIECES;
use crate::graph::Graph;

/// The largest group in which mirrors are sought.
const MOST_SYMMETRIES: usize = 1024;

/// The symmetries of a game that are their own inverses, as the image of each bit.
pub struct Mirrors(Vec<Vec<usize>>);

fn image<const W: usize>(mirror: &[usize], set: Set<W>) -> Set<W> {
    let mut image = Set::EMPTY;
    set.for_each(|bit| image = image | Set::single(mirror[bit]));
    image
}

impl Mirrors {
    pub fn of<const W: usize>(graph: &Graph, layout: &BitLayout, frame: &BitFrame<W>) -> Self {
        // If a move depends on the pieces that it leaves, its image may not be legal after it.
        if frame.moves.iter().any(|(_, it)| it.pieces != ANY_PIECES) {
            return Self(Vec::new());
        }
        let mut group = automorphisms(graph, vec![0; graph.vertices()], MOST_SYMMETRIES);
        group.retain(|map| map.iter().enumerate().all(|(vertex, &image)| map[image] == vertex));
        let on_bits = |map: &Vec<usize>| {
            let mut mirror = vec![0; 64 * W];
            layout.bits.iter().zip(map).for_each(|(&bit, &image)| mirror[bit] = layout.bits[image]);
            mirror
        };
        // A symmetry of a board's graph may bend a tile.
        let needs: HashSet<_> = frame.moves.iter().map(|(needs, _)| needs.0).collect();
        let keeps =
            |mirror: &Vec<usize>| needs.iter().all(|&it| needs.contains(&image(mirror, Set(it)).0));
        Self(group[1..].iter().map(on_bits).filter(keeps).collect())
    }

    /// Whether a set is its own image, and no move spoils its image. Its value is then 0.
    pub fn answer<const W: usize>(&self, frame: &BitFrame<W>, set: Set<W>) -> bool {
        self.0.iter().any(|mirror| {
            let mut moves = frame.moves.iter().filter(|(needs, _)| set.holds(*needs));
            (set.is_empty() || set.has(mirror[set.first()]))
                && moves.all(|(needs, it)| (image(mirror, *needs) & it.removes).is_empty())
                && image(mirror, set) == set
        })
    }
}
