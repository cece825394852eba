//! Real games take too many heaps to reach the largest values, so these tests make up the heaps so
//! far. The mex rule goes on from any values.

use fastrand::Rng;
use grundy_core::heap::Code;
use grundy_core::{Control, simd};

use super::*;
use crate::codes::planner::Planner;
use crate::job::{Job, Method};
use crate::kernel::Kernel;

/// Small heaps with every value below `top` but a few large ones, and then heaps of value 0.
fn made_up(rng: &mut Rng, top: u32) -> Vec<u32> {
    let mut values: Vec<u32> = (0..top).collect();
    (0..rng.usize(..3)).for_each(|_| values[rng.usize(top as usize / 2..top as usize)] = 0);
    rng.shuffle(&mut values[1..]);
    values.resize(5 * top as usize, 0);
    values
}

fn plain_mex(values: &[u32], moves: &CodeMoves) -> u32 {
    let (heap, mut is_option) = (values.len(), vec![false; 2 * CEILING]);
    moves.singles.iter().for_each(|take| is_option[values[heap - take] as usize] = true);
    for total in moves.splits.iter().map(|take| heap - take) {
        for small in 1..=moves.half(total) {
            is_option[(values[small] ^ values[total - small]) as usize] = true;
        }
    }
    is_option.iter().position(|is_option| !is_option).unwrap() as u32
}

#[test]
fn values_of_every_width_up_to_the_ceiling() {
    let (mut rng, control) = (Rng::with_seed(7), Control::new());
    for bits in (8..=CEILING.ilog2()).flat_map(|bits| [bits; 3]) {
        let moves = CodeMoves::new(&[0, rng.u8(..8), 4, rng.u8(..8)], 0, rng.bool());
        let mut expected = made_up(&mut rng, 1 << bits);
        let (known, to) = (expected.clone(), expected.len() + 40);
        while expected.len() < to && expected.last() != Some(&(CEILING as u32)) {
            expected.push(plain_mex(&expected, &moves));
        }
        assert!(expected[known.len()] >= 1 << (bits - 1));
        let mask = Mask { bits: rng.usize(1..1 << bits), parity: moves.split_parity() };
        for (name, level) in simd::available() {
            for (mask, by_marks) in [(None, false), (Some(mask), false), (Some(mask), true)] {
                let plan = DensePlan { mask, by_marks, cost: 1.0, unmasked_cost: 1.0 };
                let mut values = Values::U32(known.clone());
                let context = Context { level, control: &control };
                Dense::new(moves.clone()).extend(plan, &mut values, (to, to), context).unwrap();
                let expected = expected.iter().map(|&value| u64::from(value));
                assert!(values.iter().eq(expected), "{bits} bits, {name}, {mask:?}, {by_marks}");
            }
        }
    }
}

#[test]
fn another_method_takes_over_from_one_that_the_values_outgrow() {
    let (code, control) = (Code::new(vec![0, 6, 4], Vec::new()), Control::new());
    let dense = Method::Dense { by_mask: false, by_marks: true };
    for (method, top) in [(Method::Sparse, 1 << 12), (dense, CEILING as u32)] {
        let mut expected: Vec<u32> = (0..top).chain((0..4 * top).map(|_| 0)).collect();
        let mut values = Values::U16(expected.iter().map(|&value| value as u16).collect());
        let to = expected.len() + 20;
        while expected.len() < to {
            expected.push(plain_mex(&expected, &CodeMoves::of(&code, false)));
        }
        assert_eq!(expected[values.len()], top);
        let context = Context { level: Level::new(), control: &control };
        let job = Job { method, ..Job::new(to as u64, context) };
        Planner::new(code.clone(), false, &job, false).extend(&mut values, to, context).unwrap();
        assert!(values.iter().eq(expected.into_iter().map(u64::from)), "{method:?}");
    }
}
