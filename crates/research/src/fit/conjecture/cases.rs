//! A formula as a list of cases, and the two searches that build one a clause at a time.

use grundy_core::Result;
use grundy_core::expr::Relation;

use super::clause::{Clauses, TermClause, without};
use super::pieces::{self, Sampled};
use super::terms::{Atom, Id, Row, TrialTerms};
use super::vocabulary::TermKind;

const MAX_CLAUSES: usize = 16;
/// A search ends after so many clauses that hold in too few rows.
const MAX_MISSES: usize = 3;
/// The rows in which pieces are sought and compared, and the most seeds for each case.
const SAMPLED: usize = 192;
const SEEDS: usize = 3;

/// The first clause that holds gives its piece.
#[derive(Clone)]
pub struct Cases {
    pub clauses: Vec<(Vec<Atom>, Id)>,
    pub otherwise: Id,
}

impl Cases {
    pub fn cost(&self, terms: &TrialTerms) -> u32 {
        let atoms = self.clauses.iter().flat_map(|clause| &clause.0).map(|atom| atom.term);
        let pieces = self.clauses.iter().map(|clause| clause.1).chain([self.otherwise]);
        atoms.chain(pieces).map(|term| 3 + terms.cost(term)).sum()
    }

    pub fn atoms(&self) -> usize {
        self.clauses.iter().map(|clause| clause.0.len()).sum()
    }

    /// Those of `rows` that each clause takes, and then the rest.
    pub fn parts(&self, terms: &TrialTerms, rows: &[Row]) -> Vec<Vec<Row>> {
        let (mut parts, mut rest) = (Vec::new(), rows.to_vec());
        for (atoms, _) in &self.clauses {
            let part = terms.chosen(atoms, &rest);
            rest = without(&rest, &part);
            parts.push(part);
        }
        parts.push(rest);
        parts
    }

    /// Those of `rows` in which it is wrong.
    pub fn errors(&self, terms: &TrialTerms, rows: &[Row]) -> Vec<Row> {
        let pieces = self.clauses.iter().map(|clause| clause.1).chain([self.otherwise]);
        let wrong = |(piece, part): (Id, Vec<Row>)| without(&part, &right(terms, piece, &part));
        pieces.zip(self.parts(terms, rows)).flat_map(wrong).collect()
    }

    /// Without the clauses that later ones make needless, and with a last condition that is
    /// positive or rare.
    fn tidied(mut self, terms: &TrialTerms, rows: &[Row], may_turn: bool) -> Self {
        let parts = self.parts(terms, rows);
        let mut freed = Vec::new();
        for place in (0..self.clauses.len().saturating_sub(1)).rev() {
            let mut shorter = self.clone();
            shorter.clauses.remove(place);
            let mut moved = [&parts[place][..], &freed].concat();
            moved.sort_unstable();
            if shorter.errors(terms, &moved).is_empty() {
                (self, freed) = (shorter, moved);
            }
        }
        if let ([.., (atoms, piece)], [.., taken, rest]) = (&mut self.clauses[..], &parts[..])
            && let [atom] = &mut atoms[..]
            && may_turn
            && atom.relation != Relation::Equal
            && (atom.relation == Relation::Unequal || taken.len() > rest.len())
        {
            *atom = atom.negated();
            std::mem::swap(piece, &mut self.otherwise);
        }
        self
    }
}

/// Those of `rows` whose value a piece gives.
fn right(terms: &TrialTerms, piece: Id, rows: &[Row]) -> Vec<Row> {
    let each = rows.iter().copied().zip(terms.column(piece, rows));
    each.filter(|&(row, value)| terms.points.values[row as usize] == value).map(|x| x.0).collect()
}

/// Whether a clause takes so many of the `left` rows that the rest may yet be covered.
fn is_large(clause: &TermClause, left: usize, clauses: usize) -> bool {
    clause.rows.len() * 3 * (MAX_CLAUSES - clauses) >= 2 * left
}

/// Clauses of which one holds just in those of `rows` that have this `value`, which is 0 or 1.
pub fn cover(search: &mut Clauses, rows: &[Row], value: i64) -> Result<Option<Cases>> {
    let [piece, otherwise] = [value, 1 - value].map(|value| search.terms.sum(&[], value));
    let mut wanted = right(&search.terms, piece, rows);
    let (forbidden, mut clauses, mut misses) = (without(rows, &wanted), Vec::new(), 0);
    while !wanted.is_empty() {
        let found = search.find(&wanted, &forbidden)?;
        match found.filter(|clause| is_large(clause, wanted.len(), clauses.len())) {
            Some(clause) => {
                wanted = without(&wanted, &clause.rows);
                clauses.push((clause.atoms, piece));
            }
            None if misses == MAX_MISSES => return Ok(None),
            None => misses += 1,
        }
    }
    Ok(Some(Cases { clauses, otherwise }.tidied(&search.terms, rows, false)))
}

/// Cases that give the values of `rows`. A polynomial piece is in one of the `bases`.
pub fn list(search: &mut Clauses, rows: &[Row], bases: &[Vec<Id>]) -> Result<Option<Cases>> {
    let (mut left, mut clauses, mut misses) = (rows.to_vec(), Vec::new(), 0);
    let mut known = Vec::new();
    while misses <= MAX_MISSES && search.effort > 0 {
        let mut best: Option<(TermClause, Id)> = None;
        for piece in best_pieces(search, &left, bases, &mut known) {
            let wanted = right(&search.terms, piece, &left);
            if wanted.len() == left.len() {
                let cases = Cases { clauses, otherwise: piece };
                return Ok(Some(cases.tidied(&search.terms, rows, true)));
            }
            if let Some(clause) = search.find(&wanted, &without(&left, &wanted))?
                && is_large(&clause, left.len(), clauses.len())
                && best.as_ref().is_none_or(|best| best.0.worth() < clause.worth())
            {
                best = Some((clause, piece));
            }
        }
        match best {
            Some((clause, piece)) => {
                left = without(&left, &clause.rows);
                clauses.push((clause.atoms, piece));
            }
            None => misses += 1,
        }
    }
    Ok(None)
}

/// The best piece through each of a few seeds, of which none agrees with the pieces before it.
fn best_pieces(
    search: &mut Clauses,
    rows: &[Row],
    bases: &[Vec<Id>],
    known: &mut Vec<Id>,
) -> Vec<Id> {
    let (are_exceptions, rows) = (search.are_exceptions(rows), search.some(rows, SAMPLED));
    let Clauses { terms, tests, tested, random, effort, .. } = search;
    let values = rows.iter().map(|&row| terms.points.values[row as usize]).collect();
    let sampled = Sampled { columns: terms.columns(*tested, &rows), rows, values };
    let mut agreements: Vec<_> = known.iter().map(|&id| sampled.agreement(terms, id)).collect();
    let (mut open, mut best) = (Vec::from_iter(0..sampled.rows.len()), Vec::new());
    while best.len() < SEEDS && !open.is_empty() {
        *effort -= (tests.len() * (4 * sampled.rows.len() + 600 * bases.len())) as i64;
        let seed = open[random.usize(open.len() / 2..open.len())];
        known.push(sampled.multiple(terms, tests, seed));
        agreements.push(sampled.agreement(terms, known[known.len() - 1]));

        let width = terms.points.width;
        let around = sampled.around(seed, width);
        let mut attempt = |basis: &[Id], is_alike: &dyn Fn(usize) -> bool| {
            let places = around.iter().copied().filter(|&place| is_alike(place));
            if !are_exceptions
                && !agreements.iter().any(|right| right.iter().all(|&is_right| is_right))
                && let Some(piece) = sampled.combination(terms, basis, places, &agreements)
            {
                known.push(piece);
                agreements.push(sampled.agreement(terms, piece));
            }
        };
        let apart =
            |id: Id, place: usize| sampled.columns[id][place].abs_diff(sampled.columns[id][seed]);
        for basis in bases {
            for modulus in 1..=4 {
                attempt(basis, &|place| (0..width).all(|id| apart(id, place) % modulus == 0));
            }
            for test in tests
                .iter()
                .filter(|test| *test.constants.start() == 0 && test.kind != TermKind::Piece)
            {
                attempt(basis, &|place| apart(test.term, place) == 0);
            }
        }
        for test in tests
            .iter()
            .filter(|test| width <= 4 && matches!(test.kind, TermKind::Plain | TermKind::Other))
        {
            attempt(&[&bases[0][..], &[test.term]].concat(), &|_| true);
        }

        let worth = |&place: &usize| {
            let rows = agreements[place].iter().filter(|&&is_right| is_right).count();
            pieces::worth(rows, terms.cost(known[place]))
        };
        let through = (0..known.len()).rev().filter(|&place| agreements[place][seed]);
        let Some(place) = through.max_by(|a, b| worth(a).total_cmp(&worth(b))) else { break };
        open.retain(|&row| !agreements[place][row]);
        best.push(known[place]);
    }
    best
}
