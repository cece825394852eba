//! Reading the few columns that a figure needs, once.
//!
//! A figure must know its columns' ranges before it can bin them. So the first scan also keeps the
//! cells, packed as narrowly as each batch allows: consecutive heaps take no memory, and small
//! values a byte each. Only a table too large for that is scanned again.

use std::collections::HashMap;

use grundy_core::table::{Column, Data, Kind, Source, Texts};
use grundy_core::{Control, Error, Result};

use crate::axis::Labels;
use crate::words;

/// Memory for packed cells. More saves a second scan of larger tables.
const KEPT_BYTES: usize = 208 << 20;
/// Rows handed on at a time, few enough to stay in the cache.
const CHUNK: usize = 2048;
/// Past either limit, a text column's cells are told apart only from the one before.
const MOST_NAMES: usize = 1 << 16;
const NAME_BYTES: usize = 8 << 20;
/// A narrow range of numbers above this is drawn as offsets, since floats would merge them.
const HUGE: i64 = 1_000_000_000_000;

/// What one scan tells of a column. Text counts as 0, 1, 2, … in order of first appearance.
#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    /// Cells that are not null.
    pub present: u64,
    pub lo: f64,
    pub hi: f64,
    pub least_positive: f64,
    pub whole: bool,
    /// What was subtracted from every cell.
    pub origin: i64,
    ints: Option<(i64, i64)>,
    names: Option<Names>,
}

impl Series {
    fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: name.into(),
            present: 0,
            lo: f64::INFINITY,
            hi: f64::NEG_INFINITY,
            least_positive: f64::INFINITY,
            whole: true,
            origin: 0,
            ints: None,
            names: (kind == Kind::Text).then(Names::default),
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

    pub fn label(&self) -> String {
        let heading = words::heading(&self.name);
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

    pub fn labels(&self) -> Labels {
        let shown = |names: &[String]| names.iter().map(|name| words::name(name)).collect();
        self.names().map_or(Labels::Numbers, |names| Labels::Names(shown(names)))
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
    fn take(&mut self, Column { data, valid }: Column) -> Packed {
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
                return Packed::Floats(cells);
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
        macro_rules! narrow {
            ($variant:ident, $width:ty) => {{
                let mut offsets: Vec<$width> =
                    cells.iter().map(|cell| cell.wrapping_sub(lo) as $width).collect();
                let nulls = offsets.iter_mut().zip(valid.iter().flatten()).filter(|(_, ok)| !**ok);
                nulls.for_each(|(offset, _)| *offset = <$width>::MAX);
                Packed::$variant(lo, offsets)
            }};
        }
        match if count > 0 { hi.abs_diff(lo) } else { 0 } {
            _ if counts_up => Packed::Run(first),
            ..0xff => narrow!(Bytes, u8),
            ..0xffff => narrow!(Shorts, u16),
            ..0xffff_ffff => narrow!(Words, u32),
            _ => narrow!(Longs, u64),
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

    fn choose_origin(&mut self) {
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
struct Names {
    list: Vec<String>,
    codes: HashMap<String, i64>,
    bytes: usize,
    count: i64,
    last: Option<(String, i64)>,
}

impl Names {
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

/// One batch of one column: a base and offsets from it, of which the largest possible is a null.
enum Packed {
    /// Counts up from this number.
    Run(i64),
    Bytes(i64, Vec<u8>),
    Shorts(i64, Vec<u16>),
    Words(i64, Vec<u32>),
    Longs(i64, Vec<u64>),
    Floats(Vec<f64>),
}

impl Packed {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Run(_) => 0,
                Self::Bytes(_, cells) => size_of_val(&cells[..]),
                Self::Shorts(_, cells) => size_of_val(&cells[..]),
                Self::Words(_, cells) => size_of_val(&cells[..]),
                Self::Longs(_, cells) => size_of_val(&cells[..]),
                Self::Floats(cells) => size_of_val(&cells[..]),
            }
    }

    /// Fills `out` with the cells from `start` on, less `origin`, and NaN for a null.
    fn unpack(&self, start: usize, origin: i64, out: &mut [f64]) {
        macro_rules! widen {
            ($base:expr, $cells:expr, $null:expr) => {{
                let base = $base.wrapping_sub(origin) as f64;
                for (out, &cell) in out.iter_mut().zip(&$cells[start..]) {
                    *out = if cell == $null { f64::NAN } else { base + f64::from(cell) };
                }
            }};
        }
        match self {
            Self::Run(first) => {
                let base = (first - origin + start as i64) as f64;
                out.iter_mut().zip(0i32..).for_each(|(out, i)| *out = base + f64::from(i));
            }
            Self::Bytes(base, cells) => widen!(base, cells, u8::MAX),
            Self::Shorts(base, cells) => widen!(base, cells, u16::MAX),
            Self::Words(base, cells) => widen!(base, cells, u32::MAX),
            Self::Longs(base, cells) => {
                for (out, &cell) in out.iter_mut().zip(&cells[start..]) {
                    let value = base.wrapping_add_unsigned(cell).wrapping_sub(origin);
                    *out = if cell == u64::MAX { f64::NAN } else { value as f64 };
                }
            }
            Self::Floats(cells) => out.copy_from_slice(&cells[start..][..out.len()]),
        }
    }
}

/// `N` columns of a table, of which some may be absent and then read as nulls.
pub struct Rows<'a, const N: usize> {
    source: &'a dyn Source,
    control: &'a Control,
    /// The different columns to scan, and which of them each of the `N` is.
    places: Vec<usize>,
    slots: [Option<usize>; N],
    kept: Option<Vec<(usize, Vec<Packed>)>>,
    pub series: [Series; N],
    pub count: u64,
}

impl<'a, const N: usize> Rows<'a, N> {
    /// Scans the table. One with no rows is an error.
    pub fn read(
        source: &'a dyn Source,
        columns: [Option<usize>; N],
        control: &'a Control,
    ) -> Result<Self> {
        let mut places: Vec<usize> = columns.iter().flatten().copied().collect();
        places.sort_unstable();
        places.dedup();
        let slots = columns.map(|column| places.iter().position(|&place| Some(place) == column));
        let (mut kept, mut bytes, mut count) = (Some(Vec::new()), 0, 0);
        control.begin(0, "rows");
        let mut found = scan(source, &places, control, &mut |rows, packed| {
            count += rows as u64;
            bytes += packed.iter().map(Packed::bytes).sum::<usize>();
            kept.take_if(|_| bytes > KEPT_BYTES);
            kept.iter_mut().zip([(rows, packed)]).for_each(|(kept, batch)| kept.push(batch));
            Ok(())
        })?;
        if count == 0 {
            return Err(Error::input("the table has no rows, so there is nothing to draw"));
        }
        found.iter_mut().for_each(Series::choose_origin);
        let series = slots.map(|i| i.map_or(Series::new("", Kind::Int), |i| found[i].clone()));
        Ok(Self { source, control, places, slots, kept, series, count })
    }

    /// Visits the rows in order. A null is NaN.
    pub fn each(&self, mut visit: impl FnMut([f64; N]) + Send) -> Result<()> {
        let mut buffers = Box::new([[f64::NAN; CHUNK]; N]);
        let mut replay = |rows: usize, packed: &[Packed]| {
            for start in (0..rows).step_by(CHUNK) {
                self.control.check()?;
                let length = CHUNK.min(rows - start);
                for ((buffer, slot), series) in buffers.iter_mut().zip(self.slots).zip(&self.series)
                {
                    if let Some(slot) = slot {
                        packed[slot].unpack(start, series.origin, &mut buffer[..length]);
                    }
                }
                (0..length).for_each(|row| visit(std::array::from_fn(|i| buffers[i][row])));
            }
            Ok(())
        };
        if let Some(kept) = &self.kept {
            return kept.iter().try_for_each(|(rows, packed)| replay(*rows, packed));
        }
        self.control.begin(self.count, "rows");
        scan(self.source, &self.places, self.control, &mut |rows, packed| replay(rows, &packed))?;
        Ok(())
    }
}

fn scan(
    source: &dyn Source,
    places: &[usize],
    control: &Control,
    sink: &mut (dyn FnMut(usize, Vec<Packed>) -> Result<()> + Send),
) -> Result<Vec<Series>> {
    let fields = places.iter().map(|&place| &source.fields()[place]);
    let mut all: Vec<Series> =
        fields.map(|field| Series::new(&words::column(&field.name), field.kind)).collect();
    source.scan(places, &mut |batch| {
        control.check()?;
        let rows = batch.rows();
        control.advance(rows as u64);
        sink(rows, all.iter_mut().zip(batch.columns).map(|(s, column)| s.take(column)).collect())
    })?;
    Ok(all)
}
