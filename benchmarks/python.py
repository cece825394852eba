"""A call from Python against the same command. The call should cost at most 10% more.
Own rules should be no slower than the same function under `functools.cache` with a plain mex.

The package is built into a virtual environment under the target folder. A call is timed inside
its interpreter, as in a notebook that has imported grundy and polars already.
"""

import dataclasses
import subprocess
import sys

from harness import GRUNDY, RELEASE, ROOT, Run, best, once, report, scratch

ENVIRONMENT = RELEASE.parent / "python-bench"
CALLS = 3

TIMER = """
import time, grundy, polars
times = []
for _ in range({calls}):
    exec({setup!r})
    start = time.perf_counter()
    {call}
    times.append(time.perf_counter() - start)
print(min(times))
"""

# Each call defines the rules anew, so that the plain side starts with an empty cache.
PLAIN_MEX = """
import functools

def rules(at):
    return {options}

@functools.cache
def value(at):
    seen = {values}
    least = 0
    while least in seen:
        least += 1
    return least
"""
WHOLE = "{value(option) for option in rules(at)}"
SPLIT = "{value(a) ^ value(b) for a, b in rules(at)}"
# A name, a position's options, their values, the call, and the same work by `value`.
OWN_RULES = [
    (
        "heaps with few options",
        "[at - k for k in (1, 3, 4) if k <= at]",
        WHOLE,
        "grundy.values(rules, 500_000)",
        "[value(n) for n in range(500_001)]",
    ),
    (
        "heaps with many options",
        "range(at // 2, at)",
        WHOLE,
        "grundy.values(rules, 5000)",
        "[value(n) for n in range(5001)]",
    ),
    (
        "tuples",
        "[(x, at[1]) for x in range(at[0])] + [(at[0], y) for y in range(at[1])]",
        WHOLE,
        "grundy.grid(rules, 150)",
        "[value((x, y)) for x in range(150) for y in range(150)]",
    ),
    (
        "splits",
        "[(a, at - k - a) for k in (1, 2) for a in range((at - k) // 2 + 1)]",
        SPLIT,
        "grundy.values(rules, 2500)",
        "[value(n) for n in range(2501)]",
    ),
]


def call(text: str, setup: str = "") -> Run:
    script = TIMER.format(call=text, calls=CALLS, setup=setup)
    ran = once(ENVIRONMENT / "bin" / "python", "-c", script)
    return dataclasses.replace(ran, seconds=float(ran.stdout))


def install() -> None:
    subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
    pip = [str(ENVIRONMENT / "bin" / "pip"), "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", ROOT], check=True)


def measure() -> None:
    family, table = "sub:subsets(1..21)", str(scratch("python.parquet"))
    records = best(GRUNDY, "sweep", family, "--top", 1, "--per", "largest")
    report("sweep of records", call(f"grundy.sweep({family!r}, top=1, per='largest')"), records)
    written = best(GRUNDY, "sweep", family, "-o", table)
    report("sweep to Parquet", call(f"grundy.sweep({family!r}, out={table!r})"), written)
    report("sweep to a DataFrame", call(f"grundy.sweep({family!r})"), written, "against -o")
    period = best(GRUNDY, "period", "0.6", "--limit", 50_000)
    report("period of Officers", call("grundy.period('0.6', limit=50_000)"), period)
    for name, options, values, ours, plain in OWN_RULES:
        setup = PLAIN_MEX.format(options=options, values=values)
        against = call(plain, setup)
        report(f"own rules, {name}", call(ours, setup), against, "against functools.cache")


def run() -> None:
    install()
    measure()
