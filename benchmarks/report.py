"""The size of the report on the whole Athabasca field."""

from .harness import Bench, measure_command


def run(bench: Bench) -> None:
    out = bench.scratch / "results"
    # The network changes the picks, but not how much the report shows of them.
    took = measure_command("run", bench.data_set("athabasca"), "--out", out, "--set", "steps=0")
    size = (out / "report.html").stat().st_size / 1e6
    bench.record("athabasca, no network", report_mb=size, peak_mb=took.peak_mb)
