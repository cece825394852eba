use grundy_heaps::subtraction::Stream;

use crate::{KINDS, modes, plain_values, random_set};

#[test]
fn a_stream_equals_the_oracle_however_it_is_stepped_and_resumed() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut largest_values: Vec<u32> = Vec::new();
    for _ in 0..250 {
        let most = [6, 20, 70, 150, 400][rng.usize(0..5)];
        let least = if rng.bool() { 1 } else { rng.u32(1..=most) };
        let moves = random_set(&mut rng, least, most);
        for kind in KINDS {
            let expected = plain_values(&moves, kind, 1500);
            largest_values.extend(expected.iter().max());
            for mode in modes(kind) {
                let (mut stream, mut found) = (Stream::new(&moves, mode), Vec::new());
                while found.len() < expected.len() {
                    let from = found.len() as u64;
                    let to = (from + rng.u64(1..400)).min(expected.len() as u64);
                    stream.forget_before(from);
                    stream.extend(to);
                    found.extend(stream.values(from..to));
                    if rng.u32(0..4) == 0 {
                        stream = Stream::resume(&moves, mode, &stream.snapshot(to));
                    }
                }
                assert_eq!(found, expected, "{moves:?} {mode:?}");
                for (value, &heap) in stream.first_heaps().iter().enumerate() {
                    let first = expected.iter().position(|&v| v as usize == value);
                    assert_eq!(first, Some(heap as usize).filter(|&heap| heap < expected.len()));
                }
            }
        }
    }
    // Every width of cell, and the step from each to the next, was among the cases.
    for width in [0..7, 8..15, 16..31, 32..63, 64..400] {
        assert!(largest_values.iter().any(|value| width.contains(value)), "{width:?}");
    }
}
