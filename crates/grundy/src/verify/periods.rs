//! Checks the tables of `period` and `sweep`: that each period holds, is proved, and is the least.

use std::sync::atomic::Ordering;

use grundy_core::game::Need;
use grundy_core::period::{Period, Theorem, Verdict};
use grundy_core::sequence::Values;
use grundy_core::text::shortened;
use grundy_core::{Game, HeapGame};
use grundy_positions::catalogue::Resolver;
use grundy_sequencer::Analyst;
use rayon::prelude::*;

use super::budget::BUDGET;
use super::plain::{Plain, holds, too_costly};
use super::{Checker, Origin, Row, compare, quotients, window};
use crate::notation::stored_game;
use crate::{Error, Result};

/// An unproved row runs to the whole limit and claims little, so it gets a smaller budget.
const UNPROVED_BUDGET: f64 = BUDGET / 100.0;

pub fn checker<'a>(origin: &'a Origin) -> Checker<'a> {
    let check = |&row: &Row| {
        let name = row.text("game").ok_or_else(|| Error::input("game is empty"))?;
        check_row(row, origin.sequence_game(name, row)?, origin)
            .map_err(|error| error.within(shortened(name, 60)))
    };
    Box::new(move |rows| rows.par_iter().map(check).collect())
}

fn wrong<T>(fault: impl Into<String>) -> Result<T> {
    Err(Error::input(fault))
}

/// The period in the columns that start with `prefix`. Sources often leave out the preperiod; then
/// the engine suggests one, which the oracle goes on to check like any other.
fn stored(
    row: Row,
    prefix: &str,
    of_outcomes: bool,
    plain: &Plain,
    origin: &Origin,
) -> Result<Option<Period>> {
    let Some(period) = row.natural(&format!("{prefix}period"))? else { return Ok(None) };
    if period == 0 {
        return wrong(format!("{prefix}period is 0"));
    }
    let saltus = row.natural(&format!("{prefix}saltus"))?.unwrap_or(0);
    let preperiod = row.natural(&format!("{prefix}preperiod"))?;
    // A period too long to check may still be refuted by a short one.
    let heaps = period.saturating_add(preperiod.unwrap_or(0));
    if let Some(preperiod) = preperiod.filter(|_| plain.affords(heaps, BUDGET)) {
        return Ok(Some(Period { preperiod, period, saltus }));
    }
    let analyst = Analyst::new(origin.play, Some(plain.most_heaps()), origin.control)?;
    let found = match of_outcomes {
        true => analyst.outcomes(&plain.game, None, None)?,
        false => analyst.grundy(&plain.game, None)?.verdict,
    };
    match found.proved().ok_or_else(too_costly)? {
        found if preperiod.is_none() && (found.period, found.saltus) == (period, saltus) => {
            Ok(Some(found))
        }
        found => wrong(format!("the {prefix}period is not as given: it is {}", words(found))),
    }
}

fn check_row(row: Row, game: Game, origin: &Origin) -> Result<()> {
    check_family_columns(row, &game, origin)?;
    if row.text("theorem") == Some(Theorem::Quotient.name()) {
        return check_by_quotient(row, &game, origin);
    }
    let mut plain = Plain::new(game, origin.play, origin.control);
    let read = |prefix, of_outcomes| stored(row, prefix, of_outcomes, &plain, origin);
    let (grundy, outcome) = match row.text("of") {
        Some("outcome") => (None, read("", true)?),
        _ => (read("", false)?, read("outcome_", true)?),
    };
    let has_period = grundy.or(outcome).is_some();
    let status = row.text("status").unwrap_or(if has_period { "proved" } else { "open" });
    let status = status.trim().to_lowercase();
    let status = status.as_str();
    if !matches!(status, "proved" | "conjectured" | "open") || has_period == (status == "open") {
        return wrong(format!("the status '{status:.20}' does not fit the period columns"));
    }
    if status != "proved" {
        return check_unproved(row, &mut plain, grundy, outcome, origin);
    }
    let mut values_period = grundy;
    if let Some(period) = grundy {
        let Some(heaps) = plain.prove(period)? else {
            return wrong(format!("the oracle's values do not prove {}", words(period)));
        };
        check_least(&plain.values, period, "")?;
        compare(row, "heaps", heaps)?;
        check_statistics(row, &plain, heaps)?;
    }
    let Some(period) = outcome else { return Ok(()) };
    if plain.has_window() {
        let Some(heaps) = window::prove(&plain, Need::Outcome, period)? else {
            return wrong(format!("the oracle's outcomes do not prove {}", words(period)));
        };
        if grundy.is_none() {
            compare(row, "heaps", heaps)?;
        }
        let heaps = period.preperiod + period.period;
        return check_least(&outcomes(plain.first(heaps, BUDGET)?), period, "outcome ");
    }
    // Outcomes repeat once a window of them does or, in other games, once the values do.
    let heaps = match plain.game.heap_game() {
        Some(HeapGame::Subtraction(moves)) => u64::from(moves[moves.len() - 1]),
        _ => {
            if values_period.is_none() {
                let analyst = Analyst::new(origin.play, origin.limit, origin.control)?;
                values_period = analyst.grundy(&plain.game, None)?.verdict.proved();
            }
            match values_period {
                Some(p) if plain.prove(p)?.is_some() => p.preperiod + 2 * p.period,
                _ => return Err(too_costly()),
            }
        }
    };
    let heaps = heaps.saturating_add(period.preperiod).saturating_add(period.period);
    check_holds(&outcomes(plain.first(heaps, BUDGET)?), period, "outcome ")
}

/// A period of misère outcomes, which must hold through a round of the quotient's own.
fn check_by_quotient(row: Row, game: &Game, origin: &Origin) -> Result<()> {
    let (mut outcomes, proved) = quotients::proved_outcomes(game, origin)?;
    compare(row, "heaps", outcomes.len() as u64)?;
    for _ in 0..proved.period {
        outcomes.push(outcomes[outcomes.len() - proved.period as usize]);
    }
    let (preperiod, period) = (row.required("preperiod")?, row.required("period")?);
    if period == 0 || proved.period % period != 0 || preperiod > proved.preperiod {
        return wrong(format!("the outcomes have {}, or a part of it", words(proved)));
    }
    check_holds(&outcomes, Period { preperiod, period, saltus: 0 }, "outcome ")
}

fn outcomes(values: &[u64]) -> Vec<u64> {
    values.iter().map(|&value| value.min(1)).collect()
}

fn words(Period { preperiod, period, saltus }: Period) -> String {
    let saltus = if saltus == 0 { String::new() } else { format!(" with saltus {saltus}") };
    format!("period {period}{saltus} from heap {preperiod}")
}

fn check_holds(values: &[u64], period: Period, of: &str) -> Result<()> {
    if period.preperiod + period.period > values.len() as u64 || !holds(values, period) {
        return wrong(format!("the {of}{} does not hold", words(period)));
    }
    check_least(values, period, of)
}

/// For a `period` that holds, and `values` that reach through its first round.
fn check_least(values: &[u64], period: Period, of: &str) -> Result<()> {
    let Period { preperiod, period: p, saltus } = period;
    let value = |heap: u64| values[(preperiod + heap % p) as usize] + heap / p * saltus;
    if preperiod > 0 && values[preperiod as usize - 1] + saltus == value(p - 1) {
        return wrong(format!("the {of}preperiod {preperiod} is not the least"));
    }
    let divisors = (1..=p.isqrt()).filter(|d| p % d == 0).flat_map(|d| [d, p / d]);
    for times in divisors.filter(|&times| times > 1 && saltus % times == 0) {
        if (0..p).all(|heap| value(heap) + saltus / times == value(heap + p / times)) {
            return wrong(format!("the {of}period {p} is not the least: {} holds too", p / times));
        }
    }
    Ok(())
}

/// A conjecture must hold up to the limit, and an open subtraction game must not repeat within it.
fn check_unproved(
    row: Row,
    plain: &mut Plain,
    grundy: Option<Period>,
    outcome: Option<Period>,
    origin: &Origin,
) -> Result<()> {
    let limit = match row.natural("heaps")?.or(origin.limit) {
        Some(limit) => limit,
        None if origin.request.is_null() => {
            origin.without_limit.fetch_add(1, Ordering::Relaxed);
            return Err(Error::limit("the table does not give the limit"));
        }
        None => Analyst::new(origin.play, None, origin.control)?.limit_for(&plain.game),
    };
    let values = plain.first(limit, UNPROVED_BUDGET)?.to_vec();
    grundy.map(|period| check_holds(&values, period, "")).transpose()?;
    outcome.map(|period| check_holds(&outcomes(&values), period, "outcome ")).transpose()?;
    if let Some(HeapGame::Subtraction(moves)) = plain.game.heap_game() {
        let of_outcomes = row.text("of").or(origin.request["of"].as_str()) == Some("outcome");
        let values = if of_outcomes { outcomes(&values) } else { values };
        let mut windows = values.windows(moves[moves.len() - 1] as usize).rev();
        if let Some(last) = windows.next()
            && windows.any(|window| window.iter().eq(last))
        {
            return wrong(format!("it is not open: its period is proved within {limit} heaps"));
        }
    }
    check_statistics(row, plain, limit)
}

fn check_statistics(row: Row, plain: &Plain, heaps: u64) -> Result<()> {
    let values = &plain.values[..heaps as usize];
    let largest = values.iter().copied().max().unwrap_or(0);
    compare(row, "max_grundy", largest)?;
    compare(
        row,
        "max_grundy_heap",
        values.iter().take_while(|&&value| value < largest).count() as u64,
    )?;
    if row.natural("rare_mask")?.is_none() {
        return Ok(());
    }
    let values: Values = values.iter().map(|&value| value as u32).collect();
    let found = grundy_heaps::statistics(plain.game.heap_game(), &values, Verdict::Open);
    compare(row, "rare_mask", found.rare_mask.unwrap_or(0))?;
    compare(row, "rare_parity", found.rare_parity.unwrap_or(false).into())?;
    compare(row, "rare_heaps", found.rare_heaps.unwrap_or(0))?;
    compare(row, "last_rare_heap", found.last_rare_heap.unwrap_or(0))
}

/// `size` and `largest`, or the variables of a template.
fn check_family_columns(row: Row, game: &Game, origin: &Origin) -> Result<()> {
    if let Some(HeapGame::Subtraction(set) | HeapGame::AllBut(set)) = game.heap_game() {
        compare(row, "size", set.len() as u64)?;
        compare(row, "largest", set[set.len() - 1].into())?;
    }
    let clauses = origin.request["let"].as_array().into_iter().flatten();
    let names = clauses.filter_map(|clause| Some(clause.as_str()?.split_once('=')?.0.trim()));
    let fixed = names.map(|name| Ok(row.integer(name)?.map(|value| format!("{name}={value}"))));
    let fixed: Option<Vec<String>> = fixed.collect::<Result<_>>()?;
    if let (Some(lets @ [_, ..]), Some(template)) =
        (fixed.as_deref(), origin.request["family"].as_str())
        && origin.request["own_rules"] != true
        // The variables of a line need not be the game's.
        && (origin.at.is_none() || stored_game(template).is_err())
        && Resolver::STORED.family(template, lets, None)?.members(0..1)?.game(0).to_string() != game.name()
    {
        return wrong(format!("it is not the member of {template:.60} with {}", lets.join(", ")));
    }
    Ok(())
}
