"""Recognising the results of lithozone 0.1.0, which kept no record of what it wrote."""

import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from .record import RUN

_PAGES = ("report.html", "cubes.html", "elastic.html", "window-cnn.html", "windows.html")
_SLACK = 2  # seconds by which a file may be later than its page, as when a folder is copied
_LONGEST = 3600  # seconds by which it may be earlier
_HEAD = 65_536  # bytes in which a file shows that it is ours
_DEFAULT_NAME = re.compile(r"(picks|facies|filled|filled-errors|audit|tops)\.\w+")
_MARK = re.compile(rb"lithozone|\A[^\n]*\b(origin|suspicion|filled)\b")
_USERS_TABLES = ("picks", "tops", "facies", "wells")


def earlier_writer(path: Path, folder: Path) -> str | None:
    """Return who wrote a file that goes with a page of that version in ``folder``; None if it has changed since."""
    name = path.relative_to(folder)
    for page in (folder / page_name for page_name in _PAGES):
        if not page.is_file():
            continue
        made = page.stat().st_mtime
        age = made - path.stat().st_mtime
        if age < -_SLACK or (contents := _read_page(page, made)) is None:
            continue
        is_run, links = contents
        if name.as_posix() in (*links, page.name):
            return RUN if is_run else ""
        if is_run and name.parts[0] in links and _is_from_run(path, age):
            return RUN
        beside = name.parent.name in ("", "windows", "electrofacies-las")
        if not is_run and beside and age < _LONGEST and path.stem not in _USERS_TABLES:
            return ""
    return None


def looks_like_a_result(path: Path) -> bool:
    """Say whether a file has the default name and the marks of a command's result. The user may have edited it."""
    folder = path.absolute().parent
    in_results = folder.name == "results" and _DEFAULT_NAME.fullmatch(path.name)
    in_las_folder = folder.parent.name == "results" and folder.name in ("facies", "filled") and path.suffix == ".las"
    return bool(in_results or in_las_folder) and bool(_MARK.search(_head(path)))


def abandoned_folders(folder: Path) -> list[Path]:
    """Return the scratch folders that a killed command of that version left. Each held one file."""
    named = (path for path in folder.glob(".writing-*") if re.fullmatch(r"\.writing-[a-z0-9_]{8}", path.name))
    return [path for path in named if path.is_dir() and [one.is_file() for one in path.iterdir()] in ([], [True])]


def _is_from_run(path: Path, age: float) -> bool:
    if path.suffix == ".las":
        return b"Predicted by lithozone" in _head(path)
    return path.parent.name == "cubes" and path.suffix in (".sgy", ".csv") and age < _LONGEST


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD)


@lru_cache(maxsize=8)
def _read_page(page: Path, modified: float) -> tuple[bool, frozenset[str]] | None:
    """Return whether a page is a run's, and the files that it links to. Later versions name their generator."""
    html = page.read_text(encoding="utf-8", errors="replace")
    if " · lithozone 0.1.0</p>" not in html or '<meta name="generator"' in html:
        return None
    links = re.findall(r'<a href="(?:\./)?([^"#]+)"', html)
    return ": Interpretation report</title>" in html, frozenset(map(unquote, links))
