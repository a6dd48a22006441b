"""The formats that a database has had, and the migrations from each to the next."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

Migration = str | Callable[[sqlite3.Connection], None]
"""SQL, or a function that neither commits nor calls `executescript`. It must pass over a damaged row."""
RowCheck = Callable[[sqlite3.Row], object]
"""Raises one of UNUSABLE_ROW for a row that the program could not use."""
UNUSABLE_ROW = (ValueError, LookupError, TypeError, RecursionError)

PYTHON_TYPES: dict[str, tuple[type, ...]] = {"TEXT": (str,), "INTEGER": (int,), "REAL": (int, float)}


class Column(NamedTuple):
    name: str
    type: str
    required: bool
    default: str | None
    place_in_key: int

    def takes(self, value: object) -> bool:
        return not self.required if value is None else isinstance(value, PYTHON_TYPES.get(self.type, object))


Tables = dict[str, tuple[Column, ...]]


@dataclass(frozen=True)
class Schema:
    """A new file is made in format 1 and migrated like an old one, so the two cannot differ."""

    first: str
    """The SQL of format 1. It never changes after its release."""
    newest: int
    migrations: Mapping[int, Migration] = field(default_factory=dict)
    """By the format that each one leads to."""
    checks: Mapping[str, RowCheck] = field(default_factory=dict)
    """By table, for rows in the newest format."""

    def __post_init__(self) -> None:
        if sorted(self.migrations) != list(range(2, self.newest + 1)):
            raise ValueError(f"each format from 2 to {self.newest} needs a migration")

    def empty(self, version: int) -> sqlite3.Connection:
        """A database of that format, in memory."""
        db = connect(":memory:")
        self.migrate(db, version)
        return db

    def tables(self, version: int) -> Tables:
        with closing(self.empty(version)) as db:
            return tables_of(db)

    def migrate(self, db: sqlite3.Connection, to: int) -> None:
        """Each step commits together with its version, so a power cut leaves one format or the next."""
        for version in range(pragma(db, "user_version") + 1, to + 1):
            step = self.migrations.get(version, self.first)
            with db:
                db.executescript(f"BEGIN; {step if isinstance(step, str) else ''}")
                if not isinstance(step, str):
                    step(db)
                # Written twice, so that a damaged number can be told from a newer format.
                db.execute(f"PRAGMA user_version = {version}")
                db.execute(f"PRAGMA application_id = {version}")

    def unusable_rows(self, db: sqlite3.Connection) -> Iterator[tuple[str, int]]:
        """The table and the rowid of each row that fails its check."""
        tables = tables_of(db)
        for table, check in self.checks.items():
            for row in db.execute(f'SELECT *, rowid FROM "{table}"'):
                if not (fits(row[:-1], tables[table]) and _passes(check, row)):
                    yield table, row[-1]


def connect(where: object, uri: bool = False) -> sqlite3.Connection:
    db = sqlite3.connect(str(where), check_same_thread=False, uri=uri, timeout=0.2)
    db.row_factory = sqlite3.Row
    db.text_factory = text_or_bytes
    db.execute("PRAGMA secure_delete = ON")
    db.create_function("checksum", -1, checksum, deterministic=True)
    return db


def checksum(*values: object) -> int:
    """SQLite keeps none, so a flipped digit would pass for another score. It is an SQL function too."""
    return zlib.crc32("\0".join(map(str, values)).encode())


def text_or_bytes(stored: bytes) -> str | bytes:
    """Damaged text stays bytes, so that it spoils its own row and not the whole query."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


def pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def tables_of(db: sqlite3.Connection) -> Tables:
    names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")
    query = 'SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_info(?)'
    return {name: tuple(Column(*row) for row in db.execute(query, [name])) for (name,) in names.fetchall()}


def fits(values: Sequence[object], columns: Sequence[Column]) -> bool:
    """A row that is older than a table's last columns has no values for them."""
    return (
        len(values) <= len(columns)
        and all(column.takes(value) for column, value in zip(columns, values, strict=False))
        and all(column.default or not column.required for column in columns[len(values) :])
    )


def _passes(check: RowCheck, row: sqlite3.Row) -> bool:
    try:
        check(row)
    except UNUSABLE_ROW:
        return False
    return True
