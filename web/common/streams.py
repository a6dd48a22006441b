"""Server-sent events. A stream is a task on the server's event loop, and holds no thread."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from flask import Response, current_app

from referee.inputs import Json
from referee.messages import Message, Translate
from web.common.asgi import Receive, Scope, Send, hand_over
from web.common.guard import Denied, unlocked
from web.common.languages import current_language, translator

STREAM_LIMIT = 100
"""For onlookers, and as many again for the screens that control something."""
HEARTBEAT_S = 3.0
"""Silence tells a screen that the link is dead."""
STREAM_AGE_S = 600.0
"""A tablet that vanished without closing frees its place by then. A live one reconnects at once."""
HEARTBEAT = b"event: beat\ndata: {}\n\n"
EVENT_STREAM = "text/event-stream; charset=utf-8"

TOO_MANY_SCREENS = Message("too_many_screens", "Too many screens are connected. Close one and try again.")


@dataclass(eq=False)
class Stream:
    source: "Broadcaster"
    controls: bool
    deadline: asyncio.Timeout
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    def end(self) -> None:
        """At once, even if it is waiting for a screen that does not read."""
        if not self.deadline.expired():
            self.deadline.reschedule(0)


class Streams:
    """The open streams of one app, oldest first. Only the event loop changes them."""

    def __init__(self) -> None:
        self.limit = STREAM_LIMIT
        self._open: tuple[Stream, ...] = ()
        self._loop: asyncio.AbstractEventLoop | None = None

    def count(self, source: "Broadcaster") -> int:
        return sum(stream.source is source for stream in self._open)

    def has_room_for_onlooker(self) -> bool:
        return sum(not stream.controls for stream in self._open) < self.limit

    def add(self, stream: Stream) -> None:
        """A screen that controls something always gets in, if need be in the place of the oldest such."""
        self._loop = asyncio.get_running_loop()
        peers = [each for each in self._open if each.controls == stream.controls]
        self._open += (stream,)
        if len(peers) >= self.limit:
            leaving = peers[0] if stream.controls else stream
            self.remove(leaving)
            leaving.end()

    def remove(self, stream: Stream) -> None:
        self._open = tuple(each for each in self._open if each is not stream)

    def wake(self, source: "Broadcaster") -> None:
        """From any thread."""
        if self._loop and self.count(source):
            with suppress(RuntimeError):  # The server has just stopped.
                self._loop.call_soon_threadsafe(self._wake, source)

    def end_all(self) -> None:
        for stream in self._open:
            stream.end()

    def _wake(self, source: "Broadcaster") -> None:
        for stream in self._open:
            if stream.source is source:
                stream.changed.set()


Renderings = dict[str, asyncio.Future[bytes]]
"""Of one state, by language."""


class Broadcaster:
    """Sends the newest state to every screen. A slow screen skips to the newest, and delays nobody."""

    def __init__(self, render: Callable[[Translate], Json]) -> None:
        self._render = render
        self._streams: Streams | None = None
        self._renderings: Renderings = {}

    def __len__(self) -> int:
        """How many screens are following."""
        return self._streams.count(self) if self._streams else 0

    def publish(self) -> None:
        """Says that the state has changed. Quick, from any thread: it is rendered on another."""
        self._renderings = {}
        if self._streams:
            self._streams.wake(self)

    def response(self, controls: bool | None = None) -> Response:
        """The current request's stream. By default a screen `controls` something if it is unlocked."""
        streams: Streams = current_app.extensions["streams"]
        self._streams = streams
        controls = unlocked() if controls is None else controls
        if not (controls or streams.has_room_for_onlooker()):
            raise Denied(503, TOO_MANY_SCREENS)
        language, seen = current_language(), self._renderings
        first = b"retry: 500\n" + self._event(language)  # Made afresh, since a running clock has moved on.

        async def follow(scope: Scope, receive: Receive, send: Send) -> None:
            headers = [(b"content-type", EVENT_STREAM.encode())]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            with suppress(TimeoutError):
                async with asyncio.timeout(0 if scope["method"] == "HEAD" else STREAM_AGE_S) as deadline:
                    stream = Stream(self, controls, deadline)
                    streams.add(stream)
                    watching = asyncio.create_task(_end_on_disconnect(stream, receive))
                    try:
                        await self._send_events(stream, send, language, first, seen)
                    finally:
                        watching.cancel()
                        streams.remove(stream)
            await send({"type": "http.response.body"})

        return hand_over(follow, Response(first, content_type=EVENT_STREAM))

    async def _send_events(
        self, stream: Stream, send: Send, language: str, event: bytes, seen: Renderings
    ) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await send({"type": "http.response.body", "body": event, "more_body": True})
            stream.changed.clear()
            if seen is self._renderings:
                beat = loop.call_later(HEARTBEAT_S, stream.changed.set)
                await stream.changed.wait()
                beat.cancel()
            if seen is self._renderings:
                event = HEARTBEAT
            else:
                seen = self._renderings
                if language not in seen:  # Off the loop, since rendering may wait for the Table's lock.
                    seen[language] = loop.run_in_executor(None, self._event, language)
                event = await asyncio.shield(seen[language])

    def _event(self, language: str) -> bytes:
        return f"data: {json.dumps(self._render(translator(language)), separators=(',', ':'))}\n\n".encode()


async def _end_on_disconnect(stream: Stream, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    stream.end()
