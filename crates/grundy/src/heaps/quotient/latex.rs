//! A quotient as the literature prints it: Q by generators and relations, P, and a table of Φ.

use grundy_core::text::shortened;
use grundy_core::words::listed;

use super::answer::QuotientAnswer;

/// The most rows of a `tabular`, which cannot cross a page.
const TABULAR_ROWS: usize = 30;
/// Widths in points: a line beside the labels of the rows, a letter, and the space between cells.
const LINE: usize = 315;
const LETTER: usize = 5;
const GAP: usize = 6;

pub fn display(answer: &QuotientAnswer) -> String {
    let words = answer.shown_heaps();
    let widest = words.iter().map(|word| word.replace('^', "").len()).max().unwrap_or(1);
    let length = answer.row_length((LINE / (widest.max(2) * LETTER + GAP)).min(12));
    let table = if words.len().div_ceil(length) > TABULAR_ROWS { "longtable" } else { "tabular" };

    let game = shortened(&answer.game, 60).replace(char::is_control, " ");
    let packages = if table == "tabular" { "booktabs" } else { "booktabs,longtable" };
    let mut lines = vec![
        format!("% Needs \\usepackage{{{packages}}}"),
        format!("% The misere quotient of {game}"),
        "\\begingroup\\raggedright\\hangindent=2em\\noindent".into(),
    ];
    let (generators, relations) = (list(&answer.generators), list(&answer.relations));
    lines.push(match answer.generators.is_empty() {
        true => "$\\mathcal{Q} \\cong \\{1\\}$\\par".into(),
        false => format!(
            "$\\mathcal{{Q}} \\cong \\langle {generators} \\mid\n{relations} \\rangle$\\par"
        ),
    });
    lines.push("\\medskip\\hangindent=2em\\noindent".into());
    lines.push(format!("$\\mathcal{{P}} = \\{{ {} \\}}$\\par", list(&answer.p_portion)));
    lines.push("\\medskip\\noindent\\setlength{\\tabcolsep}{3pt}%".into());

    lines.push(format!("\\begin{{{table}}}{{r{}}}\n\\toprule", "c".repeat(length)));
    lines.push(format!("$\\Phi$ & {} \\\\\n\\midrule", listed(0..length, " & ")));
    for (row, words) in words.chunks(length).enumerate() {
        let mut cells: Vec<String> = words.iter().map(|word| format!("${}$", math(word))).collect();
        cells.resize(length, String::new());
        lines.push(format!("${}+$ & {} \\\\", row * length, cells.join(" & ")));
    }
    lines.push(format!("\\bottomrule\n\\end{{{table}}}\\par\\medskip\\noindent"));

    let reach = match answer.preperiod.zip(answer.period) {
        Some((from, period)) => format!("$\\Phi(n + {period}) = \\Phi(n)$ for all $n \\ge {from}$"),
        None => format!("this is the partial quotient of the heaps up to {}", answer.heaps),
    };
    lines.push(format!("$|\\mathcal{{Q}}| = {}$, and {reach}.\\par\\endgroup\n", answer.order));
    lines.join("\n")
}

/// Words with commas, after which a line may break.
fn list(words: &[String]) -> String {
    words.iter().map(|word| math(word)).collect::<Vec<_>>().join(",\\allowbreak\\,\n")
}

/// A word or a relation in mathematics: `a1^12b=1` is `{a_{1}^{12}b = 1}`.
fn math(word: &str) -> String {
    let (mut text, mut rest) = (String::new(), word);
    while let Some(sign) = rest.chars().next() {
        let after = rest[1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &rest[1..rest.len() - after.len()];
        text += &match sign {
            '=' => format!(" = {digits}"),
            '^' if digits.len() > 1 => format!("^{{{digits}}}"),
            '^' => format!("^{digits}"),
            _ if digits.is_empty() => sign.into(),
            _ => format!("{sign}_{{{digits}}}"),
        };
        rest = after;
    }
    if word.contains('=') { format!("{{{text}}}") } else { text }
}
