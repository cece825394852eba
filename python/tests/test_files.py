"""Stored tables against polars, pandas, pyarrow, DuckDB and fastparquet; and figures."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import duckdb
import fastparquet
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import grundy

ATLAS = Path(__file__).parents[2] / "data" / "atlas"


def assert_all_read(path, table):
    """Every common reader finds the rows of `table` in the file."""
    assert pl.read_parquet(path).equals(table)
    assert pl.from_arrow(pq.read_table(path, page_checksum_verification=True)).equals(table)
    assert duckdb.read_parquet(str(path)).pl().equals(table)
    with open(path, "rb") as file:
        frame = fastparquet.ParquetFile(file).to_pandas()
    for name in table.columns:
        cells = [None if pd.isna(cell) else cell for cell in frame[name].tolist()]
        assert cells == table[name].to_list(), name


@pytest.mark.parametrize("rows", [1, 2, 3, 257, 700])
def test_other_readers_agree_on_integers_of_every_width(rows):
    chance, columns = random.Random(rows), {}
    for bits in range(1, 64):
        cells = [chance.getrandbits(bits) for _ in range(rows)]
        columns[f"any{bits}"] = cells
        columns[f"far{bits}"] = [cell - 2**63 for cell in cells]
        columns[f"steps{bits}"] = [(row << bits) // rows for row in range(rows)]
        columns[f"gaps{bits}"] = [None if row % 3 == 1 else cell for row, cell in enumerate(cells)]
    table = pl.DataFrame(columns)
    assert_all_read(grundy.write(table, "a.parquet").path, table)


@pytest.mark.parametrize("path", sorted(ATLAS.glob("*.parquet")), ids=lambda path: path.name)
def test_other_readers_agree_on_the_atlas(path):
    assert_all_read(path, grundy.read(path))


def test_other_readers_open_every_encoding():
    chance, rows = random.Random(1), 140_000
    table = pl.DataFrame(
        {
            "game": [f"sub:{row},é" if row % 99 else None for row in range(rows)],
            "status": chance.choices(["proved", "open", None], k=rows),
            "heap": range(rows),
            "one": [7] * rows,
            "many": chance.choices(range(-500, 500), k=rows),
            "any": [chance.choice([None, -(2**63), 2**63 - 1, row]) for row in range(rows)],
            "none": pl.Series([None] * rows, dtype=pl.Int64),
            "ratio": [row / 3 if row % 5 else None for row in range(rows)],
        }
    )
    for part in (table, table.head(1), table.head(0).drop("ratio")):
        path = grundy.write(part, "a.parquet").path
        assert_all_read(path, part)
        assert grundy.read(path).equals(part)


def test_out_streams_the_same_rows_with_their_request():
    table = grundy.sweep("sub:subsets(1..18)")
    stored = grundy.sweep("sub:subsets(1..18)", out="a.parquet")
    assert (stored.rows, stored.summary["open"]) == (2**18 - 1, 0)
    assert pl.read_parquet(stored.path).equals(table)
    # Statistics let polars skip row groups, so false ones would lose rows.
    for wanted in (pl.col("largest") == 18, pl.col("game") == "sub:9", pl.col("period") > 300):
        assert pl.scan_parquet(stored.path).filter(wanted).collect().equals(table.filter(wanted))
    about = json.loads(pq.read_metadata(stored.path).metadata[b"grundy"])
    assert about == grundy.metadata(stored) == grundy.metadata(table)
    assert (about["format_version"], about["request"]["family"]) == (1, "sub:subsets(1..18)")
    assert grundy.metadata(table.head()) is None


SAVERS = {
    "polars.parquet": lambda table, path: table.write_parquet(path, compression="brotli"),
    "guessed.parquet": lambda table, path: pl.read_csv(table.write_csv().encode()).write_parquet(
        path
    ),
    "pandas.parquet": lambda table, path: table.to_pandas().to_parquet(path, compression="lz4"),
    "pyarrow.parquet": lambda table, path: pq.write_table(table.to_arrow(), path, row_group_size=7),
    "polars.csv": lambda table, path: table.write_csv(path, separator="\t"),
    "pandas.csv": lambda table, path: table.to_pandas().to_csv(path, sep=";", decimal=","),
    "polars.json": lambda table, path: table.write_json(path),
    "pandas.json": lambda table, path: table.to_pandas().to_json(path, orient="records"),
}


@pytest.mark.parametrize("name", SAVERS)
def test_a_table_saved_again_is_the_same_table(name):
    table = grundy.sweep("0.??", limit=400)
    assert table["period"].has_nulls()
    SAVERS[name](table, name)
    assert grundy.read(name).equals(table)


def test_verify_finds_a_wrong_number():
    table = grundy.sweep("sub:subsets(1..4)")
    wrong = table.with_columns(pl.col("period") + (pl.col("game") == "sub:1,3,4"))
    assert (grundy.verify(table).mismatches, grundy.verify(wrong).mismatches) == (0, 1)


def test_write_takes_any_frame_and_drops_no_column():
    grundy.write(pd.DataFrame({"n": [1, 2], "a": [5, 8]}), "b.txt")
    assert Path("b.txt").read_text() == "1 5\n2 8\n"
    with pytest.raises(ValueError, match="the column 'moves' holds List"):
        grundy.write(pl.DataFrame({"n": [1], "moves": [[1, 2]]}), "a.csv")
    assert os.listdir() == ["b.txt"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_any_text_compiles_in_latex():
    texts = [chr(code) for code in range(1, 0x180)] + ["[1]", "--", "中", "sub:" + "123," * 9000]
    grundy.write(pl.DataFrame({"a_b & c": texts, "n": range(-5, len(texts) - 5)}), "long.tex")
    grundy.write(grundy.sweep("sub:subsets(1..2)").select("game", "max_grundy"), "short.tex")
    Path("a.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}"
        r"\begin{document}\input{short}\input{long}\end{document}"
    )
    ran = subprocess.run(["pdflatex", "-interaction=nonstopmode", "a.tex"], capture_output=True)
    assert ran.returncode == 0, ran.stdout[-2000:]


def test_a_figure_is_the_commands(command):
    command("plot sequence kayles --to 120 --theme gray --figsize 3x2in -o command.svg")
    figure = grundy.plot("sequence", "kayles", to=120, theme="gray", figsize=(3, 2), out="a.svg")
    assert figure.svg() == Path("a.svg").read_text() == Path("command.svg").read_text()
    assert figure.size == (216, 144)
    figure.save("a.pdf")
    assert Path("a.pdf").read_bytes() == figure.pdf()


def test_a_data_frame_is_drawn_with_what_is_known_of_it():
    table = grundy.values("kayles", to=300, plot="a.svg")
    assert "period 12 (proved)" in grundy.plot("sequence", table).svg()
    assert "period 12 (proved)" in Path("a.svg").read_text()
    assert "proved" not in grundy.plot("sequence", table.with_columns(grundy=1)).svg()
    table[5, "grundy"] = 3
    assert "proved" not in grundy.plot("sequence", table).svg()


def test_results_show_themselves_in_jupyter():
    from IPython.core.formatters import DisplayFormatter

    shown = DisplayFormatter().format
    assert shown(grundy.plot("position", "nim", [3, 5]))[0]["image/png"][:4] in (b"\x89PNG", "iVBO")
    assert "proved" in shown(grundy.period("kayles"))[0]["text/html"]
    own = grundy.solve(grundy.Rules(lambda _: [], name="<b>"), (1,))
    assert "&lt;b&gt;" in shown(own)[0]["text/html"]


def test_any_written_table_carries_its_format_version():
    changed = grundy.values("kayles", to=30).filter(pl.col("heap") > 3)
    stored = grundy.write(changed, "changed.parquet")
    assert grundy.metadata(stored)["format_version"] == 1
    assert grundy.verify(stored, game="kayles").checked == 27
    assert grundy.plot("sequence", stored).png().startswith(b"\x89PNG")


def test_antidiagonals_and_p_positions_are_read_back(tmp_path):
    terms = grundy.grid("wythoff", size=4, order="antidiagonals", out=tmp_path / "b.txt")
    assert grundy.verify(terms, game="wythoff", order="antidiagonals").checked == 10
    found = grundy.period(of_values=range(0, 100, 5), p_positions=True)
    assert (found.of, found.period) == ("outcome", 5)


def test_verify_says_what_it_assumed_and_what_it_left(tmp_path):
    losing = tmp_path / "losing.txt"
    losing.write_text("0\n2\n5\n7\n10\n")
    found = grundy.verify(losing, game="sub:squares")
    assert (found.assumed, found.mismatches) == ("p_positions", 0) and "values=" in str(found)
    assert grundy.verify(losing, game="sub:squares", values=True).mismatches
    results = pl.DataFrame({"code": ["0.77", "0.6"], "Period": [12, None]})
    assert grundy.verify(results, strict=False).without_limit == 1
    with pytest.raises(ValueError, match="limit="):
        grundy.verify(results)
    assert grundy.verify(results, limit=100, strict=True).checked == 2
    assert grundy.verify(grundy.values("nim", 99), budget=10**6).skipped == 0


def test_convert_chooses_rows_columns_and_a_layout():
    pairs = grundy.sweep("sub:a,b", let={"a": "1..2", "b": "a+1..4"})
    kept = grundy.convert(
        pairs, "a.csv", where="a == 2", with_={"s": "a + b"}, columns=["s", "period"]
    )
    assert Path(kept.path).read_text() == "s,period\n5,5\n6,6\n"
    matrix = grundy.convert(pairs, "a.md", pivot=("a", "b", "period"))
    assert Path(matrix.path).read_text().splitlines()[2:] == [
        "| 1 | 3 | 2 | 5 |",
        "| 2 |  | 5 | 6 |",
    ]
    with pytest.raises(ValueError, match="perod"):
        grundy.convert(pairs, "b.csv", columns=["perod"])
    assert not Path("b.csv").exists()


def test_no_output_replaces_an_input():
    grundy.values("kayles", to=200, out="k.csv")
    before = Path("k.csv").read_bytes()
    for call in (
        lambda out: grundy.period(of_values="k.csv", out=out),
        lambda out: grundy.convert(Path("k.csv"), out, where="heap < 5"),
        lambda out: grundy.plot("wrap", "k.csv", out=out),
    ):
        with pytest.raises(ValueError, match="is both the table"):
            call("./k.csv")
    assert Path("k.csv").read_bytes() == before
    assert grundy.write(grundy.read("k.csv").head(3), "k.csv").rows == 3


def test_a_conjecture_keeps_its_label():
    rows = grundy.sweep(lambda k: lambda n: range(max(n - k, 0), n), let={"k": "1..6"}, limit=99)
    assert grundy.read(grundy.write(rows, "a.csv", columns="k,period")).row(0) == (
        1,
        2,
        "conjectured",
    )
    with pytest.raises(ValueError, match="can mark what is not proved"):
        grundy.write(rows, "b.csv", pivot="k,saltus,period")
    assert grundy.fit(rows, "period", "k").conjectured == 6


def test_a_bound_with_two_readings_is_refused():
    with pytest.raises(ValueError, match=r'max=100200300 for one bound, or max="\(100,200,300\)"'):
        grundy.table("nim", 3, "100,200,300", count=True)
    assert grundy.table("nim", 1, "1,500", all=True, count=True) == 1501
