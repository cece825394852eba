//! The `grundy` command: a file a command, and no mathematics.
//!
//! This crate is internal. It is a library so that the Python package can install the command.

mod arguments;
mod console;
mod look;
mod output;
mod position;
mod progress;

mod commands {
    pub mod convert;
    pub mod digits;
    pub mod fit;
    pub mod grid;
    pub mod identify;
    pub mod options;
    pub mod period;
    pub mod play;
    pub mod plot;
    pub mod prove;
    pub mod quotient;
    pub mod solve;
    pub mod sweep;
    pub mod table;
    pub mod values;
    pub mod verify;
}

use std::ffi::OsString;
use std::io::Write;

use clap::{CommandFactory, Parser, Subcommand};
use commands::*;
use console::Console;
use grundy::{ErrorKind, Result};

/// The exit codes.
mod exit {
    pub const DONE: u8 = 0;
    /// A counterexample or a mismatch.
    pub const REFUTED: u8 = 1;
    pub const FAILED: u8 = 2;
    /// No counterexample, but some rows are undecided.
    pub const UNDECIDED: u8 = 3;
    /// As the shell reports an end by Ctrl-C.
    pub const INTERRUPTED: u8 = 130;

    /// That of a job with these counterexamples, if it had a check.
    pub fn of_check(counterexamples: Option<u64>, is_undecided: bool) -> u8 {
        match counterexamples {
            Some(1..) => REFUTED,
            _ if is_undecided => UNDECIDED,
            _ => DONE,
        }
    }
}

/// Grundy values, proved periods, strategies, tables and figures for impartial games.
#[derive(Parser)]
#[command(name = "grundy", bin_name = "grundy", version, max_term_width = 100)]
#[command(after_help = "Examples:
  grundy values sub:1,3,4 --to 20
  grundy period kayles
  grundy values 'n -> n - t for t in 1..n/2' --to 20
  grundy sweep 'sub:subsets(1..16)' -o periods.parquet --plot periods.png
  grundy solve nim 3 5 7 --explain
  grundy prove yama-nim --of grundy")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print one JSON value
    #[arg(long, global = true, display_order = 900)]
    json: bool,

    /// Use N threads [default: all cores]
    #[arg(long, global = true, display_order = 901, value_name = "N")]
    #[arg(value_parser = arguments::count, allow_negative_numbers = true)]
    threads: Option<u64>,

    /// In a game on graphs, let the table of positions take at most SIZE, such as 500M or 8G
    /// [default: half of what is free]
    #[arg(long, global = true, display_order = 902, value_name = "SIZE")]
    #[arg(value_parser = grundy_core::size::parse_size, allow_hyphen_values = true)]
    memory: Option<u64>,
}

#[derive(Subcommand)]
enum Command {
    Values(values::ValuesCommand),
    Period(period::PeriodCommand),
    Quotient(quotient::QuotientCommand),
    Sweep(sweep::SweepCommand),
    Prove(prove::ProveCommand),
    Verify(verify::VerifyCommand),
    Solve(solve::SolveCommand),
    Options(options::OptionsCommand),
    Table(table::TableCommand),
    Grid(grid::GridCommand),
    Play(play::PlayCommand),
    Digits(digits::DigitsCommand),
    /// List the games, with their rules
    Games,
    Plot(plot::PlotCommand),
    Identify(identify::IdentifyCommand),
    Fit(fit::FitCommand),
    Convert(convert::ConvertCommand),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, console: &Console) -> Result<u8> {
        match self {
            Self::Values(command) => command.run(console),
            Self::Period(command) => command.run(console),
            Self::Quotient(command) => command.run(console),
            Self::Sweep(command) => command.run(console),
            Self::Prove(command) => command.run(console),
            Self::Verify(command) => command.run(console),
            Self::Solve(command) => command.run(console),
            Self::Options(command) => command.run(console),
            Self::Table(command) => command.run(console),
            Self::Grid(command) => command.run(console),
            Self::Play(command) => command.run(console),
            Self::Digits(command) => command.run(console),
            Self::Games => {
                let games = grundy::games();
                console.show(&games, &games).map(|()| exit::DONE)
            }
            Self::Plot(command) => command.run(console),
            Self::Identify(command) => command.run(console),
            Self::Fit(command) => command.run(console),
            Self::Convert(command) => command.run(console),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "grundy", &mut script);
                console::print(String::from_utf8_lossy(&script).trim_end())?;
                Ok(exit::DONE)
            }
        }
    }
}

/// Prints nothing for the panics that become the error of a damaged table. The hook belongs to the
/// program, so the front ends set it and the library never does.
pub fn hide_decoder_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !grundy::is_decoding() {
            report(panic);
        }
    }));
}

/// Clap offers any name with a few letters in common, such as `fit` for `list`.
fn drop_far_hints(usage: &mut clap::Error) {
    use clap::error::{ContextKind, ContextValue};
    let kind = ContextKind::SuggestedSubcommand;
    let Some(ContextValue::Strings(names)) = usage.remove(kind) else { return };
    let typed =
        usage.get(ContextKind::InvalidSubcommand).map_or(String::new(), ToString::to_string);
    match grundy_core::text::nearest(&typed, names.iter().map(String::as_str)) {
        Some(near) => usage.insert(kind, ContextValue::String(near.into())),
        None => usage.remove(ContextKind::Suggested),
    };
}

/// Runs the command line `args`, the program's name first, and gives its exit code.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(args.into_iter().map(position::unflagged)) {
        Ok(cli) => cli,
        Err(mut usage) => {
            drop_far_hints(&mut usage);
            usage.print().ok();
            return if usage.use_stderr() { exit::FAILED } else { exit::DONE };
        }
    };
    let error = match cli.command.run(&Console::new(cli.json, cli.threads, cli.memory)) {
        Ok(code) => return code,
        Err(error) if error.kind() == ErrorKind::Closed => return exit::DONE,
        Err(error) => error,
    };
    writeln!(std::io::stderr(), "error: {}", error.spelled(console::flag)).ok();
    if error.kind() == ErrorKind::Interrupted { exit::INTERRUPTED } else { exit::FAILED }
}
