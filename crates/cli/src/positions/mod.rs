//! Commands on positions.

mod digits;
pub mod grid;
mod play;
mod solve;
mod table;

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use grundy::{Error, Position, Result, SolveRequest};

use crate::arguments::{count, shard};
use crate::console::Console;
use crate::exit;

/// The most bytes of a position on standard input.
const MAX_INPUT: u64 = 1 << 28;

#[derive(Subcommand)]
pub enum Command {
    Solve(solve::Arguments),
    Table(table::Arguments),
    Grid(grid::Arguments),
    Play(play::Arguments),
    Digits(digits::Arguments),
    /// List the games, with their rules
    Games,
}

impl Command {
    pub fn run(self, console: &Console) -> Result<u8> {
        let done = |()| exit::DONE;
        match self {
            Self::Solve(arguments) => arguments.run(console).map(done),
            Self::Table(arguments) => arguments.run(console),
            Self::Grid(arguments) => arguments.run(console),
            Self::Play(arguments) => arguments.run(console).map(done),
            Self::Digits(arguments) => arguments.run(console).map(done),
            Self::Games => console.show(&grundy::games()).map(done),
        }
    }
}

/// Keeps a word such as `-10,5` or `-2^63` from being read as a flag, by a space before it.
pub fn unflagged(word: OsString) -> OsString {
    let rest = word.to_str().and_then(|word| word.strip_prefix('-')).unwrap_or_default();
    let numeric = rest.starts_with(|c: char| c.is_ascii_digit())
        && rest.chars().all(|c| c.is_ascii_digit() || ",;_^*+-e() ".contains(c));
    if numeric && rest.parse::<f64>().is_err() { format!(" -{rest}").into() } else { word }
}

/// A position, or a sum of them.
#[derive(Args)]
pub struct PositionArguments {
    /// A game and its position, such as `nim 3 5 7`; put + between the games of a sum
    #[arg(required = true, value_name = "GAME POSITION", allow_negative_numbers = true)]
    words: Vec<String>,

    /// Nimble's numbers are coins per square, from square 1
    #[arg(long, value_name = "COUNTS", num_args = 0..=1, require_equals = true)]
    counts: Option<Option<String>>,
}

impl PositionArguments {
    /// The position. With `piped`, the word `-` stands for standard input.
    pub fn read(&self, piped: bool) -> Result<Position> {
        let mut words = self.words.clone();
        words.extend(self.counts.clone().flatten());
        if let Some(word) = words.iter_mut().find(|word| piped && *word == "-") {
            *word = standard_input()?;
        }
        Position::parse(&words, self.counts.is_some())
    }
}

fn standard_input() -> Result<String> {
    let mut bytes = Vec::new();
    let read = std::io::stdin().take(MAX_INPUT + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::io("read", Path::new("standard input"), cause))?;
    if bytes.len() as u64 > MAX_INPUT {
        return Err(Error::limit("standard input is past the limit of 256 MiB for a position"));
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| {
        Error::input("standard input is not UTF-8 text; if it is UTF-16, save it as UTF-8")
    })
}

/// The convention, and the room for a search.
#[derive(Args)]
pub struct SearchArguments {
    /// The last move loses
    #[arg(long, alias = "misère")]
    misere: bool,

    /// Let a search hold N positions [default: 10^7]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    budget: Option<u64>,

    /// Seek a heap game's period among at most N heaps [default: as for period]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    limit: Option<u64>,
}

impl SearchArguments {
    fn request(&self, position: Position) -> SolveRequest {
        let mut request = SolveRequest::new(position);
        (request.misere, request.budget, request.limit) = (self.misere, self.budget, self.limit);
        request
    }
}

/// A part of a family, and a way to go on with it.
#[derive(Args)]
struct ShardArguments {
    /// Give part I (from 0) of N of a family; the parts in order are the whole
    #[arg(long, value_name = "I/N", value_parser = shard, allow_hyphen_values = true)]
    shard: Option<(u64, u64)>,

    /// Save a family's progress in this file; the same command again goes on from there
    #[arg(long, value_name = "PATH")]
    checkpoint: Option<PathBuf>,
}
