//! A game on one graph, as sets of bits: its moves, and the parts that they leave.

use std::hint::select_unpredictable;

use grundy_core::Result;

use super::keys::PartKeys;
use super::layout::{BitLayout, Host};
use super::set::Set;
use super::table::PartKey;
use crate::game::{ANY_PIECES, GraphGame};
use crate::graph::Graph;

/// Options are worked on so many at a time, with no branch that depends on one of them.
pub const BATCH: usize = 8;

#[derive(Clone, Copy)]
pub struct BitMove<const W: usize> {
    pub removes: Set<W>,
    pub pieces: u8,
}

impl<const W: usize> BitMove<W> {
    pub const NONE: Self = Self { removes: Set([u64::MAX; W]), pieces: 0 };

    /// Whether it may leave `left`, whose largest part is `part`.
    #[inline(always)]
    pub fn may_leave(&self, left: Set<W>, part: Set<W>) -> bool {
        self.pieces == ANY_PIECES || {
            let count = if left == part { left.len().min(1) } else { left.len().min(2) };
            self.pieces >> count & 1 == 1
        }
    }
}

/// What keeps vertices in one part.
enum Links<const W: usize> {
    Edges,
    /// The sides of cells, with so many bits from row to row.
    Sides(usize),
    /// The tiles that cover each bit, as long as they fit.
    Tiles(Vec<Vec<Set<W>>>),
}

/// In a long thin graph, the edges that join bits a fixed step apart. A flood runs along them by
/// doubling, where it would otherwise take a round for each vertex.
struct Strides<const W: usize> {
    step: usize,
    /// The lower ends of those edges.
    starts: Set<W>,
    /// The vertices with other edges, unless those are the sides within a row of a board.
    branches: Option<Set<W>>,
}

impl<const W: usize> Strides<W> {
    fn of(neighbours: &[Set<W>], links: &Links<W>) -> Option<Self> {
        let bits = || neighbours.iter().copied().zip(0..);
        let on_chain = |step: usize| {
            let up = |&(near, bit): &(Set<W>, usize)| !(near & Set::single(bit) << step).is_empty();
            Set::of(bits().filter(up).map(|(_, bit)| bit))
        };
        let is_branch = |&(near, bit): &(Set<W>, usize)| {
            !(Set::single(bit) << 1 | Set::single(bit) >> 1).holds(near)
        };
        let branches = Set::of(bits().filter(is_branch).map(|(_, bit)| bit));
        match *links {
            Links::Sides(step) => Some(Self { step, starts: on_chain(step), branches: None }),
            Links::Edges if 8 * branches.len() < neighbours.len() as u32 => {
                Some(Self { step: 1, starts: on_chain(1), branches: Some(branches) })
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn first_part(&self, left: Set<W>, neighbours: &[Set<W>]) -> Set<W> {
        let (mut part, mut open) = (Set::EMPTY, left.lowest());
        while !open.is_empty() {
            // The bits from which a chain of `left` runs `step` further.
            let (mut step, mut runs) = (self.step, self.starts & left & left >> self.step);
            while !runs.is_empty() {
                open = open | (open & runs) << step | (open >> step & runs);
                (step, runs) = (2 * step, runs & runs >> step);
            }
            let mut near = Set::EMPTY;
            match self.branches {
                Some(branches) => (open & branches).for_each(|bit| near = near | neighbours[bit]),
                None => near = open << 1 | open >> 1,
            }
            part = part | open;
            open = (near & left) - part;
        }
        part
    }
}

/// What a move leaves.
#[derive(Clone, Copy)]
pub struct Remains<const W: usize> {
    /// The largest part, unless all have one vertex.
    pub part: Set<W>,
    /// The other parts of two or more vertices.
    pub others: Set<W>,
    /// The nim-sum of the rest.
    pub sum: u32,
}

impl<const W: usize> Remains<W> {
    pub const NOTHING: Self = Self { part: Set::EMPTY, others: Set::EMPTY, sum: 0 };
}

pub struct BitFrame<const W: usize> {
    /// What each move needs, in the order of the lowest bit, and the move.
    pub moves: Vec<(Set<W>, BitMove<W>)>,
    /// For each move, what it needs and the lower twins of that. While one of those is left, a move
    /// on it stands for this one.
    decisive: Vec<Set<W>>,
    /// The first move whose lowest bit is each bit, or a higher one.
    starts: Vec<usize>,
    links: Links<W>,
    neighbours: Vec<Set<W>>,
    chains: Option<Strides<W>>,
    /// The value of a part of one vertex.
    single: u32,
    pub keys: PartKeys<W>,
}

impl<const W: usize> BitFrame<W> {
    /// `number` gives each host its number in the table.
    pub fn new(
        game: &GraphGame,
        graph: &Graph,
        layout: &BitLayout,
        number: impl FnMut(Host) -> u16,
    ) -> Result<Self> {
        let set = |vertices: &[usize]| Set::of(vertices.iter().map(|&vertex| layout.bits[vertex]));
        let moves = game.moves(graph)?.into_iter();
        let moves = moves
            .map(|it| (set(&it.needs), BitMove { removes: set(&it.removes), pieces: it.pieces }));
        let mut moves: Vec<_> = moves.collect();
        moves.sort_by_key(|(needs, _)| needs.first());
        let neighbours = layout.neighbours(graph);
        let mut lower = vec![Set::EMPTY; neighbours.len()];
        for class in &layout.twins {
            (0..class.len()).for_each(|rank| lower[layout.bits[class[rank]]] = set(&class[..rank]));
        }
        let decisive = |&(needs, _): &(Set<W>, _)| {
            let mut decisive = needs;
            needs.for_each(|bit| decisive = decisive | lower[bit]);
            decisive
        };
        let decisive = moves.iter().map(decisive).collect();
        let start = |bit| moves.partition_point(|(needs, _)| needs.first() < bit);
        let starts = (0..=neighbours.len()).map(start).collect();
        let has_sides = |stride: usize| {
            layout.host == Host::Strip { period: 1, edges: [(0, 1), (0, stride as u16)].into() }
        };
        let links = match (game, layout.stride) {
            (GraphGame::Tiles(_), _) => {
                let mut tiles = vec![Vec::new(); neighbours.len()];
                moves.iter().for_each(|&(tile, _)| tile.for_each(|bit| tiles[bit].push(tile)));
                Links::Tiles(tiles)
            }
            (_, Some(stride)) if has_sides(stride) => Links::Sides(stride),
            _ => Links::Edges,
        };
        let single = moves.iter().any(|(needs, it)| needs.len() == 1 && it.pieces & 1 == 1).into();
        let chains = Strides::of(&neighbours, &links);
        let keys = PartKeys::new(graph, layout, number);
        Ok(Self { moves, decisive, starts, links, neighbours, chains, single, keys })
    }

    /// Adds the moves of a part, and then [`BitMove::NONE`] up to whole batches.
    #[inline(always)]
    pub fn list_moves(&self, part: Set<W>, moves: &mut Vec<BitMove<W>>) {
        let near = self.starts[part.first()]..self.starts[part.last() + 1];
        let start = moves.len();
        moves.resize(start + near.len() + BATCH, BitMove::NONE);
        let (room, mut count) = (&mut moves[start..], 0_usize);
        for (&(needs, it), &decisive) in self.moves[near.clone()].iter().zip(&self.decisive[near]) {
            room[count] = it;
            count = count.wrapping_add(((part & decisive) ^ needs).is_empty().into());
        }
        room[count] = BitMove::NONE;
        moves.truncate(start + count.next_multiple_of(BATCH));
    }

    /// The part of `left` that holds its first bit.
    #[inline(always)]
    fn first_part(&self, left: Set<W>) -> Set<W> {
        if let Some(chains) = self.chains.as_ref().filter(|_| W >= 4) {
            return chains.first_part(left, &self.neighbours);
        }
        let (mut part, mut open) = (left.lowest(), left.lowest());
        while !open.is_empty() && part != left {
            let mut near = Set::EMPTY;
            if let Links::Tiles(tiles) = &self.links {
                open.for_each(|bit| {
                    let fitting = tiles[bit].iter().filter(|&&tile| left.holds(tile));
                    near = fitting.fold(near, |near, &tile| near | tile);
                });
            } else {
                open.for_each(|bit| near = near | self.neighbours[bit]);
            }
            open = (near & left) - part;
            part = part | open;
        }
        part
    }

    /// Splits a set into parts.
    #[inline(always)]
    pub fn split(&self, mut left: Set<W>) -> Remains<W> {
        let (mut remains, mut largest) = (Remains::NOTHING, 1);
        while !left.is_empty() {
            let mut part = self.first_part(left);
            left = left - part;
            let size = part.len();
            if size == 1 {
                remains.sum ^= self.single;
                continue;
            }
            if size > largest {
                largest = size;
                std::mem::swap(&mut part, &mut remains.part);
            }
            remains.others = remains.others | part;
        }
        remains
    }

    /// Splits each set. On a board, shifts find the first two parts of all at once.
    #[inline(always)]
    pub fn split_each(&self, sets: &[Set<W>; BATCH]) -> [Remains<W>; BATCH] {
        let mut remains = [Remains::NOTHING; BATCH];
        let (&Links::Sides(stride), ..=4) = (&self.links, W) else {
            (0..BATCH).for_each(
                #[inline(always)]
                |lane| remains[lane] = self.split(sets[lane]),
            );
            return remains;
        };
        let mut linked = *sets;
        for set in &mut linked {
            *set = *set & (*set << 1 | *set >> 1 | *set << stride | *set >> stride);
        }
        let first = flooded(&linked, stride);
        let mut rest = linked;
        (0..BATCH).for_each(|lane| rest[lane] = rest[lane] - first[lane]);
        let second = flooded(&rest, stride);
        for lane in 0..BATCH {
            let (first, second) = (first[lane], second[lane]);
            let part = select_unpredictable(second.len() > first.len(), second, first);
            let sum = (sets[lane] - linked[lane]).len() & self.single;
            remains[lane] = Remains { part, others: linked[lane] - part, sum };
            if (rest[lane] - second).len() > part.len() {
                remains[lane] = self.split(sets[lane]);
            }
        }
        remains
    }

    /// A guess at the logarithm of the work that a part takes, in which a vertex counts 16. The
    /// weights on a board were fitted to small Cram boards, and halve the work on larger ones.
    #[inline(always)]
    pub fn cost(&self, part: Set<W>, key: &PartKey<W>) -> u32 {
        let Links::Sides(stride) = self.links else { return 16 * part.len() };
        let (west, east, north, south) = (part << 1, part >> 1, part << stride, part >> stride);
        let (level, upright) = (west & east, north & south);
        let forks = part & (level & (north | south) | upright & (west | east));
        let inner = part & (level | upright | (west | east) & (north | south));
        let corners = part & west & north & north << 1;
        let squares = corners | corners >> 1;
        let corridors = inner - (squares | squares >> stride);
        let edges = (part & west).len() + (part & north).len();
        // A part that is spread out soon falls apart.
        let shortness = (64 * W - key.bits.last()) as u32;
        16 * (part.len() + edges) + 12 * corridors.len() + 6 * forks.len() + 4 * shortness
    }
}

/// The first part of each set of cells.
#[inline(always)]
fn flooded<const W: usize>(sets: &[Set<W>; BATCH], stride: usize) -> [Set<W>; BATCH] {
    let mut parts = *sets;
    parts.iter_mut().for_each(|part| *part = part.lowest());
    loop {
        let mut added = Set::EMPTY;
        for (part, &set) in parts.iter_mut().zip(sets) {
            let wide = (*part | *part << 1 | *part >> 1) & set;
            let next = (wide | wide << stride | wide >> stride) & set;
            added = added | (next ^ *part);
            *part = next;
        }
        if added.is_empty() {
            return parts;
        }
    }
}
