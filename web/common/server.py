"""Runs an app on uvicorn, in a thread of this process, over plain HTTP and TLS at once."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from flask import Flask

from referee.inputs import InputError
from referee.messages import Message
from web.common.asgi import AsgiApp
from web.common.connections import Connections
from web.common.workers import Workers

VIEW_THREADS = 16
RENDERING_THREADS = 3
"""For the event streams, one for each language, so that no slow view delays a call."""
HEADER_LIMIT_BYTES = 32 << 10
WAITING_CONNECTIONS = 256
KEEP_ALIVE_S = 30
STOP_S = 0.4
"""How long a request that is under way may go on after the server is told to stop."""
GIVE_UP_S = 5.0
"""The longest wait for an event loop that is starved or stuck."""


@dataclass(frozen=True)
class Tls:
    port: int
    """0 for any free one. The app finds the port in `app.config["TLS_PORT"]`."""
    certificate: Path
    key: Path | None = None
    """None if the certificate's PEM file holds it too."""


@contextmanager
def serve(app: Flask, host: str, port: int, tls: Tls | None = None) -> Iterator[int]:
    """Serves until the block ends. Gives the plain port, which is any free one if `port` is 0."""
    with ExitStack() as stack:
        connections = Connections()
        asgi = AsgiApp(app, stack.enter_context(Workers(VIEW_THREADS, "view")), connections.serving)
        plain = stack.enter_context(_listener(host, port))
        servers = {plain: _server(asgi, connections)}
        if tls:
            secure = stack.enter_context(_listener(host, tls.port))
            servers[secure] = _server(asgi, connections, tls)
            app.config["TLS_PORT"] = secure.getsockname()[1]
        stop: Future[None] = Future()
        closed = threading.Event()

        async def run() -> None:
            asyncio.get_running_loop().set_default_executor(Workers(RENDERING_THREADS, "rendering"))
            running = asyncio.gather(*(server.serve([listener]) for listener, server in servers.items()))
            await asyncio.wrap_future(stop)
            for server in servers.values():
                server.should_exit = True
            app.extensions["streams"].end_all()
            await asyncio.wait([running], timeout=STOP_S)
            connections.abort_all()
            closed.set()
            await running  # A slow view may still be at work, and needs the loop to finish.

        port = plain.getsockname()[1]
        threading.Thread(target=asyncio.run, args=[run()], name="web", daemon=True).start()
        try:
            yield port
        finally:
            stop.set_result(None)
            closed.wait(GIVE_UP_S)


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), backlog=WAITING_CONNECTIONS)
    except OSError as error:
        values = {"port": port, "detail": error.strerror}
        raise InputError(Message("port_busy", "cannot serve on port %(port)s (%(detail)s)", values)) from None
    # Connections inherit this. Without it a reply's second packet waits 40 ms for the first one's receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _server(asgi: AsgiApp, connections: Connections, tls: Tls | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        asgi,
        interface="asgi3",
        http=connections.protocol(),
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,  # Or a header could choose the address that wrong PINs are counted against.
        server_header=False,
        backlog=WAITING_CONNECTIONS,
        timeout_keep_alive=KEEP_ALIVE_S,
        h11_max_incomplete_event_size=HEADER_LIMIT_BYTES,
        ssl_certfile=tls.certificate if tls else None,
        ssl_keyfile=tls.key if tls else None,
    )
    try:
        config.load()
    except OSError as error:
        cause = Message("unreadable", "cannot be read (%(detail)s)", {"detail": error.strerror})
        raise InputError(cause, tls and tls.certificate) from None
    return uvicorn.Server(config)
