//! `period` of a bare sequence, which can only be conjectured.

use std::fmt;
use std::path::Path;

use grundy_core::argument;
use grundy_core::notation::values::{Allowed, terms};
use grundy_core::period::{Period, Verdict};
use grundy_core::sequence::Values;
use grundy_core::table::{Batch, Field, Frame, Metadata};
use grundy_core::text::{counted, grouped};

use super::{PeriodAnswer, PeriodRequest};
use crate::research::{Given, names_a_file};
use crate::{Control, Error, Result};

const VALUES: Allowed = Allowed {
    range: i64::MIN as i128..=i64::MAX as i128,
    refusal: "a value is a whole number of at most 64 bits",
};

/// Values that come with no game.
pub(super) struct BareSequence {
    /// The heap of the first.
    first: u64,
    values: Vec<i64>,
}

impl BareSequence {
    /// The values that `text` is, or names the file of.
    pub fn read(text: &str, request: &PeriodRequest, control: &Control) -> Result<Self> {
        let for_games = [
            ("a game".to_owned(), !request.game.is_empty()),
            (argument("at").to_string(), request.at.is_some()),
            (argument("limit").to_string(), request.limit.is_some()),
            (argument("misere").to_string(), request.misere),
            (argument("checkpoint").to_string(), request.checkpoint.is_some()),
        ];
        if let Some((what, _)) = for_games.iter().find(|(_, given)| *given) {
            return Err(Error::input(format!("{what} cannot go with {}", argument("of_values"))));
        }
        let (first, values) = if names_a_file(text) {
            let given = Given::read(Path::new(text), control)?;
            let in_file = |error: Error| error.within(crate::stored::shown(Path::new(text)));
            (given.first().map_err(in_file)?, given.values)
        } else {
            let terms = terms(text, &VALUES)?;
            (terms.first, terms.values.into_iter().map(|value| value as i64).collect())
        };
        if values.is_empty() {
            return Err(Error::input("there are no values; give some, or a file of them"));
        }
        let first = first.unwrap_or(0).try_into();
        let first = first.map_err(|_| Error::input("the values must start at heap 0 or later"))?;
        Ok(Self { first, values })
    }

    pub fn len(&self) -> u64 {
        self.values.len() as u64
    }

    /// The pattern in the values, or in which of them are 0.
    pub fn verdict(&self, of_outcomes: bool) -> Result<Verdict> {
        let least = self.values.iter().copied().min().unwrap_or(0);
        let mut values = Values::default();
        for &value in &self.values {
            let above = if of_outcomes { (value != 0).into() } else { value.abs_diff(least) };
            let too_wide = |_| Error::limit("the values must lie within 2^32 of each other");
            values.push(above.try_into().map_err(too_wide)?);
        }
        let from_first =
            |found: Period| Period { preperiod: self.first + found.preperiod, ..found };
        let found = grundy_heaps::conjecture(&values).map(from_first);
        Ok(found.map_or(Verdict::Open, Verdict::Conjectured))
    }

    /// The values as a table that says what is known of their period, for a figure.
    pub fn table(self, answer: &PeriodAnswer) -> Frame {
        let heaps: Vec<i64> = (0..self.len()).map(|index| (self.first + index) as i64).collect();
        let summary = serde_json::json!(answer);
        Frame {
            fields: ["heap", "grundy"].map(Field::int).into(),
            rows: Batch { columns: vec![heaps.into(), self.values.into()] },
            metadata: Some(Metadata { summary, ..Default::default() }),
        }
    }
}

/// What follows the period in words.
pub(super) fn write_basis(answer: &PeriodAnswer, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
    }
}
