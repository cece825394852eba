//! One column of a table: its range, its names if it is text, and how its cells are printed.

use std::collections::HashMap;

use grundy_core::table::{Column, Data, Kind, Texts};
use grundy_core::{Error, Result};

use crate::packed::PackedCells;
use crate::words;

/// Past either limit, a text column's cells are told apart only from the one before.
const MOST_NAMES: usize = 1 << 16;
const NAME_BYTES: usize = 8 << 20;
/// A narrow range of numbers above this is drawn as offsets, since floats would merge them.
const HUGE: i64 = 1_000_000_000_000;

/// What one scan tells of a column. Text counts as 0, 1, 2, … in order of first appearance.
#[derive(Clone, Debug, Default)]
pub struct Series {
    pub name: String,
    /// What it is called on an axis.
    pub heading: String,
    /// Cells that are not null.
    pub present: u64,
    pub lo: f64,
    pub hi: f64,
    pub least_positive: f64,
    pub whole: bool,
    /// What was subtracted from every cell.
    pub origin: i64,
    ints: Option<(i64, i64)>,
    names: Option<Codebook>,
}

impl Series {
    pub fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: name.into(),
            heading: words::heading(name),
            lo: f64::INFINITY,
            hi: f64::NEG_INFINITY,
            least_positive: f64::INFINITY,
            whole: true,
            names: (kind == Kind::Text).then(Codebook::default),
            ..Self::default()
        }
    }

    pub fn is_text(&self) -> bool {
        self.names.is_some() && self.present > 0
    }

    /// The different cells of a text column, if they are few enough to keep.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_ref().filter(|names| names.is_whole()).map(|names| &names.list[..])
    }

    /// The number that stands for the text `name`; NaN, which equals nothing, if it is absent.
    pub fn code(&self, name: &str) -> f64 {
        let mut list = self.names.iter().flat_map(|names| &names.list);
        list.position(|cell| cell.trim().eq_ignore_ascii_case(name)).map_or(f64::NAN, |i| i as f64)
    }

    /// The codes of the statuses `open` and `conjectured`. Only open rows excuse empty `values`.
    /// A game whose quotient is `partial` is open.
    pub fn unproved_codes(&self, values: &Self) -> Result<(f64, f64)> {
        let codes = (self.code("open").min(self.code("partial")), self.code("conjectured"));
        if codes.0.is_nan() { values.need_cells().map(|()| codes) } else { Ok(codes) }
    }

    pub fn label(&self) -> String {
        let heading = self.heading.clone();
        if self.is_text() && self.names().is_none() {
            format!("{heading}, counted from 0")
        } else if self.origin == 0 {
            heading
        } else if 10i64.pow(self.origin.ilog10()) == self.origin {
            format!("{heading} − {}", words::scientific(self.origin as f64))
        } else {
            format!("{heading} − {}", words::whole(self.origin))
        }
    }

    /// A cell as the table has it.
    pub fn text(&self, value: f64) -> String {
        match self.names().and_then(|names| names.get(value as usize)) {
            Some(name) => words::name(name),
            None if self.origin == 0 => words::number(value),
            None => words::whole(self.exact(value)),
        }
    }

    /// A whole cell with its origin back.
    pub fn exact(&self, value: f64) -> i64 {
        self.origin.saturating_add(value as i64)
    }

    pub fn need_numbers(&self) -> Result<()> {
        match self.names.as_ref().and_then(|names| names.list.iter().find(|n| !is_number(n))) {
            None if !self.is_text() => Ok(()),
            example => Err(Error::input(format!(
                "the column '{}' holds text{}, and this figure needs numbers there",
                self.name,
                example.map_or(String::new(), |text| format!(", such as '{}'", words::name(text)))
            ))),
        }
    }

    pub fn need_some_numbers(&self) -> Result<()> {
        self.need_cells().and_then(|()| self.need_numbers())
    }

    pub fn need_cells(&self) -> Result<()> {
        if self.present == 0 {
            return Err(Error::input(format!("the column '{}' is empty in every row", self.name)));
        }
        Ok(())
    }

    /// Fails unless the cells can number the columns or rows of a lattice.
    pub fn need_whole(&self) -> Result<()> {
        self.need_cells()?;
        if !self.whole || self.lo.abs().max(self.hi.abs()) >= words::EXACT / 4.0 {
            let (name, what) = (&self.name, if self.whole { "closer together" } else { "there" });
            let message = format!("this figure cannot use '{name}': it needs whole numbers {what}");
            return Err(Error::input(message));
        }
        Ok(())
    }

    /// Takes note of some cells, and packs them.
    pub fn take(&mut self, Column { data, valid }: Column) -> PackedCells {
        let cells = match data {
            Data::Int(cells) => cells,
            Data::Text(cells) => self.names.get_or_insert_default().codes(&cells, valid.as_deref()),
            Data::Float(mut cells) => {
                for (row, cell) in cells.iter_mut().enumerate() {
                    if cell.is_finite() && valid.as_ref().is_none_or(|valid| valid[row]) {
                        self.whole &= cell.fract() == 0.0;
                        self.note(1, *cell, *cell, *cell);
                    } else {
                        *cell = f64::NAN;
                    }
                }
                return PackedCells::Floats(cells);
            }
        };
        let first = cells.first().copied().unwrap_or(0);
        let last = first.checked_add(cells.len() as i64).map(|end| end - 1);
        let counts_up = valid.is_none()
            && last == cells.last().copied()
            && cells.windows(2).fold(0, |odd, w| odd | (w[1].wrapping_sub(w[0]) ^ 1)) == 0;
        // Less one and unsigned, the least positive cell is the least of all.
        let widen = |(count, lo, hi, least): (u64, i64, i64, u64), &cell: &i64| {
            (count + 1, lo.min(cell), hi.max(cell), least.min(cell.wrapping_sub(1) as u64))
        };
        let none = (0, i64::MAX, i64::MIN, u64::MAX);
        let (count, lo, hi, least) = match (&valid, last) {
            (_, Some(last)) if counts_up => {
                (cells.len() as u64, first, last, first.max(1) as u64 - 1)
            }
            (None, _) => cells.iter().fold(none, widen),
            (Some(valid), _) => {
                cells.iter().zip(valid).filter(|(_, ok)| **ok).map(|(c, _)| c).fold(none, widen)
            }
        };
        if count > 0 {
            self.note(count, lo as f64, hi as f64, if hi > 0 { least as f64 + 1.0 } else { 0.0 });
            self.ints = Some(self.ints.map_or((lo, hi), |(a, b)| (a.min(lo), b.max(hi))));
        }
        if counts_up {
            PackedCells::Run(first)
        } else {
            PackedCells::offsets(&cells, valid.as_deref(), lo, hi)
        }
    }

    fn note(&mut self, count: u64, lo: f64, hi: f64, positive: f64) {
        self.present += count;
        self.lo = self.lo.min(lo);
        self.hi = self.hi.max(hi);
        if positive > 0.0 {
            self.least_positive = self.least_positive.min(positive);
        }
    }

    pub fn choose_origin(&mut self) {
        let Some((lo, hi)) = self.ints else { return };
        if lo >= HUGE && hi - lo < lo / 100_000 {
            let round = 10i64.pow((hi - lo).max(100).ilog10() + 1);
            self.origin = lo - lo % round;
            (self.lo, self.hi) = ((lo - self.origin) as f64, (hi - self.origin) as f64);
            self.least_positive = self.lo.max(1.0);
        }
    }
}

fn is_number(text: &str) -> bool {
    text.trim().parse::<f64>().is_ok()
}

/// Numbers for the cells of a text column.
#[derive(Clone, Debug, Default)]
struct Codebook {
    list: Vec<String>,
    codes: HashMap<String, i64>,
    bytes: usize,
    count: i64,
    last: Option<(String, i64)>,
}

impl Codebook {
    fn is_whole(&self) -> bool {
        self.count as usize == self.list.len()
    }

    fn codes(&mut self, cells: &Texts, valid: Option<&[bool]>) -> Vec<i64> {
        let present = |row: usize| valid.is_none_or(|valid| valid[row]);
        (0..cells.ends.len()).map(|i| if present(i) { self.code(cells.at(i)) } else { 0 }).collect()
    }

    #[inline]
    fn code(&mut self, cell: &str) -> i64 {
        if let Some((_, code)) = self.last.as_ref().filter(|(last, _)| last == cell) {
            return *code;
        }
        let known = if self.is_whole() { self.codes.get(cell).copied() } else { None };
        let code = known.unwrap_or(self.count);
        if known.is_none() {
            if self.list.len() < MOST_NAMES && self.bytes < NAME_BYTES {
                self.bytes += cell.len();
                self.list.push(cell.into());
                self.codes.insert(cell.into(), code);
            }
            self.count += 1;
        }
        let last = self.last.get_or_insert_default();
        cell.clone_into(&mut last.0);
        last.1 = code;
        code
    }
}
