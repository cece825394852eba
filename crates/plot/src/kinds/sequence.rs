//! Value against heap, with the preperiod, the period, rare values and records.

use super::prelude::*;

pub const KIND: Declaration = Declaration {
    name: "sequence",
    summary: "Value against heap, with preperiod, period, rare values and records",
    takes: &["y", "color", "xscale", "yscale", "p_positions"],
    input: Input::Table(&[VALUES], draw),
    tabulate: None,
};

/// Up to this many heaps, each dot stands on a stem.
const MOST_STEMS: u64 = 64;
/// More records than this are a staircase, and only the last gets a ring.
const MOST_RINGS: usize = 16;

pub const VALUES: Computed = Computed::Values { heaps, exceptions: false };

pub fn heaps(period: Option<(u64, u64)>, quick: u64, _: &PlotSettings) -> u64 {
    period.map_or(quick.min(30_000), |(preperiod, period)| (preperiod + 3 * period).max(40))
}

pub fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let given = &settings.given;
    let x = table.column(&given.x, &["heap", "h1"], "x")?;
    let zeros_only =
        given.y.is_none() && table.find("grundy").is_none() && table.heaps().len() == 1;
    let y = if zeros_only { None } else { Some(table.column(&given.y, super::NUMBERS, "y")?) };
    let rows = table.read([Some(x), y, table.chosen(&given.color)?])?;
    let [heaps, values, _] = &rows.series;
    heaps.need_cells()?;
    heaps.need_numbers()?;
    if rows.series[2].name != "game" {
        super::need_one_game(table, heaps)?;
    }
    if zeros_only || settings.p_positions || table.lists_p_positions(&rows) {
        return super::p_positions::draw(table, &rows, settings);
    }
    values.need_cells()?;
    values.need_numbers()?;

    let claim = table.claim(heaps, values);
    let mask = table.mask(Some(heaps), values);
    let x = Axis::of(heaps, settings.x_scale, false)?.padded(4.0, 4.0);
    let mut y = Axis::of(values, settings.y_scale, false)?;
    if !y.log && values.lo > 0.0 && values.lo < values.hi / 3.0 {
        y.lo = 0.0;
    }
    // Room for the highest value's label: with ticks, unless they would be values that never occur.
    let headroom = 1.6 * settings.font_size;
    let y = if y.hi - y.lo > 20.0 {
        y.raised(headroom, settings).padded(4.0, 0.0)
    } else {
        y.padded(4.0, headroom)
    };
    let period = match claim {
        Some(claim) => claim.period.period,
        // Sequences often differ between odd and even heaps.
        None if rows.count > crate::scatter::MOST_DOTS => {
            table.apparent_period(&rows)?.map_or(2, |p| p.period)
        }
        None => 1,
    };
    let mut scatter = Scatter::new(&x, &y, rows.count, period, settings).tinted(&rows, settings)?;
    let mut rare = Markers::new(&x, &y, settings);
    let (mut stems, mut blank) = (Vec::new(), 0);
    rows.each(|[heap, value, tint]| {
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
    let crowding = scatter.note_crowding();
    scatter.colour_by_share("heaps", settings);

    // Where the values keep rising, records tell nothing; without the first heaps, none is known.
    let mut records = scatter.records();
    let rising = claim.is_some_and(|claim| claim.period.saltus > 0);
    if rising
        || !(0..=1).contains(&heaps.exact(heaps.lo))
        || 3 * records.len() > scatter.peaks().len()
        || records.len() < 2
    {
        records.clear();
    }
    let mut keys = claim.map_or(Vec::new(), |claim| period_keys(claim, settings));
    if rare.count > 0 {
        let text = format!("rare value ({})", words::counted(rare.count, "heap"));
        keys.push(LegendKey::new(Symbol::Diamond, settings.palette.accent, text));
    }
    let symbol = if records.len() > MOST_RINGS { Symbol::Dash } else { Symbol::Ring };
    keys.extend(records.first().map(|_| LegendKey::new(symbol, BLACK, "record")));
    keys.extend(crowding.into_iter().chain(LegendKey::left_out(blank, "row", "with no value")));

    let plan = ChartPlan { title: table.title(), x, y, keys, shades: scatter.shades.as_ref() };
    let mut chart = Chart::new(settings, plan)?;
    claim.into_iter().for_each(|claim| mark_period(&mut chart, claim, heaps));
    stems.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for (heap, value) in stems {
        let foot = chart.at((heap, chart.y.axis.least().max(0.0).min(value)));
        chart.drawing.line("stem", [175; 3], foot, chart.at((heap, value)), 0.35);
    }
    let radius = scatter.radius(&chart);
    scatter.draw(&mut chart);
    rare.draw(&mut chart, "rare", Symbol::Diamond, (1.15 * radius).max(0.9));
    let mut places: Vec<_> = records.iter().map(|record| chart.at((record.x, record.y))).collect();
    if places.len() > MOST_RINGS {
        chart.drawing.add("record-line", BLACK, Geometry::Line(staircase(&places), 0.4));
        places.drain(..places.len() - 1);
    }
    for at in places {
        chart.drawing.symbol("record", BLACK, Symbol::Ring, at, 1.3 * radius + 1.0);
    }
    if let Some(best) = records.last() {
        let (value, heap) = (values.text(best.y), heaps.text(best.x));
        let text = format!("{value} at {} {heap}", words::heading(&heaps.name));
        chart.label("record-label", &text, chart.at((best.x, best.y)), -1.0, f64::MAX);
    }
    Ok(chart.finish())
}

/// The legend of [`mark_period`].
pub(super) fn period_keys(claim: Claim, settings: &PlotSettings) -> Vec<LegendKey> {
    let preperiod = format!("preperiod {}", words::whole(claim.period.preperiod));
    let preperiod = match claim.period.preperiod {
        0 => LegendKey::note(preperiod),
        _ => LegendKey::new(Symbol::Square, SHADE, preperiod),
    };
    vec![preperiod, LegendKey::new(Symbol::Square, settings.palette.tint, claim.words())]
}

/// Shades the preperiod and the first whole period in view, and rules off the later periods.
pub(super) fn mark_period(chart: &mut Chart, claim: Claim, heaps: &Series) {
    let (area, tint, drawing) = (chart.area, chart.settings.palette.tint, &mut chart.drawing);
    let (preperiod, period) = (i128::from(claim.period.preperiod), i128::from(claim.period.period));
    let edge = |heap: i128| {
        let place = chart.x.at((heap - i128::from(heaps.origin)) as f64 - 0.5);
        place.clamp(area.left, area.right)
    };
    let first = i128::from(heaps.exact(heaps.lo));
    let start = preperiod + ((first - preperiod).max(0) + period - 1) / period * period;
    let (left, right) = (edge(start), edge(start + period));
    if preperiod > first.max(0) {
        drawing.add("preperiod", SHADE, Geometry::Box(Rect { right: left, ..area }));
    }
    if left < area.right {
        let right = right.max(left + 0.6).min(area.right);
        drawing.add("period", tint, Geometry::Box(Rect { left, right, ..area }));
    }
    if right - left >= 5.0 && !chart.x.axis.log {
        for x in (2..).map(|k| edge(start + k * period)).take_while(|&x| x < area.right - 5.0) {
            drawing.line("period-end", tint, (x, area.top), (x, area.bottom), 1.0);
        }
    }
}
