//! Theorems about all positions of a game, by finite automata. docs/methods.md has the method.
//!
//! A guess comes from a claim, from a formula or from `learn.rs`, and is never trusted. It is a
//! theorem once `arena.rs` has found no position at which it breaks the mex rule, and `ranks.rs`
//! has shown that play ends. Those two rest on `logic/` and `automaton/`, in exact integers.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

mod arena;
pub mod automaton;
mod certificate;
mod claim;
mod discover;
mod far;
mod learn;
pub mod logic;
mod marking;
mod numeration;
mod numerations;
mod plain;
mod ranks;
mod stop;
mod subject;
mod task;
mod theorem;
pub mod tracks;
mod walnut;

pub use automaton::StoredAutomaton;
pub use certificate::StoredTheorem;
pub use claim::{Claim, Role};
pub use discover::Tools;
pub use far::{far_count, far_strategy};
pub use numeration::Numeration;
pub use stop::{DEFAULT_BUDGET, Step, StepMeter, Stop};
pub use subject::Subject;
pub use task::{Finding, ProofTask};
pub use theorem::GameTheorem;
pub use walnut::WalnutScript;
