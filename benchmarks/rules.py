"""Typed rules, each beside a plain program written for that game alone."""

import csv
import io

from harness import GRUNDY, agree, best, example, once, report, scratch

YARDSTICKS = example("plain_rules")

HALF = "n -> n - t for t in 1..n/2"
GDWN = (
    "(x, y) -> (x - t, y), (x, y - t), (x - t, y - t), (x - t, y - 2t), (x - 2t, y - t)"
    " for t in 1.."
)
CIRCULAR = (
    "(a, b, c, d) -> (a - i, b - j, c, d), (a, b - i, c - j, d), (a, b, c - i, d - j),"
    " (a - j, b, c, d - i) for i in 0.. for j in 0.. if i + j > 0"
)
PASS = "(n, p) -> (n - s, p) for s in a, b; (n, p) -> (n, 0) if p == 1 and n > 0"
SEQUENCES = [
    ("saliquant", "n -> n - t for t in 1.. if n % t != 0", 40_000),
    ("turtles", "n -> [a, b] for a in 0..n - 1 for b in 0..a", 2_000),
    ("mark", "n -> n - 1, n / 2 if n > 0", 200_000_000),
    ("half", HALF, 200_000),
]


def rows(*arguments: object) -> list[dict[str, str]]:
    """The table that a command writes, by a run that is not timed."""
    path = scratch("rule.csv")
    once(GRUNDY, *arguments, "-o", path)
    return list(csv.DictReader(io.StringIO(path.read_text())))


def sequences() -> None:
    for name, rule, last in SEQUENCES:
        command = ["values", rule, "--to", last, "--histogram"]
        plain = best(YARDSTICKS, name, last)
        total = sum(int(row["grundy"]) * int(row["count"]) for row in rows(*command))
        agree(name, total, int(plain.stdout))
        timed = command[:-1] if rule == HALF else command
        ours = best(GRUNDY, *timed, "-o", scratch("rule.parquet"))
        report(f"{name}, values {' '.join(map(str, timed[2:]))}", ours, plain, "plain mex loop")
    far = best(GRUNDY, "values", HALF, "--to", 10**7, "-o", scratch("rule.parquet"))
    report("half to 10,000,000, to Parquet", far)


def tables() -> None:
    command = ["grid", GDWN, "--size", 1024]
    plain = best(YARDSTICKS, "gdwn", 1024)
    agree("gdwn", sum(int(row["grundy"]) for row in rows(*command)), int(plain.stdout))
    ours = best(GRUNDY, *command, "-o", scratch("rule.parquet"))
    report("gdwn, grid --size 1024 to Parquet", ours, plain, "plain mex loop")
    for name, rule, last, method in [
        ("gdwn", GDWN, 100_000, "a flag for each line"),
        ("circular", CIRCULAR, 50, "a search for a P-option"),
    ]:
        command = ["table", rule, "--max", last]
        plain = best(YARDSTICKS, f"{name}-p", last)
        agree(name, len(rows(*command)), int(plain.stdout))
        ours = best(GRUNDY, *command, "-o", scratch("rule.parquet"))
        report(f"{name}, P-positions to {last:,} to Parquet", ours, plain, method)


def family() -> None:
    command = ["sweep", PASS, "--at", "(n, 1)", "--let", "a=1..200", "--let", "b=a+1..200"]
    command += ["--of", "grundy"]
    plain = best(example("plain_pass"), 200)
    theirs = list(csv.DictReader(io.StringIO(plain.stdout)))
    agree("pass", [{name: row[name] for name in theirs[0]} for row in rows(*command)], theirs)
    ours = best(GRUNDY, *command, "-o", scratch("rule.parquet"))
    report("{a, b} with a pass, a < b <= 200, to Parquet", ours, plain, "mex loop and Brent")


def small_rules() -> None:
    report("half to 100, from start to answer", best(GRUNDY, "values", HALF, "--to", 100))


def run() -> None:
    sequences()
    tables()
    family()
    small_rules()
