"""Commands work in a narrow code page and in a read-only install, and threads do not lift each other's BLAS limit."""

import os
import subprocess
import sys

import pytest
from io_files import las, lay_out
from threadpoolctl import threadpool_info, threadpool_limits

from lithozone.runtime.blas import one_blas_thread

READ_ONLY = """
import os, tempfile
real_access, real_file = os.access, tempfile.TemporaryFile
writable = lambda path: os.path.realpath(path).startswith(os.environ["TMPDIR"])

def temporary_file(*arguments, dir, **options):  # how Numba tries a folder; permission bits would not stop root
    if not writable(dir):
        raise PermissionError(dir)
    return real_file(*arguments, dir=dir, **options)

os.access = lambda path, mode, **_: real_access(path, mode) and (mode != os.W_OK or writable(path))
tempfile.TemporaryFile = temporary_file

import lithozone.correlation.dtw
import matplotlib
assert writable(matplotlib.get_cachedir())
"""


@pytest.mark.parametrize("code_page", ["cp1251", "cp932"])
def test_redirected_output_takes_any_name(tmp_path, code_page):
    lay_out(tmp_path, {"logs/a.las": las().replace("W-1", "Åre-Скв-砂 µ³")})
    line = [sys.executable, "-c", "from lithozone.cli.app import main; main()", "check", tmp_path]
    ended = subprocess.run(line, capture_output=True, env={**os.environ, "PYTHONIOENCODING": code_page}, check=False)
    assert ended.returncode == 0, ended.stderr
    assert "re-Скв-" in ended.stdout.decode(code_page)


@pytest.mark.skipif(os.name != "posix", reason="Windows always gives a user a folder for caches")
def test_a_read_only_install_with_no_home_imports_and_leaves_nothing(tmp_path):
    (temporary := tmp_path.resolve() / "tmp").mkdir()
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "NUMBA_", "MPL"))}
    env = {**kept, "HOME": str(tmp_path / "nobody"), "TMPDIR": str(temporary)}
    ended = subprocess.run([sys.executable, "-c", READ_ONLY], capture_output=True, text=True, env=env, check=False)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert not list(temporary.iterdir())


def test_the_blas_limit_holds_until_its_last_holder_ends():
    def threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)  # as when two threads overlap
        assert threads() <= {1}
        second.__exit__(None, None, None)
        assert threads() == before
