//! The one runner of the jobs on a game or a family: `sweep`, `values`, `table`, `grid` and `solve`.
//! A family's rows come from a sweep, with its shards and its checkpoint.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use grundy_core::claims::{Purpose, claim};
use grundy_core::expr::bare;
use grundy_core::family::{Form, GameFamily};
use grundy_core::game::{enough, stopped};
use grundy_core::table::{Batch, Batches, Field, drain};
use grundy_core::text::{counted, grouped};
use grundy_core::{Game, argument};
use grundy_positions::check::{Conjecture, NamedGames};
use grundy_sweep::{
    Accelerator, Account, Destination, Layout, List, Listed, Measure, Selection, Sweep,
};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::also::{CalledGame, CalledGames, named_games};
use crate::delivery::{Delivery, metadata};
use crate::own::OwnGames;
use crate::request::FamilyOptions;
use crate::table_file::BFile;
use crate::{Control, Error, Output, Report, Result};

/// The slots among which a family's first game is sought, to learn what kind it is of.
const EARLY: u64 = 1 << 16;

/// Finds the games of a notation and the options.
pub(crate) type Resolve<'a> = &'a dyn Fn(&str, &FamilyOptions, &Control) -> Result<GameFamily>;

/// The games that a request names, and how they run.
pub(crate) struct FamilyJob<'a> {
    command: &'static str,
    /// Their notation, in a form that needs no `.game` file.
    pub text: String,
    pub family: GameFamily,
    pub options: FamilyOptions,
    /// The games that the check may call.
    games: Arc<dyn NamedGames>,
    pub control: &'a Control,
    /// The bound that the rows of a loopy game have come to, or 0.
    pub reached: AtomicU64,
}

impl<'a> FamilyJob<'a> {
    pub fn new(
        command: &'static str,
        text: &str,
        mut options: FamilyOptions,
        resolve: Resolve,
        control: &'a Control,
    ) -> Result<Self> {
        claim_checkpoint(options.checkpoint.as_deref())?;
        let family = resolve(text, &options, control)?;
        let text = family.rule.as_deref().unwrap_or(text).to_owned();
        if !options.also.is_empty() && options.check.is_none() {
            let [also, check] = ["also", "check"].map(argument);
            return Err(Error::input(format!(
                "{also} names a game for {check}, but there is none"
            )));
        }
        let variables = Vec::from_iter(family.columns().iter().map(String::as_str));
        let also = named_games(&options.also, &variables)?;
        options.also = also.iter().map(CalledGame::clause).collect();
        let games = Arc::new(CalledGames { also, options: options.clone() });
        Ok(Self { command, text, family, options, games, control, reached: 0.into() })
    }

    /// The game, if just one is named. It has no shards, and a checkpoint only if it `resumes`.
    pub fn single(&self, resumes: bool) -> Result<Option<&Game>> {
        let FamilyOptions { shard, checkpoint, .. } = &self.options;
        match self.family.single() {
            Some(_) if shard.is_some() => Err(only_for_families("shard")),
            Some(_) if checkpoint.is_some() && !resumes => Err(only_for_families("checkpoint")),
            game => Ok(game),
        }
    }

    /// The family's first game, with the values of its variables.
    pub fn first(&self) -> Result<(Game, Vec<i64>)> {
        let (slot, game) = first_game(&self.family, self.control)?;
        let member = self.family.members(slot..slot + 1)?;
        Ok((game, member.columns.iter().map(|cells| cells[0]).collect()))
    }

    /// Whether the first game is loopy, if it comes early. It decides a table's columns.
    pub fn is_loopy(&self) -> bool {
        let mut games =
            GameFamily::games(&self.family, 0..self.family.slots().min(EARLY), self.control);
        games.next().is_some_and(|first| first.is_ok_and(|(_, game)| game.is_loopy()))
    }

    /// The request's `check`, for the member with these `values`.
    pub fn conjecture<'c>(&'c self, values: &'c [i64]) -> Option<Conjecture<'c>> {
        let (variables, games) = (self.family.columns(), &self.games);
        self.options.check.as_deref().map(|text| Conjecture { text, variables, values, games })
    }

    /// The games in the stored request: one game's canonical name, or the family's notation.
    pub fn name(&self) -> String {
        self.family.single().map_or_else(|| self.text.clone(), |game| game.name())
    }

    /// The games in a summary or a message.
    pub fn typed(&self) -> String {
        let list = self.options.games.as_ref().map(|path| format!("--games {}", path.display()));
        list.unwrap_or_else(|| self.name())
    }

    /// The same, or their name in words.
    pub fn title(&self) -> String {
        self.given_name().map_or_else(|| self.typed(), str::to_owned)
    }

    fn given_name(&self) -> Option<&str> {
        let own = self.family.single().and_then(|game| game.given_name());
        self.family.given_name.as_deref().or(own)
    }

    /// Opens the outputs, under the game's name in words if it has one.
    pub fn open(&self, output: Output, fields: &[Field], bfile: BFile) -> Result<Delivery> {
        Delivery::open(output, fields, bfile, self.given_name())
    }

    /// Delivers the rows of `measure` for the games of the shard.
    pub fn sweep(
        &self,
        measure: &dyn Measure,
        layout: &Layout,
        selection: &Selection,
        accelerator: Option<&Accelerator>,
        delivery: &mut Delivery,
    ) -> Result<Account> {
        let (Self { family, options, control, .. }, typed) = (self, &self.typed());
        let slots = family.shard(options.shard)?;
        let sweep =
            Sweep { family, typed, slots, measure, layout, selection, accelerator, control };
        let account = sweep.run(options.checkpoint.as_deref(), delivery)?;
        self.expect_games(account.statuses != [0; 3]).map(|()| account)
    }

    /// A shard may be empty, but a family may not.
    pub fn expect_games(&self, has_any: bool) -> Result<()> {
        if has_any || self.options.shard.is_some() { Ok(()) } else { Err(no_member()) }
    }

    /// Delivers the rows that `list` gives each game, and counts the games. Those have the columns
    /// `fields`, and depend on nothing but the game, its variables, the options and `flags`.
    pub fn list(
        &self,
        output: Output,
        fields: &[Field],
        flags: Value,
        list: &List,
    ) -> Result<(Delivery, u64)> {
        let Self { command, family, .. } = self;
        let columns = || fields.iter().map(|field| field.name.as_str()).chain(["is_p"]);
        let is_taken = |name: &&str| columns().any(|column| column.eq_ignore_ascii_case(name));
        if let Some(name) = family.columns().iter().map(|name| bare(name)).find(is_taken) {
            let error = Error::input(format!("the variable '{name}' is the name of a column"));
            return Err(error.within(argument("let")));
        }
        let has_variables = !family.variables().is_empty();
        let measure = &Listed { command, flags: self.key(flags), has_variables, fields, list };
        let layout = &Layout::new(family, measure);
        // A b-file of a row a game has the last column against a lone variable.
        let is_one_each = ["count", "outcome"].contains(&fields[0].name.as_str());
        let lone = (family.variables().len() == 1).then_some(1);
        let bfile = is_one_each.then_some((lone, layout.names.len()));
        let mut delivery = self.open(output, &layout.fields(), bfile)?;
        let account = self.sweep(measure, layout, &Selection::default(), None, &mut delivery)?;
        Ok((delivery, account.statuses.iter().sum()))
    }

    /// As [`FamilyJob::list`], or for one game its own rows, with their columns in a b-file and their
    /// number if that is known.
    pub fn rows(
        &self,
        output: Output,
        fields: &[Field],
        (bfile, total): (BFile, Option<u64>),
        flags: Value,
        list: &List,
    ) -> Result<(Delivery, Option<u64>)> {
        let Some(game) = self.family.single() else {
            return self.list(output, fields, flags, list).map(|(rows, games)| (rows, Some(games)));
        };
        let mut delivery = self.open(output, fields, bfile)?;
        deliver(list(game, &[], self.control)?, total, &mut delivery).map(|()| (delivery, None))
    }

    /// What a listing depends on besides its games, for its checkpoint. The names here and in the
    /// job's `flags` are part of the stored format. Those that are null or false are left out, and so
    /// is the budget, since a higher one must be able to go on from where a lower one gave up.
    fn key(&self, mut flags: Value) -> String {
        let FamilyOptions { check, also, limit, misere, bound, .. } = &self.options;
        (flags["check"], flags["limit"], flags["misere"]) =
            (json!(check), json!(limit), json!(misere));
        flags["bound"] = json!(bound);
        flags["also"] = json!((!also.is_empty()).then_some(also));
        flags["own_family"] = self.marks_own_family().into();
        flags.sort_all_objects();
        let flags = flags.as_object().into_iter().flatten();
        let given = flags.filter(|(_, value)| !value.is_null() && **value != false);
        Vec::from_iter(given.map(|(name, value)| format!("--{name} {value}"))).join(" ")
    }

    /// These two commands store a program's family under a key of its own.
    fn marks_own_family(&self) -> bool {
        let is_family = |own: &OwnGames| !matches!(own.form, Form::One(_));
        matches!(self.command, "table" | "grid") && self.options.own.as_ref().is_some_and(is_family)
    }

    /// Ends the table, whose `request` is as [`stored`](crate::request::stored) gives it.
    pub fn finish<S: Serialize>(
        &self,
        delivery: Delivery,
        mut request: Map<String, Value>,
        summary: S,
    ) -> Result<Report<S>> {
        request.entry("game").and_modify(|game| *game = self.name().into());
        request.entry("family").and_modify(|family| *family = self.text.clone().into());
        // It tells `verify` which cells may be empty.
        if let (Ok(Some(_)), bound @ 1..) =
            (self.single(false), self.reached.load(Ordering::Relaxed))
        {
            request.insert("bound".into(), bound.into());
        }
        request.entry("also").and_modify(|also| *also = json!(self.options.also));
        if self.marks_own_family() {
            request.shift_remove("own_rules");
            request.insert("own_family".into(), true.into());
        }
        let mut metadata = metadata(self.command, &request, &summary);
        metadata.naming = self.family.naming();
        metadata.family = self.options.shard.map(|_| self.family.checksum());
        delivery.finish_with(metadata, summary, self.control)
    }
}

/// A family's first game, with its slot.
pub(crate) fn first_game(family: &GameFamily, control: &Control) -> Result<(u64, Game)> {
    GameFamily::games(family, 0..family.slots(), control).next().ok_or_else(no_member)?
}

fn no_member() -> Error {
    Error::input(format!("the family is empty: no game meets {}", argument("where")))
}

/// Keeps the outputs off a checkpoint, also one that the job turns out not to need.
pub(crate) fn claim_checkpoint(path: Option<&Path>) -> Result<()> {
    path.map_or(Ok(()), |path| claim(path, Purpose::Checkpoint))
}

pub(crate) fn only_for_families(name: &str) -> Error {
    Error::input(format!(
        "{} is for a family, such as one with {}",
        argument(name),
        argument("let")
    ))
}

/// Writes one game's rows. If their `total` is known, the rest are not made once nothing wants them.
pub(crate) fn deliver(batches: Batches, total: Option<u64>, delivery: &mut Delivery) -> Result<()> {
    let walk = drain(batches, &mut |batch| {
        delivery.write(batch)?;
        let Some(total) = total.filter(|_| !delivery.wants_rows()) else { return Ok(()) };
        delivery.skip(total - delivery.rows());
        enough()
    });
    stopped(walk).map(drop)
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
