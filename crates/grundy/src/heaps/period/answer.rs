//! What `period` finds, in words and as a row.

use std::fmt;

use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::line::title;
use grundy_core::period::{Theorem, Verdict};
use grundy_core::sequence::Play;
use grundy_core::table::Field;
use grundy_core::text::{counted, grouped};
use grundy_core::{Game, argument};
use grundy_sequencer::{Analyst, Learnt};
use grundy_sweep::Of;
use serde::Serialize;

use crate::Status;

/// A game's period: G(n + `period`) = G(n) + `saltus` for all n ≥ `preperiod`.
///
/// The figures from `max_grundy` on are over the first `heaps` heaps, and are `None` for outcomes.
/// They are `None` too if a proved period shows that they grow without end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PeriodAnswer {
    /// The game in canonical form; empty for a bare sequence.
    pub game: String,
    /// The line of positions, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Whether the period is proved, conjectured, or not found.
    pub status: Status,
    /// The first heap of the periodic part.
    pub preperiod: Option<u64>,
    /// The least period.
    pub period: Option<u64>,
    /// What the values gain in a period.
    pub saltus: Option<u64>,
    /// The theorem that proves the period.
    pub theorem: Option<&'static str>,
    /// The length of the shortest proof or, without a proof, the limit.
    pub heaps: u64,
    /// Which sequence the answer is about.
    pub of: Of,
    /// Whether it is about misère play.
    pub misere: bool,
    /// The largest value.
    pub max_grundy: Option<u64>,
    /// The first heap that has it.
    pub max_grundy_heap: Option<u64>,
    /// The mask that parts rare values from common ones, if the game has a sparse space.
    pub rare_mask: Option<u64>,
    /// Whether that mask includes the heap's parity.
    pub rare_parity: Option<bool>,
    /// How many heaps have a rare value.
    pub rare_heaps: Option<u64>,
    /// The last of them.
    pub last_rare_heap: Option<u64>,
    #[serde(skip)]
    proof: Option<Theorem>,
    /// Whether a bare sequence rises as P-positions would.
    #[serde(skip)]
    pub(super) may_be_p_positions: bool,
    /// The game's name in words.
    #[serde(skip)]
    given_name: Option<String>,
}

/// The columns of the one-row table: the answer's JSON keys.
pub fn fields(has_line: bool) -> Vec<Field> {
    let names = "game status preperiod period saltus theorem heaps of misere max_grundy \
                 max_grundy_heap rare_mask rare_parity rare_heaps last_rare_heap";
    let is_text = |name: &str| matches!(name, "game" | "at" | "status" | "theorem" | "of");
    let column = |name| if is_text(name) { Field::text(name) } else { Field::int(name) };
    names.split_whitespace().chain(has_line.then_some("at")).map(column).collect()
}

impl PeriodAnswer {
    pub(super) fn new(game: &Game, analyst: &Analyst, learnt: Learnt) -> Self {
        let of_values = Self::of_sequence(analyst.limit_for(game), learnt);
        let misere = analyst.play == Play::Misere;
        Self {
            game: game.to_string(),
            at: game.line().map(|line| line.at.to_string()),
            misere,
            given_name: game.given_name().map(str::to_owned),
            ..of_values
        }
    }

    /// For a search that may read `limit` heaps.
    pub(super) fn of_sequence(limit: u64, learnt: Learnt) -> Self {
        let Learnt { verdict, of_outcomes, statistics } = learnt;
        let (proof, heaps) = match verdict {
            Verdict::Proved { theorem, heaps, .. } => (Some(theorem), heaps),
            _ => (None, limit),
        };
        let figures = statistics.unwrap_or_default();
        Self {
            game: String::new(),
            at: None,
            status: verdict.status(),
            preperiod: verdict.period().map(|p| p.preperiod),
            period: verdict.period().map(|p| p.period),
            saltus: verdict.period().map(|p| p.saltus),
            theorem: proof.map(Theorem::name),
            heaps,
            of: if of_outcomes { Of::Outcome } else { Of::Grundy },
            misere: false,
            max_grundy: figures.max_grundy,
            max_grundy_heap: figures.max_grundy_heap,
            rare_mask: figures.rare_mask,
            rare_parity: figures.rare_parity,
            rare_heaps: figures.rare_heaps,
            last_rare_heap: figures.last_rare_heap,
            proof,
            may_be_p_positions: false,
            given_name: None,
        }
    }

    /// The answer in words, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn text(&self, spelling: Spelling) -> String {
        spelled(&fmt::from_fn(|f| self.write(f)).to_string(), spelling)
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let misere = if self.misere { ", misère" } else { "" };
        let of = if self.of == Of::Outcome { "outcome " } else { "" };
        let range = format!("heaps 0 to {}", grouped(self.heaps - 1));
        if !self.game.is_empty() {
            write!(
                f,
                "{}{misere}: ",
                title(self.given_name.as_ref().unwrap_or(&self.game), 72, self.at.as_deref())
            )?;
        }
        match (self.preperiod, self.period) {
            (Some(preperiod), Some(period)) => {
                let guess = if self.status == Status::Proved { "" } else { "conjectured " };
                write!(f, "{guess}{of}period {}", grouped(period))?;
                if let Some(saltus @ 1..) = self.saltus {
                    write!(f, ", saltus {}", grouped(saltus))?;
                }
                writeln!(f, ", preperiod {}", grouped(preperiod))?;
            }
            _ => writeln!(f, "open")?,
        }
        if self.game.is_empty() {
            return write_basis(self, f);
        }
        let raise =
            format!("{} raises the limit of {}", argument("limit"), counted(self.heaps, "heap"));
        match self.proof {
            Some(Theorem::ClosedForm) => write!(f, "proved by its closed form")?,
            Some(theorem) => write!(f, "proved by {}, on {range}", theorem.title())?,
            None if self.period.is_some() => {
                write!(f, "not proved: a pattern in {range}, which may break; {raise}")?;
            }
            None => write!(f, "no {of}period is proved within {range}; {raise}")?,
        }
        if let (Some(value), Some(heap)) = (self.max_grundy, self.max_grundy_heap)
            && self.saltus.unwrap_or(0) == 0
        {
            let so_far = if self.status == Status::Proved { "" } else { " so far" };
            write!(
                f,
                "\nlargest value{so_far} {}, first at heap {}",
                grouped(value),
                grouped(heap)
            )?;
        }
        if let Some(mask) = self.rare_mask {
            let parity = if self.rare_parity == Some(true) { " and the heap's parity" } else { "" };
            let heaps = match self.rare_heaps {
                Some(count) => format!("{} in {range}", counted(count, "rare heap")),
                None => "rare heaps in every period".to_owned(),
            };
            write!(f, "\n{heaps} under the mask {mask:#b}{parity}")?;
            if let Some(last) = self.last_rare_heap {
                write!(f, ", the last at {}", grouped(last))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for PeriodAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(field))
    }
}

/// What follows the period of a bare sequence, in words.
fn write_basis(answer: &PeriodAnswer, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match answer.period {
        Some(_) => write!(
            f,
            "not proved: a pattern in {}, which may break",
            counted(answer.heaps, "value")
        ),
        None => write!(
            f,
            "no pattern fills the later half of the {} and comes three times; it takes {} or more",
            counted(answer.heaps, "value"),
            grouped(grundy_heaps::FEWEST_VALUES)
        ),
    }?;
    match answer.may_be_p_positions {
        true => write!(f, "\nIf the terms are P-positions, {} says so.", argument("p_positions")),
        false => Ok(()),
    }
}
