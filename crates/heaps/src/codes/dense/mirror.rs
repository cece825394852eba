//! Something for each heap, kept in both orders, so that both heaps of a split are read forwards.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Mirrored<T> {
    forward: Vec<T>,
    /// Heap 0 is last, and there is room at the start.
    backward: Vec<T>,
}

impl<T: Copy + Default> Mirrored<T> {
    #[inline(always)]
    pub fn all(&self) -> &[T] {
        &self.forward
    }

    pub fn push(&mut self, entry: T) {
        let heap = self.forward.len();
        if self.backward.len() == heap {
            self.backward.splice(..0, std::iter::repeat_n(T::default(), heap.max(1024)));
        }
        let last = self.backward.len() - 1;
        self.forward.push(entry);
        self.backward[last - heap] = entry;
    }

    /// The entries of these smaller heaps, and of the heaps that make up `total` with them.
    #[inline(always)]
    pub fn splits(&self, total: usize, smalls: Range<usize>) -> (&[T], &[T]) {
        let mirror = self.backward.len() + smalls.start - 1 - total;
        (&self.forward[smalls.clone()], &self.backward[mirror..][..smalls.len()])
    }
}
