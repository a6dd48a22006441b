"""The room's tables as one: adding and removing them, hearing them, and telling them, whatever their kind."""

import secrets
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Literal, Protocol

from device.addresses import table_name
from device.classroom.hub.hosting import MOST_HOSTED, HostedTable
from device.classroom.hub.records import KeptTable
from device.classroom.hub.roster import SILENCE_S, TOO_MANY_TABLES, Roster
from device.classroom.protocol.messages import (
    Command,
    HubStatus,
    Note,
    Receipt,
    Status,
    TableState,
    Welcome,
    class_of,
)
from device.classroom.protocol.topics import FromTable
from device.storage.boards import shelf
from referee.inputs import InputError

Source = Literal["box", "retained", "hosted"]


class Wire(Protocol):
    """The way to the tables that have their own box. No method may block."""

    def tell(self, name: str, note: Command | Receipt | Welcome, signer: str | None) -> None:
        """Pupils' names go only to a box that has a key, and sealed for it."""

    def announce(self) -> None:
        """Publishes `Hub.status` again."""

    def wipe(self, name: str, channels: Iterable[FromTable]) -> None:
        """Clears what the broker retains of a table."""

    def mirror(self, name: str, channel: FromTable, note: Note) -> None:
        """Publishes a hosted table's news for other listeners."""


class Tables:
    """The hub calls it under its lock. `hear` is where hosted tables' notes go, from their own threads."""

    def __init__(
        self,
        roster: Roster,
        data: Path | None,
        hear: Callable[[str, Note, Source], None],
        now: Callable[[], float],
    ) -> None:
        self.wire: Wire | None = None
        self.hosted: dict[str, HostedTable] = {}
        """By name. Replaced, never changed, so it can be read without the lock."""
        self.shelf = shelf.Shelf(data / shelf.FOLDER_NAME if data else None)
        """The boards of all hosted tables."""
        self._roster, self._data, self._hear, self._now = roster, data, hear, now

    def add(self, count: int, named: Callable[[int], str], kind: Literal["hosted", "paper"]) -> None:
        """Each gets the lowest number whose name is free."""
        if sum(table.kept.kind == kind for table in self._roster.values()) + count > MOST_HOSTED:
            raise InputError(TOO_MANY_TABLES)
        names = (table_name(named(number)) for number in range(1, len(self._roster) + count + 1))
        for name in [name for name in names if name not in self._roster][:count]:
            key = secrets.token_urlsafe(12) if kind == "hosted" else None
            self._roster.enrol(KeptTable(name=name, kind=kind, key=key))

    def host(self, status: HubStatus) -> None:
        """Starts the hosted tables that are not running yet."""
        for name, table in list(self._roster.items()):
            if table.kept.key and name not in self.hosted:
                send = partial(self._hear_hosted, name)
                hosted = HostedTable(name, table.kept.key, self._data, self.shelf, send, self._now)
                hosted.member.receive(status)
                self.hosted = self.hosted | {name: hosted}

    def remove(self, name: str) -> HostedTable | None:
        """Gives a hosted table, to be deleted outside the lock, for which its thread may be waiting."""
        hosted = self.hosted.get(name)
        self._roster.drop(name)
        self.hosted = {other: table for other, table in self.hosted.items() if other != name}
        if self.wire and not hosted:
            self.wire.wipe(name, ("status", "state"))
        return hosted

    def admit(self, name: str, note: Note, source: Source, signer: str | None) -> bool:
        """Notes what a table says of itself, and whether it really is that table that speaks.

        Only a box that speaks now is online: what the broker retains may have outlived it.
        """
        if source == "hosted":
            genuine = name in self._roster  # Unless it was removed a moment ago.
        else:
            genuine = self._roster.admits(name, signer, speaks_now=source == "box")
            leaving = isinstance(note, Status) and not note.online
            if source == "box" and signer:
                self._greet(name, note, signer, genuine, leaving)
            if genuine and (leaving or (source == "box" and isinstance(note, TableState))):
                self._roster.amend(name, online=not leaving)
        if genuine and isinstance(note, TableState):
            self._roster.amend(name, state=note, heard_at=self._now())
            self._roster.keep(name, classes=self._roster[name].kept.classes - set(note.forgotten))
        return genuine

    def tell(self, name: str, note: Command | Receipt) -> None:
        kept = self._roster[name].kept
        if isinstance(note, Command) and note.fixture:
            self._roster.keep(name, classes=kept.classes | {class_of(note.fixture)})
        if name in self.hosted:
            self.hosted[name].member.receive(note)
        elif self.wire:
            self.wire.tell(name, note, kept.signer)

    def announce_deletion(self, class_id: str, status: HubStatus) -> None:
        for hosted in self.hosted.values():
            hosted.member.receive(status)
        for box in self._roster.boxes():
            if box.state is None or class_id in (box.state.class_id, class_of(box.state.fixture or "")):
                self._roster.amend(box.name, state=None)
                if self.wire:
                    self.wire.wipe(box.name, ("state",))
        if self.wire:
            self.wire.announce()

    def take_the_register(self) -> bool:
        """Finds silent boxes and unattended hosted tables, and says whether anything has changed."""
        found = {box.name: False for box in self._roster.boxes() if self._now() - box.heard_at > SILENCE_S}
        found |= {name: hosted.attended() for name, hosted in self.hosted.items()}
        changed = {name: online for name, online in found.items() if self._roster[name].online != online}
        for name, online in changed.items():
            self._roster.amend(name, online=online)
        return bool(changed)

    def _greet(self, name: str, note: Note, signer: str, genuine: bool, leaving: bool) -> None:
        known = self._roster[name].state
        new = isinstance(note, TableState) and (
            note.name_in_use or not known or known.session != note.session
        )
        if not genuine:
            self._roster.amend(name, namesake=not leaving)
        if self.wire and (new or (isinstance(note, Status) and note.online)):
            self.wire.tell(name, Welcome(key=signer, accepted=genuine), signer)

    def _hear_hosted(self, name: str, channel: FromTable, note: Note) -> None:
        self._hear(name, note, "hosted")
        if self.wire and channel != "results":
            self.wire.mirror(name, channel, note)
