//! `grundy prove`

use clap::Args;
use grundy::{Described, ProofStatus, ProveRequest, Result};

use crate::arguments::{AlsoArguments, FamilyArguments, count, filled, word};
use crate::console::{Console, flag};
use crate::exit;
use crate::output::OutputArguments;

/// The rows of a family that are shown without `-o`.
const PREVIEW: usize = 100;

/// Prove a claim for all positions, or find the theorem
#[derive(Args)]
#[command(after_help = "Examples:
  grundy prove nim --heaps 3 --claim 'is_p == (xor(h1, h2, h3) == 0)'
  grundy prove '(x, y) -> (x - t, y + 1), (x + 1, y - t) for t in 2..' --of grundy
  grundy prove exact-nim:2 --heaps 5 -o proof.json --plot automaton.pdf
  grundy prove wythoff:k --let k=1..3

For one game, -o writes a certificate (.json), the theorem (.tex) or a script for Walnut (.walnut).

Exit code: 0 if it is proved, 1 if the claim is refuted, and 3 if it is open.")]
pub struct ProveCommand {
    /// A game or a family, such as wythoff, a rule, or sub:1..k with --let
    #[arg(value_name = "GAME", required = true)]
    words: Vec<String>,

    /// Positions have K numbers [default: what the game fixes, or one heap]
    #[arg(long, value_name = "K", value_parser = count, allow_negative_numbers = true)]
    heaps: Option<u64>,

    /// The player who moves last loses
    #[arg(long, alias = "misère")]
    misere: bool,

    /// Describe the P-positions or the Grundy values [default: outcome]
    #[arg(long, value_name = "outcome|grundy", value_parser = word::<Described>("outcome or grundy"))]
    of: Option<Described>,

    /// Decide a statement about every position, in the names of --check
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    claim: Option<String>,

    #[command(flatten)]
    also: AlsoArguments,

    /// Such as 'base 3', fibonacci or 'recurrence 2,1' [default: it is searched for]
    #[arg(long, value_name = "N")]
    numeration: Option<String>,

    /// Let a step build N states [default: 500,000]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    budget: Option<u64>,

    #[command(flatten)]
    family: FamilyArguments,

    #[command(flatten)]
    output: OutputArguments,
}

impl ProveCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let request = ProveRequest::new(self.words.join(" ")).with_options(self.family.options());
        let mut request =
            filled!(request, self => heaps misere claim numeration budget, self.also => also);
        request.of = self.of.unwrap_or_default();
        if request.is_of_family() {
            let output = self.output.output(console, PREVIEW);
            let report = console.work(|control| grundy::prove_family(&request, output, control))?;
            self.output.report(console, &report, report.summary)?;
            return Ok(exit::of_check(Some(report.summary.refuted), report.summary.open > 0));
        }
        let answer =
            console.work(|control| grundy::prove(&request, self.output.files(), control))?.summary;
        let mut lines = vec![answer.text(flag)];
        let written = self.output.out.iter().map(|path| ("Wrote", path, answer.writes(path)));
        let is = |status| answer.status == status;
        let drawn = self.output.plot.iter().map(|path| ("Drew", path, is(ProofStatus::Proved)));
        lines.extend(written.chain(drawn).map(|(verb, path, is_done)| match is_done {
            true => format!("{verb} {}", path.display()),
            false => format!("With no theorem, nothing is written to {}", path.display()),
        }));
        console.show(&answer, lines.join("\n"))?;
        Ok(exit::of_check(Some(is(ProofStatus::Refuted).into()), is(ProofStatus::Open)))
    }
}
