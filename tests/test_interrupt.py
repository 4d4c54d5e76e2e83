"""Ctrl-C, which a terminal sends to every process of a command, ends it cleanly at awkward moments."""

import os
import subprocess
import sys

import pytest

STARTING = """
import functools, os, signal, sys, threading, time
import joblib, psutil
from lithozone.runtime.parallel import spread

def workers():
    return sum("resource_tracker" not in " ".join(child.cmdline()) for child in psutil.Process().children())

def press_ctrl_c():
    while workers() < int(sys.argv[1]):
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


COMPILING = """
import os, signal, sys, threading
import jax
import lithozone as lz

def press_ctrl_c(event, seconds, fun_name="", **_):
    if event.endswith("jaxpr_to_mlir_module_duration") and "step" in fun_name:
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()

signal.signal(signal.SIGINT, signal.default_int_handler)
jax.monitoring.register_event_duration_secs_listener(press_ctrl_c)
try:
    lz.TopPicker().fit(lz.demo.tidal_field(wells=5, blind=1).field)
except KeyboardInterrupt:
    sys.exit(130)
"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and process groups")


def ending(script, *words):
    line = [sys.executable, "-c", script, *map(str, words)]
    ended = subprocess.run(line, capture_output=True, text=True, start_new_session=True, timeout=180, check=False)
    return ended.returncode, ended.stderr


@pytest.mark.parametrize(("workers", "delay"), [(1, 0.0), (1, 0.1), (2, 0.1), (2, 1.5)])
def test_ctrl_c_leaves_no_traceback_and_no_process_waiting(workers, delay):
    assert ending(STARTING, workers, delay) == (130, "")


def test_ctrl_c_while_a_network_compiles_is_no_crash():
    assert ending(COMPILING) == (130, "")
