//! A game as a typed value, with its values and periods.

use std::fmt;
use std::str::FromStr;

use grundy_core::sequence::Play;
use grundy_positions::on_heaps::on_heaps;
use grundy_sequencer::Analyst;

use crate::list::TYPED;
use crate::threads::on_pool;
use crate::{Control, Error, Period, Result, Ruleset, Verdict};

/// An impartial game. It is cheap to clone, displays as its name, and parses from any notation.
///
/// ```
/// use grundy::{Game, Moves, Ruleset};
///
/// /// Take at most half of a heap.
/// struct Half;
///
/// impl Ruleset for Half {
///     fn name(&self) -> String {
///         "half".into()
///     }
///
///     fn moves(&self, heap: &[i128], moves: &mut Moves) -> grundy::Result<()> {
///         (1..=heap[0] / 2).try_for_each(|take| moves.to(&[heap[0] - take]))
///     }
/// }
///
/// assert!(Game::new(Half).values(7)?.iter().eq([0, 0, 1, 0, 2, 1, 3, 0]));
/// assert_eq!("kayles".parse::<Game>()?.values(100)?.get(27), Some(8));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game(#[doc(hidden)] pub grundy_core::Game);

/// How a [`Game`] is played and computed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Whether the player who moves last loses.
    pub misere: bool,
    /// The most heaps that a search for a period reads, if not the game's default.
    pub limit: Option<u64>,
    /// The threads, and a handle to cancel and watch the work.
    pub control: Control,
}

impl Game {
    /// A game of your own.
    pub fn new(rules: impl Ruleset + 'static) -> Self {
        Self(grundy_core::Game::new(rules))
    }

    /// Take one of these numbers from a heap.
    pub fn subtraction(moves: impl IntoIterator<Item = u32>) -> Result<Self> {
        Self::of_set("sub", moves)
    }

    /// Take any number but these from a heap.
    pub fn all_but(barred: impl IntoIterator<Item = u32>) -> Result<Self> {
        Self::of_set("allbut", barred)
    }

    /// The octal or hexadecimal code with these digits. The first stands before the point, so
    /// Kayles is `[0, 7, 7]`.
    pub fn code(digits: impl IntoIterator<Item = u8>) -> Result<Self> {
        let mut text = String::new();
        for digit in digits {
            let refusal = || Error::input(format!("a code's digits are 0 to 15, not {digit}"));
            text.push(char::from_digit(digit.into(), 16).ok_or_else(refusal)?);
        }
        let (first, rest) = text.split_at_checked(1).unwrap_or(("0", ""));
        format!("{first}.{rest}0").parse()
    }

    /// The notation checks a set, so that its limits and messages stand in one place.
    fn of_set(kind: &str, numbers: impl IntoIterator<Item = u32>) -> Result<Self> {
        format!("{kind}:{{{}}}", grundy_core::words::listed(numbers, ", ")).parse()
    }

    /// The least period of the Grundy values in normal play.
    pub fn period(&self) -> Result<Verdict> {
        self.period_with(&Settings::default())
    }

    /// The least period of the Grundy values.
    pub fn period_with(&self, settings: &Settings) -> Result<Verdict> {
        self.analyse(settings, |analyst, game| Ok(analyst.grundy(game, None)?.verdict))
    }

    /// The least period of the outcomes of single heaps.
    pub fn outcome_period_with(&self, settings: &Settings) -> Result<Verdict> {
        self.analyse(settings, |analyst, game| match analyst.outcomes_by_quotient(game)? {
            Some(outcomes) => Ok(outcomes.verdict),
            None => analyst.outcomes(game, None, None),
        })
    }

    /// The Grundy values of the heaps 0 to `to` in normal play.
    pub fn values(&self, to: u64) -> Result<Sequence> {
        self.values_with(to, &Settings::default())
    }

    /// The Grundy values of the heaps 0 to `to`. Past the limit they need a proved period.
    pub fn values_with(&self, to: u64, settings: &Settings) -> Result<Sequence> {
        let known = self.analyse(settings, |analyst, game| analyst.values(game, to, to))?;
        Ok(Sequence { known, to })
    }

    fn analyse<T: Send>(
        &self,
        Settings { misere, limit, control }: &Settings,
        job: impl FnOnce(Analyst<'_>, &grundy_core::Game) -> Result<T> + Send,
    ) -> Result<T> {
        let game = on_heaps(self.0.clone())?;
        on_pool(control, || job(Analyst::new(Play::new(*misere), *limit, control)?, &game))
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(notation: &str) -> Result<Self> {
        TYPED.game(notation).map(Self)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The Grundy values of single heaps, from 0.
#[derive(Clone, Debug)]
pub struct Sequence {
    known: grundy_core::sequence::Sequence,
    to: u64,
}

impl Sequence {
    /// The value of a heap that was asked for or, with a proved period, of any heap whose value
    /// fits in 64 bits.
    pub fn get(&self, heap: u64) -> Option<u64> {
        self.known.get(heap).filter(|_| heap <= self.to || self.known.period.is_some())
    }

    /// The values that were asked for, in order.
    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        (0..=self.to).map_while(|heap| self.known.get(heap))
    }

    /// The period, if one was proved on the way. It is never a conjecture.
    pub fn period(&self) -> Option<Period> {
        self.known.period
    }
}
