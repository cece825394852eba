//! Writes tables in LaTeX, so that they fit the width of the text.
//!
//! The columns are measured by the widths of Computer Modern. A table that is too wide is set
//! tighter and, if that is not enough, folded into panels that each repeat the first column.

use std::fmt::Write;

use grundy_core::Result;
use grundy_core::table::{Batch, Cell, Field, Kind};

use super::escape;
use crate::writer::{Decoration, Output};

/// The most rows of a `tabular`, which cannot cross a page, and the rows that a head is worth.
const TABULAR_ROWS: usize = 40;
const HEAD_ROWS: usize = 4;
/// Rows, or bytes of them, that are measured and set together. More take more memory.
const BLOCK_ROWS: usize = 10_000;
const BLOCK_BYTES: usize = 8 << 20;
/// Widths in points, in `article` at 10 pt: a line less its indent, and a cell that is a paragraph.
const LINE: f64 = 330.0;
const PARAGRAPH: f64 = 156.0;
/// The most lines into which a column's name is broken.
const NAME_LINES: usize = 4;

/// A size of type, its width against the normal one, and the space on either side of a column.
#[derive(Clone, Copy)]
struct Setting {
    command: &'static str,
    scale: f64,
    padding: f64,
}

const PLAIN: Setting = Setting { command: "", scale: 1.0, padding: 6.0 };
const TIGHT: [Setting; 3] = [
    Setting { command: "", scale: 1.0, padding: 4.0 },
    Setting { command: "\\small", scale: 0.93, padding: 3.5 },
    Setting { command: "\\footnotesize", scale: 0.85, padding: 2.5 },
];

/// A cell in LaTeX, and its width in normal type; `None` for a paragraph.
struct Set(String, Option<f64>);

impl Set {
    fn text(text: &str, tight: bool) -> Self {
        let (mut out, width) = (String::new(), text.chars().map(width_of).sum());
        if text.chars().count() > escape::LATEX_LINE || (tight && width > PARAGRAPH) {
            escape::latex_paragraph(text, &mut out);
            return Self(out, None);
        }
        escape::latex(text, &mut out);
        Self(out, Some(width))
    }

    fn cell(cell: Cell<'_>, tight: bool) -> Self {
        match cell {
            Cell::Text(text) => Self::text(text, tight),
            Cell::Int(number @ ..0) => {
                Self(format!("${number}$"), Self::text(&format!("{number}0"), false).1)
            }
            Cell::Int(number) => Self::text(&number.to_string(), false),
            Cell::Float(number) if number.is_finite() => Self::text(&format!("{number:?}"), false),
            _ => Self(String::new(), Some(0.0)),
        }
    }

    /// A column's name, with a line for each word if it is `tight`.
    fn name(field: &Field, tight: bool) -> Self {
        let words = field.name.split(['_', ' ']).filter(|word| !word.is_empty());
        let words: Vec<_> = words.map(|word| Self::text(word, tight)).collect();
        let width = words.iter().try_fold(0.0, |most, word| Some(word.1?.max(most)));
        if !tight || !(2..=NAME_LINES).contains(&words.len()) || width.is_none() {
            return Self::text(&field.name, tight);
        }
        let lines = words.into_iter().map(|word| word.0).collect::<Vec<_>>().join("\\\\");
        let side = side(field);
        Self(format!("\\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{lines}\\end{{tabular}}"), width)
    }

    fn bold(self) -> Self {
        Self(format!("\\textbf{{{}}}", self.0), self.1.map(|width| 1.15 * width))
    }
}

/// At least about the width of a character, in points.
fn width_of(c: char) -> f64 {
    match c {
        '.' | ',' | ':' | ';' | 'i' | 'l' | '\'' | '!' => 2.8,
        ' ' | '-' | 'f' | 'j' | 'r' | 's' | 't' | '(' | ')' | '_' => 3.95,
        'c' | 'e' | 'z' => 4.45,
        '0'..='9' | 'a' | 'g' | 'o' => 5.0,
        'm' | 'w' | '%' => 8.4,
        'M' | 'W' => 10.3,
        'a'..='z' => 5.6,
        _ if c.is_ascii() => 7.8,
        'À'..='ÿ' if !"ÐÞðþ÷".contains(c) => 10.2,
        // It may be shown by its code point.
        _ => 52.0,
    }
}

fn side(field: &Field) -> char {
    if field.kind == Kind::Text { 'l' } else { 'r' }
}

/// A column's name and cells.
struct SetColumn {
    side: char,
    cells: Vec<Set>,
    widest: f64,
    has_paragraph: bool,
}

impl SetColumn {
    fn width(&self, setting: Setting) -> f64 {
        let least = if self.has_paragraph { PARAGRAPH } else { 0.0 };
        (self.widest * setting.scale).max(least) + 2.0 * setting.padding
    }
}

/// The columns in panels of at most `most` besides the first, which is in all.
fn fold(columns: &[SetColumn], setting: Setting, most: usize) -> Vec<Vec<&SetColumn>> {
    let Some((key, others)) = columns.split_first() else { return Vec::new() };
    let (mut panels, mut panel, mut width) = (Vec::new(), vec![key], key.width(setting));
    for column in others {
        if panel.len() > 1 && (panel.len() > most || width + column.width(setting) > LINE) {
            panels.push(std::mem::replace(&mut panel, vec![key]));
            width = key.width(setting);
        }
        width += column.width(setting);
        panel.push(column);
    }
    panels.push(panel);
    panels
}

/// The fewest panels, in the largest type that allows, and as even as they can be.
fn arrange(columns: &[SetColumn]) -> (Setting, Vec<Vec<&SetColumn>>) {
    let count = |setting, most| fold(columns, setting, most).len();
    let fewest = |setting: &Setting| count(*setting, usize::MAX);
    let setting = TIGHT.into_iter().min_by_key(fewest).unwrap_or(PLAIN);
    let panels = fewest(&setting);
    let most = (1..columns.len()).find(|&most| count(setting, most) == panels);
    (setting, fold(columns, setting, most.unwrap_or(usize::MAX)))
}

pub(crate) struct Latex {
    fields: Vec<Field>,
    pub decoration: Decoration,
    held: Batch,
    written: usize,
}

impl Latex {
    pub fn new(fields: &[Field]) -> Self {
        let (held, decoration) = (Batch::new(fields), Decoration::default());
        Self { fields: fields.to_vec(), decoration, held, written: 0 }
    }

    pub fn write(&mut self, batch: &Batch, output: &mut Output) -> Result<()> {
        for row in 0..batch.rows() {
            if self.held.rows() == BLOCK_ROWS || self.held.bytes() > BLOCK_BYTES {
                self.set_block(true, output)?;
            }
            self.held.append(batch, row..row + 1);
        }
        Ok(())
    }

    pub fn finish(mut self, output: &mut Output) -> Result<()> {
        self.set_block(false, output)
    }

    /// The held rows by columns. A `tight` table leaves out those that are all null.
    fn columns(&self, tight: bool) -> Vec<SetColumn> {
        let rows = self.held.rows();
        let mut columns = Vec::new();
        for (i, (field, column)) in self.fields.iter().zip(&self.held.columns).enumerate() {
            if tight && i > 0 && rows > 0 && (0..rows).all(|row| column.cell(row) == Cell::Null) {
                continue;
            }
            let cell = |row| {
                let set = Set::cell(column.cell(row), tight);
                if self.decoration.bold.contains(&(self.written + row, i)) {
                    set.bold()
                } else {
                    set
                }
            };
            let cells: Vec<_> =
                [Set::name(field, tight)].into_iter().chain((0..rows).map(cell)).collect();
            let widest = cells.iter().filter_map(|cell| cell.1).fold(0.0, f64::max);
            let has_paragraph = cells.iter().any(|cell| cell.1.is_none());
            columns.push(SetColumn { side: side(field), cells, widest, has_paragraph });
        }
        columns
    }

    /// Writes the held rows, after which `more` may come.
    fn set_block(&mut self, more: bool, output: &mut Output) -> Result<()> {
        let (rows, mut columns) = (self.held.rows(), self.columns(false));
        let tight = columns.iter().map(|column| column.width(PLAIN)).sum::<f64>() > LINE;
        if tight {
            columns = self.columns(true);
        }
        let (setting, panels) =
            if tight { arrange(&columns) } else { (PLAIN, vec![columns.iter().collect()]) };
        let height = panels.len() * (rows + HEAD_ROWS);
        let long = more || self.written > 0 || height > TABULAR_ROWS + HEAD_ROWS;

        let mut out = String::new();
        if self.written == 0 {
            let packages = if long { "booktabs,longtable" } else { "booktabs" };
            _ = writeln!(out, "% Needs \\usepackage{{{packages}}}");
            self.decoration.caption.iter().for_each(|text| _ = writeln!(out, "% {text}"));
        }
        if tight {
            let Setting { command, padding, .. } = setting;
            _ = writeln!(out, "\\begingroup{command}\\setlength{{\\tabcolsep}}{{{padding}pt}}%");
        }
        for (i, panel) in panels.iter().enumerate() {
            out.push_str(if i > 0 && !long { "\\par\\medskip\n" } else { "" });
            set_panel(panel, rows, long, &mut out);
        }
        out.push_str(if tight { "\\par\\endgroup\n" } else { "" });
        self.written += rows;
        self.held = Batch::new(&self.fields);
        output.put(out.as_bytes())
    }
}

fn set_panel(panel: &[&SetColumn], rows: usize, long: bool, out: &mut String) {
    let environment = if long { "longtable" } else { "tabular" };
    let sides: String = panel.iter().map(|column| column.side).collect();
    _ = writeln!(out, "\\begin{{{environment}}}{{{sides}}}\n\\toprule");
    for line in 0..=rows {
        let cells: Vec<&str> = panel.iter().map(|column| column.cells[line].0.as_str()).collect();
        _ = writeln!(out, "{} \\\\", cells.join(" & "));
        if line == 0 {
            out.push_str("\\midrule\n");
            out.push_str(if long { "\\endhead\n\\bottomrule\n\\endfoot\n" } else { "" });
        }
    }
    out.push_str(if long { "\\end{longtable}\n" } else { "\\bottomrule\n\\end{tabular}\n" });
}
