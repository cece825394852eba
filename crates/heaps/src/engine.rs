//! What every method does, and which one serves a game.

use grundy_core::heap::Code;
use grundy_core::sequence::{Play, Values};
use grundy_core::simd::Level;
use grundy_core::{Control, Error, HeapGame, Result, oracle};

use crate::Job;
use crate::all_but::AllBut;
use crate::codes::planner::Planner;
use crate::codes::sets::Sets;
use crate::infinite;

/// How to compute a game that splits heaps in two. No result depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Whichever is fastest for the values so far.
    #[default]
    Fastest,
    /// Every split of every heap.
    Sets,
    /// The vector sieve, as soon as it applies.
    Dense,
    /// The sparse-space method, as soon as it applies, however many heaps are rare.
    Sparse,
    /// The same with little memory, so that short runs do what otherwise only long ones do.
    ShortWindow,
}

/// What every kernel needs to know of its job.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub level: Level,
    pub control: &'a Control,
}

/// A method of computing a game's values.
pub(crate) trait Engine {
    /// Appends values until there are at least `to`. An engine can take over from any correct
    /// values, and leaves only correct ones, even when it fails.
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()>;

    /// The bytes that the engine itself needs for each heap, as far as it can tell by now.
    fn bytes_per_heap(&self) -> u64 {
        0
    }

    /// The rough cost of the next heap in processor cycles, if it does not grow with the heap.
    fn steady_cost(&self) -> Option<u64> {
        None
    }
}

/// The engine for a job.
pub(crate) fn engine_for<'a>(job: &Job<'a>, method: Method) -> Result<Box<dyn Engine + 'a>> {
    Ok(match job.game {
        HeapGame::Subtraction(_) => {
            return Err(Error::input("a finite subtraction set is not a take-and-break game"));
        }
        HeapGame::Nim | HeapGame::Laskers => Box::new(Definition(job.game, job.play)),
        HeapGame::AllBut(barred) => Box::new(AllBut::new(barred, job.play)),
        HeapGame::Infinite(set) => infinite::engine(*set, job.play),
        HeapGame::Grundys => Box::new(Planner::new(Code::new(vec![4], Vec::new()), true, method)),
        HeapGame::Code(code) if code.most_parts() == 2 && code.repeating().is_empty() => {
            Box::new(Planner::new(code.clone(), false, method))
        }
        HeapGame::Code(code) => Box::new(Sets::new(code.clone(), false, job.play)),
    })
}

/// The plain oracle, for the few values that a closed form needs.
struct Definition<'a>(&'a HeapGame, Play);

impl Engine for Definition<'_> {
    fn extend(&mut self, values: &mut Values, to: usize, _: Context) -> Result<()> {
        for heap in values.len()..to {
            let value = oracle::value(self.0, self.1, heap as u64, |part| values.at(part as usize));
            values.push(value as u32);
        }
        Ok(())
    }
}
