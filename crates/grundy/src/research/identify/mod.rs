//! `identify`: the games whose Grundy values or P-positions start in a given way.

mod candidates;
mod target;

use std::fmt;
use std::path::PathBuf;

use grundy_core::argument;
use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::notation::values::{Allowed, terms};
use grundy_core::text::{counted, grouped};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::names_a_file;
use crate::{Control, Result, threads};
use candidates::Candidate;
use target::{Agreement, Target};

const VALUES: Allowed = Allowed {
    range: 0..=u64::MAX as i128,
    refusal: "a Grundy value is a whole number from 0 to 2^64 - 1",
};
/// Misère play of a game that splits heaps takes a search. Every such game is followed this far,
const SEARCHED_HEAPS: usize = 22;
/// and the simplest so many that still agree are followed this far.
const SEARCHED_FURTHER: usize = 24;
const FURTHER_HEAPS: usize = 36;
/// The matches that are printed for people.
const SHOWN: usize = 12;

/// A request for [`identify`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct IdentifyRequest {
    /// The Grundy values of consecutive heaps, from one of the heaps 0 to 4.
    pub values: Vec<u64>,
    /// One more heap that the values may start from.
    pub first_heap: Option<u64>,
    /// A table or a list to read in place of `values`; `-` is standard input.
    pub file: Option<PathBuf>,
    /// Whether the numbers are the P-positions among single heaps, and not values.
    pub p_positions: bool,
    /// Whether the player who moves last loses.
    pub misere: bool,
}

impl IdentifyRequest {
    /// Asks for the games that start with `values`.
    pub fn new(values: impl Into<Vec<u64>>) -> Self {
        Self { values: values.into(), ..Self::default() }
    }

    /// Asks for the games that start with the values in a file.
    pub fn of_file(file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..Self::default() }
    }

    /// Reads values as people paste them: `0 1 2`, `0, 1, 2, ...`, `[0,1,2]`, `0 * *2`, `01A2` with
    /// letters from 10 on, `0(12)` with its period in brackets, or lines of an index and a value.
    pub fn parse(typed: &str) -> Result<Self> {
        let terms = terms(typed, &VALUES)?;
        let values: Vec<u64> = terms.values.into_iter().map(|value| value as u64).collect();
        let first_heap = terms.first.and_then(|first| first.try_into().ok());
        Ok(Self { first_heap, ..Self::new(values) })
    }

    /// Reads a front end's argument, which is values or the name of a file.
    #[doc(hidden)]
    pub fn typed(text: &str, p_positions: bool, misere: bool) -> Result<Self> {
        let request = match text.trim().trim_start_matches('*').parse() {
            _ if names_a_file(text) => Self::of_file(text),
            // A heap is no row of digits.
            Ok(heap) if p_positions => Self::new([heap]),
            _ => Self::parse(text)?,
        };
        Ok(Self { p_positions, misere, ..request })
    }
}

/// The games that [`identify`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IdentifyAnswer {
    /// Named games first, then the simplest; those that need a larger shift come after all others.
    pub matches: Vec<IdentifyMatch>,
    #[serde(skip)]
    p_positions: bool,
    #[serde(skip)]
    misere: bool,
    /// Whether the values rise as P-positions would.
    #[serde(skip)]
    may_be_p_positions: bool,
}

/// A game whose values start as asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IdentifyMatch {
    /// The game, in its canonical notation.
    pub game: String,
    /// The heap that has the first value, or what must be added to each of the P-positions.
    pub first_heap: u64,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// How many heaps were compared, if all would have cost too much.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compared: Option<u64>,
}

/// Finds the games whose Grundy values start as given, among the named games and rules, small
/// subtraction and all-but sets, and codes of up to three digits.
///
/// A game is left out if it differs from a simpler match only in moves too large for these heaps.
///
/// ```
/// use grundy::{Control, IdentifyRequest, identify};
///
/// let request = IdentifyRequest::new([0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]);
/// assert_eq!(identify(&request, &Control::new())?.matches[0].game, "0.77");
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn identify(request: &IdentifyRequest, control: &Control) -> Result<IdentifyAnswer> {
    threads::on_pool(control, || {
        let target = Target::new(request, control)?;
        let candidates = candidates::all()?;
        control.begin(candidates.len() as u64, "games");
        let quiet = control.quiet();
        let compare = |candidate| {
            control.advance(1);
            let agreement = target.compare(candidate, SEARCHED_HEAPS, &quiet);
            agreement.map(|found| Some((candidate, found?))).transpose()
        };
        let mut agreeing: Vec<(&Candidate, Agreement)> =
            candidates.par_iter().filter_map(compare).collect::<Result<_>>()?;

        let cut_short = agreeing.iter_mut().filter(|(_, found)| found.is_cut_search);
        let further: Vec<_> = cut_short.take(SEARCHED_FURTHER).collect();
        further.into_par_iter().try_for_each(|(candidate, found)| {
            *found = target.compare(candidate, FURTHER_HEAPS, &quiet)?.unwrap_or_default();
            Ok::<_, crate::Error>(())
        })?;

        let mut matches = Vec::new();
        for (Candidate { game, name, .. }, Agreement { shifts, heaps, .. }) in agreeing {
            // A periodic sequence also starts again later, which says nothing new.
            let news = shifts.iter().enumerate().filter(|&(i, &shift)| i == 0 || shift == 1);
            matches.extend(news.map(|(_, &shift)| IdentifyMatch {
                game: game.to_string(),
                first_heap: shift as u64,
                name: name.map(str::to_owned),
                compared: target.compared(shift, heaps),
            }));
        }
        matches.sort_by_key(|found| target.is_unusual(found.first_heap));
        let Target { p_positions, may_be_p_positions, .. } = target;
        Ok(IdentifyAnswer { matches, p_positions, misere: target.is_misere(), may_be_p_positions })
    })
}

impl IdentifyAnswer {
    /// The answer in words, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn text(&self, spelling: Spelling) -> String {
        let shown = &self.matches[..self.matches.len().min(SHOWN)];
        let label = |found: &IdentifyMatch| match &found.name {
            Some(name) if *name != found.game => format!("{} ({name})", found.game),
            _ => found.game.clone(),
        };
        let width = shown.iter().map(|found| label(found).len()).max().unwrap_or(0);
        let line = |found: &IdentifyMatch| {
            let place = match (self.p_positions, found.first_heap) {
                (true, 0) => "at these heaps".to_owned(),
                (true, shift) => format!("at these heaps plus {shift}"),
                (false, heap) => format!("from heap {}", grouped(heap)),
            };
            let part = |heaps| format!(", compared on the first {} only", counted(heaps, "heap"));
            format!(
                "{:width$}  {place}{}",
                label(found),
                found.compared.map(part).unwrap_or_default()
            )
        };
        let mut lines: Vec<String> = shown.iter().map(line).collect();
        if self.matches.is_empty() {
            let play = if self.misere { " in misère play" } else { "" };
            lines.push(format!("No game starts so{play}, among {}.", candidates::scope()));
        }
        if let more @ 1.. = self.matches.len() - shown.len() {
            let more = counted(more as u64, "more game");
            lines.push(format!("… and {more}; further values will tell them apart"));
        }
        if self.may_be_p_positions {
            let flag = argument("p_positions");
            lines
                .push(format!("The numbers were read as Grundy values; {flag} reads P-positions."));
        }
        spelled(&lines.join("\n"), spelling)
    }
}

impl fmt::Display for IdentifyAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(field))
    }
}
