//! Any table that one game has, such as its P-positions or its grid, for each game of a family.

use std::time::Instant;

use grundy_core::family::Members;
use grundy_core::table::{Batches, Field, Kind};
use grundy_core::{Control, ErrorKind, Game, Result};

use crate::measure::Rest;
use crate::pipeline::PATIENCE;
use crate::{Measure, Measured};

/// A run of games ends at this many cells, and a game's own rows wait their turn past that many.
/// More take more memory. Fewer leave more of a large game's rows to be made one game at a time.
const CELLS_OF_RUN: usize = 1 << 17;
const CELLS_OF_GAME: usize = 1 << 20;

/// Gives the rows of a game, which is the member with these values of the family's own columns.
pub type List<'a> = dyn Fn(&Game, &[i64], &Control) -> Result<Batches<'static>> + Sync + 'a;

pub struct Listed<'a> {
    /// As [`Measure::command`] gives them.
    pub command: &'a str,
    pub flags: String,
    pub has_variables: bool,
    /// The columns of one game's table.
    pub fields: &'a [Field],
    pub list: &'a List<'a>,
}

impl Measure for Listed<'_> {
    fn columns(&self) -> Vec<&str> {
        self.fields.iter().map(|field| field.name.as_str()).collect()
    }

    fn is_text(&self, column: &str) -> bool {
        self.fields.iter().any(|field| field.name == column && field.kind == Kind::Text)
    }

    fn main_column(&self) -> &str {
        &self.fields[0].name
    }

    fn command(&self) -> (&str, String) {
        (self.command, self.flags.clone())
    }

    fn rows(&self, members: &mut Members, control: &Control) -> Result<Measured> {
        let (began, width) = (Instant::now(), self.fields.len());
        let (mut measured, mut counts) = (Measured::empty(width), Vec::new());
        for index in 0..members.len() {
            let before = measured.len();
            let is_full = before * width > CELLS_OF_RUN || measured.rest.is_some();
            if index > 0 && (is_full || began.elapsed() > PATIENCE) {
                members.truncate(index);
                break;
            }
            let mut batches = self.named(members, index, control)?;
            while let Some(made) = batches.next() {
                made?.into_iter().for_each(|batch| measured.append(batch));
                if (measured.len() - before) * width > CELLS_OF_GAME {
                    measured.rest = Some(Rest { slot: members.slots[index], batches });
                    break;
                }
            }
            counts.push(measured.len() - before);
        }
        Ok(Measured { counts: Some(counts), ..measured })
    }
}

impl Listed<'_> {
    /// A member's rows, with its variables or else its game named in any error.
    fn named(
        &self,
        members: &Members,
        index: usize,
        control: &Control,
    ) -> Result<Batches<'static>> {
        let (game, blame) = (members.game(index), members.blame(index));
        let values: Vec<_> = members.columns.iter().map(|cells| cells[index]).collect();
        let (listed, has_variables) = ((self.list)(&game, &values, control), self.has_variables);
        let name = move |error: grundy_core::Error| match error.kind() {
            ErrorKind::Interrupted => error,
            _ if has_variables => blame(error),
            _ => error.within(game.title()),
        };
        Ok(Box::new(listed.map_err(&name)?.map(move |made| made.map_err(&name))))
    }
}
