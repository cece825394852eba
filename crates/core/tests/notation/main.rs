//! Games, families and expressions, as people type them.

mod expressions;
mod families;
mod games;

/// Asserts that `result` is an error whose message holds `words`.
#[track_caller]
fn refused<T: std::fmt::Debug>(result: grundy_core::Result<T>, words: &str) {
    let message = result.expect_err(words).to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
