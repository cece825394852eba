//! The sequence of one heap's P-positions: how many lie at or below each heap.

use super::prelude::*;

/// Up to this many P-positions, each is a dot on a staircase.
const MOST_STEPS: u64 = 200;

/// `rows` are heaps and, unless all are P-positions, their values.
pub fn draw(table: FigureTable, rows: &PackedRows<3>, settings: &PlotSettings) -> Result<Drawing> {
    let [heaps, values, _] = &rows.series;
    let x = Axis::across(heaps, false, settings)?.padded(4.0, 4.0);
    let bins = Bins::new(&x, 8.0 * settings.rough_plot(RATIO).0, 1);
    // For each bin, its P-positions and the last of them.
    let mut found = vec![(0u64, f64::MIN); bins.count()];
    // Those before the limits count too.
    let mut total = 0;
    rows.each(|[heap, value, _]| {
        let is_p = values.name.is_empty() || (value == 0.0 && values.origin == 0);
        if is_p && !heap.is_nan() && x.shows(heap) {
            let bin = &mut found[bins.of(heap)];
            *bin = (bin.0 + 1, bin.1.max(heap));
        } else if is_p && heap < x.lo {
            total += 1;
        }
    })?;
    let before = total;
    let mut points = Vec::new();
    for (count, heap) in found.into_iter().filter(|bin| bin.0 > 0) {
        total += count;
        points.push((heap, total as f64));
    }
    if points.is_empty() {
        return Err(nothing_to_draw("none of these heaps is a P-position"));
    }
    let label = "P-positions so far";
    let y = match settings.y_scale {
        Some(Scale::Log) => Axis::log(label, 1.0, total as f64, true),
        _ => Axis::linear(label, before as f64, total as f64, true),
    };
    let y = y.limited(settings.y_limits)?;
    let claim = table.claim_for(heaps, values, true);
    let keys = claim.map_or(Vec::new(), |claim| claim.keys(settings));
    let plan = ChartPlan { title: table.title(), x, y: y.padded(4.0, 6.0), keys, shades: None };
    let mut chart = Chart::new(settings, plan)?;
    claim.into_iter().for_each(|claim| claim.mark(&mut chart, heaps));
    chart.guides();
    let mut path = staircase(&points);
    path.push((heaps.hi.min(chart.x.axis.hi), total as f64));
    chart.line("staircase", settings.palette.data, &path, 0.7);
    let shown = total - before;
    for &at in points.iter().filter(|_| shown <= MOST_STEPS) {
        let radius = if shown <= 50 { 1.8 } else { 1.1 };
        chart.point("p-position", Symbol::Dot, radius, Datum::new(at, settings.palette.accent));
    }
    Ok(chart.finish())
}
