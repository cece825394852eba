//! A table's file, in the layout that was asked for.

use std::path::{Path, PathBuf};

use grundy_core::argument;
use grundy_core::durable::{AtomicFile, folder_of};
use grundy_core::table::{Batch, Field, Metadata, Source, find_field};
use grundy_core::unproved::{Unproved, status_column};
use grundy_tables::{Format, Marks, Matrix, Pivot, Print, Writer};
use serde::Deserialize;

use crate::spool::{Spool, bare_metadata};
use crate::{Control, Error, ErrorKind, Result};

/// How a table is laid out in its file.
///
/// ```
/// let mut options = grundy::TableOptions::default();
/// options.pivot = Some(["a", "b", "period"].map(String::from));
/// let output = grundy::Output::new().file("periods.tex").table_options(options);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TableOptions {
    /// Only these columns, in this order; all if there are none. `status` follows them if a row is
    /// not proved.
    pub columns: Vec<String>,
    /// A matrix, by the columns that give its rows, its columns and its cells.
    pub pivot: Option<[String; 3]>,
    /// In LaTeX, a `tabular` at any length.
    pub tabular: bool,
    /// In LaTeX and Markdown, a grid or a family's values keep a row for each cell.
    pub long: bool,
    /// In LaTeX, text between dollar signs in a column's name is mathematics.
    pub math: bool,
}

impl TableOptions {
    /// The name of the first option that needs a file, if any is set.
    pub(crate) fn first_set(&self) -> Option<&'static str> {
        let all = [
            ("columns", !self.columns.is_empty()),
            ("pivot", self.pivot.is_some()),
            ("tabular", self.tabular),
            ("long", self.long),
        ];
        all.into_iter().find_map(|(name, is_set)| is_set.then_some(name))
    }
}

/// A table on its way to its file.
pub(crate) struct TableFile {
    /// The places of the columns that are kept, unless all are.
    chosen: Option<Vec<usize>>,
    stage: Passage,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each file")]
enum Passage {
    Streamed(Writer),
    /// A matrix needs all the rows first, and a table for print the metadata too. So does a table
    /// that leaves out its status only if every row is proved.
    Waiting(Spool, FileLayout),
}

struct FileLayout {
    path: PathBuf,
    is_printed: bool,
    /// Whether the last column is a status that nobody asked for.
    adds_status: bool,
    pivot: Option<Pivot>,
    options: TableOptions,
}

impl TableFile {
    /// Finds any fault in the path or the options. `whole` starts a file of all the columns.
    pub fn create(
        path: &Path,
        fields: &[Field],
        options: &TableOptions,
        whole: impl FnOnce() -> Result<Writer>,
    ) -> Result<Self> {
        if options.pivot.is_some() && (options.long || !options.columns.is_empty()) {
            let other = argument(if options.long { "long" } else { "columns" });
            return Err(Error::input(format!("{} cannot go with {other}", argument("pivot"))));
        }
        let places = |names: &[String], option| -> Result<Vec<usize>> {
            let all = names.iter().map(|name| find_field(fields, name)).collect::<Result<Vec<_>>>();
            let all = all.map_err(|error| error.within(argument(option)))?;
            match (1..all.len()).find(|&at| all[..at].contains(&all[at])) {
                Some(at) => {
                    Err(Error::input(format!("{} names '{}' twice", argument(option), names[at])))
                }
                None => Ok(all),
            }
        };
        let mut chosen = match &options.pivot {
            Some(names) => Some(places(names, "pivot")?),
            None => Some(places(&options.columns, "columns")?).filter(|all| !all.is_empty()),
        };
        let named = |chosen: &[usize]| Vec::from_iter(chosen.iter().map(|&at| fields[at].clone()));
        let format = Format::of(path)?;
        if let (Format::BFile, Some(chosen)) = (format, &chosen) {
            // The writer sees every column, since a row's status says whether its term is certain.
            let writer = match chosen[..] {
                [value] => Writer::create_bfile(path, fields, None, value),
                [index, value] => Writer::create_bfile(path, fields, Some(index), value),
                _ => Writer::create(path, &named(chosen)),
            };
            return Ok(Self { chosen: None, stage: Passage::Streamed(writer?) });
        }
        let is_printed = matches!(format, Format::Latex | Format::Markdown);
        let mut adds_status = false;
        if let Some((chosen, status)) = chosen.as_mut().zip(status_column(fields)) {
            adds_status = !chosen.contains(&status);
            chosen.extend(adds_status.then_some(status));
        }
        let kept = chosen.as_deref().map_or(fields.to_vec(), named);
        let stage = if is_printed || adds_status || options.pivot.is_some() {
            AtomicFile::create(path)?;
            let pivot =
                options.pivot.as_ref().map(|_| Pivot { rows: vec![0], column: 1, value: 2 });
            let (path, options) = (path.to_owned(), options.clone());
            let spool = Spool::create(folder_of(&path), &kept)?;
            Passage::Waiting(spool, FileLayout { path, is_printed, adds_status, pivot, options })
        } else {
            Passage::Streamed(if chosen.is_some() { Writer::create(path, &kept) } else { whole() }?)
        };
        Ok(Self { chosen, stage })
    }

    /// Whether it has every column as it came.
    pub fn is_whole(&self) -> bool {
        self.chosen.is_none()
    }

    pub fn write(&mut self, mut batch: Batch) -> Result<()> {
        if let Some(chosen) = &self.chosen {
            batch.columns = chosen.iter().map(|&place| batch.columns[place].clone()).collect();
        }
        match &mut self.stage {
            Passage::Streamed(writer) => writer.write(batch),
            Passage::Waiting(spool, _) => spool.write(batch),
        }
    }

    /// Ends the table, but leaves it a draft.
    pub fn seal(self, metadata: &Metadata, control: &Control) -> Result<AtomicFile> {
        match self.stage {
            Passage::Streamed(writer) => writer.seal(metadata),
            Passage::Waiting(spool, layout) => layout.set(&*spool.finish(metadata)?.table, control),
        }
    }
}

impl FileLayout {
    fn set(self, table: &dyn Source, control: &Control) -> Result<AtomicFile> {
        let Self { path, is_printed, adds_status, pivot, options } = self;
        let about = table.metadata().cloned().unwrap_or_default();
        let request = &about.request;
        // Counterexamples and P-positions would leave most of a matrix empty.
        let is_full = request["check"].is_null() && request["p_positions"] != true;
        let wants_matrix = is_full && !options.long && options.columns.is_empty();
        let is_asked = pivot.is_some();
        let pivot = pivot.or_else(|| natural_pivot(table.fields()).filter(|_| wants_matrix));
        let matrix = match pivot.as_ref().map(|pivot| pivot.matrix(table, control)).transpose() {
            // A table that makes no matrix keeps its rows.
            Err(error) if !is_asked && error.kind() != ErrorKind::Interrupted => None,
            matrix => matrix.map_err(|error| error.within(argument("pivot")))?,
        };
        let (matrix, marks) = matrix.unzip();
        let marks: Marks = marks.unwrap_or_default();
        if let Some(note) = marks.note().filter(|_| marks.has_value && !is_printed) {
            return Err(Error::input(format!(
                "only a .tex or .md matrix can mark what is not proved; write one of those, or keep \
                 the rows and their status with {}. {note}",
                argument("columns")
            ))
            .within(argument("pivot")));
        }
        let names = pivot.filter(|_| matrix.is_some() && is_printed).map(|pivot| {
            let name = |place: usize| table.fields()[place].name.clone();
            Matrix { keys: pivot.rows.len(), across: name(pivot.column), value: name(pivot.value) }
        });
        // The shards of a sweep must all have the same columns.
        let drops_status = adds_status
            && matrix.is_none()
            && request["shard"].is_null()
            && Unproved::in_table(table, control)?.rows() == 0;
        let table = matrix.as_ref().map_or(table, |matrix| matrix);
        let columns = table.fields().len() - usize::from(drops_status);
        let mut writer = Writer::create(&path, &table.fields()[..columns])?;
        let TableOptions { tabular, math, .. } = options;
        let mut print = Print { tabular, math, marks, matrix: names, ..Print::of(&about) };
        // Bold cells are known by their places.
        print.bold.retain(|_| matrix.is_none() && options.columns.is_empty());
        writer.print(print);
        table.scan(&Vec::from_iter(0..columns), &mut |batch| {
            control.check()?;
            writer.write(batch)
        })?;
        writer.seal(&if matrix.is_some() { bare_metadata() } else { about })
    }
}

/// The matrix of a grid, of a family of grids, or of a family's values.
fn natural_pivot(fields: &[Field]) -> Option<Pivot> {
    let names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
    let rows = match names[..] {
        ["x", "y", "grundy"] => vec![0],
        ["game", .., "x", "y", "grundy"] => vec![0, names.len() - 3],
        ["game", .., "heap", "grundy" | "remoteness"] => vec![0],
        _ => return None,
    };
    Some(Pivot { rows, column: names.len() - 2, value: names.len() - 1 })
}
