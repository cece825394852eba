//! Keeps text as text in each format.

use std::fmt::Write;

use grundy_core::typeset::latex_character;

/// A LaTeX cell with more characters than this is set as a paragraph.
pub(super) const LATEX_LINE: usize = 60;
/// A LaTeX cell with more characters than this, about a page, is cut: TeX limits a box's size.
const LATEX_CELL: usize = 1500;

/// Whether a spreadsheet would run `text` as a formula, once any apostrophes before it are gone.
pub(super) fn is_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// A formula gets the apostrophe by which spreadsheets know text.
pub(super) fn csv(text: &str, out: &mut String) {
    let is_plain = |c: u8| c.is_ascii_alphanumeric() || b"_-:.()".contains(&c);
    if text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.bytes().all(is_plain) {
        return out.push_str(text);
    }
    out.push_str(if is_formula(text) { "\"'" } else { "\"" });
    for piece in text.split_inclusive('"') {
        out.extend([piece, if piece.ends_with('"') { "\"" } else { "" }]);
    }
    out.push('"');
}

pub(super) fn markdown(text: &str, out: &mut String) {
    for (at, c) in text.char_indices() {
        let is_word = |c: char| c.is_ascii_alphanumeric();
        match c {
            // Inside a word, as in `max_grundy`, it starts no emphasis.
            '_' if text[..at].ends_with(is_word) && text[at + 1..].starts_with(is_word) => {
                out.push(c);
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => out.extend(['\\', c]),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            _ if c.is_control() => out.push(' '),
            _ => out.push(c),
        }
    }
}

/// The cells of a row of a Markdown table, without the marks for bold type and code.
pub(super) fn from_markdown(line: &str) -> Vec<String> {
    let (line, mut cells, mut cell) = (line.trim(), Vec::new(), String::new());
    let mut signs = line.strip_prefix('|').unwrap_or(line).chars().peekable();
    while let Some(sign) = signs.next() {
        match sign {
            '\\' => cell.push(signs.next_if(char::is_ascii_punctuation).unwrap_or(sign)),
            '|' => cells.push(std::mem::take(&mut cell)),
            '*' if signs.next_if_eq(&'*').is_some() => {}
            '`' => {}
            _ => cell.push(sign),
        }
    }
    cells.extend(Some(cell).filter(|last| !last.is_empty()));
    let plain =
        |cell: &String| cell.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    cells.iter().map(plain).collect()
}

/// LaTeX in a box that breaks its lines.
pub(super) fn in_paragraph(latex: &str) -> String {
    format!("\\parbox[t]{{0.45\\linewidth}}{{\\raggedright {latex}\\strut}}")
}

/// A long text in such a box. It uses only what pdflatex has with no package.
pub(super) fn latex_paragraph(text: &str) -> String {
    let (length, mut out, mut unbroken) = (text.chars().count(), String::new(), 0);
    for c in text.chars().take(LATEX_CELL) {
        latex_character(c, &mut out);
        unbroken += 1;
        if c == ',' || unbroken == LATEX_LINE / 4 {
            out.push_str("\\allowbreak{}");
            unbroken = 0;
        }
    }
    if length > LATEX_CELL {
        _ = write!(out, "\\ldots{{}} ({} more characters)", length - LATEX_CELL);
    }
    in_paragraph(&out)
}
