//! The order of a misère quotient against the heap, with each rise labelled.

use super::prelude::*;

pub const KIND: Declaration = Declaration {
    summary: "The order of the misère quotient against the heap",
    takes: &["y", "xscale", "yscale", "xlim", "ylim", "curve"],
    input: Input::Table(&[Computed::Quotient], draw),
};

/// The most rises that get a dot and a label each.
const MOST_DOTS: usize = 60;

fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let x = table.column(&settings.given.x, &["heap"], "x")?;
    let y = table.column(&settings.given.y, &["order"], "y")?;
    let rows = table.read([Some(x), Some(y)])?;
    let [heaps, orders] = &rows.series;
    rows.series.iter().try_for_each(Series::need_some_numbers)?;
    table.need_one_game(heaps)?;
    let mut rises = Vec::new();
    rows.each(|[heap, order]| {
        rises.extend((!heap.is_nan() && !order.is_nan()).then_some((heap, order)));
    })?;
    rises.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let end =
        *rises.last().ok_or_else(|| nothing_to_draw("no row has both a heap and an order"))?;
    rises.dedup_by_key(|&mut (_, order)| order);

    let is_whole = heaps.name == "heap" && orders.name == "order";
    let claim = table.stated_period().filter(|claim| claim.proved && is_whole);
    let mut keys = claim.map_or(Vec::new(), |claim| claim.keys(settings));
    let x = Axis::across(heaps, false, settings)?.padded(8.0, 8.0);
    let mut y = Axis::up(orders, orders.hi >= 100.0 * orders.least_positive, settings)?;
    if is_whole {
        y.label = "order of the misère quotient".into();
        keys.extend(reach(table).map(LegendKey::note));
    }
    let y = y.raised(2.0 * settings.font_size, settings).padded(5.0, 0.0);
    let plan = ChartPlan { title: table.title(), x, y, keys, shades: None };
    let mut chart = Chart::new(settings, plan)?;
    claim.into_iter().for_each(|claim| claim.mark(&mut chart, heaps));

    let places: Vec<_> = rises.iter().map(|&rise| chart.at(rise)).collect();
    let colour = settings.palette.data;
    chart.line("order-line", colour, &staircase(&[&rises[..], &[end]].concat()), 0.8);
    let first_shown = if rises.len() <= MOST_DOTS { 0 } else { rises.len() - 1 };
    // The highest comes first. A label may lean, but not over the dot before its own.
    for rise in (first_shown..rises.len()).rev() {
        if !chart.shows(rises[rise]) {
            continue;
        }
        let (at, text) = (places[rise], orders.text(rises[rise].1));
        chart.point("rise", Symbol::Dot, 1.5, Datum::new(rises[rise], colour));
        let before = places[..rise].last().filter(|before| before.1 - at.1 < settings.small());
        let slack = match before.filter(|_| rise + 1 < rises.len()) {
            Some(before) => 0.4 * (at.0 - before.0),
            None => settings.font.width(&text, settings.small()),
        };
        chart.label("rise-label", &text, at, -1.0, slack);
    }
    Ok(chart.finish())
}

/// How far a partial quotient holds.
fn reach(table: FigureTable) -> Option<String> {
    let last = words::whole(table.part("summary", "heaps")?.as_u64()?);
    let stopped = table.part("summary", "stopped").map_or("", |_| ", where the budget ended");
    (table.part("summary", "status")? == "partial")
        .then(|| format!("partial: to heap {last}{stopped}"))
}
