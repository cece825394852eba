//! What `fit` found, as data, in words and in LaTeX.

use std::fmt;

use grundy_core::Result;
use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::expr::Expr;
use grundy_core::numbers::gcd;
use grundy_core::period::Status;
use grundy_core::table::{Metadata, Source, find_field};
use grundy_core::text::{counted, grouped};
use grundy_core::unproved::{Unproved, unlabelled};
use grundy_tables::view::{View, is_name};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::advice::tuple;
use super::formula::{FitForm, Fitted, Symbols};
use super::latex::{self, Tightness::*};
use super::positions::{HeapOrders, IS_P};
use super::sum::{Sum, Typesetting};

const LEAST: &str = "the least position of each orbit";

/// What `fit` found. A formula is a conjecture, however many rows agree with it.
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
    /// What was fitted in what, by the names that people know.
    #[serde(skip)]
    subject: String,
}

/// A polynomial with rational coefficients. In JSON it is the list of those, from the constant
/// term up, each an integer or a string `"a/b"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial(Vec<String>);

impl Polynomial {
    /// The highest power; 0 for any constant.
    pub fn degree(&self) -> usize {
        self.0.len() - 1
    }

    /// The coefficients from the constant term up, each written as `7` or `-1/2`.
    pub fn coefficients(&self) -> Vec<String> {
        self.0.clone()
    }
}

impl Serialize for Polynomial {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.iter().map(|text| match text.parse::<i64>() {
            Ok(integer) => Value::from(integer),
            Err(_) if text.contains('/') => text.as_str().into(),
            Err(_) => format!("{text}/1").into(),
        }))
    }
}

fn as_numbers<S: Serializer>(list: &Option<Vec<String>>, out: S) -> Result<S::Ok, S::Error> {
    list.clone().map(Polynomial).serialize(out)
}

/// What is fitted to what, and on which rows.
pub(super) struct Fitting<'a> {
    pub view: &'a View<'a>,
    pub of: usize,
    pub variables: &'a [usize],
    pub form: FitForm,
    pub from: Option<i64>,
    pub unproved: Unproved,
    /// In which order the rows have their heaps, and how many.
    pub order: (HeapOrders, usize),
}

impl Fitting<'_> {
    fn stored(&self, column: usize) -> &str {
        &self.view.fields()[column].name
    }

    /// What people call a column.
    pub fn name(&self, column: usize) -> String {
        self.view.shown(self.stored(column))
    }

    fn text(&self, expr: &Expr) -> String {
        self.view.shown(expr.text())
    }

    pub fn variable_names(&self) -> Vec<String> {
        self.variables.iter().map(|&column| self.name(column)).collect()
    }

    fn names(&self, write: impl Fn(usize) -> Result<String>) -> Result<Symbols> {
        let variables =
            self.variables.iter().map(|&column| write(column)).collect::<Result<_>>()?;
        Ok(Symbols { of: write(self.of)?, variables })
    }

    /// Whether a column is an expression that was given no name.
    fn is_nameless(&self, column: usize) -> bool {
        self.view.definition(column).is_some() && !is_name(&self.name(column))
    }

    /// The derived variables that the formula and its condition use.
    fn derived(&self) -> impl Iterator<Item = (String, &Expr)> {
        let used: Vec<usize> = self.view.used(&[self.variables, &[self.of]].concat()).collect();
        let defined = |column| Some((self.name(column), self.view.definition(column)?));
        used.into_iter().filter_map(defined).filter(|(name, expr)| *name != self.text(expr))
    }

    fn check(&self, formula: &Fitted) -> Result<Option<String>> {
        let names = self.names(|column| Ok(self.view.factor(column)))?;
        let Some(cases) = formula.check(&names) else { return Ok(None) };
        let filter =
            self.view.filter.as_ref().map(|filter| self.view.expanded(filter)).transpose()?;
        let unchosen = filter.map(|filter| format!("not ({filter})"));
        let early = self.from.map(|from| format!("{} < {from}", names.variables[0]));
        // A check sees every position, also where the table lists only the P-positions.
        let lists_zeros = self.view.metadata().is_some_and(|Metadata { request, .. }| {
            request["p_positions"] == true
                || (request["command"] == "table" && request["all"] != true)
        });
        let is_counted = find_field(self.view.fields(), "count").is_ok();
        let unlisted = (lists_zeros && !is_counted && self.name(self.of) != IS_P)
            .then(|| "not is_p".to_owned());
        let unordered = self.order.0.condition(self.order.1).map(|order| format!("not ({order})"));
        let excuses = unlisted.into_iter().chain(unordered).chain(unchosen).chain(early);
        Ok(Some(self.view.for_requests(excuses.chain(cases).collect::<Vec<_>>().join(" or "))))
    }

    fn words(&self, formula: &Fitted) -> Result<String> {
        // A recurrence writes an index after what it is of.
        let is_indexed = matches!(formula, Fitted::Recurrence(_));
        let names = self.names(|column| match self.is_nameless(column) {
            true if is_indexed || column != self.of => Ok(format!("({})", self.name(column))),
            _ => Ok(self.name(column)),
        })?;
        let mut words = "Conjecture".to_owned();
        words.extend(match &self.order {
            (HeapOrders::Least(_), _) => Some(format!(" for {LEAST}")),
            (order, heaps) => {
                order.condition(*heaps).map(|order| format!(" for {}", self.view.shown(&order)))
            }
        });
        words.extend(self.from.map(|from| format!(" for {} >= {from}", names.variables[0])));
        words.extend(
            self.view.filter.as_ref().map(|filter| format!(" where {}", self.text(filter))),
        );
        words += &formula.text(&names);
        words.extend(
            self.derived().map(|(name, expr)| format!("\nHere {name} = {}.", self.text(expr))),
        );
        Ok(words)
    }

    fn latex(&self, formula: &Fitted) -> Result<String> {
        let shown =
            |names: Vec<&str>| Vec::from_iter(names.iter().map(|name| self.view.shown(name)));
        let [slots, filter_slots] = [self.view.names(), self.view.filter_names()].map(shown);
        let names = self.names(|column| match self.view.definition(column) {
            Some(expr) if self.is_nameless(column) => latex::expression(expr, &slots, Atom),
            _ => Ok(latex::name(&self.name(column))),
        })?;
        let mut lines = vec![formula.latex(&names)?];
        let heaps = |sign: &str| {
            let heaps =
                (1..=self.order.1).map(|place| latex::name(&self.view.shown(&format!("h{place}"))));
            format!("\\quad \\text{{for }} {}", heaps.collect::<Vec<_>>().join(sign))
        };
        lines.extend(match self.order.0 {
            HeapOrders::Any => None,
            HeapOrders::Rising => Some(heaps(" \\le ")),
            HeapOrders::Falling => Some(heaps(" \\ge ")),
            HeapOrders::Least(_) => Some(format!("\\quad \\text{{for {LEAST}}}")),
        });
        let first = &names.variables[0];
        lines.extend(self.from.map(|from| format!("\\quad \\text{{for }} {first} \\ge {from}")));
        if let Some(filter) = self.view.filter.as_ref() {
            let condition = latex::expression(filter, &filter_slots, Or)?;
            lines.push(format!("\\quad \\text{{where }} {condition}"));
        }
        for (name, expr) in self.derived() {
            let (name, value) = (latex::name(&name), latex::expression(expr, &slots, Or)?);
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
            of: self.stored(self.of).into(),
            variable: Vec::from_iter(self.variables.iter().map(|&at| self.stored(at))).join(","),
            subject: format!("{} in {}", self.name(self.of), self.variable_names().join(",")),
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
    pub fn conjectured(&self, formula: &Fitted, samples: usize, skipped: u64) -> Result<FitAnswer> {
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
            Fitted::Classes(classes) => {
                let lcm = |a: u64, &b: &i64| a * b as u64 / gcd(a.into(), b as u128) as u64;
                answer.modulus = Some(classes.moduli.iter().fold(1, lcm));
                let polynomial = |sum: &Sum| Polynomial(sum.coefficients());
                let all = classes.sums.iter().map(|sum| sum.as_ref().map(polynomial));
                answer.polynomials = (names.len() == 1).then(|| all.collect());
                answer.words.extend(classes.untested.iter().map(|&variable| {
                    format!("\nNo value of {} could be held back: it has too few.", names[variable])
                }));
            }
            Fitted::Recurrence(found) => {
                answer.recurrence = Some(found.coefficients());
            }
            Fitted::Cases(_) => {}
            Fitted::Beatty(found) => {
                answer.alpha = Some(found.alpha.written(Typesetting::Plain));
                answer.beta = Some(found.beta().written(Typesetting::Plain));
            }
        }
        Ok(answer)
    }
}

impl FitAnswer {
    /// With a remark that only the positions up to `most` were filled in.
    pub(super) fn filled_up_to(mut self, most: Option<i64>) -> Self {
        if let Some(most) = most {
            self.words += &format!("\nN-positions were compared only up to {most}.");
        }
        self
    }

    /// The same answer, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn spelled(self, spelling: Spelling) -> Self {
        Self { reason: self.reason.map(|_| spelled(&self.words, spelling)), ..self }
    }
}

impl fmt::Display for FitAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.reason {
            Some(reason) => write!(f, "No formula for {}: {reason}.", self.subject)?,
            None => f.write_str(&self.words)?,
        }
        self.basis.iter().try_for_each(|basis| write!(f, "\n{basis}"))?;
        match self.skipped {
            0 => Ok(()),
            rows => write!(f, "\nLeft out: {} with a null.", counted(rows, "row")),
        }
    }
}
