//! The notation for heap games and their families, in the forms that people type.

mod code;
mod graphs;
mod names;
mod sets;
pub mod values;

pub(crate) use code::CodePattern;
pub use graphs::{GraphName, NAMED_GRAPHS};
pub use names::{NAMED_GAMES, NamedGame, squashed, squashes_to};
pub(crate) use sets::{Notation, SetItem, SetKind, SetPattern, Subsets, SubsetsPattern, items};

use crate::expr::Tokens;
use crate::text::is_blank;
use crate::{Error, HeapGame, Result};

/// The one heap game that `text` names.
pub fn heap_game(text: &str) -> Result<HeapGame> {
    match pattern(text, &[])? {
        Notation::Game(game) => Ok(game),
        _ => Err(not_one_game(text)),
    }
}

/// The refusal of a family where one game must stand.
pub fn not_one_game(text: &str) -> Error {
    Error::input(format!(
        "'{:.60}' is a family, but one game is needed here; sweep, values, table, grid and prove take families",
        text.trim()
    ))
}

/// Reads a game or a family. It is a template if there are `variables`.
pub(crate) fn pattern(text: &str, variables: &[&str]) -> Result<Notation> {
    let text = unquoted(text);
    if text.is_empty() {
        return Err(Error::input("no game is given; try sub:1,3,4 or kayles or 0.77"));
    }
    if let Some(start) = code::start(text) {
        let code = CodePattern::parse(text, start)?;
        return Ok(if code.len() == 1 {
            Notation::Game(code.member(0))
        } else {
            Notation::Codes(code)
        });
    }
    if let Some(notation) = names::lookup(text) {
        return pattern(notation, &[]);
    }
    if let Some(game) = names::primitive(text) {
        return Ok(Notation::Game(game));
    }
    match sets::start(text) {
        Some((kind, start)) => sets::parse(kind, text, start, variables),
        None => Err(names::unknown(text)),
    }
}

/// Without the space around it, or the quotes that some shells pass on.
pub fn unquoted(text: &str) -> &str {
    let text = text.trim_matches(is_blank);
    let pairs = [('\'', '\''), ('"', '"'), ('‘', '’'), ('“', '”')];
    let inner =
        pairs.iter().find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    inner.map_or(text, |inner| inner.trim_matches(is_blank))
}

/// Whether `text` names a file that holds a typed rule.
pub fn is_rule_file(text: &str) -> bool {
    let is_game = |(_, extension): (&str, &str)| extension.eq_ignore_ascii_case("game");
    unquoted(text).rsplit_once('.').is_some_and(is_game) && !Tokens::has_arrow(text)
}
