"""Reading the rows out of a SQLite file that SQLite itself refuses.

One bad byte in the header, the schema or an inner page makes SQLite give up on a whole table, and its own
recovery tool is not part of Python. Here every page is read for itself, so damage costs only the rows that it
lies in. The layout is that of sqlite.org/fileformat.html.
"""

import sqlite3
import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from device.storage.schema import Column, Schema, Tables, fits, text_or_bytes

PAGE_BYTES = 4096
"""SQLite's default, which every one of our files has. The header's own figure may be the damaged byte."""
FILE_HEADER_BYTES = 100
LOG_HEADER_BYTES, FRAME_HEADER_BYTES = 32, 24
INNER_TABLE_PAGE = 5
MOST_ON_A_PAGE = PAGE_BYTES - 35
LEAST_ON_A_PAGE = (PAGE_BYTES - 12) * 32 // 255 - 23
"""A longer row keeps between these many bytes on its page, and the rest on a chain of overflow pages."""
INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8)

Pages = dict[int, bytes]


class FoundRow(NamedTuple):
    page: int
    rowid: int
    values: tuple[Any, ...]


def salvage(file: bytes, log: bytes, schema: Schema) -> sqlite3.Connection:
    """A database in memory, in the newest format, with every usable row of the file and its log."""
    pages = _pages(file, log)
    rows = list(dict.fromkeys(row for number in sorted(pages) for row in _rows_on(number, pages)))
    version = _format_of(pages, rows, schema)
    db, tables = schema.empty(version), schema.tables(version)
    with db:
        for table, found in _by_table(rows, pages, tables).items():
            db.execute(f'DELETE FROM "{table}"')
            for row in found:
                _insert(db, table, tables[table], row)
    schema.migrate(db, schema.newest)
    with db:
        for table, rowid in list(schema.unusable_rows(db)):
            db.execute(f'DELETE FROM "{table}" WHERE rowid = ?', [rowid])
    return db


def _pages(file: bytes, log: bytes) -> Pages:
    """By number, from 1, as the log's last commit left them."""
    starts = range(0, len(file), PAGE_BYTES)
    pages = {n: file[at : at + PAGE_BYTES].ljust(PAGE_BYTES, b"\0") for n, at in enumerate(starts, 1)}
    uncommitted, frame_bytes = {}, FRAME_HEADER_BYTES + PAGE_BYTES
    for at in range(LOG_HEADER_BYTES, len(log) - frame_bytes + 1, frame_bytes):
        number, pages_at_commit, salt = struct.unpack_from(">II8s", log, at)
        if salt != log[16:24]:  # Left over from before the log was last restarted.
            break
        uncommitted[number] = log[at + FRAME_HEADER_BYTES : at + frame_bytes]
        if pages_at_commit:
            pages |= uncommitted
            uncommitted.clear()
    return pages


def _format_of(pages: Pages, rows: Sequence[FoundRow], schema: Schema) -> int:
    """The format whose tables take the most rows; of several, the one that the header names."""
    stated, _, stated_again = struct.unpack_from(">3I", pages.get(1, bytes(PAGE_BYTES)), 60)

    def evidence(version: int) -> tuple[int, int]:
        tables = schema.tables(version).values()
        fitting = sum(any(fits(row.values, columns) for columns in tables) for row in rows)
        return fitting, (version == stated) + (version == (stated_again or 1))

    return max(range(1, schema.newest + 1), key=evidence)


def _by_table(rows: Sequence[FoundRow], pages: Pages, tables: Tables) -> dict[str, list[FoundRow]]:
    """A row belongs to the table whose tree reaches its page, or else to one that has its shape."""
    listing = _tree(1, pages)
    owners: dict[int, set[str]] = defaultdict(set)
    for row in rows:
        if row.page in listing and len(row.values) == 5 and row.values[0] == "table":
            _, name, name_again, root, _ = row.values
            for number in _tree(root, pages):
                owners[number] |= {name, name_again} & tables.keys()
    cut_off = tables.keys() - {name for names in owners.values() for name in names}
    found = defaultdict(list)
    for row in rows:
        fitting = [name for name, columns in tables.items() if fits(row.values, columns)]
        if fitting and row.page not in listing:
            found[max(fitting, key=lambda name: (name in owners[row.page], name in cut_off))].append(row)
    return found


def _tree(root: int, pages: Pages) -> set[int]:
    reached, waiting = set(), [root]
    while waiting:
        number = waiting.pop()
        if number in pages and number not in reached:
            reached.add(number)
            page, start = pages[number], _header_start(number)
            if page[start] == INNER_TABLE_PAGE:
                children = [start + 8, *_cell_starts(page, start, header_bytes=12)]
                waiting += [int.from_bytes(page[at : at + 4]) for at in children]
    return reached


def _header_start(number: int) -> int:
    return FILE_HEADER_BYTES if number == 1 else 0


def _cell_starts(page: bytes, start: int, header_bytes: int) -> Iterator[int]:
    """The count of cells may be damaged, so later pointers are taken too while they point among the cells."""
    count, cells_from = struct.unpack_from(">HH", page, start + 3)
    for n, at in enumerate(range(start + header_bytes, PAGE_BYTES, 2)):
        pointer = int.from_bytes(page[at : at + 2])
        if n >= count and not at < cells_from <= pointer < PAGE_BYTES:
            return
        if at < pointer < PAGE_BYTES:
            yield pointer


def _rows_on(number: int, pages: Pages) -> Iterator[FoundRow]:
    """Any page is tried as a table's leaf: on another kind, the lengths in a would-be row do not add up."""
    for at in _cell_starts(pages[number], _header_start(number), header_bytes=8):
        with suppress(ValueError, LookupError, struct.error):
            size, at = _varint(pages[number], at)
            rowid, at = _varint(pages[number], at)
            yield FoundRow(number, rowid, _values(_payload(pages[number], at, size, pages)))


def _payload(page: bytes, at: int, size: int, pages: Pages) -> bytes:
    if size > len(pages) * PAGE_BYTES:
        raise ValueError("longer than the file")
    here = size
    if size > MOST_ON_A_PAGE:
        here = LEAST_ON_A_PAGE + (size - LEAST_ON_A_PAGE) % (PAGE_BYTES - 4)
        here = here if here <= MOST_ON_A_PAGE else LEAST_ON_A_PAGE
    payload, link = bytearray(page[at : at + here]), page[at + here : at + here + 4]
    while len(payload) < size:
        overflow = pages[int.from_bytes(link)]
        link = overflow[:4]
        payload += overflow[4 : 4 + size - len(payload)]
    return bytes(payload)


def _values(record: bytes) -> tuple[Any, ...]:
    header_end, at = _varint(record, 0)
    values: list[Any] = []
    end = header_end
    while at < header_end and end <= len(record):
        kind, at = _varint(record, at)
        start = end
        if kind >= 12:
            end += (kind - 12) // 2
            values.append(text_or_bytes(record[start:end]) if kind % 2 else record[start:end])
        elif kind == 7:
            end += 8
            values.append(struct.unpack_from(">d", record, start)[0])
        elif kind in (0, 8, 9):
            values.append(kind - 8 if kind else None)
        else:
            end += INTEGER_BYTES[kind]
            values.append(int.from_bytes(record[start:end], signed=True))
    if not values or (at, end) != (header_end, len(record)):
        raise ValueError("the lengths do not add up")
    return tuple(values)


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """The number, and where it ends. None of ours needs the ninth byte."""
    value = 0
    for at in range(start, start + 8):
        value = value << 7 | data[at] & 0x7F
        if data[at] < 0x80:
            return value, at + 1
    raise ValueError("too long for a number")


def _insert(db: sqlite3.Connection, table: str, columns: Sequence[Column], row: FoundRow) -> None:
    """A damaged rowid may be another row's. The later of the two then gets a new one."""
    keys = [column for column in columns if column.place_in_key]
    rowid_name = keys[0].name if [key.type for key in keys] == ["INTEGER"] else "rowid"
    values = dict(zip((column.name for column in columns), row.values, strict=False))
    for rowid in (row.rowid, None):
        values[rowid_name] = rowid
        names, marks = ", ".join(f'"{name}"' for name in values), ", ".join("?" * len(values))
        with suppress(sqlite3.IntegrityError):
            db.execute(f'INSERT INTO "{table}" ({names}) VALUES ({marks})', list(values.values()))
            return
