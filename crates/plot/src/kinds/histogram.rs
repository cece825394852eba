//! How often each value occurs, rare against common.

use super::prelude::*;

pub const KIND: Declaration = Declaration {
    name: "histogram",
    summary: "How often each value occurs, rare against common",
    takes: &["xscale", "yscale"],
    input: Input::Table(&[Computed::Values { heaps, exceptions: false }, Computed::Sweep], draw),
    tabulate: None,
};

/// The least width of a bar, in points.
const BAR: f64 = 0.5;
/// Bars for a column of fractions, or on a log axis.
const ROUGH_BARS: f64 = 60.0;

fn heaps(period: Option<(u64, u64)>, quick: u64, settings: &PlotSettings) -> u64 {
    period.map_or(quick.min(100_000), |_| super::sequence::heaps(period, quick, settings))
}

fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let column = table.period_column(&settings.given.x, "x")?;
    let status = table.find("status").filter(|&status| status != column);
    // `values --histogram` has counted already.
    let counted = table.find("count").filter(|_| table.name(column) == "grundy");
    let rows = table.read([Some(column), table.find("heap"), status, counted])?;
    let [values, heaps, status, weights] = &rows.series;
    let (open, conjectured) = status.unproved_codes(values)?;
    weights.need_numbers()?;
    let mask = table.mask(counted.map_or(Some(heaps), |_| None), values);
    let long = values.name.contains("period") && values.hi >= 1000.0 * values.least_positive;
    let x = Axis::of(values, settings.x_scale, long)?;
    let most = if x.whole && !x.log { settings.rough_plot(RATIO).0 / BAR } else { ROUGH_BARS };
    let bins = Bins::new(&x, most, 1);
    // Common, then rare.
    let mut counts = vec![[0u64; 2]; bins.count()];
    let (mut unproved, mut blank) = (0, 0);
    rows.each(|[value, heap, status, weight]| {
        if status == open || status == conjectured {
            unproved += 1;
        } else if value.is_nan() {
            blank += 1;
        } else {
            let (heap, whole) = (heaps.exact(heap) as usize, values.exact(value) as usize);
            let rare = mask.is_some_and(|mask| mask.is_rare(heap, whole));
            let count = &mut counts[bins.of(value)][usize::from(rare)];
            *count = count.saturating_add(counted.map_or(1, |_| weight as u64));
        }
    })?;

    let thing = ["heap", "game"]
        .into_iter()
        .find(|name| table.find(name).is_some())
        .unwrap_or(if counted.is_some() { "heap" } else { "row" });
    let all = || counts.iter().flatten().copied().filter(|&count| count > 0);
    let (least, most) = (all().min().unwrap_or(1) as f64, all().max().unwrap_or(1) as f64);
    let y = match settings.y_scale.map_or(most >= 100.0 * least, |scale| scale == Scale::Log) {
        true => Axis::log(format!("{thing}s"), 0.6, most, true),
        false => Axis::linear(format!("{thing}s"), 0.0, most, true),
    };
    let colours = [settings.palette.data, settings.palette.accent];
    let mut keys = Vec::new();
    for (class, name) in ["common", "rare"].into_iter().enumerate().filter(|_| mask.is_some()) {
        let total = counts.iter().map(|count| count[class]).fold(0, u64::saturating_add);
        let text = format!("{name} ({})", words::counted(total, thing));
        keys.push(LegendKey::new(Symbol::Square, colours[class], text));
    }
    if let Some(width) = bins.width().filter(|&width| width > 1) {
        keys.push(LegendKey::note(format!("each bar covers {} values", words::whole(width))));
    }
    keys.extend(LegendKey::left_out(unproved, thing, "not proved"));
    keys.extend(LegendKey::left_out(blank, thing, "with no value"));

    let pad = 3.0 + (0.6 * settings.rough_plot(RATIO).0 / (bins.count() + 1) as f64).min(20.0);
    let (x, y) = (x.padded(pad, pad), y.padded(0.0, 6.0));
    let plan = ChartPlan { title: table.title(), x, y, keys, shades: None };
    let mut chart = Chart::new(settings, plan)?;
    chart.guides();
    for (bin, count) in counts.iter().enumerate() {
        let (x, width) = bins.place(bin, &chart.x);
        let width = if width > 3.0 { (0.8 * width).min(2.0 * pad - 6.0) } else { width };
        // With a parity in the mask a value can be both; the shorter bar stands in front.
        let order = if count[0] >= count[1] { [0, 1] } else { [1, 0] };
        for class in order.into_iter().filter(|&class| count[class] > 0) {
            let top = chart.y.at(count[class] as f64).min(chart.area.bottom - 0.8);
            let bar = Rect::between((x - width / 2.0, top), (x + width / 2.0, chart.area.bottom));
            chart.drawing.add(["common", "rare"][class], colours[class], Geometry::Box(bar));
        }
    }
    Ok(chart.finish())
}
