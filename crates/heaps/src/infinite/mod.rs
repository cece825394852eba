//! Infinite subtraction sets: their values, and a sieve for their P-positions alone.

mod moves;
mod primes;
mod sieve;

pub(crate) use moves::EveryMove;
pub(crate) use primes::Primes;
pub use sieve::p_positions;
