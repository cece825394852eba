//! What every method of computing values does.

use grundy_core::Result;
use grundy_core::mask::Mask;
use grundy_core::period::Verdict;
use grundy_core::sequence::Values;

use crate::job::{Analysis, Context, Job};

/// What the values so far say.
#[derive(Clone, Copy, Debug)]
pub enum Prospect {
    /// The shortest proof, which they hold.
    Found(Verdict),
    /// No proof, but there will be one at this many heaps if the present pattern lasts.
    Due(u64),
    Nothing,
}

/// A method of computing a game's values.
pub trait Kernel {
    /// Appends values until there are at least `to`. A kernel can take over from any correct
    /// values, and leaves only correct ones, even when it fails.
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()>;

    /// The period, if the kernel finds it by itself and keeps no values for that.
    fn search(&self, _job: &Job, _with_outcomes: bool) -> Result<Option<Analysis>> {
        Ok(None)
    }

    /// Looks for a proof that needs more than the values, in what the kernel keeps beside them.
    fn prospect(&mut self, _values: &mut Values, _context: Context) -> Result<Prospect> {
        Ok(Prospect::Nothing)
    }

    /// The heaps before the first search for a proof.
    fn first_search(&self) -> usize {
        32
    }

    /// The bytes that the kernel itself needs for each heap, as far as it can tell by now.
    fn bytes_per_heap(&self) -> u64 {
        0
    }

    /// The rough cost of the next heap in processor cycles, if it does not grow with the heap.
    fn steady_cost(&self) -> Option<u64> {
        None
    }

    /// The mask and the last rare heap, if the latest values came from the sparse method.
    fn sparse_space(&self) -> Option<(Mask, usize)> {
        None
    }
}
