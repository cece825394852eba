//! A position of a loopy game, or of a sum with one.

use grundy_core::game::{Allowance, Game, LoopyValue, Need, OutcomeClass, Shortcut};
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Error, Result};
use grundy_search::loopy::{Label, Wanted};

use super::labels::{Counter, Labels};
use crate::position::{Move, Part, SumPosition};

/// The most options of a loopy game's position among which moves are chosen.
const MOST_OPTIONS: usize = 10_000_000;

pub struct LoopySum(Vec<Addend>);

enum Addend {
    /// A game whose play ends.
    Plain(Shortcut),
    Loopy(Box<Labels>),
    /// In misère play the first game has the labels of the whole sum.
    Included,
}

impl LoopySum {
    /// `plain` gives the strategy of a game that is not loopy.
    pub fn new(
        start: &SumPosition,
        play: Play,
        plain: impl Fn(&Part, Need) -> Result<Shortcut>,
        allowance: Allowance,
    ) -> Result<Self> {
        let labels = |parts: &[Part]| {
            let games: Vec<Game> = parts.iter().map(|part| part.game.clone()).collect();
            let lists: Vec<&[i128]> = parts.iter().map(|part| &part.heaps[..]).collect();
            Labels::new(&games, &|visit| visit(&lists), play, Wanted::Moves, allowance)
                .map(Box::new)
        };
        let addend = |(index, part): (usize, &Part)| match play {
            Play::Misere if index > 0 => Ok(Addend::Included),
            Play::Misere => labels(&start.parts).map(Addend::Loopy),
            Play::Normal if part.game.is_loopy() => {
                labels(std::slice::from_ref(part)).map(Addend::Loopy)
            }
            Play::Normal => plain(part, Need::Value).map(Addend::Plain),
        };
        start.parts.iter().enumerate().map(addend).collect::<Result<_>>().map(Self)
    }

    /// The labels that answer for a game of the sum, and the lists of a position that they take.
    fn labels<'p>(
        &self,
        index: usize,
        position: &'p SumPosition,
    ) -> Option<(&Labels, Vec<&'p [i128]>)> {
        match (&self.0[index], self.0.last()) {
            (Addend::Included, _) => self.labels(0, position),
            (Addend::Loopy(labels), Some(Addend::Included)) => Some((labels, position.lists())),
            (Addend::Loopy(labels), _) => Some((labels, vec![&position.parts[index].heaps])),
            (Addend::Plain(_), _) => None,
        }
    }

    /// The label of a position, in which the game `but` is left out if one is given.
    fn label_without(&self, position: &SumPosition, but: Option<usize>) -> Result<Label> {
        let mut all = Vec::new();
        for (index, addend) in self.0.iter().enumerate().filter(|(index, _)| Some(*index) != but) {
            match (addend, self.labels(index, position)) {
                (Addend::Plain(strategy), _) => {
                    all.push(
                        LoopyValue::Finite(strategy.value(&position.parts[index].heaps)?).into(),
                    );
                }
                (Addend::Loopy(_), Some((labels, lists))) => {
                    all.extend(labels.addends(&lists));
                }
                _ => {}
            }
        }
        Ok(if all.len() == 1 { all.remove(0) } else { Label::of_sum(all.into_iter()) })
    }

    pub fn label(&self, position: &SumPosition) -> Result<Label> {
        self.label_without(position, None)
    }

    /// The least of the bounds.
    pub fn bound(&self) -> u128 {
        let bound = |addend: &Addend| {
            if let Addend::Loopy(labels) = addend { Some(labels.bound) } else { None }
        };
        self.0.iter().filter_map(bound).min().unwrap_or(0)
    }

    /// The moves in the loopy games that lead to this outcome.
    pub fn moves_to(&self, position: &SumPosition, outcome: OutcomeClass) -> Result<Vec<Move>> {
        let (options, has_more) = position.gather(MOST_OPTIONS, |index, visit| {
            let Part { game, heaps } = &position.parts[index];
            self.labels(index, position).map_or(Ok(()), |_| game.options(heaps, visit))
        })?;
        if has_more {
            return Err(Error::limit(format!(
                "the position has more than {} options",
                grouped(MOST_OPTIONS)
            )));
        }
        let mut moves = Vec::new();
        for step in options {
            moves.extend((self.label(&position.after(&step))?.outcome == outcome).then_some(step));
        }
        Ok(moves)
    }

    /// The moves to P-positions that make progress: to choose among them, however often, ends play.
    /// They are those after which play cannot come back, and those with the least counter.
    pub fn winning_moves(&self, position: &SumPosition, most: usize) -> Result<(Vec<Move>, bool)> {
        let winning = self.moves_to(position, OutcomeClass::P)?;
        let counter = |step: &Move| -> Counter {
            let after = position.after(step);
            let own = (0..self.0.len()).filter(|&index| !matches!(self.0[index], Addend::Included));
            own.filter_map(|index| self.labels(index, &after))
                .map(|(labels, lists)| labels.counter(&lists))
                .fold(Counter::default(), Counter::plus)
        };
        let least = winning.iter().map(counter).min();
        position.gather(most, |index, visit| {
            let Part { game, heaps } = &position.parts[index];
            let Some((labels, lists)) = self.labels(index, position) else {
                let others = self.label_without(position, Some(index))?.value;
                let (Addend::Plain(strategy), Some(LoopyValue::Finite(target))) =
                    (&self.0[index], others)
                else {
                    return Ok(());
                };
                let is_kept = strategy.has_value(heaps, target)?;
                return if is_kept {
                    Ok(())
                } else {
                    game.moves_to(&**strategy, heaps, target, visit)
                };
            };
            let mut is_final = labels.finality(&lists);
            for step in winning.iter().filter(|step| step.part == index) {
                let after = position.after(step);
                if Some(counter(step)) == least
                    || self.labels(index, &after).is_some_and(|(_, lists)| is_final(&lists))
                {
                    visit(step.at.clone(), &step.with)?;
                }
            }
            Ok(())
        })
    }

    /// Why the position has its outcome, in paragraphs.
    pub fn explain(&self, position: &SumPosition) -> Result<Vec<String>> {
        let mut text: Vec<_> = position.parts.iter().map(|part| part.game.summary()).collect();
        text.push(format!(
            "A position is P if all its options are N, and N if one is P. That was worked back from the \
             ends of play, among the positions with no number above {}. {}",
            grouped(self.bound()),
            match self.label(position)?.outcome {
                OutcomeClass::P => "Every move from here leads to an N-position.",
                OutcomeClass::N => "A winning move leads to a P-position, and brings the end nearer.",
                OutcomeClass::Draw => "This one gets neither label, whatever the larger ones are, so neither player can force an end.",
                _ => "What this one is depends on the larger ones.",
            }
        ));
        Ok(text)
    }
}
