"""Sweeps of subtraction sets, against the plain loop in crates/heaps/examples/plain_sweep.rs."""

import csv
import json
from dataclasses import replace

from harness import GRUNDY, ROOT, Run, agree, best, example, once, report, scratch

SUBSETS = ["sweep", "sub:subsets(1..24)"]
RECORDS = ["--of", "grundy", "--top", 1, "--by", "period", "--per", "largest", "--json"]
OUTCOMES = ["sweep", "sub:subsets(1..28)", "--of", "outcome"]
# From github.com/karthiksrikumar/Exponential-Periods-in-Finite-Subtraction-Games (unrefereed).
LONG_SET = (
    "sub:9,11,13,16,51,72,75,77,84,89,104,110,112,124,135,148,156,171,176,186,209,211,249,"
    "5048,5076,5184"
)
LONG_PERIOD = 5_452_595_200


def longest_periods(plain: Run) -> list[int]:
    return [int(row["longest_period"]) for row in csv.DictReader(plain.stdout.splitlines())]


def periods(run: Run) -> list[int]:
    return [row["period"] for row in json.loads(run.stdout)]


def triples(most: int) -> list[object]:
    lets = [f"a=1..{most}", f"b=a+1..{most}", f"c=b+1..{most}"]
    return ["sweep", "sub:a,b,c", *(word for let in lets for word in ("--let", let))]


def outcomes(plain: Run) -> None:
    records = best(GRUNDY, *OUTCOMES, "--top", 1, "--per", "largest", "--json")
    known = (ROOT / "data" / "atlas" / "longest-outcome-periods.txt").read_text().split()[1::2]
    found = [str(row["outcome_period"]) for row in json.loads(records.stdout)]
    agree("outcomes of 1..28", found, known[:28])
    report("outcomes of 1..28, the record for each largest move", records, plain, "values to 24")
    check = best(GRUNDY, *OUTCOMES, "--check", "outcome_period < 4000")
    report("  a bound on the period, with --check", check)

    table = scratch("outcomes.parquet")
    written = best(GRUNDY, *SUBSETS, "--of", "outcome", "-o", table)
    again = once(example("write_again"), table, scratch("again.parquet"))
    seconds, rows = again.stdout.split()
    agree("the outcome rows", int(rows), 2**24 - 1)
    writing = replace(again, seconds=float(seconds))
    report("outcomes of 1..24, all rows to Parquet", written, writing, "writing alone")


def run() -> None:
    plain = once(example("plain_sweep"), "subsets", 24)
    records = best(GRUNDY, *SUBSETS, *RECORDS)
    agree("subsets of 1..24", periods(records), longest_periods(plain))
    report("subsets of 1..24, the record for each largest move", records, plain)

    alone = best(GRUNDY, *SUBSETS, *RECORDS, "--threads", 1)
    pair = best(GRUNDY, *SUBSETS, *RECORDS, "--threads", 2)
    report("  on one thread", alone, plain)
    report("  on two threads, against one", pair, alone)

    table = scratch("subsets.parquet")
    written = best(GRUNDY, *SUBSETS, "--of", "grundy", "-o", table)
    report("  all rows to Parquet", written, plain, f"{table.stat().st_size / 1e6:.0f} MB file")
    report("  all rows to Parquet, with outcomes", best(GRUNDY, *SUBSETS, "-o", table), plain)
    outcomes(plain)

    plain = once(example("plain_sweep"), "triples", 200)
    top = best(GRUNDY, *triples(200), "--top", 10, "--by", "period", "--json")
    agree("triples to 200", periods(top)[0], max(longest_periods(plain)))
    report("a < b < c <= 200, the top ten, with outcomes", top, plain)
    report("a < b < c <= 400, the top three", best(GRUNDY, *triples(400), "--top", 3))

    long = once(GRUNDY, "period", LONG_SET, "--of", "outcome", "--limit", "1e11", "--json")
    agree("the 26-move set", json.loads(long.stdout)["period"], LONG_PERIOD)
    report(f"the outcome period {LONG_PERIOD:,} of a 26-move set", long)
