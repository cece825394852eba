//! What `values` is asked, and what it reports.

use std::fmt;
use std::ops::RangeInclusive;

use grundy_core::line::title;
use grundy_core::period::Verdict;
use grundy_core::text::grouped;
use grundy_core::{Game, argument, setting};
use grundy_sequencer::Learnt;
use grundy_sweep::Of;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::job::{FamilyJob, verdict};
use crate::own::OwnGames;
use crate::request::{family_request, stored};
use crate::{Error, Family, Result, Status};

/// What [`values`](crate::values) gives of each heap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Quantity {
    /// The Grundy value.
    #[default]
    Grundy,
    /// How many moves are left if the winner hurries and the loser delays, in a game that never
    /// splits.
    Remoteness,
}

impl Quantity {
    /// The word on the command line, which is also the column's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Grundy => "grundy",
            Self::Remoteness => "remoteness",
        }
    }
}

family_request! {
    /// The arguments of [`values`](crate::values).
    pub struct ValuesRequest {
        /// A heap game or a family; empty with `games`.
        pub game: String,
        /// The first heap. A far one is reached through the period.
        pub from: u64,
        /// The last heap.
        pub to: u64,
        /// Only the heaps of value 0.
        pub p_positions: bool,
        /// How many heaps have each value, in the columns `grundy` and `count`, for one game.
        pub histogram: bool,
        /// Adds each heap's misère `genus`, such as `4^146`, and whether it is `tame` (1 or 0).
        pub genus: bool,
        /// What the second column holds.
        pub of: Quantity,
    }
    list: games, check; calls: also; line: at;
}

impl ValuesRequest {
    /// As [`ValuesRequest::new`], for a game that need have no notation.
    pub fn for_game(game: &crate::Game, to: u64) -> Self {
        Self { own: Some(OwnGames::one(game.0.clone())), ..Self::new(game.to_string(), to) }
    }

    /// As [`ValuesRequest::new`], for a family that need have no notation.
    pub fn for_family(family: &Family, to: u64) -> Self {
        Self::new(&family.name, to).with_options(family.options())
    }

    /// The heaps 0 to `to` of a game or family.
    pub fn new(game: impl Into<String>, to: u64) -> Self {
        Self { game: game.into(), to, ..Self::default() }
    }

    pub(super) fn stored(&self) -> Map<String, Value> {
        let keys = "game let where games at? from to misere p_positions histogram genus? limit of? \
                    check? shard?";
        stored(self, keys)
    }

    pub(super) fn heaps(&self) -> Result<RangeInclusive<u64>> {
        let Self { from, to, .. } = *self;
        if from > to {
            return Err(Error::input(format!(
                "the range is reversed: {} is past {}",
                setting("from", from),
                setting("to", to)
            )));
        }
        if to > i64::MAX as u64 {
            return Err(Error::limit(format!(
                "{} is too large: a table's heaps are below 2^63",
                argument("to")
            )));
        }
        Ok(from..=to)
    }
}

/// What [`values`](crate::values) learnt on the way. For a family, a check or remoteness, it has no period.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ValuesSummary {
    /// The game in canonical form, or the family as it was given.
    pub game: String,
    /// The line of positions, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// How sure the period is, if one showed in the heaps that were computed.
    pub status: Option<Status>,
    /// Which sequence that period belongs to.
    pub of: Option<Of>,
    /// The first heap of the periodic part.
    pub preperiod: Option<u64>,
    /// The least period.
    pub period: Option<u64>,
    /// What the values gain in a period.
    pub saltus: Option<u64>,
    /// The mask that parts rare values from common ones, if the game has a sparse space.
    pub rare_mask: Option<u64>,
    /// Whether that mask includes the heap's parity.
    pub rare_parity: Option<bool>,
    /// How many heaps refute the check, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexamples: Option<u64>,
    /// The game's name in words.
    #[serde(skip)]
    given_name: Option<String>,
}

impl ValuesSummary {
    /// That of a job which learns no period.
    pub(super) fn of_job(job: &FamilyJob, counterexamples: Option<u64>) -> Self {
        let at = job.family.at().map(ToString::to_string);
        Self { game: job.typed(), at, counterexamples, ..Self::default() }
    }

    pub(super) fn new(game: &Game, learnt: Learnt) -> Self {
        let Learnt { verdict, of_outcomes, statistics } = learnt;
        let (period, known) = (verdict.period(), verdict != Verdict::Open);
        let figures = statistics.unwrap_or_default();
        Self {
            game: game.to_string(),
            at: game.line().map(|line| line.at.to_string()),
            status: known.then(|| verdict.status()),
            of: known.then_some(if of_outcomes { Of::Outcome } else { Of::Grundy }),
            preperiod: period.map(|p| p.preperiod),
            period: period.map(|p| p.period),
            saltus: period.map(|p| p.saltus),
            rare_mask: figures.rare_mask,
            rare_parity: figures.rare_parity,
            counterexamples: None,
            given_name: game.given_name().map(str::to_owned),
        }
    }
}

impl fmt::Display for ValuesSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(count) = self.counterexamples {
            return f.write_str(&verdict(count, None));
        }
        let (Some(status), Some(preperiod), Some(period)) =
            (self.status, self.preperiod, self.period)
        else {
            return Ok(());
        };
        let of = if self.of == Some(Of::Outcome) { "outcome " } else { "" };
        let name = self.given_name.as_ref().unwrap_or(&self.game);
        write!(f, "{}: {of}period {}", title(name, 60, self.at.as_deref()), grouped(period))?;
        if let Some(saltus @ 1..) = self.saltus {
            write!(f, " with saltus {}", grouped(saltus))?;
        }
        write!(f, " from heap {} ({})", grouped(preperiod), status.name())
    }
}
