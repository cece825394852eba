//! The language of rules: what is read, what it means, and what is refused.

mod faults;
mod meaning;
mod text;

use grundy_core::Result;
use grundy_rules::Rule;

#[track_caller]
fn rule(text: &str) -> Rule {
    Rule::parse(text, &[]).unwrap_or_else(|error| panic!("{error}"))
}

/// The options of `position` in the order of the text, each as its parts in a row.
fn options(text: &str, position: &[i128]) -> Result<Vec<Vec<i128>>> {
    let mut options = Vec::new();
    Rule::parse(text, &[])?.options(position, &mut |option| {
        options.push(option.to_vec());
        Ok(())
    })?;
    Ok(options)
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
