//! What has been proved of all positions.

use grundy_core::game::Need;

use crate::arena::sum_of;
use crate::automaton::{Automaton, Track};
use crate::logic::Logic;
use crate::numeration::Numeration;
use crate::stop::Step;
use crate::subject::Subject;
use crate::tracks::{self, VALUE};

#[derive(Clone, Debug)]
pub struct GameTheorem {
    pub numeration: Numeration,
    /// Whether the automaton accepts the P-positions, or each position with its value after it.
    pub need: Need,
    pub automaton: Automaton,
    /// The values of one part, if the automaton follows from them and not from the moves.
    pub lemma: Option<Automaton>,
    /// An expression that is proved to equal `is_p` or `grundy`.
    pub formula: Option<String>,
}

/// The tracks of a theorem on so many numbers.
pub fn tracks_of(width: usize, need: Need) -> Vec<Track> {
    tracks::coordinates(width, 0)
        .into_iter()
        .chain((need == Need::Value).then_some(VALUE))
        .collect()
}

impl GameTheorem {
    /// From an automaton that has no faults.
    pub(crate) fn new(automaton: Automaton, need: Need, logic: &Logic) -> Self {
        Self { numeration: logic.numeration.clone(), need, automaton, lemma: None, formula: None }
    }

    /// What follows from the proved `values` of one part.
    pub(crate) fn of_parts(
        values: Automaton,
        subject: &Subject,
        need: Need,
        logic: &Logic,
    ) -> Step<Self> {
        let mut automaton = sum_of(&values, &subject.parts(), logic)?;
        if need == Need::Outcome {
            automaton = logic.joined(&automaton, &logic.holding(VALUE, &0.into())?, VALUE)?;
        }
        Ok(Self { lemma: Some(values), ..Self::new(automaton, need, logic) })
    }

    /// Each position with its value or, for outcomes, with 0 if it is P and else 1.
    pub(crate) fn function(&self, legal: &Automaton, logic: &Logic) -> Step<Automaton> {
        if self.need == Need::Value {
            return Ok(self.automaton.clone());
        }
        let with =
            |set: &Automaton, value: i128| logic.and(set, &logic.holding(VALUE, &value.into())?);
        logic.or(&with(&self.automaton, 0)?, &with(&logic.and_not(legal, &self.automaton)?, 1)?)
    }

    /// Whether it gives a position this value, or the outcome of that.
    pub fn agrees(&self, position: &[i128], value: i128) -> bool {
        match self.need {
            Need::Outcome => self.automaton.holds(position, &self.numeration) == (value == 0),
            Need::Value => self.automaton.holds(&[position, &[value]].concat(), &self.numeration),
        }
    }

    /// A position's value or, for outcomes, 0 just if it is P. It is `None` past 2^127.
    pub fn value(&self, position: &[i128]) -> Option<i128> {
        match self.need {
            Need::Outcome => Some((!self.agrees(position, 0)).into()),
            Need::Value => self.automaton.completion(position, &self.numeration),
        }
    }
}
