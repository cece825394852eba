use grundy_core::notation::heap_game;
use grundy_core::oracle;
use grundy_core::sequence::Play;
use serde_json::json;

use super::*;

fn matches(values: &[u64]) -> Vec<(String, usize)> {
    let found = answer(&["identify", &format!("{values:?}")]);
    let pair = |found: &Value| {
        (found["game"].as_str().unwrap().to_owned(), found["first_heap"].as_u64().unwrap() as usize)
    };
    found["matches"].as_array().unwrap().iter().map(pair).collect()
}

fn values(game: &str, heaps: usize) -> Vec<u64> {
    oracle::values(&heap_game(game).unwrap(), Play::Normal, heaps)
}

/// The values are those of OEIS A002186.
#[test]
fn kayles_is_found_however_its_values_are_typed() {
    let kayles = json!({"game": "0.77", "first_heap": 0, "name": "kayles"});
    let spaced = "identify 0 1 2 3 1 4 3 2 1 4 2 6".split(' ').collect::<Vec<_>>();
    assert_eq!(answer(&spaced)["matches"][0], kayles);
    assert!(grundy(&spaced).1.starts_with("0.77 (kayles)  from heap 0"));
    for typed in
        ["0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, ...", "012314321426", "0 * *2 *3 * *4 *3 *2."]
    {
        assert_eq!(answer(&["identify", typed])["matches"][0], kayles, "{typed}");
    }
    assert_eq!(matches(&[1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6])[0], ("0.77".to_owned(), 1));
}

#[test]
fn each_kind_of_game_is_found_and_every_match_is_right() {
    let games = [
        "sub:2,5,7",
        "sub:3,17,40",
        "allbut:2,3,7",
        "sub:squares",
        "4.3",
        "0.f6",
        "0.156",
        "grundys-game",
    ];
    for (game, first_heap) in games.into_iter().zip([0, 1].into_iter().cycle()) {
        let given = &values(game, 70)[first_heap..];
        let found = matches(given);
        assert!(found.contains(&(game.to_owned(), first_heap)), "{game}: {found:?}");
        for (other, first_heap) in found {
            assert_eq!(&values(&other, first_heap + given.len())[first_heap..], given, "{other}");
        }
    }
}

/// The two games agree below heap 519.
#[test]
fn a_late_difference_tells_games_apart() {
    let twin = ("0.161".to_owned(), 0);
    assert!(matches(&values("0.36", 400)).contains(&twin));
    let found = matches(&values("0.36", 600));
    assert!(!found.contains(&twin) && found.contains(&("0.36".to_owned(), 0)));
}

#[test]
fn moves_that_the_values_cannot_show_make_no_matches() {
    assert_eq!(matches(&values("sub:1,2", 13))[0].0, "sub:1,2");
    let found = matches(&values("sub:1,2", 6));
    assert!(found.contains(&("sub:1,2,5".to_owned(), 0)));
    assert!(!found.contains(&("sub:1,2,7".to_owned(), 0)));
}

#[test]
fn nonsense_matches_nothing_and_bad_values_are_refused() {
    assert_eq!(matches(&[0, 7, u64::MAX]), []);
    assert!(grundy(&["identify", "0", "7"]).1.starts_with("No game starts so"));
    assert_refused(&["identify", "0", "-1"], "whole number from 0");
    assert_refused(&["identify", "0 x"], "0 x\n    ^");
    assert_refused(&["identify", ","], "no values");
    assert_refused(&["identify", &"0 ".repeat(10_001)], "at most 10,000");
}
