//! Lists of games: one a line, or a table's `game` column.

use std::borrow::Cow;
use std::path::Path;

use grundy_core::Result;
use grundy_core::expr::Tokens;
use grundy_core::notation::is_rule_file;

use super::layout::{Layout, Splitter, declared_delimiter};
use super::lines::Lines;
use crate::{NAMES_A_FILE, is_game_column};

pub(crate) fn games(path: &Path, visit: &mut dyn FnMut(u64, &str) -> Result<()>) -> Result<()> {
    let mut lines = Lines::open(path)?;
    let head = lines.head()?;
    let layout = Layout::find(&head);
    let column =
        layout.as_ref().and_then(|at| at.names.iter().position(|name| is_game_column(name)));
    match layout.zip(column) {
        Some((layout, column)) if layout.names.len() > 1 => {
            layout.enter(&mut lines)?;
            column_of_games(&mut lines, &layout, column, visit)
        }
        Some((layout, _)) => {
            layout.enter(&mut lines)?;
            list_of_games(&mut lines, visit)
        }
        None => {
            if head.first().is_some_and(|line| declared_delimiter(line).is_some()) {
                lines.advance_to_content()?;
            }
            list_of_games(&mut lines, visit)
        }
    }
}

fn column_of_games(
    lines: &mut Lines,
    layout: &Layout,
    column: usize,
    visit: &mut dyn FnMut(u64, &str) -> Result<()>,
) -> Result<()> {
    let mut splitter = Splitter::new(layout.delimiter);
    let mut codes = Codes::of_table(layout);
    while let Some(line) = layout.next_row(lines, &mut splitter)? {
        let (game, next) = (splitter.cell(column), splitter.cell(column + 1));
        if game.is_empty() {
            return Err(lines.fault(line, "the row has no game"));
        }
        if is_rule_file(game) {
            return Err(lines.fault(line, NAMES_A_FILE));
        }
        let may_be_split = layout.delimiter == b','
            && game.contains([':', '('])
            && !lines.text.contains('"')
            && next.starts_with(|c: char| c.is_ascii_digit());
        if may_be_split && splitter.count < layout.names.len() {
            let fault = format!(
                "cannot tell whether {next} belongs to the game {game}; put the game in \
                 quotation marks"
            );
            return Err(lines.fault(line, fault));
        }
        visit(line, &codes.restore(game).map_err(|fault| lines.fault(line, fault))?)?;
    }
    Ok(())
}

fn list_of_games(lines: &mut Lines, visit: &mut dyn FnMut(u64, &str) -> Result<()>) -> Result<()> {
    let mut codes = Codes { decimal_commas: false };
    // A line holds no newline, so this takes off quotation marks and splits nothing.
    let mut unquoter = Splitter::new(b'\r');
    while lines.advance_to_content()? {
        let entry = lines.text.split('#').next().unwrap_or_default();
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
            visit(line, &codes.restore(game).map_err(|fault| lines.fault(line, fault))?)?;
        }
    }
    Ok(())
}

/// Undoes what a spreadsheet does to codes that it takes for numbers.
pub(super) struct Codes {
    /// Whether the file is known to have decimal commas.
    decimal_commas: bool,
}

impl Codes {
    pub fn of_table(layout: &Layout) -> Self {
        Self { decimal_commas: layout.delimiter == b';' && layout.names.len() > 1 }
    }

    pub fn restore<'a>(&mut self, game: &'a str) -> Result<Cow<'a, str>, String> {
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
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
