//! `fit`: a conjectured formula for a column of a table.

mod advice;
mod answer;
mod beatty;
mod classes;
mod conjecture;
mod formula;
pub mod latex;
mod linear;
mod piecewise;
mod positions;
mod recurrence;
mod samples;
mod sum;

use std::path::{Path, PathBuf};

use answer::Fitting;
pub use answer::{FitAnswer, Polynomial};
pub use conjecture::formulas;
pub use formula::FitForm;
use formula::Fitted;
use grundy_core::claims::{Purpose, draft};
use grundy_core::durable::AtomicFile;
use grundy_core::table::{Naming, Source, find_field, names_of};
use grundy_core::{Control, Error, Result, argument, setting};
use grundy_tables::Format;
use grundy_tables::view::{View, check_integers};
use positions::{HeapOrders, IS_P};
use samples::{MAX_VARIABLES, Points, Samples};
use serde::{Deserialize, Serialize};

use crate::given::Opener;

/// A request for `fit`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FitRequest {
    /// The table: Parquet, a folder of shards, CSV, JSON, a b-file or a list of values.
    pub file: PathBuf,
    /// The column to explain, or an expression in the columns. `is_p` asks for a condition for
    /// the P-positions of a table of positions.
    pub of: String,
    /// The columns to explain it by, with commas between them. `row` numbers the chosen rows from 0.
    /// For `is_p` and for cases it may be empty, and is then a family's variables and a position's
    /// numbers.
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

/// Tells what people call a table's columns.
type Namer = fn(&dyn Source) -> Naming;

pub fn fit(
    request: &FitRequest,
    open: Opener,
    naming: Namer,
    control: &Control,
) -> Result<FitAnswer> {
    let out = request.out.as_deref().map(latex_file).transpose()?;
    let FitRequest { mut form, from, .. } = *request;
    let (mut table, mut filled) = (open(&request.file, control)?, None);
    let naming = naming(&*table);
    let is_p = request.of.trim() == IS_P;
    let is_stored = find_field(table.fields(), IS_P).is_ok();
    if is_p && !is_stored {
        (table, filled) = positions::with_outcomes(table, control)?;
    }
    if is_p && form == FitForm::Polynomial && (!is_stored || request.variable.is_empty()) {
        form = FitForm::Cases;
    }
    let mut view = View::new(&*table, &naming, &request.with, request.filter.as_deref())?;
    let mut variables = match request.variable.is_empty() {
        true => own_variables(&view, request, form)?,
        false => variables(&mut view, request, form)?,
    };
    let of = view.column(&request.of)?;
    let columns = [&variables[..], &[of]].concat();
    columns.iter().try_for_each(|&column| check_integers(&view.fields()[column], "fit"))?;

    let mut samples = Samples::read(&view, &columns, from, control)?;
    // The choice of rows may have fixed some variables. The first is kept for `from`.
    if request.variable.is_empty() && samples.points.len() > 1 && samples.clash.is_none() {
        let varies =
            |&place: &usize| samples.points.varies(place) || (place == 0 && from.is_some());
        let kept: Vec<usize> = (0..variables.len()).filter(varies).collect();
        variables = kept.iter().map(|&place| variables[place]).collect();
        samples.points = samples.points.only(&kept);
    }
    let Samples { points, clash, skipped, unproved } = samples;
    let skipped = skipped + view.undecided();
    let order = order(&view, &variables, &points, form);
    let question = Fitting { view: &view, of, variables: &variables, form, from, unproved, order };
    let names = question.variable_names();
    let is_condition = is_p && points.values.iter().all(|value| (0..=1).contains(value));
    let answer = if let Some((point, values)) = clash {
        question.open(advice::clash(&question.name(of), &names, &point, values), skipped)
    } else if let Some(formula) = Fitted::search(form, &points, is_condition, control)? {
        question.conjectured(&formula, points.len(), skipped)?.filled_up_to(filled)
    } else {
        question.open(advice::reason(form, &points, is_condition, &names, control)?, skipped)
    };
    if let Some((file, latex)) = out.zip(answer.latex.as_ref()) {
        let basis = answer.basis.as_ref().map_or(String::new(), |basis| format!("% {basis}\n"));
        let text = format!("% A conjecture, not proved. It needs amsmath.\n{basis}{latex}\n");
        file.commit_bytes(text.as_bytes())?;
    }
    Ok(answer)
}

/// Cases that were found for sorted heaps say nothing of their other orders.
fn order(view: &View, variables: &[usize], points: &Points, form: FitForm) -> (HeapOrders, usize) {
    let names = Vec::from_iter(variables.iter().map(|&column| &*view.fields()[column].name));
    let heaps = if form == FitForm::Cases { positions::heaps(&names) } else { Vec::new() };
    let position = |row: usize| heaps.iter().map(|&place| points.at(row)[place]).collect();
    let request = view.metadata().map(|about| about.request.clone()).unwrap_or_default();
    (HeapOrders::of((0..points.len()).map(position), heaps.len(), &request), heaps.len())
}

fn latex_file(path: &Path) -> Result<AtomicFile> {
    match Format::of(path) {
        Ok(Format::Latex) => draft(path, Purpose::Output),
        _ => Err(Error::input(format!(
            "fit writes its formula as LaTeX, so the name {} must end in .tex",
            path.display()
        ))),
    }
}

/// The variables of a request that names none.
fn own_variables(view: &View, request: &FitRequest, form: FitForm) -> Result<Vec<usize>> {
    let (mut columns, of) = (positions::variables(view.fields()), view.stored(request.of.trim()));
    columns.retain(|&at| view.definition(at).is_none() && view.fields()[at].name != of);
    if form == FitForm::Cases && !columns.is_empty() {
        return positions::admit(columns.len()).map(|()| columns);
    }
    let (argument, all) = (argument("in"), names_of(view.fields()));
    Err(Error::input(format!("{argument} must name the variables, among the columns {all}")))
}

/// The columns of the request's variables.
fn variables(view: &mut View, request: &FitRequest, form: FitForm) -> Result<Vec<usize>> {
    // A column's own name may have a comma.
    let names: Vec<&str> = match find_field(view.fields(), &request.variable) {
        Ok(_) => vec![&request.variable],
        Err(_) => request.variable.split(',').collect(),
    };
    let refuse = |fault: String| Err(Error::input(format!("{} {fault}", argument("in"))));
    let most = if form == FitForm::Cases { conjecture::MAX_VARIABLES } else { MAX_VARIABLES };
    if names.len() > most {
        return refuse(format!("takes at most {most} variables, not {}", names.len()));
    }
    if names.len() > 1 && matches!(form, FitForm::Recurrence | FitForm::Beatty) {
        return refuse(format!("takes one variable with {}", setting("form", form)));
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
