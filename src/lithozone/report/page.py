"""Self-contained HTML pages, built from sections of text, key figures, tables and figures."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from lithozone.io.export.atomic import check_target, replacing, staging
from lithozone.io.names import distinct, safe_name
from lithozone.model import Field, Finding
from lithozone.runtime.parallel import spread_apart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PER_PROCESS = 7  # figures that repay starting a process to draw them
FINDINGS_SHOWN = 25  # of each kind


@dataclass
class Section:
    """A part of a page. Each method adds a block and returns the section; all text is shown as text.

    ``summary`` says in a sentence or two what was done and how well. Summaries open the page.
    """

    title: str
    summary: str = ""
    blocks: list[dict[str, Any]] = field(default_factory=list, repr=False)

    def heading(self, text: str) -> Self:
        return self._add("heading", text=text)

    def text(self, text: str) -> Self:
        return self._add("text", text=text)

    def note(self, text: str) -> Self:
        """Add a caveat, set apart from the text."""
        return self._add("note", text=text)

    def key_figures(self, figures: Mapping[str, str]) -> Self:
        """Add large numbers, by their labels."""
        return self._add("key_figures", figures=dict(figures))

    def links(self, files: Mapping[str, str]) -> Self:
        """Add links to files, by their paths from the page, with a description of each."""
        return self._add("links", files=dict(files))

    def table(
        self,
        frame: pd.DataFrame,
        caption: str = "",
        rows: int = 30,
        formats: Mapping[str, str] | None = None,
        colours: Mapping[str, str] | None = None,
    ) -> Self:
        """Add the first ``rows`` of a table, without its index.

        ``formats`` gives format specifications by column. A cell that is a key of ``colours`` gets a swatch.
        """
        shown = frame.head(rows)
        columns = [
            [(_cell(value, (formats or {}).get(name), values), (colours or {}).get(value)) for value in values]
            for name, values in shown.items()
        ]
        return self._add(
            "table",
            caption=caption,
            names=[str(name) for name in frame.columns],
            numeric=[pd.api.types.is_numeric_dtype(kind) for kind in frame.dtypes],
            rows=list(zip(*columns, strict=True)),
            total=len(frame),
        )

    def figure(self, figure: "Figure | None", name: str, caption: str = "") -> Self:
        """Add a figure, which is also saved as ``figures/<name>.png`` and ``.pdf``. None adds nothing."""
        return self if figure is None else self._add("figure", figure=figure, name=name, caption=caption)

    def _add(self, kind: str, **content: Any) -> Self:
        self.blocks.append({"kind": kind, **content})
        return self


def write_page(
    path: str | Path,
    title: str,
    sections: Sequence[Section],
    field: Field,
    findings: Iterable[Finding] = (),
    headline: Mapping[str, str] | None = None,
) -> Path:
    """Write one HTML file that works offline, and its figures in a folder beside it.

    The page opens with the ``headline`` key figures, and ends with the field's findings and any further ones.
    """
    target = Path(path)
    check_target(target, field.files)
    pictures = [block for section in sections for block in section.blocks if block["kind"] == "figure"]
    taken: set[str] = set()
    named = [(block["figure"], distinct(safe_name(block["name"]), taken)) for block in pictures]
    with staging(target.parent, field.files) as scratch:
        save = partial(_saved, scratch.absolute() / "figures")
        for block, saved in zip(pictures, spread_apart(save, named, "Drawing figures", PER_PROCESS), strict=True):
            block.update(saved)
        html = _rendered(title, sections, field, findings, headline)
        with replacing(scratch / target.name) as page:
            page.write_text(html, encoding="utf-8")
    return target


def _rendered(
    title: str,
    sections: Sequence[Section],
    field: Field,
    findings: Iterable[Finding],
    headline: Mapping[str, str] | None,
) -> str:
    from jinja2 import Environment, PackageLoader

    pages = Environment(loader=PackageLoader("lithozone.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template("page.html").render(
        title=title,
        field=field,
        sections=sections,
        headline=headline,
        findings=_grouped([*field.findings, *findings]),
        most=FINDINGS_SHOWN,
        version=version("lithozone"),
    )


def _cell(value: Any, format_spec: str | None, column: pd.Series) -> str:
    if pd.isna(value):
        return ""
    if format_spec is None and isinstance(value, float):
        largest = column.abs().max() if pd.api.types.is_numeric_dtype(column) else abs(value)
        format_spec = ".3f" if largest < 1 else ".2f" if largest < 100 else ".1f"
    return format(value, format_spec or "")


def _saved(folder: Path, item: tuple["Figure", str]) -> dict[str, Any]:
    from PIL import Image

    from lithozone.plots.style import save_figure

    figure, stem = item
    for suffix in (".png", ".pdf"):
        save_figure(figure, folder / f"{stem}{suffix}")
    with Image.open(folder / f"{stem}.png") as image:  # WebP is a third of the size, which keeps a page mailable
        image.convert("RGB").save(small := BytesIO(), "webp", quality=92, method=1)
        size = image.size
    return {"file": stem, "image": base64.b64encode(small.getvalue()).decode(), "size": size}


def _grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    groups: dict[tuple[int, str], list[Finding]] = {}
    for finding in dict.fromkeys(findings):
        groups.setdefault((["error", "warning", "note"].index(finding.severity), finding.kind), []).append(finding)
    return [groups[key] for key in sorted(groups)]
