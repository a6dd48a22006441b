"""The server's open connections: their number is bounded, and one that nobody reads is dropped."""

import asyncio
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_CONNECTIONS = 500
"""A browser keeps up to six open, and opens another without complaint if an idle one is closed."""
BLOCKED_S = 20.0
"""How long a peer may leave its full buffer unread."""


class Connections:
    """Used from the event loop alone. A connection is known by its peer's address and port."""

    def __init__(self) -> None:
        open_files = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1  # 256 on macOS.
        self._limit = min(MOST_CONNECTIONS, open_files * 2 // 3) if open_files > 0 else MOST_CONNECTIONS
        self._open: dict[asyncio.Transport, object] = {}
        """The one that has been silent longest comes first."""
        self._being_served: Counter[object] = Counter()

    @contextmanager
    def serving(self, scope: dict[str, Any]) -> Iterator[None]:
        peer = Counter([scope["client"]])
        self._being_served += peer
        try:
            yield
        finally:
            self._being_served -= peer

    def add(self, transport: asyncio.Transport) -> None:
        """At the limit, the connection that has been idle longest makes room."""
        self._open[transport] = tuple(transport.get_extra_info("peername") or ())[:2]
        if len(self._open) > self._limit:
            idlest = next(each for each, peer in self._open.items() if peer not in self._being_served)
            self.remove(idlest)
            idlest.abort()

    def heard_from(self, transport: asyncio.Transport) -> None:
        if transport in self._open:
            self._open[transport] = self._open.pop(transport)

    def remove(self, transport: asyncio.Transport) -> None:
        self._open.pop(transport, None)

    def abort_all(self) -> None:
        for transport in list(self._open):
            transport.abort()

    def protocol(self) -> type[asyncio.Protocol]:
        """uvicorn's HTTP protocol, which has no such limits, reporting here through asyncio's callbacks."""
        connections = self

        class Reporting(H11Protocol):
            _blocked: asyncio.TimerHandle | None = None

            def connection_made(self, transport: Any) -> None:
                super().connection_made(transport)
                self._wire = transport
                connections.add(transport)

            def data_received(self, data: bytes) -> None:
                connections.heard_from(self._wire)
                super().data_received(data)

            def pause_writing(self) -> None:
                super().pause_writing()
                self._blocked = asyncio.get_running_loop().call_later(BLOCKED_S, self._wire.abort)

            def resume_writing(self) -> None:
                super().resume_writing()
                if self._blocked:
                    self._blocked.cancel()

            def connection_lost(self, exc: Exception | None) -> None:
                connections.remove(self._wire)
                super().connection_lost(exc)

        return Reporting
