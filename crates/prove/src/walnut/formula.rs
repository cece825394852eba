//! Formulas in Walnut's language. Its variables are natural numbers, and each is named after a track.

use std::collections::BTreeSet;
use std::fmt;

use grundy_core::expr::Relation;
use grundy_core::words::listed;

use crate::automaton::Track;
use crate::logic::LinearForm;
use crate::tracks::{self, COPIES, LOOPS, VALUE};

/// Walnut reads a leading A, E or I as a quantifier, so no name is the user's.
pub fn variable(track: Track) -> String {
    match track {
        VALUE => "g".into(),
        LOOPS.. => format!("t{}", track - LOOPS + 1),
        ..VALUE => {
            let letters: [char; COPIES] = ['x', 'y', 'z', 'u', 'v', 'w', 'r', 's'];
            format!("{}{}", letters[track as usize % COPIES], tracks::place(track) + 1)
        }
        _ => format!("g{}", track - VALUE),
    }
}

fn variables(tracks: &[Track]) -> String {
    listed(tracks.iter().map(|&track| variable(track)), ",")
}

/// Truth and falsehood never stand inside another formula, where Walnut would lose its variables.
#[derive(Clone, PartialEq)]
pub struct Formula {
    text: String,
    needs_brackets: bool,
    pub free: BTreeSet<Track>,
}

/// An automaton that Walnut knows by name, with the tracks that it reads, in its order.
#[derive(Clone)]
pub struct Predicate {
    pub name: String,
    pub tracks: Vec<Track>,
}

impl Predicate {
    pub fn at(&self, other: impl Fn(Track) -> Track) -> Formula {
        let tracks = Vec::from_iter(self.tracks.iter().map(|&track| other(track)));
        Formula::atom(format!("${}({})", self.name, variables(&tracks)), tracks)
    }

    pub fn own(&self) -> Formula {
        self.at(|track| track)
    }

    /// For one whose tracks are 0, 1, 2, ….
    pub fn of(&self, tracks: &[Track]) -> Formula {
        self.at(|place| tracks[place as usize])
    }

    /// For a set of positions or a function of them.
    pub fn moved(&self, part: &[Track], value: Track) -> Formula {
        self.at(|track| if track == VALUE { value } else { part[tracks::place(track)] })
    }
}

impl Formula {
    fn atom(text: String, free: impl IntoIterator<Item = Track>) -> Self {
        Self { text, needs_brackets: false, free: free.into_iter().collect() }
    }

    pub fn truth(holds: bool) -> Self {
        Self::atom(format!("0={}", u8::from(!holds)), [])
    }

    pub fn as_truth(&self) -> Option<bool> {
        [false, true].into_iter().find(|&holds| *self == Self::truth(holds))
    }

    /// The same, with a free variable if it has none.
    pub fn opened(self) -> Self {
        match self.as_truth() {
            _ if !self.free.is_empty() => self,
            Some(holds) => Self::atom(if holds { "x1=x1" } else { "x1<x1" }.into(), [0]),
            // A conjunction with a false sentence would be a sentence again.
            None => Self::truth(true).opened().iff(self),
        }
    }

    /// That a form stands in this relation to 0. No side subtracts, since Walnut has no negative numbers.
    pub fn sign(form: &LinearForm, relation: Relation) -> Self {
        if let Some(constant) = form.as_constant() {
            return Self::truth(relation.holds(constant, 0));
        }
        let side = |sign: i128| {
            let own = form.terms.iter().filter(|term| term.1.signum() == sign);
            let mut all = Vec::from_iter(own.map(|&(track, factor)| match factor.abs() {
                1 => variable(track),
                factor => format!("{factor}*{}", variable(track)),
            }));
            if form.constant.signum() == sign || all.is_empty() {
                all.push((form.constant * sign).max(0).to_string());
            }
            all.join("+")
        };
        let symbol = match relation {
            Relation::Less => "<",
            Relation::AtMost => "<=",
            Relation::Equal => "=",
            Relation::Unequal => "!=",
            Relation::AtLeast => ">=",
            Relation::Greater => ">",
        };
        let free = form.terms.iter().map(|term| term.0);
        Self::atom(format!("{}{symbol}{}", side(1), side(-1)), free)
    }

    /// Of a variable and a small number.
    pub fn bound(track: Track, relation: Relation, number: i128) -> Self {
        Self::sign(&LinearForm { constant: -number, ..LinearForm::of(track) }, relation)
    }

    /// Of two different variables.
    pub fn between(a: Track, relation: Relation, b: Track) -> Self {
        Self::sign(&LinearForm { terms: vec![(a, 1), (b, -1)], constant: 0 }, relation)
    }

    fn inner(&self) -> String {
        if self.needs_brackets { format!("({})", self.text) } else { self.text.clone() }
    }

    fn linked(all: &[Self], link: &str) -> Self {
        Self {
            text: Vec::from_iter(all.iter().map(Self::inner)).join(link),
            needs_brackets: true,
            free: all.iter().flat_map(|own| own.free.iter().copied()).collect(),
        }
    }

    fn junction(all: impl IntoIterator<Item = Self>, neutral: bool, link: &str) -> Self {
        let mut all = Vec::from_iter(all.into_iter().filter(|own| own.as_truth() != Some(neutral)));
        match all.len() {
            _ if all.iter().any(|own| own.as_truth().is_some()) => Self::truth(!neutral),
            0 => Self::truth(neutral),
            1 => all.remove(0),
            _ => Self::linked(&all, link),
        }
    }

    pub fn all(all: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(all, true, " & ")
    }

    pub fn any(all: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(all, false, " | ")
    }

    pub fn and(self, other: Self) -> Self {
        Self::all([self, other])
    }

    pub fn or(self, other: Self) -> Self {
        Self::any([self, other])
    }

    pub fn not(self) -> Self {
        match self.as_truth() {
            Some(holds) => Self::truth(!holds),
            None => Self { text: format!("~({})", self.text), needs_brackets: true, ..self },
        }
    }

    pub fn implies(self, other: Self) -> Self {
        match self.as_truth().or(other.as_truth()) {
            Some(_) => self.not().or(other),
            None => Self::linked(&[self, other], " => "),
        }
    }

    pub fn iff(self, other: Self) -> Self {
        match (self.as_truth(), other.as_truth()) {
            (Some(true), _) => other,
            (Some(false), _) => other.not(),
            (None, Some(_)) => other.iff(self),
            (None, None) => Self::linked(&[self, other], " <=> "),
        }
    }

    fn quantified(self, quantifier: char, is_bound: impl Fn(Track) -> bool) -> Self {
        let (bound, free): (Vec<_>, Vec<_>) = self.free.iter().partition(|&&own| is_bound(own));
        if bound.is_empty() {
            return self;
        }
        let text = format!("{quantifier}{} {}", variables(&bound), self.inner());
        Self { text, needs_brackets: true, free: free.into_iter().collect() }
    }

    pub fn exists(self, is_bound: impl Fn(Track) -> bool) -> Self {
        self.quantified('E', is_bound)
    }

    /// That it holds for all values of its variables.
    pub fn always(self) -> Self {
        self.quantified('A', |_| true)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
