//! The periods of a game's values and outcomes: a row a game.

use std::ops::Range;
use std::time::{Duration, Instant};

use grundy_core::family::{
    GameFamily, MemberGames, Members, RESULT_COLUMNS, STATISTIC_COLUMNS, SmallSet,
};
use grundy_core::period::Verdict;
use grundy_core::{Control, Game, Result, setting};
use grundy_heaps::Analysis;
use grundy_heaps::checkpoint::{limit_flag, misere_flag};
use grundy_heaps::subtraction::lanes::{self, Bar, Kept, Settled, SmallSets};
use grundy_heaps::subtraction::sums::{Guessed, Sums};
use grundy_heaps::subtraction::{DEFAULT_LIMIT, Mode, WindowRoom};
use grundy_sequencer::Analyst;
use serde::{Deserialize, Serialize};

use crate::measure::{Measure, Sieve, Sifted, blamed};
use crate::pipeline::PATIENCE;
use crate::rows::{Measured, NULL, PROVED, status_cell};

/// Places among [`RESULT_COLUMNS`].
const STATUS: usize = 0;
const PREPERIOD: usize = 1;
const PERIOD: usize = 2;
const SALTUS: usize = 3;
const MAX_GRUNDY: usize = 4;
const OUTCOME_PREPERIOD: usize = 5;
const OUTCOME_PERIOD: usize = 6;
const MOST_RESULTS: usize = RESULT_COLUMNS.len() + STATISTIC_COLUMNS.len();

/// Which sequence's period is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Of {
    /// The Grundy values.
    #[serde(alias = "values")]
    Grundy,
    /// The outcomes, P or N.
    #[serde(alias = "outcomes")]
    Outcome,
    /// Both, in a sweep; the status is that of the Grundy values.
    Both,
    /// The elements of the misère quotient, in a sweep.
    #[serde(alias = "quotients")]
    Quotient,
}

impl Of {
    /// The word on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Grundy => "grundy",
            Self::Outcome => "outcome",
            Self::Both => "both",
            Self::Quotient => "quotient",
        }
    }

    /// The column of the period that the status speaks of. Its preperiod's is the one before.
    pub(crate) fn main_column(self) -> &'static str {
        match self {
            Self::Grundy | Self::Both | Self::Quotient => RESULT_COLUMNS[PERIOD],
            Self::Outcome => RESULT_COLUMNS[OUTCOME_PERIOD],
        }
    }
}

/// The measure of periods.
pub struct Periods<'a> {
    pub analyst: Analyst<'a>,
    pub of: Of,
    /// Whether the statistics of take-and-break games follow.
    pub statistics: bool,
}

impl Measure for Periods<'_> {
    fn columns(&self) -> Vec<&str> {
        let statistics = if self.statistics { &STATISTIC_COLUMNS[..] } else { &[] };
        [&RESULT_COLUMNS, statistics].concat()
    }

    fn main_column(&self) -> &str {
        self.of.main_column()
    }

    fn why_empty(&self, column: &str) -> Option<String> {
        let other = match (self.of, column.strip_prefix("outcome_")) {
            (Of::Grundy, Some(plain)) => format!("the column {plain}, or "),
            (Of::Outcome, None) if column.ends_with("period") => {
                format!("the column outcome_{column}, or ")
            }
            (Of::Outcome, None) if column != "status" => String::new(),
            _ => return None,
        };
        let [own, both] = [self.of, Of::Both].map(|of| setting("of", of.name()));
        Some(format!("with {own}; use {other}{both}"))
    }

    fn command(&self) -> (&str, String) {
        let mut limit = limit_flag(self.analyst.limit);
        limit.extend(self.analyst.bound.map(|bound| format!(" --bound {bound}")));
        ("sweep", format!("--of {}{limit}{}", self.of.name(), misere_flag(self.analyst.play)))
    }

    fn rows(&self, members: &mut Members, control: &Control) -> Result<Measured> {
        self.rows_within(PATIENCE, members, control)
    }

    fn sieve(&self) -> Option<Sieve> {
        // A proof for the values bounds that for the outcomes.
        Some(Sieve { mode: self.mode(self.of == Of::Outcome), limit: self.limit() })
    }

    fn sift(
        &self,
        family: &GameFamily,
        slots: Range<u64>,
        scouted: Option<&[u64]>,
        bar: &Bar,
        control: &Control,
    ) -> Result<Option<Sifted>> {
        let (Some(sieve), Some(first)) = (self.sieve(), family.subset_at(slots.start)) else {
            return Ok(None);
        };
        if scouted.is_none() && !sieve.pays(first, bar(first, first)) {
            return Ok(None);
        }
        let sift =
            |sets: &SmallSets| lanes::sift(sets, sieve.mode, &|a, b| sieve.bar(bar(a, b)), control);
        let sift_listed = |sets: &[SmallSet], places: &[u64]| -> Result<Members> {
            let Kept { places: kept, end } = sift(&SmallSets::Listed(sets))?;
            let kept = kept.iter().map(|&index| (sets[index as usize], places[index as usize]));
            let (sets, kept) = kept.unzip();
            let covered = places.get(end as usize).copied().unwrap_or(slots.end);
            Ok(Members::of_subsets(sets, kept, covered))
        };
        let (mut members, games) = if let Some(ground) = family.ground() {
            let sets = |slots: &[u64]| Vec::from_iter(slots.iter().map(|at| ground.subset(at + 1)));
            let members = if let Some(scouted) = scouted {
                sift_listed(&sets(scouted), scouted)?
            } else {
                let Kept { places, end } =
                    sift(&SmallSets::Subsets { ground, ranks: slots.start + 1..slots.end + 1 })?;
                let kept = Vec::from_iter(places.iter().map(|rank| rank - 1));
                Members::of_subsets(sets(&kept), kept, end - 1)
            };
            let games = (members.end - slots.start) as usize;
            (members, games)
        } else {
            let all = family.members(slots.clone())?;
            let MemberGames::Small(sets) = &all.games else { return Ok(None) };
            let members = match scouted {
                Some(scouted) => {
                    let left = scouted.iter().map(|&slot| sets[all.index_of(slot)]);
                    sift_listed(&Vec::from_iter(left), scouted)?
                }
                None => sift_listed(sets, &all.slots)?,
            };
            let games = all.index_of(members.end);
            (members, games)
        };
        // To give some back would be to sift their dull neighbours again.
        let measured = self.rows_within(Duration::MAX, &mut members, control)?;
        Ok(Some(Sifted { dull: games - members.len(), members, measured }))
    }
}

impl Periods<'_> {
    fn mode(&self, outcomes: bool) -> Mode {
        Mode { play: self.analyst.play, outcomes, level: self.analyst.level }
    }

    /// The limit of a finite subtraction game.
    fn limit(&self) -> u64 {
        self.analyst.limit.unwrap_or(DEFAULT_LIMIT)
    }

    fn rows_within(
        &self,
        patience: Duration,
        members: &mut Members,
        control: &Control,
    ) -> Result<Measured> {
        let (began, analyst) = (Instant::now(), &Analyst { control, ..self.analyst });
        // First the lanes, on all small sets at once; then the rest, in order, while time lasts.
        let (mut results, unsettled) = match &members.games {
            MemberGames::Small(sets) => self.in_lanes(sets),
            _ => {
                let small = (0..members.len()).filter_map(|i| Some((i, members.small_set(i)?)));
                let (places, sets): (Vec<usize>, Vec<SmallSet>) = small.unzip();
                let (found, unsettled) = self.in_lanes(&sets);
                let mut results = vec![vec![NULL; members.len()]; found.len()];
                for (column, found) in results.iter_mut().zip(found) {
                    places.iter().zip(found).for_each(|(&place, cell)| column[place] = cell);
                }
                unsettled.into_iter().for_each(|index| results[STATUS][places[index]] = NULL);
                let unsettled =
                    (0..members.len()).filter(|&i| results[STATUS][i] == NULL).collect();
                (results, unsettled)
            }
        };
        let mut sums = Sums::default();
        for (turn, index) in unsettled.into_iter().enumerate() {
            // Reading the clock costs a thirtieth of a short game, so those read it less often.
            let is_slow = turn > 0 && (turn < 64 || turn % 16 == 0) && began.elapsed() > patience;
            if is_slow {
                members.truncate(index);
                results.iter_mut().for_each(|column| column.truncate(index));
                break;
            }
            let moves = members.moves(index);
            let row = match moves.and_then(|moves| self.guessed_row(&mut sums, moves)) {
                Some(row) => row,
                None => {
                    let (game, _room) =
                        (members.game(index), moves.and_then(WindowRoom::for_moves));
                    row(&game, self.of, analyst)
                        .map_err(|e| members.blame(index)(blamed(e, game.title())))?
                }
            };
            results.iter_mut().zip(row).for_each(|(column, cell)| column[index] = cell);
        }
        Ok(Measured::new(results))
    }

    /// The result columns, and the rows in them that are still to be filled.
    fn in_lanes(&self, sets: &[SmallSet]) -> (Vec<Vec<i64>>, Vec<usize>) {
        let (of, mut results) = (self.of, vec![Vec::new(); self.columns().len()]);
        // The lanes do not find the first heap of the largest value, which only mixed lists show.
        if self.statistics || sets.is_empty() {
            results.fill(vec![NULL; sets.len()]);
            return (results, (0..sets.len()).collect());
        }
        let (limit, mut unsettled) = (self.limit(), Vec::new());
        let mut settle = |outcomes: bool| {
            let settled = lanes::settle(sets, self.mode(outcomes));
            let fails = |&i: &usize| {
                let Settled { preperiod, period, .. } = settled[i];
                period == 0 || u64::from(preperiod + period) + u64::from(sets[i].largest()) > limit
            };
            unsettled.extend((0..sets.len()).filter(fails));
            settled
        };
        results[STATUS] = vec![PROVED; sets.len()];
        if of != Of::Outcome {
            let settled = settle(false);
            results[PREPERIOD] = column(&settled, |s| s.preperiod);
            results[PERIOD] = column(&settled, |s| s.period);
            results[SALTUS] = vec![0; sets.len()];
            results[MAX_GRUNDY] = column(&settled, |s| s.largest);
        }
        if of != Of::Grundy {
            let settled = settle(true);
            results[OUTCOME_PREPERIOD] = column(&settled, |s| s.preperiod);
            results[OUTCOME_PERIOD] = column(&settled, |s| s.period);
        }
        results.iter_mut().for_each(|column| column.resize(sets.len(), NULL));
        unsettled.sort_unstable();
        unsettled.dedup();
        (results, unsettled)
    }

    /// One game's results but its statistics, if `sums` proves them.
    fn guessed_row(&self, sums: &mut Sums, moves: &[u32]) -> Option<[i64; MOST_RESULTS]> {
        let of = Some(self.of).filter(|_| !self.statistics)?;
        let Guessed { values, outcomes, largest } =
            sums.settle(moves, self.mode(of == Of::Outcome), self.limit())?;
        let mut row = [NULL; MOST_RESULTS];
        row[STATUS] = PROVED;
        if of != Of::Outcome {
            (row[PREPERIOD], row[PERIOD]) = (values.0 as i64, values.1 as i64);
            (row[SALTUS], row[MAX_GRUNDY]) = (0, largest as i64);
        }
        if of != Of::Grundy {
            (row[OUTCOME_PREPERIOD], row[OUTCOME_PERIOD]) = (outcomes.0 as i64, outcomes.1 as i64);
        }
        Some(row)
    }
}

fn column(settled: &[Settled], cell: impl Fn(&Settled) -> u16) -> Vec<i64> {
    settled.iter().map(|settled| cell(settled).into()).collect()
}

/// One game's results.
fn row(game: &Game, of: Of, analyst: &Analyst) -> Result<[i64; MOST_RESULTS]> {
    let mut row = [NULL; MOST_RESULTS];
    let cell = |value: Option<u64>| value.map_or(NULL, |value| value as i64);
    let (analysis, outcomes) = match of {
        Of::Grundy => (Some(analyst.grundy(game, None)?), Verdict::Open),
        Of::Outcome => (None, analyst.outcomes(game, None, None)?),
        Of::Quotient => unreachable!("quotients are a measure of their own"),
        Of::Both => {
            analyst.both(game).map(|both @ Analysis { outcomes, .. }| (Some(both), outcomes))?
        }
    };
    let status = analysis.as_ref().map_or(outcomes, |analysis| analysis.verdict).status();
    row[STATUS] = status_cell(status);
    row[OUTCOME_PREPERIOD] = cell(outcomes.period().map(|p| p.preperiod));
    row[OUTCOME_PERIOD] = cell(outcomes.period().map(|p| p.period));
    if let Some(Analysis { verdict, statistics: figures, .. }) = analysis {
        row[PREPERIOD] = cell(verdict.period().map(|p| p.preperiod));
        row[PERIOD] = cell(verdict.period().map(|p| p.period));
        row[SALTUS] = cell(verdict.period().map(|p| p.saltus));
        row[MAX_GRUNDY] = cell(figures.max_grundy);
        let parity = figures.rare_parity.map(u64::from);
        let further = [
            figures.max_grundy_heap,
            figures.rare_mask,
            parity,
            figures.rare_heaps,
            figures.last_rare_heap,
        ];
        row[OUTCOME_PERIOD + 1..].copy_from_slice(&further.map(cell));
    }
    Ok(row)
}
