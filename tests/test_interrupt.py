"""Ctrl-C, which a terminal sends to every process of a command, ends it cleanly while workers are starting."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import functools, os, signal, sys, threading, time
import joblib, psutil
from lithozone.runtime.parallel import spread

def press_ctrl_c():
    while sum("popen_loky" in " ".join(child.cmdline()) for child in psutil.Process().children()) < int(sys.argv[1]):
        time.sleep(0.005)
    time.sleep(float(sys.argv[2]))
    os.killpg(0, signal.SIGINT)

def work(model, item):
    time.sleep(0.1)

joblib.cpu_count = lambda: 2
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=press_ctrl_c, daemon=True).start()
try:
    list(spread(functools.partial(work, bytes(5_000_000)), range(400), "Working", per_process=1))
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize(("workers", "delay"), [(1, 0.0), (1, 0.1), (2, 0.1), (2, 1.5)])
def test_ctrl_c_leaves_no_traceback_and_no_process_waiting(workers, delay):
    line = [sys.executable, "-c", SCRIPT, str(workers), str(delay)]
    ended = subprocess.run(line, capture_output=True, text=True, start_new_session=True, timeout=60, check=False)
    assert (ended.returncode, ended.stderr) == (130, "")
