"""The tables that the hub knows of, and what it last heard from each."""

import re
from dataclasses import dataclass, replace
from typing import Any

from device.classroom.hub.records import KeptTable
from device.classroom.hub.store import Store
from device.classroom.protocol.messages import HEARTBEAT_S, TableState
from referee.inputs import InputError
from referee.messages import Message

MOST_TABLES = 400
SILENCE_S = 3 * HEARTBEAT_S
"""For a table whose last will was lost with the broker."""

TOO_MANY_TABLES = Message("too_many_tables", "The hub has no room for more tables. Remove some first.")


@dataclass(frozen=True)
class PaperClock:
    """The match clock of a table that has no device, for the projector."""

    ticket: str
    elapsed_s: float = 0.0
    running: bool = False


@dataclass(frozen=True)
class Presence:
    kept: KeptTable
    online: bool = False
    """Of a hosted table: whether a tablet is at it. A paper table always is."""
    state: TableState | None = None
    paper_clock: PaperClock | None = None
    heard_at: float = 0.0
    namesake: bool = False
    """A box that was turned away is asking for this name."""

    @property
    def name(self) -> str:
        return self.kept.name

    @property
    def hosted(self) -> bool:
        return self.kept.kind == "hosted"

    @property
    def paper(self) -> bool:
        return self.kept.kind == "paper"

    @property
    def reachable(self) -> bool:
        """Whether it would hear a command now. A hosted table does, even without its tablet."""
        return self.state is not None and (self.online or self.hosted)

    def clock_s(self, now: float) -> float:
        if self.paper_clock:
            return self.paper_clock.elapsed_s + (now - self.heard_at) * self.paper_clock.running
        state = self.state
        return state.clock_s + (now - self.heard_at) * (state.running and self.online) if state else 0.0


class Roster(dict[str, Presence]):
    """By name. The names are stored, so a table that is missing after a restart shows as offline."""

    def __init__(self, store: Store) -> None:
        super().__init__({kept.name: Presence(kept, online=kept.kind == "paper") for kept in store.tables()})
        self._store = store

    def enrol(self, kept: KeptTable) -> None:
        if len(self) >= MOST_TABLES:
            raise InputError(TOO_MANY_TABLES)
        self._store.keep_table(kept)
        self[kept.name] = Presence(kept, online=kept.kind == "paper")

    def admits(self, name: str, signer: str | None, speaks_now: bool) -> bool:
        """Whether a box that signs with this key is the table of that name.

        A name passes to another box only while its owner is away and holds no class's names.
        """
        if name not in self:
            self.enrol(KeptTable(name=name, signer=signer))
        table = self[name]
        vacant = table.kept.signer is None or (speaks_now and not (table.online or table.kept.classes))
        if table.kept.kind == "box" and signer and vacant:
            self.keep(name, signer=signer)
        return table.kept.kind == "box" and self[name].kept.signer == signer

    def amend(self, name: str, **changes: Any) -> None:
        self[name] = replace(self[name], **changes)

    def keep(self, name: str, **changes: object) -> None:
        """Changes what is stored of a table."""
        if (kept := self[name].kept.model_copy(update=changes)) != self[name].kept:
            self._store.keep_table(kept)
            self.amend(name, kept=kept)

    def drop(self, name: str) -> None:
        if self.pop(name, None):
            self._store.drop_table(name)

    def boxes(self) -> list[Presence]:
        return [table for table in self.values() if table.kept.kind == "box"]

    def in_order(self) -> list[Presence]:
        """As people count: Table 2 before Table 10."""
        return sorted(self.values(), key=lambda each: re.sub(r"\d+", _padded, each.name.casefold()))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(8)
