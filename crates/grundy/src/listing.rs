//! What `table`, `grid`, `solve` and `values` share: the rows of one game, or those of each game of
//! a family as a sweep, with its shards and checkpoints.

use std::path::Path;

use grundy_core::family::Family;
use grundy_core::table::{Batch, Batches, Field, drain};
use grundy_core::text::{counted, grouped};
use grundy_core::{Game, argument};
use grundy_positions::check::Conjecture;
use grundy_sweep::{Layout, List, Listed, Selection, Sweep};
use serde::Serialize;

use crate::delivery::{Delivery, metadata};
use crate::heaps::{claim_checkpoint, no_member, typed};
use crate::{Control, Error, Output, Report, Result};

/// The games that a request names, and which of them it wants.
pub(crate) struct Job<'a> {
    pub command: &'a str,
    pub family: &'a Family,
    /// The request's notation, or its list of games.
    pub text: &'a str,
    pub games: Option<&'a Path>,
    pub shard: Option<(u64, u64)>,
    pub checkpoint: Option<&'a Path>,
    pub control: &'a Control,
}

impl Job<'_> {
    /// The game, if just one is named. It has no shards.
    pub fn single(&self) -> Result<Option<&Game>> {
        let given = [("shard", self.shard.is_some()), ("checkpoint", self.checkpoint.is_some())];
        match (self.family.single(), given.iter().find(|(_, is_given)| *is_given)) {
            (Some(_), Some((name, _))) => Err(only_for_families(name)),
            (game, _) => Ok(game),
        }
    }

    /// The family's first game, with the values of its variables.
    pub fn first(&self) -> Result<(Game, Vec<i64>)> {
        let mut games = Family::games(self.family, 0..self.family.slots(), self.control);
        let (slot, game) = games.next().ok_or_else(no_member)??;
        let member = self.family.members(slot..slot + 1)?;
        Ok((game, member.columns.iter().map(|cells| cells[0]).collect()))
    }

    /// A request's `check`, for the member with these `values`.
    pub fn conjecture<'c>(
        &'c self,
        check: &'c Option<String>,
        values: &'c [i64],
    ) -> Option<Conjecture<'c>> {
        check.as_deref().map(|text| Conjecture { text, variables: self.family.columns(), values })
    }

    /// The family as the stored request names it, which needs no file.
    pub fn stored(&self) -> String {
        self.family.rule().unwrap_or(self.text).to_owned()
    }

    /// The family in a summary.
    pub fn typed(&self) -> String {
        typed(&self.stored(), self.games)
    }

    /// Delivers the rows that `list` gives each game, and counts the games. Those have the columns
    /// `fields`, and depend on nothing but the game, its variables and `request`.
    pub fn sweep(
        &self,
        output: Output,
        fields: &[Field],
        request: &impl Serialize,
        list: &List,
    ) -> Result<(Delivery, u64)> {
        let Self { command, family, control, .. } = *self;
        claim_checkpoint(self.checkpoint)?;
        let (variables, slots) = (family.columns(), family.shard(self.shard)?);
        let columns = || fields.iter().map(|field| field.name.as_str()).chain(["is_p"]);
        let is_taken = |name: &&String| columns().any(|column| column.eq_ignore_ascii_case(name));
        if let Some(name) = variables.iter().find(is_taken) {
            let error = Error::input(format!("the variable '{name}' is the name of a column"));
            return Err(error.within(argument("let")));
        }
        let has_variables = !family.variables().is_empty();
        let measure = &Listed { command, flags: flags(request), has_variables, fields, list };
        let (layout, selection) = (&Layout::new(family, measure), &Selection::default());
        // A b-file of a row a game has the last column against a lone variable.
        let is_one_each = ["count", "outcome"].contains(&fields[0].name.as_str());
        let lone = (family.variables().len() == 1).then_some(1);
        let bfile = is_one_each.then_some((lone, layout.names.len()));
        let mut delivery = Delivery::open_as(output, &layout.fields(), bfile)?;
        delivery.name(family.given_name());
        let sweep =
            Sweep { family, typed: &self.typed(), slots, measure, layout, selection, control };
        let games = sweep.run(self.checkpoint, &mut delivery)?.statuses.iter().sum();
        if games == 0 && self.shard.is_none() {
            return Err(no_member());
        }
        Ok((delivery, games))
    }

    pub fn finish<S: Serialize>(
        &self,
        delivery: Delivery,
        request: &impl Serialize,
        summary: S,
    ) -> Result<Report<S>> {
        let mut metadata = metadata(self.command, request, &summary);
        metadata.family = self.shard.map(|_| self.family.checksum());
        delivery.finish_with(metadata, summary, self.control)
    }
}

pub(crate) fn only_for_families(name: &str) -> Error {
    Error::input(format!(
        "{} is for a family, such as one with {}",
        argument(name),
        argument("let")
    ))
}

/// What a request says besides its games, for a checkpoint's key.
fn flags(request: &impl Serialize) -> String {
    let serde_json::Value::Object(mut request) = serde_json::json!(request) else {
        unreachable!("a request is a struct");
    };
    // A higher budget must be able to go on from where a lower one gave up.
    let ignored = ["game", "let", "where", "games", "at", "shard", "budget", "own_rules"];
    request.retain(|key, value| {
        !ignored.contains(&key.as_str()) && !value.is_null() && *value != false
    });
    request.sort_keys();
    let flags: Vec<_> = request.iter().map(|(key, value)| format!("--{key} {value}")).collect();
    flags.join(" ")
}

/// Writes all of one game's rows.
pub(crate) fn deliver(batches: Batches, delivery: &mut Delivery) -> Result<()> {
    drain(batches, &mut |batch| delivery.write(batch))
}

/// Rows that are already made.
pub(crate) fn one_batch(batch: Batch) -> Batches<'static> {
    Box::new(std::iter::once(Ok(vec![batch])))
}

/// The line that ends the summary of a check, among so many `positions` if that is known.
pub(crate) fn verdict(counterexamples: u64, positions: Option<u128>) -> String {
    let among =
        positions.map_or(String::new(), |all| format!(" among {}", counted(all, "position")));
    match counterexamples {
        0 => format!("No counterexample{among}."),
        1 => format!("The check fails: 1 counterexample{among}."),
        count => format!("The check fails: {} counterexamples{among}.", grouped(count)),
    }
}

pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}
