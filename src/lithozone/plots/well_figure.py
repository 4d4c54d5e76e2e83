"""One well's logs."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from lithozone.model import METRES, InputError, Well
from lithozone.model.curves import usual_curve

from .panel import Panel, PanelWell
from .panel_figure import draw_panel
from .tracks import log_tracks, scales_for, track_name

LITHOLOGY = ("GR", "SP", "CALI")  # by convention these stand on the left
USUAL = (*LITHOLOGY, "RDEP", "RMED", "RSHA", "RHOB", "DPHI", "NPHI", "PE", "DT")
HEIGHT = 9.0  # inches


def draw_well(
    well: Well, top: float | None = None, base: float | None = None, curves: Sequence[str] | None = None
) -> Figure:
    """Draw a well's logs against measured depth. For its tops too, or several wells, use ``build_panel``.

    Parameters
    ----------
    top, base
        The measured depths to draw between, in the well's ``unit``; by default the whole log.
    curves
        The logs to show; by default those of the usual logs that the well has, from gamma ray to sonic.
    """
    if not well.has_log:
        raise InputError(f"{well.name} has no log to draw")
    if curves is not None:
        curves = [usual_curve(name, list(well.curves)) for name in ([curves] if isinstance(curves, str) else curves)]
        if missing := [name for name in curves if name not in well.curves]:
            raise InputError(f"{well.name} has no curve {missing[0]}; it has {', '.join(well.curves)}")
    metres = METRES[well.unit]
    first, last = float(well.md[0]), float(well.md[-1])
    window = (first if top is None else top * metres, last if base is None else base * metres)
    if not max(window[0], first) < min(window[1], last):
        asked = f"{window[0] / metres:g} to {window[1] / metres:g} {well.unit}"
        logged = f"{first / metres:g} to {last / metres:g}"
        raise InputError(f"{well.name} has no log from {asked}; give a top and a deeper base within {logged}")
    tracks = log_tracks(well, curves or [name for name in USUAL if name in well.curves] or None, scales_for([well]))
    tracks.sort(key=lambda track: track_name(track) not in LITHOLOGY)
    return draw_panel(Panel([PanelWell(well, tracks, [], [])], unit=well.unit), window=window, height=HEIGHT)
