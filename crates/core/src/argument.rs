//! Messages that name a request's arguments, which each front end spells in its own way.
//!
//! The library writes `format!("{} raises that", argument("limit"))`. That leaves a mark in the
//! text, and [`spelled`] turns it into `--limit` for the command or `limit=` for Python.

use std::fmt;

/// Unicode keeps these noncharacters for a program's own use.
const START: char = '\u{fdd0}';
const VALUE: char = '\u{fdd1}';
const END: char = '\u{fdd2}';

/// How a front end writes an argument, given its name and perhaps a value for it.
pub type Spelling = fn(&str, Option<&str>) -> String;

/// The argument with this name in a request's JSON, such as `"limit"` or `"p_positions"`.
pub fn argument(name: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{START}{name}{END}"))
}

/// An argument with a value, such as `of` set to `both`.
pub fn setting(name: &str, value: impl fmt::Display) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{START}{name}{VALUE}{value}{END}"))
}

/// `marked` with each of its arguments written by `spelling`.
pub fn spelled(marked: &str, spelling: Spelling) -> String {
    let mut pieces = marked.split(START);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (mark, rest) = piece.split_once(END).unwrap_or((piece, ""));
        text += &match mark.split_once(VALUE) {
            Some((name, value)) => spelling(name, Some(value)),
            None => spelling(mark, None),
        };
        text += rest;
    }
    text
}

/// The library's own spelling: the field of the request.
pub fn field(name: &str, value: Option<&str>) -> String {
    let name = match name {
        "in" => "variable",
        "let" => "lets",
        "where" => "filter",
        name => name,
    };
    value.map_or_else(|| format!("`{name}`"), |value| format!("`{name}: {value}`"))
}
