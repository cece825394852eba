//! The monoid that a stored presentation gives, as a plain table of products.

use std::collections::HashMap;

use grundy_core::{Control, Error, Result};

use crate::row::{too_costly, wrong};

/// The largest order, for a table of four bytes a product.
const MAX_ORDER: usize = 8192;
/// The largest power in a word.
const MAX_POWER: u32 = MAX_ORDER as u32;

/// The power of each generator.
type Word = Vec<u32>;

pub struct Presented {
    generators: Vec<String>,
    relations: Vec<(Word, Word)>,
    /// The words that no relation shortens, with their numbers. The identity is 0.
    elements: HashMap<Word, u32>,
    products: Vec<Vec<u32>>,
}

impl Presented {
    /// Each relation must make its left side less, comparing the last generator's powers first.
    pub fn new(generators: &[String], relations: &[String], control: &Control) -> Result<Self> {
        let (known, elements, products) = Default::default();
        let mut monoid =
            Self { generators: generators.to_vec(), relations: known, elements, products };
        for relation in relations {
            let (left, right) = relation.split_once('=').unwrap_or_default();
            let (left, right) = (monoid.parse(left)?, monoid.parse(right)?);
            if left.iter().rev().le(right.iter().rev()) {
                return wrong(format!("the relation {relation:.40} makes no word less"));
            }
            monoid.relations.push((left, right));
        }

        // Every element, with the one that it first came from, and its product with each generator.
        let mut words = vec![(vec![0; generators.len()], 0, 0)];
        monoid.elements.insert(words[0].0.clone(), 0);
        let mut steps: Vec<Vec<usize>> = Vec::new();
        while let Some((word, ..)) = words.get(steps.len()).cloned() {
            control.check()?;
            if words.len() > MAX_ORDER {
                return Err(too_costly());
            }
            let step = |letter: usize| {
                let mut longer = word.clone();
                longer[letter] += 1;
                let next = words.len() as u32;
                let product = monoid.rewritten(longer)?;
                let number = *monoid.elements.entry(product.clone()).or_insert(next);
                words.extend((number == next).then_some((product, steps.len(), letter)));
                Ok(number as usize)
            };
            let row = (0..generators.len()).map(step).collect::<Result<_>>()?;
            steps.push(row);
        }
        let commute = |row: &Vec<usize>| {
            (0..row.len()).all(|a| (0..a).all(|b| steps[row[a]][b] == steps[row[b]][a]))
        };
        let along = |word: &Word| {
            let letters =
                word.iter().enumerate().flat_map(|(a, &power)| (0..power).map(move |_| a));
            letters.fold(0, |element, letter| steps[element][letter])
        };
        let holds = |(left, right): &(Word, Word)| along(left) == along(right);
        if !steps.iter().all(commute) || !monoid.relations.iter().all(holds) {
            return wrong("the relations take some word to two different ones");
        }
        for x in 0..words.len() {
            let mut row = vec![x as u32];
            for &(_, from, letter) in &words[1..] {
                row.push(steps[row[from] as usize][letter] as u32);
            }
            monoid.products.push(row);
        }
        Ok(monoid)
    }

    pub fn order(&self) -> u32 {
        self.products.len() as u32
    }

    pub fn product(&self, x: u32, y: u32) -> u32 {
        self.products[x as usize][y as usize]
    }

    /// The element that a word stands for.
    pub fn element(&self, word: &str) -> Result<u32> {
        let element = self.elements.get(&self.rewritten(self.parse(word)?)?).copied();
        element.ok_or_else(|| Error::input(format!("the relations make no element of {word:.40}")))
    }

    fn rewritten(&self, mut word: Word) -> Result<Word> {
        for _ in 0..MAX_ORDER * 100 {
            let is_part = |(left, _): &&(Word, Word)| left.iter().zip(&word).all(|(a, b)| a <= b);
            let Some((left, right)) = self.relations.iter().find(is_part) else { return Ok(word) };
            for (power, (less, more)) in word.iter_mut().zip(left.iter().zip(right)) {
                *power = (*power - less).checked_add(*more).ok_or_else(too_costly)?;
            }
        }
        Err(too_costly())
    }

    fn parse(&self, text: &str) -> Result<Word> {
        let bad = || Error::input(format!("'{text:.40}' is not a word in the generators"));
        let (mut word, mut rest) = (vec![0; self.generators.len()], text.trim());
        while rest != "1" && !rest.is_empty() {
            let next_letter = rest.char_indices().skip(1).find(|(_, c)| c.is_alphabetic());
            let (factor, after) = rest.split_at(next_letter.map_or(rest.len(), |(at, _)| at));
            let (name, power) = factor.split_once('^').unwrap_or((factor, "1"));
            let letter = self.generators.iter().position(|known| known == name).ok_or_else(bad)?;
            word[letter] += u32::from(power.parse::<u16>().map_err(|_| bad())?);
            rest = if word[letter] > MAX_POWER { return Err(bad()) } else { after };
        }
        if text.trim().is_empty() { Err(bad()) } else { Ok(word) }
    }
}
