//! Decides what a table's columns are. Rows are not blamed for what a guess about that has done.

use grundy_core::game::{enough, stopped};
use grundy_core::table::{Field, Source};
use grundy_core::{Error, ErrorKind, Result, argument, setting};
use grundy_tables::{GridOrder, Reading, SequenceColumns, first_integers, has_request, shown};

use crate::members::with_games;
use crate::origin::is_of_own_games;
use crate::pass::{unplaced, verified};
use crate::report::{P_POSITIONS, REMOTENESS, VALUES, Verification};
use crate::request::{Inquiry, VerifyRequest};
use crate::row::coordinates;

/// A reading by another measure may be far costlier, so it gets this budget until so many rows agree.
const TRIAL_BUDGET: u64 = 6_000_000;
const TRIAL_ROWS: u64 = 8;

pub fn verify(table: &dyn Source, inquiry: Inquiry) -> Result<Verification> {
    let Inquiry { request, read, .. } = inquiry;
    let is_grid = request.order == GridOrder::Antidiagonals;
    if request.p_positions && (request.values || is_grid) {
        let other = argument(if is_grid { "order" } else { VALUES });
        return Err(Error::input(format!("{other} cannot go with {}", argument(P_POSITIONS))));
    }
    let stored = &by_the_rules_names(table, inquiry);
    let named = Reading::of(stored.as_ref().map_or(table, |stored| stored));
    // A list of P-positions may be empty, and as text it has no bounds to be held to.
    if !has_request(table)
        && let Some(column) = coordinates(named.fields()).first().and_then(|name| named.find(name))
        && (request.game.is_some() || named.find("game").is_some())
        && !stopped(
            named.scan(&[column], &mut |rows| if rows.rows() > 0 { enough() } else { Ok(()) }),
        )?
    {
        request
            .game
            .as_deref()
            .filter(|_| named.find("game").is_none())
            .map(read.game)
            .transpose()?;
        return Ok(Verification::default());
    }
    let made_by = table.metadata().map(|metadata| &metadata.request);
    let made_by = made_by.filter(|made_by| !is_of_own_games(made_by));
    let stored =
        made_by.and_then(|made_by| made_by["family"].as_str().or(made_by["game"].as_str()));
    let text = request.game.as_deref().or(stored);
    let members = text.and_then(|text| with_games(&named, table.has_header(), text, read));
    let reading = members.as_ref().map_or(named.clone(), |(members, _)| Reading::of(members));
    let best = |readings: &[_]| best(readings, table.fields(), inquiry);
    let in_file = |error: Error| error.within(shown(&request.file));

    // A position of such a game is no heap.
    let game = request.game.as_deref().filter(|_| request.at.is_none() && !is_grid);
    let size = game.and_then(|game| (read.game)(game).ok()?.shape().coordinates).filter(|&n| n > 1);
    let (numbers, places) = (reading.numbers(), coordinates(reading.fields()));
    let is_unnamed = !table.has_header() || (places.is_empty() && reading.find("grundy").is_none());
    let (found, guess) = match reading.loose_terms()? {
        _ if request.p_positions
            && is_unnamed
            && (numbers.len() > 2 || size == Some(numbers.len())) =>
        {
            let heap = |at, name: &str| match numbers.binary_search(&at) {
                Ok(place) => Some(format!("h{}", place + 1)),
                Err(_) => (name == "game").then(|| name.into()),
            };
            (best(&[(reading.renamed(heap), None)])?, None)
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
            (
                best(&readings(&terms, inquiry)?)?,
                is_guess.then_some("as a sequence of values or P-positions"),
            )
        }
        _ => {
            let is_guess = members.as_ref().is_some_and(|&(_, is_guess)| is_guess);
            (best(&[(reading, None)])?, is_guess.then_some("as periods"))
        }
    };
    match guess.filter(|_| !found.is_explained && 2 * found.mismatches > found.checked) {
        Some(guess) => {
            Err(in_file(unplaced(table.fields(), &format!("{guess}, most rows are wrong"))))
        }
        None => Ok(found),
    }
}

/// With `h1`, `h2`, … for the columns that have the names of the game's coordinates, if all do.
/// Beside values, `x` and `y` are a grid as they stand.
fn by_the_rules_names<'a>(table: &'a dyn Source, inquiry: Inquiry) -> Option<Reading<'a>> {
    let text = inquiry.request.game.as_deref().filter(|_| inquiry.request.at.is_none())?;
    let (game, all) =
        ((inquiry.read.template)(text, &[]).ok()?(&[]).ok()?, Reading::unchanged(table));
    let own = game.coordinate_names();
    let has = |name: &str| table.fields().iter().any(|field| field.name == name);
    let is_grid = has("x") && has("y") && own.len() == 2 && (has("grundy") || has("value"));
    let fits = own.len() > 1 && own.iter().all(|name| has(name)) && !has("h1") && !is_grid;
    let name = |_, name: &str| {
        let place = own.iter().position(|known| known == name);
        Some(place.map_or(name.to_owned(), |place| format!("h{}", place + 1)))
    };
    (fits && !has_request(table)).then(|| all.renamed(name))
}

/// A reading of a table, and what it assumes that the terms are.
type Assuming<'a> = (Reading<'a>, Option<&'static str>);

/// Those of a sequence that may not say what its terms are.
fn readings<'a>(terms: &SequenceColumns<'a>, inquiry: Inquiry) -> Result<Vec<Assuming<'a>>> {
    let values = terms.named(["heap", "grundy"]);
    // Only a single game's terms are numbered.
    let zeros = match terms.game.is_some() || terms.are_heaps {
        true => terms.as_p_positions(),
        false => terms.named(["index", "term"]),
    };
    let request = inquiry.request;
    Ok(if request.order == GridOrder::Antidiagonals {
        vec![(terms.by_antidiagonals()?, None)]
    } else if request.p_positions || (!request.values && terms.are_heaps) {
        vec![(zeros, None)]
    } else if request.values || terms.are_values {
        vec![(values, None)]
    } else if terms.may_be_p_positions(inquiry.control)? {
        vec![(values, Some(VALUES)), (zeros, Some(P_POSITIONS))]
    } else {
        vec![(values, Some(VALUES))]
    })
}

/// What is found for the reading that most rows bear out.
fn best(readings: &[Assuming], columns: &[Field], inquiry: Inquiry) -> Result<Verification> {
    let mut best: Option<Verification> = None;
    // Rows that are left unchecked speak for no reading.
    let right = |found: &Verification| found.checked.saturating_sub(found.mismatches);
    for &(ref reading, assumed) in readings {
        match verified(reading, columns, inquiry, false) {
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
    for &(ref reading, assumed) in readings.iter().filter(|_| best.mismatches > 1) {
        for (other, misere, way) in others(reading)? {
            let trial = |budget| {
                let misere = misere || inquiry.request.misere;
                let request =
                    VerifyRequest { misere, budget, strict: true, ..inquiry.request.clone() };
                verified(&other, columns, Inquiry { request: &request, ..inquiry }, true)
            };
            let is_costly = misere || other.find(REMOTENESS).is_some();
            let is_promising =
                |found: &Verification| found.mismatches == 0 && found.checked >= TRIAL_ROWS;
            let found = match is_costly.then(|| trial(Some(TRIAL_BUDGET))) {
                Some(found) if !found.as_ref().is_ok_and(is_promising) => found,
                _ => trial(inquiry.request.budget),
            };
            match found {
                Ok(found) if !found.is_confirmed() => {}
                Ok(found) if assumed.is_some() && other.find(REMOTENESS).is_some() => {
                    return Ok(Verification { assumed: Some(REMOTENESS), ..found });
                }
                Ok(_) => {
                    let examples = vec![format!("all agree {way}")];
                    return Ok(Verification { examples, is_explained: true, assumed, ..best });
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                Err(_) => {}
            }
        }
    }
    Ok(best)
}

/// What else the maker of a table may have meant: the reading, whether in misère play, and in words.
fn others<'a>(reading: &Reading<'a>) -> Result<Vec<(Reading<'a>, bool, String)>> {
    let mut places = coordinates(reading.fields());
    places.extend(reading.find("term").map(|_| "term".into()));
    let Some(first) = places.first().filter(|_| !has_request(reading)) else {
        return Ok(Vec::new());
    };
    let start = first_integers(reading, reading.find(first).unwrap_or(0))?.first().copied();
    let shifted = |by: i64| {
        let start = start.filter(|_| first == "heap");
        let is_header = start == Some(0) && by < 0;
        let way = match start {
            _ if is_header => "if the first line is a header".into(),
            Some(start) => {
                format!("if the first heap is {}, not {start}", start.saturating_add(by))
            }
            None if by < 0 => "if every number of a position is one less".into(),
            None => "if every number of a position is one more".into(),
        };
        (reading.shifted(&places, by, is_header), false, way)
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
