"""The workbench's routes: its own assets, and JSON calls on one review."""

import mimetypes
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from pydantic import ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

import lithozone as lz

from . import overview
from .decisions import Change, Conflict
from .guard import OwnPageOnly
from .review import Review
from .sections import Sections
from .wire import plain

ASSETS = Path(__file__).with_name("static")
MOST_REMARKS = 3  # on one download

mimetypes.add_type("text/javascript", ".js")  # the Windows registry may call it plain text, which browsers refuse


def make_app(review: Review) -> Starlette:
    """Return the web application. Each call is a POST to ``/api/<name>`` whose JSON holds its arguments."""
    sections = Sections(review)

    def field() -> Any:
        return overview.outline(review)

    def status() -> Any:
        return overview.status(review)

    def find_well(typed: str) -> Any:
        return overview.find_well(review, typed)

    def queue(top: str = "") -> Any:
        return overview.queue(review, top)

    def map_values(kind: lz.report.MapKind, top: str) -> Any:
        return overview.map_values(review, kind, top)

    def change(changes: list[Change]) -> Any:
        return {"changes": review.change(changes), "revision": review.decisions.revision}

    def export(format: str) -> Response:
        if format not in lz.io.TOPS_FORMATS:
            raise lz.InputError(f"there is no tops format {format!r}; choose from {', '.join(lz.io.TOPS_FORMATS)}")
        name = f"tops{'' if lz.io.TOPS_FORMATS[format] == f'.{format}' else f'-{format}'}{lz.io.TOPS_FORMATS[format]}"
        picks = review.all_picks()
        return _download(name, lambda path: lz.io.write_tops(picks, path, format))

    def figure(
        wells: list[str],
        datum: str,
        window: tuple[float, float],
        format: Literal["png", "pdf"],
        hidden: tuple[str, ...] = (),
    ) -> Response:
        if not wells or not 0 < window[1] - window[0] < 1e5:
            raise lz.InputError("the section shows nothing to save; add a well first")
        return _download(f"section.{format}", lambda path: sections.draw(wells, datum, window, hidden, path))

    calls: list[Callable[..., Any]] = [field, status, find_well, queue, map_values, change, export, figure]
    calls += [review.retrain, sections.tracks, sections.describe, sections.preview, sections.beside]
    routes = [
        Route("/", lambda request: FileResponse(ASSETS / "index.html")),
        *(Route(f"/api/{call.__name__}", _endpoint(call), methods=["POST"]) for call in calls),
        Mount("/static", StaticFiles(directory=ASSETS)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(OwnPageOnly)])


def _endpoint(call: Callable[..., Any]) -> Callable[[Request], Awaitable[Response]]:
    checked = validate_call(config={"arbitrary_types_allowed": True, "allow_inf_nan": False})(call)

    def answer(arguments: dict[str, Any]) -> Response:
        result = checked(**arguments)
        return result if isinstance(result, Response) else JSONResponse(plain(result))

    async def endpoint(request: Request) -> Response:
        try:
            arguments = dict(await request.json())
        except (TypeError, ValueError):
            return JSONResponse({"error": "the request is not a JSON object"}, 400)
        try:
            return await run_in_threadpool(answer, arguments)
        except ValidationError as error:
            return JSONResponse({"error": f"the request is malformed: {error.errors()[0]['msg']}"}, 400)
        except (Conflict, lz.InputError, OSError) as error:
            # A refusal is an ordinary answer for the page to show; an error status would also fill its console.
            return JSONResponse({"error": str(error)})

    return endpoint


def _download(name: str, write: Callable[[Path], object]) -> Response:
    """Return the file that ``write`` makes, with its findings, such as picks left out, in a header for the page."""
    with tempfile.TemporaryDirectory() as folder, lz.monitor() as findings:
        write(path := Path(folder) / name)
        headers = {"content-disposition": f'attachment; filename="{name}"'}
        headers["x-remarks"] = quote("; ".join(finding.message for finding in findings[:MOST_REMARKS]))
        return Response(path.read_bytes(), headers=headers, media_type="application/octet-stream")
