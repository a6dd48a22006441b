"""Server-sent events. Each open stream holds one of the server's threads, so they are capped."""

import json
import threading
import time
from collections.abc import Callable, Iterator

from flask import Response, current_app

from referee.inputs import Json
from referee.messages import Message, Translate
from web.common.guard import Denied
from web.common.languages import current_language, translator

STREAM_LIMIT = 100
HEARTBEAT_S = 3.0
"""A write is the only way to notice a closed screen, and silence tells a screen that the link is dead."""
STREAM_AGE_S = 600.0
"""A tablet that vanished without closing frees its place by then. A live one reconnects at once."""
HEARTBEAT = b"event: beat\ndata: {}\n\n"

TOO_MANY_SCREENS = Message("too_many_screens", "Too many screens are connected. Close one and try again.")


class Streams:
    """The open streams of one app, each known by the event that wakes it."""

    def __init__(self) -> None:
        self.limit = STREAM_LIMIT
        self.stopping = False
        self._open: dict[threading.Event, Broadcaster] = {}
        self._lock = threading.Lock()

    def count(self, source: "Broadcaster") -> int:
        with self._lock:
            return list(self._open.values()).count(source)

    def open(self, source: "Broadcaster") -> threading.Event:
        with self._lock:
            if len(self._open) >= self.limit or self.stopping:
                raise Denied(503, TOO_MANY_SCREENS)
            wake = threading.Event()
            self._open[wake] = source
            return wake

    def close(self, wake: threading.Event) -> None:
        with self._lock:
            self._open.pop(wake, None)

    def wake(self, source: "Broadcaster | None" = None) -> None:
        """Wakes the streams of one source, or all."""
        with self._lock:
            for wake, its_source in self._open.items():
                if source in (None, its_source):
                    wake.set()

    def stop(self) -> None:
        self.stopping = True
        self.wake()


class Broadcaster:
    """Sends the newest state to every screen. A slow screen skips to the newest, and delays nobody."""

    def __init__(self, render: Callable[[Translate], Json]) -> None:
        self._render = render
        self._streams: Streams | None = None
        self._rendered: dict[str, bytes] = {}
        self._rendering = threading.Lock()

    def __len__(self) -> int:
        """How many screens are following."""
        return self._streams.count(self) if self._streams else 0

    def publish(self) -> None:
        """Says that the state has changed. Quick, from any thread: the streams' own threads render it."""
        self._rendered = {}
        if self._streams:
            self._streams.wake(self)

    def response(self) -> Response:
        """The stream for the current request."""
        streams: Streams = current_app.extensions["streams"]
        self._streams = streams
        wake = streams.open(self)
        response = Response(self._events(streams, wake, current_language()), mimetype="text/event-stream")
        response.call_on_close(lambda: streams.close(wake))
        return response

    def _events(self, streams: Streams, wake: threading.Event, language: str) -> Iterator[bytes]:
        closes_at = time.monotonic() + STREAM_AGE_S
        yield b"retry: 500\n" + self._event(language)  # Made afresh, since a running clock has moved on.
        while not streams.stopping and time.monotonic() < closes_at:
            if wake.wait(HEARTBEAT_S):
                wake.clear()
                if not streams.stopping:
                    yield self._shared_event(language)
            else:
                yield HEARTBEAT

    def _shared_event(self, language: str) -> bytes:
        with self._rendering:
            rendered = self._rendered
            if language not in rendered:
                rendered[language] = self._event(language)
            return rendered[language]

    def _event(self, language: str) -> bytes:
        return f"data: {json.dumps(self._render(translator(language)), separators=(',', ':'))}\n\n".encode()
