//! One sweep: from a family's slots, through the measure and the selection, to a table.

use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use grundy_core::family::{GameFamily, key};
use grundy_core::table::{Batch, Texts, drain};
use grundy_core::text::shortened;
use grundy_core::{Control, Result};
use grundy_heaps::checkpoint::{Journal, Request, allow_checkpoint};

use crate::bars::Bars;
use crate::checkpoint::Logged;
use crate::layout::Layout;
use crate::measure::{Measure, Sifted};
use crate::names::GameNames;
use crate::pipeline::{Done, Untaken, in_order};
use crate::rows::{Measured, Rest, Unnamed};
use crate::scouts::{Accelerator, BarsInForce, Scouts};
use crate::select::Selection;
use crate::tally::{Ranked, Tally, UNPROVED_NAMED};

/// A batch ends at about this many bytes of names; one name may be megabytes long.
const BYTES_AT_ONCE: usize = 1 << 22;
/// What a game with further rows counts as while it waits, since it holds its whole strategy.
const REST_BYTES: usize = 1 << 24;
/// Slots this close are listed together to be named, which is cheaper than seeking each.
const NEAR: u64 = 16;
/// The slots of a chunk. More would fill the kernels' later rounds better, but leave the cache.
const LISTED: RangeInclusive<u64> = 1..=1 << 15;
/// The same if its dull games are never listed.
const UNLISTED: RangeInclusive<u64> = 1 << 19..=1 << 22;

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
    pub family: &'a GameFamily,
    /// The family as the user wrote it, for messages.
    pub typed: &'a str,
    pub slots: Range<u64>,
    pub measure: &'a dyn Measure,
    pub layout: &'a Layout,
    pub selection: &'a Selection,
    /// A device that may help to drop the games that need no row.
    pub accelerator: Option<&'a Accelerator>,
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
struct Worked {
    tally: Tally,
    rows: Ready,
    entry: Option<Logged>,
    rest: Option<Rest>,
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
                    Logged::Rows(packed) => self.write(packed.rows(Texts::default()), table)?,
                    Logged::RowsWithTexts(packed, bytes, lengths) => {
                        self.write(packed.rows(Texts { bytes, ends: lengths }), table)?
                    }
                    // The first release let such a game displace a record, which is then lost.
                    Logged::Reached(_, so_far) if so_far.ranks_unproved(self.layout) => {}
                    Logged::Reached(slot, so_far) => (reached, tally) = (slot, so_far),
                }
                self.control.check()
            })
        });
        let mut journal = journal.transpose()?;
        self.control.begin(self.slots.end - self.slots.start, "games");
        self.control.reach(reached - self.slots.start);

        let (wanted, journaled) = (AtomicBool::new(table.wants_rows()), journal.is_some());
        let quiet = self.control.quiet().among(self.slots.end - self.slots.start);
        let bars = Bars::new(self.measure, self.layout, self.selection);
        let bars = Mutex::new(bars.filter(|_| self.family.has_small_subsets()));
        let bars = || bars.lock().expect("no task panics");
        bars().iter_mut().for_each(|bars| bars.raise(&tally));
        let bars_in_force = || {
            let drops_rows = self.is_selected() || !(wanted.load(Relaxed) || journaled);
            bars().clone().filter(|_| drops_rows)
        };
        let work = |slots, scouted: Option<&[u64]>| {
            quiet.check()?;
            let sifted = self.measured(&slots, scouted, bars_in_force(), &quiet)?;
            self.part(slots, sifted, wanted.load(Relaxed), journaled)
        };
        let has_bars = bars().is_some() && reached < self.slots.end;
        let scouts = self.scouts(&bars_in_force).filter(|_| has_bars);
        let demanded = scouts.as_ref().filter(|scouts| scouts.accelerator.is_demanded);
        let opened = demanded.map(Scouts::open).transpose()?;
        let opened = opened.as_deref();
        let scouting = scouts.map(|scouts| move |rest: &dyn Untaken| scouts.run(rest, opened));
        let scouting = scouting.as_ref().map(|scouting| scouting as _);
        // Whether the checkpoint's entries and `tally` cover the same slots.
        let mut consistent = true;
        let ran = in_order(reached..self.slots.end, scouting, &work, &mut |end, part: Worked| {
            // A stop among a game's further rows must not lose the games before them.
            if let (Some(journal), Some(_)) = (&mut journal, &part.rest) {
                journal.commit(&Logged::Reached(reached, tally.clone()))?;
            }
            consistent = false;
            tally.add(part.tally, self.selection.keep())?;
            bars().iter_mut().for_each(|bars| bars.raise(&tally));
            journal.as_mut().zip(part.entry).map(|(log, entry)| log.append(&entry)).transpose()?;
            let mut rows = part.rows;
            if let Some(rest) = part.rest {
                self.deliver(std::mem::replace(&mut rows, Ready::Unwanted(0)), table)?;
                let Rest { slot, batches } = rest;
                drain(batches, &mut |batch| self.write_of(slot, batch, journal.as_mut(), table))?;
            }
            if let Some(journal) = &mut journal {
                journal.save(false, || Logged::Reached(end, tally.clone()))?;
            }
            (reached, consistent) = (end, true);
            self.deliver(rows, table)?;
            wanted.store(table.wants_rows(), Relaxed);
            Ok(())
        });
        if let Some(journal) = journal.as_mut().filter(|_| consistent) {
            let saved = journal.commit(&Logged::Reached(reached, tally.clone()));
            ran.clone().and(saved)?;
        }
        ran?;
        self.finish(tally, table)
    }

    fn is_selected(&self) -> bool {
        self.selection.top.is_some() || self.selection.check.is_some()
    }

    fn scouts<'s>(&'s self, bars: &'s BarsInForce<'s>) -> Option<Scouts<'s>> {
        let Self { family, control, .. } = *self;
        let (accelerator, sieve) = (self.accelerator?, self.measure.sieve()?);
        // In colexicographic order the last set has the largest move.
        let window = family.subset_at(self.slots.end.checked_sub(1)?)?.largest();
        Some(Scouts { accelerator, family, sieve, window, bars, control })
    }

    fn deliver(&self, rows: Ready, table: &mut dyn Destination) -> Result<()> {
        match rows {
            Ready::Unwanted(count) => table.skip(count as u64),
            Ready::Named(batch) => table.write(batch)?,
            Ready::Unnamed(rows) => self.write(rows, table)?,
        }
        Ok(())
    }

    /// Writes some rows of the game in `slot`, which has too many to hold.
    pub(crate) fn write_of(
        &self,
        slot: u64,
        batch: Batch,
        journal: Option<&mut Journal<Logged>>,
        table: &mut dyn Destination,
    ) -> Result<()> {
        let count = batch.rows();
        if journal.is_none() && !table.wants_rows() {
            return self.deliver(Ready::Unwanted(count), table);
        }
        let mut measured = Measured::new(vec![Vec::new(); batch.columns.len()]);
        measured.append(batch);
        measured.counts = Some(vec![count]);
        let rows = measured.beside(&mut self.family.members(slot..slot + 1)?);
        journal.map(|journal| journal.append(&Logged::of_rows(&rows))).transpose()?;
        self.write(rows, table)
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
        let mut names = key::NameChecksum::default();
        for member in GameFamily::games(self.family, self.slots.clone(), self.control) {
            let (_, game) = member?;
            allow_checkpoint(&game)?;
            names.push(&game.name());
        }
        Ok(format!("{} games {names}", self.family.fingerprint()))
    }

    fn part(
        &self,
        slots: Range<u64>,
        (Sifted { mut members, mut measured, dull }, sizes): (Sifted, RangeInclusive<u64>),
        wanted: bool,
        journaled: bool,
    ) -> Result<Done<Worked>> {
        let rest = measured.rest.take();
        let mut rows = measured.beside(&mut members);
        let name = |slot| members.name(members.index_of(slot));
        let (mut tally, chosen) = self.selection.apply(self.layout, &rows, &name)?;
        tally.count(members.len() + dull);
        self.control.advance(members.end - slots.start);

        if let Some(chosen) = chosen {
            rows = rows.only(&chosen);
        }
        let count = rows.slots.len();
        let entry = (journaled && count > 0).then(|| Logged::of_rows(&rows));
        let row_bytes = 8 * (self.layout.names.len() + 6);
        let held = tally.records.len() + tally.unproved.len() + if journaled { count } else { 0 };
        let mut games = GameNames::default();
        let (rows, bytes) = if !wanted || count == 0 {
            (Ready::Unwanted(if self.is_selected() { count } else { count + dull }), 0)
        } else if games.add(&members, &rows.slots, 2 * BYTES_AT_ONCE) == count {
            let batch = self.layout.batch(games.into(), rows.columns, &rows.texts);
            let bytes = batch.bytes();
            (Ready::Named(batch), bytes)
        } else {
            (Ready::Unnamed(rows), row_bytes * count)
        };
        let bytes = bytes + row_bytes * (held + 4) + if rest.is_some() { REST_BYTES } else { 0 };
        Ok(Done { end: members.end, bytes, sizes, result: Worked { tally, rows, entry, rest } })
    }

    /// The rows of a first part of `slots`, and the size that suits the next chunk.
    fn measured(
        &self,
        slots: &Range<u64>,
        scouted: Option<&[u64]>,
        bars: Option<Bars>,
        quiet: &Control,
    ) -> Result<(Sifted, RangeInclusive<u64>)> {
        if let Some(bars) = bars
            && let Some(sifted) = self.measure.sift(
                self.family,
                slots.clone(),
                scouted,
                &|a, b| bars.between(a, b),
                quiet,
            )?
        {
            return Ok((sifted, if self.family.ground().is_some() { UNLISTED } else { LISTED }));
        }
        let end = slots.end.min(slots.start + LISTED.end());
        let mut members = self.family.members(slots.start..end)?;
        let measured = self.measure.rows(&mut members, quiet)?;
        Ok((Sifted { members, measured, dull: 0 }, LISTED))
    }

    fn finish(&self, tally: Tally, table: &mut dyn Destination) -> Result<Account> {
        let name = |row: &Ranked| {
            let slot = row.slot.0;
            Ok(self.family.members(slot..slot + 1)?.name(0))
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
    fn write(&self, rows: Unnamed, table: &mut dyn Destination) -> Result<()> {
        let (Unnamed { slots, columns, texts }, mut done) = (rows, 0);
        while done < slots.len() && table.wants_rows() {
            let (from, mut games) = (done, GameNames::default());
            while done < slots.len() && games.bytes.len() < BYTES_AT_ONCE {
                let near = slots[done..].chunk_by(|a, b| b.wrapping_sub(*a) <= NEAR).next();
                let near = near.unwrap_or_default();
                let members = self.family.members(near[0]..near[near.len() - 1] + 1)?;
                done += games.add(&members, near, BYTES_AT_ONCE);
            }
            let cells = columns.iter().map(|cells| cells[from..done].to_vec()).collect();
            table.write(self.layout.batch(games.into(), cells, &texts))?;
        }
        table.skip((slots.len() - done) as u64);
        Ok(())
    }
}
