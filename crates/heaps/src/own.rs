//! A game's own kernel, with the definition for the heaps that it leaves.

use grundy_core::Result;
use grundy_core::game::HeapKernel;
use grundy_core::sequence::Values;

use crate::definition::ByDefinition;
use crate::kernel::{Context, Kernel};

/// A kernel that does this many heaps between stops is worth trying again at once.
const GOOD_RUN: usize = 16;

pub(crate) struct Own<'a> {
    kernel: Box<dyn HeapKernel + 'a>,
    definition: ByDefinition<'a>,
    /// The heaps that the definition takes the next time. It doubles while the kernel gets little
    /// done between stops, so that trying the kernel again costs little.
    turn: usize,
}

impl<'a> Own<'a> {
    pub fn new(kernel: Box<dyn HeapKernel + 'a>, definition: ByDefinition<'a>) -> Self {
        Self { kernel, definition, turn: 1 }
    }
}

impl Kernel for Own<'_> {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        while values.len() < to {
            let from = values.len();
            self.kernel.extend(values, to, context.level, context.control);
            self.turn = if values.len() - from >= GOOD_RUN { 1 } else { to.min(2 * self.turn) };
            self.definition.extend(values, to.min(values.len() + self.turn), context)?;
        }
        Ok(())
    }
}
