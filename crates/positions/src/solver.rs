//! Who wins a position or a sum, and by which moves.

use grundy_core::sequence::Play;
use grundy_core::{ErrorKind, Result};

use crate::far;
use crate::games::nim::{Bouton, Tally};
use crate::games::tame::TameHeaps;
use crate::games::{heap, wild};
use crate::position::{Move, Part, Position};
use grundy_core::game::{Allowance, Game, Picture, Question, Shortcut, edited, enough};
use grundy_core::search::Need;
use grundy_core::words::nim_sum;
use grundy_misere::{Sums, search_sum, searched};

/// A Grundy value that the outcome does not need may take this fraction of the budget, so that it
/// does not hold up the answer.
pub(crate) const SPARE: u64 = 50;

/// The fastest strategy that the game's hints allow, or else the search.
pub fn strategy(game: &Game, question: Question<'_>, allowance: Allowance<'_>) -> Result<Shortcut> {
    let Question { play, need, .. } = question;
    if let Some(from_periods) = far::strategy(game, question, allowance)? {
        return Ok(from_periods);
    }
    if let Some(own) = game.strategy(question, allowance)? {
        return Ok(own);
    }
    if let Some(bouton) = Bouton::of(game, play) {
        return Ok(Box::new(bouton));
    }
    if let Some(game) = game.take_and_break()
        && let Some(from_values) = heap::strategy(game, question, allowance)?
    {
        return Ok(from_values);
    }
    allowance.control.begin(0, "positions");
    match play {
        Play::Normal => game.foresee_search(question.reach, allowance.budget)?,
        Play::Misere => game.foresee_moves(question.reach)?,
    }
    if play == Play::Misere && game.has_misere_sums() {
        return wild::strategy(game, question, allowance);
    }
    Ok(searched(game, play, need, allowance))
}

enum Method {
    /// One game, or a sum in normal play: values add.
    Adding(Vec<Shortcut>),
    /// A misère sum of games whose heaps are all tame.
    Tame(Vec<TameHeaps>),
    /// A misère sum of one game on heaps with itself, as one position of all the heaps.
    Joined(Shortcut),
    /// Any other misère sum.
    Search(Box<Sums>),
}

/// Answers for one position, and for all that play can reach from it.
pub struct Solver {
    pub play: Play,
    method: Method,
}

impl Solver {
    /// With [`Need::Value`], [`Solver::value`] is the Grundy value (misère or normal).
    pub fn new(start: &Position, play: Play, need: Need, allowance: Allowance<'_>) -> Result<Self> {
        let parts = &start.parts;
        let method = if parts.len() == 1 || play == Play::Normal {
            let need = if parts.len() == 1 { need } else { Need::Value };
            let own = |part: &Part| {
                strategy(&part.game, Question { reach: &part.heaps, play, need }, allowance)
            };
            Method::Adding(parts.iter().map(own).collect::<Result<_>>()?)
        } else if let Some(games) = tame_games(parts, allowance)? {
            Method::Tame(games)
        } else if is_one_game(parts) {
            let reach = &start.lists().concat();
            Method::Joined(strategy(&parts[0].game, Question { reach, play, need }, allowance)?)
        } else {
            let games = parts.iter().map(|part| part.game.clone()).collect();
            allowance.control.begin(0, "positions");
            Method::Search(search_sum(games, &start.lists(), need, allowance)?)
        };
        Ok(Self { play, method })
    }

    /// A number that is 0 just for a P-position.
    pub fn value(&self, position: &Position) -> Result<u128> {
        match &self.method {
            Method::Adding(strategies) => {
                Ok(values(strategies, position)?.iter().fold(0, |sum, value| sum ^ value))
            }
            Method::Tame(games) => Ok(tally(games, position).value(self.play)),
            Method::Joined(strategy) => strategy.value(&position.lists().concat()),
            Method::Search(search) => search.sum_value(&position.lists()),
        }
    }

    /// The Grundy value in normal play, unless no formula gives it and a table would take long.
    pub fn grundy(&self, position: &Position, allowance: Allowance<'_>) -> Result<Option<u128>> {
        let (Method::Adding(strategies), Play::Normal) = (&self.method, self.play) else {
            return Ok(None);
        };
        let value = self.value(position)?;
        if value == 0 || strategies.iter().all(|strategy| strategy.has_values()) {
            return Ok(Some(value));
        }
        let allowance = Allowance { budget: allowance.budget / SPARE, ..allowance };
        match Self::new(position, self.play, Need::Value, allowance).and_then(|s| s.value(position))
        {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            value => value.map(Some),
        }
    }

    /// The first `most` moves to distinct P-positions, and whether there are more.
    pub fn winning_moves(&self, position: &Position, most: usize) -> Result<(Vec<Move>, bool)> {
        let sum = self.value(position)?;
        if sum == 0 {
            return Ok((Vec::new(), false));
        }
        position.gather(most, |index, visit| {
            let Part { game, heaps } = &position.parts[index];
            match &self.method {
                Method::Adding(strategies) => {
                    let target = strategies[index].value(heaps)? ^ sum;
                    strategies[index].moves_to(game, heaps, target, visit)
                }
                Method::Tame(games) => {
                    games[index].moves(game, tally(games, position), heaps, 0, visit)
                }
                Method::Joined(strategy) => {
                    // Of equal heaps only the first is moved in, so this part goes first.
                    let mut lists = position.lists();
                    lists.swap(0, index);
                    let mut is_past = false;
                    let walk = strategy.moves_to(game, &lists.concat(), 0, &mut |at, with| {
                        is_past = at.start >= heaps.len();
                        if is_past { enough() } else { visit(at, with) }
                    });
                    if is_past { Ok(()) } else { walk }
                }
                Method::Search(search) => game.options(heaps, &mut |at, with| {
                    let option = edited(heaps, at.clone(), with);
                    let mut lists = position.lists();
                    lists[index] = &option;
                    if search.sum_value(&lists)? == 0 { visit(at, with) } else { Ok(()) }
                }),
            }
        })
    }

    /// Why the position has its outcome, in paragraphs.
    pub fn explain(&self, position: &Position, allowance: Allowance<'_>) -> Result<Vec<String>> {
        let mut text = Vec::new();
        match &self.method {
            Method::Adding(strategies) => {
                for (strategy, Part { game, heaps }) in strategies.iter().zip(&position.parts) {
                    let mut rules = game.summary();
                    if strategies.len() > 1 {
                        let (name, value) = (game.short_name(), strategy.value(heaps)?);
                        rules = format!("The {name} part has value {value}. {rules}");
                    } else if self.play == Play::Misere {
                        rules += " The last move loses.";
                    }
                    text.push(rules);
                    // These boards say more than their numbers do.
                    if matches!(
                        game.picture(),
                        Picture::Strip { .. } | Picture::Steps | Picture::Bar
                    ) {
                        text.extend(game.board(heaps));
                    }
                    text.extend(strategy.explain(heaps, allowance)?);
                }
                if let ([strategy], [part]) = (&strategies[..], &position.parts[..]) {
                    text.extend(strategy.advise(&part.heaps, allowance)?);
                    return Ok(text);
                }
                let values = values(strategies, position)?;
                let mut total =
                    format!("The nim-sum of the parts' values is {}.", nim_sum(&values));
                if let sum @ 1.. = self.value(position)? {
                    total += &format!(" A winning move takes one part from value v to v ⊕ {sum}.");
                }
                text.push(total);
            }
            Method::Tame(games) if games.iter().all(|game| matches!(game, TameHeaps::Nim(_))) => {
                text.push("Each of these games is Nim, so their sum is too.".into());
                text.push(Bouton::misere_rule(tally(games, position), "heap"));
            }
            Method::Tame(games) => {
                text = TameHeaps::explain_sum(games.iter().zip(position.lists()))
            }
            Method::Joined(strategy) => {
                text = strategy.explain(&position.lists().concat(), allowance)?;
            }
            Method::Search(search) => text.push(search.account()),
        }
        Ok(text)
    }
}

fn values(strategies: &[Shortcut], position: &Position) -> Result<Vec<u128>> {
    let parts = strategies.iter().zip(&position.parts);
    parts.map(|(strategy, part)| strategy.value(&part.heaps)).collect()
}

/// Whether all the parts are the same game on heaps.
fn is_one_game(parts: &[Part]) -> bool {
    let is_first =
        |Part { game, .. }: &Part| game.is_notation() && game.name() == parts[0].game.name();
    parts.iter().all(is_first) && parts[0].game.has_misere_sums()
}

/// The games of a sum, if all its heaps prove to be tame.
fn tame_games(parts: &[Part], allowance: Allowance) -> Result<Option<Vec<TameHeaps>>> {
    parts.iter().map(|part| TameHeaps::of(&part.game, &part.heaps, allowance)).collect()
}

fn tally(games: &[TameHeaps], position: &Position) -> Tally {
    let parts = games.iter().zip(&position.parts);
    parts.fold(Tally::default(), |all, (game, part)| game.tally(all, &part.heaps))
}
