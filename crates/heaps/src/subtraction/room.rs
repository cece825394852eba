//! Keeps the games in hand within one budget of memory, however many threads there are.

use std::sync::{Condvar, Mutex};

/// The memory for the windows of all games together. One game may always run.
const BUDGET: usize = 256 << 20;
/// A search holds about this many bytes for each heap of its window, and each byte of a cell.
const BYTES_A_HEAP: usize = 10;
const BYTES_A_CELL_BYTE: usize = 5;
/// A game that needs less than this is not counted.
const SMALL: usize = 1 << 20;

static TAKEN: Mutex<usize> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

/// A share of the budget, until it is dropped. Its holder waits for no other thread, so waiting
/// for it cannot deadlock.
pub struct WindowRoom(usize);

impl WindowRoom {
    pub fn for_moves(moves: &[u32]) -> Option<Self> {
        let width = (moves.len() / 8 + 1).next_power_of_two().min(8);
        let bytes = moves[moves.len() - 1] as usize * (BYTES_A_HEAP + BYTES_A_CELL_BYTE * width);
        (bytes >= SMALL).then(|| {
            let taken = TAKEN.lock().expect("no holder panics");
            let taken = FREED.wait_while(taken, |taken| *taken > 0 && *taken + bytes > BUDGET);
            *taken.expect("no holder panics") += bytes;
            Self(bytes)
        })
    }
}

impl Drop for WindowRoom {
    fn drop(&mut self) {
        *TAKEN.lock().expect("no holder panics") -= self.0;
        FREED.notify_all();
    }
}

/// An empty vector with room for `items`, whose memory goes back to the system when it is dropped.
///
/// glibc keeps freed blocks of up to 32 MB for the thread that freed them, so with many threads they
/// would add up. A large vector therefore reserves more than that; untouched pages cost nothing.
pub fn returnable<T>(items: usize) -> Vec<T> {
    let is_large = items * size_of::<T>() >= SMALL / 2;
    Vec::with_capacity(if is_large { items.max((33 << 20) / size_of::<T>()) } else { items })
}
