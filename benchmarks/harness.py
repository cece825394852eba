"""What every benchmark module uses: building, timing whole commands, and printing a row."""

import functools
import json
import os
import subprocess
import sys
import tempfile
import time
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


def once(*command: object, env: dict[str, str] | None = None) -> Run:
    """Runs a command once, for its wall time, peak memory and output. It must exit with 0."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as out:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=out, env={**os.environ, **(env or {})})
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, words)
        out.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(seconds, peak / 1e6, out.read())


def best(*command: object, env: dict[str, str] | None = None) -> Run:
    """The fastest of a few runs; a slow command is run once."""
    runs = [once(*command, env=env)]
    while len(runs) < REPEAT_RUNS and sum(run.seconds for run in runs) < REPEAT_SECONDS:
        runs.append(once(*command, env=env))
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
