"""A SQLite file on a card that may lose power, fill up, turn read-only or be damaged."""

import logging
import sqlite3
import threading
from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from device.storage.files import may_take_writes
from device.storage.opening import (
    Damaged,
    copy_in_memory,
    damaged_copies,
    delete_damaged_copies,
    error_code,
    file_image,
    is_disk_fault,
    mend,
    open_file,
    with_log,
)
from device.storage.schema import Migration, RowCheck, Schema, connect
from referee.messages import Message

log = logging.getLogger(__name__)

Statement = tuple[str, Sequence[object]]
Write = Sequence[Statement]

BACKLOG_LIMIT_BYTES = 16 << 20
"""Some 20,000 rulings."""
WRITES_A_COMMIT = 200
"""When the backlog goes out. A commit for each would keep a call waiting for the card for many seconds."""

NOT_SAVING = Message("not_saving", "The disk is full or read-only. Play goes on, but it is not being saved.")
SET_ASIDE = Message(
    "set_aside",
    "Some saved data was damaged. The rest is still here, and the damaged part has been kept.",
)


class Database:
    """Safe to share between threads. A write is on disk when it returns, or else `warning` says why not.

    While the disk refuses, a copy in memory stands in for the file, so reads still see every write. The
    writes also wait in a backlog, and go out in order once the disk takes them.
    Without a path the data lives in memory alone. `Schema` explains the other arguments.
    """

    def __init__(
        self,
        path: Path | None,
        first_schema: str,
        newest: int,
        migrations: Mapping[int, Migration] | None = None,
        checks: Mapping[str, RowCheck] | None = None,
    ) -> None:
        self._path, self._schema = path, Schema(first_schema, newest, migrations or {}, checks or {})
        self._lock, self._copying = threading.Lock(), threading.Lock()
        self._file: sqlite3.Connection | None = None
        self._memory = None if path else self._schema.empty(newest)
        self._backlog: deque[Write] = deque()
        self._backlog_bytes = 0
        self._damaged = self._scrub_due = self._closed = False
        if path:
            try:
                self._file = self._open(path)
            except (OSError, sqlite3.Error) as error:
                self._stand_in(path, error)

    @property
    def saved(self) -> bool:
        """Whether the disk has every write and nothing that was erased."""
        return self._path is None or not (self._memory or self._scrub_due)

    @property
    def warning(self) -> Message | None:
        return NOT_SAVING if not self.saved else SET_ASIDE if self._damaged else None

    def read(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            try:
                return self._current.execute(query, values).fetchall()
            except sqlite3.Error as error:
                if not (self._path and _is_file_fault(error)):
                    raise
                self._stand_in(self._path, error)
                return self._current.execute(query, values).fetchall()

    def write(self, statements: Iterable[Statement] = ()) -> bool:
        """Commits the statements together, and says whether all is saved. With none, retries the disk."""
        with self._lock:
            self._write(list(statements), BACKLOG_LIMIT_BYTES)
            return self.saved

    def erase(self, statements: Iterable[Statement] = ()) -> bool:
        """Writes, and leaves no byte of what was deleted or replaced in the file or its log.

        False if the disk refuses. The data is then gone from every read, and leaves the disk when it can.
        """
        with self._copying, self._lock:
            self._scrub_due = True
            self._write(list(statements), 2 * BACKLOG_LIMIT_BYTES)
            return self.saved

    def scrub(self) -> bool:
        """Erases what earlier writes have deleted."""
        return self.erase()

    def checkpoint(self) -> None:
        """Moves the log into the file. SQLite drops everything in a log after a damaged byte."""
        with self._lock, suppress(sqlite3.Error):
            self._current.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def report_damage(self) -> None:
        """Has the screens warn of a damaged row that a reader has passed over. It stays in the file."""
        self._damaged = True

    def damaged_copies(self) -> list[Path]:
        return damaged_copies(self._path) if self._path else []

    def delete_damaged_copies(self, holding: Collection[str] | None = None) -> bool:
        """All of them, or those in which any of these texts is found. False if the disk refuses."""
        done = not self._path or delete_damaged_copies(self._path, holding)
        self._damaged &= bool(self.damaged_copies())
        return done

    def snapshot(self) -> bytes:
        """A whole, consistent copy, which the file's own bytes are not. No write waits for it."""
        with self._copying:
            with self._lock:
                if self._memory:
                    return file_image(self._memory)
            with closing(connect(self._path)) as reader, closing(connect(":memory:")) as copy:
                reader.backup(copy)
                return file_image(copy)

    def close(self) -> None:
        with self._lock:
            self._write([], 0)
            self._closed = True
            for db in filter(None, (self._file, self._memory)):
                db.close()

    def delete(self) -> bool:
        """Closes the database and deletes its files, damaged copies included. False if the disk refuses."""
        self.close()
        try:
            for file in with_log(self._path) if self._path else ():
                file.unlink(missing_ok=True)
        except OSError as error:
            log.warning("%s: cannot delete: %s", self._path, error)
            return False
        return self.delete_damaged_copies()

    @property
    def _current(self) -> sqlite3.Connection:
        db = self._memory or self._file
        assert db
        return db

    def _open(self, path: Path) -> sqlite3.Connection:
        try:
            return open_file(path, self._schema)
        except Damaged as damage:
            log.warning("%s is damaged: %s", path, damage)
            self._damaged = True
            mend(path, self._schema)
            return open_file(path, self._schema)

    def _stand_in(self, path: Path, error: Exception) -> None:
        """Goes on in memory. A file that turned out damaged is closed, and mended when it is next opened."""
        log.warning("%s: cannot save: %s", path, error)
        if self._file and is_disk_fault(error):
            memory = connect(":memory:")
            with suppress(sqlite3.Error):
                self._file.backup(memory)
                self._memory = memory
                return
        self._close_file()
        self._memory = copy_in_memory(path, self._schema)

    def _close_file(self) -> None:
        if self._file:
            self._file.close()
        self._file = None

    def _write(self, statements: Write, limit_bytes: int) -> None:
        if self._closed:
            return
        if self._path and self._memory and may_take_writes(self._path):
            self._catch_up(self._path)
        if statements and self._path and not self._memory:
            try:
                _commit(self._current, [statements])
            except sqlite3.Error as error:
                self._stand_in(self._path, error)
        if statements and self._memory and self._backlog_bytes < limit_bytes:
            _commit(self._memory, [statements])
            if self._path:
                self._backlog.append(statements)
                self._backlog_bytes += _size_bytes(statements)
        if self._scrub_due and not self._memory:
            self._scrub()

    def _catch_up(self, path: Path) -> None:
        """The first write goes alone, so that a disk that still refuses costs little."""
        try:
            self._file = self._file or self._open(path)
            at_once = 1
            while writes := list(islice(self._backlog, at_once)):
                _commit(self._file, writes)
                for _ in writes:
                    self._backlog_bytes -= _size_bytes(self._backlog.popleft())
                at_once = WRITES_A_COMMIT
        except (OSError, sqlite3.Error) as error:
            if not is_disk_fault(error):
                self._close_file()
        else:
            log.info("%s: saving again", path)
            self._current.close()
            self._memory = None

    def _scrub(self) -> None:
        """`secure_delete` misses the copies that a row leaves as it moves between pages; VACUUM does not."""
        with suppress(sqlite3.Error):
            self._current.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()  # Makes room on a full disk.
            self._current.execute("VACUUM")
            self._scrub_due = bool(self._current.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])


def _commit(db: sqlite3.Connection, writes: Iterable[Write]) -> None:
    """A write that is itself at fault, as when it breaks a constraint, is dropped and blocks no other."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        for statements in writes:
            db.execute("SAVEPOINT one_write")
            try:
                for statement in statements:
                    db.execute(*statement)
            except (sqlite3.Error, ValueError, OverflowError) as error:
                if _is_file_fault(error):
                    raise
                log.error("A write was dropped: %s: %s", statement[0], error)
                db.execute("ROLLBACK TO one_write")
            db.execute("RELEASE one_write")


def _is_file_fault(error: Exception) -> bool:
    return is_disk_fault(error) or error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _size_bytes(statements: Write) -> int:
    return sum(len(query) + sum(len(str(value)) for value in values) for query, values in statements)
