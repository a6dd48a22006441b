"""A class list as rows of cells, whether it was pasted, saved as text or saved as a workbook."""

import csv
import io
import math
import re
import zipfile
from contextlib import closing
from dataclasses import dataclass

import charset_normalizer
import openpyxl

from referee.inputs import InputError
from referee.messages import Message
from referee.tournament.class_list import words
from referee.tournament.names import tidy

FILE_LIMIT_BYTES = 256 << 10
UNPACKED_LIMIT_BYTES = 8 << 20
MOST_ROWS = 1000
MOST_COLUMNS = 200
MOST_CELLS = 20_000
"""Filled ones. A school database's export has about 60 for each pupil."""
MOST_SHEETS = 30
LONGEST_CELL = 200
"""Longer cells are cut: they are notes, and far too long for a name."""
ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
"""What Excel saves in English, Japanese and French."""
SEPARATORS = "\t;,|"
"""Where several fit equally well the first wins, since a name may itself hold a comma."""
TYPED_SEPARATOR = re.compile(r"[、，；]| [-–—] |(?<=\S) {3,}+(?=\S)")

NOT_A_LIST = Message(
    "not_a_class_list", "This file cannot be read as a list. Save it as .xlsx or CSV, or paste the names."
)
TOO_LONG = Message(
    "class_list_too_long",
    "A list can have at most %(rows)s lines, %(columns)s columns and %(cells)s cells.",
    {"rows": MOST_ROWS, "columns": MOST_COLUMNS, "cells": MOST_CELLS},
)

Row = list[str]


@dataclass(frozen=True)
class CellGrid:
    rows: list[Row]
    """All of one width. A blank line is a row of empty cells."""
    broken: frozenset[str] = frozenset()
    """The cells that held a line break."""
    sheets: tuple[str, ...] = ()
    """Of a workbook, the names of the sheets that have anything on them."""

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0


def read_grid(data: bytes, sheet: int = 0) -> CellGrid:
    if len(data) > FILE_LIMIT_BYTES:
        raise InputError(Message("too_big", "is larger than %(kb)s kB", {"kb": FILE_LIMIT_BYTES >> 10}))
    if data.startswith(b"PK\3\4"):
        sheets = _workbook(data)
        return _grid([*sheets.values(), []][min(sheet, len(sheets))], tuple(sheets))
    # Names are not prose, so no decoding is refused for looking odd, and valid UTF-8 is never second-guessed.
    decodings = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    text = min(decodings, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if text is None or "\0" in str(text):
        raise InputError(NOT_A_LIST)
    return _grid(_split(str(text)))


def _workbook(data: bytes) -> dict[str, list[Row]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > UNPACKED_LIMIT_BYTES:
                raise InputError(TOO_LONG)
        with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
            sheets = {
                sheet.title: [
                    _trimmed(["" if cell is None else str(cell) for cell in row])
                    for row in sheet.iter_rows(1, MOST_ROWS + 1, 1, MOST_COLUMNS + 1, values_only=True)
                ]
                for sheet in book.worksheets[:MOST_SHEETS]
                if sheet.sheet_state == "visible"
            }
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its ZIP and XML parsers raise.
        raise InputError(NOT_A_LIST) from None
    return {name: rows for name, rows in sheets.items() if any(rows)}


def _split(text: str) -> list[Row]:
    text = re.sub(r'\A"?sep=."?\s*[\r\n]', "", text.lstrip("\ufeff"))
    text = re.sub(r"\r\n?|[\v\f\x85\u2028\u2029]", "\n", text).rstrip()
    if text.count("\n") >= MOST_ROWS:
        raise InputError(TOO_LONG)
    separator = max(SEPARATORS, key=lambda each: _fit(_cells(text, each)))
    rows = _cells(text, separator)
    if 2 * _fit(rows) <= sum(map(any, rows)):
        typed = [TYPED_SEPARATOR.split(line.strip()) for line in text.split("\n")]
        if _fit(typed) > _fit(rows):
            return typed
    return [[", ".join(row)] for row in rows] if separator == "," and _is_one_column(rows) else rows


def _is_one_column(rows: list[Row]) -> bool:
    """Whether the commas belong to names such as "Martin, Léa": some name, or the heading, has none."""
    split = [row for row in rows if len(row) > 1]
    whole = [row[0] for row in rows if len(row) == 1 and words.is_wordy(row[0])]
    in_two = all(
        len(row) == 2 and all(map(words.is_wordy, row)) and not words.is_heading(row) for row in split
    )
    return in_two and any(words.is_heading([cell]) or not words.is_label(cell) for cell in whole)


def _cells(text: str, separator: str) -> list[Row]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # A stray quotation mark, which would swallow the lines after it.
        return [[cell.strip(' "') for cell in line.split(separator)] for line in text.split("\n")]


def _fit(rows: list[Row]) -> int:
    """How many rows a separator splits."""
    return sum(len(row) > 1 and any(row) for row in rows)


def _trimmed(row: Row) -> Row:
    return row[: max((place + 1 for place, cell in enumerate(row) if cell), default=0)]


def _grid(raw: list[Row], sheets: tuple[str, ...] = ()) -> CellGrid:
    if sum(bool(cell) for row in raw for cell in row) > MOST_CELLS:
        raise InputError(TOO_LONG)
    broken = frozenset(tidy(cell[:LONGEST_CELL]) for row in raw for cell in row if "\n" in cell.strip())
    rows = [_trimmed(words.split_label([tidy(cell[:LONGEST_CELL]) for cell in row])) for row in raw]
    rows = _trimmed_rows([row if any(map(str.isalnum, "".join(row))) else [] for row in rows])
    if len(rows) == 1 and len(rows[0]) > 1:  # Names typed along one line.
        rows = [[cell] for cell in rows[0]]
    width = max(map(len, rows), default=0)
    if len(rows) > MOST_ROWS or width > MOST_COLUMNS:
        raise InputError(TOO_LONG)
    return CellGrid([row + [""] * (width - len(row)) for row in rows], broken, sheets)


def _trimmed_rows(rows: list[Row]) -> list[Row]:
    filled = [place for place, row in enumerate(rows) if row]
    return rows[filled[0] : filled[-1] + 1] if filled else []
