use grundy_core::game::{Allowance, Need, Question, Strategy};
use grundy_core::sequence::Play;
use grundy_core::{Cause, Game};
use grundy_misere::quotient::{DEFAULT_BUDGET, Quotient, Task};
use grundy_misere::{MisereMethod, choose};
use grundy_search::GameSearch;

use crate::{CONTROL, Rule, game, pins, random_codes};

fn quotient(game: &Game, to: Option<u64>, budget: u64) -> Quotient {
    Task { game, to, budget, control: &CONTROL }.run().unwrap()
}

fn search(game: &Game, need: Need) -> GameSearch {
    GameSearch::of_misere_sum(vec![game.clone()], need, Allowance::new(&CONTROL))
}

/// Every sum of at most `counters` counters, in heaps up to `largest`.
fn sums(counters: i128, largest: i128) -> Vec<Vec<i128>> {
    let with =
        |heap| sums(counters - heap, heap).into_iter().map(move |rest| [rest, vec![heap]].concat());
    (1..=largest.min(counters)).flat_map(with).chain([Vec::new()]).collect()
}

fn element(quotient: &Quotient, heaps: &[i128]) -> u32 {
    quotient.sum(heaps.iter().map(|&heap| heap as u64))
}

#[test]
fn published_quotients_are_found() {
    let table = include_str!("../../../../data/published/quotients.csv");
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split(',').collect();
        let number = |column: usize| cells[column].parse::<u64>().ok();
        let found = quotient(&game(cells[0]), number(1), DEFAULT_BUDGET);
        let orders = [found.monoid.order(), found.monoid.p_portion().count()];
        assert_eq!(orders.map(|order| Some(order as u64)), [number(2), number(3)], "{row}");
        let period = found.period.map(|period| (period.preperiod, period.period));
        assert_eq!(period, number(4).zip(number(5)), "{row}");
    }
}

#[test]
fn a_quotient_gives_the_outcome_of_every_small_sum() {
    let mut wild = 0;
    for game in random_codes(120) {
        let (found, search) = (quotient(&game, Some(60), 20_000), search(&game, Need::Outcome));
        wild += usize::from(!found.is_tame());
        for heaps in sums(17, if found.period.is_some() { 17 } else { found.last_heap().into() }) {
            let is_p = found.monoid.is_p(element(&found, &heaps));
            assert_eq!(is_p, search.value(&heaps).unwrap() == 0, "{game} {heaps:?}");
        }
    }
    assert!(wild > 40, "{wild}");
}

#[test]
fn each_method_agrees_with_the_search() {
    let (mut by_quotient, mut by_search) = (0, 0);
    for (game, need) in random_codes(40).zip([Need::Outcome, Need::Value].into_iter().cycle()) {
        let question = Question { reach: &[16], play: Play::Misere, need };
        let allowance = Allowance { budget: 200_000, ..Allowance::new(&CONTROL) };
        let (method, search) = (choose(&game, question, allowance).unwrap(), search(&game, need));
        for heaps in sums(16, 16) {
            let value = match &method {
                MisereMethod::Quotient(found) => found.monoid.value(element(found, &heaps)).into(),
                MisereMethod::Search(partial) => partial.value(&heaps).unwrap(),
            };
            let value = if need == Need::Outcome { value.min(1) } else { value };
            assert_eq!(value, search.value(&heaps).unwrap(), "{game} {heaps:?}");
        }
        *if matches!(method, MisereMethod::Search(_)) {
            &mut by_search
        } else {
            &mut by_quotient
        } += 1;
    }
    assert!(by_quotient > 5 && by_search > 5, "{by_quotient} {by_search}");
}

#[test]
fn a_period_holds_where_the_theorem_is_not_used() {
    let (proved, plain) = (quotient(&game("kayles"), None, DEFAULT_BUDGET), Game::new(Rule(pins)));
    let plain = quotient(&plain, Some(400), DEFAULT_BUDGET);
    assert!(plain.period.is_none() && plain.stopped.is_none());
    assert_eq!(plain.monoid.relations(), proved.monoid.relations());
    assert!((0..=400).all(|heap| plain.element(heap) == proved.element(heap)));
    assert_eq!(proved.last_heap(), 2 * 71 + 2 * 12 + 2);
    assert!(quotient(&game("kayles"), Some(167), DEFAULT_BUDGET).period.is_none());
    for unproved in ["nim", "sub:squares", "grundys-game", "0.(01)"] {
        assert!(quotient(&game(unproved), Some(12), DEFAULT_BUDGET).period.is_none());
    }
}

#[test]
fn nim_has_the_tame_quotients() {
    let nim = quotient(&game("nim"), Some(8), DEFAULT_BUDGET);
    assert!((0..=8).map(|heap| nim.order_at(heap)).eq([1, 2, 6, 6, 10, 10, 10, 10, 18]));
    let monoid = quotient(&game("nim"), Some(3), DEFAULT_BUDGET).monoid;
    assert_eq!(monoid.relations(), ["a^2=1", "b^3=b"]);
    assert!(monoid.p_portion().map(|element| monoid.word(element)).eq(["a", "b^2"]));
}

#[test]
fn an_infinite_quotient_stops_at_the_last_finite_one() {
    let found = quotient(&game("0.07"), Some(34), 200_000);
    assert_eq!((found.last_heap(), found.monoid.order()), (33, 638));
    assert_eq!(found.stopped.unwrap().cause(), Some(Cause::Budget));
}

#[test]
fn any_budget_gives_the_quotient_of_the_heaps_that_it_reaches() {
    for (name, budget) in
        ["0.77", "0.44", "0.26"].into_iter().cycle().zip((1..30).map(|n| n * n * 24))
    {
        let short = quotient(&game(name), None, budget);
        let asked = quotient(&game(name), Some(short.last_heap()), DEFAULT_BUDGET);
        assert_eq!(short.monoid.relations(), asked.monoid.relations(), "{name} {budget}");
        assert!((0..=short.last_heap()).all(|heap| short.element(heap) == asked.element(heap)));
    }
}

#[test]
fn a_move_that_raises_a_heap_is_refused() {
    let game = &Game::new(Rule(|heap| if heap == 3 { vec![vec![4]] } else { Vec::new() }));
    let error = Task { game, to: None, budget: 1000, control: &CONTROL }.run().unwrap_err();
    assert!(error.to_string().contains("from heap 3"), "{error}");
}
