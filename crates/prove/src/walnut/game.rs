//! The statements that make an automaton a theorem about a game: those of `arena.rs` and `ranks.rs`.

use grundy_core::expr::{Binary, Node, Relation};
use grundy_core::game::{Need, Order};
use grundy_core::sequence::Play;
use grundy_rules::{Clause, Position};

use super::formula::{Formula, Predicate};
use super::script::Script;
use super::terms::{ScriptTerm, ScriptTerms, unsaid};
use super::translate::{ScriptBinding, ScriptTranslator};
use crate::arena::{Arena, SMALL_VALUES, options};
use crate::automaton::{Automaton, Track};
use crate::ranks::Rank;
use crate::stop::Step;
use crate::subject::Subject;
use crate::theorem::GameTheorem;
use crate::tracks::{self, VALUE, coordinates, is_copy};

/// The tracks of each part of an option. A coordinate that stays is on the position's own track.
type Parts = Vec<Vec<Track>>;

/// That these numbers are a position.
pub fn legal(subject: &Subject, numbers: &[Track]) -> Formula {
    let (shape, mut all) = (subject.game.shape(), Vec::new());
    for (place, &track) in numbers.iter().enumerate() {
        let least = shape.least.max((place == 0 && shape.order == Order::Partition).into());
        all.extend((least > 0).then(|| Formula::bound(track, Relation::AtLeast, least)));
        all.extend(numbers[..place].iter().filter_map(|&earlier| match shape.order {
            Order::Set => Some(Formula::between(earlier, Relation::Unequal, track)),
            Order::Partition => Some(Formula::between(earlier, Relation::AtLeast, track)),
            Order::Multiset | Order::Tuple => None,
        }));
    }
    Formula::all(all)
}

pub fn is_zero(track: Track) -> Formula {
    Formula::bound(track, Relation::Equal, 0)
}

/// The moves to one option of a clause, whose head is on the tracks `own` of a position.
fn option(
    (clause, option): (&Clause, &[Position]),
    own: &[Track],
    subject: &Subject,
    script: &mut Script,
) -> Step<(Parts, Formula)> {
    let (mut translator, mut parts, mut changed) =
        (ScriptTranslator::new(script), Vec::new(), Vec::new());
    translator
        .slots
        .extend(own.iter().map(|&track| ScriptBinding::Number(ScriptTerm::of(track))).enumerate());
    let is_loop = |slot| clause.qualifiers.iter().any(|own| own.slot() == Some(slot));
    for (part, copy) in option.iter().zip(1..) {
        let mut tracks = coordinates(subject.heaps, 0);
        for (slot, (&track, tree)) in own.iter().zip(part).enumerate() {
            match tree.node {
                Node::Variable(same) if same == slot => continue,
                Node::Variable(other) if is_loop(other) => {
                    translator.shared.insert(other, track + copy);
                }
                _ => {}
            }
            tracks[tracks::place(track)] += copy;
            changed.push((ScriptTerm::of(track + copy), tree));
        }
        parts.push(tracks);
    }
    let mut relation = translator.some(&clause.qualifiers, &mut |own| {
        let each = changed.iter().map(|(copy, tree)| {
            let term = own.term(tree)?;
            own.terms.equate(copy, &term)
        });
        Ok(Formula::all(each.collect::<Step<Vec<_>>>()?))
    })?;
    // Among several heaps, one that has gone is one of size 0.
    if parts.is_empty() && !subject.is_one_part() {
        parts.push(coordinates(subject.heaps, 0));
        parts[0][tracks::place(own[0])] += 1;
        relation = relation.and(is_zero(own[0] + 1));
    }
    Ok((parts, relation))
}

/// The rule's moves, in one predicate for those that change the same coordinates.
fn moves(subject: &Subject, script: &mut Script) -> Step<Vec<(Parts, Predicate)>> {
    let (rule, mut all) = (subject.rule()?, Vec::<(Parts, Vec<Formula>)>::new());
    script.note("The moves, from the rule. An option is y, and then z and so on; a number that it does not name stays.");
    for own in &subject.parts() {
        for (clause, target) in options(&rule) {
            let Some(written) = target.parts() else { return unsaid("any number of parts") };
            let (parts, relation) = option((clause, written), own, subject, script)?;
            match all.iter_mut().find(|known| known.0 == parts) {
                Some(known) => known.1.push(relation),
                None => all.push((parts, vec![relation])),
            }
        }
    }
    all.into_iter()
        .map(|(parts, each)| Ok((parts, script.define("move", Formula::any(each))?)))
        .collect()
}

/// That a part is below the position, by the first of these ranks that differs.
fn falls(ranks: &[Rank], part: &[Track], script: &mut Script) -> Step<Formula> {
    let mut terms = ScriptTerms::new(script);
    ranks.iter().rev().try_fold(Formula::truth(false), |later, rank| {
        let mut of = |numbers: &[Track]| {
            let mut numbers = numbers.iter().map(|&track| ScriptTerm::of(track)).enumerate();
            numbers.try_fold(ScriptTerm::new(0), |so_far, (place, own)| match rank {
                Rank::Sum(weights) => so_far.plus(weights[place], &own),
                Rank::Largest => terms.operate(Binary::Max, &so_far, &own),
            })
        };
        let (after, before) = (of(part)?, of(&coordinates(part.len(), 0))?);
        Ok(terms
            .relate(&after, Relation::Less, &before)?
            .or(terms.equate(&after, &before)?.and(later)))
    })
}

/// An automaton that the script reads, and what it takes to add its values.
struct ReadAutomaton<'t> {
    automaton: &'t Automaton,
    predicate: Predicate,
    nim_sum: Option<Predicate>,
}

impl<'t> ReadAutomaton<'t> {
    fn new(automaton: &'t Automaton, need: Need, script: &mut Script) -> Step<Self> {
        let word = if need == Need::Value { "value" } else { "p" };
        Ok(Self { automaton, predicate: script.import(word, automaton)?, nim_sum: None })
    }

    /// Outside base 2 it is a table, with the statement that no value is beyond it.
    fn nim_sum(&mut self, most: i128, script: &mut Script) -> Step<Predicate> {
        let logic = script.logic;
        if logic.numeration.has_bits() {
            return Ok(script.digitwise(|a, b| a ^ b));
        }
        if most >= SMALL_VALUES {
            return unsaid("a nim-sum of large values outside base 2");
        }
        let large = logic.bound(VALUE, Relation::Greater, most)?;
        if self.automaton.meets(&large, logic.meter)? {
            return self.nim_sum(2 * most + 1, script);
        }
        let is_small = Formula::bound(VALUE, Relation::AtMost, most);
        script.assert("small", self.predicate.own().implies(is_small))?;
        let table = (0..=most).flat_map(|a| (0..=most).map(move |b| [a, b, a ^ b])).map(|row| {
            Formula::all(
                (0..).zip(row).map(|(track, own)| Formula::bound(track, Relation::Equal, own)),
            )
        });
        script.define("xor", Formula::any(table))
    }

    /// That the nim-sum of the values of some parts is on the track `value`.
    fn of_sum(&mut self, parts: &[Vec<Track>], value: Track, script: &mut Script) -> Step<Formula> {
        let [earlier @ .., last] = parts else { return Ok(is_zero(value)) };
        if earlier.is_empty() {
            return Ok(self.predicate.moved(last, value));
        }
        let nim_sum = self.nim_sum.take().map_or_else(|| self.nim_sum(0, script), Ok)?;
        let (sum, own) = (value + 1, value + 2);
        let step = self.predicate.moved(last, own).and(nim_sum.of(&[sum, own, value]));
        self.nim_sum = Some(nim_sum);
        let both = self.of_sum(earlier, sum, script)?.and(step.exists(|track| track == own));
        Ok(both.exists(|track| track == sum))
    }
}

/// That more of the `reaching` moves lead to different options than may be blocked.
fn past_blocking(
    reaching: Vec<(&Parts, Formula)>,
    arena: &Arena,
    script: &mut Script,
) -> Step<Formula> {
    let [own, option, other] = [0, 1, 2].map(|copy| coordinates(arena.width, copy));
    let whole = reaching.into_iter().map(|(parts, moves)| {
        let kept = own.iter().filter(|track| parts.iter().any(|part| part.contains(track)));
        moves.and(Formula::all(
            kept.map(|&track| Formula::between(track + 1, Relation::Equal, track)),
        ))
    });
    let whole = script.define("option", Formula::any(whole))?;
    let is_later =
        option.iter().zip(&other).rev().fold(Formula::truth(false), |later, (&a, &b)| {
            Formula::between(a, Relation::Greater, b)
                .or(Formula::between(a, Relation::Equal, b).and(later))
        });
    // After each round it holds the options that have one more of their kind before them.
    let mut last = whole.clone();
    for _ in 0..arena.blocked {
        let earlier = last.at(|track| track + Track::from(is_copy(track))).and(is_later.clone());
        let earlier = earlier.exists(|track| other.contains(&track));
        last = script.define("option", whole.own().and(earlier))?;
    }
    Ok(last.own().exists(is_copy))
}

/// States that play ends, and that a guess keeps the mex rule.
fn check(
    subject: &Subject,
    guess: &mut ReadAutomaton,
    need: Need,
    script: &mut Script,
) -> Step<()> {
    // Of Grundy's own proof it takes just the ranks, which Walnut checks.
    let (arena, moves) = (Arena::new(subject, script.logic)?, moves(subject, script)?);
    let is_position = legal(subject, &coordinates(subject.heaps, 0));
    script.note("Play ends: each part of an option is a position of lower rank.");
    for (parts, own) in &moves {
        for part in parts {
            let is_lower = legal(subject, part).and(falls(&arena.ranks, part, script)?);
            script.assert("ends", is_position.clone().and(own.own()).implies(is_lower))?;
        }
    }
    script.note(match (need, arena.blocked) {
        (Need::Outcome, 0) => "The positions that have a move to a P-position.",
        (Need::Outcome, _) => "The positions that have more P-options than may be blocked.",
        (Need::Value, 0) => "The positions that have an option of value g.",
        (Need::Value, _) => "The positions that have more options of value g than may be blocked.",
    });
    let (is_misere, mut reaching) = (subject.play == Play::Misere, Vec::new());
    for (parts, own) in &moves {
        let option = match (&parts[..], need) {
            ([], Need::Outcome) => Formula::truth(!is_misere),
            ([], Need::Value) => Formula::bound(VALUE, Relation::Equal, is_misere.into()),
            ([part], _) => guess.predicate.moved(part, VALUE),
            (_, Need::Value) if !is_misere => guess.of_sum(parts, VALUE, script)?,
            // Outcomes and misère values do not add, so the proof has found no such move.
            _ => {
                script.assert("whole", is_position.clone().and(own.own()).not())?;
                continue;
            }
        };
        reaching.push((parts, own.own().and(option)));
    }
    let mut reached = match arena.blocked {
        0 => Formula::any(reaching.into_iter().map(|(_, own)| own.exists(is_copy))),
        _ => past_blocking(reaching, &arena, script)?,
    };
    if is_misere {
        script.note(
            "In misère play a position with no move counts as if it had an option of value 0.",
        );
        let is_over = Formula::any(moves.iter().map(|(_, own)| own.own().exists(is_copy))).not();
        reached =
            reached.or(if need == Need::Value { is_over.and(is_zero(VALUE)) } else { is_over });
    }
    let reached = script.define("reaches", reached)?;
    let mut is_mex = is_position.clone().and(reached.own().not());
    if need == Need::Outcome {
        script.note("The automaton accepts just the other positions.");
        return script.assert("kernel", guess.predicate.own().iff(is_mex));
    }
    script.note(
        "The automaton gives each position a value, which is the least that it does not reach.",
    );
    let lower = reached.at(|track| track + Track::from(track == VALUE)).not();
    let lower = Formula::between(VALUE + 1, Relation::Less, VALUE).and(lower);
    is_mex = is_mex.and(lower.exists(|track| track == VALUE + 1).not());
    script
        .assert("total", is_position.implies(guess.predicate.own().exists(|own| own == VALUE)))?;
    script.assert("mex", guess.predicate.own().iff(is_mex))
}

/// States all that a theorem's automaton rests on, and gives its name.
pub fn establish(subject: &Subject, theorem: &GameTheorem, script: &mut Script) -> Step<Predicate> {
    let mut whole = ReadAutomaton::new(&theorem.automaton, theorem.need, script)?;
    let Some(lemma) = &theorem.lemma else {
        check(subject, &mut whole, theorem.need, script)?;
        return Ok(whole.predicate);
    };
    let mut values = ReadAutomaton::new(lemma, Need::Value, script)?;
    check(&subject.part(), &mut values, Need::Value, script)?;
    script.note(
        "That was for one part. The value of a position is the nim-sum of its parts' values.",
    );
    let mut sum = values.of_sum(&subject.parts(), VALUE, script)?;
    if theorem.need == Need::Outcome {
        sum = sum.and(is_zero(VALUE)).exists(|track| track == VALUE);
    }
    script.assert("sum", whole.predicate.own().iff(sum))?;
    Ok(whole.predicate)
}
