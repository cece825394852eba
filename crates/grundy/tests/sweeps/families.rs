use grundy::{
    Control, Family, Game, Moves, Output, Result, Rows, Ruleset, SweepRequest, ValuesRequest,
    VerifyRequest,
};

use crate::{assert_refused, games};

/// Take 1 to k, by rules that give no hint.
struct UpTo(i64);

impl Ruleset for UpTo {
    fn name(&self) -> String {
        format!("up to {}", self.0)
    }

    fn moves(&self, heap: &[i128], moves: &mut Moves) -> Result<()> {
        (1..=heap[0].min(self.0.into())).try_for_each(|take| moves.to(&[heap[0] - take]))
    }
}

fn up_to() -> Family {
    Family::from_fn("up to k", |k| Ok(Game::new(UpTo(k[0])))).variable("k", "1..6")
}

/// The sets {a, b + `more`}.
fn pairs(more: i64) -> Family {
    let game = move |ab: &[i64]| Game::subtraction([ab[0] as u32, (ab[1] + more) as u32]);
    Family::from_fn("pairs", game).variable("a", "1..9").variable("b", "a+1..70")
}

fn swept(family: &Family, change: impl FnOnce(&mut SweepRequest)) -> Result<Rows> {
    let mut request = SweepRequest::for_family(family);
    change(&mut request);
    Ok(grundy::sweep(&request, Output::memory(), &Control::new())?.rows)
}

#[test]
fn a_function_or_a_list_sweeps_as_its_notation_does() {
    let template = Family::new("sub:a,b").variable("a", "1..9").variable("b", "a+1..70");
    let changes: [fn(&mut SweepRequest); 4] = [
        |_| {},
        |request| (request.top, request.per) = (Some(2), Some("a".into())),
        |request| request.check = Some("period == a + b".into()),
        |request| (request.shard, request.misere) = (Some((1, 3)), true),
    ];
    for change in changes {
        let [own, typed] = [pairs(0), template.clone()]
            .map(|family| swept(&family.filter("a > 1").filter("b != 5"), change).unwrap());
        assert!(!own.is_empty());
        assert_eq!(own.frame().rows, typed.frame().rows);
    }
    let codes = Family::new("0.1?");
    let list = Family::from_games("codes", codes.games().unwrap().map(Result::unwrap));
    let [list, codes] = [list, codes].map(|f| swept(&f, |r| r.limit = Some(300)).unwrap());
    assert_eq!((list.len(), &list.frame().rows), (8, &codes.frame().rows));
}

#[test]
fn games_of_your_own_get_conjectures_values_and_a_figure() {
    let (folder, control) = (tempfile::tempdir().unwrap(), Control::new());
    let mut request = SweepRequest::for_family(&up_to().filter("k != 2"));
    request.limit = Some(200);
    let output = Output::memory().plot(folder.path().join("periods.svg"));
    let report = grundy::sweep(&request, output, &control).unwrap();
    assert_eq!(games(&report.rows)[..2], ["up to 1", "up to 3"]);
    assert_eq!(report.rows.integers("period").unwrap(), [2, 4, 5, 6, 7]);
    assert_eq!((report.summary.proved, report.summary.conjectured), (0, 5));
    assert!(std::fs::read_to_string(folder.path().join("periods.svg")).unwrap().contains("<svg"));

    for to in [9, 70_000] {
        let request = ValuesRequest::for_family(&up_to().filter("k > 4"), to);
        let rows = grundy::values(&request, Output::memory(), &control).unwrap().rows;
        let expected = [6, 7].into_iter().flat_map(|p| (0..=to as i64).map(move |heap| heap % p));
        assert!(rows.integers("grundy").unwrap().into_iter().eq(expected));
    }
    let request = ValuesRequest::for_game(&Game::new(UpTo(2)), 4);
    let rows = grundy::values(&request, Output::memory(), &control).unwrap().rows;
    assert_eq!(rows.integers("grundy").unwrap(), [0, 1, 2, 0, 1]);
}

#[test]
fn the_table_of_a_function_verifies() {
    let (folder, control) = (tempfile::tempdir().unwrap(), Control::new());
    let path = folder.path().join("pairs.parquet");
    let request = SweepRequest::for_family(&pairs(1).filter("b < 9"));
    grundy::sweep(&request, Output::new().file(&path), &control).unwrap();
    let verified = grundy::verify(&VerifyRequest::new(path), &control).unwrap();
    assert_eq!((verified.checked, verified.mismatches), (28, 0));
}

#[test]
fn a_checkpoint_goes_on_only_for_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |family: &Family| swept(family, |r| r.checkpoint = Some(folder.path().join("c")));
    assert_refused(saved(&up_to()), "up to 1 keeps no checkpoint");
    let rows = saved(&pairs(0)).unwrap();
    assert_eq!(saved(&pairs(0)).unwrap(), rows);
    let one_differs =
        |ab: &[i64]| Game::subtraction([ab[0] as u32, ab[1] as u32 + u32::from(ab == [1, 3])]);
    let other =
        Family::from_fn("pairs", one_differs).variable("a", "1..9").variable("b", "a+1..70");
    assert_refused(saved(&other), "from another request");
}

#[test]
fn a_bad_family_is_named() {
    let refusal = |family: Family, cause| assert_refused(swept(&family, |_| {}), cause);
    refusal(pairs(-2), "with a = 1, b = 2: a move must be at least 1");
    refusal(Family::from_fn("none", |_| "nim".parse()), "needs variables");
    refusal(Family::from_games("none", []), "holds no game");
    refusal(Family::from_games("one", ["nim".parse().unwrap()]).filter("k > 1"), "needs variables");
    refusal(Family::from_games("one", ["wythoff".parse().unwrap()]), "not played on heaps");
}

#[test]
fn a_long_list_keeps_its_order_in_any_shard() {
    let folder = tempfile::tempdir().unwrap();
    let names: Vec<String> = (1..700).map(|take| format!("sub:{take}")).collect();
    let mut request = ValuesRequest::new("", 0);
    request.games = Some(folder.path().join("list.txt"));
    std::fs::write(request.games.as_ref().unwrap(), names.join("\n")).unwrap();
    for parts in [1, 7, 100] {
        let mut listed = Vec::new();
        for part in 0..parts {
            request.shard = Some((part, parts));
            let control = Control::new().with_threads(1);
            let rows = grundy::values(&request, Output::memory(), &control).unwrap().rows;
            listed.extend(games(&rows).into_iter().map(str::to_owned));
        }
        assert_eq!(listed, names);
    }
}
