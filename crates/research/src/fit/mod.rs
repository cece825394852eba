//! `fit`: a conjectured formula for a column of a table.

mod advice;
mod answer;
mod beatty;
mod classes;
mod formula;
mod latex;
mod linear;
mod recurrence;
mod samples;
mod sum;

use std::path::{Path, PathBuf};

use answer::Fitting;
pub use answer::{FitAnswer, Polynomial};
pub use formula::FitForm;
use formula::Fitted;
use grundy_core::claims::{Purpose, claim};
use grundy_core::durable::AtomicFile;
use grundy_core::table::{Source, find_field};
use grundy_core::{Control, Error, Result, argument, setting};
use grundy_tables::Format;
use grundy_tables::view::{View, check_integers};
use samples::{MAX_VARIABLES, Samples};
use serde::{Deserialize, Serialize};

use crate::given::Opener;

/// A request for `fit`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FitRequest {
    /// The table: Parquet, a folder of shards, CSV, JSON, a b-file or a list of values.
    pub file: PathBuf,
    /// The column to explain, or an expression in the columns.
    pub of: String,
    /// The columns to explain it by, with commas between them. `row` numbers the chosen rows from 0.
    #[serde(rename = "in")]
    pub variable: String,
    /// Leaves out the rows where the first variable is below this.
    pub from: Option<i64>,
    /// A condition that chooses the rows.
    #[serde(rename = "where")]
    pub filter: Option<String>,
    /// Derived variables, each as `name=expression`.
    pub with: Vec<String>,
    /// The kind of formula to seek.
    pub form: FitForm,
    /// A `.tex` file for the formula, which is written only if one fits.
    pub out: Option<PathBuf>,
}

impl FitRequest {
    /// Asks for a formula for the column `of` in the column `variable`.
    pub fn new(
        file: impl Into<PathBuf>,
        of: impl Into<String>,
        variable: impl Into<String>,
    ) -> Self {
        Self { file: file.into(), of: of.into(), variable: variable.into(), ..Self::default() }
    }
}

pub fn fit(request: &FitRequest, open: Opener, control: &Control) -> Result<FitAnswer> {
    let out = request.out.as_deref().map(latex_file).transpose()?;
    let answer = search(request, open, control)?;
    if let Some((file, latex)) = out.zip(answer.latex.as_ref()) {
        let basis = answer.basis.as_ref().map_or(String::new(), |basis| format!("% {basis}\n"));
        let text = format!("% A conjecture, not proved. It needs amsmath.\n{basis}{latex}\n");
        file.commit_bytes(text.as_bytes())?;
    }
    Ok(answer)
}

fn search(request: &FitRequest, open: Opener, control: &Control) -> Result<FitAnswer> {
    let FitRequest { form, from, .. } = *request;
    let table = open(&request.file, control)?;
    let mut view = View::new(&*table, &request.with, request.filter.as_deref())?;
    let variables = variables(&mut view, request)?;
    let of = view.column(&request.of)?;
    let columns = [&variables[..], &[of]].concat();
    columns.iter().try_for_each(|&column| check_integers(&view.fields()[column], "fit"))?;

    let Samples { all, clash, skipped, unproved } = Samples::read(&view, &columns, from, control)?;
    let skipped = skipped + view.undecided();
    let question = Fitting { view: &view, of, variables: &variables, form, from, unproved };
    let names = question.variable_names();
    if let Some((point, values)) = clash {
        let reason = advice::clash(&question.name(of), &names, point, values);
        return Ok(question.open(reason, skipped));
    }
    match Fitted::search(form, &all, variables.len(), control)? {
        Some(formula) => question.conjectured(&formula, all.len(), skipped),
        None => Ok(question.open(advice::reason(form, &all, &names, control)?, skipped)),
    }
}

fn latex_file(path: &Path) -> Result<AtomicFile> {
    match Format::of(path) {
        Ok(Format::Latex) => claim(path, Purpose::Output).and_then(|()| AtomicFile::create(path)),
        _ => Err(Error::input(format!(
            "fit writes its formula as LaTeX, so the name {} must end in .tex",
            path.display()
        ))),
    }
}

/// The columns of the request's variables.
fn variables(view: &mut View, request: &FitRequest) -> Result<Vec<usize>> {
    // A column's own name may have a comma.
    let names: Vec<&str> = match find_field(view.fields(), &request.variable) {
        Ok(_) => vec![&request.variable],
        Err(_) => request.variable.split(',').collect(),
    };
    let refuse = |fault: String| Err(Error::input(format!("{} {fault}", argument("in"))));
    if names.len() > MAX_VARIABLES {
        return refuse(format!("takes at most {MAX_VARIABLES} variables, not {}", names.len()));
    }
    if names.len() > 1 && request.form != FitForm::Polynomial {
        return refuse(format!("takes one variable with {}", setting("form", request.form)));
    }
    let mut columns = Vec::new();
    for name in names {
        if name.trim().is_empty() {
            return refuse("has an empty name; give columns with commas between them".into());
        }
        let column = view.column(name)?;
        if columns.contains(&column) {
            return refuse(format!("names '{}' twice", name.trim()));
        }
        columns.push(column);
    }
    Ok(columns)
}
