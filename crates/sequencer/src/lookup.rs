//! A game's values at any positions that a conjecture asks for, as in `G(2*n + 1) == G(n)`.
//!
//! Values are computed within a *reach*, the largest that each coordinate gets. A position outside
//! it has them computed anew, within a reach that is foreseen or else larger by a fixed ratio. So
//! all the work is a small multiple of the last.

use std::borrow::Cow;
use std::sync::Arc;

use grundy_core::game::{Allowance, Need, Order, Question, Shortcut, Structure};
use grundy_core::line::Reaches;
use grundy_core::sequence::{Play, Sequence};
use grundy_core::{Control, Error, Game, Result, argument};
use grundy_positions::check::{Extent, GameValues};
use grundy_positions::grid::Plane;
use grundy_positions::loopy::LoopyValues;
use grundy_positions::solver::strategy;

use crate::analyst::{Analyst, HEAPS_PER_FAR, MAX_COMPUTED};
use crate::route::route;

/// What is foreseen may never be asked for, so it is computed only once it is at most this many
/// times the numbers of the rows or of a call. More wastes more on a wrong guess, and less on steps.
const MOST_LEAP: i128 = 8;

pub struct Lookup {
    game: Game,
    /// The game along the rows' line, if a call with one number means a place on that.
    line: Option<Game>,
    /// The same for a call with two.
    plane: Option<Plane>,
    /// The game whose sequence answers the calls with one number.
    sequenced: Option<Game>,
    /// The largest coordinate of the rows, and how many values that coordinate takes.
    largest: i128,
    count: i128,
    play: Play,
    budget: u64,
    limit: Option<u64>,
    bound: Option<u64>,
    control: Control,
    foreseen: Reaches,
    /// One for each length of position.
    computed: Vec<KnownValues>,
    /// The last position that was out of reach, since to find that out may take long.
    refused: Option<(Vec<i128>, Error)>,
}

struct KnownValues {
    reach: Vec<i128>,
    method: LookupMethod,
}

enum LookupMethod {
    Sequence(Arc<Sequence>),
    Strategy(Shortcut),
    Loopy(Box<LoopyValues>),
}

impl KnownValues {
    #[inline]
    fn reaches(&self, position: &[i128]) -> bool {
        let is_within = |(number, most): (&i128, &i128)| number.abs() <= most.abs();
        self.reach.len() == position.len() && position.iter().zip(&self.reach).all(is_within)
    }

    #[inline]
    fn value(&self, position: &[i128]) -> Result<i128> {
        let value = match &self.method {
            LookupMethod::Sequence(sequence) => sequence.get(position[0] as u64).map(i128::from),
            LookupMethod::Strategy(strategy) => strategy.value(position)?.try_into().ok(),
            LookupMethod::Loopy(values) => Some(values.value(position)?),
        };
        value.ok_or_else(|| Error::limit("the value does not fit in 64 bits"))
    }
}

impl Lookup {
    /// The values of `game`, which has no line, for a conjecture on `rows`. The family's variables
    /// have these `values`.
    pub fn new(
        game: Game,
        values: &[i64],
        rows: &Extent,
        play: Play,
        allowance: Allowance,
    ) -> Self {
        let means_place = |count| !game.is_on_heaps() && game.shape().coordinates != Some(count);
        let line = rows.game.line().filter(|_| means_place(1));
        let line = line.and_then(|line| game.clone().along(&line.at, values).ok());
        let plane = rows.plane.filter(|_| means_place(2));
        let plane = plane.filter(|plane| plane.at.fits(game.shape(), String::new).is_ok()).cloned();
        // A search has a memo of its own, and computes only what it is asked.
        let has_sequence = |game: &&Game| {
            let is_own = matches!(game.structure(), Structure::Nim(_) | Structure::Remembered);
            let route = (!is_own && !game.is_loopy()).then(|| route(game, play, u64::MAX));
            route.is_some_and(|route| !route.is_search && !route.is_line)
        };
        let sequenced = line.as_ref().or(game.is_on_heaps().then_some(&game));
        let most = rows.most.iter().copied().max().unwrap_or(0);
        Self {
            sequenced: sequenced.filter(has_sequence).cloned(),
            game,
            line,
            plane,
            largest: most.abs().max(rows.least.abs()),
            count: most - rows.least + 1,
            play,
            budget: allowance.budget,
            limit: allowance.limit,
            bound: allowance.bound,
            control: allowance.control.quiet(),
            foreseen: Reaches::default(),
            computed: Vec::new(),
            refused: None,
        }
    }

    /// The position that the numbers of a call stand for, or its place in the sequence.
    #[inline]
    fn position<'a>(&self, numbers: &'a [i128]) -> Result<Cow<'a, [i128]>> {
        let place = |number: i128| match i64::try_from(number) {
            Ok(place @ 0..) => Ok(place as u64),
            _ => Err(Error::input(format!(
                "a place along {} is from 0 to 2^63 - 1, and not {number}",
                argument("at")
            ))),
        };
        let (shape, mut position) = (self.game.shape(), Vec::new());
        match (numbers, self.line.as_ref().and_then(Game::line), &self.plane) {
            (&[n], Some(_), _) if self.sequenced.is_some() => place(n).map(|_| numbers.into()),
            (&[n], Some(line), _) => Ok(line.walker().position(place(n)?)?.to_vec().into()),
            (&[x, y], _, Some(plane)) => {
                plane.place(shape, place(x)?, place(y)?, &mut position)?;
                shape.check(&position).map(|()| position.into())
            }
            _ => shape.check(numbers).map(|()| numbers.into()),
        }
    }

    /// The value of the commonest call, with none of the steps that the others need.
    #[inline]
    fn in_sequence(&self, numbers: &[i128]) -> Option<i128> {
        let (&[n], [KnownValues { method: LookupMethod::Sequence(sequence), .. }, ..]) =
            (numbers, &self.computed[..])
        else {
            return None;
        };
        sequence.get(i64::try_from(n).ok()?.try_into().ok()?).map(i128::from)
    }

    fn compute(&self, mut reach: Vec<i128>) -> Result<KnownValues> {
        let Self { ref game, play, budget, limit, bound, ref control, .. } = *self;
        let allowance = Allowance { budget, limit, bound, checkpoint: None, control };
        if game.shape().order == Order::Partition {
            (1..reach.len()).rev().for_each(|at| reach[at - 1] = reach[at - 1].max(reach[at]));
        }
        let method = match (&reach[..], &self.sequenced) {
            _ if game.is_loopy() => {
                LookupMethod::Loopy(LoopyValues::new(game, &reach, play, allowance)?.into())
            }
            (&[last], Some(game)) if let Some(far) = self.far_heaps(game, last, allowance) => {
                LookupMethod::Strategy(far)
            }
            (&[last], Some(game)) => {
                let last = last as u64;
                let first = if last < MAX_COMPUTED { 0 } else { last };
                let analyst = Analyst::new(play, limit, control)?.up_to(last);
                LookupMethod::Sequence(analyst.values(game, first, last)?.into())
            }
            _ => {
                let question = Question { reach: &reach, play, need: Need::Value };
                LookupMethod::Strategy(strategy(game, question, allowance)?)
            }
        };
        if matches!(&method, LookupMethod::Sequence(sequence) if sequence.period.is_some()) {
            reach[0] = game.shape().most;
        }
        Ok(KnownValues { reach, method })
    }

    /// The heaps one by one, if the rows are few and the rule needs no smaller heaps for them.
    fn far_heaps(&self, game: &Game, last: i128, allowance: Allowance) -> Option<Shortcut> {
        let is_far = last / i128::from(HEAPS_PER_FAR) > self.count;
        let has_period = game.heap_game().is_some() || game.move_table().is_some();
        let rule = game.rule().filter(|_| is_far && !has_period && self.line.is_none())?;
        rule.far_heaps(last, self.play, allowance)
    }

    /// Computes a reach that has `position`, with room for the calls to come.
    fn extend(&mut self, position: &[i128]) -> Result<()> {
        let (length, mut reaches) = (position.len(), Reaches::default());
        if let Some(at) = self.computed.iter().position(|own| own.reach.len() == length) {
            reaches.add(&self.computed.swap_remove(at).reach);
        }
        reaches.add(position);
        let (needed, foreseen) = (&reaches.0[&length], self.foreseen.0.get(&length));
        let wish = |at: usize| {
            let (need, foreseen) = (needed[at].abs(), foreseen.map_or(0, |all| all[at].abs()));
            match (need..=MOST_LEAP * need.max(self.largest)).contains(&foreseen) {
                true => foreseen,
                false if position[at].abs() < need => need,
                false => self.game.shape().most.min(need + need / length as i128),
            }
        };
        let mut spare = Vec::from_iter((0..length).map(|at| wish(at) - needed[at].abs()));
        let with = |spare: &[i128]| {
            let sum =
                |(need, spare): (&i128, &i128)| if *need < 0 { need - spare } else { need + spare };
            self.compute(needed.iter().zip(spare).map(sum).collect())
        };
        let is_left = |spare: &[i128]| spare.iter().any(|&more| more > 0);
        let mut computed = with(&spare);
        if computed.is_err() && is_left(&spare) {
            // The room is past a limit. If the position is not, it gets as much as there is.
            computed = Ok(with(&vec![0; length])?);
            while is_left(&spare) {
                spare.iter_mut().for_each(|more| *more /= 4);
                if let Ok(wider) = with(&spare) {
                    computed = Ok(wider);
                    break;
                }
            }
        }
        computed.map(|computed| self.computed.push(computed))
    }
}

impl GameValues for Lookup {
    fn foresee(&mut self, numbers: &[i128]) {
        if let Ok(position) = self.position(numbers) {
            self.foreseen.add(&position);
        }
    }

    fn prepare(&mut self) {
        // The rows of a sequence can then share it.
        if self.sequenced.is_some()
            && self.foreseen.0.get(&1).is_some_and(|last| last[0] >= self.largest / 2)
        {
            self.foreseen.add(&[self.largest]);
        }
        let is_near =
            |reach: &&Vec<i128>| reach.iter().all(|n| n.abs() <= MOST_LEAP * self.largest);
        // Only a few lengths are worth a guess. What fails here fails again if a row asks for it.
        let near = self.foreseen.0.values().filter(is_near).take(2);
        self.computed = near.filter_map(|reach| self.compute(reach.clone()).ok()).collect();
    }

    fn value(&mut self, numbers: &[i128]) -> Result<i128> {
        if let Some(value) = self.in_sequence(numbers) {
            return Ok(value);
        }
        let position = self.position(numbers)?;
        if let Some(computed) = self.computed.iter().find(|own| own.reaches(&position)) {
            return computed.value(&position);
        }
        if let Some((_, error)) = self.refused.as_ref().filter(|own| own.0 == *position) {
            return Err(error.clone());
        }
        let extended = self.extend(&position);
        extended.inspect_err(|error| self.refused = Some((position.to_vec(), error.clone())))?;
        self.value(numbers)
    }

    fn at_hand(&self, numbers: &[i128]) -> Option<i128> {
        let position = self.position(numbers).ok()?;
        let computed = self.computed.iter().find(|own| own.reaches(&position))?;
        let is_search =
            matches!(&computed.method, LookupMethod::Strategy(own) if !own.is_parallel());
        (!is_search).then(|| computed.value(&position).ok())?
    }

    fn sequence(&self) -> Option<Arc<Sequence>> {
        self.computed.iter().find_map(|own| match &own.method {
            LookupMethod::Sequence(sequence) => Some(sequence.clone()),
            _ => None,
        })
    }
}
