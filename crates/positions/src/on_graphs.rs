//! Positions of games on graphs, as people type them.

use std::sync::Arc;

use grundy_core::family::Function;
use grundy_core::game::Picture;
use grundy_core::notation::GraphName;
use grundy_core::{Error, Game, HeapGame, Result};
use grundy_graphs::{NamedGraph, Played, read};

use crate::catalogue::Resolver;
use crate::position::Part;

/// Whether `text` is a graph for `game`. It is so for a code only if it `is_no_list` of numbers.
pub(crate) fn is_graph(game: &Game, text: &str, variables: &[&str], is_no_list: bool) -> bool {
    let is_code = matches!(game.heap_game(), Some(HeapGame::Code(_)));
    let is_named = GraphName::is_meant(text, variables) && game.picture() != Picture::Bar;
    game.is_on_graphs() || (is_no_list && (is_named || (is_code && read::is_graph(text))))
}

fn typed(resolver: Resolver, text: &str) -> Result<NamedGraph> {
    if text.trim().is_empty() {
        return Err(Error::input("no graph follows the game; give one, as in cram 3x5"));
    }
    NamedGraph::read(text, resolver.open_graph)
}

impl Part {
    /// All of a graph, for a game on graphs or an octal code.
    pub fn on_graph(game: &Game, graph: NamedGraph) -> Result<Self> {
        Ok(Self { game: Played::or_code(game)?.on(graph), heaps: Played::WHOLE.into() })
    }

    pub fn on_typed_graph(resolver: Resolver, game: &Game, text: &str) -> Result<Self> {
        Played::or_code(game)?;
        Self::on_graph(game, typed(resolver, text)?)
    }

    /// Whether it is a graph whose vertices are named by integers.
    pub fn has_numbered_vertices(&self) -> bool {
        let member = Played::of(&self.game).and_then(|game| game.member(&self.heaps).ok());
        member.is_some_and(|member| member.named.is_numbered())
    }

    /// The names of the vertices that go on the way to `after`, in a game on graphs.
    pub fn removed(&self, after: &Self) -> Option<Vec<String>> {
        let member = Played::of(&self.game)?.member(&self.heaps).ok()?;
        let removed = member.removed(&self.heaps, &after.heaps);
        Some(removed.into_iter().map(|vertex| member.named.vertex_name(vertex)).collect())
    }
}

/// `games` on the graph of `text`, which may read the `variables`, and a text that needs no file.
pub(crate) fn template(
    resolver: Resolver,
    games: Function,
    text: &str,
    variables: &[&str],
) -> Result<(Function, String)> {
    if GraphName::is_meant(text, variables) {
        let name = GraphName::parse(text, variables)?;
        let text = name.to_string();
        let game = move |values: &[i64]| {
            Ok(Played::or_code(&games(values)?)?.on(NamedGraph::of_name(&name, values)?))
        };
        return Ok((Arc::new(game), text));
    }
    let graph = typed(resolver, text)?;
    let word = graph.word();
    Ok((Arc::new(move |values| Ok(Played::or_code(&games(values)?)?.on(graph.clone()))), word))
}
