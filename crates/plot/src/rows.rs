//! Reading the few columns that a figure needs, once.
//!
//! A figure must know its columns' ranges before it can bin them. So the first scan also keeps the
//! cells, packed as narrowly as each batch allows: consecutive heaps take no memory, and small
//! values a byte each. Only a table too large for that is scanned again.

use grundy_core::table::{Kind, Source};
use grundy_core::{Control, Result};

use crate::packed::PackedCells;
use crate::series::Series;
use crate::settings::nothing_to_draw;
use crate::words;

/// Memory for packed cells. More saves a second scan of larger tables.
const KEPT_BYTES: usize = 208 << 20;
/// Rows handed on at a time, few enough to stay in the cache.
const CHUNK: usize = 2048;

/// `N` columns of a table, of which some may be absent and then read as nulls.
pub struct PackedRows<'a, const N: usize> {
    source: &'a dyn Source,
    control: &'a Control,
    /// The different columns to scan, and which of them each of the `N` is.
    places: Vec<usize>,
    slots: [Option<usize>; N],
    kept: Option<Vec<(usize, Vec<PackedCells>)>>,
    pub series: [Series; N],
    pub count: u64,
}

impl<'a, const N: usize> PackedRows<'a, N> {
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
            bytes += packed.iter().map(PackedCells::bytes).sum::<usize>();
            kept.take_if(|_| bytes > KEPT_BYTES);
            kept.iter_mut().zip([(rows, packed)]).for_each(|(kept, batch)| kept.push(batch));
            Ok(())
        })?;
        if count == 0 {
            return Err(nothing_to_draw("the table has no rows"));
        }
        found.iter_mut().for_each(Series::choose_origin);
        let series = slots.map(|i| i.map_or(Series::new("", Kind::Int), |i| found[i].clone()));
        Ok(Self { source, control, places, slots, kept, series, count })
    }

    /// Visits the rows in order. A null is NaN.
    pub fn each(&self, mut visit: impl FnMut([f64; N]) + Send) -> Result<()> {
        self.each_until(|row| {
            visit(row);
            false
        })
    }

    /// The values of the last `most` heaps, or of all if they are fewer; NaN where a heap is
    /// missing. The first two columns are the heaps and the values.
    pub fn last_values(&self, most: usize) -> Result<Vec<f64>> {
        let heaps = &self.series[0];
        let first = heaps.lo.max(heaps.hi - most as f64 + 1.0);
        let mut values = vec![f64::NAN; (heaps.hi - first) as usize + 1];
        self.each(|row| {
            if row[0] >= first {
                values[(row[0] - first) as usize] = row[1];
            }
        })?;
        Ok(values)
    }

    /// Visits the rows in order, until `visit` says that it has seen enough.
    pub fn each_until(&self, mut visit: impl FnMut([f64; N]) -> bool + Send) -> Result<()> {
        let mut enough = false;
        let mut buffers = Box::new([[f64::NAN; CHUNK]; N]);
        let mut replay = |rows: usize, packed: &[PackedCells]| {
            for start in (0..rows).step_by(CHUNK) {
                self.control.check()?;
                if enough {
                    break;
                }
                let length = CHUNK.min(rows - start);
                for ((buffer, slot), series) in buffers.iter_mut().zip(self.slots).zip(&self.series)
                {
                    if let Some(slot) = slot {
                        packed[slot].unpack(start, series.origin, &mut buffer[..length]);
                    }
                }
                enough = (0..length).any(|row| visit(std::array::from_fn(|i| buffers[i][row])));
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
    sink: &mut (dyn FnMut(usize, Vec<PackedCells>) -> Result<()> + Send),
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
