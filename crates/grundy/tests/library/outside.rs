//! A game that the workspace knows nothing of, through every job.

use grundy::*;

/// Take 1 to k counters, or split an even heap into equal halves.
struct Halves(i128);

impl Ruleset for Halves {
    fn name(&self) -> String {
        format!("halves {}", self.0)
    }

    fn moves(&self, heap: &[i128], moves: &mut Moves) -> Result<()> {
        let heap = heap[0];
        if heap > 0 && heap % 2 == 0 {
            moves.to(&[heap / 2, heap / 2])?;
        }
        (1..=self.0).try_for_each(|take| moves.to(&[heap - take]))
    }
}

/// Equal halves have the value 0, so no even heap above 0 is a P-position.
const VALUES: [i64; 12] = [0, 1, 2, 0, 1, 2, 3, 0, 1, 2, 3, 0];

#[test]
fn values_period_and_figure() -> Result<()> {
    let (game, control) = (Game::new(Halves(2)), Control::new());
    let folder = tempfile::tempdir().unwrap();
    let figure = folder.path().join("halves.svg");
    let output = Output::memory().plot(&figure);
    let report = values(&ValuesRequest::for_game(&game, 11), output, &control)?;
    assert_eq!(report.rows.integers("grundy").unwrap(), VALUES);
    assert!(std::fs::read_to_string(figure).unwrap().contains("halves 2"));

    let guess = Period { preperiod: 3, period: 4, saltus: 0 };
    assert_eq!(game.period()?, Verdict::Conjectured(guess));
    let answer = period(&PeriodRequest::for_game(&game), Output::new(), &control)?.summary;
    assert_eq!((answer.status, answer.period), (Status::Conjectured, Some(4)));
    Ok(())
}

#[test]
fn table_solve_and_play() -> Result<()> {
    let (game, control) = (Game::new(Halves(2)), Control::new());
    let rows = table(&TableRequest::for_game(&game, 2, 11), Output::memory(), &control)?.rows;
    let pairs = (0..12).flat_map(|a| (a..12).map(move |b| (a, b)));
    let equal = pairs.filter(|&(a, b)| VALUES[a as usize] == VALUES[b as usize]);
    let (first, second): (Vec<i64>, Vec<i64>) = equal.unzip();
    assert_eq!([rows.integers("h1").unwrap(), rows.integers("h2").unwrap()], [first, second]);

    let sum = SolveRequest::new(game.position([6])?.plus(Position::new("nim", [0])?));
    let solution = solve(&sum, &control)?;
    let moves: Vec<_> = solution.winning_moves().map(|to| to.parts()[0].to_vec()).collect();
    assert_eq!((solution.grundy(), moves), (Some(3), vec![vec![3, 3]]));

    let mut game = Match::new(&SolveRequest::new(game.position([6])?), &control)?;
    assert!(game.enter("6 -> 7").is_err() && game.position().parts() == [[6]]);
    assert!(game.enter("6 -> 3").is_err());
    game.enter("6 -> 3 + 3")?;
    assert_eq!((game.hint()?, game.reply()?.is_some()), (None, true));

    let lost = Position::new("nim", [1, 2])?.plus(Position::new("nim", [3])?);
    assert!(Match::new(&SolveRequest::new(lost), &control)?.forbid_best()?.is_empty());
    Ok(())
}

#[test]
fn a_sweep() -> Result<()> {
    let family = Family::from_fn("halves", |k| Ok(Game::new(Halves(k[0].into()))));
    let request = SweepRequest::for_family(&family.variable("k", "1..3"));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("halves.parquet");
    let rows = sweep(&request, Output::memory().file(&file), &Control::new())?.rows;
    crate::assert_refused(verify(&VerifyRequest::new(file), &Control::new()), "of own rules");
    assert_eq!(rows.integers("period").unwrap()[1], 4);
    assert!(rows.column("status").unwrap().all(|status| status == Cell::Text("conjectured")));
    Ok(())
}
