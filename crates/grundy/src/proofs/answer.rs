//! What `prove` has found.

use std::fmt;
use std::sync::Arc;

use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::game::Need;
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Field};
use grundy_core::text::counted;
use grundy_core::words::{numbers_in_full, series};
use grundy_prove::{Claim, Finding, GameTheorem, ProofTask, Subject};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::delivery::row_of;
use crate::{Error, Result};

/// What a theorem describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Described {
    /// The P-positions.
    #[default]
    Outcome,
    /// The Grundy values.
    Grundy,
}

/// What has become of a claim, or of the search for a theorem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ProofStatus {
    /// It holds for all positions.
    Proved,
    /// It fails at the counterexample.
    Refuted,
    /// Neither is shown.
    Open,
}

impl fmt::Display for ProofStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["proved", "refuted", "open"][*self as usize])
    }
}

/// The answer of [`prove`](crate::prove).
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct ProofAnswer {
    /// The game's canonical notation.
    pub game: String,
    /// The claim, if one was given.
    pub claim: Option<String>,
    /// Whether there is a proof.
    pub status: ProofStatus,
    /// A position at which the claim fails: the least by the sum of its numbers, or one from which
    /// play reaches no other.
    pub counterexample: Option<Vec<i128>>,
    /// The numeration in which the automaton reads a position.
    pub numeration: Option<String>,
    /// The automaton's states, without one that accepts nothing.
    pub states: Option<u64>,
    /// An expression F for which `is_p == (F)`, or `grundy == (F)`, is proved.
    pub formula: Option<String>,
    /// Why it is open, and what to try.
    pub reason: Option<String>,
    /// The numbers of a position.
    pub heaps: u64,
    /// Whether the player who moves last loses.
    pub misere: bool,
    /// What the automaton and the formula give.
    pub of: Described,
    #[serde(skip)]
    pub(super) proof: Arc<Proof>,
}

/// What the documents of a theorem are made from.
pub(super) struct Proof {
    /// The game's own, and then those of the other functions that the claim calls.
    pub subjects: Vec<Subject>,
    /// One for each, if the claim is proved.
    pub theorems: Vec<GameTheorem>,
    pub claim: Option<Claim>,
    /// The clauses that name other games.
    pub also: Vec<String>,
    /// The reason, with the marks of arguments.
    reason: String,
}

impl ProofAnswer {
    pub(super) fn new(
        task: &ProofTask,
        finding: Finding,
        claim: Option<String>,
        also: Vec<String>,
    ) -> Result<Self> {
        let (status, theorems, counterexample, reason) = match finding {
            Finding::Proved(theorems) => (ProofStatus::Proved, theorems, None, String::new()),
            Finding::Refuted(position) => {
                (ProofStatus::Refuted, Vec::new(), Some(position), String::new())
            }
            Finding::Open(reason) => (ProofStatus::Open, Vec::new(), None, reason),
        };
        let (theorem, subjects) = (
            theorems.first(),
            if theorems.is_empty() { vec![task.subject.clone()] } else { task.subjects()? },
        );
        Ok(Self {
            game: task.subject.game.name(),
            claim,
            status,
            counterexample,
            numeration: theorem.map(|own| own.numeration.to_string()),
            states: theorem.map(|own| own.automaton.live_states() as u64),
            // A claim has more names for the numbers, such as `heap`, than a formula may use.
            formula: theorem.and_then(|own| own.formula.clone()).filter(|formula| {
                Claim::of_formula(formula, &task.subject.names(), task.need()).is_ok()
            }),
            reason: (status == ProofStatus::Open).then(|| spelled(&reason, field)),
            heaps: task.subject.heaps as u64,
            misere: task.subject.play == Play::Misere,
            of: if task.need() == Need::Value { Described::Grundy } else { Described::Outcome },
            proof: Arc::new(Proof { subjects, theorems, claim: task.claim.clone(), also, reason }),
        })
    }

    /// The proved theorem with its subject, or an error that says that there is none.
    pub(super) fn theorem(&self) -> Result<(&GameTheorem, &Subject)> {
        let none =
            || Error::input(format!("there is no theorem, since the answer is {}", self.status));
        Ok((self.proof.theorems.first().ok_or_else(none)?, &self.proof.subjects[0]))
    }

    fn value(&self, position: &[i128]) -> Option<i128> {
        let (theorem, subject) = self.theorem().ok()?;
        (position.len() == subject.heaps && subject.has(position))
            .then(|| theorem.value(position))?
    }

    /// Whether these numbers, of any size, are a P-position. It is `None` if nothing is proved, or if
    /// they are no position.
    pub fn is_p(&self, position: &[i128]) -> Option<bool> {
        self.value(position).map(|value| value == 0)
    }

    /// Their Grundy value, if the theorem gives values.
    pub fn grundy(&self, position: &[i128]) -> Option<u128> {
        self.value(position).filter(|_| self.of == Described::Grundy).map(|value| value as u128)
    }

    /// The columns of a family's table, after the game and its variables.
    pub(super) fn fields() -> [Field; 6] {
        let text = Field::text;
        [
            text("status"),
            text("numeration"),
            Field::int("states"),
            text("formula"),
            text("counterexample"),
            text("reason"),
        ]
    }

    /// Its row, which ends with those columns.
    pub(super) fn row(&self, fields: &[Field]) -> Batch {
        let mut keys = json!(self.stored());
        keys["counterexample"] = json!(self.counterexample.as_deref().map(numbers_in_full));
        row_of(&keys, fields)
    }

    /// A table's metadata has 64-bit numbers, so there the counterexample is in the row alone.
    pub(super) fn stored(&self) -> Self {
        Self { counterexample: None, ..self.clone() }
    }

    /// How to read the automaton, in a sentence.
    pub fn reading(&self) -> Option<String> {
        self.reading_with(&str::to_owned)
    }

    /// What each digit of a letter belongs to: the numbers of a position, and then any value.
    pub(super) fn tracks(&self) -> Vec<String> {
        let mut names = self.proof.subjects[0].names();
        let free =
            ["g", "v", "grundy"].map(str::to_owned).into_iter().find(|own| !names.contains(own));
        names.extend(free.filter(|_| self.of == Described::Grundy));
        names
    }

    /// Whether the game leaves the number of heaps to be said.
    pub(super) fn names_heaps(&self) -> bool {
        let shape = self.proof.subjects[0].game.shape();
        shape.coordinates.is_none() && (self.heaps > 1 || shape.part.is_none())
    }

    /// The reading, with each name as `set` gives it.
    pub(super) fn reading_with(&self, set: &dyn Fn(&str) -> String) -> Option<String> {
        let (theorem, _) = self.theorem().ok()?;
        let names = Vec::from_iter(self.tracks().iter().map(|name| set(name)));
        let together = if names.len() > 1 {
            ", padded to one length, and read their digits together"
        } else {
            ", and read its digits"
        };
        Some(format!(
            "Write {} {}{together} from the left: the automaton accepts just if {}.",
            series(&names, "and"),
            theorem.numeration.words(),
            match theorem.need {
                Need::Value => format!("the Grundy value is {}", names.last()?),
                Need::Outcome => "the position is P".into(),
            }
        ))
    }

    /// The answer in words, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn text(&self, spelling: Spelling) -> String {
        let Subject { game, heaps, .. } = &self.proof.subjects[0];
        let counts = self.names_heaps();
        let about = format!(
            "{}{}{}",
            game.short_name(),
            if counts { format!(", {}", counted(heaps, "heap")) } else { String::new() },
            if self.misere { ", misère" } else { "" }
        );
        let mut lines = Vec::new();
        match (&self.counterexample, self.states.zip(self.numeration.as_ref())) {
            (Some(position), _) => lines.push(format!(
                "{about}: refuted\nThe claim fails at {}.",
                numbers_in_full(position)
            )),
            (_, None) => {
                lines.push(format!("{about}: open\n{}", spelled(&self.proof.reason, spelling)))
            }
            (_, Some((states, numeration))) => {
                lines.push(format!("{about}: proved for all positions"));
                let name = if self.of == Described::Grundy { "grundy" } else { "is_p" };
                let formula = self.formula.as_ref().filter(|formula| {
                    self.claim.as_ref().is_none_or(|claim| !claim.contains(*formula))
                });
                lines.extend(
                    self.claim
                        .clone()
                        .into_iter()
                        .chain(formula.map(|formula| format!("{name} == ({formula})"))),
                );
                let what = if self.of == Described::Grundy { "values" } else { "P-positions" };
                lines.push(format!(
                    "The {what} have an automaton of {} ({numeration}).",
                    counted(states, "state")
                ));
                lines.extend(
                    self.reading().filter(|_| self.claim.is_none() && self.formula.is_none()),
                );
            }
        }
        lines.join("\n")
    }
}

impl fmt::Display for ProofAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(field))
    }
}

impl fmt::Debug for ProofAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ProofAnswer {}", serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
