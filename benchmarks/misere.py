"""Misère quotients, against stored times of A. Siegel's MisereSolver.

The peer is not run. Its times were taken on a machine where the plain sweep of the subsets of 1..24
takes 23 s, and are scaled by the time of that sweep here.
"""

import csv
import json
import statistics

from harness import GRUNDY, ROOT, Run, agree, best, example, once, report

PLAIN_SWEEP_SECONDS = 23.0
# A game, its last heap, and MisereSolver's seconds.
STORED = [("0.07", 33, 19.0), ("0.26", 43, 6.8), ("0.54", 66, 4.1), ("0.35", 12, 2.3)]
# Large quotients of other codes, and long proofs. They have no stored time.
OTHERS: list[tuple[str, int | None]] = [
    *[("0.04", 44), ("0.16", 18), ("0.35", 35), ("0.45", 26), ("0.54", 120), ("0.57", 100)],
    *[("0.77", None), ("0.644", None)],
]


def published_orders() -> dict[tuple[str, str], int]:
    with (ROOT / "data" / "published" / "quotients.csv").open() as file:
        return {(row["game"], row["last_heap"]): int(row["order"]) for row in csv.DictReader(file)}


def quotient(game: str, to: int | None) -> tuple[str, Run, int]:
    """The job in words, its best run, and the order."""
    run = best(GRUNDY, "quotient", game, *(["--to", to] if to else []), "--json")
    answer = json.loads(run.stdout)
    agree(game, answer["stopped"], None)
    reach = f"heap {to}" if to else "its proof"
    return f"{game} to {reach}, order {answer['order']:,}", run, answer["order"]


def run() -> None:
    scale = once(example("plain_sweep"), "subsets", 24).seconds / PLAIN_SWEEP_SECONDS
    orders, ratios = published_orders(), []
    for game, heap, seconds in STORED:
        job, ours, order = quotient(game, heap)
        agree(job, order, orders[game, str(heap)])
        report(job, ours, Run(scale * seconds, 0, ""), "MisereSolver, stored and scaled")
        ratios.append(scale * seconds / ours.seconds)
    print(f"geometric mean: {statistics.geometric_mean(ratios):.0f}x", flush=True)
    for game, to in OTHERS:
        report(*quotient(game, to)[:2])

    infinite = once(GRUNDY, "quotient", "0.07", "--to", 34, "--json")
    agree("0.07 to heap 34", json.loads(infinite.stdout)["heaps"], 33)
    report("0.07 to heap 34, until the default budget ends", infinite)
    family = once(GRUNDY, "sweep", "0.??", "--of", "quotient", "--json")
    proved = sum(row["status"] == "proved" for row in json.loads(family.stdout))
    report("all of 0.?? at the default budget", family, note=f"{proved} of 64 proved")
    for position in ("kayles 10^18", "sub:1..4 10^18 131 76 6"):
        report(f"solve {position} --misere", best(GRUNDY, "solve", position, "--misere"))
