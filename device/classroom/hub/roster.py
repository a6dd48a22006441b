"""The tables that the hub knows of, and what it last heard from each."""

import re
from dataclasses import dataclass, replace
from typing import Any

from device.classroom.hub.store import Store
from device.classroom.protocol.messages import HEARTBEAT_S, TableState
from referee.inputs import InputError
from referee.messages import Message

MOST_TABLES = 400
SILENCE_S = 3 * HEARTBEAT_S
"""For a table whose last will was lost with the broker."""

TOO_MANY_TABLES = Message("too_many_tables", "The hub has no room for more tables. Remove some first.")


@dataclass(frozen=True)
class Presence:
    name: str
    key: str | None = None
    """The secret in a hosted table's QR code. A box has none."""
    online: bool = False
    """Of a hosted table: whether a tablet is at it."""
    state: TableState | None = None
    heard_at: float = 0.0
    name_in_use: bool = False
    needs_rules: bool = True
    """It has not yet been seen with the teacher's newest rules."""

    @property
    def hosted(self) -> bool:
        return self.key is not None

    @property
    def clashes(self) -> bool:
        return self.name_in_use or bool(self.state and self.state.name_in_use)

    def clock_s(self, now: float) -> float:
        state = self.state
        return (
            0.0 if state is None else state.clock_s + (now - self.heard_at) * (state.running and self.online)
        )


class Roster(dict[str, Presence]):
    """By name. The names are stored, so a table that is missing after a restart shows as offline."""

    def __init__(self, store: Store) -> None:
        super().__init__({name: Presence(name, key) for name, key in store.tables().items()})
        self._store = store

    def enrol(self, name: str, key: str | None = None) -> Presence:
        if name not in self:
            if len(self) >= MOST_TABLES:
                raise InputError(TOO_MANY_TABLES)
            self._store.keep_table(name, key)
            self[name] = Presence(name, key)
        return self[name]

    def amend(self, name: str, **changes: Any) -> None:
        self[name] = replace(self[name], **changes)

    def drop(self, name: str) -> None:
        if self.pop(name, None):
            self._store.drop_table(name)

    def silent(self, now: float) -> list[str]:
        boxes = (each for each in self.values() if each.online and not each.hosted)
        return [box.name for box in boxes if now - box.heard_at > SILENCE_S]

    def in_order(self) -> list[Presence]:
        """As people count: Table 2 before Table 10."""
        return sorted(self.values(), key=lambda each: re.sub(r"\d+", _padded, each.name.casefold()))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(8)
