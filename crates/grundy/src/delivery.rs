//! Carries a job's batches to everything that its [`Output`] names.

use grundy_core::argument;
use grundy_core::claims::{Purpose, claim};
use grundy_core::durable::{AtomicFile, folder_of};
use grundy_core::table::{Batch, Cell, Column, Field, Frame, Metadata};
use grundy_sweep::Destination;
use grundy_tables::{Format, Writer};
use serde::Serialize;
use serde_json::{Value, json};

use crate::figures::PendingFigure;
use crate::spool::{Spool, Spooled, bare_metadata};
use crate::table_file::{BFile, TableFile};
use crate::{Control, Error, Output, Report, Result, Rows};

/// What a table says of itself: its format, the request that reproduces it, and the summary.
pub(crate) fn metadata(
    command: &str,
    request: &impl Serialize,
    summary: &impl Serialize,
) -> Metadata {
    let mut whole = json!({ "command": command });
    if let Value::Object(arguments) = json!(request) {
        arguments.into_iter().for_each(|(key, value)| whole[key] = value);
    }
    Metadata { request: whole, summary: json!(summary), ..bare_metadata() }
}

/// The row that has an answer's JSON `keys` for columns.
pub(crate) fn row_of(keys: &Value, fields: &[Field]) -> Batch {
    let cell = |name: &str| match &keys[name] {
        Value::String(text) => Cell::Text(text),
        Value::Bool(flag) => Cell::Int((*flag).into()),
        number => number.as_i64().map_or(Cell::Null, Cell::Int),
    };
    Batch { columns: fields.iter().map(|own| Column::of(own.kind, [cell(&own.name)])).collect() }
}

/// The open ends of an [`Output`].
pub(crate) struct Delivery {
    output: Output,
    fields: Vec<Field>,
    file: Option<TableFile>,
    json: Option<Writer>,
    figure: Option<PendingFigure>,
    /// A Parquet copy for the figure to read, if the table is not written as Parquet anyway.
    spool: Option<Spool>,
    kept: Batch,
    count: u64,
    given_name: Option<String>,
}

impl Delivery {
    /// Opens every output, so that a bad one is found before the work starts. `given_name` is the
    /// game's name in words, for titles.
    pub fn open(
        mut output: Output,
        fields: &[Field],
        bfile: BFile,
        given_name: Option<&str>,
    ) -> Result<Self> {
        grundy_core::memory::reuse_batches();
        let mut names = std::collections::HashSet::new();
        if let Some(Field { name, .. }) = fields.iter().find(|field| !names.insert(&field.name)) {
            return Err(Error::input(format!("'{name}' is a column here; rename the variable")));
        }
        let format = output.file.as_deref().map(Format::of).transpose()?;
        if let (None, Some(option)) = (format, output.table_options.first_set()) {
            return Err(Error::input(format!("{} needs {}", argument(option), argument("out"))));
        }
        let file = output.file.as_deref().map(|path| {
            claim(path, Purpose::Output)?;
            TableFile::create(path, fields, &output.table_options, bfile)
        });
        let (file, figure) = (file.transpose()?, output.figure.as_deref());
        let is_readable =
            format == Some(Format::Parquet) && file.as_ref().is_some_and(TableFile::is_whole);
        let spool =
            figure.filter(|_| !is_readable).map(|path| Spool::create(folder_of(path), fields));
        let figure =
            figure.map(|path| PendingFigure::open(path, &output.figure_options)?.expecting(fields));
        let (figure, spool) = (figure.transpose()?, spool.transpose()?);
        let json = output.json.take().map(|stream| Writer::stream(stream, Format::Json, fields));
        let (json, kept, fields) = (json.transpose()?, Batch::new(fields), fields.to_vec());
        let given_name = given_name.map(str::to_owned);
        Ok(Self { output, fields, file, json, figure, spool, kept, count: 0, given_name })
    }

    /// Whether all rows go to a file, a stream or a figure.
    pub fn streams(&self) -> bool {
        let written = self.file.is_some() || self.json.is_some() || self.figure.is_some();
        written || self.output.watcher.is_some()
    }

    /// The rows so far.
    pub fn rows(&self) -> u64 {
        self.count
    }

    /// Ends the table, gives it its name and draws its figure.
    pub fn finish<S: Serialize>(
        self,
        command: &str,
        request: &impl Serialize,
        summary: S,
        control: &Control,
    ) -> Result<Report<S>> {
        self.finish_with(metadata(command, request, &summary), summary, control)
    }

    /// As [`Delivery::finish`], with the [`metadata`] given.
    pub fn finish_with<S>(
        self,
        metadata: Metadata,
        summary: S,
        control: &Control,
    ) -> Result<Report<S>> {
        let metadata = Metadata { given_name: self.given_name, ..metadata }.with_rows(self.count);
        let sealed = self.file.map(|file| file.seal(&metadata, control)).transpose()?;
        control.check()?;
        // The table may have taken hours, so it is kept even if its figure then fails.
        sealed.map(AtomicFile::commit).transpose()?;
        self.json.map(|writer| writer.finish(&metadata)).transpose()?;
        if let Some(figure) = self.figure {
            match self.spool {
                Some(spool) => figure.draw(&*spool.finish(&metadata)?.table, control)?,
                None => {
                    let path = self.output.file.expect("Parquet, or a spool");
                    figure.draw(&*grundy_tables::open(&path)?, control)?;
                }
            }
        }
        let frame = Frame { fields: self.fields, rows: self.kept, metadata: Some(metadata) };
        Ok(Report { rows: Rows::from_frame(frame), row_count: self.count, summary })
    }
}

impl Destination for Delivery {
    fn wants_rows(&self) -> bool {
        self.streams() || self.kept.rows() < self.output.keep
    }

    fn write(&mut self, mut batch: Batch) -> Result<()> {
        if batch.rows() == 0 {
            return Ok(());
        }
        self.count += batch.rows() as u64;
        let room = self.output.keep - self.kept.rows();
        self.kept.append(&batch, 0..room.min(batch.rows()));
        if let Some(watcher) = &mut self.output.watcher {
            let rows = Rows::from_frame(Frame {
                fields: self.fields.clone(),
                rows: batch,
                metadata: None,
            });
            watcher(&rows)?;
            batch = rows.frame.rows;
        }
        self.json.iter_mut().try_for_each(|json| json.write(batch.clone()))?;
        self.spool.iter_mut().try_for_each(|spool| spool.write(batch.clone()))?;
        self.file.as_mut().map_or(Ok(()), |file| file.write(batch))
    }

    fn skip(&mut self, rows: u64) {
        self.count += rows;
    }
}

/// Runs `job` into a temporary Parquet file, for a figure or another reader of tables.
pub(crate) fn spooled<S>(job: impl FnOnce(Output) -> Result<Report<S>>) -> Result<Spooled> {
    Spooled::written(|path| job(Output::new().file(path)).map(drop))
}
