"""Runs an app on waitress, in this process."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from waitress import create_server, wasyncore

from referee.inputs import InputError
from referee.messages import Message

SPARE_THREADS = 12
"""For ordinary requests while every stream is taken."""
CONNECTION_LIMIT = 700
"""A browser keeps up to six connections open."""
UPLOAD_LIMIT_BYTES = 256 << 20
"""Over any view's own limit. waitress spools a large body to a temporary file."""
STOP_S = 0.4


@contextmanager
def serve(app: Flask, host: str, port: int) -> Iterator[int]:
    """Serves until the block ends. Gives the port, which is any free one if `port` is 0."""
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        values = {"port": port, "detail": error.strerror}
        raise InputError(Message("port_busy", "cannot serve on port %(port)s (%(detail)s)", values)) from None
    streams = app.extensions["streams"]
    channels: dict[int, Any] = {}
    server = create_server(
        app,
        map=channels,
        sockets=[listener],
        threads=streams.limit + SPARE_THREADS,
        connection_limit=CONNECTION_LIMIT,
        max_request_body_size=UPLOAD_LIMIT_BYTES,
        max_request_header_size=32 << 10,
        asyncore_use_poll=True,
        ident="Touchline",
    )
    thread = threading.Thread(target=server.run, name="web", daemon=True)
    thread.start()
    try:
        yield listener.getsockname()[1]
    finally:
        streams.stop()
        server.task_dispatcher.shutdown(timeout=STOP_S)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        thread.join(STOP_S)
