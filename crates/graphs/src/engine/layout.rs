//! Giving each vertex a bit, so that parts which look alike get one key.
//!
//! A key is a set of bits in a *host*: a graph on numbers in which those bits span the same graph as
//! the part. If the host repeats along the numbers, a translation is a shift, and graphs of every
//! length have one host. The choice of a layout changes the time, and never a value.

use std::collections::{BTreeSet, HashMap};

use grundy_core::numbers::ones;
use serde::{Deserialize, Serialize};

use super::matching::{Map, automorphisms, isomorphism};
use super::set::Set;
use crate::graph::{Cell, Graph};
use crate::shapes;

/// The bits of the widest set.
const MOST_BITS: usize = 1024;
/// A smaller graph is solved before its symmetries would be found.
const FEWEST_TO_STUDY: usize = 17;
/// The largest group to list, and the most images of a part to compare.
const MOST_SYMMETRIES: usize = 4096;
const MOST_IMAGES: usize = 512;
/// The most columns that an edge of a lattice may cross. Each costs a column of unused bits.
const WIDEST_STEP: i32 = 2;

/// What the bits of a key mean. This is part of the format of checkpoints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Host {
    /// The graph with these edges.
    Graph(Vec<(u16, u16)>),
    /// The endless graph with these edges, moved by every multiple of the period.
    Strip { period: u16, edges: BTreeSet<(u16, u16)> },
    /// A board, with so many bits from one row to the next. A stride of 1 is a single column.
    Board { stride: u16 },
    /// These cells of a board.
    Cells(Vec<Cell>),
    /// A tree in brackets: a vertex is a 1, then its children, then a 0, from the lowest bit on.
    #[default]
    Tree,
}

/// How a part may move among the bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motion {
    #[default]
    Still,
    /// By any multiple of the period.
    Slide { period: usize },
    /// The same, round a ring of `length` periods. No edge crosses more than `span` of them.
    Turn { period: usize, length: usize, span: usize },
}

#[derive(Debug, Default)]
pub struct BitLayout {
    /// The bit of each vertex.
    pub bits: Vec<usize>,
    pub motion: Motion,
    /// The host of a part that is no tree in brackets and does not reach round a ring.
    pub host: Host,
    /// Other bits for the vertices, at which a part spans the same graph. `bits` is the first.
    pub images: Vec<Map>,
    /// The same with rows and columns swapped, for a part of at most `columns` rows.
    pub transposes: Vec<Map>,
    pub columns: usize,
    /// On a lattice, the row of each vertex.
    pub rows: Vec<usize>,
    /// Whether the parts that are trees go by their brackets.
    pub names_trees: bool,
    /// Classes of vertices with the same neighbours, but for each other.
    pub twins: Vec<Vec<usize>>,
    /// On a lattice, the bits from one row to the next.
    pub stride: Option<usize>,
}

impl BitLayout {
    fn still(graph: &Graph, images: Vec<Map>) -> Self {
        let bits = images[0].clone();
        Self { host: Host::of(graph, &bits), bits, images, ..Self::default() }
    }

    /// For tiles, which know the board and not only its graph.
    pub fn of_board(board: &Graph) -> Self {
        match board.cells().and_then(|cells| Self::lattice(board, cells, true)) {
            Some(layout) => {
                Self { host: Host::Board { stride: layout.stride.unwrap_or(0) as u16 }, ..layout }
            }
            None => Self {
                host: Host::Cells(board.cells().unwrap_or_default().to_vec()),
                ..Self::still(board, vec![(0..board.vertices()).collect()])
            },
        }
    }

    /// For a connected graph.
    pub fn of(graph: &Graph) -> Self {
        let count = graph.vertices();
        if let Some(layout) = graph.cells().and_then(|cells| Self::lattice(graph, cells, false)) {
            return layout;
        }
        if count < FEWEST_TO_STUDY {
            return Self::still(graph, vec![(0..count).collect()]);
        }
        let known = recognised(graph);
        if let Some((shape, map)) = &known
            && let Some(cells) = shape.cells()
            && let cells = map.iter().map(|&vertex| cells[vertex]).collect::<Vec<_>>()
            && let Some(layout) = Self::lattice(graph, &cells, false)
        {
            return layout;
        }
        if let Some(layout) = on_squares(graph).and_then(|it| Self::lattice(graph, &it, false)) {
            return layout;
        }
        let twins = twins(graph);
        let mut ranks = vec![0; count];
        twins.iter().flat_map(|class| class.iter().zip(0..)).for_each(|(&v, rank)| ranks[v] = rank);
        let mut group = automorphisms(graph, ranks, MOST_SYMMETRIES);
        let order = known.map_or_else(|| group[0].clone(), |(_, map)| map);
        let (tube, ring) = (Self::tube(graph, &order, &group), Self::ring(graph, &group));
        let period = |layout: &Self| match layout.motion {
            Motion::Still => count,
            Motion::Slide { period } | Motion::Turn { period, .. } => period,
        };
        let mut layout = tube.into_iter().chain(ring).min_by_key(period).unwrap_or_else(|| {
            group.truncate(MOST_IMAGES);
            Self::still(graph, group)
        });
        layout.images.truncate(MOST_IMAGES);
        let names_trees = graph.edge_count() < count + count / 8 && period(&layout) > 2;
        Self { names_trees, twins, ..layout }
    }

    /// The neighbours of each bit.
    pub fn neighbours<const W: usize>(&self, graph: &Graph) -> Vec<Set<W>> {
        let mut neighbours = vec![Set::EMPTY; self.bits.iter().max().map_or(0, |last| last + 1)];
        for (vertex, &bit) in self.bits.iter().enumerate() {
            neighbours[bit] = Set::of(graph.neighbours(vertex).map(|near| self.bits[near]));
        }
        neighbours
    }

    /// The bits that a key may need.
    pub fn width(&self) -> usize {
        let highest = self.images.iter().chain(&self.transposes).flatten().max();
        highest.map_or(0, |bit| bit + 1).max(if self.names_trees { 2 * self.bits.len() } else { 0 })
    }

    /// For cells that are joined by where they lie from each other. Rows are the short way, and
    /// unused bits between them keep a step from leaving one row's end for the next row's start.
    fn lattice(graph: &Graph, cells: &[Cell], is_for_tiles: bool) -> Option<Self> {
        let ends =
            |of: fn(&Cell) -> i32| Some((cells.iter().map(of).min()?, cells.iter().map(of).max()?));
        let ((top, bottom), (left, right)) = (ends(|cell| cell.0)?, ends(|cell| cell.1)?);
        let (mut rows, mut columns) = (bottom - top + 1, right - left + 1);
        let mut cells: Vec<_> = cells.iter().map(|cell| (cell.0 - top, cell.1 - left)).collect();
        if columns > rows {
            (rows, columns) = (columns, rows);
            cells.iter_mut().for_each(|cell| *cell = (cell.1, cell.0));
        }
        let step = |(u, v): (usize, usize)| (cells[v].0 - cells[u].0, cells[v].1 - cells[u].1);
        let steps: BTreeSet<Cell> =
            graph.edges().flat_map(|(u, v)| [(u, v), (v, u)]).map(step).collect();
        let reach = steps.iter().map(|step| step.1).max().unwrap_or(0);
        let stride = columns + reach;
        if reach > WIDEST_STEP || (rows * stride - reach) as usize > MOST_BITS {
            return None;
        }
        let image = |&(swaps, down, across): &(bool, i32, i32)| {
            let turned = |(row, column): Cell| match swaps {
                true => (column * across, row * down),
                false => (row * down, column * across),
            };
            let keeps = is_for_tiles || steps.iter().all(|&step| steps.contains(&turned(step)));
            let bit = |&cell: &Cell| turned(cell).0 * stride + turned(cell).1;
            let lowest = cells.iter().map(bit).min().filter(|_| keeps)?;
            Some(cells.iter().map(|cell| (bit(cell) - lowest) as usize).collect::<Map>())
        };
        let flips = |swaps| [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(a, b)| (swaps, a, b));
        let images: Vec<_> = flips(false).iter().filter_map(image).collect();
        let transposes = flips(true).iter().filter(|_| columns > 1).filter_map(image).collect();
        let host = Host::strip(graph, &images[0], 1)?;
        let (motion, columns, stride) =
            (Motion::Slide { period: 1 }, columns as usize, Some(stride as usize));
        let rows = cells.iter().map(|cell| cell.0 as usize).collect();
        Some(Self { motion, host, transposes, columns, rows, stride, ..Self::still(graph, images) })
    }

    /// For a graph whose `order` runs through equal layers, or across them.
    fn tube(graph: &Graph, order: &Map, group: &[Map]) -> Option<Self> {
        let count = graph.vertices();
        (1..=count / 3).filter(|&period| count.is_multiple_of(period)).find_map(|period| {
            let length = count / period;
            let across = order.iter().map(|place| place % length * period + place / length);
            [order.clone(), across.collect()].into_iter().find_map(|bits: Map| {
                // The edge that closes a ring also repeats, but only because it fits nowhere else.
                let span = |(u, v): (usize, usize)| (bits[u] / period).abs_diff(bits[v] / period);
                graph.edges().all(|edge| 2 * span(edge) < length).then_some(())?;
                let host = Host::strip(graph, &bits, period)?;
                let images = group.iter().map(|map| map.iter().map(|&v| bits[v]).collect());
                let motion = Motion::Slide { period };
                Some(Self { motion, host, ..Self::still(graph, images.collect()) })
            })
        })
    }

    /// For a graph with a symmetry that turns all its vertices in cycles of one length.
    fn ring(graph: &Graph, group: &[Map]) -> Option<Self> {
        let count = graph.vertices();
        let order = |turn: &Map| {
            std::iter::successors(Some(turn[0]), |&v| (v != 0).then(|| turn[v])).count()
        };
        let mut turns: Vec<_> = group.iter().map(|turn| (order(turn), turn)).collect();
        turns.retain(|&(length, _)| length >= 3 && count.is_multiple_of(length));
        turns.sort_by_key(|&(length, _)| std::cmp::Reverse(length));
        let mut rings = turns.chunk_by(|a, b| a.0 == b.0).filter_map(|turns| {
            let (length, period) = (turns[0].0, count / turns[0].0);
            let rings = turns.iter().filter_map(|(_, turn)| {
                let bits = round(graph, turn, length)?;
                // Each edge goes the short way round, from the first period.
                let edge = |(u, v): (usize, usize)| {
                    let from = |u: usize, v: usize| {
                        (bits[u] % period, (bits[v] + count - bits[u]) % count)
                    };
                    let (start, step) =
                        std::cmp::min_by_key(from(u, v), from(v, u), |it| (it.1, it.0));
                    (start as u16, (start + step) as u16)
                };
                let edges: BTreeSet<_> = graph.edges().map(edge).collect();
                let span = edges.iter().map(|edge| edge.1 as usize / period).max()?;
                Some((span, edges, bits))
            });
            Some((length, period, rings.min()?))
        });
        let (length, period, (span, edges, bits)) = rings.next()?;
        let images = group.iter().filter(|map| bits[map[0]] < period);
        let images = images.map(|map| map.iter().map(|&v| bits[v]).collect()).collect();
        let (motion, period) = (Motion::Turn { period, length, span }, period as u16);
        Some(Self { motion, host: Host::Strip { period, edges }, ..Self::still(graph, images) })
    }
}

impl Host {
    /// The graph itself, at these bits.
    pub fn of(graph: &Graph, bits: &[usize]) -> Self {
        Self::Graph(graph.edges().map(|(u, v)| (bits[u] as u16, bits[v] as u16)).collect())
    }

    /// The endless graph that these bits lie in, if each edge repeats wherever it has room.
    fn strip(graph: &Graph, bits: &[usize], period: usize) -> Option<Self> {
        let moved = |(u, v): (usize, usize)| {
            let (low, high) = (bits[u].min(bits[v]), bits[u].max(bits[v]));
            ((low % period) as u16, (high - low + low % period) as u16)
        };
        let edges: BTreeSet<_> = graph.edges().map(moved).collect();
        let pairs = (0..bits.len()).flat_map(|v| (0..v).map(move |u| (u, v)));
        let count = pairs.filter(|&pair| edges.contains(&moved(pair))).count();
        (count == graph.edge_count()).then_some(Self::Strip { period: period as u16, edges })
    }
}

/// Bits for which `turn` is a rotation, if all its cycles have this length. The first period is
/// connected, so that edges are short.
fn round(graph: &Graph, turn: &Map, length: usize) -> Option<Map> {
    let period = graph.vertices() / length;
    let mut bits = vec![None; graph.vertices()];
    let (mut open, mut cycles) = (std::collections::VecDeque::from([0]), 0);
    while let Some(first) = open.pop_front() {
        if bits[first].is_some() {
            continue;
        }
        let mut vertex = first;
        for place in 0..length {
            bits[vertex].replace(place * period + cycles).is_none().then_some(())?;
            vertex = turn[vertex];
        }
        (vertex == first).then_some(())?;
        open.extend(graph.neighbours(first));
        cycles += 1;
    }
    bits.into_iter().collect()
}

fn twins(graph: &Graph) -> Vec<Vec<usize>> {
    let mut classes = std::collections::BTreeMap::<_, Vec<usize>>::new();
    for vertex in 0..graph.vertices() {
        let mut near = graph.row(vertex).to_vec();
        classes.entry(near.clone()).or_default().push(vertex);
        near[vertex / 64] |= 1 << (vertex % 64);
        classes.entry(near).or_default().push(vertex);
    }
    classes.into_values().filter(|class| class.len() > 1).collect()
}

/// A named graph with translations that is this one, and where each vertex is in it.
fn recognised(graph: &Graph) -> Option<(Graph, Map)> {
    let (count, edges) = (graph.vertices(), graph.edge_count());
    let mut shapes = Vec::new();
    for rows in (1..=count).filter(|&rows| count.is_multiple_of(rows)) {
        let columns = count / rows;
        let sides = 2 * count - rows - columns;
        let jumps = |a: usize, b: usize| 2 * (a - 1) * b.saturating_sub(2);
        let kinds = [
            (sides, shapes::grid as fn(_, _) -> _),
            (sides + rows, shapes::cylinder),
            (sides + 2 * (rows - 1) * (columns - 1), shapes::kings),
            (jumps(rows, columns) + jumps(columns, rows), shapes::knights),
        ];
        shapes
            .extend(kinds.iter().filter(|kind| kind.0 == edges).map(|kind| kind.1(rows, columns)));
    }
    // A step of d joins count - d pairs.
    for steps in 1_u32..1 << 8 {
        let steps = Vec::from_iter(ones(steps.into()).map(|step| step + 1));
        if steps.len() * count == edges + steps.iter().sum::<usize>() {
            shapes.push(shapes::distance(count, &steps));
        }
    }
    shapes
        .into_iter()
        .flatten()
        .find_map(|shape| isomorphism(graph, &shape).map(|map| (shape, map)))
}

/// Cells for a graph that is a board with many squares, found by laying one vertex beside another.
fn on_squares(graph: &Graph) -> Option<Vec<Cell>> {
    struct Laying<'a> {
        graph: &'a Graph,
        cells: Vec<Option<Cell>>,
        vertex_at: HashMap<Cell, usize>,
        tries: u32,
    }
    fn beside((row, column): Cell) -> [Cell; 4] {
        [(row, column + 1), (row + 1, column), (row, column - 1), (row - 1, column)]
    }
    impl Laying<'_> {
        /// Where a vertex can lie, if a neighbour is laid.
        fn places(&self, vertex: usize) -> Option<Vec<Cell>> {
            let laid: Vec<_> =
                self.graph.neighbours(vertex).filter_map(|v| self.cells[v]).collect();
            let fits = |cell: &Cell| {
                let touches =
                    |near: &Cell| self.vertex_at.contains_key(near) == laid.contains(near);
                !self.vertex_at.contains_key(cell)
                    && beside(*cell).iter().all(touches)
                    && laid.iter().all(|near| beside(*cell).contains(near))
            };
            Some(beside(*laid.first()?).into_iter().filter(fits).collect())
        }

        fn lay(&mut self, vertex: usize, cell: Cell) -> bool {
            self.tries += 1;
            self.cells[vertex] = Some(cell);
            self.vertex_at.insert(cell, vertex);
            let open = (0..self.cells.len()).filter(|&v| self.cells[v].is_none());
            let open = open.filter_map(|v| Some((v, self.places(v)?)));
            let Some((next, places)) = open.min_by_key(|(_, places)| places.len()) else {
                return true;
            };
            if places.into_iter().any(|place| self.tries < 2000 && self.lay(next, place)) {
                return true;
            }
            self.cells[vertex] = None;
            self.vertex_at.remove(&cell);
            false
        }
    }
    let count = graph.vertices();
    let first = (0..count).max_by_key(|&vertex| graph.degree(vertex))?;
    if graph.degree(first) > 4 || !(count + count / 8..2 * count).contains(&graph.edge_count()) {
        return None;
    }
    let mut laying =
        Laying { graph, cells: vec![None; count], vertex_at: HashMap::new(), tries: 0 };
    laying.lay(first, (0, 0)).then(|| laying.cells.into_iter().collect())?
}
