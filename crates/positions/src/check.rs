//! A conjecture about a game's positions, tested on columns of them.

use std::cell::RefCell;
use std::sync::Arc;

use grundy_core::expr::{Expr, bare};
use grundy_core::game::OutcomeClass;
use grundy_core::sequence::Sequence;
use grundy_core::simd::{self, Level};
use grundy_core::text::shortened;
use grundy_core::words::{listed, tuple};
use grundy_core::{Control, Error, Game, Result, argument};
use grundy_prove::{Claim, Role, Subject};
use grundy_rules::fast::{Callee, Feed, false_rows};

use crate::grid::Plane;

/// The function that gives the values of the game in hand.
pub const OWN_GAME: &str = "G";
/// The rows that show how far the calls will reach: the corners of so many coordinates, and so many
/// rows inwards from each, since a call may be made for some residues only.
const CORNER_COORDINATES: usize = 4;
const CORNER_DEPTH: i128 = 3;

/// The games that a conjecture may call.
pub trait NamedGames: Send + Sync {
    /// Their names, apart from [`OWN_GAME`].
    fn others(&self) -> Vec<&str>;

    /// The values of the game of this name, for the member whose variables have these `values`.
    fn open(&self, name: &str, values: &[i64], rows: &Extent) -> Result<Box<dyn GameValues>>;
}

/// One game's values at the numbers of a call, computed as far as the calls reach.
pub trait GameValues: Send + Sync {
    /// Notes that these numbers are likely to be asked for.
    fn foresee(&mut self, numbers: &[i128]);

    /// Computes what was foreseen, if that is not much more than the rows themselves.
    fn prepare(&mut self);

    fn value(&mut self, numbers: &[i128]) -> Result<i128>;

    /// The value, if it is computed and threads may ask for it side by side.
    fn at_hand(&self, numbers: &[i128]) -> Option<i128>;

    /// The values so far of calls with one number, if they are a sequence.
    fn sequence(&self) -> Option<Arc<Sequence>>;
}

/// The rows that a conjecture is tested on.
pub struct Extent<'a> {
    /// With its line, if the rows follow one.
    pub game: &'a Game,
    pub plane: Option<&'a Plane>,
    /// The least coordinate, and the largest that each one gets.
    pub least: i128,
    pub most: &'a [i128],
    pub control: &'a Control,
}

/// What a name in a conjecture stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Coordinate(usize),
    /// The Grundy value, or whatever stands in its place.
    Value,
    IsP,
    /// 1 for P, 0 for N, and 2 for a draw.
    Outcome,
    /// A variable of the family, with its value.
    Constant(i64),
    /// A game's values, as a function.
    Game,
}

/// A conjecture as it was typed, with the variables of one member of a family.
#[derive(Clone, Copy)]
pub struct Conjecture<'a> {
    pub text: &'a str,
    pub variables: &'a [String],
    pub values: &'a [i64],
    pub games: &'a Arc<dyn NamedGames>,
}

impl Conjecture<'_> {
    /// Reads it for a table with these columns. `others` are further names for coordinates, by
    /// their places. Each gives way to a column or a variable.
    pub fn read<'n>(
        self,
        coordinates: &[impl AsRef<str>],
        value: &str,
        others: impl Iterator<Item = (usize, &'n str)>,
    ) -> Result<Check> {
        self.read_as("check", coordinates, value, others)
    }

    /// The same with the Grundy value, and with a rule's `own` names if it has one for each coordinate.
    pub fn read_named(self, coordinates: &[impl AsRef<str>], own: &[String]) -> Result<Check> {
        let own = if own.len() == coordinates.len() { own } else { &[] };
        // A name that the rule has too, such as the y of `(y, x)`, means what it does there.
        let first =
            Vec::from_iter(coordinates.iter().map(AsRef::as_ref).enumerate().map(|(at, name)| {
                if own.iter().any(|known| known == name) { &own[at] } else { name }
            }));
        self.read(&first, "grundy", own.iter().map(String::as_str).enumerate())
    }

    /// Reads it as a claim about all positions. `game` gives the game that a function's name stands for.
    pub fn claim(self, subject: &Subject, game: impl Fn(&str) -> Result<Game>) -> Result<Claim> {
        let (columns, own) =
            (Vec::from_iter((1..=subject.heaps).map(|place| format!("h{place}"))), subject.names());
        let usual: &[_] = match subject.heaps {
            1 => &[(0, "n"), (0, "heap")],
            2 => &[(0, "x"), (1, "y")],
            _ => &[],
        };
        // A rule's own names come first, since they may be h0 and h1, and a formula is written in them.
        let is_typed = subject.game.coordinate_names() == own;
        let (columns, own) = if is_typed { (own, columns) } else { (columns, own) };
        let others = own.iter().map(String::as_str).enumerate().chain(usual.iter().copied());
        let Check { expr, names, meanings, .. } =
            self.read_as("claim", &columns, "grundy", others)?;
        let role = |(meaning, name): (Meaning, String)| {
            Ok(match meaning {
                Meaning::Coordinate(place) => Role::Coordinate(place),
                Meaning::Value => Role::Value,
                Meaning::IsP | Meaning::Outcome => Role::IsP,
                Meaning::Constant(value) => Role::Constant(value),
                Meaning::Game => Role::Function(game(&name)?),
            })
        };
        Ok(Claim { expr, roles: meanings.into_iter().zip(names).map(role).collect::<Result<_>>()? })
    }

    fn read_as<'n>(
        self,
        flag: &str,
        coordinates: &[impl AsRef<str>],
        value: &str,
        others: impl Iterator<Item = (usize, &'n str)>,
    ) -> Result<Check> {
        let places = (0..).map(Meaning::Coordinate);
        let mut all: Vec<_> = coordinates.iter().map(AsRef::as_ref).zip(places).collect();
        all.extend([(value, Meaning::Value), ("is_p", Meaning::IsP)]);
        let constants = self.values.iter().map(|&value| Meaning::Constant(value));
        all.extend(self.variables.iter().map(String::as_str).zip(constants));
        for name in self.games.others() {
            if all.iter().any(|(known, _)| bare(known) == name) {
                let fault = format!("'{name}' is already the name of a column or a variable");
                return Err(Error::input(fault).within(argument("also")));
            }
            all.push((name, Meaning::Game));
        }
        let letters = ["N", "P", "D"].into_iter().zip((0..).map(Meaning::Constant));
        let outcomes = [("outcome", Meaning::Outcome)].into_iter().chain(letters);
        let others = others.map(|(place, name)| (name, Meaning::Coordinate(place)));
        for (name, meaning) in others.chain(outcomes).chain([(OWN_GAME, Meaning::Game)]) {
            if all.iter().all(|(known, _)| bare(known) != name) {
                all.push((name, meaning));
            }
        }
        let mark = |meaning| if meaning == Meaning::Game { "@" } else { "" };
        let marked = Vec::from_iter(all.iter().map(|&(name, is)| format!("{}{name}", mark(is))));
        let names = Vec::from_iter(marked.iter().map(String::as_str));
        let parse = if self.text.trim() == "is_p" { Expr::parse } else { Expr::condition };
        let expr = parse(self.text, &names).map_err(|error| error.within(argument(flag)))?;
        let (names, meanings) = all.into_iter().map(|(name, is)| (name.to_owned(), is)).unzip();
        Ok(Check {
            expr,
            names,
            meanings,
            shown: coordinates.len(),
            level: simd::chosen()?,
            games: self.games.clone(),
            values: self.values.to_vec(),
            called: Vec::new(),
        })
    }
}

pub struct Check {
    expr: Expr,
    names: Vec<String>,
    meanings: Vec<Meaning>,
    /// The coordinates by which a message names a position.
    shown: usize,
    level: Level,
    games: Arc<dyn NamedGames>,
    /// Those of the family's variables.
    values: Vec<i64>,
    /// By slot, the games that it calls.
    called: Vec<Option<Box<dyn GameValues>>>,
}

impl Check {
    pub fn reads(&self, meaning: Meaning) -> bool {
        self.expr.variables().any(|slot| self.meanings[slot] == meaning)
    }

    /// Gets the games that it calls ready for these rows. This comes before any row is tested.
    pub fn prepared(mut self, rows: &Extent) -> Result<Self> {
        let open = |(slot, name): (usize, &String)| {
            self.expr.calls(slot).then(|| self.games.open(name, &self.values, rows)).transpose()
        };
        self.called = self.names.iter().enumerate().map(open).collect::<Result<_>>()?;
        if self.calls() {
            self.foresee(rows);
            self.called.iter_mut().flatten().for_each(|game| game.prepare());
        }
        rows.control.check().map(|()| self)
    }

    fn calls(&self) -> bool {
        self.called.iter().any(Option::is_some)
    }

    /// Tells the games what is asked of them near the corners, if all values are 0 or all are 1.
    fn foresee(&mut self, &Extent { game, least, most, .. }: &Extent) {
        let called = RefCell::new(&mut self.called);
        let corners = 0..1 << most.len().min(CORNER_COORDINATES);
        for (corner, depth) in corners.flat_map(|at| (0..CORNER_DEPTH).map(move |by| (at, by))) {
            let end =
                |(at, &most): (usize, &i128)| match corner >> at.min(CORNER_COORDINATES - 1) & 1 {
                    0 => most.min(least + depth),
                    _ => least.max(most - depth),
                };
            let mut row = Vec::from_iter(most.iter().enumerate().map(end));
            if let Some(line) = game.line() {
                row.extend_from_slice(line.walker().position(row[0] as u64).unwrap_or_default());
            }
            for value in 0..2 {
                let variable = |meaning: &Meaning| match *meaning {
                    Meaning::Coordinate(at) => row.get(at).copied().unwrap_or(0),
                    Meaning::Value | Meaning::Game => value,
                    Meaning::IsP | Meaning::Outcome => 1 - value,
                    Meaning::Constant(constant) => constant.into(),
                };
                let note = |slot: usize, numbers: &[i128]| {
                    called.borrow_mut()[slot].iter_mut().for_each(|game| game.foresee(numbers));
                    Ok(value)
                };
                // The true rows will meet any fault that matters.
                let _ =
                    self.expr.eval_with(&Vec::from_iter(self.meanings.iter().map(variable)), &note);
            }
        }
    }

    /// The sequence that was computed for calls of [`OWN_GAME`] with one number.
    pub fn own_sequence(&self) -> Option<Arc<Sequence>> {
        self.called[self.names.iter().position(|name| name == OWN_GAME)?].as_ref()?.sequence()
    }

    /// The rows that refute it. `zeros` has a 0 for each P-position. Coordinates that it does not
    /// read may be missing at the end.
    pub fn refuted(
        &mut self,
        coordinates: &[Vec<i64>],
        values: &[i64],
        zeros: &[i64],
    ) -> Result<Vec<usize>> {
        self.computing(coordinates, values, [Feed::IsZero(zeros); 2])
    }

    /// The same on any thread, or `None` if these rows must wait for [`Check::refuted`].
    pub fn refuted_at_hand(
        &self,
        coordinates: &[Vec<i64>],
        values: &[i64],
    ) -> Option<Result<Vec<usize>>> {
        let call = |slot: usize, numbers: &[i128]| {
            let value = self.called[slot].as_ref().and_then(|game| game.at_hand(numbers));
            value.ok_or_else(|| Error::limit("the value is not at hand"))
        };
        let refuted = self.refuted_rows(coordinates, values, [Feed::IsZero(values); 2], &call);
        (refuted.is_ok() || !self.calls()).then_some(refuted)
    }

    /// The same for a loopy game, whose outcomes must all be known.
    pub fn refuted_with_draws(
        &mut self,
        coordinates: &[Vec<i64>],
        values: &[i64],
        outcomes: &[OutcomeClass],
    ) -> Result<Vec<usize>> {
        let is = |class| Vec::from_iter(outcomes.iter().map(|&own| i64::from(own == class)));
        let (is_p, is_draw) = (is(OutcomeClass::P), is(OutcomeClass::Draw));
        let outcomes: Vec<i64> = is_p.iter().zip(is_draw).map(|(p, draw)| p + 2 * draw).collect();
        self.computing(coordinates, values, [Feed::Column(&is_p), Feed::Column(&outcomes)])
    }

    /// The rows that refute it, with the called games computed further where they fall short.
    fn computing(
        &mut self,
        coordinates: &[Vec<i64>],
        values: &[i64],
        outcomes: [Feed; 2],
    ) -> Result<Vec<usize>> {
        let called = RefCell::new(std::mem::take(&mut self.called));
        let call = |slot: usize, numbers: &[i128]| {
            let value = called.borrow_mut()[slot].as_mut().expect("it is prepared").value(numbers);
            value.map_err(|error| {
                error.within(format!(
                    "{}({})",
                    self.names[slot],
                    shortened(&listed(numbers, ", "), 60)
                ))
            })
        };
        let refuted = self.refuted_rows(coordinates, values, outcomes, &call);
        self.called = called.into_inner();
        refuted
    }

    fn refuted_rows(
        &self,
        coordinates: &[Vec<i64>],
        values: &[i64],
        [is_p, outcome]: [Feed; 2],
        call: &Callee,
    ) -> Result<Vec<usize>> {
        let input = |meaning: &Meaning| match *meaning {
            Meaning::Coordinate(at) => {
                coordinates.get(at).map_or(Feed::Constant(0), |cells| Feed::Column(cells))
            }
            Meaning::Value => Feed::Column(values),
            Meaning::IsP => is_p,
            Meaning::Outcome => outcome,
            Meaning::Constant(value) => Feed::Constant(value),
            Meaning::Game => Feed::Constant(0),
        };
        let inputs: Vec<Feed> = self.meanings.iter().map(input).collect();
        false_rows(&self.expr, &inputs, call, values.len(), self.level).map_err(|(row, error)| {
            let position = coordinates[..self.shown].iter().map(|cells| cells[row].into());
            let position = tuple(&position.collect::<Vec<i128>>());
            error.within(format!("{}: at {position}", argument("check")))
        })
    }
}

/// The cells in `rows`.
pub fn picked(cells: &[i64], rows: &[usize]) -> Vec<i64> {
    rows.iter().map(|&row| cells[row]).collect()
}
