//! Writes tables in LaTeX, so that they fit the width of the text.
//!
//! The columns are measured by the widths of Computer Modern. A table that is too wide is set
//! tighter and, if that is not enough, folded into panels that each repeat the rows' labels.

use std::fmt::Write;
use std::ops::Range;

use grundy_core::Result;
use grundy_core::expr::Tokens;
use grundy_core::table::{Batch, Cell, Field, Kind};
use grundy_core::typeset::{Setter, check_formulas, typeset};

use super::latex_cells::{MARK, PARAGRAPH, SetCell, variable};
use crate::outlet::{Outlet, Print};

/// The most rows of a `tabular`, which cannot cross a page, and the rows that a head is worth.
const TABULAR_ROWS: usize = 40;
const HEAD_ROWS: usize = 4;
/// Rows, or bytes of them, that are measured and set together. More take more memory.
const BLOCK_ROWS: usize = 10_000;
const BLOCK_BYTES: usize = 8 << 20;
/// The width in points of a line less its indent, in `article` at 10 pt, and of one of two columns.
const LINE: f64 = 330.0;
const COLUMN: f64 = 229.0;
/// What stands before and after the sentence of a caption.
pub(super) const SENTENCE: [&str; 2] = [
    "\\begingroup\\small\\frenchspacing\\rightskip=0pt plus 1fil{}",
    "\\par\\endgroup\\nopagebreak\\smallskip",
];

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

fn side(field: &Field) -> char {
    if field.kind == Kind::Text { 'l' } else { 'r' }
}

/// A column's name and cells.
struct SetColumn {
    side: char,
    cells: Vec<SetCell>,
    widest: f64,
    has_paragraph: bool,
}

impl SetColumn {
    fn new(side: char, cells: Vec<SetCell>) -> Self {
        let widest = cells.iter().filter_map(|cell| cell.1).fold(0.0, f64::max);
        let has_paragraph = cells.iter().any(|cell| cell.1.is_none());
        Self { side, cells, widest, has_paragraph }
    }

    fn width(&self, setting: Setting) -> f64 {
        let least = if self.has_paragraph { PARAGRAPH } else { 0.0 };
        (self.widest * setting.scale).max(least) + 2.0 * setting.padding
    }
}

/// Columns, of which the first `keys` label the rows, and the width that they may take.
#[derive(Clone, Copy)]
struct ColumnFold<'a> {
    columns: &'a [SetColumn],
    keys: usize,
    line: f64,
}

type Panel<'a> = Vec<&'a SetColumn>;

fn width<'a>(columns: impl IntoIterator<Item = &'a SetColumn>, setting: Setting) -> f64 {
    columns.into_iter().map(|column| column.width(setting)).sum()
}

impl<'a> ColumnFold<'a> {
    /// The columns in panels of at most `most` besides the keys, which are in all.
    fn fold(self, setting: Setting, most: usize) -> Vec<Panel<'a>> {
        let (keys, others) = self.columns.split_at(self.keys);
        let (mut panels, mut panel, mut used) = (Vec::new(), Vec::from_iter(keys), 0.0);
        let free = self.line - width(keys, setting);
        for column in others {
            let count = panel.len() - keys.len();
            if count > 0 && (count >= most || used + column.width(setting) > free) {
                panels.push(std::mem::replace(&mut panel, Vec::from_iter(keys)));
                used = 0.0;
            }
            used += column.width(setting);
            panel.push(column);
        }
        panels.push(panel);
        panels
    }

    /// The fewest panels, in the largest type that allows, and as even as they can be.
    fn arrange(self) -> (Setting, Vec<Panel<'a>>) {
        let count = |setting, most| self.fold(setting, most).len();
        let fewest = |setting: &Setting| count(*setting, usize::MAX);
        let setting = TIGHT.into_iter().min_by_key(fewest).unwrap_or(PLAIN);
        let panels = fewest(&setting);
        let most = (1..self.columns.len()).find(|&most| count(setting, most) == panels);
        (setting, self.fold(setting, most.unwrap_or(usize::MAX)))
    }
}

pub(crate) struct Latex {
    fields: Vec<Field>,
    pub print: Print,
    held: Batch,
    written: usize,
}

impl Latex {
    pub fn new(fields: &[Field]) -> Self {
        let (held, print) = (Batch::new(fields), Print::default());
        Self { fields: fields.to_vec(), print, held, written: 0 }
    }

    pub fn write(&mut self, batch: &Batch, output: &mut Outlet) -> Result<()> {
        for row in 0..batch.rows() {
            if self.held.rows() == BLOCK_ROWS || self.held.bytes() > BLOCK_BYTES {
                self.set_block(true, output)?;
            }
            self.held.append(batch, row..row + 1);
        }
        Ok(())
    }

    /// A column's name in print.
    fn title(&self, name: &str) -> String {
        let has_values = self.fields.iter().any(|field| Print::is_of_play(&field.name));
        // A list of P-positions has only their coordinates.
        let is_of_play = Print::is_of_play(name)
            || (!has_values && self.print.matrix.is_none() && ["heap", "h1"].contains(&name));
        let play = if self.print.misere && is_of_play { "misère " } else { "" };
        format!("{play}{}", variable(self.print.caption.name(name)))
    }

    /// The head of the column `place`. The corner of a matrix says what it shows.
    fn head(&self, place: usize, tight: bool) -> SetCell {
        let (field, math) = (&self.fields[place], self.print.math);
        let name = |name: &str, tight| SetCell::name(&self.title(name), side(field), tight, math);
        match &self.print.matrix {
            Some(matrix) if place + 1 == matrix.keys => {
                let names = [&matrix.value, &field.name, &matrix.across];
                SetCell::corner(names.map(|text| name(text, false)), side(field))
            }
            Some(matrix) if place >= matrix.keys => SetCell::label(&field.name, &matrix.across),
            _ => name(&field.name, tight),
        }
    }

    /// The held rows by columns. A `tight` table leaves out those that are all null.
    fn columns(&self, tight: bool) -> Vec<SetColumn> {
        let (rows, mut columns) = (self.held.rows(), Vec::new());
        for (i, (field, column)) in self.fields.iter().zip(&self.held.columns).enumerate() {
            let is_key = i < self.print.keys();
            let is_marked = |row| self.print.marks.cells.contains(&(self.written + row, i));
            let is_blank = |row| column.cell(row) == Cell::Null && !is_marked(row);
            let is_asked = self.print.blank.contains(&i);
            if tight && !is_key && !is_asked && rows > 0 && (0..rows).all(is_blank) {
                continue;
            }
            let matrix = self.print.matrix.as_ref().filter(|_| !is_key);
            let name = matrix.map_or(&field.name, |matrix| &matrix.value);
            let cell = |row| {
                if is_asked && !(matrix.is_some() && is_blank(row)) {
                    return SetCell::blank();
                }
                let set = SetCell::cell(column.cell(row), name, tight);
                let set = if is_marked(row) { set.marked() } else { set };
                if self.print.is_bold(self.written + row, i) { set.bold() } else { set }
            };
            let cells: Vec<_> =
                [self.head(i, tight)].into_iter().chain((0..rows).map(cell)).collect();
            columns.push(SetColumn::new(side(field), cells));
        }
        columns
    }

    /// Writes the held rows, after which `more` may come.
    pub fn set_block(&mut self, more: bool, output: &mut Outlet) -> Result<()> {
        if self.print.math {
            self.fields.iter().try_for_each(|field| check_formulas(&field.name))?;
        }
        let line = if self.print.tabular { COLUMN } else { LINE };
        let (mut rows, mut columns) = (self.held.rows(), self.columns(false));
        let transposed = self.print.caption.transposed;
        if transposed {
            let row = |at: usize| columns.iter().map(|column| column.cells[at].clone()).collect();
            let turned =
                (0..=rows).map(|at| SetColumn::new(if at == 0 { 'l' } else { 'r' }, row(at)));
            (rows, columns) = (columns.len() - 1, turned.collect());
        }
        let tight = width(&columns, PLAIN) > line;
        if tight && !transposed {
            columns = self.columns(true);
        }
        let (setting, panels) = match tight {
            true => ColumnFold { columns: &columns, keys: self.print.keys(), line }.arrange(),
            false => (PLAIN, vec![columns.iter().collect()]),
        };
        let height = panels.len() * (rows + HEAD_ROWS);
        let is_tall = more || self.written > 0 || height > TABULAR_ROWS + HEAD_ROWS;
        let long = is_tall && !self.print.tabular;

        let mut out = String::new();
        if self.written == 0 {
            let packages = if long { "booktabs,longtable" } else { "booktabs" };
            _ = writeln!(out, "% Needs \\usepackage{{{packages}}}");
            let notes = self.print.caption.notes();
            self.print.title.iter().chain(&notes).for_each(|text| _ = writeln!(out, "% {text}"));
            if let Some((words, game)) = self.print.caption.sentence(false) {
                let [words, set] = [&words, game].map(|text| typeset(text, false, Setter::Latex));
                let words = words.replace(" = ", "~=~");
                let set = if Tokens::has_arrow(game) { format!("\\texttt{{{set}}}") } else { set };
                // A longtable is centred.
                let centred = if long { "\\centering " } else { "" };
                _ = writeln!(out, "{}{centred}{words}{set}{}", SENTENCE[0], SENTENCE[1]);
            }
        }
        if tight {
            let Setting { command, padding, .. } = setting;
            _ = writeln!(out, "\\begingroup{command}\\setlength{{\\tabcolsep}}{{{padding}pt}}%");
        }
        let mut is_first = self.written == 0;
        for panel in &panels {
            let abreast = (line / width(panel.iter().copied(), setting)) as usize;
            let pieces = if long || transposed {
                vec![Vec::from_iter(Some(0..rows))]
            } else {
                pieces(rows, abreast.max(1))
            };
            for stretches in pieces {
                out.push_str(if is_first || long { "" } else { "\\par\\medskip\n" });
                set_panel(panel, &stretches, long, &mut out);
                is_first = false;
            }
        }
        out.push_str(if tight { "\\par\\endgroup\n" } else { "" });
        if let Some(note) = self.print.marks.note().filter(|_| !more) {
            _ = writeln!(out, "\\par\\smallskip{{\\footnotesize{MARK}\\,{note}\\par}}");
        }
        self.written += self.held.rows();
        self.held = Batch::new(&self.fields);
        output.put(out.as_bytes())
    }
}

/// The rows of each `tabular`, in at most `abreast` stretches that stand side by side.
fn pieces(rows: usize, abreast: usize) -> Vec<Vec<Range<usize>>> {
    let cut = |all: Range<usize>, length: usize| {
        all.clone().step_by(length).map(move |start| start..all.end.min(start + length))
    };
    let stretches = |piece: Range<usize>| {
        let height = piece.len().div_ceil(piece.len().div_ceil(TABULAR_ROWS));
        cut(piece, height).collect()
    };
    if rows == 0 {
        return vec![Vec::from_iter(Some(0..0))];
    }
    cut(0..rows, TABULAR_ROWS * abreast).map(stretches).collect()
}

fn set_panel(panel: &[&SetColumn], stretches: &[Range<usize>], long: bool, out: &mut String) {
    let environment = if long { "longtable" } else { "tabular" };
    let sides: String = panel.iter().map(|column| column.side).collect();
    let sides = vec![sides; stretches.len()].join("|");
    _ = writeln!(out, "\\begin{{{environment}}}{{{sides}}}\n\\toprule");
    for line in 0..=stretches[0].len() {
        let cells = stretches.iter().filter(|rows| line <= rows.len()).flat_map(|rows| {
            let place = if line == 0 { 0 } else { rows.start + line };
            panel.iter().map(move |column| column.cells[place].0.as_str())
        });
        _ = writeln!(out, "{} \\\\", cells.collect::<Vec<_>>().join(" & "));
        if line == 0 {
            out.push_str("\\midrule\n");
            out.push_str(if long { "\\endhead\n\\bottomrule\n\\endfoot\n" } else { "" });
        }
    }
    out.push_str(if long { "\\end{longtable}\n" } else { "\\bottomrule\n\\end{tabular}\n" });
}
