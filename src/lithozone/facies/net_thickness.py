"""Net-to-gross of each zone, from predicted facies."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lithozone.model import METRES, Field, Finding, InputError
from lithozone.runtime.monitor import notify

from .output import predicted_classes

COLUMNS = ("well", "zone", "top", "base", "gross", "net", "unit", "net_to_gross", "expected_net_to_gross")
WHOLE_LOG = "(whole log)"


def net_facies(field: Field, classes: Sequence[str], net: Sequence[str] | None = None) -> list[str]:
    """Return the facies that count as net: those stated, here or as ``net`` under ``[facies]``, or else clean sands."""
    stated = field.settings.get("facies", {}).get("net") if net is None else net
    if stated is None:
        sandy = [name for name in classes if re.search(r"(?i)\b(sand(stone)?s?|sst?|conglomerate|gravel)\b", name)]
        clean = [name for name in sandy if not re.search(r"(?i)shal|mud|clay|silt|tight|cement|argill|hetero", name)]
        counted = (
            f"net is taken to be {', '.join(clean)}" if clean else "no facies is named as a sand, so there is no net"
        )
        notify(Finding("net facies", f'{counted}; state it as net = ["..."] under [facies] in lithozone.toml', "note"))
        return clean
    spellings = {name.casefold(): name for name in classes}
    names = [str(name) for name in (stated if isinstance(stated, list | tuple) else [stated])]
    if unknown := [name for name in names if name.casefold() not in spellings]:
        raise InputError(f"net names {', '.join(unknown)}, which is no facies; choose from {', '.join(classes)}")
    return list(dict.fromkeys(spellings[name.casefold()] for name in names))


def net_to_gross(field: Field, predictions: pd.DataFrame, net: Sequence[str] | None = None) -> pd.DataFrame:
    """Return each well's net-to-gross in each zone, or over its whole log where it has no tops.

    ``gross`` is the vertical thickness that was classified, in the predictions' unit. ``net_to_gross`` counts the
    predicted beds. ``expected_net_to_gross`` sums the probabilities, so it also holds beds too thin to be called.
    """
    chosen = net_facies(field, predicted_classes(predictions), net)
    tables = []
    for name, rows in predictions.groupby("well", sort=False) if chosen else ():
        well, unit = field.wells[str(name)], rows["unit"].iloc[0]
        md, half = rows["md"].to_numpy() * METRES[unit], well.step / 2
        reach = np.minimum(np.diff(md) / 2, 3 * half)  # a sample does not stand for a gap beside it
        gross = np.abs(well.tvd(md + np.append(reach, half)) - well.tvd(md - np.append(half, reach))) / METRES[unit]
        cells = rows[["well", "md", "unit"]].assign(
            zone=rows["zone"] if rows["zone"].notna().any() else WHOLE_LOG,
            gross=gross,
            net=gross * rows["facies"].isin(chosen),
            expected=gross * rows[[f"p_{facies}" for facies in chosen]].sum(axis=1),
        )
        zones = cells[rows["facies"].notna()].groupby(["well", "zone", "unit"], sort=False)
        sums = zones[["gross", "net", "expected"]].sum()
        tables.append(sums.assign(top=zones["md"].min(), base=zones["md"].max()).reset_index())
    if not tables:
        return pd.DataFrame(columns=list(COLUMNS))
    table = pd.concat(tables, ignore_index=True)
    table = table.assign(
        net_to_gross=table["net"] / table["gross"], expected_net_to_gross=table["expected"] / table["gross"]
    )
    return table[list(COLUMNS)].round(3)
