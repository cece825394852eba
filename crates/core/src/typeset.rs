//! Text as LaTeX sets it, for tables and figures alike.
//!
//! Text stays text. A variable is one of Unicode's italic letters, such as 𝑛, and it makes
//! mathematics of the digits and signs around it. Only if the user asks is a *formula*, what stands
//! between two dollar signs, passed on as it is.

use crate::text::shortened;
use crate::{Error, Result, argument};

const ITALIC_A: u32 = 0x1d434;
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Plain characters, and the same raised or lowered.
type Script = [&'static str; 2];
const RAISED: Script =
    ["0123456789+−()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"];
const LOWERED: Script = ["0123456789+−()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"];

/// The signs that LaTeX has only in mathematics.
#[rustfmt::skip]
const SIGNS: &[(char, &str)] = &[
    ('−', "-"), ('·', r"\cdot"), ('×', r"\times"), ('≤', r"\le"), ('≥', r"\ge"), ('≠', r"\ne"),
    ('≈', r"\approx"), ('≡', r"\equiv"), ('±', r"\pm"), ('→', r"\to"), ('↦', r"\mapsto"),
    ('∈', r"\in"), ('∉', r"\notin"), ('⊆', r"\subseteq"), ('⊂', r"\subset"), ('∪', r"\cup"),
    ('∩', r"\cap"), ('∖', r"\setminus"), ('∅', r"\emptyset"), ('∞', r"\infty"), ('⊕', r"\oplus"),
    ('√', r"\surd"), ('⌊', r"\lfloor"), ('⌋', r"\rfloor"), ('⌈', r"\lceil"), ('⌉', r"\rceil"),
    ('⟨', r"\langle"), ('⟩', r"\rangle"), ('∗', r"\ast"), ('☠', r"\otimes"),
    ('α', r"\alpha"), ('β', r"\beta"), ('γ', r"\gamma"), ('δ', r"\delta"), ('ε', r"\varepsilon"),
    ('ζ', r"\zeta"), ('η', r"\eta"), ('θ', r"\theta"), ('ι', r"\iota"), ('κ', r"\kappa"),
    ('λ', r"\lambda"), ('μ', r"\mu"), ('ν', r"\nu"), ('ξ', r"\xi"), ('π', r"\pi"), ('ρ', r"\rho"),
    ('σ', r"\sigma"), ('τ', r"\tau"), ('υ', r"\upsilon"), ('φ', r"\varphi"), ('ϕ', r"\phi"),
    ('χ', r"\chi"), ('ψ', r"\psi"), ('ω', r"\omega"), ('Γ', r"\Gamma"), ('Δ', r"\Delta"),
    ('Θ', r"\Theta"), ('Λ', r"\Lambda"), ('Ξ', r"\Xi"), ('Π', r"\Pi"), ('Σ', r"\Sigma"),
    ('Φ', r"\Phi"), ('Ψ', r"\Psi"), ('Ω', r"\Omega"),
];

/// A Latin letter as a variable. Any other character stays as it is.
pub fn italic(c: char) -> char {
    match LETTERS.find(c) {
        // Unicode had this one already, as Planck's constant.
        _ if c == 'h' => 'ℎ',
        Some(place) => char::from_u32(ITALIC_A + place as u32).unwrap_or(c),
        None => c,
    }
}

/// The plain letter of a variable. Any other character stays as it is.
pub fn upright(c: char) -> char {
    let place = u32::from(c).wrapping_sub(ITALIC_A) as usize;
    if c == 'ℎ' { 'h' } else { LETTERS.as_bytes().get(place).map_or(c, |&letter| letter.into()) }
}

pub fn is_variable(c: char) -> bool {
    upright(c) != c
}

/// `text` as an exponent, if Unicode has all its characters so.
pub fn raised(text: &str) -> Option<String> {
    text.chars().map(|c| swapped(RAISED, upright(c))).collect()
}

/// `text` as a subscript, if Unicode has all its characters so.
pub fn lowered(text: &str) -> Option<String> {
    text.chars().map(|c| swapped(LOWERED, upright(c))).collect()
}

fn swapped([from, to]: Script, c: char) -> Option<char> {
    to.chars().nth(from.chars().position(|other| other == c)?)
}

/// LaTeX's sign for the script that `c` is in, and the plain character.
fn script(c: char) -> Option<(char, char)> {
    let plain = |[plain, small]: Script| swapped([small, plain], c).filter(|_| !c.is_ascii());
    plain(RAISED).map(|c| ('^', c)).or_else(|| plain(LOWERED).map(|c| ('_', c)))
}

fn sign(c: char) -> Option<&'static str> {
    SIGNS.iter().find(|sign| sign.0 == c).map(|sign| sign.1)
}

/// `text` cut at its dollar signs, so that every second piece is a formula; `\$` cuts nothing.
/// `None` unless each formula ends, with its braces in pairs.
pub fn formulas(text: &str) -> Option<Vec<&str>> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0u32);
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        let inside = pieces.len() % 2 == 1;
        match c {
            '\\' => _ = chars.next(),
            '{' if inside => depth += 1,
            '}' if inside => depth = depth.checked_sub(1)?,
            '%' if inside => return None,
            '$' if depth == 0 => {
                pieces.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(&text[start..]);
    (pieces.len() % 2 == 1).then_some(pieces)
}

/// Fails if `text` has a formula that LaTeX could not find the end of.
pub fn check_formulas(text: &str) -> Result<()> {
    formulas(text).map(drop).ok_or_else(|| {
        Error::input(format!(
            "with {}, '{}' has a formula that does not end: dollar signs and braces come in \
             pairs, and the signs themselves are \\$ and \\%",
            argument("math"),
            shortened(text, 60)
        ))
    })
}

/// What sets the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setter {
    /// pdflatex, with no package and its default fonts.
    Latex,
    /// matplotlib's mathtext, which reads Unicode as it is.
    Mathtext,
}

/// `text` as `setter` reads it. With `math`, its formulas are mathematics.
pub fn typeset(text: &str, math: bool, setter: Setter) -> String {
    let mut out = String::new();
    let Some(pieces) = formulas(text).filter(|_| math) else {
        prose(text, setter, &mut out);
        return out;
    };
    for (i, piece) in pieces.into_iter().enumerate() {
        if i % 2 == 0 {
            prose(&piece.replace("\\$", "$"), setter, &mut out);
        } else if !piece.is_empty() {
            let chars: Vec<char> = piece.chars().collect();
            mathematics(&chars, true, setter, &mut out);
        }
    }
    out
}

fn prose(text: &str, setter: Setter, out: &mut String) {
    let joins = |c: char| " ,./+−=<>≤≥".contains(c);
    let may_be_math = |c: char| {
        let is_plain = c.is_ascii_digit() || joins(c) || "(){}|…".contains(c);
        is_plain || is_variable(c) || script(c).is_some() || sign(c).is_some()
    };
    let plain = |chars: &[char], out: &mut String| {
        for run in chars.chunk_by(|&a, &b| script(a).and(script(b)).is_some()) {
            match (setter, run[0]) {
                (Setter::Mathtext, '$') => out.push_str("\\$"),
                (_, c) if script(c).is_some() => mathematics(run, false, setter, out),
                (Setter::Mathtext, c) => out.push(c),
                (Setter::Latex, c) => latex_character(c, out),
            }
        }
    };
    let chars: Vec<char> = text.chars().collect();
    for run in chars.chunk_by(|&a, &b| may_be_math(a) == may_be_math(b)) {
        if run.iter().copied().any(is_variable) {
            let start = run.iter().take_while(|&&c| joins(c)).count();
            let end = run.len() - run.iter().rev().take_while(|&&c| joins(c)).count();
            plain(&run[..start], out);
            mathematics(&run[start..end], false, setter, out);
            plain(&run[end..], out);
        } else {
            plain(run, out);
        }
    }
}

/// Writes `chars` between dollar signs. If they are a `formula`, their ASCII is LaTeX already.
fn mathematics(chars: &[char], formula: bool, setter: Setter, out: &mut String) {
    let is_operand = |at: usize| chars.get(at).is_some_and(|c| c.is_alphanumeric());
    let (mut level, start) = (None, out.len() + 1);
    out.push('$');
    for (i, &c) in chars.iter().enumerate() {
        let (now, c) = script(c).map_or((None, upright(c)), |(level, c)| (Some(level), c));
        if now != level {
            out.extend(level.map(|_| '}'));
            // A second exponent needs a base of its own.
            out.push_str(if now.is_some() && (out.len() == start || level.is_some()) {
                "{}"
            } else {
                ""
            });
            out.extend(now.into_iter().flat_map(|level| [level, '{']));
            level = now;
        }
        match (c, sign(c)) {
            _ if c.is_control() => out.push(' '),
            _ if formula && c.is_ascii() => out.push(c),
            ('{' | '}', _) => out.extend(['\\', c]),
            (',', _) if is_operand(i + 1) => out.push_str("{,}"),
            (' ', _) if i > 0 && is_operand(i - 1) && is_operand(i + 1) => out.push_str("\\ "),
            ('−', _) => out.push('-'),
            ('…', _) => out.push_str("\\ldots "),
            // Older mathtext has only the long names.
            ('≤' | '≥' | '≠', Some(command)) => out.extend([command, "q "]),
            (_, Some(command)) => out.extend([command, " "]),
            _ if c.is_ascii() || setter == Setter::Mathtext => out.push(c),
            (_, None) => {
                out.push_str("\\mbox{");
                latex_character(c, out);
                out.push('}');
            }
        }
    }
    out.extend(level.map(|_| '}'));
    out.push('$');
}

/// Writes one character of text for [`Setter::Latex`].
pub fn latex_character(c: char, out: &mut String) {
    let command = match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => return out.extend(['\\', c]),
        // These would be read as an argument of the `\\` before them, or join in a ligature.
        '[' | '*' => return out.extend(['{', c, '}']),
        '-' | '\'' if out.ends_with(c) => return out.extend(['{', '}', c]),
        '\\' => "\\textbackslash{}",
        '~' => "\\textasciitilde{}",
        '^' => "\\textasciicircum{}",
        '<' => "\\textless{}",
        '>' => "\\textgreater{}",
        '|' => "\\textbar{}",
        '"' => "\\texttt{\"}",
        '`' => "{`}",
        _ if c.is_control() || c.is_whitespace() => " ",
        _ if let Some(command) = sign(c) => return out.extend(["$", command, "$"]),
        _ if is_variable(c) || script(c).is_some() => {
            return mathematics(&[c], false, Setter::Latex, out);
        }
        ' '..='~' | '–' | '—' | '‘' | '’' | '“' | '”' | '…' | 'ő' | 'Ő' | 'ł' | 'Ł' | 'č' | 'š' =>
        {
            return out.push(c);
        }
        'À'..='ÿ' if !"ÐÞðþ÷".contains(c) => return out.push(c),
        _ => &format!("{{[}}U+{:04X}]", u32::from(c)),
    };
    out.push_str(command);
}
