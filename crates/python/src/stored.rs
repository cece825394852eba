//! Stored tables: reading them, and storing bytes.

use std::path::{Path, PathBuf};

use grundy::{Control, Result};
use grundy_core::durable::AtomicFile;
use grundy_core::table::{Sink, Source};
use grundy_core::threads::on_pool;
use pyo3::prelude::*;

use crate::arrow::{ArrowTable, Gatherer};
use crate::jobs::json;
use crate::waiting::{Running, exception};

fn with_table<T: Send>(
    py: Python<'_>,
    path: &Path,
    running: Running,
    job: impl FnOnce(&dyn Source, &Control) -> Result<T> + Send,
) -> PyResult<T> {
    running
        .wait(py, |control| on_pool(control, || job(&*grundy::open_table(path, control)?, control)))
}

/// Gives `sink` every column, and counts the rows.
fn scan(table: &dyn Source, control: &Control, sink: &mut Sink<'_>) -> Result<u64> {
    control.begin(0, "rows");
    table.scan(&Vec::from_iter(0..table.fields().len()), &mut |batch| {
        control.check()?;
        control.advance(batch.rows() as u64);
        sink(batch)
    })?;
    Ok(control.progress().done)
}

/// A table's metadata as JSON.
#[pyfunction]
pub fn metadata(py: Python<'_>, path: PathBuf, running: Running) -> PyResult<String> {
    with_table(py, &path, running, |table, _| Ok(json(table.metadata())))
}

/// A table's rows, and its metadata.
#[pyfunction]
pub fn read(py: Python<'_>, path: PathBuf, running: Running) -> PyResult<(ArrowTable, String)> {
    with_table(py, &path, running, |table, control| {
        let mut gatherer = Gatherer::default();
        scan(table, control, &mut |batch| gatherer.add(&batch))?;
        Ok((gatherer.finish(table.fields()), json(table.metadata())))
    })
}

/// Reads a table to its end, which checks every checksum; gives its rows' number.
#[pyfunction]
pub fn scan_all(py: Python<'_>, path: PathBuf, running: Running) -> PyResult<u64> {
    with_table(py, &path, running, |table, control| scan(table, control, &mut |_| Ok(())))
}

/// The games of any file that lists some, one a line.
#[pyfunction]
pub fn listed_games(py: Python<'_>, path: PathBuf, running: Running) -> PyResult<Vec<u8>> {
    running.wait(py, |control| {
        let mut lines = String::new();
        let mut add = |_, game: &str, _| {
            control.check()?;
            // One line has no room for a rule's name.
            let named = game.strip_prefix("name: ").and_then(|named| named.split_once('\n'));
            let game = named.map_or(game, |(_, rule)| rule);
            lines.extend([&game.replace(['\n', '\r'], " "), "\n"]);
            Ok(())
        };
        on_pool(control, || grundy::listed_games(&path, control, &mut add))?;
        Ok(lines.into_bytes())
    })
}

/// Fails if `path` could not be written, and leaves it as it is.
#[pyfunction]
pub fn check_writable(path: PathBuf) -> PyResult<()> {
    AtomicFile::create(&path).map(drop).map_err(exception)
}

/// Writes a file whole or not at all.
#[pyfunction]
pub fn store(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    py.detach(|| AtomicFile::create(&path)?.commit_bytes(contents)).map_err(exception)
}
