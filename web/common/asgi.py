"""The Flask app as an ASGI app, with routes that leave Flask's threads free.

Every request passes through Flask, and so through the guard. A view may then `hand_over` to a plain ASGI
handler, which runs on the event loop: that is how an event stream stays open without holding a thread.
"""

import asyncio
import io
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AbstractContextManager, suppress
from typing import Any

from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ
from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException
from werkzeug.test import run_wsgi_app
from werkzeug.wsgi import FileWrapper

from web.common.guard import BODY_LIMIT_BYTES
from web.common.workers import Workers

Scope = dict[str, Any]
Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]
Handler = Callable[[Scope, Receive, Send], Awaitable[None]]

HANDLER_KEY = "touchline.handler"
DRAINED_BYTES = 1 << 20
"""A body that is too large is read and dropped up to here. Left unread, it may cost its sender the reply."""
BODY_SILENCE_S = 30.0
"""A sender that is silent for this long in the middle of a body counts as gone."""
FILE_BLOCK_BYTES = 256 << 10
BLOCKS_QUEUED = 16
"""A reply of up to 4 MB frees its thread at once, however slowly it is read."""
DISCONNECT: Event = {"type": "http.disconnect"}


def hand_over(handler: Handler, response: Response | None = None) -> Response:
    """For a view to return: `handler` then answers in its place, and is given the guard's headers to send.

    `response` stands in where there is no ASGI server, as under Flask's test client.
    """
    request.environ.get("asgi.scope", {})[HANDLER_KEY] = handler
    return response or Response()


def plain_asgi(view: Callable[..., Handler]) -> Callable[..., Response]:
    """For a route that is asked many times a second. It goes directly above the function.

    The view runs on the event loop, after the guard, so it must neither block nor read the body. It may raise
    Denied. It returns the handler, for which a body past the route's limit ends in `http.disconnect`.
    """

    def handing_over(**variables: object) -> Response:
        return hand_over(view(**variables))

    handing_over.__name__ = view.__name__
    handing_over.runs_on_loop = True  # type: ignore[attr-defined]
    return handing_over


async def read_all(receive: Receive) -> bytes | None:
    """The request's body, or None if its sender has gone."""
    parts = []
    while (event := await receive())["type"] == "http.request":
        parts.append(event.get("body", b""))
        if not event.get("more_body"):
            return b"".join(parts)
    return None


async def reply(send: Send, status: int, body: bytes = b"", content_type: str = "application/json") -> None:
    headers = [(b"content-type", content_type.encode()), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


class AsgiApp:
    """`serving` marks the time during which a request's connection is being answered, not waited for."""

    def __init__(
        self, app: Flask, workers: Workers, serving: Callable[[Scope], AbstractContextManager[None]]
    ) -> None:
        self._app, self._serving = app, serving
        self._threaded: Any = WSGIMiddleware(self._wsgi, send_queue_size=BLOCKS_QUEUED)
        self._threaded.executor = workers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        view = self._view_for(scope)
        on_loop = hasattr(view, "runs_on_loop")
        body = _Body(receive, getattr(view, "limit_bytes", BODY_LIMIT_BYTES))
        # An upload is read only once the guard has passed it. Any other body is awaited here, where a slow
        # sender holds no thread.
        if not (on_loop or hasattr(view, "limit_bytes") or await body.prefetch(scope)):
            return
        flask_headers: list[tuple[bytes, bytes]] = []

        async def send_for_flask(event: Event) -> None:
            if event["type"] == "http.response.start" and event["status"] != 200:
                scope.pop(HANDLER_KEY, None)
            if HANDLER_KEY in scope:
                flask_headers.extend(event.get("headers", ()))
            else:
                await send(event)

        async def send_for_handler(event: Event) -> None:
            if event["type"] == "http.response.start":
                own = list(event.get("headers", ()))
                replaced = {b"content-length", b"content-type", *(name for name, _ in own)}
                event = event | {"headers": own + [each for each in flask_headers if each[0] not in replaced]}
            await send(event)

        with self._serving(scope):
            await (self._on_loop if on_loop else self._threaded)(scope, body.receive, send_for_flask)
            if handler := scope.get(HANDLER_KEY):
                await handler(scope, body.receive, send_for_handler)

    def _view_for(self, scope: Scope) -> object:
        with suppress(HTTPException):
            endpoint, _ = self._app.url_map.bind("").match(scope["path"], scope["method"])
            return self._app.view_functions[endpoint]
        return None

    def _wsgi(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        environ["wsgi.file_wrapper"] = lambda file, _block_bytes=0: FileWrapper(file, FILE_BLOCK_BYTES)
        if "HTTP_TRANSFER_ENCODING" in environ:
            environ["wsgi.input_terminated"] = True  # Or Flask would take a chunked body for an empty one.
        return self._app(environ, start_response)

    async def _on_loop(self, scope: Any, _receive: Receive, send: Send) -> None:
        no_body: Any = io.BytesIO()
        environ: Any = build_environ(scope, no_body)
        chunks, status, headers = run_wsgi_app(self._wsgi, environ, buffered=True)
        encoded = [(name.lower().encode(), value.encode("latin-1")) for name, value in headers]
        await send({"type": "http.response.start", "status": int(status[:3]), "headers": encoded})
        await send({"type": "http.response.body", "body": b"".join(chunks)})


class _Body:
    """A request's body, with limits on its size and on its sender's silence."""

    def __init__(self, receive: Receive, limit_bytes: int) -> None:
        self._receive, self._limit_bytes = receive, limit_bytes
        self._read_bytes, self._whole = 0, False
        self._prefetched: Event | None = None

    async def receive(self) -> Event:
        if self._prefetched:
            event, self._prefetched = self._prefetched, None
            return event
        event = await self._next()
        return event if self._read_bytes <= self._limit_bytes else DISCONNECT

    async def prefetch(self, scope: Scope) -> bool:
        """Reads it all and states its length in the headers, for the guard. False if its sender has gone."""
        if int(dict(scope["headers"]).get(b"content-length", 0)) > DRAINED_BYTES:
            return True
        kept = bytearray()
        while not self._whole and self._read_bytes <= DRAINED_BYTES:
            event = await self._next()
            if event["type"] != "http.request":
                return False
            kept += event.get("body", b"")[: self._limit_bytes - len(kept)]
        others = [
            each for each in scope["headers"] if each[0] not in (b"content-length", b"transfer-encoding")
        ]
        scope["headers"] = [*others, (b"content-length", b"%d" % self._read_bytes)]
        self._prefetched = {"type": "http.request", "body": bytes(kept)}
        return True

    async def _next(self) -> Event:
        with suppress(TimeoutError):
            async with asyncio.timeout(None if self._whole else BODY_SILENCE_S):
                event = await self._receive()
            self._read_bytes += len(event.get("body", b""))
            self._whole = not event.get("more_body")
            return event
        return DISCONNECT
