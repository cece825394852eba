//! The graphs of a sweep, from their file.

use std::path::Path;
use std::sync::Arc;

use grundy_core::claims::{Purpose, claim};
use grundy_core::family::{Form, GameFamily, GameList, Members};
use grundy_core::table::{Cell, find_field};
use grundy_core::{Game, argument};
use grundy_graphs::read::nauty::{CodedLines, graph6};
use grundy_graphs::{Graph, GraphGame, Played};
use grundy_tables::Format;

use crate::list::{NameFile, TYPED};
use crate::request::first_given;
use crate::stored::{Saved, open_table, shown};
use crate::{Control, Error, Of, Result, SweepRequest};

/// The one game of a request that has graphs.
pub(super) fn game(request: &SweepRequest) -> Result<Game> {
    let of = request.of.filter(|of| matches!(of, Of::Outcome | Of::Quotient));
    let others = "let where games at of limit budget bound";
    if let Some(other) = first_given(&SweepRequest { of, ..request.clone() }, others) {
        return Err(Error::input(format!(
            "{} cannot go with {}",
            argument(other),
            argument("graphs")
        )));
    }
    let game = TYPED.game(&request.family)?;
    match Played::or_code(&game)?.rules {
        GraphGame::Tiles(_) => Err(Error::input("tiles need boards, and graph6 has only graphs")),
        _ => Ok(game),
    }
}

/// Visits the lines of a file, or the cells of a Parquet table's column `graph`, with their numbers.
fn each_line(
    path: &Path,
    control: &Control,
    visit: &mut (dyn FnMut(u64, &str) -> Result<()> + Send),
) -> Result<()> {
    if path.is_dir() || matches!(Format::of(path), Ok(Format::Parquet | Format::Json)) {
        let (table, mut rows) = (open_table(path, control)?, 1..);
        let column = find_field(table.fields(), "graph").map_err(|e| e.within(shown(path)))?;
        return table.scan(&[column], &mut |batch| {
            (0..batch.rows()).zip(&mut rows).try_for_each(|(at, row)| {
                match batch.columns[0].cell(at) {
                    Cell::Text(text) => visit(row, text),
                    _ => Err(Error::input(format!("{}, row {row}: it has no graph", shown(path)))),
                }
            })
        });
    }
    claim(path, Purpose::Graph)?;
    Saved::new(path, control)?.read(|path| grundy_tables::each_line(path, visit))
}

/// The family of `game` on each graph at `path`.
pub(super) fn family(game: &Game, path: &Path, control: &Control) -> Result<GameFamily> {
    let (mut file, mut reader) = (NameFile::new()?, CodedLines::default());
    each_line(path, control, &mut |line, text| {
        control.check()?;
        match reader.read(text).map_err(|e| e.within(format!("{}, line {line}", shown(path))))? {
            Some((_, coded)) if coded.is_sparse => {
                file.push(&graph6(coded.vertices, Graph::of_coded(coded).edges()))
            }
            Some((text, _)) => file.push(text),
            None => Ok(()),
        }
    })?;
    let game = game.clone();
    let push = move |graph: &str, members: &mut Members| {
        members.push_graph(&game, graph);
        Ok(())
    };
    match file.into_list(Arc::new(push))? {
        GameList { count: 0, .. } => Err(Error::input(format!(
            "{} holds no graph; {} takes graph6 or sparse6, one a line",
            shown(path),
            argument("graphs")
        ))),
        list => GameFamily::new(Form::List(list), &[], None),
    }
}
