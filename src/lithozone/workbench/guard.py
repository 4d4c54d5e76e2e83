"""Keeping the workbench to its own page: no other site in the user's browser may read or change the field."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = 1_000_000  # bytes

_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class OwnPageOnly:
    """Middleware that refuses a foreign Host, which is how DNS rebinding arrives, and a foreign Origin."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send_guarded)


def _refusal(scope: Scope) -> PlainTextResponse | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    name, _, port = host.partition(":")  # any port, so that an SSH tunnel works
    if name not in (LOOPBACK, "localhost") or not (port or "0").isdecimal():
        return PlainTextResponse(f"The workbench answers only at {LOOPBACK} and localhost.", 403)
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and scope["path"] != "/"
    if foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return PlainTextResponse("The workbench answers only its own page.", 403)
    if scope["method"] == "POST":
        length = headers.get("content-length", "")
        if headers.get("content-type") != "application/json":
            return PlainTextResponse("Requests must be JSON.", 415)
        if not length.isdecimal() or int(length) > LARGEST_REQUEST:
            return PlainTextResponse(f"Requests must state a length of at most {LARGEST_REQUEST} bytes.", 413)
    return None
