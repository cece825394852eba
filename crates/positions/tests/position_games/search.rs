//! The search itself: depth, cycles, the budget and cancelling.

use grundy_core::search::{DEFAULT_BUDGET, Frontier, Graph, Need, Search};
use grundy_core::sequence::Play;
use grundy_core::{Control, ErrorKind, Result};
use grundy_heaps::analysis::Analyst;
use grundy_positions::catalogue::game;

use crate::plain::Plain;

struct Rule<F>(F);

impl<F: Fn(u32) -> Vec<u32>> Graph for Rule<F> {
    type Position = u32;

    fn expand(&self, &heap: &u32, options: &mut Frontier<u32>) -> Result<()> {
        self.0(heap).into_iter().try_for_each(|option| options.push(option))
    }

    fn describe(&self, heap: &u32) -> String {
        heap.to_string()
    }
}

fn search(budget: u64) -> Search<u32> {
    Search::new(Play::Normal, Need::Value, budget, Control::new())
}

#[test]
fn a_game_may_be_a_million_moves_deep() {
    let one = Rule(|heap: u32| heap.checked_sub(1).into_iter().collect());
    assert_eq!(search(DEFAULT_BUDGET).value(&one, &1_000_001), Ok(1));
}

#[test]
fn the_order_of_the_options_does_not_fill_the_stack() {
    assert_eq!(search(200_000).value(&Rule(|heap| (0..heap).collect()), &2000), Ok(2000));
    assert_eq!(search(200_000).value(&Rule(|heap| (0..heap).rev().collect()), &2000), Ok(2000));
}

#[test]
fn a_cycle_is_shown_and_the_search_goes_on() {
    let rule = Rule(|heap| match heap {
        0 => vec![],
        3 => vec![2, 5],
        100 => vec![200],
        _ => vec![heap - 1],
    });
    let mut search = search(DEFAULT_BUDGET);
    for _ in 0..2 {
        assert!(search.value(&rule, &7).unwrap_err().to_string().ends_with(": 5 → 4 → 3 → 5"));
        assert_eq!(search.value(&rule, &1), Ok(1));
    }
    assert!(search.value(&rule, &200).unwrap_err().to_string().contains("191 → (81 more) → 109"));
}

#[test]
fn the_budget_and_cancelling_end_an_endless_game() {
    let (endless, control) = (Rule(|heap| vec![heap + 1]), Control::new());
    let mut search = search(1000);
    let error = search.value(&endless, &0).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("1,000 positions"));
    assert_eq!(search.solved(), 0);
    control.cancel();
    search.set_budget(DEFAULT_BUDGET);
    search.set_control(control);
    assert_eq!(search.value(&endless, &0).unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn misere_values_of_games_that_split() {
    for name in ["kayles", "0.07", "grundys-game", "0.f", "laskers-nim", "0.0"] {
        let control = Control::new();
        let analyst = Analyst::new(Play::Misere, None, &control).unwrap();
        let values = analyst.sequence(&game(name).unwrap(), 18).unwrap();
        let mut plain = Plain::new(&[game(name).unwrap()], Play::Misere);
        assert!(
            values
                .cells(0..19)
                .unwrap()
                .into_iter()
                .map(|value| value as u64)
                .eq((0..19).map(|heap| plain.value(&[vec![heap]]))),
            "{name}"
        );
    }
}

#[test]
fn long_positions_are_searched_too() {
    let heaps = "1 ".repeat(20) + "3 200";
    let answer = crate::plain::solve(&format!("sub:1,2 {heaps} + halve-and-flip -9"), Play::Misere);
    let games: Vec<_> = answer.position.parts.iter().map(|part| part.game.clone()).collect();
    Plain::new(&games, Play::Misere).confirm(&answer);
}
