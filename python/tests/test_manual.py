"""Runs every fenced example of the manual, and follows every link.

A page's examples share a folder. A `console` block must print what it shows, where a line `…`
stands for any lines, and any other block must succeed. A block that follows "This is `NAME`:" is
written to that file, and so is the output of `cat` on a file that is missing.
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
LINK = re.compile(r'(?:\]\(|src=")(?!https?:)([^)"#\s]*)(?:#([^)]+))?[)"]')
# scripts/check-packages tries the installation, and scripts/test is what runs this file.
INSTALLS = ("cargo install ", "pip install ", "scripts/test ")


def shows(shown, printed):
    lines = [line.rstrip() for line in shown.strip("\n").splitlines()]
    pattern = "".join(r"(?:.*\n)*" if line == "…" else re.escape(line) + "\n" for line in lines)
    printed = "".join(line.rstrip() + "\n" for line in printed.strip("\n").splitlines())
    return re.fullmatch(pattern, printed) is not None


def examples(page):
    """Each command with the output that the page shows. It writes the page's files on the way."""
    text = page.read_text(encoding="utf-8")
    blocks = BLOCK.findall(text)
    assert 2 * len(blocks) == len(re.findall("```|~~~", text)), "a block is not fenced plainly"
    for name, language, body in blocks:
        if name:
            assert any(name in later for _, _, later in blocks), f"no example reads {name}"
            Path(name).write_text(body, encoding="utf-8")
        elif language == "console":
            assert body.startswith("$ "), body
            for command, shown in EXAMPLE.findall(body):
                listed = re.fullmatch(r"cat (\S+)", command)
                if listed and not Path(listed[1]).exists():
                    Path(listed[1]).write_text(shown, encoding="utf-8")
                yield command.replace("cargo run --release --", "grundy"), shown
        elif language == "sh":
            yield from ((line, "") for line in body.splitlines() if not line.startswith(INSTALLS))
        elif language == "latex":
            Path("paper.tex").write_text(body, encoding="utf-8")
            if shutil.which("pdflatex"):
                yield "pdflatex -halt-on-error paper.tex", ""
        elif language != "python":
            # The library's documentation tests run the Rust, and a grammar is no example.
            others = [("rust.md", "rust"), ("reference.md", "ebnf")]
            assert (page.name, language) in others, f"no test runs this block:\n{body}"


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
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_print_what_the_page_shows(page, program):
    wrong = []
    for command, shown in examples(page):
        done = run(command, program.parent)
        # An example that shows no output need only succeed.
        if not (shows(shown, done.stdout) if shown.strip() else done.returncode == 0):
            wrong.append(f"$ {command}\n{done.stdout}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_examples_run(page):
    names = {"__name__": "__main__"}
    for _, language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            exec(body, names)


@pytest.mark.parametrize("block", ["```text\n1\n```\n", "```\n1\n```\n", " ```sh\n ls\n ```\n"])
def test_a_block_that_nothing_runs_is_a_failure(block):
    Path("page.md").write_text(block, encoding="utf-8")
    with pytest.raises(AssertionError):
        list(examples(Path("page.md")))


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for path, anchor in LINK.findall(prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page.name}: {path}#{anchor}"


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)$", text, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_link_leads_somewhere():
    Path("a.md").write_text("## Misère `x`\n[1](#misère-x) [2](a.md#y) [3](b.md)", encoding="utf-8")
    assert list(broken_links(Path("a.md"))) == ["a.md: a.md#y", "a.md: b.md#"]
    patterns = ["*.md", "docs/*.md", "data/*.md", "notebooks/*.md", "notebooks/*.ipynb"]
    pages = [page for pattern in patterns for page in ROOT.glob(pattern)]
    assert not [link for page in pages for link in broken_links(page)]


def test_the_source_names_only_pages_that_exist():
    sources = [*ROOT.glob("crates/**/*.rs"), *ROOT.glob("python/grundy/*.py")]
    text = "".join(source.read_text(encoding="utf-8") for source in sources)
    assert not [name for name in re.findall(r"docs/[\w-]+\.md", text) if not (ROOT / name).exists()]
