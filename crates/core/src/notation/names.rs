//! Heap games that have a name.

use crate::heap::NAMED_CODES;
use crate::text::suggestion;
use crate::{Error, HeapGame};

/// A heap game of the catalogue.
#[derive(Clone, Copy, Debug)]
pub struct NamedGame {
    pub name: &'static str,
    /// The game in the general notation, or the name again if there is none.
    pub notation: &'static str,
    pub rules: &'static str,
}

const fn named(name: &'static str, notation: &'static str, rules: &'static str) -> NamedGame {
    NamedGame { name, notation, rules }
}

/// Every named heap game.
pub const NAMED_GAMES: [NamedGame; 9] = [
    named("nim", "nim", "Take any number from one heap"),
    named("linear-nim", "sub:1..3", "Cross off 1, 2 or 3 lines"),
    named("kayles", "0.77", "Knock down one pin, or two neighbours, in a row"),
    named("dawsons-chess", "0.137", "Take one pin of a row, and its neighbours with it"),
    named("dawsons-kayles", "0.07", "Knock down two neighbouring pins in a row"),
    named("officers", "0.6", "Take one counter, and leave the rest as one or two heaps"),
    named("treblecross", "0.007", "Make three crosses in a row; an empty strip of n is heap n + 2"),
    named("grundys-game", "grundys-game", "Split a heap into two unequal heaps"),
    named("laskers-nim", "laskers-nim", "Take any number from a heap, or split it in two"),
];

/// Other names in use, squashed.
const ALIASES: [(&str, &str); 11] = [
    ("dawsonchess", "0.137"),
    ("dawsonkayles", "0.07"),
    ("grundy", "grundys-game"),
    ("grundygame", "grundys-game"),
    ("lasker", "laskers-nim"),
    ("laskernim", "laskers-nim"),
    ("subtractasquare", "sub:squares"),
    ("subtractacube", "sub:cubes"),
    ("subtractaprime", "sub:primes"),
    ("subtractafibonacci", "sub:fibonacci"),
    ("subtractafactorial", "sub:factorials"),
];

/// A name in lower case, without its spaces, hyphens and apostrophes.
pub fn squashed(name: &str) -> String {
    letters(name).collect()
}

/// Whether `name` squashes to `key`. It stops at the first difference, since a table may have a game
/// in each row.
pub fn squashes_to(name: &str, key: &str) -> bool {
    letters(name).eq(key.chars())
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    let is_mark = |c| matches!(c, '-' | '_' | '\'' | '’' | '‘' | '`' | '´' | 'ʼ' | '‐' | '‑' | '–');
    name.chars().filter(move |&c| !c.is_whitespace() && !is_mark(c)).flat_map(char::to_lowercase)
}

/// The general notation for a name that has one.
pub(super) fn lookup(text: &str) -> Option<&'static str> {
    let key = Some(text).filter(|text| text.len() < 64).map(squashed)?;
    let mut general = NAMED_GAMES.iter().filter(|game| game.name != game.notation);
    let alias = || ALIASES.iter().find(|(name, _)| *name == key).map(|&(_, notation)| notation);
    general.find(|game| squashes_to(game.name, &key)).map(|game| game.notation).or_else(alias)
}

/// A game that has only its name.
pub(super) fn primitive(text: &str) -> Option<HeapGame> {
    let key = squashed(text);
    NAMED_CODES.iter().find(|named| squashes_to(named.name, &key)).map(HeapGame::Named)
}

pub(super) fn unknown(text: &str) -> Error {
    let (word, hint) = match text.split_once(':') {
        _ if text.contains("=>") => (text, "; the arrow of a rule is ->".to_owned()),
        Some((prefix, _)) => (prefix, suggestion(prefix, ["sub", "allbut"])),
        None if text.starts_with(|c: char| c.is_ascii_digit()) => {
            (text, "; write a subtraction set as sub:1,3,4 and a code as 0.77".to_owned())
        }
        None => (text, suggestion(text, NAMED_GAMES.iter().map(|game| game.name))),
    };
    let hint = if hint.is_empty() { "; `grundy games` lists the games" } else { &hint };
    Error::input(format!("unknown game '{word:.60}'{hint}")).at(text, 0..word.len())
}
