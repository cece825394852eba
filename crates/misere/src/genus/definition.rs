//! The genus by its definition. A sum of tame heaps needs no search, so only wild sums are held.

use grundy_core::game::MOVES_PER_POSITION;
use grundy_core::stamps::Stamps;
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Game, Result};
use grundy_search::key::{Key, unpack};
use hashbrown::{DefaultHashBuilder, HashMap, HashSet};
use indexmap::IndexSet;

use super::symbol::Genus;
use crate::quotient::DEFAULT_BUDGET;
use crate::tame::Tame;

/// Moves between looks at the [`Control`].
const CHECK_EVERY: u64 = 1 << 10;
/// The moves of single heaps that are examined for a period, on the way to a far heap.
const MOVES_FOR_A_PERIOD: u64 = DEFAULT_BUDGET * MOVES_PER_POSITION;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tameness {
    Tame(Tame),
    /// With the number of its genus.
    Wild(u32),
}

/// In the memo: the position waits for its options.
const OPEN: u32 = u32::MAX;

pub struct GenusSearch<'a> {
    pub game: &'a Game,
    pub control: &'a Control,
    /// The positions that the memo may hold.
    pub budget: u64,
    /// Whether the last heap is out of reach without a period.
    pub is_far: bool,
    /// The first heaps. All other positions are in the memo, as places in `results`.
    first: Vec<Tameness>,
    memo: HashMap<Key, u32>,
    results: IndexSet<Tameness, DefaultHashBuilder>,
    genera: IndexSet<Genus, DefaultHashBuilder>,
    moves: u64,
    moves_in_sums: u64,
    seen: Stamps,
}

impl<'a> GenusSearch<'a> {
    pub fn new(game: &'a Game, control: &'a Control) -> Self {
        let (first, memo, results, genera, seen) = Default::default();
        let (budget, is_far, moves, moves_in_sums) = Default::default();
        Self {
            game,
            control,
            budget,
            is_far,
            first,
            memo,
            results,
            genera,
            moves,
            moves_in_sums,
            seen,
        }
    }

    /// Whether every position so far is tame.
    pub fn is_tame(&self) -> bool {
        self.genera.is_empty()
    }

    pub fn genus(&self, found: Tameness) -> Genus {
        match found {
            Tameness::Tame(tame) => tame.into(),
            Tameness::Wild(number) => self.genera[number as usize].clone(),
        }
    }

    /// Solves a heap. After a failure the search can be asked again.
    pub fn heap(&mut self, heap: u64) -> Result<Tameness> {
        for next in self.first.len() as u64..=heap {
            let start = Key::of(&[next.into()]);
            self.solve(start.clone())
                .inspect_err(|_| self.memo.retain(|_, place| *place != OPEN))?;
            let place = self.memo.remove(&start).expect("it is solved");
            self.first.push(self.results[place as usize]);
        }
        Ok(self.first[heap as usize])
    }

    fn solve(&mut self, start: Key) -> Result<()> {
        let (mut waiting, mut position, mut option) = (vec![start], Vec::new(), Vec::new());
        let (game, mut options) = (self.game, HashSet::new());
        while let Some(top) = waiting.last().cloned() {
            if *self.memo.entry(top.clone()).or_insert(OPEN) != OPEN {
                waiting.pop();
                continue;
            }
            unpack(top.games(1).next().unwrap_or_default(), &mut position);
            options.clear();
            let before = waiting.len();
            game.options(&position, &mut |at, with| {
                option.clear();
                option.extend(position[..at.start].iter().chain(with).chain(&position[at.end..]));
                match self.look_up(&mut option) {
                    Ok(found) => _ = options.insert(found),
                    Err(unsolved) if self.memo.contains_key(&unsolved) => {
                        let cause = format!("{} comes again", game.describe(&option));
                        return Err(Error::input(cause)
                            .within("the rules have a cycle, so play need not end")
                            .because(Cause::Cycle));
                    }
                    Err(unsolved) => waiting.push(unsolved),
                }
                self.count_move(position.len() > 1, waiting.len())
            })?;
            if waiting.len() == before {
                let found = self.mex(&options);
                self.memo.insert(top, self.results.insert_full(found).0 as u32);
            }
        }
        Ok(())
    }

    /// What is known of a position, or else the position that must be solved first.
    fn look_up(&self, position: &mut Vec<i128>) -> Result<Tameness, Key> {
        let stored = |key: Key| match self.memo.get(&key) {
            None | Some(&OPEN) => Err(key),
            Some(&place) => Ok(self.results[place as usize]),
        };
        let single = |heap: i128| match usize::try_from(heap).ok().and_then(|at| self.first.get(at))
        {
            Some(&found) => Ok(found),
            None => stored(Key::of(&[heap])),
        };
        let mut sum = Some(Tame::default());
        for &heap in position.iter() {
            sum = match single(heap)? {
                Tameness::Tame(tame) => sum.map(|sum| sum + tame),
                Tameness::Wild(_) => None,
            };
        }
        if let Some(tame) = sum {
            return Ok(Tameness::Tame(tame));
        }
        self.game.reduce(position);
        if let [heap] = position[..] { single(heap) } else { stored(Key::of(position)) }
    }

    /// The result for a position with these options.
    fn mex(&mut self, options: &HashSet<Tameness>) -> Tameness {
        let term = |option: &Tameness, twos: usize| match *option {
            Tameness::Tame(tame) if twos == 0 => tame.misere_value(),
            Tameness::Tame(tame) => tame.value ^ (twos as u128 % 2 * 2),
            Tameness::Wild(number) => self.genera[number as usize].term(twos),
        };
        let length = |option: &Tameness| match *option {
            Tameness::Tame(_) => None,
            Tameness::Wild(number) => Some(self.genera[number as usize].terms.len()),
        };
        let longest = options.iter().filter_map(length).max();
        let mut terms: Vec<u128> = Vec::from_iter(options.is_empty().then_some(1));
        while terms.len() <= longest.unwrap_or(0).max(3)
            || terms[terms.len() - 1] != terms[terms.len() - 3]
        {
            // A move in a heap of 2 leaves the sum before this one, or that beside a heap of 1.
            let own = terms.last().into_iter().flat_map(|&before| [before, before ^ 1]);
            let all = options.iter().map(|option| term(option, terms.len())).chain(own);
            terms.push(self.seen.mex_of(options.len() + 2, all.map(|term| term as u64)) as u128);
        }
        let value = |option: &Tameness| match *option {
            Tameness::Tame(tame) => tame.value,
            Tameness::Wild(number) => self.genera[number as usize].value,
        };
        let values = options.iter().map(|option| value(option) as u64);
        let genus = Genus::new(self.seen.mex_of(options.len(), values) as u128, terms);
        if let Some(tame) = genus.as_tame().filter(|_| longest.is_none()) {
            return Tameness::Tame(tame);
        }
        Tameness::Wild(self.genera.insert_full(genus).0 as u32)
    }

    fn count_move(&mut self, in_sum: bool, waiting: usize) -> Result<()> {
        self.moves += 1;
        self.moves_in_sums += u64::from(in_sum);
        if !self.moves.is_multiple_of(CHECK_EVERY) {
            return Ok(());
        }
        if self.is_far && self.moves > MOVES_FOR_A_PERIOD {
            return Err(too_far());
        }
        if (self.memo.len() + waiting) as u64 > self.budget
            || self.moves_in_sums > self.budget.saturating_mul(MOVES_PER_POSITION)
        {
            let budget = grouped(self.budget);
            return Err(Error::limit(format!(
                "the search of its wild sums is past its budget of {budget} positions"
            ))
            .because(Cause::Budget));
        }
        self.control.check()
    }
}

pub fn too_far() -> Error {
    Error::limit("no period of its misère values is proved").because(Cause::NoPeriod)
}
