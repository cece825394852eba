//! The value of one game on each graph of a list: a row a graph.

use grundy_core::family::{MemberGames, Members};
use grundy_core::game::{Allowance, Need, Question};
use grundy_core::sequence::Play;
use grundy_core::text::shortened;
use grundy_core::{Control, Result};
use grundy_graphs::read::nauty::Coded;
use grundy_graphs::{Graph, GraphNaming, GraphSolver, NamedGraph, Played};
use grundy_heaps::checkpoint::misere_flag;
use grundy_positions::solver::strategy;

use crate::measure::{Measure, blamed};
use crate::rows::Measured;

/// The measure of a family of [`MemberGames::Graphs`].
pub struct GraphValues {
    pub game: Played,
    pub play: Play,
}

impl GraphValues {
    fn misere_value(&self, graph: Graph, control: &Control) -> Result<u128> {
        let game = self.game.clone().on(NamedGraph::new(graph, "", GraphNaming::Numbers));
        let question = Question { reach: &Played::WHOLE, play: self.play, need: Need::Value };
        strategy(&game, question, Allowance::new(control))?.value(&Played::WHOLE)
    }
}

impl Measure for GraphValues {
    fn subject(&self) -> &'static str {
        "graph"
    }

    fn columns(&self) -> Vec<&str> {
        vec!["vertices", "edges", "grundy"]
    }

    fn main_column(&self) -> &str {
        "grundy"
    }

    fn command(&self) -> (&str, String) {
        ("sweep", format!("{} on graphs{}", self.game.rules, misere_flag(self.play)))
    }

    fn rows(&self, members: &mut Members, control: &Control) -> Result<Measured> {
        let mut solver = GraphSolver::alone(control.memory());
        Measured::of_each(members, 3, |members, index, measured| {
            let MemberGames::Graphs(_, graphs) = &members.games else {
                unreachable!("a list of graphs")
            };
            let graph = Graph::of_coded(Coded::new(graphs.at(index))?);
            let (vertices, edges) = (graph.vertices(), graph.edge_count());
            let value = match self.play {
                Play::Normal => solver.value(&self.game.rules, &graph, control).map(u128::from),
                Play::Misere => self.misere_value(graph, control),
            };
            let value = value.map_err(|error| blamed(error, shortened(graphs.at(index), 60)))?;
            measured.push(&[vertices as i64, edges as i64, value as i64]);
            Ok(())
        })
    }
}
