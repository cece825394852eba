//! A run of a family's members.

use super::columns::with_values;
use crate::numbers::ones;
use crate::table::Texts;
use crate::{Error, ErrorKind, Game, HeapGame};

/// The most slots in a family.
pub const MAX_MEMBERS: u64 = 1 << 48;
/// A run stops growing at about this many moves and digits, which bounds its memory.
const FULL: usize = 1 << 18;

pub fn too_many_members() -> Error {
    Error::limit("the family is too large: the limit is 2^48 (about 2.8e14) games")
}

/// A subtraction set with moves up to 64: bit s − 1 stands for the move s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SmallSet(pub u64);

impl SmallSet {
    /// The game as a small set, if it is one.
    pub fn of(game: &HeapGame) -> Option<Self> {
        match game {
            HeapGame::Subtraction(moves) if moves.last() <= Some(&64) => {
                Some(Self(moves.iter().fold(0, |bits, take| bits | 1 << (take - 1))))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn largest(self) -> u32 {
        64 - self.0.leading_zeros()
    }

    /// Its cells in the columns of a family of subsets: its size and its largest move.
    #[inline]
    pub fn cells(self) -> [i64; 2] {
        [self.0.count_ones().into(), self.largest().into()]
    }

    /// The subset at `rank` in colexicographic order: the bits of `rank` choose among the moves.
    #[inline]
    pub fn subset(self, mut rank: u64) -> Self {
        let (mut rest, mut subset) = (self.0, 0);
        // A run of consecutive moves at a time.
        while rest != 0 {
            let start = rest.trailing_zeros();
            let run = rest & !rest.wrapping_add(1 << start);
            subset |= rank << start & run;
            (rest, rank) = (rest ^ run, rank.unbounded_shr(run.count_ones()));
        }
        Self(subset)
    }

    /// The moves, increasing.
    #[inline]
    pub fn moves(self) -> impl Iterator<Item = u32> {
        ones(self.0).map(|place| place as u32 + 1)
    }
}

/// Games in order. Millions pass a second, so those from notation have cheaper forms than a `Game`.
#[derive(Clone, Debug)]
pub enum MemberGames {
    Small(Vec<SmallSet>),
    Notation(Vec<HeapGame>),
    Any(Vec<Game>),
    /// One game on each of these graphs, whose graph6 is a member's name.
    Graphs(Game, Texts),
}

/// The members in a range of slots.
#[derive(Clone, Debug)]
pub struct Members {
    pub games: MemberGames,
    /// Each member's slot.
    pub slots: Vec<u64>,
    /// The cells of the family's own columns.
    pub columns: Vec<Vec<i64>>,
    /// Their names, if they are variables.
    pub(super) variables: Vec<String>,
    /// In a family of sums, what follows each name.
    pub(super) addends: Vec<String>,
    /// The first slot that is not covered.
    pub end: u64,
    pub(super) weight: usize,
}

impl Members {
    pub(super) fn new(columns: usize, start: u64) -> Self {
        let (games, columns) = (MemberGames::Notation(Vec::new()), vec![Vec::new(); columns]);
        let (slots, variables, addends) = Default::default();
        Self { games, slots, columns, variables, addends, end: start, weight: 0 }
    }

    /// Members of a family of subsets, which lie in `slots` and cover those up to `end`.
    pub fn of_subsets(sets: Vec<SmallSet>, slots: Vec<u64>, end: u64) -> Self {
        let sizes = sets.iter().map(|set| set.cells()[0]).collect();
        let largest = sets.iter().map(|set| set.cells()[1]).collect();
        let (games, columns) = (MemberGames::Small(sets), vec![sizes, largest]);
        Self { games, slots, columns, ..Self::new(0, end) }
    }

    /// Covers the next slot, which is empty if there is no `game`.
    #[inline]
    pub fn push(&mut self, game: Option<HeapGame>, cells: &[i64]) {
        self.cover(game.as_ref().map(weight), cells);
        if let MemberGames::Notation(games) = &mut self.games {
            games.extend(game);
        }
    }

    /// As [`push`](Self::push), which a run uses either always or never.
    pub fn push_game(&mut self, game: Option<Game>, cells: &[i64]) {
        self.cover(game.as_ref().map(|game| game.heap_game().map_or(1, weight)), cells);
        match &mut self.games {
            MemberGames::Any(games) => games.extend(game),
            empty => *empty = MemberGames::Any(Vec::from_iter(game)),
        }
    }

    /// The same for `game` on the graph of this graph6.
    pub fn push_graph(&mut self, game: &Game, graph: &str) {
        if self.is_empty() {
            self.games = MemberGames::Graphs(game.clone(), Texts::default());
        }
        self.cover(Some(1), &[]);
        if let MemberGames::Graphs(_, graphs) = &mut self.games {
            graphs.push(graph);
        }
    }

    #[inline]
    fn cover(&mut self, weight: Option<usize>, cells: &[i64]) {
        if let Some(weight) = weight {
            self.weight += weight;
            self.slots.push(self.end);
            self.columns.iter_mut().zip(cells).for_each(|(column, &cell)| column.push(cell));
        }
        self.end += 1;
    }

    pub(super) fn is_full(&self) -> bool {
        self.weight >= FULL
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Says for which values of the variables an error of a member arose.
    pub fn blame(&self, index: usize) -> impl Fn(Error) -> Error + Send + use<> {
        let names = self.variables.clone();
        let values: Vec<_> = self.columns.iter().map(|cells| cells[index]).collect();
        move |error| match error.kind() {
            ErrorKind::Interrupted | ErrorKind::Io | ErrorKind::Closed => error,
            _ => with_values(names.iter().map(String::as_str), &values, error),
        }
    }

    /// The place of the member in `slot`.
    pub fn index_of(&self, slot: u64) -> usize {
        self.slots.partition_point(|&earlier| earlier < slot)
    }

    /// Keeps the first `count` members.
    pub fn truncate(&mut self, count: usize) {
        if let Some(&end) = self.slots.get(count) {
            self.end = end;
            self.slots.truncate(count);
            self.columns.iter_mut().for_each(|column| column.truncate(count));
            match &mut self.games {
                MemberGames::Small(sets) => sets.truncate(count),
                MemberGames::Notation(games) => games.truncate(count),
                MemberGames::Any(games) => games.truncate(count),
                MemberGames::Graphs(_, graphs) => graphs.ends.truncate(count),
            }
        }
    }

    pub fn game(&self, index: usize) -> Game {
        match &self.games {
            MemberGames::Small(sets) => HeapGame::Subtraction(sets[index].moves().collect()).into(),
            MemberGames::Notation(games) => games[index].clone().into(),
            MemberGames::Any(games) => games[index].clone(),
            MemberGames::Graphs(game, _) => game.clone(),
        }
    }

    pub fn name(&self, index: usize) -> String {
        match &self.games {
            MemberGames::Graphs(_, graphs) => graphs.at(index).to_owned(),
            _ => self.game(index).name(),
        }
    }

    /// The member as a small set, if it is one.
    #[inline]
    pub fn small_set(&self, index: usize) -> Option<SmallSet> {
        match &self.games {
            MemberGames::Small(sets) => Some(sets[index]),
            MemberGames::Notation(games) => SmallSet::of(&games[index]),
            MemberGames::Any(games) => SmallSet::of(games[index].heap_game()?),
            MemberGames::Graphs(..) => None,
        }
    }

    /// The member's moves, if it is a finite subtraction set that is held as a list of them.
    #[inline]
    pub fn moves(&self, index: usize) -> Option<&[u32]> {
        let game = match &self.games {
            MemberGames::Small(_) | MemberGames::Graphs(..) => return None,
            MemberGames::Notation(games) => &games[index],
            MemberGames::Any(games) => games[index].heap_game()?,
        };
        if let HeapGame::Subtraction(moves) = game { Some(moves) } else { None }
    }

    /// Appends a member's name, faster than its `Display` would.
    pub fn write_name(&self, index: usize, out: &mut Vec<u8>) {
        match &self.games {
            MemberGames::Small(sets) => {
                // Each move is written as ",d" or ",dd" by one store; the first comma becomes ':'.
                let (mut name, mut end) = ([0; 200], 3);
                for take in sets[index].moves() {
                    name[end..end + 4].copy_from_slice(&SPELLED[take as usize]);
                    end = end.wrapping_add(2 + usize::from(take >= 10));
                }
                name[..4].copy_from_slice(b"sub:");
                out.extend_from_slice(&name[..end]);
            }
            MemberGames::Any(games) => {
                out.extend_from_slice(games[index].name().as_bytes());
                out.extend(self.addends.get(index).into_iter().flat_map(|rest| rest.bytes()));
            }
            MemberGames::Graphs(_, graphs) => out.extend_from_slice(graphs.at(index).as_bytes()),
            MemberGames::Notation(games) => match &games[index] {
                HeapGame::Subtraction(moves) => {
                    out.extend_from_slice(b"sub");
                    for (i, &take) in moves.iter().enumerate() {
                        out.push(if i == 0 { b':' } else { b',' });
                        out.extend_from_slice(itoa::Buffer::new().format(take).as_bytes());
                    }
                }
                game => out.extend_from_slice(game.to_string().as_bytes()),
            },
        }
    }
}

/// About how many numbers a game holds.
#[inline]
fn weight(game: &HeapGame) -> usize {
    match game {
        HeapGame::Subtraction(set) | HeapGame::AllBut(set) => set.len(),
        HeapGame::Code(code) => code.digits().len() + code.repeating().len(),
        _ => 1,
    }
}

/// A comma and the digits of each number up to 64.
const SPELLED: [[u8; 4]; 65] = {
    let (mut spelled, mut n) = ([[0; 4]; 65], 0);
    while n <= 64 {
        let (tens, ones) = (b'0' + n / 10, b'0' + n % 10);
        spelled[n as usize] = if n < 10 { [b',', ones, 0, 0] } else { [b',', tens, ones, 0] };
        n += 1;
    }
    spelled
};
