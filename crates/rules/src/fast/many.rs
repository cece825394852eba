//! One position with many options, a lane each.
//!
//! Threads can start on several positions at once. An option that needs a value which is not known
//! yet waits, and is marked when its position's turn comes.

use super::array::{Array, Guard};
use super::evaluate::MOST_LANES;
use super::loops::Loops;
use super::run::OptionRun;
use super::strands::{Strand, Strands};
use super::walk::{Ground, LaneWalk, Located};
use crate::analysis::linear::{Linear, ends};
use crate::cost::least_steps;
use crate::{MAX_STEPS, Position, Qualifier, Target, Tree};

/// The most arrays of options that wait. With more, the position is done again from the start.
const MOST_WAITING: usize = 256;
/// An option costs about as much as this many of its lanes.
const OVERHEAD: u64 = 64;

/// What the positions of a table have in common.
#[derive(Clone, Copy)]
pub struct CellTask<'a> {
    pub ground: Ground<'a>,
    pub loops: &'a [Loops],
    /// The runs with no long loop around them, for the positions from this cell on.
    pub planned: (usize, &'a [Strands]),
    /// The amounts that may be taken from a heap, increasing.
    pub takes: &'a [u32],
    /// If any option [`is_consecutive`], the nim-sum of the values below each heap.
    pub running_sums: &'a [u32],
}

/// The values of one position's options.
#[derive(Default)]
pub struct ValueMarks {
    /// The latest stamp of each value. The second half is spare, and ends with a place for lanes
    /// with no option.
    stamps: Vec<u16>,
    stamp: u16,
    /// All values below this one are marked.
    floor: usize,
    pub has_move: bool,
    /// The lanes that were marked.
    pub work: usize,
    waiting: Vec<Located>,
    waiting_strands: Vec<Strand>,
    /// The takes that wait, which are the first.
    waiting_takes: usize,
    is_incomplete: bool,
}

impl ValueMarks {
    /// Makes room for the values below `capacity`, a power of 2.
    #[inline]
    pub fn widen(&mut self, capacity: usize) {
        if self.stamps.len() < 2 * capacity {
            self.stamps.pop();
            self.stamps.resize(2 * capacity, 0);
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.stamp == u16::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        (self.has_move, self.work, self.floor) = (false, 0, 0);
    }

    #[inline]
    pub fn mark(&mut self, value: u32) {
        (self.stamps[value as usize], self.has_move) = (self.stamp, true);
    }

    #[inline]
    pub fn has(&self, value: usize) -> bool {
        self.stamps[value] == self.stamp
    }

    pub fn mex(&self) -> usize {
        let is_full = |some: &&[u16]| some.iter().fold(true, |all, &own| all & (own == self.stamp));
        let later = self.stamps[self.floor..].chunks_exact(32);
        let skipped = self.floor + 32 * later.take_while(is_full).count();
        skipped + self.stamps[skipped..].iter().take_while(|&&own| own == self.stamp).count()
    }

    /// Does as much of the mex as the marks so far allow, on the thread that has them in its cache.
    pub fn raise_floor(&mut self) {
        self.floor = self.mex();
    }

    /// Marks values, of which `u32::MAX` is none.
    #[inline]
    fn mark_all(&mut self, values: impl ExactSizeIterator<Item = u32>) {
        self.work += values.len();
        let (last, stamp) = (self.stamps.len().wrapping_sub(1), self.stamp);
        let stamps = &mut self.stamps[..=last];
        for value in values {
            stamps[value as usize & last] = stamp;
        }
    }

    fn mark_option<T: Copy + Into<u32>>(&mut self, option: &Located, table: &[T]) {
        if option.guard.is_empty() {
            return;
        }
        self.has_move = true;
        match option.as_slice(table) {
            Some((same, own)) => self.mark_all(own.iter().map(move |&own| same ^ own.into())),
            None => self.mark_all(option.values(table, u32::MAX).iter().copied()),
        }
    }

    /// Marks what the table settles of a strand, and lets the rest wait.
    #[inline]
    fn mark_strand<T: Copy + Into<u32>>(&mut self, strand: Strand, table: &[T]) -> Option<()> {
        let known = strand.known(table.len());
        (self.has_move, self.work) = (true, self.work + strand.count);
        (self.work as u64 <= MAX_STEPS).then_some(())?;
        if known.len() == strand.count {
            strand.mark(table, &mut self.stamps, self.stamp);
            return Some(());
        }
        if !known.is_empty() {
            strand.part(known.clone()).mark(table, &mut self.stamps, self.stamp);
        }
        let rest =
            [0..known.start, known.end..strand.count].into_iter().filter(|rest| !rest.is_empty());
        self.waiting_strands.extend(rest.map(|rest| strand.part(rest)));
        Some(())
    }

    fn mark_takes<T: Copy + Into<u32>>(&mut self, takes: &[u32], table: &[T], cell: usize) {
        self.has_move |= !takes.is_empty();
        self.mark_all(takes.iter().map(|&take| table[cell - take as usize].into()));
    }

    /// Marks the options of `cell` that the table settles so far.
    pub fn start<T: Copy + Into<u32>>(
        &mut self,
        task: CellTask,
        table: &[T],
        cell: usize,
    ) -> Option<()> {
        self.clear();
        self.waiting.clear();
        self.waiting_strands.clear();
        self.is_incomplete = false;
        let up_to = |most: usize| task.takes.partition_point(|&take| take as usize <= most);
        self.waiting_takes = up_to(cell - table.len());
        self.mark_takes(&task.takes[self.waiting_takes..up_to(cell)], table, cell);
        let (first, planned) = task.planned;
        planned
            .iter()
            .filter_map(|strands| strands.at(cell - first))
            .try_for_each(|strand| self.mark_strand(strand, table))?;
        if task.loops.iter().all(is_planned) {
            return Some(());
        }
        let mut walk = LaneWalk::new(task.ground, cell, 1, MAX_STEPS);
        let walked = task.loops.iter().filter(|loops| !is_planned(loops)).try_for_each(|loops| {
            if loops.runs.is_some() {
                return each_run(&mut walk, loops, &mut |walk, strands| {
                    let mut all = (0..walk.lanes.count).filter_map(|lane| strands.at(lane));
                    all.try_for_each(|strand| self.mark_strand(strand, table))
                });
            }
            (walk.spread, walk.stop) = (loops.spread, None);
            walk.options(loops.all(), &mut |walk, target, guard| {
                self.target(task, walk, target, guard, table)
            })
        });
        // Whatever stopped the walk may have been only an option that is not known yet.
        self.is_incomplete = walked.is_none();
        walked.or((table.len() < cell).then_some(()))
    }

    /// Marks the others, now that the table ends just before the position.
    pub fn finish<T: Copy + Into<u32>>(&mut self, task: CellTask, table: &[T]) -> Option<()> {
        if self.is_incomplete {
            self.start(task, table, table.len())?;
            // Threads gain nothing here.
            self.work = 0;
        }
        self.mark_takes(&task.takes[..self.waiting_takes], table, table.len());
        for strand in self.waiting_strands.drain(..) {
            (strand.known(table.len()).len() == strand.count)
                .then(|| strand.mark(table, &mut self.stamps, self.stamp))?;
        }
        while let Some(option) = self.waiting.pop() {
            (option.end <= table.len()).then(|| self.mark_option(&option, table))?;
        }
        Some(())
    }

    fn target<T: Copy + Into<u32>>(
        &mut self,
        task: CellTask,
        walk: &mut LaneWalk,
        target: &Target,
        guard: &Guard,
        table: &[T],
    ) -> Option<()> {
        let Target::SumOver(part, qualifiers) = target else {
            let option = walk.locate(target.parts()?, guard)?;
            if option.end <= table.len() {
                self.mark_option(&option, table);
                return Some(());
            }
            // One thread finishes every position, so as little as possible is left to it.
            let late = option.lanes_from(table.len());
            for known in [0..late.start, late.end..option.lanes.count] {
                if !known.is_empty() {
                    self.mark_option(&option.part(known), table);
                }
            }
            self.waiting.push(option.part(late));
            return (self.waiting.len() <= MOST_WAITING).then_some(());
        };
        let sums = match consecutive(part, qualifiers) {
            Some(run) => sums_of_runs(walk, run, guard, &task.running_sums[..=table.len()])?,
            None => sums_of_parts(walk, part, qualifiers, guard, table)?,
        };
        self.has_move |= sums.iter().any(|&sum| sum != u32::MAX);
        self.mark_all(sums.into_iter());
        Some(())
    }
}

/// Whether the options are runs that are found for many positions at once.
fn is_planned(loops: &Loops) -> bool {
    matches!(loops.runs, Some((_, None)))
}

/// Those runs, for the positions in a walk's lanes.
pub fn plan<'a>(mut walk: LaneWalk<'a>, loops: &'a [Loops]) -> Option<Vec<Strands>> {
    let mut planned = Vec::new();
    for loops in loops.iter().filter(|loops| is_planned(loops)) {
        each_run(&mut walk, loops, &mut |_, strands| {
            planned.push(strands);
            Some(())
        })?;
    }
    Some(planned)
}

fn each_run<'a>(
    walk: &mut LaneWalk<'a>,
    loops: &'a Loops,
    visit: &mut dyn FnMut(&LaneWalk, Strands) -> Option<()>,
) -> Option<()> {
    let (runs, spread) = loops.runs.as_ref()?;
    (walk.spread, walk.stop) = (*spread, loops.spread);
    walk.options(loops.all(), &mut |walk, target, guard| {
        let is_own =
            |(place, _): &&(usize, OptionRun)| std::ptr::eq(target, &loops.targets[*place]);
        runs.iter().filter(is_own).try_for_each(|(_, run)| match run.cells(walk, guard)? {
            Some(cells) => visit(walk, Strands::new(walk, cells)?),
            None => Some(()),
        })
    })
}

/// A sum of the heaps from `first + shift` to `last + shift`.
struct HeapRun<'a> {
    first: &'a Tree,
    last: &'a Tree,
    shift: i64,
}

fn consecutive<'a>(part: &Position, qualifiers: &'a [Qualifier]) -> Option<HeapRun<'a>> {
    let ([heap], [Qualifier::For { slot, items }]) = (&part[..], qualifiers) else { return None };
    let ((first, last), heap) = (ends(items)?, Linear::of(heap)?);
    (heap.terms == [(*slot, 1)]).then_some(HeapRun {
        first,
        last: last?,
        shift: heap.constant as i64,
    })
}

/// Whether an option is a sum of consecutive heaps.
pub fn is_consecutive(target: &Target) -> bool {
    matches!(target, Target::SumOver(part, qualifiers) if consecutive(part, qualifiers).is_some())
}

fn sums_of_runs(walk: &LaneWalk, run: HeapRun, guard: &Guard, running: &[u32]) -> Option<Vec<u32>> {
    let (firsts, lasts) = (walk.eval(run.first, guard)?, walk.eval(run.last, guard)?);
    // Most often one end stays, and the other goes up heap by heap.
    let known = |ends: &Array, shift: i64| match *ends {
        Array::Ramp { first, step: step @ (0 | 1) } => {
            let first = usize::try_from(first.checked_add(shift)?).ok()?;
            running.get(first..=first + step as usize * (walk.lanes.count - 1))
        }
        _ => None,
    };
    if let (Some(a), Some(b)) = (known(&firsts, run.shift), known(&lasts, run.shift + 1))
        && let ([same], all) | (all, [same]) = (a, b)
        && all.len() == walk.lanes.count
        && [0, all.len() - 1].iter().all(|&lane| firsts.at(lane) <= lasts.at(lane) + 1)
        && *guard == Guard::All
    {
        return Some(all.iter().map(|sum| sum ^ same).collect());
    }
    let mut sums = vec![u32::MAX; walk.lanes.count];
    for (lane, sum) in sums.iter_mut().enumerate().filter(|(lane, _)| guard.has(*lane)) {
        let first = firsts.at(lane).checked_add(run.shift)?;
        let end = lasts.at(lane).checked_add(run.shift + 1)?;
        if end <= first {
            *sum = 0;
        } else if first >= 0 {
            *sum = running.get(usize::try_from(end).ok()?)? ^ running[first as usize];
        } else if end.abs_diff(first) > MAX_STEPS {
            return None;
        }
    }
    Some(sums)
}

fn sums_of_parts<T: Copy + Into<u32>>(
    walk: &mut LaneWalk,
    part: &Position,
    qualifiers: &[Qualifier],
    guard: &Guard,
    table: &[T],
) -> Option<Vec<u32>> {
    let mut sums = vec![0; walk.lanes.count];
    let mut is_move: Vec<bool> = (0..sums.len()).map(|lane| guard.has(lane)).collect();
    walk.each(qualifiers, guard, &mut |walk, guard| {
        let part = walk.locate(std::slice::from_ref(part), guard)?;
        (part.end <= table.len()).then_some(())?;
        if part.guard != *guard {
            let lost = |lane: &usize| guard.has(*lane) && !part.guard.has(*lane);
            (0..sums.len()).filter(lost).for_each(|lane| is_move[lane] = false);
        }
        sums.iter_mut().zip(part.values(table, 0)).for_each(|(sum, value)| *sum ^= value);
        Some(())
    })?;
    Some(
        sums.iter()
            .zip(is_move)
            .map(|(&sum, is_move)| if is_move { sum } else { u32::MAX })
            .collect(),
    )
}

/// About how many options the loops try at `cell`, if that is at most `most`.
pub fn work(ground: Ground, loops: &[Loops], cell: usize, most: u64) -> Option<u64> {
    let allowed = most.min(MAX_STEPS);
    let position: Vec<_> = ground.layout.position(cell).into_iter().map(|at| at as i128).collect();
    loops
        .iter()
        .all(|own| least_steps(&own.qualifiers, &position) <= allowed as f64)
        .then_some(())?;
    let (mut walk, mut work) = (LaneWalk::new(ground, cell, 1, allowed), 0);
    let mut count = |walk: &mut LaneWalk, _: &Guard| {
        work += match walk.lanes.count {
            1 => 1,
            lanes => (lanes as u64 + OVERHEAD).min(MOST_LANES as u64),
        };
        (work <= most).then_some(())
    };
    for loops in loops {
        walk.spread = loops.spread;
        walk.options(loops.all(), &mut |walk, target, guard| match target {
            Target::SumOver(_, own) if !is_consecutive(target) => walk.each(own, guard, &mut count),
            _ => count(walk, guard),
        })?;
    }
    Some(work.max(allowed - walk.steps_left))
}
