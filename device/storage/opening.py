"""Opening a database file: making it, checking it, migrating it, and mending it if it is damaged."""

import logging
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from device.storage.files import keep_private, write_private
from device.storage.salvage import salvage
from device.storage.schema import Schema, connect, pragma, tables_of
from referee.inputs import check_format

log = logging.getLogger(__name__)

DISK_FAULTS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}
JOURNAL_MODE_BYTES = slice(18, 20)
"""In the file's header: 1 for a plain file, 2 for one with a write-ahead log."""
PLAUSIBLE_FORMATS = range(1, 128)


class Damaged(Exception):
    """The file is not as it was written."""


def error_code(error: BaseException) -> int:
    """SQLite's primary result code, or 0 for an error that did not come from SQLite."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_disk_fault(error: BaseException) -> bool:
    """Whether the disk refused, so that the same thing may work later."""
    return isinstance(error, OSError) or error_code(error) in DISK_FAULTS


def open_file(path: Path, schema: Schema) -> sqlite3.Connection:
    """For reading and writing, in the newest format. Raises Damaged, a disk fault, or InputError if newer."""
    if not path.exists():
        _remove_log(path)
        with closing(schema.empty(schema.newest)) as new:
            write_private(path, file_image(new))
    _check_header(path)
    with _checking(connect(path)) as db:
        _check_structure(db, path, schema)
        db.execute("PRAGMA temp_store = MEMORY")  # A temporary file would leave names on the disk.
        if pragma(db, "user_version") == schema.newest:
            _check_rows(db, schema)
        else:  # Tried on a copy, so that a damaged file is kept as it was found.
            with closing(connect(":memory:")) as trial:
                db.backup(trial)
                schema.migrate(trial, schema.newest)
                _check_rows(trial, schema)
        for file in with_log(path):
            keep_private(file)
        # FULL keeps the last commit through a power cut.
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
        schema.migrate(db, schema.newest)
        db.execute(f"PRAGMA user_version = {schema.newest}")  # Fails now if the file cannot be written.
    return db


def copy_in_memory(path: Path, schema: Schema) -> sqlite3.Connection:
    """Whatever can be read without writing a byte, so that the history comes back on a read-only disk."""
    mode = "mode=ro&vfs=unix-none" if _log_of(path).exists() else "mode=ro&immutable=1"
    with suppress(Damaged, sqlite3.Error), _checking(connect(":memory:")) as memory:
        with closing(connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as disk:
            disk.execute("PRAGMA locking_mode = EXCLUSIVE")  # Reads the log without making an index file.
            _check_structure(disk, path, schema)
            disk.backup(memory)
        schema.migrate(memory, schema.newest)
        _check_rows(memory, schema)
        return memory
    try:
        return salvage(*_read_with_log(path), schema)
    except OSError:
        return schema.empty(schema.newest)


def mend(path: Path, schema: Schema) -> None:
    """Keeps a copy of the damaged file, and then replaces the file with the rows that can be saved."""
    damaged, its_log = _read_with_log(path)
    copy = next(
        copy
        for copy in (path.with_suffix(f".damaged-{n}{path.suffix}") for n in count(1))
        if not copy.exists() or copy.read_bytes() == damaged  # From a try that the disk cut short.
    )
    write_private(copy, damaged)
    if its_log:
        write_private(_log_of(copy), its_log)
    with closing(salvage(damaged, its_log, schema)) as saved:
        write_private(path, file_image(saved), before_replacing=lambda: _remove_log(path))
    log.warning("%s: mended. The damaged file is kept as %s", path, copy.name)


def damaged_copies(path: Path) -> list[Path]:
    """The files that `mend` has kept, and any draft of one that a power cut left."""
    return sorted([*path.parent.glob(f"{path.stem}.damaged-*"), *path.parent.glob(f".{path.stem}.*")])


def delete_damaged_copies(path: Path, holding: Collection[str] | None = None) -> bool:
    """All of them, or those in which any of these texts is found. False if the disk refuses."""
    try:
        for copy in damaged_copies(path):
            if holding is None or (copy.exists() and _holds_any(copy, holding)):
                for file in with_log(Path(str(copy).removesuffix("-wal"))):
                    file.unlink(missing_ok=True)
    except OSError as error:
        log.warning("%s: cannot delete a damaged copy: %s", path, error)
        return False
    return True


def _holds_any(file: Path, texts: Collection[str]) -> bool:
    """Half a text counts, since the damage or the end of a page may lie inside it."""
    content = file.read_bytes()
    halves = (half for text in texts for half in (text[: len(text) // 2], text[len(text) // 2 :]))
    return any(half.encode() in content for half in halves)


def file_image(db: sqlite3.Connection) -> bytes:
    """The database as one file that needs no log."""
    image = bytearray(db.serialize())
    image[JOURNAL_MODE_BYTES] = b"\1\1"
    return bytes(image)


def with_log(path: Path) -> list[Path]:
    """The files that make up one database."""
    return [_log_of(path), Path(f"{path}-shm"), path]


def _log_of(path: Path) -> Path:
    return Path(f"{path}-wal")


def _read_with_log(path: Path) -> tuple[bytes, bytes]:
    return path.read_bytes(), _log_of(path).read_bytes() if _log_of(path).exists() else b""


def _remove_log(path: Path) -> None:
    """SQLite would apply an old file's log to the new file."""
    for file in with_log(path)[:-1]:
        file.unlink(missing_ok=True)


@contextmanager
def _checking(db: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """Closes the connection if the block fails. An error of SQLite's is damage unless the disk refused."""
    try:
        yield db
    except BaseException as error:
        db.close()
        if isinstance(error, sqlite3.Error | UnicodeError) and not is_disk_fault(error):
            raise Damaged(error) from None
        raise


def _check_header(path: Path) -> None:
    """SQLite would take an empty file for a new database, and an unknown journal mode for a read-only one."""
    with path.open("rb") as file:
        if file.read(100)[JOURNAL_MODE_BYTES] not in (b"\1\1", b"\2\2"):
            raise Damaged("it has no SQLite header")


def _check_structure(db: sqlite3.Connection, path: Path, schema: Schema) -> None:
    found, tables = pragma(db, "user_version"), tables_of(db)
    written_as = pragma(db, "application_id") or 1
    flipped = found not in PLAUSIBLE_FORMATS or (found ^ written_as).bit_count() == 1
    if not (flipped and written_as <= schema.newest and tables == schema.tables(written_as)):
        check_format({"format": found}, schema.newest, path)
    if not 0 < found <= schema.newest or tables != schema.tables(found):
        raise Damaged(f"its tables are not those of format {found}")
    if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise Damaged(verdict)


def _check_rows(db: sqlite3.Connection, schema: Schema) -> None:
    for table, rowid in schema.unusable_rows(db):
        raise Damaged(f"row {rowid} of {table} cannot be used")
