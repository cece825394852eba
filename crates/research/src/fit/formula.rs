//! A formula of any form: the search for it, and its text as a check, for people and in LaTeX.

use std::fmt;
use std::str::FromStr;

use grundy_core::{Control, Error, Result};
use serde::{Deserialize, Serialize};

use super::beatty::{self, Beatty};
use super::classes::{self, Classes};
use super::conjecture::{FoundFormula, Reach};
use super::latex::PERHAPS_EQUALS;
use super::piecewise;
use super::recurrence::{self, Recurrence};
use super::samples::Points;
use super::sum::{Sum, Typesetting};

/// The classes that are printed for people.
const SHOWN: usize = 24;

/// A kind of formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FitForm {
    /// A polynomial in up to four variables, on each class of residues.
    #[default]
    Polynomial,
    /// A linear recurrence with constant coefficients.
    Recurrence,
    /// ⌊αn + β⌋, where α is a quadratic irrational.
    Beatty,
    /// A few polynomials, each under a simple condition. For `is_p`, one condition.
    Cases,
}

impl FitForm {
    pub(super) const ALL: [Self; 4] =
        [Self::Polynomial, Self::Recurrence, Self::Beatty, Self::Cases];
}

impl fmt::Display for FitForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for FitForm {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let is_named = |form: &Self| form.to_string().eq_ignore_ascii_case(typed.trim());
        let form = Self::ALL.into_iter().find(is_named);
        form.ok_or_else(|| Error::input("it must be polynomial, recurrence, beatty or cases"))
    }
}

pub(super) enum Fitted<'a> {
    Classes(Classes),
    Recurrence(Recurrence),
    Beatty(Beatty),
    Cases(FoundFormula<'a>),
}

/// What a formula is about, in one script.
pub(super) struct Symbols {
    pub of: String,
    pub variables: Vec<String>,
}

impl<'a> Fitted<'a> {
    /// The simplest formula of `form` that holds at all `points`, with enough of them to test it.
    pub fn search(
        form: FitForm,
        points: &'a Points,
        is_condition: bool,
        control: &'a Control,
    ) -> Result<Option<Self>> {
        Ok(match form {
            FitForm::Polynomial => {
                classes::search(&points.samples(), points.width, control)?.map(Self::Classes)
            }
            FitForm::Recurrence => {
                recurrence::search(&points.samples(), control)?.map(Self::Recurrence)
            }
            FitForm::Beatty => beatty::search(&points.samples(), control)?.map(Self::Beatty),
            FitForm::Cases => {
                FoundFormula::search(points, is_condition, Reach::FIT, control)?.map(Self::Cases)
            }
        })
    }

    /// How many samples determine it.
    pub fn fitted(&self) -> usize {
        match self {
            Self::Classes(classes) => classes.fitted,
            Self::Recurrence(recurrence) => 2 * recurrence.first.len(),
            Self::Beatty(beatty) => beatty.fitted,
            Self::Cases(found) => found.fitted,
        }
    }

    /// Conditions of which one holds in each row that agrees with it. A recurrence has them only
    /// if it has a closed form, since a check sees one row at a time.
    pub fn check(&self, Symbols { of, variables }: &Symbols) -> Option<Vec<String>> {
        Some(match self {
            Self::Classes(classes) => {
                let case = |(class, sum): (usize, &Option<Sum>)| {
                    let residue =
                        |name: &str, residue, modulus| format!("{name} % {modulus} == {residue}");
                    let mut parts = congruences(classes, class, variables, residue);
                    parts.extend(sum.as_ref().map(|sum| sum.equation(of, variables)));
                    if parts.len() == 1 {
                        parts.concat()
                    } else {
                        format!("({})", parts.join(" and "))
                    }
                };
                classes.sums.iter().enumerate().map(case).collect()
            }
            Self::Recurrence(found) => vec![found.closed.as_ref()?.equation(of, variables)],
            Self::Beatty(beatty) => vec![format!("{of} == {}", beatty.expression(&variables[0]))],
            Self::Cases(found) => vec![piecewise::check(found, of, variables)],
        })
    }

    /// What follows the word "Conjecture" and its conditions.
    pub fn text(&self, names: &Symbols) -> String {
        let (Symbols { of, variables }, script) = (names, Typesetting::Plain);
        match self {
            Self::Classes(classes) => classes_text(classes, names),
            Self::Cases(found) => piecewise::text(found, of, variables),
            Self::Recurrence(found) => {
                let (rule, start) = recurrence_written(found, names, script);
                let closed = found.closed.as_ref().map(|sum| sum.written(variables, script));
                let closed = closed.map_or(String::new(), |sum| format!("\nThat is, {of} = {sum}"));
                format!(": {of}({}) = {rule}, with {start}{closed}", variables[0])
            }
            Self::Beatty(beatty) => {
                format!(": {of} = {}", beatty.written(&variables[0], script))
            }
        }
    }

    /// The equation, for a display. Its `cases` and `\text` need amsmath.
    pub fn latex(&self, names: &Symbols) -> Result<String> {
        let (Symbols { of, variables }, script) = (names, Typesetting::Latex);
        Ok(match self {
            Self::Cases(found) => piecewise::latex(found, of, variables)?,
            Self::Classes(Classes { sums, .. }) if sums.len() == 1 => {
                let only = sums.iter().flatten().map(|sum| sum.written(variables, script));
                format!("{of} {PERHAPS_EQUALS} {}", only.collect::<String>())
            }
            Self::Classes(classes) => {
                let residue = |name: &str, r, m| format!("{name} \\equiv {r} \\pmod{{{m}}}");
                let cases = classes.sums.iter().enumerate().filter_map(|(class, sum)| {
                    let condition = congruences(classes, class, variables, residue).join(",\\ ");
                    let sum = sum.as_ref()?.written(variables, script);
                    Some(format!("  {sum} & \\text{{if }} {condition}"))
                });
                let cases = cases.collect::<Vec<_>>().join(" \\\\\n");
                format!("{of} {PERHAPS_EQUALS} \\begin{{cases}}\n{cases}\n\\end{{cases}}")
            }
            Self::Recurrence(found) => {
                let (rule, start) = recurrence_written(found, names, script);
                format!("{of}({}) {PERHAPS_EQUALS} {rule}, \\quad {start}", variables[0])
            }
            Self::Beatty(beatty) => {
                format!("{of} {PERHAPS_EQUALS} {}", beatty.written(&variables[0], script))
            }
        })
    }
}

/// What one class asks of each variable whose modulus is not 1, as `write` puts it.
fn congruences(
    classes: &Classes,
    class: usize,
    names: &[String],
    write: impl Fn(&str, i64, i64) -> String,
) -> Vec<String> {
    let each = names.iter().zip(classes.residues(class)).zip(&classes.moduli);
    each.filter(|(_, modulus)| **modulus > 1).map(|((name, r), m)| write(name, r, *m)).collect()
}

fn classes_text(classes: &Classes, Symbols { of, variables }: &Symbols) -> String {
    let equation = |class: usize| match &classes.sums[class] {
        Some(sum) => format!("{of} = {}", sum.written(variables, Typesetting::Plain)),
        None => "no rows".to_owned(),
    };
    let count = classes.sums.len();
    if count == 1 {
        return format!(": {}", equation(0));
    }
    let by = congruences(classes, 0, variables, |name, _, modulus| format!("{name} mod {modulus}"));
    let mut text = format!(", by {}:", by.join(" and "));
    for class in 0..count.min(SHOWN) {
        let residues = congruences(classes, class, variables, |_, residue, modulus| {
            format!("{residue:width$}", width = (modulus - 1).to_string().len())
        });
        text += &format!("\n  {}: {}", residues.join(", "), equation(class));
    }
    if count > SHOWN {
        text += &format!("\n  … and {} more", count - SHOWN);
    }
    text
}

/// The right side of a recurrence, and its first terms.
fn recurrence_written(
    found: &Recurrence,
    names: &Symbols,
    script: Typesetting,
) -> (String, String) {
    let (of, n) = (&names.of, &names.variables[0]);
    let earlier = (1..).map(|back| format!("{of}({n} - {back})"));
    let sum = script.sum(found.numerators.iter().cloned().zip(earlier));
    let first = found.first.iter().map(|term| format!("{of}({}) = {}", term.at[0], term.value));
    let comma = if script == Typesetting::Latex { ",\\ " } else { ", " };
    (script.fraction(sum, &found.denominator), first.collect::<Vec<_>>().join(comma))
}
