//! The four kinds of game, and their moves.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use grundy_core::heap::Code;
use grundy_core::text::grouped;
use grundy_core::words::listed;
use grundy_core::{Error, Result};

use crate::graph::{Cell, Graph};

/// The most moves that a graph may have, or connected sets of one size for a code.
const MOST_MOVES: usize = 1 << 18;

/// A bit for leaving no piece, one for leaving one, and one for leaving more.
pub const ANY_PIECES: u8 = 7;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GraphGame {
    /// A move removes a vertex and its neighbours.
    NodeKayles,
    /// A move removes both ends of an edge.
    ArcKayles,
    /// A move removes one of these rectangles, either way round. No side is 0.
    Tiles(Vec<(u32, u32)>),
    /// Digit k removes k connected vertices. The digits are below 8, and the first is 0.
    Octal(Code),
}

/// The notation. A checkpoint knows a game by it.
impl fmt::Display for GraphGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NodeKayles => f.write_str("node-kayles"),
            Self::ArcKayles => f.write_str("arc-kayles"),
            Self::Tiles(tiles) => {
                write!(f, "tiles:{}", listed(tiles.iter().map(|(a, b)| format!("{a}x{b}")), ","))
            }
            Self::Octal(code) => code.fmt(f),
        }
    }
}

/// Vertices are in rising order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VertexMove {
    /// These must all be left.
    pub needs: Vec<usize>,
    /// These go, as far as they are left.
    pub removes: Vec<usize>,
    /// An octal digit: what the move may leave of its piece of the graph.
    pub pieces: u8,
}

impl VertexMove {
    fn taking(vertices: Vec<usize>, pieces: u8) -> Self {
        Self { removes: vertices.clone(), needs: vertices, pieces }
    }
}

impl GraphGame {
    /// Every move that play on this graph may come to.
    pub fn moves(&self, graph: &Graph) -> Result<Vec<VertexMove>> {
        let plain = |vertices| VertexMove::taking(vertices, ANY_PIECES);
        Ok(match self {
            Self::NodeKayles => (0..graph.vertices())
                .map(|vertex| {
                    let mut removes: Vec<_> = graph.neighbours(vertex).chain([vertex]).collect();
                    removes.sort_unstable();
                    VertexMove { needs: vec![vertex], removes, pieces: ANY_PIECES }
                })
                .collect(),
            Self::ArcKayles => graph.edges().map(|(u, v)| plain(vec![u, v])).collect(),
            Self::Tiles(tiles) => placements(tiles, graph)?.into_iter().map(plain).collect(),
            Self::Octal(code) => connected_sets(code, graph)?,
        })
    }
}

fn too_many() -> Error {
    Error::limit(format!(
        "the game has more than {} moves on this graph",
        grouped(MOST_MOVES as u64)
    ))
}

fn placements(tiles: &[(u32, u32)], graph: &Graph) -> Result<BTreeSet<Vec<usize>>> {
    let cells = graph.cells().filter(|_| graph.is_board());
    let cells = cells.ok_or_else(|| {
        Error::input("tiles need a board: a grid such as 3x5, or a file drawn with # and .")
    })?;
    let vertex_at: HashMap<Cell, usize> = cells.iter().copied().zip(0..).collect();
    let shapes: BTreeSet<_> = tiles.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
    let mut placements = BTreeSet::new();
    for (rows, columns) in shapes {
        if u64::from(rows) * u64::from(columns) > cells.len() as u64 {
            continue;
        }
        for &(top, left) in cells {
            let row = |down| (0..columns as i32).map(move |across| (top + down, left + across));
            let covered = (0..rows as i32).flat_map(row).map(|cell| vertex_at.get(&cell).copied());
            if let Some(mut covered) = covered.collect::<Option<Vec<_>>>() {
                covered.sort_unstable();
                placements.insert(covered);
            }
        }
    }
    Ok(placements)
}

fn connected_sets(code: &Code, graph: &Graph) -> Result<Vec<VertexMove>> {
    let last = (1..=graph.vertices()).rfind(|&size| code.digit(size as u64) != 0).unwrap_or(0);
    let mut sets: BTreeSet<Vec<usize>> = (0..graph.vertices()).map(|v| vec![v]).collect();
    let mut moves = Vec::new();
    for size in 1..=last {
        let digit = code.digit(size as u64);
        if digit != 0 {
            moves.extend(sets.iter().map(|set| VertexMove::taking(set.clone(), digit)));
        }
        let mut larger = BTreeSet::new();
        for set in sets.iter().filter(|_| size < last) {
            for vertex in set.iter().flat_map(|&member| graph.neighbours(member)) {
                if let Err(place) = set.binary_search(&vertex) {
                    larger.insert([&set[..place], &[vertex], &set[place..]].concat());
                }
            }
            if moves.len() + larger.len() > MOST_MOVES {
                return Err(too_many());
            }
        }
        sets = larger;
    }
    Ok(moves)
}
