//! `identify`: the games whose Grundy values start in a given way.

use std::fmt;

use grundy_core::sequence::Play;
use grundy_core::text::{counted, grouped, integer};
use grundy_core::{HeapGame, oracle};
use grundy_heaps::analysis::Analyst;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::candidates::{self, Candidate};
use crate::{Control, Error, Result, threads};

const MAX_VALUES: usize = 10_000;
/// Nearly every game fails within a few heaps, so the first are checked one by one by the oracle.
const SCREENED_HEAPS: usize = 32;
/// The matches that are printed for people.
const SHOWN: usize = 12;

/// A request for [`identify`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct IdentifyRequest {
    /// The Grundy values of consecutive heaps, from heap 0 or from heap 1.
    pub values: Vec<u64>,
}

impl IdentifyRequest {
    /// Asks for the games that start with `values`.
    pub fn new(values: impl Into<Vec<u64>>) -> Self {
        Self { values: values.into() }
    }

    /// Reads values as people paste them: `0 1 2`, `0, 1, 2, ...`, `[0,1,2]`, `0 * *2` or `012`.
    pub fn parse(typed: &str) -> Result<Self> {
        let text = typed.replace("...", " ");
        let words = text.split(|c: char| c.is_whitespace() || ",;…()[]{}".contains(c));
        let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        if let Some(last) = words.last_mut() {
            *last = last.strip_suffix('.').unwrap_or(last);
        }
        // No game starts with a value of two digits, so such a word is a row of one-digit values.
        if words.len() == 1 && words[0].bytes().all(|byte| byte.is_ascii_digit()) {
            words = words[0].matches(|_| true).collect();
        }
        let value = |word: &str| {
            let number = if word == "*" { Ok(1) } else { integer(word.trim_start_matches('*')) };
            number.ok().and_then(|number| u64::try_from(number).ok()).ok_or_else(|| {
                let start = word.as_ptr().addr() - text.as_ptr().addr();
                Error::input("a Grundy value is a whole number from 0 to 2^64 - 1")
                    .at(&text, start..start + word.len())
            })
        };
        words.into_iter().map(value).collect::<Result<Vec<u64>>>().map(Self::new)
    }
}

/// The games that [`identify`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IdentifyAnswer {
    /// Named games first, then the simplest.
    pub matches: Vec<IdentifyMatch>,
}

/// A game whose values start as asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IdentifyMatch {
    /// The game, in its canonical notation.
    pub game: String,
    /// The heap that has the first value: 0 or 1.
    pub first_heap: u64,
    /// Its name, if it has one.
    pub name: Option<String>,
}

/// Finds the games whose Grundy values start as given, among the named games, small subtraction
/// and all-but sets, and codes of up to three digits.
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
    let values = &request.values[..];
    if values.is_empty() {
        return Err(Error::input(
            "there are no values to identify; give some, such as 0 1 2 3 1 4",
        ));
    }
    if values.len() > MAX_VALUES {
        let (most, given) = (grouped(MAX_VALUES), grouped(values.len()));
        return Err(Error::limit(format!("identify takes at most {most} values, not {given}")));
    }
    // Heap 0 has no move, so its value is 0 in every game.
    let readings = [values.to_vec(), [&[0], values].concat()];
    threads::on_pool(control, || {
        let candidates = candidates::all()?;
        control.begin(candidates.len() as u64, "games");
        let quiet = control.quiet();
        let matches_of = |Candidate { game, name, reach }: &Candidate| {
            let mut matches = Vec::new();
            for (first_heap, values) in (0..).zip(&readings) {
                if *reach < values.len() as u64 && starts_with(game, values, &quiet)? {
                    let name = name.map(str::to_owned);
                    matches.push(IdentifyMatch { game: game.to_string(), first_heap, name });
                }
            }
            control.advance(1);
            Ok(matches)
        };
        let matches = candidates.par_iter().map(matches_of).collect::<Result<Vec<_>>>()?;
        Ok(IdentifyAnswer { matches: matches.concat() })
    })
}

fn starts_with(game: &HeapGame, values: &[u64], control: &Control) -> Result<bool> {
    control.check()?;
    let mut checked = values.len().min(SCREENED_HEAPS);
    let game = &game.clone().into();
    for heap in 0..checked {
        if oracle::next_value(game, Play::Normal, &values[..heap])? != Some(values[heap]) {
            return Ok(false);
        }
    }
    while checked < values.len() {
        checked = values.len().min(4 * checked);
        let sequence =
            Analyst::new(Play::Normal, None, control)?.sequence(game, checked as u64 - 1)?;
        if !(0..).zip(&values[..checked]).all(|(heap, &value)| sequence.get(heap) == Some(value)) {
            return Ok(false);
        }
    }
    Ok(true)
}

impl fmt::Display for IdentifyAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.matches.is_empty() {
            return write!(f, "No game starts so, among {}.", candidates::scope());
        }
        let label = |found: &IdentifyMatch| match &found.name {
            Some(name) if *name != found.game => format!("{} ({name})", found.game),
            _ => found.game.clone(),
        };
        let shown = &self.matches[..self.matches.len().min(SHOWN)];
        let width = shown.iter().map(|found| label(found).len()).max().unwrap_or(0);
        let lines: Vec<String> = shown
            .iter()
            .map(|found| format!("{:width$}  from heap {}", label(found), found.first_heap))
            .collect();
        f.write_str(&lines.join("\n"))?;
        match self.matches.len() - shown.len() {
            0 => Ok(()),
            more => {
                let more = counted(more as u64, "more game");
                write!(f, "\n… and {more}; further values will tell them apart")
            }
        }
    }
}
