//! The outcomes of numbered positions, in time and memory that are linear in their moves.
//!
//! A position is P if all its options are N, and N if one is P. That is spread backwards twice. In the
//! *sure* pass a position past the bound is neither, so its labels are certain. In the *wide* pass it
//! counts as both, and the two labels spread apart, so a position without one is a certain draw.

use std::collections::VecDeque;

use grundy_core::game::{BEYOND, LoopyValue, MoveSink, MoveSource, OutcomeClass};
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Result, memory};
use indexmap::IndexSet;

use super::label::Label;
use super::values::{Adjacency, NONE, values};

/// The labels of a pass.
#[derive(Clone, Copy, PartialEq, Eq)]
struct PassLabels {
    p: u8,
    n: u8,
}

const SURE: PassLabels = PassLabels { p: 1, n: 2 };
const WIDE: PassLabels = PassLabels { p: 4, n: 8 };
/// It has a move past the bound.
const LEAVES: u8 = 16;
/// Play from it can pass the bound.
const OPEN: u8 = 32;
/// Positions between looks at the [`Control`].
const CHECK_EVERY: usize = 1 << 12;

/// What is asked for besides the outcomes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    /// Only which positions are P.
    PPositions,
    Outcomes,
    Values,
    /// Those, and the order in which positions were labelled.
    Moves,
}

pub struct Labelling {
    play: Play,
    flags: Vec<u8>,
    /// The positions that have a move to each.
    sources: Adjacency,
    /// If moves are wanted, how long a sure P or N lasts with best play.
    remoteness: Vec<u32>,
    /// The number of each position among the *closed* ones, which are not [`OPEN`]. The rest is by
    /// that number.
    closed: Vec<u32>,
    options: Adjacency,
    values: Vec<u32>,
    times: Vec<u32>,
}

impl Labelling {
    /// It is `None` if the moves of the `count` positions cannot all be had.
    pub fn new(
        count: usize,
        moves: &MoveSource,
        most_moves: u64,
        play: Play,
        wanted: Wanted,
        control: &Control,
    ) -> Result<Option<Self>> {
        let mut flags: Vec<u8> = memory::zeros(count as u128, control)?;
        let Some(sources) = sources(moves, most_moves, &mut flags, control)? else {
            return Ok(None);
        };
        let remoteness =
            memory::zeros(if wanted == Wanted::Moves { count as u128 } else { 0 }, control)?;
        let (closed, options, values, times) = Default::default();
        let mut own = Self { play, flags, sources, remoteness, closed, options, values, times };
        let mut left = memory::zeros(count as u128, control)?;
        own.spread(SURE, &mut left, control)?;
        if !own.is_closed() {
            own.spread(WIDE, &mut left, control)?;
        }
        if wanted >= Wanted::Values && play == Play::Normal {
            own.find_values(left, control)?;
        }
        Ok(Some(own))
    }

    /// Whether no move passes the bound.
    pub fn is_closed(&self) -> bool {
        self.flags.iter().all(|flags| flags & LEAVES == 0)
    }

    /// `left` gets the options of each position that are not yet N.
    fn spread(&mut self, pass: PassLabels, left: &mut [u32], control: &Control) -> Result<()> {
        let Self { flags, sources, remoteness, play, .. } = self;
        left.fill(0);
        for some in sources.all.chunks(CHECK_EVERY) {
            control.check()?;
            some.iter().for_each(|&source| left[source as usize] += 1);
        }
        // Remoteness needs all ends of play in the queue at once. Else the queue stays short.
        let (is_timed, mut queue) = (pass == SURE && !remoteness.is_empty(), VecDeque::new());
        let (count, mut steps) = (flags.len(), 0usize);
        for own in 0..count {
            // One that the spread has come to has options, and so is no end of play.
            let is_end = left[own] == 0 && flags[own] & (pass.p | pass.n) == 0;
            let labels = match (flags[own] & LEAVES != 0, pass == WIDE) {
                (true, true) => pass.n | if left[own] == 0 { pass.p } else { 0 },
                (false, _) if is_end && *play == Play::Normal => pass.p,
                (false, _) if is_end => pass.n,
                _ => 0,
            };
            let fresh = labels & !flags[own];
            flags[own] |= fresh;
            for label in [pass.p, pass.n].into_iter().filter(|label| fresh & label != 0) {
                queue.push_back((own as u32, label));
            }
            while let Some((option, label)) = queue.pop_front_if(|_| !is_timed || own + 1 == count)
            {
                for source in sources.of(option).iter().map(|&source| source as usize) {
                    left[source] -= u32::from(label == pass.n);
                    let is_lost =
                        left[source] == 0 && (pass == WIDE || flags[source] & LEAVES == 0);
                    let gained = if label == pass.p { pass.n } else { u8::from(is_lost) * pass.p };
                    if gained & !flags[source] != 0 {
                        flags[source] |= gained;
                        queue.push_back((source as u32, gained));
                        if is_timed {
                            remoteness[source] = remoteness[option as usize] + 1;
                        }
                    }
                }
                steps += 1;
                if steps.is_multiple_of(CHECK_EVERY) {
                    control.check()?;
                }
            }
        }
        Ok(())
    }

    /// Goes from the first `length` positions of `queue` to all from which play can reach one
    /// through those that `enters`. Breadth first, its reads of memory do not wait for each other.
    fn back_from(
        sources: &Adjacency,
        queue: &mut [u32],
        mut length: usize,
        control: &Control,
        mut enters: impl FnMut(usize) -> bool,
    ) -> Result<()> {
        let mut next = 0;
        while next < length {
            for &source in sources.of(queue[next]).iter().filter(|&&source| enters(source as usize))
            {
                (queue[length], length) = (source, length + 1);
            }
            next += 1;
            if next.is_multiple_of(CHECK_EVERY) {
                control.check()?;
            }
        }
        Ok(())
    }

    fn find_values(&mut self, mut closed: Vec<u32>, control: &Control) -> Result<()> {
        let (Self { flags, sources, .. }, mut leaving, mut listed) = (&mut *self, 0, Vec::new());
        for (own, flags) in flags.iter_mut().enumerate().filter(|(_, flags)| **flags & LEAVES != 0)
        {
            *flags |= OPEN;
            (closed[leaving], leaving) = (own as u32, leaving + 1);
        }
        Self::back_from(sources, &mut closed, leaving, control, |at| {
            let is_new = flags[at] & OPEN == 0;
            flags[at] |= OPEN;
            is_new
        })?;
        for (own, number) in closed.iter_mut().enumerate() {
            *number = if flags[own] & OPEN == 0 { listed.len() as u32 } else { NONE };
            listed.extend((*number != NONE).then_some(own as u32));
        }
        let closed_sources = |own: u32| {
            let all = sources.of(listed[own as usize]).iter();
            all.map(|&source| closed[source as usize]).filter(|&source| source != NONE)
        };
        let reversed = |visit: &mut MoveSink| {
            let mut each = (0..listed.len() as u32)
                .flat_map(|own| closed_sources(own).map(move |to| (own, to)));
            each.try_for_each(|(own, to)| visit(&[own], &[to]))
        };
        memory::require(32 * listed.len() as u128, 0, || "the values of a loopy game".into())?;
        let options = self::sources(&reversed, u64::MAX, &mut vec![0; listed.len()], control)?;
        let options = options.expect("the moves are at hand");
        (self.values, self.times) = values(&options, closed_sources, control)?;
        (self.options, self.closed) = (options, closed);
        Ok(())
    }

    fn closed(&self, position: usize) -> Option<usize> {
        self.closed.get(position).filter(|&&number| number != NONE).map(|&number| number as usize)
    }

    #[inline]
    pub fn label(&self, position: usize) -> Label {
        let has = |labels: u8| self.flags[position] & labels != 0;
        if let Some(own) = self.closed(position) {
            if self.values[own] != NONE {
                return LoopyValue::Finite(self.values[own].into()).into();
            }
            let values =
                self.options.of(own as u32).iter().map(|&option| self.values[option as usize]);
            let mut values: Vec<u128> =
                values.filter(|&value| value != NONE).map(u128::from).collect();
            values.sort_unstable();
            values.dedup();
            return LoopyValue::Infinite(values).into();
        }
        let outcome = match () {
            () if has(SURE.p) => OutcomeClass::P,
            () if has(SURE.n) => OutcomeClass::N,
            () if has(WIDE.p | WIDE.n) => OutcomeClass::Unknown,
            () => OutcomeClass::Draw,
        };
        let value = (has(SURE.p) && self.play == Play::Normal).then_some(LoopyValue::Finite(0));
        Label { outcome, may_be_p: has(SURE.p) || (has(WIDE.p) && !has(SURE.n)), value }
    }

    /// Fraenkel's counter of a position with a finite value. To keep moving to the P-position whose
    /// parts have the least sum of counters wins in the end. It needs [`Wanted::Moves`].
    pub fn counter(&self, position: usize) -> u128 {
        match self.closed(position).map(|own| (self.values[own], self.times[own])) {
            Some((value @ 1.., time)) => (u128::from(value) << 32) + u128::from(time),
            _ => self.remoteness[position].into(),
        }
    }

    /// The P-positions among the `options` of a lone position that make progress, each once: those
    /// with the least counter, and those from which play cannot come back.
    pub fn progress(&self, position: usize, options: impl Iterator<Item = usize>) -> Vec<usize> {
        let winning: IndexSet<usize> =
            options.filter(|&option| self.flags[option] & SURE.p != 0).collect();
        let (least, returns) =
            (winning.iter().map(|&option| self.counter(option)).min(), self.returns_to(position));
        winning
            .into_iter()
            .filter(|&option| Some(self.counter(option)) == least || !returns[option])
            .collect()
    }

    /// For each position, whether play from it can come to this one.
    pub fn returns_to(&self, position: usize) -> Vec<bool> {
        let mut returns = vec![false; self.flags.len()];
        let mut queue = vec![0; returns.len()];
        (queue[0], returns[position]) = (position as u32, true);
        let enters = |at: usize| !std::mem::replace(&mut returns[at], true);
        Self::back_from(&self.sources, &mut queue, 1, &Control::new(), enters)
            .expect("nothing cancels it");
        returns
    }
}

/// The moves by where they end. They are listed twice, so that they need be held only once.
fn sources(
    moves: &MoveSource,
    most: u64,
    flags: &mut [u8],
    control: &Control,
) -> Result<Option<Adjacency>> {
    let (most, mut total) = (most.min(BEYOND.into()), 0);
    let mut starts: Vec<u32> = memory::zeros(flags.len() as u128 + 1, control)?;
    let counted = moves(&mut |from, to| {
        total += to.len() as u64;
        (total < most).then_some(())?;
        for (&from, &to) in from.iter().zip(to) {
            if to == BEYOND { flags[from as usize] |= LEAVES } else { starts[to as usize] += 1 }
        }
        control.check().ok()
    });
    control.check()?;
    if total >= most {
        let past = format!(
            "the game has more than its budget of {} moves within the bound",
            grouped(most)
        );
        return Err(Error::limit(past).because(Cause::Budget));
    }
    if counted.is_none() {
        return Ok(None);
    }
    let mut end = 0;
    for start in &mut starts {
        end += *start;
        *start = end;
    }
    let mut all: Vec<u32> = memory::zeros(end.into(), control)?;
    let filled = moves(&mut |from, to| {
        for (&from, &to) in from.iter().zip(to).filter(|(_, to)| **to != BEYOND) {
            starts[to as usize] -= 1;
            all[starts[to as usize] as usize] = from;
        }
        control.check().ok()
    });
    control.check().map(|()| filled.map(|()| Adjacency { starts, all }))
}
