//! The games of the catalogue that are only rules.

use grundy_core::notation::squashed;

/// A rule that has a name.
#[derive(Clone, Copy, Debug)]
pub struct NamedRule {
    pub name: &'static str,
    /// Other names in use, squashed.
    aliases: &'static [&'static str],
    pub title: &'static str,
    /// What the numbers of a position are.
    pub position: &'static str,
    /// The rules in words.
    pub words: &'static str,
    /// In canonical form.
    pub text: &'static str,
}

pub const NAMED_RULES: [NamedRule; 9] = [
    NamedRule {
        name: "take-at-most-half",
        aliases: &["half", "atmosthalf", "takehalf"],
        title: "Take at most half",
        position: "heaps",
        words: "Take at most half of one heap",
        text: "n -> n - t for t in 1..n/2",
    },
    NamedRule {
        name: "take-a-triangle",
        aliases: &["triangular", "triangularnumbers", "subtractatriangle", "sub:triangular"],
        title: "Take a triangle",
        position: "heaps",
        words: "Take a triangular number from one heap",
        text: "n -> n - t*(t + 1)/2 for t in 1..",
    },
    NamedRule {
        name: "divisor-nim",
        aliases: &["divisor"],
        title: "Divisor Nim",
        position: "heaps",
        words: "Take a proper divisor of one heap",
        text: "n -> n - d for d in divisors(n) if d < n",
    },
    NamedRule {
        name: "coprime-nim",
        aliases: &["coprime"],
        title: "Coprime Nim",
        position: "heaps",
        words: "Take a number that is coprime to its heap",
        text: "n -> n - t for t in 1.. if gcd(n, t) == 1",
    },
    NamedRule {
        name: "mark",
        aliases: &[],
        title: "Mark",
        position: "heaps",
        words: "Take 1 from a heap, or halve it and round down",
        text: "n -> n - 1, n/2 if n > 0",
    },
    NamedRule {
        name: "mock-turtles",
        aliases: &["mockturtle"],
        title: "Mock Turtles",
        position: "the places of coins that show heads",
        words: "Turn a head, and up to two coins to its left; places start at 1",
        text: "n -> [a, b] for a in 0..n - 1 for b in 0..a; coins",
    },
    NamedRule {
        name: "ruler",
        aliases: &["rulergame"],
        title: "Ruler",
        position: "the places of coins that show heads",
        words: "Turn a run of coins that ends in a head; places start at 1",
        text: "n -> [i for i in a..n - 1] for a in 1..n; coins",
    },
    NamedRule {
        name: "turnips",
        aliases: &["ternups"],
        title: "Turnips",
        position: "the places of coins that show heads",
        words: "Turn three evenly spaced coins that end in a head; places start at 0",
        text: "n -> [n - d, n - 2*d] for d in 1..n/2; coins",
    },
    NamedRule {
        name: "turning-corners",
        aliases: &[],
        title: "Turning Corners",
        position: "the column and row of a coin that shows heads",
        words: "Turn the corners of a rectangle whose far corner is a head",
        text: "(x, y) -> [(a, y), (x, b), (a, b)] for a in 0..x - 1 for b in 0..y - 1; coins",
    },
];

/// The rule that `text` names.
pub(crate) fn lookup(text: &str) -> Option<&'static NamedRule> {
    let key = Some(text).filter(|text| text.len() < 64).map(squashed)?;
    NAMED_RULES.iter().find(|rule| squashed(rule.name) == key || rule.aliases.contains(&&*key))
}
