//! The search for a *clause*: a few atoms that hold together in many *wanted* rows, and in no
//! *forbidden* one.
//!
//! It looks at a few blocks of 64 rows, where an atom is a word for each block. Only atoms that
//! hold in one wanted row, the *seed*, are joined, by a beam search. The best clause is then held
//! against all rows, and those that it gets wrong become a new block.

use std::collections::HashSet;

use grundy_core::expr::Relation;
use grundy_core::{Control, Result};

use super::terms::{Atom, Row, TrialTerms, cost_of};
use super::vocabulary::{TermKind, Test};

const BLOCK: usize = u64::BITS as usize;
const MAX_ATOMS: usize = 5;
/// How often a clause is mended with the rows that it got wrong.
const MAX_ROUNDS: usize = 8;
/// The wanted rows, and the forbidden ones, that are looked at to begin with.
const ROWS_SEEN: usize = 96;
/// What any clause costs beside its atoms. With more, a longer clause is taken for fewer new rows.
const CLAUSE_COST: u32 = 40;
/// So few wanted rows, if they are all early, are exceptions.
const FEW: usize = 12;

#[derive(Clone)]
pub struct TermClause {
    pub atoms: Vec<Atom>,
    pub cost: u32,
    /// The wanted rows in which it holds.
    pub rows: Vec<Row>,
    /// How many others there are.
    missed: usize,
}

impl TermClause {
    pub fn worth(&self) -> f64 {
        worth(self.rows.len() as u32, self.missed as u32, self.cost)
    }
}

/// The wanted rows that a clause misses will cost more clauses, however few they are.
fn worth(rows: u32, missed: u32, cost: u32) -> f64 {
    let rest = (1 + u64::from(missed.min(1 << 20))).pow(3).ilog2();
    f64::from(rows) / f64::from(CLAUSE_COST + cost + rest)
}

struct Block {
    rows: Vec<Row>,
    /// For each test, the rows where its term is below all its constants, and then at most each.
    at_most: Vec<u64>,
}

/// Some atoms, and the rows seen in which they all hold: wanted rows, and then forbidden ones.
#[derive(Clone, Default)]
struct Partial {
    atoms: Vec<Atom>,
    words: Vec<u64>,
    cost: u32,
    wanted: u32,
    forbidden: u32,
}

pub struct Clauses<'a> {
    pub terms: TrialTerms<'a>,
    pub tests: Vec<Test>,
    /// How many of the terms the tests need.
    pub tested: usize,
    pub random: fastrand::Rng,
    /// The work that may still be done, in operations on words.
    pub effort: i64,
    /// The size up to which a row is early.
    pub early: u64,
    /// How many partial clauses of each kind are extended.
    beam: usize,
    blocks: Vec<Block>,
    control: &'a Control,
}

impl<'a> Clauses<'a> {
    pub fn new(terms: TrialTerms<'a>, tests: Vec<Test>, beam: usize, control: &'a Control) -> Self {
        let (tested, random) = (terms.len(), fastrand::Rng::with_seed(0));
        Self {
            terms,
            tests,
            tested,
            random,
            effort: 0,
            early: 0,
            beam,
            blocks: Vec::new(),
            control,
        }
    }

    /// Up to `count` of `rows`, which rise: some of the first, where exceptions are, and any others.
    pub fn some(&mut self, rows: &[Row], count: usize) -> Vec<Row> {
        if rows.len() <= count {
            return rows.to_vec();
        }
        let (first, rest) = rows.split_at(count / 8);
        let parts = count - first.len();
        let pick =
            |i| rest[self.random.usize(i * rest.len() / parts..(i + 1) * rest.len() / parts)];
        first.iter().copied().chain((0..parts).map(pick)).collect()
    }

    pub fn are_exceptions(&self, rows: &[Row]) -> bool {
        let is_early = |&row: &Row| self.terms.points.size(row as usize) <= self.early;
        rows.len() <= FEW && rows.iter().all(is_early)
    }

    /// The best clause that is found. Both lists rise, and some row is wanted.
    pub fn find(&mut self, wanted: &[Row], forbidden: &[Row]) -> Result<Option<TermClause>> {
        for rows in [wanted, forbidden] {
            let seen: u32 = self.masks(rows).iter().map(|(_, mask)| mask.count_ones()).sum();
            if (seen as usize) < rows.len().min(ROWS_SEEN * 2 / 3) {
                self.see(rows, ROWS_SEEN);
            }
        }

        let mut best: Option<TermClause> = None;
        let seed = wanted[self.random.usize(wanted.len() / 2..wanted.len())];
        for _ in 0..MAX_ROUNDS {
            self.control.check()?;
            let masks = [wanted, forbidden].map(|rows| self.masks(rows));
            let Some(Partial { atoms, cost, .. }) = self.join(seed, wanted, &masks) else {
                break;
            };
            self.effort -= 8 * (wanted.len() + forbidden.len()) as i64;
            let wrong = self.terms.chosen(&atoms, forbidden);
            if !wrong.is_empty() {
                self.see(&wrong, BLOCK);
                continue;
            }
            let rows = self.terms.chosen(&atoms, wanted);
            let missed = without(wanted, &rows);
            let clause = TermClause { atoms, cost, rows, missed: missed.len() };
            let is_first = best.is_none();
            if best.as_ref().is_none_or(|best| best.worth() < clause.worth()) {
                best = Some(clause);
            }
            // A few rows may be missed only because they were not seen.
            if !is_first || !(1..=wanted.len() / 8).contains(&missed.len()) {
                break;
            }
            self.see(&missed, BLOCK);
        }
        Ok(best)
    }

    /// Each block that has some of `rows`, and which.
    fn masks(&self, rows: &[Row]) -> Vec<(usize, u64)> {
        let mask = |block: &Block| {
            let has = block.rows.iter().map(|row| u64::from(rows.binary_search(row).is_ok()));
            has.rfold(0, |mask, has| mask << 1 | has)
        };
        self.blocks.iter().map(mask).enumerate().filter(|(_, mask)| *mask != 0).collect()
    }

    /// Adds blocks with up to `count` new ones of `rows`.
    fn see(&mut self, rows: &[Row], count: usize) {
        let mut seen: Vec<Row> = self.blocks.iter().flat_map(|block| block.rows.clone()).collect();
        seen.sort_unstable();
        for rows in self.some(&without(rows, &seen), count.next_multiple_of(BLOCK)).chunks(BLOCK) {
            let (columns, mut at_most) = (self.terms.columns(self.tested, rows), Vec::new());
            for Test { term, constants, .. } in &self.tests {
                let (first, below) = (at_most.len(), constants.start() - 1);
                at_most.resize(first + (constants.end() - below) as usize + 1, 0);
                let words = &mut at_most[first..];
                for (bit, value) in columns[*term].iter().enumerate() {
                    if let Some(word) = words.get_mut(value.saturating_sub(below).max(0) as usize) {
                        *word |= 1 << bit;
                    }
                }
                (1..words.len()).for_each(|i| words[i] |= words[i - 1]);
            }
            self.effort -= (2 * BLOCK * self.tested) as i64;
            self.blocks.push(Block { rows: rows.to_vec(), at_most });
        }
    }

    /// The atoms that hold at `seed` and fail in a forbidden row, the cheapest first. Of those that
    /// agree in all rows seen, only one is kept.
    fn atoms(
        &self,
        seed: Row,
        is_plain: bool,
        masks: &[(usize, u64)],
        split: usize,
    ) -> (Vec<(u32, Atom)>, Vec<u64>) {
        let values = self.terms.columns(self.tested, &[seed]);
        let (mut all, mut place) = (Vec::new(), 0);
        for test @ Test { term, constants, kind } in &self.tests {
            let (term, value) = (*term, values[*term][0]);
            let origin = (*constants.start()).max(0);
            for constant in constants.clone() {
                place += 1;
                if *kind == TermKind::Piece || (is_plain && *kind != TermKind::Plain) {
                    continue;
                }
                let cost = self.terms.cost(term) + 2 + cost_of(constant - origin);
                let mut add = |relation, more: u32| {
                    all.push((cost + more, Atom { term, relation, constant }, place));
                };
                if value == constant {
                    add(Relation::Equal, 0);
                } else if test.may_differ(constant) {
                    add(Relation::Unequal, 2);
                }
                add(if value <= constant { Relation::AtMost } else { Relation::Greater }, 2);
            }
            place += 1;
        }
        all.sort_by_key(|atom| atom.0);
        let (mut atoms, mut words, mut known) = (Vec::new(), Vec::new(), HashSet::new());
        for (cost, atom, place) in all {
            let first = words.len();
            words.extend(masks.iter().map(|&(block, mask)| {
                let at_most = &self.blocks[block].at_most;
                mask & match atom.relation {
                    Relation::Equal => at_most[place] ^ at_most[place - 1],
                    Relation::Unequal => !at_most[place] ^ at_most[place - 1],
                    Relation::AtMost => at_most[place],
                    _ => !at_most[place],
                }
            }));
            let own = &words[first..];
            let mix = |hash: u64, word: &u64| (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let hash = own.iter().fold(0, |hash, word| mix(hash, word).rotate_left(29));
            let is_of_use = own.iter().zip(masks).skip(split).any(|(word, all)| *word != all.1);
            if is_of_use && known.insert(hash) {
                atoms.push((cost, atom));
            } else {
                words.truncate(first);
            }
        }
        (atoms, words)
    }

    /// The clause of most worth in the rows seen.
    fn join(
        &mut self,
        seed: Row,
        all_wanted: &[Row],
        [wanted, forbidden]: &[Vec<(usize, u64)>; 2],
    ) -> Option<Partial> {
        if self.effort < 0 {
            return None;
        }
        let (split, masks) = (wanted.len(), [&wanted[..], forbidden].concat());
        let is_plain = self.are_exceptions(all_wanted);
        let (atoms, words) = self.atoms(seed, is_plain, &masks, split);
        self.effort -= 8 * words.len() as i64;
        let count = |a: &[u64], b: &[u64]| a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum();
        let all: Vec<u64> = masks.iter().map(|mask| mask.1).collect();
        let [wanted, forbidden]: [u32; 2] = [&all[..split], &all[split..]].map(|w| count(w, w));
        let purity = |wanted: u32, forbidden: u32| wanted as f32 / (wanted + forbidden) as f32;
        let worth = |rows: u32, cost: u32| worth(rows, wanted - rows, cost);
        let at_first = purity(wanted, forbidden);

        let mut beam = vec![Partial { words: all, wanted, forbidden, ..Partial::default() }];
        let mut best: Option<Partial> = beam.first().filter(|_| forbidden == 0).cloned();
        for length in 1..=MAX_ATOMS {
            // Several atoms can pick out any few rows.
            let more =
                length.saturating_sub(if is_plain { self.terms.points.width.max(2) } else { 2 });
            let fewest = (3 * more * more * wanted as usize).div_ceil(all_wanted.len()) as u32;
            let fewest = fewest.max(1 + wanted / 24);
            let mut bar = best.as_ref().map_or(0.0, |best| worth(best.wanted, best.cost));
            let extended = |(from, by, wanted, forbidden): (usize, usize, u32, u32)| {
                let (Partial { atoms: before, words: held, cost, .. }, atom) =
                    (&beam[from], atoms[by]);
                let words = held.iter().zip(&words[by * masks.len()..]).map(|(a, b)| a & b);
                let atoms = [&before[..], &[atom.1]].concat();
                Partial { atoms, words: words.collect(), cost: cost + atom.0, wanted, forbidden }
            };
            // An equation gains little until others have joined it, so they have their own beam.
            let mut steps = [Vec::new(), Vec::new()];
            for (from, partial) in beam.iter().enumerate() {
                let is_equation = |atom: &Atom| atom.relation == Relation::Equal;
                let are_equations = partial.atoms.iter().all(is_equation);
                for (by, ((cost, atom), own)) in
                    atoms.iter().zip(words.chunks(masks.len())).enumerate()
                {
                    let cost = partial.cost + cost;
                    if worth(partial.wanted, cost) <= bar {
                        break;
                    }
                    self.effort -= split as i64 + 2;
                    let wanted: u32 = count(&partial.words[..split], own);
                    if wanted < fewest || worth(wanted, cost) <= bar {
                        continue;
                    }
                    self.effort -= masks.len() as i64 + 4;
                    let forbidden: u32 = count(&partial.words[split..], &own[split..]);
                    let step = (from, by, wanted, forbidden);
                    if forbidden == 0 {
                        (best, bar) = (Some(extended(step)), worth(wanted, cost));
                    } else if forbidden < partial.forbidden {
                        let gain = worth(wanted, cost) as f32
                            * (purity(wanted, forbidden) / at_first).ln();
                        steps[usize::from(are_equations && is_equation(atom))].push((gain, step));
                    }
                }
            }
            let mut next: Vec<Partial> = Vec::new();
            for mut steps in steps {
                let by_gain = |a: &(f32, _), b: &(f32, _)| b.0.total_cmp(&a.0);
                if steps.len() > 8 * self.beam {
                    steps.select_nth_unstable_by(8 * self.beam, by_gain);
                    steps.truncate(8 * self.beam);
                }
                steps.sort_by(by_gain);
                let full = next.len() + self.beam;
                for partial in steps.into_iter().map(|(_, step)| extended(step)) {
                    if next.len() == full {
                        break;
                    }
                    if next.iter().all(|other| other.words != partial.words) {
                        next.push(partial);
                    }
                }
            }
            beam = next;
        }
        best
    }
}

/// Those of `rows` that are not among `others`. Both rise.
pub fn without(rows: &[Row], others: &[Row]) -> Vec<Row> {
    let mut others = others.iter().peekable();
    let is_kept = |row: &Row| {
        while others.next_if(|other| *other < row).is_some() {}
        others.peek() != Some(&row)
    };
    rows.iter().copied().filter(is_kept).collect()
}
