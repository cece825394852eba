use grundy_positions::negabinary::*;

#[test]
fn each_code_stands_for_its_own_number() {
    for bits in 0..1u128 << 12 {
        let worth: i128 = (0..12).map(|at| (bits >> at & 1) as i128 * (-2i128).pow(at)).sum();
        assert_eq!((number(bits), code(worth)), (worth, bits));
        assert_eq!(code(explode(worth)), bits >> 1);
    }
}

#[test]
fn the_ends_of_64_bits_go_both_ways() {
    for number in [0, 10, -10, i64::MIN.into(), i64::MAX.into(), u64::MAX.into(), -(1 << 100)] {
        for base in [2, -2] {
            assert_eq!(read(&digits(number, base).unwrap(), base).unwrap(), number);
        }
    }
    assert_eq!(digits(i64::MAX.into(), -2).unwrap().len(), 65);
    assert_eq!(
        [digits(10, -2), digits(-10, -2), digits(-10, 2)].map(Result::unwrap),
        ["11110", "1010", "-1010"]
    );
}

#[test]
fn bad_codes_are_refused() {
    for typed in ["", "102", "-101", &"1".repeat(200)] {
        assert!(read(typed, -2).is_err(), "{typed}");
    }
    assert!(digits(5, 3).is_err() && digits(i128::MIN, 2).is_err());
}

#[test]
fn explosions_go_box_by_box() {
    let text = explosions(-3, -2).unwrap();
    let boxes = "    1  3 antidots  1 dot    2 dots\n   -2  2 dots      nothing  1 antidot\n";
    assert!(text.contains(boxes) && text.ends_with("the code: 1101."), "{text}");
}
