//! Positions that only a search can solve.

use grundy_core::game::{Allowance, Definition, GAP, Moves, Need, Presentation, Shape, Structure};
use grundy_core::sequence::Play;
use grundy_core::{Cause, Control, Game, Result};
use grundy_positions::answer::solve;
use grundy_positions::catalogue::game;
use grundy_positions::position::{Part, SumPosition};
use grundy_positions::solver::Solver;
use grundy_sequencer::Analyst;

use crate::plain::Plain;

#[test]
fn misere_values_of_games_that_split() {
    for name in ["kayles", "0.07", "grundys-game", "0.f", "laskers-nim", "0.0"] {
        let control = Control::new();
        let analyst = Analyst::new(Play::Misere, None, &control).unwrap();
        let values = analyst.values(&game(name).unwrap(), 18, 18).unwrap();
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

/// A row of pins of any heights. A move knocks down one or two neighbours, which cuts the row.
struct Pins;

impl Definition for Pins {
    fn name(&self) -> String {
        "pins".into()
    }

    fn shape(&self) -> Shape {
        Shape::LISTS
    }

    fn moves(&self, row: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        let cuts = (0..row.len()).flat_map(|at| [at..at + 1, at..at + 2]);
        cuts.filter(|cut| cut.end <= row.len())
            .try_for_each(|cut| moves.to(&[&row[..cut.start], &row[cut.end..]].join(&GAP)))
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Unknown
    }
}

impl Presentation for Pins {
    fn summary(&self) -> String {
        self.name()
    }
}

#[test]
fn a_part_may_have_any_length() {
    let control = Control::new();
    for (pins, play) in (0..11).flat_map(|pins| [(pins, Play::Normal), (pins, Play::Misere)]) {
        let row =
            SumPosition { parts: vec![Part::new(Game::of(Pins), (1..=pins).collect()).unwrap()] };
        let kayles = row_of_kayles(vec![pins]).unwrap();
        let [own, known] = [&row, &kayles]
            .map(|start| solve(start, play, (99, true), false, Allowance::new(&control)).unwrap());
        assert_eq!((own.outcome, own.grundy), (known.outcome, known.grundy), "{pins} {play:?}");
        for after in own.moves.iter().map(|step| row.after(step)) {
            let rows = after.parts[0].heaps.split(|&pin| pin == GAP);
            let lengths = row_of_kayles(rows.map(|row| row.len() as i128).collect()).unwrap();
            let solver =
                Solver::new(&lengths, play, Need::Outcome, Allowance::new(&control)).unwrap();
            assert!(
                solver.value(&lengths).unwrap() == 0 && after.brief().contains(") + ("),
                "{after}"
            );
        }
        assert_eq!(own.moves.is_empty(), known.moves.is_empty());
    }
}

#[test]
fn the_outcome_of_a_sum_needs_no_exact_value() {
    // The first two options show that the value is above 1, and the third is past the budget.
    let rule = "n -> 2*n + 1, 1, 0 if 2 < n < 10^18; n -> 0 if n == 1; n -> n - 2 if n > 10^18";
    let far = "(n, k) -> (k + n, n), (1, 0), (0, 0) if 2 < n < 10^18; (n, k) -> (0, 0) if n == 1";
    let (control, nim) = (Control::new(), Part::new(game("nim").unwrap(), vec![1]).unwrap());
    let allowance = Allowance { budget: 30, ..Allowance::new(&control) };
    for (rule, heaps) in [(rule, vec![3]), (far, vec![3, 1])] {
        let searched = Part::new(grundy_rules::Rule::parse(rule, &[]).unwrap().plain_game(), heaps);
        let sum = SumPosition { parts: vec![searched.unwrap(), nim.clone()] };
        let solver = Solver::new(&sum, Play::Normal, Need::Value, allowance).unwrap();
        assert_eq!(solver.value(&sum).unwrap_err().cause(), Some(Cause::Budget));
        let answer = solve(&sum, Play::Normal, (9, true), false, allowance).unwrap();
        let after: Vec<_> = answer.moves.iter().map(|step| (step.part, step.with[0])).collect();
        assert_eq!((after, answer.grundy), (vec![(0, 1)], None));
    }
}

fn row_of_kayles(heaps: Vec<i128>) -> grundy_core::Result<SumPosition> {
    Ok(SumPosition { parts: vec![grundy_positions::position::Part::new(game("kayles")?, heaps)?] })
}
