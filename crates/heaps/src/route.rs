//! Which method serves which game. This is the one place that decides it.

use grundy_core::game::{Structure, enough, stopped};
use grundy_core::heap::{Code, InfiniteSet};
use grundy_core::line::{Line, MoveTable};
use grundy_core::sequence::Play;
use grundy_core::{Game, HeapGame};

use crate::subtraction::ranges;

/// The moves that may go into a period that nobody asked for.
const EXTRA_MOVES: u64 = 1 << 22;
/// The default limit of the slowest games.
const SEARCHED: u64 = 40;

/// A way to a game's values.
#[derive(Clone, Copy, Debug)]
pub enum Route<'a> {
    /// A finite subtraction set, streamed in bounded memory. Every other route keeps its values.
    Subtraction(&'a [u32]),
    AllBut(&'a [u32]),
    Infinite(InfiniteSet),
    /// A finite code that splits heaps in two, which may have a sparse space.
    TwoWay {
        code: &'a Code,
        unequal: bool,
    },
    /// Any other code.
    Sets(&'a Code),
    /// A finite table of moves, for the theorem `finite-window`.
    Window(&'a MoveTable),
    /// A row of positions that the game works along by itself.
    Row(&'a Line),
    /// Any other line of positions, each of which goes to the game's best strategy.
    Line(&'a Line),
    /// The game's own kernel, with the definition for any heap that it leaves.
    Own,
    /// Misère play of a game that splits heaps. It takes a search of all positions, whose number
    /// grows like the partitions of the heap.
    Search,
    /// The mex of each heap's options, one by one.
    Definition,
}

impl<'a> Route<'a> {
    pub fn of(game: &'a Game, play: Play) -> Self {
        Self::below(game, play, u64::MAX)
    }

    /// The route of a job that needs only the first `heaps`. It asks for the moves of no other.
    pub(crate) fn below(game: &'a Game, play: Play, heaps: u64) -> Self {
        match game.structure() {
            Structure::Heaps(game) => Self::of_heap_game(game, play),
            Structure::Rule(rule) if let Some(game) = rule.heap_game() => {
                Self::of_heap_game(game, play)
            }
            Structure::Rule(rule) if let Some(table) = rule.heap_table() => Self::Window(table),
            Structure::Rule(rule) if rule.heap_kernel(play).is_some() => Self::Own,
            Structure::Line(line) if let Some(table) = line.move_table() => Self::Window(table),
            Structure::Line(line) if line.row_values(play).is_some() => Self::Row(line),
            Structure::Line(line) => Self::Line(line),
            Structure::Unknown
            | Structure::Remembered(_)
            | Structure::Nim(_)
            | Structure::Solved(_)
            | Structure::Rule(_) => match play == Play::Misere && splits_early(game, heaps) {
                true => Self::Search,
                false => Self::Definition,
            },
        }
    }

    fn of_heap_game(hint: &'a HeapGame, play: Play) -> Self {
        let two_way = |code: &Code| code.most_parts() == 2 && code.repeating().is_empty();
        match hint {
            _ if play == Play::Misere && hint.most_parts() > 1 => Self::Search,
            HeapGame::Subtraction(moves) => Self::Subtraction(moves),
            HeapGame::AllBut(barred) => Self::AllBut(barred),
            HeapGame::Infinite(set) => Self::Infinite(*set),
            HeapGame::Code(code) if two_way(code) => Self::TwoWay { code, unequal: false },
            HeapGame::Code(code) => Self::Sets(code),
            HeapGame::Named(named) if two_way(&named.code) => {
                Self::TwoWay { code: &named.code, unequal: named.unequal }
            }
            // A closed form needs only a few values.
            HeapGame::Named(_) => Self::Definition,
        }
    }

    pub fn is_search(self) -> bool {
        matches!(self, Self::Search)
    }

    /// Whether outcomes are computed by themselves, since they may cost less than values, or have
    /// a shorter proof.
    pub fn has_own_outcomes(self) -> bool {
        matches!(self, Self::Subtraction(_) | Self::Window(_) | Self::Line(_))
    }

    /// How many heaps a search for the period reads, unless the user says otherwise.
    pub fn default_limit(self) -> u64 {
        self.defaults().limit
    }

    /// The heaps in which a period is sought even when fewer are asked for. They are no more than
    /// some milliseconds' work, and none if they cannot hold a proof.
    pub(crate) fn extra_heaps(self) -> u64 {
        let (each, shortest) = match self {
            Self::Subtraction(moves) => (ranges(moves).count(), moves[moves.len() - 1].into()),
            Self::Window(table) => (table.states.len() * table.most_moves(), table.threshold()),
            _ => (1, 0),
        };
        let heaps = self.defaults().at_least.min(EXTRA_MOVES / each.max(1) as u64);
        if heaps > shortest { heaps } else { 0 }
    }

    /// How many heaps are read when the user does not say.
    pub(crate) fn defaults(self) -> Defaults {
        let (limit, at_least, computed) = match self {
            Self::Subtraction(_) => (1_000_000_000, 1 << 16, 0),
            Self::Sets(code) if code.most_parts() == 3 => (10_000, 512, 0),
            Self::AllBut(_) | Self::Infinite(_) | Self::TwoWay { .. } | Self::Sets(_) => {
                (100_000, 4096, 10_000_000)
            }
            Self::Window(_) => (1_000_000, 4096, 100_000_000),
            Self::Row(_) => (100_000, 0, 100_000_000),
            // A position with two coordinates that grow may need the square of this.
            Self::Line(line) if line.game().is_on_heaps() => (10_000, 0, u64::MAX),
            Self::Line(_) => (1_000, 0, u64::MAX),
            Self::Own => (10_000, 0, 1_000_000_000),
            Self::Search => (SEARCHED, 0, u64::MAX),
            Self::Definition => (10_000, 0, 1_000_000),
        };
        Defaults { limit, at_least, computed }
    }
}

/// Numbers of heaps that suit a route's cost.
pub(crate) struct Defaults {
    /// A search for the period reads at most this many.
    pub limit: u64,
    /// The most [extra heaps](Route::extra_heaps).
    at_least: u64,
    /// A heap past the limit but below this is simply computed, if no period is proved.
    pub computed: u64,
}

/// Whether one of the first moves of a small heap leaves several. Only the default limit hangs on
/// this, since the values are found in the same way.
fn splits_early(game: &Game, heaps: u64) -> bool {
    (0..heaps.min(64).into()).any(|heap| {
        let (mut seen, mut splits) = (0, false);
        let walk = game.options(&[heap], &mut |_, parts| {
            (seen, splits) = (seen + 1, parts.len() > 1);
            if splits || seen == 10_000 { enough() } else { Ok(()) }
        });
        stopped(walk).is_ok() && splits
    })
}

/// How many heaps a search for `game`'s period reads, unless the user says otherwise: its route's
/// number, or fewer if each heap has very many options.
pub fn default_limit(game: &Game, play: Play) -> u64 {
    /// The cost that a default may have: a second or so.
    const MOST_COST: f64 = 2e9;
    const FEWER: [u64; 6] = [5_000, 2_000, 1_000, 500, 200, 100];
    let usual = Route::of(game, play).default_limit();
    if game.heap_game().is_some() || game.move_table().is_some() {
        return usual;
    }
    let moved = game.line().map_or(game, Line::game);
    let is_cheap = |&heaps: &u64| {
        moved.rule().and_then(|rule| rule.cost(heaps)).is_none_or(|cost| cost <= MOST_COST)
    };
    [usual].into_iter().chain(FEWER).find(is_cheap).unwrap_or(SEARCHED).min(usual)
}
