//! Small helpers for messages.

use std::fmt::Display;

/// White space, or a mark with no width that travels with copied text.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// Names, each with the words that other programs and papers have for the same thing.
const MEANINGS: [(&str, &str); 14] = [
    ("grundy", "g sg nimber nimvalue value mex"),
    ("heap", "n pile heapsize"),
    ("is_p", "losing cold"),
    ("preperiod", "threshold transient"),
    ("phi", "totient eulerphi"),
    ("xor", "nimsum bitxor"),
    ("isqrt", "sqrt root"),
    ("popcount", "bitcount hammingweight"),
    ("bit_length", "log2 lg bits"),
    ("is_prime", "prime primeq"),
    ("when", "ifelse iff ite"),
    ("len", "length"),
    ("gcd", "hcf"),
    ("abs", "absolute"),
];

/// The candidate that `word` lacks a last letter of, or that means the same, or else that it is most
/// likely a slip for. A short word is a letter away from many others, so it must have the same letters.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > 64 {
        return None;
    }
    let plain = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    let letters = |text: &str| std::collections::BTreeSet::from_iter(text.chars());
    let word = plain(word);
    let remoteness = |name: &str| {
        let own = plain(name);
        let distance = strsim::damerau_levenshtein(&word, &own);
        let starts_alike = word.chars().next() == own.chars().next();
        let is_slip = match word.len().min(own.len()) {
            ..=2 => distance == 0,
            3 => distance <= 1 && letters(&word) == letters(&own),
            4 | 5 => distance <= 1 && starts_alike,
            shorter => distance <= (shorter / 3).min(3),
        };
        let is_synonym = |(known, others): &(&str, &str)| {
            *known == name && others.split(' ').any(|other| other == word)
        };
        let is_start = word.len() >= 3 && own.starts_with(&word);
        match MEANINGS.iter().any(is_synonym) {
            _ if is_start && distance <= 1 => Some(distance),
            true => Some(2),
            false => (is_slip || is_start).then_some(3 * distance),
        }
    };
    let near = candidates.into_iter().filter_map(|name| Some((remoteness(name)?, name)));
    near.min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// "; did you mean 'name'?", or nothing if no candidate is near.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map_or_else(String::new, |name| format!("; did you mean '{name}'?"))
}

/// An integer with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut out = String::new();
    for (i, digit) in digits.char_indices() {
        if (digits.len() - i).is_multiple_of(3) && out.ends_with(|c: char| c.is_ascii_digit()) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// "1 game" or "65,535 games".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A long name, such as that of a set of thousands of moves, with its middle left out.
pub fn shortened(name: &str, most: usize) -> String {
    elided(name, most, (most / 3).saturating_sub(1))
}

/// The same, where at most `tail` characters stand after the ellipsis.
pub fn elided(name: &str, most: usize, tail: usize) -> String {
    let length = name.chars().count();
    if length <= most {
        return name.to_owned();
    }
    if let Some(rule) = elided_rule(name, most, tail) {
        return rule;
    }
    let head: String = name.chars().take(most * 2 / 3).collect();
    let tail: String = name.chars().skip(length - tail).collect();
    // Half a number would read as another number.
    match (head.rfind(','), tail.find(',')) {
        (Some(end), Some(start)) => format!("{},…{}", &head[..end], &tail[start..]),
        _ => format!("{head}…{tail}"),
    }
}

/// A typed rule with whole options, qualifiers or clauses left out, since half of one would read as
/// another rule.
fn elided_rule(rule: &str, most: usize, tail: usize) -> Option<String> {
    let arrow = rule.find(" -> ").or_else(|| rule.find(" → "))?;
    // The bytes and the characters before each place outside all brackets where it can be cut.
    let (mut depth, mut cuts) = (0, Vec::new());
    for (count, (at, c)) in rule.char_indices().enumerate() {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        let is_qualifier = || [" for ", " if "].iter().any(|word| rule[at..].starts_with(word));
        if at > arrow
            && depth == 0
            && c == ' '
            && (rule[..at].ends_with([',', ';']) || is_qualifier())
        {
            cuts.push((at, count));
        }
    }
    let length = rule.chars().count();
    let (end, after) = cuts.iter().find(|cut| length - cut.1 <= tail + 1).unwrap_or(&(0, 0));
    let (end, kept) = if *end > 0 { (&rule[*end..], length - after) } else { ("", 0) };
    let after_arrow = rule[arrow + 1..].find(' ').map(|at| arrow + 1 + at).filter(|&at| at < most);
    let start =
        cuts.iter().rfind(|cut| cut.1 + 2 + kept <= most).map(|cut| cut.0).or(after_arrow)?;
    Some(format!("{} …{end}", &rule[..start]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_is_a_slip_or_a_synonym() {
        let names = ["h1", "P", "grundy", "is_p", "phi", "max", "gcd", "when", "nim", "period"];
        for word in ["pi", "hi", "chi", "psi", "h3", "len", "then", "sim", "is_n", "mix"] {
            assert_eq!(nearest(word, names), None, "{word}");
        }
        assert_eq!(nearest("bit_xor", ["bit_or", "xor"]), Some("xor"));
        for (word, name) in [
            ("totient", "phi"),
            ("mex", "grundy"),
            ("nim_value", "grundy"),
            ("gdc", "gcd"),
            ("isP", "is_p"),
            ("p", "P"),
            ("perod", "period"),
        ] {
            assert_eq!(nearest(word, names), Some(name), "{word}");
        }
    }

    #[test]
    fn a_rule_is_cut_between_its_options() {
        let yama = "(x, y) -> (x - t, y + 1), (x + 1, y - t) for t in 2..";
        assert_eq!(shortened(yama, 48), "(x, y) -> (x - t, y + 1), … for t in 2..");
        assert_eq!(shortened(yama, 26), "(x, y) -> …");
        assert_eq!(shortened(yama, 60), yama);
        let two =
            "n → n − 1, n − 2 if n mod 3 = 0; n → [a, n − a] for a ∈ {1, …, n − 1} if a ≠ 100000";
        assert_eq!(elided(two, 50, 5), "n → n − 1, n − 2 if n mod 3 = 0; n → [a, n − a] …");
    }
}
