//! Published periods, sequences and figures. `scripts/check-periods` runs the long periods.

use grundy_core::sequence::{Play, Sequence};
use grundy_heaps::{Statistics, histogram};

use crate::{game, period, run, statistics};

/// The most heaps that a quick check reads.
const QUICK: u64 = 1_000_000;

#[test]
fn periods() {
    let mut checked = 0;
    for line in include_str!("../../../../data/published/periods.csv").lines().skip(1) {
        let [name, preperiod, length, saltus, _, _] = line.split(',').collect::<Vec<_>>()[..]
        else {
            panic!("{line}");
        };
        let [preperiod, length, saltus] = [preperiod, length, saltus].map(|n| n.parse().unwrap());
        if 2 * (preperiod + length) < QUICK || name == "0.376" || name == "0.354" {
            let verdict = run(&game(name), Play::Normal, 30 * QUICK).verdict;
            assert_eq!(verdict.proved(), Some(period(preperiod, length, saltus)), "{name}");
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn sequences() {
    for line in include_str!("sequences.txt").lines().filter(|line| !line.starts_with('#')) {
        let [source, name, what, first, terms] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let terms = terms.split(' ').map(|term| term.parse::<u64>().unwrap());
        let terms: Vec<u64> = terms.take_while(|&term| term < QUICK).collect();
        let last = terms[terms.len() - 1];
        let heaps = match what {
            "values" => terms.len() as u64 + 1,
            "record values" => QUICK,
            _ => last + 1,
        };
        let run = run(&game(name), Play::Normal, heaps);
        let sequence = Sequence { period: run.verdict.proved(), values: run.values };
        let values = || (0..heaps).map(|heap| (heap, sequence.get(heap).unwrap()));
        let zeros = || values().filter(|&(_, value)| value == 0).map(|(heap, _)| heap);
        let mut best = None;
        let records =
            values().filter(|&(_, value)| best < Some(value) && best.replace(value) < Some(value));
        let found: Vec<u64> = match what {
            "values" => values().skip(first.parse().unwrap()).map(|(_, value)| value).collect(),
            "zeros" => zeros().collect(),
            "zeros after 0" => zeros().skip(1).collect(),
            "first heaps" | "record heaps" => records.map(|(heap, _)| heap).collect(),
            _ => records.map(|(_, value)| value).collect(),
        };
        assert_eq!(found.get(..terms.len()), Some(&terms[..]), "{source}");
    }
}

/// From J. P. Grossman, "Searching for periodicity in Officers", and A. Flammenkamp's tables.
#[test]
fn officers_and_grundys_game() {
    let officers = game("officers");
    let values = run(&officers, Play::Normal, 1 << 21);
    let expected = Statistics {
        max_grundy: Some(319),
        max_grundy_heap: Some(1_274_955),
        rare_mask: Some(0b1_1110_1110),
        rare_parity: Some(false),
        rare_heaps: Some(1584),
        last_rare_heap: Some(20627),
    };
    assert_eq!(statistics(&officers, &values), expected);
    let counts = histogram(&values.values);
    assert_eq!((counts.len(), counts.iter().sum()), (320, 1u64 << 21));

    let grundys = game("grundys-game");
    let figures = statistics(&grundys, &run(&grundys, Play::Normal, 1 << 21));
    assert_eq!((figures.max_grundy, figures.max_grundy_heap), (Some(231), Some(763_622)));
}

#[test]
fn a_mask_may_include_the_heaps_parity() {
    let figures = |name| statistics(&game(name), &run(&game(name), Play::Normal, 5000));
    let with = figures("0.106");
    assert_eq!(
        (with.rare_parity, with.rare_heaps, with.last_rare_heap),
        (Some(true), Some(15), Some(1103))
    );
    assert_eq!(figures("sub:squares").rare_mask, None);
    assert_eq!(histogram(&[0, 3, 3].into_iter().collect()), [1, 0, 0, 2]);
    assert!(histogram(&Default::default()).is_empty());
}
