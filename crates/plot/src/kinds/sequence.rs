//! Value against heap, with the preperiod, the period, rare values and records.

use super::prelude::*;

pub const KIND: Declaration = Declaration {
    summary: "Value against heap, with preperiod, period, rare values and records",
    takes: &["y", "color", "xscale", "yscale", "p_positions", "xlim", "ylim", "curve"],
    input: Input::Table(&[VALUES], draw),
};

/// Up to this many heaps, each dot stands on a stem.
const MOST_STEMS: u64 = 64;
/// The values of more heaps of a loopy game do not fit in boxes, so they are dots if most are finite.
const MOST_WRAPPED: u64 = 400;
/// More records than this are a staircase, and only the last gets a ring.
const MOST_RINGS: usize = 16;

/// The height in points of a row of marks above the values.
const LANE: f64 = 5.0;

/// If there are this many rare values, and all lie in this part of the axis, the heaps are log.
const MANY_RARE: u64 = 100;
const NARROW: f64 = 0.15;

pub const VALUES: Computed = Computed::Values { heaps: heaps_in_view, exceptions: false };

pub fn heaps(period: Option<(u64, u64)>, quick: u64) -> u64 {
    period.map_or(quick.min(30_000), |(preperiod, period)| (preperiod + 3 * period).max(40))
}

/// The usual heaps or, if the author's limit on them is within reach, all up to it.
fn heaps_in_view(period: Option<(u64, u64)>, quick: u64, settings: &PlotSettings) -> u64 {
    let last = settings.x_limits.hi.filter(|_| settings.given.x.is_none());
    let last = last.map(|last| last.real()).filter(|last| (0.0..=quick as f64).contains(last));
    last.map_or(heaps(period, quick), |last| last as u64 + 1)
}

pub fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let given = &settings.given;
    if let Some(outcome) = table.loopy_outcomes(&given.y)? {
        let rows = table.read([table.find("grundy")])?;
        let [finite] = &rows.series;
        if rows.count <= MOST_WRAPPED || finite.hi <= 0.0 || 2 * finite.present < rows.count {
            return super::values::draw_wrapped(table, outcome, settings);
        }
    }
    let x = table.column(&given.x, &["heap", "h1"], "x")?;
    let zeros_only =
        given.y.is_none() && table.find("grundy").is_none() && table.heaps().len() == 1;
    let y = if zeros_only { None } else { Some(table.column(&given.y, NUMBERS, "y")?) };
    let loopy = table.loopy_outcomes(&given.y)?;
    let rows = table.read([Some(x), y, table.chosen(&given.color)?.or(loopy)])?;
    let [heaps, values, _] = &rows.series;
    heaps.need_some_numbers()?;
    if rows.series[2].name != "game" {
        table.need_one_game(heaps)?;
    }
    if zeros_only || settings.p_positions || table.lists_p_positions(&rows) {
        return super::p_positions::draw(table, &rows, settings);
    }
    values.need_some_numbers()?;
    draw_values(table, &rows, false, settings)
}

/// The heaps are `log` unless the author has said.
fn draw_values(
    table: FigureTable,
    rows: &PackedRows<3>,
    log: bool,
    settings: &PlotSettings,
) -> Result<Drawing> {
    let [heaps, values, _] = &rows.series;
    let claim = table.claim(heaps, values);
    let mask = table.mask(Some(heaps), values);
    let x = Axis::across(heaps, log, settings)?.padded(4.0, 4.0);
    let mut y = Axis::up(values, false, settings)?;
    if !y.log && !y.fixed[0] && values.lo > 0.0 && values.lo < values.hi / 3.0 {
        y.lo = 0.0;
    }
    // Room for the highest value's label: with ticks, unless they would be values that never occur.
    let headroom = 1.6 * settings.font_size;
    // Above that, a loopy game's draws and unknown heaps each have a lane.
    let outcomes = Some(&rows.series[2]).filter(|own| own.name == "outcome");
    let (drawn, above) = outcomes.map_or((f64::NAN, 0.0), |own| (own.code("D"), 2.0 * LANE));
    let y = if y.hi - y.lo > 20.0 {
        y.raised(headroom, settings).padded(4.0, above)
    } else {
        y.padded(4.0, headroom + above)
    };
    let mut lanes = [DRAW, UNSETTLED].map(|sign| (sign, Markers::new(&x, &y, settings)));
    let period = match claim {
        Some(claim) => claim.period.period,
        // Sequences often differ between odd and even heaps.
        None if rows.count > crate::scatter::MOST_DOTS => {
            table.apparent_period(rows)?.map_or(2, |p| p.period)
        }
        None => 1,
    };
    let mut scatter = Scatter::new(&x, &y, rows.count, period, settings).tinted(rows, settings)?;
    let mut rare = Markers::new(&x, &y, settings);
    let (mut stems, mut blank) = (Vec::new(), 0);
    rows.each(|[heap, value, tint]| {
        if outcomes.is_some() && !heap.is_nan() && (tint == drawn || tint.is_nan()) {
            return lanes[usize::from(tint.is_nan())].1.add(heap, y.hi);
        }
        if heap.is_nan() || value.is_nan() {
            blank += 1;
            return;
        }
        if mask.is_some_and(|mask| mask.is_rare(heaps.exact(heap) as _, values.exact(value) as _)) {
            rare.add(heap, value);
        }
        scatter.add(heap, value, tint, 0);
        if rows.count <= MOST_STEMS {
            stems.push((heap, value));
        }
    })?;
    // A long run would squeeze the heaps in which the game settles.
    let settles_early = rare.count >= MANY_RARE && rare.points().all(|at| x.share(at.0) < NARROW);
    let is_free = settings.x_scale.is_none() && x.fixed == [false; 2];
    if settles_early && is_free && !log && claim.is_none() && (0.0..=1.0).contains(&heaps.lo) {
        return draw_values(table, rows, true, settings);
    }
    let crowding = scatter.note_crowding();
    scatter.colour_by_share("heaps", settings);

    // Where the values keep rising, records tell nothing; without the first heaps, none is known.
    let mut records = scatter.records();
    let rising = claim.is_some_and(|claim| claim.period.saltus > 0);
    if rising
        || settings.given.no_records
        || !(0..=1).contains(&heaps.exact(heaps.lo))
        || records.len() * if x.log { 3 } else { 6 } > 2 * scatter.peaks().len()
        || records.len() < 2
    {
        records.clear();
    }
    let mut keys = claim.map_or(Vec::new(), |claim| claim.keys(settings));
    // A filled sign would hide the colour that the author chose.
    let (diamond, reach) = match settings.given.color {
        Some(_) => (Symbol::Lozenge, 1.5),
        None => (Symbol::Diamond, 1.15),
    };
    if rare.count > 0 {
        let text = format!("rare value ({})", words::counted(rare.count, "heap"));
        keys.push(LegendKey::new(diamond, settings.palette.accent, text));
    }
    let symbol = if records.len() > MOST_RINGS { Symbol::Dash } else { Symbol::Ring };
    keys.extend(records.first().map(|_| LegendKey::new(symbol, BLACK, "record")));
    let lanes = Vec::from_iter(lanes.iter().filter(|lane| lane.1.count > 0));
    keys.extend(lanes.iter().map(|((name, sign), _)| LegendKey::new(*sign, MUTED, *name)));
    keys.extend(crowding.into_iter().chain(LegendKey::left_out(blank, "row", "with no value")));

    let plan = ChartPlan { title: table.title(), x, y, keys, shades: scatter.shades.as_ref() };
    let mut chart = Chart::new(settings, plan)?;
    claim.into_iter().for_each(|claim| claim.mark(&mut chart, heaps));
    stems.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for (heap, value) in stems {
        let foot = chart.y.axis.least().max(0.0).min(value);
        if chart.x.axis.shows(heap) {
            chart.line("stem", [175; 3], &[(heap, foot), (heap, value)], 0.35);
        }
    }
    let radius = scatter.radius(&chart);
    scatter.draw(&mut chart);
    rare.draw(&mut chart, "rare", diamond, (reach * radius).max(0.9));
    for (depth, ((role, sign), lane)) in (0..).zip(lanes) {
        let y = chart.y.value_at(chart.area.top + LANE * (f64::from(depth) + 0.6));
        lane.points().for_each(|(x, _)| chart.point(role, *sign, 1.2, Datum::new((x, y), MUTED)));
    }
    let mut points: Vec<_> = records.iter().map(Peak::at).collect();
    if points.len() > MOST_RINGS {
        // Past the limits, only the highest value is known.
        let known = points.iter().take_while(|at| at.0 <= chart.x.axis.hi).count();
        chart.line("record-line", BLACK, &staircase(&points[..known]), 0.4);
        points.drain(..points.len() - 1);
    }
    if let Some(best) = records.last().filter(|best| chart.shows(best.at())) {
        let (value, heap) = (values.text(best.y), heaps.text(best.x));
        let text = format!("{value} at {} {heap}", heaps.heading);
        chart.label("record-label", &text, chart.at(best.at()), -1.0, f64::MAX);
    }
    for at in points {
        chart.point("record", Symbol::Ring, 1.3 * radius + 1.0, Datum::new(at, BLACK));
    }
    Ok(chart.finish())
}
