//! The methods for take-and-break codes.
//!
//! For n heaps with values below V, of which R are rare:
//!
//! | Method | Time | Memory |
//! |---|---|---|
//! | `sparse` | n · R · V / 500 byte shuffles, and the proof | 1 byte a heap, or 2 once a value passes 255 |
//! | `dense` | At most n² / 128 vector steps for each 256 values below the mex, or n² / 4 marks | 10 to 20 bytes a heap |
//! | `triples` | At most n² · V / 400 | n · V / 8 bytes |
//! | `sets`, for repeating digits | n² / 4 if heaps split, else n | The values |
//!
//! A sparse run can stop about halfway to a proof. Let D bound the distance from a heap down to its
//! partner, over all rare heaps and all witnesses used. If the last D values repeat those p earlier,
//! and the last p + D heaps are common, the pairs that fixed each value fix the one p later, for ever.

mod dense;
pub(crate) mod mask;
pub(crate) mod moves;
pub(crate) mod planner;
pub(crate) mod sets;
pub(crate) mod sparse;
mod triples;
