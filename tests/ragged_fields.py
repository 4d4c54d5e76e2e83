"""Small fields made as ragged as real ones, at random."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from layer_cake import layer_cake

FAULTS = (
    *("missing tops", "missing curves", "missing logs", "missing datums", "missing positions", "surveys"),
    *("feet", "repeats", "gaps", "short logs", "out of order", "absent tops", "contacts", "finished", "facies"),
)


@dataclass
class Ragged:
    """How many wells there are, how many are interpreted, and which ``FAULTS`` strike some of them."""

    wells: int
    interpreted: int
    faults: frozenset
    seed: int


def write_ragged(plan, folder):
    """Write the field, and return its tops table."""
    random = np.random.default_rng(plan.seed)
    names = [f"W-{number + 1}" for number in range(plan.wells)]
    field = layer_cake(names, blind=plan.wells - plan.interpreted, samples=280)
    unit, scale = ("ft", 0.3048) if "feet" in plan.faults else ("m", 1.0)
    # Each fault strikes a few wells, about half, or all.
    shares = {fault: random.choice([0.25, 0.5, 1.0]) * (fault in plan.faults) for fault in FAULTS}

    def struck(fault, size=None):
        return random.random(size) < shares[fault]

    (folder / "logs").mkdir(parents=True)
    heads = []
    for name, well in field.wells.items():
        log = pd.DataFrame({f"md_{unit}": well.md / scale, **well.curves}).round(4)
        if struck("missing curves"):
            log = log.drop(columns=random.choice(list(well.curves), random.integers(1, 4), replace=False))
        if struck("gaps"):
            first, second = random.integers(0, 240, 2)
            log.iloc[first : first + 40, 1:] = np.nan
            log = log.drop(index=range(second, second + 30))
        if struck("short logs"):
            start = random.integers(0, len(log) - 10)
            log = log.iloc[start : start + random.integers(3, 150)]
        if name == names[0] or not struck("missing logs"):
            log.to_csv(folder / "logs" / f"{name}.csv", index=False)
        if struck("surveys"):
            survey = {f"md_{unit}": np.array([0, 700, 1050, 1200]) / scale, "azimuth": random.uniform(0, 360)}
            survey["inclination"] = np.array([0, 0, 0.6, 1]) * random.choice([30, 70, 95])
            (folder / "surveys").mkdir(exist_ok=True)
            pd.DataFrame(survey).to_csv(folder / "surveys" / f"{name}.csv", index=False)
        head = {"well": name, "finished": "yes" if struck("finished") else ""}
        head |= {} if struck("missing positions") else {"easting": well.easting, "northing": well.northing}
        heads.append(head | ({} if struck("missing datums") else {f"kb_{unit}": well.kb / scale}))
    pd.DataFrame(heads).to_csv(folder / "wells.csv", index=False)

    tops = field.tops[["well", "top", "md"]].assign(status="")
    tops = tops[~(struck("missing tops", len(tops)) & (random.random(len(tops)) < 0.7))]
    rare = random.random((4, len(tops))) < 0.2
    repeats = tops[struck("repeats", len(tops)) & rare[0]]
    contacts = tops[struck("contacts", len(tops)) & rare[1]].assign(top="OWC").drop_duplicates("well")
    tops = tops.assign(md=tops["md"].mask(struck("out of order", len(tops)) & rare[2], tops["md"] - 35))
    absent = struck("absent tops", len(tops)) & rare[3]
    tops = tops.assign(md=tops["md"].mask(absent), status=np.where(absent, "absent", ""))
    tops = pd.concat([tops, repeats.assign(md=repeats["md"] + 25), contacts.assign(md=contacts["md"] + 3)])
    tops["md"] = (tops["md"] / scale).round(2)
    if len(tops):
        tops.rename(columns={"md": f"md_{unit}"}).to_csv(folder / "tops.csv", index=False)
    beds = field.facies[field.facies["well"].isin([name for name in names if struck("facies")])]
    if len(beds):
        depths = {f"{end}_{unit}": beds[end] / scale for end in ("top", "base")}
        beds[["well", "facies"]].assign(**depths).to_csv(folder / "facies.csv", index=False)
    return tops
