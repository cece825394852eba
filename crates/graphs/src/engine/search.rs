//! The search, which asks "has this part the value k?" and seldom needs a whole value.
//!
//! A part has the value k if no option has it and each smaller value is some option's. One option
//! with the value k says no, so most options are never opened (Lemoine and Viennot, "Nimbers are
//! inevitable"; Beling and Rogalski, "On pruning search trees of impartial games"). Of a sum, all
//! parts but the largest get their values, and the question goes to the largest.
//!
//! Every thread runs the same search from the top. A thread puts off an option that another is busy
//! with, and leaves a question once the table has its answer.

use std::hint::select_unpredictable;
use std::sync::RwLockReadGuard;
use std::sync::atomic::Ordering::Relaxed;

use super::frame::{BATCH, BitFrame, BitMove, Remains};
use super::set::Set;
use super::table::{Facts, PartKey, PartTable, SMALL_VALUES, UNCOUNTED};
use super::team::Team;

/// Each thread remembers up to 2 to this power of the values of sets, as they lie.
const MOST_SUM_BITS: u32 = 14;
/// A thread looks round after so many moves.
const MOVES_A_LOOK: usize = 2048;
/// A smaller part is not worth telling the other threads of.
const SHARED_SIZE: u32 = 18;

/// Why a thread goes back up.
pub enum Retreat {
    /// The question at this depth has its answer.
    Answered(usize),
    /// The job has ended.
    Over,
}

type Outcome<T> = Result<T, Retreat>;

#[derive(Clone, Copy)]
struct SearchChoice<const W: usize> {
    remains: Remains<W>,
    key: PartKey<W>,
    facts: Facts,
    /// The order in which it is tried.
    cost: u32,
}

impl<const W: usize> SearchChoice<W> {
    const NONE: Self = Self {
        remains: Remains::NOTHING,
        key: PartKey { bits: Set::EMPTY, host: 0 },
        facts: Facts(0),
        cost: 0,
    };
}

pub struct Worker<'a, const W: usize> {
    team: &'a Team<'a>,
    frame: &'a BitFrame<W>,
    table: Option<RwLockReadGuard<'a, PartTable>>,
    /// The options of every part that is open, in the order of opening.
    choices: Vec<SearchChoice<W>>,
    moves: Vec<BitMove<W>>,
    sums: Vec<(Set<W>, u32)>,
    sum_bits: u32,
    /// The large questions that are open.
    questions: Vec<(PartKey<W>, u32)>,
    opened: u64,
    /// Since the last look round: the entries added, the parts opened, and their moves.
    added: usize,
    steps: usize,
    listed: usize,
}

/// The empty set has the first place to itself.
#[inline(always)]
fn sum_slot<const W: usize>(set: Set<W>, bits: u32) -> usize {
    let mix =
        |hash: u64, &word: &u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((set.0.iter().fold(0, mix) >> 64_u32.wrapping_sub(bits)) as usize)
        .max(usize::from(!set.is_empty()))
}

impl<'a, const W: usize> Worker<'a, W> {
    pub fn new(team: &'a Team<'a>, frame: &'a BitFrame<W>, vertices: u32) -> Self {
        let sum_bits = MOST_SUM_BITS.min(vertices / 3 + 2);
        Self {
            team,
            frame,
            table: Some(team.table()),
            choices: Vec::new(),
            moves: Vec::new(),
            sums: vec![(Set::EMPTY, 0); 1 << sum_bits],
            sum_bits,
            questions: Vec::new(),
            opened: 0,
            added: 0,
            steps: 0,
            listed: 0,
        }
    }

    #[inline(always)]
    fn table(&self) -> &PartTable {
        self.table.as_ref().expect("it is only let go of to make room")
    }

    /// The value of any set.
    pub fn sum(&mut self, set: Set<W>) -> Outcome<u32> {
        let slot = sum_slot(set, self.sum_bits);
        if self.sums[slot].0 == set {
            return Ok(self.sums[slot].1);
        }
        let Remains { part, others, mut sum } = self.frame.split(set);
        if !part.is_empty() {
            let key = self.frame.keys.of(part);
            sum ^= self.sum(others)?;
            sum ^= self.ask(part, &key, u32::MAX)?.value().expect("only the value answers that");
        }
        self.sums[slot] = (set, sum);
        Ok(sum)
    }

    /// Whether any set has this value.
    pub fn sum_is(&mut self, set: Set<W>, value: u32) -> Outcome<bool> {
        let Remains { part, others, sum } = self.frame.split(set);
        if part.is_empty() {
            return Ok(sum == value);
        }
        let (key, wanted) = (self.frame.keys.of(part), value ^ sum ^ self.sum(others)?);
        Ok(self.ask(part, &key, wanted)?.answer(wanted) == Some(true))
    }

    /// Facts that say whether a part has this value. For a large value, they give the part's own.
    fn ask(&mut self, part: Set<W>, key: &PartKey<W>, value: u32) -> Outcome<Facts> {
        loop {
            let mut facts = self.table().facts(key);
            if facts.answer(value).is_some() {
                return Ok(facts);
            }
            let (start, depth, opened) = (self.choices.len(), self.questions.len(), self.opened);
            let is_shared = self.team.is_crowd && part.len() >= SHARED_SIZE;
            if is_shared {
                self.questions.push((*key, value));
                self.team.busy(key.hash()).fetch_add(1, Relaxed);
            }
            let settled = self.settle(part, value, &mut facts);
            self.choices.truncate(start);
            if is_shared {
                self.questions.pop();
                self.team.busy(key.hash()).fetch_sub(1, Relaxed);
            }
            match settled {
                Err(Retreat::Answered(answered)) if is_shared && answered == depth => continue,
                settled => settled?,
            }
            let facts = facts.costing(self.opened - opened);
            self.added += usize::from(self.table().learn(key, facts));
            self.team.keep(key, facts);
            if self.added >= UNCOUNTED {
                self.look_round()?;
            }
            return Ok(facts);
        }
    }

    /// Makes room in the table, and sees whether this thread's work is still needed.
    #[cold]
    fn look_round(&mut self) -> Outcome<()> {
        let added = std::mem::take(&mut self.added);
        self.listed = 0;
        if self.table().is_full_with(added) {
            self.table = None;
            self.team.make_room();
            self.table = Some(self.team.table());
        }
        if !self.team.goes_on(std::mem::take(&mut self.steps) as u64) {
            return Err(Retreat::Over);
        }
        let is_answered =
            |(key, value): &(_, u32)| self.table().facts(key).answer(*value).is_some();
        self.questions
            .iter()
            .position(is_answered)
            .map_or(Ok(()), |depth| Err(Retreat::Answered(depth)))
    }

    /// Adds to `facts` until they answer for `value`.
    fn settle(&mut self, part: Set<W>, value: u32, facts: &mut Facts) -> Outcome<()> {
        let start = self.choices.len();
        (self.opened, self.steps) = (self.opened + 1, self.steps + 1);
        self.open_quickly(part, value, facts)?;
        self.listed += self.moves.len();
        if self.listed >= MOVES_A_LOOK {
            self.look_round()?;
        }
        if facts.rules_out(value) || (value < SMALL_VALUES && self.reaches(start, value, facts)?) {
            return Ok(());
        }
        for lower in 0.. {
            if (lower == value && value < SMALL_VALUES)
                || !(facts.rules_out(lower) || self.reaches(start, lower, facts)?)
            {
                *facts = Facts::exactly(lower);
                break;
            }
        }
        Ok(())
    }

    /// Only AVX2 gets a copy of its own, and only for narrow sets: each takes seconds to compile.
    #[inline(never)]
    fn open_quickly(&mut self, part: Set<W>, value: u32, facts: &mut Facts) -> Outcome<()> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if const { W <= 4 }
            && let Some(avx2) = self.team.place.level.as_avx2()
        {
            return fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || self.open(part, value, facts),
            );
        }
        self.open(part, value, facts)
    }

    /// Rules out the values that the table has of a part's options, and stops if one is `value`.
    /// Otherwise it lists the other options, the cheapest first.
    #[inline(always)]
    fn open(&mut self, part: Set<W>, value: u32, facts: &mut Facts) -> Outcome<()> {
        let (frame, start) = (self.frame, self.choices.len());
        let table: &PartTable = self.table.as_ref().expect("it is only let go of to make room");
        self.moves.clear();
        frame.list_moves(part, &mut self.moves);
        for (batch, moves) in self.moves.as_chunks::<BATCH>().0.iter().enumerate() {
            let mut sets = [part; BATCH];
            (0..BATCH).for_each(|lane| sets[lane] = part - moves[lane].removes);
            let remains = frame.split_each(&sets);
            let mut keys = [PartKey { bits: Set::EMPTY, host: 0 }; BATCH];
            let (mut buckets, mut touched) = ([&[][..]; BATCH], 0);
            for lane in 0..BATCH {
                if !remains[lane].part.is_empty() {
                    keys[lane] = frame.keys.of(remains[lane].part);
                }
                buckets[lane] = table.bucket(&keys[lane]);
            }
            // All are fetched from memory at once, before a branch waits for any.
            for bucket in buckets {
                touched ^= bucket[0].load(Relaxed) ^ bucket[bucket.len() - 1].load(Relaxed);
            }
            std::hint::black_box(touched);
            let mut kept = self.choices.len();
            self.choices.resize(kept + BATCH, SearchChoice::NONE);
            for lane in 0..BATCH {
                let (mut remains, key) = (remains[lane], keys[lane]);
                if !moves[lane].may_leave(sets[lane], remains.part) {
                    continue;
                }
                let own = table.facts_in(buckets[lane], &key);
                let own = select_unpredictable(remains.part.is_empty(), Facts::exactly(0), own);
                let (set, sum) = self.sums[sum_slot(remains.others, self.sum_bits)];
                let is_summed = set == remains.others;
                remains.sum ^= select_unpredictable(is_summed, sum, 0);
                remains.others = select_unpredictable(is_summed, Set::EMPTY, remains.others);
                let known =
                    select_unpredictable(is_summed, own.value_or_most() ^ remains.sum, u32::MAX);
                facts.rule_out(known);
                self.choices[kept] = SearchChoice { remains, key, facts: own, cost: 0 };
                kept = kept.wrapping_add((known >= SMALL_VALUES).into());
            }
            self.choices.truncate(kept);
            if facts.rules_out(value) {
                return Ok(());
            }
            if (batch + 1) % (MOVES_A_LOOK / BATCH) == 0 && !self.team.goes_on(0) {
                return Err(Retreat::Over);
            }
        }
        for choice in &mut self.choices[start..] {
            let Remains { part, others, sum } = choice.remains;
            // The more values are ruled out, the likelier is the one that is wanted.
            let doubt = (value ^ sum).min(6) + SMALL_VALUES - choice.facts.ruled_out();
            let cost = match choice.facts.value() {
                Some(_) => 16 * others.len(),
                None => frame.cost(part, &choice.key) + 16 * doubt,
            };
            // Ties go by the key, so that positions which share options try the same ones.
            let top = (choice.key.bits >> choice.key.bits.last().saturating_sub(15)).0[0];
            choice.cost = cost << 16 | u32::from(!top as u16);
        }
        self.choices[start..].sort_unstable_by_key(|choice| choice.cost);
        Ok(())
    }

    /// Whether an option from `start` on has this value. Each value that it meets is ruled out.
    fn reaches(&mut self, start: usize, value: u32, facts: &mut Facts) -> Outcome<bool> {
        let end = self.choices.len();
        let mut put_off = Vec::new();
        for index in start..end {
            let SearchChoice { remains, key, .. } = &self.choices[index];
            let is_large = self.team.is_crowd && remains.part.len() >= SHARED_SIZE;
            if is_large && self.team.busy(key.hash()).load(Relaxed) > 0 {
                put_off.push(index);
            } else if self.has(index, value, facts)? {
                return Ok(true);
            }
        }
        for index in put_off {
            if self.has(index, value, facts)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether this option has the value.
    #[inline(always)]
    fn has(&mut self, index: usize, value: u32, facts: &mut Facts) -> Outcome<bool> {
        let SearchChoice {
            remains: Remains { part, others, mut sum }, key, facts: mut own, ..
        } = self.choices[index];
        if !others.is_empty() {
            sum ^= self.sum(others)?;
        }
        if own.answer(value ^ sum).is_none() {
            own = self.ask(part, &key, value ^ sum)?;
        }
        let choice = &mut self.choices[index];
        (choice.remains.others, choice.remains.sum, choice.facts) = (Set::EMPTY, sum, own);
        if let Some(own) = own.value() {
            facts.rule_out(own ^ sum);
        }
        Ok(own.answer(value ^ sum) == Some(true))
    }
}

impl<const W: usize> Drop for Worker<'_, W> {
    fn drop(&mut self) {
        if let Some(table) = &self.table {
            table.is_full_with(self.added);
        }
        self.team.goes_on(self.steps as u64);
    }
}
