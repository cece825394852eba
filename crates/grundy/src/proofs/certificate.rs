//! A proof as a file, and its check. docs/reference.md has the format.

use std::io::Read;
use std::path::Path;

use grundy_core::claims::{Purpose, claim};
use grundy_core::notation::is_rule_file;
use grundy_prove::{Finding, GameTheorem, StoredTheorem};
use serde::{Deserialize, Serialize};

use super::{Described, ProofAnswer, ProveRequest};
use crate::{Control, Error, Result, Verification, VerifyRequest};

/// The version of the format.
const VERSION: u64 = 1;
/// The most bytes of a file, and those in which it must show that it is a certificate.
const MOST_BYTES: usize = 1 << 28;
/// It is written as one line, and no longer line is read.
const MOST_WRITTEN: usize = 15 << 20;
const HEAD_BYTES: u64 = 1 << 16;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Certificate {
    certificate: u64,
    game: String,
    heaps: u64,
    misere: bool,
    of: Described,
    claim: Option<String>,
    also: Vec<String>,
    numeration: String,
    formula: Option<String>,
    /// The game's own, and then one for each other function that the claim calls.
    theorems: Vec<StoredTheorem>,
}

impl ProofAnswer {
    /// The certificate of a proof, as JSON.
    pub fn certificate(&self) -> Result<String> {
        let (Self { game, heaps, misere, of, claim, formula, proof, .. }, (theorem, _)) =
            (self.clone(), self.theorem()?);
        let theorems = proof
            .theorems
            .iter()
            .zip(&proof.subjects)
            .map(|(theorem, subject)| StoredTheorem::of(theorem, subject));
        let (also, numeration, theorems) =
            (proof.also.clone(), theorem.numeration.to_string(), theorems.collect::<Result<_>>()?);
        let certificate = Certificate {
            certificate: VERSION,
            game,
            heaps,
            misere,
            of,
            claim,
            also,
            numeration,
            formula,
            theorems,
        };
        let text =
            serde_json::to_string(&certificate).expect("it has only text and numbers") + "\n";
        if text.len() > MOST_WRITTEN {
            return Err(Error::limit("the certificate is past the limit of 15 MiB"));
        }
        Ok(text)
    }
}

/// Whether a file is a JSON object with the key of a certificate. Zeros are those of UTF-16.
fn is_certificate(path: &Path) -> bool {
    let mut head = Vec::new();
    let is_read = path.is_file()
        && std::fs::File::open(path)
            .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
            .is_ok();
    head.retain(|byte| byte.is_ascii_graphic());
    is_read && head.starts_with(b"{") && String::from_utf8_lossy(&head).contains("\"certificate\":")
}

/// Proves a certificate again from its game's text and its automata, if the file is one.
pub(crate) fn verify_certificate(
    request: &VerifyRequest,
    control: &Control,
) -> Result<Option<Verification>> {
    let path = &request.file;
    if !is_certificate(path) {
        return Ok(None);
    }
    claim(path, Purpose::Table)?;
    let damaged = |cause: serde_json::Error| {
        Error::input(format!("{}: the certificate is damaged: {cause}", path.display()))
    };
    let stored: serde_json::Value =
        serde_json::from_str(&grundy_tables::short_text(path, MOST_BYTES)?).map_err(damaged)?;
    if stored["certificate"].as_u64().is_some_and(|version| version > VERSION) {
        return Err(Error::input(format!(
            "{} is a certificate of a later release of Grundy",
            path.display()
        )));
    }
    let Certificate { game, heaps, misere, of, claim, also, numeration, formula, theorems, .. } =
        serde_json::from_value(stored).map_err(damaged)?;
    // Like a table, it may come from a stranger, and so may open no file.
    if also
        .iter()
        .map(|clause| clause.split_once('=').unwrap_or_default().1.trim())
        .chain([&*game])
        .any(is_rule_file)
    {
        return Err(Error::input(
            "the certificate names a file, but the rule itself is needed here",
        ));
    }
    let asked = ProveRequest {
        heaps: Some(heaps),
        misere,
        of,
        claim,
        also,
        budget: request.budget,
        ..ProveRequest::new(game)
    };
    let job = asked.job(control)?;
    let game = job.single(false)?.ok_or_else(|| Error::input("a certificate is of one game"))?;
    if let Some(given) = request
        .game
        .as_deref()
        .map(|text| crate::list::TYPED.game(text))
        .transpose()?
        .filter(|given| given.name() != game.name())
    {
        return Err(Error::input(format!(
            "the certificate is of {}, and not of {}",
            game.title(),
            given.title()
        )));
    }
    let (task, numeration) = (asked.task(&job, game, &[], control)?, numeration.parse()?);
    let checked = || {
        let subjects = task.subjects()?;
        let each = theorems
            .iter()
            .zip(subjects.iter().cycle())
            .map(|(own, subject)| own.theorem(subject, &numeration, task.budget, control));
        let mut all: Vec<GameTheorem> = each.collect::<Result<_>>()?;
        all.iter_mut().take(1).for_each(|first| first.formula = formula.clone());
        match task.check(&all)? {
            Finding::Refuted(position) => {
                Err(Error::input(format!("it fails at {}", grundy_core::words::tuple(&position))))
            }
            Finding::Open(reason) => Err(Error::limit(reason)),
            proved => {
                Ok(ProofAnswer::new(&task, proved, asked.claim.clone(), Vec::new())?.to_string())
            }
        }
    };
    Verification::of_certificate(checked()).map(Some)
}
