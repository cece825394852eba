//! One sweep: from a family's slots, through the measure and the selection, to a table.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use grundy_core::family::{Family, Members};
use grundy_core::table::{Batch, Texts};
use grundy_core::text::shortened;
use grundy_core::{Control, Result};
use grundy_heaps::analysis::allow_checkpoint;
use grundy_heaps::checkpoint::{Journal, Request};

use crate::checkpoint::{Entry, Packed};
use crate::measure::Unnamed;
use crate::pipeline::{Done, in_order};
use crate::tally::{Ranked, Tally};
use crate::{Layout, Measure, Selection, UNPROVED_NAMED};

/// A batch ends at about this many bytes of names; one name may be megabytes long.
const BYTES_AT_ONCE: usize = 1 << 22;
/// Slots this close are listed together to be named, which is cheaper than seeking each.
const NEAR: u64 = 16;

/// Where a sweep's rows go.
pub trait Destination: Send {
    /// Whether further rows are looked at. Once false, it stays so.
    fn wants_rows(&self) -> bool;
    fn write(&mut self, batch: Batch) -> Result<()>;
    /// Counts rows that are not wanted.
    fn skip(&mut self, rows: u64);
}

/// A request for a sweep.
pub struct Sweep<'a> {
    pub family: &'a Family,
    /// The family as the user wrote it, for messages.
    pub typed: &'a str,
    pub slots: Range<u64>,
    pub measure: &'a dyn Measure,
    pub layout: &'a Layout,
    pub selection: &'a Selection,
    pub control: &'a Control,
}

/// What a sweep found.
#[derive(Clone, Debug)]
pub struct Account {
    /// How many games are proved, conjectured and open.
    pub statuses: [u64; 3],
    pub counterexamples: u64,
    pub undecided: u64,
    /// The first proved game that is largest in the main column, with its row.
    pub best: Option<(String, Vec<i64>)>,
    /// The first few games that are unproved or undecided.
    pub unproved: Vec<String>,
}

/// The outcome of a chunk.
struct Part {
    tally: Tally,
    rows: Ready,
    packed: Option<Packed>,
}

/// A chunk's rows, as near to the table's form as a worker can take them.
enum Ready {
    Unwanted(usize),
    Named(Batch),
    /// Names that repeat over many rows could fill the memory, so they wait.
    Unnamed(Unnamed),
}

impl Sweep<'_> {
    pub fn run(&self, checkpoint: Option<&Path>, table: &mut dyn Destination) -> Result<Account> {
        let (mut reached, mut tally) = (self.slots.start, Tally::default());
        let journal = checkpoint.map(|path| {
            Journal::open(path, &self.request()?, |entry| {
                match entry {
                    Entry::Rows(packed) => self.write(packed.rows(), table)?,
                    // The first release let such a game displace a record, which is then lost.
                    Entry::Reached(_, so_far) if so_far.ranks_unproved(self.layout) => {}
                    Entry::Reached(slot, so_far) => (reached, tally) = (slot, so_far),
                }
                self.control.check()
            })
        });
        let mut journal = journal.transpose()?;
        self.control.begin(self.slots.end - self.slots.start, "games");
        self.control.reach(reached - self.slots.start);

        let (wanted, journaled) = (AtomicBool::new(table.wants_rows()), journal.is_some());
        let quiet = self.control.quiet();
        let work = |slots| self.part(slots, &quiet, wanted.load(Relaxed), journaled);
        // Whether the checkpoint's entries and `tally` cover the same slots.
        let mut consistent = true;
        let ran = in_order(reached..self.slots.end, &work, &mut |end, part: Part| {
            consistent = false;
            tally.add(part.tally, self.selection.keep())?;
            if let Some(journal) = &mut journal {
                part.packed.map(|packed| journal.append(&Entry::Rows(packed))).transpose()?;
                if journal.is_due() {
                    journal.commit(&Entry::Reached(end, tally.clone()))?;
                }
            }
            (reached, consistent) = (end, true);
            match part.rows {
                Ready::Unwanted(count) => table.skip(count as u64),
                Ready::Named(batch) => table.write(batch)?,
                Ready::Unnamed(rows) => self.write(rows, table)?,
            }
            wanted.store(table.wants_rows(), Relaxed);
            Ok(())
        });
        if let Some(journal) = journal.as_mut().filter(|_| consistent) {
            let saved = journal.commit(&Entry::Reached(reached, tally.clone()));
            ran.clone().and(saved)?;
        }
        ran?;
        self.finish(tally, table)
    }

    /// Both texts are stored, so they name flags whichever front end asks.
    fn request(&self) -> Result<Request> {
        let (command, flags) = self.measure.command();
        let (family, chosen) = (self.family_key()?, self.selection.fingerprint());
        let Range { start, end } = self.slots;
        let selected = match self.selection {
            Selection { top: Some(_), .. } => ", with --top",
            Selection { check: Some(_), .. } => ", with --check",
            _ => "",
        };
        let (typed, first) = (shortened(self.typed, 80), start + 1);
        Ok(Request {
            key: format!("{command} {family} {flags} slots {start}..{end} {chosen}"),
            description: format!("{command} {typed} {flags}{selected}, members {first} to {end}"),
        })
    }

    /// Nothing but its games tells one function from another, so all their names are read.
    pub(crate) fn family_key(&self) -> Result<String> {
        if self.family.is_notation() {
            return Ok(self.family.fingerprint());
        }
        let mut checksum = crc32fast::Hasher::new();
        for member in Family::games(self.family, self.slots.clone(), self.control) {
            let (_, game) = member?;
            allow_checkpoint(&game)?;
            checksum.update(format!("{game}\n").as_bytes());
        }
        Ok(format!("{} games {:x}", self.family.fingerprint(), checksum.finalize()))
    }

    fn part(
        &self,
        slots: Range<u64>,
        quiet: &Control,
        wanted: bool,
        journaled: bool,
    ) -> Result<Done<Part>> {
        quiet.check()?;
        let mut members = self.family.members(slots.clone())?;
        let measured = self.measure.rows(&mut members, quiet)?;
        let is_one_each = measured.counts.is_none();
        let mut rows = measured.beside(&mut members);
        let name = |slot| members.game(members.index_of(slot)).to_string();
        let (mut tally, chosen) = self.selection.apply(self.layout, &rows, &name)?;
        tally.count(members.len());
        self.control.advance(members.end - slots.start);

        if let Some(chosen) = &chosen {
            rows = rows.only(chosen);
        }
        let count = rows.slots.len();
        let packed = (journaled && count > 0).then(|| Packed::new(&rows));
        let row_bytes = 8 * (self.layout.names.len() + 6);
        let held = tally.records.len() + tally.unproved.len() + if journaled { count } else { 0 };
        let (rows, bytes) = if !wanted || count == 0 {
            (Ready::Unwanted(count), 0)
        } else if is_one_each {
            let games = names(&members, chosen.unwrap_or_else(|| (0..count).collect()));
            let batch = self.layout.batch(games, rows.columns);
            let bytes = batch.bytes();
            (Ready::Named(batch), bytes)
        } else {
            (Ready::Unnamed(rows), row_bytes * count)
        };
        let bytes = bytes + row_bytes * (held + 4);
        Ok(Done { end: members.end, bytes, result: Part { tally, rows, packed } })
    }

    fn finish(&self, tally: Tally, table: &mut dyn Destination) -> Result<Account> {
        let name = |row: &Ranked| {
            let slot = row.slot.0;
            Ok(self.family.members(slot..slot + 1)?.game(0).to_string())
        };
        let best = tally.best.as_ref().map(|row| name(row).map(|game| (game, row.cells.0.clone())));
        let unproved = tally.unproved.iter().take(UNPROVED_NAMED).map(name);
        let account = Account {
            statuses: tally.statuses,
            counterexamples: tally.counterexamples,
            undecided: tally.undecided,
            best: best.transpose()?,
            unproved: unproved.collect::<Result<_>>()?,
        };
        if self.selection.top.is_some() {
            self.write(tally.into_rows(self.layout), table)?;
        }
        Ok(account)
    }

    /// Names `rows` and writes them.
    pub(crate) fn write(&self, rows: Unnamed, table: &mut dyn Destination) -> Result<()> {
        let (Unnamed { slots, columns }, mut done) = (rows, 0);
        while done < slots.len() && table.wants_rows() {
            let (from, mut games) = (done, Texts::default());
            while done < slots.len() && games.bytes.len() < BYTES_AT_ONCE {
                let near = slots[done..].chunk_by(|a, b| b.wrapping_sub(*a) <= NEAR).next();
                let near = near.unwrap_or_default();
                let members = self.family.members(near[0]..near[near.len() - 1] + 1)?;
                let mut name = (members.end, Vec::new());
                for &slot in near.iter().take_while(|&&slot| slot < members.end) {
                    if slot != name.0 {
                        name.0 = slot;
                        name.1.clear();
                        members.write_name(members.index_of(slot), &mut name.1);
                    }
                    games.push(str::from_utf8(&name.1).expect("names are text"));
                    if games.bytes.len() >= BYTES_AT_ONCE {
                        break;
                    }
                }
                done = from + games.ends.len();
            }
            let cells = columns.iter().map(|cells| cells[from..done].to_vec()).collect();
            table.write(self.layout.batch(games, cells))?;
        }
        table.skip((slots.len() - done) as u64);
        Ok(())
    }
}

fn names(members: &Members, indices: Vec<usize>) -> Texts {
    let mut bytes = Vec::with_capacity(40 * indices.len());
    let ends = indices.into_iter().map(|index| {
        members.write_name(index, &mut bytes);
        bytes.len()
    });
    let ends = ends.collect();
    Texts { bytes: String::from_utf8(bytes).expect("names are text"), ends }
}
