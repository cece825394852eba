//! The key of a part: the least of its images, each moved as low as it goes.

use std::hint::select_unpredictable;

use super::layout::{BitLayout, Host, Motion};
use super::set::Set;
use super::table::PartKey;
use super::trees::Trees;
use crate::graph::Graph;

/// Images are worked on so many at a time.
const LANES: usize = 4;
type Images<const W: usize> = [Set<W>; LANES];

/// Images are listed for each byte of a set if the lists take no more than this, and else for each
/// half of a byte.
const CACHE_BYTES: usize = 384 << 10;

pub struct PartKeys<const W: usize> {
    motion: Motion,
    /// For each few images, for each digit of a set, the images of each value of that digit. Those
    /// of a set are their exclusive or. The transposes come last.
    images: Vec<Vec<Images<W>>>,
    /// The bits of a digit.
    digit: usize,
    /// How many images are no transposes.
    upright: usize,
    /// For a part that starts at each bit, the bits that leave it few enough rows to transpose.
    square: Vec<Set<W>>,
    /// For each class of twins, its first 0, 1, 2, … members.
    twins: Vec<Vec<Set<W>>>,
    /// On a ring: all bits, and the first of each period.
    ring: (Set<W>, Set<W>),
    host: u16,
    ring_host: u16,
    trees: Option<(Trees, u16)>,
}

impl<const W: usize> PartKeys<W> {
    pub fn new(graph: &Graph, layout: &BitLayout, mut number: impl FnMut(Host) -> u16) -> Self {
        let bits = &layout.bits;
        let count = bits.iter().max().map_or(0, |last| last + 1);
        let all = layout.images.chunks(LANES).chain(layout.transposes.chunks(LANES));
        let bytes = all.clone().count() * count.div_ceil(8) * 256 * size_of::<Images<W>>();
        let digit = if bytes <= CACHE_BYTES { 8 } else { 4 };
        let list = |maps: &[Vec<usize>]| {
            let mut list = vec![[Set::EMPTY; LANES]; count.div_ceil(digit) << digit];
            for (vertex, &bit) in bits.iter().enumerate() {
                let images =
                    std::array::from_fn(|lane| Set::single(maps[lane % maps.len()][vertex]));
                list[(bit / digit) << digit | 1 << (bit % digit)] = images;
            }
            for list in list.chunks_mut(1 << digit) {
                for value in 1..list.len() {
                    let rest = value & (value - 1);
                    list[value] = toggled(list[rest], &list[value - rest]);
                }
            }
            list
        };
        let mut square = vec![Set::EMPTY; count];
        for (&bit, &row) in bits.iter().zip(&layout.rows) {
            let near = bits.iter().zip(&layout.rows).filter(|(_, it)| **it < row + layout.columns);
            square[bit] = Set::of(near.map(|(&bit, _)| bit));
        }
        let prefixes = |class: &Vec<usize>| {
            (0..=class.len()).map(|n| Set::of(class[..n].iter().map(|&v| bits[v]))).collect()
        };
        let (ring, ring_host) = match layout.motion {
            Motion::Turn { period, .. } => {
                let ring = (Set::of(0..count), Set::of((0..count).step_by(period)));
                (ring, number(Host::of(graph, bits)))
            }
            _ => ((Set::EMPTY, Set::EMPTY), 0),
        };
        Self {
            motion: layout.motion,
            images: all.map(list).collect(),
            digit,
            upright: layout.images.len(),
            square,
            twins: layout.twins.iter().map(prefixes).collect(),
            ring,
            host: number(layout.host.clone()),
            ring_host,
            trees: layout.names_trees.then(|| (Trees::new(graph, bits), number(Host::Tree))),
        }
    }

    /// A few images of a set.
    #[inline(always)]
    fn images(&self, index: usize, set: Set<W>) -> Images<W> {
        let (list, mut images) = (&self.images[index], [Set::EMPTY; LANES]);
        if self.digit == 8 {
            for (list, byte) in list.as_chunks::<256>().0.iter().zip(0..8 * W) {
                images = toggled(images, &list[(set.0[byte / 8] >> (byte % 8 * 8)) as usize & 255]);
            }
            return images;
        }
        for (lists, mut word) in list.chunks(256).zip(set.0) {
            for list in lists.as_chunks::<16>().0 {
                if word == 0 {
                    break;
                }
                images = toggled(images, &list[word as usize & 15]);
                word >>= 4;
            }
        }
        images
    }

    /// The key of a part that is not empty.
    #[inline(always)]
    pub fn of(&self, mut part: Set<W>) -> PartKey<W> {
        for prefixes in &self.twins {
            let class = prefixes[prefixes.len() - 1];
            part = (part - class) | prefixes[(part & class).len() as usize];
        }
        if let Some((trees, host)) = &self.trees
            && let Some(bits) = trees.brackets(part)
        {
            return PartKey { bits, host: *host };
        }
        let upright = self.upright.div_ceil(LANES);
        let mut least = Set([u64::MAX; W]);
        match self.motion {
            Motion::Still => {
                for index in 0..upright {
                    least = self.images(index, part).into_iter().fold(least, Set::min);
                }
            }
            Motion::Slide { period: 1 } => {
                let fits = self.square[part.first()].holds(part);
                for index in 0..self.images.len() {
                    let [a, b, c, d] = self.images(index, part);
                    let slid = (a >> a.first())
                        .min(b >> b.first())
                        .min((c >> c.first()).min(d >> d.first()));
                    least = select_unpredictable(fits | (index < upright), least.min(slid), least);
                }
            }
            Motion::Slide { period } => {
                for index in 0..upright {
                    for image in self.images(index, part) {
                        least = least.min(image >> (image.first() / period * period));
                    }
                }
            }
            Motion::Turn { period, length, span } => {
                for index in 0..upright {
                    for &image in self.images(index, part).iter().take(self.upright - index * LANES)
                    {
                        least = least.min(self.least_turn(image, period, period * length));
                    }
                }
                if least.last() >= (length - span) * period {
                    return PartKey { bits: least, host: self.ring_host };
                }
            }
        }
        PartKey { bits: least, host: self.host }
    }

    /// The least rotation starts at a period that is not empty, and after an empty one if it can.
    #[inline(always)]
    fn least_turn(&self, set: Set<W>, period: usize, bits: usize) -> Set<W> {
        let (all, firsts) = self.ring;
        let turned =
            |set: Set<W>, by| if by == 0 { set } else { set >> by | (set << (bits - by) & all) };
        let filled = (1..period).fold(set, |filled, by| filled | set >> by) & firsts;
        let starts = filled - turned(filled, bits - period);
        let mut least = set;
        (if starts.is_empty() { filled } else { starts })
            .for_each(|by| least = least.min(turned(set, by)));
        least
    }
}

#[inline(always)]
fn toggled<const W: usize>(mut images: Images<W>, others: &Images<W>) -> Images<W> {
    for lane in 0..LANES {
        images[lane] = images[lane] ^ others[lane];
    }
    images
}
