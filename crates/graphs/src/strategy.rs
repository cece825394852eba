//! The engine as the [`Strategy`] of a game on graphs.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::game::{Allowance, Strategy};
use grundy_core::threads::on_pool;
use grundy_core::words::MEX_ACCOUNT;
use grundy_core::{Control, Result};

use crate::{Graph, GraphGame, GraphSolver};

/// Gives the graph of a position and the vertices that are left of it to a visitor.
pub(crate) type Ask<'a> = dyn FnMut(&Graph, &[usize]) -> Result<u32> + Send + 'a;
type Place = dyn Fn(&[i128], &mut Ask) -> Result<u32> + Send + Sync;

/// The one solver of all graphs of a sum, which so have one table and one checkpoint.
#[derive(Default)]
pub struct SharedSolver(OnceCell<Arc<Mutex<GraphSolver>>>);

impl SharedSolver {
    fn get(&self, allowance: Allowance) -> Result<Arc<Mutex<GraphSolver>>> {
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

/// A position, and any guess at its value.
type Query = (Vec<i128>, Option<u32>);

pub(crate) struct Searching {
    rules: GraphGame,
    place: Box<Place>,
    solver: Arc<Mutex<GraphSolver>>,
    /// A sum asks again for the graphs in which no move was made. The solver would have to turn to
    /// each, and may have forgotten it.
    answers: Mutex<HashMap<Query, u32>>,
    control: Control,
}

impl Searching {
    pub fn new(
        rules: GraphGame,
        place: Box<Place>,
        shared: &SharedSolver,
        allowance: Allowance,
    ) -> Result<Self> {
        let (solver, control) = (shared.get(allowance)?, allowance.control.clone());
        control.begin(0, "positions");
        Ok(Self { rules, place, solver, answers: Mutex::default(), control })
    }

    /// As [`GraphSolver::answer`].
    fn ask(&self, position: &[i128], guess: Option<u32>) -> Result<u32> {
        let Self { rules, control, .. } = self;
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = |guess| answers().get(&(position.to_vec(), guess)).copied();
        if let Some(answer) = known(None).or_else(|| known(guess)) {
            return Ok(answer);
        }
        let answer = on_pool(control, || {
            let solver = &mut *self.solver.lock().unwrap_or_else(PoisonError::into_inner);
            (self.place)(position, &mut |graph, left| {
                solver.answer(rules, graph, left, guess, control)
            })
        })?;
        answers().insert((position.to_vec(), guess), answer);
        Ok(answer)
    }
}

impl Strategy for Searching {
    fn value(&self, position: &[i128]) -> Result<u128> {
        self.ask(position, None).map(u128::from)
    }

    fn has_value(&self, position: &[i128], value: u128) -> Result<bool> {
        u32::try_from(value)
            .map_or(Ok(false), |guess| Ok(self.ask(position, Some(guess))? == guess))
    }

    fn is_general(&self) -> bool {
        true
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn explain(&self, _position: &[i128], _: Allowance) -> Result<Vec<String>> {
        Ok(vec![format!(
            "{MEX_ACCOUNT} The pieces of a graph are games of their own, so their values add."
        )])
    }
}
