//! Masks, which divide heaps into rare and common.

/// A division of heaps into rare and common, such that a split into two common heaps (or two rare
/// ones) has a value that would make the split heap rare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    pub bits: usize,
    /// If the heap's parity counts: that of the counters that a split removes.
    pub parity: Option<usize>,
}

impl Mask {
    #[inline]
    pub fn is_rare(self, heap: usize, value: usize) -> bool {
        let extra = self.parity.map_or(0, |removed| heap ^ removed);
        ((value & self.bits).count_ones() as usize ^ extra) & 1 == 0
    }

    /// A value's rank among those of its kind, rare or common: the value without the mask's lowest
    /// bit, which the other bits imply. Ranks keep the values' order, and add by XOR as they do.
    #[inline]
    pub fn rank(self, value: usize) -> usize {
        let below = (1 << self.bits.trailing_zeros()) - 1;
        value & below | (value >> 1) & !below
    }

    /// The value of a common heap that has this rank.
    #[inline]
    pub fn common_value(self, heap: usize, rank: usize) -> usize {
        let lowest = 1 << self.bits.trailing_zeros();
        let value = rank & (lowest - 1) | (rank & !(lowest - 1)) << 1;
        if self.is_rare(heap, value) { value | lowest } else { value }
    }
}
