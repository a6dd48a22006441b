"""Tables that live in the hub's own process, and so need no broker."""

import hashlib
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from device.classroom.member.member import Member
from device.classroom.protocol.messages import Note
from device.classroom.protocol.topics import FromTable
from device.storage.boards.shelf import Shelf
from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from device.table.table import Table
from referee.messages import Message

FOLDER_NAME = "tables"
MOST_HOSTED = 30

TABLE_GONE = Message("table_gone", "This table is no longer there. Ask the teacher for a new QR code.")


class HostedTable:
    """`id` is public, and stands in its address. Only a tablet that knows `key` may control it."""

    def __init__(
        self,
        name: str,
        key: str,
        data: Path | None,
        shelf: Shelf,
        send: Callable[[FromTable, Note], None],
        now: Callable[[], float],
    ) -> None:
        self.name, self.key = name, key
        self.id = hashlib.sha256(key.encode()).hexdigest()[:8]
        self.attended: Callable[[], bool] = bool
        """Whether a tablet is at it. The pages know, and put their own function here."""
        self.journal = Journal(data / FOLDER_NAME / f"{self.id}.sqlite" if data else None)
        self.table = Table(self.journal, shelf, now)
        self.equipment = ExitStack()
        """What runs for as long as the table does, such as a camera. It is closed before the journal."""
        self.member = self.equipment.enter_context(Member(self.table, name, send))
        self.member.begin_session()

    def close(self) -> None:
        self.equipment.close()
        self.journal.close()

    def delete(self) -> bool:
        """Says whether its files are gone. A new match makes its screens ask for it, and hear TABLE_GONE."""
        self.equipment.close()
        self.table.new_match(MatchSetup())
        return self.journal.delete_files()
