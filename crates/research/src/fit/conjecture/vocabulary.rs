//! Which terms a condition may compare, and with which constants.
//!
//! The more variables there are, the smaller are the coefficients, moduli and constants. A long
//! period and the slope of a Beatty sequence are not searched for, but read from the data.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use grundy_core::expr::Binary::{Add, BitAnd, BitOr, Divide, Gcd, Max, Min, Remainder, Xor};
use grundy_core::numbers::gcd;
use grundy_core::{Control, Result};

use super::terms::{Id, Row, TrialTerm, TrialTerms};
use crate::fit::beatty::{self, Beatty};
use crate::fit::samples::Observation;

/// The longest period that is sought in one variable.
const MAX_PERIOD: usize = 1000;
/// The most linear forms of one number of variables.
const MAX_FORMS: usize = 600;
/// The pairs from which a Beatty sequence is guessed, and how many of the first may be exceptions.
const BEATTY_PAIRS: usize = 100;
const EARLY_PAIRS: usize = 4;
/// The most by which all their numbers on one side are divided.
const MAX_STEP: u128 = 12;

/// A term that conditions may compare with each of some constants.
pub struct Test {
    pub term: Id,
    pub constants: RangeInclusive<i64>,
    pub kind: TermKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TermKind {
    /// A variable, their sum or the like. Only these may tell exceptions.
    Plain,
    /// By a constant.
    Residue,
    Other,
    /// It may give values, but is in no condition.
    Piece,
}

impl Test {
    /// Whether it may be said to differ from a constant. A chain of these would be a riddle.
    pub fn may_differ(&self, constant: i64) -> bool {
        let is_small = self.kind == TermKind::Residue && *self.constants.end() < 5;
        self.kind == TermKind::Plain || constant == (*self.constants.start()).max(0) || is_small
    }
}

struct Vocabulary<'t, 'a> {
    terms: &'t mut TrialTerms<'a>,
    /// The rows that a formula is fitted to.
    rows: &'t [Row],
    tests: Vec<Test>,
}

/// The tests for these `rows`. Those that no automaton can make come only if it `is_wide`.
pub fn tests(
    terms: &mut TrialTerms,
    rows: &[Row],
    is_wide: bool,
    control: &Control,
) -> Result<Vec<Test>> {
    let width = terms.points.width;
    let mut all = Vocabulary { terms, rows, tests: Vec::new() };
    (0..width).for_each(|variable| all.plain(variable));
    match width {
        1 if all.of_one() => return Ok(all.tests),
        1 => {}
        2 => all.of_two(control)?,
        _ => all.of_many(),
    }
    if is_wide {
        all.wide();
    }
    Ok(all.tests)
}

impl Vocabulary<'_, '_> {
    fn test(&mut self, term: Id, constants: RangeInclusive<i64>, kind: TermKind) {
        self.tests.push(Test { term, constants, kind });
    }

    /// A term that is compared with its least values. Larger ones would trace the data's edge.
    fn plain(&mut self, term: Id) {
        let column = self.terms.column(term, self.rows);
        let least = column.iter().copied().min().unwrap_or(0).max(-i64::MAX / 2);
        let half = column.iter().max().map_or(0, |most| most.saturating_sub(least) / 2);
        let most = [200, 16].get(self.terms.points.width - 1).copied().unwrap_or(6);
        self.test(term, least..=least + half.clamp(0, most), TermKind::Plain);
    }

    /// A term that is compared with the numbers within `reach` of 0.
    fn near_zero(&mut self, term: Id, reach: i64) {
        self.test(term, -reach..=reach, TermKind::Other);
    }

    fn residue(&mut self, of: Id, modulus: i64) -> Id {
        let term = self.terms.by(of, Remainder, modulus);
        self.test(term, 0..=modulus - 1, TermKind::Residue);
        term
    }

    fn residues(&mut self, of: Id, most: i64) {
        (2..=most).for_each(|modulus| _ = self.residue(of, modulus));
    }

    /// The sums of two or more of `ids` with coefficients up to `most`, each up to its sign. Those of
    /// two `ids` reach further, by the size of their coefficients.
    fn forms(&mut self, ids: &[Id], most: i64, reach: i64) -> Vec<Id> {
        let (mut forms, mut made) = (vec![Vec::<(i64, Id)>::new()], Vec::new());
        loop {
            let longer = |form: &Vec<(i64, Id)>| {
                let after = form.last().and_then(|last| ids.iter().position(|&id| id == last.1));
                let least = if form.is_empty() { 1 } else { -most };
                let later = ids[after.map_or(0, |place| place + 1)..].iter();
                let parts = later.flat_map(|&id| (least..=most).map(move |times| (times, id)));
                Vec::from_iter(parts.filter(|p| p.0 != 0).map(|p| [&form[..], &[p]].concat()))
            };
            forms = forms.iter().flat_map(longer).collect();
            if forms.is_empty() || forms.len() > MAX_FORMS {
                return made;
            }
            for form in forms.iter().filter(|form| form.len() > 1) {
                if form.iter().fold(0, |all, part| gcd(all, part.0.unsigned_abs().into())) == 1 {
                    made.push(self.terms.sum(form, 0));
                    let length: i64 = form.iter().map(|part| part.0.abs()).sum();
                    self.near_zero(
                        made[made.len() - 1],
                        if ids.len() == 2 { reach * length } else { reach },
                    );
                }
            }
        }
    }

    /// Says whether the values have a period. Other moduli could then only make a riddle of it.
    fn of_one(&mut self) -> bool {
        let period = self.period().map(|(rows, step)| rows * step);
        let is_of_use = |modulus: &i64| {
            period.map_or(*modulus <= 12, |p| p == *modulus || (p % modulus == 0 && *modulus <= 6))
        };
        for modulus in (2..=MAX_PERIOD as i64).filter(|m| *m == 2 || is_of_use(m)) {
            let residue = self.residue(0, modulus);
            for inner in [2, 3].into_iter().filter(|m| period == Some(modulus) && modulus % m > 0) {
                let term = self.terms.by(residue, Remainder, inner);
                self.test(term, 0..=0, TermKind::Piece);
            }
        }
        for (divisor, modulus) in (2..=12).flat_map(|d| (2..=4).map(move |m| (d, m))) {
            if period == Some(divisor * modulus) {
                let quotient = self.terms.by(0, Divide, divisor);
                self.residue(quotient, modulus);
            }
        }
        period.is_some()
    }

    /// The least number of rows after which the later half of the values repeats, perhaps with a
    /// saltus for each residue; and the step from row to row.
    fn period(&self) -> Option<(i64, i64)> {
        let points = self.terms.points;
        let mut rows = self.rows.to_vec();
        rows.sort_unstable_by_key(|&row| points.at(row as usize)[0]);
        let at = |i: usize| points.at(rows[i] as usize)[0];
        let step = rows.get(1).and_then(|_| at(1).checked_sub(at(0)))?;
        let even = (1..rows.len()).take_while(|&i| at(i).wrapping_sub(at(i - 1)) == step).count();
        let value = |i: usize| i128::from(points.values[rows[i] as usize]);
        let repeats = |&p: &usize| {
            let later = (even / 2).min(even - 3 * p)..=even - 2 * p;
            later.into_iter().all(|i| value(i) + value(i + 2 * p) == 2 * value(i + p))
        };
        let period = (1..=MAX_PERIOD.min(even / 3)).find(repeats)? as i64;
        (1..=MAX_PERIOD as i64).contains(&period.checked_mul(step)?).then_some((period, step))
    }

    fn of_two(&mut self, control: &Control) -> Result<()> {
        let [min, max, xor] = [Min, Max, Xor].map(|fold| self.terms.fold(fold, &[0, 1]));
        let [sum, rise, fall] =
            [(1, 1), (-1, 1), (1, -1)].map(|(a, b)| self.terms.sum(&[(a, 0), (b, 1)], 0));
        let column = self.terms.column(rise, self.rows);
        let is_sorted = column.iter().all(|&rise| rise >= 0);
        let gap = if is_sorted { rise } else { self.terms.add(TrialTerm::Abs(fall)) };
        let (min, max) = if is_sorted { (0, 1) } else { (min, max) };

        let symmetric = if is_sorted { &[sum, gap][..] } else { &[sum, gap, min, max] };
        symmetric.iter().for_each(|&term| self.plain(term));
        let others = if is_sorted { &[0, 1][..] } else { &[0, 1, fall] };
        others.iter().chain(symmetric).for_each(|&term| self.residues(term, 12));
        self.forms(&[0, 1], 5, 2);
        if !is_sorted {
            self.forms(&[min, max], 3, 2);
        }
        for parts in [[(1, 0), (2, 1)], [(2, 0), (1, 1)], [(1, 0), (-2, 1)], [(2, 0), (-1, 1)]] {
            let form = self.terms.sum(&parts, 0);
            (4..=7).for_each(|modulus| _ = self.residue(form, modulus));
        }
        // The edge between two periodic regions is a staircase.
        let quotients = [0, 1].map(|id| [2, 3, 4, 5, 6, 7].map(|by| self.terms.by(id, Divide, by)));
        for (a, b) in quotients[0].into_iter().flat_map(|a| quotients[1].map(|b| (a, b))) {
            let excess = self.terms.sum(&[(1, a), (-1, b)], 0);
            self.near_zero(excess, 1);
        }
        self.near_zero(xor, 3);
        let and = self.terms.fold(BitAnd, &[0, 1]);
        self.near_zero(and, 1);
        self.nim_sums();
        self.beatty_pairs([min, max, gap], control)
    }

    /// Where the values are 1: the smaller number as a Beatty sequence in the difference, or the
    /// largest partner as one in the smaller number.
    fn beatty_pairs(&mut self, [min, max, gap]: [Id; 3], control: &Control) -> Result<()> {
        let points = self.terms.points;
        if points.values.iter().any(|&value| value >> 1 != 0) {
            return Ok(());
        }
        // A Beatty sequence has its own test, and there may be few of these rows.
        let ones = (0..points.len() as Row).filter(|&row| points.values[row as usize] == 1);
        let ones: Vec<Row> = ones.collect();
        let edge = self.terms.column(max, self.rows).into_iter().max().unwrap_or(0);
        for (index, of) in [(gap, min), (min, max)] {
            let mut largest = BTreeMap::new();
            let [indices, values] = [index, of].map(|term| self.terms.column(term, &ones));
            for (n, value) in indices.into_iter().zip(values).filter(|pair| pair.0 >= 0) {
                largest.entry(n).and_modify(|most| *most = value.max(*most)).or_insert(value);
            }
            let pairs = largest.into_iter().take_while(|pair| of == min || pair.1 < edge);
            let pairs: Vec<[i64; 2]> = pairs.take(BEATTY_PAIRS).map(Into::into).collect();
            let of_parity = |odd| pairs.iter().copied().filter(|pair| pair[0] % 2 == odd).collect();
            for pairs in [pairs.clone(), of_parity(0), of_parity(1)] {
                let Some((found, [step, times])) = beatty_sequence(&pairs, control)? else {
                    continue;
                };
                let n = if step == 1 { index } else { self.terms.by(index, Divide, step) };
                let floor = self.terms.add(TrialTerm::Beatty(found, n));
                let excess = self.terms.sum(&[(1, of), (-times, floor)], 0);
                self.near_zero(excess, times);
                return Ok(());
            }
        }
        Ok(())
    }

    fn of_many(&mut self) {
        let width = self.terms.points.width;
        let variables: Vec<Id> = (0..width).collect();
        let [min, max, xor, and, or] =
            [Min, Max, Xor, BitAnd, BitOr].map(|fold| self.terms.fold(fold, &variables));
        let sum = self.terms.fold(Add, &variables);
        [min, max, sum].into_iter().for_each(|term| self.plain(term));
        let (most, reach, moduli) = if width == 3 { (2, 2, 4) } else { (1, 1, 2) };
        for form in self.forms(&variables, most, reach) {
            if width <= 4 && self.terms.cost(form) <= 3 * width as u32 - 2 {
                self.residues(form, 4);
            }
        }
        self.residues(sum, 2 * width as i64);
        variables.iter().chain(&[min, max]).for_each(|&term| self.residues(term, moduli + 1));
        self.forms(&[max, min, sum], 2, reach);
        for (variable, extreme) in variables.iter().flat_map(|&v| [(v, min), (v, max)]) {
            let excess = self.terms.sum(&[(1, variable), (-1, extreme)], 0);
            self.near_zero(excess, 1);
        }
        for (times, extreme) in (3..=width as i64).flat_map(|k| [(k, or), (k, max), (k, min)]) {
            let excess = self.terms.sum(&[(1, sum), (-times, extreme)], 0);
            self.near_zero(excess, 1);
        }
        let odd = self.terms.sum(&[(1, xor), (-1, or)], 0);
        self.test(xor, 0..=3, TermKind::Plain);
        [and, odd].into_iter().for_each(|term| self.near_zero(term, 0));
        for subset in (0..(1u32 << width) - 1).filter(|set| width <= 8 && set.count_ones() > 2) {
            let members = Vec::from_iter((0..width).filter(|i| subset >> i & 1 == 1));
            let xor = self.terms.fold(Xor, &members);
            self.near_zero(xor, 0);
        }
        self.nim_sums();
    }

    /// The nim-sums of heaps whose values are simple.
    fn nim_sums(&mut self) {
        let variables = 0..self.terms.points.width;
        let mut nim_sum = |value: &dyn Fn(&mut TrialTerms, Id) -> Id| {
            let values: Vec<Id> = variables.clone().map(|id| value(self.terms, id)).collect();
            let xor = self.terms.fold(Xor, &values);
            self.near_zero(xor, 1);
        };
        for shift in [1, -1] {
            nim_sum(&|terms, heap| terms.sum(&[(1, heap)], shift));
        }
        for modulus in 3..=8 {
            nim_sum(&|terms, heap| terms.by(heap, Remainder, modulus));
        }
        nim_sum(&|terms, heap| terms.by(heap, Divide, 2));
    }

    /// Binary digits that are counted, and one variable divided by another.
    fn wide(&mut self) {
        let width = self.terms.points.width;
        for (variable, shift) in (0..width).flat_map(|v| [(v, 0), (v, -1), (v, 1)]) {
            let shifted = self.terms.sum(&[(1, variable)], shift);
            let ones = self.terms.add(TrialTerm::Popcount(shifted));
            self.residue(ones, 2);
            self.test(ones, 1..=1, TermKind::Other);
        }
        let pairs = (0..width).flat_map(|a| (0..width).map(move |b| (a, b)));
        for (a, b) in pairs.filter(|(a, b)| a != b && width <= 4) {
            if a < b {
                let common = self.terms.fold(Gcd, &[a, b]);
                self.test(common, 1..=3, TermKind::Other);
            }
            let least = self.terms.points.column(a).min();
            let divisors = [(1, 0), (2, 0), (3, 0), (4, 0), (1, 1), (2, 1), (2, 2)];
            for (times, plus) in divisors.into_iter().filter(|d| least > Some(-d.1.min(1))) {
                let divisor = self.terms.sum(&[(times, a)], plus);
                let [quotient, rest] =
                    [Divide, Remainder].map(|by| self.terms.fold(by, &[b, divisor]));
                self.test(rest, 0..=3, TermKind::Other);
                self.test(quotient, 0..=3, TermKind::Other);
                self.residues(quotient, if times == 1 { 4 } else { 2 });
                self.residues(rest, 2);
                for (whole, part) in (1..=times).map(|part| (1, part)).chain([(2, 1)]) {
                    let excess = self.terms.sum(&[(whole, rest), (-part, a)], 0);
                    self.near_zero(excess, 1);
                }
            }
        }
    }
}

/// The second of each pair as a Beatty sequence in the first, once each is divided by its step.
fn beatty_sequence(pairs: &[[i64; 2]], control: &Control) -> Result<Option<(Beatty, [i64; 2])>> {
    // Where a sequence leaves the table, other positions may take its place.
    let pairs = pairs
        .chunk_by(|a, b| a[1] <= b[1])
        .rev()
        .max_by_key(|run| run.len().min(beatty::FEWEST))
        .unwrap_or(&[]);
    let pairs = &pairs[EARLY_PAIRS.min(pairs.len().saturating_sub(beatty::FEWEST))..];
    let steps = [0, 1].map(|side| {
        let rises = pairs.iter().map(|pair| pair[side].abs_diff(pairs[0][side]).into());
        rises.fold(0, gcd).clamp(1, MAX_STEP) as i64
    });
    let sample = |[n, value]: &[i64; 2]| Observation {
        at: [n / steps[0], 0, 0, 0],
        value: value.div_euclid(steps[1]),
    };
    let mut samples: Vec<Observation> = pairs.iter().map(sample).collect();
    samples.dedup_by_key(|sample| sample.at);
    Ok(beatty::search(&samples, control)?.map(|found| (found, steps)))
}
