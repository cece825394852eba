"""A call from Python against the same command. The call should cost at most 10% more.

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
    start = time.perf_counter()
    grundy.{call}
    times.append(time.perf_counter() - start)
print(min(times))
"""


def call(text: str) -> Run:
    ran = once(ENVIRONMENT / "bin" / "python", "-c", TIMER.format(call=text, calls=CALLS))
    return dataclasses.replace(ran, seconds=float(ran.stdout))


def install() -> None:
    subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
    pip = [str(ENVIRONMENT / "bin" / "pip"), "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", ROOT], check=True)


def measure() -> None:
    family, table = "sub:subsets(1..21)", str(scratch("python.parquet"))
    records = best(GRUNDY, "sweep", family, "--top", 1, "--per", "largest")
    report("sweep of records", call(f"sweep({family!r}, top=1, per='largest')"), records)
    written = best(GRUNDY, "sweep", family, "-o", table)
    report("sweep to Parquet", call(f"sweep({family!r}, out={table!r})"), written)
    report("sweep to a DataFrame", call(f"sweep({family!r})"), written, "against -o")
    period = best(GRUNDY, "period", "0.6", "--limit", 50_000)
    report("period of Officers", call("period('0.6', limit=50_000)"), period)


def run() -> None:
    install()
    measure()
