//! The definitions with no trick, and what the tests share.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use grundy_core::game::{Allowance, Game, Order, edited, stopped};
use grundy_core::sequence::Play;
use grundy_core::{Control, oracle};
use grundy_positions::answer::{self, Answer};
use grundy_positions::catalogue::Resolver;
use grundy_positions::position::{Part, SumPosition};

pub const PLAYS: [Play; 2] = [Play::Normal, Play::Misere];

/// A game of each kind, with the most coordinates and the largest one that plain search can afford.
pub const GAMES: [(&str, usize, i128); 30] = [
    ("nim", 4, 7),
    ("nimble", 4, 6),
    ("sub:1..3", 3, 9),
    ("sub:2,3", 3, 9),
    ("sub:squares", 3, 10),
    ("sub:primes", 2, 14),
    ("sub:powers(3)", 2, 12),
    ("allbut:2,3", 3, 8),
    ("kayles", 2, 8),
    ("dawsons-chess", 2, 10),
    ("4.3", 2, 6),
    ("0.f6", 2, 7),
    ("0.1(36)", 2, 8),
    ("grundys-game", 2, 10),
    ("laskers-nim", 2, 6),
    ("halve-and-flip", 3, 6),
    ("negabinary-nim", 3, 3),
    ("wythoff", 2, 30),
    ("wythoff:2", 2, 30),
    ("wythoff:5", 2, 22),
    ("euclid", 2, 30),
    ("vector:(1,0),(1,2),(0,3)", 2, 14),
    ("fibonacci-nim", 2, 30),
    ("moore:1", 3, 5),
    ("moore:2", 4, 7),
    ("moore:3", 5, 4),
    ("staircase", 4, 3),
    ("silver-dollar", 5, 9),
    ("welter", 4, 11),
    ("chomp", 4, 5),
];

pub fn allowance() -> Allowance<'static> {
    static CONTROL: LazyLock<Control> = LazyLock::new(Control::new);
    Allowance::new(&CONTROL)
}

pub fn position(line: &str) -> SumPosition {
    SumPosition::parse(Resolver::STORED, &line.split(' ').collect::<Vec<_>>(), false).unwrap()
}

pub fn single(game: &Game, heaps: &[i128]) -> SumPosition {
    SumPosition { parts: vec![Part::new(game.clone(), heaps.to_vec()).unwrap()] }
}

pub fn solve(line: &str, play: Play) -> Answer {
    answer::solve(&position(line), play, (100, true), true, allowance()).unwrap()
}

/// The position after each winning move of a single game.
pub fn moves(answer: &Answer) -> Vec<Vec<i128>> {
    answer.moves.iter().map(|step| answer.position.after(step).parts.remove(0).heaps).collect()
}

/// Every list of `length` numbers from `min` to `max`, in lexicographic order.
pub fn lists(length: usize, min: i128, max: i128) -> Vec<Vec<i128>> {
    (0..length).fold(vec![Vec::new()], |lists, _| {
        lists.iter().flat_map(|list| (min..=max).map(|n| [&list[..], &[n]].concat())).collect()
    })
}

/// The game's positions among [`lists`], each once.
pub fn positions(game: &Game, length: usize, min: i128, max: i128) -> Vec<Vec<i128>> {
    let shape = game.shape();
    let listed = |list: &Vec<i128>| !shape.is_unordered() || list.is_sorted();
    lists(length, min, max).into_iter().filter(|l| listed(l) && shape.check(l).is_ok()).collect()
}

/// The form in which equal positions are equal lists.
pub fn normal(game: &Game, heaps: &[i128]) -> Vec<i128> {
    let mut heaps = heaps.to_vec();
    if matches!(game.shape().order, Order::Multiset | Order::Set) {
        heaps.sort();
    }
    heaps
}

pub fn options(game: &Game, heaps: &[i128]) -> BTreeSet<Vec<i128>> {
    let mut options = BTreeSet::new();
    stopped(game.options(heaps, &mut |at, with| {
        options.insert(normal(game, &edited(heaps, at, with)));
        Ok(())
    }))
    .unwrap();
    options
}

type Lists = Vec<Vec<i128>>;

/// The mex rule on a sum of games, by recursion.
pub struct Plain {
    games: Vec<Game>,
    play: Play,
    memo: HashMap<Lists, u64>,
}

impl Plain {
    pub fn new(games: &[Game], play: Play) -> Self {
        Self { games: games.to_vec(), play, memo: HashMap::new() }
    }

    fn options(&self, lists: &[Vec<i128>]) -> Vec<Lists> {
        let mut all = Vec::new();
        for (at, game) in self.games.iter().enumerate() {
            for option in options(game, &lists[at]) {
                all.push([&lists[..at], &[option], &lists[at + 1..]].concat());
            }
        }
        all
    }

    pub fn value(&mut self, lists: &[Vec<i128>]) -> u64 {
        if let Some(&value) = self.memo.get(lists) {
            return value;
        }
        let values: Vec<u64> =
            self.options(lists).iter().map(|option| self.value(option)).collect();
        let value =
            if values.is_empty() { self.play.terminal_value() } else { oracle::mex(&values) };
        self.memo.insert(lists.to_vec(), value);
        value
    }

    /// Holds an answer with all its winning moves against the search.
    pub fn confirm(&mut self, answer: &Answer) {
        let normal = |position: &SumPosition| -> Lists {
            position.parts.iter().map(|part| normal(&part.game, &part.heaps)).collect()
        };
        let lists = normal(&answer.position);
        let value = self.value(&lists);
        assert_eq!(answer.is_won(), value != 0, "{answer}");
        assert_eq!(answer.grundy, (self.play == Play::Normal).then_some(value.into()), "{answer}");
        let mut winning = self.options(&lists);
        winning.retain(|option| self.value(option) == 0);
        winning.sort();
        let mut found: Vec<_> =
            answer.moves.iter().map(|step| normal(&answer.position.after(step))).collect();
        found.sort();
        assert_eq!(found, winning, "{answer}");
    }
}
