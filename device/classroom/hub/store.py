"""What the hub keeps through a restart."""

from collections.abc import Mapping
from pathlib import Path

from device.classroom.protocol.messages import Id, MatchRules, ResultNote
from device.storage.database import NOT_SAVING, Database
from referee.inputs import Model
from referee.messages import Message
from referee.tournament.fixtures import Result
from referee.tournament.tournament import Tournament

FORMAT = 1
FILE_NAME = "hub.sqlite"

SCHEMA = """
CREATE TABLE documents (name TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE tables (name TEXT PRIMARY KEY, key TEXT);
CREATE TABLE bookings (fixture TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE results (position INTEGER PRIMARY KEY, match_id TEXT NOT NULL UNIQUE, body TEXT NOT NULL)
"""


class KeptLesson(Model):
    match_rules: MatchRules | None = None
    """None leaves each table to its own."""
    left_s: float | None = None
    """On the countdown, when it was last saved."""
    deleted_classes: tuple[Id, ...] = ()


class SchoolClass(Model):
    id: str
    edition: int = 1
    """Rises with each new draw, so that no result of an earlier one counts."""
    tournament: Tournament
    automatic: bool = False
    """Send each next match without waiting for the teacher."""


class Booking(Model):
    """What has been done with one fixture."""

    attempt: int = 1
    table: str | None = None
    entered: Result | None = None
    """The teacher's word, which outranks any table's."""


class Store:
    """Without a path it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self._db = Database(path, SCHEMA, FORMAT)

    def close(self) -> None:
        self._db.close()

    @property
    def warning(self) -> Message | None:
        return self._db.warning

    def saved(self) -> bool:
        """Whether everything is on disk, after offering it again whatever it has refused."""
        if self._db.warning == NOT_SAVING:
            self._db.write()
        return self._db.warning != NOT_SAVING

    def lesson(self) -> KeptLesson:
        return KeptLesson.model_validate_json(self._document("lesson") or "{}")

    def keep_lesson(self, lesson: KeptLesson) -> None:
        self._keep("lesson", lesson)

    def school_class(self) -> SchoolClass | None:
        body = self._document("class")
        return SchoolClass.model_validate_json(body) if body else None

    def keep_class(self, school_class: SchoolClass) -> None:
        self._keep("class", school_class)

    def replace_class(self, school_class: SchoolClass | None) -> None:
        """Leaves nothing of the class before, in the file or its write-ahead log."""
        old = ("documents WHERE name = 'class'", "bookings", "results")
        new = [school_class.model_dump_json()] if school_class else []
        self._db.write(
            [
                *((f"DELETE FROM {rows}", ()) for rows in old),
                *(("INSERT INTO documents VALUES ('class', ?)", (body,)) for body in new),
            ]
        )
        self._db.scrub()

    def tables(self) -> dict[str, str | None]:
        """By name: the key of a hosted table, or None for a box."""
        return {row["name"]: row["key"] for row in self._db.read("SELECT * FROM tables ORDER BY rowid")}

    def keep_table(self, name: str, key: str | None = None) -> None:
        self._db.write([("INSERT OR REPLACE INTO tables VALUES (?, ?)", (name, key))])

    def drop_table(self, name: str) -> None:
        self._db.write([("DELETE FROM tables WHERE name = ?", (name,))])

    def bookings(self) -> dict[str, Booking]:
        rows = self._db.read("SELECT * FROM bookings")
        return {row["fixture"]: Booking.model_validate_json(row["body"]) for row in rows}

    def keep_bookings(self, bookings: Mapping[str, Booking]) -> None:
        query = "INSERT OR REPLACE INTO bookings VALUES (?, ?)"
        self._db.write((query, (key, booking.model_dump_json())) for key, booking in bookings.items())

    def results(self) -> list[ResultNote]:
        """The newest revision of each match's, in the order in which the matches were first reported."""
        rows = self._db.read("SELECT body FROM results ORDER BY position")
        return [ResultNote.model_validate_json(row["body"]) for row in rows]

    def keep_result(self, note: ResultNote) -> None:
        query = """INSERT INTO results (match_id, body) VALUES (?, ?)
            ON CONFLICT (match_id) DO UPDATE SET body = excluded.body"""
        self._db.write([(query, (note.match, note.model_dump_json()))])

    def _document(self, name: str) -> str | None:
        rows = self._db.read("SELECT body FROM documents WHERE name = ?", name)
        return rows[0]["body"] if rows else None

    def _keep(self, name: str, document: Model) -> None:
        self._db.write(
            [("INSERT OR REPLACE INTO documents VALUES (?, ?)", (name, document.model_dump_json()))]
        )
