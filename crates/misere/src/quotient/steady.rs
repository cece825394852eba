//! Heaps that need no new element, checked within the monoid that is already known.
//!
//! A heap *wins beside* z if it has an option whose product with z is in P. It may pretend to be x
//! if two checks hold. First, it wins beside no z with xz in P. Second, every N-position with a
//! move has a winning one.
//!
//! For the second, call (x, z) *unanswered* if xz is outside P, and some sum with element z has no
//! option that wins beside x. The empty sum makes (x, 1) unanswered. A heap h turns an unanswered
//! (xh, z) into (x, zh), unless it wins beside xz. The check fails just when that leads to x = 1.
//! So it takes one walk over pairs of elements, however many sets of options the sums have.

use grundy_core::Result;
use serde::{Deserialize, Serialize};

use super::spending::Spending;
use crate::monoid::{IDENTITY, Monoid};

/// The largest order for which a table of all products is kept.
pub const MAX_ORDER: usize = 4096;

/// A set of elements.
#[derive(Clone, Serialize, Deserialize)]
struct ElementSet(Vec<u64>);

impl ElementSet {
    fn new(order: usize) -> Self {
        Self(vec![0; order.div_ceil(64)])
    }

    fn contains(&self, element: usize) -> bool {
        self.0[element / 64] >> (element % 64) & 1 == 1
    }

    fn insert(&mut self, element: usize) {
        self.0[element / 64] |= 1 << (element % 64);
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours & !theirs == 0)
    }

    fn avoids(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours & theirs == 0)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Steady {
    order: usize,
    products: Vec<u16>,
    /// For each x, the z with xz in P.
    partners: Vec<ElementSet>,
    /// For each x, the z for which (x, z) is unanswered; and the same pairs in a list.
    unanswered: Vec<ElementSet>,
    pairs: Vec<(u16, u16)>,
    /// For each x, where the heaps that pretend to be x win. One that wins in more places is
    /// left out, since it leaves nothing more unanswered.
    wins: Vec<Vec<ElementSet>>,
}

impl Steady {
    pub fn new(monoid: &Monoid, meter: &mut Spending) -> Result<Self> {
        let order = monoid.order();
        meter.work(3 * order * order)?;
        let rows = (0..order as u32).flat_map(|x| monoid.multiples(x));
        let products: Vec<u16> = rows.map(|product| product as u16).collect();
        let (mut partners, mut pairs) = (vec![ElementSet::new(order); order], Vec::new());
        let mut unanswered = partners.clone();
        for (x, row) in products.chunks(order).enumerate() {
            (0..order).filter(|&z| monoid.is_p(row[z].into())).for_each(|z| partners[x].insert(z));
            if !monoid.is_p(x as u32) {
                unanswered[x].insert(IDENTITY as usize);
                pairs.push((x as u16, IDENTITY as u16));
            }
        }
        Ok(Self { order, products, partners, unanswered, pairs, wins: vec![Vec::new(); order] })
    }

    #[inline]
    pub fn product(&self, x: u32, y: u32) -> u32 {
        self.products[x as usize * self.order + y as usize].into()
    }

    /// Adds a heap whose options have these elements, and returns its own, which may be `known`
    /// already. If the monoid has none for it, these checks are of no further use.
    pub fn push(
        &mut self,
        options: &[u32],
        known: Option<u32>,
        meter: &mut Spending,
    ) -> Result<Option<u32>> {
        if options.is_empty() {
            return Ok(Some(IDENTITY));
        }
        let mut wins = ElementSet::new(self.order);
        meter.work((options.len() + self.order) * wins.0.len())?;
        for &option in options {
            let partners = &self.partners[option as usize].0;
            wins.0.iter_mut().zip(partners).for_each(|(all, more)| *all |= more);
        }
        let fits = |&x: &u32| {
            self.partners[x as usize].avoids(&wins) && self.unanswered[x as usize].is_within(&wins)
        };
        let Some(element) = known.or_else(|| (0..self.order as u32).find(fits)) else {
            return Ok(None);
        };
        let earlier = &self.wins[element as usize];
        meter.work(earlier.len() * wins.0.len())?;
        if !earlier.iter().any(|fewer| fewer.is_within(&wins)) {
            if !self.answers_all(element, &wins, meter)? {
                return Ok(None);
            }
            self.wins[element as usize].push(wins);
        }
        Ok(Some(element))
    }

    /// The second check, for sums with copies of a new heap.
    fn answers_all(&mut self, heap: u32, wins: &ElementSet, meter: &mut Spending) -> Result<bool> {
        let mut factors = vec![Vec::new(); self.order];
        (0..self.order as u32).for_each(|x| factors[self.product(heap, x) as usize].push(x));
        let mut next = 0;
        while let Some(&(beside, z)) = self.pairs.get(next) {
            next += 1;
            let (factors, grown) = (&factors[usize::from(beside)], self.product(heap, z.into()));
            meter.work(2 + 2 * factors.len())?;
            for &x in factors {
                if wins.contains(self.product(x, z.into()) as usize) {
                    continue;
                }
                if x == IDENTITY {
                    return Ok(false);
                }
                if !self.unanswered[x as usize].contains(grown as usize) {
                    self.unanswered[x as usize].insert(grown as usize);
                    self.pairs.push((x as u16, grown as u16));
                }
            }
        }
        Ok(true)
    }
}
