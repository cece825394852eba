//! A game with no hint gets from general code what the same game gets from its own engines.

use grundy::*;

use crate::{assert_refused, own};

/// The moves of a code, stated afresh.
fn bare_code(digits: Vec<u8>) -> Game {
    own("bare", 1, move |heap, moves| {
        for (take, digit) in (0..=heap[0]).zip(&digits) {
            let rest = heap[0] - take;
            if digit & 1 != 0 && rest == 0 {
                moves.to(&[])?;
            }
            if digit & 2 != 0 && rest > 0 {
                moves.to(&[rest])?;
            }
            (1..rest).filter(|_| digit & 4 != 0).try_for_each(|a| moves.to(&[a, rest - a]))?;
        }
        Ok(())
    })
}

fn settings(misere: bool) -> Settings {
    let mut settings = Settings::default();
    settings.misere = misere;
    settings
}

fn all_positions(game: &Game, heaps: u64, max: i128, misere: bool) -> Vec<i64> {
    let mut request = TableRequest::for_game(game, heaps, max);
    (request.all, request.misere) = (true, misere);
    let report = table(&request, Output::memory(), &Control::new()).unwrap();
    report.rows.integers("grundy").unwrap().to_vec()
}

#[test]
fn random_codes_in_both_plays() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let first = 4 * u8::from(random.u8(..5) == 0);
        let digits = [first, random.u8(..8), random.u8(..8), random.u8(..8)];
        let games = [bare_code(digits.into()), Game::code(digits).unwrap()];
        for (misere, to) in [(false, 90), (true, 11)] {
            let [bare, hinted] = games.each_ref().map(|game| {
                let values: Vec<u64> =
                    game.values_with(to, &settings(misere)).unwrap().iter().collect();
                let mut request = SolveRequest::new(game.position([5, 9]).unwrap());
                request.misere = misere;
                let solution = solve(&request, &Control::new()).unwrap();
                (values, all_positions(game, 2, 7, misere), solution.outcome(), solution.grundy())
            });
            assert_eq!(bare, hinted, "{digits:?} {misere}");
        }
    }
}

#[test]
fn a_game_on_two_coordinates() {
    let queen = own("queen", 2, |at, moves| {
        let (x, y) = (at[0], at[1]);
        (1..=x.max(y)).try_for_each(|t| {
            [[x - t, y], [x, y - t], [x - t, y - t]].iter().try_for_each(|to| moves.to(to))
        })
    });
    for misere in [false, true] {
        let [bare, hinted] = [&queen, &"wythoff".parse().unwrap()].map(|game| {
            let mut request = GridRequest::for_game(game, 30);
            request.misere = misere;
            let report = grid(&request, Output::memory(), &Control::new()).unwrap();
            report.rows.integers("grundy").unwrap().to_vec()
        });
        assert_eq!(bare, hinted);
    }
    assert_refused(queen.position([1, 2, 3]), "a position has 2 numbers, not 3");
}

#[test]
fn parts_of_two_coordinates_add() {
    // Turning Corners, whose values are the nim-products.
    let corners = own("corners", 2, |at, moves| {
        let (x, y) = (at[0], at[1]);
        (0..x).try_for_each(|a| (0..y).try_for_each(|b| moves.to(&[a, y, x, b, a, b])))
    });
    assert_eq!(
        all_positions(&corners, 2, 3, false),
        [0, 0, 0, 0, 0, 1, 2, 3, 0, 2, 3, 1, 0, 3, 1, 2]
    );
}

#[test]
fn a_move_may_raise_a_heap() {
    // Nim with its heaps renamed: 2k and 2k + 1 change places.
    let swapped =
        own("swapped", 1, |heap, moves| (0..heap[0] ^ 1).try_for_each(|n| moves.to(&[n ^ 1])));
    assert!(swapped.values(99).unwrap().iter().eq((0..100).map(|heap| heap ^ 1)));
}

#[test]
fn bad_rules_are_named() {
    let circle = own("circle", 1, |heap, moves| moves.to(&[0, (heap[0] + 1) % 3 + 1]));
    assert_eq!(assert_refused(circle.values(5), "0 → 0").cause(), Some(Cause::Cycle));

    let endless = own("endless", 1, |heap, moves| moves.to(&[heap[0] + 1]));
    let mut request = SolveRequest::new(endless.position([1]).unwrap());
    request.budget = Some(1000);
    let refusal = assert_refused(solve(&request, &Control::new()), "`budget` raises it");
    assert_eq!(refusal.cause(), Some(Cause::Budget));

    let ragged = own("ragged", 2, |_, moves| moves.to(&[0, 0, 0]));
    let request = SolveRequest::new(ragged.position([1, 1]).unwrap());
    assert_refused(solve(&request, &Control::new()), "(0, 0, 0): a position has 2 numbers");
    assert_refused(own("huge", 1, |_, moves| moves.to(&[1 << 64])).values(1), "past the limit");
}

#[test]
fn rules_with_no_notation_keep_no_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let mut request = PeriodRequest::for_game(&bare_code(vec![0, 3]));
    request.checkpoint = Some(folder.path().join("run"));
    assert_refused(period(&request, Output::new(), &Control::new()), "keeps no checkpoint");
}
