//! Who wins a position or a sum, and by which moves.

use grundy_core::game::{
    Allowance, Game, Need, OutcomeClass, Picture, Question, Shortcut, Strategy, Structure, Visit,
    enough, stopped,
};
use grundy_core::line::Reaches;
use grundy_core::sequence::Play;
use grundy_core::words::nim_sum;
use grundy_core::{ErrorKind, Result};
use grundy_graphs::{Played, SharedSolver};
use grundy_misere::search_sum;
use grundy_prove::{Tools, far_strategy};
use grundy_search::GameSearch;

use crate::far;
use crate::games::nim::{Bouton, NimTally};
use crate::games::tame::TameHeaps;
use crate::games::{heap, wild};
use crate::loopy::{Label, LoopySum};
use crate::position::{Move, Part, SumPosition};

/// A Grundy value that the outcome does not need may take this fraction of the budget, so that it
/// does not hold up the answer.
pub(crate) const SPARE: u64 = 50;

/// Such a proof may build a state for each so many positions of the budget: for about a second.
pub(crate) const POSITIONS_PER_STATE: u64 = 100;

/// A game of a sum with at most this many options has each of them tried, to spare a search the
/// exact value of another.
const TRIED: u32 = 1000;

/// The fastest strategy that the game's structure allows, or else the search.
pub fn strategy(game: &Game, question: Question<'_>, allowance: Allowance<'_>) -> Result<Shortcut> {
    let Question { play, need, reach } = question;
    game.refuse_blocking(play, game.shape().parts(reach).count())?;
    if game.is_loopy() {
        game.require_plain("table of Grundy values alone, so it cannot stand among these games")?;
    }
    let shortcut: Option<Shortcut> = match game.structure() {
        Structure::Line(line) => return strategy(&line.game, question, allowance),
        Structure::Nim(disguise) => Some(Box::new(Bouton { disguise, play })),
        Structure::Heaps(_) if let Some(bouton) = Bouton::of(game, play) => Some(Box::new(bouton)),
        Structure::Heaps(heaps) => heap::strategy(heaps, question, allowance)?,
        // The engines of sets and codes reach further than a table, by their periods.
        Structure::Rule(rule) if let Some(heaps) = rule.heap_game() => {
            heap::strategy(heaps, question, allowance)?
        }
        Structure::Rule(rule) => match far::strategy(game, rule, question, allowance)? {
            None => rule.table(question, allowance)?,
            from_periods => from_periods,
        },
        Structure::Solved | Structure::Remembered | Structure::Graphs(_) | Structure::Unknown => {
            game.strategy(question, allowance)?
        }
    };
    if let Some(shortcut) = shortcut {
        return Ok(shortcut);
    }
    allowance.control.begin(0, "positions");
    match play {
        Play::Normal => game.foresee_search(question.reach, allowance.budget)?,
        Play::Misere => game.foresee_moves(question.reach)?,
    }
    if play == Play::Misere && game.has_misere_sums() {
        return wild::strategy(game, question, allowance);
    }
    Ok(Box::new(GameSearch::new(game, play, need, allowance)))
}

/// The same for a game of a sum, whose graphs have one solver.
fn summand(
    game: &Game,
    shared: &SharedSolver,
    question: Question<'_>,
    allowance: Allowance<'_>,
) -> Result<Shortcut> {
    match Played::of(game) {
        Some(played) => played.strategy_with(shared, question, allowance),
        None => strategy(game, question, allowance),
    }
}

/// Where a proof gets its tables.
pub const TOOLS: Tools = Tools { strategy, formulas: None };

/// The strategy from a theorem about all positions, for a job that is past its budget without one.
pub fn by_theorem(
    game: &Game,
    question: Question<'_>,
    allowance: Allowance<'_>,
) -> Result<Option<Shortcut>> {
    far_strategy(game, question, TOOLS, allowance.budget / POSITIONS_PER_STATE, allowance.control)
}

/// The same for positions whose length varies.
pub fn by_length(
    game: &Game,
    reaches: &Reaches,
    play: Play,
    need: Need,
    allowance: Allowance<'_>,
) -> Result<Shortcut> {
    let mut all: Vec<(usize, Shortcut)> = Vec::new();
    for (&length, reach) in &reaches.0 {
        match all.last() {
            Some((_, last)) if last.is_general() => {
                game.refuse_blocking(play, game.shape().parts(reach).count())?
            }
            _ => all.push((length, strategy(game, Question { reach, play, need }, allowance)?)),
        }
    }
    Ok(if all.len() == 1 { all.remove(0).1 } else { Box::new(ByLength(all)) })
}

/// Each strategy answers from its length on.
struct ByLength(Vec<(usize, Shortcut)>);

impl Strategy for ByLength {
    fn value(&self, position: &[i128]) -> Result<u128> {
        self.0[self.0.partition_point(|own| own.0 <= position.len()) - 1].1.value(position)
    }

    fn has_values(&self) -> bool {
        self.0.iter().all(|own| own.1.has_values())
    }

    fn is_parallel(&self) -> bool {
        self.0.iter().all(|own| own.1.is_parallel())
    }
}

enum SumMethod {
    /// Any sum with a loopy game.
    Loopy(LoopySum),
    /// One game, or a sum in normal play: values add.
    Adding(Vec<Shortcut>),
    /// A misère sum of games whose heaps are all tame.
    Tame(Vec<TameHeaps>),
    /// A misère sum of one game on heaps with itself, as one position of all the heaps.
    Joined(Shortcut),
    /// Any other misère sum.
    Search(Box<GameSearch>),
}

/// Answers for one position, and for all that play can reach from it.
pub struct Solver {
    pub play: Play,
    method: SumMethod,
    has_theorems: bool,
}

impl Solver {
    /// With [`Need::Value`], [`Solver::value`] is the Grundy value (misère or normal).
    pub fn new(
        start: &SumPosition,
        play: Play,
        need: Need,
        allowance: Allowance<'_>,
    ) -> Result<Self> {
        let own = Self::by_engines(start, play, need, allowance);
        if need == Need::Value || start.parts.iter().any(|part| part.game.is_loopy()) {
            return own;
        }
        match own.and_then(|own| own.is_p(start).map(|_| own)) {
            Err(error) if error.kind() == ErrorKind::Limit => {
                Self::by_theorems(start, play, need, allowance)?.ok_or(error)
            }
            own => own,
        }
    }

    fn by_theorems(
        start: &SumPosition,
        play: Play,
        need: Need,
        allowance: Allowance<'_>,
    ) -> Result<Option<Self>> {
        let (is_sum, mut all) = (start.parts.len() > 1, Vec::new());
        let shared = SharedSolver::default();
        for Part { game, heaps } in start.parts.iter().filter(|_| !is_sum || play == Play::Normal) {
            let question =
                Question { reach: heaps, play, need: if is_sum { Need::Value } else { need } };
            let near = is_sum.then(|| summand(game, &shared, question, allowance).ok()).flatten();
            match near
                .filter(|own| own.value(heaps).is_ok())
                .map_or_else(|| by_theorem(game, question, allowance), |own| Ok(Some(own)))?
            {
                Some(own) => all.push(own),
                None => return Ok(None),
            }
        }
        Ok((!all.is_empty()).then_some(Self {
            play,
            method: SumMethod::Adding(all),
            has_theorems: true,
        }))
    }

    /// The strategy of a game of the sum, if each has its own.
    pub fn strategy(&self, part: usize) -> Option<&dyn Strategy> {
        if let SumMethod::Adding(all) = &self.method { Some(&*all[part]) } else { None }
    }

    fn by_engines(
        start: &SumPosition,
        play: Play,
        need: Need,
        allowance: Allowance<'_>,
    ) -> Result<Self> {
        let parts = &start.parts;
        parts.iter().try_for_each(|part| part.game.refuse_blocking(play, parts.len()))?;
        let shared = SharedSolver::default();
        let own = |Part { game, heaps }: &Part, need| {
            let rule = game.rule().filter(|_| game.heap_game().is_none());
            let far = rule
                .zip(heaps.iter().max())
                .and_then(|(rule, &most)| rule.far_heaps(most, play, allowance));
            far.map_or_else(
                || summand(game, &shared, Question { reach: heaps, play, need }, allowance),
                Ok,
            )
        };
        let method = if parts.iter().any(|part| part.game.is_loopy()) {
            SumMethod::Loopy(LoopySum::new(start, play, own, allowance)?)
        } else if parts.len() == 1 || play == Play::Normal {
            let need = if parts.len() == 1 { need } else { Need::Value };
            SumMethod::Adding(parts.iter().map(|part| own(part, need)).collect::<Result<_>>()?)
        } else if let Some(games) = tame_games(parts, allowance)? {
            SumMethod::Tame(games)
        } else if is_one_game(parts) {
            let reach = &start.lists().concat();
            SumMethod::Joined(strategy(&parts[0].game, Question { reach, play, need }, allowance)?)
        } else {
            let games = parts.iter().map(|part| part.game.clone()).collect();
            allowance.control.begin(0, "positions");
            SumMethod::Search(search_sum(games, &start.lists(), need, allowance)?)
        };
        Ok(Self { play, method, has_theorems: false })
    }

    /// What is certain of a position, if a game of its sum is loopy, and the bound within which.
    pub fn label(&self, position: &SumPosition) -> Result<Option<(Label, u128)>> {
        let SumMethod::Loopy(sum) = &self.method else { return Ok(None) };
        Ok(Some((sum.label(position)?, sum.bound())))
    }

    pub fn outcome(&self, position: &SumPosition) -> Result<OutcomeClass> {
        match self.label(position)? {
            Some((label, _)) => Ok(label.outcome),
            None => Ok(if self.is_p(position)? { OutcomeClass::P } else { OutcomeClass::N }),
        }
    }

    /// A move that keeps a draw or else that may, if a game of the sum is loopy.
    pub fn safe_move(&self, position: &SumPosition) -> Result<Option<Move>> {
        let SumMethod::Loopy(sum) = &self.method else { return Ok(None) };
        let mut moves = sum.moves_to(position, OutcomeClass::Draw)?;
        if moves.is_empty() {
            moves = sum.moves_to(position, OutcomeClass::Unknown)?;
        }
        Ok(moves.into_iter().next())
    }

    /// Whether it is a P-position. If a game of a sum is searched, the others give the value that
    /// would make it one, and the search only has to say whether it has that value.
    fn is_p(&self, position: &SumPosition) -> Result<bool> {
        let SumMethod::Adding(strategies) = &self.method else {
            return Ok(self.value(position)? == 0);
        };
        let asked = searched(strategies).unwrap_or(0);
        strategies[asked]
            .has_value(&position.parts[asked].heaps, others(strategies, position, asked)?)
    }

    /// A number that is 0 just for a P-position.
    pub fn value(&self, position: &SumPosition) -> Result<u128> {
        match &self.method {
            SumMethod::Loopy(sum) => Ok((sum.label(position)?.outcome != OutcomeClass::P).into()),
            SumMethod::Adding(strategies) => {
                Ok(values(strategies, position)?.iter().fold(0, |sum, value| sum ^ value))
            }
            SumMethod::Tame(games) => Ok(tally(games, position).value(self.play)),
            SumMethod::Joined(strategy) => strategy.value(&position.lists().concat()),
            SumMethod::Search(search) => search.sum_value(&position.lists()),
        }
    }

    /// The Grundy value in normal play, unless no formula gives it and a table would take long.
    pub fn grundy(&self, position: &SumPosition, allowance: Allowance<'_>) -> Result<Option<u128>> {
        if let Some((label, _)) = self.label(position)? {
            return Ok(label.value.and_then(|value| value.finite()));
        }
        let (SumMethod::Adding(strategies), Play::Normal) = (&self.method, self.play) else {
            return Ok(None);
        };
        if self.is_p(position)? {
            return Ok(Some(0));
        }
        let spare = Allowance { budget: allowance.budget / SPARE, ..allowance };
        let value = match strategies.iter().all(|strategy| strategy.has_values()) {
            true => self.value(position),
            false if self.has_theorems => {
                let solver = Self::by_theorems(position, self.play, Need::Value, spare)?;
                return solver.map(|own| own.value(position)).transpose();
            }
            false => {
                Self::new(position, self.play, Need::Value, spare).and_then(|s| s.value(position))
            }
        };
        match value {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            value => value.map(Some),
        }
    }

    /// The first `most` moves to distinct P-positions, and whether there are more.
    pub fn winning_moves(&self, position: &SumPosition, most: usize) -> Result<(Vec<Move>, bool)> {
        self.seek(position, most, false)
    }

    /// The first of them, with no search for a second.
    pub fn winning_move(&self, position: &SumPosition) -> Result<Option<Move>> {
        Ok(self.seek(position, 1, true)?.0.pop())
    }

    fn seek(&self, position: &SumPosition, most: usize, is_one: bool) -> Result<(Vec<Move>, bool)> {
        if self.is_p(position)? {
            return Ok((Vec::new(), false));
        }
        if let SumMethod::Loopy(sum) = &self.method {
            return sum.winning_moves(position, most);
        }
        position.gather(most, |index, visit| {
            let Part { game, heaps } = &position.parts[index];
            let visit: &mut Visit = &mut |at, with| {
                visit(at, with).and_then(|()| if is_one { enough() } else { Ok(()) })
            };
            match &self.method {
                SumMethod::Adding(all)
                    if searched(all).is_some_and(|at| at != index)
                        && has_few_options(game, heaps)? =>
                {
                    self.each_to_p(position, index, visit)
                }
                SumMethod::Adding(all) => {
                    game.moves_to(&*all[index], heaps, others(all, position, index)?, visit)
                }
                SumMethod::Tame(games) => {
                    games[index].moves(tally(games, position), heaps, 0, visit)
                }
                SumMethod::Joined(strategy) => {
                    // Of equal heaps only the first is moved in, so this part goes first.
                    let mut lists = position.lists();
                    lists.swap(0, index);
                    let mut is_past = false;
                    let walk = game.moves_to(&**strategy, &lists.concat(), 0, &mut |at, with| {
                        is_past = at.start >= heaps.len();
                        if is_past { enough() } else { visit(at, with) }
                    });
                    if is_past { Ok(()) } else { walk }
                }
                SumMethod::Search(_) | SumMethod::Loopy(_) => {
                    self.each_to_p(position, index, visit)
                }
            }
        })
    }

    /// Visits the moves to P-positions in one game of the sum, by a look at each option.
    fn each_to_p(&self, position: &SumPosition, part: usize, visit: &mut Visit) -> Result<()> {
        let Part { game, heaps } = &position.parts[part];
        game.options(heaps, &mut |at, with| {
            let step = Move { part, at: at.clone(), with: with.to_vec() };
            if self.is_p(&position.after(&step))? { visit(at, with) } else { Ok(()) }
        })
    }

    /// The first `most` moves to P-positions, which in a game with blocking a P-position may have.
    pub fn moves_to_p(&self, position: &SumPosition, most: usize) -> Result<Vec<Move>> {
        Ok(position.gather(most, |part, visit| self.each_to_p(position, part, visit))?.0)
    }

    /// The smallest move that leaves none of the `forbidden` lists, if there is any. Where only a
    /// theorem reaches the position, it is any move.
    pub fn first_move(
        &self,
        position: &SumPosition,
        forbidden: &[Vec<i128>],
    ) -> Result<Option<Move>> {
        let mut first = None;
        for (part, Part { game, heaps }) in position.parts.iter().enumerate().rev() {
            let known = self.strategy(part).and_then(|own| own.some_move(heaps));
            if let Some(known) = known.filter(|_| forbidden.is_empty()) {
                first = known.map(|(at, with)| Move { part, at, with }).or(first);
                continue;
            }
            stopped(game.options(heaps, &mut |at, with| {
                let step = Move { part, at, with: with.to_vec() };
                if !forbidden.is_empty() && forbidden.contains(&position.left(&step)) {
                    return Ok(());
                }
                first = Some(step);
                enough()
            }))?;
        }
        Ok(first)
    }

    /// Why the position has its outcome, in paragraphs.
    pub fn explain(&self, position: &SumPosition, allowance: Allowance<'_>) -> Result<Vec<String>> {
        let mut text = Vec::new();
        match &self.method {
            SumMethod::Adding(strategies) => {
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
                    text.extend(match game.manner().blocked() {
                        0 => strategy.explain(heaps, allowance)?,
                        most => vec![format!(
                            "The opponent may forbid {most} of the options. So a position's value is \
                             the least that at most {most} of its options have, and it is P if at \
                             most {most} of them are."
                        )],
                    });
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
            SumMethod::Tame(games)
                if games.iter().all(|game| matches!(game, TameHeaps::Nim(_))) =>
            {
                text.push("Each of these games is Nim, so their sum is too.".into());
                text.push(Bouton::misere_rule(tally(games, position), "heap"));
            }
            SumMethod::Tame(games) => {
                text = TameHeaps::explain_sum(games.iter().zip(position.lists()))
            }
            SumMethod::Joined(strategy) => {
                text = strategy.explain(&position.lists().concat(), allowance)?;
            }
            SumMethod::Search(search) => text.push(search.account()),
            SumMethod::Loopy(sum) => text = sum.explain(position)?,
        }
        Ok(text)
    }
}

fn values(strategies: &[Shortcut], position: &SumPosition) -> Result<Vec<u128>> {
    let parts = strategies.iter().zip(&position.parts);
    parts.map(|(strategy, part)| strategy.value(&part.heaps)).collect()
}

/// The nim-sum of all the games of a sum but one.
fn others(strategies: &[Shortcut], position: &SumPosition, but: usize) -> Result<u128> {
    let mut parts = strategies.iter().zip(&position.parts).enumerate().filter(|(at, _)| *at != but);
    parts.try_fold(0, |sum, (_, (strategy, part))| Ok(sum ^ strategy.value(&part.heaps)?))
}

/// The last game of a sum whose values are found only when they are asked for.
fn searched(strategies: &[Shortcut]) -> Option<usize> {
    strategies.iter().rposition(|strategy| !strategy.is_parallel())
}

fn has_few_options(game: &Game, heaps: &[i128]) -> Result<bool> {
    let mut numbers = 0..TRIED;
    let walk = game.options(heaps, &mut |_, _| numbers.next().map_or_else(enough, |_| Ok(())));
    stopped(walk).map(|has_more| !has_more)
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

fn tally(games: &[TameHeaps], position: &SumPosition) -> NimTally {
    let parts = games.iter().zip(&position.parts);
    parts.fold(NimTally::default(), |all, (game, part)| game.tally(all, &part.heaps))
}
