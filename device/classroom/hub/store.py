"""The hub's database: JSON documents by name.

Each is written twice, with a checksum, since one damaged byte in a class would cost all its results.
"""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from device.classroom.hub.format_1 import SCHEMA, documents_in
from device.classroom.hub.records import Booking, KeptLesson, KeptTable, SchoolClass
from device.storage.database import Database, Statement
from device.storage.schema import checksum
from referee.inputs import Model
from referee.messages import Message

FORMAT = 2
FILE_NAME = "hub.sqlite"
COPIES = ("first_copies", "second_copies")

M = TypeVar("M", bound=Model)


class Store:
    """Without a path it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self._db = Database(path, SCHEMA, FORMAT, {2: _to_format_2}, dict.fromkeys(COPIES, _check))
        if self._db.warning:  # After damage, each copy gets back what only the other still has.
            pairs = (COPIES, COPIES[::-1])
            self._db.write((f"INSERT OR IGNORE INTO {one} SELECT * FROM {other}", ()) for one, other in pairs)

    def close(self) -> None:
        self._db.close()

    @property
    def warning(self) -> Message | None:
        return self._db.warning

    def saved(self) -> bool:
        """Whether everything is on disk, after offering it again whatever it has refused."""
        return self._db.saved or self._db.write()

    def lesson(self) -> KeptLesson:
        return self._read(KeptLesson, "lesson").get("", KeptLesson())

    def keep_lesson(self, lesson: KeptLesson) -> None:
        self._db.write(_keeping("lesson", lesson))

    def tables(self) -> list[KeptTable]:
        return list(self._read(KeptTable, "table/").values())

    def keep_table(self, table: KeptTable) -> None:
        self._db.write(_keeping(f"table/{table.name}", table))

    def drop_table(self, name: str) -> None:
        self._db.write((f"DELETE FROM {copy} WHERE name = ?", (f"table/{name}",)) for copy in COPIES)

    def classes(self) -> list[SchoolClass]:
        return list(self._read(SchoolClass, "class/").values())

    def keep_class(self, school_class: SchoolClass, drawn_anew: bool = False) -> None:
        dropping = _dropping(f"booking/{school_class.id}/") if drawn_anew else []
        self._db.write([*dropping, *_keeping(f"class/{school_class.id}", school_class)])

    def erase_class(self, class_id: str, lesson: KeptLesson) -> None:
        """Together with the lesson that lists it as deleted, so that the tables are sure to hear of it."""
        dropping = [*_dropping(f"class/{class_id}"), *_dropping(f"booking/{class_id}/")]
        self._db.erase([*dropping, *_keeping("lesson", lesson)])

    def erased(self, texts: Collection[str]) -> bool:
        """Deletes the damaged copies that hold any of these texts, and says whether all is on disk."""
        return self._db.delete_damaged_copies(texts) and self.saved()

    def bookings(self, class_id: str) -> dict[str, Booking]:
        return self._read(Booking, f"booking/{class_id}/")

    def keep_bookings(self, class_id: str, bookings: Mapping[str, Booking]) -> None:
        kept = (_keeping(f"booking/{class_id}/{key}", booking) for key, booking in bookings.items())
        self._db.write(statement for statements in kept for statement in statements)

    def _read(self, model: type[M], prefix: str) -> dict[str, M]:
        """By the rest of the name."""
        rows = self._db.read(f"SELECT name, body FROM {COPIES[0]} WHERE instr(name, ?) = 1", prefix)
        return {name.removeprefix(prefix): model.model_validate_json(body) for name, body in rows}


def _keeping(name: str, document: Model) -> list[Statement]:
    body = document.model_dump_json()
    return [
        (f"INSERT OR REPLACE INTO {c} VALUES (?, ?, ?)", (name, body, checksum(name, body))) for c in COPIES
    ]


def _dropping(prefix: str) -> Iterable[Statement]:
    return [(f"DELETE FROM {copy} WHERE instr(name, ?) = 1", (prefix,)) for copy in COPIES]


def _check(row: sqlite3.Row) -> None:
    if row["seal"] != checksum(row["name"], row["body"]):
        raise ValueError("the checksum is wrong")


def _to_format_2(db: sqlite3.Connection) -> None:
    documents, damaged = documents_in(db)
    for table in ("documents", "tables", "bookings", "results"):
        db.execute(f"DROP TABLE {table}")
    for copy in COPIES:
        db.execute(f"CREATE TABLE {copy} (name TEXT PRIMARY KEY, body TEXT NOT NULL, seal INTEGER NOT NULL)")
    for name, document in documents.items():
        for statement in _keeping(name, document):
            db.execute(*statement)
    for name, body in damaged.items():  # Without a checksum, so the file is kept as a damaged one.
        db.execute(f"INSERT INTO {COPIES[0]} VALUES (?, ?, -1)", (f"damaged/{name}", body))
