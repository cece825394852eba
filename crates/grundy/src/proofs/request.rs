//! What `prove` is asked, and how that becomes a task.

use grundy_core::game::Need;
use grundy_core::sequence::Play;
use grundy_core::{Game, argument};
use grundy_positions::check::OWN_GAME;
use grundy_prove::{ProofTask, Subject, Tools};
use serde_json::{Map, Value};

use super::{Described, ProofAnswer};
use crate::also::named_games;
use crate::job::FamilyJob;
use crate::notation::any_family;
use crate::request::{FamilyOptions, family_request, stored};
use crate::{Control, Error, Result};

family_request! {
    /// What [`prove`](crate::prove) and [`prove_family`](crate::prove_family) are asked. Its `budget`
    /// is the states that a step may build, by default 500,000.
    pub struct ProveRequest {
        /// A game or a family.
        pub game: String,
        /// The numbers of a position. It needs none if the game fixes that, and for heaps it is 1.
        pub heaps: Option<u64>,
        /// What the theorem describes. A claim that reads values always needs those.
        pub of: Described,
        /// A statement about every position, in the names of a table's `check`.
        pub claim: Option<String>,
        /// Such as `base 3`, `fibonacci` or `recurrence 2,1`, in place of the search for one.
        pub numeration: Option<String>,
    }
    calls: also;
}

const TOOLS: Tools =
    Tools { formulas: Some(grundy_research::formulas), ..grundy_positions::solver::TOOLS };

impl ProveRequest {
    /// The P-positions of a game or a family.
    pub fn new(game: impl Into<String>) -> Self {
        Self { game: game.into(), ..Self::default() }
    }

    /// Whether it names a family. Not part of the interface.
    #[doc(hidden)]
    pub fn is_of_family(&self) -> bool {
        let family = || any_family(&self.game, &self.options(), &Control::new());
        !self.lets.is_empty() || family().is_ok_and(|family| family.single().is_none())
    }

    pub(super) fn stored(&self) -> Map<String, Value> {
        stored(self, "game heaps misere of")
    }

    pub(super) fn job<'a>(&self, control: &'a Control) -> Result<FamilyJob<'a>> {
        if !self.also.is_empty() && self.claim.is_none() {
            let [also, claim] = ["also", "claim"].map(argument);
            return Err(Error::input(format!(
                "{also} names a game for {claim}, but there is none"
            )));
        }
        FamilyJob::new(
            "prove",
            &self.game,
            FamilyOptions { check: self.claim.clone(), ..self.options() },
            &any_family,
            control,
        )
    }

    /// The task of one game, whose variables have these `values`.
    pub(super) fn task<'a>(
        &self,
        job: &FamilyJob,
        game: &Game,
        values: &[i64],
        control: &'a Control,
    ) -> Result<ProofTask<'a>> {
        let subject = Subject::new(game, self.heaps, Play::new(self.misere))?;
        let numeration = self
            .numeration
            .as_deref()
            .map(|text| text.parse().map_err(|error: Error| error.within(argument("numeration"))));
        let others = named_games(
            &job.options.also,
            &Vec::from_iter(job.family.columns().iter().map(String::as_str)),
        )?;
        let game_of =
            |name: &str| match others.iter().find(|other| other.name == name && name != OWN_GAME) {
                Some(other) => other.game(values),
                None => Ok(game.clone()),
            };
        Ok(ProofTask {
            claim: job
                .conjecture(values)
                .map(|conjecture| conjecture.claim(&subject, game_of))
                .transpose()?,
            subject,
            need: if self.of == Described::Grundy { Need::Value } else { Need::Outcome },
            numeration: numeration.transpose()?,
            budget: crate::heaps::budget(self.budget, grundy_prove::DEFAULT_BUDGET)?,
            control,
        })
    }

    pub(super) fn answer(
        &self,
        job: &FamilyJob,
        game: &Game,
        values: &[i64],
        control: &Control,
    ) -> Result<ProofAnswer> {
        let task = self.task(job, game, values, control)?;
        ProofAnswer::new(&task, task.run(TOOLS)?, self.claim.clone(), job.options.also.clone())
    }
}
