//! A sequence in rows one period wide, with the exceptions marked.

use grundy_core::period::Period;
use grundy_core::table::{Batch, Cell, Field, Frame, Generated, Metadata};

use super::prelude::*;
use crate::claim::StatedPeriod;
use crate::lattice::SMALLEST_NUMBER;

pub const KIND: Declaration = Declaration {
    summary: "The values in rows one period wide, with the exceptions marked",
    takes: &["y", "width", "xlim"],
    input: Input::Table(&[Computed::Values { heaps, exceptions: true }], draw),
};

/// Exceptions are found for periods up to this; each heap of a period takes eight bytes.
const LONGEST_PERIOD: u64 = 1 << 24;
/// The most cells, and the most columns, of a wrapped table of text.
const MOST_CELLS: u64 = 1_000_000;
const MOST_COLUMNS: i64 = 1000;
/// A figure that would have more rows than this puts several periods in each.
const MOST_LINES: u64 = 200;

/// A sequence, and how it is folded.
struct Wrapped<'a> {
    rows: PackedRows<'a, 2>,
    width: i64,
    /// The heap at the start of the first row, which is a multiple of the width.
    first: i64,
    lines: i64,
    period: Option<Period>,
    /// For each heap's remainder, the periodic value less its saltuses; NaN if the table lacks it.
    pattern: Vec<f64>,
    /// What is known of the period.
    note: String,
}

impl<'a> Wrapped<'a> {
    /// Wraps the values or, of a table of P-positions, the outcomes, which `outcomes` then holds.
    fn new(
        table: FigureTable<'a>,
        outcomes: &'a mut Option<Generated<'static>>,
        most_lines: u64,
        settings: &PlotSettings,
    ) -> Result<Self> {
        let mut rows = table.one_sequence(settings)?;
        let of_outcomes = table.lists_p_positions(&rows);
        let claim = table.claim_for(&rows.series[0], &rows.series[1], of_outcomes);
        if of_outcomes {
            let source = outcomes.insert(crate::outcomes::outcomes(&rows)?);
            rows = PackedRows::read(source, [Some(0), Some(1)], table.control)?;
        }
        let [heaps, values] = &rows.series;
        let (period, note) = match claim {
            Some(claim @ StatedPeriod { period, .. }) => (
                // Outcomes gain nothing from one period to the next.
                Some(if values.is_text() { Period { saltus: 0, ..period } } else { period }),
                format!("preperiod {}, {}", words::whole(period.preperiod), claim.words()),
            ),
            None if table.is_open() => (None, "no period found".into()),
            None => match table.apparent_period(&rows)? {
                Some(p) => {
                    (Some(p), format!("apparent period {} (not proved)", words::whole(p.period)))
                }
                None => (None, String::new()),
            },
        };
        let (lo, hi) = (heaps.exact(heaps.lo), heaps.exact(heaps.hi));
        let span = hi - lo + 1;
        let plain = if span <= 600 { 20 } else { (span.isqrt() / 20 + 1) * 20 };
        let natural = period.map(|p| natural_width(p.period)).map(|width| {
            let is_tall = span as u64 / width > most_lines;
            if is_tall { (plain as u64 / width).max(1) * width } else { width }
        });
        let width = settings.width.or(natural).map_or(plain, |width| width.min(1 << 52) as i64);
        let first = lo - lo.rem_euclid(width);
        let lines = (hi - first) / width + 1;
        let period =
            period.filter(|p| p.period <= LONGEST_PERIOD && i128::from(p.preperiod) > lo.into());
        let mut wrapped = Self { rows, width, first, lines, period, pattern: Vec::new(), note };
        if let Some(period) = period {
            let mut pattern = vec![f64::NAN; period.period as usize];
            let mut missing = pattern.len();
            wrapped.rows.each_until(|[place, value]| {
                let heap = wrapped.rows.series[0].exact(place);
                if !(place + value).is_nan() && heap >= 0 && heap as u64 >= period.preperiod {
                    let (remainder, base) = reduce(period, heap, value);
                    missing -= usize::from(pattern[remainder].is_nan());
                    pattern[remainder] = base;
                }
                missing == 0
            })?;
            for (heap, value) in (period.preperiod as i64..i64::MAX).zip(table.first_period()) {
                let (remainder, base) = reduce(period, heap, value);
                pattern[remainder] = base;
            }
            wrapped.pattern = pattern;
        }
        Ok(wrapped)
    }

    fn each(&self, mut visit: impl FnMut(i64, f64) + Send) -> Result<()> {
        self.rows.each(|[heap, value]| {
            if !heap.is_nan() && !value.is_nan() {
                visit(self.rows.series[0].exact(heap), value);
            }
        })
    }

    /// Whether a heap's value is not the one that the period, run backwards, would give it.
    #[inline]
    fn is_exception(&self, heap: i64, value: f64) -> bool {
        self.period.is_some_and(|period| {
            heap >= 0 && (heap as u64) < period.preperiod && {
                let (remainder, base) = reduce(period, heap, value);
                (self.pattern[remainder] - base).abs() > 0.0
            }
        })
    }

    /// The note, and a warning if the table ends before it shows one whole period.
    fn notes(&self) -> Vec<String> {
        let short = self.pattern.iter().any(|value| value.is_nan());
        let warning = short.then(|| "too few heaps to find every exception".to_owned());
        [self.note.clone()].into_iter().filter(|note| !note.is_empty()).chain(warning).collect()
    }
}

/// A heap's place in the period, and its value less the saltus of each period before it.
fn reduce(period: Period, heap: i64, value: f64) -> (usize, f64) {
    let (periods, remainder) = (heap as u64 / period.period, heap as u64 % period.period);
    (remainder as usize, value - periods as f64 * period.saltus as f64)
}

fn heaps(period: Option<(u64, u64)>, quick: u64, settings: &PlotSettings) -> u64 {
    let Some((preperiod, period)) = period else { return quick.min(400) };
    let width = settings.width.unwrap_or(natural_width(period));
    (preperiod + 2 * period).div_ceil(width).max(4).saturating_mul(width)
}

/// One period a row would make a short one a mere column.
fn natural_width(period: u64) -> u64 {
    if period < 4 { 12 } else { period }
}

fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    if let Some(outcome) = table.loopy_outcomes(&settings.given.y)? {
        return super::values::draw_wrapped(table, outcome, settings);
    }
    let mut outcomes = None;
    let wrapped = &Wrapped::new(table, &mut outcomes, MOST_LINES, settings)?;
    let Wrapped { width, first, lines, .. } = *wrapped;
    let values = &wrapped.rows.series[1];
    let label = format!("heap mod {}", words::whole(width));
    let x = Axis { label, ..Lattice::span(0.0, (width - 1) as f64) };
    let y = Axis {
        label: "first heap".into(),
        labels: TickLabels::Rows { first, step: width },
        downwards: true,
        ..Lattice::span(0.0, (lines - 1) as f64)
    };
    let mut cells = Lattice::within_limits(x, y, false, settings)?;

    let room = settings.rough_plot(0.9);
    let size = SMALLEST_NUMBER * settings.font_size;
    let longest =
        settings.font.widest([values.lo, values.hi].map(|value| values.text(value)), size);
    let fit = width as f64 * 1.3 * longest <= room.0 && lines as f64 * 1.4 * size <= room.1;
    let coloured = !fit || !values.whole || cells.is_merged() || settings.colour_scale.is_some();
    // Letters alone would not show the pattern of outcomes.
    let coloured = coloured || values.is_text();
    cells.shades =
        coloured.then(|| Shades::of(&wrapped.rows, 1, false, PALE, settings)).transpose()?;
    let (mut line, mut start) = (0, first);
    wrapped.each(|heap, value| {
        let flag = if wrapped.is_exception(heap, value) { Flag::Exception } else { Flag::Plain };
        // Heaps mostly come in order, which saves a division.
        if heap - start == width {
            (line, start) = (line + 1, heap);
        } else if !(0..width).contains(&(heap - start)) {
            line = (heap - first) / width;
            start = first + line * width;
        }
        cells.set((heap - start) as f64, line as f64, value, flag);
    })?;
    let mut keys: Vec<_> = wrapped.notes().into_iter().map(LegendKey::note).collect();
    keys.extend(cells.note_crowding());
    cells.draw(table.title(), Some(values), keys, settings)
}

/// The same rows as a table. Its metadata has a `caption`, and lists the row and column of each
/// exception under `bold`.
pub fn tabulate(table: FigureTable, settings: &PlotSettings) -> Result<Frame> {
    let mut outcomes = None;
    let wrapped = &Wrapped::new(table, &mut outcomes, u64::MAX, settings)?;
    let Wrapped { width, first, lines, .. } = *wrapped;
    let values = &wrapped.rows.series[1];
    values.need_whole()?;
    if width > MOST_COLUMNS || (width * lines) as u64 > MOST_CELLS {
        let [most, columns, cells] = [MOST_CELLS as i64, width, width * lines].map(grouped);
        let (width, to) = (argument("width"), argument("to"));
        return Err(Error::limit(format!(
            "a wrapped table has at most {MOST_COLUMNS} columns and {most} cells, and this one \
             would have {columns} and {cells}; lower {width} or {to}"
        )));
    }
    let mut cells = vec![Cell::Null; (width * lines) as usize];
    let mut bold = Vec::new();
    wrapped.each(|heap, value| {
        cells[(heap - first) as usize] = match values.names() {
            Some(names) => Cell::Text(&names[value as usize]),
            None => Cell::Int(values.exact(value)),
        };
        if wrapped.is_exception(heap, value) {
            bold.push((((heap - first) / width) as usize, ((heap - first) % width + 1) as usize));
        }
    })?;
    bold.sort_unstable();
    let field = if values.is_text() { Field::text } else { Field::int };
    let places = (0..width).map(|place| field(format!("+{place}")));
    let fields: Vec<_> = [Field::int("heap")].into_iter().chain(places).collect();
    let mut rows = Batch::new(&fields);
    for (line, cells) in (0..).zip(cells.chunks(width as usize)) {
        let cells = [Cell::Int(first + line * width)].into_iter().chain(cells.iter().copied());
        rows.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
    }
    let mut parts = vec![table.title()];
    parts.extend(wrapped.notes());
    parts.extend(bold.first().map(|_| "exceptions are in bold".to_owned()));
    parts.retain(|part| !part.is_empty());
    let caption = settings.given.title.clone().unwrap_or(words::plain(&parts.join("; ")));
    let metadata = Metadata { caption: Some(caption), bold: Some(bold), ..Metadata::default() };
    Ok(Frame { fields, rows, metadata: Some(metadata) })
}
