"""Each kind of job through the shell, Rust and Python, on inputs that nothing was tuned to.

The shell's time is that of a whole process. Rust and Python time the call alone, so a small job
shows what a call costs. A large table goes to Parquet, and a small one to the screen or to memory.
"""

import json
from typing import Any

from harness import GRUNDY, best, example, once, scratch
from python import ENVIRONMENT, install

Request = dict[str, Any]

PYTHON = ENVIRONMENT / "bin" / "python"
TIMER = """
import json, sys, time, grundy, polars
job, (words, keywords), times = getattr(grundy, sys.argv[1]), json.loads(sys.argv[2]), []
while sum(times) < 0.3:
    start = time.perf_counter()
    job(*words, **keywords)
    times.append(time.perf_counter() - start)
print(min(times))
"""
# The keys of a request that the shell and Python take by their place.
WORDS = ("game", "family", "file", "position")
TABLES = ("values", "table", "options", "sweep")

TWO_APART = "*h -> (h[j] - (j == i or j == i + 2) for j in places(h)) for i in places(h)"
UP_AND_DOWN = "n -> n - 3, n/2, n + 5 if n % 7 < 4; loopy"
TRADING = "(x, y) -> (x - t, y), (x + 1, y - 2), (x - 1, y + 1) for t in 1..3; loopy"
SLANTED = "(x, y) -> (x - t, y), (x, y - t), (x - 2*t, y - t) for t in 1.."
GATED = "n -> n - t for t in 1..k if (n + t) % m != 1"

# The tables that some jobs read, by the commands that write them.
INPUTS = {
    "few.parquet": ["sweep", "sub:2,a", "--let", "a=3..30"],
    "pairs.parquet": ["sweep", "sub:a,b", "--let", "a=1..600", "--let", "b=a+1..1200"],
    "triples.parquet": ["sweep", "sub:a,b,2*a+b", "--let", "a=1..40", "--let", "b=1..90"],
    "short.parquet": ["values", "0.362", "--to", "15"],
    "long.parquet": ["values", "0.f", "--to", "9999"],
}

# A name, a command, what its two requests share, and the rest of the small and the large one.
JOBS: list[tuple[str, str, Request, Request, Request]] = [
    (
        "a rule on lists",
        "table",
        {"game": TWO_APART},
        {"heaps": 3, "max": 2},
        {"heaps": 7, "max": 9},
    ),
    (
        "a partition",
        "solve",
        {"game": "crim"},
        {"position": "4 2 1"},
        {"position": "16 15 13 12 11 9 9 7 6 4 4 2 1"},
    ),
    ("loopy heaps", "values", {"game": UP_AND_DOWN}, {"to": 9, "bound": 50}, {"to": 500_000}),
    ("loopy pairs", "table", {"game": TRADING}, {"max": 3, "bound": 8}, {"max": 300}),
    ("a theorem", "prove", {}, {"game": "sub:2,5"}, {"game": "wythoff:5"}),
    (
        "a formula",
        "fit",
        {"of": "period", "form": "cases"},
        {"file": "few.parquet"},
        {"file": "pairs.parquet"},
    ),
    ("a sequence", "identify", {}, {"file": "short.parquet"}, {"file": "long.parquet"}),
    (
        "a graph",
        "solve",
        {"game": "arc-kayles"},
        {"position": "cycle(7)"},
        {"position": "kings(3, 11)"},
    ),
    ("a heap", "options", {"game": "0.4137"}, {"position": "9"}, {"position": "300000"}),
    ("a board", "options", {"game": "cram"}, {"position": "2x4"}, {"position": "4x7"}),
    ("a line", "values", {"game": "maharaja", "at": "3*n, 2*n + 1"}, {"to": 3}, {"to": 1200}),
    ("a row", "period", {"game": SLANTED, "at": "4, n"}, {"limit": 50}, {"limit": 200_000}),
    (
        "typed rules",
        "sweep",
        {"family": GATED},
        {"let": ["k=1..2", "m=2..3"]},
        {"let": ["k=1..40", "m=2..45"]},
    ),
    (
        "subtraction sets",
        "sweep",
        {"family": "sub:a,b,3*a+b,2*b"},
        {"let": ["a=1..2", "b=3..4"]},
        {"let": ["a=1..200", "b=1..400"]},
    ),
    ("periods", "verify", {}, {"file": "few.parquet"}, {"file": "triples.parquet"}),
]


def seconds(command: str, request: Request, out: list[str]) -> list[float]:
    """Those of the shell, Rust and Python. `out` has the table's file, if it goes to one."""
    if "file" in request:
        request = request | {"file": str(scratch(request["file"]))}
    words = [request[key] for key in WORDS if key in request]
    keywords = {key: request[key] for key in request if key not in WORDS}
    keywords |= {"out": out[0]} if out else {}
    flags = [
        f"--{key}={item}"
        for key, value in keywords.items()
        for item in (value if isinstance(value, list) else [value])
    ]
    return [
        best(GRUNDY, command, *words, *flags).seconds,
        float(once(example("time_job"), command, json.dumps(request), *out).stdout),
        float(once(PYTHON, "-c", TIMER, command, json.dumps([words, keywords])).stdout),
    ]


def measure() -> None:
    for name, command in INPUTS.items():
        once(GRUNDY, *command, "-o", scratch(name))
    heads = "".join(f"{head:>9}" for head in ("shell", "Rust", "Python"))
    print(f"{'':<28}{'small, in ms':>27}{'large, in s':>27}\n{'':<28}{heads}{heads}")
    for name, job, shared, small, large in JOBS:
        out = [str(scratch("table.parquet"))] if job in TABLES else []
        times = [1000 * time for time in seconds(job, shared | small, [])]
        times += seconds(job, shared | large, out)
        print(f"{job + ', ' + name:<28}" + "".join(f"{time:9.2f}" for time in times), flush=True)


def run() -> None:
    install()
    measure()
