//! The P-positions alone, by marking forward: a position is N if it lies a move above a P-position.
//!
//! A row's wins are a bitset. For each cone, a ring of the latest rows says which shadows hold a
//! P-position, and a row of it is the OR of earlier rows, shifted. So memory is a few rows and the
//! P-positions themselves. Other moves are listed once, and laid on each P-position.

use std::collections::BTreeMap;

use fearless_simd::dispatch;
use grundy_core::game::{Allowance, Strategy};
use grundy_core::sequence::Play;
use grundy_core::simd::Level;
use grundy_core::{Control, Result};

use super::branch::Branch;
use super::cone::{Cone, Vector};
use super::gates::RowGates;
use super::layout::CellLayout;
use super::limits::{Limits, MOST_BRANCHES, outside};
use super::listed::ListedMoves;
use super::sieve::FactorSieve;
use super::walk::Ground;

/// Starting on a row costs about as much as this many of its words.
const OVERHEAD: u64 = 32;

/// A rule's moves, if each is in a cone or can be listed.
pub struct Marking {
    pub cones: Vec<Cone>,
    pub listed: Vec<ListedMoves>,
}

/// A move from the last coordinate's point of view.
struct RowStep {
    /// What it takes from the other coordinates, and the rows that this makes.
    outer: Vector,
    back: usize,
    shift: isize,
}

impl RowStep {
    /// The vectors that fit the table, unless one of them does not lead to an earlier cell.
    fn all_of(vectors: &[Vector], layout: &CellLayout) -> Option<Vec<Self>> {
        let step = |vector: &Vector| {
            let mut outer = vector.clone();
            let shift = std::mem::take(&mut outer[layout.last_axis()]) as isize;
            let back = usize::try_from(layout.distance(&outer)).ok()? / layout.width();
            (back > 0 || shift > 0).then_some(Self { outer, back, shift })
        };
        // A table of heaps is not grown to hold their options, so a move up may land past its end.
        if vectors.iter().any(|vector| matches!(vector[..], [..0])) {
            return None;
        }
        vectors.iter().filter(|vector| layout.spans(vector)).map(step).collect()
    }
}

/// For the latest rows, which shadows of a cone hold a P-position.
struct ShadowRows {
    generators: Vec<RowStep>,
    /// The generator along a row.
    along: Option<usize>,
    offsets: Vec<RowStep>,
    /// The offsets along a row, increasing.
    near: Vec<usize>,
    ring: usize,
    bits: Vec<u64>,
}

/// The listed moves that take the same from all coordinates but the last.
struct Shifts {
    step: RowStep,
    /// What they take from the last, increasing, and as a bitset if they are many.
    all: Vec<u32>,
    bits: Vec<u64>,
}

impl Marking {
    pub fn of(branches: &[Branch]) -> Option<Self> {
        let (mut cones, mut listed, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for branch in branches {
            let (mut own, mut others) = (Vec::new(), Vec::new());
            for copy in branch.unrolled(MOST_BRANCHES) {
                match Cone::of(&copy) {
                    Some(cone) => own.push(cone),
                    None => others.push(ListedMoves::of(&copy)),
                }
            }
            // A copy may read the position where the whole does not.
            let Some(others) = others.into_iter().collect::<Option<Vec<_>>>() else {
                listed.push(ListedMoves::of(branch)?);
                continue;
            };
            listed.extend(others);
            for cone in own {
                match cone.generators.is_empty() && cone.gates.is_empty() {
                    true => steps.extend(cone.offsets),
                    false => cones.push(cone),
                }
            }
        }
        if !steps.is_empty() {
            cones.push(Cone { generators: Vec::new(), offsets: steps, gates: Vec::new() });
        }
        Some(Self { cones, listed })
    }

    /// The work of the cones, if it and their memory are within the limits.
    pub fn cost(&self, layout: &CellLayout, limits: Limits) -> Option<u64> {
        let (rows, words) = (layout.cells / layout.width(), layout.width().div_ceil(64));
        let (mut passes, mut held) = (1, 1);
        layout.skew().is_none().then_some(())?;
        for Cone { generators, offsets, .. } in &self.cones {
            let steps = RowStep::all_of(&[&generators[..], offsets].concat(), layout)?;
            passes += 1 + steps.len() as u64;
            held += 1 + steps.iter().map(|step| step.back).max().unwrap_or(0);
        }
        let bytes = held.checked_mul(8 * words)?.checked_add(rows.checked_mul(4)?)?;
        let work = (rows as u64).checked_mul(passes * (words as u64 + OVERHEAD))?;
        (work <= limits.work && bytes <= limits.bytes).then_some(work)
    }

    pub fn run(
        &self,
        layout: &CellLayout,
        slots: usize,
        play: Play,
        limits: Limits,
        level: Level,
        control: &Control,
    ) -> Option<Marked> {
        let mut work = self.cost(layout, limits)?;
        let (rows, words) = (layout.cells / layout.width(), layout.width().div_ceil(64));
        let plane = |cone| ShadowRows::new(cone, layout, words);
        let mut planes = self.cones.iter().map(plane).collect::<Option<Vec<_>>>()?;
        let mut gates =
            Vec::from_iter(self.cones.iter().map(|cone| RowGates::new(&cone.gates, words)));
        let (sieve, terminal) = (&FactorSieve::default(), 0);
        let ground = Ground { layout, sieve, slots, terminal, level, control };
        // The wins by a cone that is shut at some cells, and in misère play the cells with such a move.
        let (mut gated, mut movable) = (Vec::new(), Vec::new());
        let listed = self.shifts(layout, slots, limits, control)?;
        work += (rows as u64).checked_mul(listed.len() as u64)?;
        let own_row = listed.first().filter(|shifts| shifts.step.back == 0);
        let most_found = (limits.bytes / 4).min(u32::MAX as usize);

        control.begin(layout.cells as u64, "positions");
        let (mut starts, mut found) = (vec![0], Vec::new());
        let (mut wins, mut position) = (vec![0; words], vec![0; layout.axes.len()]);
        for row in 0..rows {
            control.check().ok()?;
            control.reach((row * layout.width()) as u64);
            wins.fill(0);
            let fits = |step: &RowStep| layout.holds_back(&position, &step.outer);
            // The cells before this have no move.
            let mut first_move = layout.width();
            movable.clear();
            for (plane, gates) in planes.iter_mut().zip(&mut gates) {
                work += gates.enter(ground, row, &position)?;
                if gates.truth == Some(true) {
                    dispatch!(level, _ => plane.start(row, &fits, &mut wins, &mut first_move));
                    continue;
                }
                let mut own_first = layout.width();
                through(
                    gates,
                    &mut gated,
                    &mut wins,
                    |own| dispatch!(level, _ => plane.start(row, &fits, own, &mut own_first)),
                );
                if play == Play::Misere {
                    movable.resize(words, 0);
                    through(gates, &mut gated, &mut movable, |own| insert_from(own, own_first));
                }
            }
            for shifts in listed.iter().filter(|shifts| fits(&shifts.step)) {
                first_move = first_move.min(shifts.all[0] as usize);
                let Some(&end) = starts.get(row - shifts.step.back + 1) else { continue };
                for &last in &found[starts[row - shifts.step.back] as usize..end as usize] {
                    work += shifts.lay(last as usize, &mut wins, level);
                }
            }
            let mut next = if play == Play::Misere { first_move } else { 0 };
            if !movable.is_empty() {
                insert_from(&mut movable, std::mem::take(&mut next));
                wins.iter_mut().zip(&movable).for_each(|(wins, movable)| *wins |= !movable);
            }
            let length = layout.row_length(&position);
            while let Some(last) = first_zero(&wins, next).filter(|&last| last < length) {
                found.push(last as u32);
                for (plane, gates) in planes.iter_mut().zip(&gates) {
                    plane.add(row, last, &mut wins, gates);
                }
                work += own_row.map_or(0, |shifts| shifts.lay(last, &mut wins, level));
                (work <= limits.work && found.len() < most_found).then_some(())?;
                control.check().ok()?;
                next = last + 1;
            }
            (work <= limits.work).then(|| starts.push(found.len() as u32))?;
            layout.advance(&mut position, 1);
        }
        Some(Marked::new(layout, starts, found))
    }

    /// The listed moves, with those along a row first.
    fn shifts(
        &self,
        layout: &CellLayout,
        slots: usize,
        limits: Limits,
        control: &Control,
    ) -> Option<Vec<Shifts>> {
        let (mut rows, mut steps) = (BTreeMap::<usize, Vec<u32>>::new(), limits.listed);
        for listed in &self.listed {
            listed.list(&layout.corner(), slots, &mut steps, control, &mut |taken| {
                let cell = layout.distance(taken) as usize;
                rows.entry(cell / layout.width()).or_default().push((cell % layout.width()) as u32);
            })?;
        }
        let shifts = rows.into_iter().map(|(back, mut all)| {
            all.sort_unstable();
            all.dedup();
            let words = all[all.len() - 1] as usize / 64 + 1;
            let mut bits = vec![0; if 2 * all.len() > words + 16 { words } else { 0 }];
            all.iter().for_each(|&shift| insert(&mut bits, shift as usize));
            let outer = layout.position(back * layout.width()).iter().map(|&c| c as i128).collect();
            Shifts { step: RowStep { outer, back, shift: 0 }, all, bits }
        });
        Some(shifts.collect())
    }
}

/// Adds to `wins` those bits that `mark` sets in `spare` and the gates let through.
fn through(
    gates: &RowGates,
    spare: &mut Vec<u64>,
    wins: &mut [u64],
    mark: impl FnOnce(&mut [u64]),
) {
    spare.clear();
    spare.resize(wins.len(), 0);
    mark(spare);
    if gates.truth.is_none() {
        wins.iter_mut()
            .zip(spare)
            .zip(&gates.bits)
            .for_each(|((wins, own), open)| *wins |= *own & open);
    }
}

impl Shifts {
    /// Marks the cells that have a move to `last`, and gives the work that this was.
    fn lay(&self, last: usize, wins: &mut [u64], level: Level) -> u64 {
        if !self.bits.is_empty() {
            dispatch!(level, _ => put_shifted(wins, &self.bits, last as isize, true));
            return self.bits.len() as u64 + OVERHEAD;
        }
        let end = 64 * wins.len();
        let cells = self.all.iter().map(|&shift| last + shift as usize).take_while(|&at| at < end);
        4 * cells.map(|at| insert(wins, at)).count() as u64 + 4
    }
}

impl ShadowRows {
    fn new(cone: &Cone, layout: &CellLayout, words: usize) -> Option<Self> {
        let (along, generators): (Vec<_>, Vec<_>) =
            RowStep::all_of(&cone.generators, layout)?.into_iter().partition(|step| step.back == 0);
        let offsets = RowStep::all_of(&cone.offsets, layout)?;
        let near = offsets.iter().filter(|step| step.back == 0);
        let mut near: Vec<_> = near.map(|step| step.shift as usize).collect();
        near.sort_unstable();
        let ring = 1 + generators.iter().chain(&offsets).map(|step| step.back).max().unwrap_or(0);
        (along.len() <= 1).then(|| {
            let along = along.first().map(|step| step.shift as usize);
            Self { generators, along, offsets, near, ring, bits: vec![0; ring * words] }
        })
    }

    /// Begins a row with what earlier rows give it.
    #[inline(always)]
    fn start(
        &mut self,
        row: usize,
        fits: &impl Fn(&RowStep) -> bool,
        wins: &mut [u64],
        first_move: &mut usize,
    ) {
        let words = wins.len();
        let at =
            |back: usize| (row - back) % self.ring * words..((row - back) % self.ring + 1) * words;
        let mut is_begun = false;
        for step in self.generators.iter().filter(|step| fits(step)) {
            let rows = self.bits.get_disjoint_mut([at(0), at(step.back)]);
            let [own, earlier] = rows.expect("the ring is longer than any step");
            put_shifted(own, earlier, step.shift, is_begun);
            is_begun = true;
        }
        if !is_begun {
            self.bits[at(0)].fill(0);
        }
        for step in self.offsets.iter().filter(|step| fits(step)) {
            *first_move = (step.shift.max(0) as usize).min(*first_move);
            match &self.generators[..] {
                [] if step.back == 0 => {}
                [ray] if ray.outer == step.outer && ray.shift == step.shift => {
                    put_shifted(wins, &self.bits[at(0)], 0, true);
                }
                _ => put_shifted(wins, &self.bits[at(step.back)], step.shift, true),
            }
        }
    }

    /// Adds a P-position of the row, and marks the later cells of the row that have a move to it,
    /// where the `gates` are open.
    #[inline]
    fn add(&mut self, row: usize, last: usize, wins: &mut [u64], gates: &RowGates) {
        let words = wins.len();
        let own = &mut self.bits[row % self.ring * words..][..words];
        let mut cell = last;
        while own.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 0) {
            if self.along == Some(1) {
                insert_from(own, cell);
                let Some(from) = self.near.first().map(|shift| cell + shift) else { return };
                return match gates.truth {
                    None => through(gates, &mut Vec::new(), wins, |own| insert_from(own, from)),
                    Some(true) => insert_from(wins, from),
                    Some(false) => {}
                };
            }
            insert(own, cell);
            let later = self.near.iter().map(|shift| cell + shift);
            later.filter(|&at| gates.is_open(at)).for_each(|at| insert(wins, at));
            cell += self.along.unwrap_or(0);
        }
    }
}

/// Sets a bit, unless it is past the end.
#[inline]
fn insert(bits: &mut [u64], at: usize) {
    if let Some(word) = bits.get_mut(at / 64) {
        *word |= 1 << (at % 64);
    }
}

fn insert_from(bits: &mut [u64], at: usize) {
    if let Some([first, rest @ ..]) = bits.get_mut(at / 64..) {
        *first |= u64::MAX << (at % 64);
        rest.fill(u64::MAX);
    }
}

fn first_zero(bits: &[u64], from: usize) -> Option<usize> {
    let (first, rest) = bits.get(from / 64..)?.split_first()?;
    let first = first | ((1 << (from % 64)) - 1);
    if first != u64::MAX {
        return Some(from / 64 * 64 + first.trailing_ones() as usize);
    }
    let is_full = |some: &&[u64]| some.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX;
    let skipped = 16 * rest.chunks_exact(16).take_while(is_full).count();
    let at = skipped + rest[skipped..].iter().position(|&word| word != u64::MAX)?;
    Some(64 * (from / 64 + 1 + at) + rest[at].trailing_ones() as usize)
}

/// Puts bit i of `from` at bit i + `shift` of `to`, wherever both exist. The bits that `to` had are
/// `kept` beside them, or else cleared.
#[inline(always)]
fn put_shifted(to: &mut [u64], from: &[u64], shift: isize, kept: bool) {
    let (words, bits) = (shift.div_euclid(64), shift.rem_euclid(64));
    // All but the two end words come from one whole word, or from a pair.
    let pair = usize::from(bits > 0);
    let first = words + pair as isize;
    let (start, skipped) = (to.len().min(first.max(0) as usize), (-first).max(0) as usize);
    let count = (to.len() - start).min(from.len().saturating_sub(skipped + pair));
    if !kept {
        to[..start].fill(0);
        to[start + count..].fill(0);
    }
    if bits > 0 {
        let last = (words + from.len() as isize, from[from.len() - 1] >> (64 - bits));
        for (at, word) in [(words, from[0] << bits), last] {
            to.get_mut(at as usize).into_iter().for_each(|to| *to |= word);
        }
    }
    if count > 0 {
        let (to, low) = (&mut to[start..start + count], &from[skipped..skipped + count]);
        let high = &from[skipped + pair..][..count];
        for ((to, high), low) in to.iter_mut().zip(high).zip(low) {
            let word = if bits == 0 { *low } else { high << bits | low >> (64 - bits) };
            *to = if kept { *to | word } else { word };
        }
    }
}

/// The P-positions of a region, by all coordinates but the last.
pub struct Marked {
    layout: CellLayout,
    /// What each of those coordinates adds to the number of a list.
    strides: Vec<usize>,
    /// Where each list of last coordinates starts.
    starts: Vec<u32>,
    lasts: Vec<u32>,
}

impl Marked {
    /// From the P-positions by rows, which need not run along the last coordinate.
    fn new(layout: &CellLayout, mut starts: Vec<u32>, mut lasts: Vec<u32>) -> Self {
        let (others, width) = (layout.axes.len() - 1, layout.width());
        let mut strides: Vec<_> = layout.strides[..others].iter().map(|own| own / width).collect();
        if layout.last_axis() != others {
            strides =
                (0..others).map(|axis| layout.extents[axis + 1..others].iter().product()).collect();
            let mut all = Vec::with_capacity(lasts.len());
            for (row, ends) in starts.windows(2).enumerate() {
                for &last in &lasts[ends[0] as usize..ends[1] as usize] {
                    let position = layout.position(row * width + last as usize);
                    let list: usize = strides.iter().zip(&position).map(|(a, b)| a * b).sum();
                    all.push((list, position[others] as u32));
                }
            }
            all.sort_unstable();
            let lists = all.last().map_or(0, |&(list, _)| list + 1);
            starts =
                (0..=lists).map(|list| all.partition_point(|own| own.0 < list) as u32).collect();
            lasts = all.into_iter().map(|(_, last)| last).collect();
        }
        Self { layout: layout.clone(), strides, starts, lasts }
    }
}

impl Strategy for Marked {
    fn value(&self, position: &[i128]) -> Result<u128> {
        let (&last, others) = position.split_last().ok_or_else(|| outside(position))?;
        self.layout.cell(position).ok_or_else(|| outside(position))?;
        Ok(self.completions(others).binary_search(&(last as u32)).is_err().into())
    }

    fn has_values(&self) -> bool {
        false
    }

    fn most_completions(&self) -> Option<usize> {
        Some(self.starts.windows(2).map(|ends| (ends[1] - ends[0]) as usize).fold(1, usize::max))
    }

    fn completions(&self, others: &[i128]) -> &[u32] {
        let list: usize =
            self.strides.iter().zip(others).map(|(stride, &c)| stride * c as usize).sum();
        match self.starts.get(list..list + 2) {
            Some(&[start, end]) => &self.lasts[start as usize..end as usize],
            _ => &[],
        }
    }

    fn explain(&self, _position: &[i128], _: Allowance<'_>) -> Result<Vec<String>> {
        let account = "The outcome comes from listing the smaller P-positions: \
                       a position is N just when it has a move to one of them.";
        Ok(vec![account.into()])
    }
}
