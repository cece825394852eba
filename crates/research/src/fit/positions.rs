//! A table of positions as `fit` reads it: its variables, its order, and the column `is_p`.

use std::collections::BTreeSet;

use grundy_core::family::is_column_name;
use grundy_core::table::{Batch, Cell, Column, Field, Frame, Generated, Kind, Sink, Source};
use grundy_core::text::grouped;
use grundy_core::{Control, Error, Result};
use grundy_tables::Reading;
use serde_json::Value;

use super::conjecture::MAX_VARIABLES;
use super::samples::MAX_POINTS;

pub(super) const IS_P: &str = "is_p";
/// Besides those of a sweep, the columns that hold results.
const RESULTS: [&str; 6] = ["outcome", "remoteness", "value", "index", "count", IS_P];
/// The most positions that are filled in around a list of P-positions.
const MAX_FILLED: usize = 300_000;

/// The columns of integers that hold no result: a family's variables, and a position's numbers.
pub(super) fn variables(fields: &[Field]) -> Vec<usize> {
    let is_variable = |&column: &usize| {
        let Field { name, kind } = &fields[column];
        let is_result = (is_column_name(name) && name != "heap") || RESULTS.contains(&&**name);
        *kind == Kind::Int && !is_result
    };
    (0..fields.len()).filter(is_variable).collect()
}

/// Refuses more variables than cases may have.
pub(super) fn admit(count: usize) -> Result<()> {
    let refusal = || format!("fit takes at most {MAX_VARIABLES} variables, not {count}");
    if count > MAX_VARIABLES { Err(Error::limit(refusal())) } else { Ok(()) }
}

/// The places of `h1`, `h2` and so on among some names.
pub(super) fn heaps(names: &[&str]) -> Vec<usize> {
    (1..).map_while(|i| names.iter().position(|name| *name == format!("h{i}"))).collect()
}

/// Which orders of the same heaps a table has.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum HeapOrders {
    Any,
    Rising,
    Falling,
    /// Only positions that are at most each of these rearrangements.
    Least(Vec<Vec<usize>>),
}

impl HeapOrders {
    /// The narrowest that has all of `positions`, of so many `heaps`.
    pub fn of(
        positions: impl Iterator<Item = Vec<i64>> + Clone,
        heaps: usize,
        request: &Value,
    ) -> Self {
        let up_to = request["up_to"].as_str().unwrap_or("");
        let turns = if up_to.contains("rotation") { heaps } else { 1 };
        let turned = (0..turns).map(|by| Vec::from_iter((0..heaps).map(|i| (i + by) % heaps)));
        let mirrored = turned.clone().map(|places| places.into_iter().rev().collect());
        let images = turned.skip(1).chain(mirrored.filter(|_| up_to.contains("reflection")));
        let is_free = request["maxes"].is_array() && request["sorted"] != true;
        let orders = match up_to {
            "" if is_free => vec![],
            "" => vec![Self::Rising, Self::Falling],
            _ if request["sorted"] == true => vec![Self::Rising],
            _ => vec![Self::Least(images.collect())],
        };
        let has_all = |order: &Self| heaps > 1 && positions.clone().all(|at| order.has(&at));
        orders.into_iter().find(has_all).unwrap_or(Self::Any)
    }

    fn has(&self, at: &[i64]) -> bool {
        match self {
            Self::Any => true,
            Self::Rising => at.is_sorted(),
            Self::Falling => at.iter().rev().is_sorted(),
            Self::Least(images) => images.iter().all(|to| at.iter().le(to.iter().map(|&i| &at[i]))),
        }
    }

    /// The condition that a position of so many `heaps` is in this order.
    pub fn condition(&self, heaps: usize) -> Option<String> {
        let joined = |places: &[usize], sign: &str| {
            places.iter().map(|place| format!("h{}", place + 1)).collect::<Vec<_>>().join(sign)
        };
        let own = Vec::from_iter(0..heaps);
        let at_most =
            |to: &Vec<usize>| format!("({}) <= ({})", joined(&own, ", "), joined(to, ", "));
        match self {
            Self::Any => None,
            Self::Rising => Some(joined(&own, " <= ")),
            Self::Falling => Some(joined(&own, " >= ")),
            Self::Least(images) => Some(Vec::from_iter(images.iter().map(at_most)).join(" and ")),
        }
    }
}

/// `table` with a column `is_p`, and the largest number up to which positions were filled in, if
/// that is short of the table's own.
pub(super) fn with_outcomes(
    table: Box<dyn Source>,
    control: &Control,
) -> Result<(Box<dyn Source>, Option<i64>)> {
    let request = table.metadata().map(|about| about.request.clone()).unwrap_or_default();
    if !table.has_header()
        && let Some(terms) = Reading::of(&*table).loose_terms()?
        && terms.may_be_p_positions(control)?
    {
        return filled(&terms.as_p_positions(), &request, control);
    }
    let place = |name| table.fields().iter().position(|field| field.name == name);
    let told = place("outcome").or(place("grundy"));
    match told {
        Some(told) if !lists_p_positions(&*table, told, &request, control)? => {
            Ok((Box::new(with_is_p(table, told)), None))
        }
        _ => filled(&*table, &request, control),
    }
}

/// Whether a table that has outcomes or values in the column `told` has only those of P-positions.
fn lists_p_positions(
    table: &dyn Source,
    told: usize,
    request: &Value,
    control: &Control,
) -> Result<bool> {
    if !request.is_null() {
        return Ok(request["p_positions"] == true);
    }
    let mut are_zeros = true;
    table.scan(&[told], &mut |batch| {
        are_zeros &= batch.columns[0].cells().all(|cell| cell == Cell::Int(0));
        control.check()
    })?;
    Ok(are_zeros)
}

/// A table whose column `told` has outcomes or values.
fn with_is_p(table: Box<dyn Source>, told: usize) -> Generated<'static> {
    let fields = [table.fields(), &[Field::int(IS_P)]].concat();
    let metadata = table.metadata().cloned();
    let scan = move |columns: &[usize], sink: &mut Sink<'_>| {
        let new = table.fields().len();
        let read = Vec::from_iter(columns.iter().map(|&at| if at == new { told } else { at }));
        table.scan(&read, &mut |mut batch| {
            for (column, _) in batch.columns.iter_mut().zip(columns).filter(|(_, at)| **at == new) {
                let is_p = column.cells().map(|cell| match cell {
                    Cell::Int(value) => Cell::Int((value == 0).into()),
                    Cell::Text("P" | "p") => Cell::Int(1),
                    Cell::Text("N" | "n" | "D" | "d") => Cell::Int(0),
                    _ => Cell::Null,
                });
                *column = Column::of(Kind::Int, is_p);
            }
            sink(batch)
        })
    };
    Generated { fields, metadata, scan: Box::new(scan) }
}

/// A list of P-positions, with the other positions within its bounds.
fn filled(
    table: &dyn Source,
    request: &Value,
    control: &Control,
) -> Result<(Box<dyn Source>, Option<i64>)> {
    let mut columns = variables(table.fields());
    let names = Vec::from_iter(columns.iter().map(|&column| &*table.fields()[column].name));
    let named =
        |own: &[&str]| own.iter().map(|own| names.iter().position(|name| name == own)).collect();
    let lists = [Some(heaps(&names)), named(&["x", "y"]), named(&["heap"])];
    let is_list =
        !table.fields().iter().any(|field| ["count", "status", "period"].contains(&&*field.name));
    let places = lists.into_iter().flatten().find(|places: &Vec<usize>| !places.is_empty());
    let places = places.unwrap_or_else(|| (0..names.len()).collect());
    if places.is_empty() || !is_list {
        return Err(Error::input(
            "is_p needs a table of positions, as table, grid and values write it",
        ));
    }
    admit(names.len())?;
    // A family's variables come first.
    let numbers = Vec::from_iter(places.iter().map(|&place| columns[place]));
    columns.retain(|column| !numbers.contains(column));
    let first = columns.len();
    columns.extend(numbers);
    let listed = listed(table, &columns, control)?;

    let positions = || listed.iter().map(|row| row[first..].to_vec());
    let are_heaps = !heaps(&names).is_empty();
    let order = HeapOrders::of(positions(), if are_heaps { places.len() } else { 0 }, request);
    let bounds = |place: usize| {
        let stated = |[each, all, own]: [&str; 3]| {
            [&request[each][place], &request[all], &request[own]]
                .into_iter()
                .find_map(Value::as_i64)
        };
        let seen = || listed.iter().map(move |row| row[first + place]);
        let least = stated(["mins", "min", "from"]).unwrap_or(seen().min().unwrap_or(0).min(0));
        (least, stated(["maxes", "max", "to"]).or(seen().max()).unwrap_or(-1))
    };
    let bounds: Vec<(i64, i64)> = (0..places.len()).map(bounds).collect();
    let members = BTreeSet::from_iter(listed.iter().map(|row| &row[..first]));
    let room = MAX_FILLED.min(MAX_POINTS - listed.len()) / members.len().max(1);
    let widest = bounds.iter().map(|(least, most)| most.saturating_sub(*least)).max().unwrap_or(0);
    let (mut side, mut all) = (widest.min(room as i64), Vec::new());
    while !fill(&mut Vec::new(), &bounds, side, &order, room, &mut all) {
        control.check()?;
        (side, all) = (side - 1 - side / 8, Vec::new());
    }

    let fields = columns.iter().map(|&column| table.fields()[column].clone());
    let fields: Vec<Field> = fields.chain([Field::int(IS_P)]).collect();
    let mut rows = Batch::new(&fields);
    let around = members.iter().flat_map(|member| all.iter().map(|at| [member, &at[..]].concat()));
    let others = around.filter(|row| order.has(&row[first..]) && !listed.contains(row));
    for (row, is_p) in listed.iter().map(|row| (row.clone(), 1)).chain(others.map(|row| (row, 0))) {
        let cells = rows.columns.iter_mut().zip(row.into_iter().chain([is_p]));
        cells.for_each(|(column, cell)| column.push(Cell::Int(cell)));
    }
    let cut = (side < widest).then(|| bounds[0].0.saturating_add(side));
    Ok((Box::new(Frame { fields, rows, metadata: table.metadata().cloned() }), cut))
}

fn listed(table: &dyn Source, columns: &[usize], control: &Control) -> Result<BTreeSet<Vec<i64>>> {
    let mut rows = BTreeSet::new();
    table.scan(columns, &mut |batch| {
        for row in 0..batch.rows() {
            let number = |cells: &Column| match cells.cell(row) {
                Cell::Int(number) => Ok(number),
                _ => Err(Error::input("a list of P-positions needs a number in every cell")),
            };
            rows.insert(batch.columns.iter().map(number).collect::<Result<_>>()?);
        }
        if rows.len() > MAX_POINTS {
            return Err(Error::limit(format!(
                "fit takes at most {} positions",
                grouped(MAX_POINTS)
            )));
        }
        control.check()
    })?;
    Ok(rows)
}

/// Lists the positions that start with `at`, with each number at most `side` above its least,
/// unless they pass the `room`.
fn fill(
    at: &mut Vec<i64>,
    bounds: &[(i64, i64)],
    side: i64,
    order: &HeapOrders,
    room: usize,
    all: &mut Vec<Vec<i64>>,
) -> bool {
    let Some(&(least, most)) = bounds.get(at.len()) else {
        all.push(at.clone());
        return all.len() <= room;
    };
    let most = most.min(least.saturating_add(side));
    let mut numbers = match (order, at.last()) {
        (HeapOrders::Rising, Some(&last)) => least.max(last)..=most,
        (HeapOrders::Falling, Some(&last)) => least..=most.min(last),
        _ => least..=most,
    };
    numbers.all(|number| {
        at.push(number);
        let fits = fill(at, bounds, side, order, room, all);
        at.pop();
        fits
    })
}
