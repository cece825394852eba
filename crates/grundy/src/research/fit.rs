//! `fit`: a conjectured formula for a column of a table.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use grundy_core::table::{Batch, Kind, Source, find_field};
use grundy_core::text::{counted, grouped};
use serde::{Deserialize, Serialize};

use super::classes::{self, MAX_DEGREE, MAX_MODULUS, TESTS_IN_ALL};
use super::polynomial::{Polynomial, Sample};
use crate::{Cell, Control, Error, Result, Status, threads};

/// The most distinct values of the variable.
const MAX_POINTS: usize = 1_000_000;
/// The residue classes that are printed for people.
const SHOWN: usize = 24;

/// A request for [`fit`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FitRequest {
    /// The table: Parquet, a folder of shards, CSV, JSON or a b-file.
    pub file: PathBuf,
    /// The column to explain.
    pub of: String,
    /// The column to explain it by.
    #[serde(rename = "in")]
    pub variable: String,
    /// Leaves out the rows where the variable is below this.
    pub from: Option<i64>,
}

impl FitRequest {
    /// Asks for a formula for the column `of` in the column `variable`.
    pub fn new(
        file: impl Into<PathBuf>,
        of: impl Into<String>,
        variable: impl Into<String>,
    ) -> Self {
        Self { file: file.into(), of: of.into(), variable: variable.into(), from: None }
    }
}

/// What [`fit`] found. A formula is a conjecture, however many rows agree with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FitAnswer {
    /// The column explained.
    pub of: String,
    /// The column that it is explained by.
    pub variable: String,
    /// Conjectured if a formula fits, else open.
    pub status: Status,
    /// The least modulus that has a formula.
    pub modulus: Option<u64>,
    /// A polynomial in the variable itself for each residue from 0; `None` if no row has it.
    pub polynomials: Option<Vec<Option<Polynomial>>>,
    /// The formula as an expression for a sweep's `check`.
    pub check: Option<String>,
    /// How many values of the variable determine the formula.
    pub fitted: u64,
    /// How many others agree with it.
    pub tested: u64,
    /// Rows left out for a null, such as those of open games.
    pub skipped: u64,
    /// Why no formula fits.
    pub reason: Option<String>,
    #[serde(skip)]
    from: Option<i64>,
}

/// Conjectures a formula for one column of a table in another: a polynomial on each residue class,
/// found in exact arithmetic and tested on rows that it was not fitted to.
///
/// ```no_run
/// use grundy::{Control, FitRequest, fit};
///
/// let request = FitRequest::new("sweep.parquet", "outcome_period", "s");
/// println!("{}", fit(&request, &Control::new())?);
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn fit(request: &FitRequest, control: &Control) -> Result<FitAnswer> {
    threads::on_pool(control, || {
        let table = crate::open_table(&request.file, control)?;
        let columns = [integers(&*table, &request.variable)?, integers(&*table, &request.of)?];
        let [variable, of] = columns.map(|column| table.fields()[column].name.clone());
        let mut samples = Samples { from: request.from, ..Samples::default() };
        control.begin(0, "rows");
        table.scan(&columns, &mut |batch| {
            control.check()?;
            control.advance(batch.rows() as u64);
            samples.add(&batch)
        })?;
        let mut answer = FitAnswer {
            of,
            variable,
            status: Status::Open,
            modulus: None,
            polynomials: None,
            check: None,
            fitted: 0,
            tested: 0,
            skipped: samples.skipped,
            reason: None,
            from: request.from,
        };
        answer.solve(samples, control)?;
        Ok(answer)
    })
}

/// The place of the column `name`, which must hold integers.
fn integers(table: &dyn Source, name: &str) -> Result<usize> {
    let column = find_field(table.fields(), name)?;
    let held = match table.fields()[column].kind {
        Kind::Int => return Ok(column),
        Kind::Float => "floating-point numbers",
        Kind::Text => "text",
    };
    Err(Error::input(format!("fit needs integers, but the column '{name}' holds {held}")))
}

/// The column's value at each value of the variable.
#[derive(Default)]
struct Samples {
    from: Option<i64>,
    points: BTreeMap<i64, i64>,
    /// The first value of the variable at which the column has two values, and those.
    clash: Option<[i64; 3]>,
    skipped: u64,
}

impl Samples {
    fn add(&mut self, batch: &Batch) -> Result<()> {
        for row in 0..batch.rows() {
            match (batch.columns[0].cell(row), batch.columns[1].cell(row)) {
                (Cell::Int(x), _) if self.from.is_some_and(|from| x < from) => {}
                (Cell::Int(_), Cell::Int(_)) if self.clash.is_some() => {}
                (Cell::Int(x), Cell::Int(y)) => {
                    let first = *self.points.entry(x).or_insert(y);
                    self.clash = (first != y).then_some([x, first, y]);
                }
                _ => self.skipped += 1,
            }
            if self.points.len() > MAX_POINTS {
                let most = grouped(MAX_POINTS);
                return Err(Error::limit(format!(
                    "fit takes at most {most} values of the variable"
                )));
            }
        }
        Ok(())
    }
}

impl FitAnswer {
    fn solve(&mut self, samples: Samples, control: &Control) -> Result<()> {
        let Self { of, variable, .. } = &*self;
        if let Some([x, one, other]) = samples.clash {
            self.reason = Some(format!(
                "{of} is both {one} and {other} where {variable} = {x}, so it depends on more \
                 than {variable}; fix the other variables, or keep one row for each {variable}"
            ));
            return Ok(());
        }
        let points: Vec<Sample> = samples.points.into_iter().collect();
        let Some(found) = classes::search(&points, control)? else {
            let values = counted(points.len() as u64, "value");
            self.reason = Some(match points.len() {
                0..=TESTS_IN_ALL => format!("with {values} of {variable}, none could be tested"),
                _ => format!(
                    "on {values} of {variable}, no polynomials of degree up to {MAX_DEGREE} with \
                     a modulus up to {MAX_MODULUS} pass the test"
                ),
            });
            return Ok(());
        };
        let modulus = found.len();
        let mut cases = Vec::from_iter(self.from.map(|from| format!("{variable} < {from}")));
        cases.extend(found.iter().enumerate().map(|(residue, polynomial)| {
            let class = format!("{variable} % {modulus} == {residue}");
            match polynomial {
                Some(polynomial) if modulus == 1 => polynomial.equation(of, variable),
                Some(polynomial) => format!("({class} and {})", polynomial.equation(of, variable)),
                None => class,
            }
        }));
        self.check = Some(cases.join(" or "));
        self.status = Status::Conjectured;
        self.fitted = classes::fitted(&found) as u64;
        self.tested = points.len() as u64 - self.fitted;
        self.modulus = Some(modulus as u64);
        self.polynomials = Some(found);
        Ok(())
    }
}

impl fmt::Display for FitAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { of, variable, .. } = self;
        if let Some(reason) = &self.reason {
            write!(f, "No formula for {of} in {variable}: {reason}.")?;
        }
        if let Some(polynomials) = &self.polynomials {
            f.write_str("Conjecture")?;
            self.from.iter().try_for_each(|from| write!(f, " for {variable} >= {from}"))?;
            if let [Some(only)] = &polynomials[..] {
                writeln!(f, ": {of} = {}", only.written(variable))?;
            } else {
                let modulus = polynomials.len();
                writeln!(f, ", by {variable} mod {modulus}:")?;
                let width = (modulus - 1).to_string().len();
                for (residue, polynomial) in polynomials.iter().enumerate().take(SHOWN) {
                    let formula =
                        polynomial.as_ref().map(|p| format!("{of} = {}", p.written(variable)));
                    writeln!(f, "  {residue:width$}: {}", formula.as_deref().unwrap_or("no rows"))?;
                }
                if modulus > SHOWN {
                    writeln!(f, "  … and {} more", modulus - SHOWN)?;
                }
            }
            let (fitted, tested) = (counted(self.fitted, "value"), grouped(self.tested));
            write!(
                f,
                "Fitted to {fitted} of {variable}, and right for the other {tested}. Not proved."
            )?;
        }
        match self.skipped {
            0 => Ok(()),
            rows => write!(f, "\nLeft out: {} with a null.", counted(rows, "row")),
        }
    }
}
