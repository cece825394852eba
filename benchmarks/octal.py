"""Take-and-break games, against ogsolve 0.0.7.

Install the peer with `RUSTFLAGS="-C target-cpu=native" cargo install ogsolve`. Without it the jobs
are timed alone.
"""

import json
import re
import shutil
import statistics
from pathlib import Path

from harness import GRUNDY, Run, agree, best, once, report, scratch

# A game, its heaps, and the method of ogsolve that is fastest on it.
Game = tuple[str, int, str]
TARGETS: list[Game] = [
    ("0.6", 10**6, "rcs"),
    ("0.167", 10**7, "rcs"),
    ("0.014", 5 * 10**5, "rcs"),
    ("0.106", 2 * 10**7, "rc2s"),
    ("0.007", 10**5, "naive"),
    ("0.354", 20_200_000, "rcs"),
]
# Games outside the targets, which should gain alike.
OTHERS: list[Game] = [
    ("0.142", 3 * 10**5, "rc2s"),
    ("0.104", 5 * 10**6, "rc2s"),
    ("0.054", 3 * 10**6, "rcs"),
    ("0.364", 3 * 10**5, "rcs"),
    ("0.004", 5 * 10**4, "naive"),
]


def find_peer() -> str | None:
    return shutil.which("ogsolve") or shutil.which(Path.home() / ".cargo/bin/ogsolve")


def check(game: str, heaps: int, ours: Run, theirs: Run) -> None:
    """Compares the periods if one is proved, else how many heaps have each value."""
    answer = json.loads(ours.stdout)
    if answer["status"] == "proved":
        found = re.findall(r"period of length (\d+) and pre-period (\d+)", theirs.stdout)
        agree(game, [(str(answer["period"]), str(answer["preperiod"]))], found)
        return
    rows = once(GRUNDY, "values", game, "--to", heaps - 1, "--histogram", "--json").stdout
    counts = {row["grundy"]: row["count"] for row in json.loads(rows) if row["count"]}
    # With the heap's parity in the mask, ogsolve gives the even and the odd heaps apart.
    pairs = re.findall(r"(?<!\S)(\d+):([\d+]+)(?!\S)", theirs.stdout)
    totals = {int(value): sum(map(int, parts.split("+"))) for value, parts in pairs}
    agree(game, counts, {value: count for value, count in totals.items() if count})


def compare(games: list[Game]) -> None:
    peer = find_peer()
    ratios: dict[int, list[float]] = {2: [], 1: []}
    for game, heaps, method in games:
        theirs = best(peer, game, "-m", method, "-n", heaps - 1, "--stats") if peer else None
        for threads, found in ratios.items():
            ours = best(GRUNDY, "period", game, "--limit", heaps, "--json", "--threads", threads)
            job = f"{game} to {heaps:,} heaps, two threads" if threads == 2 else "  one thread"
            report(job, ours, theirs, f"ogsolve -m {method}" if theirs else "")
            if theirs:
                found.append(theirs.seconds / ours.seconds)
        if theirs:
            check(game, heaps, ours, theirs)
    if peer:
        two, one = (statistics.geometric_mean(found) for found in ratios.values())
        print(f"geometric mean: {two:.1f}x on two threads, {one:.1f}x on one", flush=True)


def alone() -> None:
    report("0.f6 to 10,000 heaps", best(GRUNDY, "period", "0.f6", "--limit", 10**4, "--json"))
    codes = best(GRUNDY, "sweep", "0.???", "--limit", 2**16, "--json")
    proved = sum(row["status"] == "proved" for row in json.loads(codes.stdout))
    report("all of 0.??? to 65,536 heaps", codes, note=f"{proved} of 512 proved")
    for game, heaps in [("sub:squares", 10**5), ("sub:squares", 10**7), ("sub:primes", 10**7)]:
        values = best(GRUNDY, "period", game, "--limit", heaps, "--json")
        report(f"{game} to {heaps:,} heaps", values)
    table = scratch("squares.parquet")
    sieve = once(GRUNDY, "values", "sub:squares", "--to", 10**9, "--p-positions", "-o", table)
    report("the P-positions of sub:squares to 1,000,000,000", sieve)


def long_runs() -> None:
    officers = [GRUNDY, "period", "0.6", "--limit", 10**7, "--json", "--threads"]
    one, two = best(*officers, 1), best(*officers, 2)
    rate = f"{10 / two.seconds:.1f} million heaps a second; against one thread"
    report("0.6 to 10,000,000 heaps", two, one, rate)

    three_way = [GRUNDY, "period", "0.f6", "--limit", 2 * 10**4, "--json", "--threads"]
    report("0.f6 to 20,000 heaps", best(*three_way, 2), best(*three_way, 1), "one thread")

    for heaps in (4 * 10**5, 5 * 10**5, 10**6, 2 * 10**6):
        dense = best(GRUNDY, "period", "0.007", "--limit", heaps, "--json")
        report(
            f"0.007 to {heaps:,} heaps", dense, note=f"{dense.seconds / heaps**2 * 1e12:.1f} ps n²"
        )

    long = once(GRUNDY, "period", "0.106", "--limit", 10**9, "--json")
    report("0.106 to 1,000,000,000 heaps", long)


def run() -> None:
    if not find_peer():
        print("ogsolve is not installed, so there are no ratios")
    compare(TARGETS)
    compare(OTHERS)
    alone()
    long_runs()
