"""Set up a private environment in .venv, then run the demo or the tests. Needs only Python 3.11 or later.

python bootstrap.py demo [DIR]      write a synthetic field and interpret it
python bootstrap.py test [ARGS]     run the tests; ARGS go to pytest
python bootstrap.py lint            run ruff, mypy and import-linter
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")


def call(program: str, *words: str, cwd: Path | None = ROOT, **settings: str) -> None:
    if status := subprocess.call([str(PROGRAMS / program), *words], cwd=cwd, env=os.environ | settings):
        sys.exit(status)


def install(extra: str) -> None:
    """Install the project with the tested versions of its libraries, unless that is already done."""
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")))
    done = HOME / f"installed-{extra}-{wanted.hexdigest()[:12]}"
    if done.exists():
        return
    print(f"Installing into {HOME}; this takes a few minutes the first time.", flush=True)
    venv.create(HOME, with_pip=True)
    project = f".[{extra}]" if extra else "."
    call("python", "-m", "pip", "install", "-qq", "-c", "constraints.txt", "-e", project)
    done.touch()


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is what an older Python runs first)
        sys.exit("lithozone needs Python 3.11 or later")
    job, *words = sys.argv[1:] or [""]
    if job == "demo":
        install("")
        call("lithozone", "demo", *(words or ["demo-field"]), cwd=None)
    elif job == "test":
        install("test")
        # Two workers with a thread each: libraries crawl when threads outnumber cores.
        call("pytest", "-n", "2", *words, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    elif job == "lint":
        install("lint")
        call("ruff", "check", ".")
        call("ruff", "format", "--check", ".")
        call("mypy")
        call("lint-imports")
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
