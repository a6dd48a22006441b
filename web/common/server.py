"""Runs an app on uvicorn, in a thread of this process, over plain HTTP and TLS at once."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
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
TLS_PORT_STEP = 443 - 80
"""From the plain port to the secure one, so that 8080 goes with 8443."""
HIGHEST_PORT = 65535


@contextmanager
def serve(app: Flask, host: str, port: int, certificate: Path | None = None) -> Iterator[int]:
    """Serves until the block ends. Gives the plain port, which is any free one if `port` is 0.

    With a PEM file that holds a `certificate` and its key, it also serves TLS, at `app.config["TLS_PORT"]`.
    """
    with ExitStack() as stack:
        connections = Connections()
        asgi = AsgiApp(app, stack.enter_context(Workers(VIEW_THREADS, "view")), connections.serving)
        plain = stack.enter_context(_listener(host, port))
        servers = {plain: _server(asgi, connections)}
        port = plain.getsockname()[1]
        if certificate:
            secure = stack.enter_context(_secure_listener(host, port))
            servers[secure] = _server(asgi, connections, certificate)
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


def _secure_listener(host: str, plain_port: int) -> socket.socket:
    """On the same port at every start, so that a phone finds its way back; if that is taken, on any."""
    if plain_port + TLS_PORT_STEP <= HIGHEST_PORT:
        with suppress(InputError):
            return _listener(host, plain_port + TLS_PORT_STEP)
    return _listener(host, 0)


def _server(asgi: AsgiApp, connections: Connections, certificate: Path | None = None) -> uvicorn.Server:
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
        ssl_certfile=certificate,
    )
    try:
        config.load()
    except OSError as error:
        cause = Message("unreadable", "cannot be read (%(detail)s)", {"detail": error.strerror})
        raise InputError(cause, certificate) from None
    return uvicorn.Server(config)
