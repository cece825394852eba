//! Opens a stored table by what it holds, whatever its name.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use grundy_core::notation::is_rule_file;
use grundy_core::table::{Cell, Source, find_field};
use grundy_core::{Control, Error, ErrorKind, Result};

use crate::names::{GAME, own_names};
use crate::parquet::{Dataset, MAGIC};
use crate::restored::restored;
use crate::text::{self, BareList, Delimited, GameVisitor, Json, RowsIn, TextFile};
use crate::{Caption, Format, NAMES_A_FILE};

/// How files that are no tables begin, and what they are.
const FOREIGN: [(&[u8], &str); 8] = [
    (b"PK\x03\x04", "a spreadsheet or a zip archive; save the table as CSV"),
    (b"\xD0\xCF\x11\xE0", "a spreadsheet; save the table as CSV"),
    (b"\x1F\x8B", "compressed with gzip; unpack it first"),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"),
    (b"ARROW1", "an Arrow (Feather) file; save the table as Parquet"),
    (b"\x89PNG", "a picture, not a table"),
    (b"%PDF", "a PDF document, not a table"),
    (b"<", "an XML or HTML document, not a table"),
];

#[derive(Clone, Copy, PartialEq)]
enum Sniffed {
    Parquet,
    Json,
    Latex,
    Lines,
    /// A pipe or a device, which can be read only once.
    Stream,
}

fn contents(path: &Path) -> Result<Sniffed> {
    let failed = |cause| Error::io("read", path, cause);
    let about = fs::metadata(path).map_err(failed)?;
    if about.is_dir() {
        return Ok(Sniffed::Parquet);
    }
    if !about.is_file() {
        return Ok(Sniffed::Stream);
    }
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(8).read_to_end(&mut start)).map_err(failed)?;
    let refuse = |what| Err(Error::input(format!("{} is {what}", path.display())));
    let foreign = FOREIGN.iter().find(|(magic, _)| start.starts_with(magic));
    // Markdown may start with a comment.
    if let Some((_, what)) = foreign.filter(|_| !start.starts_with(b"<!-- ")) {
        return refuse(*what);
    }
    match Format::of(path) {
        _ if start.starts_with(MAGIC) => Ok(Sniffed::Parquet),
        Ok(Format::Parquet) if start.is_empty() => refuse("empty, not a Parquet file"),
        Ok(Format::Parquet) => refuse("not a Parquet file, or its start is damaged"),
        Ok(Format::Latex) => Ok(Sniffed::Latex),
        Ok(Format::Json) => Ok(Sniffed::Json),
        _ => {
            let head = TextFile::open(path)?.head()?;
            let is_json = head.content().next().is_some_and(|line| {
                let start: String = line.chars().filter(|c| !c.is_whitespace()).take(2).collect();
                ["[", "[{", "[]", "{\""].contains(&start.as_str())
            });
            Ok(if is_json { Sniffed::Json } else { Sniffed::Lines })
        }
    }
}

/// Opens Parquet, a folder of Parquet files, or any table or sequence in text.
pub fn open(path: &Path) -> Result<Box<dyn Source>> {
    open_with(path, &Control::new())
}

/// As [`open`], but `control` can cancel it: text is read once through to learn its columns.
pub fn open_with(path: &Path, control: &Control) -> Result<Box<dyn Source>> {
    let format = contents(path)?;
    let head = match format {
        Sniffed::Parquet => return Ok(Box::new(Dataset::open(path, control)?)),
        Sniffed::Stream => {
            let name = path.display();
            return Err(Error::input(format!("{name} is not a regular file; save it as one")));
        }
        _ => match TextFile::open(path)?.head() {
            // JSON has no limit on the length of a line.
            Err(error) if format == Sniffed::Json && error.kind() == ErrorKind::Limit => {
                return Ok(Box::new(Json::open(path, control)?));
            }
            head => head?,
        },
    };
    let is_json = format == Sniffed::Json;
    let sheet = match format {
        Sniffed::Latex => Some(text::latex_sheet(path, &head)?),
        _ => text::sheet_in(path, &head, is_json)?,
    };
    let table: Box<dyn Source> = match sheet {
        Some(sheet) => Box::new(Delimited::new(path, RowsIn::Held(sheet), control)?),
        None if let Some(list) = BareList::open(path, &head, is_json) => Box::new(list),
        None if is_json => Box::new(Json::open(path, control)?),
        None => Box::new(Delimited::open(path, &head, control)?),
    };
    restored(table, head.caption, path, control)
}

/// Visits the games of a list, or of a table's `game` column.
pub fn games(path: &Path, visit: &mut GameVisitor) -> Result<()> {
    match contents(path)? {
        Sniffed::Stream => text::games(path, visit),
        Sniffed::Lines if TextFile::open(path)?.head()?.caption == Caption::default() => {
            text::games(path, visit)
        }
        _ => games_of(&*open(path)?, path, visit),
    }
}

/// Visits the `game` column of the table from `path`.
pub fn games_of(table: &dyn Source, path: &Path, visit: &mut GameVisitor) -> Result<()> {
    let column =
        find_field(&own_names(table.fields()), GAME).map_err(|e| e.within(path.display()))?;
    let mut row = 0;
    table.scan(&[column], &mut |batch| {
        (0..batch.rows()).try_for_each(|index| {
            row += 1;
            match batch.columns[0].cell(index) {
                Cell::Text(game) if is_rule_file(game) => {
                    Err(Error::input(format!("{}, row {row}: {NAMES_A_FILE}", path.display())))
                }
                Cell::Text(game) if !game.trim().is_empty() => visit(row, game.trim(), false),
                _ => Err(Error::input(format!("{}: row {row} has no game", path.display()))),
            }
        })
    })
}

/// What a message calls the table at `path`.
pub fn shown(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}
