//! What the games of a sum share.

use std::cell::OnceCell;
use std::sync::{Arc, Mutex};

use grundy_core::Result;
use grundy_core::game::Allowance;

use crate::GraphSolver;

/// The one solver of all graphs of a sum, which so have one table and one checkpoint.
#[derive(Default)]
pub struct SharedSolver(OnceCell<Arc<Mutex<GraphSolver>>>);

impl SharedSolver {
    pub(crate) fn get(&self, allowance: Allowance) -> Result<Arc<Mutex<GraphSolver>>> {
        if let Some(solver) = self.0.get() {
            return Ok(solver.clone());
        }
        let mut solver = GraphSolver::new(allowance.control.memory());
        if let Some(path) = allowance.checkpoint {
            solver = solver.with_checkpoint(path)?;
        }
        Ok(self.0.get_or_init(|| Arc::new(Mutex::new(solver))).clone())
    }
}
