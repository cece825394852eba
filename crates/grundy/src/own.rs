//! The games that a request holds because they have no notation.

use std::fmt;

use grundy_core::family::Form;
use grundy_core::sequence::Play;
use grundy_sequencer::route;
use serde::{Serialize, Serializer};

/// A game or a family that a program has made, under the name that its request gives it.
#[derive(Clone)]
pub struct OwnGames {
    pub(crate) name: String,
    pub(crate) form: Form,
}

impl OwnGames {
    /// One game, under its own name.
    pub fn one(game: grundy_core::Game) -> Self {
        Self { name: game.name(), form: Form::One(game) }
    }

    /// Whether it is one game whose heaps split, so that misère play takes a search of sums.
    pub fn splits(&self) -> bool {
        matches!(&self.form, Form::One(game) if route(game, Play::Misere, u64::MAX).is_search)
    }

    /// A request's own games, unless it has since been given another `name`.
    pub(crate) fn named(own: &Option<Self>, name: &str) -> Option<Form> {
        own.as_ref().filter(|own| own.name == name).map(|own| own.form.clone())
    }

    /// Whether a request's name for its games says what their moves are.
    pub(crate) fn has_notation(own: &Option<Self>) -> bool {
        own.as_ref().is_none_or(|own| matches!(&own.form, Form::One(game) if game.is_notation()))
    }
}

/// A table's request says only that there are some, and so that its name does not reproduce them.
impl Serialize for OwnGames {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bool(true)
    }
}

impl fmt::Debug for OwnGames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
