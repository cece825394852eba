//! The positions that a table looks at, and an odometer that walks them in lexicographic order.

use std::ops::RangeInclusive;

use num_bigint::BigInt;

use crate::game::{Order, Shape, Symmetry};
use crate::table::Field;
use crate::text::{counted, grouped};
use crate::words::tuple;
use crate::{Error, Result, argument};

/// The most coordinates of a table's positions, and of those that are only counted.
pub const MAX_HEAPS: usize = 1_000;
const MAX_COUNTED_HEAPS: usize = 100_000;
/// The most coordinates that keep an order and have bounds of their own. To count the positions
/// takes its cube.
const MAX_ORDERED: usize = 100;
/// The most digits of a count.
const MAX_DIGITS: u32 = 100_000;

/// The positions of `heaps` coordinates from `min` to `max`, each once.
#[derive(Clone, Debug)]
pub struct Bounds {
    /// The order in which the odometer keeps the coordinates.
    pub order: Order,
    pub heaps: usize,
    pub min: i128,
    pub max: i128,
    /// The least and the largest that each coordinate can be, if it has bounds of its own.
    pub each: Vec<(i128, i128)>,
    /// The game's shape, if the odometer also passes lists that are no positions.
    pub sieve: Option<Shape>,
    /// A table has only the least position of each orbit of this group. The odometer passes all.
    pub up_to: Symmetry,
}

impl Bounds {
    /// `heaps` may be left out if the shape fixes it.
    pub fn new(shape: Shape, heaps: Option<usize>, min: i128, max: i128) -> Result<Self> {
        Self::of_each(shape, heaps, &[min], &[max], false)
    }

    /// `mins` and `maxes` each have one bound for all heaps, or one for each. With one for each,
    /// order matters. `sorted` keeps only the positions whose numbers never fall.
    pub fn of_each(
        shape: Shape,
        heaps: Option<usize>,
        mins: &[i128],
        maxes: &[i128],
        sorted: bool,
    ) -> Result<Self> {
        let lists = [("max", maxes), ("min", mins)].into_iter().filter(|(_, list)| list.len() != 1);
        let heaps = number_of_heaps(shape, heaps.or(lists.clone().next().map(|(_, l)| l.len())))?;
        if let Some((name, list)) = lists.clone().find(|(_, list)| list.len() != heaps) {
            let (given, wanted) = (counted(list.len(), "bound"), counted(heaps, "number"));
            let name = argument(name);
            return Err(Error::input(format!("{name} has {given}, but a position has {wanted}")));
        }
        let has_each = lists.count() > 0;
        let ends =
            Shape { order: Order::Multiset, coordinates: None, least: shape.least.min(0), ..shape };
        let mut each = Vec::new();
        for (&min, &max) in
            mins.iter().cycle().zip(maxes.iter().cycle()).take(mins.len().max(maxes.len()))
        {
            ends.check(&[min, max])?;
            if min > max {
                return Err(Error::input(format!(
                    "the minimum, {min}, is above the maximum, {max}"
                )));
            }
            each.push((min.max(shape.least), max));
        }
        let (min, max) = each.iter().fold(each[0], |all, one| (all.0.min(one.0), all.1.max(one.1)));
        let order = match shape.order {
            Order::Tuple | Order::Partition if sorted => Order::Multiset,
            Order::Multiset | Order::Set if has_each && !sorted => Order::Tuple,
            order => order,
        };
        let has_gaps = matches!(shape.order, Order::Set | Order::Partition) && order != shape.order;
        if !has_each {
            each.clear();
        } else if order != Order::Tuple && heaps > MAX_ORDERED {
            let message = format!("at most {MAX_ORDERED} sorted heaps can have a bound each");
            return Err(Error::limit(message));
        }
        tighten(&mut each, order);
        Ok(Self {
            order,
            heaps,
            min,
            max,
            each,
            sieve: has_gaps.then_some(shape),
            up_to: Symmetry::None,
        })
    }

    /// The largest that each coordinate gets.
    pub fn reach(&self) -> Vec<i128> {
        match self.each.is_empty() {
            true => vec![self.max; self.heaps],
            false => self.each.iter().map(|&(_, max)| max.max(self.min)).collect(),
        }
    }

    /// Whether a list that the odometer gives is a position.
    #[inline]
    pub fn admits(&self, list: &[i128]) -> bool {
        self.sieve.is_none_or(|shape| shape.check(list).is_ok())
    }

    /// The same bounds with every order of the numbers, for a table up to a symmetry.
    pub fn up_to(self, shape: Shape, up_to: Symmetry, sorted: bool) -> Result<Self> {
        if up_to == Symmetry::None {
            return Ok(self);
        }
        if sorted
            || self.each.iter().any(|&ends| ends != self.each[0] && shape.order != Order::Partition)
        {
            let [up_to, sorted] = ["up_to", "sorted"].map(argument);
            return Err(Error::input(format!(
                "{up_to} needs one bound for all places, and no {sorted}"
            )));
        }
        let (mins, maxes) = (vec![self.min; self.heaps], vec![self.max; self.heaps]);
        Ok(Self { up_to, ..Self::of_each(shape, Some(self.heaps), &mins, &maxes, false)? })
    }

    /// Whether a position is the least of its orbit. It is an error if an image is not `alike`.
    pub fn stands_for_orbit(
        &self,
        position: &[i128],
        alike: impl Fn(&[i128]) -> Result<bool>,
    ) -> Result<bool> {
        if self.up_to == Symmetry::None {
            return Ok(true);
        }
        for places in self.up_to.generators(position.len()) {
            let image: Vec<i128> = places.iter().map(|&place| position[place]).collect();
            if !self.admits(&image) || !alike(&image)? {
                let (name, position, image) = (argument("up_to"), tuple(position), tuple(&image));
                return Err(Error::input(format!(
                    "{name}: the game lacks this symmetry, since {position} and {image} do not play alike"
                )));
            }
        }
        let mut least = position.to_vec();
        self.up_to.least(&mut least);
        Ok(least == position)
    }

    /// The number of positions, if it is known without a walk and fits in 128 bits.
    pub fn positions(&self) -> Option<u128> {
        self.prefixes(self.heaps).filter(|_| self.sieve.is_none() && self.up_to == Symmetry::None)
    }

    /// The columns `h1` to `hK`, with `outcome` and `grundy` for a table of `all` positions.
    pub fn fields(&self, all: bool) -> Vec<Field> {
        let mut fields: Vec<_> = (1..=self.heaps).map(|at| Field::int(format!("h{at}"))).collect();
        fields.extend([Field::text("outcome"), Field::int("grundy")].into_iter().filter(|_| all));
        fields
    }

    /// The number of ways to fill the first `length` coordinates, or `None` past 128 bits.
    pub fn prefixes(&self, length: usize) -> Option<u128> {
        (self.digits(length) < 40.0).then(|| self.ways(length).try_into().ok())?
    }

    /// That number, however large.
    pub fn ways(&self, length: usize) -> BigInt {
        if self.each.iter().any(|(min, max)| min > max) {
            return BigInt::ZERO;
        }
        if !self.each.is_empty() {
            let each = self.each[..length].iter();
            return match self.order {
                Order::Tuple => each.map(|(min, max)| BigInt::from(max - min + 1)).product(),
                Order::Multiset => ascending(each.copied().collect()),
                Order::Set => {
                    ascending((0..).zip(each).map(|(i, (a, b))| (a - i, b - i)).collect())
                }
                Order::Partition => ascending(each.map(|(min, max)| (-max, -min)).collect()),
            };
        }
        let (sizes, length) = (self.max - self.min + 1, length as i128);
        match self.order {
            Order::Tuple => BigInt::from(sizes).pow(length as u32),
            Order::Multiset => binomial(sizes + length - 1, length),
            Order::Set => binomial(sizes - (self.heaps as i128 - length), length),
            Order::Partition => {
                binomial(sizes + length - 1, length) - u8::from(self.min == 0 && length > 0)
            }
        }
    }

    /// About the decimal logarithm of that number, or 0 where the number itself is quick to find.
    fn digits(&self, length: usize) -> f64 {
        let log = |number: i128| (number.max(1) as f64).log10();
        let choose = |n: i128, k: i128| (0..k.min(n - k)).map(|i| log(n - i) - log(i + 1)).sum();
        let (sizes, count) = (self.max - self.min + 1, length as i128);
        match self.order {
            Order::Tuple if self.each.is_empty() => length as f64 * log(sizes),
            Order::Tuple => self.each[..length].iter().map(|(min, max)| log(max - min + 1)).sum(),
            _ if !self.each.is_empty() => 0.0,
            Order::Multiset | Order::Partition => choose(sizes + count - 1, count),
            Order::Set => choose(sizes - (self.heaps as i128 - count), count),
        }
    }

    /// The numbers that may follow `before`.
    #[inline]
    pub fn range(&self, before: &[i128]) -> RangeInclusive<i128> {
        if let Some(&(min, max)) = self.each.get(before.len()) {
            return match (self.order, before.last()) {
                (Order::Multiset, Some(&last)) => min.max(last)..=max,
                (Order::Set, Some(&last)) => min.max(last + 1)..=max,
                (Order::Partition, Some(&last)) => min..=max.min(last),
                (Order::Tuple, _) | (_, None) => min..=max,
            };
        }
        let later = (self.heaps - before.len() - 1) as i128;
        match (self.order, before.last()) {
            (Order::Multiset, Some(&last)) => last..=self.max,
            (Order::Set, last) => last.map_or(self.min, |last| last + 1)..=self.max - later,
            (Order::Partition, Some(&last)) => self.min..=last,
            (Order::Partition, None) => self.min.max(1)..=self.max,
            _ => self.min..=self.max,
        }
    }

    /// The first way to fill so many coordinates.
    pub fn first(&self, length: usize) -> Vec<i128> {
        let mut prefix = vec![0; length];
        self.restart(&mut prefix, 0);
        prefix
    }

    /// Sets the coordinates from `from` on to their first values.
    #[inline]
    pub fn restart(&self, prefix: &mut [i128], from: usize) {
        for at in from..prefix.len() {
            prefix[at] = *self.range(&prefix[..at]).start();
        }
    }

    /// Turns the odometer `steps` on. Past its end it stays where it is.
    #[inline]
    pub fn advance(&self, prefix: &mut [i128], mut steps: i128) {
        let Some(last) = prefix.len().checked_sub(1) else { return };
        loop {
            let room = self.range(&prefix[..last]).end() - prefix[last];
            if steps <= room {
                prefix[last] += steps;
                return;
            }
            let turns = |&at: &usize| prefix[at] < *self.range(&prefix[..at]).end();
            let Some(at) = (0..last).rfind(turns) else { return };
            prefix[at] += 1;
            self.restart(prefix, at + 1);
            steps -= room + 1;
        }
    }

    /// Refuses a table whose numbers do not fit its columns.
    pub fn allow_columns(&self) -> Result<()> {
        if self.heaps > MAX_HEAPS {
            let (most, count) = (grouped(MAX_HEAPS), argument("count"));
            return Err(Error::limit(format!(
                "a table has at most {most} heaps; {count} takes more"
            )));
        }
        cell(self.min).and(cell(self.max)).map(drop)
    }

    /// Refuses to count more positions than can be written down in good time.
    pub fn allow_count(&self) -> Result<()> {
        if self.digits(self.heaps) <= f64::from(MAX_DIGITS) {
            return Ok(());
        }
        let most = grouped(MAX_DIGITS);
        Err(Error::limit(format!("the number of positions is past the limit of {most} digits")))
    }
}

fn number_of_heaps(shape: Shape, asked: Option<usize>) -> Result<usize> {
    let heaps = match (asked, shape.coordinates) {
        (Some(asked), Some(fixed)) if asked != fixed => {
            return Err(Error::input(format!("a position has {fixed} numbers, not {asked}")));
        }
        (Some(heaps), _) | (_, Some(heaps)) => heaps,
        _ => {
            let (heaps, max) = (argument("heaps"), argument("max"));
            return Err(Error::input(format!(
                "the table needs a number of heaps; give it with {heaps}, or give {max} a bound \
                 for each"
            )));
        }
    };
    match heaps {
        0 => Err(Error::input("a table needs at least 1 heap")),
        1..=MAX_COUNTED_HEAPS => Ok(heaps),
        _ => Err(Error::limit(format!(
            "a table has at most {} heaps, and a count {}",
            grouped(MAX_HEAPS),
            grouped(MAX_COUNTED_HEAPS)
        ))),
    }
}

/// Narrows each coordinate's bounds to what the others leave it, so that the odometer meets no
/// dead end.
fn tighten(each: &mut [(i128, i128)], order: Order) {
    let rise = |each: &mut [(i128, i128)], gap: i128| {
        (1..each.len()).for_each(|at| each[at].0 = each[at].0.max(each[at - 1].0 + gap));
        (1..each.len()).rev().for_each(|at| each[at - 1].1 = each[at - 1].1.min(each[at].1 - gap));
    };
    match order {
        Order::Tuple => {}
        Order::Multiset => rise(each, 0),
        Order::Set => rise(each, 1),
        Order::Partition => {
            each.iter_mut().take(1).for_each(|(min, _)| *min = 1.max(*min));
            each.reverse();
            rise(each, 0);
            each.reverse();
        }
    }
}

/// The number of ways to choose `k` of `n`.
fn binomial(n: i128, k: i128) -> BigInt {
    let mut ways = BigInt::from(u8::from((0..=n).contains(&k)));
    for chosen in 0..k.min(n - k) {
        ways = ways * (n - chosen) / (chosen + 1);
    }
    ways
}

/// The lists that never fall and have each number within its own bounds, which never fall either.
/// It is Kreweras's determinant, expanded by its last column.
fn ascending(bounds: Vec<(i128, i128)>) -> BigInt {
    let mut counts = vec![BigInt::from(1)];
    for (last, (min, _)) in bounds.iter().enumerate() {
        let term = |(at, before): (usize, &BigInt)| {
            let length = (last - at + 1) as i128;
            binomial(bounds[at].1 - min + 1, length) * before * (length % 2 * 2 - 1)
        };
        counts.push(counts.iter().enumerate().map(term).sum());
    }
    counts.swap_remove(bounds.len())
}

/// A number as a table's cell.
pub fn cell<N: TryInto<i64> + std::fmt::Display + Copy>(number: N) -> Result<i64> {
    number.try_into().map_err(|_| {
        Error::limit(format!("{number} does not fit a table's columns, which stop at 2^63 - 1"))
    })
}
