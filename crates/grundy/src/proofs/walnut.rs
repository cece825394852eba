//! A proof as a script for Walnut, with the automata that it reads beside it.

use std::fs;
use std::io::Write;

use grundy_core::claims::{Purpose, draft};
use grundy_core::durable::{AtomicFile, folder_of};
use grundy_prove::{DEFAULT_BUDGET, WalnutScript};

use super::{ProofAnswer, ProveRequest};
use crate::{Control, Error, Result};

/// No file appears before all are written, and the script comes last.
pub(super) fn write(
    answer: &ProofAnswer,
    mut file: AtomicFile,
    request: &ProveRequest,
    control: &Control,
) -> Result<()> {
    let (proof, path) = (&answer.proof, file.path().to_owned());
    let script = WalnutScript::new(
        &path.file_stem().unwrap_or_default().to_string_lossy(),
        (&proof.subjects, &proof.theorems),
        proof.claim.as_ref(),
        crate::heaps::budget(request.budget, DEFAULT_BUDGET)?,
        control,
    )?;
    let mut drafts = Vec::new();
    for (within, text) in &script.files {
        let path = folder_of(&path).join(within);
        let failed = |cause| Error::io("write", &path, cause);
        fs::create_dir_all(folder_of(&path)).map_err(failed)?;
        let mut draft = draft(&path, Purpose::Output)?;
        draft.write_all(text.as_bytes()).map_err(failed)?;
        drafts.push(draft);
    }
    file.write_all(script.text.as_bytes()).map_err(|cause| Error::io("write", &path, cause))?;
    drafts.into_iter().chain([file]).try_for_each(AtomicFile::commit)
}
