//! Reads from a rule's text the finite table of moves that the theorem `finite-window` needs.
//!
//! Nothing here guesses from examples. A *trace* runs the rule once for a whole class of positions,
//! those of one state with n = n₀, n₀ + q, n₀ + 2q, …, and finds how far into the class its moves
//! stay the same. The next trace starts where that one ends, until one holds for ever. Whatever a
//! trace cannot follow is a doubt, and then there is no table. docs/methods.md has the argument.
//!
//! These are doubts too: an option that is a sum or raises n; an error at some n; a value that could
//! pass 128 bits; moves that change past n = 2⁶²; a cycle of states at one n; and too many states,
//! moves or operations. Every state that a move leads to is traced for all n, even those at which
//! play cannot reach it.

mod class;
mod repeated;
mod trace;

use class::Doubt;
use grundy_core::line::{MoveTable, Row};
pub(crate) use repeated::Repeated;
use trace::Tracer;

use crate::Rule;

/// The operations that the analysis of one row may take: about a tenth of a second.
const BUDGET: u64 = 1 << 23;
/// The most states.
const MOST_STATES: usize = 1 << 15;
/// No stage starts past this n.
const FAR: u64 = 1 << 62;

impl Rule {
    /// The moves that play can reach from a row, if the text shows that a finite table holds them.
    /// `values` are those of the rule's variables, if it has any.
    pub(crate) fn move_table(&self, values: &[i64], row: &Row) -> Option<MoveTable> {
        if self.has_sums() {
            return None;
        }
        let (mut modulus, mut budget) = (1, BUDGET);
        loop {
            let mut tracer = Tracer::new(self, values, row, modulus, budget);
            match table(&mut tracer, row, modulus) {
                Ok(table) => return table.finish(),
                Err(Doubt::Modulus(factor)) => {
                    let larger = usize::try_from(factor).ok()?.checked_mul(modulus);
                    modulus = larger.filter(|&larger| larger <= MoveTable::MOST_ENTRIES)?;
                    budget = tracer.class.budget;
                }
                Err(Doubt::Other) => return None,
            }
        }
    }
}

fn table(tracer: &mut Tracer, row: &Row, modulus: usize) -> Result<MoveTable, Doubt> {
    let (mut table, q) = (MoveTable::new(row.axis, modulus), modulus as u64);
    let mut state = 0;
    // The traces add each state that a move leads to.
    while state < tracer.states.len() {
        for residue in 0..q {
            // This proves nothing, but finds the modulus, and ends most hopeless cases at once.
            tracer.probe(state, FAR / q * q + residue)?;
            let mut next = Some(residue);
            while let Some(from) = next {
                next = match tracer.trace(state, from)? {
                    None => None,
                    Some(last) if last < (FAR / q).into() => Some(from + (last as u64 + 1) * q),
                    Some(_) => return Err(Doubt::Other),
                };
                table.add(from, next, &mut tracer.steps);
                if table.is_too_large() || next > Some(FAR) || tracer.states.len() > MOST_STATES {
                    return Err(Doubt::Other);
                }
            }
        }
        state += 1;
    }
    table.states = std::mem::take(&mut tracer.states);
    Ok(table)
}
