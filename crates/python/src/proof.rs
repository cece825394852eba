//! Theorems.

use grundy::ProofAnswer;
use pyo3::prelude::*;

use crate::figure::NativeFigure;
use crate::jobs::{Files, json, parsed};
use crate::waiting::{Running, exception, keyword};

/// What `prove` has found for one game.
#[pyclass(frozen, module = "grundy._native", name = "Proof")]
pub struct NativeProof(ProofAnswer);

#[pymethods]
impl NativeProof {
    /// The answer as JSON and as text.
    fn shown(&self) -> (String, String) {
        (json(&self.0), self.0.text(keyword))
    }

    fn is_p(&self, position: Vec<i128>) -> Option<bool> {
        self.0.is_p(&position)
    }

    fn grundy(&self, position: Vec<i128>) -> Option<u128> {
        self.0.grundy(&position)
    }

    fn latex(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.0.latex()).map_err(exception)
    }

    fn figure(&self, py: Python<'_>, options: &str) -> PyResult<NativeFigure> {
        py.detach(|| self.0.figure(&parsed(options)?)).map(NativeFigure).map_err(exception)
    }
}

/// Proves a theorem of one game.
#[pyfunction]
pub fn prove(
    py: Python<'_>,
    request: &str,
    output: Files,
    running: Running,
) -> PyResult<NativeProof> {
    running.wait(py, |control| {
        Ok(NativeProof(grundy::prove(&parsed(request)?, output.output()?, control)?.summary))
    })
}
