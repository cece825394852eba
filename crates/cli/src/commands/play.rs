//! `grundy play`

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::Path;

use clap::Args;
use grundy::{Error, Match, OutcomeClass, Result, SolveRequest};
use grundy_core::text::counted;

use crate::arguments::{SearchArguments, filled};
use crate::console::{Console, print, stdout_failed};
use crate::exit;
use crate::position::{MAX_INPUT, PositionArguments};

const LEAVING: [&str; 4] = ["q", "quit", "exit", "resign"];
const UNDOING: [&str; 2] = ["u", "undo"];
/// The options that are listed before each move, and the width of their lines.
const LISTED: usize = 24;
const LINE: usize = 78;

/// How a turn ends.
#[derive(PartialEq)]
enum Turn {
    Played,
    TakenBack,
    Left,
}

/// Play against the perfect player
#[derive(Args)]
#[command(after_help = "Examples:
  grundy play nim 3 5 7
  grundy play linear-nim 10 --misere
  grundy play chomp 5 5 5 --second")]
pub struct PlayCommand {
    #[command(flatten)]
    position: PositionArguments,

    /// Let the computer move first
    #[arg(long)]
    second: bool,

    #[command(flatten)]
    search: SearchArguments,
}

impl PlayCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        if console.json {
            return Err(Error::input("play is a dialogue and has no JSON; solve has"));
        }
        let start = filled!(SolveRequest::new(self.position.read(false)?), self.search => misere budget limit bound);
        let mut game = console.work(|control| Match::new(&start, control))?;
        let ending = if start.misere { "loses" } else { "wins" };
        print(format!("{}\nThe last move {ending}.", game.rules().join("\n")))?;
        if let Some(example) = game.any_move()? {
            print(instructions(&example))?;
        }

        if console.work(|_| game.outcome())? == OutcomeClass::Draw {
            print("With best play this is a draw, so it may never end.")?;
        }

        // The moves that are made before the player's first.
        let opening = usize::from(self.second);
        let blocks = game.blocks_left() > 0;
        let is_yours = |game: &Match| game.moves_made() % 2 == opening;
        loop {
            print(format!("\n{game}\n"))?;
            let (yours, mut turn) = (is_yours(&game), Turn::Played);
            if blocks && game.any_move()?.is_some() {
                turn = block(&mut game, yours, console)?;
            }
            if turn == Turn::Played {
                let Some(example) = game.any_move()? else { break };
                if yours {
                    turn = ask(&mut game, &example, console)?;
                } else {
                    let reply = console.work(|_| game.reply())?;
                    print(format!("My move: {}", reply.unwrap_or_default()))?;
                }
            }
            match turn {
                Turn::Played => {}
                Turn::Left => return print("The game is left unfinished.").map(|()| exit::DONE),
                Turn::TakenBack if game.moves_made() <= opening => {
                    print("You have not moved yet.")?
                }
                Turn::TakenBack => while game.undo() && !is_yours(&game) {},
            }
        }
        let yours = is_yours(&game);
        let stuck = if yours { "You have" } else { "I have" };
        print(format!(
            "{stuck} no move. {}",
            if yours == start.misere { "You win!" } else { "I win." }
        ))?;
        Ok(exit::DONE)
    }
}

fn instructions(example: &str) -> String {
    format!(
        "Type an option's number such as #1, the position after your move, or a move such as \"{}\".\n\
         Type ? for a hint, undo to take back your last move, and q to quit.",
        example.replace('→', "->")
    )
}

/// Prints the first `most` options with their numbers, in columns.
fn list(game: &Match, most: usize, console: &Console) -> Result<()> {
    let (moves, has_more) = console.work(|_| game.numbered())?;
    let numbered =
        (1..).zip(&moves).take(most).map(|(number, words)| format!("#{number}  {words}"));
    let cells = Vec::from_iter(numbered);
    let width = 3 + cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
    for line in cells.chunks((LINE / width).max(1)) {
        print(line.iter().map(|cell| format!("{cell:width$}")).collect::<String>().trim_end())?;
    }
    match moves.len() - cells.len() {
        0 if has_more => print("… and more, which have no number"),
        0 => Ok(()),
        more => print(format!("… type options to see {}", counted(more, "more option"))),
    }
}

/// Lets the opponent of the player to move forbid some options.
fn block(game: &mut Match, yours: bool, console: &Console) -> Result<Turn> {
    if yours {
        let forbidden = console.work(|_| game.forbid_best())?;
        let all = if forbidden.is_empty() { "nothing".into() } else { forbidden.join("; ") };
        return print(format!("I forbid: {all}")).map(|()| Turn::Played);
    }
    let mut most = LISTED;
    while game.blocks_left() > 0 && game.any_move()?.is_some() {
        list(game, std::mem::replace(&mut most, LISTED), console)?;
        let Some(line) = prompt("Forbid a move of mine, or press Enter")? else {
            return Ok(Turn::Left);
        };
        match line.trim().to_lowercase().as_str() {
            "" => break,
            "options" => most = usize::MAX,
            word if LEAVING.contains(&word) => return Ok(Turn::Left),
            word if UNDOING.contains(&word) => return Ok(Turn::TakenBack),
            typed => game.forbid(typed).or_else(|cause| print(format!("Illegal move: {cause}")))?,
        }
    }
    Ok(Turn::Played)
}

/// Asks until the player makes a legal move, takes one back or leaves.
fn ask(game: &mut Match, example: &str, console: &Console) -> Result<Turn> {
    list(game, LISTED, console)?;
    while let Some(line) = prompt("Your move")? {
        match line.trim().to_lowercase().as_str() {
            word if LEAVING.contains(&word) => break,
            word if UNDOING.contains(&word) => return Ok(Turn::TakenBack),
            "" | "h" | "help" => print(instructions(example))?,
            "options" => list(game, usize::MAX, console)?,
            "?" | "hint" => print(match console.work(|_| game.hint())? {
                Some(hint) => format!("Hint: {hint} wins."),
                None => "Hint: no move wins against perfect play.".into(),
            })?,
            typed => match game.enter(typed) {
                Ok(()) => return Ok(Turn::Played),
                Err(cause) => print(format!(
                    "Illegal move: {cause}\nTry again, or type help. An option's number starts with #."
                ))?,
            },
        }
    }
    Ok(Turn::Left)
}

/// The player's next line; `None` at the end of the input.
fn prompt(asked: &str) -> Result<Option<String>> {
    let mut out = io::stdout();
    write!(out, "{asked}: ").and_then(|()| out.flush()).map_err(stdout_failed)?;
    let mut line = Vec::new();
    let read = io::stdin().lock().take(MAX_INPUT).read_until(b'\n', &mut line);
    let ended = read.map_err(|cause| Error::io("read", Path::new("standard input"), cause))? == 0;
    let line = String::from_utf8_lossy(&line).into_owned();
    // A terminal echoes what is typed; a transcript needs it too.
    if ended || !io::stdin().is_terminal() {
        print(line.trim_end())?;
    }
    Ok((!ended).then_some(line))
}
