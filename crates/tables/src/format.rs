//! The formats of tables, told by a file's extension.

use std::path::Path;

use grundy_core::{Error, Result};

/// A way to store a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Parquet,
    Csv,
    /// An array of row objects.
    Json,
    Markdown,
    /// A booktabs `tabular` or `longtable`.
    Latex,
    /// The `index value` lines of the OEIS.
    BFile,
}

const EXTENSIONS: [(&str, Format); 6] = [
    ("parquet", Format::Parquet),
    ("csv", Format::Csv),
    ("json", Format::Json),
    ("md", Format::Markdown),
    ("tex", Format::Latex),
    ("txt", Format::BFile),
];

impl Format {
    /// The format that the extension of `path` names, in any case.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let known = EXTENSIONS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        known.map(|&(_, format)| format).ok_or_else(|| {
            Error::input(format!(
                "cannot tell a table's format from the name {}: it must end in .parquet, .csv, \
                 .json, .md, .tex or .txt (an OEIS b-file)",
                path.display()
            ))
        })
    }
}
