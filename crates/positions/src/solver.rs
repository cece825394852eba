//! Who wins a position or a sum, and by which moves.

use grundy_core::sequence::Play;
use grundy_core::text::shortened;
use grundy_core::{ErrorKind, Result};

use crate::games::nim::{Bouton, Tally};
use crate::position::{Move, Part, Position};
use crate::rules::{Context, Game, Request, Shortcut, edited};
use crate::search::Need;
use crate::searched::Searched;
use crate::words::nim_sum;

/// A Grundy value that the outcome does not need may take this fraction of the budget, so that it
/// does not hold up the answer.
const SPARE: u64 = 50;

/// The game's own strategy for the request, or else the search.
pub fn strategy(game: &Game, request: Request<'_>, context: Context<'_>) -> Result<Shortcut> {
    let Request { play, need, .. } = request;
    Ok(game.strategy(request, context)?.unwrap_or_else(|| {
        Box::new(Searched::new(vec![game.clone()], play, need, context.budget, context.control))
    }))
}

enum Engine {
    /// One game, or a sum in normal play: values add.
    Adding(Vec<Shortcut>),
    /// A misère sum of games that are all Nim.
    Nim(Vec<Bouton>),
    /// Any other misère sum.
    Search(Box<Searched>),
}

/// Answers for one position, and for all that play can reach from it.
pub struct Solver {
    pub play: Play,
    engine: Engine,
}

impl Solver {
    /// With [`Need::Value`], [`Solver::value`] is the Grundy value (misère or normal).
    pub fn new(start: &Position, play: Play, need: Need, context: Context<'_>) -> Result<Self> {
        let parts = &start.parts;
        let engine = if parts.len() == 1 || play == Play::Normal {
            let need = if parts.len() == 1 { need } else { Need::Value };
            let own = |part: &Part| {
                strategy(&part.game, Request { reach: &part.heaps, play, need }, context)
            };
            Engine::Adding(parts.iter().map(own).collect::<Result<_>>()?)
        } else if let Some(nims) = parts.iter().map(|p| Bouton::of(p.game.kind(), play)).collect() {
            Engine::Nim(nims)
        } else {
            let games = parts.iter().map(|part| part.game.clone()).collect();
            let search = Searched::new(games, play, need, context.budget, context.control);
            Engine::Search(Box::new(search))
        };
        Ok(Self { play, engine })
    }

    /// A number that is 0 just for a P-position.
    pub fn value(&self, position: &Position) -> Result<u128> {
        match &self.engine {
            Engine::Adding(strategies) => {
                Ok(values(strategies, position)?.iter().fold(0, |sum, value| sum ^ value))
            }
            Engine::Nim(nims) => Ok(tally(nims, position).value(self.play)),
            Engine::Search(search) => search.sum_value(&position.lists()),
        }
    }

    /// The Grundy value in normal play, unless no formula gives it and a table would take long.
    pub fn grundy(&self, position: &Position, context: Context<'_>) -> Result<Option<u128>> {
        let (Engine::Adding(strategies), Play::Normal) = (&self.engine, self.play) else {
            return Ok(None);
        };
        let value = self.value(position)?;
        if value == 0 || strategies.iter().all(|strategy| strategy.has_values()) {
            return Ok(Some(value));
        }
        let context = Context { budget: context.budget / SPARE, ..context };
        match Self::new(position, self.play, Need::Value, context).and_then(|s| s.value(position)) {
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
            match &self.engine {
                Engine::Adding(strategies) => {
                    let target = strategies[index].value(heaps)? ^ sum;
                    strategies[index].moves_to(&**game, heaps, target, visit)
                }
                Engine::Nim(nims) => nims[index].moves(tally(nims, position), heaps, 0, visit),
                Engine::Search(search) => game.options(heaps, &mut |at, with| {
                    let option = edited(heaps, at.clone(), with);
                    let mut lists = position.lists();
                    lists[index] = &option;
                    if search.sum_value(&lists)? == 0 { visit(at, with) } else { Ok(()) }
                }),
            }
        })
    }

    /// Why the position has its outcome, in paragraphs.
    pub fn explain(&self, position: &Position, context: Context<'_>) -> Result<Vec<String>> {
        let mut text = Vec::new();
        match &self.engine {
            Engine::Adding(strategies) => {
                for (strategy, Part { game, heaps }) in strategies.iter().zip(&position.parts) {
                    let mut rules = game.summary();
                    if strategies.len() > 1 {
                        let (name, value) =
                            (shortened(&game.to_string(), 48), strategy.value(heaps)?);
                        rules = format!("The {name} part has value {value}. {rules}");
                    } else if self.play == Play::Misere {
                        rules += " The last move loses.";
                    }
                    text.push(rules);
                    text.extend(game.board(heaps).filter(|_| game.kind().is_drawn_to_explain()));
                    text.extend(strategy.explain(heaps, context)?);
                }
                if let ([strategy], [part]) = (&strategies[..], &position.parts[..]) {
                    text.extend(strategy.advise(&part.heaps, context)?);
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
            Engine::Nim(nims) => {
                text.push("Each of these games is Nim, so their sum is too.".into());
                text.push(Bouton::misere_rule(tally(nims, position), "heap"));
            }
            Engine::Search(search) => text.push(search.account()),
        }
        Ok(text)
    }
}

fn values(strategies: &[Shortcut], position: &Position) -> Result<Vec<u128>> {
    let parts = strategies.iter().zip(&position.parts);
    parts.map(|(strategy, part)| strategy.value(&part.heaps)).collect()
}

fn tally(nims: &[Bouton], position: &Position) -> Tally {
    let parts = nims.iter().zip(&position.parts);
    parts.fold(Tally::default(), |all, (nim, part)| nim.tally(all, &part.heaps))
}
