//! Every fast path against the plain evaluator, on seeded random rules.

mod codes;
mod endless;
mod heaps;
mod random;
mod tables;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use grundy_core::oracle::mex;
use grundy_core::sequence::Play;
use grundy_core::{Error, Result};
use grundy_rules::Rule;
use grundy_rules::fast::Path;

const PLAYS: [Play; 2] = [Play::Normal, Play::Misere];

#[track_caller]
fn rule(text: &str) -> Rule {
    Rule::parse(text, &[]).unwrap_or_else(|error| panic!("{error}"))
}

/// The seeds of a test's cases. `GRUNDY_TEST_ROUNDS` multiplies their number, for a longer hunt.
fn seeds(count: u64) -> impl Iterator<Item = fastrand::Rng> {
    let rounds = std::env::var("GRUNDY_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..count * rounds).map(fastrand::Rng::with_seed)
}

/// The mex rule, by recursion over the plain evaluator's options.
struct Oracle<'a> {
    rule: &'a Rule,
    play: Play,
    /// `None` while a position is being solved.
    known: HashMap<Vec<i128>, Option<u64>>,
}

impl<'a> Oracle<'a> {
    fn new(rule: &'a Rule, play: Play) -> Self {
        Self { rule, play, known: HashMap::new() }
    }

    fn value(&mut self, position: &[i128]) -> Result<u64> {
        if let Some(known) = self.known.get(position) {
            return known.ok_or_else(|| Error::input("a cycle"));
        }
        self.known.insert(position.to_vec(), None);
        let (rule, mut values) = (self.rule, Vec::new());
        rule.options(position, &mut |option| {
            let mut sum = if option.is_empty() { self.play.terminal_value() } else { 0 };
            for part in option.chunks(position.len()) {
                sum ^= self.value(part)?;
            }
            values.push(sum);
            Ok(())
        })?;
        let value = if values.is_empty() { self.play.terminal_value() } else { mex(&values) };
        self.known.insert(position.to_vec(), Some(value));
        Ok(value)
    }
}

/// How many cases took each path.
#[derive(Default)]
struct Tally(BTreeMap<Path, usize>);

impl Tally {
    fn add(&mut self, paths: &BTreeSet<Path>) {
        paths.iter().for_each(|path| *self.0.entry(*path).or_default() += 1);
    }

    #[track_caller]
    fn assert_each(&self, paths: &[Path], least: usize) {
        assert!(paths.iter().all(|path| self.0.get(path) >= Some(&least)), "{:?}", self.0);
    }
}
