import json
import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest

PROGRAM = Path(sysconfig.get_path("scripts"), "grundy")

# A job that a script starts with `&` ignores SIGINT, and the tests of Ctrl-C would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """The `grundy` command that was installed with the package."""
    return PROGRAM


@pytest.fixture
def command():
    def run(line):
        return subprocess.run([PROGRAM, *line.split()], capture_output=True, text=True, check=False)

    return run


@pytest.fixture
def command_json(command):
    return lambda line: json.loads(command(f"{line} --json").stdout)
