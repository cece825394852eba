//! The engine against a plain search, which reads each game's rule from its words.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use grundy_core::heap::Code;
use grundy_core::sequence::Play;
use grundy_core::threads::on_pool;
use grundy_core::{Control, ErrorKind, HeapGame, oracle, simd};
use grundy_graphs::GraphGame::{ArcKayles, NodeKayles, Octal, Tiles};
use grundy_graphs::{Graph, GraphGame, GraphSolver, shapes};

type Vertices = BTreeSet<usize>;

struct Plain<'a> {
    game: &'a GraphGame,
    graph: &'a Graph,
    values: HashMap<Vec<usize>, u32>,
}

impl Plain<'_> {
    fn sum(&mut self, left: &[usize]) -> u32 {
        self.graph.pieces(left).into_iter().fold(0, |sum, piece| sum ^ self.piece(piece))
    }

    fn piece(&mut self, piece: Vec<usize>) -> u32 {
        if let Some(&value) = self.values.get(&piece) {
            return value;
        }
        let options = self.options(&piece);
        let values: Vec<u64> = options.iter().map(|left| self.sum(left).into()).collect();
        *self.values.entry(piece).or_insert(oracle::mex(&values) as u32)
    }

    fn options(&self, piece: &[usize]) -> Vec<Vec<usize>> {
        let graph = self.graph;
        let without = |is_gone: &dyn Fn(usize) -> bool| -> Vec<_> {
            piece.iter().copied().filter(|&vertex| !is_gone(vertex)).collect()
        };
        let mut options = Vec::new();
        match self.game {
            NodeKayles => {
                options.extend(piece.iter().map(|&u| without(&|v| u == v || graph.has_edge(u, v))));
            }
            ArcKayles => {
                let edges = graph.edges().filter(|(u, v)| piece.contains(u) && piece.contains(v));
                options.extend(edges.map(|(a, b)| without(&|v| v == a || v == b)));
            }
            Tiles(tiles) => {
                let cells = graph.cells().unwrap();
                for (rows, columns) in tiles.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
                    for (top, left) in piece.iter().map(|&corner| cells[corner]) {
                        let rest = without(&|v| {
                            (top..top + rows as i32).contains(&cells[v].0)
                                && (left..left + columns as i32).contains(&cells[v].1)
                        });
                        options.extend(
                            (rest.len() + (rows * columns) as usize == piece.len()).then_some(rest),
                        );
                    }
                }
            }
            Octal(code) => {
                let mut sets: BTreeSet<Vertices> = piece.iter().map(|&v| [v].into()).collect();
                for &digit in &code.digits()[1..] {
                    let rests = sets.iter().map(|set| without(&|v| set.contains(&v)));
                    options.extend(
                        rests.filter(|rest| digit >> graph.pieces(rest).len().min(2) & 1 == 1),
                    );
                    let grown = |set: &Vertices| {
                        let near = set.iter().flat_map(|&v| graph.neighbours(v));
                        let near = near.filter(|v| piece.contains(v) && !set.contains(v));
                        near.map(|v| set | &[v].into()).collect::<Vec<_>>()
                    };
                    sets = sets.iter().flat_map(grown).collect();
                }
            }
        }
        options
    }
}

fn plain(game: &GraphGame, graph: &Graph, left: &[usize]) -> u32 {
    Plain { game, graph, values: HashMap::new() }.sum(left)
}

fn code(digits: &[u8]) -> Code {
    Code::new([&[0], digits].concat(), Vec::new())
}

fn value(solver: &mut GraphSolver, game: &GraphGame, graph: &Graph) -> u32 {
    solver.value(game, graph, &Control::new()).unwrap()
}

/// The same graph with other numbers, and without its cells, as a file would give it.
fn shuffled(rng: &mut Rng, graph: &Graph) -> Graph {
    let mut order: Vec<_> = (0..graph.vertices()).collect();
    rng.shuffle(&mut order);
    Graph::by_rule(order.len(), |u, v| graph.has_edge(order[u], order[v])).unwrap()
}

fn random_board(rng: &mut Rng) -> Graph {
    let (rows, columns) = (rng.i32(1..12), rng.i32(1..12));
    let cells = (0..rows * columns).map(|cell| (cell / columns, cell % columns));
    Graph::board(cells.filter(|_| rng.u8(..8) > 0).collect()).unwrap()
}

/// A graph of each kind that has a layout of its own.
fn random_graph(rng: &mut Rng) -> Graph {
    let (a, b, n) = (rng.usize(2..7), rng.usize(3..14), rng.usize(17..70));
    let (b, n) = if rng.u8(..8) == 0 { (5 * b, 4 * n) } else { (b, n) };
    let graph = match rng.u8(..15) {
        0 => shapes::grid(a, b),
        1 => shapes::kings(a, b),
        2 => shapes::knights(a + 1, b),
        3 => shapes::cylinder(b, a + 1),
        4 => shapes::torus(a + 1, b),
        5 => shapes::petersen(n / 2, rng.usize(1..5)),
        6 => shapes::distance(n, &[rng.usize(1..3), rng.usize(1..6)]),
        7 => shapes::circulant(n, &[1, rng.usize(1..n)]),
        8 => shapes::queens(a + 1),
        9 if n % 2 == 0 => shapes::hypercube(a),
        9 => shapes::spider(&[a, b, 1, n]),
        10 => shapes::product(&shapes::spider(&[1, 1, a - 1]).unwrap(), &shapes::path(b).unwrap()),
        11 => Ok(random_board(rng)),
        // A few classes of twins.
        12 => {
            let joins = rng.u64(..);
            Graph::by_rule(n / 2, |u, v| {
                joins >> ((u % a).min(v % a) * a + (u % a).max(v % a)) & 1 == 1
            })
        }
        // A tree, with no or some more edges.
        kind => Graph::new(n).map(|mut graph| {
            (1..n).for_each(|v| graph.join(v, rng.usize(v.saturating_sub(a)..v)));
            let more = if kind == 13 { rng.usize(..3) } else { rng.usize(..2 * n) };
            (0..more).for_each(|_| graph.join(rng.usize(..n), rng.usize(..n)));
            graph
        }),
    };
    if rng.bool() { shuffled(rng, &graph.unwrap()) } else { graph.unwrap() }
}

/// At most so many vertices, nearly all of them near each other.
fn random_patch(rng: &mut Rng, graph: &Graph, size: usize) -> Vec<usize> {
    let mut patch = Vertices::new();
    for _ in 0..size.min(graph.vertices()) {
        let near = patch.iter().flat_map(|&v| graph.neighbours(v)).filter(|v| !patch.contains(v));
        let near: Vec<_> = near.collect();
        let next = rng.choice(near).filter(|_| rng.u8(..12) > 0);
        patch.insert(next.unwrap_or(rng.usize(..graph.vertices())));
    }
    patch.into_iter().collect()
}

/// One solver serves all graphs, so a key that two different parts share would show.
#[test]
fn random_positions_equal_the_plain_search() {
    let seed = std::env::var("GRUNDY_SEED").map_or(0, |seed| seed.parse().unwrap());
    let control = Control::new();
    for ((name, level), offset) in simd::available().into_iter().zip(0..) {
        let (rng, mut solver) =
            (&mut Rng::with_seed(8 * seed + offset), GraphSolver::new(None).with_level(level));
        for _ in 0..60 {
            let (game, size) = match rng.u8(..6) {
                0 | 1 => (NodeKayles, 22),
                2 | 3 => (ArcKayles, 13),
                4 => (Octal(code(&[rng.u8(..8), rng.u8(..8), rng.u8(..8)])), 9),
                _ => (Tiles(vec![(rng.u32(1..3), rng.u32(1..4)), (2, rng.u32(1..3))]), 11),
            };
            let graph = if let Tiles(_) = game { random_board(rng) } else { random_graph(rng) };
            for _ in 0..3 {
                let left = random_patch(rng, &graph, size);
                let (expected, guess) = (plain(&game, &graph, &left), rng.u32(..4));
                let case = format!("{name}: {game} on {left:?} of {graph:?}");
                let is =
                    solver.answer(&game, &graph, &left, Some(guess), &control).unwrap() == guess;
                assert_eq!(is, guess == expected, "{case}");
                assert_eq!(
                    solver.answer(&game, &graph, &left, None, &control).unwrap(),
                    expected,
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn whole_rings_and_tiny_graphs_equal_the_plain_search() {
    let (rng, mut solver) = (&mut Rng::with_seed(1), GraphSolver::new(None));
    let mut check = |game: &GraphGame, graph: Graph| {
        let all: Vec<_> = (0..graph.vertices()).collect();
        assert_eq!(
            value(&mut solver, game, &graph),
            plain(game, &graph, &all),
            "{game} on {graph:?}"
        );
    };
    for n in 17..21 {
        check(&ArcKayles, shapes::cycle(n).unwrap());
        check(&Octal(code(&[3, 5, 6])), shapes::cycle(n).unwrap());
        for step in 2..=n / 2 {
            check(&NodeKayles, shapes::circulant(n, &[1, step]).unwrap());
            check(&NodeKayles, shapes::petersen(n - 8, step).unwrap());
        }
    }
    for n in (0..13).cycle().take(52) {
        let (joins, sparse) = (rng.u128(..), rng.u128(..));
        let graph =
            Graph::by_rule(n, |u, v| (joins & sparse) >> (v * (v - 1) / 2 + u) & 1 == 1).unwrap();
        check(&NodeKayles, graph.clone());
        check(&ArcKayles, graph);
    }
}

#[test]
fn a_code_on_a_path_is_the_heap_game() {
    let (rng, mut solver) = (&mut Rng::with_seed(2), GraphSolver::new(None));
    let mut codes: Vec<_> =
        (0..3).map(|_| code(&[rng.u8(..8), rng.u8(..8), rng.u8(1..8)])).collect();
    // Nim, whose values are too large to be ruled out one by one.
    codes.push(Code::new(vec![0], vec![3]));
    for code in codes {
        let longest = if code.repeating().is_empty() { 512 } else { 70 };
        let heaps = oracle::values(&HeapGame::Code(code.clone()), Play::Normal, longest + 1);
        for n in
            [0, 1, 2, 3, 30, 64, 65, 70, 129, 300, 512, 40].into_iter().filter(|&n| n <= longest)
        {
            let path = shuffled(rng, &shapes::path(n).unwrap());
            assert_eq!(
                u64::from(value(&mut solver, &Octal(code.clone()), &path)),
                heaps[n],
                "{code} on {n}"
            );
        }
    }
}

/// A long strip takes the widest words. A 2 × n board has the value n mod 2 in both games.
#[test]
fn a_board_of_512_cells_is_solved() {
    for n in [129, 256] {
        let board = shapes::grid(2, n).unwrap();
        assert_eq!(value(&mut GraphSolver::new(None), &NodeKayles, &board), n as u32 % 2);
    }
    assert_eq!(shapes::grid(3, 171).unwrap_err().kind(), ErrorKind::Limit);
}

/// Each has symmetries, and is too large for the first short search. Some have a copying strategy.
#[test]
fn symmetric_positions_equal_the_plain_search() {
    let jobs = [
        (ArcKayles, shapes::grid(4, 5)),
        (ArcKayles, shapes::kings(3, 6)),
        (ArcKayles, shapes::petersen(10, 2)),
        (NodeKayles, shapes::queens(7)),
        (NodeKayles, shapes::queens(8)),
        (NodeKayles, shapes::grid(5, 7)),
        (NodeKayles, shapes::petersen(18, 2)),
        (Tiles(vec![(1, 1), (2, 2)]), shapes::grid(4, 4)),
        (Tiles(vec![(1, 3), (1, 2)]), shapes::grid(4, 5)),
        (Octal(code(&[7, 7])), shapes::grid(4, 4)),
        (Octal(code(&[6])), shapes::grid(4, 4)),
    ];
    for (game, graph) in jobs.map(|(game, graph)| (game, graph.unwrap())) {
        let all: Vec<_> = (0..graph.vertices()).collect();
        assert_eq!(
            value(&mut GraphSolver::new(None), &game, &graph),
            plain(&game, &graph, &all),
            "{game}"
        );
    }
    let (solver, control) = (&mut GraphSolver::new(None), &Control::new());
    assert_eq!(value(solver, &ArcKayles, &shapes::grid(20, 20).unwrap()), 0);
    let (board, all) = (shapes::grid(9, 10).unwrap(), Vec::from_iter(0..90));
    assert_ne!(solver.answer(&ArcKayles, &board, &all, Some(0), control).unwrap(), 0);
}

/// The parts that a job opens, on one thread, and its value.
fn work(solver: &mut GraphSolver, game: &GraphGame, graph: &Graph) -> (u64, u32) {
    let control = Control::new().with_threads(1);
    let value = on_pool(&control, || solver.value(game, graph, &control)).unwrap();
    (control.progress().done, value)
}

#[test]
fn a_graph_from_a_file_takes_about_the_work_of_a_named_one() {
    let rng = &mut Rng::with_seed(3);
    let holed = Graph::board((0..42).filter(|&it| it != 17).map(|it| (it / 6, it % 6)).collect());
    let graphs = [
        shapes::grid(3, 16),
        shapes::petersen(21, 2),
        shapes::kings(6, 7),
        shapes::cylinder(10, 4),
        shapes::distance(50, &[1, 3]),
        shapes::queens(8),
        holed,
    ];
    for graph in graphs.map(Result::unwrap) {
        let named = work(&mut GraphSolver::new(None), &NodeKayles, &graph);
        let unnamed = work(&mut GraphSolver::new(None), &NodeKayles, &shuffled(rng, &graph));
        assert!(
            unnamed.1 == named.1 && unnamed.0 < 2 * named.0,
            "{unnamed:?}, {named:?}: {graph:?}"
        );
    }
}

#[test]
fn members_of_a_family_share_their_work() {
    let families: [fn(usize) -> _; 3] =
        [|n| shapes::grid(3, n), |n| shapes::petersen(n, 2), |n| shapes::spider(&[2, 3, 3 * n])];
    for family in families {
        let (mut solver, graph) = (GraphSolver::new(None), family(19).unwrap());
        let fresh = work(&mut GraphSolver::new(None), &NodeKayles, &graph);
        (5..19).for_each(|n| _ = work(&mut solver, &NodeKayles, &family(n).unwrap()));
        let shared = work(&mut solver, &NodeKayles, &graph);
        assert!(shared.1 == fresh.1 && 3 * shared.0 < 2 * fresh.0, "{shared:?}, {fresh:?}");
    }
}

/// Values of Cram by Lemoine and Viennot, and of Node Kayles from OEIS A316533 and A344227.
#[test]
fn threads_and_a_full_table_change_no_value() {
    let jobs = [
        (ArcKayles, shapes::grid(4, 7), 3),
        (ArcKayles, shapes::grid(3, 11), 0),
        (NodeKayles, shapes::petersen(21, 2), 1),
        (NodeKayles, shapes::queens(9), 1),
    ];
    for (game, graph, expected) in jobs.map(|(game, graph, value)| (game, graph.unwrap(), value)) {
        for (threads, memory) in [(1, Some(100_000)), (4, Some(150_000)), (4, None)] {
            let found = on_pool(&Control::new().with_threads(threads), || {
                Ok(value(&mut GraphSolver::new(memory), &game, &graph))
            });
            assert_eq!(found.unwrap(), expected, "{game}, {threads} threads, {memory:?}");
        }
    }
    let refusal = GraphSolver::new(Some(100)).value(
        &ArcKayles,
        &shapes::grid(4, 4).unwrap(),
        &Control::new(),
    );
    assert!(refusal.unwrap_err().to_string().starts_with("the table of positions needs"));
}

/// Each piece adds only a few entries, but together they fill the first table many times.
#[test]
fn many_short_searches_make_room_too() {
    let (rng, mut solver) = (&mut Rng::with_seed(4), GraphSolver::new(None));
    for _ in 0..4 {
        let joins: Vec<_> = (0..511).map(|_| rng.u8(..)).collect();
        let graph =
            Graph::by_rule(511, |u, v| u / 7 == v / 7 && joins[v] >> (u % 7) & 1 == 1).unwrap();
        let all: Vec<_> = (0..511).collect();
        assert_eq!(work(&mut solver, &ArcKayles, &graph).1, plain(&ArcKayles, &graph, &all));
    }
}

#[test]
fn twins_are_one_move_and_a_first_descent_can_be_stopped() {
    assert_eq!(value(&mut GraphSolver::new(None), &ArcKayles, &shapes::complete(510).unwrap()), 1);
    let control = Control::new();
    control.cancel();
    let stopped = GraphSolver::new(None).value(&ArcKayles, &shapes::queens(22).unwrap(), &control);
    assert_eq!((stopped.unwrap_err().kind(), control.progress().done), (ErrorKind::Interrupted, 1));
}

#[test]
fn a_stopped_run_goes_on_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let resumed = || GraphSolver::new(None).with_checkpoint(&folder.path().join("cram")).unwrap();
    let control = Control::new();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while control.progress().done < 20_000 {
                std::thread::yield_now();
            }
            control.cancel();
        });
        let stopped = resumed().value(&ArcKayles, &shapes::grid(5, 11).unwrap(), &control);
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
    });
    let board = shapes::grid(5, 6).unwrap();
    let first = work(&mut resumed(), &ArcKayles, &board);
    let again = work(&mut resumed(), &ArcKayles, &board);
    assert_eq!((first.1, again), (2, (0, 2)));
    assert_eq!(work(&mut resumed(), &NodeKayles, &board).1, 3);
}

/// The file holds a board, a ring, a tree and tiles. It is never written again.
#[test]
fn a_checkpoint_of_the_first_format_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stored");
    std::fs::write(&path, include_bytes!("data/graphs-1.checkpoint")).unwrap();
    let mut stored = GraphSolver::new(None).with_checkpoint(&path).unwrap();
    let jobs = [
        (ArcKayles, shapes::grid(5, 6)),
        (NodeKayles, shapes::petersen(19, 2)),
        (ArcKayles, shapes::spider(&[5, 6, 7, 8, 9])),
        (Tiles(vec![(1, 3), (2, 2)]), shapes::grid(5, 6)),
    ];
    for (game, graph) in jobs.map(|(game, graph)| (game, graph.unwrap())) {
        let (fresh, resumed) =
            (work(&mut GraphSolver::new(None), &game, &graph), work(&mut stored, &game, &graph));
        assert!(resumed.1 == fresh.1 && resumed.0 < fresh.0 / 2, "{game}: {resumed:?}, {fresh:?}");
    }
}
