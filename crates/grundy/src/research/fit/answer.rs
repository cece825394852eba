//! What `fit` found, as data, in words and in LaTeX.

use std::fmt;

use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::expr::Expr;
use grundy_core::numbers::gcd;
use grundy_core::table::{Metadata, Source, find_field};
use grundy_core::text::{counted, grouped};
use grundy_core::unproved::{Unproved, unlabelled};
use serde::{Serialize, Serializer};

use super::advice::tuple;
use super::formula::{Formula, Names};
use super::polynomial::Polynomial;
use super::sum::{Script, Sum};
use super::{FitForm, latex};
use crate::view::{View, is_name};
use crate::{Result, Status};

/// What [`fit`](super::fit) found. A formula is a conjecture, however many rows agree with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FitAnswer {
    /// The column or expression explained.
    pub of: String,
    /// The columns that it is explained by, with commas between them.
    pub variable: String,
    /// The kind of formula that was sought.
    pub form: FitForm,
    /// Conjectured if a formula fits, else open.
    pub status: Status,
    /// The least modulus that has polynomials, for all variables at once.
    pub modulus: Option<u64>,
    /// In one variable, a polynomial in it for each residue from 0; `None` if no row has it.
    pub polynomials: Option<Vec<Option<Polynomial>>>,
    /// c1, c2, … of a(n) = c1·a(n − 1) + c2·a(n − 2) + …, each written as `7` or `-1/2`.
    #[serde(serialize_with = "as_numbers")]
    pub recurrence: Option<Vec<String>>,
    /// The α of ⌊αn + β⌋, such as `(1 + sqrt(5))/2`.
    pub alpha: Option<String>,
    /// Its β.
    pub beta: Option<String>,
    /// The formula as an expression for `check`, which holds in the rows that were not chosen. A
    /// recurrence has one only if its roots are integers.
    pub check: Option<String>,
    /// The formula as a display for LaTeX with amsmath.
    pub latex: Option<String>,
    /// How many values of the variables determine the formula.
    pub fitted: u64,
    /// How many others agree with it.
    pub tested: u64,
    /// Rows left out for a null, such as those of open games.
    pub skipped: u64,
    /// Rows that were used, though they are themselves conjectured or otherwise not proved.
    pub conjectured: u64,
    /// The same in words, if there are any.
    #[serde(skip)]
    pub(super) basis: Option<String>,
    /// Why no formula fits, and with which arguments one would.
    pub reason: Option<String>,
    /// The conjecture in words, or the reason with the marks of its arguments.
    #[serde(skip)]
    words: String,
}

/// Integers as such, and all else as `"a/b"`, as in a [`Polynomial`].
fn as_numbers<S: Serializer>(list: &Option<Vec<String>>, out: S) -> Result<S::Ok, S::Error> {
    let Some(list) = list else { return out.serialize_none() };
    let coefficients = list.iter().map(|text| text.parse().map_err(serde::ser::Error::custom));
    Polynomial { coefficients: coefficients.collect::<Result<_, _>>()? }.serialize(out)
}

/// What is fitted to what, and on which rows.
pub(super) struct Question<'a> {
    pub view: &'a View<'a>,
    pub of: usize,
    pub variables: &'a [usize],
    pub form: FitForm,
    pub from: Option<i64>,
    pub unproved: Unproved,
}

impl Question<'_> {
    pub fn name(&self, column: usize) -> String {
        self.view.fields()[column].name.clone()
    }

    pub fn variable_names(&self) -> Vec<String> {
        self.variables.iter().map(|&column| self.name(column)).collect()
    }

    fn names(&self, write: impl Fn(usize) -> Result<String>) -> Result<Names> {
        let variables =
            self.variables.iter().map(|&column| write(column)).collect::<Result<_>>()?;
        Ok(Names { of: write(self.of)?, variables })
    }

    /// Whether a column is an expression that was given no name.
    fn is_nameless(&self, column: usize) -> bool {
        self.view.definition(column).is_some() && !is_name(&self.name(column))
    }

    /// The derived variables that the formula and its condition use.
    fn derived(&self) -> impl Iterator<Item = (String, &Expr)> {
        let used: Vec<usize> = self.view.used(&[self.variables, &[self.of]].concat()).collect();
        let defined = |column| Some((self.name(column), self.view.definition(column)?));
        used.into_iter().filter_map(defined).filter(|(name, expr)| name != expr.text())
    }

    fn check(&self, formula: &Formula) -> Result<Option<String>> {
        let names = self.names(|column| Ok(self.view.factor(column)))?;
        let Some(cases) = formula.check(&names) else { return Ok(None) };
        let filter = self.view.filter().map(|filter| self.view.expanded(filter)).transpose()?;
        let unchosen = filter.map(|filter| format!("not ({filter})"));
        let early = self.from.map(|from| format!("{} < {from}", names.variables[0]));
        // A check sees every position, also where the table lists only the P-positions.
        let lists_zeros = self.view.metadata().is_some_and(|Metadata { request, .. }| {
            request["p_positions"] == true
                || (request["command"] == "table" && request["all"] != true)
        });
        let is_counted = find_field(self.view.fields(), "count").is_ok();
        let unlisted = (lists_zeros && !is_counted).then(|| "not is_p".to_owned());
        let excuses = unlisted.into_iter().chain(unchosen).chain(early);
        Ok(Some(excuses.chain(cases).collect::<Vec<_>>().join(" or ")))
    }

    fn words(&self, formula: &Formula) -> Result<String> {
        // A recurrence writes an index after what it is of.
        let is_indexed = matches!(formula, Formula::Recurrence(_));
        let names = self.names(|column| match self.is_nameless(column) {
            true if is_indexed || column != self.of => Ok(format!("({})", self.name(column))),
            _ => Ok(self.name(column)),
        })?;
        let mut words = "Conjecture".to_owned();
        words.extend(self.from.map(|from| format!(" for {} >= {from}", names.variables[0])));
        words.extend(self.view.filter().map(|filter| format!(" where {}", filter.text())));
        words += &formula.text(&names);
        words
            .extend(self.derived().map(|(name, expr)| format!("\nHere {name} = {}.", expr.text())));
        Ok(words)
    }

    fn latex(&self, formula: &Formula) -> Result<String> {
        let slots = self.view.names();
        let names = self.names(|column| match self.view.definition(column) {
            Some(expr) if self.is_nameless(column) => Ok(latex::factor(expr.short()?, &slots)),
            _ => Ok(latex::name(&self.name(column))),
        })?;
        let mut lines = vec![formula.latex(&names)];
        let first = &names.variables[0];
        lines.extend(self.from.map(|from| format!("\\quad \\text{{for }} {first} \\ge {from}")));
        if let Some(filter) = self.view.filter() {
            let condition = latex::expression(filter.short()?, &self.view.filter_names());
            lines.push(format!("\\quad \\text{{where }} {condition}"));
        }
        for (name, expr) in self.derived() {
            let (name, value) = (latex::name(&name), latex::expression(expr.short()?, &slots));
            lines.push(format!("\\quad \\text{{with }} {name} = {value}"));
        }
        Ok(format!("\\[\n{}\n\\]", lines.join("\n")))
    }

    /// The answer that no formula fits.
    pub fn open(&self, reason: String, skipped: u64) -> FitAnswer {
        let (conjectured, which) = match unlabelled(self.view) {
            0 => (self.unproved.rows(), self.unproved.to_string()),
            rows => {
                (rows, format!("up to {} conjectured, and no column says which", grouped(rows)))
            }
        };
        FitAnswer {
            of: self.name(self.of),
            variable: self.variable_names().join(","),
            form: self.form,
            status: Status::Open,
            modulus: None,
            polynomials: None,
            recurrence: None,
            alpha: None,
            beta: None,
            check: None,
            latex: None,
            fitted: 0,
            tested: 0,
            skipped,
            conjectured,
            basis: (conjectured > 0)
                .then(|| format!("Some rows are themselves not proved: {which}.")),
            reason: Some(spelled(&reason, field)),
            words: reason,
        }
    }

    /// The answer that `formula` holds at all of so many `samples`.
    pub fn conjectured(
        &self,
        formula: &Formula,
        samples: usize,
        skipped: u64,
    ) -> Result<FitAnswer> {
        let (fitted, tested) = (formula.fitted() as u64, (samples - formula.fitted()) as u64);
        let mut answer = FitAnswer {
            status: Status::Conjectured,
            check: self.check(formula)?,
            latex: Some(self.latex(formula)?),
            fitted,
            tested,
            reason: None,
            ..self.open(self.words(formula)?, skipped)
        };
        let names = self.variable_names();
        answer.words += &format!(
            "\nFitted to {} of {}, and right for the other {}. Not proved.",
            counted(fitted, "value"),
            tuple(&names),
            grouped(tested)
        );
        match formula {
            Formula::Classes(classes) => {
                let lcm = |a: u64, &b: &i64| a * b as u64 / gcd(a.into(), b as u128) as u64;
                answer.modulus = Some(classes.moduli.iter().fold(1, lcm));
                let polynomial = |sum: &Sum| Polynomial { coefficients: sum.coefficients() };
                let all = classes.sums.iter().map(|sum| sum.as_ref().map(polynomial));
                answer.polynomials = (names.len() == 1).then(|| all.collect());
                answer.words.extend(classes.untested.iter().map(|&variable| {
                    format!("\nNo value of {} could be held back: it has too few.", names[variable])
                }));
            }
            Formula::Recurrence(found) => {
                answer.recurrence = Some(found.coefficients().map(|c| c.to_string()).collect());
            }
            Formula::Beatty(found) => {
                answer.alpha = Some(found.alpha.written(Script::Plain));
                answer.beta = Some(found.beta().written(Script::Plain));
            }
        }
        Ok(answer)
    }
}

impl FitAnswer {
    /// The same answer, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn spelled(self, spelling: Spelling) -> Self {
        Self { reason: self.reason.map(|_| spelled(&self.words, spelling)), ..self }
    }
}

impl fmt::Display for FitAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { of, variable, .. } = self;
        match &self.reason {
            Some(reason) => write!(f, "No formula for {of} in {variable}: {reason}.")?,
            None => f.write_str(&self.words)?,
        }
        self.basis.iter().try_for_each(|basis| write!(f, "\n{basis}"))?;
        match self.skipped {
            0 => Ok(()),
            rows => write!(f, "\nLeft out: {} with a null.", counted(rows, "row")),
        }
    }
}
