//! A finite commutative monoid with its P-portion, and its presentation.
//!
//! Words are ordered by their power of the last generator, then of the one before, and so on. An
//! element is named by its least word, and the elements are numbered in that order.

use serde::{Deserialize, Serialize};

pub const IDENTITY: u32 = 0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Monoid {
    /// For each generator, its product with every element.
    actions: Vec<Vec<u32>>,
    /// For each element but the identity, its word without the last letter, and that letter.
    spellings: Vec<(u32, usize)>,
    /// The misère value of each element or, if only outcomes are known, 0 for P and 1 for N.
    values: Vec<u32>,
}

/// A monoid as some other part numbers it, with a list of elements that generate it.
pub(crate) struct RawMonoid<'a> {
    /// The numbers are all below this.
    pub room: usize,
    pub identity: u32,
    pub generators: usize,
    /// An element times a generator, which is given by its place in the list.
    pub times: &'a dyn Fn(u32, usize) -> u32,
    pub value: &'a dyn Fn(u32) -> u32,
}

/// The elements that some generators reach, in the order of their least words.
struct Orbit {
    elements: Vec<u32>,
    spellings: Vec<(u32, usize)>,
    /// For each of the source's numbers, its place in `elements`.
    places: Vec<Option<u32>>,
    letters: usize,
}

impl Orbit {
    fn of(source: &RawMonoid, generators: impl Iterator<Item = usize>) -> Self {
        let mut places = vec![None; source.room];
        places[source.identity as usize] = Some(IDENTITY);
        let (elements, spellings) = (vec![source.identity], vec![(IDENTITY, 0)]);
        let mut orbit = Self { elements, spellings, places, letters: 0 };
        generators.for_each(|generator| orbit.extend(source, generator));
        orbit
    }

    fn extend(&mut self, source: &RawMonoid, generator: usize) {
        let mut next = 0;
        while let Some(&element) = self.elements.get(next) {
            let product = (source.times)(element, generator);
            if self.places[product as usize].is_none() {
                self.places[product as usize] = Some(self.elements.len() as u32);
                self.elements.push(product);
                self.spellings.push((next as u32, self.letters));
            }
            next += 1;
        }
        self.letters += 1;
    }

    fn place(&self, source: &RawMonoid, generator: usize) -> Option<u32> {
        self.places[(source.times)(source.identity, generator) as usize]
    }
}

impl Monoid {
    /// The monoid on the earliest of the source's generators, none of which the others generate.
    /// The list gives the element of each of the source's generators.
    pub(crate) fn new(source: &RawMonoid) -> (Self, Vec<u32>) {
        let (mut orbit, mut kept) = (Orbit::of(source, 0..0), Vec::new());
        for generator in 0..source.generators {
            if orbit.place(source, generator).is_none() {
                orbit.extend(source, generator);
                kept.push(generator);
            }
        }
        for spare in kept.clone().into_iter().rev() {
            let without = Orbit::of(source, kept.iter().copied().filter(|&other| other != spare));
            if without.elements.len() == orbit.elements.len() {
                kept.retain(|&other| other != spare);
                orbit = without;
            }
        }
        let product = |element: u32, generator: usize| {
            orbit.places[(source.times)(element, generator) as usize].expect("the orbit is closed")
        };
        let action = |&generator| orbit.elements.iter().map(|&x| product(x, generator)).collect();
        let actions = kept.iter().map(action).collect();
        let listed = (0..source.generators).map(|one| product(source.identity, one)).collect();
        let values = orbit.elements.iter().map(|&element| (source.value)(element)).collect();
        (Self { actions, spellings: orbit.spellings, values }, listed)
    }

    pub fn order(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn is_p(&self, element: u32) -> bool {
        self.value(element) == 0
    }

    #[inline]
    pub fn value(&self, element: u32) -> u32 {
        self.values[element as usize]
    }

    pub fn p_portion(&self) -> impl Iterator<Item = u32> {
        (0..self.order() as u32).filter(|&element| self.is_p(element))
    }

    #[inline]
    pub fn product(&self, x: u32, y: u32) -> u32 {
        self.letters(y).fold(x, |product, letter| self.actions[letter][product as usize])
    }

    /// The product of `x` with every element.
    pub fn multiples(&self, x: u32) -> Vec<u32> {
        let mut row = vec![x];
        for &(shorter, letter) in &self.spellings[1..] {
            row.push(self.actions[letter][row[shorter as usize] as usize]);
        }
        row
    }

    /// The letters of an element's word, from the last.
    fn letters(&self, mut element: u32) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (shorter, letter) = self.spellings[element as usize];
            (std::mem::replace(&mut element, shorter) != IDENTITY).then_some(letter)
        })
    }

    fn powers(&self, element: u32) -> Vec<u32> {
        let mut powers = vec![0; self.actions.len()];
        self.letters(element).for_each(|letter| powers[letter] += 1);
        powers
    }

    pub fn generators(&self) -> Vec<String> {
        (0..self.actions.len()).map(name).collect()
    }

    /// An element's least word, such as `a^2b`.
    pub fn word(&self, element: u32) -> String {
        spelled(&self.powers(element))
    }

    /// Equations such as `b^3=b`, one for each word that is not least though all its parts are.
    /// Replacing left sides by right sides, in any order, takes every word to its least one.
    pub fn relations(&self) -> Vec<String> {
        let words: Vec<Vec<u32>> = (0..self.order() as u32).map(|x| self.powers(x)).collect();
        let least: hashbrown::HashSet<&[u32]> = words.iter().map(Vec::as_slice).collect();
        let mut relations = Vec::new();
        for (letter, action) in self.actions.iter().enumerate() {
            for element in (0..self.order()).take_while(|&x| self.spellings[x].1 <= letter) {
                let mut word = words[element].clone();
                word[letter] += 1;
                let part_is_least = |without: usize| {
                    let mut part = word.clone();
                    part[without] -= 1;
                    least.contains(&part[..])
                };
                if !least.contains(&word[..])
                    && (0..letter).filter(|&other| word[other] > 0).all(part_is_least)
                {
                    relations.push(format!("{}={}", spelled(&word), self.word(action[element])));
                }
            }
        }
        relations
    }
}

/// a to z, then a1 to z1, and so on.
fn name(letter: usize) -> String {
    let first = char::from(b'a' + (letter % 26) as u8);
    if letter < 26 { first.into() } else { format!("{first}{}", letter / 26) }
}

fn spelled(powers: &[u32]) -> String {
    let factors = powers.iter().enumerate().map(|(letter, power)| match power {
        0 => String::new(),
        1 => name(letter),
        _ => format!("{}^{power}", name(letter)),
    });
    Some(factors.collect::<String>()).filter(|word| !word.is_empty()).unwrap_or("1".into())
}
