//! The table behind a figure: one that is stored, or one that is computed for it.

use std::path::Path;

use grundy_core::argument;
use grundy_core::line::At;
use grundy_core::sequence::Play;
use grundy_core::table::{Source, find_field};
use grundy_plot::{Computed, PlotSettings, UsualHeaps};
use grundy_positions::catalogue::Resolver;
use grundy_sequencer::{Analyst, route};
use grundy_tables::Reading;
use grundy_tables::view::{self, View};
use serde_json::json;

use super::{FigureOptions, PlotRequest};
use crate::delivery::spooled;
use crate::heaps::values_source;
use crate::list::TYPED;
use crate::naming::naming;
use crate::notation::sequence_game;
use crate::spool::Spooled;
use crate::{
    Control, Error, FamilyOptions, GridRequest, Of, Output, PeriodRequest, QuotientRequest, Result,
    Status, SweepRequest, TableRequest, ValuesRequest, notation,
};

/// The most heaps of one game in a figure.
const MOST_HEAPS: u64 = 1_000_000_000;
/// What is drawn when the request does not say.
const USUAL_MOST_HEAPS: u64 = 100_000_000;
/// The longest period that is fetched from past the last heap, to find the exceptions of `wrap`.
const LONGEST_FETCHED: u64 = 1 << 20;
const STRIP_HEAPS: u64 = 40;
const LOOPY_HEAPS: u64 = 200;
const GRID_SIZE: u64 = 64;
const LARGEST_HEAP: u64 = 31;

/// Gives `draw` the table that `request` names: a stored one, or one of `tables`.
pub(super) fn with_table<T>(
    request: &PlotRequest,
    tables: &[Computed],
    settings: &PlotSettings,
    control: &Control,
    draw: impl FnOnce(&dyn Source) -> Result<T>,
) -> Result<T> {
    let is_stored = request.rows.is_some() || names_a_file(&request.source);
    // A family's condition thins it before it is computed, unless it reads a derived column.
    let is_derived = |text: &str| view::mentions_derived(text, &request.with);
    let of_rows = request.filter.as_deref().filter(|text| is_stored || is_derived(text));
    let filter = request.filter.clone().filter(|_| of_rows.is_none());
    let whole = PlotRequest { filter, with: Vec::new(), ..request.clone() };
    if !is_stored {
        let draw =
            |table: &dyn Source| draw(&View::new(table, &naming(table), &request.with, of_rows)?);
        return computed(&whole, tables, settings, control, draw);
    }
    whole.takes("a stored table", &["to", "from"])?;
    let opened;
    let table = match &request.rows {
        Some(rows) => rows.frame() as &dyn Source,
        None => {
            let FigureOptions { x, y, color, .. } = &request.options;
            let names_none = [x, y, color, &request.filter].iter().all(|name| name.is_none());
            let table = crate::open_table(Path::new(&request.source), control)?;
            opened =
                grundy_tables::unfolded(table, names_none && request.with.is_empty(), control)?;
            &*opened
        }
    };
    let view = View::new(table, &naming(table), &request.with, of_rows)?;
    let reading = reading(&view, request, control)?;
    let table = reading.as_ref().map_or(&view as &dyn Source, |reading| reading);
    if request.from.or(request.to).is_none() {
        return draw(table);
    }
    let heaps = match find_field(table.fields(), "heap") {
        // A sequence under other names has its index first.
        Err(_) if table.fields().len() == 2 && table.metadata().is_none() => 0,
        found => {
            found.map_err(|e| e.within(format!("{} and {}", argument("from"), argument("to"))))?
        }
    };
    draw(&Reading::unchanged(table).within(
        heaps,
        request.from.unwrap_or(0),
        request.to.unwrap_or(u64::MAX),
    ))
}

/// What a stored table's columns mean, unless the request chooses among them by their own names.
fn reading<'a>(
    table: &'a dyn Source,
    request: &PlotRequest,
    control: &Control,
) -> Result<Option<Reading<'a>>> {
    let FigureOptions { x, y, color, .. } = &request.options;
    if x.is_some() || y.is_some() || color.is_some() {
        return Ok(None);
    }
    let reading = Reading::of(table);
    Ok(Some(match reading.loose_terms()? {
        Some(terms) if request.p_positions && terms.may_be_p_positions(control)? => {
            terms.as_p_positions()
        }
        Some(terms) if request.p_positions => terms.named(["heap", "grundy"]),
        Some(terms) => terms.as_stated(),
        None => reading,
    }))
}

fn computed<T>(
    request: &PlotRequest,
    tables: &[Computed],
    settings: &PlotSettings,
    control: &Control,
    draw: impl FnOnce(&dyn Source) -> Result<T>,
) -> Result<T> {
    let is_game = || match request.at {
        Some(_) => TYPED.game(&request.source).is_ok(),
        None => sequence_game(&request.source, &None, None).is_ok(),
    };
    let one_game = || request.lets.is_empty() && is_game();
    let suits = |table: &&Computed| match table {
        Computed::Values { .. } => one_game(),
        Computed::FamilyValues => request.to.is_some(),
        Computed::Sweep | Computed::Quotient => true,
        Computed::Positions => {
            request.size.or(request.heaps).is_some()
                || request.max.is_some()
                || request.at.as_deref().is_some_and(|at| At::of_plane(at, &[]).is_ok())
                || (request.at.is_none() && !one_game() && has_positions(request))
        }
    };
    let spool = match tables.iter().find(suits).or(tables.last()) {
        Some(&Computed::Values { heaps, exceptions }) => {
            return values(request, (heaps, exceptions), settings, control, draw);
        }
        Some(Computed::FamilyValues) => {
            request.takes("strips", &["at", "to", "from", "let", "where", "limit", "misere"])?;
            let from = request.from.unwrap_or(0);
            let to = request.to.unwrap_or(from.saturating_add(STRIP_HEAPS));
            let strips = ValuesRequest { from, ..ValuesRequest::new(&request.source, to) };
            spooled(|out| crate::values(&strips.with_options(options(request)), out, control))
        }
        Some(Computed::Sweep) => {
            request.takes("a sweep", &["at", "let", "where", "limit", "misere"])?;
            let sweep = SweepRequest::new(&request.source).with_options(options(request));
            spooled(|out| crate::sweep(&sweep, out, control))
        }
        Some(Computed::Positions) => positions(request, control),
        Some(Computed::Quotient) => {
            request.takes("a quotient", &["to", "misere"])?;
            let quotient =
                QuotientRequest { to: request.to, ..QuotientRequest::new(&request.source) };
            spooled(|out| crate::quotient(&quotient, out, control))
        }
        None => Err(Error::input("this figure needs a stored table")),
    };
    draw(&*spool?.table)
}

/// Whether the request's games are not played heap by heap.
fn has_positions(request: &PlotRequest) -> bool {
    grundy_positions::is_position_game(&request.source)
        || first_game(request).is_ok_and(|game| !game.is_on_heaps())
}

fn first_game(request: &PlotRequest) -> Result<grundy_core::Game> {
    let family = notation::any_family(&request.source, &options(request), &Control::new())?;
    Ok(crate::job::first_game(&family, &Control::new())?.1)
}

/// Whether `source` is the path of a table. A game's name is the game, even beside a file of that name.
fn names_a_file(source: &str) -> bool {
    let path = Path::new(source);
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or("");
    let is_table =
        ["parquet", "pq", "csv", "tsv", "json", "jsonl", "ndjson", "txt", "md", "tex", "xlsx"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known));
    let is_game = || Resolver::STORED.family(source, &[], None).is_ok();
    is_table
        || source == "-"
        || ((path.is_absolute() || (path.exists() && !is_game())) && !notation::is_rule(source))
}

/// One game's values, with all that is known of its period.
fn values<T>(
    request: &PlotRequest,
    (usual_heaps, exceptions): (UsualHeaps, bool),
    settings: &PlotSettings,
    control: &Control,
    draw: impl FnOnce(&dyn Source) -> Result<T>,
) -> Result<T> {
    let game = sequence_game(&request.source, &None, request.at.as_deref())?;
    request.takes("one game's values", &["at", "to", "from", "limit", "misere"])?;
    let from = request.from.unwrap_or(0);
    if request.to.is_some_and(|to| to.saturating_sub(from) > MOST_HEAPS) {
        let error = Error::limit("a figure shows at most 10^9 heaps; reach a far one with ");
        return Err(error.adding(argument("from")));
    }
    if game.is_loopy() {
        let to = request.to.unwrap_or(from.saturating_add(LOOPY_HEAPS - 1));
        let values = ValuesRequest { from, ..ValuesRequest::new(&request.source, to) }
            .with_options(options(request));
        return draw(&*spooled(|output| crate::values(&values, output, control))?.table);
    }
    // A proof needs more heaps than show the period, but a search far past them is wasted.
    let reach = request.to.map_or(USUAL_MOST_HEAPS, |to| match game.is_on_graphs() {
        true => to.saturating_add(1),
        false => to.saturating_mul(10).max(10_000),
    });
    let play = Play::new(request.misere);
    let limit = Analyst::new(play, request.limit, control)?.limit_for(&game);
    let search = PeriodRequest {
        at: request.at.clone(),
        of: request.p_positions.then_some(Of::Outcome),
        limit: request.limit.or(Some(reach.min(limit))),
        misere: request.misere,
        ..PeriodRequest::new(game.to_string())
    };
    let found = match crate::period(&search, Output::new(), control) {
        // The values may still be within reach.
        Err(error) if error.kind() == crate::ErrorKind::Limit => None,
        // A line need have no position before the first that is drawn.
        Err(error) if error.kind() == crate::ErrorKind::Input && game.line().is_some() => None,
        found => Some(found?.summary),
    };
    // Misère play of a game that splits is a search, which only reaches small heaps. So may a line.
    let [usual, played] = [Play::Normal, play].map(|play| route(&game, play, u64::MAX));
    let most = if played.is_search || played.is_line { limit } else { u64::MAX };
    let shown = |heaps: Option<u64>| Some(heaps?.min(USUAL_MOST_HEAPS));
    let period = found.as_ref().and_then(|found| shown(found.preperiod).zip(shown(found.period)));
    let heaps =
        usual_heaps(period, usual.default_limit(), settings).min(most).min(USUAL_MOST_HEAPS);
    let to = request.to.unwrap_or(from.saturating_add(heaps - 1));
    let mut table = values_source(&game, play, from..=to, request.limit, control)?;
    // A proof stands; else the search that saw more heaps has the last word.
    let (own, searched) = (&mut table.metadata.get_or_insert_default().summary, json!(found));
    let proved = found.as_ref().is_some_and(|found| found.status == Status::Proved);
    if proved || found.is_some_and(|found| found.heaps > to) {
        let period = ["status", "of", "preperiod", "period", "saltus"];
        let period = period.into_iter().filter(|_| proved || own["status"] != "proved");
        for key in period.chain(["rare_mask", "rare_parity"]).collect::<Vec<_>>() {
            own[key] = searched[key].clone();
        }
    }
    if let (true, Some(start), Some(period @ 1..=LONGEST_FETCHED)) =
        (exceptions, own["preperiod"].as_u64(), own["period"].as_u64())
        && (from + 1..=USUAL_MOST_HEAPS).contains(&start)
        && to < start + period - 1
    {
        let analyst = Analyst::new(play, None, control)?;
        let sequence = analyst.values(&game, start, start + period - 1)?;
        own["first_period"] = sequence.cells(start..start + period)?.into();
    }
    draw(&table)
}

fn options(request: &PlotRequest) -> FamilyOptions {
    let PlotRequest { at, lets, filter, limit, bound, misere, .. } = request.clone();
    FamilyOptions { at, lets, filter, limit, bound, misere, ..FamilyOptions::default() }
}

/// A grid of values, or with `heaps` or `max` a table of P-positions.
fn positions(request: &PlotRequest, control: &Control) -> Result<Spooled> {
    let (game, options) = (&request.source, options(request));
    if request.heaps.or(request.max).is_none() {
        request.takes("a grid", &["size", "at", "let", "where", "misere"])?;
        let grid = GridRequest::new(game, request.size.unwrap_or(GRID_SIZE)).with_options(options);
        return spooled(|output| crate::grid(&grid, output, control));
    }
    request.takes("a table of P-positions", &["heaps", "max", "let", "where", "misere"])?;
    let fixed = first_game(request)?.shape().coordinates.map(|count| count as u64);
    let (heaps, max) = (request.heaps.or(fixed).unwrap_or(2), request.max.unwrap_or(LARGEST_HEAP));
    let table = TableRequest::new(game, heaps, max.into()).with_options(options);
    spooled(|output| crate::table(&table, output, control))
}
