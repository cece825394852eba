//! `period` of a bare sequence, which can only be conjectured.

use std::path::Path;

use grundy_core::notation::values::{Allowed, terms};
use grundy_core::period::{Period, Verdict};
use grundy_core::sequence::Values;
use grundy_core::table::{Batch, Field, Frame, Metadata};
use grundy_core::text::grouped;
use grundy_research::{Given, MAX_ROWS, names_a_file};

use crate::stored::open_for_meaning;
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
    /// Whether they only tell P, as 0, from N, as 1.
    pub are_outcomes: bool,
}

impl BareSequence {
    /// The values or the `p_positions` that `text` is, or names the file of.
    pub fn read(text: &str, p_positions: bool, control: &Control) -> Result<Self> {
        let given = match names_a_file(text) {
            true => Given::read(Path::new(text), open_for_meaning, control)?,
            false => {
                let terms = terms(text, &VALUES)?;
                let values: Vec<i64> = terms.values.into_iter().map(|value| value as i64).collect();
                let indices = terms.first.into_iter().flat_map(|first| first..=i64::MAX);
                let indices = indices.take(values.len()).collect();
                Given { indices, values, ..Given::default() }
            }
        };
        let in_file = |error: Error| match names_a_file(text) {
            true => error.within(crate::stored::shown(Path::new(text))),
            false => error,
        };
        if given.values.is_empty() {
            return Err(Error::input("there are no values; give some, or a file of them"));
        }
        if p_positions || given.lists_p_positions() {
            return Self::of_p_positions(&given.p_positions()).map_err(in_file);
        }
        let first = given.first().map_err(in_file)?.unwrap_or(0).try_into();
        let first = first.map_err(|_| Error::input("the values must start at heap 0 or later"))?;
        Ok(Self { first, values: given.values, are_outcomes: false })
    }

    /// The outcomes up to the last of `heaps`.
    fn of_p_positions(heaps: &[i64]) -> Result<Self> {
        if let Some(pair) = heaps.windows(2).find(|pair| pair[0] >= pair[1]) {
            let fault = format!("P-positions must rise, but {} follows {}", pair[1], pair[0]);
            return Err(Error::input(fault));
        }
        let (Some(&first @ 0..), Some(&last)) = (heaps.first(), heaps.last()) else {
            return Err(Error::input("P-positions are one or more heaps, from 0 on"));
        };
        // A list that starts further out than any of its gaps says nothing of the heaps before it.
        let is_far = heaps.windows(2).all(|pair| pair[1] - pair[0] < first);
        let first = if is_far { first } else { 0 };
        if (last - first) as u64 >= MAX_ROWS as u64 {
            let most = grouped(MAX_ROWS);
            return Err(Error::limit(format!("the P-positions may span at most {most} heaps")));
        }
        let mut values = vec![1; (last - first + 1) as usize];
        heaps.iter().for_each(|heap| values[(heap - first) as usize] = 0);
        Ok(Self { first: first as u64, values, are_outcomes: true })
    }

    /// Whether the values rise as P-positions would.
    pub fn may_be_p_positions(&self) -> bool {
        let steps = || self.values.windows(2).map(|pair| pair[1].saturating_sub(pair[0]));
        steps().all(|step| step > 0) && steps().any(|step| step > 1)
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
        let found = grundy_heaps::conjecture(&values, grundy_core::simd::chosen()?).map(from_first);
        Ok(found.map_or(Verdict::Open, Verdict::Conjectured))
    }

    /// The values as a table whose `summary` says what is known of their period, for a figure.
    pub fn table(self, summary: serde_json::Value) -> Frame {
        let rows = (self.first as i64..=i64::MAX).zip(self.values);
        let shown = rows.filter(|&(_, value)| value == 0 || !self.are_outcomes);
        let (heaps, values): (Vec<i64>, Vec<i64>) = shown.unzip();
        let request = self.are_outcomes.then(|| serde_json::json!({"p_positions": true}));
        Frame {
            fields: ["heap", "grundy"].map(Field::int).into(),
            rows: Batch { columns: vec![heaps.into(), values.into()] },
            metadata: Some(Metadata {
                summary,
                request: request.unwrap_or_default(),
                ..Default::default()
            }),
        }
    }
}
