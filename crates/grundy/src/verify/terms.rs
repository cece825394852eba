//! Checks a list of P-positions that stand as the terms of a sequence, as in a b-file.

use super::plain::Reach;
use super::{Checker, Origin, Row, stored_sequence};
use crate::{Error, ErrorKind, Result};

/// How far past a wrong term the right one is sought.
const SOUGHT: u64 = 100_000;

/// The columns are `index` and `term`. `whole` says that no term should be missing.
pub fn checker<'a>(origin: &'a Origin, whole: bool) -> Result<Checker<'a>> {
    let game = stored_sequence(origin.game()?, origin.at)?;
    let reach = Reach::new(game, origin.play, origin.control);
    let mut list = List { reach, whole, next: None, is_replaced: false };
    Ok(Box::new(move |rows| rows.iter().map(|&row| list.check(row)).collect()))
}

struct List<'a> {
    reach: Reach<'a>,
    whole: bool,
    /// The heap from which the next term is sought. Nothing says where the list starts.
    next: Option<u64>,
    /// Whether a wrong term may have stood for the P-position at `next`.
    is_replaced: bool,
}

impl List<'_> {
    /// The first P-position from `first` to `last`.
    fn find(&mut self, first: u64, last: u64) -> Result<Option<u64>> {
        for heap in first..=last {
            self.reach.plain.control.check()?;
            if self.reach.value(heap)? == 0 {
                return Ok(Some(heap));
            }
        }
        Ok(None)
    }

    fn check(&mut self, row: Row) -> Result<()> {
        let (index, term) = (row.integer("index")?.unwrap_or(0), row.required("term")?);
        let wrong = |fault: String| Err(Error::input(format!("term {index} is {term}, {fault}")));
        let is_p = self.reach.value(term)? == 0;
        let from = self
            .next
            .filter(|_| self.whole)
            .map(|next| next + u64::from(std::mem::take(&mut self.is_replaced) && term != next));
        let right = match from.map(|from| self.find(from, from.max(term).saturating_add(SOUGHT))) {
            Some(Err(error)) if error.kind() == ErrorKind::Limit && !is_p => None,
            found => found.transpose()?.flatten(),
        };
        match right {
            Some(right) if right < term && is_p => {
                self.next = Some(term + 1);
                wrong(format!("but the P-position {right} before it is missing"))
            }
            Some(right) if right != term => {
                (self.next, self.is_replaced) = (Some(right), true);
                wrong(format!("but should be {right}"))
            }
            _ if !is_p => wrong("which is no P-position".to_owned()),
            _ if self.next.is_some_and(|next| term < next) => {
                wrong("but terms must rise".to_owned())
            }
            _ => {
                self.next = Some(term + 1);
                Ok(())
            }
        }
    }
}
