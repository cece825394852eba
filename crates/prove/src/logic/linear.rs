//! The automaton of a whole linear equation or inequality, in any numeration.
//!
//! Let C(m) hold, for each state of the numeration, the number of valid words of length m from it. The
//! digits so far, with m more to come, add v · C(m) to the form, for a vector v of integers. That vector
//! is the state. The digits to come add less than the weight C(m)₀ times each factor, so a large v
//! settles the sign. In a numeration of Pisot type only finitely many vectors leave it open.

use crate::automaton::{Automaton, Track, read};
use crate::numeration::{MAX_ORDER, Numeration};
use crate::stop::{Step, StepMeter};

type Vector = [i64; MAX_ORDER];

/// The vector that stands for the same sum one digit later.
fn shifted(vector: Vector, numeration: &Numeration) -> Vector {
    let mut next = [0; MAX_ORDER];
    for (state, &own) in vector.iter().enumerate().take(numeration.order()) {
        next[0] += own * numeration.largest(state) as i64;
        next[numeration.next(state)] += own;
    }
    next
}

/// Whether the form is sure to end positive. The factors that are negative add up to −`against`.
fn stays_positive(
    mut vector: Vector,
    against: i64,
    constant: i64,
    numeration: &Numeration,
) -> bool {
    vector[0] -= against;
    // The counts never fall, so neither does the sum once no entry is negative.
    for _ in 0..2 * numeration.order() - 1 {
        if vector.iter().sum::<i64>() + against + constant <= 0 {
            return false;
        }
        if vector.iter().all(|&own| own >= 0) {
            return true;
        }
        vector = shifted(vector, numeration);
    }
    false
}

/// The automaton of Σ factor · number + `constant` being 0 or, unless it `is_equation`, more. Its
/// tracks are the factors' places, and it is right on valid words.
pub fn constraint(
    factors: &[i64],
    constant: i64,
    is_equation: bool,
    numeration: &Numeration,
    meter: &StepMeter,
) -> Step<Automaton> {
    let [rising, falling] =
        [1, -1].map(|sign| factors.iter().map(|factor| (sign * factor).max(0)).sum::<i64>());
    // `None` is the state of an inequality that holds whatever follows.
    let next = |state: &Option<Vector>, place: usize, digit: usize| {
        let Some(mut vector) = *state else { return Some(None) };
        if place == 0 {
            vector = shifted(vector, numeration);
        }
        vector[0] += factors[place] * digit as i64;
        match place + 1 == factors.len() {
            true if stays_positive(vector, falling, constant, numeration) => {
                (!is_equation).then_some(None)
            }
            true if stays_positive(vector.map(|own| -own), rising, -constant, numeration) => None,
            _ => Some(Some(vector)),
        }
    };
    let accepts = |state: &Option<Vector>| {
        state
            .map(|vector| vector.iter().sum::<i64>() + constant)
            .is_none_or(|sum| sum == 0 || (sum > 0 && !is_equation))
    };
    let tracks: Vec<Track> = (0..factors.len() as Track).collect();
    read((&tracks, numeration.radix()), Some([0; MAX_ORDER]), &next, &accepts, meter)
}
