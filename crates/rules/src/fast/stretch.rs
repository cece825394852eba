//! Options that are a stretch of a line: `base + t · direction` for t in a range.
//!
//! In a table such options are every `step`th cell from a first to a last. Each residue of the step
//! keeps a *window*, the cells that it was last asked for, and the set of their values. The next
//! stretch moves the window, which costs only the cells that come and go. That is right however the
//! ends move, and cheap when they slide. Counts of the values are kept once a window has lost a
//! cell; a ray, which runs to the edge of the table, never needs them.

use std::ops::Range;

use grundy_core::memory;

use super::array::Guard;
use super::branch::Branch;
use super::layout::{CellLayout, LONGEST_AXIS};
use super::run::{OptionRun, RunCells};
use super::sets::ValueSets;
use super::walk::LaneWalk;
use crate::analysis::{SpanScope, as_number, binary, variable};
use crate::{Binary, Qualifier, Tree};

/// A stretch that is never longer than this is faster as a loop.
const SHORT: i128 = 12;
/// With this many lines side by side, their rays are lengthened in a loop of their own.
const MANY_LINES: usize = 16;

/// A run of one part, in the one loop of its branch, whose direction is the same everywhere.
pub struct LineStretch {
    /// The conditions before the loop.
    gates: Vec<Tree>,
    run: OptionRun,
    pub direction: Vec<i128>,
}

impl LineStretch {
    /// The stretches that together are a branch's options.
    pub fn all_of(branch: &Branch, slots: usize) -> Option<Vec<Self>> {
        let (runs, all) =
            (branch.position().and(OptionRun::all_of(branch, slots))?, &branch.qualifiers);
        (all.iter().filter_map(Qualifier::slot).count() == 1).then_some(())?;
        let gates =
            all.iter().take_while(|own| own.slot().is_none()).flat_map(Qualifier::expressions);
        let gates: Vec<Tree> = gates.cloned().collect();
        let mut scope = SpanScope::new(&vec![LONGEST_AXIS as i128; branch.coordinates], slots);
        all.iter().try_for_each(|qualifier| scope.enter(qualifier))?;
        let length = binary(Binary::Subtract, variable(runs[0].slot), runs[0].first.clone());
        (scope.most(&length, all.iter()) >= SHORT).then_some(())?;
        let direction: Vec<i128> =
            runs[0].direction.iter().map(as_number).collect::<Option<_>>()?;
        Some(
            runs.into_iter()
                .map(|run| Self { gates: gates.clone(), run, direction: direction.clone() })
                .collect(),
        )
    }

    fn is_gated(&self) -> bool {
        !self.gates.is_empty() || self.run.is_gated()
    }

    /// Adds the cells from the first option to past the last, for each of the walk's positions, or
    /// nothing if none has any.
    fn cells(
        &self,
        walk: &LaneWalk,
        start: usize,
        step: usize,
        all: &mut Vec<Range<usize>>,
    ) -> Option<()> {
        let guard =
            self.gates.iter().try_fold(Guard::All, |guard, gate| walk.keep(&guard, gate))?;
        let Some(RunCells { ends: [one, other], .. }) = self.run.cells(walk, &guard)? else {
            return Some(());
        };
        let (guard, one, other, mut descends) =
            (&one.guard, one.parts.first()?, other.parts.first()?, true);
        all.extend((0..walk.lanes.count).map(|lane| {
            if !guard.has(lane) {
                return 0..0;
            }
            let (one, other) = (one.at(lane), other.at(lane));
            descends &= one.max(other) < start + lane;
            one.min(other)..one.max(other) + step
        }));
        descends.then_some(())
    }
}

/// Stretches of one step, with a set of values for each residue.
#[derive(Default)]
pub struct LineSets {
    step: usize,
    /// In a skewed order, moves lead to other rows, so each row of this width has the set instead.
    row: Option<usize>,
    /// The first of those sets, and their number.
    pub sets: usize,
    pub count: usize,
    /// Several share their sets if they lie on the one line of heaps.
    members: Vec<Slider>,
    /// If it is kept, how often each residue's windows hold each value.
    counts: Vec<u32>,
    /// The sets of the positions in hand, as far as [`Self::lengthen`] has come.
    reached: Vec<usize>,
    capacity: usize,
}

struct Slider {
    stretch: LineStretch,
    windows: Vec<Range<usize>>,
    /// The cells that each position in hand wants.
    wanted: Vec<Range<usize>>,
}

impl LineSets {
    pub fn add(all: &mut Vec<Self>, stretch: LineStretch, step: usize, layout: &CellLayout) {
        let row = (step == 1 && layout.skew().is_some()).then(|| layout.width());
        let count = row.map_or(step, |width| layout.cells / width);
        // A window that a gate shuts would have to be emptied, if it shared its set.
        let shares = |stretch: &LineStretch| stretch.direction.len() == 1 && !stretch.is_gated();
        let joins = |lines: &&mut Self| lines.step == 1 && shares(&lines.members[0].stretch);
        let shared = all.iter_mut().find(joins).filter(|_| step == 1 && shares(&stretch));
        let members = vec![Slider { stretch, windows: Vec::new(), wanted: Vec::new() }];
        match shared {
            Some(lines) => lines.members.extend(members),
            None => all.push(Self { step, row, count, members, ..Self::default() }),
        }
    }

    pub fn has_counts(&self) -> bool {
        !self.counts.is_empty()
    }

    /// Makes room for the values below `capacity`, out of the `bytes` that are left.
    pub fn widen(&mut self, capacity: usize, bytes: &mut usize) -> Option<()> {
        if self.has_counts() || self.members.len() > 1 {
            self.count_up_to(capacity, bytes)?;
        }
        self.members.iter_mut().for_each(|member| member.windows.resize(self.count, 0..0));
        self.capacity = capacity;
        Some(())
    }

    fn count_up_to(&mut self, capacity: usize, bytes: &mut usize) -> Option<()> {
        let more = self.count.checked_mul(capacity)? - self.counts.len();
        *bytes = bytes.checked_sub(more.checked_mul(size_of::<u32>())?)?;
        self.counts = widened(&self.counts, self.count, capacity)?;
        Some(())
    }

    /// Takes the walk's positions in hand. The first is the cell `start`.
    pub fn plan(&mut self, walk: &LaneWalk, start: usize) -> Option<()> {
        self.reached.clear();
        for member in &mut self.members {
            member.wanted.clear();
            member.stretch.cells(walk, start, self.step, &mut member.wanted)?;
            member.wanted.resize(walk.lanes.count, 0..0);
        }
        Some(())
    }

    /// Moves the windows of the positions from `first` on, while each is the next line's and gains
    /// one known cell. They do not wait for each other, so their reads of memory overlap.
    #[inline(never)]
    fn lengthen<T: Copy + Into<u32>>(&mut self, first: usize, table: &[T], sets: &mut ValueSets) {
        let Slider { windows, wanted, .. } = &mut self.members[0];
        let (step, mut residue) = (self.step, wanted[first].start % self.step);
        self.reached.resize(first, 0);
        for wanted in wanted[first..].iter().take(step) {
            let (window, set) = (&mut windows[residue], self.sets + residue);
            let gains_one = wanted.start == window.start && wanted.end == window.end + step;
            // An empty window may lie on any line.
            match table.get(window.end) {
                Some(&value) if gains_one && window.start < window.end => {
                    sets.insert(set, value.into() as usize);
                    window.end = wanted.end;
                    self.reached.push(set);
                }
                _ => return,
            }
            residue = if residue + 1 == step { 0 } else { residue + 1 };
        }
    }

    /// Moves the windows to one of those positions, and adds its set to `options` unless it is empty.
    #[inline(always)]
    pub fn reach<T: Copy + Into<u32>>(
        &mut self,
        lane: usize,
        table: &[T],
        sets: &mut ValueSets,
        options: &mut Vec<usize>,
        bytes: &mut usize,
    ) -> Option<()> {
        if lane >= self.reached.len() && self.step >= MANY_LINES && !self.has_counts() {
            self.lengthen(lane, table, sets);
        }
        if let Some(&set) = self.reached.get(lane) {
            options.push(set);
            return Some(());
        }
        let (row, step) = (self.row, self.step as u32);
        let line =
            |cell: u32| row.map_or_else(|| cell % step, |width| cell / width as u32) as usize;
        let Slider { windows, wanted, .. } = &mut self.members[0];
        let wanted = wanted[lane].clone();
        if self.counts.is_empty() {
            if wanted.is_empty() {
                return Some(());
            }
            let residue = line(wanted.start as u32);
            let (window, set) = (&mut windows[residue], self.sets + residue);
            if window.end <= wanted.start || wanted.end <= window.start {
                sets.clear(set);
                *window = wanted.start..wanted.start;
            }
            if wanted.start <= window.start && window.end <= wanted.end {
                outside(&wanted, window, self.step, |cell| {
                    sets.insert(set, table[cell].into() as usize)
                });
                *window = wanted;
                options.push(set);
                return Some(());
            }
            windows.fill(0..0);
            (self.sets..self.sets + self.count).for_each(|set| sets.clear(set));
            self.count_up_to(self.capacity, bytes)?;
        }
        let is_shared = self.members.len() > 1;
        for Slider { windows, wanted, .. } in &mut self.members {
            let wanted = wanted[lane].clone();
            if wanted.is_empty() && !is_shared {
                continue;
            }
            let residue = line(wanted.start as u32);
            let (window, set) = (&mut windows[residue], self.sets + residue);
            let counts = &mut self.counts[residue * self.capacity..][..self.capacity];
            outside(&wanted, window, self.step, |cell| {
                let value = table[cell].into() as usize;
                counts[value] += 1;
                sets.insert(set, value);
            });
            outside(window, &wanted, self.step, |cell| {
                let value = table[cell].into() as usize;
                counts[value] -= 1;
                if counts[value] == 0 {
                    sets.remove(set, value);
                }
            });
            if !wanted.is_empty() && options.last() != Some(&set) {
                options.push(set);
            }
            *window = wanted;
        }
        Some(())
    }
}

/// `count` rows of `width`, each starting with its row of `narrow`. `None` if memory is refused.
fn widened<T: Copy + Default>(narrow: &[T], count: usize, width: usize) -> Option<Vec<T>> {
    let mut wide = Vec::new();
    memory::reserve(&mut wide, count as u128 * width as u128, String::new).ok()?;
    wide.resize(count * width, T::default());
    if !narrow.is_empty() {
        for (to, from) in wide.chunks_mut(width).zip(narrow.chunks(narrow.len() / count)) {
            to[..from.len()].copy_from_slice(from);
        }
    }
    Some(wide)
}

/// Visits the cells of `own` that `other` lacks. Both start at the same residue, or are empty.
#[inline(always)]
fn outside(own: &Range<usize>, other: &Range<usize>, step: usize, mut visit: impl FnMut(usize)) {
    for (mut cell, end) in
        [(own.start, own.end.min(other.start)), (own.start.max(other.end), own.end)]
    {
        while cell < end {
            visit(cell);
            cell += step;
        }
    }
}
