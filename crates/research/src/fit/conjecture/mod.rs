//! Short formulas by cases: a condition for P-positions, or an expression for values.
//!
//! The largest third of the rows is held back. A formula is built on the others, from the terms of
//! a `vocabulary`, and is offered only if it is short against them and right in all rows.
//!
//! If it fails on the rows held back, up to four of them join the search, at most twice. At most six
//! of its cases may be exceptions, which no row held back meets, and those lie among small positions.

mod cases;
mod clause;
mod pieces;
mod terms;
mod vocabulary;

use std::cmp::Reverse;

use cases::Cases;
use clause::{Clauses, without};
use grundy_core::expr::{Expr, Relation};
use grundy_core::game::Need;
use grundy_core::{Control, Error, Result};
use terms::{Atom, Id, Row, TrialTerms};

use super::samples::{Points, TESTS_IN_ALL};

pub(super) const MAX_VARIABLES: usize = 12;
/// The most clauses that take no row that was held back.
const MAX_EXCEPTIONS: usize = 6;
/// The information that the data must have, in bits: for any formula, and for each atom and piece.
const BITS_IN_FORMULA: usize = 12;
const BITS_IN_PART: usize = 8;
/// What each row adds to the effort.
const EFFORT_IN_ROW: i64 = 200;
/// The most atoms in cases of several variables. More would patch one value of each at a time.
const MAX_ATOMS_IN_CASES: usize = 8;
/// So many rows that refute a formula join those that the next is fitted to. That happens only a
/// few times, or the rest would be no test.
const LESSON: usize = 4;
const MAX_LESSONS: usize = 2;

/// How far a search goes.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// Whether it may use what no automaton can compute, such as a product of variables.
    is_wide: bool,
    /// How many formulas it may build, of which the shortest is taken.
    attempts: usize,
    beam: usize,
    /// The work that it may do, at 2 or 3 ns a unit. It is counted so that the answer is always the
    /// same.
    effort: i64,
}

impl Reach {
    const PROOF: Self = Self { is_wide: false, attempts: 3, beam: 4, effort: 9_000_000 };
    pub const FIT: Self = Self { is_wide: true, attempts: 8, beam: 12, effort: 200_000_000 };
}

/// Expressions in `names`, best first, each of which gives these values. For outcomes, a value is 1
/// at a P-position and else 0. They use nothing that an automaton cannot compute.
pub fn formulas(
    names: &[&str],
    positions: &[Vec<i64>],
    values: &[i64],
    need: Need,
    control: &Control,
) -> Result<Vec<String>> {
    if positions.len() != values.len() || positions.iter().any(|at| at.len() != names.len()) {
        return Err(Error::input("each position needs a value, and a number for each name"));
    }
    let points =
        Points { width: names.len(), coordinates: positions.concat(), values: values.into() };
    let found = FoundFormula::search(&points, need == Need::Outcome, Reach::PROOF, control)?;
    Ok(found.iter().map(|found| found.expression(names)).collect())
}

/// A formula that holds at all of some points.
pub(super) struct FoundFormula<'a> {
    pub terms: TrialTerms<'a>,
    cases: Cases,
    /// Whether it says where the value is 1 and not 0.
    pub is_condition: bool,
    /// How many points it was fitted to.
    pub fitted: usize,
}

impl<'a> FoundFormula<'a> {
    pub fn search(
        points: &'a Points,
        is_condition: bool,
        reach: Reach,
        control: &'a Control,
    ) -> Result<Option<Self>> {
        if !(1..=MAX_VARIABLES).contains(&points.width) || points.len() < 3 * TESTS_IN_ALL {
            return Ok(None);
        }
        let (mut fitted, mut held) = split(points, is_condition);
        let mut terms = TrialTerms::new(points);
        let tests = vocabulary::tests(&mut terms, &fitted, reach.is_wide, control)?;
        let bases = pieces::monomials(&mut terms, reach.is_wide);
        let mut search = Clauses::new(terms, tests, reach.beam, control);
        search.effort = reach.effort + EFFORT_IN_ROW * points.len() as i64;

        search.early = largest(points, &fitted).div_ceil(2);

        let ones = points.values.iter().filter(|&&value| value == 1).count();
        let (mut best, mut failures, mut lessons) = (None::<Cases>, 0, 0);
        for attempt in 0..reach.attempts {
            // Where P-positions are many, the others may be simpler.
            let value = i64::from(attempt % 2 == 0 || 4 * ones < points.len());
            let found = match is_condition {
                true => cases::cover(&mut search, &fitted, value)?,
                false => cases::list(&mut search, &fitted, &bases)?,
            };
            let terms = &search.terms;
            let is_good = |cases: &Cases| is_short(cases, &search, [&fitted, &held], is_condition);
            match found.filter(is_good).map(|cases| (cases.errors(terms, &held), cases)) {
                None => failures += 1,
                Some((errors, cases)) if errors.is_empty() => {
                    if best.as_ref().is_none_or(|best| {
                        cases.cost(terms) + 4 * u32::from(value == 0) < best.cost(terms)
                    }) {
                        best = Some(cases);
                    }
                }
                Some(_) if best.is_some() || lessons == MAX_LESSONS => failures += 1,
                Some((mut errors, _)) => {
                    lessons += 1;
                    errors.sort_unstable();
                    errors.truncate(LESSON);
                    held = without(&held, &errors);
                    fitted.extend(errors);
                    fitted.sort_unstable();
                }
            }
            if best.is_some() {
                search.effort = search.effort.min(reach.effort / 8);
            }
            let is_done = best.as_ref().is_some_and(|best| best.atoms() <= 1);
            if is_done || search.effort < 0 || 2 * failures > reach.attempts {
                break;
            }
        }
        let Some(cases) = best else { return Ok(None) };
        let found = Self { terms: search.terms, cases, is_condition, fitted: fitted.len() };
        Ok(found.is_exact(control)?.then_some(found))
    }

    /// Whether its text gives the value at every point.
    fn is_exact(&self, control: &Control) -> Result<bool> {
        let points = self.terms.points;
        let names = placeholders(points.width);
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let expr = Expr::parse(&self.expression(&names), &names)?;
        for (row, &value) in points.values.iter().enumerate() {
            control.check()?;
            if !expr.eval(points.at(row)).is_ok_and(|found| found == i128::from(value)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Each piece with the clauses of which one must hold. The last has none. A name after those of
    /// the variables stands for the Beatty sequence.
    pub fn cases(&self, names: &[&str]) -> Vec<(String, Vec<String>)> {
        let clause = |(atoms, _): &(Vec<Atom>, Id)| {
            let mut atoms = atoms.clone();
            atoms.sort_by_key(|atom| (atom.relation != Relation::Equal, atom.term));
            let texts = atoms.iter().map(|&atom| self.terms.atom_text(atom, names));
            if atoms.is_empty() { "1".to_owned() } else { Vec::from_iter(texts).join(" and ") }
        };
        let text = |piece: Id| self.terms.text(piece, names);
        let runs = self.cases.clauses.chunk_by(|a, b| text(a.1) == text(b.1));
        let cases = runs.map(|run| {
            // Exceptions have the plainest terms, and come last.
            let mut run = run.to_vec();
            run.sort_by_key(|(atoms, _)| {
                atoms.iter().map(|atom| (Reverse(atom.term), atom.constant)).min()
            });
            (text(run[0].1), run.iter().map(clause).collect())
        });
        cases.chain([(text(self.cases.otherwise), Vec::new())]).collect()
    }

    pub fn expression(&self, names: &[&str]) -> String {
        self.cases(names).into_iter().rfold(String::new(), |otherwise, (piece, clauses)| {
            match either(&clauses) {
                _ if clauses.is_empty() => piece,
                condition if !self.is_condition => {
                    format!("when({condition}, {piece}, {otherwise})")
                }
                condition if piece == "1" => condition,
                condition => format!("not ({condition})"),
            }
        })
    }
}

/// Names that any expression may have.
pub(super) fn placeholders(count: usize) -> Vec<String> {
    (0..count).map(|place| format!("v{place}")).collect()
}

/// The condition that one of `clauses` holds.
pub(super) fn either(clauses: &[String]) -> String {
    let bracketed = |clause: &String| match clauses.len() > 1 && clause.contains(" and ") {
        true => format!("({clause})"),
        false => clause.clone(),
    };
    clauses.iter().map(bracketed).collect::<Vec<_>>().join(" or ")
}

/// The rows to fit to, and the third in which some variable is nearest the end of its range. For
/// a condition, that is a third of each outcome.
fn split(points: &Points, is_condition: bool) -> (Vec<Row>, Vec<Row>) {
    let (mut random, all) = (fastrand::Rng::with_seed(0), Vec::from_iter(0..points.len() as Row));
    let mut shares = vec![0; points.len()];
    for variable in 0..points.width {
        let column = || points.column(variable);
        // A few far rows do not stretch the range.
        let most = *Vec::from_iter(column()).select_nth_unstable(all.len() - 1 - all.len() / 200).1;
        let least = column().min().unwrap_or(0);
        let scale = f64::from(1 << 24) / most.abs_diff(least).max(1) as f64;
        for (share, x) in shares.iter_mut().zip(column()) {
            *share = ((x.abs_diff(least) as f64 * scale).round() as u32).max(*share);
        }
    }
    let mut outcomes = [Vec::new(), Vec::new()];
    for (row, share) in shares.into_iter().enumerate() {
        let is_p = is_condition && points.values[row] == 1;
        outcomes[usize::from(is_p)].push((Reverse(share), random.u32(..), row));
    }
    let mut is_held = vec![false; all.len()];
    for rows in outcomes.iter_mut().filter(|rows| !rows.is_empty()) {
        let third = rows.len() / 3;
        rows.select_nth_unstable(third).0.iter().for_each(|key| is_held[key.2] = true);
    }
    all.iter().partition(|&&row| !is_held[row as usize])
}

fn largest(points: &Points, rows: &[Row]) -> u64 {
    rows.iter().map(|&row| points.size(row as usize)).max().unwrap_or(0)
}

/// Whether `cases` say much less than the data, and the rows that were held back can test them.
fn is_short(
    cases: &Cases,
    search: &Clauses,
    [fitted, held]: [&[Row]; 2],
    is_condition: bool,
) -> bool {
    let Clauses { terms: terms @ TrialTerms { points, .. }, early, .. } = search;
    let [parts, tests] = [fitted, held].map(|rows| cases.parts(terms, rows));
    let untested = || parts.iter().zip(&tests).filter(|(_, test)| test.is_empty()).map(|x| x.0);
    let last_exception = untested().map(|part| largest(points, part)).max().unwrap_or(0);
    let is_long = !is_condition && points.width > 1 && cases.atoms() > MAX_ATOMS_IN_CASES;
    if is_long || untested().count() > MAX_EXCEPTIONS || last_exception > *early {
        return false;
    }
    let mut values = points.values.clone();
    values.sort_unstable();
    let runs = || values.chunk_by(i64::eq);
    let bits = |run: &[i64]| run.len() as f64 * (values.len() as f64 / run.len() as f64).log2();
    let length = cases.atoms() + if is_condition { 0 } else { cases.clauses.len() };
    // The commonest value is no evidence: a formula for a few rows among many may only list them.
    let common = runs().max_by_key(|run| run.len()).unwrap_or(&[0]);
    let is_rare = |row: &&Row| points.values[**row as usize] != common[0];
    match held.iter().filter(is_rare).count() {
        0 => length <= 2 && last_exception <= early / 2,
        rare => {
            let is_little =
                (BITS_IN_FORMULA + BITS_IN_PART * length) as f64 <= runs().map(bits).sum();
            is_little && 2 * rare >= length && 2 * length <= values.len() - common.len()
        }
    }
}
