//! A column of a sweep against a variable, with the records labelled.

use super::prelude::*;
use crate::layers::Look;

pub const KIND: Declaration = Declaration {
    summary: "A column of a sweep against a variable, with the records labelled",
    takes: &["y", "color", "xscale", "yscale", "xlim", "ylim", "curve"],
    input: Input::Table(&[Computed::Sweep], draw),
};

/// The height of the lane at the top that holds the open games, in points.
const LANE: f64 = 10.0;
/// The most records that get a symbol each.
const MOST_RECORDS: usize = 80;
/// Up to this many largest moves, the highest point of each is labelled, record or not.
const MOST_COLUMNS: usize = 40;

fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let mut usual = Vec::from_iter(table.requested("per"));
    usual.extend(["largest", "heap"].iter().chain(table.free_variables().last()));
    usual.extend(table.set_variable().into_iter().chain(["game"]));
    usual.retain(|name| table.find(name).is_some());
    let x = table.column(&settings.given.x, &usual, "x")?;
    let y = table.period_column(&settings.given.y, "y")?;
    let rows = read(table, [x, y], settings)?;
    let [across, values, ..] = &rows.series;
    values.need_numbers()?;

    // Periods grow about exponentially with the largest move, and as a power of other variables.
    let wide = |series: &Series, ratio: f64| series.hi >= ratio * series.least_positive;
    let one_each = rows.count as f64 <= across.hi - across.lo + 1.0;
    let ratio = if one_each { 8.0 } else { 50.0 };
    let power = !counts_moves(across) && across.lo > 0.0 && wide(across, ratio);
    draw_points(table, &rows, [power, wide(values, 10.0)], !settings.given.no_records, settings)
}

fn counts_moves(series: &Series) -> bool {
    matches!(series.name.as_str(), "largest" | "size")
}

/// The columns `x` and `y`, the one that colours the points, and the status.
pub(super) fn read<'a>(
    table: FigureTable<'a>,
    [x, y]: [usize; 2],
    settings: &PlotSettings,
) -> Result<PackedRows<'a, 4>> {
    let colour = table.chosen(&settings.given.color)?;
    let rows = table.read([Some(x), Some(y), colour, table.find("status")])?;
    rows.series[0].need_cells()?;
    Ok(rows)
}

/// Draws `rows`, with the unproved ones set apart. Each axis is `log` unless the author has said.
pub(super) fn draw_points(
    table: FigureTable,
    rows: &PackedRows<4>,
    log: [bool; 2],
    with_records: bool,
    settings: &PlotSettings,
) -> Result<Drawing> {
    let [across, values, _, status] = &rows.series;
    let (open_code, conjectured_code) = status.unproved_codes(values)?;
    let (x, y) = (Axis::across(across, log[0], settings)?, Axis::up(values, log[1], settings)?);
    let mut scatter = Scatter::new(&x, &y, rows.count, 1, settings).tinted(rows, settings)?;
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
    let records = with_records.then(|| RecordPeaks::of(&scatter, across, &x, settings)).flatten();
    let unproved = table.unproved_elsewhere(lane.count + open.count + conjectured.count);
    let all_proved = lane.count + open.count + conjectured.count + unproved == 0;
    let mut keys = Vec::new();
    if let Some(records @ RecordPeaks { best, .. }) = &records {
        let of = if all_proved { "" } else { " proved" };
        let holder = table.game_in(best.row)?.map_or(String::new(), |game| format!(", for {game}"));
        keys = records.keys(&format!("the highest{of} is {}{holder}", values.text(best.y)), across);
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
    let y = if with_records { y.raised(2.0 * settings.font_size, settings) } else { y };
    let above = match (lane.count, with_records && !y.fixed[1]) {
        (1.., _) => LANE + 3.0,
        (0, true) => 0.0,
        (0, false) => 5.0,
    };
    let mut title = table.title();
    if !title.is_empty() && all_proved && !status.code("proved").is_nan() && !table.is_selection() {
        title += &format!(": {}, all proved", words::counted(rows.count, things));
    }
    let side = if x.log || x.hi - x.lo > 40.0 { 6.0 } else { 9.0 };
    let (x, y) = (x.padded(side, side + 2.0), y.padded(5.0, above));
    let plan = ChartPlan { title, x, y, keys, shades: scatter.shades.as_ref() };
    let mut chart = Chart::new(settings, plan)?;
    chart.guides();
    let scatter_radius = scatter.radius(&chart);
    scatter.draw(&mut chart);
    chart.draw_curve();
    let radius = if lane.count + open.count + conjectured.count > 150 { 1.2 } else { 1.9 };
    open.draw(&mut chart, "open", Symbol::Cross, radius);
    conjectured.draw(&mut chart, "conjectured", Symbol::Triangle, radius);
    if lane.count > 0 {
        draw_lane(&mut chart, &lane, radius);
    }
    records.iter().for_each(|records| records.draw(&mut chart, values, scatter_radius));
    Ok(chart.finish())
}

/// Open games have no height, so they stand in a lane of their own above every value.
fn draw_lane(chart: &mut Chart, lane: &Markers, radius: f64) {
    let area = Rect { bottom: chart.area.top + LANE, ..chart.area };
    chart.drawing.line("lane", MUTED, (area.left, area.bottom), (area.right, area.bottom), 0.4);
    for (x, _) in lane.points() {
        let (at, accent) = ((chart.x.at(x), area.centre().1), chart.settings.palette.accent);
        chart.drawing.symbol("open", accent, Symbol::Cross, at, radius);
        let form = Look::Points { symbol: Symbol::Cross, radius };
        chart.panel.note("open", form, Datum::new((x, f64::INFINITY), accent));
    }
    chart.taken.push(area);
}

/// The points that are higher than all to their left, and how they are shown.
struct RecordPeaks {
    best: Peak,
    /// Those between the limits of x.
    records: Vec<Peak>,
    /// What the line joins and the labels name: the records, or each column's highest point.
    highest: Vec<Peak>,
    /// Every point is one, so that marking them would say nothing.
    all_rise: bool,
    joined: bool,
    /// An outline if the author chose the points' colours.
    symbol: Symbol,
    colour: Rgb,
}

impl RecordPeaks {
    fn of(scatter: &Scatter, across: &Series, x: &Axis, settings: &PlotSettings) -> Option<Self> {
        let (mut records, mut peaks) = (scatter.records(), scatter.peaks());
        let best = *records.last()?;
        [&mut records, &mut peaks].into_iter().for_each(|list| list.retain(|peak| x.shows(peak.x)));
        let all_rise =
            records.len() > 2 && records.len() == peaks.len() && scatter.is_single_valued();
        let highest = match (counts_moves(across) && peaks.len() <= MOST_COLUMNS, all_rise) {
            (true, _) => peaks,
            (false, true) => Vec::from_iter(x.shows(best.x).then_some(best)),
            (false, false) => records.clone(),
        };
        let joined = !all_rise && highest.len() > 1 && !across.is_text();
        let (symbol, colour) = match settings.given.color {
            Some(_) => (Symbol::Lozenge, BLACK),
            None => (Symbol::Diamond, settings.palette.accent),
        };
        Some(Self { best, records, highest, all_rise, joined, symbol, colour })
    }

    /// The peaks that are no records.
    fn others(&self) -> impl Iterator<Item = &Peak> {
        self.highest.iter().filter(|peak| self.records.iter().all(|record| record.x != peak.x))
    }

    fn keys(&self, about_best: &str, across: &Series) -> Vec<LegendKey> {
        if self.all_rise {
            return vec![LegendKey::note(about_best)];
        }
        let on_line = |symbol, text: String| match self.joined {
            true => LegendKey::new(Symbol::Dash, self.colour, text).under(symbol, self.colour),
            false => LegendKey::new(symbol, self.colour, text),
        };
        let other = format!("highest for its {}", across.heading);
        let other = self.others().next().map(|_| on_line(Symbol::Ring, other));
        [on_line(self.symbol, format!("record; {about_best}"))].into_iter().chain(other).collect()
    }

    /// The points' own dots have the radius `dot`.
    fn draw(&self, chart: &mut Chart, values: &Series, dot: f64) {
        let points: Vec<_> = self.highest.iter().map(Peak::at).collect();
        if self.joined {
            chart.line("record-line", self.colour, &points, 0.6);
        }
        let shown = if self.highest.len() <= MOST_RECORDS { self.highest.len() } else { 1 };
        let records: Vec<_> = self.records.iter().rev().take(shown).collect();
        let filled = self.symbol == Symbol::Diamond;
        let radius = match (filled, shown) {
            (false, _) => 1.3 * dot + 0.8,
            (true, ..=30) => 1.8,
            (true, _) => 1.3,
        };
        for record in records.iter().filter(|_| !self.all_rise) {
            if filled {
                chart.point("halo", Symbol::Diamond, radius + 0.4, Datum::new(record.at(), WHITE));
            }
            chart.point("record", self.symbol, radius, Datum::new(record.at(), self.colour));
        }
        for peak in self.others() {
            chart.point("peak", Symbol::Ring, radius, Datum::new(peak.at(), self.colour));
        }
        // A label must be nearer to its own point than to the next, and well apart from other labels.
        let places: Vec<_> = points.iter().map(|&at| chart.x.at(at.0)).collect();
        let mut labelled: Vec<f64> = Vec::new();
        let mut label = |peak: &Peak, least_slack: f64| {
            if !chart.shows(peak.at()) {
                return true;
            }
            let at = chart.at(peak.at());
            let gaps = places.iter().map(|other| (other - at.0).abs()).filter(|&gap| gap > 0.0);
            let slack = (0.35 * gaps.fold(f64::MAX, f64::min)).max(least_slack);
            let (text, size) = (values.text(peak.y), chart.settings.small());
            let room = (0.9 * chart.settings.font.width(&text, size)).max(size);
            let apart = labelled.iter().all(|x| (x - at.0).abs() >= room);
            let fits = apart && chart.label("record-label", &text, at, -1.0, slack);
            labelled.extend(fits.then_some(at.0));
            fits
        };
        // The highest comes first and may go where it can. Other peaks wait for all the records.
        let mut all_labelled = true;
        for (i, record) in records.into_iter().enumerate() {
            all_labelled &= label(record, if i == 0 { f64::MAX } else { 0.0 });
        }
        for peak in self.others() {
            all_labelled = all_labelled && label(peak, 0.0);
        }
    }
}
