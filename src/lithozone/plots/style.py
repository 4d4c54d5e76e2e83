"""The look of every figure, and saving figures."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from matplotlib import rc_context
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from lithozone.io.export.atomic import replacing
from lithozone.model import InputError

INK, MUTED, RULE, ACCENT, WARNING = "#1c2733", "#66727f", "#d5dbe1", "#14688c", "#c2492f"
SERIES = [ACCENT, "#e08a2b", "#4c9a66", WARNING, "#7d67b5", "#8a6a4a", "#cf6fa6", "#7b8794"]
SEQUENTIAL, DIVERGING = "viridis", "RdBu_r"
DPI = 150

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a well may be called $5_A$
    "font.family": ["sans-serif", "DejaVu Sans"],
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "text.color": INK,
    "axes.prop_cycle": f"cycler(color={SERIES})",
    "axes.edgecolor": "#a9b3bd",
    "axes.linewidth": 0.7,
    "axes.labelcolor": INK,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 8),
    "grid.color": "#e6eaee",
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.4,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "image.cmap": SEQUENTIAL,
    "pdf.fonttype": 42,  # text stays editable in a drawing program
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in (("color", "#a9b3bd"), ("labelcolor", MUTED))},
    **{f"{axis}tick.labelsize": 8 for axis in "xy"},
}

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def styled(draw: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a function draw in the house style, leaving the caller's Matplotlib settings alone."""

    @wraps(draw)
    def in_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with rc_context(_STYLE):
            return draw(*args, **kwargs)

    return in_style


class _Figure(Figure):
    """A figure that keeps its style when drawn later, and shows in a notebook without pyplot."""

    draw = styled(Figure.draw)
    savefig = styled(Figure.savefig)

    def _repr_png_(self) -> bytes:
        from io import BytesIO

        self.savefig(image := BytesIO(), format="png", dpi=DPI)
        return image.getvalue()


def new_figure(width: float = 9, height: float = 4) -> Figure:
    """Return an empty figure, sized in inches, that lays itself out."""
    return _Figure(figsize=(width, height), dpi=DPI, layout="constrained")


def add_legend(figure: Figure, colours: Mapping[str, str], title: str = "") -> None:
    """Put a swatch for each name under the figure."""
    if colours:
        widest = max(len(str(name)) for name in colours)
        columns = max(1, int(figure.get_figwidth() / (0.55 + 0.065 * widest)))
        swatches = [Patch(facecolor=colour, edgecolor="none") for colour in colours.values()]
        names = [str(name) for name in colours]
        figure.legend(swatches, names, loc="outside lower center", ncols=columns, title=title, handlelength=1.1)


def log_axis(axis: Axis) -> None:
    """Make an axis logarithmic, with plain numbers for labels."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})  # type: ignore[attr-defined]
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


@styled
def save_figure(figure: Figure, path: str | Path, inputs: Iterable[Path] = ()) -> None:
    """Write a figure as PNG, PDF or SVG, by the path's extension."""
    kind = Path(path).suffix.lower()
    if kind not in (".png", ".pdf", ".svg"):
        raise InputError(f"{path}: figures are saved as .png, .pdf or .svg")
    if engine := figure.get_layout_engine():  # left in place, it would have the figure drawn twice for every file
        engine.execute(figure)
        figure.set_layout_engine(None)
    with replacing(path, inputs) as scratch:
        figure.savefig(scratch, dpi=DPI, metadata={"CreationDate": None} if kind == ".pdf" else None)
