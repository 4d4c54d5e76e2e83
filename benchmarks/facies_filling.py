"""Filling sonic, density and neutron logs in the UKCS wells, each scored on held-out wells."""

import lithozone as lz

from .harness import Bench, measure


def run(bench: Bench) -> None:
    field = lz.read_field(bench.data_set("ukcs"))
    for curve in ("DTS", "DT", "RHOB", "NPHI"):
        fitted = measure(lambda curve=curve: lz.logs.CurveFiller(target=curve).fit(field))
        bench.record(f"{curve} ({fitted.result.unit_})", **fitted.result.scores_, seconds=fitted.seconds)
