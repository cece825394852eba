//! The games that a conjecture calls: its own as `G`, and those that `also` names.

use grundy_core::expr::{Expr, FUNCTIONS};
use grundy_core::family::Function;
use grundy_core::text::is_blank;
use grundy_core::{Game, argument, setting};
use grundy_positions::check::{Extent, GameValues, NamedGames, OWN_GAME};
use grundy_sequencer::Lookup;

use crate::list::TYPED;
use crate::request::FamilyOptions;
use crate::{Error, Result};

/// A game under the name by which a conjecture calls it.
pub(crate) struct CalledGame {
    pub name: String,
    /// Its notation, in a form that needs no `.game` file.
    pub text: String,
    games: Function,
}

impl CalledGame {
    /// The game, where the family's variables have these `values`.
    pub fn game(&self, values: &[i64]) -> Result<Game> {
        (self.games)(values).map_err(|error| error.within(setting("also", &self.name)))
    }

    /// The clause as a table stores it.
    pub fn clause(&self) -> String {
        format!("{}={}", self.name, self.text)
    }
}

/// The games of clauses such as `W=wythoff:k`, which may use the family's `variables`.
pub(crate) fn named_games(also: &[String], variables: &[&str]) -> Result<Vec<CalledGame>> {
    let mut all: Vec<CalledGame> = Vec::new();
    for clause in also {
        let refusal = |fault: String| Err(Error::input(fault).within(argument("also")));
        let (name, text) = clause.split_once('=').unwrap_or_default();
        let (name, text) = (name.trim_matches(is_blank), text.trim_matches(is_blank));
        let is_reserved = FUNCTIONS.iter().any(|own| own.eq_ignore_ascii_case(name));
        let call = Expr::parse(&format!("{name}(0)"), &[&format!("@{name}")]);
        if name == OWN_GAME || is_reserved || all.iter().any(|known| known.name == name) {
            return refusal(format!("the name '{name}' is taken; choose another, such as W"));
        }
        if text.is_empty() || !call.is_ok_and(|call| call.calls(0)) {
            return refusal(format!("'{clause:.60}' is not a name and a game, such as W=wythoff"));
        }
        let template = TYPED.template(text, variables);
        let (games, text) = template.map_err(|error| error.within(setting("also", name)))?;
        all.push(CalledGame { name: name.to_owned(), text, games });
    }
    Ok(all)
}

/// Those games, played as a request's options say.
pub(crate) struct CalledGames {
    pub also: Vec<CalledGame>,
    pub options: FamilyOptions,
}

impl NamedGames for CalledGames {
    fn others(&self) -> Vec<&str> {
        self.also.iter().map(|named| named.name.as_str()).collect()
    }

    fn open(&self, name: &str, values: &[i64], rows: &Extent) -> Result<Box<dyn GameValues>> {
        let game = match self.also.iter().find(|named| named.name == name) {
            Some(named) => named.game(values)?,
            None => rows.game.played().clone(),
        };
        self.options.allowed(rows.control, |play, allowance| {
            Ok(Box::new(Lookup::new(game, values, rows, play, allowance)) as _)
        })
    }
}
