//! The memory of a sequence's values.

pub(crate) use grundy_core::memory::require;
use grundy_core::sequence::Values;
use grundy_core::text::grouped;
use grundy_core::{Result, each_width, memory};

/// The bytes that each value takes.
pub(crate) fn width(values: &Values) -> u64 {
    match values {
        Values::U8(_) => 1,
        Values::U16(_) => 2,
        Values::U32(_) => 4,
    }
}

/// Makes room for `heaps` values in all, so that the vector does not double instead.
pub(crate) fn reserve(values: &mut Values, heaps: usize) -> Result<()> {
    let what = || format!("{} values", grouped(heaps));
    each_width!(values, values => memory::reserve(values, heaps as u128, what))
}
