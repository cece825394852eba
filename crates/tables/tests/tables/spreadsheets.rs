//! CSV as people and spreadsheets save it.

use super::*;

fn csv(bytes: impl AsRef<[u8]>) -> Result<String> {
    read(&Folder::new().file("table.csv", bytes)).map(|table| shown(&table))
}

#[test]
fn every_way_of_saving_gives_the_same_table() {
    let clean = "game,period\n\"sub:1,3\",1234\n0.77,12\n4.0,\n";
    let expected = "game=sub:1,3|0.77|4.0 period=1234|12|-";
    let saved = [
        clean,
        &format!("```csv\n{clean}Total,1246\n```"),
        "\u{FEFF}game,period\r\n\"sub:1,3\",1234\r\n0.77,12\r\n4.0,",
        "game,period\r\"sub:1,3\",1234.0\r0.77,12.0\r4.0,NaN\r",
        "sep=;\ngame;period\nsub:1,3;1.234\n0,77;12,00\n4;#N/A\n",
        "game;period\nsub:1,3;1 234\n=\"0.77\";12\n'4.0\n",
        "game\tperiod\nsub:1,3\t1,234\n0.77\t12\n4.0\t-\n",
        "Periods, as of May,,\n,,\n# a note\ngame,period,\n\n\"sub:1,3\",\"1,234\",\n0.77,12,\n4.0,,\n,,\n",
        ",game, period\n0, \"sub:1,3\", 1234\n,game,period\n1, 0.77, 12\n2, 4.0, NA\n",
    ];
    for text in saved {
        assert_eq!(csv(text).unwrap(), expected, "{text}");
    }
    let units: Vec<u16> = format!("\u{FEFF}{clean}").encode_utf16().collect();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = Vec::from_iter(units.iter().copied().flat_map(order));
        assert_eq!(csv(&bytes).unwrap(), expected);
        assert_refused(csv(&bytes[2..]), "line 1: this is not text in UTF-8");
    }
}

#[test]
fn users_own_columns_are_read() {
    assert_eq!(csv("n;r;who\n1;0,5;Erdös\n2;2;x\n").unwrap(), "n=1|2 r=0.5|2.0 who=Erdös|x");
    assert_refused(csv(b"n;who\n1;Erd\xF6s\n"), "line 2: 'Erd\u{FFFD}s' is not valid UTF-8");
    assert_eq!(csv("My table\na,b\n1,1.234\n").unwrap(), "a=1 b=1.234");
    assert_eq!(csv("game\nsub:1,3,4\n0.77\n").unwrap(), "game=sub:1,3,4|0.77");
    assert_eq!(csv("n,big\n1,9007199254740993.0\n").unwrap(), "n=1 big=9007199254740993");
    assert_eq!(csv("# A002186\n0 0\n1  1\n").unwrap(), "heap=0|1 grundy=0|1");
    assert_eq!(csv("{\"game\":0.77,\"n\":2.0}\n{\"n\":3}\n").unwrap(), "game=0.77|- n=2|3");
}

#[test]
fn the_first_pass_can_be_cancelled() {
    let (folder, control) = (Folder::new(), grundy_core::Control::new());
    control.cancel();
    for name in ["a.csv", "a.json", "a.parquet"] {
        let path = folder.table(name, &periods());
        assert_refused(grundy_tables::open_with(&path, &control), "interrupted");
    }
}

#[test]
fn doubt_is_named() {
    assert_refused(csv("a;b\n1;1.234\n"), "line 2: '1.234' in the column 'b' is ambiguous");
    assert_refused(csv("a;period\n1;1.000\n"), "ambiguous");
    assert_refused(csv("a,period\n1,5.4526E+09\n"), "rounded by a spreadsheet");
    assert_refused(csv("a,period\n1,2\n\n2,x\n"), "line 4: 'x' in the column 'period'");
    assert_refused(csv("game,period\nsub:1,3,7\n"), "needs quotation marks");
    assert_refused(csv("a,b\n1,\"x\n2,y\n"), "line 2: a quotation mark is never closed");
    assert_refused(csv("a,b,c\n1,2,3\n4,5"), "truncated");
    assert_refused(csv("1,2\n3,4\n"), "no header");
    assert_refused(csv("a,a\n1,2\n"), "two columns named 'a'");
    assert_refused(csv("\n\n"), "is empty");
    assert_refused(csv(b"\x01\x02\x00\x03"), "not text");
    assert_refused(csv("[{\"a\": 1}, {\"a\""), "truncated");
}

#[test]
fn a_sequence_needs_no_header() {
    for text in [
        "0\n1\n12\n",
        "# values\r\n0,,\r\n\r\n\"1\"\r\n12 # the last\r\n",
        "0, 1, 12, ...",
        "[0, 1, 12]",
        "[\n  0,\n  1,\n  12\n]",
        "0,0\n1,1\n2,12\n",
        "0;0\n1;1\n2;12\n",
        "The values of my game\n0 0\n1\t1\n2 12\n",
        "0.0e+00 0.0e+00\n1.0e+00 1.0e+00\n2.0e+00 1.20e+01\n",
    ] {
        assert_eq!(csv(text).unwrap(), "heap=0|1|2 grundy=0|1|12", "{text}");
    }
    assert_refused(csv("0\n1\n1,234\n2\n"), "line 3: this list has one value a line");
}

#[test]
fn a_sequence_is_read_as_programs_and_papers_give_it() {
    for text in [
        "5 6 7 8\n4 3 2 1\n",
        "My values\n5,6,7,8\n4,3,2,1\n",
        "[5 6 7 8]\n[4. 3. 2. 1.]\n",
        "heap: 5, 6, 7, 8\ngrundy: 4, 3, 2, 1\n",
        "heap 5 6\ngrundy 4 3\n\nheap 7 8\ngrundy 2 1\n",
        "See below.\n\n| heap | 5 | 6 | 7 | 8 |\n|-|--|--|--|--|\n| grundy | 4 | 3 | 2 | 1 |\n",
        "\\begin{tabular}{c|cccc}\nheap & 5 & 6 & 7 & 8 \\\\ \\hline\ngrundy & 4 & 3 & 2 & 1\n\\end{tabular}\n",
        "G(5) = 4, G(6) = 3,\nG(7) = 2, G(8) = 1\n",
        "Values for n = 5 to 8\nn=5 g=4\nn=6 g=3\nn=7 g=2\nn=8 g=1\n",
        "5 -> 4\n6 -> 3\n7 -> 2\n8 -> 1\n",
        "5: 4 3\n7: 2 1\n0.77: period 12 from heap 71 (proved)\n",
        "{5: 4, 6: 3, 7: 2, 8: 1}",
        "{\"5\": 4, \"6\": 3, \"7\": 2, \"8\": 1}",
        "[(5, 4), (6, 3), (7, 2), (8, 1)]",
        "[[5, 4], [6, 3], [7, 2], [8, 1]]",
        "%I A000000 #7\n%S A000000 4,3,\n%T A000000 2,1\n%N A000000 Up to 9, 10, 11.\n%O A000000 5,1\n",
        "A000000 A game\n4, 3, 2, 1 (list; graph; refs)\nOFFSET\n5,1\nCOMMENTS\n7, 8, 9\n",
        "[{\"number\": 1, \"data\": \"4,3,2,1\", \"offset\": \"5,1\"}]",
    ] {
        let found = csv(text).unwrap_or_else(|error| error.to_string());
        assert_eq!(found, "heap=5|6|7|8 grundy=4|3|2|1", "{text}");
    }
    for text in ["0.0e+00\n1.0e+00\n2.0e+00\n1.2e+01\n", "g = [0, 1, 2, 12]"] {
        let found = csv(text).unwrap();
        assert_eq!(found, "heap=0|1|2|3 grundy=0|1|2|12", "{text}");
    }
    assert_eq!(csv(",0\n7,2\n8,1\n").unwrap(), "index=7|8 0=2|1");
    assert_eq!(csv("1000000 3\n1000001 2\n").unwrap(), "heap=1000000|1000001 grundy=3|2");
    assert_eq!(csv("game,0.70,0.6\nperiod,2,7\n").unwrap(), "game=0.70|0.6 period=2|7");
    assert_eq!(csv("aa,bb,cc,dd\n1,2,3,4\n5,6,7,9\n").unwrap(), "aa=1|5 bb=2|6 cc=3|7 dd=4|9");
    for (text, cause) in [
        ("10000000000000000000 3\n10000000000000000001 2\n", "line 1: a line of a b-file"),
        ("0 1 2 3 4 5 6 7 8\n0 1 2 3 1 4 3 2\n", "line 2: it has 8 cells"),
        ("n 0 1 2 3\nG 0 1 2\n", "line 2: it has 3 cells"),
        ("G(0) = 0\nG(1) = 1\nG(2) = x\nG(3) = 3\n", "line 3"),
        ("0: 0 1\nsome words here\n2: 2 3\n", "line 2"),
        ("0: 0 1\n3: 2 3\n", "line 2: the line starts at 3"),
        ("%S A000001 0,1\n%S A000002 0,1\n", "line 2: this is a second entry"),
        ("[[0, 1, 2], [1, 2, 0]]", "several lists"),
    ] {
        assert_refused(csv(text), cause);
    }
}

#[test]
fn other_kinds_of_table_are_read() {
    for text in [
        "# n,y\n1,5\n2,7\n",
        "n,y\n-,\n1,5\n2,7\n",
        "Found so far\n n   y\n 1   5\n 2   7\n",
        "| n | y |\n|---|--:|\n| 1 | **5** |\n| 2 | `7` |",
        "# Title\n\nIn 2 rows, or more.\n\nn | y\n:-- | ---\n1 | 5\n2 | 7\n\nThat is all.\n",
    ] {
        assert_eq!(csv(text).unwrap(), "n=1|2 y=5|7", "{text}");
    }
    let written = read(&Folder::new().table("periods.md", &periods())).unwrap();
    assert_eq!(shown(&written), shown(&periods()));
    assert_eq!(csv("a | b\n--|--\nx \\| y | &lt;\n").unwrap(), "a=x | y b=<");
    assert_refused(csv("a | b\n--|--\n1 | 2\n\nc | d\n--|--\n3 | 4\n"), "line 5: a second table");
    assert_eq!(csv("code,n\n0.10,1\n.07,2\n").unwrap(), "code=0.10|.07 n=1|2");
    assert_eq!(csv("code,n\n4,1\n").unwrap(), "code=4 n=1");
}

#[test]
fn no_row_is_dropped_or_cut_in_silence() {
    assert_eq!(csv("id,n\n#1,5\n# a note, too\n#2,7\n").unwrap(), "id=#1|#2 n=5|7");
    assert_eq!(csv("#,n\n1,5\n2,7\n").unwrap(), "#=1|2 n=5|7");
    assert_eq!(csv("rule,n\nsum,5\nxor,7\nTotal,12\n").unwrap(), "rule=sum|xor n=5|7");
    for failed in ["#REF!", "#DIV/0!", "#NAME?", "####"] {
        assert_refused(csv(format!("heap,grundy\n0,0\n{failed},9\n2,2\n")), "line 3");
    }
    assert_refused(csv("0\n1\n#REF!\n2\n"), "line 3");
    assert_refused(csv("0 0\n#VALUE! 1\n2 2\n"), "line 2");
    assert_refused(csv("0,5\nheap,grundy\n1,1\n"), "line 1: this looks like a row");
    assert_refused(csv("game,note,year\nsub:2,5,7\n0.07,old,1935\n"), "line 2: cannot tell");
    assert_refused(csv("game,a,b\nsub:2,5,7\n"), "quotation marks");
    assert_eq!(csv("game,k,status\nsub:1,2,proved\n").unwrap(), "game=sub:1 k=2 status=proved");
    assert_eq!(
        csv("game,year\nsub:1,1901\n0.07,1935\n").unwrap(),
        "game=sub:1|0.07 year=1901|1935"
    );
}

#[test]
fn a_header_may_hold_numbers_but_a_row_is_never_taken_for_one() {
    let folder = Folder::new();
    for (text, columns) in [
        ("k,2\n1,2\n3,45\n", "k=1|3 2=2|45"),
        ("My matrix,,\nk,2,3\n1,2,4\nTotal,2,4\n", "k=1 2=2 3=4"),
        ("k;period;2024\n1;2;3\n", "k=1 period=2 2024=3"),
        ("game,0,1\nnim,0,1\n", "game=nim 0=0 1=1"),
        ("heap,+0,+1\n0,0,1\n2,2,\n", "heap=0|2 +0=0|2 +1=1|-"),
    ] {
        assert_eq!(shown(&read(&folder.file("a.csv", text)).unwrap()), columns);
    }
    for text in ["1,2,3\n2,4,5\n3,6,7\n", "kayles,12\nnim,1\n", "0 1 2 3 1\n4 3 2 1 4\n"] {
        assert_refused(read(&folder.file("a.csv", text)), "has no header");
    }
}
