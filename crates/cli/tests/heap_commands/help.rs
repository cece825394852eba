//! The numbers that `--help` states are those that the commands use.

use grundy::{Game, VerifyRequest};
use grundy_core::expr::integer;
use grundy_core::game;
use grundy_core::sequence::Play;
use grundy_misere::quotient;
use grundy_sequencer::route;

use crate::Desk;

/// What the help of `command` gives as the default of `flag`.
fn stated(command: &str, flag: &str) -> String {
    let help = Desk::new().ok(&format!("{command} --help"));
    let help = help.split_whitespace().collect::<Vec<_>>().join(" ");
    let (_, own) = help.split_once(&format!("{flag} <")).unwrap();
    own.split_once("[default: ").unwrap().1.split_once(']').unwrap().0.to_owned()
}

#[test]
fn the_stated_budgets_are_the_constants() {
    let searches = ["solve", "table", "grid", "play"].map(|name| (name, game::DEFAULT_BUDGET));
    for (command, budget) in searches.into_iter().chain([
        ("quotient", quotient::DEFAULT_BUDGET),
        ("sweep", quotient::FAMILY_BUDGET),
        ("verify", VerifyRequest::DEFAULT_BUDGET as u64),
    ]) {
        assert_eq!(integer(&stated(command, "--budget")), Ok(budget.into()), "{command}");
    }
    assert!(stated("quotient", "--to").ends_with(&format!("else {}", quotient::DEFAULT_LAST_HEAP)));
}

#[test]
fn the_stated_limits_are_those_of_the_routes() {
    let limit =
        |game: &str, play| route(&game.parse::<Game>().unwrap().0, play, u64::MAX).default_limit();
    let power = |game| {
        let limit = limit(game, Play::Normal);
        assert_eq!(10u64.pow(limit.ilog10()), limit, "{game}");
        format!("10^{}", limit.ilog10())
    };
    let along = |line| {
        let heaps = Desk::new().json(&format!("period {line}"))["heaps"].as_u64().unwrap();
        format!("10^{}", heaps.ilog10())
    };
    let window = power("n -> n - 1, n - 2 if n % 3 != 0");
    let expected = format!(
        "{} for a finite subtraction set, {} for a code with three-way splits, {} for any other set \
         or code, {window} for a rule with a finite window, {} for any other rule or less if it is \
         costly, {} to {window} along a line, {} for misère values of a game that splits heaps",
        power("sub:1,3"),
        power("0.f6"),
        power("0.007"),
        power("mark"),
        along("wythoff --at '(n, n)'"),
        limit("kayles", Play::Misere),
    );
    for command in ["values", "period", "sweep"] {
        assert_eq!(stated(command, "--limit"), expected);
    }
    assert_eq!([power("sub:squares"), power("allbut:2")], [power("0.007"), power("0.007")]);
    assert!(limit("mock-turtles", Play::Normal) < limit("mark", Play::Normal));
}

#[test]
fn a_stated_default_of_a_figure_changes_nothing() {
    let (desk, sequence) = (Desk::new(), "sequence sub:1,2 --to 9");
    for (figure, flag) in [
        (sequence, "--from"),
        (sequence, "--figsize"),
        (sequence, "--dpi"),
        (sequence, "--font-size"),
        ("grid wythoff", "--size"),
        ("grid nim --heaps 2", "--max"),
    ] {
        desk.ok(&format!("plot {figure} -o usual.png"));
        desk.ok(&format!("plot {figure} {flag} {} -o stated.png", stated("plot", flag)));
        assert!(desk.read("usual.png") == desk.read("stated.png"), "{flag}");
    }
}
