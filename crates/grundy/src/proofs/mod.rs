//! `prove`: theorems about all positions.

mod answer;
mod certificate;
mod family;
mod figure;
mod paper;
mod request;
mod walnut;

use std::path::Path;

pub use answer::{Described, ProofAnswer, ProofStatus};
pub(crate) use certificate::verify_certificate;
pub use family::{ProveFamilySummary, prove_family};
use grundy_core::argument;
use grundy_core::claims::{Purpose, draft};
use grundy_core::table::Field;
use grundy_sweep::Destination;
pub use request::ProveRequest;

use crate::figures::PendingFigure;
use crate::threads::on_pool;
use crate::{Control, Error, Output, Report, Result};

/// The files that hold a theorem, and no table.
#[derive(Clone, Copy)]
enum Document {
    Certificate,
    Walnut,
    Paper,
}

impl Document {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Certificate),
            "walnut" => Some(Self::Walnut),
            "tex" => Some(Self::Paper),
            _ => None,
        }
    }
}

impl ProofAnswer {
    /// Whether [`prove`] writes this file of its output. Not part of the interface.
    #[doc(hidden)]
    pub fn writes(&self, file: &Path) -> bool {
        self.status == ProofStatus::Proved || Document::of(file).is_none()
    }
}

/// Decides a claim about all positions of one game or, with no claim, finds and proves a theorem.
///
/// If there is a proof, a `.json` file gets a certificate, which [`verify`](crate::verify) proves again, a
/// `.tex` file the theorem, and the figure the automaton. Any other format of tables gets the answer as
/// one row, whatever its status.
///
/// ```
/// use grundy::{Control, Output, ProofStatus, ProveRequest};
///
/// let mut request = ProveRequest::new("nim");
/// request.heaps = Some(3);
/// request.claim = Some("is_p == (xor(h1, h2, h3) == 0)".into());
/// let answer = grundy::prove(&request, Output::new(), &Control::new())?.summary;
/// assert_eq!(answer.status, ProofStatus::Proved);
/// assert_eq!(answer.is_p(&[10i128.pow(30), 1, 10i128.pow(30) + 1]), Some(true));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn prove(
    request: &ProveRequest,
    mut output: Output,
    control: &Control,
) -> Result<Report<ProofAnswer>> {
    on_pool(control, || {
        let job = request.job(control)?;
        let Some(game) = job.single(false)? else {
            return Err(Error::input(format!(
                "a family, such as one with {}, is for prove_family",
                argument("let")
            )));
        };
        let kind = output.file.as_deref().and_then(Document::of);
        let path = output.file.take_if(|_| kind.is_some());
        if let Some(option) = output.table_options.first_set().filter(|_| kind.is_some()) {
            return Err(Error::input(format!(
                "{} is for a table, and not a theorem",
                argument(option)
            )));
        }
        let document = kind.zip(path.map(|path| draft(&path, Purpose::Output)).transpose()?);
        let figure =
            output.figure.take().map(|path| PendingFigure::open(&path, &output.figure_options));
        let figure = figure.transpose()?;
        let fields = [&[Field::text("game")][..], &ProofAnswer::fields()].concat();
        let mut delivery = job.open(output, &fields, None)?;
        let answer = request.answer(&job, game, &[], control)?;
        if let Some((kind, file)) = document.filter(|_| answer.status == ProofStatus::Proved) {
            match kind {
                Document::Certificate => file.commit_bytes(answer.certificate()?.as_bytes())?,
                Document::Walnut => walnut::write(&answer, file, request, control)?,
                Document::Paper => file.commit_bytes(answer.latex()?.as_bytes())?,
            }
        }
        delivery.write(answer.row(&fields))?;
        let stored = answer.stored();
        let report = Report { summary: answer, ..job.finish(delivery, request.stored(), stored)? };
        // It comes last, so that the file is kept if the automaton is too large to draw.
        if let Some(figure) = figure.filter(|_| report.summary.status == ProofStatus::Proved) {
            let shown = report.summary.shown()?;
            figure.write(|settings| grundy_plot::automaton::draw(&shown, settings), control)?;
        }
        Ok(report)
    })
}
