//! Games that split heaps in two: pick the cheapest method for the values so far, again and again.
//!
//! The best mask comes from a Walsh–Hadamard transform of the values' histogram. Only the sparse
//! method can drop its values, so a very long run for a period gives up some speed for it.

use grundy_core::heap::Code;
use grundy_core::sequence::{Play, Values};
use grundy_core::{Result, each_width};

use crate::codes::dense::{self, Dense, DensePlan};
use crate::codes::mask::{Census, Mask};
use crate::codes::moves::CodeMoves;
use crate::codes::sets::SplitSets;
use crate::codes::sparse::{self, Sparse, SparsePlan};
use crate::job::{Context, Job, Method};
use crate::kernel::Kernel;

/// Most games are proved before this heap, sooner than a faster method would pay for its start.
const PLAIN_UNTIL: usize = 1024;
/// Below this heap the dense method is no faster than marking every split.
const DENSE_FROM: usize = 2048;
/// Where a method that the caller chose starts.
const FORCED_FROM: usize = 64;
/// The choice is made again after the heaps have grown by this fraction.
const REVIEW: usize = 8;

pub(crate) struct Planner {
    moves: CodeMoves,
    method: Method,
    /// The most heaps that the run may ask for.
    limit: usize,
    /// Whether the run may go on for so long that it should not keep its values.
    is_long: bool,
    /// The census of the heaps below `counted`.
    census: Census,
    counted: usize,
    choice: Chosen,
    /// The heap at which to choose again.
    review: usize,
    sets: SplitSets,
    dense: Option<Dense>,
    sparse: Option<Sparse>,
}

#[derive(Clone, Copy)]
enum Chosen {
    Sets,
    Dense(DensePlan),
    Sparse(SparsePlan),
}

impl Planner {
    pub fn new(code: Code, unequal: bool, job: &Job, is_long: bool) -> Self {
        let (moves, method) = (CodeMoves::of(&code, unequal), job.method);
        let plain = if method == Method::Fastest { PLAIN_UNTIL } else { FORCED_FROM };
        Self {
            method,
            limit: usize::try_from(job.heaps).unwrap_or(usize::MAX),
            is_long,
            census: Census::default(),
            counted: 0,
            choice: Chosen::Sets,
            review: plain + 2 * moves.last,
            sets: SplitSets::new(code, unequal, Play::Normal),
            dense: None,
            sparse: None,
            moves,
        }
    }

    fn chosen_sparse(&self) -> Option<&Sparse> {
        self.sparse.as_ref().filter(|_| matches!(self.choice, Chosen::Sparse(_)))
    }

    fn choose(&mut self, values: &Values) -> Chosen {
        let heaps = values.len();
        let from = heaps - heaps / REVIEW;
        let mut recent = Census::default();
        each_width!(values, values => {
            self.census.add(&values[self.counted..], self.counted);
            recent.add(&values[from..], from);
        });
        self.counted = heaps;
        let largest = self.census.counts.len() - 1;
        if largest >= dense::CEILING || self.method == Method::Sets {
            return Chosen::Sets;
        }
        let (mask, rare) = self.census.best_mask(self.moves.split_parity());
        let gap = (heaps - from) as f64 / (recent.rare(mask) as f64 + 0.1);
        let plan =
            SparsePlan::new(&self.census, mask, &self.moves, self.method == Method::ShortWindow);
        let plan = plan.filter(|_| !self.sparse.as_ref().is_some_and(|sparse| sparse.exhausted));
        let dense = DensePlan::new(&recent, heaps, (mask, rare));
        // Only the sparse method can drop its values, so a long run gives up some speed for it.
        let rival = if self.is_long { dense.unmasked_cost } else { dense.cost };
        match (self.method, plan) {
            (Method::Sparse | Method::ShortWindow, Some(plan)) => Chosen::Sparse(plan),
            (Method::Fastest, Some(plan))
                if sparse::cost(plan, &self.moves, heaps, rare, gap)
                    < rival.min(0.8 * heaps as f64) =>
            {
                Chosen::Sparse(plan)
            }
            (Method::Fastest, _) if heaps < DENSE_FROM => Chosen::Sets,
            (Method::Dense { by_mask, by_marks }, _) => {
                Chosen::Dense(DensePlan { mask: by_mask.then_some(mask), by_marks, ..dense })
            }
            _ => Chosen::Dense(dense),
        }
    }
}

impl Kernel for Planner {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        while values.len() < to {
            if values.len() >= self.review {
                self.choice = self.choose(values);
                self.review = values.len() + values.len() / REVIEW;
                if let Chosen::Sparse(_) = self.choice {
                    // The sparse method says itself when its plan has gone stale.
                    (self.review, self.dense) = (usize::MAX, None);
                }
            }
            let (end, moves) = (to.min(self.review), &self.moves);
            let stale = match self.choice {
                Chosen::Sets => self.sets.extend(values, end, context).map(|()| false)?,
                Chosen::Dense(plan) => {
                    let dense = self.dense.get_or_insert_with(|| Dense::new(moves.clone()));
                    dense.extend(plan, values, (end, self.limit), context)?;
                    values.at(values.len() - 1) >= dense::CEILING as u64
                }
                Chosen::Sparse(plan) => {
                    let sparse =
                        self.sparse.get_or_insert_with(|| Sparse::new(moves.clone(), None));
                    sparse.extend(plan, values, (end, self.limit), context)?
                }
            };
            if stale {
                self.review = 0;
            }
        }
        Ok(())
    }

    fn steady_cost(&self) -> Option<u64> {
        self.chosen_sparse()?.steady_cost()
    }

    fn sparse_space(&self) -> Option<(Mask, usize)> {
        self.chosen_sparse().filter(|sparse| !sparse.exhausted)?.space()
    }
}
