//! The records of a whole family, from those of its shards.

use grundy_core::expr::set_code;
use grundy_core::table::{Batch, Cell, Column, Field, Frame, Kind, Metadata, Source, Texts};
use grundy_core::{Control, Error, Result};
use serde::Deserialize;

use crate::rows::{NULL, STATUSES, Unnamed};
use crate::tally::Tally;
use crate::{Choice, Layout, Of, Selection};

/// The rows that one run would have given, if `table` is the shards of a sweep for records.
/// `shards` has the metadata of each.
///
/// A record of the family is a record of its shard, and equal ones stand in the family's order. So
/// the selection that ran on the games runs once more, on the rows, with row numbers for slots.
pub fn merged_records(
    table: &dyn Source,
    shards: &[Metadata],
    control: &Control,
) -> Result<Option<Frame>> {
    let Some(metadata) = table.metadata() else { return Ok(None) };
    let Ok(choice @ Choice { top: Some(_), .. }) = Choice::deserialize(&metadata.request) else {
        return Ok(None);
    };
    let fields = table.fields();
    let layout = stored_layout(fields, metadata);
    let layout = layout.ok_or_else(|| Error::input("the shards lack the columns of a sweep"))?;
    let mut selection = Selection::new(&layout, &choice)?;
    selection.ranks_unproved = shards.iter().any(|shard| ranked_unproved(shard, &choice));

    let (mut tally, mut games) = (Tally::default(), Texts::default());
    table.scan(&Vec::from_iter(0..fields.len()), &mut |batch: Batch| {
        control.check()?;
        let first = games.ends.len();
        for row in 0..batch.rows() {
            games.push(if let Cell::Text(game) = batch.columns[0].cell(row) { game } else { "" });
        }
        let slots = (first as u64..games.ends.len() as u64).collect();
        let columns = batch.columns[1..].iter().map(cells).collect::<Result<_>>()?;
        let name = |slot| games.at(slot as usize).to_owned();
        let (later, _) = selection.apply(&layout, &Unnamed::new(slots, columns), &name)?;
        tally.add(later, selection.keep())
    })?;

    let (Unnamed { slots, columns, texts }, mut chosen) =
        (tally.into_rows(&layout), Texts::default());
    slots.iter().for_each(|&slot| chosen.push(games.at(slot as usize)));
    let metadata = Some(metadata.clone().with_rows(slots.len() as u64));
    let rows = layout.batch(chosen, columns, &texts);
    Ok(Some(Frame { fields: fields.to_vec(), rows, metadata }))
}

/// The layout of a stored sweep, if it still has its columns.
fn stored_layout(fields: &[Field], metadata: &Metadata) -> Option<Layout> {
    let (subject, main) = match metadata.request["graphs"].is_null() {
        true => ("game", Of::deserialize(&metadata.request["of"]).ok()?.main_column()),
        false => ("graph", "grundy"),
    };
    let is_set = |field: &Field| field.kind == Kind::Text && field.name != "status";
    let name = |field: &Field| format!("{}{}", if is_set(field) { "*" } else { "" }, field.name);
    let names = fields.iter().skip(1).map(name).collect();
    let mut layout = Layout::named(names, main)?;
    layout.subject = subject;
    Some(layout).filter(|layout| layout.fields() == fields)
}

/// As [`Selection::sequence`], if `table` is a stored sweep.
pub fn stored_sequence(table: &dyn Source) -> Option<(Option<usize>, usize)> {
    let metadata = table.metadata().filter(|about| about.request["command"] == "sweep")?;
    let layout = stored_layout(table.fields(), metadata)?;
    let selection = Selection::new(&layout, &Choice::deserialize(&metadata.request).ok()?).ok()?;
    // The variables stand before the status.
    Some(selection.sequence(&layout, layout.status?))
}

/// Whether unproved games may have taken the places of a shard's records. The first release, whose
/// shards do not mark their family, ranked them by any column but those of a period.
fn ranked_unproved(shard: &Metadata, choice: &Choice) -> bool {
    let by = choice.by.as_deref().unwrap_or("period").trim().to_lowercase();
    let is_period = by.ends_with("period") || by == "saltus";
    shard.family.is_none() && shard.summary["proved"] != shard.summary["games"] && !is_period
}

/// A stored column as a sweep holds it.
fn cells(column: &Column) -> Result<Vec<i64>> {
    let cell = |row| match column.cell(row) {
        Cell::Int(cell) => Ok(cell),
        Cell::Text(set) if let Some(code) = set_code::read(set) => Ok(code),
        Cell::Text(word) => match STATUSES.iter().position(|status| status.name() == word) {
            Some(status) => Ok(status as i64),
            None => Err(Error::input(format!("a shard has the unknown status '{word:.20}'"))),
        },
        _ => Ok(NULL),
    };
    (0..column.len()).map(cell).collect()
}
