"""The classified cubes against the wells: facies, inversion error, and the velocity check."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lithozone.learning.metrics import r_squared
from lithozone.model import Field, Finding
from lithozone.runtime.monitor import notify

from .tie import GOOD_TIE, correlation_within_wells, values_at
from .volume import FaciesVolume
from .well_logs import seismic_scale


@dataclass(frozen=True, eq=False)
class WellChecks:
    """The cubes along the wells that could be tied to them, within the classified window.

    Attributes
    ----------
    samples
        The columns of ``seismic_scale``; whether the facies is ``predicted``; ``level`` and ``trace``; ``cube_ai``,
        ``cube_vpvs``, ``cube_facies`` and ``cube_porosity``; ``vp_from_log``, modelled from the well's facies and
        porosity log, and ``vp_from_cube``, from the cubes'. Depths are metres and velocities m/s.
    by_well
        ``well``; ``in_pdfs``, whether it was learned from; and the figures of ``summary``.
    summary
        ``agreement`` and ``predicted_agreement``, the share of samples where the cube names the well's own facies, or
        its predicted one; ``majority``, the share of the commonest; ``ai_correlation``; ``ai_error`` and
        ``vpvs_error``, the RMS misfit of the cubes to the logs; and ``vp_log_r2`` and ``vp_cube_r2``.
    """

    samples: pd.DataFrame
    by_well: pd.DataFrame
    summary: dict[str, float]


def check_wells(volume: FaciesVolume, predicted: Field | None = None) -> WellChecks | None:
    """Compare the cubes with the wells; None if no well can be placed in them.

    Wells with no facies of their own take those of the field ``predicted``, and are scored apart.
    """
    tie, model = volume.tie, volume.model
    own = tie.field.facies
    added = own[:0] if predicted is None else predicted.facies[~predicted.facies["well"].isin(own["well"])]
    samples = seismic_scale(replace(tie.field, facies=pd.concat([own, added])), model.resolution, model.zones)
    placed = tie.placed(samples.assign(predicted=samples["well"].isin(added["well"])))
    _report_untied(placed, tie.unit)
    placed = placed[placed["level"].between(*volume.window)]
    table = placed.assign(
        cube_ai=values_at(tie.ai, placed) * volume.factors[0], cube_vpvs=values_at(tie.vpvs, placed) * volume.factors[1]
    ).dropna(subset=["cube_ai", "cube_vpvs"], ignore_index=True)
    if table.empty:
        return None
    codes = np.nan_to_num(values_at(volume.open("facies.sgy"), table, nearest=True)).astype(int)
    porosity = values_at(volume.open("porosity.sgy"), table) if model.porosity_ else np.nan
    table = table.assign(
        cube_facies=model.names(codes), cube_porosity=porosity, vp_from_log=np.nan, vp_from_cube=np.nan
    )
    if model.velocity_:
        table["vp_from_log"] = model.velocity_.at(table["porosity"], table["facies"])
        table["vp_from_cube"] = model.velocity_.at(table["cube_porosity"], table["cube_facies"])
    learned = {*model.samples_["well"]}
    rows = [{"well": name, "in_pdfs": name in learned, **_scores(own)} for name, own in table.groupby("well")]
    summary = _scores(table)
    if summary["ai_correlation"] < GOOD_TIE:
        message = (
            f"the cube's impedance correlates only {summary['ai_correlation']:.2f} with the wells'; "
            "check the datum, the checkshots, the coordinates and --domain before trusting the window"
        )
        notify(Finding("poor well tie", message))
    return WellChecks(table, pd.DataFrame(rows), summary)


def _scores(table: pd.DataFrame) -> dict[str, float]:
    known = table.dropna(subset="facies")
    named, same = known[~known["predicted"]], known["facies"] == known["cube_facies"]
    scores = {
        "agreement": same[~known["predicted"]].mean(),
        "predicted_agreement": same[known["predicted"]].mean(),
        "majority": named["facies"].value_counts(normalize=True).max(),
        "ai_correlation": correlation_within_wells(table, table["ai"].to_numpy(), table["cube_ai"].to_numpy()),
        "ai_error": np.sqrt(((table["cube_ai"] / table["ai"] - 1) ** 2).mean()),
        "vpvs_error": np.sqrt(((table["cube_vpvs"] - table["vpvs"]) ** 2).mean()),
        "vp_log_r2": r_squared(table["vp"], table["vp_from_log"]),
        "vp_cube_r2": r_squared(table["vp"], table["vp_from_cube"]),
    }
    return {name: float(score) for name, score in scores.items()}


def _report_untied(placed: pd.DataFrame, unit: str) -> None:
    for name, rows in placed.groupby("well"):
        if rows["level"].isna().all():
            cause = "it has no checkshots over its logs" if unit == "ms" else "it has no datum"
        elif (rows["trace"] < 0).all():
            cause = "it lies outside the cube's live traces, or has no position"
        else:
            continue
        notify(Finding("well not compared with the cube", cause, "note", well=str(name)))
