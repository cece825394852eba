//! The columns `genus` and `tame`, added to the rows of `values` on their way out.

use grundy_core::family::GameFamily;
use grundy_core::table::{Batch, Field, Texts};
use grundy_core::{Game, argument};
use grundy_misere::genus::{Genera, Genus};
use grundy_misere::tame::{Tame, is_subtraction};
use grundy_sweep::Destination;

use super::request::ValuesRequest;
use crate::delivery::Delivery;
use crate::job::FamilyJob;
use crate::table_file::BFile;
use crate::{Cell, Error, Output, Result};

/// A delivery of values, which gains the two columns if they are asked for.
pub(super) struct WithGenus<'a> {
    pub delivery: Delivery,
    request: &'a ValuesRequest,
    job: &'a FamilyJob<'a>,
    /// The games still to come.
    coming: Box<dyn Iterator<Item = Result<(u64, Game)>> + Send + 'a>,
    /// The game of the last row, and its genera unless its values give them.
    current: Option<(String, Option<Genera>)>,
}

impl<'a> WithGenus<'a> {
    /// `fields` end with `heap` and `grundy`, and in a family start with `game`.
    pub fn open(
        request: &'a ValuesRequest,
        job: &'a FamilyJob,
        output: Output,
        mut fields: Vec<Field>,
        bfile: BFile,
    ) -> Result<Self> {
        let ValuesRequest { genus, histogram, .. } = *request;
        if genus && (histogram || request.at.is_some()) {
            let (genus, other) =
                (argument("genus"), argument(if histogram { "histogram" } else { "at" }));
            return Err(Error::input(format!(
                "{genus} is for single heaps, so it cannot go with {other}"
            )));
        }
        fields.extend([Field::text("genus"), Field::int("tame")].into_iter().filter(|_| genus));
        let coming = Box::new(GameFamily::games(&job.family, 0..job.family.slots(), job.control));
        Ok(Self {
            delivery: job.open(output, &fields, bfile)?,
            request,
            job,
            coming,
            current: None,
        })
    }
}

impl Destination for WithGenus<'_> {
    fn wants_rows(&self) -> bool {
        self.delivery.wants_rows()
    }

    fn write(&mut self, mut batch: Batch) -> Result<()> {
        if self.request.genus {
            self.add(&mut batch)?;
        }
        self.delivery.write(batch)
    }

    fn skip(&mut self, rows: u64) {
        self.delivery.skip(rows);
    }
}

impl WithGenus<'_> {
    fn add(&mut self, batch: &mut Batch) -> Result<()> {
        let (mut words, mut flags) = (Texts::default(), Vec::<i64>::new());
        for row in 0..batch.rows() {
            let [.., Cell::Int(heap), Cell::Int(value)] =
                batch.columns.iter().map(|column| column.cell(row)).collect::<Vec<_>>()[..]
            else {
                unreachable!("a row of values ends with a heap and its value");
            };
            let name = if let Cell::Text(name) = batch.columns[0].cell(row) { name } else { "" };
            if self.current.as_ref().is_none_or(|(current, _)| current != name) {
                self.current = Some((name.to_owned(), self.genera(name)?));
            }
            let (genus, is_tame) = match self.current.as_ref().and_then(|(_, known)| known.as_ref())
            {
                Some(genera) => genera.get(heap as u64).clone(),
                None => {
                    let is_swapped = self.request.misere && value <= 1;
                    (Genus::from(Tame::nim_heap(value as u128 ^ u128::from(is_swapped))), true)
                }
            };
            words.push(&genus.to_string());
            flags.push(is_tame.into());
        }
        batch.columns.extend([words.into(), flags.into()]);
        Ok(())
    }

    /// The genera of the next game with this name, unless it is a subtraction game.
    fn genera(&mut self, name: &str) -> Result<Option<Genera>> {
        let game = match self.job.family.single() {
            Some(game) => game.clone(),
            None => self.member(name)?,
        };
        let genera = || Genera::up_to(&game, self.request.to, &self.job.control.quiet());
        (!is_subtraction(&game)).then(genera).transpose()
    }

    fn member(&mut self, name: &str) -> Result<Game> {
        let found =
            self.coming.find(|next| !next.as_ref().is_ok_and(|(_, game)| game.name() != name));
        Ok(found.ok_or_else(|| Error::input(format!("the family no longer has {name:.60}")))??.1)
    }
}
