//! Finds a theorem: guesses from ever larger tables, until one is proved.

use grundy_core::expr::Tree;
use grundy_core::game::{Allowance, Game, Need, Question, Shortcut};
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Control, ErrorKind, Result, argument};

use crate::arena::{Arena, legal};
use crate::automaton::Automaton;
use crate::claim::Claim;
use crate::learn::{Sample, learn};
use crate::logic::Logic;
use crate::numeration::Numeration;
use crate::numerations::Hints;
use crate::ranks::least_by_sum;
use crate::stop::{Step, StepMeter, Stop, open, settled};
use crate::subject::{Subject, each_tuple, fits};
use crate::theorem::{GameTheorem, tracks_of};

/// The first table has about 2 to this power of positions, and each next one 2 to this power more.
const FIRST_BITS: usize = 12;
const MORE_BITS: usize = 2;
/// From this many heaps on, a formula is tried before any table is learned from. Past the second, none is sought.
const MANY_HEAPS: usize = 5;
const MOST_FORMULA_HEAPS: usize = 14;
/// For each state of the budget: the positions or rows of a table that are read, and the points kept.
const READ_PER_STATE: u128 = 40;
const POINTS_PER_STATE: usize = 10;
/// With more points than this, only the first few numerations are tried.
const MANY_POINTS: usize = 1 << 17;
const FEW_NUMERATIONS: usize = 4;
/// A guess may spend one part in this many of the work that is left.
const SHARE: u64 = 2;
/// The times that a formula is sought, each with the counterexamples to those before.
const FORMULA_ROUNDS: usize = 3;

/// Finds a few expressions in some names that give these results at these positions, the best first.
/// For outcomes, a result is 1 at a P-position.
pub type Formulas = fn(&[&str], &[Vec<i64>], &[i64], Need, &Control) -> Result<Vec<String>>;

/// Where guesses come from. No proof rests on them.
#[derive(Clone, Copy)]
pub struct Tools {
    pub strategy: fn(&Game, Question<'_>, Allowance<'_>) -> Result<Shortcut>,
    pub formulas: Option<Formulas>,
}

/// A numeration in which the game is being looked at.
pub struct Attempt<'a> {
    pub logic: Logic<'a>,
    arena: Option<Arena>,
    tried: Vec<Automaton>,
}

pub struct Discovery<'a> {
    pub subject: Subject,
    /// The user's, or the one that the claim and the rule need.
    pub chosen: Option<Numeration>,
    pub tools: Tools,
    pub meter: &'a StepMeter,
    pub readings: Vec<Attempt<'a>>,
}

/// Small positions with their results, for [`Formulas`].
#[derive(Default)]
struct Examples {
    positions: Vec<Vec<i64>>,
    results: Vec<i64>,
}

impl Examples {
    fn add(&mut self, position: &[i128], value: i128, need: Need) {
        if let (Ok(position), Ok(value)) =
            (position.iter().map(|&own| own.try_into()).collect(), i64::try_from(value))
        {
            self.positions.push(position);
            self.results.push(if need == Need::Value { value } else { (value == 0).into() });
        }
    }

    /// The side of their cube.
    fn side(width: usize) -> i128 {
        [1024, 64, 16, 8, 6, 5, 4].get(width - 1).copied().unwrap_or(if width < 10 { 3 } else { 2 })
    }
}

impl<'a> Discovery<'a> {
    pub fn new(
        subject: &Subject,
        chosen: Option<Numeration>,
        mut tools: Tools,
        meter: &'a StepMeter,
    ) -> Self {
        tools.formulas = tools.formulas.filter(|_| subject.heaps <= MOST_FORMULA_HEAPS);
        Self { subject: subject.clone(), chosen, tools, meter, readings: Vec::new() }
    }

    fn reading(&mut self, numeration: &Numeration) -> usize {
        let known = self.readings.iter().position(|own| own.logic.numeration == *numeration);
        known.unwrap_or_else(|| {
            let logic = Logic::new(numeration, self.meter);
            self.readings.push(Attempt { logic, arena: None, tried: Vec::new() });
            self.readings.len() - 1
        })
    }

    pub fn arena(&mut self, numeration: &Numeration) -> Step<(&Arena, &Logic<'a>)> {
        let at = self.reading(numeration);
        let Attempt { logic, arena, .. } = &mut self.readings[at];
        if arena.is_none() {
            *arena = Some(Arena::new(&self.subject, logic)?);
        }
        Ok((arena.as_ref().expect("it was made"), logic))
    }

    /// The numeration in which to read the rule and an expression.
    pub fn plainest(&self, tree: Option<&Tree>) -> Step<Numeration> {
        let mut hints = Hints::of_rule(&self.subject.rule()?);
        tree.into_iter().for_each(|tree| hints.add(tree));
        Ok(self.chosen.clone().unwrap_or_else(|| hints.plainest()))
    }

    /// The theorem, if the guess is right.
    fn attempt(
        &mut self,
        guess: &Automaton,
        numeration: &Numeration,
        need: Need,
    ) -> Step<Option<GameTheorem>> {
        let (at, meter) = (self.reading(numeration), self.meter);
        if self.readings[at].tried.contains(guess) {
            return Ok(None);
        }
        self.readings[at].tried.push(guess.clone());
        let (arena, logic) = self.arena(numeration)?;
        let guess = logic.and(guess, &arena.legal)?;
        let is_right = meter.share(SHARE, || arena.faults(&guess, need, true, logic))?.is_empty();
        Ok(is_right.then(|| GameTheorem::new(guess, need, logic)))
    }

    /// The engines' table of a cube, unless that is past their budget.
    fn table(&self, side: i128, need: Need) -> Step<Option<Shortcut>> {
        let Subject { game, heaps, play } = &self.subject;
        let game = if self.subject.is_one_part() && game.heap_game().is_none() {
            self.subject.rule()?.game()
        } else {
            game.clone()
        };
        let allowance =
            Allowance { budget: self.meter.states / 4, ..Allowance::new(&self.meter.control) };
        let question = Question { reach: &vec![side - 1; *heaps], play: *play, need };
        within_budget((self.tools.strategy)(&game, question, allowance).map_err(Stop::from))
    }

    /// Visits each position of a cube with its value, or for outcomes with 0 just if it is P.
    fn each_value(
        &self,
        table: &Shortcut,
        side: i128,
        mut visit: impl FnMut(&[i128], u128) -> Step<()>,
    ) -> Step<()> {
        let mut sorted = Vec::new();
        self.subject.each_in_cube(side, |position| {
            if self.subject.is_one_part() {
                return visit(position, table.value(position)?);
            }
            position.clone_into(&mut sorted);
            sorted.sort_unstable();
            visit(position, table.value(&sorted)?)
        })
    }

    fn sample(&mut self, side: i128, need: Need) -> Step<Option<Sample>> {
        let (heaps, most) = (self.subject.heaps, u128::from(self.meter.states) * READ_PER_STATE);
        let fits = |width| fits(side, width, most);
        // The engines mark few kinds of rule forward, and try every move of the others.
        if need == Need::Outcome
            && heaps > 1
            && side > 4
            && self.table(4, need)?.is_none_or(|small| small.most_completions().is_none())
        {
            let (arena, logic) = self.arena(&self.plainest(None)?)?;
            match within_budget(logic.meter.share(SHARE, || arena.mark(side, most, logic)))? {
                Some(None) => {}
                marked => return Ok(marked.flatten()),
            }
        }
        let is_affordable = fits(heaps)
            || (need == Need::Outcome && heaps > 1 && fits(heaps - 1) && side < 1 << 16);
        let table = if is_affordable { self.table(side, need)? } else { None };
        let Some(table) = table else { return Ok(None) };
        let (width, mut points) = (tracks_of(heaps, need).len(), Vec::new());
        let most_numbers = (self.meter.states as usize).saturating_mul(POINTS_PER_STATE * width);
        let mut add = |position: &[i128], last: Option<u32>| {
            points.extend(position.iter().map(|&own| own as u32).chain(last));
            if points.len() % (width << 12) == 0 {
                self.meter.control.check()?;
            }
            if points.len() > most_numbers { Err(Stop::Budget) } else { Ok(()) }
        };
        let read = match need {
            Need::Outcome if table.most_completions().is_some() && self.subject.is_one_part() => {
                each_tuple(heaps - 1, side, |others| {
                    let mut lasts =
                        table.completions(others).iter().filter(|&&last| i128::from(last) < side);
                    lasts.try_for_each(|&last| add(others, Some(last)))
                })
            }
            _ if !fits(heaps) => return Ok(None),
            _ => self.each_value(&table, side, |position, value| match need {
                Need::Outcome if value == 0 => add(position, None),
                Need::Value if value < side as u128 => add(position, Some(value as u32)),
                _ => Ok(()),
            }),
        };
        Ok(within_budget(read)?.map(|()| Sample { width, side: side as u128, points }))
    }

    /// A proved automaton, from a formula or by learning.
    pub fn find(&mut self, need: Need) -> Step<GameTheorem> {
        let heaps = self.subject.heaps;
        self.arena(&self.plainest(None)?)?;
        if heaps >= MANY_HEAPS
            && let Some(theorem) = self.by_formula(need)?
        {
            return Ok(theorem);
        }
        let (tracks, hints) = (tracks_of(heaps, need), Hints::of_rule(&self.subject.rule()?));
        let numerations =
            self.chosen.clone().map_or_else(|| hints.all(tracks.len()), |own| vec![own]);
        let (mut reached, mut doubtful, mut is_costly) = (0, Vec::new(), false);
        let mut attempt =
            |own: &mut Self, guess: &Automaton, numeration: &Numeration, is_stable: bool| {
                let attempt = own.attempt(guess, numeration, need);
                is_costly |= is_stable && matches!(attempt, Err(Stop::Budget));
                settled(attempt).map(Option::flatten)
            };
        for bits in ((FIRST_BITS / heaps).clamp(2, 8)..=self.meter.states.ilog2().min(30) as usize)
            .step_by(MORE_BITS.div_ceil(heaps))
        {
            // No digit of the likeliest numeration goes to waste.
            let side = numerations[0].weights().iter().rfind(|&&weight| weight <= 1 << bits);
            let side = side.map_or(1, |&own| own as i128);
            if side <= reached {
                continue;
            }
            let Some(sample) = self.sample(side, need)? else { break };
            (reached, doubtful) = (side, Vec::new());
            let is_large = sample.points.len() > MANY_POINTS * sample.width;
            let tried = if is_large { FEW_NUMERATIONS } else { usize::MAX };
            for (rank, numeration) in numerations.iter().enumerate().take(tried) {
                let at = self.reading(numeration);
                let (logic, is_likely) =
                    (&self.readings[at].logic, rank < if heaps < 4 { 2 } else { 1 });
                let Some(guess) = settled(learn(&sample, &tracks, is_likely, logic))?.flatten()
                else {
                    continue;
                };
                let automaton = guess.automaton;
                // On many numbers one more digit costs far more than a failed proof.
                if !guess.is_stable && (heaps < 3 || rank > 0) {
                    doubtful.push((automaton, numeration));
                } else if let Some(theorem) =
                    attempt(self, &automaton, numeration, guess.is_stable)?
                {
                    return Ok(theorem);
                }
            }
        }
        for (guess, numeration) in &doubtful {
            if let Some(theorem) = attempt(self, guess, numeration, false)? {
                return Ok(theorem);
            }
        }
        if heaps < MANY_HEAPS
            && let Some(theorem) = self.by_formula(need)?
        {
            return Ok(theorem);
        }
        let (tried, budget) = (&numerations[0], argument("budget"));
        let others = match numerations.len() - 1 {
            0 => String::new(),
            more => format!(" or {more} other numerations"),
        };
        open(match is_costly {
            _ if reached == 0 => {
                format!("even a small table of the game is past the budget; try a higher {budget}")
            }
            true => format!(
                "an automaton fits the small positions, but its proof is past the budget; try a higher {budget}"
            ),
            false => format!(
                "no automaton in {tried}{others} was found from the positions with numbers below {}; try a higher {budget}, a {} or a {}",
                grouped(reached),
                argument("numeration"),
                argument("claim")
            ),
        })
    }

    fn formulas(&self, examples: &Examples, need: Need) -> Step<Vec<(String, Claim)>> {
        let (names, Some(formulas)) = (self.subject.names(), self.tools.formulas) else {
            return Ok(Vec::new());
        };
        let borrowed: Vec<&str> = names.iter().map(String::as_str).collect();
        let found =
            formulas(&borrowed, &examples.positions, &examples.results, need, &self.meter.control)?;
        found
            .into_iter()
            .map(|formula| Ok((formula.clone(), Claim::of_formula(&formula, &names, need)?)))
            .collect()
    }

    fn by_formula(&mut self, need: Need) -> Step<Option<GameTheorem>> {
        let (side, mut examples) = (Examples::side(self.subject.heaps), Examples::default());
        let table = self.tools.formulas.map_or(Ok(None), |_| self.table(side, need))?;
        let Some(table) = table else { return Ok(None) };
        let read = self.each_value(&table, side, |position, value| {
            examples.add(position, value as i128, need);
            Ok(())
        });
        if within_budget(read)?.is_none() {
            return Ok(None);
        }
        for (formula, claim) in self.formulas(&examples, need)? {
            let (numeration, meter) = (self.plainest(Some(&claim.expr.tree))?, self.meter);
            let proved = meter.share(2 * SHARE, || {
                let (arena, logic) = self.arena(&numeration)?;
                match claim.guess(&arena.legal, need, logic)? {
                    Some([guess, neither]) if neither.is_empty() => {
                        self.attempt(&guess, &numeration, need)
                    }
                    _ => Ok(None),
                }
            });
            if let Some(theorem) = settled(proved)?.flatten() {
                return Ok(Some(GameTheorem { formula: Some(formula), ..theorem }));
            }
        }
        Ok(None)
    }

    /// A formula that is proved equal to a theorem's automaton.
    pub fn formula(&mut self, theorem: &GameTheorem) -> Step<Option<String>> {
        let (heaps, need, mut examples) = (self.subject.heaps, theorem.need, Examples::default());
        let add = |examples: &mut Examples, position: &[i128]| {
            if let Some(value) = theorem.value(position) {
                examples.add(position, value, need);
            }
        };
        // On many heaps one was sought before the automaton was learned.
        if self.tools.formulas.is_none() || (heaps >= MANY_HEAPS && theorem.lemma.is_none()) {
            return Ok(None);
        }
        self.subject.each_in_cube(Examples::side(heaps), |position| {
            add(&mut examples, position);
            Ok(())
        })?;
        let at = self.reading(&theorem.numeration);
        let logic = &self.readings[at].logic;
        let function = theorem.function(&legal(&self.subject, logic)?, logic)?;
        for _ in 0..FORMULA_ROUNDS {
            let known = examples.results.len();
            for (formula, claim) in self.formulas(&examples, need)? {
                let wrong = self.meter.share(2 * SHARE, || {
                    let [holds, _] = claim.sets(&[], logic)?;
                    least_by_sum(&logic.and_not(&function, &holds)?, heaps, logic)
                });
                match settled(wrong)? {
                    Some(None) => return Ok(Some(formula)),
                    Some(Some(position)) => add(&mut examples, &position),
                    None => {}
                }
            }
            if examples.results.len() == known {
                break;
            }
        }
        Ok(None)
    }
}

/// The theorem of a subject. In normal play, sums follow from the values of one part.
pub fn discover(
    subject: &Subject,
    need: Need,
    chosen: Option<Numeration>,
    tools: Tools,
    meter: &StepMeter,
) -> Step<GameTheorem> {
    let has_parts = subject.play == Play::Normal && !subject.is_one_part();
    let basis = if has_parts { subject.part() } else { subject.clone() };
    let mut own = Discovery::new(&basis, chosen, tools, meter);
    if !has_parts && (need == Need::Value || !own.arena(&own.plainest(None)?)?.0.splits()) {
        return own.find(need);
    }
    let GameTheorem { numeration, automaton, .. } = own.find(Need::Value)?;
    GameTheorem::of_parts(automaton, subject, need, &Logic::new(&numeration, meter))
}

/// `None` if an engine has refused the job.
fn within_budget<T>(step: Step<T>) -> Step<Option<T>> {
    match step {
        Err(Stop::Failed(error)) if error.kind() == ErrorKind::Limit => Ok(None),
        Err(Stop::Failed(error)) if error.kind() == ErrorKind::Input => {
            open(format!("there is no table to learn from, since {error}"))
        }
        Err(Stop::Budget) => Ok(None),
        step => step.map(Some),
    }
}
