"""The record of every match: its set-up, its board, and each ruling as it was made."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Row
from typing import Any, Self, TypeVar

from device.storage.database import Database, Statement
from device.storage.journal_formats import (
    FIRST_SCHEMA,
    FORMAT,
    MIGRATIONS,
    StoredEntry,
    StoredMatch,
    StoredResult,
)
from device.storage.match_setup import MatchSetup
from device.storage.schema import UNUSABLE_ROW, checksum
from referee.board import Board
from referee.inputs import Json
from referee.messages import Message

FILE_NAME = "journal.sqlite"
SEALED_MATCH = ("id", "began", "setup", "board", "clock_s", "state")
SEALED_ENTRY = ("match_id", "number", "clock_s", "source", "ruling")
"""The columns that a row's `seal` is the checksum of."""
NO_MATCH = ""
"""In the table `kept`, the `match_id` of a preference."""

T = TypeVar("T")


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
    waiting: Json | None = None
    """The Table's open questions. They may name hidden cards, so they belong in no export."""


class Journal:
    """Only the Table writes matches here. Without a path it lives in memory.

    No read raises on damage: what cannot be read is passed over, and `warning` says so.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        checks = {"matches": _check_match, "outbox": _result, "kept": _kept_value}
        self._db = Database(path, FIRST_SCHEMA, FORMAT, MIGRATIONS, checks)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @property
    def warning(self) -> Message | None:
        return self._db.warning

    @property
    def saved(self) -> bool:
        """Whether the disk has every write and nothing that was erased."""
        return self._db.saved

    def retry(self) -> bool:
        """Offers the disk again whatever it has refused, and says whether all is saved."""
        return self._db.write()

    def snapshot(self) -> bytes:
        """The whole journal as a file."""
        return self._db.snapshot()

    def begin(self, match_id: str, setup: MatchSetup, board: Board) -> None:
        began = datetime.now(UTC).isoformat(timespec="seconds")
        values = (match_id, began, setup.model_dump_json(), json.dumps(board.as_json()))
        self._db.checkpoint()  # So that damage to the log can touch no earlier match.
        self._db.write(
            [
                ("DELETE FROM kept WHERE match_id IN (SELECT id FROM matches WHERE state IS NULL)", ()),
                ("DELETE FROM matches WHERE state IS NULL", ()),
                ("INSERT INTO matches (id, began, setup, board) VALUES (?, ?, ?, ?)", values),
                _sealing(match_id),
            ]
        )

    def record(
        self, match_id: str, entries: Sequence[Entry], result: Json | None = None, waiting: Json | None = None
    ) -> None:
        """Writes together any new entries, the match's result for the hub, and what it is `waiting` for."""
        rows = [(match_id, e.number, float(e.clock_s), e.source, json.dumps(e.ruling)) for e in entries]
        statements: list[Statement] = [
            *(("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", (*row, checksum(*row))) for row in rows),
            _keeping(match_id, "waiting", waiting),
        ]
        if entries:
            last = entries[-1]
            standing = (last.clock_s, json.dumps(last.ruling["state"]), match_id)
            statements += [
                ("UPDATE matches SET clock_s = ?, state = ? WHERE id = ?", standing),
                _sealing(match_id),
            ]
            if result:
                queued = (
                    match_id,
                    last.number,
                    json.dumps({"match": match_id, "revision": last.number, **result}),
                )
                statements.append(("INSERT OR REPLACE INTO outbox VALUES (?, ?, ?)", queued))
        self._db.write(statements)

    def keep_clock(self, match_id: str, clock_s: float) -> None:
        self._db.write(
            [("UPDATE matches SET clock_s = ? WHERE id = ?", (clock_s, match_id)), _sealing(match_id)]
        )

    def rename(self, match_id: str, setup: MatchSetup) -> None:
        """Replaces a match's set-up, for other names."""
        self._db.write(_renaming(match_id, setup))

    def keep_preference(self, name: str, value: object) -> bool:
        """Keeps a small JSON value over a restart; None forgets it."""
        return self._db.write([_keeping(NO_MATCH, name, value)])

    def preference(self, name: str) -> Any:
        """None if there is no such value."""
        return self._kept(NO_MATCH, name)

    def preferences(self) -> dict[str, Any]:
        rows = self._db.read("SELECT * FROM kept WHERE match_id = ?", NO_MATCH)
        return dict(self._readable(rows, lambda row: (row["name"], _kept_value(row))))

    def delete(self, match_id: str) -> bool:
        return self.erase([match_id])

    def erase(
        self,
        match_ids: Iterable[str],
        setups: Mapping[str, MatchSetup] | None = None,
        preferences: Mapping[str, object] | None = None,
    ) -> bool:
        """Deletes the matches, and replaces these set-ups and preferences, all in one write.

        No byte of what was there is left in the file or its log. False while the disk refuses.
        """
        keys = {"matches": "id", "entries": "match_id", "outbox": "match_id", "kept": "match_id"}
        statements = [_keeping(NO_MATCH, name, value) for name, value in (preferences or {}).items()]
        for match_id, setup in (setups or {}).items():
            statements += _renaming(match_id, setup)
        for match_id in match_ids:
            statements += [
                (f"DELETE FROM {table} WHERE {key} = ?", [match_id]) for table, key in keys.items()
            ]
        return self._db.erase(statements)

    def ids_mentioning(self, text: str) -> list[str]:
        """The matches, played or not, with this text as their id or in their set-up, as a class's id is."""
        query = "SELECT id FROM matches WHERE id = ? OR instr(setup, ?)"
        return [row["id"] for row in self._db.read(query, text, text)]

    def setups(self) -> dict[str, MatchSetup]:
        """Of every match, played or not, by its id."""
        records = self._readable(self._db.read("SELECT * FROM matches"), _record)
        return {record.id: record.setup for record in records}

    def report_damage(self) -> None:
        self._db.report_damage()

    def damaged_copies(self) -> list[Path]:
        """The journal as it was each time that it had to be mended."""
        return self._db.damaged_copies()

    def delete_damaged_copies(self, holding: Collection[str] | None = None) -> bool:
        """All of them, or those in which any of these texts is found. False if the disk refuses."""
        return self._db.delete_damaged_copies(holding)

    def delete_files(self) -> bool:
        """Closes the journal and deletes it, its log and its damaged copies. False if the disk refuses."""
        return self._db.delete()

    def latest_id(self) -> str | None:
        rows = self._db.read("SELECT id FROM matches ORDER BY position DESC LIMIT 1")
        return rows[0]["id"] if rows else None

    def match(self, match_id: str) -> MatchRecord | None:
        rows = self._db.read("SELECT * FROM matches WHERE id = ?", match_id)
        records = self._readable(rows, _record)
        return replace(records[0], waiting=self._kept(match_id, "waiting")) if records else None

    def matches(self, limit: int = -1, offset: int = 0) -> list[MatchRecord]:
        """The matches in which something was played, newest first."""
        query = "SELECT * FROM matches WHERE state IS NOT NULL ORDER BY position DESC LIMIT ? OFFSET ?"
        return self._readable(self._db.read(query, limit, offset), _record)

    def entries(self, match_id: str) -> list[Entry]:
        """They are too many to check at each start, so a damaged one is passed over here."""
        rows = self._db.read("SELECT * FROM entries WHERE match_id = ? ORDER BY number", match_id)
        return self._readable(rows, _entry)

    def undelivered(self) -> list[Json]:
        """The newest result of each fixture's match that the hub has not yet acknowledged.

        Each has `match`, a rising `revision`, `fixture`, `score`, `shootout` and `winner`, which is
        null again once the ending has been undone.
        """
        return self._readable(self._db.read("SELECT * FROM outbox ORDER BY rowid"), _result)

    def mark_delivered(self, match_id: str, revision: int) -> None:
        self._db.write([("DELETE FROM outbox WHERE match_id = ? AND revision <= ?", (match_id, revision))])

    def _kept(self, match_id: str, name: str) -> Any:
        rows = self._db.read("SELECT * FROM kept WHERE match_id = ? AND name = ?", match_id, name)
        return next(iter(self._readable(rows, _kept_value)), None)

    def _readable(self, rows: Iterable[Row], parse: Callable[[Row], T]) -> list[T]:
        parsed = []
        for row in rows:
            try:
                parsed.append(parse(row))
            except UNUSABLE_ROW:
                self._db.report_damage()
        return parsed


def is_whole(record: MatchRecord, entries: Sequence[Entry]) -> bool:
    """Whether no entry of the match has been lost to damage."""
    last_state = entries[-1].ruling["state"] if entries else None
    return last_state == record.state and all(entry.number == n for n, entry in enumerate(entries, 1))


def _sealing(match_id: str) -> Statement:
    return f"UPDATE matches SET seal = checksum({', '.join(SEALED_MATCH)}) WHERE id = ?", (match_id,)


def _renaming(match_id: str, setup: MatchSetup) -> list[Statement]:
    values = (setup.model_dump_json(), match_id)
    return [("UPDATE matches SET setup = ? WHERE id = ?", values), _sealing(match_id)]


def _keeping(match_id: str, name: str, value: object) -> Statement:
    if value is None:
        return "DELETE FROM kept WHERE match_id = ? AND name = ?", (match_id, name)
    row = (match_id, name, json.dumps(value))
    return "INSERT OR REPLACE INTO kept VALUES (?, ?, ?, ?)", (*row, checksum(*row))


def _is_sealed(row: Row, columns: Iterable[str]) -> bool:
    """False for a row from format 1, which has no checksum. Raises ValueError if the checksum is wrong."""
    if row["seal"] is not None and row["seal"] != checksum(*(row[column] for column in columns)):
        raise ValueError("the checksum is wrong")
    return row["seal"] is not None


def _check_match(row: Row) -> None:
    if not _is_sealed(row, SEALED_MATCH):
        _record(row)


def _record(row: Row) -> MatchRecord:
    setup, board = MatchSetup.model_validate_json(row["setup"]), json.loads(row["board"])
    state = json.loads(row["state"] or "null")
    if not _is_sealed(row, SEALED_MATCH):
        StoredMatch.model_validate({**dict(row), "board": board, "state": state})
    return MatchRecord(row["id"], row["began"], setup, board, row["clock_s"], state)


def _entry(row: Row) -> Entry:
    ruling = json.loads(row["ruling"])
    if not _is_sealed(row, SEALED_ENTRY):
        StoredEntry.model_validate({**dict(row), **ruling})
    return Entry(row["number"], row["clock_s"], row["source"], ruling)


def _result(row: Row) -> Json:
    result: Json = json.loads(row["result"])
    StoredResult.model_validate(result)
    return result


def _kept_value(row: Row) -> Any:
    _is_sealed(row, ("match_id", "name", "body"))
    return json.loads(row["body"])
