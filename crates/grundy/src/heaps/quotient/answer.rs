//! What `quotient` finds, and how it prints.

use std::fmt;

use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::text::{counted, grouped, shortened};
use grundy_core::{Game, argument};
use grundy_misere::quotient::Quotient;
use serde::Serialize;

use crate::Status;

/// A proved quotient lists its heaps up to the one asked for, if that is at most this.
const MOST_LISTED: u64 = 1_000_000;
/// The width of a line of text, and the most relations, elements or rows that the text shows.
const LINE: usize = 100;
const MOST_SHOWN: usize = 150;

/// A misère quotient. Its elements are words in the generators, such as `a^2b`, or `1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct QuotientAnswer {
    /// The game in canonical form.
    pub game: String,
    /// Proved if the quotient holds for all heaps, and partial if for those up to `heaps`.
    pub status: Status,
    /// The last heap in `pretending`.
    pub heaps: u64,
    /// The number of elements.
    pub order: u64,
    /// The number of those that are P-positions.
    pub p_order: u64,
    /// The first heap from which the elements repeat, if that is proved.
    pub preperiod: Option<u64>,
    /// Their least period.
    pub period: Option<u64>,
    /// Whether every heap for which the quotient holds is tame.
    pub tame: bool,
    /// The letters, each of which is the element of some heap.
    pub generators: Vec<String>,
    /// Equations such as `b^3=b`. Replacing left sides by right sides takes any word to the one
    /// that names its element.
    pub relations: Vec<String>,
    /// The elements that are P-positions.
    pub p_portion: Vec<String>,
    /// The element of each heap from 0.
    pub pretending: Vec<String>,
    /// Why a partial quotient ends before the heap that was asked for, or before a proof.
    pub stopped: Option<String>,
}

impl QuotientAnswer {
    pub(crate) fn new(game: &Game, quotient: &Quotient, to: Option<u64>) -> Self {
        let (monoid, period) = (&quotient.monoid, quotient.period);
        let asked = to.filter(|&to| period.is_some() && to <= MOST_LISTED);
        let heaps = asked.unwrap_or(quotient.last_heap());
        let p_portion: Vec<String> =
            monoid.p_portion().map(|element| monoid.word(element)).collect();
        let next = grouped(heaps + 1);
        Self {
            game: game.to_string(),
            status: quotient.status(),
            heaps,
            order: monoid.order() as u64,
            p_order: p_portion.len() as u64,
            preperiod: period.map(|period| period.preperiod),
            period: period.map(|period| period.period),
            tame: quotient.is_tame(),
            generators: monoid.generators(),
            relations: monoid.relations(),
            p_portion,
            pretending: (0..=heaps).map(|heap| monoid.word(quotient.element(heap))).collect(),
            stopped: quotient.stopped.as_ref().map(|cause| format!("at heap {next}, {cause}")),
        }
    }

    /// The heaps that show the pretending function: with a period, to the end of its first round.
    pub(super) fn shown_heaps(&self) -> &[String] {
        let round = self.preperiod.zip(self.period).map(|(preperiod, period)| preperiod + period);
        &self.pretending[..round.map_or(self.pretending.len(), |end| end as usize)]
    }

    /// The heaps in a row of their table, if `most` fit. A period keeps to its columns if it can.
    pub(super) fn row_length(&self, most: usize) -> usize {
        let period = self.period.unwrap_or(10) as usize;
        let in_step =
            |&length: &usize| length.is_multiple_of(period) || period.is_multiple_of(length);
        (most.div_ceil(3).max(1)..=most).rfind(in_step).unwrap_or(most.max(1))
    }

    /// The answer in words, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn text(&self, spelling: Spelling) -> String {
        spelled(&fmt::from_fn(|f| self.write(f)).to_string(), spelling)
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (order, last) = (grouped(self.order), grouped(self.heaps));
        let (p_order, tame) =
            (counted(self.p_order, "P-element"), if self.tame { "tame" } else { "wild" });
        writeln!(
            f,
            "{}: misère quotient of order {order}, with {p_order}; {tame}",
            shortened(&self.game, 60)
        )?;
        match self.preperiod.zip(self.period) {
            Some((preperiod, period)) => {
                let (period, preperiod) = (grouped(period), grouped(preperiod));
                writeln!(f, "proved for all heaps: period {period} from heap {preperiod}")?;
            }
            None => writeln!(f, "partial: it holds for the heaps up to {last}")?,
        }
        if let Some(cause) = &self.stopped {
            writeln!(f, "stopped {cause}; {} sets the budget", argument("budget"))?;
        }
        writeln!(f)?;
        list(f, "generators", &self.generators)?;
        list(f, "relations", &self.relations)?;
        list(f, "P-portion", &self.p_portion)?;

        let words = self.shown_heaps();
        let width = words.iter().map(String::len).max().unwrap_or(1);
        let length = self.row_length(((LINE - 12) / (width + 2)).min(12));
        for (row, words) in words.chunks(length).enumerate().take(MOST_SHOWN) {
            let cells: String = words.iter().map(|word| format!("  {word:<width$}")).collect();
            write!(f, "\n{:<10}{}", format!("heap {}", row * length), cells.trim_end())?;
        }
        match words.len().saturating_sub(MOST_SHOWN * length) {
            0 => Ok(()),
            more => write!(f, "\n… and {}", counted(more, "more heap")),
        }
    }
}

/// Writes a name and its words, in lines that fit.
fn list(f: &mut fmt::Formatter<'_>, name: &str, words: &[String]) -> fmt::Result {
    let mut items: Vec<String> = words.iter().take(MOST_SHOWN).cloned().collect();
    match words.len() {
        0 => items.push("none".into()),
        1..=MOST_SHOWN => {}
        count => items.push(format!("… and {} more", grouped(count - MOST_SHOWN))),
    }
    let mut line = format!("{name:<10}");
    for item in items {
        if line.len() + item.len() + 2 > LINE {
            writeln!(f, "{line}")?;
            line = " ".repeat(10);
        }
        line += &format!("  {item}");
    }
    writeln!(f, "{line}")
}

impl fmt::Display for QuotientAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(field))
    }
}
