//! `sweep`: the periods of a whole family.

use std::fmt;

use grundy_core::argument::{Spelling, field};
use grundy_core::expr::bare;
use grundy_core::sequence::Play;
use grundy_core::text::{counted, grouped, shortened};
use grundy_core::{Cause, argument, setting};
use grundy_graphs::Played;
use grundy_misere::quotient::FAMILY_BUDGET;
use grundy_sequencer::Analyst;
use grundy_sweep::{Choice, GraphValues, Layout, Measure, Of, Periods, Quotients, Selection};
use serde::{Deserialize, Serialize};

use super::graphs;
use crate::job::FamilyJob;
use crate::notation::sequences;
use crate::request::{family_request, stored};
use crate::threads::on_pool;
use crate::{Control, Error, Family, Output, Report, Result, Status};

family_request! {
    /// The arguments of [`sweep`].
    pub struct SweepRequest {
        /// A family, or one game; empty with `games`.
        pub family: String,
        /// A file of graph6 or sparse6, or `-` for standard input. A row is then the value of the
        /// one game on a graph.
        #[serde(serialize_with = "crate::request::lossy_path")]
        pub graphs: Option<std::path::PathBuf>,
        /// Which periods to find, by default both, or the outcomes of a loopy game; or the misère quotients.
        pub of: Option<Of>,
        /// Only this many records, and after them the first thousand games that are not proved.
        pub top: Option<u64>,
        /// The column in which records are largest; by default the period.
        pub by: Option<String>,
        /// A column for each of whose values there are `top` records.
        pub per: Option<String>,
        /// What computes, besides the processor. No row depends on it.
        #[serde(skip_serializing)]
        pub device: Device,
    }
    list: games, check; line: at;
}

/// What a sweep runs on. A GPU helps with the records and checks of a family of subsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Device {
    /// A hardware GPU too, if there is one and the job is long enough to gain.
    #[default]
    Auto,
    /// The processor alone.
    Cpu,
    /// Any adapter too, even a software one. Without one, or without the cargo feature `gpu`, the
    /// sweep fails.
    Gpu,
}

/// Its keys, for [`stored`].
const KEYS: &str = "family let where games at? of limit budget? misere top by per check shard";

impl SweepRequest {
    /// As [`SweepRequest::new`], for a family that need have no notation.
    pub fn for_family(family: &Family) -> Self {
        Self::new(&family.name).with_options(family.options())
    }

    /// A row for each game of a family.
    pub fn new(family: impl Into<String>) -> Self {
        Self { family: family.into(), ..Self::default() }
    }
}

/// The record holder of a sweep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LongestPeriod {
    /// The first game with the longest proved period.
    pub game: String,
    /// Its preperiod.
    pub preperiod: u64,
    /// Its period: that of the outcomes, if the sweep is of outcomes alone.
    pub period: u64,
}

/// The record holder of a sweep over graphs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LargestValue {
    /// The first graph with the largest value, in graph6.
    pub graph: String,
    /// That value.
    pub grundy: u64,
}

/// What [`sweep`] found, over all its games, whichever rows it gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SweepSummary {
    /// How many games were swept.
    pub games: u64,
    /// How many of them have a proved period.
    pub proved: u64,
    /// How many show a pattern without a proof.
    pub conjectured: u64,
    /// How many show nothing within the limit, or have only a partial quotient.
    pub open: u64,
    /// How many refute the check, if there is one.
    pub counterexamples: Option<u64>,
    /// How many leave the check undecided: they are not proved, or have a null that it reads.
    pub undecided: Option<u64>,
    /// The game with the longest proved period.
    pub longest: Option<LongestPeriod>,
    /// In a sweep over graphs, the one with the largest value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest: Option<LargestValue>,
    /// The first ten games that are not proved or, with a check, are undecided.
    pub unproved: Vec<String>,
    /// A template's variables.
    pub variables: Vec<String>,
    #[serde(skip)]
    of: Of,
    #[serde(skip)]
    ranks: bool,
    #[serde(skip)]
    has_graphs: bool,
}

impl SweepSummary {
    /// A sentence on the games that stayed unproved or undecided, if there are any.
    pub fn warning(&self) -> Option<String> {
        self.warning_text(field)
    }

    /// The warning, with arguments in a front end's own spelling.
    #[doc(hidden)]
    pub fn warning_text(&self, spelling: Spelling) -> Option<String> {
        let count = self.undecided.unwrap_or(self.games - self.proved);
        let names: Vec<_> = self.unproved.iter().take(3).map(|game| shortened(game, 40)).collect();
        let more = if count > names.len() as u64 { "; …" } else { "" };
        let consequence = match (self.undecided, self.ranks) {
            (Some(_), _) => "undecided",
            (None, true) => "unproved, and may hold a record",
            (None, false) => "unproved",
        };
        let stay = if count == 1 { "stays" } else { "stay" };
        let (games, names) = (counted(count, "game"), names.join("; "));
        let advice = match self.proved < self.games {
            true if self.of == Of::Quotient => {
                format!("{} sets each game's budget", spelling("budget", None))
            }
            true => format!("{} raises the limit", spelling("limit", None)),
            false => "The check reads a column that is null there".to_owned(),
        };
        (count > 0).then(|| format!("{games} {stay} {consequence} ({names}{more}). {advice}."))
    }

    /// The summary as it prints, with arguments in a front end's own spelling.
    #[doc(hidden)]
    pub fn text(&self, spelling: Spelling) -> String {
        fmt::from_fn(|f| self.write(f, spelling)).to_string()
    }

    fn write_counts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_graphs {
            return f.write_str(&counted(self.games, "graph"));
        }
        write!(f, "{}: {} proved, ", counted(self.games, "game"), grouped(self.proved))?;
        if self.conjectured > 0 {
            write!(f, "{} conjectured, ", grouped(self.conjectured))?;
        }
        let rest = if self.of == Of::Quotient { Status::Partial } else { Status::Open };
        write!(f, "{} {}", grouped(self.open), rest.name())
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, spelling: Spelling) -> fmt::Result {
        self.write_counts(f)?;
        if let Some(LargestValue { graph, grundy }) = &self.largest {
            write!(f, "\nLargest value: {grundy}, for {}", shortened(graph, 72))?;
        }
        if let Some(LongestPeriod { game, preperiod, period }) = &self.longest {
            let proved = if self.proved < self.games { "proved " } else { "" };
            let of = if self.of == Of::Outcome { "outcome " } else { "" };
            let (game, preperiod, period) =
                (shortened(game, 72), grouped(preperiod), grouped(period));
            write!(
                f,
                "\nLongest {proved}{of}period: {period}, for {game} (preperiod {preperiod})"
            )?;
        }
        match (self.counterexamples, self.undecided) {
            (Some(0), Some(0)) => write!(f, "\nNo counterexample.")?,
            (Some(0), _) => write!(f, "\nNo counterexample among the decided games.")?,
            (Some(count), _) => {
                write!(f, "\nThe check fails: {}.", counted(count, "counterexample"))?
            }
            (None, _) => {}
        }
        self.warning_text(spelling).map_or(Ok(()), |warning| write!(f, "\n{warning}"))
    }
}

impl fmt::Display for SweepSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, field)
    }
}

/// A row for each game of a family, with its status, preperiod and period.
///
/// ```
/// use grundy::{Control, Output, SweepRequest};
///
/// let mut request = SweepRequest::new("sub:subsets(1..7)");
/// request.top = Some(1);
/// request.per = Some("largest".into());
/// let report = grundy::sweep(&request, Output::memory(), &Control::new())?;
/// assert_eq!(report.rows.integers("period").unwrap(), [2, 4, 6, 8, 10, 12, 22]);
/// assert_eq!((report.summary.proved, report.summary.open), (127, 0));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn sweep(
    request: &SweepRequest,
    output: Output,
    control: &Control,
) -> Result<Report<SweepSummary>> {
    on_pool(control, || {
        let SweepRequest { top, by, per, check, .. } = request.clone();
        let analyst = Analyst::new(Play::new(request.misere), request.limit, control)?;
        let analyst = Analyst { bound: request.bound, ..analyst };
        let on_graphs = request.graphs.as_deref().map(|path| Ok((graphs::game(request)?, path)));
        let on_graphs = on_graphs.transpose()?;
        let resolve = |text: &str, options: &_, control: &_| match &on_graphs {
            Some((game, path)) => graphs::family(game, path, control),
            None => sequences(text, options, control),
        };
        let job = FamilyJob::new("sweep", &request.family, request.options(), &resolve, control)?;
        let usual = || if job.is_loopy() { Of::Outcome } else { Of::Both };
        let (family, of) = (&job.family, request.of.unwrap_or_else(usual));
        let measure: &dyn Measure = match (of, request.budget, &request.at) {
            _ if let Some((game, _)) = &on_graphs => {
                &GraphValues { game: Played::or_code(game)?, play: analyst.play }
            }
            (Of::Quotient, _, Some(_)) => {
                return Err(Error::input(format!(
                    "a quotient is of heaps, so it takes no {}",
                    argument("at")
                )));
            }
            (Of::Quotient, given, None) => &Quotients {
                limit: request.limit,
                budget: super::quotient::budget(given, FAMILY_BUDGET)?,
            },
            (_, Some(_), _) => {
                let (budget, of) = (argument("budget"), setting("of", "quotient"));
                return Err(Error::input(format!(
                    "{budget} is for {of}; {} bounds a period",
                    argument("limit")
                )));
            }
            _ => &Periods { analyst, of, statistics: family.takes_and_breaks() },
        };
        let layout = &Layout::new(family, measure);
        let selection = &Selection::new(layout, &Choice { top, by, per, check, is_typed: true })?;

        if request.shard.is_some() && top.is_some() && output.is_bfile() {
            return Err(records_of_a_shard());
        }
        let accelerator = match request.device {
            Device::Auto => grundy_gpu::if_it_pays(),
            Device::Cpu => None,
            Device::Gpu => Some(grundy_gpu::demanded()?),
        };
        let bfile = Some(selection.sequence(layout, family.variables().len()));
        let mut delivery = job.open(output, &layout.fields(), bfile)?;
        let account = job.sweep(measure, layout, selection, accelerator.as_ref(), &mut delivery);
        let account = account.map_err(|error| match error.cause() {
            Some(Cause::NullCell) => error.within(format!(
                "a game stayed open or conjectured, and a higher {} may prove it",
                argument(if of == Of::Quotient { "budget" } else { "limit" })
            )),
            _ => error,
        })?;

        let ([proved, conjectured, open], has_check) = (account.statuses, request.check.is_some());
        let (mut best, has_graphs) = (account.best, on_graphs.is_some());
        let largest = best
            .take_if(|_| has_graphs)
            .map(|(graph, row)| LargestValue { graph, grundy: row[layout.main] as u64 });
        let summary = SweepSummary {
            games: proved + conjectured + open,
            proved,
            conjectured,
            open,
            counterexamples: has_check.then_some(account.counterexamples),
            undecided: has_check.then_some(account.undecided),
            longest: best.map(|(game, row)| LongestPeriod {
                game,
                preperiod: row[layout.main - 1] as u64,
                period: row[layout.main] as u64,
            }),
            unproved: account.unproved,
            variables: family.variables().iter().map(|name| bare(name).to_owned()).collect(),
            of,
            ranks: top.is_some(),
            largest,
            has_graphs,
        };
        job.finish(
            delivery,
            stored(&SweepRequest { of: Some(of), ..request.clone() }, KEYS),
            summary,
        )
    })
}

/// The refusal of a b-file of one shard's records.
pub(crate) fn records_of_a_shard() -> Error {
    Error::input(
        "a b-file (.txt) holds only certain terms, but another shard may beat these records; write \
         each shard as .parquet, and convert their folder",
    )
}
