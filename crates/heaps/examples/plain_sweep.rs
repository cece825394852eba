//! The yardstick for subtraction sweeps: one thread, one game at a time, a plain mex loop and
//! Brent's cycle search.
//!
//! `plain_sweep subsets 24` takes every subset of 1..24, and `plain_sweep triples 200` every
//! a < b < c ≤ 200. For each largest move it prints the longest period and the sums of all periods
//! and preperiods.

use grundy_core::family::SmallSet;

/// More heaps than any game of these families needs.
const MOST_HEAPS: usize = 1 << 28;
/// Stands before heap 0, and is no game's value.
const NO_HEAP: u8 = 63;

/// The preperiod and period.
#[inline(always)]
fn solve(moves: &[usize], values: &mut [u8]) -> (usize, usize) {
    let reach = moves[moves.len() - 1];
    values[..reach].fill(NO_HEAP);
    let (mut next, mut mark, mut lap) = (reach, reach, reach);
    loop {
        let window = &values[next - reach..next];
        // SAFETY: every move is from 1 to `reach`, the window's length. With a bounds check the
        // yardstick would be slower than the same loop in C.
        #[allow(unsafe_code)]
        let option =
            |take: usize| 1u64.wrapping_shl(unsafe { *window.get_unchecked(reach - take) }.into());
        // The least move last, since its option is the one just computed.
        let seen = moves.iter().rev().fold(0, |seen, &take| seen | option(take));
        let value = seen.trailing_ones() as u8;
        values[next] = value;
        next += 1;
        let (window, marked) = (&values[next - reach..next], &values[mark - reach..mark]);
        if (value == marked[reach - 1]) & (window[0] == marked[0]) && window == marked {
            break;
        }
        if next - mark == lap {
            (mark, lap) = (next, 2 * lap);
        }
    }
    let period = next - mark;
    let last_exception = (reach..mark - reach).rfind(|&at| values[at] != values[at + period]);
    (last_exception.map_or(0, |at| at + 1 - reach), period)
}

#[inline(always)]
fn sweep(triples: bool, most: usize) {
    let (mut values, mut moves) = (vec![0; MOST_HEAPS], Vec::new());
    println!("largest,longest_period,period_sum,preperiod_sum");
    for largest in 1..=most {
        let (mut longest, mut periods, mut preperiods) = (0, 0, 0);
        // The pairs below the largest move, or the subsets as bit masks.
        let (mut pair, mut mask) = ((1, 2), if triples { 0 } else { 1u64 << (largest - 1) });
        while if triples { pair.1 < largest } else { mask < 1 << largest } {
            moves.clear();
            if triples {
                moves.extend([pair.0, pair.1, largest]);
                pair = if pair.0 + 1 < pair.1 { (pair.0 + 1, pair.1) } else { (1, pair.1 + 1) };
            } else {
                moves.extend(SmallSet(mask).moves().map(|take| take as usize));
                mask += 1;
            }
            let (preperiod, period) = solve(&moves, &mut values);
            longest = period.max(longest);
            periods += period;
            preperiods += preperiod;
        }
        println!("{largest},{longest},{periods},{preperiods}");
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let most = arguments.get(1).and_then(|n| n.parse().ok());
    let (triples, most) = match (arguments.first().map(String::as_str), most) {
        (Some("subsets"), Some(most @ 1..=32)) => (false, most),
        (Some("triples"), Some(most @ 3..=400)) => (true, most),
        _ => {
            eprintln!("usage: plain_sweep subsets 1..32 | triples 3..400");
            std::process::exit(2);
        }
    };
    // As a C compiler would with -march=native, use this machine's shifts and bit scans.
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") {
        #[target_feature(enable = "bmi1,bmi2")]
        fn with_bmi(triples: bool, most: usize) {
            sweep(triples, most);
        }
        // SAFETY: the features were just detected.
        #[allow(unsafe_code)]
        return unsafe { with_bmi(triples, most) };
    }
    sweep(triples, most);
}
