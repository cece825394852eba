//! What a table for people says once, and not in every row. Each statement is a line of plain words,
//! from which the reader restores the columns.

use grundy_core::table::{Cell, Column, own_name, stored_name};

use crate::names::GAME;

const EVERY_ROW: &str = "In every row: ";
const THESE_ROWS: &str = "In these rows: ";
const EVERY_COLUMN: &str = "In every column: ";
const RENAMED: [&str; 2] = ["The coordinates ", " are stored as "];
const NAMED: [&str; 2] = ["The name ", " stands for "];
const ORDER: &str = "The columns are stored as ";
const TRANSPOSED: &str = "Rows and columns are swapped";

/// The columns that are left out of a table, and the names that stand for others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    /// The columns that are the same in every row, each with that cell.
    pub(crate) constants: Vec<(String, String)>,
    /// The game of every row, in which the columns `variables` stand for their cells.
    pub(crate) game: Option<String>,
    pub(crate) variables: Vec<String>,
    /// The stored names of coordinates, each with the rule's own.
    pub renamed: Vec<(String, String)>,
    /// Names, each with its rule.
    pub(crate) rules: Vec<(String, String)>,
    /// All columns in order, if some are left out. Those that are all null stand in brackets.
    pub order: Vec<String>,
    pub transposed: bool,
}

impl Caption {
    /// What a stored column is called here.
    pub fn name<'a>(&'a self, stored: &'a str) -> &'a str {
        own_name(&self.renamed, stored)
    }

    /// The reverse.
    pub(crate) fn stored<'a>(&'a self, name: &'a str) -> &'a str {
        stored_name(&self.renamed, name)
    }

    /// The line for the reader, as words and then the game. The table may be only a part of all rows.
    pub fn sentence(&self, is_part: bool) -> Option<(String, &str)> {
        let mut items =
            Vec::from_iter(self.constants.iter().map(|(name, cell)| format!("{name} = {cell}")));
        items.extend(self.game.as_ref().map(|_| match &self.variables[..] {
            [] => format!("{GAME} = "),
            variables => format!("{GAME}({}) = ", variables.join(", ")),
        }));
        let whole = if self.transposed { EVERY_COLUMN } else { EVERY_ROW };
        let start = if is_part { THESE_ROWS } else { whole };
        let game = self.game.as_deref().unwrap_or_default();
        (!items.is_empty()).then(|| (start.to_owned() + &items.join("; "), game))
    }

    /// The lines that only a program needs, which a table in print has as comments.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let (stored, own): (Vec<_>, Vec<_>) = self.renamed.iter().cloned().unzip();
        if !own.is_empty() {
            notes.push([RENAMED[0], &own.join(", "), RENAMED[1], &stored.join(", ")].concat());
        }
        notes.extend(
            self.rules.iter().map(|(name, rule)| [NAMED[0], name, NAMED[1], rule].concat()),
        );
        notes.extend((!self.order.is_empty()).then(|| ORDER.to_owned() + &self.order.join(", ")));
        notes.extend(self.transposed.then(|| TRANSPOSED.to_owned()));
        notes.iter().map(|note| note.replace(char::is_control, " ")).collect()
    }

    /// Whether a line may be one of a caption.
    pub(crate) fn may_start(line: &str) -> bool {
        let starts = [EVERY_ROW, THESE_ROWS, EVERY_COLUMN, RENAMED[0], NAMED[0], ORDER, TRANSPOSED];
        starts.iter().any(|start| line.starts_with(start))
    }

    /// Takes in a line, if it is one of a caption. It fails if an earlier one said otherwise.
    pub(crate) fn add(&mut self, line: &str) -> Result<bool, &'static str> {
        let list = |names: &str| Vec::from_iter(names.split(", ").map(str::to_owned));
        let halves = |[start, between]: [&str; 2]| line.strip_prefix(start)?.rsplit_once(between);
        let starts = [EVERY_ROW, THESE_ROWS, EVERY_COLUMN];
        if let Some(items) = starts.iter().find_map(|start| line.strip_prefix(start)) {
            let Some(read) = Self::of_sentence(items) else { return Ok(false) };
            let read = Self { transposed: self.transposed, ..read };
            if self.sentence(false).is_some_and(|known| Some(known) != read.sentence(false)) {
                return Err("this is the caption of a second table; keep one in a file");
            }
            (self.constants, self.game, self.variables) =
                (read.constants, read.game, read.variables);
        } else if let Some((own, stored)) = halves(RENAMED) {
            self.renamed = list(stored).into_iter().zip(list(own)).collect();
        } else if let Some((name, rule)) = halves(NAMED) {
            self.rules.push((name.to_owned(), rule.to_owned()));
        } else if let Some(names) = line.strip_prefix(ORDER) {
            self.order = list(names);
        } else if line == TRANSPOSED {
            self.transposed = true;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn of_sentence(mut items: &str) -> Option<Self> {
        let mut read = Self::default();
        while !items.is_empty() {
            let (name, rest) = items.split_once(" = ")?;
            let variables = name.strip_prefix(GAME).and_then(|own| own.strip_prefix('('));
            if name == GAME || variables.is_some() {
                let variables =
                    variables.iter().flat_map(|all| all.trim_end_matches(')').split(", "));
                (read.game, read.variables) =
                    (Some(rest.into()), variables.map(String::from).collect());
                break;
            }
            let (cell, rest) = rest.split_once("; ").unwrap_or((rest, ""));
            read.constants.push((is_word(name).then_some(name)?.into(), cell.into()));
            items = rest;
        }
        Some(read)
    }
}

pub(crate) fn is_word(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A rule cut where its names begin and end.
pub(crate) fn pieces(rule: &str) -> impl Iterator<Item = &str> {
    let is_letter = |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = rule.as_bytes().chunk_by(move |a, b| is_letter(a) == is_letter(b));
    runs.map(|run| str::from_utf8(run).expect("text cut at ASCII"))
}

/// The rule of one row: a family's, with the row's cells in place of the `variables`.
pub(crate) fn member(rule: &str, variables: &[String], columns: &[&Column], row: usize) -> String {
    let piece = |piece: &str| match variables
        .iter()
        .position(|name| name == piece)
        .map(|at| columns[at].cell(row))
    {
        Some(Cell::Int(value @ ..0)) => format!("({value})"),
        Some(Cell::Int(value)) => value.to_string(),
        Some(Cell::Text(set)) => set.replace(',', ", "),
        _ => piece.to_owned(),
    };
    pieces(rule).map(piece).collect()
}
