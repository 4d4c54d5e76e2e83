"""Run the benchmarks, each in a process of its own, and print their figures as Markdown tables."""

import argparse
import ast
import importlib
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from .harness import Bench, MissingDataSet


def available() -> dict[str, str]:
    """Return each benchmark's name and the first line of its docstring, without importing any."""
    modules = {path.stem: ast.parse(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*.py"))}
    return {
        name: (ast.get_docstring(module) or "").partition("\n")[0]
        for name, module in modules.items()
        if any(isinstance(node, ast.FunctionDef) and node.name == "run" for node in module.body)
    }


def run_one(name: str, summary: str, data: Path | None) -> None:
    print(f"## {name}\n\n{summary} ({os.cpu_count()} cores, Python {platform.python_version()})\n", flush=True)
    with tempfile.TemporaryDirectory(prefix="lithozone-benchmark-") as scratch:
        bench = Bench(Path(scratch), data)
        try:
            importlib.import_module(f"{__package__}.{name}").run(bench)
        except MissingDataSet as reason:
            print(f"Skipped{' in part' if bench.rows else ''}: {reason}.\n")
        finally:
            if bench.rows:
                print(bench.tables(), end="\n\n")


def main() -> None:
    known = available()
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="benchmarks:\n" + "\n".join(f"  {name:20}{summary}" for name, summary in known.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only these benchmarks")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="holds the unpacked public data sets")
    options = parser.parse_args()
    names = [name.replace("-", "_") for name in options.names] or list(known)
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no benchmark {unknown[0]!r}; choose from {', '.join(known)}")
    if options.data and not options.data.is_dir():
        parser.error(f"--data {options.data} is not a folder")
    if len(names) == 1:
        run_one(names[0], known[names[0]], options.data)
        return
    # Apart, so that no benchmark inherits another's memory, imports or compiled code.
    line = [sys.executable, "-m", __package__, *(["--data", str(options.data)] if options.data else [])]
    if failed := [name for name in names if subprocess.run([*line, name], check=False).returncode]:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
