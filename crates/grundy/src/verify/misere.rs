//! Misère play by its definition. It shares no code with the engine's search, and uses no hint.

use std::collections::HashMap;

use grundy_core::game::Need;
use grundy_core::game::{edited, enough, stopped};
use grundy_core::oracle::mex;
use grundy_core::{Cause, Game};
use grundy_search::key::{Key, pack, unpack};

use super::budget::Budgeted;
use super::plain::too_costly;
use crate::{Error, Result};

/// The positions that the search may hold, and the options that it may list.
const MOST_POSITIONS: usize = 5_000_000;
const MOST_OPTIONS: f64 = 3e8;

/// A position of the game, and the number of Nim heaps of 2 beside it.
type Sum = (Key, u32);

/// A sum whose options are being solved.
struct Frame {
    sum: Sum,
    unsolved: Vec<Sum>,
    values: Vec<u64>,
}

pub struct PlainSums<'a> {
    game: Game,
    need: Need,
    /// A sum that is still being solved has no value.
    memo: HashMap<Sum, Option<u32>>,
    /// Whether each of the small heaps has no move.
    ended: Vec<bool>,
    listed: u64,
    control: &'a Budgeted,
}

impl<'a> PlainSums<'a> {
    pub fn new(game: &Game, need: Need, control: &'a Budgeted) -> Self {
        let has_no_move = |heap| stopped(game.options(&[heap], &mut |_, _| enough())) == Ok(false);
        let ended = (0..if game.is_on_heaps() { 64 } else { 0 }).map(has_no_move).collect();
        Self { game: game.clone(), need, memo: HashMap::new(), ended, listed: 0, control }
    }

    /// The misère value of a position. For outcomes it is some number that is 0 just for P.
    pub fn value(&mut self, position: &[i128]) -> Result<u64> {
        self.value_beside(position, 0)
    }

    /// The same beside some Nim heaps of 2.
    pub fn value_beside(&mut self, position: &[i128], twos: u32) -> Result<u64> {
        let (start, mut stack) = ((self.key(position.to_vec()), twos), Vec::new());
        let value = self.solve(start, &mut stack);
        stack.iter().for_each(|frame| _ = self.memo.remove(&frame.sum));
        value
    }

    fn key(&self, mut position: Vec<i128>) -> Key {
        position.retain(|&heap| self.ended.get(heap as usize) != Some(&true));
        self.game.shape().sort(&mut position);
        let mut bytes = Vec::new();
        position.into_iter().for_each(|coordinate| pack(coordinate, &mut bytes));
        Key::new(&bytes)
    }

    fn solve(&mut self, start: Sum, stack: &mut Vec<Frame>) -> Result<u64> {
        if let Some(&Some(value)) = self.memo.get(&start) {
            return Ok(value.into());
        }
        self.enter(start.clone(), stack)?;
        while let Some(Frame { sum, unsolved, values }) = stack.last_mut() {
            let is_won = self.need == Need::Outcome && values.contains(&0);
            let Some(option) = unsolved.last().filter(|_| !is_won) else {
                let value = if values.is_empty() { 1 } else { mex(values) };
                self.memo.insert(sum.clone(), Some(value as u32));
                stack.pop();
                continue;
            };
            match self.memo.get(option) {
                Some(&Some(value)) => {
                    values.push(value.into());
                    // A heap of 2 may leave a heap of 1, which turns any value v into v ⊕ 1.
                    values.extend((option.1 < sum.1).then_some(u64::from(value) ^ 1));
                    unsolved.pop();
                }
                Some(None) => {
                    let cycle = Error::input("the rules have a cycle, so play need not end");
                    return Err(cycle.because(Cause::Cycle));
                }
                None => self.enter(option.clone(), stack)?,
            }
        }
        Ok(self.memo[&start].expect("it is solved").into())
    }

    fn enter(&mut self, sum: Sum, stack: &mut Vec<Frame>) -> Result<()> {
        self.control.check()?;
        let (mut position, (key, twos)) = (Vec::new(), sum.clone());
        unpack(key.games(1).next().unwrap_or_default(), &mut position);
        let mut unsolved = Vec::from_iter(twos.checked_sub(1).map(|fewer| (key, fewer)));
        let mut listed = self.listed;
        let walk = self.game.options(&position, &mut |at, with| {
            let option = self.key(edited(&position, at, with));
            listed += option.weight();
            unsolved.push((option, twos));
            let is_too_large =
                self.memo.len() + unsolved.len() * stack.len().max(1) > MOST_POSITIONS;
            if is_too_large || listed as f64 > self.control.allows(MOST_OPTIONS) {
                Err(too_costly())
            } else {
                Ok(())
            }
        });
        self.listed = if walk == Err(too_costly()) { u64::MAX / 2 } else { listed };
        walk?;
        // The solved options come first, since one of them may settle an outcome.
        unsolved.sort_by_cached_key(|option| self.memo.contains_key(option));
        self.memo.insert(sum.clone(), None);
        stack.push(Frame { sum, unsolved, values: Vec::new() });
        Ok(())
    }
}

/// Which heaps are tame, from 0 on.
#[derive(Default)]
pub struct Tameness {
    /// The values of each tame heap in normal and in misère play.
    heaps: Vec<Option<(u64, u64)>>,
}

impl Tameness {
    /// A heap is tame if its options are, and its two values are equal or are 0 and 1. A sum of
    /// tame heaps has equal values if one of them has.
    pub fn of(&mut self, game: &Game, heap: u64, control: &Budgeted) -> Result<bool> {
        for next in self.heaps.len() as i128..=heap.into() {
            control.check()?;
            let (mut normal, mut misere) = (Vec::new(), Vec::new());
            let is_wild = stopped(game.options(&[next], &mut |_, parts| {
                let (mut sum, mut is_swapped) = (0, true);
                for &part in parts {
                    let known = self.heaps.get(part as usize).ok_or_else(too_costly)?;
                    let Some((value, misere_value)) = known else { return enough() };
                    (sum, is_swapped) = (sum ^ value, is_swapped && value != misere_value);
                }
                normal.push(sum);
                misere.push(sum ^ u64::from(is_swapped));
                Ok(())
            }))?;
            let values = (mex(&normal), if misere.is_empty() { 1 } else { mex(&misere) });
            let is_tame = !is_wild && (values.0 == values.1 || values.0 + values.1 == 1);
            self.heaps.push(is_tame.then_some(values));
        }
        Ok(self.heaps[heap as usize].is_some())
    }
}
