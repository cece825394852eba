//! Any table that one game has, such as its P-positions or its grid, for each game of a family.

use grundy_core::family::Members;
use grundy_core::table::{Batches, Field, Kind};
use grundy_core::{Control, Game, Result};

use crate::measure::{Measure, blamed};
use crate::rows::{Measured, Rest};

/// A game's rows wait their turn past this many cells. More take more memory. Fewer leave more of a
/// large game's rows to be made one game at a time.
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
        let width = self.fields.len();
        Measured::of_each(members, width, |members, index, measured| {
            let (game, blame, before) = (members.game(index), members.blame(index), measured.len());
            let values: Vec<_> = members.columns.iter().map(|cells| cells[index]).collect();
            let (listed, has_variables) =
                ((self.list)(&game, &values, control), self.has_variables);
            let name =
                move |error| if has_variables { blame(error) } else { blamed(error, game.title()) };
            let mut batches = listed.map_err(&name)?.map(move |made| made.map_err(&name));
            while let Some(made) = batches.next() {
                made?.into_iter().for_each(|batch| measured.append(batch));
                if (measured.len() - before) * width > CELLS_OF_GAME {
                    measured.rest =
                        Some(Rest { slot: members.slots[index], batches: Box::new(batches) });
                    break;
                }
            }
            Ok(())
        })
    }
}
