//! A simple graph, whose vertices count from 0.

use grundy_core::numbers::all_ones;
use grundy_core::{Error, Result};

/// The most vertices of a graph.
pub const MOST_VERTICES: usize = 512;

/// A row and a column.
pub type Cell = (i32, i32);

/// A graph with no loops and no repeated edges.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    vertices: usize,
    /// The adjacency matrix, a bit an entry, with each row padded to whole words.
    matrix: Vec<u64>,
    cells: Option<Vec<Cell>>,
}

/// A number of vertices, unless it is past the limit.
pub(crate) fn admit(vertices: i128) -> Result<usize> {
    let past = || Error::limit(format!("a graph may have at most {MOST_VERTICES} vertices"));
    usize::try_from(vertices).ok().filter(|&count| count <= MOST_VERTICES).ok_or_else(past)
}

impl Graph {
    /// A graph with no edges, or an error if it is too large.
    pub fn new(vertices: usize) -> Result<Self> {
        admit(vertices as i128)?;
        Ok(Self { vertices, matrix: vec![0; vertices * vertices.div_ceil(64)], cells: None })
    }

    /// The graph that has an edge from u to each v above it for which `joins(u, v)`.
    pub fn by_rule(vertices: usize, joins: impl Fn(usize, usize) -> bool) -> Result<Self> {
        let mut graph = Self::new(vertices)?;
        for v in 0..vertices {
            (0..v).filter(|&u| joins(u, v)).for_each(|u| graph.join(u, v));
        }
        Ok(graph)
    }

    /// The graph on distinct cells that joins those which lie so many rows and columns apart.
    pub fn on_cells(cells: Vec<Cell>, joins: impl Fn(u32, u32) -> bool) -> Result<Self> {
        let joins = |u: usize, v: usize| {
            joins(cells[u].0.abs_diff(cells[v].0), cells[u].1.abs_diff(cells[v].1))
        };
        let graph = Self::by_rule(cells.len(), joins)?;
        Ok(Self { cells: Some(cells), ..graph })
    }

    /// A board: cells are joined if they share a side.
    pub fn board(cells: Vec<Cell>) -> Result<Self> {
        Self::on_cells(cells, |down, across| matches!((down, across), (0, 1) | (1, 0)))
    }

    /// Adds an edge. A loop changes no game, and is left out.
    pub fn join(&mut self, u: usize, v: usize) {
        let words = self.vertices.div_ceil(64);
        if u != v {
            self.matrix[u * words + v / 64] |= 1 << (v % 64);
            self.matrix[v * words + u / 64] |= 1 << (u % 64);
        }
    }

    /// How many vertices it has.
    pub fn vertices(&self) -> usize {
        self.vertices
    }

    /// The cell of each vertex, if the graph lies on cells.
    pub fn cells(&self) -> Option<&[Cell]> {
        self.cells.as_deref()
    }

    /// Whether it lies on cells, which are joined just where they share a side.
    pub fn is_board(&self) -> bool {
        self.cells.clone().is_some_and(|cells| Self::board(cells).is_ok_and(|it| it == *self))
    }

    /// The neighbours of a vertex, as bits.
    pub(crate) fn row(&self, vertex: usize) -> &[u64] {
        let words = self.vertices.div_ceil(64);
        &self.matrix[vertex * words..][..words]
    }

    pub fn has_edge(&self, u: usize, v: usize) -> bool {
        self.row(u)[v / 64] >> (v % 64) & 1 == 1
    }

    /// In rising order.
    pub fn neighbours(&self, vertex: usize) -> impl Iterator<Item = usize> {
        all_ones(self.row(vertex).iter().copied())
    }

    pub fn degree(&self, vertex: usize) -> usize {
        self.row(vertex).iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Each edge once, with its lower end first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let from = |u| self.neighbours(u).filter(move |&v| u < v).map(move |v| (u, v));
        (0..self.vertices).flat_map(from)
    }

    pub fn edge_count(&self) -> usize {
        self.matrix.iter().map(|word| word.count_ones() as usize).sum::<usize>() / 2
    }

    /// The graph on these distinct vertices, numbered in their order.
    pub fn induced(&self, kept: &[usize]) -> Self {
        let graph = Self::by_rule(kept.len(), |u, v| self.has_edge(kept[u], kept[v]));
        let cells = self.cells().map(|cells| kept.iter().map(|&vertex| cells[vertex]).collect());
        Self { cells, ..graph.expect("no larger than the whole") }
    }

    /// The connected pieces that these vertices form, each in rising order.
    pub fn pieces(&self, left: &[usize]) -> Vec<Vec<usize>> {
        let mut is_left = vec![false; self.vertices];
        left.iter().for_each(|&vertex| is_left[vertex] = true);
        let mut pieces = Vec::new();
        for &first in left {
            if !std::mem::take(&mut is_left[first]) {
                continue;
            }
            let (mut piece, mut done) = (vec![first], 0);
            while let Some(&vertex) = piece.get(done) {
                piece.extend(self.neighbours(vertex).filter(|&v| std::mem::take(&mut is_left[v])));
                done += 1;
            }
            piece.sort_unstable();
            pieces.push(piece);
        }
        pieces
    }
}
