//! Decides what a table's columns are. Rows are not blamed for what a guess about that has done.

use grundy_core::table::{Field, Source, names_of};
use grundy_core::{argument, setting};

use super::members::Members;
use super::{P_POSITIONS, REMOTENESS, VALUES, Verification, VerifyRequest, coordinates};
use crate::notation::stored_game;
use crate::reading::{Reading, Terms, first_integers, has_request};
use crate::stored::shown;
use crate::{Control, Error, ErrorKind, GridOrder, Result};

/// A reading by another measure may be far costlier, so it gets this budget until so many rows agree.
const TRIAL_BUDGET: u64 = 6_000_000;
const TRIAL_ROWS: u64 = 8;

pub fn unplaced(fields: &[Field], why: &str) -> Error {
    Error::input(format!(
        "cannot place the columns {}: {why}; name them as Grundy does, such as heap and grundy, \
         game and period, or h1 and h2",
        names_of(fields)
    ))
}

pub fn verified(
    table: &dyn Source,
    request: &VerifyRequest,
    control: &Control,
) -> Result<Verification> {
    let is_grid = request.order == GridOrder::Antidiagonals;
    if request.p_positions && (request.values || is_grid) {
        let other = argument(if is_grid { "order" } else { VALUES });
        return Err(Error::input(format!("{other} cannot go with {}", argument(P_POSITIONS))));
    }
    let named = Reading::of(table);
    let made_by = table.metadata().map(|metadata| &metadata.request);
    let made_by =
        made_by.filter(|made_by| made_by["own_rules"] != true && made_by["own_family"] != true);
    let stored =
        made_by.and_then(|made_by| made_by["family"].as_str().or(made_by["game"].as_str()));
    let members = request
        .game
        .as_deref()
        .or(stored)
        .and_then(|text| Members::new(&named, table.has_header(), text));
    let reading = members.as_ref().map_or(named.clone(), |members| Reading::of(members));
    let checks = Checks { columns: table.fields(), request, control };
    let in_file = |error: Error| error.within(shown(&request.file));

    // A position of such a game is no heap.
    let game = request.game.as_deref().filter(|_| request.at.is_none() && !is_grid);
    let size = game.and_then(|game| stored_game(game).ok()?.shape().coordinates).filter(|&n| n > 1);
    let (numbers, places) = (reading.numbers(), coordinates(reading.fields()));
    let is_unnamed = !table.has_header() || (places.is_empty() && reading.find("grundy").is_none());
    let (found, guess) = match reading.loose_terms()? {
        _ if request.p_positions
            && is_unnamed
            && numbers.len() > 1
            && size.unwrap_or(0) == numbers.len()
            || request.p_positions && is_unnamed && numbers.len() > 2 =>
        {
            let heap = |at, name: &str| match numbers.binary_search(&at) {
                Ok(place) => Some(format!("h{}", place + 1)),
                Err(_) => (name == "game").then(|| name.into()),
            };
            (checks.best(&[(reading.renamed(heap), None)])?, None)
        }
        Some(terms) if places.len() < 2 => {
            if let Some(size) = size {
                return Err(in_file(Error::input(format!(
                    "it holds a sequence, but the game's positions have {size} numbers; give a \
                     line of them with {}, or {} for a grid, or {} if each row is one",
                    argument("at"),
                    setting("order", "antidiagonals"),
                    argument(P_POSITIONS)
                ))));
            }
            let is_stated = request.values || request.p_positions || is_grid;
            let is_known = terms.are_values && terms.index.is_none();
            let is_guess = table.has_header() && !is_stated && !is_known;
            (checks.of_terms(&terms)?, is_guess.then_some("as a sequence of values or P-positions"))
        }
        _ => {
            let is_guess = members.as_ref().is_some_and(|members| members.is_guess);
            (checks.best(&[(reading, None)])?, is_guess.then_some("as periods"))
        }
    };
    match guess.filter(|_| !found.is_explained && 2 * found.mismatches > found.checked) {
        Some(guess) => {
            Err(in_file(unplaced(table.fields(), &format!("{guess}, most rows are wrong"))))
        }
        None => Ok(found),
    }
}

struct Checks<'a> {
    columns: &'a [Field],
    request: &'a VerifyRequest,
    control: &'a Control,
}

impl Checks<'_> {
    /// For a sequence that may not say what its terms are.
    fn of_terms(&self, terms: &Terms) -> Result<Verification> {
        let values = terms.named(["heap", "grundy"]);
        // Only a single game's terms are numbered.
        let zeros = match terms.game.is_some() || terms.are_heaps {
            true => terms.as_p_positions(),
            false => terms.named(["index", "term"]),
        };
        let readings = match self.request {
            VerifyRequest { order: GridOrder::Antidiagonals, .. } => {
                vec![(terms.by_antidiagonals()?, None)]
            }
            VerifyRequest { p_positions: true, .. } => vec![(zeros, None)],
            VerifyRequest { values, .. } if !values && terms.are_heaps => vec![(zeros, None)],
            VerifyRequest { values: stated, .. } if *stated || terms.are_values => {
                vec![(values, None)]
            }
            _ if terms.may_be_p_positions(self.control)? => {
                vec![(values, Some(VALUES)), (zeros, Some(P_POSITIONS))]
            }
            _ => vec![(values, Some(VALUES))],
        };
        self.best(&readings)
    }

    /// What is found for the reading that most rows bear out. Each has what it assumes.
    fn best(&self, readings: &[(Reading, Option<&'static str>)]) -> Result<Verification> {
        let mut best: Option<Verification> = None;
        // Rows that are left unchecked speak for no reading.
        let right = |found: &Verification| found.checked.saturating_sub(found.mismatches);
        for &(ref reading, assumed) in readings {
            match super::verified(reading, self.columns, self.request, false, self.control) {
                Ok(found) if best.as_ref().is_none_or(|best| right(&found) > right(best)) => {
                    best = Some(Verification { assumed, ..found });
                }
                Err(error) if best.is_none() || error.kind() != ErrorKind::Limit => {
                    return Err(error);
                }
                _ => {}
            }
            if best.as_ref().is_some_and(|best| best.mismatches == 0) {
                break;
            }
        }
        let best = best.expect("there is a reading");
        for (reading, assumed) in readings.iter().filter(|_| best.mismatches > 1) {
            for (other, misere, way) in others(reading)? {
                let trial = |budget| {
                    let misere = misere || self.request.misere;
                    let request =
                        VerifyRequest { misere, budget, strict: true, ..self.request.clone() };
                    super::verified(&other, self.columns, &request, true, self.control)
                };
                let is_costly = misere || other.find(REMOTENESS).is_some();
                let is_promising =
                    |found: &Verification| found.mismatches == 0 && found.checked >= TRIAL_ROWS;
                let found = match is_costly.then(|| trial(Some(TRIAL_BUDGET))) {
                    Some(found) if !found.as_ref().is_ok_and(is_promising) => found,
                    _ => trial(self.request.budget),
                };
                match found {
                    Ok(found) if !found.is_confirmed() => {}
                    Ok(found) if assumed.is_some() && other.find(REMOTENESS).is_some() => {
                        return Ok(Verification { assumed: Some(REMOTENESS), ..found });
                    }
                    Ok(_) => {
                        let examples = vec![format!("all agree {way}")];
                        return Ok(Verification {
                            examples,
                            is_explained: true,
                            assumed: *assumed,
                            ..best
                        });
                    }
                    Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                    Err(_) => {}
                }
            }
        }
        Ok(best)
    }
}

/// What else the maker of a table may have meant: the reading, whether in misère play, and in words.
fn others<'a>(reading: &Reading<'a>) -> Result<Vec<(Reading<'a>, bool, String)>> {
    let mut places = coordinates(reading.fields());
    places.extend(reading.find("term").map(|_| "term".into()));
    let Some(first) = places.first().filter(|_| !has_request(reading)) else {
        return Ok(Vec::new());
    };
    let start = first_integers(reading, reading.find(first).unwrap_or(0))?.first().copied();
    let shifted = |by: i64| match (first.as_str(), start) {
        ("heap", Some(0)) if by < 0 => {
            (reading.shifted(&places, by, true), false, "if the first line is a header".into())
        }
        ("heap", Some(start)) => {
            let way = format!("if the first heap is {}, not {start}", start.saturating_add(by));
            (reading.shifted(&places, by, false), false, way)
        }
        _ => {
            let way = if by < 0 { "less" } else { "more" };
            (
                reading.shifted(&places, by, false),
                false,
                format!("if every number of a position is one {way}"),
            )
        }
    };
    let renamed = |pairs: &[(&str, &str)]| {
        let new = |name: &str| pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1);
        reading.renamed(|_, name| Some(new(name).unwrap_or(name).into()))
    };
    let mut all = vec![shifted(-1), shifted(1), (reading.clone(), true, "in misère play".into())];
    match first.as_str() {
        "heap" => all.push((renamed(&[("grundy", REMOTENESS)]), false, "as remoteness".into())),
        "x" => {
            all.push((renamed(&[("x", "y"), ("y", "x")]), false, "if x and y are swapped".into()))
        }
        _ => {}
    }
    Ok(all)
}
