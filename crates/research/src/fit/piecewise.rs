//! A formula by cases as a check, for people and in LaTeX.

use grundy_core::Result;
use grundy_core::expr::Expr;

use super::conjecture::{FoundFormula, either, placeholders};
use super::latex::{PERHAPS_EQUALS, Tightness, within};
use super::sum::Typesetting;

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

pub(super) fn check(found: &FoundFormula, of: &str, variables: &[String]) -> String {
    let expression = found.expression(&borrowed(variables));
    match found.is_condition {
        true => format!("{of} == ({expression})"),
        false => format!("{of} == {expression}"),
    }
}

/// What follows the word "Conjecture" and its conditions.
pub(super) fn text(found: &FoundFormula, of: &str, variables: &[String]) -> String {
    let mut names = variables.to_vec();
    let floor = found.terms.beatty(&borrowed(variables));
    names.extend(floor.map(|(floor, n)| floor.written(&n, Typesetting::Plain)));
    let cases = found.cases(&borrowed(&names));
    match &cases[..] {
        [(only, _)] => format!(": {of} = {only}"),
        [(piece, clauses), _] if found.is_condition => {
            let outcome = if piece == "1" { "P" } else { "N" };
            let start = if clauses.len() > 1 { "\n     " } else { " " };
            format!(": a position is {outcome} just if{start}{}", clauses.join("\n  or "))
        }
        _ => {
            let width = cases.iter().map(|case| case.0.chars().count()).max().unwrap_or(0);
            let line = |(place, (piece, clauses)): (usize, &(String, Vec<String>))| {
                let condition = match place {
                    _ if clauses.is_empty() => "otherwise".to_owned(),
                    0 => format!("if {}", either(clauses)),
                    _ => format!("else if {}", either(clauses)),
                };
                format!("\n  {of} = {piece:width$}  {condition}")
            };
            format!(":{}", cases.iter().enumerate().map(line).collect::<String>())
        }
    }
}

pub(super) fn latex(found: &FoundFormula, of: &str, variables: &[String]) -> Result<String> {
    let (names, mut symbols) = (placeholders(variables.len() + 1), variables.to_vec());
    let names = borrowed(&names);
    let set = |text: &str, symbols: &[String], least| -> Result<String> {
        Ok(within(&Expr::parse(text, &names)?.tree, &|slot| symbols[slot].clone(), least))
    };
    if let Some((floor, n)) = found.terms.beatty(&names) {
        symbols.push(floor.written(&set(&n, variables, Tightness::Atom)?, Typesetting::Latex));
    }
    let set = |text: &str| set(text, &symbols, Tightness::Or);
    let cases = found.cases(&names);
    let lines = |clauses: &[String], between: &str| -> Result<String> {
        Ok(clauses.iter().map(|clause| set(clause)).collect::<Result<Vec<_>>>()?.join(between))
    };
    Ok(match &cases[..] {
        [(only, _)] => format!("{of} {PERHAPS_EQUALS} {}", set(only)?),
        [(piece, clauses), _] if found.is_condition => {
            let outcome = if piece == "1" { "P" } else { "N" };
            let condition = match lines(clauses, ", \\text{ or} \\\\\n  ")? {
                one if clauses.len() == 1 => one,
                many => format!("\\begin{{cases}}\n  {many}\n\\end{{cases}}"),
            };
            let position = variables.join(", ");
            format!("({position}) \\in \\mathcal{{{outcome}}} \\stackrel{{?}}{{\\iff}} {condition}")
        }
        _ => {
            let line = |(place, (piece, clauses)): (usize, &(String, Vec<String>))| {
                let word = match place {
                    _ if clauses.is_empty() => "otherwise",
                    0 => "if ",
                    _ => "else if ",
                };
                let condition = lines(clauses, ", \\\\\n  & \\text{or if } ")?;
                Ok(format!("  {} & \\text{{{word}}} {condition}", set(piece)?)
                    .trim_end()
                    .to_owned())
            };
            let lines = cases.iter().enumerate().map(line).collect::<Result<Vec<_>>>()?;
            let lines = lines.join(" \\\\\n");
            format!("{of} {PERHAPS_EQUALS} \\begin{{cases}}\n{lines}\n\\end{{cases}}")
        }
    })
}
