//! Filling a table of values, cell by cell, with each branch run in the way that suits it.

use std::collections::BTreeSet;

use grundy_core::game::{HeapKernel, Symmetry};
use grundy_core::sequence::{Play, Values};
use grundy_core::simd::Level;
use grundy_core::{Control, each_width};
use rayon::prelude::*;

use super::blocking::OptionCounts;
use super::branch::Branch;
use super::cone::{CellPlace, Cone, Shadows};
use super::evaluate::MOST_LANES;
use super::few::Few;
use super::layout::CellLayout;
use super::limits::MOST_BRANCHES;
use super::listed::ListedMoves;
use super::loops::Loops;
use super::many::{self, CellTask, ValueMarks};
use super::sets::{BLOCK, ValueSets};
use super::sieve::FactorSieve;
use super::stretch::{LineSets, LineStretch};
use super::walk::{Ground, LaneWalk};
use crate::{MAX_STEPS, Rule};

/// Rows shorter than this share a block of lanes, though their arrays are then no ramps.
const SHORT_ROW: usize = 128;
/// The longest step of a stretch of heaps. Each residue of it takes a set of all values.
const LONGEST_STEP: usize = 32;
/// The options of a position that make it worth sharing positions between threads.
const SHARED_WORK: usize = 4096;
/// The positions that a thread starts on at once. More leave more options waiting.
const SHARE: usize = 8;
/// The blocks of positions with few options that a thread starts on at once.
const SHARED_BLOCKS: usize = 32;
/// The work of a longer table is first judged here, where its sieve and its list of moves are small.
const EARLY_HEAPS: usize = 1 << 21;
/// The memory that the sets of a sequence may take.
const SEQUENCE_BYTES: usize = u32::MAX as usize;

/// A way in which options are found. No result depends on it, and tests ask which were used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Path {
    Listed,
    Ray,
    Sliding,
    Box,
    Plane,
    Capped,
    Marking,
    Few,
    Many,
    Runs,
    Skewed,
    Mirrored,
    Blocking,
    Threads,
}

pub struct Filler {
    pub(super) layout: CellLayout,
    slots: usize,
    terminal: u32,
    /// The options that the opponent may forbid. With any, all options are counted one by one.
    blocked: usize,
    counts: OptionCounts,
    /// A position with many options takes the value of an earlier one of its orbit.
    symmetry: Symmetry,
    loops: Vec<Loops>,
    /// The branches of a rule on heaps whose moves are listed, and those up to a heap.
    listed: Vec<ListedMoves>,
    takes: Vec<u32>,
    listed_end: usize,
    sieve: FactorSieve,
    wants_sieve: bool,
    running_sums: Option<Vec<u32>>,
    unions: Unions,
    /// One for each position that threads start on at once.
    marks: Vec<ValueMarks>,
    /// The same for each block of positions with few options.
    words: Vec<[u64; MOST_LANES]>,
    /// The cells whose values `capacity` takes into account.
    seen: usize,
    /// Whether the last block had few options and no others, and the last position very many.
    is_few: bool,
    is_heavy: bool,
    /// The ways that it has used.
    pub paths: BTreeSet<Path>,
}

/// The branches whose values are kept as sets.
#[derive(Default)]
struct Unions {
    lines: Vec<LineSets>,
    boxes: Vec<Shadows>,
    sets: ValueSets,
    count: usize,
    /// A power of 2 above every value so far.
    capacity: usize,
    /// The memory that is left for them.
    bytes: usize,
    /// The sets that hold the options of the position in hand.
    options: Vec<usize>,
}

impl Filler {
    /// For the heaps of a rule on one coordinate.
    pub fn of_heaps(rule: &Rule, play: Play) -> Self {
        let branches: Vec<_> = Branch::all_of(rule).collect();
        Self::new(rule, &branches, CellLayout::heaps(), play, SEQUENCE_BYTES)
    }

    pub(super) fn new(
        rule: &Rule,
        branches: &[Branch],
        layout: CellLayout,
        play: Play,
        bytes: usize,
    ) -> Self {
        let (mut unions, mut loops, mut listed) =
            (Unions { bytes, ..Unions::default() }, vec![], vec![]);
        let (slots, blocked) = (rule.slots(), rule.manner.blocked());
        for branch in branches {
            if blocked > 0 {
                Loops::add(&mut loops, branch.clone(), slots);
                continue;
            }
            let mut others = branch.unrolled(MOST_BRANCHES);
            let copies = others.len();
            others.retain(|copy| unions.adopt(copy, slots, &layout).is_none());
            if others.len() == copies {
                others = vec![branch.clone()];
            }
            // A long constant range is one stretch, and no list of moves.
            if copies > 1 && others.len() == 1 && unions.adopt(&others[0], slots, &layout).is_some()
            {
                continue;
            }
            for other in others {
                match ListedMoves::of(&other).filter(|_| layout.axes.len() == 1) {
                    Some(moves) => listed.push(moves),
                    None => Loops::add(&mut loops, other, slots),
                }
            }
        }
        unions.number_sets();
        let has_orbits = layout.axes.len() > 1 && !loops.is_empty() && blocked == 0;
        Self {
            paths: layout.skew().map(|_| Path::Skewed).into_iter().collect(),
            symmetry: if has_orbits { rule.symmetry() } else { Symmetry::None },
            layout,
            slots,
            terminal: play.terminal_value() as u32,
            blocked,
            counts: OptionCounts::default(),
            loops,
            listed,
            takes: Vec::new(),
            listed_end: 0,
            sieve: FactorSieve::default(),
            wants_sieve: branches.iter().any(FactorSieve::is_wanted),
            running_sums: branches.iter().any(|b| many::is_consecutive(&b.target)).then(|| vec![0]),
            unions,
            marks: Vec::new(),
            words: Vec::new(),
            seen: 0,
            is_few: false,
            is_heavy: false,
        }
    }

    /// How many sets of values it keeps.
    pub(super) fn sets(&self) -> usize {
        self.unions.count
    }

    /// Whether the whole table takes at most about `most` options that are tried one by one.
    pub(super) fn is_within(&mut self, most: u64, level: Level, control: &Control) -> bool {
        // The last cell has the most options, and the mean is about half as many.
        let each = most.saturating_mul(2) / self.layout.cells as u64;
        let (cells, is_heaps) = (self.layout.cells, self.layout.axes.len() == 1);
        let early = Some(EARLY_HEAPS).filter(|&early| is_heaps && early < cells);
        early.into_iter().chain([cells]).all(|end| {
            self.prepare(end, control);
            let Self { ref layout, ref sieve, slots, terminal, .. } = *self;
            let ground = Ground { layout, sieve, slots, terminal, level, control };
            let left = each.checked_sub(self.takes.len() as u64);
            left.and_then(|left| many::work(ground, &self.loops, layout.fullest(end), left))
                .is_some()
        })
    }

    /// Appends values until there are `to`. It is `None` if it stops at a cell that it cannot do.
    pub fn fill(
        &mut self,
        values: &mut Values,
        to: usize,
        level: Level,
        control: &Control,
    ) -> Option<()> {
        let to = to.min(self.layout.cells);
        self.prepare(to, control);
        while let start = values.len()
            && start < to
        {
            control.check().ok()?;
            match self.block_at(start, to) {
                0 => each_width!(values, all => {
                    all.resize((start + 1).next_multiple_of(self.layout.width()), 0)
                }),
                _ if self.is_few && to - start >= SHARED_BLOCKS * MOST_LANES => {
                    self.share(values, to, level, control);
                }
                count => self.block(values, count, level, control)?,
            }
        }
        Some(())
    }

    /// The cells of the block that begins at `start`. It is 0 if the rest of the row is left out.
    fn block_at(&self, start: usize, to: usize) -> usize {
        let (layout, position) = (&self.layout, self.layout.position(start));
        let left = match layout.is_box() && layout.width() < SHORT_ROW {
            true => MOST_LANES,
            false => layout.row_length(&position).saturating_sub(position[layout.last_axis()]),
        };
        left.min(MOST_LANES).min(to - start)
    }

    /// Appends some blocks whose positions have few options, which threads find and look up.
    fn share(&mut self, values: &mut Values, to: usize, level: Level, control: &Control) {
        let (mut blocks, mut end) = (Vec::new(), values.len());
        while blocks.len() < SHARED_BLOCKS * rayon::current_num_threads()
            && end < to
            && let count @ 1.. = self.block_at(end, to)
        {
            blocks.push((end, count));
            end += count;
        }
        let Self { ref layout, ref sieve, slots, terminal, .. } = *self;
        let ground = Ground { layout, sieve, slots, terminal, level, control };
        self.words.resize(blocks.len(), [0; MOST_LANES]);
        let started = blocks.par_iter().zip(&mut self.words).map(|(&(start, count), words)| {
            words.fill(0);
            let mut few = Few::new(ground, &self.loops, &self.takes, start, count)?;
            each_width!(&*values, table => few.look_up(table, words));
            Some(few)
        });
        let started = started.collect::<Vec<_>>().into_iter().map_while(|few| few);
        for (few, words) in started.zip(&mut self.words) {
            each_width!(values, table => few.fill(table, words, terminal));
        }
        self.is_few = values.len() == end;
        self.paths.insert(Path::Threads);
    }

    /// Makes the sieve and the list of moves reach the cells below `to`.
    fn prepare(&mut self, to: usize, control: &Control) {
        let end = self.layout.extents.iter().copied().fold(0, usize::max);
        let is_heaps = self.layout.axes.len() == 1;
        if self.wants_sieve {
            self.sieve.cover(if is_heaps { to } else { end }, control);
        }
        if to <= self.listed_end {
            return;
        }
        self.listed_end = to.max(2 * self.listed_end).min(end);
        let (corner, mut steps) = ([self.listed_end as i128 - 1], MAX_STEPS);
        self.takes.clear();
        for listed in std::mem::take(&mut self.listed) {
            let before = self.takes.len();
            let add = &mut |taken: &[i128]| self.takes.push(taken[0] as u32);
            if listed.list(&corner, self.slots, &mut steps, control, add).is_some() {
                self.listed.push(listed);
            } else {
                self.takes.truncate(before);
                Loops::add(&mut self.loops, listed.branch, self.slots);
            }
        }
        self.takes.sort_unstable();
        self.takes.dedup();
        self.paths.extend((!self.takes.is_empty()).then_some(Path::Listed));
    }

    /// Appends the values of `count` cells.
    fn block(
        &mut self,
        values: &mut Values,
        count: usize,
        level: Level,
        control: &Control,
    ) -> Option<()> {
        let Self { layout, loops, takes, unions, marks, running_sums, paths, .. } = self;
        let (start, sieve, terminal) = (values.len(), &self.sieve, self.terminal);
        let ground = Ground { layout, sieve, slots: self.slots, terminal, level, control };
        if self.blocked > 0 {
            paths.insert(Path::Blocking);
            return (0..count).try_for_each(|_| {
                control.check().ok()?;
                let value = each_width!(&*values, table => self.counts.next(ground, loops, table, self.blocked));
                value.map(|value| values.push(value))
            });
        }
        let mut few = Few::new(ground, loops, takes, start, count);
        self.is_few = few.is_some() && unions.count == 0;
        paths.extend(few.is_none().then_some(Path::Many));
        if let Some(few) = few.take_if(|_| self.is_few) {
            paths.insert(Path::Few);
            each_width!(values, table => few.fill(table, &mut vec![0; count], terminal));
            return Some(());
        }

        let largest = (self.seen..start).map(|cell| values.at(cell)).max().unwrap_or(0);
        unions.hold(largest as usize)?;
        unions.plan(&LaneWalk::new(ground, start, count, 0), start)?;
        if let Some(sums) = running_sums {
            (sums.len() - 1..start).for_each(|heap| sums.push(sums[heap] ^ values.at(heap) as u32));
        }
        let (mut planned, mut images) = (Vec::new(), vec![None; count]);
        if few.is_none() {
            planned = many::plan(LaneWalk::new(ground, start, count, MAX_STEPS), loops)?;
            paths.extend(loops.iter().any(|loops| loops.runs.is_some()).then_some(Path::Runs));
            layout.earlier_images(self.symmetry, start, &mut images);
            paths.extend(images.iter().any(Option::is_some).then_some(Path::Mirrored));
        }
        let (mut position, threads) = (layout.position(start), rayon::current_num_threads());
        marks.resize_with(SHARE * threads, ValueMarks::default);
        // The positions that have been started.
        let mut started = start..start;
        for (lane, cell) in (start..start + count).enumerate() {
            let running = running_sums.as_deref().unwrap_or_default();
            let task = CellTask {
                ground,
                loops,
                planned: (start, &planned),
                takes,
                running_sums: running,
            };
            if started.end <= cell && images[lane].is_none() {
                let is_shared = few.is_none() && self.is_heavy && threads > 1;
                started = cell..(start + count).min(cell + if is_shared { marks.len() } else { 1 });
                let marks = &mut marks[..started.len()];
                marks.iter_mut().for_each(|marks| marks.widen(unions.capacity));
                each_width!(&*values, table => match &few {
                    Some(few) => mark_few(few, lane, table, &mut marks[0]),
                    None if is_shared => {
                        paths.insert(Path::Threads);
                        let each = marks.par_iter_mut().zip(started.clone());
                        let each = each.filter(|(_, cell)| images[cell - start].is_none());
                        each.try_for_each(|(marks, cell)| {
                            marks.start(task, table, cell).map(|()| marks.raise_floor())
                        })?
                    }
                    None => marks[0].start(task, table, cell)?,
                });
            }
            let place = CellPlace { position: &position, cell, lane };
            let value = if let Some(image) = images[lane] {
                values.at(image) as usize
            } else {
                let marks = &mut marks[cell - started.start];
                if few.is_none() {
                    control.check().ok()?;
                    marks.widen(unions.capacity);
                    each_width!(&*values, table => marks.finish(task, table))?;
                    self.is_heavy = marks.work >= SHARED_WORK && running_sums.is_none();
                }
                let mex = each_width!(&*values, table => unions.mex(layout, place, table, marks))?;
                mex.unwrap_or(terminal as usize)
            };
            unions.hold(value)?;
            unions.boxes.iter().for_each(|own| own.record(layout, place, value, &mut unions.sets));
            values.push(value.try_into().ok()?);
            if let Some(sums) = running_sums {
                sums.push(sums[cell] ^ value as u32);
            }
            self.seen = cell + 1;
            layout.advance(&mut position, 0);
        }
        let kind = |lines: &LineSets| if lines.has_counts() { Path::Sliding } else { Path::Ray };
        paths.extend(unions.lines.iter().map(kind).chain(unions.boxes.iter().map(|_| Path::Box)));
        Some(())
    }
}

#[inline]
fn mark_few<T: Copy + Into<u32>>(few: &Few, lane: usize, table: &[T], marks: &mut ValueMarks) {
    marks.clear();
    for option in few.options.iter().filter(|option| option.guard.has(lane)) {
        marks.mark(option.value(table, lane));
    }
}

impl HeapKernel for Filler {
    fn extend(&mut self, values: &mut Values, to: usize, level: Level, control: &Control) {
        // The caller sees where it stopped.
        let _ = self.fill(values, to, level, control);
    }

    fn may_leave(&self, heap: u64, level: Level, control: &Control) -> bool {
        let (Self { layout, slots, terminal, .. }, sieve) = (self, &FactorSieve::default());
        let ground = Ground { layout, sieve, slots: *slots, terminal: *terminal, level, control };
        let (cell, mut listed) = (heap.min(layout.cells as u64 - 1) as usize, Vec::new());
        self.listed.iter().for_each(|own| Loops::add(&mut listed, own.branch.clone(), *slots));
        [&self.loops, &listed].iter().any(|all| many::work(ground, all, cell, u64::MAX).is_none())
    }
}

impl Unions {
    /// Takes a branch on, if it is a box or some stretches.
    fn adopt(&mut self, branch: &Branch, slots: usize, layout: &CellLayout) -> Option<()> {
        let is_heaps = layout.axes.len() == 1;
        // A sequence may be taken up at any heap, and shadows need every cell from the first.
        if let Some(cone) = Cone::of(branch).filter(|cone| cone.is_box() && !is_heaps) {
            self.boxes.push(Shadows::new(cone, layout));
            return Some(());
        }
        let stretches = LineStretch::all_of(branch, slots)?;
        let direction = &stretches[0].direction;
        let step = usize::try_from(layout.distance(direction).abs()).ok()?;
        let longest = if is_heaps { LONGEST_STEP } else { layout.cells };
        (layout.spans(direction) && (1..=longest).contains(&step)).then_some(())?;
        stretches
            .into_iter()
            .for_each(|stretch| LineSets::add(&mut self.lines, stretch, step, layout));
        Some(())
    }

    fn number_sets(&mut self) {
        let lines = self.lines.iter_mut().map(|lines| (&mut lines.sets, lines.count));
        for (first, count) in
            lines.chain(self.boxes.iter_mut().map(|own| (&mut own.sets, own.ring)))
        {
            (*first, self.count) = (self.count, self.count + count);
        }
    }

    /// Makes room for a value, if memory allows.
    #[inline]
    fn hold(&mut self, value: usize) -> Option<()> {
        if value < self.capacity { Some(()) } else { self.widen((value + 1).next_power_of_two()) }
    }

    #[cold]
    fn widen(&mut self, capacity: usize) -> Option<()> {
        let capacity = capacity.max(BLOCK);
        // After a failure the sets are of no use, and with no memory left it fails again.
        let mut bytes = std::mem::take(&mut self.bytes);
        bytes = bytes.checked_sub(self.count.checked_mul((capacity - self.capacity) / 8)?)?;
        self.sets.widen(self.count, capacity)?;
        self.lines.iter_mut().try_for_each(|lines| lines.widen(capacity, &mut bytes))?;
        (self.capacity, self.bytes) = (capacity, bytes);
        Some(())
    }

    /// Takes the walk's positions in hand.
    fn plan(&mut self, walk: &LaneWalk, start: usize) -> Option<()> {
        (self.count == 0 || self.bytes > 0).then_some(())?;
        self.lines.iter_mut().try_for_each(|lines| lines.plan(walk, start))?;
        self.boxes.iter_mut().try_for_each(|own| own.plan(walk))
    }

    /// The mex of a position's marks and sets, unless it has no move.
    #[inline]
    fn mex<T: Copy + Into<u32>>(
        &mut self,
        layout: &CellLayout,
        place: CellPlace,
        table: &[T],
        marks: &ValueMarks,
    ) -> Option<Option<usize>> {
        let Self { sets, options, bytes, .. } = self;
        options.clear();
        for lines in &mut self.lines {
            lines.reach(place.lane, table, sets, options, bytes)?;
        }
        self.boxes.iter().for_each(|own| own.options(layout, place, options));
        Some(match (options.is_empty(), marks.has_move) {
            (true, false) => None,
            (true, true) => Some(marks.mex()),
            (false, false) => Some(sets.mex(options, |_| false)),
            (false, true) => Some(sets.mex(options, |value| marks.has(value))),
        })
    }
}
