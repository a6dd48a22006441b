"""Runs an app on waitress, in this process."""

import copy
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from waitress import create_server, wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from werkzeug.exceptions import HTTPException

from referee.inputs import InputError
from referee.messages import Message

SPARE_THREADS = 12
"""For ordinary requests while every stream is taken."""
CONNECTION_LIMIT = 700
"""A browser keeps up to six connections open."""
UPLOAD_LIMIT_BYTES = 256 << 20
"""Over any view's own limit. waitress spools a large body to a temporary file."""
ORDINARY_LIMIT_BYTES = 1 << 20
"""Where no upload is expected. Up to here the app still gets the request, and explains its own limit."""
STOP_S = 0.4


@contextmanager
def serve(app: Flask, host: str, port: int) -> Iterator[int]:
    """Serves until the block ends. Gives the port, which is any free one if `port` is 0."""
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        values = {"port": port, "detail": error.strerror}
        raise InputError(Message("port_busy", "cannot serve on port %(port)s (%(detail)s)", values)) from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever a request has to wait.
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
    server.channel_class = _channel_for(app)
    thread = threading.Thread(target=server.run, name="web", daemon=True)
    thread.start()
    try:
        yield listener.getsockname()[1]
    finally:
        streams.stop()
        server.task_dispatcher.shutdown(timeout=STOP_S)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        thread.join(STOP_S)


def _channel_for(app: Flask) -> type:
    """waitress reads a whole body before the app sees it, so a huge one has to be refused by its headers."""

    def takes_uploads(path: str, method: str) -> bool:
        try:
            endpoint, _ = app.url_map.bind("").match(path, method)
        except HTTPException:
            return False
        return hasattr(app.view_functions[endpoint], "limit_bytes")

    class Parser(HTTPRequestParser):  # type: ignore[misc]
        adj: Any

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.body_rcv is not None and not takes_uploads(self.path, self.command):
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = ORDINARY_LIMIT_BYTES

    class Channel(HTTPChannel):  # type: ignore[misc]
        parser_class = Parser

    return Channel
