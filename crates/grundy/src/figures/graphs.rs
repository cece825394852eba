//! The figure of a position of a game on graphs.

use grundy_core::game::{Need, OutcomeClass};
use grundy_graphs::{Played, column_name};
use grundy_plot::game_title;
use grundy_plot::position::{GraphMove, SolvedGraph, Terrain};
use grundy_positions::position::{Part, SumPosition};
use grundy_positions::solver::Solver;

use super::PlotRequest;
use crate::{Error, Result};

/// The most moves of a figure.
const MOST_MOVES: usize = 2000;

/// `position` with what each move leaves, if it is one graph.
pub(super) fn solved_graph(
    request: &PlotRequest,
    position: &SumPosition,
    solve: &dyn Fn(Need) -> Result<Solver>,
) -> Result<Option<SolvedGraph>> {
    let [Part { game, heaps }] = &position.parts[..] else { return Ok(None) };
    let Some(played) = Played::of(game) else { return Ok(None) };
    request.takes("a position on a graph", &["position", "misere"])?;
    let member = played.member(heaps)?;
    let (named, left) = (&member.named, member.left(heaps));
    let ground = match (named.squares(), named.places()) {
        (Some(all), _) => Terrain::Board(
            left.iter().map(|&vertex| (all[vertex].0 as usize, all[vertex].1 as usize)).collect(),
            (0..=left.iter().map(|&vertex| all[vertex].1).max().unwrap_or(0))
                .map(column_name)
                .collect(),
        ),
        (_, Some(all)) => Terrain::Places(left.iter().map(|&vertex| all[vertex]).collect()),
        _ => Terrain::Unknown,
    };
    let convention = if request.misere { ", misère" } else { "" };
    let mut solved = SolvedGraph {
        title: format!("{} on {}{convention}", game_title(&game.name()), named.title),
        names: left.iter().map(|&vertex| named.vertex_name(vertex)).collect(),
        ground,
        edges: named.graph.induced(&left).edges().collect(),
        answer: None,
        moves: Vec::new(),
    };
    if request.blank {
        return Ok(Some(solved));
    }
    let (options, false) = position.options(MOST_MOVES)? else {
        return Err(Error::limit(format!("a figure shows at most {MOST_MOVES} moves")));
    };
    let solver = solve(if request.misere { Need::Outcome } else { Need::Value })?;
    let value = (!request.misere).then(|| solver.value(position)).transpose()?;
    solved.answer = Some((solver.outcome(position)?, value));
    let places = |vertices: &[usize]| {
        Vec::from_iter(vertices.iter().map(|v| left.partition_point(|own| own < v)))
    };
    for after in options.iter().map(|step| position.after(step)) {
        let (removed, value) =
            (member.removed(heaps, &after.parts[0].heaps), solver.value(&after)?);
        let outcome = if value == 0 { OutcomeClass::P } else { OutcomeClass::N };
        let result =
            outcome.letter().filter(|_| request.misere).map_or(value.to_string(), str::to_owned);
        // Twins make the same move.
        let mut choices =
            Vec::from_iter(played.centres(&member, heaps, &removed).map(|vertex| vec![vertex]));
        choices.extend(choices.is_empty().then(|| removed.clone()));
        let step = |chosen: &Vec<usize>| GraphMove {
            removed: places(&removed),
            chosen: places(chosen),
            result: result.clone(),
            wins: value == 0,
        };
        solved.moves.extend(choices.iter().map(step));
    }
    Ok(Some(solved))
}
