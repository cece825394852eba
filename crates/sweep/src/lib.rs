//! Sweeps: a row for each game of a family, in order, in bounded memory.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

mod layout;
mod pipeline;
mod record;
mod select;
mod solve;
mod tally;
pub mod values;

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use grundy_core::Result;
use grundy_core::family::{Family, Members};
use grundy_core::table::{Batch, Texts};
use grundy_core::text::shortened;
pub use layout::{Layout, Of};
use record::{Bare, Record};
pub use select::{Selection, Top};
use tally::{Ranked, Tally};

use crate::pipeline::{Done, in_order};
use grundy_heaps::analysis::{Analyst, misere_flag};
use grundy_heaps::checkpoint::{Journal, Request};

/// How many unproved games the summary names.
const UNPROVED_NAMED: usize = 10;
/// Rows that are named again are formatted this many at a time; a name may be megabytes long.
const ROWS_AT_ONCE: usize = 1 << 12;
const BYTES_AT_ONCE: usize = 1 << 22;

/// Where a sweep's rows go.
pub trait Table: Send {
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
    pub layout: &'a Layout,
    pub selection: &'a Selection,
    pub analyst: Analyst<'a>,
}

/// What a sweep found.
#[derive(Clone, Debug)]
pub struct Account {
    pub proved: u64,
    pub conjectured: u64,
    pub open: u64,
    pub counterexamples: u64,
    pub undecided: u64,
    /// The proved game with the longest period, its preperiod and that period.
    pub longest: Option<(String, u64, u64)>,
    /// The first few games that are unproved or undecided.
    pub unproved: Vec<String>,
}

/// The outcome of a chunk.
struct Part {
    tally: Tally,
    rows: u64,
    batch: Option<Batch>,
    bare: Option<Bare>,
}

impl Sweep<'_> {
    pub fn run(&self, checkpoint: Option<&Path>, table: &mut dyn Table) -> Result<Account> {
        let (mut reached, mut tally) = (self.slots.start, Tally::default());
        let control = self.analyst.control;
        let journal = checkpoint.map(|path| {
            Journal::open(path, &self.request(), |record| {
                match record {
                    Record::Rows(bare) => self.write_named(&bare.slots(), bare.columns(), table)?,
                    Record::Reached(slot, so_far) => (reached, tally) = (slot, so_far),
                }
                control.check()
            })
        });
        let mut journal = journal.transpose()?;
        control.begin(self.slots.end - self.slots.start, "games");
        control.reach(reached - self.slots.start);

        let (wanted, journaled) = (AtomicBool::new(table.wants_rows()), journal.is_some());
        let quiet = control.quiet();
        let analyst = Analyst { control: &quiet, ..self.analyst };
        let work = |slots| self.part(slots, &analyst, wanted.load(Relaxed), journaled);
        let keep = self.selection.top.map_or(0, |top| top.keep);
        // Whether the checkpoint's records and `tally` cover the same slots.
        let mut consistent = true;
        let ran = in_order(reached..self.slots.end, &work, &mut |end, part: Part| {
            consistent = false;
            tally.add(part.tally, keep)?;
            if let Some(journal) = &mut journal {
                part.bare.map(|bare| journal.append(&Record::Rows(bare))).transpose()?;
                if journal.is_due() {
                    journal.commit(&Record::Reached(end, tally.clone()))?;
                }
            }
            (reached, consistent) = (end, true);
            match part.batch {
                Some(batch) => table.write(batch)?,
                None => table.skip(part.rows),
            }
            wanted.store(table.wants_rows(), Relaxed);
            Ok(())
        });
        if let Some(journal) = journal.as_mut().filter(|_| consistent) {
            let saved = journal.commit(&Record::Reached(reached, tally.clone()));
            ran.clone().and(saved)?;
        }
        ran?;
        self.finish(tally, table)
    }

    fn request(&self) -> Request {
        let Analyst { play, limit, .. } = self.analyst;
        let limit = limit.map_or(String::new(), |limit| format!(" --limit {limit}"));
        let flags = format!("--of {}{limit}{}", self.layout.of.name(), misere_flag(play));
        let (family, chosen) = (self.family.fingerprint(), self.selection.fingerprint());
        let Range { start, end } = self.slots;
        let selected = match self.selection {
            Selection { top: Some(_), .. } => ", with --top",
            Selection { check: Some(_), .. } => ", with --check",
            _ => "",
        };
        Request {
            key: format!("sweep {family} {flags} slots {start}..{end} {chosen}"),
            description: format!(
                "sweep {} {flags}{selected}, members {} to {end}",
                shortened(self.typed, 80),
                start + 1
            ),
        }
    }

    fn part(
        &self,
        slots: Range<u64>,
        analyst: &Analyst,
        wanted: bool,
        journaled: bool,
    ) -> Result<Done<Part>> {
        analyst.control.check()?;
        let mut members = self.family.members(slots.clone())?;
        let mut columns = solve::columns(&mut members, self.layout, analyst)?;
        let (tally, chosen) = self.selection.apply(self.layout, &members, &columns)?;
        self.analyst.control.advance(members.end - slots.start);

        let count = chosen.as_ref().map_or(members.len(), Vec::len);
        let mut part = Part { tally, rows: count as u64, batch: None, bare: None };
        if count > 0 && (wanted || journaled) {
            if let Some(chosen) = &chosen {
                columns = columns
                    .iter()
                    .map(|cells| chosen.iter().map(|&row| cells[row]).collect())
                    .collect();
            }
            let rows = chosen.unwrap_or_else(|| (0..count).collect());
            part.bare =
                journaled.then(|| Bare::new(rows.iter().map(|&row| members.slots[row]), &columns));
            part.batch =
                wanted.then(|| self.layout.batch(names(&members, rows.into_iter()), columns));
        }
        let row_bytes = 8 * (self.layout.names.len() + 6);
        let held = part.tally.records.len()
            + part.tally.unproved.len()
            + if journaled { count } else { 0 };
        let bytes = part.batch.as_ref().map_or(0, Batch::bytes) + row_bytes * (held + 4);
        Ok(Done { end: members.end, bytes, result: part })
    }

    /// Writes the records of `--top`, then the unproved games, any of which might have beaten them.
    fn finish(&self, tally: Tally, table: &mut dyn Table) -> Result<Account> {
        let name = |row: &Ranked| {
            let slot = row.slot.0;
            Ok(self.family.members(slot..slot + 1)?.game(0).to_string())
        };
        let period = self.layout.period();
        let longest = tally.longest.as_ref().map(|row| {
            name(row).map(|game| (game, row.cells[period - 1] as u64, row.cells[period] as u64))
        });
        let [proved, conjectured, open] = tally.statuses;
        let account = Account {
            proved,
            conjectured,
            open,
            counterexamples: tally.counterexamples,
            undecided: tally.undecided,
            longest: longest.transpose()?,
            unproved: tally
                .unproved
                .iter()
                .take(UNPROVED_NAMED)
                .map(name)
                .collect::<Result<_>>()?,
        };
        if self.selection.top.is_some() {
            let mut rows: Vec<Ranked> = tally.records.into_rows().map(|(_, row)| row).collect();
            let listed: HashSet<_> = rows.iter().map(|row| row.slot).collect();
            rows.extend(tally.unproved.into_iter().filter(|row| !listed.contains(&row.slot)));
            for rows in rows.chunks(ROWS_AT_ONCE) {
                let slots: Vec<u64> = rows.iter().map(|row| row.slot.0).collect();
                let column = |i: usize| rows.iter().map(|row| row.cells[i]).collect();
                self.write_named(
                    &slots,
                    (0..self.layout.names.len()).map(column).collect(),
                    table,
                )?;
            }
        }
        Ok(account)
    }

    /// Writes rows whose games are known by their slots alone.
    fn write_named(
        &self,
        slots: &[u64],
        columns: Vec<Vec<i64>>,
        table: &mut dyn Table,
    ) -> Result<()> {
        let mut done = 0;
        while done < slots.len() && table.wants_rows() {
            let (from, mut games) = (done, Texts::default());
            while done < slots.len() && games.bytes.len() < BYTES_AT_ONCE {
                let run = slots[done..].chunk_by(|a, b| a + 1 == *b).next().unwrap_or_default();
                let members = self.family.members(run[0]..run[0] + run.len() as u64)?;
                let (more, before) = (names(&members, 0..members.len()), games.bytes.len());
                games.bytes += &more.bytes;
                games.ends.extend(more.ends.iter().map(|end| before + end));
                done += members.len();
            }
            let cells = columns.iter().map(|cells| cells[from..done].to_vec()).collect();
            table.write(self.layout.batch(games, cells))?;
        }
        table.skip((slots.len() - done) as u64);
        Ok(())
    }
}

fn names(members: &Members, rows: impl ExactSizeIterator<Item = usize>) -> Texts {
    let mut bytes = Vec::with_capacity(40 * rows.len());
    let ends = rows.map(|row| {
        members.write_name(row, &mut bytes);
        bytes.len()
    });
    let ends = ends.collect();
    Texts { bytes: String::from_utf8(bytes).expect("names are ASCII"), ends }
}
