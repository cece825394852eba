//! What a search has found, which any number of threads and jobs may share.

use std::hash::Hash;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use hashbrown::HashMap;

/// A position's value or, with [`KnownValue::AT_LEAST`], only a bound below it.
#[derive(Clone, Copy)]
pub(crate) struct KnownValue(u32);

impl KnownValue {
    const AT_LEAST: u32 = 1 << 31;

    pub fn exactly(value: u32) -> Self {
        Self(value)
    }

    pub fn at_least(value: u32) -> Self {
        Self(value | Self::AT_LEAST)
    }

    /// The value, or some number above `bound` if the value is. If neither is known, the error is
    /// the least value that is still possible.
    #[inline]
    pub fn up_to(known: Option<&Self>, bound: u32) -> Result<u32, u32> {
        match known {
            Some(&Self(value @ ..Self::AT_LEAST)) => Ok(value),
            Some(&Self(bits)) if bits - Self::AT_LEAST > bound => Ok(bits - Self::AT_LEAST),
            Some(&Self(bits)) => Err(bits - Self::AT_LEAST),
            None => Err(0),
        }
    }
}

/// It is locked only to read or write it, and never while a game lists its moves.
pub struct Memo<P> {
    known: RwLock<HashMap<P, KnownValue>>,
    /// The weight of its positions.
    held: AtomicU64,
}

impl<P> Default for Memo<P> {
    fn default() -> Self {
        Self { known: RwLock::default(), held: AtomicU64::new(0) }
    }
}

impl<P: Eq + Hash> Memo<P> {
    #[inline]
    pub(crate) fn read(&self) -> RwLockReadGuard<'_, HashMap<P, KnownValue>> {
        self.known.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the weight of all its positions, with this one.
    pub(crate) fn insert(&self, position: P, weight: u64, known: KnownValue) -> u64 {
        let mut all = self.known.write().unwrap_or_else(PoisonError::into_inner);
        let is_new = all.insert(position, known).is_none();
        let held = self.held() + if is_new { weight } else { 0 };
        self.held.store(held, Relaxed);
        held
    }

    pub(crate) fn held(&self) -> u64 {
        self.held.load(Relaxed)
    }
}
