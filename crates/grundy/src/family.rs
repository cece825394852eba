//! A family of games as a typed value.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use grundy_core::family as core;

use crate::{Control, Game, Result};

/// Games in a fixed order, for [`SweepRequest::for_family`](crate::SweepRequest::for_family) and
/// [`ValuesRequest::for_family`](crate::ValuesRequest::for_family). It is cheap to clone, and any
/// fault in it is reported when it is used.
///
/// ```
/// use grundy::{Control, Family, Game, Output, SweepRequest};
///
/// let family = Family::from_fn("doubles", |k| Game::subtraction([k[0] as u32, 2 * k[0] as u32]));
/// let request = SweepRequest::for_family(&family.variable("k", "1..9").filter("k % 3 == 0"));
/// let report = grundy::sweep(&request, Output::memory(), &Control::new())?;
/// assert_eq!(report.rows.integers("period").unwrap(), [9, 18, 27]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Family {
    pub(crate) name: String,
    pub(crate) lets: Vec<String>,
    pub(crate) filter: Option<String>,
    pub(crate) own: Option<OwnFamily>,
}

/// The members of a family that has no notation.
#[derive(Clone)]
pub struct OwnFamily {
    name: String,
    members: OwnMembers,
}

#[derive(Clone)]
enum OwnMembers {
    One(Game),
    List(Arc<[Game]>),
    Function(core::Function),
}

/// Gives the game that a job works on in place of a member, or refuses that member.
pub(crate) type Admit = fn(grundy_core::Game) -> Result<grundy_core::Game>;

impl Family {
    /// The family of this notation, such as `"sub:subsets(1..16)"`, `"0.???"` or the template
    /// `"sub:a,b,a+b"`.
    pub fn new(notation: impl Into<String>) -> Self {
        Self { name: notation.into(), lets: Vec::new(), filter: None, own: None }
    }

    /// These games, under a name for titles and messages.
    pub fn from_games(name: impl Into<String>, games: impl IntoIterator<Item = Game>) -> Self {
        Self::of(name.into(), OwnMembers::List(games.into_iter().collect()))
    }

    /// The games that `game` makes of the [variables](Self::variable)' values, which it gets in
    /// their order. It may be called more than once for the same values, and from any thread.
    pub fn from_fn(
        name: impl Into<String>,
        game: impl Fn(&[i64]) -> Result<Game> + Send + Sync + 'static,
    ) -> Self {
        Self::of(name.into(), OwnMembers::Function(Arc::new(move |values| Ok(game(values)?.0))))
    }

    pub(crate) fn one(game: &Game) -> Self {
        Self::of(game.to_string(), OwnMembers::One(game.clone()))
    }

    fn of(name: String, members: OwnMembers) -> Self {
        Self { own: Some(OwnFamily { name: name.clone(), members }), ..Self::new(name) }
    }

    /// Adds a variable that runs inside the earlier ones, through `values` such as `"a+1..100"`.
    pub fn variable(mut self, name: &str, values: impl fmt::Display) -> Self {
        self.lets.push(format!("{name}={values}"));
        self
    }

    /// Keeps only the members that meet a condition on the variables, such as `"gcd(a,b) == 1"`.
    pub fn filter(mut self, condition: &str) -> Self {
        let both = self.filter.map(|earlier| format!("({earlier}) and ({condition})"));
        self.filter = Some(both.unwrap_or(condition.to_owned()));
        self
    }

    /// The members, in order. They are made as they are needed, and end after an error.
    pub fn games(&self) -> Result<impl Iterator<Item = Result<Game>> + use<>> {
        let (lets, filter) = (&self.lets, self.filter.as_deref());
        let family = match &self.own {
            Some(own) => own.family(lets, filter, Ok)?,
            None => crate::notation::family(&self.name, lets, filter, Ok)?,
        };
        let slots = 0..family.slots();
        Ok(core::Family::games(Arc::new(family), slots, &Control::new())
            .map(|member| Ok(Game(member?.1))))
    }
}

impl OwnFamily {
    /// Whether a request's name for its games says what their moves are.
    pub(crate) fn has_notation(own: &Option<Self>) -> bool {
        own.as_ref()
            .is_none_or(|own| matches!(&own.members, OwnMembers::One(game) if game.0.is_notation()))
    }

    /// Whether a request with this name still means it.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.name == name
    }

    /// The family for a job that may itself read the variables, as a line does.
    pub(crate) fn any_family(&self, lets: &[String], filter: Option<&str>) -> Result<core::Family> {
        match &self.members {
            OwnMembers::One(game) => core::Family::of_same(game.0.clone(), lets, filter),
            OwnMembers::List(_) | OwnMembers::Function(_) => self.family(lets, filter, Ok),
        }
    }

    pub(crate) fn family(
        &self,
        lets: &[String],
        filter: Option<&str>,
        admit: Admit,
    ) -> Result<core::Family> {
        match &self.members {
            OwnMembers::One(game) => core::Family::of_one(admit(game.0.clone())?, lets, filter),
            OwnMembers::List(games) => {
                let games = games.iter().map(|game| admit(game.0.clone()));
                core::Family::of_games(games.collect::<Result<_>>()?, lets, filter)
            }
            OwnMembers::Function(game) => {
                let game = game.clone();
                core::Family::of_function(
                    Arc::new(move |values| admit(game(values)?)),
                    lets,
                    filter,
                )
            }
        }
    }
}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, lets, filter, .. } = self;
        f.debug_tuple("Family").field(name).field(lets).field(filter).finish()
    }
}

impl fmt::Debug for OwnFamily {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

// A request that holds a family can cross `catch_unwind`, as one that holds only its name can.
impl UnwindSafe for OwnFamily {}
impl RefUnwindSafe for OwnFamily {}
