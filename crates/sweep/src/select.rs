//! `--top` and `--check`: which rows a sweep gives.

use grundy_core::expr::Expr;
use grundy_core::family::{Members, key};
use grundy_core::text::shortened;
use grundy_core::{Error, Result};

use crate::layout::{Layout, NULL, PROVED};
use crate::tally::{MAX_RECORDS, Ranked, Tally, UNPROVED_KEPT, too_many_records};

/// `--top K --by COLUMN --per COLUMN`.
#[derive(Clone, Copy, Debug)]
pub struct Top {
    pub keep: usize,
    pub by: usize,
    pub per: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub top: Option<Top>,
    pub check: Option<Expr>,
}

impl Selection {
    pub fn new(
        layout: &Layout,
        top: Option<u64>,
        by: Option<&str>,
        per: Option<&str>,
        check: Option<&str>,
    ) -> Result<Self> {
        let number = |name: &str| match layout.column(name)? {
            column if column == layout.status() => Err(Error::input("the status is not a number")),
            column => Ok(column),
        };
        let top = match top {
            None if by.or(per).is_some() => return Err(Error::input("--by and --per need --top")),
            None => None,
            Some(0) => return Err(Error::input("--top must be at least 1")),
            Some(keep) if keep > MAX_RECORDS => return Err(too_many_records()),
            Some(keep) => Some(Top {
                keep: keep as usize,
                by: by.map_or(Ok(layout.period()), number).map_err(|e| e.within("--by"))?,
                per: per
                    .map(|name| layout.column(name))
                    .transpose()
                    .map_err(|e| e.within("--per"))?,
            }),
        };
        let names: Vec<&str> = layout.names.iter().map(String::as_str).collect();
        let check = check.map(|text| {
            let check = Expr::condition(text, &names)?;
            check.variables().try_for_each(|column| number(names[column]).map(drop))?;
            Ok(check)
        });
        Ok(Self { top, check: check.transpose().map_err(|e: Error| e.within("--check"))? })
    }

    /// The same text for two selections only if they choose alike.
    pub fn fingerprint(&self) -> String {
        let top = |Top { keep, by, per }| format!("({keep}, {by}, {})", key::optional(per));
        let top = key::optional(self.top.map(top));
        format!("top {top} check {}", key::condition(self.check.as_ref()))
    }

    /// The tally of some rows, and those of them that go straight to the table (`None` for all).
    pub fn apply(
        &self,
        layout: &Layout,
        members: &Members,
        columns: &[Vec<i64>],
    ) -> Result<(Tally, Option<Vec<usize>>)> {
        let (statuses, periods) = (&columns[layout.status()], &columns[layout.period()]);
        let ranked = |score: i64, row: usize| Ranked::new(score, members.slots[row], columns, row);
        let rows = 0..members.len();

        let mut tally = Tally::default();
        let mut unproved = Vec::new();
        if statuses.iter().fold(0, |any, status| any | status) != PROVED {
            unproved.extend(rows.clone().filter(|&row| statuses[row] != PROVED));
        }
        tally.statuses[PROVED as usize] = (rows.len() - unproved.len()) as u64;
        unproved.iter().for_each(|&row| tally.statuses[statuses[row] as usize] += 1);
        let mut longest = (NULL, 0);
        for (row, &period) in periods.iter().enumerate() {
            if period > longest.0 && statuses[row] == PROVED {
                longest = (period, row);
            }
        }
        tally.longest = (longest.0 != NULL).then(|| ranked(longest.0, longest.1));

        let mut refuting = None;
        if let Some(check) = &self.check {
            let (counterexamples, undecided) = sift(check, members, columns, statuses)?;
            tally.counterexamples = counterexamples.len() as u64;
            tally.undecided = undecided.len() as u64;
            (refuting, unproved) = (Some(counterexamples), undecided);
        }
        tally.unproved.extend(unproved.iter().take(UNPROVED_KEPT).map(|&row| ranked(0, row)));

        let Some(Top { keep, by, per }) = self.top else {
            if let Some(chosen) = &mut refuting {
                chosen.extend(unproved);
                chosen.sort_unstable();
            }
            return Ok((tally, refuting));
        };
        let (scores, needs_proof) = (&columns[by], layout.needs_proof(by));
        let groups = per.map(|per| &columns[per]);
        // Nearly every row is turned away by the bar of the last row's group.
        let mut bar = (0, NULL);
        let mut offer = |row: usize| {
            let (score, group) = (scores[row], groups.map_or(0, |groups| groups[row]));
            let falls_short = group == bar.0 && score <= bar.1;
            if !falls_short && score != NULL && (statuses[row] == PROVED || !needs_proof) {
                let worst = tally.records.offer(keep, group, score, || ranked(score, row));
                bar = (group, worst.unwrap_or(NULL));
            }
        };
        match refuting {
            Some(chosen) => chosen.into_iter().for_each(&mut offer),
            None => rows.for_each(&mut offer),
        }
        Ok((tally, Some(Vec::new())))
    }
}

/// The rows that refute `check`, and those that leave it undecided.
fn sift(
    check: &Expr,
    members: &Members,
    columns: &[Vec<i64>],
    statuses: &[i64],
) -> Result<(Vec<usize>, Vec<usize>)> {
    let used: Vec<usize> = check.variables().collect();
    let (mut cells, mut stack) = (vec![0; columns.len()], Vec::new());
    let (mut counterexamples, mut undecided) = (Vec::new(), Vec::new());
    for (row, &status) in statuses.iter().enumerate() {
        used.iter().for_each(|&column| cells[column] = columns[column][row]);
        if status != PROVED || used.iter().any(|&column| cells[column] == NULL) {
            undecided.push(row);
            continue;
        }
        let holds = check.eval(&cells, &mut stack).map_err(|error| {
            error.within(format!("--check: for {}", shortened(&members.game(row).to_string(), 60)))
        })?;
        if holds == 0 {
            counterexamples.push(row);
        }
    }
    Ok((counterexamples, undecided))
}
