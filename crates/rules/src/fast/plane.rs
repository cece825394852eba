//! Two coordinates whose options are rays and single steps, as in Wythoff's game.
//!
//! The options along a ray are those of the position one step back on its *line*, and one more for
//! each offset. So a line keeps one set of values, which only grows. If swapping the coordinates
//! leaves the moves as they are, only y ≤ x is computed, and a line shares its mirror image's set.
//!
//! The plane is filled in square *tiles*, whose sets stay in the cache. Moves only lower coordinates,
//! so the tiles of one antidiagonal share no line and no option, and threads fill them side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use grundy_core::game::Strategy;
use grundy_core::numbers::gcd;
use grundy_core::sequence::Play;
use grundy_core::{Control, Result, memory};
use rayon::prelude::*;

use super::cone::Cone;
use super::few::MOST_OPTIONS;
use super::limits::{Limits, outside};

/// The side of a tile. Larger ones leave the cache, and are fewer for threads to share.
const TILE: usize = 128;

type Pair = [usize; 2];

/// The offsets of the rays in each direction. Single steps have the direction (0, 0).
pub struct RayPlane(BTreeMap<Pair, BTreeSet<Pair>>);

/// The lines of one direction.
#[derive(Clone)]
struct Direction {
    offsets: Vec<Pair>,
    /// Whether the direction is itself an offset. That one is not in `offsets`: a value joins its
    /// own line's set as soon as it is known, while its word is still in the cache.
    is_whole: bool,
    /// What a step in x or in y adds to the number of a line's set. One of them is negative.
    strides: Pair,
    /// The direction is `multiple` times a step of `least` in x, or in y if `is_mirrored`.
    least: usize,
    multiple: usize,
    is_mirrored: bool,
    /// The set of the line through the origin.
    origin: usize,
}

impl Direction {
    #[inline]
    fn set(&self, [x, y]: Pair) -> usize {
        let along = match self.multiple {
            1 => 0,
            multiple => {
                let [x, y] = if self.is_mirrored { [y, x] } else { [x, y] };
                x.checked_div(self.least).unwrap_or(y) % multiple
            }
        };
        self.first_set([x, y]).wrapping_add(along)
    }

    /// The first of the `multiple` sets of the straight line through a cell.
    #[inline]
    fn first_set(&self, [x, y]: Pair) -> usize {
        let across = x.wrapping_mul(self.strides[0]).wrapping_add(y.wrapping_mul(self.strides[1]));
        self.origin.wrapping_add(across)
    }

    /// The sets of the lines that cross a rectangle.
    fn sets(&self, [xs, ys]: &[Range<usize>; 2]) -> Range<usize> {
        let [a, b] = [[xs.start, ys.end - 1], [xs.end - 1, ys.start]].map(|at| self.first_set(at));
        a.min(b)..a.max(b) + self.multiple
    }
}

impl RayPlane {
    /// The plane of the positions below `extents`, unless a move raises a coordinate, is in a box,
    /// or is one of a few steps, which arrays do faster.
    pub fn of(cones: &[Cone], extents: &[usize]) -> Option<Self> {
        let extents: Pair = extents.try_into().ok()?;
        let (mut rays, far) = (BTreeMap::<_, BTreeSet<_>>::new(), extents[0].max(extents[1]));
        let pair = |vector: &Vec<i128>| {
            let [x, y] = [0, 1].map(|axis| usize::try_from(vector[axis].min(far as i128)).ok());
            Some([x?, y?]).filter(|&pair| pair != [0, 0])
        };
        let fits = |pair: &Pair| pair[0].max(pair[1]) < far;
        for Cone { generators, offsets, gates } in cones {
            gates.is_empty().then_some(())?;
            let direction = match &generators[..] {
                [] => [0, 0],
                [direction] => Some(pair(direction)?).filter(fits).unwrap_or_default(),
                _ => return None,
            };
            let offsets = offsets.iter().map(pair).collect::<Option<Vec<_>>>()?;
            rays.entry(direction).or_default().extend(offsets.into_iter().filter(fits));
        }
        let is_few = rays.iter().all(|(ray, all)| *ray == [0, 0] && all.len() <= MOST_OPTIONS);
        (!is_few).then_some(Self(rays))
    }

    fn is_symmetric(&self) -> bool {
        self.0.iter().all(|(&[a, b], offsets)| {
            let mirrored = offsets.iter().map(|&[x, y]| [y, x]).collect();
            self.0.get(&[b, a]) == Some(&mirrored)
        })
    }

    /// The lines of each direction, and the number of their sets.
    fn lines(&self, [height, width]: Pair, is_half: bool) -> (Vec<Direction>, usize) {
        let (mut all, mut origins, mut count) = (Vec::new(), BTreeMap::new(), 0);
        for (&[a, b], offsets) in self.0.iter().filter(|(ray, _)| **ray != [0, 0]) {
            let (is_mirrored, is_whole) = (is_half && a < b, offsets.contains(&[a, b]));
            let offsets = offsets.iter().copied().filter(|&offset| offset != [a, b]).collect();
            let [a, b] = if is_mirrored { [b, a] } else { [a, b] };
            let origin = *origins.entry([a, b]).or_insert_with(|| {
                count += a * width + b * height;
                count - b * height - a
            });
            let multiple = gcd(a as u128, b as u128) as usize;
            let least = a / multiple;
            let strides = if is_mirrored { [a.wrapping_neg(), b] } else { [b, a.wrapping_neg()] };
            all.push(Direction {
                offsets,
                is_whole,
                strides,
                least,
                multiple,
                is_mirrored,
                origin,
            });
        }
        (all, count)
    }

    pub fn fill(
        &self,
        extents: &[usize],
        play: Play,
        limits: Limits,
        control: &Control,
    ) -> Option<PlaneValues> {
        let (side, cells) = (extents[0].max(extents[1]), extents[0].checked_mul(extents[1])?);
        let reads = self.0.values().map(|offsets| offsets.len() as u64).sum::<u64>();
        (cells <= limits.cells && (cells as u64).checked_mul(reads)? <= limits.work)
            .then_some(())?;
        let is_half = side * (side + 1) / 2 <= cells && self.is_symmetric();
        let extents = if is_half { [side; 2] } else { [extents[0], extents[1]] };
        let (lines, count) = self.lines(extents, is_half);
        let cells = if is_half { side * (side + 1) / 2 } else { cells };
        let steps: Vec<Pair> = self.0.get(&[0, 0]).into_iter().flatten().copied().collect();
        // A value is at most the number of options, and at most one more than the longest play.
        let options = steps.len() + (reads as usize - steps.len()).saturating_mul(side);
        let largest = u16::try_from(options.min(extents[0] + extents[1]) + 1).ok()?;
        let empty = GrowingSet::new(largest);
        let bytes = count.checked_mul(empty.bytes()).filter(|&bytes| bytes <= limits.bytes)?;
        memory::require(bytes as u128 + 2 * cells as u128, 0, String::new).ok()?;
        let mut sets = vec![GrowingSet::default(); count];

        let [rows, columns] = extents.map(|extent| extent.div_ceil(TILE));
        let (tiles, stride) = (vec![Vec::new(); rows * columns], extents[1].min(TILE));
        let mut table = PlaneValues { extents, is_half, columns, stride, tiles };
        control.begin(cells as u64, "positions");
        for sum in 0..rows + columns - 1 {
            let places = (sum.saturating_sub(columns - 1)..rows.min(sum + 1)).map(|i| [i, sum - i]);
            let places = places.filter(|[i, j]| !is_half || j <= i);
            let tile = |place| Tile::new(place, extents, &lines, &mut sets);
            let mut tiles = Vec::from_iter(places.map(tile));
            tiles.par_iter_mut().with_max_len(1).try_for_each(|tile| {
                // A set gets its memory from the first tile on its line, so threads share that too.
                let new = tile.sets.iter_mut().filter(|set| set.bits.is_empty());
                new.for_each(|set| *set = empty.clone());
                tile.fill(&Filling { plane: self, table: &table, steps: &steps, play }, control)
            })?;
            for Tile { place: [i, j], lent, sets: own, values, .. } in tiles {
                lent.into_iter().flatten().zip(own).for_each(|(place, set)| sets[place] = set);
                table.tiles[i * columns + j] = values;
            }
        }
        Some(table)
    }
}

/// What the tiles of an antidiagonal have in common.
struct Filling<'a> {
    plane: &'a RayPlane,
    /// The earlier tiles.
    table: &'a PlaneValues,
    steps: &'a [Pair],
    play: Play,
}

/// A tile that is being filled.
struct Tile {
    place: Pair,
    cells: [Range<usize>; 2],
    /// Where its sets are from. One more, the last, holds what single steps reach from a position.
    lent: Vec<Range<usize>>,
    sets: Vec<GrowingSet>,
    /// The directions, with their sets numbered as they are here.
    lines: Vec<Direction>,
    values: Vec<u16>,
}

impl Tile {
    /// Takes the sets of its lines out of `all`.
    fn new(place: Pair, extents: Pair, lines: &[Direction], all: &mut [GrowingSet]) -> Self {
        let cells =
            [0, 1].map(|axis| TILE * place[axis]..extents[axis].min(TILE * (place[axis] + 1)));
        let (mut lent, mut sets, mut lines) = (Vec::new(), Vec::new(), lines.to_vec());
        for direction in &mut lines {
            // On the diagonal, a direction and its mirror image have the same sets.
            let own = direction.sets(&cells);
            let first: usize = lent.iter().take_while(|other| **other != own).map(Range::len).sum();
            direction.origin = direction.origin.wrapping_sub(own.start).wrapping_add(first);
            if first == sets.len() {
                sets.extend(all[own.clone()].iter_mut().map(std::mem::take));
                lent.push(own);
            }
        }
        sets.push(GrowingSet::default());
        Self { place, cells, lent, sets, lines, values: Vec::new() }
    }

    fn fill(&mut self, filling: &Filling, control: &Control) -> Option<()> {
        let ([xs, ys], table) = (self.cells.clone(), filling.table);
        let used = self.lines.len() + usize::from(!filling.steps.is_empty());
        self.values = vec![0; xs.len() * table.stride];
        let mut done = 0;
        for x in xs {
            control.check().ok()?;
            let ys = ys.start..if table.is_half { ys.end.min(x + 1) } else { ys.end };
            done += ys.len() as u64;
            match (used, filling.steps.is_empty()) {
                (2, true) => self.row(filling, x, ys, [0; 2], 2),
                (3, true) => self.row(filling, x, ys, [0; 3], 3),
                _ => self.row(filling, x, ys, vec![self.sets.len() - 1; used], self.lines.len()),
            }
        }
        control.advance(done);
        Some(())
    }

    /// Fills some cells of a row. `own` has room for the sets of a cell, of which so many are
    /// those of `directions`; as an array it lets the compiler unroll the loops over them.
    #[inline(always)]
    fn row(
        &mut self,
        &Filling { plane, table, steps, play }: &Filling,
        x: usize,
        ys: Range<usize>,
        mut own: impl AsMut<[usize]>,
        directions: usize,
    ) {
        let near = plane.0.values().flatten().filter(|offset| offset[0] <= x);
        let first_move = near.map(|offset| offset[1]).min().unwrap_or(usize::MAX);
        let Self { place, lines, sets, values, .. } = self;
        let (own, lines, sets) = (own.as_mut(), &lines[..directions], &mut sets[..]);
        lines.iter().zip(&mut *own).for_each(|(lines, set)| *set = lines.set([x, ys.start]));
        for y in ys {
            let back = |&[a, b]: &Pair| {
                let (tile, cell) = table.locate([x.checked_sub(a)?, y.checked_sub(b)?]);
                Some(if tile == *place { values[cell] } else { table.tile(tile)[cell] })
            };
            if let Some(&stepped) = own.get(directions) {
                sets[stepped].clear();
                steps.iter().filter_map(back).for_each(|value| sets[stepped].insert(value));
            }
            for (lines, &set) in lines.iter().zip(&*own) {
                lines.offsets.iter().filter_map(back).for_each(|value| sets[set].insert(value));
            }
            let value = if y < first_move { play.terminal_value() as u16 } else { mex(sets, own) };
            values[table.locate([x, y]).1] = value;
            for (lines, set) in lines.iter().zip(&mut *own) {
                if lines.is_whole {
                    sets[*set].insert(value);
                }
                *set = match lines.multiple {
                    1 => set.wrapping_add(lines.strides[1]),
                    _ => lines.set([x, y + 1]),
                };
            }
        }
    }
}

/// The words of a set that are read together.
const GROUP: usize = 4;

/// A set of values that is read from the first word that it has not filled.
#[derive(Clone, Default)]
struct GrowingSet {
    bits: Box<[u64]>,
    /// How many words at its start are full.
    full: usize,
}

impl GrowingSet {
    fn new(largest: u16) -> Self {
        Self { bits: vec![0; usize::from(largest) / 64 + GROUP].into(), full: 0 }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.bits)
    }

    fn clear(&mut self) {
        self.bits.fill(0);
        self.full = 0;
    }

    #[inline(always)]
    fn insert(&mut self, value: u16) {
        let word = &mut self.bits[usize::from(value / 64)];
        *word |= 1 << (value % 64);
        if *word == u64::MAX {
            self.full +=
                self.bits[self.full..].iter().take_while(|&&word| word == u64::MAX).count();
        }
    }
}

/// The least value that is in none of the sets at these `places`.
#[inline(always)]
fn mex(sets: &[GrowingSet], places: &[usize]) -> u16 {
    let mut first = places.iter().fold(0, |most, &set| most.max(sets[set].full));
    loop {
        let mut union = [0; GROUP];
        for &set in places {
            let words = &sets[set].bits[first..first.wrapping_add(GROUP)];
            union.iter_mut().zip(words).for_each(|(union, word)| *union |= word);
        }
        if union.iter().fold(u64::MAX, |all, word| all & word) != u64::MAX {
            let open = union
                .iter()
                .rev()
                .fold(0u32, |open, &word| open << 1 | u32::from(word != u64::MAX));
            let word = open.trailing_zeros() as usize % GROUP;
            return (64 * (first + word)) as u16 | union[word].trailing_ones() as u16;
        }
        first = first.wrapping_add(GROUP);
    }
}

/// The values by tiles: all of them or, if `is_half`, those with y ≤ x.
pub struct PlaneValues {
    extents: Pair,
    is_half: bool,
    /// The tiles in a row of them, and the cells in a row of a tile.
    columns: usize,
    stride: usize,
    tiles: Vec<Vec<u16>>,
}

impl PlaneValues {
    /// The tile that has the value of a cell, and its place there.
    #[inline]
    fn locate(&self, [x, y]: Pair) -> (Pair, usize) {
        let [x, y] = if self.is_half && y > x { [y, x] } else { [x, y] };
        ([x / TILE, y / TILE], (x % TILE).wrapping_mul(self.stride).wrapping_add(y % TILE))
    }

    #[inline]
    fn tile(&self, [i, j]: Pair) -> &[u16] {
        &self.tiles[i.wrapping_mul(self.columns).wrapping_add(j)]
    }

    #[inline]
    fn at(&self, cell: Pair) -> u16 {
        let (tile, cell) = self.locate(cell);
        self.tile(tile)[cell]
    }
}

impl Strategy for PlaneValues {
    #[inline]
    fn value(&self, position: &[i128]) -> Result<u128> {
        position.chunks_exact(2).try_fold(0, |sum, part| {
            let holds = |axis: usize| (0..self.extents[axis] as i128).contains(&part[axis]);
            match holds(0) && holds(1) {
                true => Ok(sum ^ u128::from(self.at([part[0] as usize, part[1] as usize]))),
                false => Err(outside(part)),
            }
        })
    }

    fn row(&self, x: u64, size: u64, values: &mut Vec<i64>) -> Result<()> {
        self.value(&[x.into(), i128::from(size) - 1])?;
        values.extend((0..size as usize).map(|y| i64::from(self.at([x as usize, y]))));
        Ok(())
    }
}
