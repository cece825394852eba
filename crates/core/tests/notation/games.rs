use grundy_core::notation::heap_game;
use grundy_core::oracle;
use grundy_core::sequence::Play;

use crate::refused;

#[test]
fn typed_forms_have_one_canonical_form() {
    let forms: [(&str, &[&str]); 15] = [
        (
            "sub:1,3,4",
            &["sub:{4, 1, 3}", "SUB:1 3 4", "S(1,3,4)", "S = {1,3,4}", "{1;3;4}", "sub 1,3,3,4,"],
        ),
        (
            "sub:1,3,4",
            &["\u{feff} 'sub: [1, 3-4]' ", "sub:1,\u{a0}3..4", "sub:(1),3,2^2", "sub:1.0,3,4"],
        ),
        (
            "sub:1,2,3,4",
            &["sub:1-4", "sub:1 - 4", "sub:1–4", "sub:1..=4", "sub:1…4", "sub:1..3,2..4"],
        ),
        ("sub:1,2,3", &["linear-nim", "Linear Nim"]),
        ("sub:1,1000000", &["sub:1,10^6", "sub:1,1e6", "sub:1,1_000_000", "sub:1,10⁶"]),
        ("0.77", &["·77", ".77", "0.770", "0·77", "Kayles", "octal:0.77", "0.77(0)"]),
        ("0.f6", &["0.F6"]),
        ("0.137", &["Dawson's chess", "dawson’s_chess"]),
        ("0.0", &["0.", ".000", "0"]),
        ("4.0", &["4.", "4.00", "4"]),
        ("0.10(30)", &[".10[30]"]),
        ("allbut:2,3,7", &["all-but:7,2,3", "All but {2,3,7}"]),
        ("sub:squares", &["sub:Squares", "subtract-a-square", "S(squares)"]),
        ("sub:powers(2)", &["sub:powers( 2 )"]),
        ("grundys-game", &["Grundy's game", "grundy"]),
    ];
    for (canonical, typed) in forms {
        for text in typed.iter().chain([&canonical]) {
            assert_eq!(heap_game(text).unwrap().to_string(), canonical, "{text}");
        }
    }
}

#[test]
fn a_bad_game_is_refused_at_its_place() {
    for (text, words) in [
        ("sub:1,0,3", "at least 1, not 0\n  sub:1,0,3\n        ^"),
        ("sub:1,-3", "not -3\n  sub:1,-3\n        ^^"),
        ("sub:1 -3", "cannot be negative"),
        ("sub:10000001", "too large"),
        ("sub:99999999999999999999999999999999999999999", "too large"),
        ("sub:1..2000000", "2,000,000 moves"),
        ("sub:", "empty"),
        ("sub:{}", "empty"),
        ("sub:5..1", "reversed"),
        ("sub:1,,2", "expected a number"),
        ("sub:1,2,...,9", "both its ends"),
        ("sub:2,050", "thousands"),
        ("sub:1.000", "ambiguous"),
        ("sub:1.5", "not a whole number"),
        ("sub:1+7/2", "not a whole number"),
        ("sub:{1,2", "expected"),
        ("sub:sqares", "did you mean 'squares'"),
        ("sub:powers(1)", "base"),
        ("allbut:primes", "finite"),
        ("kayls", "did you mean 'kayles'"),
        ("0.7é7", "bad digit 'é'"),
        ("2.77", "bad digit '2'"),
        ("0.1(3", "not closed"),
        ("0.33...", "brackets"),
        ("0.?7", "is a family"),
        ("", "no game"),
    ] {
        refused(heap_game(text), words);
    }
}

#[test]
fn no_text_makes_the_parser_panic() {
    let pieces = [
        "sub:",
        "allbut",
        "all",
        " but",
        "S",
        "subsets",
        "powers",
        "size",
        "octal",
        "(",
        ")",
        "{",
        "}",
        "[",
        ",",
        "..",
        ".",
        "·",
        "-",
        "^",
        "=",
        " ",
        "0",
        "4",
        "7",
        "1e",
        "99999999999",
        "?",
        "é",
        "²",
        "a",
        "'",
    ];
    let mut rng = fastrand::Rng::with_seed(6);
    let mut accepted = 0;
    for _ in 0..200_000 {
        let text: String =
            (0..rng.usize(1..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        if let Ok(game) = heap_game(&text) {
            assert_eq!(heap_game(&game.to_string()).unwrap(), game, "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn the_oracle_follows_the_rules() {
    let values = |game, play, heaps| oracle::values(&heap_game(game).unwrap(), play, heaps);
    assert_eq!(values("sub:2,3", Play::Normal, 7), [0, 0, 1, 1, 2, 0, 0]);
    assert_eq!(values("sub:2,3", Play::Misere, 7), [1, 1, 0, 0, 2, 1, 1]);
    assert_eq!(values("nim", Play::Misere, 5), [1, 0, 2, 3, 4]);
    assert_eq!(values("laskers-nim", Play::Normal, 9), [0, 1, 2, 4, 3, 5, 6, 8, 7]);
    assert_eq!(values("4.(3)", Play::Normal, 30), values("laskers-nim", Play::Normal, 30));
    // OEIS A002186 and A002188.
    assert_eq!(values("kayles", Play::Normal, 12), [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]);
    assert_eq!(values("grundys-game", Play::Normal, 9), [0, 0, 0, 1, 0, 2, 1, 0, 2]);
}
