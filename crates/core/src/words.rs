//! Pieces of text for answers and explanations. Long lists are cut, so that the text stays short
//! whatever the size of the position.

use std::fmt::Display;

use crate::text::counted;

/// The most numbers of a list that are shown.
pub const SHOWN: usize = 12;
/// The width to which prose is wrapped.
const WIDTH: usize = 80;
/// The most cells in a line of a board.
pub const BOARD: i128 = 36;

/// The explanation of a value that was read from a table.
pub const MEX_ACCOUNT: &str =
    "The value comes from the mex rule, applied to every smaller position.";

/// All the items, with `between` them.
pub fn listed(items: impl IntoIterator<Item = impl Display>, between: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(between)
}

/// The same for people: the middle of a long list is left out.
pub fn joined<T: Display>(items: &[T], between: &str) -> String {
    match items {
        [.., last] if items.len() > SHOWN => {
            format!("{}{between}…{between}{last}", listed(&items[..SHOWN / 2], between))
        }
        _ => listed(items, between),
    }
}

/// "1, 2 or 3".
pub fn series<T: Display>(items: &[T], conjunction: &str) -> String {
    match items {
        [most @ .., last] if (2..=SHOWN).contains(&items.len()) => {
            format!("{} {conjunction} {last}", joined(most, ", "))
        }
        _ => joined(items, ", "),
    }
}

/// "(3, 5, 7)".
pub fn tuple(position: &[i128]) -> String {
    format!("({})", joined(position, ", "))
}

/// "5 → 2", "5 → 2 + 2" or "5 → 2, 7 → 4".
pub fn changes(from: &[i128], to: &[i128]) -> String {
    if let [heap] = from {
        return format!("{heap} → {}", joined(to, " + "));
    }
    let changed = from.iter().zip(to).filter(|(old, new)| old != new);
    let changed: Vec<_> = changed.map(|(old, new)| format!("{old} → {new}")).collect();
    // Two moves may differ in any of their changes, so these are cut later than other lists.
    if changed.len() > 8 * SHOWN { joined(&changed, ", ") } else { changed.join(", ") }
}

/// "1 ⊕ 2 = 3", or the sum alone if there is only one term or many.
pub fn nim_sum(values: &[u128]) -> String {
    let sum = values.iter().fold(0, |sum, value| sum ^ value);
    let terms = joined(values, " ⊕ ");
    if values.len() < 2 || terms.len() > WIDTH {
        sum.to_string()
    } else {
        format!("{terms} = {sum}")
    }
}

/// Indented lines of aligned cells. `align` has `<` or `>` for each column, and its last goes on.
pub fn columns(rows: &[Vec<String>], align: &str) -> String {
    let width = |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.chars().count())).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let mut line = String::new();
        for (at, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            line += &match align.as_bytes()[at.min(align.len() - 1)] {
                _ if width == 0 => continue,
                b'<' => format!("  {cell:<width$}"),
                _ => format!("  {cell:>width$}"),
            };
        }
        line.trim_end().to_string()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Paragraphs as one text. Prose is wrapped; an indented block is kept as it is.
pub fn layout(paragraphs: &[String]) -> String {
    let wrap = |paragraph: &String| {
        if paragraph.starts_with(' ') || paragraph.contains('\n') {
            return paragraph.clone();
        }
        let (mut text, mut used) = (String::new(), 0);
        for word in paragraph.split(' ') {
            let length = word.chars().count();
            if used > 0 {
                let full = used + 1 + length > WIDTH;
                text.push(if full { '\n' } else { ' ' });
                used = if full { 0 } else { used + 1 };
            }
            text += word;
            used += length;
        }
        text
    };
    paragraphs.iter().map(wrap).collect::<Vec<_>>().join("\n\n")
}

/// Rows of exploding dots in a base of 2 or −2, stacked so that their columns line up.
pub struct Dots {
    base: i128,
    boxes: u32,
    rows: Vec<Vec<String>>,
}

impl Dots {
    /// The most boxes that are drawn wide, under their worth.
    const HEADED: u32 = 11;

    /// Room for the codes whose bits are all in `widest`.
    pub fn new(base: i128, widest: u128) -> Self {
        let mut dots = Self { base, boxes: (widest | 1).ilog2() + 1, rows: Vec::new() };
        if dots.boxes <= Self::HEADED {
            dots.line("", |place| base.pow(place).to_string(), "");
        }
        dots
    }

    /// A row with any text in each box.
    pub fn line(&mut self, label: impl Display, cell: impl Fn(u32) -> String, note: &str) {
        let cells = (0..self.boxes).rev().map(cell);
        let mut row = vec![label.to_string()];
        if self.boxes <= Self::HEADED {
            let width = |place: u32| self.base.pow(place).to_string().len();
            let width = (0..self.boxes).map(width).max().unwrap_or(1);
            row.push(cells.map(|cell| format!(" {cell:>width$}")).collect());
        } else {
            row.push(cells.collect());
        }
        row.push(note.into());
        self.rows.push(row);
    }

    /// A row with a dot for each bit of `code`.
    pub fn row(&mut self, label: impl Display, code: u128, note: &str) {
        self.line(label, |place| if code >> place & 1 == 1 { "●" } else { "·" }.into(), note);
    }

    /// A row that points at the columns of `marked`.
    pub fn marks(&mut self, label: &str, marked: u128) {
        self.line(label, |place| if marked >> place & 1 == 1 { "^" } else { " " }.into(), "");
    }

    /// Rows for a list of numbers; of a long list, the first few and the one at `keep`.
    pub fn stack(&mut self, numbers: &[i128], code: fn(i128) -> u128, keep: Option<usize>) {
        let mut hidden = 0;
        for (at, &number) in numbers.iter().enumerate() {
            if numbers.len() <= SHOWN || at < SHOWN / 2 || keep == Some(at) {
                self.row(number, code(number), "");
            } else {
                hidden += 1;
            }
        }
        if hidden > 0 {
            self.rows.push(vec!["…".into(), format!("and {}", counted(hidden, "more row"))]);
        }
    }

    pub fn text(&self) -> String {
        columns(&self.rows, "><")
    }
}

/// A strip of squares from `first` on, with the coins stacked on them, if it is small enough.
pub fn strip(coins: &[i128], first: i128) -> Option<String> {
    /// The tallest stack that is drawn coin by coin.
    const TALL: usize = 6;
    let last = coins.iter().copied().max().filter(|&last| last <= BOARD * 2 / 3)?.max(first);
    let on = |square| coins.iter().filter(|&&coin| coin == square).count();
    let counts: Vec<usize> = (first..=last).map(on).collect();
    let tallest = counts.iter().copied().max().unwrap_or(0);
    let mut rows: Vec<Vec<String>> = Vec::new();
    for level in (0..if tallest > TALL { 1 } else { tallest.max(1) }).rev() {
        let cell = |&count: &usize| match count {
            0 if level == 0 => "·".into(),
            _ if tallest > TALL => format!("{count}●"),
            _ if count > level => "●".into(),
            _ => String::new(),
        };
        rows.push(counts.iter().map(cell).collect());
    }
    rows.push((first..=last).map(|square| square.to_string()).collect());
    Some(columns(&rows, ">"))
}

/// A row of marks for each number, if they are few and small enough.
pub fn tallies(numbers: &[i128], mark: &str) -> Option<String> {
    if numbers.is_empty() || numbers.len() > SHOWN || numbers.iter().any(|n| n.abs() > BOARD) {
        return None;
    }
    let row = |&n: &i128| {
        let marks = vec![if n < 0 { "○" } else { mark }; n.unsigned_abs() as usize];
        vec![n.to_string(), marks.join(" ")]
    };
    Some(columns(&numbers.iter().map(row).collect::<Vec<_>>(), "><"))
}

/// All the numbers of a position, as in "(3, 5, 7)".
pub fn numbers_in_full(position: &[i128]) -> String {
    format!("({})", listed(position, ", "))
}
