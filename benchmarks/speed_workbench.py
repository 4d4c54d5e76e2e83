"""Each feature through the workbench's server, on the two generated fields of `speed`."""

import json
import time
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from tests.workbench_driver import serving

from .harness import Bench, Measure, measure
from .speed import record, write_fields


def run(bench: Bench) -> None:
    small, large = (_session(folder) for folder in write_fields(bench))
    for name in small:
        record(bench, name, "workbench", small[name], large[name])


def _session(folder: Path) -> dict[str, Measure]:
    """Serve a field without a model, and make the calls that the page makes."""
    start = time.perf_counter()
    with serving(folder) as address:
        server = next(child for child in psutil.Process().children() if "serve" in child.cmdline())

        def call(name: str, /, **arguments: Any) -> Any:
            request = Request(
                f"{address}api/{name}", json.dumps(arguments).encode(), {"content-type": "application/json"}
            )
            with build_opener(ProxyHandler({})).open(request) as reply:
                answer = json.load(reply) if reply.headers["content-type"] == "application/json" else {}
            if isinstance(answer, dict) and (problem := answer.get("error") or answer.get("problem")):
                raise RuntimeError(f"{name}: {problem}")
            return answer

        def section(wells: list[str]) -> Any:
            for well in wells:
                call("tracks", name=well)
            return call("describe", names=wells, datum=field["datum"])

        def finish() -> None:
            while call("status")["progress"]:
                time.sleep(0.2)

        field = call("field")
        opened = measure(lambda: section(field["section"]), process=server)
        timed = {"start, to the first section": Measure(time.perf_counter() - start, opened.peak_mb)}
        timed["train, pick, audit and learn facies"] = measure(finish, process=server)
        doubtful = next(row for row in call("queue")["rows"] if row["status"] == "picked")
        well, top = doubtful["well"], doubtful["top"]
        absent = {"well": well, "top": top, "action": "absent"}
        change = {"well": well, "top": top, "before": None, "after": absent}
        steps = {
            "open a pick among its neighbours": lambda: section(call("beside", name=well, top=top)["wells"]),
            "re-solve a well": lambda: call("preview", change=change),
            "save an edit": lambda: call("change", changes=[change]),
            "colour the map": lambda: call("map_values", kind="depth", top=top),
            "export all tops": lambda: call("export", format="petrel"),
        }
        return timed | {name: measure(step, process=server) for name, step in steps.items()}
