//! Values in pieces, and the journal of those that are delivered.

use std::ops::Range;
use std::path::Path;

use grundy_core::game::Need;
use grundy_core::table::{Batch, Column};
use grundy_core::{Control, Result};
use serde::{Deserialize, Serialize};

use super::journal::{Journal, Request};
use crate::subtraction::Snapshot;
use crate::subtraction::search::SearchState;

/// A run of one game's heaps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Piece {
    pub slot: u64,
    pub heaps: Range<u64>,
    /// The heaps' values, or just those heaps that are P-positions.
    pub cells: Vec<i64>,
    /// For a histogram: it stands for this many periods, each higher by this saltus.
    #[serde(skip)]
    pub periods: Option<(u64, u64)>,
}

impl Piece {
    /// The piece of `heaps`, which have these values. For outcomes it lists the P-positions.
    pub fn new(
        slot: u64,
        heaps: Range<u64>,
        need: Need,
        values: impl Iterator<Item = i64>,
    ) -> Self {
        let cells = match need {
            Need::Outcome => {
                heaps.clone().zip(values).filter(|&(_, v)| v == 0).map(|(h, _)| h as i64).collect()
            }
            Need::Value => values.collect(),
        };
        Self { slot, heaps, cells, periods: None }
    }

    /// Its heaps and their values.
    pub fn batch(self, p_positions: bool) -> Batch {
        let zeros = p_positions.then(|| vec![0; self.cells.len()]);
        let columns = match zeros {
            Some(zeros) => [self.cells, zeros],
            None => [self.heaps.map(|heap| heap as i64).collect(), self.cells],
        };
        Batch { columns: columns.map(Column::from).into() }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Record {
    Piece(Piece),
    /// All pieces before this slot are recorded.
    Finished(u64),
    /// The search for the period of the game in hand.
    Search(SearchState),
    /// That game's stream, on its way to the first heap or past it.
    Stream(Snapshot),
}

/// Takes pieces in order.
pub type PieceVisit<'a> = dyn FnMut(Piece) -> Result<()> + Send + 'a;

/// Gives the piece of a first part of some heaps, which follow those that it gave before.
pub type Reader<'a> = Box<dyn FnMut(Range<u64>, &mut Waypoint) -> Result<Piece> + 'a>;

/// Where a run stands, and the checkpoint that remembers it.
#[derive(Default)]
pub struct Waypoint {
    journal: Option<Journal<Record>>,
    pub slot: u64,
    /// The heaps below this one of the game in `slot` are delivered.
    pub heap: u64,
    pub(crate) search: Option<SearchState>,
    pub(crate) stream: Option<Snapshot>,
}

impl Waypoint {
    /// Opens a checkpoint, and delivers its pieces again.
    pub fn open(
        path: &Path,
        request: &Request,
        control: &Control,
        visit: &mut PieceVisit,
    ) -> Result<Self> {
        let mut place = Self::default();
        let journal = Journal::open(path, request, |record| {
            match record {
                Record::Piece(piece) => place.deliver(piece, visit)?,
                Record::Finished(slot) => place.move_to(slot),
                Record::Search(state) => place.search = Some(state),
                Record::Stream(snapshot) => place.stream = Some(snapshot),
            }
            control.check()
        })?;
        Ok(Self { journal: Some(journal), ..place })
    }

    pub(crate) fn is_saved(&self) -> bool {
        self.journal.is_some()
    }

    pub fn deliver(&mut self, piece: Piece, visit: &mut PieceVisit) -> Result<()> {
        self.heap = piece.heaps.end;
        let record = Record::Piece(piece);
        self.journal.as_mut().map(|journal| journal.append(&record)).transpose()?;
        let Record::Piece(piece) = record else { unreachable!() };
        visit(piece)
    }

    pub(crate) fn save(&mut self, now: bool, record: impl FnOnce() -> Record) -> Result<()> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.save(now, record))
    }

    /// Records that every game before `slot` is delivered, and commits that if it is due or `now`.
    pub fn finish_before(&mut self, slot: u64, now: bool) -> Result<()> {
        self.move_to(slot);
        match &mut self.journal {
            Some(journal) if now || journal.is_due() => journal.commit(&Record::Finished(slot)),
            // Even so the record must precede those of the next game.
            Some(journal) => journal.append(&Record::Finished(slot)),
            None => Ok(()),
        }
    }

    fn move_to(&mut self, slot: u64) {
        (self.slot, self.heap, self.search, self.stream) = (slot, 0, None, None);
    }
}
