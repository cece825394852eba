//! Finite automata that read several numbers at once.
//!
//! Each number has a *track*, and a *letter* is a digit for each track. A state's transitions are a
//! decision diagram: a *node* looks at one track's digit, and its *links* lead to a node of a later
//! track or to the next state. All diagrams of an automaton share their nodes. State 0 is the start.
//!
//! Every automaton here is minimal, and the letter of all zeros leaves it at its start. So it
//! stands for a set of tuples of numbers, however they are padded.

mod build;
mod cover;
mod diagram;
mod minimize;
mod operations;
mod words;

pub use build::read;
pub use diagram::{Automaton, Track};
pub use words::StoredAutomaton;
