//! The figures of one position: its board, and its game graph.

use std::collections::HashMap;

use grundy_core::argument;
use grundy_core::game::{Allowance, GAP, Game, Need, Order, OutcomeClass, Picture, edited};
use grundy_core::sequence::Play;
use grundy_plot::graph::{GraphNode, MOST_NODES};
use grundy_plot::position::{Arrangement, Memory, SolvedPosition, draw_graph};
use grundy_plot::{Drawing, PlotSettings};
use grundy_positions::position::{Move, Part, SumPosition};
use grundy_positions::solver::Solver;

use super::PlotRequest;
use crate::{Control, Error, Result};

grundy_plot::choice! {
    /// How a figure lays out a position, in place of the game's own board.
    BoardStyle, "board" {
        /// Columns of counters.
        Heaps = ["heaps"],
        /// Rows of lines, of which a move crosses some out.
        Lines = ["lines"],
        /// Coins on the squares of a strip.
        Strip = ["strip"],
        /// Each number's binary digits, as dots in boxes.
        Dots = ["dots"],
        /// A queen on a board, for two numbers.
        Queen = ["queen"],
        /// Heaps in a circle.
        Circle = ["circle"],
        /// The rows of a Young diagram.
        Young = ["young"],
        /// A row of coins, with heads at these places.
        Coins = ["coins"],
    }
}

/// The games of a sum, with as many as fit a few lines.
fn sum_title(games: &[String]) -> String {
    const LONGEST: usize = 100;
    let mut title = games[0].clone();
    for game in &games[1..] {
        if title.chars().count() > LONGEST {
            return title + " + …";
        }
        title.extend([" + ", game]);
    }
    title
}

/// Gives `read` the request's position, a function that solves it, and its title.
fn solved<T>(
    request: &PlotRequest,
    control: &Control,
    read: impl FnOnce(&SumPosition, &dyn Fn(Need) -> Result<Solver>, String) -> Result<T>,
) -> Result<T> {
    let numbers = request.position.iter().flat_map(|text| match text.contains('\n') {
        true => vec![text.as_str()],
        false => text.split_whitespace().collect(),
    });
    let words: Vec<&str> = [request.source.as_str()].into_iter().chain(numbers).collect();
    let position = match &request.start {
        Some(start) => start.0.clone(),
        None => SumPosition::parse(crate::list::TYPED, &words, request.counts)?,
    };
    let allowance = Allowance { bound: request.bound, ..Allowance::new(control) };
    let solve = |need| Solver::new(&position, Play::new(request.misere), need, allowance);
    let named = |Part { game, .. }: &Part| {
        game.given_name()
            .map_or_else(|| grundy_plot::game_title(&game.name()), grundy_plot::name_title)
    };
    let games: Vec<_> = position.parts.iter().map(named).collect();
    let convention = if request.misere { ", misère" } else { "" };
    read(&position, &solve, format!("{}{convention}", sum_title(&games)))
}

/// What lies on the table: a graph, or numbers, which `draw` draws.
pub(super) fn board(
    request: &PlotRequest,
    settings: &PlotSettings,
    control: &Control,
    draw: fn(&SolvedPosition, &PlotSettings) -> Result<Drawing>,
) -> Result<Drawing> {
    request.takes("a position", &["position", "counts", "misere", "board"])?;
    solved(request, control, |position, solve, title| {
        if let Some(solved) = super::graphs::solved_graph(request, position, solve)? {
            return draw_graph(&solved, settings);
        }
        let [Part { game, heaps }] = &position.parts[..] else {
            return Err(Error::input("position draws one game; graph can draw a sum"));
        };
        let board = choose_board(game, heaps, request)?;
        board.admit(heaps.len(), heaps.iter().copied().max().unwrap_or(0))?;
        // A worksheet needs no answer.
        let (outcome, moves) = match (!request.blank).then(|| solve(Need::Outcome)).transpose()? {
            Some(solver) => (solver.outcome(position)?, solver.winning_moves(position, 1)?.0),
            None => (OutcomeClass::Unknown, Vec::new()),
        };
        let mut after = moves.first().map(|step| position.after(step).parts.remove(0).heaps);
        let mut before = heaps.clone();
        // An empty column stands between two lists.
        after
            .iter_mut()
            .flatten()
            .filter(|n| game.shape().has_gaps && **n == GAP)
            .for_each(|n| *n = 0);
        // A memory is written beside the heaps, unless the position is or becomes a sum.
        let width = game.shape().coordinates;
        let is_one =
            [Some(&before), after.as_ref()].iter().flatten().all(|all| Some(all.len()) == width);
        let is_written = is_one && board != Arrangement::Queen;
        let mut memories = Vec::new();
        for (place, words) in game.memories().into_iter().rev().filter(|_| is_written) {
            let before = before.remove(place);
            let after = after.as_mut().map_or(before, |after| after.remove(place));
            memories.insert(0, Memory { place, words, before, after });
        }
        // Each part of a sum gets a column, which is empty before the move or after it.
        if let (Some(Move { at, with, .. }), Some(after)) = (moves.first(), &mut after)
            && matches!(board, Arrangement::Heaps | Arrangement::Circle)
            && memories.is_empty()
            && (game.picture() == Picture::Heaps || game.rule().is_some())
        {
            // So is the column of a coin that is turned twice.
            if game.shape().cancels {
                let size = game.shape().part.unwrap_or(1);
                let left = std::mem::replace(after, edited(heaps, at.clone(), with));
                let mut left: Vec<_> = left.chunks(size).collect();
                for coin in after.chunks_mut(size) {
                    match left.iter().position(|head| *head == coin) {
                        Some(place) => _ = left.swap_remove(place),
                        None => coin.fill(0),
                    }
                }
            }
            let (width, end) = (at.len().max(with.len()), at.start + with.len());
            before.splice(at.end..at.end, vec![0; width - at.len()]);
            after.splice(end..end, vec![0; width - with.len()]);
        }
        let solved = SolvedPosition { title, board, position: before, outcome, after, memories };
        draw(&solved, settings)
    })
}

fn choose_board(game: &Game, heaps: &[i128], request: &PlotRequest) -> Result<Arrangement> {
    let picture = game.picture();
    // Only in Nim, and in normal play, do the columns' parities decide.
    let parity = game.disguise().is_some() && !request.misere;
    let dots = Arrangement::Dots { base: if picture == Picture::Dots { -2 } else { 2 }, parity };
    let strip = Arrangement::Strip { open: picture != Picture::Strip { stacks: false } };
    let coins =
        |first| Arrangement::Coins { first, numbers: game.shape().part.unwrap_or(1).min(2) };
    let is_partition = heaps.is_sorted_by(|a, b| a >= b) && !heaps.contains(&GAP);
    let own = match picture {
        Picture::Queen => Arrangement::Queen,
        Picture::Circle => Arrangement::Circle,
        Picture::Young if is_partition => Arrangement::Young,
        Picture::Coins { first } => coins(first),
        Picture::Dots => dots,
        Picture::Strip { .. } => strip,
        Picture::Bar => Arrangement::Bar,
        Picture::Lines(rows) => Arrangement::Lines { rows },
        Picture::Heaps | Picture::Steps | Picture::Young => Arrangement::Heaps,
    };
    Ok(match request.board.as_deref().map(str::parse).transpose()? {
        None => own,
        Some(BoardStyle::Heaps) => Arrangement::Heaps,
        Some(BoardStyle::Lines) if matches!(own, Arrangement::Lines { .. }) => own,
        Some(BoardStyle::Lines) => Arrangement::Lines { rows: usize::MAX },
        Some(BoardStyle::Strip) => strip,
        Some(BoardStyle::Dots) => dots,
        Some(BoardStyle::Queen) => Arrangement::Queen,
        Some(BoardStyle::Circle) => Arrangement::Circle,
        Some(BoardStyle::Young) if is_partition => Arrangement::Young,
        Some(BoardStyle::Young) => {
            return Err(Error::input("the rows of a Young diagram go longest first"));
        }
        Some(BoardStyle::Coins) if matches!(own, Arrangement::Coins { .. }) => own,
        Some(BoardStyle::Coins) => Arrangement::Coins { first: 0, numbers: 1 },
    })
}

/// The title, and the positions that play can reach.
pub(super) fn graph(request: &PlotRequest, control: &Control) -> Result<(String, Vec<GraphNode>)> {
    request.takes("a graph", &["position", "counts", "misere"])?;
    solved(request, control, |start, solve, title| {
        let too_many = || {
            let cure = match (start.parts.iter().any(|part| part.game.is_loopy()), request.bound) {
                (true, None) => format!("cut off the larger ones with {}", argument("bound")),
                (true, Some(_)) => format!("start smaller, or lower {}", argument("bound")),
                (false, _) => "start smaller".to_owned(),
            };
            Error::limit(format!(
                "play can reach more than {MOST_NODES} positions, too many to draw; {cure}"
            ))
        };
        let mut positions = vec![start.clone()];
        let mut places = HashMap::from([(label(start, false), 0)]);
        let mut nodes = Vec::new();
        while let Some(position) = positions.get(nodes.len()).cloned() {
            control.check()?;
            let is_past = |part: &Part| {
                part.game.is_loopy()
                    && request
                        .bound
                        .is_some_and(|bound| part.game.largest(&part.heaps) > u128::from(bound))
            };
            let (moves, more) = match position.parts.iter().any(is_past) {
                true => (Vec::new(), false),
                false => position.options(4 * MOST_NODES)?,
            };
            let mut options = Vec::new();
            for option in moves.iter().map(|step| position.after(step)) {
                options.push(*places.entry(label(&option, false)).or_insert_with(|| {
                    positions.push(option);
                    positions.len() - 1
                }));
            }
            if more || positions.len() > MOST_NODES {
                return Err(too_many());
            }
            options.sort_unstable();
            options.dedup();
            nodes.push(GraphNode {
                label: label(&position, true),
                outcome: OutcomeClass::Unknown,
                options,
                winning: Vec::new(),
            });
        }
        let solver = solve(Need::Outcome)?;
        for (node, position) in nodes.iter_mut().zip(&positions) {
            node.outcome = solver.outcome(position)?;
            let (winning, _) = solver.winning_moves(position, 4 * MOST_NODES)?;
            node.winning = winning
                .iter()
                .filter_map(|step| places.get(&label(&position.after(step), false)))
                .copied()
                .collect();
        }
        Ok((title, nodes))
    })
}

/// A position's numbers, in one form for all the ways to write it. Those that are only codes give
/// way to the game's own label if it is to be `shown`.
fn label(position: &SumPosition, shown: bool) -> String {
    let part = |Part { game, heaps }: &Part| {
        let (shape, mut heaps) = (game.shape(), heaps.clone());
        if game.label(&heaps, false).is_some() {
            game.reduce(&mut heaps);
            return game.label(&heaps, false).filter(|_| shown).unwrap_or(format!("{heaps:?}"));
        }
        if shape.is_unordered() {
            heaps.sort_unstable();
        }
        if shape.coordinates.is_none() {
            let spent = |heap: i128| game.is_idle(heap) || shape.order == Order::Partition;
            heaps.retain(|&heap| heap != 0 || !spent(heap));
        }
        let numbers: Vec<_> = heaps.iter().map(|heap| heap.to_string().replace('-', "−")).collect();
        let nothing = if shape.order == Order::Tuple { "()" } else { "0" };
        if numbers.is_empty() { nothing.to_owned() } else { numbers.join(",") }
    };
    position.parts.iter().map(part).collect::<Vec<_>>().join(" + ")
}
