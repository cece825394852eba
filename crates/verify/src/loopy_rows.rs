//! Checks the outcome and the value that a row gives a position of a loopy game.
//!
//! The bound is raised until each cell is confirmed or refuted. An empty cell is wrong if a bound that
//! the table must have had settles it: the stored one, or else the least that the rows so far need.

use std::sync::atomic::Ordering;

use grundy_core::game::{LoopyValue, OutcomeClass};
use grundy_core::sequence::Play;
use grundy_core::table::Cell;
use grundy_core::{Error, ErrorKind, Game, Result};

use crate::loopy::{Certain, PlainLabels, SPARE};
use crate::origin::Origin;
use crate::row::{TableRow, too_costly, wrong};

pub struct LoopyRows<'a> {
    pub labels: PlainLabels<'a>,
    /// Those for empty cells, whose bound stays within the table's.
    near: PlainLabels<'a>,
    play: Play,
    /// The table's bound is at least this. Below `affordable`, the labels for empty cells are cheap.
    least_bound: u128,
    affordable: u128,
}

impl<'a> LoopyRows<'a> {
    pub fn new(game: &Game, play: Play, origin: &'a Origin) -> Self {
        let [labels, mut near] =
            [1.0, SPARE].map(|share| PlainLabels::new(game.clone(), play, share, origin));
        near.set_bound(0);
        let given = origin.request.limit.filter(|_| origin.made_by.is_null());
        let least_bound = origin.made_by["bound"].as_u64().or(given).unwrap_or(0).into();
        Self { labels, near, play, least_bound, affordable: u128::MAX }
    }

    pub fn check(&mut self, row: TableRow, position: &[i128]) -> Result<()> {
        let cells = stated(row)?;
        if cells.iter().any(Option::is_some) {
            let is_decided = |found: &Certain| {
                !compare(&cells, found).is_err_and(|error| error.kind() == ErrorKind::Limit)
            };
            let bound = self.labels.bound;
            let found = self.labels.certain(position, is_decided)?;
            compare(&cells, &found)?;
            let largest = self.labels.game.largest(position);
            if !found.is_sum {
                // The table's maker saw this position, and past any bound that did not settle it.
                let failed =
                    (self.labels.bound / 4 >= bound.max(largest)).then_some(self.labels.bound / 4);
                self.least_bound = self.least_bound.max(largest).max(failed.unwrap_or(0));
            }
        }
        let origin = self.labels.origin;
        if !origin.made_by.is_null() && origin.made_by["bound"].is_null() {
            self.least_bound = self.least_bound.max(self.labels.game.largest(position)).max(16);
        }
        self.check_empty(row, position)?;
        // An empty row says that a bound leaves it open, which is checked only if that is known.
        if cells.iter().all(Option::is_none)
            && origin.made_by.is_null()
            && origin.request.limit.is_none()
        {
            origin.without_limit.fetch_add(1, Ordering::Relaxed);
            return Err(Error::limit("the table does not give the bound"));
        }
        Ok(())
    }

    /// Fails if a cell is empty, though the table's bound settles it.
    fn check_empty(&mut self, row: TableRow, position: &[i128]) -> Result<()> {
        let is_empty = |name| row.cell(name) == Some(Cell::Null);
        let has_no_value = self.play == Play::Normal && is_empty("value");
        let [outcome, value, grundy] = stated(row)?;
        let is_finite = value.as_ref().is_some_and(|value| !value.starts_with('i'));
        for (name, is_given) in [
            ("outcome", value.is_some()),
            ("value", has_no_value && (grundy.is_some() || outcome.as_deref() == Some("P"))),
            ("grundy", is_finite),
        ] {
            if is_given && is_empty(name) {
                return wrong(format!("{name} is empty, but the row's other cells give it"));
            }
        }
        // An empty `grundy` may be an infinite value.
        if !(has_no_value || is_empty("outcome")) {
            return Ok(());
        }
        let largest = self.near.game.largest(position);
        loop {
            let found = match self.near.within_bound(position) {
                Err(error) if error.kind() == ErrorKind::Limit => {
                    self.affordable = self.near.bound / 4;
                    self.near = PlainLabels::new(
                        self.near.game.clone(),
                        self.play,
                        SPARE,
                        self.near.origin,
                    );
                    self.near.set_bound(self.affordable);
                    return Ok(());
                }
                found => found?,
            };
            let is_known = !found.is_open || !found.is_sum;
            match (found.outcome.letter(), found.value) {
                (Some(own), _) if is_known && is_empty("outcome") => {
                    return wrong(format!("outcome is empty, but the oracle finds {own}"));
                }
                (Some(outcome), Some(own))
                    if has_no_value && is_known && (!found.is_open || outcome == "P") =>
                {
                    return wrong(format!("value is empty, but the oracle finds {own}"));
                }
                _ => {}
            }
            let (bound, most) = (self.near.bound, self.least_bound.min(self.affordable));
            let wider = most.min(4 * bound.max(largest).max(4));
            // To label again for each row would take too long.
            if !found.is_open || wider <= bound + bound / 64 {
                return Ok(());
            }
            self.near.set_bound(wider);
        }
    }
}

/// A row's outcome, value and finite value. With neither `outcome` nor `grundy`, it is listed as P.
pub fn stated(row: TableRow) -> Result<[Option<String>; 3]> {
    let is_listed = row.cell("outcome").or(row.cell("grundy")).is_none();
    let outcome = row.text("outcome").map(str::trim).or(is_listed.then_some("P"));
    // A column whose values are all finite may have been read as numbers.
    let number = |name| row.natural(name).map(|value| value.map(|value| value.to_string()));
    let value = row.text("value").map(|text| text.replace(' ', "").to_lowercase());
    let value = value.map_or_else(|| number("value"), |text| Ok(Some(text)))?;
    Ok([outcome.map(str::to_uppercase), value, number("grundy")?])
}

/// Fails unless those cells agree with what is certain.
pub fn compare(cells: &[Option<String>; 3], found: &Certain) -> Result<()> {
    let value = found.value.as_ref().map(LoopyValue::to_string);
    let own = [
        ("outcome", found.outcome.letter()),
        ("value", value.as_deref()),
        ("grundy", value.as_deref()),
    ];
    let findings = cells.iter().zip(own).map(|(stated, (name, own))| {
        let Some(stated) = stated.as_deref() else { return Ok(()) };
        let but =
            |fact: &str| wrong(format!("{name} is {stated:.40}, but the oracle finds {fact}"));
        let is_infinite = stated.starts_with("inf(");
        let outcome = match stated {
            "0" => OutcomeClass::P,
            _ if is_infinite && !stated.starts_with("inf(0") => OutcomeClass::Draw,
            _ => OutcomeClass::N,
        };
        match (own, found.outcome.letter()) {
            (Some(own), _) if own == stated => Ok(()),
            (Some(own), _) => but(own),
            _ if matches!(stated, "P" | "0") && !found.may_be_p => wrong("it is no P-position"),
            _ if name == "outcome" => Err(too_costly()),
            (_, Some(letter)) if found.outcome != outcome => but(&format!("the outcome {letter}")),
            // A misère P-position is listed with a 0.
            _ if found.outcome == OutcomeClass::P => Ok(()),
            _ if !is_infinite && !found.may_be_finite => but("an infinite value"),
            _ => Err(too_costly()),
        }
    });
    let findings = Vec::from_iter(findings);
    let is_wrong = |finding: &&Result<()>| {
        finding.as_ref().is_err_and(|error| error.kind() == ErrorKind::Input)
    };
    findings.iter().find(is_wrong).cloned().unwrap_or_else(|| findings.into_iter().collect())
}
