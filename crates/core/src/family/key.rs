//! The punctuation of checkpoints' keys.
//!
//! A key is stored in its checkpoint and compared as text. So every word and sign that a
//! `fingerprint` writes is part of the stored format, and must stay as it is.

use std::fmt::Display;

use crate::expr::Expr;
use crate::notation::Item;

/// `[a, b, c]`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}

/// `Some(a)` or `None`.
pub fn optional(item: Option<impl Display>) -> String {
    item.map_or("None".to_owned(), |item| format!("Some({item})"))
}

/// A list of numbers and ranges.
pub(crate) fn items(items: &[Item]) -> String {
    items.iter().map(Item::fingerprint).collect::<Vec<_>>().join(",")
}

/// The key of a condition that may be absent.
pub fn condition(condition: Option<&Expr>) -> String {
    optional(condition.map(|condition| format!("\"{}\"", condition.fingerprint())))
}
