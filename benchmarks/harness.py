"""What every benchmark module uses: building, timing whole commands, and printing a row."""

import functools
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "release"
GRUNDY = RELEASE / "grundy"

# A command is run again, and its best time kept, until it has had this many seconds or runs.
REPEAT_SECONDS = 2.0
REPEAT_RUNS = 5


@dataclass(frozen=True)
class Run:
    """One run of a command."""

    seconds: float
    megabytes: float
    stdout: str

    def json(self) -> object:
        return json.loads(self.stdout)


def build() -> None:
    """Builds the command and the yardsticks, before anything is timed."""
    command = ["cargo", "build", "--release", "--locked", "--workspace", "--bins", "--examples"]
    subprocess.run([*command, "--exclude", "grundy-python"], cwd=ROOT, check=True)


def example(name: str) -> Path:
    """The program that cargo built from `examples/<name>.rs` of any crate."""
    return RELEASE / "examples" / name


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="grundy-bench-")


def scratch(name: str) -> Path:
    """A path in a folder that is removed when the benchmark ends."""
    return Path(_scratch().name) / name


@functools.cache
def _launcher() -> ProcessPoolExecutor:
    """A small process that starts the commands, since a child inherits its parent's peak memory."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def _measure(words: list[str], out: Path) -> tuple[float, float]:
    with out.open("w") as file:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def once(*command: object) -> Run:
    """Runs a command once, for its wall time, peak memory and output. It must exit with 0."""
    words, out = [str(word) for word in command], scratch("stdout")
    seconds, megabytes = _launcher().submit(_measure, words, out).result()
    return Run(seconds, megabytes, out.read_text())


def best(*command: object) -> Run:
    """The fastest of a few runs; a slow command is run once."""
    runs = [once(*command)]
    while len(runs) < REPEAT_RUNS and sum(run.seconds for run in runs) < REPEAT_SECONDS:
        runs.append(once(*command))
    return min(runs, key=lambda run: run.seconds)


def agree(what: str, ours: object, theirs: object) -> None:
    """Stops the benchmark if two programs gave different answers."""
    if ours != theirs:
        sys.exit(f"{what}: the answers differ: {ours} against {theirs}")


def report(job: str, run: Run, against: Run | None = None, note: str = "") -> None:
    """Prints a job's time and memory, and how many times faster it is than its yardstick."""
    ratio = f"{against.seconds / run.seconds:6.1f}x {against.seconds:7.2f} s" if against else ""
    line = f"{job:<58} {run.seconds:7.3f} s {run.megabytes:5.0f} MB  {ratio:<17} {note}"
    print(line.rstrip(), flush=True)
