use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use grundy_core::table::{Field, Frame, Sink, Source};
use grundy_core::{Control, Result};
use grundy_plot::FigureKind;

use crate::support::*;

/// One batch, over and over.
struct Repeated {
    batch: Frame,
    times: usize,
    scans: AtomicU32,
}

impl Source for Repeated {
    fn fields(&self) -> &[Field] {
        self.batch.fields()
    }

    fn metadata(&self) -> Option<&grundy_core::table::Metadata> {
        None
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        self.scans.fetch_add(1, Relaxed);
        (0..self.times).try_for_each(|_| self.batch.scan(columns, sink))
    }
}

#[test]
fn a_table_is_scanned_once_unless_it_is_too_large_to_keep() {
    let (heaps, values) = (|| 0..100_000, || (0..100_000).map(|n| n * n % 11));
    let narrow = table([ints("heap", heaps()), ints("grundy", values())]);
    let wide = table([
        floats("heap", heaps().map(|n| n as f64)),
        floats("grundy", values().map(|v| v as f64)),
    ]);
    let [(narrow, once), (wide, twice)] = [narrow, wide].map(|batch| {
        let source = Repeated { batch, times: 140, scans: AtomicU32::new(0) };
        let drawing = FigureKind::Histogram.draw(reading(&source, &Control::new()), &usual());
        (drawing.unwrap(), source.scans.into_inner())
    });
    assert_eq!((once, twice), (1, 2));
    assert!(narrow == wide && narrow.marks_of("count").count() == 6);
}

#[test]
fn more_games_than_can_be_named_are_counted() {
    let games = || 0..70_000;
    let table = table([
        texts("game", games().map(|i| format!("sub:{i}"))),
        ints("period", games().map(|i| if i == 69_000 { 9 } else { 2 })),
    ]);
    let drawing = draw(FigureKind::Growth, &table);
    assert_eq!(drawing.words("x-label"), ["game, counted from 0"]);
    assert_eq!(drawing.words("legend"), ["record; the highest is 9, for S = {69000}"]);
    assert_eq!(drawing.places("record", LINEAR), [(0, 2), (69_000, 9)]);
}
