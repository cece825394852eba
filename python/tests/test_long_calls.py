"""Long calls release the GIL, show progress and stop on Ctrl-C."""

import os
import signal
import subprocess
import sys
import threading
import time

import nbclient
import nbformat
import pytest

import grundy

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="no fork and no signals")

ENDLESS = [
    lambda **more: grundy.sweep("sub:subsets(1..38)", out="a.parquet", **more),
    lambda **more: grundy.period("0.007", limit=10**8, **more),
    lambda **more: grundy.values(lambda n: range(n), to=10**6, out="a.csv", **more),
]


@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_stops_a_call_and_leaves_no_file(call):
    # The timer's thread can only send the signal if the call lets go of the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert os.listdir() == []
    assert grundy.period("sub:1,2").period == 3


@pytest.mark.parametrize("call", ENDLESS)
def test_progress_reaches_a_function_which_can_stop_the_call(call):
    def stop_once_moving(done, total, unit):
        if done:
            raise LookupError(total, unit)

    with pytest.raises(LookupError) as stopped:
        call(progress=stop_once_moving)
    assert stopped.value.args in [(2**38 - 1, "games"), (10**8, "heaps"), (10**6 + 1, "heaps")]


def test_progress_is_shown_on_request_and_wiped(capsys):
    def slow(n):
        time.sleep(0.02)
        return range(n)

    grundy.values(slow, to=50, progress=True)
    shown = capsys.readouterr().err
    assert "of 51 heaps, about" in shown and shown.endswith("  \r")


def test_progress_is_shown_in_jupyter_and_wiped():
    source = "import grundy, time\ngrundy.values(lambda n: time.sleep(0.02) or range(n), to=50);"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    nbclient.execute(notebook)
    assert [output["data"] for output in notebook.cells[0].outputs] == [{"text/plain": ""}]


@not_on_windows
def test_the_command_ends_on_ctrl_c_without_a_traceback(program):
    line = [program, "sweep", "sub:subsets(1..38)", "-o", "a.parquet"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        while not os.listdir() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("error: interrupted\n", 130)
    assert os.listdir() == []


@not_on_windows
def test_a_forked_process_can_work_and_polars_is_imported_only_for_tables():
    script = """
import os, sys, grundy
grundy.metadata(grundy.sweep("sub:subsets(1..9)", out="a.parquet"))
if os.fork() == 0:
    os._exit(grundy.verify("a.parquet").mismatches + grundy.period("kayles").period)
print(os.waitstatus_to_exitcode(os.wait()[1]), "polars" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "12 False\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
@pytest.mark.parametrize(
    "call",
    [
        "grundy.values('nim', to=3 * 10**8)",
        "grundy.table('nim', heaps=3, max=10**4, threads=2)",
        "grundy.grid('wythoff', size=16000, out='a.parquet', threads=2)",
        "grundy.solve('n -> n + 1 if n < 9*10^8', 1, budget=10**9, threads=2)",
    ],
)
def test_a_limit_on_address_space_gives_an_error_and_no_abort(call):
    script = f"""
import resource, grundy
resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
try:
    {call}
except ValueError as error:
    print(error)
"""
    assert "memory" in subprocess.check_output([sys.executable, "-c", script], text=True)
