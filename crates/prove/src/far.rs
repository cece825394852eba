//! Values and winning moves at any size, from a theorem.

use std::ops::{ControlFlow, Range};

use grundy_core::expr::Relation;
use grundy_core::game::{
    Allowance, Game, MAX_PILE, Need, Order, Question, Shortcut, Strategy, Visit, difference,
};
use grundy_core::numbers::ones;
use grundy_core::sequence::Play;
use grundy_core::{Control, Error, Result};
use num_bigint::BigInt;

use crate::arena::{Arena, MoveSet};
use crate::automaton::{Automaton, Track};
use crate::discover::{Discovery, Tools, discover};
use crate::logic::Logic;
use crate::stop::{DEFAULT_BUDGET, Step, StepMeter, settled};
use crate::subject::Subject;
use crate::task::compare;
use crate::theorem::GameTheorem;
use crate::tracks::{self, VALUE};

/// The strategy from a theorem, if one is found within this budget of states.
pub fn far_strategy(
    game: &Game,
    Question { reach, play, need }: Question,
    tools: Tools,
    budget: u64,
    control: &Control,
) -> Result<Option<Shortcut>> {
    let whole = Subject::new(game, Some(reach.len() as u64), play).ok();
    let part = || Subject::new(game, None, play).ok().filter(|_| play == Play::Normal);
    let Some(whole) = whole.or_else(part) else { return Ok(None) };
    let (subject, meter) =
        (if play == Play::Normal { whole.part() } else { whole }, StepMeter::new(budget, control));
    let mut discovery = Discovery::new(&subject, None, tools, &meter);
    let mut find = || {
        let splits = discovery.arena(&discovery.plainest(None)?)?.0.splits();
        let is_sum = splits || subject.heaps < reach.len();
        let theorem = discovery.find(if is_sum { Need::Value } else { need })?;
        compare(&subject, &theorem)?;
        let arena = discovery.arena(&theorem.numeration)?.0.clone();
        Ok(Box::new(Proved { theorem, arena, subject: subject.clone(), control: control.quiet() })
            as Shortcut)
    };
    settled(find())
}

/// The number of P-positions whose numbers lie between `each` pair of bounds and keep an `order`, if
/// a theorem is found within this budget of states.
pub fn far_count(
    subject: &Subject,
    each: &[(i128, i128)],
    order: Order,
    tools: Tools,
    budget: u64,
    control: &Control,
) -> Result<Option<BigInt>> {
    let (meter, track) = (StepMeter::new(budget, control), |place| tracks::coordinate(place, 0));
    let count = || {
        let theorem = discover(subject, Need::Outcome, None, tools, &meter)?;
        compare(subject, &theorem)?;
        let (logic, mut set) = (Logic::new(&theorem.numeration, &meter), theorem.automaton);
        let relation = match order {
            Order::Tuple => None,
            Order::Multiset => Some(Relation::AtMost),
            Order::Set => Some(Relation::Less),
            Order::Partition => Some(Relation::AtLeast),
        };
        for (place, relation) in (1..each.len()).filter_map(|place| Some((place, relation?))) {
            set = logic.and(&set, &logic.between(track(place - 1), relation, track(place))?)?;
        }
        // An automaton for a bound of many digits has states for each. So the count itself goes digit
        // by digit, as a difference over the corners of the box.
        let mut total = BigInt::ZERO;
        let lows: Vec<usize> = (0..each.len()).filter(|&place| each[place].0 > 0).collect();
        meter.spend(1usize.checked_shl(lows.len() as u32 + 10).unwrap_or(usize::MAX))?;
        for corner in 0..1usize << lows.len() {
            let mut most: Vec<i128> = each.iter().map(|own| own.1).collect();
            for place in ones(corner as u64).map(|bit| lows[bit]) {
                most[place] = each[place].0 - 1;
            }
            let count = BigInt::from(set.count(&most, &theorem.numeration, &meter)?);
            total += if corner.count_ones() % 2 == 0 { count } else { -count };
        }
        Ok(total)
    };
    settled(count())
}

struct Proved {
    /// Of one part in normal play, and else of the whole position.
    subject: Subject,
    theorem: GameTheorem,
    arena: Arena,
    control: Control,
}

/// The parts of an option in a row, from the numbers of a member of `set`.
fn option(set: &Automaton, parts: &[Vec<Track>], numbers: &[i128]) -> Vec<i128> {
    parts.iter().flatten().map(|&track| numbers[set.place(track)]).collect()
}

impl Proved {
    /// Visits the options of one part that have this value, each as its parts in a row.
    fn options(
        &self,
        part: &[i128],
        value: u128,
        visit: &mut dyn FnMut(&[i128]) -> Result<()>,
    ) -> Step<()> {
        let (GameTheorem { numeration, automaton, need, .. }, meter) =
            (&self.theorem, StepMeter::new(DEFAULT_BUDGET, &self.control));
        let logic = Logic::new(numeration, &meter);
        let mut given = logic.point(&tracks::coordinates(part.len(), 0), part)?;
        if *need == Need::Value {
            given = logic.and(&given, &logic.point(&[VALUE], &[value as i128])?)?;
        }
        let length = numeration.digits(MAX_PILE as u128).len();
        for moves in &self.arena.moves {
            let from_here = MoveSet {
                relation: logic.and(&moves.relation, &given)?,
                parts: moves.parts.clone(),
            };
            let set = self.arena.reaching(&from_here, automaton, *need, &logic)?;
            let walk = set.each_member(&|_| None, length, numeration, &mut |numbers| {
                visit(&option(&set, &moves.parts, numbers))
                    .map_or_else(ControlFlow::Break, ControlFlow::Continue)
            });
            walk.break_value().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn of_part(&self, part: &[i128]) -> Result<u128> {
        let value = self.theorem.value(part).filter(|_| part.len() == self.subject.heaps);
        value
            .map(|value| value as u128)
            .ok_or_else(|| Error::limit("the theorem gives no value of this position"))
    }
}

impl Strategy for Proved {
    fn value(&self, position: &[i128]) -> Result<u128> {
        if position.is_empty() {
            return Ok(self.subject.play.terminal_value().into());
        }
        position.chunks(self.subject.heaps).try_fold(0, |sum, part| Ok(sum ^ self.of_part(part)?))
    }

    fn has_values(&self) -> bool {
        self.theorem.need == Need::Value
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit) -> Result<bool> {
        let (change, width) = (self.value(position)? ^ target, self.subject.heaps);
        for (part, start) in position.chunks(width).zip((0..).step_by(width)) {
            let wanted = self.of_part(part)? ^ change;
            settled(self.options(part, wanted, &mut |with| visit(start..start + width, with)))?
                .ok_or_else(|| Error::limit("the winning moves are past the budget of a proof"))?;
        }
        Ok(true)
    }

    fn some_move(&self, position: &[i128]) -> Option<Option<(Range<usize>, Vec<i128>)>> {
        let (numeration, width) = (&self.theorem.numeration, self.subject.heaps);
        let (meter, length) = (
            StepMeter::new(DEFAULT_BUDGET, &self.control),
            numeration.digits(MAX_PILE as u128).len(),
        );
        let logic = Logic::new(numeration, &meter);
        for (part, start) in position.chunks(width).zip((0..).step_by(width)) {
            for MoveSet { relation, parts } in &self.arena.moves {
                let set = logic.valid(relation.clone(), &parts.concat()).ok()?;
                let given = |track| (!tracks::is_copy(track)).then(|| part[tracks::place(track)]);
                if let ControlFlow::Break(with) =
                    set.each_member(&given, length, numeration, &mut |numbers| {
                        ControlFlow::Break(option(&set, parts, numbers))
                    })
                {
                    return Some(Some((start..start + width, with)));
                }
            }
        }
        Some(None)
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        let width = self.subject.heaps;
        let (from, to) = match (width, from.len()) {
            (1, 2..) => difference(from, to),
            _ => (from.to_vec(), to.to_vec()),
        };
        let leads = |MoveSet { relation, parts }: &MoveSet| {
            let position = tracks::coordinates(width, 0).into_iter().zip(&from);
            let given = Vec::from_iter(position.chain(parts.concat().into_iter().zip(&to)));
            let number =
                |track| *given.iter().find(|own| own.0 == track).expect("it has a number").1;
            let numbers = || Vec::from_iter(relation.tracks().iter().map(|&track| number(track)));
            parts.len() * width == to.len()
                && given.iter().all(|&(track, &own)| own == number(track))
                && relation.holds(&numbers(), &self.theorem.numeration)
        };
        let is_found = from.len() == width && self.arena.moves.iter().any(leads);
        // The parts of a sum may come in any order, and heaps that are empty may be left out.
        (is_found || (!self.arena.splits() && from.len() == width && to.len() == width))
            .then_some(is_found)
    }

    fn is_additive(&self) -> bool {
        self.subject.game.is_on_heaps()
            && self.subject.play == Play::Normal
            && self.has_values()
            && self.subject.game.manner().blocked() == 0
    }

    fn explain(&self, _position: &[i128], _: Allowance<'_>) -> Result<Vec<String>> {
        let GameTheorem { automaton, numeration, formula, .. } = &self.theorem;
        let what = if self.has_values() { "values" } else { "P-positions" };
        let (states, words) = (automaton.live_states(), numeration.words());
        let how = match formula {
            Some(formula) => format!("the formula {formula}"),
            None => format!("an automaton of {states} states, which reads the numbers {words}"),
        };
        Ok(vec![format!(
            "The {what} are given by {how}. That is proved for all positions; prove gives the theorem."
        )])
    }
}
