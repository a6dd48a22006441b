"""The record of every match: its set-up, its board, and each ruling as it was made."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from device.storage.database import Database, Statement
from device.table.setup import MatchSetup
from referee.board import Board
from referee.inputs import Json
from referee.messages import Message

FORMAT = 1
FILE_NAME = "journal.sqlite"

SCHEMA = """
CREATE TABLE matches (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, began TEXT NOT NULL,
    setup TEXT NOT NULL, board TEXT NOT NULL, clock_s REAL NOT NULL DEFAULT 0, state TEXT
);
CREATE TABLE entries (
    match_id TEXT NOT NULL, number INTEGER NOT NULL, clock_s REAL NOT NULL, source TEXT NOT NULL,
    ruling TEXT NOT NULL, PRIMARY KEY (match_id, number)
);
CREATE TABLE outbox (match_id TEXT PRIMARY KEY, revision INTEGER NOT NULL, result TEXT NOT NULL)
"""


@dataclass(frozen=True)
class Entry:
    number: int
    """From 1 in each match."""
    clock_s: float
    source: str
    """`camera`, `tap`, `button`, `hub`, `clock`, `answer`, `guess` or `replayed`."""
    ruling: Json
    """In English; each call's `why` is a key of the translation catalogues."""

    @property
    def refused(self) -> bool:
        return any(call["call"] == "refused" for call in self.ruling["calls"])

    def as_json(self) -> Json:
        return {
            "number": self.number,
            "clock_s": round(self.clock_s, 1),
            "source": self.source,
            **self.ruling,
        }


@dataclass(frozen=True)
class MatchRecord:
    id: str
    began: str
    """ISO 8601 in UTC. An offline box's date may be days out, so nothing is ordered by it."""
    setup: MatchSetup
    board: Json
    """The board file's contents as they were, so that editing a board changes no old match."""
    clock_s: float
    state: Json | None
    """The last public state; None before the first ruling."""


class Journal:
    """Only the Table writes matches here. Without a path it lives in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._db = Database(path, SCHEMA, FORMAT)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @property
    def warning(self) -> Message | None:
        return self._db.warning

    def copy_to(self, path: Path) -> None:
        self._db.copy_to(path)

    def begin(self, match_id: str, setup: MatchSetup, board: Board) -> None:
        began = datetime.now(UTC).isoformat(timespec="seconds")
        values = (match_id, began, setup.model_dump_json(), json.dumps(board.as_json()))
        never_played: Statement = ("DELETE FROM matches WHERE state IS NULL", ())
        self._db.write(
            [never_played, ("INSERT INTO matches (id, began, setup, board) VALUES (?, ?, ?, ?)", values)]
        )

    def record(self, match_id: str, entries: Sequence[Entry], result: Json | None = None) -> None:
        """Writes the entries together, and with them queues the match's result for the hub."""
        last = entries[-1]
        statements: list[Statement] = [
            (
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?)",
                (match_id, e.number, e.clock_s, e.source, json.dumps(e.ruling)),
            )
            for e in entries
        ]
        state = json.dumps(last.ruling["state"])
        statements.append(
            ("UPDATE matches SET clock_s = ?, state = ? WHERE id = ?", (last.clock_s, state, match_id))
        )
        if result:
            queued = (
                match_id,
                last.number,
                json.dumps({"match": match_id, "revision": last.number, **result}),
            )
            statements.append(("INSERT OR REPLACE INTO outbox VALUES (?, ?, ?)", queued))
        self._db.write(statements)

    def keep_clock(self, match_id: str, clock_s: float) -> None:
        self._db.write([("UPDATE matches SET clock_s = ? WHERE id = ?", (clock_s, match_id))])

    def retry(self) -> None:
        """Offers the disk again whatever it has refused."""
        self._db.write()

    def delete(self, match_id: str) -> None:
        self._db.write(
            (f"DELETE FROM {table} WHERE {key} = ?", (match_id,))
            for table, key in (("matches", "id"), ("entries", "match_id"), ("outbox", "match_id"))
        )
        self._db.scrub()

    def latest_id(self) -> str | None:
        rows = self._db.read("SELECT id FROM matches ORDER BY position DESC LIMIT 1")
        return rows[0]["id"] if rows else None

    def match(self, match_id: str) -> MatchRecord | None:
        rows = self._db.read("SELECT * FROM matches WHERE id = ?", match_id)
        return _record(rows[0]) if rows else None

    def matches(self, limit: int = -1, offset: int = 0) -> list[MatchRecord]:
        """The matches in which something was played, newest first."""
        query = "SELECT * FROM matches WHERE state IS NOT NULL ORDER BY position DESC LIMIT ? OFFSET ?"
        return [_record(row) for row in self._db.read(query, limit, offset)]

    def entries(self, match_id: str) -> list[Entry]:
        rows = self._db.read("SELECT * FROM entries WHERE match_id = ? ORDER BY number", match_id)
        return [
            Entry(row["number"], row["clock_s"], row["source"], json.loads(row["ruling"])) for row in rows
        ]

    def undelivered(self) -> list[Json]:
        """The newest result of each fixture's match that the hub has not yet acknowledged.

        Each has `match`, a rising `revision`, `fixture`, `score`, `shootout` and `winner`, which is
        null again once the ending has been undone.
        """
        return [
            json.loads(row["result"]) for row in self._db.read("SELECT result FROM outbox ORDER BY rowid")
        ]

    def mark_delivered(self, match_id: str, revision: int) -> None:
        self._db.write([("DELETE FROM outbox WHERE match_id = ? AND revision <= ?", (match_id, revision))])


def _record(row: Any) -> MatchRecord:
    setup = MatchSetup.model_validate_json(row["setup"])
    state = json.loads(row["state"] or "null")
    return MatchRecord(row["id"], row["began"], setup, json.loads(row["board"]), row["clock_s"], state)
