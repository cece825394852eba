//! What a table is about, from its columns and from its metadata if it still has any.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use grundy_core::family::is_column_name;
use grundy_core::game::{enough, stopped};
use grundy_core::mask::Mask;
use grundy_core::period::Period;
use grundy_core::table::{
    Batch, Cell, Field, Kind, Source, find_field, names_of, own_name, stored_name,
};
use grundy_core::unproved::{Unproved, status_column};
use grundy_core::{Control, Error, Result, argument, setting};
use serde_json::Value;

use crate::claim::StatedPeriod;
use crate::rows::PackedRows;
use crate::series::Series;
use crate::{FigureTheory, PlotSettings, notation, words};

/// The columns in which `values` gives a heap's number.
pub const NUMBERS: &[&str] = &["grundy", "remoteness"];
/// How many heaps are searched for a pattern when a table does not state its period.
const SEARCHED: usize = 1 << 17;
/// How many settings of a sweep's first variables are remembered, to see if they fix the next.
const REMEMBERED: usize = 1 << 16;

/// A source, and the job that reads it.
#[derive(Clone, Copy)]
pub struct FigureTable<'a> {
    pub source: &'a dyn Source,
    /// The columns that a rule calls otherwise, each with its own name.
    pub renamed: &'a [(String, String)],
    pub theory: &'a dyn FigureTheory,
    pub control: &'a Control,
}

impl<'a> FigureTable<'a> {
    /// A figure that does not read the status cannot mark it, and so takes only proved rows.
    pub fn read<const N: usize>(&self, columns: [Option<usize>; N]) -> Result<PackedRows<'a, N>> {
        if !columns.contains(&status_column(self.source.fields())) {
            let unproved = Unproved::in_table(self.source, self.control)?;
            if unproved.rows() > 0 {
                return Err(Error::input(format!(
                    "this figure cannot mark the rows that are not proved ({unproved}); draw a \
                     scatter, or leave them out with {}",
                    setting("where", "status==proved")
                )));
            }
        }
        let mut rows = PackedRows::read(self.source, columns, self.control)?;
        for series in &mut rows.series {
            series.heading = words::heading(own_name(self.renamed, &series.name));
        }
        Ok(rows)
    }

    /// The heaps and values of a table that must hold one game.
    pub fn one_sequence(&self, settings: &PlotSettings) -> Result<PackedRows<'a, 2>> {
        let heap = self.column(&settings.given.x, &["heap", "h1"], "x")?;
        let value = self.column(&settings.given.y, NUMBERS, "y")?;
        let rows = self.read([Some(heap), Some(value)])?;
        rows.series.iter().try_for_each(Series::need_some_numbers)?;
        let heaps = &rows.series[0];
        heaps.need_whole()?;
        self.need_one_game(heaps)?;
        if heaps.present as f64 > heaps.hi - heaps.lo + 1.0 {
            let name = &heaps.name;
            return Err(Error::input(format!(
                "this figure needs each '{name}' once, and some repeat"
            )));
        }
        Ok(rows)
    }

    /// Fails if the table has the heaps of several games, which would be drawn as one.
    pub fn need_one_game(&self, heaps: &Series) -> Result<()> {
        let games = self.find("game").filter(|_| heaps.name == "heap");
        let games = games.map(|game| self.read([Some(game)])).transpose()?;
        if games.is_some_and(|games| games.series[0].hi > 0.0) {
            return Err(Error::input(
                "this figure shows one game, and the table holds several; keep the rows of one, or \
                 draw them all as strips",
            ));
        }
        Ok(())
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        find_field(self.source.fields(), name).ok()
    }

    pub fn name(&self, column: usize) -> &'a str {
        &self.source.fields()[column].name
    }

    /// The column that the user has `chosen` with the argument `by`, or else the first of `usual`.
    pub fn column(&self, chosen: &Option<String>, usual: &[&str], by: &str) -> Result<usize> {
        let column = self.chosen(chosen)?.or_else(|| usual.iter().find_map(|name| self.find(name)));
        // A sequence under other names is read as heaps and their values are.
        let place =
            usual.iter().find_map(|name| ["heap", "grundy"].iter().position(|own| own == name));
        column.or(place.filter(|_| self.is_other_sequence())).ok_or_else(|| {
            let lacks = usual.first().map_or("to suit".into(), |name| format!("'{name}'"));
            let (all, by) = (self.listing(), argument(by));
            Error::input(format!("there is no column {lacks} ({all}); choose one with {by}"))
        })
    }

    /// The column `outcome` of a loopy game, if the author has chosen none and a row has no finite
    /// value to show.
    pub fn loopy_outcomes(&self, chosen: &Option<String>) -> Result<Option<usize>> {
        let [Some(outcome), Some(_), Some(grundy)] =
            ["outcome", "value", "grundy"].map(|name| self.find(name))
        else {
            return Ok(None);
        };
        let rows = self.read([Some(grundy)])?;
        Ok((chosen.is_none() && rows.series[0].present < rows.count).then_some(outcome))
    }

    /// Whether the table is just an index and terms, under names that are not Grundy's.
    pub fn is_other_sequence(&self) -> bool {
        let is_other = |field: &Field| {
            let is_ours = is_column_name(&field.name) || field.name == "h1";
            field.kind != Kind::Text && (!is_ours || field.name == "heap")
        };
        matches!(self.source.fields(), [index, terms] if is_other(index) && is_other(terms))
    }

    /// Such as "the columns are heap, grundy".
    pub fn listing(&self) -> String {
        format!("the columns are {}", names_of(self.source.fields()))
    }

    /// The column that the user has chosen, if any.
    pub fn chosen(&self, chosen: &Option<String>) -> Result<Option<usize>> {
        let stored = chosen.as_ref().map(|name| stored_name(self.renamed, name));
        stored.map(|name| find_field(self.source.fields(), name)).transpose()
    }

    pub fn part(&self, section: &str, key: &str) -> Option<&'a Value> {
        let metadata = self.source.metadata()?;
        let section = if section == "request" { &metadata.request } else { &metadata.summary };
        section.get(key).filter(|value| !value.is_null())
    }

    pub fn asked(&self, flag: &str) -> bool {
        self.part("request", flag).is_some_and(|value| *value != false)
    }

    /// Text that the request had for `flag`.
    pub fn requested(&self, flag: &str) -> Option<&'a str> {
        self.part("request", flag)?.as_str()
    }

    /// Whether a sweep kept only its records or its counterexamples.
    pub fn is_selection(&self) -> bool {
        self.asked("top") || self.asked("check")
    }

    /// Whether a search for the one game's period found none.
    pub fn is_open(&self) -> bool {
        self.part("summary", "status").is_some_and(|status| status == "open")
    }

    fn is_of_outcomes(&self) -> bool {
        ["request", "summary"]
            .iter()
            .any(|part| self.part(part, "of").is_some_and(|of| of == "outcome"))
    }

    /// The game or family, as a title.
    pub fn title(&self) -> String {
        let places = [("request", "family"), ("summary", "game"), ("request", "game")];
        let name = places.into_iter().find_map(|(section, key)| self.part(section, key)?.as_str());
        let Some(name) = name else { return String::new() };
        let given = self.source.metadata().and_then(|metadata| metadata.given_name.as_deref());
        let mut name = given.map_or_else(|| notation::game_title(name), words::given_name);
        if let Some(at) = self.part("request", "at").and_then(Value::as_str) {
            name += &format!(" at {}", words::shortened(&notation::formula(at, true), 40));
        }
        if self.asked("misere") { format!("{name}, misère") } else { name }
    }

    /// The period of the one game that the table holds.
    pub fn stated_period(&self) -> Option<StatedPeriod> {
        let number = |key| self.part("summary", key)?.as_u64();
        let proved = match self.part("summary", "status")?.as_str()? {
            "proved" => true,
            "conjectured" => false,
            _ => return None,
        };
        let period = Period {
            preperiod: number("preperiod")?,
            period: number("period").filter(|&period| period > 0)?,
            saltus: number("saltus").unwrap_or(0),
        };
        Some(StatedPeriod {
            period,
            proved,
            of_outcomes: self.is_of_outcomes(),
            over_outcomes: false,
        })
    }

    /// The same, if `x` and `y` are its heaps and values.
    pub fn claim(&self, x: &Series, y: &Series) -> Option<StatedPeriod> {
        self.stated_period().filter(|_| are_heaps_and_values(x, y))
    }

    /// The period to state in a figure of the values or, if `outcomes`, of the outcomes alone.
    pub fn claim_for(&self, x: &Series, y: &Series, outcomes: bool) -> Option<StatedPeriod> {
        let claim = self.claim(x, y).filter(|claim| outcomes || !claim.of_outcomes)?;
        Some(StatedPeriod { over_outcomes: outcomes, ..claim })
    }

    /// The pattern in the last of `rows`, which start with heaps and values. It is no [`StatedPeriod`].
    pub fn apparent_period<const N: usize>(&self, rows: &PackedRows<N>) -> Result<Option<Period>> {
        let [heaps, values] = [&rows.series[0], &rows.series[1]];
        if heaps.need_whole().is_err() || !values.whole || heaps.exact(heaps.lo) < 0 {
            return Ok(None);
        }
        let last = rows.last_values(SEARCHED)?;
        let first = heaps.exact(heaps.hi) as u64 + 1 - last.len() as u64;
        let found = self.theory.apparent_period(&last);
        Ok(found.map(|period| Period { preperiod: first + period.preperiod, ..period }))
    }

    /// Whether `rows`, which start with heaps and values, list only the heaps of value 0.
    pub fn lists_p_positions<const N: usize>(&self, rows: &PackedRows<N>) -> bool {
        let [heaps, values] = [&rows.series[0], &rows.series[1]];
        let zeros = values.name == "grundy" && values.lo == 0.0 && values.hi == 0.0;
        zeros && (self.asked("p_positions") || (rows.count as f64) < heaps.hi - heaps.lo + 1.0)
    }

    /// The values of the first period, if the metadata has them because the rows end too soon.
    pub fn first_period(&self) -> impl Iterator<Item = f64> {
        let values = self.part("summary", "first_period").and_then(Value::as_array);
        values.into_iter().flatten().map_while(Value::as_f64)
    }

    /// Which of the values `y` are rare. With a parity in the mask, that takes the heaps `x`.
    pub fn mask(&self, x: Option<&Series>, y: &Series) -> Option<Mask> {
        let bits = self.part("summary", "rare_mask")?.as_u64()? as usize;
        let by_heap = self.part("summary", "rare_parity").is_some_and(|p| *p == true || *p == 1);
        let game = self.part("summary", "game")?.as_str()?;
        let parity = if by_heap { Some(self.theory.split_parity(game)?) } else { None };
        let known =
            x.map_or(!by_heap && y.name == "grundy" && y.whole, |x| are_heaps_and_values(x, y));
        known.then_some(Mask { bits, parity })
    }

    /// How many unproved games a sweep had besides the `shown` ones, if it kept only some rows.
    pub fn unproved_elsewhere(&self, shown: u64) -> u64 {
        let count = |key| self.part("summary", key).and_then(Value::as_u64).unwrap_or(0);
        count("open").saturating_add(count("conjectured")).saturating_sub(shown)
    }

    /// The names of a sweep's variables, in order.
    pub fn variables(&self) -> Vec<&'a str> {
        let is_variable = |field: &&Field| {
            let name = field.name.to_lowercase();
            let is_result = is_column_name(&name) && name != "size" && name != "largest";
            let is_result = is_result || (name == "count" && self.find("status").is_none());
            let is_index = name.is_empty() || name == "index" || name.starts_with("unnamed");
            field.kind != Kind::Text && !is_result && !is_index
        };
        let names = |fields: &'a [Field]| -> Vec<&'a str> {
            fields.iter().filter(is_variable).map(|field| field.name.as_str()).collect()
        };
        // A user's own columns follow the status, unless all have been put in another order.
        let fields = self.source.fields();
        match (self.find("game"), self.find("status")) {
            (Some(game), Some(status)) if game < status => names(&fields[..status]),
            _ => names(fields),
        }
    }

    /// A sweep's one variable, if that is a set.
    pub fn set_variable(&self) -> Option<&'a str> {
        match self.source.fields().get(self.find("game")? + 1..self.find("status")?)? {
            [set] if set.kind == Kind::Text && set.name != "at" => Some(&set.name),
            _ => None,
        }
    }

    /// Those variables without the helpers: variables that the earlier ones fix, as `a` and `b` fix
    /// `c=a+b`. They are told by the rows, since a table may have lost its request.
    pub fn free_variables(&self) -> Vec<&'a str> {
        let all = self.variables();
        let columns: Vec<usize> = all.iter().filter_map(|name| self.find(name)).collect();
        if all.len() < 2 || all.contains(&"largest") || self.is_selection() {
            return all;
        }
        let mut is_free = vec![false; all.len()];
        let mut seen = vec![HashMap::new(); all.len()];
        let scanned = self.scan_until(&columns, |batch| {
            (0..batch.rows()).any(|row| {
                let mut earlier = DefaultHasher::new();
                for ((column, seen), is_free) in
                    batch.columns.iter().zip(&mut seen).zip(&mut is_free)
                {
                    let value = match column.cell(row) {
                        Cell::Int(number) => Some(number as u64),
                        Cell::Float(number) => Some(number.to_bits()),
                        _ => None,
                    };
                    if seen.len() == REMEMBERED {
                        seen.clear();
                    }
                    *is_free = *is_free || *seen.entry(earlier.finish()).or_insert(value) != value;
                    value.hash(&mut earlier);
                }
                !is_free.contains(&false)
            })
        });
        // What stopped this scan will stop the figure's own.
        if scanned.is_err() || !is_free.contains(&true) {
            return all;
        }
        all.into_iter().zip(is_free).filter_map(|(name, free)| free.then_some(name)).collect()
    }

    /// The column of periods that a sweep has filled.
    pub fn period_column(&self, chosen: &Option<String>, by: &str) -> Result<usize> {
        if let (None, Some(ranked)) = (chosen, self.requested("by").and_then(|by| self.find(by))) {
            return Ok(ranked);
        }
        let mut usual = ["period", "outcome_period", "grundy", "count"];
        if let (None, Some(values), Some(outcomes)) =
            (chosen, self.find(usual[0]), self.find(usual[1]))
        {
            let mut of_outcomes = self.is_of_outcomes();
            if self.source.metadata().is_none() {
                // The first row with either period tells.
                self.scan_until(&[values, outcomes], |batch| {
                    let filled = |i: usize, row| batch.columns[i].cell(row) != Cell::Null;
                    let row = (0..batch.rows()).find(|&row| filled(0, row) || filled(1, row));
                    of_outcomes = row.is_some_and(|row| !filled(0, row));
                    row.is_some()
                })?;
            }
            usual.swap(0, of_outcomes.into());
        }
        self.column(chosen, &usual, by)
    }

    /// The columns `h1`, `h2`, … of a table of positions.
    pub fn heaps(&self) -> Vec<usize> {
        (1..).map_while(|i| self.find(&format!("h{i}"))).collect()
    }

    /// The game in row `row`, if the table names games.
    pub fn game_in(&self, row: u64) -> Result<Option<String>> {
        let Some(column) = self.find("game") else { return Ok(None) };
        let (mut game, mut place) = (None, row as usize);
        self.scan_until(&[column], |batch| {
            if place >= batch.rows() {
                place -= batch.rows();
                return false;
            }
            if let Cell::Text(text) = batch.columns[0].cell(place) {
                game = Some(words::shortened(&notation::game(text), 60));
            }
            true
        })?;
        Ok(game)
    }

    pub fn is_empty(&self) -> Result<bool> {
        let mut empty = true;
        self.scan_until(&[self.source.fields().len() - 1], |batch| {
            empty = batch.rows() == 0;
            !empty
        })?;
        Ok(empty)
    }

    /// Reads batches until `found` says so.
    fn scan_until(
        &self,
        columns: &[usize],
        mut found: impl FnMut(&Batch) -> bool + Send,
    ) -> Result<()> {
        let scan = self.source.scan(columns, &mut |batch| {
            self.control.check()?;
            if found(&batch) { enough() } else { Ok(()) }
        });
        stopped(scan).map(drop)
    }
}

fn are_heaps_and_values(x: &Series, y: &Series) -> bool {
    x.name == "heap" && y.name == "grundy" && x.whole && y.whole
}
