//! How often each value occurs, rare against common.

use super::prelude::*;

pub const KIND: Declaration = Declaration {
    summary: "How often each value occurs, rare against common",
    takes: &["xscale", "yscale", "xlim", "ylim"],
    input: Input::Table(&[Computed::Values { heaps, exceptions: false }, Computed::Sweep], draw),
};

/// The least width of a bar, in points, and the least room for a value that is drawn as a dot.
const BAR: f64 = 2.5;
const DOT: f64 = 0.25;
/// Bars for a column of fractions, or on a log axis.
const ROUGH_BARS: f64 = 60.0;

fn heaps(period: Option<(u64, u64)>, quick: u64, _: &PlotSettings) -> u64 {
    period.map_or(quick.min(100_000), |_| super::sequence::heaps(period, quick))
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
    let x = Axis::across(values, long, settings)?;
    // A bar of several values would mix the rare with the common, so each gets a dot.
    let room = settings.rough_plot(RATIO).0;
    let dots = mask.is_some() && !x.log && (DOT..BAR).contains(&(room / (x.hi - x.lo + 1.0)));
    let most = match x.whole && !x.log {
        true => room / if dots { DOT } else { BAR },
        false => ROUGH_BARS,
    };
    let bins = Bins::new(&x, most, 1);
    // Common, then rare.
    let mut counts = vec![[0u64; 2]; bins.count()];
    let (mut unproved, mut blank, mut totals) = (0, 0, [0u64; 2]);
    rows.each(|[value, heap, status, weight]| {
        if status == open || status == conjectured {
            unproved += 1;
        } else if value.is_nan() {
            blank += 1;
        } else {
            let (heap, whole) = (heaps.exact(heap) as usize, values.exact(value) as usize);
            let rare = mask.is_some_and(|mask| mask.is_rare(heap, whole));
            let (class, weight) = (usize::from(rare), counted.map_or(1, |_| weight as u64));
            totals[class] = totals[class].saturating_add(weight);
            if x.shows(value) {
                let count = &mut counts[bins.of(value)][class];
                *count = count.saturating_add(weight);
            }
        }
    })?;

    let thing = ["heap", "game"]
        .into_iter()
        .find(|name| table.find(name).is_some())
        .unwrap_or(if counted.is_some() { "heap" } else { "row" });
    let all = || counts.iter().flatten().copied().filter(|&count| count > 0);
    let (least, most) = (all().min().unwrap_or(1) as f64, all().max().unwrap_or(1) as f64);
    let log = most >= 100.0 * least && settings.y_limits.are_positive();
    let y = match settings.y_scale.map_or(log, |scale| scale == Scale::Log) {
        true => Axis::log(format!("{thing}s"), 0.6, most, true),
        false => Axis::linear(format!("{thing}s"), 0.0, most, true),
    };
    let y = y.limited(settings.y_limits)?;
    let (roles, colours) = (["common", "rare"], [settings.palette.data, settings.palette.accent]);
    let symbols = if dots { [Symbol::Dot, Symbol::Diamond] } else { [Symbol::Square; 2] };
    let mut keys = Vec::new();
    for (class, name) in roles.into_iter().enumerate().filter(|_| mask.is_some()) {
        let text = format!("{name} ({})", words::counted(totals[class], thing));
        keys.push(LegendKey::new(symbols[class], colours[class], text));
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
        // With a parity in the mask a value can be both, and the two bars share its place.
        let width = if count.contains(&0) { width } else { width / 2.0 };
        let mut left = x - if count.contains(&0) { width / 2.0 } else { width };
        for class in (0..2).filter(|&class| count[class] > 0) {
            let at = (bins.middle(bin, &chart.x.axis), count[class] as f64);
            let item = Datum::new(at, colours[class]);
            let role = if mask.is_some() { roles[class] } else { "count" };
            if dots {
                chart.point(role, symbols[class], 1.2, item);
            } else if at.1 >= chart.y.axis.lo {
                let top = chart.y.at(at.1).min(chart.area.bottom - 0.8);
                chart.block(role, Rect { left, top, right: left + width, ..chart.area }, item);
            }
            left += width;
        }
    }
    Ok(chart.finish())
}
