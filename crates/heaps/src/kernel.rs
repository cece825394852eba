//! What every method of computing values does.

use grundy_core::sequence::Values;
use grundy_core::simd::Level;
use grundy_core::{Control, Result};

use crate::codes::mask::Mask;
use crate::proof::Prospect;

/// How to compute a game that splits heaps in two. No result depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Whichever is fastest for the values so far.
    #[default]
    Fastest,
    /// Every split of every heap.
    Sets,
    /// The dense method, as soon as it applies: with or without the splits of rare heaps first, and
    /// by marks or by the vector sieve.
    Dense { by_mask: bool, by_marks: bool },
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
pub(crate) trait Kernel {
    /// Appends values until there are at least `to`. A kernel can take over from any correct
    /// values, and leaves only correct ones, even when it fails.
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()>;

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
