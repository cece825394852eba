//! The outcomes of all sums at once, as a decision diagram with a level for each heap.
//!
//! The *slice* of a game G at level j is the set of sums X of the first j heaps for which G + X is
//! a P-position. At level 0 it is just G's outcome. At level j it is the sequence of the slices, at
//! level j − 1, of G, G + H, G + 2H, …, where H is heap j. If the quotient is finite, each such
//! sequence repeats. Two sums are the same in the quotient just when their slices at the top level
//! are equal, so those slices are the elements: nothing is guessed, and nothing needs reducing.
//!
//! A game's slice follows from its options' slices, by a generalised mex rule: [`Tower::mex`]. The
//! sets of options are far too many to remember one by one. So each result is kept with its
//! *reason*, the few options that it needed. It serves again for any set that holds the reason and
//! in which no slice *meets* the result, that is, shares a sum with it.
//!
//! With misère values in place of outcomes at level 0, the same steps give a finer monoid, in which
//! every sum of one element has one value. Two slices then meet where their values are equal.

use std::ops::Range;

use grundy_core::game::Need;
use grundy_core::stamps::Stamps;
use grundy_core::text::grouped;
use grundy_core::{Cause, Error, Result};
use serde::{Deserialize, Serialize};

use super::meetings::Meetings;
use super::slices::{Slice, Slices, common_period};
use super::spending::Spending;

/// The most levels. The mex rule recurses through them, within the stack of any thread.
const MAX_LEVELS: usize = 2000;

/// A sum of heaps, as their levels.
pub type Levels = Vec<u32>;

/// A result of the mex rule.
#[derive(Clone, Serialize, Deserialize)]
struct MexResult {
    slice: u32,
    /// A part of [`Level::reasons`].
    reason: Range<usize>,
}

#[derive(Default, Serialize, Deserialize)]
struct Level {
    /// The options of this level's heap.
    options: Vec<Levels>,
    slices: Slices,
    /// The slice of the empty sum.
    root: u32,
    /// For each slice in turn, what it becomes when the heap of level 1, 2, … is added.
    sums: Vec<u32>,
    /// For each slice of the level below, what it becomes beside each of `options`, once needed.
    beside_options: Vec<Vec<u32>>,
    /// The results that need no option, and then those whose reason ends with slice 0, 1, ….
    known: Vec<Vec<MexResult>>,
    reasons: Vec<u32>,
    meetings: Meetings,
    #[serde(skip)]
    present: Stamps,
    #[serde(skip)]
    refuted: Stamps,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tower {
    /// At level 0 a slice's number is the misère value or, for outcomes, 0 for P and 1 for N.
    levels: Vec<Level>,
    pub has_values: bool,
}

impl Tower {
    pub fn new(need: Need) -> Self {
        let mut ground = Level { root: 1, ..Level::default() };
        ground.admit_values(1);
        Self { levels: vec![ground], has_values: need == Need::Value }
    }

    /// The slice of the empty sum.
    pub fn root(&self, level: usize) -> u32 {
        self.levels[level].root
    }

    /// The slices met so far. At the top, right after [`Tower::push`], that is the order.
    pub fn count(&self, level: usize) -> usize {
        self.levels[level].slices.count()
    }

    /// A slice with one more heap, whose own level is from 1 to `level`.
    #[inline]
    pub fn plus(&self, level: usize, slice: u32, heap: u32) -> u32 {
        self.levels[level].sums[slice as usize * level + heap as usize - 1]
    }

    /// The value of a slice's game alone.
    pub fn value(&self, level: usize, slice: u32) -> u32 {
        let above_ground = self.levels[1..=level].iter().rev();
        above_ground.fold(slice, |slice, level| level.slices.get(slice).child(0))
    }

    /// Adds a heap that has options, and returns its level. After a failure the levels below are
    /// still right, but the tower cannot grow.
    pub fn push(&mut self, options: Vec<Levels>, meter: &mut Spending) -> Result<usize> {
        let level = self.levels.len();
        if let Some(same) = self.levels.iter().position(|old| old.options == options) {
            return Ok(same);
        }
        if level > MAX_LEVELS {
            let most = grouped(MAX_LEVELS);
            return Err(Error::limit(format!("the quotient still grows after {most} heaps"))
                .because(Cause::Budget));
        }
        meter.hold(options.iter().map(|option| 40 + 4 * option.len()).sum())?;
        self.levels.push(Level { options, known: vec![Vec::new()], ..Level::default() });
        let mut children = vec![self.root(level - 1)];
        let preperiod = loop {
            let options = self.beside_options(level, children[children.len() - 1], meter)?;
            let next = self.mex(level - 1, &options, meter)?.slice;
            if let Some(first) = children.iter().position(|&child| child == next) {
                break first;
            }
            children.push(next);
        };
        self.levels[level].root =
            self.admit(level, Slice { children: &children, preperiod }, meter)?;
        Ok(level)
    }

    /// The slice of a game whose options have these slices, which are distinct.
    fn mex(&mut self, level: usize, options: &[u32], meter: &mut Spending) -> Result<MexResult> {
        if level == 0 {
            let most = if self.has_values { u32::MAX } else { 1 };
            let value = (0..most).find(|value| !options.contains(value)).unwrap_or(most);
            self.levels[0].admit_values(value);
            return Ok(MexResult { slice: value, reason: 0..value as usize });
        }
        if let Some(known) = self.recall(level, options, meter)? {
            return Ok(known);
        }
        let slices = options.iter().map(|&option| self.levels[level].slices.get(option));
        let (preperiod, period) = slices.fold((1, 1), |(preperiod, period), slice| {
            (slice.preperiod.max(preperiod), common_period(period, slice.period()))
        });
        // A need is a number of copies, and a slice that one of `options` must have beside them.
        let (mut children, mut needs) = (Vec::new(), Vec::new());
        let preperiod = loop {
            let copies = children.len();
            let (below, own) = self.options_below(level, options, &children, meter)?;
            let MexResult { slice, reason } = self.mex(level - 1, &below, meter)?;
            let Level { reasons, present, slices, .. } = &mut self.levels[level - 1];
            present.fill(slices.count(), below[..own].iter().copied());
            let lacking = reasons[reason].iter().filter(|&&option| !present.contains(option));
            needs.extend(lacking.map(|&option| (copies, option)));
            // The sequence repeats once a child comes again where the options do.
            let mut earlier = (preperiod - 1..=copies).rev().step_by(period).skip(1);
            if let Some(first) = earlier.find(|&first| children[first] == slice) {
                break first;
            }
            children.push(slice);
        };
        let slice = self.admit(level, Slice { children: &children, preperiod }, meter)?;
        self.levels[level].remember(slice, options, &needs, meter)
    }

    /// The options, a level down, of a game plus as many copies of the level's heap as it has
    /// `children` so far. Those that move in a copy come first, and their number is given too.
    fn options_below(
        &mut self,
        level: usize,
        options: &[u32],
        children: &[u32],
        meter: &mut Spending,
    ) -> Result<(Vec<u32>, usize)> {
        let mut all = match children.last() {
            Some(&last) => self.beside_options(level, last, meter)?,
            None => Vec::new(),
        };
        let own = all.len();
        meter.work(40 + 2 * own + 3 * options.len() + children.len())?;
        let [.., below, here] = &mut self.levels[..=level] else { unreachable!("not the ground") };
        below.present.fill(below.slices.count(), all.iter().copied());
        all.reserve(options.len());
        let others = options.iter().map(|&option| here.slices.get(option).child(children.len()));
        all.extend(others.filter(|&option| below.present.insert(option)));
        Ok((all, own))
    }

    /// What a slice of the level below becomes beside each option of this level's heap.
    fn beside_options(
        &mut self,
        level: usize,
        slice: u32,
        meter: &mut Spending,
    ) -> Result<Vec<u32>> {
        let (count, at) = (self.count(level - 1), slice as usize);
        self.levels[level].beside_options.resize(count, Vec::new());
        if self.levels[level].beside_options[at].is_empty() {
            let add = |slice, &heap| self.plus(level - 1, slice, heap);
            let options = self.levels[level].options.iter();
            let mut all: Vec<u32> = options.map(|sum| sum.iter().fold(slice, add)).collect();
            meter.work(4 * all.len())?;
            let present = &mut self.levels[level - 1].present;
            present.clear(count);
            all.retain(|&option| present.insert(option));
            all.shrink_to_fit();
            meter.hold(16 + 4 * all.len())?;
            self.levels[level].beside_options[at] = all;
        }
        Ok(self.levels[level].beside_options[at].clone())
    }

    /// An earlier result that holds for these options too.
    fn recall(
        &mut self,
        level: usize,
        options: &[u32],
        meter: &mut Spending,
    ) -> Result<Option<MexResult>> {
        let Level { present, refuted, slices, .. } = &mut self.levels[level];
        present.fill(slices.count(), options.iter().copied());
        refuted.clear(slices.count());
        for list in options.iter().map(|&option| option as usize + 1).chain([0]) {
            let count = self.levels[level].known[list].len();
            meter.work(2 + 3 * count)?;
            for at in 0..count {
                let Level { known, reasons, present, refuted, .. } = &mut self.levels[level];
                let known = known[list][at].clone();
                if refuted.contains(known.slice)
                    || !reasons[known.reason.clone()].iter().all(|&one| present.contains(one))
                {
                    continue;
                }
                refuted.insert(known.slice);
                if !self.meets_any(level, known.slice, options, meter)? {
                    return Ok(Some(known));
                }
            }
        }
        Ok(None)
    }

    /// Whether two slices share a sum.
    #[inline]
    fn meet(&mut self, level: usize, a: u32, b: u32, meter: &mut Spending) -> Result<bool> {
        if level == 0 {
            return Ok(a == b && (self.has_values || a == 0));
        }
        meter.work(2)?;
        match self.levels[level].meetings.get(a, b) {
            Some(meet) => Ok(meet),
            None => self.children_meet(level, a, b, meter),
        }
    }

    #[inline(never)]
    fn children_meet(
        &mut self,
        level: usize,
        a: u32,
        b: u32,
        meter: &mut Spending,
    ) -> Result<bool> {
        let [first, second] = [a, b].map(|slice| self.levels[level].slices.get(slice));
        let end =
            first.preperiod.max(second.preperiod) + common_period(first.period(), second.period());
        let (mut copies, mut meet) = (0, false);
        while copies < end && !meet {
            let [a, b] = [a, b].map(|slice| self.levels[level].slices.get(slice).child(copies));
            meet = self.meet(level - 1, a, b, meter)?;
            copies += 1;
        }
        meter.work(4 * copies)?;
        self.levels[level].meetings.insert(a, b, meet, meter)?;
        Ok(meet)
    }

    fn meets_any(
        &mut self,
        level: usize,
        slice: u32,
        others: &[u32],
        meter: &mut Spending,
    ) -> Result<bool> {
        for &other in others {
            if self.meet(level, slice, other, meter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Numbers a slice, and with it all that it becomes when heaps are added.
    fn admit(&mut self, level: usize, slice: Slice, meter: &mut Spending) -> Result<u32> {
        let [.., below, here] = &mut self.levels[..=level] else { unreachable!("not the ground") };
        let number = here.slices.number(slice);
        let mut children = Vec::new();
        while let next = here.known.len() - 1
            && next < here.slices.count()
        {
            let length = here.slices.get(next as u32).children.len();
            meter.work(level * (12 + 2 * length))?;
            meter.hold(100 + 4 * (level + length))?;
            let heaps = level - 1;
            for heap in 0..heaps {
                let Slice { children: old, preperiod } = here.slices.get(next as u32);
                let sums = &below.sums[heap..];
                children.clear();
                children.extend(old.iter().map(|&c| sums[(c as usize).wrapping_mul(heaps)]));
                here.sums.push(here.slices.number(Slice { children: &children, preperiod }));
            }
            let old = here.slices.get(next as u32);
            let preperiod = old.preperiod;
            children.clear();
            children.extend((1..=length).map(|copies| old.child(copies)));
            here.sums.push(here.slices.number(Slice { children: &children, preperiod }));
            here.known.push(Vec::new());
        }
        Ok(number)
    }
}

impl Level {
    /// Gives level 0 the values up to this one. The reason for each is all those below it.
    fn admit_values(&mut self, largest: u32) {
        for value in self.slices.count() as u32..=largest {
            self.slices.number(Slice { children: &[value], preperiod: 0 });
            self.reasons.push(value);
        }
    }

    /// Keeps a result, with a few of `options` that supply all its `needs` as the reason.
    fn remember(
        &mut self,
        slice: u32,
        options: &[u32],
        needs: &[(usize, u32)],
        meter: &mut Spending,
    ) -> Result<MexResult> {
        meter.work(60 + 2 * needs.len() * options.len())?;
        let supplies =
            |option: u32, (copies, child)| self.slices.get(option).child(copies) == child;
        let mut reason: Vec<u32> = Vec::new();
        // The options that have no substitute come first, and may well supply the rest.
        for only_forced in [true, false] {
            for &need in needs {
                if reason.iter().any(|&option| supplies(option, need)) {
                    continue;
                }
                let able = options.iter().copied().filter(|&option| supplies(option, need));
                let (oldest, count) =
                    able.fold((u32::MAX, 0), |(oldest, count), one| (oldest.min(one), count + 1));
                if count == 1 || !only_forced {
                    reason.push(oldest);
                }
            }
        }
        // The newest slices are the rarest, so they are the first to be looked for.
        reason.sort_unstable_by(|a, b| b.cmp(a));
        meter.hold(40 + 4 * reason.len())?;
        let start = self.reasons.len();
        self.reasons.extend(&reason);
        let known = MexResult { slice, reason: start..self.reasons.len() };
        self.known[reason.first().map_or(0, |&newest| newest as usize + 1)].push(known.clone());
        Ok(known)
    }
}
