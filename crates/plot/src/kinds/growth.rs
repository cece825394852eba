//! A column of a sweep against a variable, with the records labelled.

use super::prelude::*;

pub const KIND: Declaration = Declaration {
    name: "growth",
    summary: "A column of a sweep against a variable, with the records labelled",
    takes: &["y", "color", "xscale", "yscale"],
    input: Input::Table(&[Computed::Sweep], draw),
    tabulate: None,
};

/// The height of the lane at the top that holds the open games, in points.
const LANE: f64 = 10.0;
/// The most records that get a symbol each.
const MOST_RECORDS: usize = 80;
/// Up to this many largest moves, the highest point of each is labelled, record or not.
const MOST_COLUMNS: usize = 40;

fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let mut usual = Vec::from_iter(table.requested("per"));
    usual.extend(["largest", "heap"].iter().chain(table.variables().last()).chain(&["game"]));
    usual.retain(|name| table.find(name).is_some());
    let x = table.column(&settings.given.x, &usual, "x")?;
    let y = table.period_column(&settings.given.y, "y")?;
    let colour = table.chosen(&settings.given.color)?;
    let rows = table.read([Some(x), Some(y), colour, table.find("status")])?;
    let [across, values, _, status] = &rows.series;
    across.need_cells()?;
    values.need_numbers()?;
    let (open_code, conjectured_code) = status.unproved_codes(values)?;

    // Periods grow about exponentially with the largest move, and as a power of other variables.
    let counts_moves = matches!(across.name.as_str(), "largest" | "size");
    let wide = |series: &Series, ratio: f64| series.hi >= ratio * series.least_positive;
    let one_each = rows.count as f64 <= across.hi - across.lo + 1.0;
    let power = !counts_moves && across.lo > 0.0 && wide(across, if one_each { 8.0 } else { 50.0 });
    let x = Axis::of(across, settings.x_scale, power)?;
    let y = Axis::of(values, settings.y_scale, wide(values, 10.0))?;
    let mut scatter = Scatter::new(&x, &y, rows.count, 1, settings).tinted(&rows, settings)?;
    let [mut lane, mut open, mut conjectured] = [(); 3].map(|()| Markers::new(&x, &y, settings));
    let (mut row, mut blank) = (0, 0);
    rows.each(|[at, value, tint, status]| {
        row += 1;
        if at.is_nan() || (value.is_nan() && status != open_code) {
            blank += 1;
        } else if value.is_nan() {
            lane.add(at, y.lo);
        } else if status == open_code {
            open.add(at, value);
        } else if status == conjectured_code {
            conjectured.add(at, value);
        } else {
            scatter.add(at, value, tint, row - 1);
        }
    })?;
    let things = if table.find("game").is_some() { "game" } else { "row" };
    let crowding = scatter.note_crowding();
    scatter.colour_by_count(&format!("{things}s"), settings);

    let accent = settings.palette.accent;
    let records = scatter.records();
    let unproved = table.unproved_elsewhere(lane.count + open.count + conjectured.count);
    let all_proved = lane.count + open.count + conjectured.count + unproved == 0;
    let mut keys = Vec::new();
    if let Some(best) = records.last() {
        let of = if all_proved { "" } else { " proved" };
        let holder = table.game_in(best.row)?.map_or(String::new(), |game| format!(", for {game}"));
        let text = format!("record; the highest{of} is {}{holder}", values.text(best.y));
        keys.push(LegendKey::new(Symbol::Diamond, accent, text));
    }
    let mut count = |symbol, count: u64, what: &str| {
        let text = format!("{what} ({})", words::counted(count, things));
        keys.extend((count > 0).then(|| LegendKey::new(symbol, accent, text)));
    };
    count(Symbol::Triangle, conjectured.count, "conjectured, not proved");
    count(Symbol::Cross, lane.count + open.count, "open");
    keys.extend(crowding);
    keys.extend(LegendKey::left_out(unproved, "more game", "not proved"));
    keys.extend(LegendKey::left_out(blank, things, "with no value"));

    // Room above the records for their labels.
    let y = y.raised(2.0 * settings.font_size, settings);
    let mut title = table.title();
    if !title.is_empty() && all_proved && !status.code("proved").is_nan() && !table.is_selection() {
        title += &format!(": {}, all proved", words::counted(rows.count, things));
    }
    let side = if x.log || x.hi - x.lo > 40.0 { 6.0 } else { 9.0 };
    let (x, y) =
        (x.padded(side, side + 2.0), y.padded(5.0, if lane.count > 0 { LANE + 3.0 } else { 0.0 }));
    let plan = ChartPlan { title, x, y, keys, shades: scatter.shades.as_ref() };
    let mut chart = Chart::new(settings, plan)?;
    chart.guides();
    scatter.draw(&mut chart);
    let radius = if lane.count + open.count + conjectured.count > 150 { 1.2 } else { 1.9 };
    open.draw(&mut chart, "open", Symbol::Cross, radius);
    conjectured.draw(&mut chart, "conjectured", Symbol::Triangle, radius);
    if lane.count > 0 {
        draw_lane(&mut chart, &lane, radius);
    }
    let every_column = counts_moves && scatter.peaks().len() <= MOST_COLUMNS;
    let highest = if every_column { scatter.peaks() } else { records.clone() };
    draw_records(&mut chart, &records, &highest, values);
    Ok(chart.finish())
}

/// Open games have no height, so they stand in a lane of their own above every value.
fn draw_lane(chart: &mut Chart, lane: &Markers, radius: f64) {
    let area = Rect { bottom: chart.area.top + LANE, ..chart.area };
    chart.drawing.line("lane", MUTED, (area.left, area.bottom), (area.right, area.bottom), 0.4);
    for (x, _) in lane.points() {
        let at = (chart.x.at(x), area.centre().1);
        chart.drawing.symbol("open", chart.settings.palette.accent, Symbol::Cross, at, radius);
    }
    chart.keep_clear(area);
}

/// Joins and labels `highest`, which is the records or else every column's highest point.
fn draw_records(chart: &mut Chart, records: &[Peak], highest: &[Peak], values: &Series) {
    let accent = chart.settings.palette.accent;
    let places: Vec<_> = highest.iter().map(|peak| chart.at((peak.x, peak.y))).collect();
    if places.len() > 1 && !matches!(chart.x.axis.labels, Labels::Names(_)) {
        chart.drawing.add("record-line", accent, Geometry::Line(places.clone(), 0.6));
        chart.keep_off(&places);
    }
    let shown = if highest.len() <= MOST_RECORDS { highest.len() } else { 1 };
    let radius = if shown <= 30 { 1.8 } else { 1.3 };
    for record in records.iter().rev().take(shown) {
        let at = chart.at((record.x, record.y));
        chart.drawing.symbol("halo", WHITE, Symbol::Diamond, at, radius + 0.4);
        chart.drawing.symbol("record", accent, Symbol::Diamond, at, radius);
        chart.keep_clear(Rect::around(at, 2.2 * radius, 2.2 * radius));
    }
    // A label must be nearer to its own point than to the next, and well apart from other labels.
    let mut labelled: Vec<f64> = Vec::new();
    let mut label = |peak: &Peak, least_slack: f64| {
        let at = chart.at((peak.x, peak.y));
        let gaps = places.iter().map(|other| (other.0 - at.0).abs()).filter(|&gap| gap > 0.0);
        let slack = (0.35 * gaps.fold(f64::MAX, f64::min)).max(least_slack);
        let (text, size) = (values.text(peak.y), chart.settings.small());
        let room = (0.9 * font::width(&text, size)).max(size);
        let apart = labelled.iter().all(|x| (x - at.0).abs() >= room);
        let fits = apart && chart.label("record-label", &text, at, -1.0, slack);
        labelled.extend(fits.then_some(at.0));
        fits
    };
    // The highest comes first and may go where it can. Other peaks wait for all the records.
    let mut all_labelled = true;
    for (i, record) in records.iter().rev().take(shown).enumerate() {
        all_labelled &= label(record, if i == 0 { f64::MAX } else { 0.0 });
    }
    for peak in highest.iter().filter(|peak| records.iter().all(|record| record.x != peak.x)) {
        all_labelled = all_labelled && label(peak, 0.0);
    }
}
