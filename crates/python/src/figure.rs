//! Figures.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::jobs::parsed;
use crate::waiting::{Running, exception};

/// A finished figure.
#[pyclass(frozen, module = "grundy._native")]
pub struct Figure(grundy::Figure);

#[pymethods]
impl Figure {
    fn svg(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.0.svg()).map_err(exception)
    }

    fn pdf(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.pdf()).map_err(exception)
    }

    fn png(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.png()).map_err(exception)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(exception)
    }

    fn size(&self) -> (f64, f64) {
        self.0.size()
    }
}

/// Each kind's name, and what it can draw besides a stored table.
#[pyfunction]
pub fn figure_sources() -> Vec<(&'static str, Vec<&'static str>)> {
    grundy::FigureKind::ALL.iter().map(|kind| (kind.name(), kind.declaration().sources())).collect()
}

/// Draws what `request` names, or else the position of the job's own rules.
#[pyfunction]
pub fn plot(py: Python<'_>, request: &str, running: Running) -> PyResult<Figure> {
    running.wait(py, |control| {
        let mut request: grundy::PlotRequest = parsed(request)?;
        request.start = running.positions().next().transpose()?;
        grundy::plot(&request, control).map(Figure)
    })
}
