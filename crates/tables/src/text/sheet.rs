//! Tables that are rearranged in memory, since their lines are not their rows.

/// A line of a file, with its number.
pub(super) type Line = (u64, String);

#[derive(Default)]
pub(crate) struct Sheet {
    pub(super) names: Vec<String>,
    /// The line of the names, unless they are those that Grundy gives a bare sequence.
    pub(super) header: Option<u64>,
    /// The cells of each row, after the line that a message should name.
    pub(super) rows: Vec<(u64, Vec<String>)>,
    /// Whether the decimal mark is known to be a point.
    pub(super) has_points: bool,
}

impl Sheet {
    /// The terms of a sequence whose first index is `first`.
    pub(super) fn of_terms(first: i64, terms: impl Iterator<Item = Line>) -> Self {
        let row = |(index, (line, term)): (i128, Line)| (line, vec![index.to_string(), term]);
        let rows = (first.into()..).zip(terms).map(row).collect();
        Self { names: vec!["heap".into(), "grundy".into()], rows, ..Self::default() }
    }
}
