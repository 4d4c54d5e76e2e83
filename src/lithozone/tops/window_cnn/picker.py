"""The window CNN as a top picker."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from lithozone.learning.model_file import StoredModel, grouped
from lithozone.learning.settings import configure
from lithozone.model import METRES, Array, DepthUnit, Field, MissingData, Well
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread
from lithozone.spatial.neighbours import far_from_all, well_spacing
from lithozone.spatial.projection import on_map
from lithozone.tops.base import Picker, picked_wells
from lithozone.tops.picks import Known, Pick, bracketed, known_tops, pick_table, wells_to_pick

from . import network
from .examples import InterpretedWell, assign_roles, interpreted_wells, zone_images
from .features import WindowFeatures, beds_by_well, choose_features
from .fitting import ZoneImages, train
from .settings import WindowSettings
from .zonation import Zonation, Zoner

KEPT_FOR_IMPORTANCE = 200  # held-out images; each is classified 100 times per feature
USUALLY_THERE = 9  # a top is usually there if it is picked over so many times as often as it is left out

#: Each key of the features in a model file, and the attribute that it fills. Format 1 has no ``crs``.
FEATURE_KEYS = {
    "curves": "curves",
    "cutoffs": "cutoffs",
    "facies": "facies",
    "points": "points",
    "scaling": "scaling",
    "step": "step",
    "low": "low",
    "high": "high",
    "usual": "usual",
    "crs": "crs",
}

_ScanJob = tuple[Well, Known, pd.DataFrame | None]


@dataclass(kw_only=True, eq=False)
class WindowCNN(WindowSettings, Picker):
    """Pick tops by the published method: a 2-D network names zone images, then names windows slid down a well.

    It names zones well but places their boundaries less well than ``TopPicker``, and is not the default.

    Parameters
    ----------
    curves
        By default GR, RHOB, NPHI and PE, with DT, SP or RDEP in place of any that the field lacks.
    cutoffs
        The least and greatest value that each named curve is clipped to, in its catalogue unit. The paper's
        cut-offs hold for GR, RHOB, NPHI and PE unless others are given.
    scaling
        What logs and TVDSS are min-max scaled over: each ``well``'s log, its ``interval`` from the first
        top to the last, or all the ``training`` wells.
    facies, facies_order
        Whether facies is an input where the wells have it, and its coding; by default by falling gamma ray.
    reference_points
        Easting and northing of P1, P2 and P3, in metres; by default a triangle around the wells.
    width
        Columns in an image. With 1 the network is 1-D.
    split, test_share, validation_share
        Whether whole ``wells`` or, as published, single ``zones`` are held out, the share for testing,
        and the share of the rest for validation.
    epochs, batch_size, learning_rate, patience, plateau
        Training stops after ``patience`` epochs without a lower validation loss, and halves its rate
        after every ``plateau`` of them.
    window_sizes, window_step
        In log samples. By default sizes span the zones' thicknesses, and a window moves by 1/64 of its size.

    Attributes
    ----------
    order_
        The tops, shallowest first. A zone takes the name of its top.
    features_
        The inputs, with their cut-offs, scales, facies codes and reference points.
    thickness_
        Each zone's ``least``, ``median`` and ``greatest`` vertical thickness in metres.
    zones_
        Each example: ``well``, ``zone``, vertical ``thickness`` in metres, its ``role`` (training,
        validation or test), the zone it is ``named`` as, and the ``match`` in percent.
    history_
        Learning rate, loss and accuracy by epoch.
    places_
        The easting and northing of each interpreted well, in metres.
    """

    method: ClassVar[str] = "window-cnn"

    @property
    def order_(self) -> tuple[str, ...]:
        return tuple(self.zoner_.order)

    def _fit(self, field: Field) -> None:
        field = field.without_picks()
        order = field.stratigraphy.order
        logged = [well for well in picked_wells(field) if well.has_log]
        features = choose_features(field, logged, self)
        wells = interpreted_wells(field, logged, order, features)
        if wells:
            features = features.with_scales([w.grid for w in wells], [w.tops.interval(w.grid) for w in wells])
        zones, images = zone_images(wells, order, features)
        if zones["zone"].nunique() < 2:
            raise MissingData(
                f"window-cnn tells zones apart, but the logs of {field.name} hold {zones['zone'].nunique()} whole; "
                "pick more tops within the logs, or use the default method"
            )
        rng = np.random.default_rng(self.random_state)
        role = assign_roles(field, zones["well"].tolist(), self, rng)
        examples = ZoneImages(images, pd.Index(order).get_indexer(zones["zone"]).astype(np.int32))
        weights, self.history_ = train(
            examples[role == "training"], examples[role == "validation"], len(order), self, rng
        )

        tested = set(zones["well"][role == "test"]) - set(zones["well"][role != "test"])
        habits = _habits([well for well in wells if well.name not in tested])
        self._assemble(order, features, weights, zones, habits)
        self.places_ = np.array([well.grid.position[-1, :2] for well in wells])
        self.zones_ = self._named(zones.assign(role=role), images)
        held = np.flatnonzero(role == ("test" if "test" in role else "validation"))
        self.held_out_ = examples[np.sort(rng.permutation(held)[:KEPT_FOR_IMPORTANCE])]

    def predict(self, field: Field, wells: Iterable[str] | None = None) -> pd.DataFrame:
        """Return the picks of the named wells, or of every well that lacks a top, in the field's unit."""
        work = partial(_picks, self._zoner(), field.tops_unit)
        chosen = wells_to_pick(field, self.order_, wells)
        picks = [pick for own in spread(work, self._jobs(field, chosen), "Scanning wells") for pick in own]
        return pick_table(field, self.order_, chosen, picks)

    def scan(self, field: Field, wells: Iterable[str] | None = None) -> Iterator[Zonation]:
        """Yield the windows, intervals and picks of each well that ``predict`` would pick."""
        work = partial(_zonation, self._zoner(), field.tops_unit)
        return spread(work, self._jobs(field, wells_to_pick(field, self.order_, wells)), "Scanning wells")

    def scan_blind(self, field: Field, well: str) -> Zonation:
        """Scan an interpreted well without its tops, and without its own zones in the thickness filter."""
        self.check_fitted()
        others = self.zones_[self.zones_["well"] != well]
        zoner = replace(self._zoner(), thickness=_thickness(others if len(others) else self.zones_, self.order_))
        [(chosen, known, beds)] = self._jobs(field, field.select(well))
        bounds = (self.order_[0], self.order_[-1]) if self.scaling == "interval" else ()
        return zoner.zone(chosen, {top: known[top] for top in bounds if top in known}, beds, field.tops_unit)

    def images(self, field: Field, wells: Iterable[str] | None = None) -> tuple[pd.DataFrame, Array]:
        """Return the wells' interpreted zones, and their images shaped ``(zones, features, 64, width)``."""
        zones, profiles = self._cut_out(field, wells)
        return zones, np.repeat(profiles.transpose(2, 0, 1)[..., None], self.width, axis=-1)

    def name_zones(self, field: Field, wells: Iterable[str] | None = None) -> pd.DataFrame:
        """Name the zones that the wells' tops cut out. This is the paper's accuracy; it is not that of picks."""
        named = self._named(*self._cut_out(field, wells))
        return named.assign(thickness=named["thickness"] / METRES[field.tops_unit], unit=field.tops_unit)

    def _stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """The model is stored with its training record and its held-out images."""
        zoner = self._zoner()
        details = {
            "settings": self.settings() | {"width": zoner.width},
            "order": list(zoner.order),
            "features": {key: getattr(zoner.features, name) for key, name in FEATURE_KEYS.items()},
            "zones": self.zones_.to_dict("list"),
            "history": self.history_.to_dict("list"),
        }
        arrays = grouped("network", zoner.weights)
        arrays |= grouped("held_out", {"profiles": self.held_out_.profiles, "zones": self.held_out_.zones})
        arrays |= grouped("habits", {"presence": zoner.presence, "coincides": zoner.coincides})
        return details, arrays | {"places": self.places_}

    def _restore(self, stored: StoredModel) -> None:
        details = stored.details
        self.zones_, self.history_ = pd.DataFrame(details["zones"]), pd.DataFrame(details["history"])
        self.places_ = stored.arrays.get("places", np.empty((0, 2)))  # format 1 kept none
        held_out, weights = stored.group("held_out"), stored.group("network")
        self.held_out_ = ZoneImages(held_out["profiles"], held_out["zones"])
        features = WindowFeatures(**{FEATURE_KEYS[key]: value for key, value in details["features"].items()})
        expected = network.initial_weights(len(features.names), len(details["order"]), np.random.default_rng(0))
        if any(weights[name].shape != weight.shape for name, weight in expected.items()):
            raise ValueError("the network does not fit its features and zones")
        self._assemble(details["order"], features, weights, self.zones_, stored.group("habits"))

    def _assemble(
        self,
        order: Sequence[str],
        features: WindowFeatures,
        weights: Any,
        zones: pd.DataFrame,
        habits: Mapping[str, Array],
    ) -> None:
        thickness = _thickness(zones, order)
        self.features_ = features
        self.thickness_ = pd.DataFrame(thickness, pd.Index(order, name="zone"), ["least", "median", "greatest"])
        self.zoner_ = Zoner(order, features, weights, self.width, thickness, habits["presence"], habits["coincides"])

    def _zoner(self) -> Zoner:
        self.check_fitted()
        settings = configure(type(self), self.settings())  # the windows may be changed without training again
        return replace(self.zoner_, sizes=settings.window_sizes, step=settings.window_step)

    def _jobs(self, field: Field, wells: Sequence[Well]) -> list[_ScanJob]:
        """Return each well on the model's map, with its known tops and its facies. Warn of any far-off well."""
        known, beds = known_tops(field), beds_by_well(field)
        projected = on_map(wells, field.crs, self.features_.crs)
        spacing = well_spacing(self.places_[np.isfinite(self.places_).all(axis=1)])
        for well in projected:
            if far := far_from_all(well, self.places_, spacing):
                notify(far)
        return [(well, known.get(well.name, {}), beds.get(well.name)) for well in projected]

    def _cut_out(self, field: Field, wells: Iterable[str] | None) -> tuple[pd.DataFrame, Array]:
        features = self._zoner().features
        return zone_images(interpreted_wells(field, field.select(wells), self.order_, features), self.order_, features)

    def _named(self, zones: pd.DataFrame, profiles: Array) -> pd.DataFrame:
        probabilities = network.probabilities(self.zoner_.weights, profiles, self.zoner_.width)
        match = (100 * probabilities.max(axis=1).astype(float)).round(2)
        return zones.assign(named=np.array(self.order_)[probabilities.argmax(axis=1)], match=match)


def _thickness(zones: pd.DataFrame, order: Sequence[str]) -> Array:
    return np.asarray(zones.groupby("zone")["thickness"].agg(["min", "median", "max"]).reindex(list(order)))


def _habits(wells: Sequence[InterpretedWell]) -> dict[str, Array]:
    """Learn how often each top is logged, and how the interpreter marks its zone where that has no thickness."""
    depth = np.array([well.tops.depth for well in wells])
    picked = np.isfinite(depth)
    logged = [
        (own >= well.grid.depth[0]) & (own <= well.grid.depth[-1]) for own, well in zip(depth, wells, strict=True)
    ]
    on_next = np.array([well.tops.bases() for well in wells]) == depth
    left_out = (bracketed(picked) & ~picked) | np.array([well.tops.absent for well in wells])
    usually_there = picked.sum(axis=0) > USUALLY_THERE * left_out.sum(axis=0)
    return {
        "presence": (np.sum(logged, axis=0) + 0.5) / (len(wells) + 1),  # half a well each way, so never 0 or 1
        "coincides": usually_there | (on_next.sum(axis=0) >= left_out.sum(axis=0)),
    }


def _zonation(zoner: Zoner, unit: DepthUnit, job: _ScanJob) -> Zonation:
    return zoner.zone(*job, unit)


def _picks(zoner: Zoner, unit: DepthUnit, job: _ScanJob) -> Sequence[Pick]:
    return zoner.zone(*job, unit).picks
