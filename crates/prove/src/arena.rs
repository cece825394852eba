//! A game's moves as automata, and the positions at which a guess breaks the mex rule.
//!
//! If play ends, just one set of P-positions has no such position, and so does just one function of
//! values. Where a guess has some, it is wrong at those of least rank, since all their options are right.

use grundy_core::expr::Relation;
use grundy_core::game::{Need, Order};
use grundy_core::sequence::Play;
use grundy_rules::{Clause, Position, Qualifier, Rule, Target};

use crate::automaton::{Automaton, Track};
use crate::logic::{LinearForm, Logic, Term, Translator};
use crate::ranks::{Rank, least, ranks};
use crate::stop::{Step, Stop, open};
use crate::subject::Subject;
use crate::tracks::{self, COPIES, UNKNOWNS, VALUE, coordinate, is_copy};

/// Outside base 2, values add only if they are all below this.
pub const SMALL_VALUES: i128 = 16;
/// From this many numbers on, projections are too large to make, where a yes or no will do.
const MANY_NUMBERS: usize = 4;

/// Some moves: pairs of a position and an option.
#[derive(Clone)]
pub struct MoveSet {
    pub relation: Automaton,
    /// The tracks of each part of the option. A coordinate that stays is on the position's own track.
    pub parts: Vec<Vec<Track>>,
}

/// There is one only for a game whose play is proved to end.
#[derive(Clone)]
pub struct Arena {
    pub width: usize,
    pub play: Play,
    pub blocked: usize,
    /// The lists of numbers that are positions.
    pub legal: Automaton,
    pub moves: Vec<MoveSet>,
    pub ranks: Vec<Rank>,
}

/// A set of positions or a function of them, for the position on other tracks.
pub fn moved(set: &Automaton, part: &[Track], value: Track) -> Automaton {
    set.renamed(|track| if track == VALUE { value } else { part[tracks::place(track)] })
}

/// The lists of numbers that are positions.
pub fn legal(subject: &Subject, logic: &Logic) -> Step<Automaton> {
    let (shape, position) = (subject.game.shape(), tracks::coordinates(subject.heaps, 0));
    let pairs =
        (0..subject.heaps).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    let ordered = pairs.filter_map(|(a, b)| {
        let relation = match shape.order {
            Order::Set => Relation::Unequal,
            Order::Partition if a + 1 == b => Relation::AtLeast,
            _ => return None,
        };
        Some(logic.between(position[a], relation, position[b]))
    });
    let least = |place| shape.least.max((place == 0 && shape.order == Order::Partition).into());
    let large =
        (0..subject.heaps).map(|at| logic.bound(position[at], Relation::AtLeast, least(at)));
    logic.valid(logic.all(ordered.chain(large))?, &position)
}

/// The nim-sum of the `values` of some parts, as a function of all their numbers.
pub fn sum_of(values: &Automaton, parts: &[Vec<Track>], logic: &Logic) -> Step<Automaton> {
    let (mut sum, terms) = (moved(values, &parts[0], VALUE), [VALUE, VALUE + 1, VALUE + 2]);
    if parts.len() == 1 {
        return Ok(sum);
    }
    let nim_sum = if logic.numeration.has_bits() {
        logic.letterwise(&terms, |digits| digits[0] == digits[1] ^ digits[2])?
    } else {
        let mut bound = 1;
        while values.meets(&logic.bound(VALUE, Relation::AtLeast, bound)?, logic.meter)? {
            bound *= 2;
            if bound > SMALL_VALUES {
                return open(format!("values above {} add only in base 2", SMALL_VALUES - 1));
            }
        }
        logic.any((0..bound * bound).map(|pair| {
            logic.point(&terms, &[(pair / bound) ^ (pair % bound), pair / bound, pair % bound])
        }))?
    };
    for part in &parts[1..] {
        let before = sum.renamed(|track| if track == VALUE { terms[1] } else { track });
        let next = logic.joined(&moved(values, part, terms[2]), &nim_sum, terms[2])?;
        sum = logic.joined(&before, &next, terms[1])?;
    }
    Ok(sum)
}

/// Each option of a rule, with its clause.
pub fn options(rule: &Rule) -> impl Iterator<Item = (&Clause, &Target)> {
    rule.clauses.iter().flat_map(|clause| clause.options.iter().map(move |own| (clause, own)))
}

impl MoveSet {
    fn of_option(clause: &Clause, parts: &[Position], width: usize, logic: &Logic) -> Step<Self> {
        let mut own = Translator::new(logic);
        (0..width).for_each(|slot| own.bind(slot, LinearForm::of(coordinate(slot, 0))));
        // To see which coordinates stay, let each loop's variable be any integer.
        let slots = clause.qualifiers.iter().filter_map(Qualifier::slot);
        for (slot, track) in slots.zip((UNKNOWNS..).step_by(2)) {
            own.bind(slot, LinearForm::of(track).minus(&LinearForm::of(track + 1))?);
        }
        let (mut changed, mut all) = (Vec::new(), Vec::new());
        for (part, copy) in parts.iter().zip(1..) {
            let mut tracks = tracks::coordinates(width, 0);
            for (track, tree) in tracks.iter_mut().zip(part) {
                let stays =
                    |term: Term| term.0.iter().all(|case| case.form == LinearForm::of(*track));
                if !own.term(tree).is_ok_and(stays) {
                    *track += copy;
                    changed.push((logic.term(LinearForm::of(*track)), tree));
                }
            }
            all.push(tracks);
        }
        let relation = own.some(&clause.qualifiers, &mut |own| {
            let each = changed.iter();
            logic
                .all(each.map(|(copy, tree)| logic.relate(copy, Relation::Equal, &own.term(tree)?)))
        })?;
        Ok(Self { relation, parts: all })
    }

    /// The moves of one heap, as those of the heap at `place` among `width`.
    fn among(&self, place: usize, width: usize, logic: &Logic) -> Step<Self> {
        let (mut part, shift) = (tracks::coordinates(width, 0), coordinate(place, 0));
        part[place] += self.parts.first().map_or(1, |own| own[0]);
        let mut relation = self.relation.renamed(|track| track + shift);
        if self.parts.is_empty() {
            relation = logic.and(&relation, &logic.holding(part[place], &0.into())?)?;
        }
        Ok(Self { relation, parts: vec![part] })
    }
}

impl Arena {
    pub fn new(subject: &Subject, logic: &Logic) -> Step<Self> {
        let (rule, width) = (subject.rule()?, subject.part().heaps);
        let mut moves: Vec<MoveSet> = Vec::new();
        for (clause, option) in options(&rule) {
            let long = || Stop::Open(format!("a move may leave more than {} parts", COPIES - 1));
            let parts = option.parts().filter(|parts| parts.len() < COPIES).ok_or_else(long)?;
            let new = MoveSet::of_option(clause, parts, width, logic)
                .map_err(|stop| stop.placed("the rule", &clause.line.text))?;
            match moves.iter_mut().find(|own| own.parts == new.parts) {
                _ if new.relation.is_empty() => {}
                Some(own) => own.relation = logic.or(&own.relation, &new.relation)?,
                None => moves.push(new),
            }
        }
        let splits = moves.iter().any(|own| own.parts.len() > 1);
        if subject.play == Play::Misere && (splits || (rule.coins && !subject.is_one_part())) {
            return open(
                "a move may split a position, and in misère play the values of parts do not add",
            );
        }
        if !subject.is_one_part() {
            if splits || (moves.iter().any(|own| own.parts.is_empty()) && !subject.game.is_idle(0))
            {
                return open("a move may change the number of heaps");
            }
            let among = |place| moves.iter().map(move |own| own.among(place, subject.heaps, logic));
            moves = (0..subject.heaps).flat_map(among).collect::<Step<_>>()?;
        }
        let (legal, width) = (legal(subject, logic)?, subject.heaps);
        let shape = subject.game.shape();
        let has_illegal = shape.least > 0 || matches!(shape.order, Order::Set | Order::Partition);
        for own in moves.iter_mut().filter(|_| has_illegal) {
            own.relation = logic.and(&own.relation, &legal)?;
            let are_legal =
                logic.all(own.parts.iter().map(|part| Ok(moved(&legal, part, VALUE))))?;
            if !logic.and_not(&own.relation, &are_legal)?.is_empty() {
                return open("a move may lead to numbers that are no position");
            }
        }
        let parts = moves
            .iter()
            .flat_map(|own| own.parts.iter().map(|part| (own.relation.clone(), &part[..])));
        let ranks = ranks(parts.collect(), width, logic)?;
        Ok(Self { width, play: subject.play, blocked: rule.manner.blocked(), legal, moves, ranks })
    }

    /// Whether a move may leave several parts, so that outcomes follow only from values.
    pub fn splits(&self) -> bool {
        self.moves.iter().any(|own| own.parts.len() > 1)
    }

    /// The moves of a set whose option is in the `guess` of P-positions, or with their option's value.
    pub fn reaching(
        &self,
        moves: &MoveSet,
        guess: &Automaton,
        need: Need,
        logic: &Logic,
    ) -> Step<Automaton> {
        let option = match (&moves.parts[..], need) {
            ([], Need::Outcome) => logic.truth(self.play == Play::Normal),
            ([], Need::Value) => {
                logic.holding(VALUE, &i128::from(self.play.terminal_value()).into())?
            }
            ([_, _, ..], Need::Outcome) => {
                return open("the outcome of a sum needs the values of its parts");
            }
            (parts, _) => sum_of(guess, parts, logic)?,
        };
        logic.and(&moves.relation, &option)
    }

    /// The positions, each with a value if there is one, that have more such options than may be blocked.
    fn past_blocking(&self, reaching: &[Automaton], logic: &Logic) -> Step<Automaton> {
        let [own, option, other] = [0, 1, 2].map(|copy| tracks::coordinates(self.width, copy));
        let whole = reaching.iter().zip(&self.moves).map(|(set, moves)| {
            let kept = (0..self.width).filter(|&place| moves.parts[0][place] == own[place]);
            let kept = kept.map(|place| logic.between(option[place], Relation::Equal, own[place]));
            logic.all(kept.chain([Ok(set.clone())]))
        });
        let (whole, mut is_later) = (logic.valid(logic.any(whole)?, &option)?, logic.truth(false));
        for (&a, &b) in option.iter().zip(&other).rev() {
            let is = |relation| logic.between(a, relation, b);
            is_later =
                logic.or(&is(Relation::Greater)?, &logic.and(&is(Relation::Equal)?, &is_later)?)?;
        }
        // After each round it holds the options that have one more of their kind before them.
        let mut last = whole.clone();
        for _ in 0..self.blocked {
            let earlier =
                logic.and(&last.renamed(|track| track + Track::from(is_copy(track))), &is_later)?;
            last = logic.exists(&logic.and(&earlier, &whole)?, |track| other.contains(&track))?;
            if last.is_empty() {
                break;
            }
        }
        logic.exists(&last, is_copy)
    }

    /// The least position at which a guess is wrong, or that is among the `others`.
    pub fn counterexample(
        &self,
        guess: &Automaton,
        need: Need,
        others: &Automaton,
        logic: &Logic,
    ) -> Step<Option<Vec<i128>>> {
        if others.is_empty() && self.faults(guess, need, true, logic)?.is_empty() {
            return Ok(None);
        }
        let faults = logic.or(&self.faults(guess, need, false, logic)?, others)?;
        least(&faults, &self.ranks, self.width, logic)
    }

    /// The positions at which a guess breaks the rule. If it `hurries`, any set that is empty
    /// just if there are none. The guess has only positions, on all their tracks.
    pub fn faults(
        &self,
        guess: &Automaton,
        need: Need,
        hurries: bool,
        logic: &Logic,
    ) -> Step<Automaton> {
        // Most wrong guesses give a position the result of an option, which takes no projection to see.
        for MoveSet { relation, parts } in
            self.moves.iter().filter(|_| hurries && self.blocked == 0)
        {
            if let [part] = &parts[..]
                && Automaton::all_meet([guess, relation, &moved(guess, part, VALUE)], logic.meter)?
            {
                return Ok(self.legal.clone());
            }
        }
        let reaching = self.moves.iter().map(|moves| self.reaching(moves, guess, need, logic));
        let reaching: Vec<_> = reaching.collect::<Step<_>>()?;
        let movable = self.moves.iter().map(|own| logic.exists(&own.relation, is_copy));
        let stuck = match self.play {
            Play::Misere => logic.and_not(&self.legal, &logic.any(movable)?)?,
            Play::Normal => logic.truth(false),
        };
        if hurries
            && need == Need::Outcome
            && self.blocked == 0
            && self.width >= MANY_NUMBERS
            && guess.letters().is_some()
        {
            // The loop above has seen all moves but those that leave nothing.
            let ending = reaching.iter().zip(&self.moves).filter(|(_, own)| own.parts.is_empty());
            let mut is_wrong = false;
            for set in ending.map(|(set, _)| set).chain([&stuck]) {
                is_wrong |= guess.meets(set, logic.meter)?;
            }
            let others = logic.and_not(&logic.and_not(&self.legal, guess)?, &stuck)?;
            return Ok(logic.truth(is_wrong || !others.is_covered(&reaching, logic.meter)?));
        }
        // The outcomes or the values that no option has.
        let mut missing = match need {
            Need::Outcome => self.legal.clone(),
            Need::Value => logic.valid(self.legal.clone(), &[VALUE])?,
        };
        if self.blocked > 0 {
            missing = logic.and_not(&missing, &self.past_blocking(&reaching, logic)?)?;
        }
        for set in reaching.iter().filter(|_| self.blocked == 0) {
            missing = logic.and_not(&missing, &logic.exists(set, is_copy)?)?;
        }
        if self.play == Play::Misere {
            let zero = if need == Need::Value {
                logic.holding(VALUE, &0.into())?
            } else {
                logic.truth(true)
            };
            missing = logic.and_not(&missing, &logic.and(&zero, &stuck)?)?;
        }
        if need == Need::Outcome {
            return logic.differ(guess, &missing);
        }
        let lower = missing.renamed(|track| track + Track::from(track == VALUE));
        let lower = logic.and(&lower, &logic.between(VALUE + 1, Relation::Less, VALUE)?)?;
        let mex = logic.and_not(&missing, &logic.hide(&lower, VALUE + 1)?)?;
        let unvalued = logic.and_not(&self.legal, &logic.hide(guess, VALUE)?)?;
        logic.or(&logic.hide(&logic.differ(guess, &mex)?, VALUE)?, &unvalued)
    }
}
