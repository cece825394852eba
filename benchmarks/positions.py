"""Positions: Wythoff's grid, tables, counts, huge positions, misère search and Chomp."""

import json
import math
import random
from dataclasses import replace

from harness import GRUNDY, Run, agree, best, example, once, report, scratch

YARDSTICKS = example("position_yardsticks")


def per_position(run: Run, positions: int) -> str:
    rate, size = positions / run.seconds / 1e6, run.megabytes * 1e6 / positions
    return f"{positions:,} positions, {rate:.3g} M/s, {size:.3g} bytes each"


def grids() -> None:
    ours, plain = best(YARDSTICKS, "wythoff", 2048), best(YARDSTICKS, "wythoff-plain", 2048)
    agree("Wythoff's values", ours.stdout, plain.stdout)
    report("Wythoff's values, size 2048", ours, plain, "plain mex loop")
    large = once(GRUNDY, "grid", "wythoff", "--size", 8192, "-o", scratch("grid.parquet"))
    report("grid wythoff --size 8192 to Parquet", large)


def tables() -> None:
    path = scratch("nim.parquet")
    ours = best(GRUNDY, "table", "nim", "--heaps", 3, "--max", 4095, "-o", path, "--json")
    writes = [once(example("write_nim_rows"), 4095, path) for _ in range(3)]
    seconds = min(float(run.stdout.split()[0]) for run in writes)
    agree("Nim's rows", json.loads(ours.stdout)["rows"], int(writes[0].stdout.split()[1]))
    writing = replace(writes[0], seconds=seconds)
    report("table nim --heaps 3 --max 4095 to Parquet", ours, writing, "writing alone")
    count = "table sub:squares --heaps 3 --max 100000 --count"
    report(count, best(GRUNDY, *count.split()))


def checks() -> None:
    table = [GRUNDY, "table", "nim", "--heaps", 3, "--max", 255]
    check = best(*table, "--check", "is_p == (xor(h1, h2, h3) == 0)")
    listed = best(*table, "--all", "-o", scratch("all.parquet"))
    report("table nim --heaps 3 --max 255 --check", check, listed, "--all to Parquet")
    # Two of Welter's coins cannot share a square, so this count must list the positions.
    table = [GRUNDY, "table", "welter", "--max", "(127,127,127)"]
    check = best(*table, "--check", "is_p == (xor(h1 + 1, h2 + 1, h3 + 1) == 0)")
    counted = best(*table, "--all", "--count")
    report("table welter --max (127,127,127) --check", check, counted, "--all --count")
    row = [GRUNDY, "values", "wythoff", "--at", "(5,n)", "-o", scratch("row.parquet"), "--to"]
    report("values wythoff --at (5,n) --to 1e7", best(*row, "1e7"), best(*row, "1e6"), "--to 1e6")


def families() -> None:
    for job in ["grid", "count"]:
        whole, two = (best(example("family_of_grids"), job, "family", n) for n in (1, 2))
        members = best(example("family_of_grids"), job, "members", 1)
        agree(f"A family's {job}s", whole.stdout, members.stdout)
        report(f"a family of {job}s, one thread", whole, members, "members one by one")
        report(f"a family of {job}s, two threads", two, whole, "one thread")


def huge_positions() -> None:
    for position in ["kayles 10^18", "sub:2,5,7 10^18", "wythoff 10^18 10^18+7"]:
        report(f"solve {position}", best(GRUNDY, "solve", *position.split()))
    # A word of the command line has a limit on its length, and so has the whole line.
    heaps = random.Random(1).sample(range(10**9), 10**5)
    words = [",".join(map(str, heaps[at : at + 1000])) for at in range(0, len(heaps), 1000)]
    for game in ["nim", "kayles", "welter"]:
        report(
            f"solve {game} with 10^5 heaps --explain",
            best(GRUNDY, "solve", game, *words, "--explain"),
        )


def searches() -> None:
    misere = best(YARDSTICKS, "misere", "kayles", 60)
    note = per_position(misere, int(misere.stdout))
    report("misère value of a Kayles heap of 60, by search", misere, note=note)
    for rows, columns in [(13, 14), (15, 16)]:
        chomp = best(GRUNDY, "solve", "chomp", *[columns] * rows)
        note = per_position(chomp, math.comb(rows + columns, rows) - 1)
        report(f"solve chomp, {rows} x {columns}", chomp, note=note)
    count = best(GRUNDY, "table", "chomp", "--heaps", 4, "--max", 1000, "--count")
    report("count Chomp's P-positions of four rows to 1,000", count, note=count.stdout.strip())


def run() -> None:
    grids()
    tables()
    checks()
    families()
    huge_positions()
    searches()
