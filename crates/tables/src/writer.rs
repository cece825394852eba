//! One writer for every format, to a file that appears whole or to a stream.

use std::io::{BufWriter, Write};
use std::path::Path;

use grundy_core::durable::AtomicFile;
use grundy_core::table::{Batch, Column, Field, Kind, Metadata};
use grundy_core::{Error, Result};

use crate::Format;
use crate::outlet::{Outlet, Print};
use crate::parquet::ParquetWriter;
use crate::text::{Latex, Style, TextWriter};

/// Writes a table batch by batch. The bytes depend on the rows alone, not on how they were
/// batched or on the number of threads. Dropping it leaves the path as it was.
pub struct Writer {
    output: Outlet,
    encoder: Encoder,
    kinds: Vec<Kind>,
    /// The first failure. Rows may be missing after it, so the table is never finished.
    failure: Option<Error>,
}

enum Encoder {
    Parquet(ParquetWriter),
    Latex(Latex),
    Text(TextWriter),
}

impl Writer {
    /// Starts the file `path`, in the format that its extension names.
    pub fn create(path: &Path, fields: &[Field]) -> Result<Self> {
        Self::to_file(path, Encoder::new(Format::of(path)?, fields)?, fields)
    }

    /// Starts a b-file of the column `value` against the column `index`, or against 1, 2, 3, ….
    pub fn create_bfile(
        path: &Path,
        fields: &[Field],
        index: Option<usize>,
        value: usize,
    ) -> Result<Self> {
        let style = Style::bfile(fields, index, value)?;
        Self::to_file(path, Encoder::Text(TextWriter::new(style, fields)), fields)
    }

    /// Starts a table on a stream, such as standard output.
    pub fn stream(out: Box<dyn Write + Send>, format: Format, fields: &[Field]) -> Result<Self> {
        Ok(Self::new(Encoder::new(format, fields)?, Outlet::Stream(BufWriter::new(out)), fields))
    }

    fn to_file(path: &Path, encoder: Encoder, fields: &[Field]) -> Result<Self> {
        let file = BufWriter::new(AtomicFile::create(path)?);
        Ok(Self::new(encoder, Outlet::File(file, path.to_owned()), fields))
    }

    fn new(encoder: Encoder, output: Outlet, fields: &[Field]) -> Self {
        let kinds = fields.iter().map(|field| field.kind).collect();
        Self { output, encoder, kinds, failure: None }
    }

    /// Before the first row: says how Markdown and LaTeX set the table.
    pub fn print(&mut self, print: Print) {
        match &mut self.encoder {
            Encoder::Parquet(_) => {}
            Encoder::Latex(encoder) => encoder.print = print,
            Encoder::Text(encoder) => encoder.print = print,
        }
    }

    /// Appends rows. Large batches are encoded in parallel, on the current rayon pool.
    pub fn write(&mut self, batch: Batch) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let kinds = batch.columns.iter().map(Column::kind);
        assert!(kinds.eq(self.kinds.iter().copied()), "a batch has the table's columns");
        assert!(batch.columns.iter().all(|column| column.len() == batch.rows()));
        let mut written = match &mut self.encoder {
            Encoder::Parquet(encoder) => encoder.write(batch, &mut self.output),
            Encoder::Latex(encoder) => encoder.write(&batch, &mut self.output),
            Encoder::Text(encoder) => encoder.write(&batch, &mut self.output),
        };
        if matches!(self.output, Outlet::Stream(_)) {
            written = written.and_then(|()| self.output.flush());
        }
        written.inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// Ends the table and gives the file its name. Only Parquet keeps `metadata`.
    pub fn finish(self, metadata: &Metadata) -> Result<()> {
        self.end(metadata)?.map_or(Ok(()), AtomicFile::commit)
    }

    /// Ends the table but leaves it a draft, which [`crate::open`] can read before the commit.
    pub fn seal(self, metadata: &Metadata) -> Result<AtomicFile> {
        self.end(metadata)?.ok_or_else(|| Error::input("a table on a stream cannot be read again"))
    }

    /// Gives the draft, unless the table is on a stream.
    fn end(mut self, metadata: &Metadata) -> Result<Option<AtomicFile>> {
        self.failure.map_or(Ok(()), Err)?;
        match self.encoder {
            Encoder::Parquet(encoder) => encoder.finish(&metadata.json(), &mut self.output)?,
            Encoder::Latex(mut encoder) => encoder.set_block(false, &mut self.output)?,
            Encoder::Text(encoder) => encoder.finish(&mut self.output)?,
        }
        self.output.flush()?;
        Ok(match self.output {
            Outlet::File(file, _) => Some(file.into_parts().0),
            Outlet::Stream(_) => None,
        })
    }
}

impl Encoder {
    fn new(format: Format, fields: &[Field]) -> Result<Self> {
        if fields.is_empty() {
            return Err(Error::input("a table needs at least one column"));
        }
        let mut names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
        names.sort_unstable();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::input(format!("two columns are named '{}'", pair[0])));
        }
        let style = match format {
            Format::Parquet => return Ok(Self::Parquet(ParquetWriter::new(fields))),
            Format::Latex => return Ok(Self::Latex(Latex::new(fields))),
            Format::Csv => Style::Csv,
            Format::Json => Style::Json,
            Format::Markdown => Style::Markdown,
            Format::BFile => Style::natural_bfile(fields)?,
        };
        Ok(Self::Text(TextWriter::new(style, fields)))
    }
}
