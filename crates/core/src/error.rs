//! The one error type: a kind, and a message that names the cause.

use std::fmt;
use std::ops::Range;
use std::path::Path;

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The notation, an argument or a file's contents are wrong.
    Input,
    /// The request is past a stated limit or budget.
    Limit,
    /// A file could not be read or written.
    Io,
    /// The reader of a stream, such as a pipe, has gone.
    Closed,
    /// The job was cancelled.
    Interrupted,
}

/// A failure, with a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// Characters of the input that a message shows on each side of the fault.
const CONTEXT: usize = 36;

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { kind, message }
    }

    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    #[doc(hidden)]
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// "cannot `action` `path`: cause".
    #[doc(hidden)]
    pub fn io(action: &str, path: &Path, cause: std::io::Error) -> Self {
        let kind = match cause.kind() {
            std::io::ErrorKind::BrokenPipe => ErrorKind::Closed,
            _ => ErrorKind::Io,
        };
        Self::new(kind, format!("cannot {action} {}: {cause}", path.display()))
    }

    /// Puts "`context`: " before the message.
    #[doc(hidden)]
    pub fn within(self, context: impl fmt::Display) -> Self {
        Self::new(self.kind, format!("{context}: {}", self.message))
    }

    /// Adds the input below the message, with the bytes `span` underlined.
    #[doc(hidden)]
    pub fn at(self, source: &str, span: Range<usize>) -> Self {
        let chars: Vec<(usize, char)> = source.char_indices().collect();
        let first = chars.partition_point(|&(at, _)| at < span.start);
        let end = chars.partition_point(|&(at, _)| at < span.end);
        let marked = end.saturating_sub(first).clamp(1, CONTEXT);
        let from = first.saturating_sub(CONTEXT);
        let to = (first + marked + CONTEXT).min(chars.len());
        let shown: String =
            chars[from..to].iter().map(|&(_, c)| if c.is_control() { ' ' } else { c }).collect();
        let before = if from > 0 { "..." } else { "" };
        let after = if to < chars.len() { "..." } else { "" };
        let indent = " ".repeat(before.len() + first - from);
        let marks = "^".repeat(marked);
        let message = format!("{}\n  {before}{shown}{after}\n  {indent}{marks}", self.message);
        Self::new(self.kind, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
