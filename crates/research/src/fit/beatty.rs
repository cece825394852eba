//! The search for a Beatty sequence ⌊αn + β⌋, where α is a quadratic irrational.
//!
//! The *slope* is α, and the *phase* says how β = (tα + s)/u hangs on it. Candidates are tried from
//! the simplest on. The samples that it takes to refute all simpler ones determine the formula, and
//! the rest test it. Quadratic irrationals lie close to any number, so short data is allowed only
//! few slopes.

use grundy_core::numbers::gcd;
use grundy_core::{Control, Result};

use super::samples::{Observation, is_tested};
use super::sum::Typesetting;

/// Fewer samples fit some simple slope by chance.
pub(super) const FEWEST: usize = 8;
/// The most slopes between two integers; otherwise there is one for each sample.
const MAX_SLOPES: usize = 2000;
/// Each phase's t and u, from the simplest on.
#[rustfmt::skip]
const PHASES: [(i128, i128); 15] = [
    (0, 1), (1, 1), (-1, 1), (0, 2), (1, 2), (-1, 2), (2, 1), (-2, 1), (0, 3), (3, 1), (-3, 1),
    (0, 4), (4, 1), (-4, 1), (0, 5),
];

/// (p + q·√d)/r in lowest terms, with r positive and d free of squares.
#[derive(Clone, Copy)]
pub(super) struct Quadratic {
    p: i128,
    q: i128,
    d: i128,
    r: i128,
}

impl Quadratic {
    fn new(p: i128, q: i128, d: i128, r: i128) -> Self {
        let root = (1..=d.isqrt()).rfind(|root| d % (root * root) == 0).unwrap_or(1);
        let (q, d) = (q * root, d / (root * root));
        let common = gcd(gcd(p.unsigned_abs(), q.unsigned_abs()), r.unsigned_abs()) as i128;
        Self { p: p / common, q: q / common, d, r: r / common }
    }

    /// ⌊m·self⌋, unless that takes more than 128 bits.
    fn floor_times(&self, m: i128) -> Option<i128> {
        let size = self.q.checked_mul(m)?;
        let root = size.checked_mul(size)?.checked_mul(self.d)?.isqrt();
        let floor = if size < 0 { -root - 1 } else { root };
        Some(self.p.checked_mul(m)?.checked_add(floor)?.div_euclid(self.r))
    }

    fn approximately(&self) -> f64 {
        (self.p as f64 + self.q as f64 * (self.d as f64).sqrt()) / self.r as f64
    }

    pub fn written(&self, script: Typesetting) -> String {
        let root = match script {
            Typesetting::Plain => format!("sqrt({})", self.d),
            Typesetting::Latex => format!("\\sqrt{{{}}}", self.d),
        };
        let sum = script.sum([(self.p.into(), String::new()), (self.q.into(), root)]);
        match script == Typesetting::Plain && self.r > 1 && (self.p == 0 || self.q == 0) {
            true => format!("{sum}/{}", self.r),
            false => script.fraction(sum, &self.r.into()),
        }
    }
}

/// ⌊((u·n + t)·α + s)/u⌋.
pub(super) struct Beatty {
    pub alpha: Quadratic,
    t: i128,
    u: i128,
    s: i128,
    /// The least n of the data.
    first: i128,
    /// How many samples determine it.
    pub fitted: usize,
}

impl Beatty {
    pub fn beta(&self) -> Quadratic {
        let Self { alpha: Quadratic { p, q, d, r }, t, u, s, .. } = *self;
        Quadratic::new(t * p + s * r, t * q, d, r * u)
    }

    /// As people write it.
    pub fn written(&self, n: &str, script: Typesetting) -> String {
        let (alpha, beta) = (self.alpha.written(script), self.beta().written(script));
        let is_factor = self.alpha.r > 1 || !alpha.contains(['+', '-']);
        let alpha = if is_factor { alpha } else { format!("({alpha})") };
        let slope = if script == Typesetting::Plain {
            format!("{n}*{alpha}")
        } else {
            format!("{alpha} \\, {n}")
        };
        let line = match beta.strip_prefix('-') {
            _ if beta == "0" => slope,
            Some(rest) => format!("{slope} - {rest}"),
            None => format!("{slope} + {beta}"),
        };
        match script {
            Typesetting::Plain => format!("floor({line})"),
            Typesetting::Latex => format!("\\left\\lfloor {line} \\right\\rfloor"),
        }
    }

    /// Its term `n`, unless that takes more than 128 bits.
    pub fn at(&self, n: i64) -> Option<i128> {
        let floor = self.alpha.floor_times(self.u * i128::from(n) + self.t)?;
        Some(floor.checked_add(self.s)?.div_euclid(self.u))
    }

    /// The formula in whole numbers, with a division that rounds down.
    pub fn expression(&self, n: &str) -> String {
        let Self { alpha: Quadratic { p, q, d, r }, t, u, s, first, .. } = *self;
        let sum = |terms: &[(i128, &str)]| {
            Typesetting::Plain.sum(terms.iter().map(|&(c, factor)| (c.into(), factor.to_owned())))
        };
        let m = sum(&[(u, n), (t, "")]);
        let square = if m == n { format!("{m}^2") } else { format!("({m})^2") };
        let mut root = format!("isqrt({}*{square})", q * q * d);
        // The root stands for ⌊q·m·√d⌋, which may be negative.
        if q < 0 || u * first.min(0) + t < 0 {
            root = format!("when({m} {} 0, -1 - {root}, {root})", if q < 0 { ">" } else { "<" });
        }
        let numerator = sum(&[(p * u, n), (1, &root), (p * t + s * r, "")]);
        Typesetting::Plain.fraction(numerator, &(r * u).into())
    }
}

/// The `count` simplest quadratic irrationals between 0 and 1. They are roots of a·x² + b·x + c,
/// in the order of a times the discriminant, which no shift by an integer changes.
fn slopes(count: usize) -> Vec<Quadratic> {
    let mut slopes = Vec::new();
    for size in 5..=i128::from(u32::MAX) {
        for a in (1..=size / 5).filter(|a| size % a == 0) {
            let d = size / a;
            for b in (0..2 * a).filter(|b| (b * b - d) % (4 * a) == 0 && d.isqrt().pow(2) != d) {
                let c = (b * b - d) / (4 * a);
                if gcd(gcd(a as u128, b as u128), c.unsigned_abs()) == 1 {
                    // The floor of (−b ± √d)/2a comes from that of ±√d.
                    for (sign, root) in [(1, d.isqrt()), (-1, -d.isqrt() - 1)] {
                        let whole = (root - b).div_euclid(2 * a);
                        slopes.push(Quadratic::new(-b - 2 * a * whole, sign, d, 2 * a));
                    }
                }
            }
        }
        if slopes.len() >= count {
            break;
        }
    }
    slopes
}

/// The simplest Beatty sequence that holds at all `samples`.
pub(super) fn search(samples: &[Observation], control: &Control) -> Result<Option<Beatty>> {
    if samples.len() < FEWEST {
        return Ok(None);
    }
    let (first, last) = (samples[0], samples[samples.len() - 1]);
    let rise = i128::from(last.value) - i128::from(first.value);
    let run = i128::from(last.at[0]) - i128::from(first.at[0]);
    let slopes = slopes(samples.len().min(MAX_SLOPES));
    let mut candidates: Vec<(usize, usize)> =
        (0..PHASES.len()).flat_map(|phase| (0..slopes.len()).map(move |i| (i, phase))).collect();
    let rank = |&(slope, phase): &(usize, usize)| (slope + 1) * (phase + 1);
    candidates.retain(|candidate| rank(candidate) <= 2 * slopes.len());
    candidates.sort_by_key(rank);

    let mut fitted = 2;
    for (slope, phase) in candidates {
        let (part, (t, u)) = (slopes[slope], PHASES[phase]);
        // Only the whole part of the slope is guessed in floating point.
        let rest = rise.rem_euclid(run) as f64 / run as f64 - part.approximately();
        let whole = rise.div_euclid(run) + rest.round() as i128;
        let alpha = Quadratic { p: part.p + whole * part.r, ..part };
        let (mut least, mut most, mut agreed) = (i128::MIN, i128::MAX, 0);
        for sample in samples {
            control.check()?;
            let floor = alpha.floor_times(u * i128::from(sample.at[0]) + t);
            let low = floor.and_then(|floor| (u * i128::from(sample.value)).checked_sub(floor));
            // An offset past 64 bits leaves no room for the arithmetic that follows.
            let Some(low) = low.filter(|&low| i64::try_from(low).is_ok()) else { break };
            (least, most) = (least.max(low), most.min(low + u - 1));
            if least > most {
                break;
            }
            agreed += 1;
        }
        if agreed == samples.len() {
            let (s, first) = (0.clamp(least, most), first.at[0].into());
            let found = Beatty { alpha, t, u, s, first, fitted };
            return Ok(is_tested(fitted, samples.len()).then_some(found));
        }
        fitted = fitted.max(agreed + 1);
    }
    Ok(None)
}
