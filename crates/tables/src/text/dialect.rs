//! Finds the header of a table that a person or a spreadsheet saved, and tells its rows from the
//! other lines. A line that may be a row is never passed over.
//!
//! So `#1,0.77` is a row, since it has the header's cells and no space after the `#`, while before a
//! game `#` always makes a comment. A row of totals starts with `Total` or `Sum` and has no game. A
//! line above the header with numbers where the rows have them is an error.

use std::cmp::Reverse;

use grundy_core::Result;
use grundy_core::family::is_column_name;

use super::lines::{Head, LINE_BYTES, TextFile, is_blank, is_comment, is_prose};
use super::number::{counts, is_number};
use super::split::Delimiter::{self, Markdown, Sign, Spaces};
use super::split::Splitter;
use crate::names::{game_column, is_game_column, is_values_name};

/// In order of preference. A table of one column is split by a delimiter that it does not hold.
const DELIMITERS: [Delimiter; 5] = [Sign(b','), Sign(b';'), Sign(b'\t'), Sign(b'|'), Spaces];

/// The first cell of a row that a spreadsheet's user added below the table.
const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

/// Columns that Grundy writes, which hold integers.
const INTEGER_COLUMNS: [&str; 10] = [
    "heap",
    "grundy",
    "preperiod",
    "period",
    "saltus",
    "max_grundy",
    "outcome_preperiod",
    "outcome_period",
    "largest",
    "heaps",
];

pub(super) fn is_integer_column(name: &str) -> bool {
    INTEGER_COLUMNS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// How one file sets out its header and its rows.
pub(crate) struct Dialect {
    pub(super) delimiter: Delimiter,
    /// The header's cells, some of which may be empty.
    pub names: Vec<String>,
    /// The place of the column of games.
    pub game: Option<usize>,
    /// The number of the header's last line.
    pub header: u64,
    /// The first rows, which show what the columns hold.
    sample: Vec<Vec<String>>,
    /// A line above the header that looks like a row.
    stray: Option<u64>,
    /// Whether a number that follows an unquoted set may be meant as a part of it.
    may_split_sets: bool,
}

impl Dialect {
    /// The header of a Markdown table, or else the likeliest among a file's first lines: the one
    /// with most of our own column names, then the one that the rows below fit best, then the widest.
    pub fn find(head: &Head) -> Option<Self> {
        let is_header = |pair: &[(u64, String)]| pair[0].1.contains('|') && is_rule(&pair[1].1);
        if let Some(at) = head.lines.windows(2).position(is_header) {
            let names = Splitter::new(Markdown).alone(&head.lines[at].1);
            let (header, stray) = (head.lines[at + 1].0, None);
            return Some(Self { header, stray, ..Self::new(Markdown, names, head, at) });
        }
        let declared = head.content().next().and_then(declared_delimiter);
        let delimiters = declared.map_or(DELIMITERS.to_vec(), |sign| vec![Sign(sign)]);
        // On the screen, a caption stands between the table and its summary.
        let above = head.lines.iter().filter(|line| Some(line.0) < head.caption_line).count();
        let before_summary = if above > 1 { above } else { usize::MAX };
        let (mut candidates, mut splitters) = (Vec::new(), DELIMITERS.map(Splitter::new));
        for &delimiter in &delimiters {
            let mut splitter = Splitter::new(delimiter);
            let rows: Vec<_> = head.lines.iter().map(|(_, line)| splitter.alone(line)).collect();
            let is_content = |&at: &usize| !is_comment(&head.lines[at].1);
            for (at, (_, line)) in head.lines.iter().enumerate().take(before_summary) {
                let names = match line.strip_prefix("# ") {
                    Some(uncommented) => splitter.alone(uncommented),
                    None => rows[at].clone(),
                };
                if names.is_empty() || has_number(&names) || declared_delimiter(line).is_some() {
                    continue;
                }
                if names.len() == 1 && splits_into_numbers(line, &mut splitters) {
                    continue;
                }
                // Such as `#,game`, or the `# n,value` that NumPy writes.
                let fits_next = |next: &Vec<String>| {
                    names.len() > 1
                        && next.len() == names.len()
                        && (names[0] == "#" || has_number(next))
                };
                let is_hidden = !is_content(&at);
                let next = (at + 1..rows.len()).find(|at| is_content(at) || names[0] == "#");
                let may_hide = || names[0] == "#" || !(0..at).any(|above| is_content(&above));
                if is_hidden && !(may_hide() && next.is_some_and(|next| fits_next(&rows[next]))) {
                    continue;
                }
                let below: Vec<_> =
                    (at + 1..rows.len()).filter(is_content).map(|at| &rows[at]).collect();
                // Any title has spaces, so such a table must be regular.
                let mut is_regular = || {
                    let lines = (at + 1..rows.len()).filter(is_content).map(|at| &head.lines[at].1);
                    let fits = |line: &&String| fits_next(&splitter.fitted(line, names.len()));
                    let fitting = lines.clone().take_while(fits).count();
                    fitting > 0 && lines.skip(fitting).all(|line| is_prose(line))
                };
                if delimiter == Spaces && (line.contains([',', ';', '\t', '|']) || !is_regular()) {
                    continue;
                }
                let ours = names.iter().filter(|name| is_integer_column(name)).count()
                    + game_column(&names).iter().len();
                let is_misfit =
                    |row: &&&Vec<String>| delimiter != Spaces && row.len() > names.len();
                let misfits = below.iter().filter(is_misfit).count();
                // A title is narrower than the rows; what follows a row of numbers is no header.
                let above = (0..at).filter(is_content).filter(|&at| has_number(&rows[at]));
                if ours > 0 || above.count() <= 3 {
                    let filled = names.iter().filter(|name| !name.is_empty()).count();
                    let is_poor = (2 * misfits > below.len(), below.is_empty());
                    let nearest = Reverse(at * usize::from(is_hidden));
                    let rank =
                        (Reverse(ours), is_poor, Reverse(filled), is_hidden, nearest, misfits, at);
                    candidates.push((rank, delimiter, names, at));
                }
            }
        }
        let numbered = || delimiters.iter().find_map(|&delimiter| Self::numbered(delimiter, head));
        let is_matrix = |found: &Self| found.delimiter != Spaces && has_number(&found.names);
        match candidates.into_iter().min_by_key(|found| found.0) {
            // It may be the title of a matrix.
            Some(((Reverse(0), _, Reverse(1), ..), ..))
                if let Some(matrix) = numbered().filter(is_matrix) =>
            {
                Some(matrix)
            }
            Some((_, delimiter, names, at)) => Some(Self::new(delimiter, names, head, at)),
            None => numbered(),
        }
    }

    /// A first line with numbers among its names, as a matrix has. It is no row if it has a word
    /// above a column of numbers, or the name of the column of games, or is pandas' `,0,1`.
    fn numbered(delimiter: Delimiter, head: &Head) -> Option<Self> {
        let is_content = |line: &str| !is_comment(line) && declared_delimiter(line).is_none();
        let lines = head.lines.iter().enumerate().filter(|(_, (_, line))| is_content(line));
        let mut splitter = Splitter::new(delimiter);
        let rows = lines.map(|(at, (_, line))| (at, splitter.alone(line)));
        let mut rows = rows.skip_while(|(_, row)| row.len() < 2 && !has_number(row));
        let (at, names) = rows.next()?;
        let is_row = |row: &Vec<String>| !row.first().is_some_and(|cell| is_total(cell));
        let rows: Vec<_> = rows.map(|(_, row)| row).filter(is_row).collect();
        let heads_numbers = |(column, name): (usize, &String)| {
            name.starts_with(char::is_alphabetic)
                && !super::number::is_null(name)
                && rows.iter().all(|row| row.get(column).is_some_and(|cell| is_number(cell)))
        };
        let is_pandas = || {
            names[..2] == ["", "0"]
                && counts(&names[1..])
                && rows.iter().all(|row| !row[..].starts_with(&names[..1]))
        };
        let is_header = names.len() > 1
            && !rows.is_empty()
            && (is_game_column(&names[0])
                || is_pandas()
                || names.iter().enumerate().any(heads_numbers));
        is_header.then(|| Self::new(delimiter, names, head, at))
    }

    /// With the header on line `at` of `head`.
    fn new(delimiter: Delimiter, mut names: Vec<String>, head: &Head, at: usize) -> Self {
        let mut splitter = Splitter::new(delimiter);
        let content = head.lines.iter().filter(|(_, line)| !is_comment(line));
        let end =
            head.lines.iter().rev().find(|(_, line)| !is_prose(line)).map_or(0, |last| last.0);
        let is_summary = |number: u64| {
            number > end
                && (delimiter == Spaces || names.len() == 1 && game_column(&names).is_none())
        };
        let content = content.filter(|(number, _)| !is_summary(*number));
        let rows = content.map(|(number, line)| (*number, splitter.fitted(line, names.len())));
        let header = head.lines[at].0;
        let (above, below): (Vec<_>, Vec<_>) =
            rows.filter(|(number, _)| *number != header).partition(|(number, _)| *number < header);
        let sample: Vec<_> =
            below.into_iter().map(|(_, row)| row).filter(|row| *row != names).collect();
        let is_row = |row: &[String]| {
            has_number(row) && sample.iter().any(|other| pattern(other) == pattern(row))
        };
        let stray = above.iter().find(|(_, row)| is_row(row)).map(|(number, _)| *number);
        // pandas gives the index of a series no name.
        if let [index, values] = &mut names[..]
            && head.lines[at].1.starts_with([',', ';', '\t'])
            && (values == "0" || is_values_name(values))
            && sample.iter().all(|row| row.first().is_some_and(|cell| is_number(cell)))
        {
            "index".clone_into(index);
        }
        // Under another name than `game`, whole numbers are no codes.
        let game = game_column(&names).filter(|&at| {
            let is_whole = |cell: &String| cell.is_empty() || cell.parse::<i64>().is_ok();
            is_game_column(&names[at]) || !sample.iter().filter_map(|row| row.get(at)).all(is_whole)
        });
        let mut dialect =
            Self { delimiter, names, game, header, sample, stray, may_split_sets: false };
        dialect.may_split_sets = game.is_some_and(|game| !dialect.has_numbers_after(game));
        dialect
    }

    fn has_words(&self, column: usize) -> bool {
        let mut cells = self.sample.iter().filter_map(|row| row.get(column));
        cells.any(|cell| !is_number(cell) && !super::number::is_null(cell) && !is_total(cell))
    }

    /// Whether the column after the games is known to hold numbers.
    fn has_numbers_after(&self, game: usize) -> bool {
        let is_ours =
            |name: &String| !is_game_column(name) && (is_column_name(name) || name == "h1");
        let is_sure = |row: &Vec<String>| {
            row.get(game + 1).is_some_and(|next| is_number(next) && !continues(&row[game], next))
        };
        self.names.get(game + 1).is_some_and(|name| is_integer_column(name))
            || (!self.has_words(game + 1)
                && (self.names.iter().any(is_ours) || self.sample.iter().any(is_sure)))
    }

    /// Moves `lines` past the header.
    pub fn enter(&self, lines: &mut TextFile) -> Result<()> {
        if let Some(line) = self.stray {
            let fault = format!(
                "this looks like a row, but the header is on line {}; move it below, or start it \
                 with #",
                self.header
            );
            return Err(lines.fault(line, fault));
        }
        lines.advance_past(self.header)
    }

    /// Whether a line that starts like a comment is a row, as `#1,0.77` and `#REF!,9` are.
    fn hides_a_row(&self, line: &str, splitter: &mut Splitter) -> bool {
        let line = line.trim_start().trim_start_matches('"');
        // No game starts with the sign, so before one it can only make a comment.
        self.game != Some(0)
            && self.names.len() > 1
            && line.strip_prefix('#').is_some_and(|rest| !rest.starts_with(' '))
            && splitter.alone(line).len() > 1
            && (splitter.count == self.names.len() || splitter.cell(0)[1..].parse::<u64>().is_ok())
    }

    /// Whether a line that stands apart from the rows is a sentence, and cannot be one of them.
    fn is_note(&self, line: &str, splitter: &mut Splitter) -> bool {
        let (cells, width) = (splitter.alone(line), self.names.len());
        is_prose(line)
            && match self.delimiter {
                Spaces => !self.sample.iter().any(|row| pattern(row) == pattern(&cells)),
                _ => self.game != Some(0) && !self.has_words(0) && (cells.len() == 1 || width == 1),
            }
    }

    /// Reads the next row into `splitter`, and gives the number of its first line.
    pub(super) fn next_row(
        &self,
        lines: &mut TextFile,
        splitter: &mut Splitter,
    ) -> Result<Option<u64>> {
        let mut is_apart = false;
        while lines.advance()? {
            let (line, text) = (lines.number, &lines.text);
            is_apart |= is_blank(text) || text.starts_with('…');
            let is_around = self.delimiter == Markdown && (!text.contains('|') || is_rule(text));
            if is_around
                || is_blank(text)
                || (is_comment(text) && !self.hides_a_row(text, splitter))
                || (is_apart && self.is_note(text, splitter))
            {
                continue;
            }
            splitter.start();
            while !splitter.feed(&lines.text) {
                if splitter.used > LINE_BYTES || !lines.advance()? {
                    return Err(lines.fault(line, "a quotation mark is never closed"));
                }
            }
            splitter.fit(&lines.text, self.names.len());
            if let Some(fault) = self.fault(splitter, lines) {
                return Err(lines.fault(line, fault));
            }
            // Tables that were joined end to end repeat their header.
            if self.names.iter().enumerate().all(|(i, name)| splitter.cell(i) == *name) {
                continue;
            }
            // Such as a row of units that has only dashes.
            if splitter.count > 1
                && (0..splitter.count).all(|i| matches!(splitter.cell(i), "-" | ""))
            {
                continue;
            }
            if self.delimiter == Markdown && lines.peek()?.is_some_and(is_rule) {
                return Err(lines.fault(line, "a second table starts here; keep one in a file"));
            }
            if !self.sums_up(splitter, lines)? {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Whether a row is one of totals. Among other labels, only the last row can be.
    fn sums_up(&self, row: &Splitter, lines: &mut TextFile) -> Result<bool> {
        let has_game = |game| game > 0 && !row.cell(game).is_empty();
        Ok(is_total(row.cell(0))
            && !self.game.is_some_and(has_game)
            && (is_game_column(&self.names[0]) || !self.has_words(0) || lines.peek()?.is_none()))
    }

    /// What shows that a row's cells are not in their columns.
    fn fault(&self, row: &Splitter, lines: &TextFile) -> Option<String> {
        let (count, width) = (row.count, self.names.len());
        let uneven = || format!("the row has {count} cells, but the header has {width}");
        let is_long = (width..count).any(|i| !row.cell(i).is_empty());
        match self.delimiter {
            Sign(sign) if is_long => {
                return Some(format!(
                    "{}; a cell that holds {:?} needs quotation marks, as in \"sub:1,3,4\"",
                    uneven(),
                    char::from(sign)
                ));
            }
            _ if is_long => return Some(uneven()),
            Spaces if count < width => return Some(uneven()),
            _ if count < width && count > 1 && lines.stops_here() => {
                return Some("the file ends within this row; it is truncated".to_owned());
            }
            _ => {}
        }
        let column = self.game.filter(|_| self.delimiter == Sign(b','))?;
        let (game, next) = (row.cell(column), row.cell(column + 1));
        let is_short = count < width
            && game.contains([':', '('])
            && next.starts_with(|c: char| c.is_ascii_digit());
        let is_doubtful = is_short || (self.may_split_sets && continues(game, next));
        (is_doubtful && !lines.text.contains(&format!("\"{game}\""))).then(|| {
            format!(
                "cannot tell whether {next} belongs to the game {game}; put the game in quotation \
                 marks"
            )
        })
    }
}

/// Which cells of a row are numbers.
fn pattern(row: &[String]) -> Vec<bool> {
    row.iter().map(|cell| is_number(cell)).collect()
}

fn has_number(row: &[String]) -> bool {
    row.iter().any(|cell| is_number(cell))
}

/// Whether a line is no single name, since a sign parts a number from it or it has only numbers.
fn splits_into_numbers(line: &str, splitters: &mut [Splitter]) -> bool {
    DELIMITERS.into_iter().zip(splitters).any(|(delimiter, splitter)| {
        let cells = splitter.alone(line);
        match delimiter {
            Spaces => cells.iter().all(|cell| is_number(cell.trim_end_matches(':'))),
            _ => has_number(&cells),
        }
    })
}

fn is_total(cell: &str) -> bool {
    TOTALS.iter().any(|total| total.eq_ignore_ascii_case(cell.trim_end_matches(':')))
}

/// Whether `next` could be the next member of the set that `game` ends with, as in `sub:1` and `3`.
fn continues(game: &str, next: &str) -> bool {
    let Some((_, last)) =
        game.rsplit_once([':', '(', '{', '.']).filter(|_| game.contains([':', '(', '{']))
    else {
        return false;
    };
    let next = next.split("..").next().unwrap_or(next);
    matches!((last.trim().parse::<u64>(), next.parse::<u64>()), (Ok(last), Ok(next)) if last < next)
}

/// Whether a line is the one below the header of a Markdown table.
pub(super) fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains("--") && line.chars().all(|c| "-:|+ \t".contains(c))
}

/// The delimiter that a first line such as `sep=;` declares to Excel.
pub(super) fn declared_delimiter(line: &str) -> Option<u8> {
    let (key, value) = line.trim_start_matches('"').split_once('=')?;
    value.bytes().next().filter(|byte| key.eq_ignore_ascii_case("sep") && byte.is_ascii())
}
