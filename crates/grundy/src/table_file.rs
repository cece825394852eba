//! A table's file, in the layout that was asked for.

use std::path::{Path, PathBuf};

use grundy_core::argument;
use grundy_core::durable::{AtomicFile, folder_of};
use grundy_core::table::{Batch, Field, Frame, Metadata, Source, find_field};
use grundy_core::text::grouped;
use grundy_core::unproved::{Unproved, status_column};
use grundy_tables::{
    Condensed, Format, MOST_COLUMNS, Marks, Matrix, Pivot, Print, Reading, Writer,
};
use serde::{Deserialize, Serialize};

use crate::answers::{Outcomes, answers, p_cells};
use crate::naming::naming;
use crate::request::first_given;
use crate::spool::{Spool, bare_metadata};
use crate::{Control, Error, ErrorKind, Result};

/// How a table is laid out in its file.
///
/// ```
/// let mut options = grundy::TableOptions::default();
/// options.pivot = Some(["a", "b", "period"].map(String::from));
/// let output = grundy::Output::new().file("periods.tex").table_options(options);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// In LaTeX and Markdown, rows and columns are swapped.
    pub transpose: bool,
    /// In LaTeX and Markdown, P-positions are bold.
    pub mark_p: bool,
    /// In LaTeX and Markdown, the answers are left empty, for a worksheet.
    pub blank: bool,
}

impl TableOptions {
    /// The name of the first option that needs a file, if any is set.
    pub(crate) fn first_set(&self) -> Option<&'static str> {
        first_given(self, "columns pivot tabular long transpose mark_p blank")
    }

    /// Lets the options name the `coordinates` as their rule does.
    pub(crate) fn use_stored_names(&mut self, coordinates: &[(String, String)]) {
        for name in self.columns.iter_mut().chain(self.pivot.iter_mut().flatten()) {
            *name = grundy_core::table::stored_name(coordinates, name).to_owned();
        }
    }
}

/// The columns that a b-file takes, if not its own choice: the index, if any, and the value.
pub(crate) type BFile = Option<(Option<usize>, usize)>;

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
    /// With `mark_p`, what the rows so far say of who wins.
    outcomes: Option<Outcomes>,
    options: TableOptions,
}

impl TableFile {
    /// Finds any fault in the path or the options.
    pub fn create(
        path: &Path,
        fields: &[Field],
        options: &TableOptions,
        bfile: BFile,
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
        let is_printed = matches!(format, Format::Latex | Format::Markdown);
        if let Some(option) = first_given(options, "transpose mark_p blank").filter(|_| !is_printed)
        {
            return Err(Error::input(format!("{} is for a .tex or .md file", argument(option))));
        }
        let cells =
            chosen.as_deref().filter(|_| options.pivot.is_some()).map(|all| named(&all[2..]));
        let outcomes = options.mark_p.then(|| Outcomes::new(cells.as_deref().unwrap_or(fields)));
        let outcomes = outcomes.transpose()?.filter(|_| cells.is_none());
        if format == Format::BFile {
            // The writer sees every column, since a row's status says whether its term is certain.
            let writer = match (chosen.as_deref(), bfile) {
                (Some(&[value]), _) => Writer::create_bfile(path, fields, None, value),
                (Some(&[index, value]), _) => {
                    Writer::create_bfile(path, fields, Some(index), value)
                }
                (None, Some((index, value))) => Writer::create_bfile(path, fields, index, value),
                (chosen, _) => Writer::create(path, &chosen.map_or(fields.to_vec(), named)),
            };
            return Ok(Self { chosen: None, stage: Passage::Streamed(writer?) });
        }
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
            Passage::Waiting(
                spool,
                FileLayout { path, is_printed, adds_status, pivot, outcomes, options },
            )
        } else {
            Passage::Streamed(Writer::create(path, &kept)?)
        };
        Ok(Self { chosen, stage })
    }

    /// Whether it has every column as it came.
    pub fn is_whole(&self) -> bool {
        self.chosen.is_none()
    }

    pub fn write(&mut self, mut batch: Batch) -> Result<()> {
        if let Passage::Waiting(_, FileLayout { outcomes: Some(outcomes), .. }) = &mut self.stage {
            outcomes.add(&batch);
        }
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

/// A matrix, with its marks and what its head stands for.
type Folded = (Frame, Marks, Matrix);

impl FileLayout {
    fn set(self, table: &dyn Source, control: &Control) -> Result<AtomicFile> {
        let about = table.metadata().cloned().unwrap_or_default();
        // The shards of a sweep must all have the same columns.
        let drops_status = self.adds_status
            && about.request["shard"].is_null()
            && Unproved::in_table(table, control)?.rows() == 0;
        let kept = table.fields().len() - usize::from(drops_status);
        let all = Reading::unchanged(table);
        let table = &all.renamed(|at, name| (at < kept).then(|| name.to_owned()));
        if self.is_printed {
            return self.print(table, about, control);
        }
        let Some(pivot) = self.pivot.clone() else {
            return self.write(table, Print::default(), &about, control);
        };
        let (matrix, marks, _) = self.folded(table, pivot, control)?;
        if let Some(note) = marks.note().filter(|_| marks.has_value) {
            return Err(Error::input(format!(
                "only a .tex or .md matrix can mark what is not proved; write one of those, or keep \
                 the rows and their status with {}. {note}",
                argument("columns")
            ))
            .within(argument("pivot")));
        }
        self.write(&matrix, Print::default(), &bare_metadata(), control)
    }

    fn print(
        mut self,
        table: &dyn Source,
        about: Metadata,
        control: &Control,
    ) -> Result<AtomicFile> {
        let TableOptions { tabular, math, long, transpose, mark_p, blank, .. } = self.options;
        let (naming, request) = (&naming(table), &about.request);
        let mut print = Print { tabular, math, ..Print::of(&about) };
        let (is_asked, is_chosen) = (self.pivot.is_some(), !self.options.columns.is_empty());
        // Counterexamples and P-positions would leave most of a matrix empty.
        let is_full = request["check"].is_null() && request["p_positions"] != true;
        if is_asked || (is_full && !long && !is_chosen && has_natural_matrix(table.fields())) {
            let short = Condensed::new(table, naming, &|_| false, is_asked, control)?;
            let pivot = self.pivot.clone().unwrap_or_else(|| natural_pivot(short.fields()));
            match self.folded(&short, pivot, control) {
                // A table that makes no matrix keeps its rows.
                Err(error) if !is_asked && error.kind() != ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
                Ok((cells, marks, matrix)) => {
                    print.bold.clear();
                    print.bold.extend(
                        p_cells(&cells, &matrix, print.misere).filter(|_| mark_p && !blank),
                    );
                    print.blank.extend((matrix.keys..cells.fields.len()).filter(|_| blank));
                    print.marks = if blank { Marks::default() } else { marks };
                    (print.caption, print.matrix) = (short.caption, Some(matrix));
                    print.caption.order.clear();
                    return self.write(&cells, print, &about, control);
                }
            }
        }
        // A caption would give away an answer, or lose the word "misère" of a header. Bold cells are
        // known by their places.
        let asked = if blank { answers(table.fields()) } else { Vec::new() };
        print.bold.retain(|_| !is_chosen && !blank);
        let is_fixed = is_chosen || !print.bold.is_empty();
        let stays = |name: &str| asked.contains(&name) || (print.misere && Print::is_of_play(name));
        let short =
            Condensed::new(table, naming, &|name| !is_fixed && !stays(name), false, control)?;
        if transpose && about.rows().is_some_and(|rows| rows > MOST_COLUMNS as u64) {
            let (option, most) = (argument("transpose"), grouped(MOST_COLUMNS));
            return Err(Error::limit(format!("{option} takes at most {most} rows")));
        }
        let places = short.fields().iter().enumerate();
        print.blank = places.filter(|own| asked.contains(&&*own.1.name)).map(|own| own.0).collect();
        if let Some(outcomes) = self.outcomes.take().filter(|_| !blank) {
            print.bold_rows = outcomes.p_rows(print.misere);
        }
        print.caption = short.caption.clone();
        print.caption.transposed = transpose;
        self.write(&short, print, &about, control)
    }

    fn folded(&self, table: &dyn Source, mut pivot: Pivot, control: &Control) -> Result<Folded> {
        if let Some(last) = pivot.rows.last_mut().filter(|_| self.options.transpose) {
            std::mem::swap(last, &mut pivot.column);
        }
        let (cells, marks) =
            pivot.matrix(table, control).map_err(|e| e.within(argument("pivot")))?;
        let name = |place: usize| table.fields()[place].name.clone();
        let (keys, across, value) = (pivot.rows.len(), name(pivot.column), name(pivot.value));
        Ok((cells, marks, Matrix { keys, across, value }))
    }

    fn write(
        &self,
        table: &dyn Source,
        print: Print,
        about: &Metadata,
        control: &Control,
    ) -> Result<AtomicFile> {
        let mut writer = Writer::create(&self.path, table.fields())?;
        writer.print(print);
        table.scan(&Vec::from_iter(0..table.fields().len()), &mut |batch| {
            control.check()?;
            writer.write(batch)
        })?;
        writer.seal(about)
    }
}

/// Whether it is a grid, a family of grids, or a family's values.
fn has_natural_matrix(fields: &[Field]) -> bool {
    matches!(
        Vec::from_iter(fields.iter().map(|field| field.name.as_str()))[..],
        ["x", "y", "grundy"]
            | ["game", .., "x", "y", "grundy"]
            | ["game", .., "heap", "grundy" | "remoteness"]
    )
}

/// The matrix of such a table. The games label its rows or, if the caption has their rule, its
/// variables do.
fn natural_pivot(fields: &[Field]) -> Pivot {
    let column = fields.len() - 2;
    let is_label = |&at: &usize| {
        fields[0].name != "game" || at == 0 || (at + 1 == column && fields[column].name == "y")
    };
    Pivot { rows: (0..column).filter(is_label).collect(), column, value: column + 1 }
}
