//! What a game must show to be a match, and the comparison of one game with that.
//!
//! A *shift* is the heap at which the given sequence starts.

use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Control, Error, Game, Result, oracle};
use grundy_sequencer::Analyst;

use super::candidates::Candidate;
use super::request::{IdentifyRequest, with_values_of};
use super::shared::Sequences;
use super::subtraction::{Inferred, infer};
use crate::given::Opener;

/// The most heaps that are compared.
const MAX_HEAPS: usize = 10_000;
const MAX_SHIFT: usize = 4;
/// Nearly every game fails within a few heaps, so the first are checked one by one by the oracle.
const SCREENED_HEAPS: usize = 32;
/// A rule is followed no further than this cost, in options of a subtraction game.
const MAX_COST: f64 = 2e9;
/// The heaps by which a misère search goes on. Its cost about triples with each step.
const SEARCH_STEP: usize = 4;

/// What one heap must be.
#[derive(Clone, Copy)]
enum Due {
    Value(u64),
    NotZero,
    Anything,
}

pub(super) struct Clue {
    wanted: Vec<Due>,
    /// Whether more was given than `wanted` holds.
    is_cut: bool,
    shifts: Vec<usize>,
    /// The shift that the input states.
    stated: Option<u64>,
    sequences: Sequences,
    pub play: Play,
    pub p_positions: bool,
    pub may_be_p_positions: bool,
}

/// How a game agrees with the target.
#[derive(Default)]
pub(super) struct Agreement {
    /// In increasing order.
    pub shifts: Vec<usize>,
    /// How many of the game's heaps were computed.
    pub heaps: usize,
    /// Whether a misère search stopped before the end of the target.
    pub is_cut_search: bool,
}

impl Clue {
    pub fn new(request: &IdentifyRequest, open: Opener, control: &Control) -> Result<Self> {
        let read;
        let request = match &request.file {
            Some(_) if !request.values.is_empty() => {
                return Err(Error::input("give the values or a file of them, but not both"));
            }
            Some(path) => {
                read = with_values_of(path, request, open, control)?;
                &read
            }
            None if request.values.len() > MAX_HEAPS && !request.p_positions => {
                let (most, given) = (grouped(MAX_HEAPS), grouped(request.values.len()));
                return Err(Error::limit(format!(
                    "identify takes at most {most} values, not {given}"
                )));
            }
            None => request,
        };
        let IdentifyRequest { values, p_positions, .. } = request;
        let Some(&last) = values.last() else {
            return Err(Error::input(
                "there are no values to identify; give some, such as 0 1 2 3 1 4",
            ));
        };
        let fall = values.windows(2).find(|pair| pair[0] >= pair[1]);
        let (wanted, is_cut) = match (p_positions, fall) {
            (true, Some(pair)) => {
                let fault = format!("P-positions must rise, but {} follows {}", pair[1], pair[0]);
                return Err(Error::input(fault));
            }
            (true, None) => {
                // Many lists leave out the empty heap.
                let wanted =
                    (0..=last).take(MAX_HEAPS).map(|heap| match values.binary_search(&heap) {
                        Ok(_) => Due::Value(0),
                        Err(_) if heap == 0 => Due::Anything,
                        Err(_) => Due::NotZero,
                    });
                (wanted.collect(), last >= MAX_HEAPS as u64)
            }
            (false, _) => {
                let wanted = values.iter().take(MAX_HEAPS).map(|&value| Due::Value(value));
                (wanted.collect(), values.len() > MAX_HEAPS)
            }
        };
        // The index of a list of P-positions only counts them.
        let stated = request.first_heap.filter(|_| !p_positions);
        let mut shifts: Vec<usize> = (0..=MAX_SHIFT).collect();
        match stated {
            Some(heap) if heap > MAX_HEAPS as u64 => {
                let (most, heap) = (grouped(MAX_HEAPS), grouped(heap));
                return Err(Error::limit(format!(
                    "identify takes values that start by heap {most}, not at {heap}"
                )));
            }
            Some(heap) if heap > MAX_SHIFT as u64 => shifts.push(heap as usize),
            _ => {}
        }
        let rises = fall.is_none() && last - values[0] >= values.len() as u64 && values.len() > 3;
        Ok(Self {
            wanted,
            is_cut,
            shifts,
            stated,
            sequences: Sequences::default(),
            play: Play::new(request.misere),
            p_positions: *p_positions,
            may_be_p_positions: rises && !p_positions,
        })
    }

    /// The smallest subtraction set that fits from heap 0 or else from heap 1, with that shift.
    pub fn inferred(&self) -> Option<(usize, Inferred)> {
        let end = self.play.terminal_value();
        let number = |due: &Due| match *due {
            Due::Value(value) => value,
            Due::NotZero => 1,
            Due::Anything => end,
        };
        let shifts = (0..2).filter(|&shift| !self.is_unusual(shift as u64));
        let fitting = shifts.filter_map(|shift| {
            let values = std::iter::repeat_n(end, shift).chain(self.wanted.iter().map(number));
            Some((shift, infer(&Vec::from_iter(values), self.p_positions, self.play)?))
        });
        fitting.min_by_key(|&(shift, _)| self.stated != Some(shift as u64))
    }

    /// Whether a sequence seldom starts at this heap.
    pub fn is_unusual(&self, shift: u64) -> bool {
        shift > u64::from(!self.p_positions) && Some(shift) != self.stated
    }

    /// How much of the target so many of a game's `heaps` reach, unless they reach all.
    pub fn compared(&self, shift: usize, heaps: usize) -> Option<u64> {
        let reached = (heaps - shift).min(self.wanted.len());
        (self.is_cut || reached < self.wanted.len()).then_some(reached as u64)
    }

    fn allows(&self, shift: usize, heap: usize, value: u64) -> bool {
        match heap.checked_sub(shift).and_then(|index| self.wanted.get(index)) {
            Some(Due::Value(wanted)) => value == *wanted,
            Some(Due::NotZero) => value != 0,
            Some(Due::Anything) | None => true,
        }
    }

    /// The least move that the target is too short to show, from a `shift`.
    fn beyond_from(&self, shift: usize) -> u64 {
        let before = if self.stated == Some(shift as u64) { shift } else { shift.min(1) };
        (before + self.wanted.len()) as u64
    }

    /// The same from any shift.
    pub fn beyond(&self) -> u64 {
        self.shifts.iter().map(|&shift| self.beyond_from(shift)).max().unwrap_or(0)
    }

    /// The oracle as a [`Screen`](super::candidates::Screen) of the first heaps.
    pub fn screen(&self) -> impl FnMut(&Game, usize) -> Result<Option<usize>> {
        let heaps = SCREENED_HEAPS.min(self.shifts[self.shifts.len() - 1] + self.wanted.len());
        // After each value, a bit for each shift that has failed.
        let (mut values, mut failed) = (Vec::new(), Vec::<u32>::new());
        move |game, shared| {
            values.truncate(shared);
            failed.truncate(shared);
            while values.len() < heaps
                && let Some(value) = oracle::next_value(game, self.play, &values)?
            {
                let (heap, before) = (values.len(), failed.last().copied().unwrap_or(0));
                let fails = |at: usize| u32::from(!self.allows(self.shifts[at], heap, value)) << at;
                let now = (0..self.shifts.len()).fold(before, |bits, at| bits | fails(at));
                if now.count_ones() as usize == self.shifts.len() {
                    return Ok(Some(heap));
                }
                values.push(value);
                failed.push(now);
            }
            Ok(None)
        }
    }

    /// How `candidate` agrees, if it does. A misère search goes no further than `searched` heaps.
    pub fn compare(
        &self,
        Candidate { game, reach, .. }: &Candidate,
        searched: usize,
        control: &Control,
    ) -> Result<Option<Agreement>> {
        control.check()?;
        let length = self.wanted.len();
        let shows_reach = |&shift: &usize| *reach < self.beyond_from(shift);
        let mut shifts: Vec<usize> = self.shifts.iter().copied().filter(shows_reach).collect();
        let needed = |shifts: &[usize]| shifts.last().map_or(0, |shift| shift + length);

        let mut values = Vec::new();
        while values.len() < needed(&shifts).min(SCREENED_HEAPS)
            && let Some(value) = oracle::next_value(game, self.play, &values)?
        {
            shifts.retain(|&shift| self.allows(shift, values.len(), value));
            values.push(value);
        }
        let (mut heaps, mut is_cut_search) = (values.len(), false);
        while heaps < needed(&shifts) {
            let analyst = Analyst::new(self.play, None, control)?;
            let is_search = analyst.route(game).is_search;
            let further =
                if is_search { (heaps + SEARCH_STEP).min(searched) } else { 4 * heaps + 1 };
            // Each stage starts from heap 0, so one that ends near the last is not worth its cost.
            let is_near = !is_search && game.rule().is_none() && 2 * further > needed(&shifts);
            let further = if is_near { needed(&shifts) } else { further.min(needed(&shifts)) };
            let cost = game.rule().and_then(|rule| rule.cost(further as u64));
            if further <= heaps || cost.is_some_and(|cost| cost > MAX_COST) {
                is_cut_search = is_search;
                // A shift that has met no value is no match.
                shifts.retain(|&shift| shift + MAX_SHIFT < heaps);
                break;
            }
            let sequence = self.sequences.of(game, further as u64, analyst)?;
            let agrees = |shift, heap: usize| {
                sequence.get(heap as u64).is_some_and(|value| self.allows(shift, heap, value))
            };
            shifts.retain(|&shift| (heaps..further).all(|heap| agrees(shift, heap)));
            heaps = further;
        }
        Ok((!shifts.is_empty()).then_some(Agreement { shifts, heaps, is_cut_search }))
    }
}
