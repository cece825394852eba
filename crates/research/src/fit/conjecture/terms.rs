//! The terms that a formula is made of: their values in many rows at once, and their text.
//!
//! The arithmetic here wraps, so it only proposes. A formula is offered once its text has been
//! parsed and evaluated exactly in every row.

use std::borrow::Cow;

use grundy_core::expr::{Binary, Relation, Unary};
use grundy_core::numbers::gcd;
use grundy_core::words::listed;

use crate::fit::beatty::Beatty;
use crate::fit::samples::Points;
use crate::fit::sum::Typesetting;

/// A term's place in [`TrialTerms`].
pub type Id = usize;
/// A row's place in [`Points`].
pub type Row = u32;

pub enum TrialTerm {
    Variable(usize),
    /// Multiples of terms, and a constant.
    Sum(Vec<(i64, Id)>, i64),
    /// An operation, from left to right.
    Fold(Binary, Vec<Id>),
    Abs(Id),
    Popcount(Id),
    Beatty(Beatty, Id),
}

/// A comparison of a term with a constant: `==`, `!=`, `<=` or `>`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Atom {
    pub term: Id,
    pub relation: Relation,
    pub constant: i64,
}

impl Atom {
    pub fn negated(self) -> Self {
        let relation = match self.relation {
            Relation::Equal => Relation::Unequal,
            Relation::Unequal => Relation::Equal,
            Relation::AtMost => Relation::Greater,
            _ => Relation::AtMost,
        };
        Self { relation, ..self }
    }
}

/// What a number adds to the cost of a formula, which is about its length as people read it.
pub fn cost_of(number: i64) -> u32 {
    (u64::BITS - number.unsigned_abs().leading_zeros()).div_ceil(2)
}

/// Terms over some points, each after its operands. The first are the variables.
pub struct TrialTerms<'a> {
    pub points: &'a Points,
    all: Vec<TrialTerm>,
    costs: Vec<u32>,
}

impl<'a> TrialTerms<'a> {
    pub fn new(points: &'a Points) -> Self {
        let all = (0..points.width).map(TrialTerm::Variable).collect();
        Self { points, all, costs: vec![2; points.width] }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn cost(&self, term: Id) -> u32 {
        self.costs[term]
    }

    pub fn add(&mut self, term: TrialTerm) -> Id {
        let cost = match &term {
            TrialTerm::Variable(_) => 2,
            TrialTerm::Sum(parts, constant) => {
                let part = |&(times, id): &(i64, Id)| {
                    self.costs[id] + if times.unsigned_abs() == 1 { 0 } else { 1 + cost_of(times) }
                };
                parts.iter().map(part).sum::<u32>() + cost_of(*constant) + parts.len().max(2) as u32
                    - 2
            }
            // All the variables are as easily read as two.
            TrialTerm::Fold(fold, ids) if ids.iter().copied().eq(0..self.points.width) => {
                if matches!(fold, Binary::Min | Binary::Max) { 4 } else { 5 }
            }
            TrialTerm::Fold(_, ids) => 1 + ids.iter().map(|&id| self.costs[id]).sum::<u32>(),
            TrialTerm::Abs(id) => 1 + self.costs[*id],
            TrialTerm::Popcount(id) | TrialTerm::Beatty(_, id) => 4 + self.costs[*id],
        };
        self.all.push(term);
        self.costs.push(cost);
        self.all.len() - 1
    }

    pub fn sum(&mut self, parts: &[(i64, Id)], constant: i64) -> Id {
        match parts {
            [(1, id)] if constant == 0 => *id,
            _ => self.add(TrialTerm::Sum(parts.to_vec(), constant)),
        }
    }

    pub fn fold(&mut self, operation: Binary, ids: &[Id]) -> Id {
        self.add(TrialTerm::Fold(operation, ids.to_vec()))
    }

    /// Such as `term % constant`.
    pub fn by(&mut self, term: Id, operation: Binary, constant: i64) -> Id {
        let constant = self.sum(&[], constant);
        self.fold(operation, &[term, constant])
    }

    /// The values of one term.
    pub fn column(&self, term: Id, rows: &[Row]) -> Vec<i64> {
        self.apply(term, rows, &|id| self.column(id, rows).into())
    }

    /// The values of the first `count` terms.
    pub fn columns(&self, count: usize, rows: &[Row]) -> Vec<Vec<i64>> {
        let mut columns: Vec<Vec<i64>> = Vec::with_capacity(count);
        for term in 0..count {
            columns.push(self.apply(term, rows, &|id| columns[id][..].into()));
        }
        columns
    }

    fn apply<'c>(&self, term: Id, rows: &[Row], of: &dyn Fn(Id) -> Cow<'c, [i64]>) -> Vec<i64> {
        fn join(all: &mut [i64], next: &[i64], operation: impl Fn(i64, i64) -> i64) {
            all.iter_mut().zip(next).for_each(|(a, &b)| *a = operation(*a, b));
        }
        match &self.all[term] {
            TrialTerm::Variable(i) => {
                rows.iter().map(|&row| self.points.at(row as usize)[*i]).collect()
            }
            TrialTerm::Sum(parts, constant) => {
                let mut sum = vec![*constant; rows.len()];
                for &(times, id) in parts {
                    join(&mut sum, &of(id), |a, b| a.wrapping_add(b.wrapping_mul(times)));
                }
                sum
            }
            TrialTerm::Fold(operation, ids) => {
                let mut all = of(ids[0]).into_owned();
                for &id in &ids[1..] {
                    let (all, next) = (&mut all[..], &*of(id));
                    match operation {
                        Binary::Add => join(all, next, i64::wrapping_add),
                        Binary::Min => join(all, next, i64::min),
                        Binary::Max => join(all, next, i64::max),
                        Binary::Xor => join(all, next, |a, b| a ^ b),
                        Binary::Divide => join(all, next, |a, b| a.div_euclid(b.max(1))),
                        Binary::Remainder => join(all, next, |a, b| a.rem_euclid(b.max(1))),
                        Binary::Gcd => join(all, next, |a, b| {
                            gcd(a.unsigned_abs().into(), b.unsigned_abs().into()) as i64
                        }),
                        _ => join(all, next, |a, b| {
                            operation.apply(a.into(), b.into()).unwrap_or(0) as i64
                        }),
                    }
                }
                all
            }
            TrialTerm::Abs(id) => of(*id).iter().map(|a| a.wrapping_abs()).collect(),
            TrialTerm::Popcount(id) => {
                of(*id).iter().map(|a| a.unsigned_abs().count_ones().into()).collect()
            }
            TrialTerm::Beatty(beatty, id) => {
                of(*id).iter().map(|&n| beatty.at(n).unwrap_or(0) as i64).collect()
            }
        }
    }

    /// Those of `rows` in which all of `atoms` hold.
    pub fn chosen(&self, atoms: &[Atom], rows: &[Row]) -> Vec<Row> {
        atoms.iter().fold(rows.to_vec(), |rows, atom| {
            let holds = |value: i64| atom.relation.holds(value.into(), atom.constant.into());
            let each = rows.iter().zip(self.column(atom.term, &rows));
            each.filter(|(_, value)| holds(*value)).map(|(&row, _)| row).collect()
        })
    }

    /// The one Beatty sequence among the terms, and the text of its index.
    pub fn beatty(&self, names: &[&str]) -> Option<(&Beatty, String)> {
        self.all.iter().find_map(|term| match term {
            TrialTerm::Beatty(beatty, index) => Some((beatty, self.factor(*index, names))),
            _ => None,
        })
    }

    /// A name after those of the variables stands for the Beatty sequence.
    pub fn text(&self, term: Id, names: &[&str]) -> String {
        let call = |function: &str, ids: &[Id]| {
            format!("{function}({})", listed(ids.iter().map(|&id| self.text(id, names)), ", "))
        };
        let infix = |sign, ids: &[Id]| listed(ids.iter().map(|&id| self.factor(id, names)), sign);
        match &self.all[term] {
            TrialTerm::Variable(i) => names[*i].to_owned(),
            TrialTerm::Sum(parts, constant) => self.sum_text(parts, *constant, names),
            TrialTerm::Fold(Binary::Multiply, ids) => {
                let power = |same: &[Id]| match same.len() {
                    1 => self.factor(same[0], names),
                    power => format!("{}^{power}", self.factor(same[0], names)),
                };
                ids.chunk_by(Id::eq).map(power).collect::<Vec<_>>().join("*")
            }
            TrialTerm::Fold(Binary::Add, ids) => infix(" + ", ids),
            TrialTerm::Fold(Binary::Divide, ids) => infix("/", ids),
            TrialTerm::Fold(Binary::Remainder, ids) => infix(" % ", ids),
            TrialTerm::Fold(Binary::BitAnd, ids) => self.nested("bit_and", ids, names),
            TrialTerm::Fold(Binary::BitOr, ids) => self.nested("bit_or", ids, names),
            TrialTerm::Fold(function, ids) => call(&format!("{function:?}").to_lowercase(), ids),
            TrialTerm::Abs(id) => call(Unary::Abs.name(), &[*id]),
            TrialTerm::Popcount(id) => call(Unary::Popcount.name(), &[*id]),
            TrialTerm::Beatty(beatty, id) => match names.get(self.points.width) {
                Some(&name) => name.to_owned(),
                None => beatty.expression(&self.factor(*id, names)),
            },
        }
    }

    /// For a function that takes just two arguments.
    fn nested(&self, function: &str, ids: &[Id], names: &[&str]) -> String {
        let texts = ids.iter().map(|&id| self.text(id, names));
        texts.reduce(|a, b| format!("{function}({a}, {b})")).unwrap_or_default()
    }

    /// In brackets, unless it is a name, a number or a call.
    fn factor(&self, term: Id, names: &[&str]) -> String {
        let is_compound = match &self.all[term] {
            TrialTerm::Sum(parts, constant) => !parts.is_empty() || *constant < 0,
            TrialTerm::Fold(
                Binary::Add | Binary::Multiply | Binary::Divide | Binary::Remainder,
                _,
            ) => true,
            term => matches!(term, TrialTerm::Beatty(..)) && names.len() == self.points.width,
        };
        let text = self.text(term, names);
        if is_compound { format!("({text})") } else { text }
    }

    /// The terms that are added come before those that are taken away.
    fn sum_text(&self, parts: &[(i64, Id)], constant: i64, names: &[&str]) -> String {
        let part = |&(times, id): &(i64, Id)| match self.all[id] {
            TrialTerm::Fold(Binary::Multiply, _) => (times, self.text(id, names)),
            _ if times == 1 => (times, self.text(id, names)),
            _ => (times, self.factor(id, names)),
        };
        let mut parts: Vec<_> = parts.iter().map(part).chain([(constant, String::new())]).collect();
        if let Some(first) = parts.iter().position(|(times, _)| *times > 0) {
            parts[..=first].rotate_right(1);
        }
        Typesetting::Plain.sum(parts.into_iter().map(|(times, text)| (times.into(), text)))
    }

    /// With no minus sign before a term: `a + b == c + 1`.
    pub fn atom_text(&self, atom: Atom, names: &[&str]) -> String {
        let Atom { term, relation, constant } = atom;
        let whole = [(1, term)];
        let parts = if let TrialTerm::Sum(parts, 0) = &self.all[term] { parts } else { &whole[..] };
        let side = |sign: i64| -> Vec<(i64, Id)> {
            parts.iter().map(|&(times, id)| (times * sign, id)).filter(|part| part.0 > 0).collect()
        };
        let (left, right) = (side(1), side(-1));
        let (sign, constant) = match (relation, constant) {
            (Relation::Equal, _) => ("==", constant),
            (Relation::Unequal, _) => ("!=", constant),
            (Relation::AtMost, ..0) => ("<", constant + 1),
            (Relation::AtMost, _) => ("<=", constant),
            (_, ..0) => (">=", constant + 1),
            _ => (">", constant),
        };
        let moved = if right.is_empty() { 0 } else { constant.min(0) };
        let left = self.sum_text(&left, -moved, names);
        format!("{left} {sign} {}", self.sum_text(&right, constant - moved, names))
    }
}
