//! A theorem as a certificate holds it. docs/reference.md has the format.

use grundy_core::game::Need;
use grundy_core::text::grouped;
use grundy_core::{Control, Error, Result};
use serde::{Deserialize, Serialize};

use crate::automaton::{Automaton, StoredAutomaton, Track};
use crate::logic::Logic;
use crate::numeration::Numeration;
use crate::stop::{Step, StepMeter, settled};
use crate::subject::Subject;
use crate::theorem::{GameTheorem, tracks_of};

/// The most digits of all the transitions that are written. One takes the room of a few at least.
const MOST_DIGITS: usize = 2_000_000;
const FEW_DIGITS: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredTheorem {
    /// What each track holds. The last is `grundy` if the automaton gives values.
    pub tracks: Vec<String>,
    pub automaton: StoredAutomaton,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lemma: Option<StoredAutomaton>,
}

impl StoredAutomaton {
    pub fn of(automaton: &Automaton) -> Result<Self> {
        let most = MOST_DIGITS / automaton.tracks().len().max(FEW_DIGITS);
        let large =
            || Error::limit(format!("the automaton has more than {} transitions", grouped(most)));
        automaton.listed(most).ok_or_else(large)
    }

    /// It is refused unless it stands for a set of tuples of numbers.
    fn automaton(&self, tracks: &[Track], logic: &Logic) -> Step<Automaton> {
        let radix = logic.numeration.radix();
        let bad = |fault: &str| Err(Error::input(format!("the automaton {fault}")).into());
        logic.meter.allow(self.states, 0)?;
        let (mut leaving, mut accepts) = (vec![Vec::new(); self.states], vec![false; self.states]);
        for (at, (from, digits, to)) in self.transitions.iter().enumerate() {
            if digits.len() != tracks.len()
                || digits.iter().flatten().any(|&digit| usize::from(digit) >= radix)
                || from.max(to) >= &self.states
            {
                return bad(&format!(
                    "has no such state or letter as its transition {} names",
                    at + 1
                ));
            }
            leaving[*from].push(at);
        }
        if self.states == 0 || self.accepting.iter().any(|&state| state >= self.states) {
            return bad("lacks its start, or an accepting state");
        }
        self.accepting.iter().for_each(|&state| accepts[state] = true);
        let is_ambiguous = std::cell::Cell::new(false);
        // Within a letter, a key also has the transitions that its digits so far allow.
        let next = |(state, allowed): &(usize, Vec<usize>), place: usize, digit: usize| {
            let fits = |&at: &usize| {
                self.transitions[at].1[place].is_none_or(|own| usize::from(own) == digit)
            };
            let allowed = if place == 0 { &leaving[*state] } else { allowed };
            let allowed: Vec<usize> = allowed.iter().copied().filter(fits).collect();
            let to = self.transitions[*allowed.first()?].2;
            let is_last = place + 1 == tracks.len();
            if is_last && allowed.iter().any(|&at| self.transitions[at].2 != to) {
                is_ambiguous.set(true);
            }
            Some(if is_last { (to, Vec::new()) } else { (*state, allowed) })
        };
        let automaton = logic.words(tracks, (0, Vec::new()), &next, &|(at, _)| accepts[*at])?;
        let valid = logic.valid(logic.truth(true), tracks)?;
        match () {
            () if is_ambiguous.get() => bad("has two transitions for one letter"),
            () if !automaton.is_padded() => bad("changes its answer with leading zeros"),
            () if !logic.and_not(&automaton, &valid)?.is_empty() => {
                bad("accepts digits that are no number's")
            }
            () => Ok(automaton),
        }
    }
}

impl StoredTheorem {
    pub fn of(theorem: &GameTheorem, subject: &Subject) -> Result<Self> {
        let mut tracks = subject.names();
        tracks.extend((theorem.need == Need::Value).then(|| "grundy".into()));
        Ok(Self {
            tracks,
            automaton: StoredAutomaton::of(&theorem.automaton)?,
            lemma: theorem.lemma.as_ref().map(StoredAutomaton::of).transpose()?,
        })
    }

    /// What it states, which is yet to be proved.
    pub fn theorem(
        &self,
        subject: &Subject,
        numeration: &Numeration,
        budget: u64,
        control: &Control,
    ) -> Result<GameTheorem> {
        let need = match self.tracks.strip_prefix(&subject.names()[..]) {
            Some([]) => Need::Outcome,
            Some([last]) if last == "grundy" => Need::Value,
            _ => {
                return Err(Error::input(format!(
                    "the tracks must be {}, and then grundy for values",
                    subject.names().join(", ")
                )));
            }
        };
        let meter = StepMeter::new(budget, control);
        let logic = Logic::new(numeration, &meter);
        let read = |own: &StoredAutomaton, width, need| {
            settled(own.automaton(&tracks_of(width, need), &logic))?
                .ok_or_else(|| Error::limit("the automaton is past the budget"))
        };
        let lemma = self.lemma.as_ref().map(|own| read(own, subject.part().heaps, Need::Value));
        let (lemma, automaton) = (lemma.transpose()?, read(&self.automaton, subject.heaps, need)?);
        Ok(GameTheorem { lemma, ..GameTheorem::new(automaton, need, &logic) })
    }
}
