//! The games of the catalogue that are only rules.

use grundy_core::expr::{Expr, Node};
use grundy_core::notation::{squashed, squashes_to};
use grundy_core::{Error, Result};

/// A rule that has a name.
#[derive(Clone, Copy, Debug)]
pub struct NamedRule {
    /// If the rule has a parameter k, this ends with an example of it.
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

/// The rules that are a game only on positive rows, longest first.
pub(crate) const ON_PARTITIONS: [&str; 2] = [
    "*h -> (h[i] for i in 1..len(h) - 1), (x - 1 for x in h if x > 1) if len(h) > 0",
    "*h -> (h[j] for j in places(h) if j != i) for i in places(h); *h -> (x - (x >= c) for x in h if x > 1 or c > 1) for c in 1..max(h)",
];

pub const NAMED_RULES: [NamedRule; 17] = [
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
        name: "epstein",
        aliases: &["epsteins", "epsteinsgame", "putortakeasquare"],
        title: "Epstein's game",
        position: "heaps",
        words: "Put or take the largest square that the heap holds",
        text: "n -> n - isqrt(n)^2, n + isqrt(n)^2 if n > 0; loopy",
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
    NamedRule {
        name: "yama-nim",
        aliases: &["yama"],
        title: "Yama Nim",
        position: "two heaps, in order",
        words: "Take two or more from one heap, and put one on the other",
        text: "(x, y) -> (x - t, y + 1), (x + 1, y - t) for t in 2..",
    },
    NamedRule {
        name: "maharaja",
        aliases: &["maharajanim"],
        title: "Maharaja Nim",
        position: "two heaps, in order",
        words: "Move towards the corner as a queen or as a knight",
        text: "(x, y) -> (x - t, y), (x, y - t), (x - t, y - t) for t in 1..; (x, y) -> (x - 1, y - 2), (x - 2, y - 1)",
    },
    NamedRule {
        name: "circular-nim:2",
        aliases: &["circular"],
        title: "Circular Nim",
        position: "a list of heaps",
        words: "Take from k neighbouring heaps in a circle, and at least one counter",
        text: "*h -> g for i in places(h) for g in lower(h, i..i + k - 1)",
    },
    NamedRule {
        name: "slow-nim:2",
        aliases: &["slow"],
        title: "Slow Nim",
        position: "a list of heaps",
        words: "Take one counter from each of exactly k heaps",
        text: "*h -> (h[i] - (i in s) for i in places(h)) for s in subsets(places(h), size=k)",
    },
    NamedRule {
        name: "exact-nim:2",
        aliases: &["exact"],
        title: "Exact Nim",
        position: "a list of heaps",
        words: "Take at least one counter from each of exactly k heaps",
        text: "*h -> g for s in subsets(places(h), size=k) for g in lower(h, s) if all(g[i] < h[i] for i in s)",
    },
    NamedRule {
        name: "lctr",
        aliases: &["leftcolumntoprow"],
        title: "LCTR",
        position: "the rows of a partition, longest first",
        words: "Take the left column or the top row",
        text: ON_PARTITIONS[0],
    },
    NamedRule {
        name: "crim",
        aliases: &[],
        title: "CRIM",
        position: "the rows of a partition, longest first",
        words: "Take any one row or column, and close the gap",
        text: ON_PARTITIONS[1],
    },
];

/// The rule that `text` names, and what follows its colon if it has a parameter.
pub(crate) fn lookup(text: &str) -> Option<(&'static NamedRule, &str)> {
    let short = Some(text).filter(|text| text.len() < 64)?;
    let (name, parameter) = short.split_once(':').unwrap_or((short, ""));
    let (whole, first) = (squashed(short), squashed(name));
    NAMED_RULES.iter().find_map(|rule| {
        let (own, key, parameter) = match rule.name.split_once(':') {
            Some((own, _)) => (own, &*first, parameter),
            None => (rule.name, &*whole, ""),
        };
        (squashes_to(own, key) || rule.aliases.contains(&key)).then_some((rule, parameter))
    })
}

impl NamedRule {
    /// Its text and title with a `parameter`, and those of a family's `variables` that the text knows.
    pub(crate) fn with<'v>(
        &self,
        parameter: &str,
        variables: &'v [&'v str],
    ) -> Result<(String, String, &'v [&'v str])> {
        // The family's variables may be for something else, and must not meet the rule's own.
        let Some((name, _)) = self.name.split_once(':') else {
            return Ok((self.text.into(), self.title.into(), &[]));
        };
        if parameter.trim().is_empty() {
            return Err(Error::input(format!("{name} needs its parameter, as in {}", self.name)));
        }
        let k = Expr::parse(parameter, variables).map_err(|e| e.within(format!("in {name}:k")))?;
        let (k, variables) = match (k.tree.constant(), &k.tree.node) {
            (Some(..1), _) => return Err(k.error(format!("in {name}:k, k must be at least 1"))),
            (Some(k), _) => (k.to_string(), &[][..]),
            (None, Node::Variable(_)) => (k.text().to_owned(), variables),
            (None, _) => (format!("({})", k.text()), variables),
        };
        let title = format!("{} (k = {k})", self.title).replace(" (k = k)", "");
        Ok((self.text.replace('k', &k), title, variables))
    }
}
