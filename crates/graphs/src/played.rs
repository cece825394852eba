//! A game on graphs as a [`Definition`].
//!
//! The game is tied to one graph, or to a line of them, so that a position is only numbers. A part of
//! a position is the n of its graph, and then the vertices that are left, at 64 to a number. The n
//! alone is the whole graph. A move leaves a part for each connected piece, and a spent part is empty.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use grundy_core::game::*;
use grundy_core::notation::GraphName;
use grundy_core::sequence::Play;
use grundy_core::text::shortened;
use grundy_core::threads::on_pool;
use grundy_core::words::MEX_ACCOUNT;
use grundy_core::{Control, Error, Result, argument};
use grundy_search::GameSearch;

use crate::copies::{Copies, shape};
use crate::engine::GraphSolver;
use crate::game::GraphGame;
use crate::graph::{Graph, MOST_VERTICES};
use crate::named::NamedGraph;
use crate::shared::SharedSolver;
use crate::vertices::{PlainMoves, Vertices};

/// On a graph of so many vertices, all winning moves are sought.
const SMALL: usize = 30;
/// In misère play a search for a period reads a line's graphs up to so many vertices: on paths, and
/// on any other graphs.
const MISERE_SIZES: [usize; 2] = [40, 16];

#[derive(Clone)]
pub struct Played {
    name: String,
    pub rules: GraphGame,
    graphs: Graphs,
    /// Whether a search takes one piece for all of its shape.
    merges_pieces: bool,
}

#[derive(Clone)]
enum Graphs {
    /// As its notation gives it, a game has no position yet.
    None,
    One(Arc<GraphMember>),
    /// With the values of the variables, of which n is the first, and the graph last asked for.
    Line(Arc<GraphName>, Vec<i64>, Arc<Mutex<Option<Numbered>>>),
}

type Numbered = (i128, Arc<GraphMember>);

pub struct GraphMember {
    pub named: NamedGraph,
    moves: OnceLock<Result<PlainMoves>>,
    copies: Mutex<Copies>,
}

impl From<NamedGraph> for Arc<GraphMember> {
    fn from(named: NamedGraph) -> Self {
        Self::new(GraphMember { named, moves: OnceLock::new(), copies: Mutex::default() })
    }
}

/// Whether a graph has few enough vertices: `of_path`, halved by each fork, or else `of_any`.
fn is_quick(graph: &Graph, [of_path, of_any]: [usize; 2]) -> bool {
    let forks: usize =
        (0..graph.vertices()).map(|vertex| graph.degree(vertex).saturating_sub(2)).sum();
    graph.vertices() <= (of_path >> forks.min(9)).max(of_any)
}

impl Played {
    /// The position that is all of a game's one graph.
    pub const WHOLE: [i128; 1] = [0];

    pub fn new(name: impl Into<String>, rules: GraphGame) -> Self {
        Self { name: name.into(), rules, graphs: Graphs::None, merges_pieces: false }
    }

    /// What `game` is, if it is on graphs.
    pub fn of(game: &Game) -> Option<&Self> {
        let Structure::Graphs(theory) = game.structure() else { return None };
        (theory as &dyn Any).downcast_ref()
    }

    /// The same for an octal code too, or else the reason why it is not played on graphs.
    pub fn or_code(game: &Game) -> Result<Self> {
        let code = || Ok(Self::new(game.name(), GraphGame::of_code(game)?));
        Self::of(game).cloned().map_or_else(code, Ok)
    }

    pub fn on(self, graph: NamedGraph) -> Game {
        Game::of(Self { graphs: Graphs::One(graph.into()), ..self })
    }

    /// The game whose position n is a graph of this line, for these values of its other variables.
    pub fn along(self, name: &Arc<GraphName>, values: &[i64]) -> Game {
        let graphs = Graphs::Line(name.clone(), [&[0], values].concat(), Arc::default());
        Game::of(Self { graphs, ..self })
    }

    /// The graph of a position. Where no vertex is left, it is the game's one graph.
    pub fn member(&self, position: &[i128]) -> Result<Arc<GraphMember>> {
        let n = position.iter().copied().find(|&number| number != GAP).unwrap_or(0);
        match &self.graphs {
            Graphs::None => Err(Error::input(format!(
                "{0} is played on a graph, and not on numbers; try solve {0} 3x5, or {1} 'grid(3, n)'",
                shortened(&self.name, 40),
                argument("at")
            ))),
            Graphs::One(member) => Ok(member.clone()),
            Graphs::Line(name, values, last) => {
                let mut last = last.lock().expect("building a graph does not panic");
                if let Some((_, member)) = last.as_ref().filter(|last| last.0 == n) {
                    return Ok(member.clone());
                }
                let graph = NamedGraph::of_name(name, &[&[n as i64], &values[1..]].concat())?;
                Ok(last.insert((n, graph.into())).1.clone())
            }
        }
    }

    fn plain<'m>(&self, member: &'m GraphMember) -> Result<&'m PlainMoves> {
        let moves = member.moves.get_or_init(|| PlainMoves::new(&self.rules, &member.named.graph));
        moves.as_ref().map_err(Error::clone)
    }

    /// Whether a list of all winning moves costs little.
    pub fn is_small(&self, position: &[i128]) -> bool {
        self.member(position).is_ok_and(|member| {
            is_quick(&member.named.graph.induced(&member.left(position)), [MOST_VERTICES, SMALL])
        })
    }
}

impl GraphMember {
    pub(crate) fn set(&self, position: &[i128]) -> Vertices {
        if matches!(position, [n] if *n != GAP) {
            return Vertices::of(0..self.named.graph.vertices());
        }
        let mut left = Vertices::default();
        for part in position.split(|&number| number == GAP) {
            left.0
                .iter_mut()
                .zip(part.iter().skip(1))
                .for_each(|(word, &bits)| *word |= bits as u64);
        }
        left
    }

    /// The vertices of a position, rising.
    pub fn left(&self, position: &[i128]) -> Vec<usize> {
        self.set(position).iter().collect()
    }

    /// Those that go on the way from one position to another.
    pub fn removed(&self, from: &[i128], to: &[i128]) -> Vec<usize> {
        self.set(from).without(self.set(to)).iter().collect()
    }
}

impl Definition for Played {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn shape(&self) -> Shape {
        Shape::LISTS
    }

    fn moves(&self, part: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        let Some(&n) = part.first() else { return Ok(()) };
        let (member, mut option) = (self.member(part)?, Vec::new());
        self.plain(&member)?.options(member.set(part), |pieces| {
            option.clear();
            for Vertices(words) in pieces {
                let used = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
                option.extend((!option.is_empty()).then_some(GAP));
                option.push(n);
                option.extend(words[..used].iter().map(|&word| i128::from(word)));
            }
            moves.edit(0..part.len(), &option)
        })
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Graphs(self)
    }

    fn reduce(&self, part: &mut Vec<i128>) {
        let Some(Ok(member)) = part.first().map(|_| self.member(part)) else { return };
        let Ok(plain) = self.plain(&member) else { return };
        let left = member.set(part);
        if !plain.may_move(left) {
            part.clear();
        } else if self.merges_pieces {
            let mut copies = member.copies.lock().expect("finding a copy does not panic");
            copies.replace(part, || shape(&self.rules, &member.named.graph, left));
        }
    }

    fn strategy(&self, question: Question, allowance: Allowance) -> Result<Option<Shortcut>> {
        self.strategy_with(&SharedSolver::default(), question, allowance).map(Some)
    }
}

impl Played {
    /// The strategy of one game of a sum.
    pub fn strategy_with(
        &self,
        shared: &SharedSolver,
        question: Question,
        allowance: Allowance,
    ) -> Result<Shortcut> {
        self.member(question.reach)?;
        if question.play == Play::Misere {
            let game = Game::of(Self { merges_pieces: true, ..self.clone() });
            allowance.control.begin(0, "positions");
            return Ok(Box::new(GameSearch::new(&game, Play::Misere, question.need, allowance)));
        }
        let (solver, control) = (shared.get(allowance)?, allowance.control.clone());
        control.begin(0, "positions");
        Ok(Box::new(Searching { game: self.clone(), solver, answers: Mutex::default(), control }))
    }
}

impl GraphTheory for Played {
    fn usual_limit(&self, play: Play) -> u64 {
        // Each of these takes about a second.
        let sizes = match (play, &self.rules) {
            (Play::Misere, _) => MISERE_SIZES,
            (_, GraphGame::NodeKayles) => [MOST_VERTICES, 60],
            (_, GraphGame::ArcKayles) => [MOST_VERTICES, 36],
            _ => [MOST_VERTICES, 24],
        };
        let is_read =
            |n: &i128| self.member(&[*n]).is_ok_and(|member| is_quick(&member.named.graph, sizes));
        (0..=MOST_VERTICES as i128).take_while(is_read).count().max(1) as u64
    }
}

/// A position, and any guess at its value.
type Query = (Vec<i128>, Option<u32>);

/// The engine as the [`Strategy`] of a game on graphs.
struct Searching {
    game: Played,
    solver: Arc<Mutex<GraphSolver>>,
    /// A sum asks again for the graphs in which no move was made. The solver would have to turn to
    /// each, and may have forgotten it.
    answers: Mutex<HashMap<Query, u32>>,
    control: Control,
}

impl Searching {
    /// As [`GraphSolver::answer`].
    fn ask(&self, position: &[i128], guess: Option<u32>) -> Result<u32> {
        let Self { game, control, .. } = self;
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = |guess| answers().get(&(position.to_vec(), guess)).copied();
        if let Some(answer) = known(None).or_else(|| known(guess)) {
            return Ok(answer);
        }
        let answer = on_pool(control, || {
            let solver = &mut *self.solver.lock().unwrap_or_else(PoisonError::into_inner);
            let member = game.member(position)?;
            solver.answer(&game.rules, &member.named.graph, &member.left(position), guess, control)
        })?;
        answers().insert((position.to_vec(), guess), answer);
        Ok(answer)
    }
}

impl Strategy for Searching {
    fn value(&self, position: &[i128]) -> Result<u128> {
        self.ask(position, None).map(u128::from)
    }

    fn has_value(&self, position: &[i128], value: u128) -> Result<bool> {
        u32::try_from(value)
            .map_or(Ok(false), |guess| Ok(self.ask(position, Some(guess))? == guess))
    }

    fn is_general(&self) -> bool {
        true
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn explain(&self, _position: &[i128], _: Allowance) -> Result<Vec<String>> {
        Ok(vec![format!(
            "{MEX_ACCOUNT} The pieces of a graph are games of their own, so their values add."
        )])
    }
}
