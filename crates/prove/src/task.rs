//! One question about one game, from its claim to its answer.

use grundy_core::game::Need;
use grundy_core::text::grouped;
use grundy_core::words::tuple;
use grundy_core::{Control, Error, Game, Result};

use crate::arena::{Arena, legal};
use crate::automaton::Automaton;
use crate::claim::{Callee, Claim, Role};
use crate::discover::{Discovery, Tools, discover};
use crate::logic::Logic;
use crate::numeration::Numeration;
use crate::numerations::Hints;
use crate::plain::PlainValues;
use crate::ranks::least_by_sum;
use crate::stop::{Step, StepMeter, Stop, settled};
use crate::subject::Subject;
use crate::theorem::GameTheorem;
use crate::tracks::VALUE;

/// The positions and the moves that the plain oracle looks at: beside every proof, and for a claim
/// that is still open.
const CHECKED: (usize, u64) = (400, 20_000);
const SEARCHED: (usize, u64) = (100_000, 3_000_000);

pub struct ProofTask<'a> {
    pub subject: Subject,
    /// What is to be described, if there is no claim.
    pub need: Need,
    pub claim: Option<Claim>,
    pub numeration: Option<Numeration>,
    /// The states that a step may build.
    pub budget: u64,
    pub control: &'a Control,
}

#[derive(Clone, Debug)]
pub enum Finding {
    /// The subject's theorem, and then one for each other function that the claim calls.
    Proved(Vec<GameTheorem>),
    /// The claim is false at this position.
    Refuted(Vec<i128>),
    Open(String),
}

/// A function with its place among the [`ProofTask::subjects`].
type Placed = (Callee, usize);

impl ProofTask<'_> {
    pub fn run(&self, tools: Tools) -> Result<Finding> {
        let _entered = self.control.enter();
        // This refuses a call with the wrong number of arguments.
        self.subjects()?;
        if let Some(position) = self.small_counterexample(CHECKED)? {
            return Ok(Finding::Refuted(position));
        }
        let finding = self.ended(self.search(tools, &StepMeter::new(self.budget, self.control)))?;
        Ok(match finding {
            Finding::Open(_) => {
                self.small_counterexample(SEARCHED)?.map_or(finding, Finding::Refuted)
            }
            _ => finding,
        })
    }

    /// Proves given theorems again, with no learning. They come as in [`Finding::Proved`].
    pub fn check(&self, theorems: &[GameTheorem]) -> Result<Finding> {
        let (_entered, meter) = (self.control.enter(), StepMeter::new(self.budget, self.control));
        let checked = || {
            let subjects = self.subjects()?;
            let is_asked = |own: &GameTheorem| {
                own.need == self.need() && own.numeration == theorems[0].numeration
            };
            if theorems.len() != subjects.len() || !theorems.iter().all(is_asked) {
                Err(Error::input("the automata are not those that its statement needs"))?;
            }
            let logic = Logic::new(&theorems[0].numeration, &meter);
            for (subject, theorem) in subjects.iter().zip(theorems) {
                if let Some(position) = wrong_position(subject, theorem, &logic)? {
                    return Ok(Finding::Refuted(position));
                }
            }
            self.decide(theorems.to_vec(), &logic)
        };
        self.ended(checked())
    }

    /// What the theorems must give.
    pub fn need(&self) -> Need {
        self.claim.as_ref().map(Claim::need).filter(|&own| own == Need::Value).unwrap_or(self.need)
    }

    /// The finding of a search, once the plain oracle has seen it.
    fn ended(&self, step: Step<Finding>) -> Result<Finding> {
        let past = format!("the proof is past its budget of {} states", grouped(self.budget));
        let finding = step.or_else(|stop| stop.reason(&past).map(Finding::Open))?;
        if let Finding::Proved(theorems) = &finding {
            for (subject, theorem) in self.subjects()?.iter().zip(theorems) {
                compare(subject, theorem)?;
            }
        }
        self.control.check().map(|()| finding)
    }

    fn small_counterexample(&self, (positions, moves): (usize, u64)) -> Result<Option<Vec<i128>>> {
        let Some(claim) = self.claim.as_ref().filter(|_| !self.subject.game.is_loopy()) else {
            return Ok(None);
        };
        let plain = |game: &Game| PlainValues::new(game, self.subject.play, moves);
        let of =
            |role: &Role| if let Role::Function(game) = role { Some(plain(game)) } else { None };
        let (own, others) = (plain(&self.subject.game), Vec::from_iter(claim.roles.iter().map(of)));
        let call = |slot: usize, position: &[i128]| {
            others[slot].as_ref().expect("it is a function").value(position).map(i128::from)
        };
        let mut tested = own.smallest(&self.subject, positions).map_while(|(position, value)| {
            Some((claim.holds(&position, value, &call).ok()?, position))
        });
        let found = tested.find(|(holds, _)| !holds);
        self.control.check().map(|()| found.map(|(_, position)| position))
    }

    /// Each function that the claim calls, and the subjects.
    fn callees(&self) -> Result<(Vec<Placed>, Vec<Subject>)> {
        let (mut callees, mut subjects) = (Vec::new(), vec![self.subject.clone()]);
        for (callee, game) in self.claim.iter().flat_map(Claim::callees) {
            let is_same = |own: &Subject| own.heaps == callee.1 && own.game.name() == game.name();
            let place = subjects.iter().position(is_same).unwrap_or(subjects.len());
            callees.push((callee, place));
            if place == subjects.len() {
                subjects.push(Subject::new(game, Some(callee.1 as u64), self.subject.play)?);
            }
        }
        Ok((callees, subjects))
    }

    /// What the theorems of a proof are about.
    pub fn subjects(&self) -> Result<Vec<Subject>> {
        Ok(self.callees()?.1)
    }

    fn search(&self, tools: Tools, meter: &StepMeter) -> Step<Finding> {
        let (subject, need) = (&self.subject, self.need());
        let Some(claim) = &self.claim else {
            let mut theorem = discover(subject, need, self.numeration.clone(), tools, meter)?;
            if theorem.formula.is_none() {
                theorem.formula =
                    settled(Discovery::new(subject, None, tools, meter).formula(&theorem))?
                        .flatten();
            }
            return Ok(Finding::Proved(vec![theorem]));
        };
        let (subjects, mut hints) = (self.subjects()?, Hints::of_rule(&subject.rule()?));
        hints.add(&claim.expr.tree);
        subjects[1..]
            .iter()
            .try_for_each(|other| other.rule().map(|rule| hints.add_rule(&rule)))?;
        let logic = Logic::new(&self.numeration.clone().unwrap_or_else(|| hints.plainest()), meter);
        let (formula, mut is_costly) = (claim.formula(need).map(str::to_owned), false);
        if let Some([guess, neither]) = claim.guess(&legal(subject, &logic)?, need, &logic)?
            && let Some(arena) = settled(Arena::new(subject, &logic))?
                .filter(|arena| need == Need::Value || !arena.splits())
        {
            // If that is too costly, the true theorem may still be found, and the claim held against it.
            match settled(meter.share(2, || arena.counterexample(&guess, need, &neither, &logic)))?
            {
                Some(Some(position)) => return Ok(Finding::Refuted(position)),
                Some(None) => {
                    let theorem = GameTheorem { formula, ..GameTheorem::new(guess, need, &logic) };
                    return Ok(Finding::Proved(vec![theorem]));
                }
                None => is_costly = true,
            }
        }
        let (mut numeration, mut theorems) =
            (self.numeration.clone().or(hints.required), Vec::new());
        for (place, own) in subjects.iter().enumerate() {
            let theorem =
                discover(own, need, numeration, tools, meter).map_err(|stop| match stop {
                    Stop::Open(_) if is_costly => Stop::Budget,
                    Stop::Open(reason) if place > 0 => {
                        Stop::Open(format!("for {}, {reason}", own.game.short_name()))
                    }
                    stop => stop,
                })?;
            numeration = Some(theorem.numeration.clone());
            theorems.push(theorem);
        }
        theorems[0].formula = formula.or(theorems[0].formula.take());
        let logic = if theorems[0].numeration == logic.numeration {
            logic
        } else {
            Logic::new(&theorems[0].numeration, meter)
        };
        self.decide(theorems, &logic)
    }

    /// The claim, from proved theorems.
    fn decide(&self, theorems: Vec<GameTheorem>, logic: &Logic) -> Step<Finding> {
        let Some(claim) = &self.claim else { return Ok(Finding::Proved(theorems)) };
        let (callees, subjects) = self.callees()?;
        let functions = subjects
            .iter()
            .zip(&theorems)
            .map(|(subject, own)| own.function(&legal(subject, logic)?, logic));
        let functions: Vec<Automaton> = functions.collect::<Step<_>>()?;
        let called: Vec<_> =
            callees.into_iter().map(|(callee, place)| (callee, functions[place].clone())).collect();
        let [holds, faults] = claim.sets(&called, logic)?;
        let least = |set| least_by_sum(&set, self.subject.heaps, logic);
        if let Some(position) = least(logic.and(&functions[0], &faults)?)? {
            let fault = format!(
                "at {}, the claim asks for the value of numbers that are no position",
                tuple(&position)
            );
            return Err(claim.expr.error(fault).into());
        }
        let wrong = least(logic.and_not(&functions[0], &holds)?)?;
        Ok(wrong.map_or(Finding::Proved(theorems), Finding::Refuted))
    }
}

/// A position at which a theorem, its lemma or its formula is wrong.
fn wrong_position(
    subject: &Subject,
    theorem: &GameTheorem,
    logic: &Logic,
) -> Step<Option<Vec<i128>>> {
    let (basis, guess, need) = match &theorem.lemma {
        Some(_) if subject.play == grundy_core::sequence::Play::Misere => {
            return Err(Error::input("in misère play the values of parts do not add").into());
        }
        Some(lemma) => (subject.part(), lemma, Need::Value),
        None => (subject.clone(), &theorem.automaton, theorem.need),
    };
    let arena = Arena::new(&basis, logic)?;
    let strays = logic.hide(&logic.and_not(guess, &arena.legal)?, VALUE)?;
    if let Some(position) =
        arena.counterexample(&logic.and(guess, &arena.legal)?, need, &strays, logic)?
    {
        return Ok(Some(position));
    }
    let mut wrong = logic.truth(false);
    if let Some(lemma) = &theorem.lemma {
        let derived = GameTheorem::of_parts(lemma.clone(), subject, theorem.need, logic)?;
        wrong = logic.differ(&derived.automaton, &theorem.automaton)?;
    }
    if let Some(formula) = &theorem.formula {
        let [holds, _] =
            Claim::of_formula(formula, &subject.names(), theorem.need)?.sets(&[], logic)?;
        let function = theorem.function(&legal(subject, logic)?, logic)?;
        wrong = logic.or(&wrong, &logic.and_not(&function, &holds)?)?;
    }
    least_by_sum(&wrong, subject.heaps, logic)
}

/// Holds a proved automaton against the game's own moves.
pub(crate) fn compare(subject: &Subject, theorem: &GameTheorem) -> Result<()> {
    let plain = PlainValues::new(&subject.game, subject.play, CHECKED.1);
    match plain
        .smallest(subject, CHECKED.0)
        .find(|(position, value)| !theorem.agrees(position, (*value).into()))
    {
        None => Ok(()),
        Some((position, _)) => Err(Error::input(format!(
            "a proved automaton of {} differs from the plain oracle at {}; this is a fault in Grundy, so please report it",
            subject.game.short_name(),
            tuple(&position)
        ))),
    }
}
