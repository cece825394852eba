"""Runs the `console` examples of the manual, and compares what they print.

A page's examples share a folder. A line `…` in an output stands for any lines. A block that follows
"This is `NAME`:" is written to that file, and so is the output of `cat` on a file that is missing.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:This is\s+`([^`]+)`:\s+)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def shows(shown, printed):
    lines = [line.rstrip() for line in shown.strip("\n").splitlines()]
    pattern = "".join(r"(?:.*\n)*" if line == "…" else re.escape(line) + "\n" for line in lines)
    printed = "".join(line.rstrip() + "\n" for line in printed.strip("\n").splitlines())
    return re.fullmatch(pattern, printed) is not None


def examples(page):
    """Each command with the output that the page shows. It writes the page's files on the way."""
    for name, language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if name:
            Path(name).write_text(body, encoding="utf-8")
        elif language == "console":
            for command, shown in EXAMPLE.findall(body):
                listed = re.fullmatch(r"cat (\S+)", command)
                if listed and not Path(listed[1]).exists():
                    Path(listed[1]).write_text(shown, encoding="utf-8")
                yield command, shown


def run(command, folder):
    environment = {**os.environ, "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(
        [shutil.which("bash"), "-c", command],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )


def test_a_shown_output_must_match_but_for_its_gaps():
    assert shows("a\n…\nd\n", "a\nb\nc\nd\n")
    assert not shows("a\n…\nd\n", "a\nb\n")
    assert not shows("period 5\n", "period 50\n")
    assert not shows("a\n", "a\nb\n")


@pytest.mark.skipif(os.name == "nt", reason="the examples are written for a Unix shell")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "```console" in page.read_text(encoding="utf-8")],
    ids=lambda page: page.name,
)
def test_examples_print_what_the_page_shows(page, program):
    wrong = []
    for command, shown in examples(page):
        done = run(command, program.parent)
        # An example that shows no output need only succeed.
        if not (shows(shown, done.stdout) if shown.strip() else done.returncode == 0):
            wrong.append(f"$ {command}\n{done.stdout}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.skipif(os.name == "nt", reason="the examples are written for a Unix shell")
def test_the_readmes_main_job_and_tour_run(program):
    blocks = [body for _, _, body in BLOCK.findall(PAGES[0].read_text(encoding="utf-8"))]
    job = blocks[0].replace("cargo run --release --", "grundy")
    assert shows(blocks[1], run(job, program.parent).stdout)
    tour = [line for body in blocks for line in body.splitlines() if line.startswith("grundy ")]
    assert tour
    for command in tour:
        done = run(command, program.parent)
        assert done.returncode == 0, f"$ {command}\n{done.stdout}"
