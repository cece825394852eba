//! One cell of a table in LaTeX, its width by the characters of Computer Modern, and its text again.

use grundy_core::table::Cell;
use grundy_core::typeset::{Setter, italic, typeset};

use super::escape;
use super::number::is_digits;

/// The width in points of a cell that is a paragraph.
pub(super) const PARAGRAPH: f64 = 156.0;
/// What follows a figure that is not proved.
pub(super) const MARK: &str = "$^{?}$";
/// The most lines into which a column's name is broken.
const NAME_LINES: usize = 4;
/// The significant digits of a float.
const FLOAT_DIGITS: i32 = 4;
/// A set with more characters than this is cut, as any text is.
const LONGEST_SET: usize = 1000;

/// A cell in LaTeX, and its width in normal type; `None` for a paragraph.
#[derive(Clone)]
pub(super) struct SetCell(pub String, pub Option<f64>);

impl SetCell {
    fn text(text: &str, tight: bool) -> Self {
        if is_paragraph(text, tight) {
            return Self(escape::latex_paragraph(text), None);
        }
        Self(typeset(text, false, Setter::Latex), Some(width(text)))
    }

    /// A cell of the column `name`.
    pub fn cell(cell: Cell<'_>, name: &str, tight: bool) -> Self {
        match cell {
            Cell::Text(text) => match name {
                "game" => Self::moves(text, tight),
                "genus" => Self::genus(text),
                _ => None,
            }
            .unwrap_or_else(|| Self::text(text, tight)),
            Cell::Int(number) => Self::number(&number.to_string()),
            Cell::Float(number) if number.is_finite() => Self::float(number),
            _ => Self(String::new(), Some(0.0)),
        }
    }

    fn number(digits: &str) -> Self {
        match digits.starts_with('-') {
            true => Self(format!("${digits}$"), Some(width(digits) + 5.0)),
            false => Self(digits.to_owned(), Some(width(digits))),
        }
    }

    fn float(number: f64) -> Self {
        let power = if number == 0.0 { 0 } else { number.abs().log10().floor() as i32 };
        if (-4..12).contains(&power) {
            let digits = format!("{number:.*}", (FLOAT_DIGITS - 1 - power).max(0) as usize);
            let exact = number.to_string();
            return Self::number(if exact.len() < digits.len() { &exact } else { &digits });
        }
        let digits = format!("{number:.*e}", FLOAT_DIGITS as usize - 1);
        let (lead, power) = digits.split_once('e').expect("this form has an exponent");
        Self(format!("${lead}\\times10^{{{power}}}$"), Some(width(&digits) + 22.0))
    }

    /// A subtraction game or an all-but game by its finite set.
    fn moves(game: &str, tight: bool) -> Option<Self> {
        let (kind, list) = game.split_once(':')?;
        let before = [("sub", ""), ("allbut", "all but ")].iter().find(|one| one.0 == kind)?.1;
        let mut numbers = list.split(',').flat_map(|item| item.splitn(2, ".."));
        (list.len() <= LONGEST_SET && numbers.all(is_digits)).then_some(())?;
        let (set, shown) = (list.replace("..", ",\\ldots,"), list.replace("..", ",...,"));
        let shown = format!("{before}00{shown}");
        if is_paragraph(&shown, tight) {
            let set = set.replace(',', ",\\allowbreak ");
            return Some(Self(escape::in_paragraph(&format!("{before}$\\{{{set}\\}}$")), None));
        }
        // Mathematics has a thin space after each comma.
        let spaces = 1.7 * set.matches(',').count() as f64;
        Some(Self(format!("{before}$\\{{{set}\\}}$"), Some(width(&shown) + spaces)))
    }

    fn genus(text: &str) -> Option<Self> {
        let is_plain = |part: &str| is_digits(&part.replace(['(', ')'], ""));
        let (base, power) = text.split_once('^').filter(|(a, b)| is_digits(a) && is_plain(b))?;
        Some(Self(format!("${base}^{{{power}}}$"), Some(width(base) + 0.8 * width(power))))
    }

    /// A column's name, with a line for each word if it is `tight`. With `math` it may hold formulas.
    pub fn name(name: &str, side: char, tight: bool, math: bool) -> Self {
        if math && name.contains('$') {
            let shown = name.replace(['$', '\\', '{', '}', '^', '_'], "");
            return Self(typeset(name, true, Setter::Latex), Some(width(&shown)));
        }
        let words = name.split(['_', ' ']).filter(|word| !word.is_empty());
        let words: Vec<_> = words.map(|word| Self::text(word, tight)).collect();
        let width = words.iter().try_fold(0.0, |most, word| Some(word.1?.max(most)));
        if !tight || !(2..=NAME_LINES).contains(&words.len()) || width.is_none() {
            return Self::text(name, tight);
        }
        let lines = words.into_iter().map(|word| word.0).collect::<Vec<_>>().join("\\\\");
        Self(stacked(&lines, side), width)
    }

    /// The head of a matrix's column, which was a cell of the column `name`.
    pub fn label(text: &str, name: &str) -> Self {
        Self::cell(text.parse().map_or(Cell::Text(text), Cell::Int), name, false)
    }

    /// The names of a matrix's cells, rows and columns.
    pub fn corner([value, down, across]: [Self; 3], side: char) -> Self {
        let lines = format!("{}\\\\{} $\\backslash$ {}", value.0, down.0, across.0);
        let width = || Some(value.1?.max(down.1? + across.1? + 12.0));
        Self(stacked(&lines, side), width())
    }

    pub fn marked(self) -> Self {
        // Two dollar signs in a row would open a display.
        let gap = if self.0.ends_with('$') { "{}" } else { "" };
        Self(self.0 + gap + MARK, self.1.map(|width| width + 4.5))
    }

    pub fn bold(self) -> Self {
        let math = if self.0.contains('$') { "\\boldmath{}" } else { "" };
        match self.0.is_empty() {
            true => self,
            false => {
                Self(format!("\\textbf{{{math}{}}}", self.0), self.1.map(|width| 1.15 * width))
            }
        }
    }

    /// A line to write an answer on.
    pub fn blank() -> Self {
        Self("\\underline{\\qquad}".into(), Some(20.0))
    }
}

fn stacked(lines: &str, side: char) -> String {
    format!("\\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{lines}\\end{{tabular}}")
}

/// A name of one letter as a variable.
pub(super) fn variable(name: &str) -> String {
    if name.len() == 1 { name.chars().map(italic).collect() } else { name.to_owned() }
}

fn is_paragraph(text: &str, tight: bool) -> bool {
    text.chars().count() > escape::LATEX_LINE || (tight && width(text) > PARAGRAPH)
}

/// At least about the width of a text, in points.
fn width(text: &str) -> f64 {
    let of = |c: char| match c {
        '.' | ',' | ':' | ';' | 'i' | 'l' | '\'' | '!' => 2.8,
        ' ' | '-' | 'f' | 'j' | 'r' | 's' | 't' | '(' | ')' | '_' => 3.95,
        'c' | 'e' | 'z' => 4.45,
        '0'..='9' | 'a' | 'g' | 'o' => 5.0,
        'm' | 'w' | '%' => 8.4,
        'M' | 'W' => 10.3,
        'a'..='z' => 5.6,
        _ if c.is_ascii() => 7.8,
        // It is shown by its code point.
        _ if typeset(&c.to_string(), false, Setter::Latex).contains("U+") => 52.0,
        _ => 10.2,
    };
    text.chars().map(of).sum()
}

/// What the commands in a cell stand for. Any other one only sets type.
const COMMANDS: [(&str, &str); 9] = [
    ("textless", "<"),
    ("textgreater", ">"),
    ("textbar", "|"),
    ("textbackslash", "\\"),
    ("backslash", "\\"),
    ("textasciitilde", "~"),
    ("textasciicircum", "^"),
    ("ldots", "…"),
    ("times", "×"),
];
const STYLES: &str = "textbf texttt textit emph mathcal mathbf mathrm bf mbox allowbreak strut \
                      raggedright centering boldmath underline qquad hline toprule midrule bottomrule";

/// The text that a cell shows.
pub(super) fn plain(cell: &str) -> String {
    let cell = cell.trim().trim_start_matches("\\parbox[t]{0.45\\linewidth}");
    if let Some((_, lines)) = cell.strip_suffix("\\end{tabular}").and_then(|c| c.split_once("@{}}"))
    {
        let between = if lines.contains("\\backslash") { ": " } else { "_" };
        return lines.split("\\\\").map(plain).collect::<Vec<_>>().join(between);
    }
    let (mut text, mut signs) = (String::new(), cell.chars().peekable());
    while let Some(sign) = signs.next() {
        if sign != '\\' {
            text.extend(Some(sign).filter(|&sign| !"${}".contains(sign)));
            continue;
        }
        let name: String =
            std::iter::from_fn(|| signs.next_if(char::is_ascii_alphabetic)).collect();
        match COMMANDS.iter().find(|(known, _)| *known == name) {
            Some((_, shown)) => text += shown,
            None if name.is_empty() => text.extend(signs.next()),
            None if STYLES.split(' ').any(|style| style == name) => _ = signs.next_if_eq(&' '),
            None => text += &format!("\\{name}"),
        }
    }
    let text = text.trim().replace("×10^", "e").replace("^?", "?");
    let set = |start| text.strip_prefix(start)?.strip_suffix('}').filter(|_| cell.contains("$\\{"));
    let moves = [("{", "sub"), ("all but {", "allbut")]
        .into_iter()
        .find_map(|(start, kind)| Some(format!("{kind}:{}", set(start)?.replace(",…,", ".."))));
    moves.unwrap_or(text)
}

/// What is read of a cell that was written with this text.
pub(crate) fn as_read_from_latex(text: &str) -> String {
    plain(&typeset(text, false, Setter::Latex))
}
