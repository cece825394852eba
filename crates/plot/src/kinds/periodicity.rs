//! How often a sequence differs from itself p heaps earlier, for each candidate period p.

use std::collections::HashMap;

use grundy_core::Control;
use rayon::prelude::*;

use super::prelude::*;

pub const KIND: Declaration = Declaration {
    summary: "Mismatches against each candidate period",
    takes: &["y", "xscale", "periods", "xlim", "ylim"],
    input: Input::Table(&[Computed::Values { heaps, exceptions: false }], draw),
};

/// The most heaps that are compared. More sharpen the dips, and time grows with them.
const WINDOW: usize = 1 << 15;
const USUAL_PERIODS: u64 = 2000;
const MOST_PERIODS: u64 = 1_000_000;
/// The most dips that are labelled.
const MOST_DIPS: usize = 6;

fn heaps(period: Option<(u64, u64)>, quick: u64, settings: &PlotSettings) -> u64 {
    let asked = settings.periods.map(|periods| periods.min(MOST_PERIODS));
    match period {
        Some((preperiod, period)) => 2 * preperiod + 6 * asked.unwrap_or((5 * period).max(40)),
        None => quick.min(100_000).max(3 * asked.unwrap_or(0)),
    }
}

fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let rows = table.one_sequence(settings)?;
    let [heaps, values] = &rows.series;
    let outcomes = table.lists_p_positions(&rows);
    let claim = table.claim_for(heaps, values, outcomes);
    let span = (heaps.hi - heaps.lo) as u64 + 1;
    let usual = claim.map_or(USUAL_PERIODS, |claim| claim.period.period.saturating_mul(5).max(40));
    let periods = settings.periods.unwrap_or(usual.min(span / 3).clamp(1, MOST_PERIODS));
    if periods > MOST_PERIODS {
        return Err(too_large("periods", MOST_PERIODS));
    }
    if 2 * periods > span {
        let (periods, needed, span) = (grouped(periods), grouped(2 * periods), grouped(span));
        let message = format!("periods up to {periods} need {needed} heaps, and there are {span}");
        return Err(Error::input(message));
    }
    let (periods, window) = (periods as usize, WINDOW.min(span as usize / 2));
    let mut last = rows.last_values(window + periods + 1)?;
    if outcomes {
        // The heaps that the table leaves out are N-positions.
        last.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = 1.0);
    }
    // With a saltus the values never repeat, but their steps do.
    let steps = !outcomes
        && match claim {
            Some(claim) if claim.proved || claim.period.saltus > 0 => claim.period.saltus > 0,
            _ => grows(&last),
        };
    if steps {
        (1..last.len()).rev().for_each(|i| last[i] -= last[i - 1]);
        last[0] = f64::NAN;
    }
    let shares = mismatches(&last, window, periods, table.control)?;
    if shares.iter().all(|share| share.is_nan()) {
        return Err(Error::input("the table has too few neighbouring heaps to compare"));
    }

    let x = if settings.x_scale == Some(Scale::Log) { Axis::log } else { Axis::linear };
    let x = x("candidate period", 1.0, periods as f64, true)
        .limited(settings.x_limits)?
        .padded(5.0, 5.0);
    let (least, most) = shares.iter().fold((1.0f64, 0.0f64), |(a, b), &s| (a.min(s), b.max(s)));
    let lo = if least < 0.5 * most { 0.0 } else { least - 0.1 * (most - least) };
    let label = match (outcomes, steps) {
        (true, _) => "mismatched outcomes",
        (false, true) => "mismatched steps",
        (false, false) => "mismatches",
    };
    let (lo, hi) = if lo < most { (lo, most) } else { (0.0, 1.0) };
    let y = Axis { labels: TickLabels::Percent, ..Axis::linear(label, lo, hi, false) };
    let y = y.limited(settings.y_limits)?.padded(1.6 * settings.font_size, 4.0);
    let mut scatter = Scatter::new(&x, &y, periods as u64, 2, settings);
    for (period, &share) in (1..).map(f64::from).zip(&shares).filter(|(_, s)| !s.is_nan()) {
        scatter.add(period, share, f64::NAN, 0);
    }
    let mut dips = dips(&shares);
    dips.retain(|&period| x.shows(period as f64) && y.shows(shares[period - 1]));
    let (accent, end) = (settings.palette.accent, heaps.text(heaps.hi));
    let mut keys = Vec::new();
    keys.extend(dips.first().map(|_| LegendKey::new(Symbol::Diamond, accent, "fewest mismatches")));
    keys.extend(claim.map(|claim| LegendKey::note(claim.words())));
    keys.push(LegendKey::note(format!(
        "heaps {} to {end}",
        heaps.text(heaps.hi - window as f64 + 1.0)
    )));

    let mut chart =
        Chart::new(settings, ChartPlan { title: table.title(), x, y, keys, shades: None })?;
    chart.guides();
    scatter.draw(&mut chart);
    let points: Vec<_> = dips.iter().map(|&period| (period as f64, shares[period - 1])).collect();
    points.iter().for_each(|&at| chart.point("dip", Symbol::Diamond, 2.0, Datum::new(at, accent)));
    for at in points {
        chart.label("dip-label", &words::number(at.0), chart.at(at), 1.0, f64::MAX);
    }
    Ok(chart.finish())
}

/// Whether `values` seem to have a saltus: three quarters of the later half lie above the median of
/// the earlier half.
fn grows(values: &[f64]) -> bool {
    let quartile = |values: &[f64], which: usize| {
        let mut known: Vec<f64> = values.iter().copied().filter(|v| !v.is_nan()).collect();
        known.sort_unstable_by(f64::total_cmp);
        known.get(known.len() * which / 4).copied().unwrap_or(f64::NAN)
    };
    let (earlier, later) = values.split_at(values.len() / 2);
    quartile(later, 1) > quartile(earlier, 2)
}

/// For each period from 1 to `most`, the part of the last `window` values that differ from the one
/// a period earlier. Missing heaps are not compared.
fn mismatches(values: &[f64], window: usize, most: usize, control: &Control) -> Result<Vec<f64>> {
    // As small codes, with 0 for a missing heap, values are compared a vector at a time.
    let mut known: HashMap<u64, u32> = HashMap::new();
    let mut code = |value: f64| {
        let next = known.len() as u32 + 1;
        if value.is_nan() { 0 } else { *known.entry((value + 0.0).to_bits()).or_insert(next) }
    };
    let codes: Vec<u32> = values.iter().map(|&value| code(value)).collect();
    let start = codes.len() - window;
    control.begin(most as u64, "periods");
    let share = |period: usize| {
        control.check()?;
        control.advance(1);
        let (mut compared, mut equal) = (0u32, 0u32);
        for (&now, &before) in codes[start..].iter().zip(&codes[start - period..]) {
            compared += u32::from((now != 0) & (before != 0));
            equal += u32::from((now != 0) & (now == before));
        }
        Ok(f64::from(compared - equal) / f64::from(compared))
    };
    (1..=most).into_par_iter().map(share).collect()
}

/// The best periods, without the multiples of one that is as good, and only while they stand out.
fn dips(shares: &[f64]) -> Vec<usize> {
    let mut ranked: Vec<usize> = (1..=shares.len()).filter(|p| !shares[p - 1].is_nan()).collect();
    ranked.sort_by(|a, b| shares[a - 1].total_cmp(&shares[b - 1]));
    let (best, middling) = (shares[ranked[0] - 1], shares[ranked[ranked.len() / 2] - 1]);
    let mut dips: Vec<usize> = Vec::new();
    for period in ranked {
        let share = shares[period - 1];
        if dips.len() == MOST_DIPS || share > (3.0 * best + middling) / 4.0 {
            break;
        }
        if !dips.iter().any(|&dip| period.is_multiple_of(dip)) {
            dips.push(period);
        }
    }
    dips
}
