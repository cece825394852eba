//! Lists of games: one a line, or a table's `game` column.

use std::borrow::Cow;
use std::path::Path;

use grundy_core::Result;
use grundy_core::expr::Tokens;
use grundy_core::notation::{heap_game, is_rule_file};

use super::dialect::{Dialect, declared_delimiter};
use super::lines::{TextFile, intact, is_comment, uncommented};
use super::number::is_digits;
use super::split::{Delimiter, Splitter};
use crate::NAMES_A_FILE;
use crate::names::is_game_column;

/// The screen leaves out the middle of some names that are longer than this.
const SHOWN_WHOLE: usize = 45;

/// Takes a game's line or row number, its notation, and whether that is typed: a line of a plain
/// list, and no cell of a `game` column.
pub type GameVisitor<'a> = dyn FnMut(u64, &str, bool) -> Result<()> + Send + 'a;

pub(crate) fn games(path: &Path, visit: &mut GameVisitor) -> Result<()> {
    let mut lines = TextFile::open(path)?;
    let head = lines.head()?;
    let column = Dialect::find(&head).and_then(|dialect| Some((dialect.game?, dialect)));
    let is_typed = column.is_none();
    let titles = match column {
        Some((column, dialect))
            if dialect.names.len() > 1 || dialect.delimiter == Delimiter::Markdown =>
        {
            dialect.enter(&mut lines)?;
            let (mut row, mut codes) =
                (Splitter::new(dialect.delimiter), Codes::of_table(&dialect));
            while let Some(line) = dialect.next_row(&mut lines, &mut row)? {
                let game = match row.cell(column) {
                    "" => Err("the row has no game".into()),
                    game if is_rule_file(game) => Err(NAMES_A_FILE.into()),
                    game => codes.restore(game),
                };
                visit(line, &game.map_err(|fault| lines.fault(line, fault))?, false)?;
            }
            return Ok(());
        }
        // A game above the header is no title, as when two lists were joined.
        Some((_, dialect)) => {
            let mut above = head.lines.iter().take_while(|(number, _)| *number < dialect.header);
            let game = above.find(|(_, line)| heap_game(uncommented(line).trim()).is_ok());
            game.map_or(dialect.header, |(number, _)| number - 1)
        }
        None => {
            let first = head.lines.iter().find(|(_, line)| !is_comment(line));
            first.filter(|(_, line)| declared_delimiter(line).is_some()).map_or(0, |first| first.0)
        }
    };
    lines.advance_past(titles)?;
    let mut codes = Codes::default();
    // A line holds no newline, so this takes off quotation marks and splits nothing.
    let mut unquoter = Splitter::new(Delimiter::Sign(b'\r'));
    while lines.advance_to_content()? {
        let entry = uncommented(&lines.text);
        // In a rule, // divides.
        let comment = entry.find(" //").filter(|&at| !Tokens::has_arrow(&entry[..at]));
        let entry = &entry[..comment.unwrap_or(entry.len())];
        // A spreadsheet pads a list with the empty cells beside it.
        let entry = entry.trim_matches(|c: char| c.is_whitespace() || c == ';');
        let entry = entry.trim_end_matches(',');
        let entry = if entry.starts_with(",,") { entry.trim_start_matches(',') } else { entry };
        let unquoted = entry.starts_with(['"', '=', '\'']).then(|| unquoter.alone(entry));
        let game = match unquoted.as_deref() {
            Some([game]) if entry.matches('"').count() <= 2 && !entry.contains("\",") => game,
            _ => entry,
        };
        if !(game.is_empty() || is_game_column(game) || game.eq_ignore_ascii_case("games")) {
            let line = lines.number;
            // sub:1;3;4 is one set, but with a tab, or commas too, a second column is likelier.
            let has_columns = game.contains('\t') || (game.contains(';') && game.contains(','));
            if has_columns && !Tokens::has_arrow(game) {
                let fault = "the line seems to have several columns; add a header that names one of them game";
                return Err(lines.fault(line, fault));
            }
            visit(line, &codes.restore(game).map_err(|fault| lines.fault(line, fault))?, is_typed)?;
        }
    }
    Ok(())
}

/// Undoes what a spreadsheet does to codes that it takes for numbers.
#[derive(Default)]
pub(super) struct Codes {
    /// Whether the file is known to have decimal commas.
    decimal_commas: bool,
}

impl Codes {
    pub fn of_table(dialect: &Dialect) -> Self {
        Self {
            decimal_commas: dialect.delimiter == Delimiter::Sign(b';') && dialect.names.len() > 1,
        }
    }

    pub fn restore<'a>(&mut self, game: &'a str) -> Result<Cow<'a, str>, String> {
        if intact(game)?.contains('…') && game.chars().count() > SHOWN_WHOLE {
            return Err("the game's name was cut short; write the table with all of it".into());
        }
        if !game.starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(game.into());
        }
        match game.split_once(',') {
            None if matches!(game, "0" | "4") => Ok(format!("{game}.0").into()),
            Some((units @ ("0" | "4"), places)) if is_digits(places) => {
                // No move is 0, but 4,3 could be a subtraction set.
                self.decimal_commas |= units == "0";
                match self.decimal_commas {
                    true => Ok(format!("{units}.{places}").into()),
                    false => Err(format!(
                        "'{game}' could be the code 4.{places} with a decimal comma, or \
                         sub:{game}; write one of those"
                    )),
                }
            }
            _ => Ok(game.into()),
        }
    }
}
