//! What people call a table's coordinates and games, by the request that made it.

use grundy_core::Game;
use grundy_core::expr::Tokens;
use grundy_core::game::{enough, stopped};
use grundy_core::table::{Metadata, Naming, Source};
use grundy_positions::catalogue::Resolver;

use crate::Cell;

/// The names of the columns of a table of so many `heaps`, or with `None` of a grid.
pub(crate) fn coordinates(game: &Game, heaps: Option<u64>) -> Naming {
    let own = game.coordinate_names();
    let stored =
        |at: usize| heaps.map_or_else(|| ["x", "y"][at].into(), |_| format!("h{}", at + 1));
    let names = own.iter().filter(|_| own.len() as u64 == heaps.unwrap_or(2)).cloned();
    let coordinates = names.enumerate().map(|(at, own)| (stored(at), own)).collect();
    Naming { coordinates, ..Naming::default() }
}

pub(crate) fn naming(table: &dyn Source) -> Naming {
    let Some(Metadata { request, given_name, naming, .. }) = table.metadata() else {
        return Naming::default();
    };
    let mut naming = naming.clone().unwrap_or_default();
    let texts = [&request["game"], &request["family"], &request["words"][0]];
    let text = texts.into_iter().find_map(|text| text.as_str());
    let Some(text) = text.filter(|_| !grundy_verify::is_of_own_games(request)) else {
        return naming;
    };
    if Tokens::has_arrow(text) {
        let lets = request["let"].as_array().into_iter().flatten();
        let names =
            lets.filter_map(|clause| Some(clause.as_str()?.split_once('=')?.0.trim().into()));
        (naming.template, naming.variables) = (Some(text.to_owned()), names.collect());
        naming.names.extend(given_name.clone().map(|name| (text.to_owned(), name)));
    }
    let has_positions = ["table", "grid"].iter().any(|command| request["command"] == *command);
    if has_positions && request["at"].is_null() && request["games"].is_null() {
        let game = Resolver::STORED.game(&first_game(table).unwrap_or(text.to_owned()));
        naming.coordinates = game
            .map_or(Vec::new(), |game| coordinates(&game, request["heaps"].as_u64()).coordinates);
    }
    naming
}

fn first_game(table: &dyn Source) -> Option<String> {
    let (column, mut first) = (table.fields().iter().position(|field| field.name == "game")?, None);
    let scan = table.scan(&[column], &mut |batch| match batch.rows() {
        1.. if let Cell::Text(game) = batch.columns[0].cell(0) => {
            first = Some(game.to_owned());
            enough()
        }
        _ => Ok(()),
    });
    stopped(scan).ok().and(first)
}
