//! The search of games on lists of numbers.
//!
//! In normal play each part of a position is solved once, and values add. In misère play nothing
//! adds, so a position is solved whole, with those of any other games of its sum.

use std::cell::RefCell;
use std::sync::Arc;

use grundy_core::game::{Allowance, Need, Strategy, Symmetry};
use grundy_core::sequence::Play;
use grundy_core::text::{counted, grouped, shortened};
use grundy_core::words::listed;
use grundy_core::{Error, Game, Result};

use crate::descent::{EXACT, Score};
use crate::frontier::{Frontier, Searchable};
use crate::key::{Key, pack, unpack};
use crate::memo::Memo;
use crate::search::MemoSearch;

/// The misère outcomes that theory gives a lone game, at which its search can stop.
pub trait KnownOutcomes: Send + Sync {
    /// It settles every sum of the heaps up to this.
    fn last_heap(&self) -> u64;

    /// Whether a position is P, if it says.
    fn is_p(&self, position: &[i128]) -> Option<bool>;
}

/// One game, or a misère sum of several, with the memo of its search.
pub struct GameSearch {
    games: Vec<Game>,
    score: Score,
    need: Need,
    /// That of the first game's parts, if they have one length.
    symmetry: Symmetry,
    settled: Option<Box<dyn KnownOutcomes>>,
    search: MemoSearch<Key>,
}

/// A position, one of its options, and that option's bytes.
type Scratch = (Vec<i128>, Vec<i128>, Vec<u8>);

thread_local! {
    static SCRATCH: RefCell<Vec<Scratch>> = const { RefCell::new(Vec::new()) };
}

impl GameSearch {
    /// The strategy of last resort for one game, in either convention.
    pub fn new(game: &Game, play: Play, need: Need, allowance: Allowance<'_>) -> Self {
        if let blocked @ 1.. = game.manner().blocked() {
            return Self::of(vec![game.clone()], Score::Blocked(blocked), Need::Value, allowance);
        }
        // Where a move may leave a sum, the values of parts are at hand, or nearly.
        let need = if play == Play::Normal && game.shape().has_sums() { Need::Value } else { need };
        Self::of(vec![game.clone()], Score::Grundy(play), need, allowance)
    }

    pub fn of_misere_sum(games: Vec<Game>, need: Need, allowance: Allowance<'_>) -> Self {
        Self::of(games, Score::Grundy(Play::Misere), need, allowance)
    }

    /// Its values are remotenesses. A move that leaves a sum is an error.
    pub fn of_remoteness(game: &Game, play: Play, allowance: Allowance<'_>) -> Self {
        Self::of(vec![game.clone()], Score::Remoteness(play), Need::Value, allowance)
    }

    fn of(games: Vec<Game>, score: Score, need: Need, allowance: Allowance<'_>) -> Self {
        let search = MemoSearch::new(score, allowance.budget, allowance.control.clone());
        let symmetry = games[0].shape().part.map_or(Symmetry::None, |part| games[0].symmetry(part));
        Self { games, score, need, symmetry, settled: None, search }
    }

    /// As [`MemoSearch::remembering`]. The memo must be of the same moves and convention.
    pub fn remembering(self, memo: Arc<Memo<Key>>) -> Self {
        Self { search: self.search.remembering(memo), ..self }
    }

    /// Gives it a new budget and, if outcomes are enough, lets it stop at what is `settled`.
    pub fn prepare(&mut self, settled: Option<Box<dyn KnownOutcomes>>, budget: u64) {
        self.settled = settled.filter(|_| self.need == Need::Outcome);
        self.search.set_budget(budget);
        self.renew();
    }

    /// As [`MemoSearch::renew`].
    pub fn renew(&self) {
        self.search.renew();
    }

    /// The positions in the memo.
    pub fn solved(&self) -> usize {
        self.search.solved()
    }

    fn adds(&self) -> bool {
        self.score == Score::Grundy(Play::Normal)
    }

    /// As [`Strategy::value`], for a position of the sum that is given as one list a game.
    pub fn sum_value(&self, lists: &[&[i128]]) -> Result<u128> {
        match self.need {
            Need::Value => self.up_to(lists, EXACT),
            Need::Outcome => self.up_to(lists, 0).map(|value| value.min(1)),
        }
    }

    /// The value if it is at most `bound`, and else another number than `bound`.
    #[inline]
    fn up_to(&self, lists: &[&[i128]], bound: u32) -> Result<u128> {
        let (shape, mut sum) = (self.games[0].shape(), 0);
        if !self.adds() {
            let bound = if let Score::Blocked(_) = self.score { EXACT } else { bound };
            return self.search.value(self, &self.key(lists), bound).map(u128::from);
        }
        let mut parts = largest_last(shape.parts(lists[0]).map(|at| &lists[0][at])).peekable();
        while let Some(part) = parts.next() {
            let bound = if bound == EXACT || parts.peek().is_some() { EXACT } else { bound ^ sum };
            let key = if shape.part.is_some() { self.of_part(part) } else { self.key(&[part]) };
            sum ^= self.search.value(self, &key, bound)?;
        }
        Ok(sum.into())
    }

    /// The key of a part of the first game, whose parts have one length.
    #[inline]
    fn of_part(&self, part: &[i128]) -> Key {
        if self.symmetry == Symmetry::None {
            return Key::of(part);
        }
        let (mut short, mut long) = ([0; 8], Vec::new());
        let least = short.get_mut(..part.len()).unwrap_or_else(|| {
            long.resize(part.len(), 0);
            &mut long
        });
        least.copy_from_slice(part);
        self.symmetry.least(least);
        Key::of(least)
    }

    /// Each game, with its list of numbers in a key.
    fn lists(&self, key: &Key) -> impl Iterator<Item = (&Game, Vec<i128>)> {
        self.games.iter().zip(key.games(self.games.len())).map(|(game, packed)| {
            let mut position = Vec::new();
            unpack(packed, &mut position);
            (game, position)
        })
    }

    /// The largest number of a position, and the most parts that it has in one game.
    pub fn measure(&self, key: &Key) -> (u128, usize) {
        self.lists(key).fold((0, 0), |most, (game, position)| {
            (most.0.max(game.largest(&position)), most.1.max(game.shape().parts(&position).count()))
        })
    }

    /// The keys of the parts of a lone game's position.
    pub fn parts(&self, key: &Key) -> Vec<Key> {
        let (game, position) = self.lists(key).next().expect("there is a game");
        game.shape().parts(&position).map(|at| self.key(&[&position[at]])).collect()
    }

    /// The key of a whole position.
    pub fn key(&self, lists: &[&[i128]]) -> Key {
        let mut bytes = Vec::new();
        for (index, (game, list)) in self.games.iter().zip(lists).enumerate() {
            let mut list = list.to_vec();
            game.reduce(&mut list);
            bytes.extend((index > 0).then_some(0));
            list.into_iter().for_each(|coordinate| pack(coordinate, &mut bytes));
        }
        Key::new(&bytes)
    }

    fn options(
        &self,
        key: &Key,
        options: &mut Frontier<Key>,
        (position, option, bytes): &mut Scratch,
    ) -> Result<()> {
        let lists = || key.games(self.games.len());
        let (length, mut start) = (lists().map(|list| list.len() + 1).sum::<usize>() - 1, 0);
        let is_p = |position: &[i128]| self.settled.as_ref()?.is_p(position);
        for (game, list) in self.games.iter().zip(lists()) {
            let (before, after) = (&key.bytes()[..start], &key.bytes()[start + list.len()..length]);
            start += list.len() + 1;
            unpack(list, position);
            // The empty sum stands for any N-position.
            if let Some(is_p) = is_p(position) {
                return if is_p { options.push(Key::new(&[])) } else { Ok(()) };
            }
            let (shape, adds) = (game.shape(), self.adds());
            let wasted = match shape.part.filter(|_| adds) {
                Some(width) => game.metered_options(position, &mut |_, with| match with.len()
                    == width
                {
                    true => options.push(self.of_part(with)),
                    false => options
                        .push_sum(largest_last(with.chunks(width)).map(|part| self.of_part(part))),
                }),
                None => game.metered_options(position, &mut |at, with| {
                    option.clear();
                    // The lists are too short to pay for a call that copies each.
                    let pieces = [&position[..at.start], with, &position[at.end..]];
                    pieces.into_iter().flatten().for_each(|&number| option.push(number));
                    game.reduce(option);
                    if let Score::Remoteness(_) = self.score {
                        refuse_split(game, position, option)?;
                    } else if adds && shape.parts(option).nth(1).is_some() {
                        let parts = shape.parts(option).map(|at| &option[at]);
                        return options.push_sum(largest_last(parts).map(Key::of));
                    } else if is_p(option) == Some(false) {
                        option.clear();
                    }
                    if self.games.len() == 1
                        && let Some(key) = Key::of_bytes(option)
                    {
                        return options.push(key);
                    }
                    bytes.clear();
                    before.iter().for_each(|&byte| bytes.push(byte));
                    option.iter().for_each(|&coordinate| pack(coordinate, bytes));
                    after.iter().for_each(|&byte| bytes.push(byte));
                    options.push(Key::new(bytes))
                }),
            };
            options.waste(wasted?)?;
        }
        Ok(())
    }

    /// How the answer was found.
    pub fn account(&self) -> String {
        let searched = format!(
            "The answer comes from an exact search of {}.",
            counted(self.solved(), "position")
        );
        let partial = self.settled.as_ref().map_or(String::new(), |settled| {
            let last = grouped(settled.last_heap());
            format!(" The misère quotient settles only the sums of heaps up to {last}.")
        });
        if self.score != Score::Grundy(Play::Misere) {
            return searched;
        }
        format!("In misère play no nim-sum decides this position.{partial} {searched}")
    }
}

/// The parts of a sum, with the larger of each two held back.
#[inline]
fn largest_last<'a>(
    mut parts: impl Iterator<Item = &'a [i128]>,
) -> impl Iterator<Item = &'a [i128]> {
    let mut largest = parts.next();
    std::iter::from_fn(move || match (parts.next(), largest?) {
        (Some(part), other) if (part.len(), part) <= (other.len(), other) => Some(part),
        (next, _) => std::mem::replace(&mut largest, next),
    })
}

/// Fails if the move to `option`, which is reduced, leaves more parts than `position` has.
pub fn refuse_split(game: &Game, position: &[i128], option: &[i128]) -> Result<()> {
    if game.shape().parts(option).count() <= game.shape().parts(position).count().max(1) {
        return Ok(());
    }
    Err(Error::input(format!(
        "remoteness is for a game that never splits, but {} has the move {} → {}",
        shortened(&game.name(), 60),
        game.describe(position),
        game.describe(option)
    )))
}

impl Searchable for GameSearch {
    type Position = Key;

    fn expand(&self, key: &Key, options: &mut Frontier<Key>) -> Result<()> {
        // A program's own moves may start another search on this thread.
        let mut scratch = SCRATCH.with_borrow_mut(Vec::pop).unwrap_or_default();
        let first = options.waiting.len();
        let listed = self.options(key, options, &mut scratch);
        if let Score::Blocked(_) = self.score {
            options.keep_distinct(first);
        }
        SCRATCH.with_borrow_mut(|spare| spare.push(scratch));
        listed
    }

    fn describe(&self, key: &Key) -> String {
        listed(self.lists(key).map(|(game, position)| game.describe(&position)), " + ")
    }

    fn loopy(&self) -> &'static str {
        match self.games.iter().any(|game| game.rule().is_some()) {
            true => "if endless play is a draw, add the clause '; loopy'",
            false => "in a loopy game, endless play is a draw",
        }
    }

    fn weight(key: &Key) -> u64 {
        key.weight()
    }

    fn rises(from: &Key, to: &Key) -> bool {
        from.rises_to(to)
    }

    fn foresee(&self, key: &Key, budget: u64) -> Result<()> {
        self.lists(key).try_for_each(|(game, position)| game.foresee_search(&position, budget))
    }
}

impl Strategy for GameSearch {
    fn value(&self, position: &[i128]) -> Result<u128> {
        self.sum_value(&[position])
    }

    fn has_value(&self, position: &[i128], value: u128) -> Result<bool> {
        Ok(self.up_to(&[position], value.try_into().unwrap_or(EXACT))? == value)
    }

    fn has_values(&self) -> bool {
        self.need == Need::Value
    }

    fn is_additive(&self) -> bool {
        self.adds() && self.games[0].shape().part == Some(1)
    }

    fn is_general(&self) -> bool {
        true
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn explain(&self, _position: &[i128], _: Allowance<'_>) -> Result<Vec<String>> {
        Ok(vec![self.account()])
    }
}
