//! A table that lists only P-positions, with the heaps between them put back as N-positions.

use grundy_core::table::{Batch, Column, Field, Generated, Sink, Texts};
use grundy_core::{Error, Result, argument};

use crate::rows::PackedRows;

/// Each heap takes a bit.
const MOST_HEAPS: f64 = 1e9;
const BATCH_ROWS: usize = 1 << 16;

/// The columns `heap` and `outcome`, from the first P-position to the last.
pub fn outcomes(rows: &PackedRows<2>) -> Result<Generated<'static>> {
    let heaps = &rows.series[0];
    if heaps.hi - heaps.lo > MOST_HEAPS {
        let message = format!("a figure shows at most 10^9 heaps; lower {}", argument("to"));
        return Err(Error::limit(message));
    }
    let count = (heaps.hi - heaps.lo) as usize + 1;
    let mut is_p = vec![0u64; count.div_ceil(64)];
    rows.each(|[heap, value]| {
        if !heap.is_nan() && value == 0.0 {
            let place = (heap - heaps.lo) as usize;
            is_p[place / 64] |= 1 << (place % 64);
        }
    })?;
    let first = heaps.exact(heaps.lo);
    let scan = move |columns: &[usize], sink: &mut Sink<'_>| {
        let outcome = |i: usize| if is_p[i / 64] >> (i % 64) & 1 == 1 { 'P' } else { 'N' };
        for start in (0..count).step_by(BATCH_ROWS) {
            let places = || start..count.min(start + BATCH_ROWS);
            let column = |&column: &usize| match column {
                0 => Column::from(places().map(|i| first + i as i64).collect::<Vec<_>>()),
                _ => Column::from(Texts {
                    bytes: places().map(outcome).collect(),
                    ends: (1..=places().len()).collect(),
                }),
            };
            sink(Batch { columns: columns.iter().map(column).collect() })?;
        }
        Ok(())
    };
    let fields = vec![Field::int("heap"), Field::text("outcome")];
    Ok(Generated { fields, metadata: None, scan: Box::new(scan) })
}
