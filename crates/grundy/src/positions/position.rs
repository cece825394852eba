//! A position of a game, or of a sum of games.

use std::fmt;

use grundy_core::game::GAP;
use grundy_graphs::NamedGraph;
use grundy_positions::position::{self as inner, Part};
use serde::{Serialize, Serializer};

use crate::list::TYPED;
use crate::{Game, Result};

/// A position of a game, or of a sum of games. It serialises as a list of integers, or for a sum
/// as a list of those. A graph is a text, such as `"3x5 without a1, a2"`.
///
/// ```
/// use grundy::Position;
///
/// let sum = Position::new("nim", [3, 5])?.plus(Position::new("sub:1..4", [20])?);
/// assert_eq!(sum.to_string(), "nim (3, 5) + sub:1,2,3,4 (20)");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position(pub(crate) inner::SumPosition);

impl Game {
    /// The position with these coordinates, such as heap sizes, for [`solve`](crate::solve).
    pub fn position(&self, heaps: impl IntoIterator<Item = impl Into<i128>>) -> Result<Position> {
        let part = Part::new(self.0.clone(), heaps.into_iter().map(Into::into).collect())?;
        Ok(Position(inner::SumPosition { parts: vec![part] }))
    }

    /// The game or octal code on a graph: one with a name such as `"5x7"` or `"petersen(5, 2)"`, a
    /// file, or the text of such a file.
    ///
    /// ```
    /// use grundy::{Control, Game, SolveRequest};
    ///
    /// let position = "cram".parse::<Game>()?.on_graph("3x6")?;
    /// assert_eq!(grundy::solve(&SolveRequest::new(position), &Control::new())?.grundy(), Some(4));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn on_graph(&self, graph: &str) -> Result<Position> {
        Ok(Position(inner::SumPosition {
            parts: vec![Part::on_typed_graph(TYPED, &self.0, graph)?],
        }))
    }

    /// The same on the graph that has these edges. Moves show the vertices as they display.
    pub fn on_edges<V: ToString>(
        &self,
        edges: impl IntoIterator<Item = (V, V)>,
    ) -> Result<Position> {
        let edges = Vec::from_iter(edges.into_iter().map(|(a, b)| (a.to_string(), b.to_string())));
        let graph = NamedGraph::of_edges([], edges.iter().map(|(a, b)| (&**a, &**b)))?;
        Ok(Position(inner::SumPosition { parts: vec![Part::on_graph(&self.0, graph)?] }))
    }
}

impl Position {
    /// The position of `game` with these coordinates, such as heap sizes.
    pub fn new(game: &str, heaps: impl IntoIterator<Item = impl Into<i128>>) -> Result<Self> {
        game.parse::<Game>()?.position(heaps)
    }

    /// The position of Nimble with `counts[i]` coins on square i + 1.
    pub fn from_counts(
        game: &str,
        counts: impl IntoIterator<Item = impl Into<i128>>,
    ) -> Result<Self> {
        let counts: Vec<i128> = counts.into_iter().map(Into::into).collect();
        let parts = vec![Part::from_counts(TYPED.game(game)?, &counts)?];
        Ok(Self(inner::SumPosition { parts }))
    }

    /// Reads the words of a command line, `GAME POSITION… [+ GAME POSITION…]`.
    /// With `counts`, Nimble's numbers are coins per square.
    pub fn parse(words: &[impl AsRef<str>], counts: bool) -> Result<Self> {
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        inner::SumPosition::parse(TYPED, &words, counts).map(Self)
    }

    /// The sum of the two: a move is made in one or the other.
    pub fn plus(mut self, other: Self) -> Self {
        self.0.parts.extend(other.0.parts);
        self
    }

    /// The canonical notation of the game; for a sum, of each, with ` + ` between them.
    pub fn game(&self) -> String {
        self.0.game()
    }

    /// The coordinates in each game of the sum. A rule on lists that leaves several gives each. Those
    /// of a graph are only codes.
    pub fn parts(&self) -> Vec<&[i128]> {
        self.0.parts.iter().flat_map(lists).collect()
    }
}

/// The numbers of one game, cut where two of its lists meet.
pub(super) fn lists(part: &Part) -> Vec<&[i128]> {
    part.heaps.split(|&number| number == GAP && part.game.shape().has_gaps).collect()
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Reached { position: self, from: None }.serialize(serializer)
    }
}

/// A position after a move. It serialises as the position does, but a graph as the vertices that went.
pub(super) struct Reached<'a> {
    pub position: &'a Position,
    pub from: Option<&'a inner::SumPosition>,
}

impl Serialize for Reached<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Shown<'a> {
            One(&'a [i128]),
            Several(Vec<&'a [i128]>),
            Graph(String),
            Named(Vec<String>),
            Numbered(Vec<i64>),
        }
        let parts = &self.position.0.parts;
        let shown = |at: usize| match (
            &parts[at],
            self.from.and_then(|from| from.parts[at].removed(&parts[at])),
        ) {
            (part, Some(removed)) if part.has_numbered_vertices() => {
                Shown::Numbered(removed.iter().flat_map(|name| name.parse()).collect())
            }
            (_, Some(removed)) => Shown::Named(removed),
            (Part { game, heaps }, _) if game.is_on_graphs() => Shown::Graph(game.describe(heaps)),
            (part, _) if let [only] = lists(part)[..] => Shown::One(only),
            (part, _) => Shown::Several(lists(part)),
        };
        match parts.len() {
            1 => shown(0).serialize(serializer),
            count => serializer.collect_seq((0..count).map(shown)),
        }
    }
}
