//! Games, sequences and periods as typed values.

use grundy::{Cause, ErrorKind, Game, Period, Settings, Theorem, Verdict};

use crate::assert_refused;

fn period(preperiod: u64, period: u64, saltus: u64) -> Period {
    Period { preperiod, period, saltus }
}

#[test]
fn constructors_give_the_games_of_the_notation() {
    let name = |game: grundy::Result<Game>| game.unwrap().to_string();
    assert_eq!(name(Game::subtraction([4, 1, 3, 3])), "sub:1,3,4");
    assert_eq!(name(Game::subtraction([1, 500, 600])), "sub:1,500,600");
    assert_eq!(name(Game::all_but([2, 3])), "allbut:2,3");
    assert_eq!(name(Game::code([0, 7, 7])), "0.77");
    assert_eq!(name(Game::code([4])), "4.0");
    assert_eq!(name(Game::code([0, 15, 6])), "0.f6");
    assert_eq!(name("Dawson's chess".parse()), "0.137");
    for refused in [Game::subtraction([]), Game::subtraction([0, 1]), Game::code([1, 7])] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Input);
    }
    assert_refused(Game::subtraction([u32::MAX]), "10,000,000");
    assert_refused(Game::code([0, 16]), "0 to 15, not 16");
}

#[test]
fn a_verdict_says_how_sure_it_is() {
    let kayles = Game::code([0, 7, 7]).unwrap();
    let proof =
        Verdict::Proved { period: period(71, 12, 0), theorem: Theorem::GuySmith, heaps: 168 };
    assert_eq!(kayles.period().unwrap(), proof);

    let mut settings = Settings::default();
    assert_eq!(kayles.outcome_period_with(&settings).unwrap().proved(), Some(period(1, 1, 0)));
    settings.limit = Some(160);
    assert_eq!(kayles.period_with(&settings).unwrap(), Verdict::Conjectured(period(71, 12, 0)));
    settings.limit = Some(60);
    assert_eq!(kayles.period_with(&settings).unwrap(), Verdict::Open);
    settings.misere = true;
    let nimble: Game = "nimble".parse().unwrap();
    assert_eq!(nimble.period_with(&settings).unwrap().proved(), Some(period(2, 1, 1)));
}

#[test]
fn only_a_proved_period_reaches_a_far_heap() {
    let sequence = Game::subtraction([1, 3, 4]).unwrap().values(8).unwrap();
    assert!(sequence.iter().eq([0, 1, 0, 1, 2, 3, 2, 0, 1]));
    assert_eq!((sequence.period(), sequence.get(7_000_000_005)), (Some(period(0, 7, 0)), Some(3)));

    let officers: Game = "officers".parse().unwrap();
    let sequence = officers.values(50).unwrap();
    assert_eq!((sequence.iter().count(), sequence.get(51), sequence.period()), (51, None, None));
    let far = assert_refused(officers.values(u64::MAX), "`limit` raises that");
    assert_eq!(far.cause(), Some(Cause::NoPeriod));
    assert_refused("chomp".parse::<Game>().unwrap().period(), "chomp is not played on heaps");
}

#[test]
fn a_count_past_128_bits_is_refused() {
    let request = grundy::TableRequest::new("nim", 5, u64::MAX.into());
    let error = grundy::table_count(&request, &grundy::Control::new()).unwrap_err();
    assert!(error.to_string().contains("2^128"));
}
