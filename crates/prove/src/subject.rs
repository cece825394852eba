//! The positions that a theorem is about.

use grundy_core::game::{Manner, Order};
use grundy_core::sequence::Play;
use grundy_core::text::counted;
use grundy_core::{Error, Game, Result, argument};
use grundy_rules::{MAX_COORDINATES, Rule};

use crate::automaton::Track;
use crate::stop::{Step, open};
use crate::tracks::coordinates;

/// All positions of a game that have so many numbers, in every order.
#[derive(Clone)]
pub struct Subject {
    pub game: Game,
    pub heaps: usize,
    pub play: Play,
}

impl Subject {
    /// A game on heaps has one, unless `heaps` says otherwise.
    pub fn new(game: &Game, heaps: Option<u64>, play: Play) -> Result<Self> {
        let (shape, name) = (game.shape(), game.short_name());
        let heaps = heaps.map(|heaps| usize::try_from(heaps).unwrap_or(usize::MAX));
        let Some(heaps) = heaps.or(shape.coordinates).or(shape.part) else {
            let flag = argument("heaps");
            return Err(Error::input(format!(
                "{name} has any number of heaps; give one with {flag}"
            )));
        };
        if let Some(own) = shape.coordinates.filter(|&own| own != heaps) {
            let own = counted(own, "number");
            return Err(Error::input(format!("a position of {name} has {own}, not {heaps}")));
        } else if heaps == 0 {
            return Err(Error::input("a theorem needs at least one heap"));
        } else if heaps > MAX_COORDINATES {
            return Err(Error::limit(format!(
                "a theorem is about at most {MAX_COORDINATES} heaps"
            )));
        }
        game.refuse_blocking(play, heaps / shape.part.unwrap_or(heaps))?;
        Ok(Self { game: game.clone(), heaps, play })
    }

    /// The same for one independent part.
    pub fn part(&self) -> Self {
        Self { heaps: self.game.shape().part.unwrap_or(self.heaps), ..self.clone() }
    }

    /// The tracks of each independent part.
    pub(crate) fn parts(&self) -> Vec<Vec<Track>> {
        coordinates(self.heaps, 0).chunks(self.part().heaps).map(Vec::from).collect()
    }

    pub fn is_one_part(&self) -> bool {
        self.part().heaps == self.heaps
    }

    /// What a formula calls the numbers.
    pub fn names(&self) -> Vec<String> {
        let own = self.game.coordinate_names();
        let is_free = !own.iter().any(|name| name == "grundy" || name == "is_p");
        match (self.heaps, self.game.shape().coordinates) {
            (heaps, _) if own.len() == heaps && is_free => own.to_vec(),
            (1, _) => vec!["n".into()],
            (2, Some(_)) => vec!["x".into(), "y".into()],
            (heaps, _) => (1..=heaps).map(|place| format!("h{place}")).collect(),
        }
    }

    /// The game's moves as a typed rule, as it is written.
    pub fn typed(&self) -> Step<Rule> {
        match self.game.rule_text() {
            Some(text) => Ok(Rule::parse(&text, &[])?),
            None => {
                open(format!("{} is no rule on whole numbers from 0 on", self.game.short_name()))
            }
        }
    }

    /// The moves of one part, without lists. A proof shows that play ends, so it is not loopy.
    pub fn rule(&self) -> Step<Rule> {
        let mut rule = self.typed()?;
        if rule.manner == Manner::Loopy {
            rule.manner = Manner::Plain;
        }
        match rule.lowered(self.part().heaps).filter(|_| rule.has_lists()) {
            Some(lowered) => Ok(lowered),
            None if rule.is_list => open(format!(
                "the rule cannot be written out on {}, as when a move changes a list's length",
                counted(self.heaps, "number")
            )),
            None => Ok(rule),
        }
    }

    /// Whether these numbers are a position, in some order if order does not matter.
    pub fn has(&self, numbers: &[i128]) -> bool {
        let shape = self.game.shape();
        numbers.iter().all(|&number| number >= shape.least.max(0))
            && match shape.order {
                Order::Multiset | Order::Tuple => true,
                Order::Set | Order::Partition => shape.check(numbers).is_ok(),
            }
    }

    /// Those with numbers below `side`, in lexicographic order.
    pub fn each_in_cube(&self, side: i128, mut visit: impl FnMut(&[i128]) -> Step<()>) -> Step<()> {
        let visit = |numbers: &[i128]| if self.has(numbers) { visit(numbers) } else { Ok(()) };
        each_tuple(self.heaps, side, visit)
    }
}

/// Whether there are at `most` so many lists of `width` numbers below `side`.
pub fn fits(side: i128, width: usize, most: u128) -> bool {
    (side as u128).checked_pow(width as u32).is_some_and(|cells| cells <= most)
}

/// Visits the lists of `width` numbers below `side`, in lexicographic order.
pub fn each_tuple(
    width: usize,
    side: i128,
    mut visit: impl FnMut(&[i128]) -> Step<()>,
) -> Step<()> {
    let mut numbers = vec![0; width];
    loop {
        visit(&numbers)?;
        let Some(last) = numbers.iter().rposition(|&number| number + 1 < side) else {
            return Ok(());
        };
        numbers[last] += 1;
        numbers[last + 1..].fill(0);
    }
}
