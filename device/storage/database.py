"""A SQLite file on a card that may lose power, fill up, turn read-only or be damaged."""

import logging
import sqlite3
import threading
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any

from referee.inputs import check_format
from referee.messages import Message

log = logging.getLogger(__name__)

Statement = tuple[str, Sequence[object]]

NOT_SAVING = Message("not_saving", "The disk is full or read-only. Play goes on, but it is not being saved.")
SET_ASIDE = Message(
    "set_aside", "The saved matches were damaged. The file was set aside, and a new one begun."
)


class Database:
    """Safe to share between threads. A write is on disk when it returns, or else `warning` says why not.

    Writes that the disk refuses are kept, and go out in order with the first one that it takes.
    Without a path the data lives in memory.
    """

    def __init__(self, path: Path | None, schema: str, version: int) -> None:
        self._path, self._schema, self._version = path, schema, version
        self._lock = threading.Lock()
        self._unsaved: list[Statement] = []
        self._opening_warning: Message | None = None
        self._db = self._open(path) if path else self._prepared(_connect(":memory:"))

    @property
    def warning(self) -> Message | None:
        return NOT_SAVING if self._unsaved else self._opening_warning

    def write(self, statements: Iterable[Statement] = ()) -> None:
        """Commits the statements together."""
        with self._lock:
            was_saving = not self._unsaved
            self._unsaved += statements
            try:
                with self._db:
                    for statement in self._unsaved:
                        self._db.execute(*statement)
            except sqlite3.Error as error:
                if was_saving:
                    log.warning("%s: cannot save: %s", self._path, error)
            else:
                self._unsaved.clear()

    def scrub(self) -> None:
        """Empties the write-ahead log, which would otherwise still hold what was just deleted."""
        with self._lock, suppress(sqlite3.Error):
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def read(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    def copy_to(self, path: Path) -> None:
        """Writes a whole, consistent copy, which copying the file is not."""
        with self._lock, closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def close(self) -> None:
        self.write()
        with self._lock:
            self._db.close()

    def _open(self, path: Path) -> sqlite3.Connection:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                return self._prepared(_connect(path))
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError as damage:
                log.warning("%s: %s; kept as %s", path, damage, _set_aside(path))
                self._opening_warning = SET_ASIDE
                return self._prepared(_connect(path))
        except (OSError, sqlite3.OperationalError) as error:
            log.warning("%s: cannot save: %s", path, error)
            self._opening_warning = NOT_SAVING
            return self._prepared(_copy_in_memory(path))

    def _prepared(self, db: sqlite3.Connection) -> sqlite3.Connection:
        try:
            found = db.execute("PRAGMA user_version").fetchone()[0]
            check_format({"format": found}, self._version, self._path)
            if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
            # FULL keeps the last commit through a power cut; secure_delete leaves no deleted name behind.
            db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON"
            )
            db.executescript(
                f"BEGIN; {'' if found else self._schema}; PRAGMA user_version = {self._version}; END"
            )
        except Exception:
            db.close()
            raise
        return db


def _connect(where: Path | str, uri: bool = False) -> sqlite3.Connection:
    db = sqlite3.connect(where, check_same_thread=False, uri=uri, timeout=1)
    db.row_factory = sqlite3.Row
    return db


def _set_aside(path: Path) -> Path:
    aside = next(p for n in count(1) if not (p := path.with_suffix(f".damaged-{n}{path.suffix}")).exists())
    for companion in ("-wal", "-shm", ""):
        if (file := Path(f"{path}{companion}")).exists():
            file.rename(f"{aside}{companion}")
    return aside


def _copy_in_memory(path: Path) -> sqlite3.Connection:
    """Whatever can still be read, so that the match and the history come back on a read-only disk."""
    memory = _connect(":memory:")
    mode = "mode=ro&vfs=unix-none" if Path(f"{path}-wal").exists() else "mode=ro&immutable=1"
    try:
        with closing(_connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as disk:
            disk.execute("PRAGMA locking_mode = EXCLUSIVE")  # Reads the log without making an index file.
            if disk.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok":
                disk.backup(memory)
    except sqlite3.Error as error:
        log.warning("%s: cannot be read: %s", path, error)
    return memory
