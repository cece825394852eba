//! The punctuation of checkpoints' keys.
//!
//! A key is stored in its checkpoint and compared as text. So every word and sign that a
//! `fingerprint` writes is part of the stored format, and must stay as it is.

use std::fmt::Display;

/// `[a, b, c]`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", crate::words::listed(items, ", "))
}

/// `Some(a)` or `None`.
pub fn optional(item: Option<impl Display>) -> String {
    item.map_or("None".to_owned(), |item| format!("Some({item})"))
}

/// The key of a condition that may be absent, from its fingerprint.
pub fn condition(fingerprint: Option<String>) -> String {
    optional(fingerprint.map(|fingerprint| format!("\"{fingerprint}\"")))
}

/// Follows the name of a rule with an endless range. A key without it is from a release that cut
/// such a range at the largest coordinate, and so may have stored wrong values.
const ENDLESS: &str = " (endless)";
/// Ends the name of a coin game. In a key without it, equal heads did not cancel in misère play.
const COINS: &str = "; coins";

/// A game's name, or a rule's text.
pub fn game(name: &str) -> String {
    format!("{name}{}", if is_endless(name) { ENDLESS } else { "" })
}

/// A rule's canonical form puts no space between a range's dots and its last number.
fn is_endless(name: &str) -> bool {
    let is_open =
        |after: &str| after.is_empty() || after.starts_with([' ', ',', ';', ')', ']', '}']);
    let mut words = name.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    name.contains("->")
        && (name.split("..").skip(1).any(is_open) || words.any(|word| word == "primes"))
}

/// The names of many games, as a checksum.
#[derive(Clone, Default)]
pub struct NameChecksum {
    checksum: crc32fast::Hasher,
    has_coins: bool,
    has_endless: bool,
}

impl NameChecksum {
    pub fn push(&mut self, name: &str) {
        let bare = name.strip_suffix(COINS);
        self.checksum.update(bare.unwrap_or(name).as_bytes());
        self.checksum.update(b"\n");
        self.has_coins |= bare.is_some();
        self.has_endless = self.has_endless || is_endless(name);
    }
}

impl Display for NameChecksum {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mark = |has: bool, mark| if has { mark } else { "" };
        let (coins, endless) = (mark(self.has_coins, COINS), mark(self.has_endless, ENDLESS));
        write!(f, "{:x}{coins}{endless}", self.checksum.clone().finalize())
    }
}

/// What a checkpoint is worth to a request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// The request goes on from it.
    Current,
    /// It is the same request's, but its values must be computed again.
    Outdated,
    /// It belongs to another request.
    Other,
}

/// Compares a checkpoint's key with the one that a request has.
pub fn standing(stored: &str, wanted: &str) -> Standing {
    let is_misere = wanted.contains("misere") || wanted.contains("misère");
    let on_heaps = wanted.replace(COINS, "");
    if stored == wanted || (stored == on_heaps && !is_misere) {
        Standing::Current
    } else if stored == on_heaps.replace(ENDLESS, "") {
        Standing::Outdated
    } else {
        Standing::Other
    }
}
