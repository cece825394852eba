//! The plain moves of a game on one graph, on sets of vertices. The engine shares none of this.

use grundy_core::Result;
use grundy_core::numbers::all_ones;

use crate::game::GraphGame;
use crate::graph::{Graph, MOST_VERTICES};

/// A set of vertices, a bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Vertices(pub [u64; MOST_VERTICES / 64]);

impl Vertices {
    pub fn of(vertices: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::default();
        vertices.into_iter().for_each(|vertex| set.0[vertex / 64] |= 1 << (vertex % 64));
        set
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        all_ones(self.0)
    }

    #[inline]
    fn take_first(&mut self) -> Option<usize> {
        let at = self.0.iter().position(|&word| word != 0)?;
        let first = 64 * at + self.0[at].trailing_zeros() as usize;
        self.0[at] &= self.0[at] - 1;
        Some(first)
    }
}

struct PlainMove {
    needs: Vertices,
    removes: Vertices,
    pieces: u8,
}

pub(crate) struct PlainMoves {
    neighbours: Vec<Vertices>,
    /// By the first vertex that each needs.
    moves: Vec<Vec<PlainMove>>,
}

impl PlainMoves {
    pub fn new(game: &GraphGame, graph: &Graph) -> Result<Self> {
        let all = 0..graph.vertices();
        let mut moves = Vec::from_iter(all.clone().map(|_| Vec::new()));
        for step in game.moves(graph)? {
            let [needs, removes] =
                [&step.needs, &step.removes].map(|set| Vertices::of(set.iter().copied()));
            moves[step.needs[0]].push(PlainMove { needs, removes, pieces: step.pieces });
        }
        Ok(Self {
            neighbours: all.map(|vertex| Vertices::of(graph.neighbours(vertex))).collect(),
            moves,
        })
    }

    /// The connected pieces of `left`.
    #[inline]
    pub fn pieces(&self, mut left: Vertices) -> impl Iterator<Item = Vertices> {
        std::iter::from_fn(move || {
            let before = left;
            let mut open = Vertices::of([left.take_first()?]);
            while let Some(vertex) = open.take_first() {
                let beyond = left.without(self.neighbours[vertex]);
                (open, left) = (open.with(left.without(beyond)), beyond);
            }
            Some(before.without(left))
        })
    }

    /// Whether some move needs no vertex outside `left`.
    pub fn may_move(&self, left: Vertices) -> bool {
        left.iter()
            .flat_map(|first| &self.moves[first])
            .any(|step| step.needs.without(left).is_empty())
    }

    /// Gives `visit` the pieces that each move leaves of `left`.
    pub fn options(
        &self,
        left: Vertices,
        mut visit: impl FnMut(&[Vertices]) -> Result<()>,
    ) -> Result<()> {
        let (pieces, mut after) = (Vec::from_iter(self.pieces(left)), Vec::new());
        for (at, &piece) in pieces.iter().enumerate() {
            let moves = piece.iter().flat_map(|first| &self.moves[first]);
            for step in moves.filter(|step| step.needs.without(piece).is_empty()) {
                after.clear();
                after.extend(self.pieces(piece.without(step.removes)));
                if step.pieces >> after.len().min(2) & 1 == 1 {
                    after.extend(pieces[..at].iter().chain(&pieces[at + 1..]));
                    visit(&after)?;
                }
            }
        }
        Ok(())
    }
}
