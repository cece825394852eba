//! Two coordinates whose options are rays and single steps, as in Wythoff's game.
//!
//! The options along a ray are those of the position one step back on its *line*, and one more for
//! each offset. So a line keeps one set of values, which only grows. If swapping the coordinates
//! leaves the moves as they are, only y ≤ x is computed, and a line shares its mirror image's set.

use std::collections::{BTreeMap, BTreeSet};

use grundy_core::game::Strategy;
use grundy_core::numbers::gcd;
use grundy_core::sequence::{Play, Values};
use grundy_core::{Control, Result, each_width, memory};

use super::cone::Cone;
use super::few::MOST_OPTIONS;
use super::limits::{Limits, outside};
use super::sets::{BLOCK, ValueSets};

type Pair = [usize; 2];

/// The offsets of the rays in each direction. Single steps have the direction (0, 0).
pub struct RayPlane(BTreeMap<Pair, BTreeSet<Pair>>);

/// The lines of one direction.
struct Direction {
    offsets: Vec<Pair>,
    /// The direction is `multiple` times `least`, after the coordinates are swapped if `is_mirrored`.
    least: Pair,
    multiple: usize,
    is_mirrored: bool,
    /// The set of the line through the origin.
    origin: usize,
}

impl Direction {
    #[inline]
    fn set(&self, [x, y]: Pair) -> usize {
        let ([a, b], [x, y]) = (self.least, if self.is_mirrored { [y, x] } else { [x, y] });
        let along = match self.multiple {
            1 => 0,
            multiple => x.checked_div(a).unwrap_or(y) % multiple,
        };
        self.origin + along + self.multiple * b * x - self.multiple * a * y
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
        for Cone { generators, offsets, .. } in cones {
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
            let is_mirrored = is_half && a < b;
            let [a, b] = if is_mirrored { [b, a] } else { [a, b] };
            let origin = *origins.entry([a, b]).or_insert_with(|| {
                count += a * width + b * height;
                count - b * height - a
            });
            let multiple = gcd(a as u128, b as u128) as usize;
            let (offsets, least) =
                (offsets.iter().copied().collect(), [a / multiple, b / multiple]);
            all.push(Direction { offsets, least, multiple, is_mirrored, origin });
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
        let mut table = PlaneValues { extents, is_half, values: Values::default() };
        let (cells, (lines, count)) = (table.row(extents[0]), self.lines(extents, is_half));
        let steps: Vec<Pair> = self.0.get(&[0, 0]).into_iter().flatten().copied().collect();

        let (mut sets, mut capacity, mut own) = (ValueSets::default(), 0, vec![0; lines.len()]);
        // For each value, 1 more than the last cell from which a single step reached it.
        let mut stepped = Vec::new();
        // The least y of this row that has a move.
        let first_move = |x| self.0.values().flatten().filter(|o| o[0] <= x).map(|o| o[1]).min();
        let mut largest = play.terminal_value() as usize;
        control.begin(cells as u64, "positions");
        for x in 0..extents[0] {
            let first_move = first_move(x).unwrap_or(usize::MAX);
            for y in 0..if is_half { x + 1 } else { extents[1] } {
                if largest >= capacity {
                    capacity = (largest + largest / 4 + 1).next_multiple_of(BLOCK);
                    (count.checked_mul(capacity / 8)? <= limits.bytes).then_some(())?;
                    sets.widen(count, capacity)?;
                    stepped.resize(capacity, 0);
                }
                let stamp = table.values.len() + 1;
                if stamp % CHECK_EVERY == 1 {
                    each_width!(&mut table.values, all => memory::reserve(all, cells as u128, String::new)).ok()?;
                    control.reach(stamp as u64);
                    control.check().ok()?;
                }
                let back = |&[a, b]: &Pair| {
                    Some(table.at([x.checked_sub(a)?, y.checked_sub(b)?]) as usize)
                };
                steps.iter().filter_map(back).for_each(|value| stepped[value] = stamp);
                for (lines, set) in lines.iter().zip(&mut own) {
                    *set = lines.set([x, y]);
                    lines
                        .offsets
                        .iter()
                        .filter_map(back)
                        .for_each(|value| sets.insert(*set, value));
                }
                let value = match y < first_move {
                    true => play.terminal_value() as usize,
                    false if steps.is_empty() => sets.mex(&own, |_| false),
                    false => sets.mex(&own, |value| stepped[value] == stamp),
                };
                largest = largest.max(value);
                table.values.push(value.try_into().ok()?);
            }
        }
        Some(table)
    }
}

/// The cells between looks at the [`Control`].
const CHECK_EVERY: usize = 1 << 12;

/// The values by rows of x: all of them or, if `is_half`, those with y ≤ x.
pub struct PlaneValues {
    extents: Pair,
    is_half: bool,
    values: Values,
}

impl PlaneValues {
    #[inline]
    fn row(&self, x: usize) -> usize {
        if self.is_half { x * (x + 1) / 2 } else { x * self.extents[1] }
    }

    #[inline]
    fn at(&self, [x, y]: Pair) -> u64 {
        let [x, y] = if self.is_half && y > x { [y, x] } else { [x, y] };
        self.values.at(self.row(x) + y)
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
}
