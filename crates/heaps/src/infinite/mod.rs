//! Infinite subtraction sets: their values, and a sieve for their P-positions alone.

mod moves;
mod primes;
mod sieve;

use grundy_core::heap::InfiniteSet;
use grundy_core::sequence::Play;

pub use self::sieve::{p_positions, p_positions_with};
use crate::kernel::Kernel;

pub(crate) fn kernel(set: InfiniteSet, play: Play) -> Box<dyn Kernel> {
    match set {
        InfiniteSet::Primes => Box::new(primes::Primes::new(play)),
        _ => Box::new(moves::EveryMove::new(set, play)),
    }
}
