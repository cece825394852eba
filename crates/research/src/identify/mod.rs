//! `identify`: the games whose Grundy values or P-positions start in a given way.

mod candidates;
mod request;
mod shared;
mod subtraction;
mod target;

use std::fmt;

use candidates::Candidate;
use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::sequence::Play;
use grundy_core::text::{counted, grouped, shortened};
use grundy_core::{Control, Game, HeapGame, Result, argument};
use rayon::prelude::*;
pub use request::IdentifyRequest;
use serde::Serialize;
use target::{Agreement, Clue};

use crate::given::Opener;

/// Misère play of a game that splits heaps takes a search. Every such game is followed this far,
const SEARCHED_HEAPS: usize = 22;
/// and the simplest so many that still agree are followed this far.
const SEARCHED_FURTHER: usize = 24;
const FURTHER_HEAPS: usize = 36;
/// The matches that are printed for people.
const SHOWN: usize = 12;
/// The characters that are printed of an inferred set.
const LONGEST_NAME: usize = 100;

/// The games that `identify` found.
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
    /// For a subtraction set that was inferred from the values, whether it is certain that no set
    /// of fewer moves fits them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub smallest: Option<bool>,
}

/// `named` has the games and rules that have a name, and they come first.
pub fn identify(
    request: &IdentifyRequest,
    named: Vec<(&'static str, Game)>,
    open: Opener,
    control: &Control,
) -> Result<IdentifyAnswer> {
    let target = Clue::new(request, open, control)?;
    let candidates = candidates::all(named, target.beyond(), &mut target.screen())?;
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
        Ok::<_, grundy_core::Error>(())
    })?;

    let inferred = inferred(&target, &agreeing, &quiet)?;
    let mut matches = Vec::new();
    for (candidate, Agreement { shifts, heaps, .. }) in agreeing {
        // A periodic sequence also starts again later, which says nothing new.
        let news = shifts.iter().enumerate().filter(|&(i, &shift)| i == 0 || shift == 1);
        matches.extend(news.map(|(_, &shift)| matched(&target, candidate, shift, heaps)));
    }
    matches.extend(inferred);
    matches.sort_by_key(|found| target.is_unusual(found.first_heap));
    let Clue { p_positions, may_be_p_positions, .. } = target;
    Ok(IdentifyAnswer {
        matches,
        p_positions,
        misere: target.play == Play::Misere,
        may_be_p_positions,
    })
}

/// The smallest subtraction set that fits, unless one as small is among the `agreeing` games.
fn inferred(
    target: &Clue,
    agreeing: &[(&Candidate, Agreement)],
    control: &Control,
) -> Result<Option<IdentifyMatch>> {
    let Some((shift, set)) = target.inferred() else { return Ok(None) };
    let is_as_small = |(candidate, found): &(&Candidate, Agreement)| {
        let own = candidate.game.heap_game().filter(|_| found.shifts.contains(&shift));
        matches!(own, Some(HeapGame::Subtraction(moves)) if moves.len() <= set.moves.len())
    };
    if agreeing.iter().any(is_as_small) {
        return Ok(None);
    }
    let candidate =
        Candidate { game: HeapGame::Subtraction(set.moves).into(), name: None, reach: 0 };
    let found = target.compare(&candidate, 0, control)?;
    Ok(found.filter(|found| found.shifts.contains(&shift)).map(|found| IdentifyMatch {
        smallest: Some(set.is_smallest),
        ..matched(target, &candidate, shift, found.heaps)
    }))
}

fn matched(target: &Clue, candidate: &Candidate, shift: usize, heaps: usize) -> IdentifyMatch {
    let (game, name) = (candidate.game.to_string(), candidate.name.map(str::to_owned));
    let compared = target.compared(shift, heaps);
    IdentifyMatch { game, first_heap: shift as u64, name, compared, smallest: None }
}

impl IdentifyAnswer {
    /// The answer in words, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn text(&self, spelling: Spelling) -> String {
        let is_shown =
            |(at, found): &(usize, &IdentifyMatch)| *at < SHOWN || found.smallest.is_some();
        let shown =
            Vec::from_iter(self.matches.iter().enumerate().filter(is_shown).map(|own| own.1));
        let label = |found: &IdentifyMatch| match &found.name {
            Some(name) if *name != found.game => format!("{} ({name})", found.game),
            _ => shortened(&found.game, LONGEST_NAME).to_string(),
        };
        // An inferred set may be long, and would push the other lines apart.
        let searched = shown.iter().filter(|found| found.smallest.is_none());
        let width = searched.map(|found| label(found).len()).max().unwrap_or(0);
        let line = |found: &IdentifyMatch| {
            let place = match (self.p_positions, found.first_heap) {
                (true, 0) => "at these heaps".to_owned(),
                (true, shift) => format!("at these heaps plus {shift}"),
                (false, heap) => format!("from heap {}", grouped(heap)),
            };
            let part = |heaps| format!(", compared on the first {} only", counted(heaps, "heap"));
            let inferred = match found.smallest {
                Some(true) => ", the smallest subtraction set that fits",
                Some(false) => ", inferred; a set of fewer moves may fit too",
                None => "",
            };
            format!(
                "{:width$}  {place}{inferred}{}",
                label(found),
                found.compared.map(part).unwrap_or_default()
            )
        };
        let mut lines: Vec<String> = shown.iter().copied().map(line).collect();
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

#[cfg(test)]
mod tests {
    use grundy_core::notation::heap_game;
    use grundy_core::oracle;

    use super::*;

    #[test]
    fn the_screen_and_the_shared_sequences_change_no_match() {
        let control = Control::new();
        let all = candidates::all(Vec::new(), u64::MAX, &mut |_, _| Ok(None)).unwrap();
        let small_sets: usize = (16..40).map(|below| 1 + below + below * (below - 1) / 2).sum();
        assert_eq!(all.len(), 65_535 + small_sets + 7 + 255 + 2 * 4096);
        for (game, first, heaps) in [
            ("0.137", 0, 9),
            ("sub:2,5,7", 3, 20),
            ("allbut:2", 1, 12),
            ("0.f", 1, 44),
            ("0.aa", 1, 44),
        ] {
            let given = &oracle::values(&heap_game(game).unwrap(), Play::Normal, heaps)[first..];
            let open: Opener = |_, _| unreachable!("there is no file");
            let found = identify(&IdentifyRequest::new(given), Vec::new(), open, &control).unwrap();
            let found = found.matches.iter().filter(|found| found.smallest.is_none());
            let mut found = Vec::from_iter(found.map(|found| found.game.clone()));
            let has_values = |candidate: &&Candidate| {
                let mut values = Vec::new();
                (0..=4).any(|shift| {
                    candidate.reach < (shift.min(1) + given.len()) as u64
                        && (shift..).zip(given).all(|(heap, &due)| {
                            while values.len() <= heap {
                                let next =
                                    oracle::next_value(&candidate.game, Play::Normal, &values);
                                values.push(next.unwrap().unwrap());
                            }
                            values[heap] == due
                        })
                })
            };
            let mut due = Vec::from_iter(all.iter().filter(has_values).map(|c| c.game.to_string()));
            [&mut found, &mut due].into_iter().for_each(|games| games.sort());
            found.dedup();
            assert!(!due.is_empty() && found == due, "{game}: {found:?}, {due:?}");
        }
    }
}
