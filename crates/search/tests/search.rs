//! The search itself: depth, cycles, bounds, threads, the budget and cancelling.

use std::sync::Barrier;

use grundy_core::game::DEFAULT_BUDGET;
use grundy_core::oracle::mex;
use grundy_core::sequence::Play;
use grundy_core::{Control, ErrorKind, Result};
use grundy_search::key::{Key, pack};
use grundy_search::{EXACT, Frontier, MemoSearch, Score, Searchable};

struct Rule<F>(F);

impl<F: Fn(u32) -> Vec<u32>> Searchable for Rule<F> {
    type Position = u32;

    fn expand(&self, &heap: &u32, options: &mut Frontier<u32>) -> Result<()> {
        self.0(heap).into_iter().try_for_each(|option| options.push(option))
    }

    fn describe(&self, heap: &u32) -> String {
        heap.to_string()
    }
}

fn search(budget: u64) -> MemoSearch<u32> {
    MemoSearch::new(Score::Grundy(Play::Normal), budget, Control::new())
}

#[test]
fn a_game_may_be_a_million_moves_deep() {
    let one = Rule(|heap: u32| heap.checked_sub(1).into_iter().collect());
    assert_eq!(search(DEFAULT_BUDGET).value(&one, &1_000_001, EXACT), Ok(1));
}

#[test]
fn the_order_of_the_options_does_not_fill_the_stack() {
    assert_eq!(search(200_000).value(&Rule(|heap| (0..heap).collect()), &2000, EXACT), Ok(2000));
    assert_eq!(
        search(200_000).value(&Rule(|heap| (0..heap).rev().collect()), &2000, EXACT),
        Ok(2000)
    );
}

#[test]
fn a_cycle_is_shown_and_the_search_goes_on() {
    let rule = Rule(|heap| match heap {
        0 => vec![],
        3 => vec![2, 5],
        100 => vec![200],
        _ => vec![heap - 1],
    });
    let search = search(DEFAULT_BUDGET);
    for _ in 0..2 {
        assert!(
            search.value(&rule, &7, EXACT).unwrap_err().to_string().contains(": 5 → 4 → 3 → 5")
        );
        assert_eq!(search.value(&rule, &1, EXACT), Ok(1));
    }
    assert!(
        search.value(&rule, &200, EXACT).unwrap_err().to_string().contains("191 → (81 more) → 109")
    );
}

#[test]
fn the_budget_and_cancelling_end_an_endless_game() {
    let (endless, control) = (Rule(|heap| vec![heap + 1]), Control::new());
    let mut search = search(1000);
    let error = search.value(&endless, &0, EXACT).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("1,000 positions"));
    assert_eq!(search.solved(), 0);
    control.cancel();
    search.set_budget(DEFAULT_BUDGET);
    search.set_control(control);
    assert_eq!(search.value(&endless, &0, EXACT).unwrap_err().kind(), ErrorKind::Interrupted);
}

/// For each position, the parts of each of its options.
struct Listed(Vec<Vec<Vec<usize>>>);

impl Searchable for Listed {
    type Position = usize;

    fn expand(&self, &at: &usize, options: &mut Frontier<usize>) -> Result<()> {
        self.0[at].iter().try_for_each(|parts| match parts[..] {
            [only] => options.push(only),
            _ => options.push_sum(parts.iter().copied()),
        })
    }

    fn describe(&self, at: &usize) -> String {
        at.to_string()
    }
}

#[test]
fn any_bounds_from_any_threads_agree_with_the_mex() {
    for mut rng in (0..300).map(fastrand::Rng::with_seed) {
        let (play, most) = (Play::new(rng.bool()), rng.usize(1..30));
        let (mut game, mut values) = (Listed(Vec::new()), Vec::<u64>::new());
        for at in 0..60 {
            let count = if at == 0 { 0 } else { rng.usize(..=most) };
            let option = |_| {
                let parts = if play == Play::Misere { 1 } else { rng.usize(..4) };
                (0..parts).map(|_| rng.usize(..at)).collect::<Vec<_>>()
            };
            game.0.push((0..count).map(option).collect());
            let sum = |parts: &Vec<usize>| parts.iter().fold(0, |sum, &part| sum ^ values[part]);
            let options: Vec<u64> = game.0[at].iter().map(sum).collect();
            values.push(if count == 0 { play.terminal_value() } else { mex(&options) });
        }
        let search = MemoSearch::new(Score::Grundy(play), DEFAULT_BUDGET, Control::new());
        let ask = |mut rng: fastrand::Rng| {
            for _ in 0..40 {
                let (at, bound) = (rng.usize(..60), rng.u32(..10));
                let found = search.value(&game, &at, bound).unwrap();
                assert_eq!(found.min(bound + 1), (values[at] as u32).min(bound + 1));
            }
        };
        std::thread::scope(|scope| {
            [rng.fork(), rng.fork()].map(|own| _ = scope.spawn(|| ask(own)))
        });
    }
}

#[test]
fn one_question_does_not_hold_up_another() {
    // Each question can end only while the other is inside the game's moves too.
    let (both, search) = (Barrier::new(2), search(DEFAULT_BUDGET));
    let rule = Rule(|heap| {
        if heap > 0 {
            both.wait();
        }
        Vec::from_iter((heap > 0).then_some(0))
    });
    std::thread::scope(|scope| {
        let other = scope.spawn(|| search.value(&rule, &1, EXACT));
        assert_eq!((search.value(&rule, &2, EXACT), other.join().unwrap()), (Ok(1), Ok(1)));
    });
}

#[test]
fn a_list_has_one_key_however_it_is_packed() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..10_000 {
        let (length, mut bytes) = (rng.usize(..5), Vec::new());
        let list: Vec<i128> =
            (0..length).map(|_| rng.i128(-99..1 << 28) >> rng.u32(..28)).collect();
        list.iter().for_each(|&number| pack(number, &mut bytes));
        assert!(Key::of(&list) == Key::new(&bytes), "{list:?}");
    }
}
