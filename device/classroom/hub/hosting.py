"""Tap-only tables that live in the hub's own process, and so need no broker."""

import hashlib
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from device.classroom.member.member import Member
from device.classroom.protocol.messages import Note
from device.classroom.protocol.topics import FromTable
from device.storage.journal import Journal
from device.table.table import Table

FOLDER_NAME = "tables"
MOST_HOSTED = 30


class HostedTable:
    """`id` is public, and stands in its address. Only a tablet that knows `key` may control it."""

    def __init__(
        self, name: str, key: str, data: Path | None, send: Callable[[FromTable, Note], None]
    ) -> None:
        self.name, self.key = name, key
        self.id = hashlib.sha256(key.encode()).hexdigest()[:8]
        self.attended: Callable[[], bool] = bool
        """Whether a tablet is at it. The pages know, and put their own function here."""
        self._path = data / FOLDER_NAME / f"{self.id}.sqlite" if data else None
        self._open = ExitStack()
        self.journal = self._open.enter_context(Journal(self._path))
        self.table = Table(self.journal)
        self.member = self._open.enter_context(Member(self.table, self.journal, name, send))
        self.member.begin_session()

    def close(self) -> None:
        self._open.close()

    def delete(self) -> None:
        self.close()
        if self._path:
            self._path.unlink(missing_ok=True)
