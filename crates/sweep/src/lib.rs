//! Sweeps: any [`Measure`] over any family, in order, in bounded memory.
//!
//! A measure turns a run of games into rows. All that is done with rows is written once, by column:
//! records and checks (`select`, `bars`), checkpoints (`checkpoint`), and the merging of [`shards`].
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

mod bars;
mod checkpoint;
mod layout;
mod measure;
mod measures;
mod merge;
mod pipeline;
mod run;
mod select;
pub mod shards;
mod tally;

pub use layout::{Layout, NULL, STATUSES, status_cell};
pub use measure::{Measure, Measured};
pub use measures::{List, Listed, Of, Periods, Quotients, values};
pub use merge::{merged_records, stored_sequence};
pub use pipeline::PATIENCE;
pub use run::{Account, Destination, Sweep};
pub use select::{Choice, Selection, Top};

/// How many unproved games a summary names.
const UNPROVED_NAMED: usize = 10;
