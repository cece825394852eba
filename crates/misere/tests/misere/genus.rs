use grundy_core::game::{Allowance, Need};
use grundy_core::sequence::Play;
use grundy_core::{Cause, Game, oracle};
use grundy_misere::genus::{Genera, Genus};
use grundy_misere::tame::{Tame, is_subtraction};
use grundy_search::GameSearch;

use crate::{CONTROL, Rule, game, pins, random_codes};

fn genera(game: &Game, to: u64) -> Genera {
    Genera::up_to(game, to, &CONTROL).unwrap()
}

/// Conway, "On Numbers and Games".
#[test]
fn kayles_has_its_published_genus() {
    let published = "0^120 1^031 2^20 3^31 1^031 4^146 3^31 2^20 1^13 4^046 2^20 6^46";
    for kayles in [game("kayles"), Game::new(Rule(pins))] {
        let found = genera(&kayles, 27);
        assert!((0..12).map(|heap| found.get(heap).0.to_string()).eq(published.split(' ')));
        assert!((0..12).all(|heap| found.get(heap).1 == (heap < 5)));
    }
    assert_eq!(Genus::from(Tame::nim_heap(8)).to_string(), "8^8,10");
}

#[test]
fn the_exponent_is_the_misere_values_beside_heaps_of_two() {
    let rising = Rule(|n| match n % 3 {
        1 => vec![vec![n + 1], vec![n - 1]],
        _ => vec![vec![n - 2], vec![n - 3, 1]],
    });
    for game in random_codes(40).chain([Game::new(rising)]) {
        let (found, nim) = (genera(&game, 13), crate::game("nim"));
        let search = GameSearch::of_misere_sum(
            vec![game.clone(), nim],
            Need::Value,
            Allowance::new(&CONTROL),
        );
        for heap in 0..=13 {
            let text = found.get(heap).0.to_string();
            let exponent = text.split_once('^').unwrap().1;
            let mut terms: Vec<u128> = match exponent.contains(',') {
                true => exponent.split(',').map(|term| term.parse().unwrap()).collect(),
                false => exponent.bytes().map(|digit| (digit - b'0').into()).collect(),
            };
            terms.extend_from_within(terms.len() - 2..);
            for (twos, &term) in terms.iter().enumerate() {
                let value = search.sum_value(&[&[heap.into()], &vec![2; twos]]).unwrap();
                assert_eq!(value, term, "{game} {heap} {text}");
            }
        }
    }
}

#[test]
fn a_heap_of_a_subtraction_game_has_the_genus_of_its_nim_heap() {
    for name in ["sub:1..4", "sub:2,5,7", "sub:4,9,12", "sub:squares", "allbut:1,2", "0.0(30)"] {
        let (game, found) = (game(name), genera(&game(name), 90));
        assert!(is_subtraction(&game));
        for (heap, value) in (0..).zip(oracle::values(game.heap_game().unwrap(), Play::Normal, 91))
        {
            assert_eq!(*found.get(heap), (Tame::nim_heap(value.into()).into(), true), "{name}");
        }
    }
    assert!(!is_subtraction(&game("0.123")) && !is_subtraction(&game("laskers-nim")));
}

#[test]
fn a_far_heap_is_reached_through_a_proved_period() {
    for (name, period) in [("0.52", 4), ("0.123", 5), ("0.34", 8), ("0.75", 2)] {
        let (far, near) = (genera(&game(name), 1 << 60), genera(&game(name), 31));
        assert!((0..=31).all(|heap| far.get(heap) == near.get(heap)), "{name}");
        assert_eq!(far.get(30 + (period << 50)), near.get(30), "{name}");
    }
}

#[test]
fn a_cycle_is_an_error() {
    let game = Game::new(Rule(|heap| vec![vec![heap ^ 1]]));
    let error = Genera::up_to(&game, 3, &CONTROL).err().unwrap();
    assert_eq!(error.cause(), Some(Cause::Cycle));
}
