//! A Parquet file, or a folder of them, as one table whose row groups are decoded in parallel.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use grundy_core::game::{enough, stopped};
use grundy_core::table::{Batch, Field, Kind, Metadata, Sink, Source, drain};
use grundy_core::{Control, Error, Result, memory};
use rayon::prelude::*;

use super::footer::ParquetFile;
use super::pages::ColumnReader;
use super::{GROUP_BYTES, GROUP_ROWS, GROUPS_AT_ONCE, convert};
use crate::Format;
use crate::names::is_game_column;

/// A folder's files stand in natural order, and it has no metadata until it is `arranged`.
pub struct Dataset {
    files: Vec<ParquetFile>,
    fields: Vec<Field>,
    metadata: Option<Metadata>,
}

impl Dataset {
    pub fn open(path: &Path, control: &Control) -> Result<Self> {
        let paths = if path.is_dir() { parquet_files(path)? } else { vec![path.to_owned()] };
        let files = paths.iter().map(|path| control.check().and_then(|()| ParquetFile::open(path)));
        let files = files.collect::<Result<Vec<_>>>()?;
        let fields = fields_of(&files[0]);
        if fields.is_empty() {
            let name = paths[0].display();
            return Err(Error::input(format!("{name} has no column of numbers or text")));
        }
        if let Some(odd) = files.iter().find(|file| fields_of(file) != fields) {
            let (odd, first) = (odd.path.display(), paths[0].display());
            return Err(Error::input(format!(
                "{odd} has other columns than {first}, so they are not shards of one table"
            )));
        }
        let metadata = files[0].metadata.clone().filter(|_| !path.is_dir());
        let mut dataset = Self { files, fields, metadata };
        for column in 0..dataset.fields.len() {
            if dataset.fields[column].kind == Kind::Float && dataset.is_whole(column, control)? {
                dataset.fields[column].kind = Kind::Int;
            }
        }
        Ok(dataset)
    }

    /// Whether a column of floats holds only integers, as pandas leaves one that has nulls.
    fn is_whole(&self, column: usize, control: &Control) -> Result<bool> {
        let mut is_whole = |batch: Batch| match convert::is_whole(&batch.columns[0]) {
            true => control.check(),
            false => enough(),
        };
        Ok(!stopped(self.scan(&[column], &mut is_whole))?)
    }

    /// Each file, with its own metadata.
    pub fn files(&self) -> impl Iterator<Item = (&Path, Option<&Metadata>)> {
        self.files.iter().map(|file| (&*file.path, file.metadata.as_ref()))
    }

    /// The table of the [`files`](Self::files) at the places `order`, with this `metadata`.
    pub fn arranged(self, order: &[usize], metadata: Option<Metadata>) -> Self {
        let mut files: Vec<_> = self.files.into_iter().map(Some).collect();
        let files = order.iter().filter_map(|&place| files[place].take()).collect();
        Self { files, metadata, ..self }
    }
}

impl Source for Dataset {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn metadata(&self) -> Option<&Metadata> {
        self.metadata.as_ref()
    }

    /// A few row groups are open at a time.
    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        memory::reuse_batches();
        let fields = Vec::from_iter(columns.iter().map(|&column| &self.fields[column]));
        let mut waiting = self.files.iter().flat_map(|file| {
            let groups = file.footer.row_groups.iter().enumerate();
            groups.filter(|(_, group)| group.num_rows() > 0).map(move |(group, _)| (file, group))
        });
        let mut open = VecDeque::new();
        let mut next_batches = || {
            let room = rayon::current_num_threads().min(GROUPS_AT_ONCE).saturating_sub(open.len());
            for (file, group) in waiting.by_ref().take(room) {
                let readers = columns.iter().map(|&column| ColumnReader::new(file, group, column));
                let readers = readers.collect::<Result<_>>()?;
                let rows_left = file.footer.row_groups[group].num_rows();
                open.push_back(OpenGroup { file, readers, rows_left, ready: None });
            }
            let idle = open.par_iter_mut().filter(|group| group.ready.is_none());
            in_order(idle.map(|group| group.decode(&fields)))?;
            let mut batches = Vec::new();
            while let Some(group) = open.front_mut() {
                batches.extend(group.ready.take());
                if group.rows_left > 0 {
                    break;
                }
                open.pop_front();
            }
            Ok((!batches.is_empty()).then_some(batches))
        };
        drain(Box::new(std::iter::from_fn(|| next_batches().transpose())), sink)
    }
}

fn fields_of(file: &ParquetFile) -> Vec<Field> {
    let fields = file.columns.iter().filter_map(|(field, _)| {
        let kind =
            if is_game_column(&field.name) { Kind::Text } else { convert::kind(&field.dtype)? };
        Some(Field { name: field.name.to_string(), kind })
    });
    fields.collect()
}

/// A folder's Parquet files, with `part-2` before `part-10`. Hidden files are drafts or litter.
fn parquet_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let failed = |cause| Error::io("read", folder, cause);
    let mut named = Vec::new();
    for entry in fs::read_dir(folder).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        let (name, path) = (entry.file_name(), entry.path());
        let name = name.as_encoded_bytes();
        if Format::of(&path) == Ok(Format::Parquet) && !matches!(name[0], b'.' | b'_') {
            let pieces = name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
            let key = pieces.map(|piece| match piece[0] {
                b'0'..=b'9' => {
                    let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
                    (b'0', digits.len(), digits.to_vec())
                }
                other => (other, 0, Vec::new()),
            });
            named.push((key.collect::<Vec<_>>(), path));
        }
    }
    if named.is_empty() {
        return Err(Error::input(format!("the folder {} has no .parquet file", folder.display())));
    }
    named.sort();
    Ok(named.into_iter().map(|(_, path)| path).collect())
}

struct OpenGroup<'a> {
    file: &'a ParquetFile,
    readers: Vec<ColumnReader<'a>>,
    rows_left: usize,
    ready: Option<Batch>,
}

impl OpenGroup<'_> {
    fn decode(&mut self, fields: &[&Field]) -> Result<()> {
        let most = self.rows_left.min(GROUP_ROWS);
        let offers = in_order(self.readers.par_iter_mut().map(|reader| {
            let next = reader.peek()?;
            Ok(convert::rows_within(&*next.sliced(0, next.len().min(most)), GROUP_BYTES))
        }))?;
        let rows = offers.into_iter().min().unwrap_or(self.rows_left);
        let columns = in_order(self.readers.par_iter_mut().zip(fields).map(|(reader, field)| {
            let column = convert::column(&*reader.take(rows), field);
            column.map_err(|error| error.within(self.file.path.display()))
        }))?;
        self.rows_left -= rows;
        self.ready = Some(Batch { columns });
        Ok(())
    }
}

/// Collects results so that the error is the first in order, whichever thread met one first.
fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
