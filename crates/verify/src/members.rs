//! A table that has no column of games, with the games that a template or a name gives its rows.

use std::sync::Arc;

use grundy_core::expr::bare;
use grundy_core::family::Function;
use grundy_core::table::{Batch, Cell, Column, Field, Generated, Kind, Sink, Source, find_field};
use grundy_tables::{ACROSS, CELLS};

use crate::request::Readers;
use crate::row::{TableRow, is_checked, variable, words};

/// The table's columns and then `game`, and whether the cells of a matrix or a b-file were taken for
/// periods, though it does not say. `None` unless `text` is a template whose variables are columns,
/// or one game beside its period.
pub fn with_games<'a>(
    table: &'a dyn Source,
    has_header: bool,
    text: &str,
    read: &Readers,
) -> Option<(Generated<'a>, bool)> {
    let mut fields = table.fields().to_vec();
    let find = |name| find_field(table.fields(), name).ok();
    if find("game").is_some() {
        return None;
    }
    let words = words(text);
    let is_variable =
        |&at: &usize| !is_checked(&fields[at].name) && words.contains(&&*fields[at].name);
    let names = Vec::from_iter((0..fields.len()).filter(is_variable).map(|at| variable(table, at)));
    let mut variables: Vec<&str> = names.iter().map(String::as_str).collect();
    let game: Function = match (read.game)(text) {
        Ok(game) => {
            find("period").or(find("outcome_period"))?;
            variables.clear();
            Arc::new(move |_| Ok(game.clone()))
        }
        Err(_)
            if !variables.is_empty()
                && let Ok(game) = (read.template)(text, &variables) =>
        {
            // The heads of such a matrix can only be heaps.
            if let Some((heads, cells)) = find(ACROSS).zip(find(CELLS)) {
                (fields[heads].name, fields[cells].name) = ("heap".into(), "grundy".into());
            }
            game
        }
        // They, or a b-file's indices, are the variable that no column has.
        Err(_) => {
            let heads = if has_header { find(ACROSS)? } else { 0 };
            if !has_header {
                fields[1].name = CELLS.into();
            }
            let with = |&word| {
                Some((word, (read.template)(text, &[&variables[..], &[word]].concat()).ok()?))
            };
            let (word, game) = words.iter().find_map(with)?;
            fields[heads].name = word.into();
            variables.push(word);
            game
        }
    };
    let cells = find_field(&fields, CELLS).ok().filter(|_| find_field(&fields, "heap").is_err());
    cells.iter().for_each(|&cells| fields[cells].name = "period".into());
    let (variables, stored) =
        (Vec::from_iter(variables.into_iter().map(String::from)), fields.clone());
    fields.push(Field::text("game"));
    let scan = move |columns: &[usize], sink: &mut Sink<'_>| {
        let names = Vec::from_iter(variables.iter().map(String::as_str));
        let is_read = |at: &usize| {
            columns.contains(at) || names.iter().any(|name| bare(name) == stored[*at].name)
        };
        let mut read: Vec<usize> = (0..stored.len()).filter(is_read).collect();
        // A batch with no column would have no rows.
        read.extend(read.is_empty().then_some(0));
        let fields: Vec<Field> = read.iter().map(|&at| stored[at].clone()).collect();
        let mut last = (None, String::new());
        table.scan(&read, &mut |batch| {
            let mut games = Column::new(Kind::Text);
            for index in 0..batch.rows() {
                let values = TableRow { fields: &fields, batch: &batch, index }.integers(&names)?;
                if last.0.as_ref() != Some(&values) {
                    last.1 = game(&values)?.name();
                    last.0 = Some(values);
                }
                games.push(Cell::Text(&last.1));
            }
            let column =
                |at| read.binary_search(at).map_or(&games, |at| &batch.columns[at]).clone();
            sink(Batch { columns: columns.iter().map(column).collect() })
        })
    };
    let metadata = table.metadata().cloned();
    Some((Generated { fields, metadata, scan: Box::new(scan) }, cells.is_some()))
}
