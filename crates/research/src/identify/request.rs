//! What `identify` is asked: values as they are typed, or as a file has them.

use std::path::{Path, PathBuf};

use grundy_core::notation::values::{Allowed, terms};
use grundy_core::{Control, Error, Result, argument};
use grundy_tables::shown;
use serde::{Deserialize, Serialize};

use crate::given::{Given, Opener, names_a_file};

const VALUES: Allowed = Allowed {
    range: 0..=u64::MAX as i128,
    refusal: "a Grundy value is a whole number from 0 to 2^64 - 1",
};

/// A request for `identify`.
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

/// `request` with the numbers in a file, and with what the file says of them.
pub(super) fn with_values_of(
    path: &Path,
    request: &IdentifyRequest,
    open: Opener,
    control: &Control,
) -> Result<IdentifyRequest> {
    let given = Given::read(path, open, control)?;
    let in_file = |error: Error| error.within(shown(path));
    let says = |key: &str| given.request[key] == true;
    let p_positions = request.p_positions || given.lists_p_positions();
    let (numbers, first) = match p_positions {
        true => (given.p_positions(), None),
        false => {
            let advice = format!("; {} reads P-positions", argument("p_positions"));
            (given.values.clone(), given.first().map_err(|error| in_file(error.adding(advice)))?)
        }
    };
    let whole = |number: i64| {
        let refusal = || Error::input(format!("{}, not {number}", VALUES.refusal));
        u64::try_from(number).map_err(|_| in_file(refusal()))
    };
    Ok(IdentifyRequest {
        values: numbers.into_iter().map(whole).collect::<Result<_>>()?,
        first_heap: request.first_heap.or(first.and_then(|first| first.try_into().ok())),
        file: None,
        p_positions,
        misere: request.misere || says("misere"),
    })
}
