//! `--games FILE`.

use super::*;

fn games_at(path: &Path) -> Result<String> {
    let mut found = Vec::new();
    grundy_tables::games(path, &mut |line, game, _| {
        found.push(format!("{line}:{game}"));
        Ok(())
    })?;
    Ok(found.join(" "))
}

fn games(text: &str) -> Result<String> {
    games_at(&Folder::new().file("games.txt", text))
}

#[test]
fn a_line_is_one_game() {
    assert_eq!(games("sub:1,3,4\n0.770\nkayles").unwrap(), "1:sub:1,3,4 2:0.770 3:kayles");
    assert_eq!(
        games("\u{FEFF}# mine\r\n\r\n \"sub:1,3,4\",,\r\nS(1,2); # small\r\n0,77\r\n4,3\r\n")
            .unwrap(),
        "3:sub:1,3,4 4:S(1,2) 5:0.77 6:4.3"
    );
    assert_eq!(games("To try\n\nGame\nsub:1,3,4\n0.77\n").unwrap(), "4:sub:1,3,4 5:0.77");
    assert_refused(games("4,3\n"), "line 1: '4,3' could be the code 4.3");
}

#[test]
fn a_table_gives_its_game_column() {
    assert_eq!(games("My games;\nn;game\n1;sub:1,3\n2;4,3\n").unwrap(), "3:sub:1,3 4:4.3");
    assert_eq!(games("game,note\n\"sub:1,3\",\"a\nb\"\n0.10\n").unwrap(), "2:sub:1,3 4:0.10");
    assert_refused(games("game,note\nsub:1,3,4,small\n"), "needs quotation marks");
    assert_refused(games("game,a,b\nsub:1,3\n"), "cannot tell whether 3 belongs");
    assert_refused(games("game,note\n,lost\n"), "line 2: the row has no game");
    let folder = Folder::new();
    for name in ["a.parquet", "a.csv", "a.json"] {
        let found = games_at(&folder.table(name, &periods())).unwrap();
        assert_eq!(
            found.split(' ').map(|game| &game[2..]).collect::<Vec<_>>(),
            ["sub:1,3,4", "0.77", "0.6"]
        );
    }
    assert_eq!(games_at(&fixture("polars.parquet")).unwrap(), "1:0.77 2:4.0 3:0.6");
    assert_refused(games_at(&fixture("one-page.parquet")), "no column 'game'");
}

#[test]
fn no_game_is_dropped_in_silence() {
    for text in [
        "id,game\n#1,0.77\n#2,0.07\n",
        "#,game\n#1,0.77\n2,0.07\n",
        "Name;Octal code\nSum;0,77\nTotal;0,07\n",
        "| code |\n|---|\n| 0.77 |\n| 0.07 |\n",
        "{\"code\": 0.77}\n{\"code\": 0.07}\n",
        "game,n\n0.77,1\n#0.6,2\n0.07,3\n",
        "0.77\ngame\n0.07\n",
    ] {
        let found = games(text).unwrap();
        assert_eq!(
            Vec::from_iter(found.split(' ').map(|game| &game[2..])),
            ["0.77", "0.07"],
            "{text}"
        );
    }
    assert_eq!(games("0.77\n#REF!\n").unwrap(), "1:0.77 2:#REF!");
}
