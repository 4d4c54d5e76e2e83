"""Serving the workbench on this machine alone."""

import logging
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import uvicorn

import lithozone as lz
from lithozone import Field

from .app import make_app
from .guard import LOOPBACK
from .review import Review

if TYPE_CHECKING:
    from lithozone import TopPicker

USUAL_PORT = 8750


def serve(
    field: Field,
    picker: "TopPicker | None" = None,
    port: int | None = None,
    browser: bool = True,
    on_ready: Callable[[str], None] | None = None,
    *,
    folder: str | Path | None = None,
    on_notice: Callable[[str], None] | None = None,
) -> None:
    """Serve the workbench until interrupted.

    Parameters
    ----------
    field
        With or without its edits; the workbench uses those in the folder.
    picker
        Trained or not; by default the field's, trained in the background. If an earlier workbench began with the
        same picker and was retrained, the retrained one is used.
    port
        By default 8750 or, if that is taken, any free one.
    on_ready
        Called with the address once it answers.
    folder
        Where edits and retrained models are kept; by default the field's own folder.
    on_notice
        Called with what the user should know at the start, which otherwise goes to the ``lithozone`` logger.
    """
    if folder is not None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        field = replace(field, root=Path(folder))
    picker = picker or lz.tops.make_picker(field)
    if not isinstance(picker, lz.TopPicker):
        raise lz.InputError("the workbench re-solves picks, which only the default method can; use a model of that")
    review = Review(field, picker)
    for notice in filter(None, [review.notice, review.decisions.read_only]):
        (on_notice or logging.getLogger("lithozone").warning)(notice)
    app = make_app(review)
    # Uvicorn's own logging set-up would close every handler that the calling program has.
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=2)
    )
    with _listen(port) as listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        if on_ready:
            on_ready(address)
        if browser:  # a text browser would block until it is closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        review.background.give_way()
        review.start()
        with suppress(KeyboardInterrupt):
            server.run([listener])
        review.background.stop()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((LOOPBACK, 0))
        raise lz.InputError(f"port {port} cannot be used ({error.strerror}); choose another, or give none") from error
